"""The known mistakes of a descent, some of which are conventions in other books. Each changes one stage of a step."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction

from workbook.frozen import replace
from workbook.maths.arithmetic import divide, multiply
from workbook.maths.values import Exact
from workbook.topics.descent.step import Batch, Descent, Result, State, Step, Vector

MISTAKES = ("gradient-added", "mean-lost", "factor-lost", "factor-added", "in-turn", "sag-seen", "sag-stale")


def varied(descent: Descent, mistake: str, state: State, batch: Batch, seen: Collection[int]) -> Descent | None:
    """Returns the descent that makes the mistake in this step, or None if the step has no place for it.

    `seen` are the samples of the steps before.
    """
    parts = descent.slope, descent.rate, descent.averaged, descent.carried_places
    match mistake:
        case "gradient-added":
            return replace(descent, rate=-descent.rate)
        case "mean-lost" if descent.averaged and len(state.cache or batch) > 1:
            return replace(descent, averaged=False)
        case "factor-lost":
            return _scaled(descent, Fraction(1, 2))
        case "factor-added":
            return _scaled(descent, 2)
        case "in-turn" if len(state.point) > 1:
            return InTurn(*parts)
        case "sag-seen" if descent.averaged and (visited := len({*seen, *batch})) < len(state.cache):
            return OverVisited(*parts, visited)
        case "sag-stale" if state.cache and batch[0] in seen:
            return Stale(*parts)
    return None


def _scaled(descent: Descent, factor: Exact) -> Descent:
    return replace(descent, slope=lambda *at: tuple(multiply(factor, entry) for entry in descent.slope(*at)))


class InTurn(Descent):
    """Updates the weights one after another, so that each one's slope sees the new values of those before it."""

    def step(self, state: State, batch: Batch) -> Step:
        point, turns = state.point, []
        for index in range(len(point)):
            turns.append(turn := super().step(State(point, state.cache), batch))
            point = (*point[:index], turn.point.kept[index], *point[index + 1 :])
        *samples, gradient, moved = map(_diagonal, zip(*(turn.results for turn in turns), strict=True))
        cache = self.remember(state.cache, batch, [sample.kept for sample in samples])
        return Step(state, batch, tuple(samples), gradient, moved, State(point, cache))


@dataclass(frozen=True)
class OverVisited(Descent):
    """One step of SAG that averages over the samples `visited` so far, and not over all of them."""

    visited: int = 1

    def combine(self, terms: Sequence[Vector]) -> Vector:
        return tuple(divide(entry, self.visited) for entry in Descent(self.slope, self.rate).combine(terms))


class Stale(Descent):
    """One step of SAG that keeps the stored gradient of the sample that it visits again."""

    def remember(self, cache: tuple[Vector, ...], batch: Batch, fresh: Sequence[Vector]) -> tuple[Vector, ...]:
        return cache


def _diagonal(results: Sequence[Result]) -> Result:
    computed = tuple(result.computed[index] for index, result in enumerate(results))
    return Result(computed, tuple(result.kept[index] for index, result in enumerate(results)))
