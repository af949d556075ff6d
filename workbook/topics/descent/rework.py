"""Takes a descent onward from a student's own points, rightly or with a known mistake."""

from collections import deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise, repeat

from workbook.exercise.earlier_answers import numbers_in
from workbook.exercise.kind import Attempt
from workbook.exercise.steps import Answer
from workbook.maths.expr import Expr, Name
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import round_to
from workbook.maths.values import Exact, as_fraction
from workbook.topics.descent.iteration import asked_steps
from workbook.topics.descent.mistakes import varied
from workbook.topics.descent.report import carried_places
from workbook.topics.descent.run import Ending, Run, attempt, run
from workbook.topics.descent.step import Batch, Descent, State, Step, Vector
from workbook.topics.descent.surface import Surface, surface

_STEPS_TRIED, _STARTS_KEPT = 6, 8
_STEPS_SEEN = 4
# Each mistake costs a whole run, so in a longer one they are looked for only in the first steps.
_LONGEST_MISTAKEN = 1_000
SURFACE_MISTAKES = ("gradient-added", "factor-lost", "in-turn")


@dataclass(frozen=True)
class Course:
    """A descent as it was set, with nothing rounded, and the mistakes that its function and loss have a place for.

    It remembers each leg from one part to the next, since its parts and its students retrace the same ones.
    """

    descent: Descent
    start: State
    batches: Sequence[Batch]
    mistakes: Sequence[str]
    _legs: dict[Hashable, deque[tuple[State, Step | None]]] = field(default_factory=dict, compare=False, repr=False)
    _lengths: dict[int | None, int] = field(default_factory=dict, compare=False, repr=False)

    def rework(self, tried: Attempt) -> Answer | None:
        """Raises InputError if the key itself could not be worked in this rounding mode."""
        if tried.mistake and tried.mistake not in self.mistakes:
            return None
        if tried.mistake and len(self.batches) > _LONGEST_MISTAKEN and not self._is_early(tried.part + 1):
            return None
        descent = Descent(self.descent.slope, self.descent.rate, self.descent.averaged, carried_places(tried.settings))
        if len(numbers := self._steps_asked(descent, tried.part + 1)) <= tried.part:
            return None
        try:
            own = {n: numbers_in(a) for n, a in zip(numbers[:-1], tried.earlier, strict=False) if a is not None}
        except Undecidable:
            return None
        if not own and not tried.mistake:
            # This is a right answer, so its digits are confirmed as the key's are.
            right = run(descent, self.start, self.batches[: numbers[-1]])
            return right.answer(right.steps[-1].point.kept) if right.ending is Ending.FINISHED else None
        if any(len(point) != len(self.start.point) for point in own.values()):
            return None
        # SAG's cache carries a stale gradient past the student's own point. Any other mistake ends there.
        since = 0 if tried.mistake == "sag-stale" else max(own, default=0)
        if tried.mistake and not any(self._variations(descent, tried.mistake, since, numbers[-1])):
            return None
        point = self._follow(descent, numbers, own, tried)
        return None if point is None else Run(()).answer(point)

    def hides_a_mistake(self, margin: Exact = 0) -> bool:
        """Whether a mistake in one of the first steps would give that step's right answer, to within `margin`."""
        steps = attempt(self.descent, self.start, self.batches[:_STEPS_TRIED]).steps
        for mistake in self.mistakes:
            for step, other in zip(steps, self._variations(self.descent, mistake, 0, len(steps)), strict=True):
                wrong = _taken(other, step.before, step.batch) if other else None
                if wrong and _distance(wrong.point.kept, step.point.kept) <= margin:
                    return True
        return False

    def shows_each_step(self, places: int) -> bool:
        """Whether each of the first steps moves the point by at least 1 in the last place."""
        steps = attempt(self.descent, self.start, self.batches[:_STEPS_SEEN]).steps
        return all(_distance(step.before.point, step.after.point) * 10**places >= 1 for step in steps)

    def _is_early(self, parts: int) -> bool:
        """Whether no step is skipped before this many parts have been asked."""
        return asked_steps(len(self.batches))[parts - 1 : parts] == [parts]

    def _steps_asked(self, descent: Descent, parts: int) -> list[int]:
        """Returns the step that each of the first parts asks for."""
        if self._is_early(parts):
            return list(range(1, parts + 1))
        # A long run that overflows is asked about only as far as it gets.
        if descent.carried_places not in self._lengths:
            self._lengths[descent.carried_places] = len(attempt(descent, self.start, self.batches).steps)
        return asked_steps(self._lengths[descent.carried_places])[:parts]

    def _variations(self, descent: Descent, mistake: str, after: int, last: int) -> Iterator[Descent | None]:
        """Yields the descent that makes the mistake in each of these steps, or None where it has no place."""
        seen = set[int]().union(*self.batches[:after])
        for batch in self.batches[after:last]:
            yield varied(descent, mistake, self.start, batch, seen)
            seen.update(batch)

    def _follow(self, descent: Descent, numbers: list[int], own: dict[int, Vector], tried: Attempt) -> Vector | None:
        # Only SAG's cache depends on what came before the student's last point.
        since, places = 0 if self.start.cache else max(own, default=0), tried.settings.decimals
        if not (last := self._walk(descent, tried.mistake, numbers, own, since).get(numbers[-1])):
            return None
        if own and _is_trivial(last, places):
            steps = self._walk(descent, tried.mistake, numbers, own, 0)
            if not all(n in steps and _round_alike(point, steps[n].after.point, places) for n, point in own.items()):
                return None
        return last.after.point

    def _walk(
        self, descent: Descent, mistake: str | None, numbers: list[int], own: dict[int, Vector], since: int
    ) -> dict[int, Step]:
        """Returns those of the numbered steps after `since` that can be taken, each from the student's own point."""
        state, steps = self.start, {}
        for after, last in pairwise([since, *(number for number in numbers if number > since)]):
            state = State(own[after], state.cache) if after in own else state
            if (step := self._leg(descent, mistake, state, after, last)) is None:
                break
            steps[last], state = step, step.after
        return steps

    def _leg(self, descent: Descent, mistake: str | None, state: State, after: int, last: int) -> Step | None:
        # Comparing a few states is much quicker than hashing one.
        known = self._legs.setdefault((descent.carried_places, mistake, after, last), deque(maxlen=_STARTS_KEPT))
        for start, step in known:
            if start == state:
                return step
        known.appendleft((state, step := self._last_step(descent, mistake, state, after, last)))
        return step

    def _last_step(self, descent: Descent, mistake: str | None, state: State, after: int, last: int) -> Step | None:
        others = self._variations(descent, mistake, after, last) if mistake else repeat(None)
        step = None
        for batch, other in zip(self.batches[after:last], others, strict=False):
            if (step := _taken(other or descent, state, batch)) is None:
                break
            state = step.after
        return step


