"""Decides an equality that has a named quantity in it, or notation with a usual meaning."""

from collections.abc import Iterator
from fractions import Fraction

from workbook.frozen import replace
from workbook.maths.expr import Call, Expr, Group, Name, Neg, Number, Power, Product, Quotient, Sum, Tuple
from workbook.maths.failures import Undecidable
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each
from workbook.maths.values import as_fraction, entries_of
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.excuses.search import find_excuse
from workbook.proofread.excuses.units import with_scales
from workbook.proofread.notation.statistics import Quantity
from workbook.proofread.numerals import entries_written, is_result, numeral, written_like
from workbook.proofread.rules import decide
from workbook.proofread.subjects.statistics.distributions import Usual
from workbook.proofread.subjects.statistics.laws import is_law
from workbook.proofread.subjects.statistics.meanings import TOKENS, usual

# A probability changes with the scenario, so it is trusted for fewer characters than other names are.
_MEMORY = 700
_ARITHMETIC = (Name, Sum, Product, Quotient, Power, Neg, Group, Call, Tuple)
_MOST_NUDGED, _LARGEST_EXACT = 8, 10**20
_HALF_A_ROW = Number("0.005")
# These come from the rule of 68, 95 and 99.7.
_RULES_OF_THUMB = frozenset(Fraction(share, 1000) for share in (680, 950, 997, 840, 160, 340, 975, 25, 50, 135))


def link(claim: Claim) -> Outcome | None:
    context, place, (left, right) = claim.context, claim.first, claim.sides
    quantities = _quantities(left, right)
    tokens = (token.text for side in context.statement.sides[place : place + 2] for token in side.tokens)
    if not quantities and TOKENS.isdisjoint(tokens):
        return None
    defines = claim.is_definition
    if quantities and any(not isinstance(context.ledger.scope_of(x).unfolded(x), Expr) for x in _bound(left, right)):
        return None if defines else Undecided("a probability or a mean in it may depend on its letters")
    if quantities and is_law(left, right):
        return Holds()
    if (not defines or isinstance(left, Name)) and _has_usual_meaning(claim) and (outcome := _as_usually_meant(claim)):
        return outcome
    if defines or _may_fault(claim):
        return None
    outcome = decide(with_scales(claim))
    return Undecided("a quantity in it may have another value here") if isinstance(outcome, Fails) else outcome


def _quantities(*trees: Expr) -> list[Name]:
    return [name for tree in trees for name in tree.names() if type(name.text) is Quantity]


def _bound(left: Expr, right: Expr) -> list[Name]:
    """Returns the quantities under a sum or a derivative, which would take them for constants."""
    nodes = (node for side in (left, right) for node in side.walk() if not isinstance(node, _ARITHMETIC))
    return [name for name in _quantities(*nodes) if "(" in name.text]


def _may_fault(claim: Claim) -> bool:
    """Whether any remembered quantities are fresh numbers that are being put in. A law or a condition puts none in."""
    entries = claim.context.ledger.entries
    known = [entries[name] for name in _quantities(claim.left, claim.right) if name in entries]
    return not known or (
        not _quantities(claim.right)
        and claim.right != Number("0")
        and all(claim.context.position - entry.position < _MEMORY for entry in known)
        and not any(isinstance(entry.meaning, Expr) or entry.earlier is not None for entry in known)
    )


def _has_usual_meaning(claim: Claim) -> bool:
    nodes, lead = claim.nodes, claim.context.trees[0]
    return any((found := usual(node, claim.context, is_lead=node is lead)) and found.readings for node in nodes)


