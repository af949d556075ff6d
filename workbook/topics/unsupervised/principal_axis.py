"""A covariance matrix's first principal direction, points that are drawn to have a simple one, and its figure."""

from collections.abc import Sequence
from fractions import Fraction
from math import gcd, isqrt
from random import Random
from typing import Any

from workbook.exercise.attempts import numbers_in
from workbook.exercise.grids import Rows
from workbook.exercise.kind import Convention
from workbook.exercise.lines import Answers, Found, Line, LinesTo
from workbook.exercise.plots import are_plottable, in_plane
from workbook.exercise.steps import Figure, Panel, Relation, Trace, phrase
from workbook.maths.expr import Expr, Name, as_expr, call, total
from workbook.maths.failures import Undecidable
from workbook.maths.linear_equations import dot
from workbook.maths.values import Array, Scalar, as_fraction, as_real, reals, vector
from workbook.topics.matrices import spectrum
from workbook.topics.matrices.spectrum import LAMBDA

S, U, V = map(Name, "Suv")
NOT_UNIT = "direction-not-unit"
_NOISE = Fraction(1, 10**45)
_TIE = "the two largest variances are equal, so no one direction is the first principal component"


def direction_lines(covariance: Array) -> LinesTo[None]:
    """Finds the variances λ and the direction u: by formula for two features, and else as a computer would."""
    part: dict[str, Any] = {"answer": "direction", "prompt": phrase("pca.prompt-direction", u=U)}
    if (size := len(covariance.rows)) == 2:
        first, second = (yield from spectrum.quadratic_lines(S, "variances")).entries
        if first == second:
            raise Undecidable(_TIE)
        v = yield spectrum.plane_vector(V, S, covariance, 0, first)
        unit = 1 / call("sqrt", V.at(1) ** 2 + V.at(2) ** 2) * V
        unit, signed = (-unit, -V) if next(filter(None, v.entries), 0) < 0 else (unit, V)
        yield Line(U, unit, "unit", wrong={NOT_UNIT: signed}, about=phrase("pca.about-direction"), **part)
        return
    values, vectors = reals().eigsy(reals().matrix([list(map(as_real, row)) for row in covariance.rows]))
    largest = values[size - 1] or 1
    if abs(as_fraction((values[size - 1] - values[size - 2]) / largest)) < _NOISE:
        raise Undecidable(_TIE)
    roots = [LAMBDA.at(k + 1) for k in range(size)]
    # The sums of their powers settle all the eigenvalues.
    sums: list[tuple[Expr, Relation, Expr]] = [
        (total([root**k for root in roots]), "=", call("tr", S**k)) for k in range(1, size + 1)
    ]
    sums += [(roots[k], "≥", roots[k + 1]) for k in range(size - 1)]
    found = vector(_cleaned(values[k], largest) for k in reversed(range(size)))
    yield Found(LAMBDA, found, answer="variances", prompt=phrase("eigen.prompt-variances"))
    u = [_cleaned(vectors[k, size - 1], 1) for k in range(size)]
    sign, length = -1 if next(filter(None, u)) < 0 else 1, total([U.at(k + 1) ** 2 for k in range(size)])
    yield Found(U, vector(sign * entry for entry in u), **part)
    # A comparison may use only the lines before it.
    yield Found(V, "", because=(*sums, (S * U, "=", roots[0] * U), (length, "=", as_expr(1))))


def reversed_axis(answers: Answers) -> Convention:
    """Software returns either of the two unit vectors along the axis."""
    flipped = {name: [-x for x in numbers_in(answers[name])] for name in ("direction", "projections")}
    return Convention("with the direction reversed", {**answers, **flipped})


def _cleaned(value: Scalar, scale: Scalar) -> Scalar:
    """Returns a short fraction in place of a real that differs from it only by the solver's noise."""
    near = as_fraction(value).limit_denominator(10**9)
    return near if abs(near - as_fraction(value)) < _NOISE * abs(as_fraction(scale)) else value


def draw_points(count: int, random: Random) -> Rows | None:
    """Draws points with whole means, variances in halves, and an axis whose slope is a ratio of small numbers."""
    for _ in range(60):
        xs, ys = ([*some, -sum(some)] for some in (random.choices(range(-4, 5), k=count - 1) for _ in "xy"))
        a, b, d = map(int, (dot(xs, xs), dot(xs, ys), dot(ys, ys)))
        if a % 2 or b % 2 or d % 2:
            continue
        gap = isqrt(square := (a - d) ** 2 + 4 * b * b)
        if not b or gap * gap != square or not a + d < 3 * gap < 3 * (a + d) or a == d:
            continue
        is_simple = max(abs(2 * b), d - a + gap) <= 4 * gcd(2 * b, d - a + gap)
        if is_simple and max(map(abs, xs + ys)) <= 5 and len({*zip(xs, ys, strict=True)}) == count:
            across, up = random.randint(5, 12), random.randint(5, 12)
            return tuple((Fraction(x + across), Fraction(y + up)) for x, y in zip(xs, ys, strict=True))
    return None


def axis_figure(points: Sequence[Sequence[Fraction]], u: Array, projections: Array) -> Figure | None:
    if len(points[0]) != 2 or not are_plottable(*points):
        return None
    dots = tuple(map(in_plane, points))
    (x, y), (across, up) = (sum(one) / len(dots) for one in zip(*dots, strict=True)), map(float, u.entries)
    along = list(map(float, projections.entries))
    *feet, start, end = ((x + p * across, y + p * up) for p in (*along, 1.2 * min(along), 1.2 * max(along)))
    traces = (
        Trace(dots, "dots", phrase("figures.data")),
        Trace((start, end), "line", phrase("pca.axis")),
        Trace(tuple(point for pair in zip(dots, feet, strict=True) for point in pair), "segments"),
        Trace(((x, y),), "crosses", phrase("pca.mean")),
    )
    return Figure((Panel(Name("x"), Name("y"), traces, equal_axes=True),), phrase("pca.figure"))
