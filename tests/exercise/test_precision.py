from decimal import Decimal
from fractions import Fraction

import pytest

from workbook.exercise.calculation import Run
from workbook.exercise.lines import Given, Line
from workbook.exercise.precision import Unconfirmed, confirmed, long_answer
from workbook.maths.expr import Name, Tuple
from workbook.maths.values import DIGITS, is_exact, vector

W, X, Y = map(Name, "wxy")


def iterated(formula, start, steps, digits=DIGITS):
    def lines():
        yield Given(X, start)
        for _ in range(steps):
            yield Line(X, formula, digits=digits)

    return [result.value for result in Run(lines())]


def confirm(steps, most_digits):
    def attempt(digits):
        return iterated(4 * X * (1 - X), Fraction(3, 10), steps, digits)

    return confirmed(attempt, zip, attempt(DIGITS), most_digits)


def test_a_fraction_that_has_grown_long_goes_on_as_a_real():
    values = iterated(X / 5, 1, 1000)
    assert values[200] == Fraction(1, 5**200)
    assert not is_exact(values[-1])
    assert long_answer(values[-1], frozenset()) == Decimal("1.0715086071862673209e-699")


def test_a_chaotic_iteration_gets_the_digits_that_it_needs_or_is_refused():
    import mpmath

    with mpmath.workdps(400):
        expected = mpmath.sin(2**500 * mpmath.asin(mpmath.sqrt(mpmath.mpf(3) / 10))) ** 2
    assert float(confirm(500, 1000)[0][-1]) == pytest.approx(float(expected), rel=1e-14)
    with pytest.raises(Unconfirmed):
        confirm(500, 120)


def test_later_formulas_use_the_entries_by_their_own_names():
    def lines():
        yield Given(W, vector([2, 3]), entries={X: X, Y: Y})
        yield Line(W, Tuple((X + Y, X * Y)), entries={X: X, Y: Y})
        yield Line(X, X - Y, listed=True)

    assert list(Run(lines()))[-1].answer == [-1]
