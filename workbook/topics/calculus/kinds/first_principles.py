"""Finds a derivative as the limit of the difference quotient."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Kind
from workbook.exercise.steps import listing
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Limit, Name, ungrouped
from workbook.maths.notation.formula import refuse_transposes
from workbook.maths.notation.plain import to_plain
from workbook.maths.polynomials import polynomial, require_workable
from workbook.maths.scope import Near
from workbook.maths.symbolic.simplify import tidy
from workbook.topics.calculus.derivative_table import unused
from workbook.topics.calculus.difference_quotient import ZERO, Quotients, standard_limits
from workbook.topics.calculus.question import Posed


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function: powers, roots, fractions, trigonometry, exponentials, logarithms.")
    variable: Name = key(readers.name, "The variable. Any other letter is a constant.", Name("x"))


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f):
        refuse_transposes(asked.f, [asked.variable])
        require_workable(asked.f)
    return asked


def draw(asked: Keys, random: Random) -> Keys:
    coefficients = [random.choice((-1, 1)) * random.randint(least, 9) for least in (2, 1, 1)]
    return fill(asked, f=polynomial(coefficients, asked.variable))


def work(given: Keys, working: Working) -> Answers:
    x, steps = given.variable, working.steps
    posed = Posed(working, given.f, [x])
    f, h, t = posed.name, unused("h", posed.letters), unused("t", posed.letters)
    wanted, quotient = f(x, primes=1), (f(x + h) - f(x)) / h
    working.question.say("question", f=posed.definition, wanted=wanted)
    posed.state_conventions()
    domain = working.scope.meanings.get(x)
    working.mean(h, Near(0, domain.radius if isinstance(domain, Near) else Fraction(1, 10)))

    quotients = Quotients(x, h)
    rewritten = quotients.of(ungrouped(given.f))
    steps.say("definition", definition=working.claim(wanted, Limit(quotient, h, ZERO)), h=h)
    if not quotients.stages:
        steps.show(working.claim(quotient, (quotients.moved(given.f) - given.f) / h, rewritten.near))
    for stage in quotients.stages:
        is_last = stage is quotients.stages[-1]
        steps.close()
        if len(quotients.stages) > 1:
            steps.say("whole" if is_last else "piece", piece=stage.piece)
        steps.say(stage.rule, h=h)
        steps.show(working.claim(*([quotient] if is_last else []), *_distinct(*stage.sides)))
    if quotients.standard:
        known = [standard_limits(t)[name] for name in quotients.standard]
        claims = [working.claim(Limit(ratio, t, ZERO), value) for ratio, value in known]
        steps.say("standard", limits=listing(claims), count=len(claims))
    result = tidy(rewritten.limit)
    varies = rewritten.near.depends_on(h)
    steps.say("limit" if varies else "constant", h=h)
    limit = Limit(rewritten.near if varies else quotient, h, ZERO)
    steps.show(working.claim(wanted, limit, *_distinct(rewritten.limit, result)))
    working.part("derivative", wanted, working.claim(wanted, result), result, posed.type_of(result))
    return {"derivative": result}


def _distinct(*sides: Expr) -> list[Expr]:
    """Of the sides that differ only in their brackets, keeps one."""
    unbracketed = str.maketrans("", "", "() ·")
    return list({to_plain(side).translate(unbracketed): side for side in sides}.values())


KIND = Kind(
    name="first-principles",
    summary="Find a derivative as the limit of the difference quotient.",
    example='f = "x^3"',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
)
