"""The calculation of a whole descent: the steps that are asked, as named lines, and a leap over those that are not."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any

from workbook.exercise.lines import Found, Given, Lines, LinesTo
from workbook.exercise.precision import Noise, long_answer
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, phrase
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Name
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import round_to
from workbook.maths.values import DIGITS, Array, Value, entries_of, vector
from workbook.topics.descent.notation import FIRST_SHOWN, LAST_SHOWN, MOST_ASKED, Notation
from workbook.topics.descent.optimisers import FAIR_SQUARES, HESSIAN, INVERSE, SQUARES
from workbook.topics.descent.step import (
    POINT,
    RATE,
    SAG_STALE,
    Descent,
    Page,
    State,
    Vector,
    kept_answers,
    remembered,
    take_step,
)
from workbook.topics.descent.walk import Ending, confirmed_walk, require_usable, walk

WALK, _LEAP = Name("the walk"), Name("the leap")
# Each mistake costs a whole run, so in a longer one none is followed through the leap.
_LONGEST_MISTAKEN = 1_000


class _Outline(Frozen):
    """What a calculation must know of the right run before it starts: the `count` of its steps, and their precision.

    `opened` is its state after the first steps that are shown, and `resumed` is the one at the end of the leap.
    """

    count: int
    digits: int
    noise: Noise
    opened: State | None
    resumed: State | None


@lru_cache(maxsize=128)
def _outline(descent: Descent, places: int | None, count: int) -> _Outline:
    right = confirmed_walk(descent, places, count)
    if right.ending is Ending.UNCONFIRMED:
        return _Outline(count, DIGITS, right.noise, None, None)
    states = [descent.first_state, *(step.after for step in right.steps)]
    opened, resumed = states[: FIRST_SHOWN + 1][-1], states[max(_leap_end(len(right.steps)), 0)]
    return _Outline(len(right.steps), right.digits, right.noise, opened, resumed)


def _leap_end(count: int) -> int:
    """The step before the last ones shown is worked too, since the key states where it lands."""
    return count - LAST_SHOWN - 1


class _Labels(Page, kw_only=True):
    """The names and answers of the lines of step `number`."""

    descent: Descent
    notation: Notation
    decimals: int
    noise: Noise
    number: int
    asked: bool

    def sample(self, place: int, sample: int) -> dict[str, Any]:
        g, step = self.notation.gradient, self.number
        if not self.notation.by_sample:
            about = phrase("descent.about-gradient", step=step)
            return {"lead": g.at(step - 1), "about": about, "type": self.notation.line_type}
        about = phrase("descent.about-sample", step=step, sample=sample + 1)
        address = ("sample_gradients", step - 1, place)
        return {"lead": g.at(sample + 1), "about": about, "answer": address, "asked": False}

    def cache(self) -> dict[str, Any]:
        return {"answer": ("cache", self.number - 1), "asked": False} if self.descent.stores else {}

    def gradient(self) -> dict[str, Any]:
        labels, averaged = {"answer": ("gradients", self.number - 1), "asked": False}, self.descent.averaged
        if not self.descent.combines:
            return labels
        about = phrase("descent.about-mean" if averaged else "descent.about-sum", step=self.number)
        return {**labels, "lead": self.notation.combined(averaged), "about": about}

    def state(self, name: Name) -> dict[str, Any]:
        letter = self.notation.letters[HESSIAN if name == INVERSE else name]
        # The curvature, like the gradient, is numbered by the point at which it is taken.
        number = self.number - (name in (HESSIAN, INVERSE))
        lead, word = self.notation.in_step(letter, number), name.text.removeprefix("the ")
        about = phrase(f"optimisers.about-{word.replace(' ', '-')}", step=self.number)
        labels: dict[str, Any] = {"lead": lead**-1 if name == INVERSE else lead, "about": about}
        # What is divided by keeps its digits, however small it is.
        labels["keeps_small"] = name in (SQUARES, FAIR_SQUARES, HESSIAN, INVERSE)
        if word in kept_answers(self.descent.first_state.memory):
            labels |= {"answer": (word, self.number - 1), "asked": False, "listed": True}
        return labels

    def point(self, before: State, sample_gradients: Sequence[Vector]) -> dict[str, Any]:
        def is_trivial(moved: Value) -> bool:
            self.descent.objective.require(before.point)
            pairs = zip(before.point, entries_of(moved), strict=True)
            stays = all(round_to(a, self.decimals) == round_to(b, self.decimals) for a, b in pairs)
            return stays or not any(map(any, sample_gradients))

        return {
            **_named_point(self.descent, self.notation, self.number),
            "about": phrase("descent.about-update", step=self.number),
            "answer": ("path", self.number - 1),
            "asked": self.asked,
            "as_answer": self._answer,
            "listed": True,
            "type": self.notation.line_type,
            "trivial": is_trivial,
        }

    def _answer(self, value: Value) -> Answer:
        entries = [long_answer(entry, self.noise) for entry in entries_of(value)]
        return entries if isinstance(value, Array) else entries[0]


def descend(descent: Descent, notation: Notation, settings: Settings) -> Lines:
    """Ends with the whole right run, as the value of WALK."""
    decimals, places = settings.decimals, settings.carried_places

    def steps(state: State, first: int, last: int, right: _Outline, *, asked: bool = True) -> LinesTo[State]:
        page = partial(_Labels, places, right.digits, descent=descent, notation=notation, decimals=decimals)
        for number in range(first, last + 1):
            labels = page(noise=right.noise, number=number, asked=asked)
            state = (yield from take_step(descent, state, descent.batches[number - 1], labels)).after
        return state

    def place(state: State, number: int) -> LinesTo[State]:
        named = _named_point(descent, notation, number)
        value = vector(state.point)
        yield Found(POINT, value, keeps_small=False, **named) if number else Given(POINT, value, **named)
        yield from remembered(state, lambda sample: notation.gradient.at(sample + 1))
        if descent.objective.observe:
            yield from descent.objective.observe(number, DIGITS)
        return state

    yield from _data(descent, notation)
    total = len(descent.batches)
    # The first parts of a long run are marked without taking it to its end.
    opening = _outline(descent, places, total if total <= MOST_ASKED else FIRST_SHOWN)
    state = yield from steps((yield from place(descent.first_state, 0)), 1, opening.count, opening)

    if total > MOST_ASKED and opening.count == FIRST_SHOWN:
        right, done = _outline(descent, places, total), FIRST_SHOWN
        if state == opening.opened and state != right.opened:
            if not right.opened:
                require_usable(descent, confirmed_walk(descent, places, total))
            state = yield from place(right.opened or state, done)
        if right.count > MOST_ASKED:
            end, start = _leap_end(right.count), state

            def one_by_one() -> LinesTo[Callable[[], State]]:
                reached = yield from steps(start, FIRST_SHOWN + 1, end, right, asked=False)
                return lambda: reached

            leap = partial(_leap, descent, start, right, places)
            wrong = {mistake: partial(leap, mistake) for mistake in descent.mistakes}
            state = yield from place((yield Found(_LEAP, leap, wrong=wrong, working=one_by_one))(), end)
            state = yield from steps(state, end + 1, done := end + 1, right, asked=False)
        yield from steps(state, done + 1, right.count, right)

    require_usable(descent, whole := confirmed_walk(descent, places, total))
    yield Found(WALK, whole)
    return whole.answers(by_sample=notation.by_sample)


def last_steps(descent: Descent, notation: Notation, settings: Settings, part: int) -> tuple[int, Lines] | None:
    """Returns the latest part from whose answer on the steps lead to `part` whatever came before, and those steps."""
    batches, first, places = descent.batches, part - 1, settings.carried_places
    if len(batches) > MOST_ASKED or descent.first_state.memory:
        return None
    # SAG has to go back far enough to replace every gradient that it has stored.
    stale = set[int]().union(*batches[:part]) - set(batches[part]) if descent.stores else set()
    while stale and first >= 0:
        stale, first = stale - set(batches[first]), first - 1
    if first < FIRST_SHOWN or part >= (right := _outline(descent, places, len(batches))).count:
        return None

    def refuse_stale(mistake: str) -> None:
        if mistake == SAG_STALE and descent.stores:
            raise Undecidable("a gradient that is never replaced depends on the first steps")

    def lines() -> Lines:
        seen = frozenset[int]().union(*batches[: first + 1]) if descent.stores else frozenset()
        state = replace(descent.first_state, seen=seen)
        yield from _data(descent, notation)
        yield from remembered(state)
        named = _named_point(descent, notation, first + 1)
        theirs = yield Found(POINT, vector(state.point), answer=("path", first), wrong=refuse_stale, **named)
        state = replace(state, point=tuple(entries_of(theirs)))
        page = partial(_Labels, places, right.digits, descent=descent, notation=notation, decimals=settings.decimals)
        for index in range(first + 1, part + 1):
            labels = page(noise=right.noise, number=index + 1, asked=True)
            state = (yield from take_step(descent, state, batches[index], labels)).after

    return first, lines()


def _data(descent: Descent, notation: Notation) -> LinesTo[None]:
    for name, value in descent.objective.data.items():
        yield Given(name, value)
    yield Given(RATE, descent.rate, notation.rate)


def _named_point(descent: Descent, notation: Notation, number: int) -> dict[str, Any]:
    entries = zip(descent.objective.coordinates, notation.entries(number), strict=True)
    return {"lead": notation.point(number), "entries": dict(entries)}


def _leap(descent: Descent, state: State, right: _Outline, places: int | None, mistake: str | None = None) -> State:
    """Returns the state after the steps that are not asked.

    Where those lead nowhere it is the right one, so that the last part still follows from the answer before it.
    """
    is_followed = len(descent.batches) <= _LONGEST_MISTAKEN if mistake else state != right.opened
    reached = _reached(descent, state, _leap_end(right.count), places, mistake) if is_followed else None
    if not (reached := reached or right.resumed):
        raise Undecidable("the run breaks off")
    return reached


# Students who share a paper mostly leap from the same few points.
@lru_cache(maxsize=256)
def _reached(descent: Descent, state: State, end: int, places: int | None, mistake: str | None) -> State | None:
    taken = walk(descent, descent.batches[FIRST_SHOWN:end], start=state, places=places, mistake=mistake)
    return taken.steps[-1].after if taken.ending is Ending.FINISHED else None