def _as_usually_meant(claim: Claim) -> Outcome | None:
    found: dict[Expr, Usual | None] = {}

    def read(tree: Expr, choice: int) -> Expr:
        if tree not in found:
            found[tree] = usual(tree, claim.context, is_lead=tree is claim.context.trees[0])
        if not (meaning := found[tree]) or not meaning.readings:
            return tree.map(lambda child: read(child, choice))
        reading = meaning.readings[min(choice, len(meaning.readings) - 1)]
        # Only what the author wrote is looked up, which here is the arguments.
        found.update((node, None) for node in reading.walk() if not node.span[1] and node not in found)
        return Group(reading.map(lambda child: read(child, choice)), place=tree.place)

    def readings() -> Iterator[Claim]:
        choice = 0
        while not choice or any(each and choice < len(each.readings) for each in found.values()):
            yield with_scales(claim._replace(left=read(claim.left, choice), right=read(claim.right, choice)))
            choice += 1

    claims = list(readings())
    meanings = [each for each in found.values() if each and each.readings]
    if not meanings:
        return None
    tabled = [each._replace(left=_from_table(each.left), right=_from_table(each.right)) for each in claims]
    outcomes = []
    for each in [*claims, *(each for each in tabled if each not in claims)]:
        outcomes.append(outcome := decide(each))
        if isinstance(outcome, Holds):
            return outcome
    is_sure = all(each.sure for each in meanings) and is_result(claim.right) and _may_fault(claims[0])
    if not is_sure or not isinstance(failure := outcomes[0], Fails) or find_excuse(claims[0], decide):
        return None
    try:
        if any(
            _is_near_enough(each) for each, outcome in zip(claims, outcomes, strict=False) if type(outcome) is Fails
        ):
            return Undecided("it may come from a table, or from digits that are not printed")
        value = evaluate(claims[0].left, claim.context.ledger.scope_of(claims[0].left))
    except Undecidable:
        return None
    expected = write_each(value, lambda entry: written_like(entry, entries_written(claim.right)[0]))
    message = f"{to_plain(claim.left)} is {to_plain(expected)}, not {to_plain(claim.right)}"
    slip = Slip("wrong-result", claim.right.span, to_calculator(expected), message)
    return Fails(lambda: slip, lambda: failure.doubt)


def _from_table(tree: Expr) -> Expr:
    tree = tree.map(_from_table)
    return replace(tree, function="ncdf_table") if isinstance(tree, Call) and tree.function == "ncdf" else tree


def _is_near_enough(claim: Claim) -> bool:
    """Whether a rule of thumb, or rounding in the arguments or the results, would explain the difference."""

    def values(tree: Expr) -> list[Fraction]:
        return [Fraction(as_fraction(x)) for x in entries_of(evaluate(tree, claim.context.ledger.scope_of(tree)))]

    def nudged(tree: Expr, node: Expr) -> Expr:
        if tree is not node:
            return tree.map(lambda child: nudged(child, node))
        # Late in a chain, the 1.7 of Φ(1.7) may have been 1.67.
        is_short = claim.first and any(isinstance(part, Number) and part.places == 1 for part in node.walk())
        step = _HALF_A_ROW * 10 if is_short else _HALF_A_ROW
        return node.map(lambda z: z + step) if isinstance(node, Call) else node + step

    tabled = [node for node in claim.left.walk() if isinstance(node, Call) and node.function == "ncdf"]
    rounded = [node for node in claim.left.walk() if isinstance(node, Number) and node.places == 2]
    moves = [values(nudged(claim.left, node)) for node in (tabled or rounded)[:_MOST_NUDGED]]
    for place, (value, printed) in enumerate(zip(values(claim.left), entries_written(claim.right), strict=False)):
        slack = sum((abs(moved[place] - value) for moved in moves), Fraction(0))
        if (result := numeral(printed)) and result.is_decimal:
            slack += result.unit + _HALF_A_ROW.value * (bool(tabled) and result.size in _RULES_OF_THUMB)
        elif tabled or value.denominator > _LARGEST_EXACT:
            # A fraction or a whole number can only be near such a value.
            slack += max(Fraction(1), abs(value)) / 20
        if abs(values(printed)[0] - value) > slack:
            return False
    return True
