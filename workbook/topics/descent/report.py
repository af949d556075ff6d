"""Puts a run into an exercise: its refusals, its answers and its closing remarks."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.conventions import state_rounding
from workbook.exercise.quantity import Quantity
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name
from workbook.maths.failures import Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each
from workbook.maths.spot_check import holds
from workbook.maths.values import as_fraction, is_exact, vector
from workbook.topics.descent.iteration import LARGEST, Iteration, asked_steps
from workbook.topics.descent.run import Ending, Run, require_clear_rounding, run
from workbook.topics.descent.step import Batch, Descent, State, Vector

# A sum of squares that has grown this many times over has not merely wobbled.
_RUNAWAY = 10**6


def carried_places(settings: Settings) -> int | None:
    return settings.decimals if settings.rounding == "carried" else None


def require_affordable(steps: int, entries_a_step: int) -> None:
    if steps * entries_a_step > limits.DESCENT_ENTRIES:
        most = limits.DESCENT_ENTRIES // entries_a_step
        raise InputError(f"{steps:,} steps of this size are too many to record. Give at most {most:,} `steps`.")


def outside_domain(steps_taken: int, point: Vector, reason: str) -> InputError:
    place = to_plain(write_each(vector(point), lambda entry: Quantity(entry, 4).result()))
    if not steps_taken:
        return InputError(f"step 1 cannot be taken from {place}: {reason}. Give another `start`.")
    return InputError(
        f"step {steps_taken:,} lands on {place}, where `f` has no value or no slope: {reason}. "
        "Give a smaller `rate`, fewer `steps` or another `start`."
    )


def usable_run(descent: Descent, start: State, batches: Sequence[Batch], places: int) -> Run:
    """Returns a run that has at least one step and can be printed, or raises InputError."""
    result = run(descent, start, batches)
    if result.ending is Ending.UNDEFINED:
        raise outside_domain(
            len(result.steps), (result.steps[-1].after if result.steps else start).point, result.reason
        )
    if not result.steps:
        reason = result.reason or f"it gives a value beyond 10^{limits.DESCENT_EXPONENT}"
        raise InputError(f"step 1 cannot be worked out: {reason}. Give a smaller `rate` or another `start`.")
    for number in asked_steps(len(result.steps)):
        require_clear_rounding(result.steps[number - 1], number, places)
    return result


def path_answers(result: Run) -> dict[str, Answer]:
    return {
        "gradients": [result.answer(step.gradient.kept) for step in result.steps],
        "path": [result.answer(step.point.kept) for step in result.steps],
    }


def remark_on_ending(iteration: Iteration, result: Run, function: Name, diverges: Callable[[], bool] | None) -> None:
    """Says that a run diverges only where that is certain. A mere rise of the function is reported as one.

    `diverges` is None for a run whose future depends on the samples that would come next.
    """
    asked = (result.steps[number - 1] for number in iteration.asked)
    shown = (value for step in asked for one in step.results for value in one.computed)
    state_rounding(iteration.working, shown, goes_on=True)
    remarks, following = iteration.working.remarks, iteration.count + 1
    if result.ending is Ending.OVERFLOW:
        remarks.say("descent.overflow", step=following, largest=LARGEST)
        return
    if result.ending is Ending.OUT_OF_RANGE:
        remarks.say("descent.out-of-range", step=following)
    if diverges and diverges():
        remarks.say("descent.diverges")
    elif _has_barely_moved(result, carried_places(iteration.working.settings)):
        return
    elif diverges and _bounces(result):
        remarks.say("descent.bounces", back=iteration.back_after_two())
    else:
        _remark_on_rise(iteration, function, by_samples=diverges is None)


def _has_barely_moved(result: Run, places: int | None) -> bool:
    """Whether the run is so near its start that carried rounding alone may have moved it."""
    start, ends = result.steps[0].before.point, (step.after.point for step in result.steps[-2:])
    return places is not None and all(_is_within(start, end, places) for end in ends)


def _bounces(result: Run) -> bool:
    """Whether the run is exactly where it was two steps ago, and not from rounding alone."""
    if len(result.steps) < 2:
        return False
    earlier, last = result.steps[-2:]
    is_unrounded = all(one.computed == one.kept for step in (earlier, last) for one in step.results)
    is_back = last.before.point != last.after.point == earlier.before.point
    return is_back and is_unrounded and all(map(is_exact, last.after.point))


def _is_within(first: Vector, second: Vector, places: int) -> bool:
    return all(abs(as_fraction(a) - as_fraction(b)) * 10**places <= 1 for a, b in zip(first, second, strict=True))


def _remark_on_rise(iteration: Iteration, function: Name, *, by_samples: bool) -> None:
    rise = iteration.rise(function)

    def has_grown(before: Expr) -> bool:
        try:
            return holds(compute(rise.lead, rise.scope.meanings), ">", compute(before, rise.scope.meanings))
        except Undecidable:
            return False

    if has_grown(rise.sides[-1]):
        sampled = "has-diverged" if by_samples and has_grown(_RUNAWAY * rise.sides[-1]) else "rises-by-samples"
        iteration.working.remarks.say(f"descent.{sampled if by_samples else 'rises'}", rise=rise)


def remark_on_rounding(iteration: Iteration, descent: Descent, result: Run) -> None:
    if descent.carried_places is None or len(iteration.shown) < iteration.count:
        return
    # The unrounded run is an aside, so its failure is not the exercise's.
    with suppress(InputError):
        batches, start = [step.batch for step in result.steps], result.steps[0].before
        exact = usable_run(replace(descent, carried_places=None), start, batches, descent.carried_places)
        if exact.ending is Ending.FINISHED:
            iteration.unrounded(exact.steps[-1].point.kept)
