"""Takes a descent onward from a student's own points, rightly or with a known mistake."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from workbook.judge.failures import Undecidable
from workbook.methods.descent import Batch, Descent, State, Step, Vector
from workbook.methods.descent_run import Run, attempt
from workbook.methods.descent_variations import varied
from workbook.methods.surface import Surface
from workbook.rounding import round_to
from workbook.steps import Answer
from workbook.values import Exact, as_fraction
from workbook.working.kind import Attempt
from workbook.writeups.descent_report import carried_places
from workbook.writeups.earlier_answers import numbers_in
from workbook.writeups.iteration import shown_steps

_STEPS_TRIED = 6
SURFACE_MISTAKES = ("gradient-added", "factor-lost", "in-turn")


@dataclass(frozen=True)
class Course:
    """A descent as it was set, with nothing rounded, and the mistakes that its function and loss have a place for."""

    descent: Descent
    start: State
    batches: Sequence[Batch]
    mistakes: Sequence[str]

    def rework(self, tried: Attempt) -> Answer | None:
        if tried.mistake and tried.mistake not in self.mistakes:
            return None
        descent = replace(self.descent, carried_places=carried_places(tried.settings))
        numbers = shown_steps(len(self.batches))
        if len(numbers) < len(self.batches):
            # A run that overflows is asked about only as far as it gets.
            numbers = shown_steps(len(attempt(descent, self.start, self.batches).steps))
        try:
            own = {
                n: numbers_in(a) for n, a in zip(numbers[: tried.part], tried.earlier, strict=False) if a is not None
            }
        except Undecidable:
            return None
        if any(len(point) != len(self.start.point) for point in own.values()):
            return None
        point = self._follow(descent, numbers[tried.part], own, tried)
        return None if point is None else Run(()).answer(point)

    def hides_a_mistake(self, margin: Exact = 0) -> bool:
        """Whether a mistake in one of the first steps would give that step's right answer, to within `margin`."""
        seen: set[int] = set()
        for step in attempt(self.descent, self.start, self.batches[:_STEPS_TRIED]).steps:
            for mistake in self.mistakes:
                other = varied(self.descent, mistake, step.before, step.batch, seen)
                wrong = attempt(other, step.before, [step.batch]).steps if other else ()
                if wrong and _distance(wrong[0].point.kept, step.point.kept) <= margin:
                    return True
            seen.update(step.batch)
        return False

    def _follow(self, descent: Descent, last: int, own: dict[int, Vector], tried: Attempt) -> Vector | None:
        state, seen, places = self.start, set[int](), tried.settings.decimals
        strayed = slipped = False
        for number, batch in enumerate(self.batches[:last], 1):
            other = varied(descent, tried.mistake, state, batch, seen) if tried.mistake else None
            if not (taken := attempt(other or descent, state, [batch]).steps):
                return None
            state, slipped = taken[0].after, slipped or other is not None
            seen.update(batch)
            if number in own:
                strayed = strayed or _rounded(own[number], places) != _rounded(state.point, places)
                # SAG's cache carries a stale gradient past the student's own point.
                slipped = slipped and tried.mistake == "sag-stale"
                state = State(own[number], state.cache)
        if (tried.mistake and not slipped) or (strayed and _is_trivial(taken[0], places)):
            return None
        return state.point


def course_on(shape: Surface, rate: Exact, start: Vector, steps: int) -> Course:
    is_coupled = any(slope.depends_on(x) for place, slope in enumerate(shape.partials) for x in shape.variables[:place])
    absent = {"factor-lost": not shape.is_quadratic, "in-turn": not is_coupled}
    mistakes = [name for name in SURFACE_MISTAKES if not absent.get(name)]
    return Course(Descent(shape.slope, rate), State(start), [(0,)] * steps, mistakes)


def _is_trivial(step: Step, places: int) -> bool:
    stays = _rounded(step.point.kept, places) == _rounded(step.before.point, places)
    return stays or not any(any(result.kept) for result in step.sample_gradients)


def _distance(first: Vector, second: Vector) -> Fraction:
    return max(abs(as_fraction(a) - as_fraction(b)) for a, b in zip(first, second, strict=True))


def _rounded(point: Vector, places: int) -> Vector:
    return tuple(round_to(entry, places) for entry in point)
