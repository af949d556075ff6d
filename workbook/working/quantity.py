"""A named value, and the ways in which a line of working writes it."""

from collections.abc import Callable

from workbook.expr import Expr
from workbook.frozen import Frozen
from workbook.rounding import is_huge, places_needed, write_each, write_exact, write_fraction, write_rounded
from workbook.values import Exact, Scalar, Value, entries_of, is_exact

_SHORT_FRACTION = 10**5
_SPARE_PLACES = 2


class Quantity(Frozen):
    """`write` spells each entry. Without it, a value is exact while that is short, and else rounded.

    `rounded` marks the entries that were rounded and carried on, which keep their trailing zeros.
    """

    value: Value
    places: int
    write: Callable[[Exact], Expr] | None = None
    rounded: frozenset[Exact] = frozenset()

    @property
    def is_short(self) -> bool:
        """Whether `operand` writes the value exactly."""
        return all(self._is_short(entry) for entry in entries_of(self.value))

    @property
    def fits_places(self) -> bool:
        """Whether `result` writes the value exactly."""
        return all(fits(entry, self.places) for entry in entries_of(self.value))

    def operand(self, extra: int | None = _SPARE_PLACES) -> Expr:
        """Writes the value for use in arithmetic. A long one has `extra` more places, or with None is left exact."""

        def write(entry: Scalar) -> Expr:
            if self.rounded and entry in self.rounded and not is_huge(entry):
                return write_rounded(entry, self.places)
            if self._is_short(entry) or (extra is None and is_exact(entry)):
                return (self.write or self._exact)(entry)
            places = self.places + (extra or 0)
            # Zeros that pad an exact decimal say nothing.
            needed = places_needed(entry) if fits(entry, places) else None
            return write_rounded(entry, places if needed is None else needed)

        return write_each(self.value, write)

    def result(self) -> Expr:
        """Writes the value as an answer: to the stated places, unless fewer say it exactly."""

        def write(entry: Scalar) -> Expr:
            plain = fits(entry, self.places) and not (self.rounded and entry in self.rounded)
            return write_exact(entry) if plain else write_rounded(entry, self.places)

        return write_each(self.value, write)

    def _is_short(self, entry: Scalar) -> bool:
        if not is_exact(entry):
            return False
        small = max(abs(entry.numerator), entry.denominator) < _SHORT_FRACTION
        return self.write is not None or small or fits(entry, self.places + _SPARE_PLACES)

    def _exact(self, entry: Exact) -> Expr:
        return write_exact(entry) if fits(entry, self.places + _SPARE_PLACES) else write_fraction(entry)


def fits(value: Scalar, places: int) -> bool:
    return is_exact(value) and 10**places % value.denominator == 0 and not is_huge(value)
