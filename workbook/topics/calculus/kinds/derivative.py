"""Differentiates a function of one variable, rule by rule."""

from dataclasses import dataclass
from itertools import pairwise
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.tolerance import number_of
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.domain import require_defined, require_value
from workbook.maths.expr import Derivative, Expr, Name, Product, Quotient, variables_of
from workbook.maths.notation.formula import refuse_transposes
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Function
from workbook.maths.spot_check import agree, holds
from workbook.maths.symbolic.simplify import tidy
from workbook.topics.calculus.branches import Branch, branches
from workbook.topics.calculus.conditions import between
from workbook.topics.calculus.derivative_lines import DERIVATIVE, VALUE, WORKED, derivatives
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.derivative_steps import DerivativeSteps
from workbook.topics.calculus.derivative_table import standing_for
from workbook.topics.calculus.differentiation import differentiate
from workbook.topics.calculus.drawn_functions import HARDER_RULES, RULES, with_several_rules
from workbook.topics.calculus.drawn_points import draw_point, has_a_derivative, hides_a_mistake, is_handy
from workbook.topics.calculus.points import Coordinate, letters_in, read_coordinate, written
from workbook.topics.calculus.question import Posed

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
        pieces = branches(asked.f, asked.variable)
        if pieces and asked.order > 1:
            raise InputError("with max, min or relu, only the first derivative is asked. Leave `order` out.")
        if pieces and asked.at is not None and (is_drawn(asked.at) or not _branch_at(asked)):
            raise InputError("with max, min or relu, `at` must be a number in the domain and away from the kinks.")
        for f in [piece.f for piece in pieces] or [asked.f]:
            require_rules(f, (asked.variable,))
        if asked.at is not None and not is_drawn(asked.at):
            letters_in(asked.at, asked.variable)
            require_defined(
                piece.f if (piece := _branch_at(asked)) else asked.f, {asked.variable: asked.at}, asked.order
            )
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
    posed = Posed(f, (x,), asked.order)
    if branches(f, x):
        return fill(asked, f=f)
    if is_drawn(asked.at):
        return fill(asked, f=f, at=draw_point(posed, random)[0])
    if asked.at is not None and (not has_a_derivative(posed, [asked.at]) or hides_a_mistake(posed, [asked.at])):
        return None
    return fill(asked, f=f)


def prefers(asked: Keys, given: Keys, decimals: int) -> bool:
    """A drawn function has a handy value. For a given one, the draw has looked for the handiest point already."""
    if given.at is None or not is_drawn(asked.f):
        return True
    return is_handy(_posed(given), [given.at], decimals)


def calculate(given: Keys, settings: Settings) -> Lines:
    posed, x = _posed(given), given.variable
    if pieces := branches(given.f, x):
        for place, piece in enumerate(pieces):
            prompt = phrase("derivative.on", wanted=posed.name(x, primes=1), range=between(piece.low, x, piece.high))
            found = yield from derivatives(Posed(piece.f, (x,)), prompt=prompt, answer=("derivative", place))
            if piece == _branch_at(given):
                formulas = found
    else:
        formulas = yield from derivatives(posed, lead=_derived(posed.name, given.order, x), answer="derivative")
    if given.at is not None:
        lead = _derived(posed.name, given.order, written(given.at))
        about = phrase("find-the-slip.finding", what=lead)
        yield formulas.at(((x, given.at),), settings.decimals, [about], lead=lead, answer="value")


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    if branches(given.f, given.variable):
        _write_branches(given, working, lines)
        return
    posed, x, order, worked = _posed(given), given.variable, given.order, lines[WORKED].value
    f, definition, wanted = posed.name, posed.define(working), lines[DERIVATIVE].lead
    for count in range(_MOST_PRIMES + 1, order + 1):
        working.mean(f.numbered(count), Function((x,), Derivative(given.f, x, count)))
    working.question.say("question" if order == 1 else "question-higher", f=definition, wanted=wanted)
    if given.at is not None:
        working.question.say("question-value", value=lines[VALUE].lead)
    posed.state_conventions(working)

    steps = DerivativeSteps(working, posed.letters | {f})
    for count, derivative in enumerate(worked, 1):
        if count > 1:
            working.steps.heading("again", previous=_derived(f, count - 1, x))
        steps.show(_derived(f, count, x), derivative)
    lines.state("derivative", lines.stated(lines[DERIVATIVE]))
    if not given.f.depends_on(x) and given.f.names():
        working.remarks.say("no-variable", x=x)
    if given.at is not None:
        posed.show_value(working, lines, lines[VALUE], ((x, given.at),))


def _write_branches(given: Keys, working: Working, lines: WorkedLines) -> None:
    x, f, steps, pieces = given.variable, _posed(given).name, working.steps, branches(given.f, given.variable)
    working.question.say("question-branches", f=working.define_function(f, (x,), given.f))
    if given.at is not None:
        working.question.say("question-value", value=lines[VALUE].lead)
    _posed(given).state_conventions(working)
    shown, wanted = DerivativeSteps(working, _posed(given).letters | {f}), f(x, primes=1)
    worked = [differentiate(piece.f, (x,))[0] for piece in pieces]
    for number, (piece, one) in enumerate(zip(pieces, worked, strict=True), 1):
        working.mean(x, piece.near)
        where = between(piece.low, x, piece.high)
        steps.close()
        steps.say("branch", range=where, f=piece.f)
        shown.show(wanted, one)
        lines.state(f"derivative_{number}", working.phrase("on", wanted=working.claim(wanted, one.result), range=where))
    if given.at is not None:
        _posed(given).show_value(working, lines, lines[VALUE], ((x, given.at),))
    for (before, left), (after, right) in pairwise(zip(pieces, worked, strict=True)):
        if (at := before.high) and at == after.low:
            slopes = [tidy(one.result.substitute({x: at})) for one in (left, right) if _has_a_slope(one.f, x, at)]
            if len(slopes) == 2 and _has_a_slope(given.f, x, at, order=0):
                key = "smooth" if agree(slopes[0], slopes[1]) else "kink"
                working.remarks.say(key, at=standing_for(x, at, working.scope), left=slopes[0], right=slopes[1])


def _branch_at(given: Keys) -> Branch | None:
    if given.at is None or variables_of(written(given.at)):
        return None
    at = number_of(given.at)
    inside = (
        piece
        for piece in branches(given.f, given.variable)
        if (not piece.low or holds(number_of(piece.low), "<", at))
        and (not piece.high or holds(at, "<", number_of(piece.high)))
    )
    return next(inside, None)


def _has_a_slope(f: Expr, x: Name, at: Expr, order: int = 1) -> bool:
    try:
        require_value(Derivative(f, x) if order else f, {x: at}, "`f`")
    except InputError:
        return False
    return True


def _posed(given: Keys) -> Posed:
    return Posed(given.f, (given.variable,), given.order)


def _derived(f: Name, order: int, argument: Expr) -> Expr:
    return f(argument, primes=order) if order <= _MOST_PRIMES else f.numbered(order)(argument)


KIND = Kind(
    name="derivative",
    summary="Differentiate a function, with each rule named and shown.",
    example='f = "sin(x) ln(x)"\nat = 1',
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: (isinstance(given.f, Product), isinstance(given.f, Quotient)),
    prefers=prefers,
    caution=caution,
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
    for_a_slip=lambda asked, random: with_several_rules(asked, [asked.variable] * 2, random, settle, asked.rule),
)
