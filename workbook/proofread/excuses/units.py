"""Reads a claim with its units in play, so that `50 cents × 4 = $2` and `18/24 = 75%` are right."""

import re
from collections.abc import Iterator
from fractions import Fraction

from workbook.maths.expr import Call, Expr, Number, Product, Quotient, Sum, total
from workbook.maths.notation.formula import read_formula
from workbook.maths.rounding import write_exact
from workbook.proofread.claims import Claim
from workbook.proofread.cues import table
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.numerals import is_result
from workbook.proofread.splitting.quantities import Unit, conversions

_PERCENT = Unit(Fraction(1, 100), ("scale",))
_BEFORE_A_UNIT = lazy(r"(?:[\s$~}]|\\[,;! )]|\\(?:text|mathrm)\s*\{){0,8}")
_LARGEST_SIMPLE_DENOMINATOR = 10
_HUNDRED = Number("100")
_RATE = lazy(r"(?:in|to|per|out of)(?: every)? \$?([1-9]\d{0,8}(?:,\d{3}){0,3}(?:\.\d{1,9})?)")
_BINARY_PREFIXES = (1024, 1024**2, 1024**3)


def with_scales(claim: Claim) -> Claim:
    """Returns the first reading: a percent sign or a word such as million counts, and other units are labels."""
    units = _units(claim)
    if not any("scale" in unit.families or "angle" in unit.families for unit in units.values()):
        return claim
    if list(units.values()) == [_PERCENT] and is_result(claim.right) and _is_times_a_hundred(claim.left):
        return claim
    has_function = any(side.has(Call) for side in claim.sides)
    counted = {"scale", "angle"} if has_function else {"scale"}
    units = {place: unit for place, unit in units.items() if counted & set(unit.families)}
    return _converted(claim, units) if units else claim


def _is_times_a_hundred(tree: Expr) -> bool:
    """Whether the writer has made the percentage already, as in `45/60 × 100 = 75%`."""
    is_share = isinstance(tree, Product) and tree.has(Quotient)
    return is_share and _HUNDRED in (tree.children[0], tree.children[-1])


def as_a_share(side: Expr) -> Expr | None:
    """Returns the calculation as it was written, if this side is that brought into percent."""
    return (
        side.top if isinstance(side, Quotient) and not side.bottom.span[1] and side.bottom == _PERCENT.factor else None
    )


def unit_readings(claim: Claim) -> Iterator[Claim]:
    if not (units := _units(claim)):
        return
    yield claim
    yield _converted(claim, units)
    yield claim._replace(left=_scaled(claim.left, units))
    yield claim._replace(right=_scaled(claim.right, units))
    if any(_is_slashed_fraction(node) for node in claim.nodes):
        # In 50/10万 the unit is the denominator's.
        yield claim._replace(left=_scaled(claim.left, units, tight=True), right=_scaled(claim.right, units, tight=True))
    if isinstance(claim.left, Sum) and units.get(claim.left.span[1]) == _PERCENT:
        # A price "+ 10%" rises by a tenth of itself.
        *price, change = claim.left.terms
        yield claim._replace(left=total(price) * (1 + _scaled(change, units)))
    # A unit that only one side names may have been converted on the way: 4 × 15 = 1 hour.
    sides = claim.context.statement.sides
    families = [
        {family for unit in sides[place].units.values() for family in unit.families}
        for place in (claim.first, claim.second)
    ]
    lone = [unit for unit in units.values() if set(unit.families) - (families[0] & families[1])]
    ratios = {ratio for unit in lone for ratio in conversions(unit, claim.context.nearby_text())}
    ratios |= {Fraction(size) for size in _BINARY_PREFIXES if "data" in families[0] | families[1]}
    for ratio in sorted(ratios):
        yield claim._replace(left=claim.left / write_exact(ratio))
        yield claim._replace(left=claim.left * write_exact(ratio))


def multiple_readings(claim: Claim) -> Iterator[Claim]:
    """Counts a result in the multiple that is named after it, even outside the formula: `$45/50 = 90$ percent`.

    So too for `1 in 200`.
    """
    if not is_result(claim.right) or not (gap := _BEFORE_A_UNIT.match(claim.context.text, claim.right.span[1])):
        return
    for size, wordings in table("multiples").items():
        if re.compile(rf"(?:{'|'.join(wordings)})(?![A-Za-z])").match(claim.context.text, gap.end()):
            yield claim._replace(left=claim.left / read_formula(size))
    if rate := _RATE.match(claim.context.text, gap.end()):
        yield claim._replace(left=claim.left * Number(rate[1].replace(",", "")))


def _units(claim: Claim) -> dict[int, Unit]:
    sides = claim.context.statement.sides
    return sides[claim.first].units | sides[claim.second].units


def _converted(claim: Claim, units: dict[int, Unit]) -> Claim:
    """Applies the units. A printed result stays as it is, and the calculation is brought into its unit."""
    left = _scaled(claim.left, units)
    if not is_result(claim.right):
        return claim._replace(left=left, right=_scaled(claim.right, units))
    unit = units.get(claim.context.statement.sides[claim.second].parsed.bare_end)
    return claim._replace(left=left / unit.factor if unit and unit.size != 1 else left)


def _scaled(tree: Expr, units: dict[int, Unit], *, tight: bool = False) -> Expr:
    """Multiplies each number by its unit. One after a bracket or a stacked fraction belongs to all of that."""
    unit = units.get(tree.span[1])
    is_owner = all(child.span[1] != tree.span[1] for child in tree.children) or _is_one_number(tree)
    # 1/2% is half of one percent, but 100/5% divides by a percentage.
    is_whole = not tight and _is_slashed_fraction(tree) and (unit != _PERCENT or _is_simple_fraction(tree))
    if unit and unit.size != 1 and (is_owner or is_whole):
        return Product((tree, unit.factor), "×", place=tree.place)
    return tree.map(lambda child: _scaled(child, units, tight=tight))


def _is_one_number(tree: Expr) -> bool:
    """Whether it is 33⅓, or a fraction that is one character."""
    match tree:
        case Sum((Number() as whole, Quotient(Number(), Number()) as part)):
            return whole.span[1] == part.span[0] or part.span[1] != part.bottom.span[1]
        case Quotient(Number() as top, Number() as bottom):
            return top.span[1] == bottom.span[1]
    return False


def _is_slashed_fraction(tree: Expr) -> bool:
    match tree:
        case Quotient(Number() as top, Number() as bottom):
            return top.span[1] + 1 == bottom.span[0]
    return False


def _is_simple_fraction(tree: Expr) -> bool:
    top, bottom = (node.value for node in tree.children if isinstance(node, Number))
    return top < bottom <= _LARGEST_SIMPLE_DENOMINATOR
