"""The lines of a descent as a student writes them: each gradient, what they combine to, and the move."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from workbook.exercise.steps import phrase
from workbook.exercise.weights import free_name
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name, as_expr, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import Value, entries_of, vector
from workbook.topics.descent.mistakes import varied
from workbook.topics.descent.rework import Course
from workbook.topics.descent.run import attempt
from workbook.topics.descent.step import Batch, Descent, State, Step, Vector
from workbook.topics.slips.trail import Trail, too_long

# The formula of one sample's gradient at a point, and the values of its letters.
Gradient = Callable[[int, Vector], tuple[Expr, Mapping[Name, Value]]]
_POINT, _SLOPE = Name("point"), Name("slope")
# The line of a step in which each mistake shows. Any other shows in the move.
_IN_A_GRADIENT, _IN_THE_MEAN = ("factor-lost", "factor-added"), ("mean-lost", "sag-seen", "sag-stale")


def descend(trail: Trail, course: Course, points: Sequence[Name], gradient: Gradient, *, has_samples: bool) -> None:
    """`points` are the names that the question gives to the point after each step."""
    if len(points) < len(course.batches):
        raise too_long()
    trail.working.keeps_small = False
    descent = replace(course.descent, carried_places=trail.working.settings.decimals)
    g = free_name(None, "g", [*points, *gradient(0, course.start.point)[1]])
    state, seen = course.start, set[int]()
    for number, (batch, point) in enumerate(zip(course.batches, points, strict=True), 1):
        wrong = partial(_mistaken, course, descent, state, batch, frozenset(seen))
        fresh = []
        for place, sample in enumerate(batch):
            about = phrase(f"trail.{'sample-' * has_samples}gradient", step=number, sample=sample + 1)
            name = g.at(sample + 1 if has_samples else number - 1)
            slope = trail.let(about, name, *gradient(sample, state.point), wrong=partial(wrong, place), carry=True)
            fresh.append(tuple(entries_of(slope)))
        cache = descent.remember(state.cache, batch, fresh)
        if len(terms := cache or fresh) > 1:
            operands = {_SLOPE.at(place): vector(term) for place, term in enumerate(terms)}
            formula, name = total(list(operands)), replace(g, accent="bar") if descent.averaged else g
            if descent.averaged:
                formula = formula / len(terms) if len(state.point) == 1 else as_expr(1) / len(terms) * formula
            about = phrase(f"trail.{'mean' if descent.averaged else 'sum'}", step=number)
            slope = trail.let(about, name, formula, operands, wrong=partial(wrong, -2), carry=True)
        move = _POINT - write_exact(descent.rate) * _SLOPE
        operands = {_POINT: vector(state.point), _SLOPE: slope}
        moved = trail.let(
            phrase("trail.move", step=number), point, move, operands, wrong=partial(wrong, -1), carry=True
        )
        state = State(tuple(entries_of(moved)), cache)
        seen.update(batch)


def _mistaken(
    course: Course, descent: Descent, state: State, batch: Batch, seen: frozenset[int], result: int, mistake: str
) -> Value | None:
    """Returns one of a step's results, by its place in `Step.results`, if the mistake shows there."""
    shows = result >= 0 if mistake in _IN_A_GRADIENT else result == (-2 if mistake in _IN_THE_MEAN else -1)
    other = varied(descent, mistake, state, batch, seen) if shows and mistake in course.mistakes else None
    taken: Sequence[Step] = attempt(other, state, [batch]).steps if other else ()
    return vector(taken[0].results[result].computed) if taken else None
