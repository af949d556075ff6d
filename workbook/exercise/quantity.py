"""A named value, and the ways in which a line of working writes it."""

from collections.abc import Callable

from workbook.exercise.steps import Link
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr
from workbook.maths.rounding import (
    is_huge,
    places_needed,
    places_to_show,
    round_to,
    write_each,
    write_exact,
    write_fraction,
    write_rounded,
    write_significant,
)
from workbook.maths.values import Array, Exact, Scalar, Value, entries_of, is_exact

_SHORT_FRACTION = 10**5
_SPARE_PLACES = 2
# Past this many more places, a small value is clearer in scientific notation.
_LONGEST_PLAIN = 8


class Quantity(Frozen):
    """`write` spells each entry. Without it, a value is exact while that is short, and else rounded.

    `rounded` marks the entries that were rounded and carried on, which keep their trailing zeros. With `keeps_small`,
    an entry that would all but vanish at `places` is rounded to significant digits.
    """

    value: Value
    places: int
    write: Callable[[Exact], Expr] | None = None
    rounded: frozenset[Exact] = frozenset()
    keeps_small: bool = True

    def carried(self) -> "Quantity":
        """Returns the value as it is printed, for the next line to go on with."""
        rounded = frozenset(self._kept(entry) for entry in entries_of(self.value) if not self._fits(entry))
        return replace(self, value=self.carried_value(), rounded=rounded)

    def carried_value(self) -> Value:
        return self.value.map(self._kept) if isinstance(self.value, Array) else self._kept(self.value)

    @property
    def is_short(self) -> bool:
        """Whether `operand` writes the value exactly."""
        return all(self._is_short(entry) for entry in entries_of(self.value))

    @property
    def fits_places(self) -> bool:
        """Whether `result` writes the value exactly."""
        return all(self._fits(entry) for entry in entries_of(self.value))

    def operand(self, extra: int | None = _SPARE_PLACES) -> Expr:
        """Writes the value for use in arithmetic. A long one has `extra` more places, or with None is left exact."""

        def write(entry: Scalar) -> Expr:
            if self.rounded and entry in self.rounded and not is_huge(entry):
                return self._rounded(entry)
            if self._is_short(entry) or (extra is None and is_exact(entry)):
                return (self.write or self._exact)(entry)
            places = self._places_of(entry) + (extra or 0)
            # Zeros that pad an exact decimal say nothing.
            needed = places_needed(entry) if fits(entry, places) else None
            return write_rounded(entry, places if needed is None else needed)

        return write_each(self.value, write)

    def result(self) -> Expr:
        """Writes the value as an answer: to the stated places, unless fewer say it exactly."""

        def write(entry: Scalar) -> Expr:
            plain = self._fits(entry) and not (self.rounded and entry in self.rounded)
            return write_exact(entry) if plain and fits(entry, _LONGEST_PLAIN + self.places) else self._rounded(entry)

        return write_each(self.value, write)

    def link(self) -> Link:
        """Returns `= result`, or `≈ result` where that is rounded."""
        return Link("=" if self.fits_places and not self.rounded else "≈", self.result())

    def _kept(self, entry: Scalar) -> Exact:
        return round_to(entry, self._places_of(entry))

    def _places_of(self, entry: Scalar) -> int:
        return places_to_show(entry, self.places) if self.keeps_small else self.places

    def _fits(self, entry: Scalar) -> bool:
        return fits(entry, self._places_of(entry))

    def _rounded(self, entry: Scalar) -> Expr:
        return (write_significant if self.keeps_small else write_rounded)(entry, self.places)

    def _is_short(self, entry: Scalar) -> bool:
        if not is_exact(entry):
            return False
        small = max(abs(entry.numerator), entry.denominator) < _SHORT_FRACTION
        return self.write is not None or small or fits(entry, self.places + _SPARE_PLACES)

    def _exact(self, entry: Exact) -> Expr:
        return write_exact(entry) if fits(entry, self.places + _SPARE_PLACES) else write_fraction(entry)


def fits(value: Scalar, places: int) -> bool:
    return is_exact(value) and 10**places % value.denominator == 0 and not is_huge(value)
