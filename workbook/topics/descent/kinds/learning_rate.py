"""Compares learning rates on a parabola, and derives the rate from which descent no longer converges."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.curve_points import as_float, curve
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Kind
from workbook.exercise.steps import Chain, Figure, Link, Panel, Trace, listing
from workbook.exercise.weights import free_name
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Call, Expr, Name, Product, as_expr, terms_of, total, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.polynomials import polynomial
from workbook.maths.rounding import is_huge, significant, write_exact
from workbook.maths.spot_check import agree
from workbook.maths.values import Exact, Scalar, is_exact
from workbook.topics.descent.iteration import rate_name
from workbook.topics.descent.report import carried_places
from workbook.topics.descent.step import Descent, State, Step

_BEHAVIOURS = ("converges", "oscillates", "diverges")
_DRAWN_STEPS = 3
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
    # Slow, quick, at the limit and past it, in an order that tells nothing.
    shares = [random.choice(tenths) for tenths in ((1, 2), (4, 6), (10,), (11, 12, 15))]
    rates = tuple(Fraction(share, 5) / shape.curvature for share in random.sample(shares, len(shares)))
    return fill(keys, rates=rates) if keys.start != shape.lowest else None


def _squares_for(rates: Sequence[Fraction]) -> Sequence[Exact]:
    """Returns the coefficients of x² that put the limit among the rates, with the gentlest runs that there are."""
    squares = [a * Fraction(10) ** power for power in range(-2, 4) for a in _SQUARES]
    among = [a for a in squares if min(rates) < 1 / a <= max(rates)]
    # Each step multiplies the distance by 1 − 2a × rate. At 0, nothing moves after the first.
    gentle = [a for a in among if all(0 < abs(1 - 2 * a * rate) <= _LARGEST_FACTOR for rate in rates)]
    return gentle or among[:1] or _SQUARES


def work(given: Keys, working: Working) -> Answers:
    shape, steps, places = _parabola(given.f), working.steps, carried_places(working.settings)
    x = shape.x
    eta = rate_name(working, [x])
    f = free_name(None, "fJ", [x, eta])
    function, start, rates = working.define_function(f, [x], given.f), write_exact(given.start), given.rates
    working.question.say(
        "question", f=function, start=start, count=given.steps, rates=listing(map(write_exact, rates)), eta=eta
    )
    working.question.say("rounded" if places is None else "carried", count=working.settings.decimals)
    limit = _derive_limit(working, shape, f, eta)
    working.keeps_small = False

    behaviours, runs, columns = [], [], []
    for index, rate in enumerate(rates, 1):
        descent = Descent(lambda _, at: (shape.curvature * (at[0] - shape.lowest),), rate, carried_places=places)
        run = list(descent.walk(State((given.start,)), [(0,)] * given.steps))
        cells = [_landing(working, shape, given.start, rate, number, step) for number, step in enumerate(run, 1)]
        factor, setting = shape.factor(rate), working.given(eta, rate)
        working.forget(eta)
        behaviour = "converges" if rate < limit else "oscillates" if rate == limit else "diverges"
        numbers = 1 - Product((write_exact(shape.curvature), write_exact(rate)), "×")
        steps.heading("rate", rate=setting)
        steps.say("factor", factor=working.claim(numbers, write_exact(factor)))
        steps.say(_manner(factor) if behaviour == "converges" else behaviour)
        steps.say("first", point=cells[0])
        if len(cells) > 1:
            steps.say("last", step=len(cells), point=cells[-1])
        columns.append([setting, *(replace(cell, links=cell.links[-1:], bare=True) for cell in cells)])
        last = run[-1].point.kept[0]
        prompt = working.phrase("point-prompt", rate=setting, step=given.steps)
        statement = working.phrase("point", rate=setting, step=given.steps, value=columns[-1][-1])
        working.part(f"point_{index}", prompt, statement, last if is_exact(last) else significant(last, 20))
        verdict = working.phrase(f"is-{behaviour}", rate=setting)
        working.part(
            f"behaviour_{index}", working.phrase("prompt", rate=setting), verdict, behaviour, LabelAnswer(_BEHAVIOURS)
        )
        behaviours.append(behaviour)
        runs.append((setting, run))

    header, *rows = zip(*columns, strict=True)
    heads = (working.phrase("step"), *header)
    steps.say("table")
    steps.table(heads, ((number, *row) for number, row in enumerate(rows, 1)))
    working.aids.table(heads, ((number, *[None] * len(row)) for number, row in enumerate(rows, 1)))
    width = 2 if len(runs) == 4 else _PANELS
    for first in range(0, len(runs), width):
        working.figure(working.remarks, partial(_figure, working, given.f, shape, f, runs[first : first + width]))
    return {"limit": limit, "behaviour": behaviours}


def _derive_limit(working: Working, shape: Parabola, f: Name, eta: Name) -> Fraction:
    x, limit, curvature = shape.x, 2 / shape.curvature, write_exact(shape.curvature)
    distance, factor = polynomial([1, -shape.lowest], x), 1 - polynomial([shape.curvature, 0], eta)
    slope = polynomial([shape.curvature, -shape.curvature * shape.lowest], x)
    working.steps.say("minimum", slope=working.claim(f(x, primes=1), slope), lowest=write_exact(shape.lowest))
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
    working.part("limit", working.phrase("limit-prompt"), working.phrase("is-limit", limit=write_exact(limit)), limit)
    return limit


def _manner(factor: Fraction) -> str:
    return "slow" if factor > _SLOW else "quick" if factor > 0 else "overshoots" if factor else "at-once"


def _landing(working: Working, shape: Parabola, start: Fraction, rate: Fraction, number: int, step: Step) -> Chain:
    """Returns the arithmetic of one point: from the last one when values are carried, and else from the start."""
    if carried_places(working.settings) is None:
        factor = write_exact(shape.factor(rate))
        lead: Expr = Product((factor**number if number > 1 else factor, write_exact(start - shape.lowest)), "×")
        lead = write_exact(shape.lowest) + lead if shape.lowest else lead
    else:
        move = Product((write_exact(rate), write_exact(step.gradient.kept[0])), "×")
        lead = write_exact(step.before.point[0]) - move
    value = working.as_result(step.point.computed[0])
    return working.claim(lead, Link("=" if value.fits_places else "≈", value.result()))


def _figure(
    working: Working, body: Expr, shape: Parabola, f: Name, runs: list[tuple[Chain, list[Step]]]
) -> Figure | None:
    x, panels = shape.x, []
    for setting, run in runs:
        places = [run[0].before.point[0], *(step.after.point[0] for step in run[:_STEPS_PLOTTED])]
        pairs = [(place, compute(body, {x: place})) for place in places]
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
    work=work,
    carries=True,
)
