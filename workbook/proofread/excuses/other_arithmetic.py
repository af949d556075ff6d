"""Arithmetic that is not that of real numbers. The prose must name it, and the line must look like its work."""

from fractions import Fraction
from math import prod

from workbook.maths.expr import Expr, Group, Matrix, Name, Neg, Number, Power, Product, Quotient, Sum, Tuple
from workbook.maths.failures import Undecidable
from workbook.maths.judge.comparison import paired
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.values import Array, as_fraction, is_exact
from workbook.proofread.claims import Claim, Holds
from workbook.proofread.numerals import numeral

_DEGREES_IN_A_TURN = 360
# The narrowest integers have three bits, and the coarsest floats two or three digits.
_LEAST_WRAP = 8
_FLOAT_OFF_BY = Fraction(1, 100)
_LEAST_INEXACT_WHOLE = 2048


def as_congruence(claim: Claim) -> Holds | None:
    units = claim.context.statement.sides[claim.second].units.values()
    if any("angle" in unit.families for unit in units) and _is_congruent(claim, _DEGREES_IN_A_TURN):
        return Holds()
    moduli = (modulus for modulus in _moduli(claim) if _is_congruent(claim, modulus))
    return next((Holds(assuming=f"modulo {modulus}") for modulus in moduli), None)


def is_other_arithmetic(claim: Claim, nodes: list[Expr]) -> bool:
    says = claim.context.example_says
    digits = [node.digits for node in nodes if isinstance(node, Number)]
    return (
        _adds_like_logic(claim)
        or says("other-arithmetic")
        or (any(isinstance(node, Name | Group) for node in nodes) and says("abstract-algebra"))
        or (any(isinstance(node, Name) for node in nodes) and bool(_moduli(claim)))
        or (set(digits) <= {"0", "1"} and says("boolean"))
        or (says("floating-point") and _may_be_float_error(claim, nodes))
        or (says("fixed-width") and (set("".join(digits)) <= {"0", "1"} or _may_have_overflowed(claim)))
        or (says("whole-division") and all(b.denominator == 1 and abs(a - b) < 1 for a, b in _values(claim)))
        or (says("reshaping") and _may_be_reshaped(claim, nodes))
    )


def is_other_product(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether matrices may be multiplied entry by entry. With no sign, that must also give the result."""
    left = claim.left
    if not (isinstance(claim.right, Matrix) and claim.context.example_says("entry-by-entry")):
        return False
    if not isinstance(left, Product) or left.mark:
        return isinstance(left, Product | Power)
    scope = claim.context.ledger.scope_of(left, claim.right)
    try:
        values = [evaluate(tree, scope) for tree in (claim.right, *left.factors)]
    except Undecidable:
        return True
    arrays = [list(map(as_fraction, value.entries)) for value in values if isinstance(value, Array)]
    return len(arrays) == len(values) and all(
        result == prod(factors) for result, *factors in zip(*arrays, strict=False)
    )


def is_near(claim: Claim, share: Fraction) -> bool:
    """Whether the sides differ by no more than this share of the larger. Sides with no value may."""
    return all(abs(a - b) <= share * max(abs(a), abs(b)) for a, b in _values(claim))


def _values(claim: Claim, *, exact: bool = False) -> list[tuple[Fraction, Fraction]]:
    scope = claim.context.ledger.scope_of(claim.left, claim.right)
    try:
        pairs = paired(evaluate(claim.left, scope), evaluate(claim.right, scope))
    except Undecidable:
        return []
    if exact and not all(is_exact(a) and is_exact(b) for a, b in pairs):
        return []
    return [(as_fraction(a), as_fraction(b)) for a, b in pairs]


def _moduli(claim: Claim) -> list[int]:
    return [modulus for modulus in claim.context.example_numbers("modulus") if modulus > 1]


def _is_congruent(claim: Claim, modulus: int) -> bool:
    pairs = _values(claim, exact=True)
    return bool(pairs) and all((a - b).numerator % modulus == 0 for a, b in pairs)


def _may_be_float_error(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether floats could explain the gap: by rounding, by underflow, or by a sum that cancels digits."""
    numbers = [node for node in nodes if isinstance(node, Number)]
    if not any(isinstance(node, Power | Quotient | Name) for node in nodes) and all(
        number.digits.isdigit() and number.value < _LEAST_INEXACT_WHOLE for number in numbers
    ):
        return False
    may_cancel = any(isinstance(term, Neg) for node in nodes if isinstance(node, Sum) for term in node.terms)
    return may_cancel or is_near(claim, _FLOAT_OFF_BY) or all(b == 0 for _, b in _values(claim))


def _may_have_overflowed(claim: Claim) -> bool:
    """Whether the result has wrapped round by a power of 2, or stopped at an end such as 0, 255 or −128."""
    ends = (int(-b if b < 0 else b + 1) for a, b in _values(claim) if a != b)
    is_at_an_end = all(end.bit_count() == 1 and (end == 1 or end >= _LEAST_WRAP) for end in ends)
    return is_at_an_end or _is_congruent(claim, _LEAST_WRAP)


def _adds_like_logic(claim: Claim) -> bool:
    """Whether it is `a + a = a` or `1 + 1 = 0`, which nobody writes by accident."""
    match claim.left:
        case Sum((Number(digits) as term, other)) if term == other and claim.stands_alone:
            is_telling = claim.right == term or (digits == "1" and claim.right == Number("0"))
            return is_telling and not claim.context.is_prose
    return False


def _may_be_reshaped(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether arrays or strings may have been joined or stretched, as in `12 + 34 = 1234`."""
    if any(isinstance(node, Tuple | Matrix) for node in nodes) or not _values(claim):
        return True
    joined = "".join(node.digits for node in claim.left.walk() if isinstance(node, Number))
    return (result := numeral(claim.right)) is not None and joined.lstrip("0") == str(result.value)
