"""Printed numbers: which sides are nothing else, and what range of values each stands for."""

from fractions import Fraction
from typing import NamedTuple

from workbook.maths.expr import Emphasis, Expr, Group, Matrix, Neg, Number, Power, Product, Quotient, Sum, Tuple
from workbook.maths.rounding import is_huge, places_needed, round_to, write_exact, write_fraction, write_rounded
from workbook.maths.values import Exact, Scalar, as_fraction, is_exact

_TEN = Number("10")
_LONGEST_EXPONENT = 3
_USUAL_PLACES = 4
_NOISE = Fraction(1, 10**25)


class Numeral(NamedTuple):
    """A signed number as printed. `places` is where its last digit is: 4 for 0.6667, and −6 for 1.20 × 10⁸."""

    tree: Expr
    value: Exact
    places: int
    is_decimal: bool

    @property
    def size(self) -> Exact:
        return -self.value if self.value < 0 else self.value

    @property
    def unit(self) -> Fraction:
        return Fraction(1, 10**self.places) if self.places > 0 else Fraction(10**-self.places)

    @property
    def figures(self) -> int:
        return len(str(int(self.size / self.unit)))

    @property
    def rough_unit(self) -> Fraction:
        """The unit of its last figure after ≈, where the zeros that end a whole number are no figures."""
        digits = "1" if self.is_decimal or not self.value else str(self.size)
        return self.unit * Fraction(10) ** (len(digits) - len(digits.rstrip("0")))

    def stands_for(self, value: Scalar, slack: Exact = 0, *, roughly: bool = False) -> bool:
        """Whether the value rounds or truncates to this. A whole number does that only `roughly`, after ≈."""
        gap = as_fraction(value) - self.value
        if not (self.is_decimal or roughly):
            return abs(gap) <= slack
        if roughly:
            return abs(gap) < self.rough_unit + slack
        unit = self.unit
        outward = gap if self.value > 0 else -gap if self.value < 0 else abs(gap)
        return -unit / 2 - slack <= outward < unit + slack


def numeral(tree: Expr) -> Numeral | None:
    match tree:
        case Number():
            is_whole = tree.digits.isdigit()
            return Numeral(tree, tree.value, 0 if is_whole else tree.places, not is_whole)
        case Neg(inner) if size := numeral(inner):
            return Numeral(tree, -size.value, size.places, size.is_decimal)
        case Group(inner) | Emphasis(inner):
            return numeral(inner)
        case Product((first, Power(base, exponent)), "×" | "·") if base == _TEN:
            mantissa, power = numeral(first), numeral(exponent)
            if mantissa and power and not power.is_decimal and power.figures <= _LONGEST_EXPONENT:
                shift = int(power.value)
                return Numeral(
                    tree, mantissa.value * Fraction(10) ** shift, mantissa.places - shift, mantissa.is_decimal
                )
    return None


def entries_written(tree: Expr) -> tuple[Expr, ...]:
    """Returns the entries of a tuple or matrix that is written out, and any other tree as it is."""
    while isinstance(tree, Group | Emphasis):
        tree = tree.inner
    return tree.children if isinstance(tree, Tuple | Matrix) else (tree,)


def is_result(tree: Expr) -> bool:
    """Whether a side has no arithmetic left in it."""
    return all(numeral(entry) or is_fraction(entry) for entry in entries_written(tree))


def is_fraction(tree: Expr) -> bool:
    size = tree.inner if isinstance(tree, Neg) else tree
    return isinstance(size, Quotient) and all(
        (part := numeral(child)) and not part.is_decimal for child in size.children
    )


def written_like(value: Scalar, model: Expr) -> Expr:
    """Writes a value in the manner of what was printed: to its places, or as a fraction."""
    printed = numeral(model)
    if not is_exact(value) and abs(as_fraction(value) - (near := round_to(value, _USUAL_PLACES))) < _NOISE and near:
        value = near
    needed = places_needed(value) if is_exact(value) and value.denominator < 10**12 else None
    if printed and printed.is_decimal:
        places = printed.figures - 1 if is_huge(value) else max(printed.places, 0)
        # Too few places would make the cure look like nothing at all: 0.0 for 0.04.
        while value and places != needed and abs(round_to(value, places)) * 10**places < 10 and places < 400:
            places += 1
        return write_rounded(value, places)
    if is_exact(value) and max(abs(value.numerator), value.denominator) < 10**30:
        return write_fraction(value) if is_fraction(model) else write_exact(value)
    return write_rounded(value, _USUAL_PLACES)


def with_mixed_numbers(tree: Expr) -> Expr:
    """Reads 2½ as two and a half."""
    match tree:
        case Product((Number(whole), Quotient(Number(top), Number(bottom))) as parts, ""):
            if f"{whole}{top}{bottom}".isdigit() and int(top) < int(bottom):
                return Sum(parts, place=tree.place)
    return tree.map(with_mixed_numbers)
