"""wrong-identity: a law of transposes or inverses, or a step of matrix algebra, fails on seeded matrices."""

from workbook.maths.expr import TRANSPOSE, Expr, Group, Name, Neg, Number, Power, Sum, variables_of
from workbook.maths.scope import Function, Scope, Shaped
from workbook.proofread.claims import Claim, Holds, Outcome, Undecided
from workbook.proofread.rules.algebra import is_step
from workbook.proofread.rules.symbolic import Refuted, failure, judged
from workbook.proofread.shapes import all_square, shaped_readings, uses_matrices

_CONDITION = "it may be a condition on the matrices"
_INVERSE = Neg(Number("1"))


def matrix_identity(claim: Claim) -> Outcome | None:
    context, sides = claim.context, claim.sides
    entries = context.ledger.reached_by(sides)
    declared = Scope({name: e.meaning for name, e in entries.items() if isinstance(e.meaning, Shaped | Function)})
    is_law = _is_law(claim.left, claim.right)
    if not (is_law or uses_matrices(sides, declared)):
        return None
    general = Scope({name: meaning for name, meaning in declared.meanings.items() if isinstance(meaning, Function)})
    formulas = {name: entry.meaning for name, entry in entries.items() if isinstance(entry.meaning, Expr)}
    starts = [declared]
    if general.meanings != declared.meanings:
        starts.append(general)
    if formulas:
        starts.append(declared.extended(formulas))
    if is_law:
        # With w a vector, Xᵀwᵀ cannot even be worked out, and so would not be called wrong.
        starts.append(all_square(sides, general))

    def judged_as(*, symmetric: bool) -> Holds | Undecided | Refuted:
        return judged(claim, (each for scope in starts for each in shaped_readings(sides, scope, symmetric=symmetric)))

    outcome = judged_as(symmetric=False)
    if not isinstance(outcome, Holds) and context.example_says("symmetric"):
        outcome = judged_as(symmetric=True)
        if isinstance(outcome, Holds):
            return Holds(assuming="for symmetric matrices")
    if not isinstance(outcome, Refuted):
        return outcome
    names = [*entries, *variables_of(claim.left), *variables_of(claim.right)]
    if claim.is_rough or any(context.example_says_of(sort, names) for sort in ("symmetric", "special-matrix")):
        return Undecided("it may hold for the special matrices of this example")
    return failure(outcome, "wrong-identity", lambda: "" if is_law or _is_step(claim, outcome) else _CONDITION)


def _is_step(claim: Claim, refuted: Refuted) -> bool:
    """Whether it is a step with a slip other than a lost term, which may be 0 for these matrices."""
    return is_step(claim, refuted) and refuted.repair is not None and not isinstance(refuted.repair.new, Sum)


def _is_law(left: Expr, right: Expr) -> bool:
    """Whether the transpose or inverse of a bracket is being opened up, as in (AB)ᵀ = BᵀAᵀ."""
    match left:
        case Power(Group(inner), exponent) if exponent in (TRANSPOSE, _INVERSE) and not isinstance(inner, Name):
            letters = [{name for name in variables_of(side) if name != TRANSPOSE} for side in (left, right)]
            has_matrix = any(name.text[0].isupper() for name in letters[0])
            return has_matrix and letters[0] == letters[1]
    return False
