"""Keeps a long iteration quick and right. Its fractions go on as reals, and a second precision confirms those."""

from collections.abc import Callable, Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar

from workbook.maths.arithmetic import bits, subtract
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name
from workbook.maths.values import DIGITS, Array, Scalar, Value, as_real, entries_of, is_exact, reals

Trial = TypeVar("Trial")
# The reals that are lost in rounding errors, and so stand for 0.
Noise = frozenset[Scalar]

_ANSWER_DIGITS = 20
# A fraction that is written in 200 characters has fewer bits than this.
_EXACT_BITS = 1000
# A run that squares its error at each step would soon have an exponent too long to hold.
_SMALLEST_MAGNITUDE = -30_000
# In bits. Two precisions agree to 22 digits, or both give less than 10⁻⁴⁰, as for a gradient that has died away.
_AGREEMENT = 74
_NEGLIGIBLE = -133
# Of such a value the finer run still knows 20 digits, down to this many bits short of its precision.
_NOISE_MARGIN = 100


class Unconfirmed(Exception):
    """Each precision that was tried, up to `digits`, gave other values."""

    def __init__(self, digits: int) -> None:
        self.digits = digits


def compute_to(digits: int, formula: Expr, known: Mapping[Name, Any]) -> Value:
    value = _with_digits(digits, compute, formula, known)
    return _changed(value, _vanishes, lambda _: reals().zero)


def shortened(value: Value, digits: int) -> Value:
    """Fractions grow at each step, so a long one goes on as a real."""
    return _changed(value, _is_long, lambda entry: _with_digits(digits, _as_bounded_real, entry))


def confirmed(
    attempt: Callable[[int], Trial],
    pairs: Callable[[Trial, Trial], Iterable[tuple[Scalar, Scalar]] | None],
    coarse: Trial,
    most_digits: int,
) -> tuple[Trial, Noise]:
    """Doubles the digits of an `attempt`, from the usual ones of `coarse`, until two in a row agree.

    `pairs` lines up the values of two attempts, or returns None if they went different ways. Raises Unconfirmed.
    """
    digits = DIGITS
    while True:
        digits *= 2
        with reals().workdps(digits):
            fine = attempt(digits)
            if (values := pairs(coarse, fine)) is not None and (noise := _noise(values)) is not None:
                return fine, noise
        if 2 * digits > most_digits:
            raise Unconfirmed(digits)
        coarse = fine


def long_answer(entry: Scalar, noise: Noise) -> Fraction | Decimal:
    if is_exact(entry):
        return Fraction(entry)
    return Decimal(0) if noise and entry in noise else _as_decimal(entry)


@lru_cache(maxsize=4096)
def _as_decimal(entry: Scalar) -> Decimal:
    return Decimal(reals().nstr(entry, _ANSWER_DIGITS, strip_zeros=False))


def _with_digits(digits: int, work: Callable[..., Value], *arguments: Any) -> Value:
    # Exact work never loads mpmath.
    if digits == DIGITS or digits == reals().dps:
        return work(*arguments)
    with reals().workdps(digits):
        return work(*arguments)


def _changed(value: Value, applies: Callable[[Scalar], bool], change: Callable[[Scalar], Scalar]) -> Value:
    if not isinstance(value, Array):
        return change(value) if applies(value) else value
    if not any(map(applies, entries_of(value))):
        return value
    return value.map(lambda entry: change(entry) if applies(entry) else entry)


def _vanishes(entry: Scalar) -> bool:
    return not is_exact(entry) and entry.exp <= _SMALLEST_MAGNITUDE and reals().mag(entry) <= _SMALLEST_MAGNITUDE


def _is_long(entry: Scalar) -> bool:
    return is_exact(entry) and bits(entry) > _EXACT_BITS


def _as_bounded_real(entry: Scalar) -> Scalar:
    return reals().zero if _vanishes(real := as_real(entry)) else real


def _noise(pairs: Iterable[tuple[Scalar, Scalar]]) -> Noise | None:
    """Returns None if the pairs disagree."""
    magnitude, noise = reals().mag, set()
    for rough, entry in pairs:
        if not (gap := subtract(rough, entry)):
            continue
        if is_exact(gap):
            return None
        size = magnitude(as_real(entry) if is_exact(entry) else entry)
        if magnitude(gap) > size - _AGREEMENT:
            if magnitude(gap) > _NEGLIGIBLE:
                return None
            if size < _NOISE_MARGIN - reals().prec:
                noise.add(entry)
    return frozenset(noise)