def course_on(shape: Surface, rate: Exact, start: Vector, steps: int) -> Course:
    return _course_on(shape.f, shape.variables, rate, start, steps)


@lru_cache(maxsize=16)
def _course_on(f: Expr, variables: tuple[Name, ...], rate: Exact, start: Vector, steps: int) -> Course:
    shape = surface(f, variables)
    is_coupled = any(slope.depends_on(x) for place, slope in enumerate(shape.partials) for x in variables[:place])
    absent = {"factor-lost": not shape.is_quadratic, "in-turn": not is_coupled}
    mistakes = [name for name in SURFACE_MISTAKES if not absent.get(name)]
    return Course(Descent(shape.slope, rate), State(start), [(0,)] * steps, mistakes)


def _taken(descent: Descent, state: State, batch: Batch) -> Step | None:
    return next(iter(attempt(descent, state, [batch]).steps), None)


def _is_trivial(step: Step, places: int) -> bool:
    stays = _round_alike(step.point.kept, step.before.point, places)
    return stays or not any(any(result.kept) for result in step.sample_gradients)


def _distance(first: Vector, second: Vector) -> Fraction:
    return max(abs(as_fraction(a) - as_fraction(b)) for a, b in zip(first, second, strict=True))


def _round_alike(first: Vector, second: Vector, places: int) -> bool:
    return all(round_to(a, places) == round_to(b, places) for a, b in zip(first, second, strict=True))
