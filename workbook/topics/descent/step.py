"""One step of gradient descent, over explicit state. The methods differ only in what they visit and remember."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

from workbook.frozen import Frozen
from workbook.maths.arithmetic import add, bits, divide, multiply
from workbook.maths.rounding import round_to
from workbook.maths.values import Exact, Scalar, as_real, is_exact, reals

Vector = tuple[Scalar, ...]
# The samples that one step visits, numbered from 0. A plain function is a single sample.
Batch = tuple[int, ...]
Slope = Callable[[int, Vector], Vector]

# A fraction that is written in 200 characters has fewer bits than this.
_EXACT_BITS = 1000
# A run that squares its error at each step would soon have an exponent too long to hold.
_SMALLEST_MAGNITUDE = -30_000


class State(Frozen):
    """`cache` has SAG's stored gradient for each sample, and is empty for the other methods."""

    point: Vector
    cache: tuple[Vector, ...] = ()


class Result(Frozen):
    """A vector as its formula gives it, and as the next line uses it."""

    computed: Vector
    kept: Vector


class Step(Frozen):
    before: State
    batch: Batch
    sample_gradients: tuple[Result, ...]
    gradient: Result
    point: Result
    after: State

    @property
    def results(self) -> tuple[Result, ...]:
        return *self.sample_gradients, self.gradient, self.point


@dataclass(frozen=True)
class Descent:
    """`slope` is one sample's gradient at a point. With `carried_places`, each result is rounded before it is used.

    Each stage of a step is a method, so that a variation on the algorithm overrides just the one that it changes.
    """

    slope: Slope
    rate: Exact
    averaged: bool = False
    carried_places: int | None = None

    def walk(self, state: State, batches: Iterable[Batch]) -> Iterator[Step]:
        latest: dict[Batch, Step] = {}
        for batch in batches:
            # A run that has settled repeats its steps, which then cost nothing.
            step = latest.get(batch)
            if step is None or step.before != state:
                step = latest[batch] = self.step(state, batch)
            yield step
            state = step.after

    def step(self, state: State, batch: Batch) -> Step:
        samples = tuple(self.keep(self.slope(sample, state.point)) for sample in batch)
        fresh = [result.kept for result in samples]
        cache = self.remember(state.cache, batch, fresh)
        terms = cache or fresh
        gradient = samples[0] if len(terms) == 1 and not self.averaged else self.keep(self.combine(terms))
        point = self.keep(self.move(state.point, gradient.kept))
        return Step(state, batch, samples, gradient, point, State(point.kept, cache))

    def remember(self, cache: tuple[Vector, ...], batch: Batch, fresh: Sequence[Vector]) -> tuple[Vector, ...]:
        visited = dict(zip(batch, fresh, strict=True))
        return tuple(visited.get(sample, stored) for sample, stored in enumerate(cache))

    def combine(self, terms: Sequence[Vector]) -> Vector:
        # Unvisited samples count as zero, so SAG's first steps are short.
        sums = tuple(reduce(add, entries) for entries in zip(*terms, strict=True))
        return tuple(divide(entry, len(terms)) for entry in sums) if self.averaged else sums

    def move(self, point: Vector, gradient: Vector) -> Vector:
        return tuple(add(entry, multiply(-self.rate, slope)) for entry, slope in zip(point, gradient, strict=True))

    def keep(self, computed: Vector) -> Result:
        computed = tuple(map(_bounded, computed))
        if self.carried_places is None:
            return Result(computed, tuple(map(_affordable, computed)))
        return Result(computed, tuple(round_to(entry, self.carried_places) for entry in computed))


def dot(left: Vector, right: Vector) -> Scalar:
    return reduce(add, map(multiply, left, right))


def _bounded(entry: Scalar) -> Scalar:
    return entry if is_exact(entry) or not entry or reals().mag(entry) > _SMALLEST_MAGNITUDE else reals().zero


def _affordable(entry: Scalar) -> Scalar:
    """Fractions grow at each step, so a long one goes on as a real."""
    return _bounded(as_real(entry)) if is_exact(entry) and bits(entry) > _EXACT_BITS else entry
