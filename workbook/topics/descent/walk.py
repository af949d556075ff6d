"""Takes a descent's steps without printing them: how far it gets, why it stops, and the answers on the way."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Enum
from functools import lru_cache

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.lines import Lines
from workbook.exercise.precision import Noise, Unconfirmed, confirmed, long_answer
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Answer
from workbook.frozen import Frozen, replace
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each
from workbook.maths.values import DIGITS, Scalar, entries_of, is_exact, reals, vector
from workbook.progress import tracked
from workbook.topics.descent.step import (
    Batch,
    Descent,
    Page,
    State,
    Step,
    Vector,
    kept_answers,
    resume,
    run_of,
    take_step,
)

_STEPS_PROBED = 1_000
_LARGEST = 10**limits.DESCENT_EXPONENT


class Ending(Enum):
    FINISHED = "finished"
    OVERFLOW = "overflow"
    # A part of the formula is too large or too small to work out, which need not mean divergence.
    OUT_OF_RANGE = "out-of-range"
    UNDEFINED = "undefined"
    # No precision within the limits gives the same steps as the one before it.
    UNCONFIRMED = "unconfirmed"


class Walk(Frozen):
    """The steps that could be taken, and why the next could not. `has_slipped` if a mistake had a place in one."""

    steps: Sequence[Step]
    ending: Ending = Ending.FINISHED
    reason: str = ""
    digits: int = DIGITS
    is_exact: bool = True
    has_slipped: bool = False
    noise: Noise = frozenset()

    def answers(self, *, by_sample: bool) -> dict[str, list[Answer]]:
        # A settled run holds the same vectors many times over.
        known: dict[int, Answer] = {}

        def answer(values: Vector) -> Answer:
            if id(values) not in known:
                known[id(values)] = [long_answer(entry, self.noise) for entry in values]
            return known[id(values)]

        answers: dict[str, list[Answer]] = {}
        if by_sample:
            answers["sample_gradients"] = [list(map(answer, step.sample_gradients)) for step in self.steps]
        answers["gradients"] = [answer(step.gradient) for step in self.steps]
        answers["path"] = [answer(step.after.point) for step in self.steps]
        if self.steps and self.steps[0].before.cache:
            answers["cache"] = [list(map(answer, step.after.cache)) for step in self.steps]
        for step in self.steps:
            for name, value in kept_answers(step.after.memory).items():
                answers.setdefault(name, []).append([long_answer(entry, self.noise) for entry in entries_of(value)])
        return answers


def walk(
    descent: Descent,
    batches: Iterable[Batch],
    *,
    start: State | None = None,
    places: int | None = None,
    mistake: str | None = None,
    digits: int = DIGITS,
) -> Walk:
    """Runs once, at one precision."""
    steps, page, ending, reason = list[Step](), Page(places, digits), Ending.FINISHED, ""

    def lines(state: State) -> Lines:
        nonlocal ending
        latest: dict[Batch, Step] = {}
        is_in_place = False
        for batch in batches:
            # A run that has settled repeats its steps, which then cost nothing.
            if (step := latest.get(batch)) and step.before == state:
                is_in_place = False
            else:
                if not is_in_place:
                    yield from resume(descent, state)
                descent.objective.require(state.point)
                step = latest[batch] = yield from take_step(descent, state, batch, page)
                is_in_place = True
                if any(map(_overflows, step.gradient + step.after.point)):
                    ending = Ending.OVERFLOW
                    break
            steps.append(step)
            state = step.after

    exact, has_slipped = True, False
    try:
        for result in run_of(descent, lines(start or descent.first_state), places, mistake):
            if exact and result.formula:
                exact = all(map(is_exact, entries_of(result.computed)))
            if result.mistake:
                has_slipped = True
    except Undecidable as error:
        ending, reason = Ending.UNDEFINED if isinstance(error, Undefined) else Ending.OUT_OF_RANGE, str(error)
    return Walk(steps, ending, reason, digits, exact, has_slipped)


@lru_cache(maxsize=2)
def confirmed_walk(descent: Descent, places: int | None, count: int) -> Walk:
    """Takes the first `count` steps, with as many digits as make every value right."""
    batches = descent.batches[:count]
    most_digits = min(limits.DESCENT_DIGITS, limits.DESCENT_DIGIT_STEPS // count)
    try:
        if count > 10 * _STEPS_PROBED:
            # A chaotic run gives itself away early, and is refused without being taken to its end several times.
            _confirmed(descent, batches[:_STEPS_PROBED], places, most_digits)
        return _confirmed(descent, batches, places, most_digits)
    except Unconfirmed as error:
        return Walk((), Ending.UNCONFIRMED, digits=error.digits)


def require_usable(descent: Descent, taken: Walk) -> None:
    """Raises InputError unless there is at least one step, and all can be printed."""
    if taken.ending is Ending.UNCONFIRMED:
        raise InputError(
            f"this run magnifies every rounding error, so {taken.digits:,} digits do not fix where it ends. "
            'Give fewer `steps` or a smaller `rate`, or set `rounding = "carried"`.'
        )
    if taken.ending is Ending.UNDEFINED:
        end = taken.steps[-1].after.point if taken.steps else descent.start
        raise outside_domain(len(taken.steps), end, taken.reason, by_optimiser=bool(descent.optimiser.name))
    if not taken.steps:
        reason = taken.reason or f"it gives a value beyond 10^{limits.DESCENT_EXPONENT}"
        raise InputError(f"step 1 cannot be worked out: {reason}. Give a smaller `rate` or another `start`.")


def require_affordable(steps: int, entries_a_step: int, limit: int | None = None) -> None:
    if steps > (most := (limit or limits.DESCENT_ENTRIES) // entries_a_step):
        raise InputError(f"{steps:,} steps of this size are too many to record. Give at most {most:,} `steps`.")


def outside_domain(steps_taken: int, point: Vector, reason: str, *, by_optimiser: bool = False) -> InputError:
    place = to_plain(write_each(vector(point), lambda entry: Quantity(entry, 4).result()))
    if not steps_taken or by_optimiser:
        return InputError(f"step {steps_taken + 1:,} cannot be taken from {place}: {reason}. Give another `start`.")
    return InputError(
        f"step {steps_taken:,} lands on {place}, where `f` has no value or no slope: {reason}. "
        "Give a smaller `rate`, fewer `steps` or another `start`."
    )


def _confirmed(descent: Descent, batches: Sequence[Batch], places: int | None, most_digits: int) -> Walk:
    def again(digits: int) -> Walk:
        return walk(descent, tracked(batches, "Confirming"), places=places, digits=digits)

    if (coarse := walk(descent, tracked(batches, "Descending"), places=places)).is_exact:
        return coarse
    fine, noise = confirmed(again, _pairs, coarse, most_digits)
    return replace(fine, noise=noise)


def _pairs(coarse: Walk, fine: Walk) -> Iterable[tuple[Scalar, Scalar]] | None:
    if (len(coarse.steps), coarse.ending) != (len(fine.steps), fine.ending):
        return None
    distinct = {(id(a), id(b)): (a, b) for a, b in zip(coarse.steps, fine.steps, strict=True)}.values()
    return zip(_values(a for a, _ in distinct), _values(b for _, b in distinct), strict=True)


def _values(steps: Iterable[Step]) -> Iterator[Scalar]:
    for step in steps:
        for values in (*step.sample_gradients, step.gradient, step.after.point):
            yield from values


def _overflows(entry: Scalar) -> bool:
    size = entry.numerator.bit_length() if is_exact(entry) else reals().mag(entry)
    return bool(size >= _LARGEST.bit_length() and abs(entry) > _LARGEST)
