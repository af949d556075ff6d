"""Finds where a derivative is zero, and classifies each point by the sign on either side."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import ListAnswer, names_of
from workbook.exercise.attempts import numbers_in
from workbook.exercise.conventions import state_angles
from workbook.exercise.keys import fill, is_drawn, key, write_formula
from workbook.exercise.kind import Kind
from workbook.exercise.letters import unused
from workbook.exercise.lines import Found, Lines
from workbook.exercise.mistakes import NEGATIVE_SQUARE
from workbook.exercise.plots import as_float, curve
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Chain, Figure, Inline, Link, Panel, Trace, listing, phrase
from workbook.exercise.tolerance import number_of
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import ZERO, Expr, Name, call, total
from workbook.maths.failures import Undecidable
from workbook.maths.polynomials import polynomial, require_one_variable, require_workable
from workbook.maths.rounding import is_huge, write_exact
from workbook.maths.scope import Near
from workbook.maths.values import Scalar, as_fraction
from workbook.topics.calculus.conditions import between
from workbook.topics.calculus.derivative_lines import DERIVATIVE, WORKED, derivatives
from workbook.topics.calculus.derivative_mistakes import MISTAKES
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.derivative_steps import DerivativeSteps
from workbook.topics.calculus.derivative_table import standing_for
from workbook.topics.calculus.differentiation import differentiate
from workbook.topics.calculus.points import value_at
from workbook.topics.calculus.question import Posed
from workbook.topics.calculus.sign_tests import ZERO_SIGN, negated, sign_tests
from workbook.topics.calculus.stationary import Stationary, Survey, require_surveyable, survey
from workbook.topics.calculus.with_constants import if_negative, levels

_DESCENDING = "descending"
_NATURES = ("minimum", "maximum", "neither")
_SURVEY, _POINTS, _NATURE = map(Name, ("survey", "points", "nature"))


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function. Its derivative must factorise, and have finitely many zeros.")
    variable: Name = key(readers.name, "The variable. Any other letter is a constant.", Name("x"))
    interval: tuple[Expr, ...] | None = key(
        readers.list_of(readers.constant, most=2, least=2), 'The ends of the domain, such as [0, "2pi"].', None
    )


def settle(asked: Keys) -> Keys:
    if asked.interval and number_of(asked.interval[0]) >= number_of(asked.interval[1]):
        raise InputError("`interval` needs its lower end first, and a higher one after it.")
    if not is_drawn(asked.f):
        if asked.interval or not asked.f.depends_on(asked.variable):
            require_one_variable(asked.f, asked.variable)
        require_workable(asked.f)
        require_surveyable(asked.f, asked.variable, is_bounded=bool(asked.interval))
        require_rules(asked.f, (asked.variable,))
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    """Integrates k·x²(x − a) or k·x(x − a)², so that one point is an extremum and the other is not."""
    a, k = random.choice((-4, -3, -2, -1, 1, 2, 3, 4)), random.choice((-1, 1)) * random.choice((4, 8, 12, 16, 20, 24))
    slope = random.choice(([1, -a, 0], [1, -2 * a, a * a]))
    coefficients = [Fraction(k * entry, 4 - place) for place, entry in enumerate(slope)]
    if any(entry.denominator > 1 or abs(entry) > 60 for entry in coefficients):
        return None
    constant = random.choice((-1, 1)) * random.randint(1, 15)
    return fill(asked, f=polynomial([*coefficients, 0, constant], asked.variable))


def calculate(given: Keys, settings: Settings) -> Lines:
    x, posed = given.variable, Posed(given.f, (given.variable,))
    # The zeros of a wrong derivative could take long to find, and may well be none, so they name no mistake.
    derivative = yield from derivatives(posed, names_mistakes=False)
    [slope] = derivative.sent
    if posed.constants:
        return (yield from _with_constants(posed, derivative.right[0]))
    try:
        found: Survey = yield Found(_SURVEY, survey(given.f, slope, x, given.interval or ()))
    except InputError:
        if derivative.sent == derivative.right:
            raise
        raise Undecidable("the zeros of the wrong derivative cannot be classified") from None
    places = [point.place for point in found.points]

    def wrong(mistake: str) -> list[Expr] | None:
        others = {_DESCENDING: places[::-1], ZERO_SIGN: list(map(negated, places[::-1]))}
        return others[mistake] if others.get(mistake, places) != places else None

    sent = yield _part(
        _POINTS,
        places,
        ListAnswer(variables=names_of([x])),
        wrong=wrong,
        working=lambda: sign_tests(posed, slope, found, settings.decimals),
    )
    named = found.points if sent == places else _named(found.points, numbers_in(sent), settings.decimals)
    natures = yield _part(_NATURE, [point.nature for point in named], ListAnswer(choices=_NATURES))
    return {"points": sent, "nature": natures}


def _part(name: Name, value: Answer, type: ListAnswer, **options: Any) -> Found:
    """One blank serves a whole list, since a blank for each point would tell how many there are."""
    prompt = phrase(f"stationary-points.{name.text}-prompt")
    return Found(name, value, answer=name.text, as_answer=_or_none, prompt=prompt, type=type, **options)


def _with_constants(posed: Posed, slope: Expr) -> Lines:
    positive, found = yield Found(_SURVEY, levels(posed.f, slope, posed.variables[0], tuple(posed.constants)))
    # An answer need hold only where the letters are positive, which is where their logarithms have values.
    domain = write_formula(total([call("ln", name) for name in positive])) if positive else None
    type = ListAnswer(variables=names_of(posed.variables), function=domain)
    places = yield _part(_POINTS, [one.place for one in found], type)
    natures = yield _part(_NATURE, [one.nature for one in found], ListAnswer(choices=_NATURES))
    return {"points": places, "nature": natures}


def _or_none(items: Answer) -> Answer:
    return items or "none"


def _named(points: Sequence[Stationary], values: Sequence[Scalar], decimals: int) -> list[Stationary]:
    """Returns the points in a student's own order. Any other number has no nature."""
    unit = Fraction(1, 10**decimals)
    named = [one for value in values for one in points if abs(number_of(one.place) - as_fraction(value)) <= unit]
    if not 0 < len(values) == len(named) == len(set(named)):
        raise Undecidable("those are not the stationary points")
    return named


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    x, steps, posed = given.variable, working.steps, Posed(given.f, (given.variable,))
    f, slope, natures = posed.name, lines[DERIVATIVE].value, lines[_NATURE].value
    working.question.say("question", f=posed.define(working), x=x)
    posed.state_conventions(working)
    if posed.constants:
        _write_with_constants(posed, working, lines)
        return
    found: Survey = lines[_SURVEY].value
    if given.interval:
        working.question.say("interval", range=between(given.interval[0], x, given.interval[1]))
        state_angles(working, [given.f])
    if found.corners:
        working.question.say("corners")

    lead = f(x, primes=1)
    DerivativeSteps(working, posed.letters | {f}).show(lead, lines[WORKED].value[0])
    steps.say("condition", slope=lead)
    if found.factored != slope:
        steps.say("factorise")
        steps.show(working.claim(lead, found.factored))
    if found.rejected:
        steps.say("rejected", places=listing(found.rejected))
    places = [standing_for(x, point.place, working.scope) for point in found.points]
    steps.say("zeros" if places else "no-zeros", places=listing(places))

    if found.points or found.corners:
        steps.say("signs")
        steps.show(*(_sign(working, f, x, found.factored, one.probe, one.rising) for one in found.stretches))
        steps.table([x, lead, f(x)], _sign_rows(working, x, found))
    for point in found.corners:
        steps.say(f"corner-{point.nature}", place=standing_for(x, point.place, working.scope))
    for place, point in zip(places, found.points, strict=True):
        steps.say(
            point.nature if point.nature != "neither" else "rising" if point.rising[0] else "falling", place=place
        )

    _state(working, lines, places)
    if "neither" in natures:
        working.remarks.say("lesson")
    working.figure(working.remarks, lambda: _figure(working, given, found.points, unused("y", posed.letters)))


