"""Finds each partial derivative of a function, its gradient, and the gradient's value at a point."""

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, listing
from workbook.exercise.variables import require_one_each, usual_variables, variables_key
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.domain import require_defined, sorted_variables
from workbook.maths.expr import Derivative, Expr, Gradient, Name, point
from workbook.maths.notation.formula import refuse_transposes
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.differentiation import Differentiator
from workbook.topics.calculus.drawn_functions import draw_surface
from workbook.topics.calculus.points import Coordinate, draw_point, read_point, written
from workbook.topics.calculus.question import Posed
from workbook.topics.calculus.rework import Slopes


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
    slopes = Slopes(f, asked.variables)
    return fill(asked, f=f, at=slopes.telling_point(lambda: draw_point(f, slopes.variables, random)))


def work(given: Keys, working: Working) -> Answers:
    variables = given.variables
    assert variables
    posed = Posed(working, given.f, variables)
    f = posed.name
    wanted, at_point = Gradient(f(*variables)), Gradient(f(*map(written, given.at or ())))
    working.question.say("question", f=posed.definition)
    if given.at:
        working.question.say("derivative.question-value", value=at_point)
    posed.state_conventions()

    differentiator = Differentiator(working, posed.letters | {f}, is_partial=True)
    leads: list[Expr] = [Derivative(f, x, partial=True) for x in variables]
    partials = []
    for x, lead in zip(variables, leads, strict=True):
        others = [name for name in variables if name != x]
        working.steps.heading("holding" if others else "only", x=x, others=listing(others))
        partials.append(differentiator.work(lead, given.f, x))
    working.steps.say("collect")
    working.steps.show(working.claim(wanted, point(leads), point(partials)))
    working.part("gradient", wanted, working.claim(wanted, point(partials)), partials, posed.type_of(partials))

    answers: dict[str, Answer] = {"gradient": partials}
    if given.at:
        value = posed.value(at_point, partials, dict(zip(variables, given.at, strict=True)))
        answers["value"] = value.answers
        working.part("value", at_point, value.statement, value.answers, posed.type_of(value.answers))
    return answers


def rework(given: Keys, tried: Attempt) -> Answer | None:
    assert given.variables
    return Slopes(given.f, given.variables).rework(given.at, tried)


KIND = Kind(
    name="gradient",
    summary="Find the partial derivatives, the gradient, and its value at a point.",
    example='f = "theta_1^2 + 3 theta_1 theta_2"\nat = [1, 3]',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=MISTAKES,
)
