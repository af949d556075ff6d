"""One step of gradient descent, as lines: each sample's gradient, their mean or sum, and the update.

Every step has the same few formulas in the same general names. A `Page` says what a key calls them.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache
from typing import Any

from workbook.exercise.calculation import Run
from workbook.exercise.lines import Found, Line, Lines, LinesTo
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, Name, as_expr, point, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import DIGITS, Array, Exact, Scalar, Value, entries_of, vector

Vector = tuple[Scalar, ...]
# The samples that one step visits, numbered from 0. A plain function is a single sample.
Batch = tuple[int, ...]
# What an optimiser keeps from one step to the next, by the names that its formulas use.
Memory = tuple[tuple[Name, Value], ...]

MEAN_LOST, FACTOR_LOST, FACTOR_ADDED = "mean-lost", "factor-lost", "factor-added"
IN_TURN, SAG_SEEN, SAG_STALE = "in-turn", "sag-seen", "sag-stale"
# No user can type these names, so they never clash with a function's variables.
POINT, RATE, GRADIENT = Name("the point"), Name("the rate"), Name("the gradient")
# How many steps an optimiser has taken.
COUNTED = Name("the count")
_TERMS, _REPLACED = Name("the terms"), Name("the replaced gradient")


@cache
def gradient_of(sample: int) -> Name:
    return Name(f"the gradient of sample {sample + 1}")


class Objective(Frozen, eq=False):
    """What is minimised. Each sample's gradient is a formula in the `coordinates` and the `data`.

    `wrong` gives each of those under a mistake. `require` raises Undecidable at a point where they do not hold.
    `observe` yields the lines that follow each point and that the gradients may use, such as probabilities.
    It takes the point's number, or None where nothing is printed, and the digits of reals.
    """

    coordinates: tuple[Name, ...]
    gradients: Sequence[Expr]
    wrong: Sequence[Mapping[str, Expr] | Callable[[str], Expr | None]]
    data: Mapping[Name, Value]
    require: Callable[[Vector], None] = lambda _: None
    observe: Callable[[int | None, int], LinesTo[None]] | None = None


class Optimiser(Frozen):
    """`start` gives its memory at the first point. `update` yields its own lines, from a step's gradient.

    That returns the new memory, and the formula that the point moves against. A page states the `rules`, with the
    `constants` in them. Plain descent has no `name`.
    """

    start: Callable[[Vector], Memory]
    update: Callable[[Memory, Expr, Page], LinesTo[tuple[Memory, Expr]]]
    name: str = ""
    rules: tuple[tuple[Name, Expr], ...] = ()
    constants: tuple[tuple[Name, Exact], ...] = ()
    mistakes: tuple[str, ...] = ()


def _plain_update(memory: Memory, gradient: Expr, page: Page) -> LinesTo[tuple[Memory, Expr]]:
    yield from ()
    return memory, gradient


PLAIN = Optimiser(lambda _: (), _plain_update)


class State(Frozen):
    """For SAG alone, `cache` has each sample's stored gradient, and `seen` the samples visited so far."""

    point: Vector
    cache: tuple[Vector, ...] = ()
    seen: frozenset[int] = frozenset()
    memory: Memory = ()


class Descent(Frozen, eq=False):
    """A descent as it is set. `mistakes` are those that it has a place for.

    One that `combines` has a line for the sum of the samples' gradients, or their mean if it is `averaged`.
    One that `stores` is SAG, which combines the latest gradient of every sample.
    """

    objective: Objective
    rate: Exact
    start: Vector
    batches: Sequence[Batch]
    mistakes: tuple[str, ...] = ()
    combines: bool = False
    averaged: bool = False
    stores: bool = False
    optimiser: Optimiser = PLAIN

    @property
    def first_state(self) -> State:
        # Unvisited samples count as zero, so SAG's first steps are short.
        zeros = ((0,) * len(self.start),) * len(self.objective.gradients) if self.stores else ()
        return State(self.start, zeros, memory=self.optimiser.start(self.start))


class Step(Frozen):
    before: State
    batch: Batch
    sample_gradients: tuple[Vector, ...]
    gradient: Vector
    after: State


class Page(Frozen):
    """How a step's lines are rounded and, in a subclass, what each is called and where its answer stands."""

    places: int | None = None
    digits: int = DIGITS
    number: int | None = None

    def sample(self, place: int, sample: int) -> dict[str, Any]:
        return {}

    def cache(self) -> dict[str, Any]:
        return {}

    def gradient(self) -> dict[str, Any]:
        return {}

    def state(self, name: Name) -> dict[str, Any]:
        return {}

    def point(self, before: State, sample_gradients: Sequence[Vector]) -> dict[str, Any]:
        return {}