def _write_with_constants(posed: Posed, working: Working, lines: WorkedLines) -> None:
    (positive, found), [x], f, steps = lines[_SURVEY].value, posed.variables, posed.name, working.steps
    for name in positive:
        working.mean(name, Near(2, 1))
    if positive:
        working.question.say("calculus.assume", conditions=listing(working.notation(a, ">", ZERO) for a in positive))
    (first, second), shown = differentiate(posed.f, (x,), 2), DerivativeSteps(working, posed.letters | {f})
    shown.show(f(x, primes=1), first)
    steps.say("condition", slope=f(x, primes=1))
    places = [standing_for(x, one.place, working.scope) for one in found]
    steps.say("zeros", places=listing(places))
    steps.show(*(working.claim(f(one.place, primes=1), ZERO) for one in found))
    steps.say("second")
    shown.show(f(x, primes=2), second)
    for one in found:
        steps.show(working.claim(f(one.place, primes=2), one.bend, Link(">" if one.nature == "minimum" else "<", ZERO)))
    _state(working, lines, places)
    if len(positive) == 1 and (others := if_negative(posed.f, first.result, x, positive[0])):
        verdicts = (working.phrase(f"is-{one.nature}", place=working.notation(x, "=", one.place)) for one in others)
        working.remarks.say("if-negative", sign=working.notation(positive[0], "<", ZERO), verdicts=listing(verdicts))
    elif positive:
        working.remarks.say("other-signs", names=listing(positive))


