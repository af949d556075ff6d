"""Finds the tangent to a curve at a point."""

import math
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.exercise.answer_types import LineAnswer, names_of
from workbook.exercise.calculation import as_answer
from workbook.exercise.keys import fill, is_drawn, key, write_formula
from workbook.exercise.kind import Kind
from workbook.exercise.letters import unused
from workbook.exercise.lines import Found, Lines, LinesTo
from workbook.exercise.plots import around, as_float, clear_reach, curve
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Figure, Link, Panel, Trace, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.domain import require_defined
from workbook.maths.expr import ZERO, Expr, Name, Product, as_expr, terms_of, total, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.formula import refuse_transposes
from workbook.maths.polynomials import polynomial, require_one_variable
from workbook.maths.rounding import is_huge, write_exact, write_fraction
from workbook.maths.scope import Scope
from workbook.maths.symbolic.simplify import has_decimals, tidy
from workbook.topics.calculus.derivative_lines import VALUE, WORKED, Formulas, derivatives, formulas_in, simplified
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.derivative_steps import DerivativeSteps
from workbook.topics.calculus.derivative_table import standing_for
from workbook.topics.calculus.drawn_functions import with_several_rules
from workbook.topics.calculus.drawn_points import draw_point
from workbook.topics.calculus.points import Coordinate, is_short, letters_in, read_coordinate, written
from workbook.topics.calculus.question import Posed

_REACH = 2
_HEIGHT, _LINE = Name("height"), Name("line")


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function whose graph is the curve.")
    variable: Name = key(readers.name, "The variable.", Name("x"))
    at: Coordinate = key(read_coordinate, 'Where the tangent touches: 2, "pi/2", or a letter such as "a".')


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.at):
        letters_in(asked.at, asked.variable)
    if not is_drawn(asked.f):
        if not asked.f.depends_on(asked.variable) or is_drawn(asked.at):
            require_one_variable(asked.f, asked.variable)
        refuse_transposes(asked.f, [asked.variable])
        require_rules(asked.f, (asked.variable,))
        if not is_drawn(asked.at):
            require_defined(asked.f, {asked.variable: asked.at})
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    x = asked.variable
    if not is_drawn(asked.f):
        return fill(asked, at=draw_point(Posed(asked.f, (x,)), random)[0])
    a, b, c = (random.choice((-1, 1)) * random.randint(1, most) for most in (3, 7, 9))
    keys = fill(asked, f=polynomial([a, b, c], x), at=Fraction(random.choice((-3, -2, -1, 1, 2, 3))))
    # A tangent that is level, or that goes through the origin, lacks one of the line's two terms.
    is_special = isinstance(keys.at, Fraction) and (2 * a * keys.at + b == 0 or a * keys.at**2 == c)
    return None if is_special else keys


def calculate(given: Keys, settings: Settings) -> Lines:
    x, at, place = given.variable, written(given.at), ((given.variable, given.at),)
    posed = Posed(given.f, (x,))
    derivative, function = (yield from derivatives(posed)), Formulas(posed, (given.f,), (given.f,))
    f, decimals, prompt = posed.name, settings.decimals, phrase("tangent.slope-prompt")
    slope_line = derivative.at(
        place, decimals, [phrase("tangent.about-slope")], lead=f(at, primes=1), answer="slope", prompt=prompt
    )
    slope = yield slope_line
    height_line = function.at(place, decimals, [phrase("tangent.about-height")], _HEIGHT, lead=f(at))
    height = yield height_line

    def working() -> LinesTo[Expr]:
        through_the_point = written(height) + Product((written(slope), x - at), "·")
        result: Expr = yield simplified(through_the_point, phrase("tangent.about-line"), Scope(posed.domain()))
        return result

    is_own = derivative.sent == derivative.right and slope == slope_line.value
    m, level = _operand(slope_line, given) if is_own else _one_number(slope, x), _operand(height_line, given)
    run = x - at if at != ZERO else x
    line = through_the_point = level + (run if m == as_expr(1) else Product((m, run), "·"))
    # A student's slope is never simplified, since that can take without limit.
    if is_own and is_short(slope) and is_short(height):
        line = total([term for term in (tidy(m * x), *terms_of(tidy(level - m * at))) if term != ZERO])
    yield Found(
        _LINE,
        line,
        lead=unused("y", posed.letters),
        sides=(f(at) + f(at, primes=1) * run, through_the_point, line),
        working=working,
        answer="line",
        type=LineAnswer(variables=names_of([x]), function=write_formula(given.f)),
        # A level line needs no working.
        trivial=m == ZERO and slope_line.value != 0,
    )


def _operand(line: Found, given: Keys) -> Expr:
    """Writes a value exactly. One with too many digits stays as the arithmetic that gives it."""
    value: Coordinate = line.value
    if not is_short(value):
        return side.side if isinstance(side := line.sides[0], Link) else side
    write = write_exact if has_decimals(given.f) or has_decimals(written(given.at)) else write_fraction
    return value if isinstance(value, Expr) else write(value)


def _one_number(slope: Answer, x: Name) -> Expr:
    if len(formulas := formulas_in(as_answer(slope))) != 1 or formulas[0].depends_on(x):
        raise Undecidable("a slope is one number")
    return formulas[0]


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    x, steps, posed = given.variable, working.steps, Posed(given.f, (given.variable,))
    height, line = lines[_HEIGHT].line, lines[_LINE].line
    assert isinstance(height, Found) and isinstance(line, Found)
    f, y, definition = posed.name, unused("y", posed.letters), posed.define(working)
    working.question.say("question", f=definition, at=standing_for(x, written(given.at), working.scope), y=y, x=x)
    posed.state_conventions(working)

    DerivativeSteps(working, posed.letters | {f, y}).show(f(x, primes=1), lines[WORKED].value[0])
    steps.say("slope")
    posed.show_value(working, lines, lines[VALUE], ((x, given.at),), "tangent.places")
    steps.say("height")
    steps.show(working.claim(lines[_HEIGHT].lead, *height.sides))
    steps.say("line")
    working.mean(y, (chain := working.claim(y, *line.sides)).sides[1])
    steps.show(replace(chain, scope=working.scope))
    working.figure(working.remarks, lambda: _figure(working, given, line.value, _operand(height, given), y))


def _figure(working: Working, given: Keys, line: Expr, level: Expr, y: Name) -> Figure | None:
    if variables_of(line + written(given.at)) not in ([], [given.variable]):
        return None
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
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
    for_a_slip=lambda asked, random: with_several_rules(asked, [asked.variable] * 2, random, settle),
)
