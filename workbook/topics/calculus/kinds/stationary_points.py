"""Finds where a derivative is zero, and classifies each point by the sign on either side."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.exercise.answer_types import ListAnswer, names_of
from workbook.exercise.curve_points import as_float, curve
from workbook.exercise.earlier_answers import their_numbers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.steps import Answer, Chain, Figure, Link, Panel, Trace, listing
from workbook.exercise.tolerance import number_of
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, as_expr
from workbook.maths.polynomials import polynomial, require_one_variable, require_workable
from workbook.maths.rounding import is_huge, write_exact
from workbook.maths.symbolic.simplify import partial
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.derivative_table import standing_for, unused
from workbook.topics.calculus.differentiation import Differentiator
from workbook.topics.calculus.points import value_at
from workbook.topics.calculus.question import Posed
from workbook.topics.calculus.stationary import Stationary, require_surveyable, survey

_ZERO = as_expr(0)
_NATURES = ("minimum", "maximum", "neither")


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function. Its derivative must factorise, and have finitely many zeros.")
    variable: Name = key(readers.name, "The variable.", Name("x"))


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f):
        require_one_variable(asked.f, asked.variable)
        require_workable(asked.f)
        require_surveyable(asked.f, asked.variable)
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


def work(given: Keys, working: Working) -> Answers:
    x, steps = given.variable, working.steps
    posed = Posed(working, given.f, [x])
    f = posed.name
    working.question.say("question", f=posed.definition, x=x)
    posed.state_conventions()

    lead = f(x, primes=1)
    slope = Differentiator(working, posed.letters | {f}).work(lead, given.f, x)
    found = survey(given.f, slope, x)
    steps.say("condition", slope=lead)
    if found.factored != slope:
        steps.say("factorise")
        steps.show(working.claim(lead, found.factored))
    if found.rejected:
        steps.say("rejected", places=listing(found.rejected))
    places = [standing_for(x, point.place, working.scope) for point in found.points]
    steps.say("zeros" if places else "no-zeros", places=listing(places))

    for place, point in zip(places, found.points, strict=True):
        steps.heading("beside", place=place)
        steps.show(
            *(_sign(working, f, x, found.factored, *side) for side in zip(point.probes, point.rising, strict=True))
        )
        steps.say(point.nature if point.nature != "neither" else "rising" if point.rising[0] else "falling")

    natures = [point.nature for point in found.points]
    # One blank for each list, since a blank for each point would tell how many there are.
    verdicts = [working.phrase(f"is-{nature}", place=place) for nature, place in zip(natures, places, strict=True)]
    points = [point.place for point in found.points]
    none = working.phrase("none")
    for name, answer, items, type in (
        ("points", points, places, ListAnswer(variables=names_of([x]))),
        ("nature", natures, verdicts, ListAnswer(choices=_NATURES)),
    ):
        working.part(name, working.phrase(f"{name}-prompt"), listing(items) if places else none, answer or "none", type)
    if "neither" in natures:
        working.remarks.say("lesson")
    working.figure(working.remarks, lambda: _figure(working, given, found.points, unused("y", posed.letters)))
    return {"points": points, "nature": natures}


def rework(given: Keys, tried: Attempt) -> Answer | None:
    """The natures follow the student's own order of the points."""
    points = survey(given.f, partial(given.f, given.variable), given.variable).points
    if tried.part == 0:
        return [point.place for point in reversed(points)] if tried.mistake and len(points) > 1 else None
    if tried.mistake or not (own := their_numbers(tried, 0)):
        return None
    unit = Fraction(1, 10**tried.settings.decimals)
    named = [point for value in own for point in points if abs(number_of(point.place) - value) <= unit]
    return [point.nature for point in named] if len(own) == len(named) == len({p.place for p in named}) else None


def _sign(working: Working, f: Name, x: Name, slope: Expr, probe: Fraction, rising: bool) -> Chain:
    line = value_at(working, f(write_exact(probe), primes=1), [slope], {x: probe}).line
    # A small slope may round to 0, so the sign is read from the exact value.
    exact = [link for link in line.links if link.relation == "="]
    return replace(line, links=(*exact, Link(">" if rising else "<", _ZERO)))


def _figure(working: Working, given: Keys, points: tuple[Stationary, ...], y: Name) -> Figure | None:
    x = given.variable
    exact = [(compute(point.place), compute(given.f.substitute({x: point.place}))) for point in points]
    if any(is_huge(value) for pair in exact for value in pair):
        return None
    dots = [(as_float(place), as_float(height)) for place, height in exact]
    low, high = (dots[0][0], dots[-1][0]) if dots else (-1, 1)
    margin = 0.3 * (high - low) if len(dots) > 1 else 2
    traces = [Trace(curve(given.f, x, low - margin, high + margin), label=working.phrase("curves.curve"))]
    # Each nature has a trace even if it has no point, so that it has the same marker in every figure.
    for nature in ("minimum", "maximum", "neither"):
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
    work=work,
    rework=rework,
    mistakes=("descending",),
)
