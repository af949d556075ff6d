"""Runs a descent to its end, and confirms at a second precision whatever is not exact."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from functools import lru_cache

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen, replace
from workbook.maths.arithmetic import subtract
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.values import DIGITS, Scalar, as_fraction, as_real, is_exact, reals
from workbook.progress import tracked
from workbook.topics.descent.step import Batch, Descent, Result, State, Step, Vector

_STEPS_PROBED = 1_000
_LARGEST = 10**limits.DESCENT_EXPONENT
_ANSWER_DIGITS = 20
# In bits. Two precisions agree to 22 digits, or both give less than 10⁻⁴⁰, as for a gradient that has died away.
_AGREEMENT = 74
_NEGLIGIBLE = -133
# Of such a value the finer run still knows 20 digits, down to this many bits short of its precision.
_NOISE_MARGIN = 100
_CLOSEST_TO_A_TIE = Fraction(1, 10**90)


class Ending(Enum):
    FINISHED = "finished"
    OVERFLOW = "overflow"
    # A part of the formula is too large or too small to work out, which need not mean divergence.
    OUT_OF_RANGE = "out-of-range"
    UNDEFINED = "undefined"


class Run(Frozen):
    """The steps that could be taken, and why the next could not. `noise` has the values that stand for 0."""

    steps: tuple[Step, ...]
    ending: Ending = Ending.FINISHED
    reason: str = ""
    noise: frozenset[Scalar] = frozenset()

    def answer(self, vector: Vector) -> list[Fraction | Decimal]:
        return [Fraction(entry) if is_exact(entry) else self._decimal(entry) for entry in vector]

    def _decimal(self, entry: Scalar) -> Decimal:
        return Decimal(0) if self.noise and entry in self.noise else _as_decimal(entry)


@lru_cache(maxsize=4096)
def _as_decimal(entry: Scalar) -> Decimal:
    return Decimal(reals().nstr(entry, _ANSWER_DIGITS, strip_zeros=False))


def attempt(descent: Descent, start: State, batches: Iterable[Batch]) -> Run:
    """Runs once, at the precision in force."""
    steps: list[Step] = []
    try:
        for step in descent.walk(start, batches):
            if any(map(_overflows, (*step.gradient.kept, *step.point.kept))):
                return Run(tuple(steps), Ending.OVERFLOW)
            steps.append(step)
    except Undecidable as error:
        return Run(tuple(steps), Ending.UNDEFINED if isinstance(error, Undefined) else Ending.OUT_OF_RANGE, str(error))
    return Run(tuple(steps))


def run(descent: Descent, start: State, batches: Sequence[Batch]) -> Run:
    """Runs with as many digits as make every value right, or raises InputError."""
    most_digits = min(limits.DESCENT_DIGITS, limits.DESCENT_DIGIT_STEPS // max(len(batches), 1))
    if len(batches) > 10 * _STEPS_PROBED:
        # A chaotic run gives itself away early, and is refused without being taken to its end several times.
        _settled(descent, start, batches[:_STEPS_PROBED], most_digits)
    return _settled(descent, start, batches, most_digits)


def _settled(descent: Descent, start: State, batches: Sequence[Batch], most_digits: int) -> Run:
    coarse, digits = attempt(descent, start, tracked(batches, "Descending")), DIGITS
    if all(is_exact(entry) for step in coarse.steps for result in step.results for entry in _both(result)):
        return coarse
    while True:
        digits *= 2
        with reals().workdps(digits):
            fine = attempt(descent, start, tracked(batches, "Confirming"))
            if (noise := _noise(coarse, fine)) is not None:
                return replace(fine, noise=noise)
        if 2 * digits > most_digits:
            raise InputError(
                f"this run magnifies every rounding error, so {digits:,} digits do not fix where it ends. "
                'Give fewer `steps` or a smaller `rate`, or set `rounding = "carried"`.'
            )
        coarse = fine


def require_clear_rounding(step: Step, number: int, places: int) -> None:
    """A run can close in on a tie such as 0.125 until no precision tells on which side of it a value is."""
    for entry in (entry for result in step.results for entry in result.computed if not is_exact(entry)):
        if abs(as_fraction(entry) * 10**places % 1 - Fraction(1, 2)) < _CLOSEST_TO_A_TIE and abs(entry) < 10**12:
            raise InputError(
                f"step {number:,} gives a value too close to {reals().nstr(entry, _ANSWER_DIGITS)} to tell which "
                f"way it rounds. Set `decimals` to {places + 1}, or give fewer `steps`."
            )


def _overflows(entry: Scalar) -> bool:
    size = entry.numerator.bit_length() if is_exact(entry) else reals().mag(entry)
    return bool(size >= _LARGEST.bit_length() and abs(entry) > _LARGEST)


def _both(result: Result) -> Vector:
    return *result.computed, *result.kept


def _kept(steps: Iterable[Step]) -> Iterator[Scalar]:
    return (entry for step in steps for result in step.results for entry in result.kept)


def _noise(coarse: Run, fine: Run) -> frozenset[Scalar] | None:
    """Returns the values that are lost in rounding errors, or None if the runs disagree."""
    if (len(coarse.steps), coarse.ending) != (len(fine.steps), fine.ending):
        return None
    magnitude, noise = reals().mag, set()
    # A settled run holds the same step many times over.
    pairs = {(id(a), id(b)): (a, b) for a, b in zip(coarse.steps, fine.steps, strict=True)}.values()
    for rough, entry in zip(_kept(a for a, _ in pairs), _kept(b for _, b in pairs), strict=True):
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
