"""How a printed number differs from the true one: by how much, and whether a slip of the fingers would explain it."""

from fractions import Fraction
from typing import NamedTuple

from workbook.maths.expr import Apply, Call, Expr, Group, Name, Neg, Number, Power, Product, Quotient, Sum
from workbook.maths.failures import Undecidable
from workbook.maths.judge import arrays
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.scope import EMPTY, Scope
from workbook.maths.values import as_fraction
from workbook.proofread.claims import Claim
from workbook.proofread.numerals import Numeral, numeral

_MOST_PLACES, _MOST_NODES = 100, 80
ARITHMETIC = Number | Neg | Group | Sum | Product | Quotient


class Miss(NamedTuple):
    """A calculation, its true value, and the number that is printed for it."""

    worked: Expr
    value: Fraction
    printed: Numeral
    scope: Scope

    @property
    def gap(self) -> Fraction:
        return abs(self.value - self.printed.value)

    @property
    def operands(self) -> list[Numeral]:
        return [found for node in self.worked.walk() if isinstance(node, Number) and (found := numeral(node))]

    @property
    def is_quick(self) -> bool:
        """Whether it is short, with no series or the like, and so may be worked out many times over."""
        nodes = self.worked.walk()
        return len(nodes) <= _MOST_NODES and all(isinstance(x, ARITHMETIC | Name | Power | Call | Apply) for x in nodes)

    def is_within(self, share: Fraction) -> bool:
        return self.gap <= share * abs(self.value)

    def mistyped_place(self) -> int | None:
        """Returns where one wrong digit, or a swap of two, would give what is printed. The last digit is 0."""
        unit = self.printed.unit
        right, typed = (str(abs(round(number / unit)))[::-1] for number in (self.value, self.printed.value))
        width = max(len(right), len(typed))
        right, typed = right.ljust(width, "0"), typed.ljust(width, "0")
        match [place for place in range(width) if right[place] != typed[place]]:
            case [place]:
                return place
            case [low, high] if high == low + 1 and (right[low], right[high]) == (typed[high], typed[low]):
                return high
        return None


def miss_of(claim: Claim) -> Miss | None:
    """Returns None unless one side is a calculation of one number, and the other is a numeral."""
    worked, result = claim.sides if numeral(claim.right) else (claim.right, claim.left)
    if not (printed := numeral(result)) or numeral(worked) or abs(printed.places) > _MOST_PLACES:
        return None
    scope = claim.context.ledger.scope_of(worked)
    value = value_of(worked, scope)
    if value is None or max(abs(value), printed.size) > 10**_MOST_PLACES:
        return None
    return Miss(worked, value, printed, scope)


def value_of(tree: Expr, scope: Scope = EMPTY) -> Fraction | None:
    try:
        value = evaluate(tree, scope)
        return Fraction(as_fraction(value)) if arrays.is_scalar(value) else None
    except Undecidable:
        return None
