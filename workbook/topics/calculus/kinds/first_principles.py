"""Finds a derivative as the limit of the difference quotient."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import cast

from workbook.exercise import readers
from workbook.exercise.calculation import Run
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import unused
from workbook.exercise.lines import Found, Lines, LinesTo
from workbook.exercise.settings import Settings
from workbook.exercise.steps import listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import ZERO, Expr, Limit, Name, ungrouped
from workbook.maths.notation.formula import refuse_transposes
from workbook.maths.notation.plain import to_plain
from workbook.maths.polynomials import polynomial, require_workable
from workbook.maths.scope import Near, Whole
from workbook.maths.symbolic.simplify import tidy
from workbook.topics.calculus.derivative_lines import DERIVATIVE
from workbook.topics.calculus.difference_quotient import rewritten_quotient, standard_limits
from workbook.topics.calculus.expanding import EXPANSION_MISTAKES, by_expanding
from workbook.topics.calculus.question import Posed

_QUOTIENT = Name("quotient")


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


def calculate(given: Keys, settings: Settings) -> Lines:
    x, posed = given.variable, Posed(given.f, (given.variable,))
    # A function that has a derivative nowhere is refused before its quotient is tried.
    posed.domain()
    h = unused("h", posed.letters)
    _, rewritten = yield Found(_QUOTIENT, rewritten_quotient(ungrouped(given.f), x, h))
    result = tidy(rewritten.limit)

    def working() -> LinesTo[Expr]:
        return by_expanding(posed, h, result)

    def wrong(mistake: str) -> Expr | None:
        results = list(Run(cast(Lines, working()), mistake=mistake))
        return results[-1].value if any(one.mistake for one in results) else None

    lead, type = posed.name(x, primes=1), posed.type_of(result)
    yield Found(DERIVATIVE, result, lead=lead, answer="derivative", type=type, wrong=wrong, working=working)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    x, steps, posed = given.variable, working.steps, Posed(given.f, (given.variable,))
    (quotients, rewritten), wanted, result = lines[_QUOTIENT].value, lines[DERIVATIVE].lead, lines[DERIVATIVE].value
    f, h, t = posed.name, quotients.h, unused("t", posed.letters)
    quotient = (f(x + h) - f(x)) / h
    working.question.say("question", f=posed.define(working), wanted=wanted)
    posed.state_conventions(working)
    for n in quotients.wholes:
        working.question.say("whole-power", n=n)
        working.mean(n, Whole(2, 6))
    domain = working.scope.meanings.get(x)
    working.mean(h, Near(0, domain.radius if isinstance(domain, Near) else Fraction(1, 10)))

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
    varies = rewritten.near.depends_on(h)
    steps.say("limit" if varies else "constant", h=h)
    limit = Limit(rewritten.near if varies else quotient, h, ZERO)
    steps.show(working.claim(wanted, limit, *_distinct(rewritten.limit, result)))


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
    calculate=calculate,
    write=write,
    mistakes=EXPANSION_MISTAKES,
)