def _state(working: Working, lines: WorkedLines, places: Sequence[Chain]) -> None:
    verdicts = [working.phrase(f"is-{one}", place=at) for one, at in zip(lines[_NATURE].value, places, strict=True)]
    lines.state("points", listing(places) if places else working.phrase("none"))
    lines.state("nature", listing(verdicts) if places else working.phrase("none"))


def _sign_rows(working: Working, x: Name, found: Survey) -> list[list[Inline]]:
    rows: list[list[Inline]] = []
    marked = {point.place: point for point in (*found.points, *found.corners)}
    for one in found.stretches:
        way = working.phrase("rises" if one.rising else "falls")
        rows.append([between(one.low, x, one.high), "+" if one.rising else "−", way])
        if one.high and (point := marked.get(one.high)):
            slope: Inline = ZERO if point in found.points else working.phrase("no-slope")
            rows.append([standing_for(x, point.place, working.scope), slope, working.phrase(f"label-{point.nature}")])
    return rows


def _sign(working: Working, f: Name, x: Name, slope: Expr, probe: Fraction, rising: bool) -> Chain:
    _, links = value_at((slope,), ((x, probe),), working.settings.decimals)
    # A small slope may round to 0, so the sign is read from the exact value.
    line = working.claim(f(write_exact(probe), primes=1), *(link for link in links if link.relation == "="))
    return replace(line, links=(*line.links, Link(">" if rising else "<", ZERO)))


def _figure(working: Working, given: Keys, points: tuple[Stationary, ...], y: Name) -> Figure | None:
    x = given.variable
    exact = [(compute(point.place), compute(given.f.substitute({x: point.place}))) for point in points]
    if any(is_huge(value) for pair in exact for value in pair):
        return None
    dots = [(as_float(place), as_float(height)) for place, height in exact]
    low, high = (dots[0][0], dots[-1][0]) if dots else (-1, 1)
    margin = 0.3 * (high - low) if len(dots) > 1 else 2
    ends = [as_float(compute(end)) for end in given.interval or ()] or [low - margin, high + margin]
    traces = [Trace(curve(given.f, x, ends[0], ends[1]), label=working.phrase("curves.curve"))]
    # Each nature has a trace even if it has no point, so that it has the same marker in every figure.
    for nature in _NATURES:
        marked = tuple(dot for dot, point in zip(dots, points, strict=True) if point.nature == nature)
        traces.append(Trace(marked, "dots", working.phrase(f"label-{nature}") if marked else None))
    return Figure((Panel(x, y, tuple(traces)),), working.phrase("figure" if dots else "figure-none"))


KIND = Kind(
    name="stationary-points",
    summary="Find where the derivative is zero, and tell minima and maxima from points that are neither.",
    example='f = "3x^5 - 5x^3"',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(_DESCENDING, ZERO_SIGN, NEGATIVE_SQUARE, *MISTAKES),
)
