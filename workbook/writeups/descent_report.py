"""Puts a run into an exercise: its refusals, its answers and its closing remarks."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from workbook import limits
from workbook.errors import InputError
from workbook.expr import Name, as_expr
from workbook.frozen import replace
from workbook.judge.comparison import Judge, Verdict
from workbook.methods.descent import Batch, Descent, State, Vector
from workbook.methods.descent_run import Ending, Run, require_clear_rounding, run
from workbook.notation.plain import to_plain
from workbook.rounding import SCIENTIFIC_EXPONENT, is_huge, write_each
from workbook.steps import Answer
from workbook.values import vector
from workbook.working.quantity import Quantity
from workbook.working.settings import Settings
from workbook.writeups.iteration import LARGEST, Iteration, asked_steps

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


def remark_on_ending(
    iteration: Iteration, result: Run, function: Name, diverges: Callable[[], bool], *, is_loss: bool = False
) -> None:
    """Says that a run diverges only where that is certain. A mere rise of the function is reported as one."""
    asked = (result.steps[number - 1] for number in iteration.asked)
    if any(is_huge(value) for step in asked for value in (*step.gradient.kept, *step.point.kept)):
        iteration.working.question.say("descent.scientific", size=as_expr(10) ** SCIENTIFIC_EXPONENT)
    remarks, following = iteration.working.remarks, iteration.count + 1
    if result.ending is Ending.OVERFLOW:
        remarks.say("descent.overflow", step=following, largest=LARGEST)
        return
    if result.ending is Ending.OUT_OF_RANGE:
        remarks.say("descent.out-of-range", step=following)
    rise = iteration.rise(function)
    if diverges():
        remarks.say("descent.diverges")
    elif (judge := Judge(rise.scope)).decide(rise.lead, ">", rise.sides[-1]).verdict is Verdict.HOLDS:
        has_diverged = is_loss and judge.decide(rise.lead, ">", _RUNAWAY * rise.sides[-1]).verdict is Verdict.HOLDS
        remarks.say("descent.has-diverged" if has_diverged else "descent.rises", rise=rise)


def remark_on_rounding(iteration: Iteration, descent: Descent, result: Run) -> None:
    if descent.carried_places is None or len(iteration.shown) < iteration.count:
        return
    # The unrounded run is an aside, so its failure is not the exercise's.
    with suppress(InputError):
        batches, start = [step.batch for step in result.steps], result.steps[0].before
        exact = usable_run(replace(descent, carried_places=None), start, batches, descent.carried_places)
        if exact.ending is Ending.FINISHED:
            iteration.unrounded(exact.steps[-1].point.kept)