def take_step(descent: Descent, state: State, batch: Batch, page: Page) -> LinesTo[Step]:
    """The lines before it must have given the `state`, as an earlier step or `resume` does."""
    objective, digits = descent.objective, page.digits
    is_again = batch[0] in state.seen
    if is_again:
        yield Found(_REPLACED, vector(state.cache[batch[0]]), keeps_small=False)
    fresh = []
    for place, sample in enumerate(batch):
        formula, wrong, labels = objective.gradients[sample], objective.wrong[sample], page.sample(place, sample)
        value = yield Line(gradient_of(sample), formula, wrong=wrong, digits=digits, keeps_small=False, **labels)
        fresh.append(tuple(entries_of(value)))

    def terms_with(mistake: str) -> Array | None:
        if mistake == IN_TURN and IN_TURN in descent.mistakes:
            return _terms(state, batch, _in_turn(descent, state, batch, page)[0])
        return Array(state.cache) if mistake == SAG_STALE and is_again else None

    # A mistake that is made all along, or a book's own table, may change what is combined and stored.
    samples, own = tuple(range(len(state.cache))) or batch, _terms(state, batch, fresh)
    terms = yield Found(_TERMS, own, wrong=terms_with, **page.cache())
    if terms is not own:
        for sample, theirs, ours in zip(samples, terms.rows, own.rows, strict=True):
            if theirs != ours:
                yield Found(gradient_of(sample), vector(theirs))

    seen = state.seen.union(batch) if descent.stores and not is_again else state.seen
    if descent.combines:
        name, gradient = GRADIENT, (yield _combining(descent, samples, batch[0] if is_again else None, len(seen), page))
    else:
        gradient = yield Found(GRADIENT, lone := vector(terms.rows[0]), **page.gradient())
        name = gradient_of(batch[0]) if gradient is lone else GRADIENT
    memory, direction = yield from descent.optimiser.update(state.memory, name, page)

    def update_with(mistake: str) -> Expr | None:
        if mistake == IN_TURN and IN_TURN in descent.mistakes and terms is own:
            turned = point([write_exact(entry) for entry in _in_turn(descent, state, batch, page)[1]])
            return _update(direction.substitute({name: turned}))
        return POINT + RATE * direction if mistake == GRADIENT_ADDED else None

    labels = {"entries": _as_they_are(objective.coordinates), **page.point(state, fresh)}
    moved = yield Line(POINT, _update(direction), wrong=update_with, digits=digits, keeps_small=False, **labels)
    if objective.observe:
        yield from objective.observe(page.number, digits)
    after = State(tuple(entries_of(moved)), terms.rows if descent.stores else (), seen, memory)
    return Step(state, batch, tuple(fresh) if descent.stores else terms.rows, tuple(entries_of(gradient)), after)


def resume(descent: Descent, state: State) -> LinesTo[None]:
    """Gives the names of a step's formulas their values at `state`."""
    yield Found(POINT, vector(state.point), entries=_as_they_are(descent.objective.coordinates))
    yield from remembered(state)
    if descent.objective.observe:
        yield from descent.objective.observe(None, DIGITS)


def kept_answers(memory: Memory) -> dict[str, Value]:
    """Returns an optimiser's state by its names in `answers`."""
    return {name.text.removeprefix("the "): value for name, value in memory if name != COUNTED}


def remembered(state: State, lead: Callable[[int], Name | None] = lambda _: None) -> LinesTo[None]:
    for sample, stored in enumerate(state.cache):
        yield Found(gradient_of(sample), vector(stored), lead=lead(sample), keeps_small=False)
    for name, value in state.memory:
        yield Found(name, value, keeps_small=False)


def run_of(descent: Descent, lines: Lines, places: int | None, mistake: str | None = None) -> Run:
    """Returns a run of lines that are never printed, and so need not state the data."""
    run = Run(lines, places, mistake)
    run.known.update(descent.objective.data)
    run.known[RATE] = descent.rate
    return run


def one_step(descent: Descent, state: State, batch: Batch, page: Page) -> Step:
    taken: list[Step] = []

    def lines() -> Lines:
        yield from resume(descent, state)
        taken.append((yield from take_step(descent, state, batch, Page(page.places, page.digits))))

    list(run_of(descent, lines(), page.places))
    return taken[0]


@lru_cache(maxsize=1024)
def sum_of(samples: Batch) -> Expr:
    return total([gradient_of(sample) for sample in samples])


@lru_cache(maxsize=1024)
def mean_of(added: Expr, count: int, over_a_bar: bool) -> Expr:
    return added / count if over_a_bar else as_expr(1) / count * added


def _combining(descent: Descent, samples: Batch, replaced: int | None, seen: int, page: Page) -> Line:
    added, count = sum_of(samples), len(samples)
    is_mean = descent.averaged and count > 1
    # Vectors read badly over a bar, and a hidden slip prints its carried lines as they stand here.
    over_a_bar = len(descent.start) == 1 or page.places is None
    formula = mean_of(added, count, over_a_bar) if is_mean else added

    def wrong(mistake: str) -> Expr | None:
        if mistake == SAG_STALE and replaced is not None:
            return formula.substitute({gradient_of(replaced): _REPLACED})
        if mistake == SAG_SEEN and is_mean and 0 < seen < count:
            return mean_of(added, seen, over_a_bar)
        return added if mistake == MEAN_LOST and is_mean else None

    labels = page.gradient()
    return Line(GRADIENT, formula, wrong=wrong, numbered=count > 1, digits=page.digits, keeps_small=False, **labels)


@lru_cache(maxsize=256)
def _update(direction: Expr) -> Expr:
    return POINT - RATE * direction


@lru_cache(maxsize=256)
def _as_they_are(coordinates: tuple[Name, ...]) -> Mapping[Name, Name]:
    return {name: name for name in coordinates}


def _terms(state: State, batch: Batch, fresh: Sequence[Vector]) -> Array:
    """Returns the gradients that a step combines, one to a row."""
    if not state.cache:
        return Array(tuple(fresh))
    return Array((*state.cache[: batch[0]], *fresh, *state.cache[batch[0] + 1 :]))


def _in_turn(descent: Descent, state: State, batch: Batch, page: Page) -> tuple[list[Vector], Vector]:
    """Returns the samples' gradients and the step's, if each weight's slope sees the new values of those before it."""
    turns = []
    for index in range(len(state.point)):
        turn = one_step(descent, state, batch, page)
        turns.append([gradient[index] for gradient in (*turn.sample_gradients, turn.gradient)])
        state = replace(state, point=(*state.point[:index], turn.after.point[index], *state.point[index + 1 :]))
    *samples, gradient = zip(*turns, strict=True)
    return samples, gradient
