"""Differentiates a function of one variable, rule by rule."""

from dataclasses import dataclass
from random import Random

from workbook import limits
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer
from workbook.exercise.working import Working
from workbook.maths.domain import require_defined
from workbook.maths.expr import Derivative, Expr, Name, variables_of
from workbook.maths.notation.formula import refuse_transposes
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Function
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import is_standard, require_rules, rewrite
from workbook.topics.calculus.differentiation import Differentiator
from workbook.topics.calculus.drawn_functions import HARDER_RULES, RULES
from workbook.topics.calculus.points import Coordinate, draw_point, read_coordinate, suits, written
from workbook.topics.calculus.question import Posed
from workbook.topics.calculus.rework import Slopes

_MOST_PRIMES = 3


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function to differentiate.")
    variable: Name = key(readers.name, "The variable. Any other letter is a constant.", Name("x"))
    order: int = key(readers.whole(1, limits.DERIVATIVE_ORDER), "How many times to differentiate.", 1)
    at: Coordinate | None = key(read_coordinate, 'Where to evaluate the derivative: 2, "pi/2", or "drawn".', None)
    rule: str | None = key(readers.one_of(*RULES), "What a drawn `f` practises.", None, steers=True)


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f):
        refuse_transposes(asked.f, [asked.variable])
        require_rules(asked.f, (asked.variable,))
        if asked.at is not None and not is_drawn(asked.at):
            require_defined(asked.f, {asked.variable: asked.at}, asked.order)
    return asked


def caution(asked: Keys) -> str | None:
    if is_drawn(asked.f) or asked.f.depends_on(asked.variable) or not (letters := variables_of(asked.f)):
        return None
    own, meant = map(to_plain, (asked.variable, letters[0]))
    return f'`f` has no {own} in it, so its derivative is 0. To differentiate by {meant}, set variable = "{meant}".'


def draw(asked: Keys, random: Random) -> Keys | None:
    x = asked.variable
    f = RULES[asked.rule or random.choice(HARDER_RULES)](x, random) if is_drawn(asked.f) else asked.f
    if f is None:
        return None
    slopes = Slopes(f, [x], asked.order)
    if is_drawn(asked.at):
        return fill(asked, f=f, at=slopes.telling_point(lambda: draw_point(f, [x], random, asked.order))[0])
    if asked.at is not None and (not suits(f, {x: asked.at}, asked.order) or slopes.hides_a_mistake([asked.at])):
        return None
    return fill(asked, f=f)


def prefers(asked: Keys, given: Keys, decimals: int) -> bool:
    """A drawn function has a handy value. For a given one, the draw has looked for the handiest point already."""
    if given.at is None or not is_drawn(asked.f):
        return True
    return Slopes(given.f, [given.variable], given.order).is_handy([given.at], decimals)


def work(given: Keys, working: Working) -> Answers:
    x, order = given.variable, given.order
    posed = Posed(working, given.f, [x], order)
    f = posed.name

    def derived(count: int, argument: Expr) -> Expr:
        return f(argument, primes=count) if count <= _MOST_PRIMES else f.numbered(count)(argument)

    for count in range(_MOST_PRIMES + 1, order + 1):
        working.mean(f.numbered(count), Function((x,), Derivative(given.f, x, count)))
    wanted = derived(order, x)
    if order == 1 and not is_standard(given.f, x) and (rule := rewrite(given.f, x).rule) in HARDER_RULES:
        working.title = working.phrase(f"title-{rule}")
    working.question.say("question" if order == 1 else "question-higher", f=posed.definition, wanted=wanted)
    if given.at is not None:
        working.question.say("question-value", value=derived(order, written(given.at)))
    posed.state_conventions()

    differentiator, result = Differentiator(working, posed.letters | {f}), given.f
    for count in range(1, order + 1):
        if count > 1:
            working.steps.heading("again", previous=derived(count - 1, x))
        result = differentiator.work(derived(count, x), result, x)
    working.part("derivative", wanted, working.claim(wanted, result), result, posed.type_of(result))
    if not given.f.depends_on(x) and given.f.names():
        working.remarks.say("no-variable", x=x)

    answers: dict[str, Answer] = {"derivative": result}
    if given.at is not None:
        value = posed.value(derived(order, written(given.at)), [result], {x: given.at})
        answers["value"] = value.answers[0]
        working.part("value", value.line.lead, value.statement, answers["value"], posed.type_of(answers["value"]))
    return answers


def rework(given: Keys, tried: Attempt) -> Answer | None:
    found = Slopes(given.f, [given.variable], given.order).rework(None if given.at is None else [given.at], tried)
    return found[0] if found else None


KIND = Kind(
    name="derivative",
    summary="Differentiate a function, with each rule named and shown.",
    example='f = "sin(x) ln(x)"\nat = 1',
    keys=Keys,
    settle=settle,
    draw=draw,
    prefers=prefers,
    caution=caution,
    work=work,
    rework=rework,
    mistakes=MISTAKES,
)
