"""Other ways in which books take a step. Each changes one stage of `Descent`."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbook.judge.scalars import divide
from workbook.methods.descent import Batch, Descent, Result, State, Step, Vector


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


def _diagonal(results: Sequence[Result]) -> Result:
    computed = tuple(result.computed[index] for index, result in enumerate(results))
    return Result(computed, tuple(result.kept[index] for index, result in enumerate(results)))
