"""Stationary points as a student finds them: each zero of the derivative, and the slope on each side of it."""

from fractions import Fraction

from workbook.exercise.letters import unused
from workbook.exercise.lines import Found, Line, LinesTo
from workbook.exercise.mistakes import NEGATIVE_SQUARE
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Link, Relation, phrase
from workbook.exercise.tolerance import number_of
from workbook.maths.expr import ZERO, Expr, Name, Neg, Power, Product
from workbook.maths.failures import Undecidable
from workbook.maths.polynomials import exact_value
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Scope
from workbook.maths.symbolic.simplify import tidy
from workbook.maths.values import Scalar
from workbook.topics.calculus.drawn_points import has_a_derivative
from workbook.topics.calculus.points import with_numbers
from workbook.topics.calculus.question import Posed
from workbook.topics.calculus.stationary import Survey, probes_beside

ZERO_SIGN = "zero-sign"
_STEP = Name("step")


def sign_tests(posed: Posed, slope: Expr, found: Survey, decimals: int) -> LinesTo[list[Expr]]:
    """Returns the places of the points that were found, whatever the lines make of them."""
    [x], places = posed.variables, [point.place for point in found.points]
    if found.factored != slope:
        about = phrase("stationary-points.about-factors")
        yield Found(_STEP, found.factored, lead=slope, about=about, scope=Scope(posed.domain()))
    zeros: list[Expr] = []
    # In this order, a zero of the wrong sign is not out of place.
    for number, place in enumerate(sorted(places, key=lambda place: abs(number_of(place))), 1):
        name, other = (Name("a") if x.sub else x).at(number), negated(place)
        is_possible = number_of(other) not in found.marks and has_a_derivative(posed, [other])
        wrong = {ZERO_SIGN: other} if is_possible else {}
        about, scope = phrase("stationary-points.about-zero"), Scope({name: place})
        zeros.append((yield Found(name, place, about=about, wrong=wrong, scope=scope, type=posed.type_of(place))))
    marks, m = {*found.marks, *map(number_of, zeros)}, unused("m", posed.letters)
    slopes: dict[Fraction, Scalar] = {}
    for zero in sorted(zeros, key=number_of):
        for probe in (probes := probes_beside(number_of(zero), marks)):
            if probe not in slopes:
                slopes[probe] = yield _slope_line(m.at(len(slopes) + 1), slope, x, probe)
        yield _conclusion(zero, slopes[probes[0]], slopes[probes[1]], decimals)
    return places


def negated(place: Expr) -> Expr:
    return tidy(Neg(place))


def _slope_line(name: Name, slope: Expr, x: Name, probe: Fraction) -> Line:
    numbers = with_numbers(slope, {x: write_exact(probe)})
    wrong = {NEGATIVE_SQUARE: other} if (other := _with_negative_squares(numbers)) != numbers else {}
    return Line(name, numbers, wrong=wrong, about=phrase("stationary-points.about-slope", place=write_exact(probe)))


def _with_negative_squares(tree: Expr) -> Expr:
    """Writes (−1)² as −1²."""
    if isinstance(tree, Power) and isinstance(tree.base, Neg) and exact_value(tree.exponent) == 2:
        return Neg(tree.base.inner**tree.exponent)
    return tree.map(_with_negative_squares)


def _conclusion(zero: Expr, left: Scalar, right: Scalar, decimals: int) -> Found:
    if not (left and right):
        raise Undecidable("a slope of 0 has no sign")
    before, after = (Quantity(slope, decimals).result() for slope in (left, right))
    nature = "neither" if (left > 0) == (right > 0) else "maximum" if left > 0 else "minimum"
    about = phrase(f"stationary-points.about-{nature}", place=zero)
    if nature == "neither":
        return Found(_STEP, nature, lead=Product((before, after), "×"), sides=(Link(">", ZERO),), about=about)
    relation: Relation = ">" if left > 0 else "<"
    return Found(_STEP, nature, lead=before, sides=(Link(relation, ZERO), Link(relation, after)), about=about)
