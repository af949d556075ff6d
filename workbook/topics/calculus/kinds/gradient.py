"""Finds each partial derivative of a function, its gradient, and the gradient's value at a point."""

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing, phrase
from workbook.exercise.variables import require_one_each, usual_variables, variables_key
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.domain import require_defined, sorted_variables
from workbook.maths.expr import Derivative, Expr, Gradient, Name, point
from workbook.maths.notation.formula import refuse_transposes
from workbook.topics.calculus.derivative_lines import DERIVATIVE, VALUE, WORKED, derivatives
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.derivative_steps import DerivativeSteps
from workbook.topics.calculus.drawn_functions import draw_surface, with_several_rules
from workbook.topics.calculus.drawn_points import draw_point
from workbook.topics.calculus.points import Coordinate, Place, read_point, written
from workbook.topics.calculus.question import Posed


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function.")
    variables: tuple[Name, ...] | None = variables_key()
    at: tuple[Coordinate, ...] | None = key(
        read_point, 'Where to evaluate the gradient: a number for each variable, or "drawn".', None
    )


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f):
        refuse_transposes(asked.f, asked.variables or ())
    at = None if is_drawn(asked.at) else asked.at
    variables = asked.variables or (
        usual_variables(len(at) if at else 2) if is_drawn(asked.f) else _variables_of(asked.f)
    )
    if at:
        require_one_each("at", at, variables)
    if not is_drawn(asked.f):
        require_rules(asked.f, variables)
        if at:
            require_defined(asked.f, dict(zip(variables, at, strict=True)))
    return replace(asked, variables=variables)


def _variables_of(f: Expr) -> tuple[Name, ...]:
    variables = tuple(sorted_variables(f))
    if not 0 < len(variables) <= limits.VARIABLES:
        raise InputError(f"`f` has {len(variables)} variables. Name from 1 to {limits.VARIABLES} in `variables`.")
    return variables


def draw(asked: Keys, random: Random) -> Keys:
    assert asked.variables
    f = draw_surface(asked.variables, random) if is_drawn(asked.f) else asked.f
    if not is_drawn(asked.at):
        return fill(asked, f=f)
    return fill(asked, f=f, at=draw_point(Posed(f, asked.variables), random))


def calculate(given: Keys, settings: Settings) -> Lines:
    posed = _posed(given)
    partials = yield from derivatives(posed, lead=Gradient(posed.name(*posed.variables)), answer="gradient")
    if given.at:
        lead = Gradient(posed.name(*map(written, given.at)))
        abouts = [phrase("gradient.about-value", x=x) for x in posed.variables]
        yield partials.at(_place(given), settings.decimals, abouts, lead=lead, answer="value")


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    posed, gradient = _posed(given), lines[DERIVATIVE]
    working.question.say("question", f=posed.define(working))
    if given.at:
        working.question.say("derivative.question-value", value=lines[VALUE].lead)
    posed.state_conventions(working)

    steps = DerivativeSteps(working, posed.letters | {posed.name}, is_partial=True)
    leads: list[Expr] = [Derivative(posed.name, x, partial=True) for x in posed.variables]
    for lead, worked in zip(leads, lines[WORKED].value, strict=True):
        others = [name for name in posed.variables if name != worked.x]
        working.steps.heading("holding" if others else "only", x=worked.x, others=listing(others))
        steps.show(lead, worked)
    working.steps.say("collect")
    working.steps.show(working.claim(gradient.lead, point(leads), point(gradient.value)))
    lines.state("gradient", lines.stated(gradient))
    if given.at:
        posed.show_value(working, lines, lines[VALUE], _place(given))


def _posed(given: Keys) -> Posed:
    assert given.variables
    return Posed(given.f, given.variables, is_gradient=True)


def _place(given: Keys) -> Place:
    return tuple(zip(given.variables or (), given.at or (), strict=True))


KIND = Kind(
    name="gradient",
    summary="Find the partial derivatives, the gradient, and its value at a point.",
    example='f = "theta_1^2 + 3 theta_1 theta_2"\nat = [1, 3]',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
    for_a_slip=lambda asked, random: with_several_rules(asked, asked.variables or (), random, settle),
)
