"""Finds the tangent to a curve at a point."""

import math
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.exercise.answer_types import LineAnswer, names_of
from workbook.exercise.curve_points import around, as_float, clear_reach, curve
from workbook.exercise.earlier_answers import formulas_in
from workbook.exercise.keys import fill, is_drawn, key, write_formula
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, Figure, Panel, Trace
from workbook.exercise.working import Working
from workbook.maths.compute import compute
from workbook.maths.domain import require_defined
from workbook.maths.expr import Expr, Name, Product, as_expr, terms_of, total, variables_of
from workbook.maths.polynomials import polynomial, require_one_variable
from workbook.maths.rounding import is_huge, write_exact, write_fraction
from workbook.maths.symbolic.simplify import has_decimals, tidy
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.derivative_table import standing_for, unused
from workbook.topics.calculus.differentiation import Differentiator
from workbook.topics.calculus.points import Coordinate, draw_point, read_coordinate, value_at, written
from workbook.topics.calculus.question import Posed
from workbook.topics.calculus.rework import Slopes

_REACH = 2
_ZERO = as_expr(0)


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function whose graph is the curve.")
    variable: Name = key(readers.name, "The variable.", Name("x"))
    at: Coordinate = key(read_coordinate, 'Where the tangent touches: 2, or "pi/2".')


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f):
        require_one_variable(asked.f, asked.variable)
        require_rules(asked.f, (asked.variable,))
        if not is_drawn(asked.at):
            require_defined(asked.f, {asked.variable: asked.at})
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    x = asked.variable
    if not is_drawn(asked.f):
        return fill(asked, at=Slopes(asked.f, [x]).telling_point(lambda: draw_point(asked.f, [x], random))[0])
    a, b, c = (random.choice((-1, 1)) * random.randint(1, most) for most in (3, 7, 9))
    keys = fill(asked, f=polynomial([a, b, c], x), at=Fraction(random.choice((-3, -2, -1, 1, 2, 3))))
    # A tangent that is level, or that goes through the origin, lacks one of the line's two terms.
    is_special = isinstance(keys.at, Fraction) and (2 * a * keys.at + b == 0 or a * keys.at**2 == c)
    return None if is_special else keys


def work(given: Keys, working: Working) -> Answers:
    x, at, steps = given.variable, written(given.at), working.steps
    posed = Posed(working, given.f, [x])
    f, y = posed.name, unused("y", posed.letters)
    place = standing_for(x, at, working.scope)
    working.question.say("question", f=posed.definition, at=place, y=y, x=x)
    posed.state_conventions()

    derivative = Differentiator(working, posed.letters | {f, y}).work(f(x, primes=1), given.f, x)
    steps.say("slope")
    slope = posed.value(f(at, primes=1), [derivative], {x: given.at}, "tangent.places")
    height = value_at(working, f(at), [given.f], {x: given.at})
    steps.say("height")
    steps.show(height.line)

    write = write_exact if has_decimals(given.f) or has_decimals(at) else write_fraction
    m, level = (value.as_operand(write) for value in (slope, height))
    run = x - at if at != _ZERO else x
    line = through_the_point = level + (run if m == as_expr(1) else Product((m, run), "·"))
    if slope.is_short and height.is_short:
        line = total([term for term in (tidy(m * x), *terms_of(tidy(level - m * at))) if term != _ZERO] or [_ZERO])
    general = f(at) + f(at, primes=1) * run
    working.mean(y, general)
    steps.say("line")
    steps.show(working.claim(y, general, through_the_point, line))
    answer = slope.answers[0]
    working.part("slope", working.phrase("slope-prompt"), slope.statement, answer, posed.type_of(answer))
    equation = LineAnswer(variables=names_of([x]), function=write_formula(given.f))
    working.part("line", y, working.claim(y, line), line, equation)
    working.figure(working.remarks, lambda: _figure(working, given, line, level, y))
    return {"slope": answer, "line": line}


def rework(given: Keys, tried: Attempt) -> Answer | None:
    x, at, slopes = given.variable, written(given.at), Slopes(given.f, [given.variable])
    if tried.part and (own := tried.earlier[0]) is not None:
        slope = formulas_in(own)
        if tried.mistake or len(slope) != 1 or variables_of(slope[0]):
            return None
        # A level line needs no working.
        if slope == [_ZERO] and slopes.values([given.at], None) != [Fraction(0)]:
            return None
    elif not (values := slopes.values([given.at], tried.mistake)):
        return None
    elif not tried.part:
        return values[0]
    else:
        slope = [written(values[0])]
    return given.f.substitute({x: at}) + slope[0] * (x - at)


def _figure(working: Working, given: Keys, line: Expr, level: Expr, y: Name) -> Figure | None:
    x, place = given.variable, (compute(written(given.at)), compute(level))
    if any(map(is_huge, place)):
        return None
    at, height = map(as_float, place)
    reach = clear_reach(given.f, line, x, at, _REACH)
    points, ends = (curve(tree, x, at - reach, at + reach) for tree in (given.f, line))
    traces = (
        Trace(points, label=working.phrase("curves.curve")),
        Trace(ends, label=working.phrase("tangent")),
        Trace(((at, height),), "dots", working.phrase("contact")),
    )
    # A curve that shoots away would flatten the tangent, so its far heights are left out of view.
    near = [up for across, up in points if abs(across - at) <= reach / 2] + [up for _, up in ends]
    low, high = around([up for up in (height, *near) if math.isfinite(up)], 0.5)
    view = around([up for _, up in (*points, *ends, (at, height)) if low <= up <= high], 0.05)
    return Figure((Panel(x, y, traces, y_range=view),), working.phrase("figure"))


KIND = Kind(
    name="tangent",
    summary="Find the slope and the equation of the tangent at a point.",
    example='f = "x^2"\nat = 3',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=MISTAKES,
)
