"""Compares learning rates on a parabola, and derives the rate from which descent no longer converges."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.calculation import Result
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import free_name
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.exercise.plots import as_float, curve
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Blank, Chain, Figure, Link, Panel, Trace, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Call, Expr, Name, Product, as_expr, terms_of, total, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.polynomials import polynomial
from workbook.maths.rounding import is_huge, write_exact
from workbook.maths.scope import Scope
from workbook.maths.spot_check import agree
from workbook.maths.values import Exact, Scalar, is_exact
from workbook.topics.descent.notation import rate_name
from workbook.topics.descent.step import (
    FACTOR_LOST,
    POINT,
    RATE,
    Descent,
    Objective,
    Page,
    State,
    Vector,
    gradient_of,
    take_step,
)

_BEHAVIOURS = ("converges", "oscillates", "diverges")
_DRAWN_STEPS, _STEPS_IN_A_SLIP = 3, 2
_LIMIT_HALVED = "limit-halved"
_LIMIT, _BEHAVIOUR = Name("the limit"), Name("the behaviour")
_SQUARES, _LARGEST_FACTOR = (1, 2, 4, 5), 4
_PANELS = 3
_STEPS_PLOTTED = 8
# From here up the factor keeps over half of the distance at each step.
_SLOW = Fraction(1, 2)


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "A convex quadratic in one variable.")
    start: Fraction = key(readers.number, "The starting point.")
    rates: tuple[Fraction, ...] = key(
        readers.list_of(readers.positive, limits.RATES_COMPARED), "The learning rates to compare."
    )
    steps: int = key(readers.whole(1, limits.STEPS_COMPARED), "How many steps to take at each rate.")


class Parabola(Frozen):
    x: Name
    curvature: Fraction
    lowest: Fraction

    def factor(self, rate: Fraction) -> Fraction:
        """What one step multiplies the distance from the minimum by."""
        return 1 - rate * self.curvature

    def slope(self, share: Exact = 1) -> Expr:
        return polynomial([share * self.curvature, -share * self.curvature * self.lowest], self.x)


@lru_cache(maxsize=512)
def _parabola(f: Expr) -> Parabola:
    refusal = InputError("`f` must be a quadratic in one variable, with whole numbers or fractions, such as x^2 - 4x.")
    if len(names := variables_of(f)) != 1 or any(isinstance(node, Call) and variables_of(node) for node in f.walk()):
        raise refusal
    [x] = names
    try:
        heights: list[Scalar] = [compute(f, {x: place}) for place in (-1, 0, 1)]
    except Undecidable:
        raise refusal from None
    if not all(map(is_exact, heights)):
        raise refusal
    before, c, after = heights
    b, curvature = Fraction(after - before, 2), before + after - 2 * c
    if not curvature or not agree(f, polynomial([Fraction(curvature, 2), b, c], x)):
        raise refusal
    if curvature < 0:
        raise InputError("`f` opens downwards, so it has no minimum. Make the coefficient of the square positive.")
    return Parabola(x, Fraction(curvature), Fraction(-b, curvature))


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f) and _parabola(asked.f).lowest == asked.start:
        raise InputError("`start` is the minimum of `f`, so no rate moves it. Start somewhere else.")
    if not is_drawn(asked.rates) and any(map(is_huge, asked.rates)):
        raise InputError("`rates` has a rate of 10¹² or more. Use smaller ones.")
    if not is_drawn(asked.rates) and len(set(asked.rates)) < len(asked.rates):
        raise InputError("`rates` has a rate twice. List each once.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    a, lowest = (
        random.choice(_SQUARES if is_drawn(asked.rates) else _squares_for(asked.rates)),
        random.choice((-3, -2, -1, 1, 2, 3)),
    )
    f = polynomial([a, -2 * a * lowest, random.randint(1, 9)], Name("x"))
    keys = fill(asked, f=f, start=Fraction(random.randint(-5, 5)), steps=_DRAWN_STEPS)
    shape = _parabola(keys.f)
    # Slow, quick, near or at the limit and past it, in an order that tells nothing.
    shares = [random.choice(tenths) for tenths in ((1, 2), (4, 6), (8, 9, 10), (11, 12, 15))]
    rates = tuple(Fraction(share, 5) / shape.curvature for share in random.sample(shares, len(shares)))
    return fill(keys, rates=rates) if keys.start != shape.lowest else None


def _squares_for(rates: Sequence[Fraction]) -> Sequence[Exact]:
    """Returns the coefficients of x² that put the limit among the rates, with the gentlest runs that there are."""
    squares = [a * Fraction(10) ** power for power in range(-2, 4) for a in _SQUARES]
    among = [a for a in squares if min(rates) < 1 / a <= max(rates)]
    # Each step multiplies the distance by 1 − 2a × rate. At 0, nothing moves after the first.
    gentle = [a for a in among if all(0 < abs(1 - 2 * a * rate) <= _LARGEST_FACTOR for rate in rates)]
    return gentle or among[:1] or _SQUARES


class _Labels(Page, kw_only=True):
    """The names of the lines of step `number` with one rate, which `setting` states. The last point is a `part`."""

    x: Name
    setting: Chain
    number: int
    part: str | None

    def sample(self, place: int, sample: int) -> dict[str, Any]:
        about = phrase("learning-rate.about-derivative", step=self.number, rate=self.setting)
        return {"lead": free_name(None, "g", [self.x, *self.setting.lead.names()]).at(self.number - 1), "about": about}

    def point(self, before: State, sample_gradients: Sequence[Vector]) -> dict[str, Any]:
        lead = _numbered(self.x, self.number)
        about = phrase("learning-rate.about-update", step=self.number, rate=self.setting)
        prompt = phrase("learning-rate.point-prompt", step=self.number, rate=self.setting)
        return {"lead": lead, "entries": {self.x: lead}, "about": about, "prompt": prompt, "asked": self.part or False}


def _numbered(x: Name, number: int) -> Name:
    return x.numbered(number) if x.sub else x.at(number)


def _setting(eta: Name, rate: Fraction) -> Chain:
    return Chain(eta, (Link("=", write_exact(rate)),), Scope({eta: rate}))


def calculate(given: Keys, settings: Settings) -> Lines:
    shape, rates = _parabola(given.f), given.rates
    x, curvature, eta = shape.x, write_exact(shape.curvature), rate_name(settings, [shape.x])
    limit = yield Line(
        _LIMIT,
        2 / curvature,
        lead=eta.at(Name("c")),
        wrong={_LIMIT_HALVED: 1 / curvature, FACTOR_LOST: 2 / write_exact(shape.curvature / 2)},
        exact=True,
        answer="limit",
        prompt=phrase("learning-rate.limit-prompt"),
        about=phrase("learning-rate.about-limit"),
    )
    objective = Objective((x,), [shape.slope()], [{FACTOR_LOST: shape.slope(Fraction(1, 2))}], {})
    for index, rate in enumerate(rates, 1):
        descent, setting = Descent(objective, rate, (given.start,), [(0,)] * given.steps), _setting(eta, rate)
        yield Given(RATE, rate, eta)
        yield Given(POINT, given.start, _numbered(x, 0), {x: _numbered(x, 0)})
        state = descent.first_state
        for number, batch in enumerate(descent.batches, 1):
            part = f"point_{index}" if number == given.steps else None
            labels = _Labels(settings.carried_places, x=x, setting=setting, number=number, part=part)
            state = (yield from take_step(descent, state, batch, labels)).after
        yield Found(
            _BEHAVIOUR,
            "converges" if rate < limit else "oscillates" if rate == limit else "diverges",
            answer=("behaviour", index - 1),
            prompt=phrase("learning-rate.prompt", rate=setting),
            type=LabelAnswer(_BEHAVIOURS),
            # A limit outside the rates gives them all one answer, with nothing to compare.
            trivial=not min(rates) <= limit <= max(rates),
        )


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    shape, steps, settings = _parabola(given.f), working.steps, working.settings
    eta = rate_name(settings, [shape.x])
    f = free_name(None, "fJ", [shape.x, eta])
    function, start, rates = working.define_function(f, [shape.x], given.f), write_exact(given.start), given.rates
    working.question.say(
        "question", f=function, start=start, count=given.steps, rates=listing(map(write_exact, rates)), eta=eta
    )
    working.question.say("carried" if settings.rounding == "carried" else "rounded", count=settings.decimals)
    _derive_limit(working, shape, f, eta, lines[_LIMIT].value)
    lines.state("limit", working.phrase("is-limit", limit=write_exact(lines[_LIMIT].value)))
    working.keeps_small = False

    runs, columns = [], []
    points, slopes = iter(lines.named(POINT)), iter(lines.named(gradient_of(0)))
    for index, (rate, behaviour) in enumerate(zip(rates, lines.named(_BEHAVIOUR), strict=True), 1):
        run, factor, setting = list(islice(points, given.steps + 1)), shape.factor(rate), _setting(eta, rate)
        cells = [_landing(working, shape, rate, run[: number + 2], next(slopes)) for number in range(given.steps)]
        numbers = 1 - Product((write_exact(shape.curvature), write_exact(rate)), "×")
        steps.heading("rate", rate=setting)
        steps.say("factor", factor=working.claim(numbers, write_exact(factor)))
        steps.say(_manner(factor) if behaviour.value == "converges" else behaviour.value)
        steps.say("first", point=cells[0])
        if len(cells) > 1:
            steps.say("last", step=len(cells), point=cells[-1])
        columns.append([setting, *(replace(cell, links=cell.links[-1:], bare=True) for cell in cells)])
        lines.state(f"point_{index}", working.phrase("point", rate=setting, step=given.steps, value=columns[-1][-1]))
        lines.state(f"behaviour_{index}", working.phrase(f"is-{behaviour.value}", rate=setting))
        runs.append((setting, [result.value for result in run]))

    header, *rows = zip(*columns, strict=True)
    heads = (working.phrase("step"), *header)
    steps.say("table")
    steps.table(heads, ((number, *row) for number, row in enumerate(rows, 1)))
    last: list[int | Blank] = [len(rows), *(Blank(f"point_{index}") for index in range(1, len(runs) + 1))]
    working.aids.table(heads, [*((number, *[None] * len(runs)) for number in range(1, len(rows))), last])
    width = 2 if len(runs) == 4 else _PANELS
    for first in range(0, len(runs), width):
        working.figure(working.remarks, partial(_figure, working, given.f, shape, f, runs[first : first + width]))


def _derive_limit(working: Working, shape: Parabola, f: Name, eta: Name, limit: Exact) -> None:
    x, curvature = shape.x, write_exact(shape.curvature)
    distance, factor = polynomial([1, -shape.lowest], x), 1 - polynomial([shape.curvature, 0], eta)
    working.steps.say("minimum", slope=working.claim(f(x, primes=1), shape.slope()), lowest=write_exact(shape.lowest))
    after = x - eta * f(x, primes=1)
    working.steps.say("distance", x=x, after=after)
    shifted = total([*terms_of(after), *terms_of(distance)[1:]])
    working.steps.show(working.claim(shifted, factor * distance))
    bound = (
        write_exact(limit)
        if 1 in (limit, shape.curvature) or write_exact(limit) == as_expr(2) / curvature
        else working.claim(as_expr(2) / curvature, write_exact(limit))
    )
    working.steps.say("limit", factor=factor, eta=eta, bound=bound)
    working.steps.say("repeat")


def _manner(factor: Fraction) -> str:
    return "slow" if factor > _SLOW else "quick" if factor > 0 else "overshoots" if factor else "at-once"


def _landing(working: Working, shape: Parabola, rate: Fraction, points: Sequence[Result], slope: Result) -> Chain:
    """Returns the arithmetic of the last point: from the one before if values are carried, else from the start."""
    start, number = points[0].value, len(points) - 1
    if working.settings.rounding == "exact":
        factor = write_exact(shape.factor(rate))
        lead: Expr = Product((factor**number if number > 1 else factor, write_exact(start - shape.lowest)), "×")
        lead = write_exact(shape.lowest) + lead if shape.lowest else lead
    else:
        move = Product((write_exact(rate), write_exact(slope.value)), "×")
        lead = write_exact(points[-2].value) - move
    return working.claim(lead, working.as_result(points[-1].computed).link())


def _figure(
    working: Working, body: Expr, shape: Parabola, f: Name, runs: list[tuple[Chain, list[Scalar]]]
) -> Figure | None:
    x, panels = shape.x, []
    for setting, run in runs:
        pairs = [(place, compute(body, {x: place})) for place in run[: _STEPS_PLOTTED + 1]]
        path = tuple((as_float(a), as_float(b)) for a, b in pairs if not is_huge(a) and not is_huge(b))
        if not path or is_huge(shape.lowest):
            return None
        lowest = float(shape.lowest)
        reach = 1.15 * max(abs(place - lowest) for place, _ in path)
        traces = Trace(curve(body, x, lowest - reach, lowest + reach)), Trace(path, "path")
        panels.append(Panel(x, f(x), traces, setting))
    return Figure(tuple(panels), working.phrase("figure"))


KIND = Kind(
    name="learning-rate",
    summary="Compare learning rates on a parabola, and derive the limit below which descent converges.",
    example='f = "theta^2"\nstart = 1\nrates = [0.01, 0.4, 1, 1.1]\nsteps = 4',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(GRADIENT_ADDED, FACTOR_LOST, _LIMIT_HALVED),
    for_a_slip=lambda asked, _: fill(asked, steps=_STEPS_IN_A_SLIP),
    carries=True,
)
