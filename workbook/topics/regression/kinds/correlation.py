"""Finds the least-squares line and the correlation from the sums of squares."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, for_each, sum_over
from workbook.exercise.mistakes import ROOT_FORGOTTEN
from workbook.exercise.samples import SAMPLE_HEADING, require_addable, sample_count, whole_deviations
from workbook.exercise.settings import Settings
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, call
from workbook.maths.linear_equations import dot
from workbook.maths.values import as_fraction, column
from workbook.topics.regression.figures import fitted_line_figure

_X, _Y, _J, _U, _V, _A, _B, _R = map(Name, "xyjuvabr")
_MEAN_X, _MEAN_Y, _FIT = Name("x", accent="bar"), Name("y", accent="bar"), Name("fit")
_SXX, _SYY, _SXY = (Name("S").at(Name(pair)) for pair in ("xx", "yy", "xy"))
_read_values = readers.list_of(readers.number, limits.SAMPLES_BY_HAND, least=2)


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: tuple[Fraction, ...] = key(_read_values, "Each sample's feature.")
    y: tuple[Fraction, ...] = key(_read_values, "Each sample's target.")


def settle(asked: Keys) -> Keys:
    lists = {name: values for name, values in (("x", asked.x), ("y", asked.y)) if not is_drawn(values)}
    sample_count(asked, "x", "y")
    for name, values in lists.items():
        if len(set(values)) == 1:
            raise InputError(f"`{name}` is constant, so the correlation would divide by 0. Give values that differ.")
    require_addable(value for values in lists.values() for value in values)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    count = sample_count(asked, "x", "y") or 5
    u, v = sorted(whole_deviations(random, count, 4)), whole_deviations(random, count, 6)
    if is_drawn(asked.x) and is_drawn(asked.y):
        xx, yy, xy = dot(u, u), dot(v, v), dot(u, v)
        # A slope of one decimal place, a trend that shows, and sums that cannot stand in for each other.
        if 10 * xy % xx or not 0.3 < xy * xy / (xx * yy) < 1 or len({xx, yy, abs(xy)}) < 3 or len(set(u)) < 4:
            return None
    x, y = random.randint(5, 12), random.randint(7, 25)
    return fill(asked, x=tuple(Fraction(x + gap) for gap in u), y=tuple(Fraction(y + gap) for gap in v))


def calculate(given: Keys, settings: Settings) -> Lines:
    n, u, v = len(given.x), _U.at(_J), _V.at(_J)
    yield Given(_X, column(given.x))
    yield Given(_Y, column(given.y))
    yield Line(_MEAN_X, sum_over(_X.at(_J), _J, n) / n, "means")
    yield Line(_MEAN_Y, sum_over(_Y.at(_J), _J, n) / n)
    yield for_each(_U, _X.at(_J) - _MEAN_X, _J, n, "deviations", numbered=False)
    yield for_each(_V, _Y.at(_J) - _MEAN_Y, _J, n, numbered=False)
    xx = yield Line(_SXX, sum_over(u**2, _J, n), "sums", answer="sxx")
    yy = yield Line(_SYY, sum_over(v**2, _J, n), answer="syy")
    xy = yield Line(_SXY, sum_over(u * v, _J, n), answer="sxy")
    yield Line(_B, _SXY / _SXX, "slope", wrong={"slope-over-syy": _SXY / _SYY}, answer="slope")
    wrong = {"intercept-sign": _MEAN_Y + _B * _MEAN_X}
    yield Line(_A, _MEAN_Y - _B * _MEAN_X, "intercept", wrong=wrong, answer="intercept")
    r = yield Line(_R, _SXY / call("sqrt", _SXX * _SYY), "r", wrong={ROOT_FORGOTTEN: _SXY / (_SXX * _SYY)}, answer="r")
    # The sums give r² exactly. Whoever has another r, rounded or wrong, squares that.
    follows = abs(as_fraction(r) ** 2 - as_fraction(xy) ** 2 / as_fraction(xx * yy)) < 1e-30
    yield Line(_FIT, _SXY**2 / (_SXX * _SYY) if follows else _R**2, "r-squared", lead=_R**2, answer="r_squared")


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    dx, dy = _X.at(_J) - _MEAN_X, _Y.at(_J) - _MEAN_Y
    line = working.notation(Name("y", accent="hat"), "=", _A + _B * _X)
    working.question.say("question", xx=_SXX, yy=_SYY, xy=_SXY, line=line, a=_A, b=_B, r=_R, square=_R**2)
    lines.ask_rounding()
    working.question.numbered([SAMPLE_HEADING, _X.at(_J), _Y.at(_J)], zip(given.x, given.y, strict=True))
    working.aids.numbered([SAMPLE_HEADING, dx, dy, dx**2, dy**2, dx * dy], [[None] * 5] * len(given.x))
    lines.show()
    a, b = lines[_A].value, lines[_B].value
    working.remarks.say("rising" if b > 0 else "falling" if b else "level", x=_X, y=_Y, r=_R, square=_R**2)
    working.figure(working.remarks, lambda: fitted_line_figure((_X, _Y), given.x, given.y, a, b))


KIND = Kind(
    name="correlation",
    summary="Find the least-squares line, r and r² from the sums of squares.",
    example="x = [1, 2, 3, 4, 5]\ny = [3, 7, 5, 11, 14]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=("slope-over-syy", "intercept-sign", ROOT_FORGOTTEN),
)
