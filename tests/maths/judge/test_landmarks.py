import pytest

from workbook.maths.expr import Derivative, Name
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.formula import read_formula
from workbook.maths.scope import Function, Scope

# Each pair agrees near 0, or to very many digits there.
DIFFERENT = """
(x - 3)/abs(x - 3) = -1
abs(x^2 - 9) = 9 - x^2
abs(x + 5000000) = x + 5000000
abs(x^2 - 0.00000001) = x^2 - 0.00000001
abs((x - 100)(x - 100.001)) = (x - 100)(x - 100.001)
abs(x^2 - 200.001x + 10000.1) = x^2 - 200.001x + 10000.1
abs(x^3 - 303x^2 + 30602x - 1030200) = sign(x - 100)(x^3 - 303x^2 + 30602x - 1030200)
sign(x - 70) = sign(x - 70.00001)
sqrt(x^2 - 60x + 900) = 30 - x
((x - 40)^2)^(1/2) = 40 - x
max(x, 250) = 250
min(x^2, 1000, x + 2000) = x^2
abs(ln(x) - 20) = 20 - ln(x)
abs(e^x - 1000) = 1000 - e^x
abs(cos(x/500)) = cos(x/500)
abs(1/(x - 50)) = 1/(50 - x)
arctan(1/(x - 30)) + arctan(x - 30) = -pi/2
arcsin(sin(x/100)) = x/100
floor(x/1000 + 1/2) = 0
ln(abs(x - 8)) sign(8 - x) = ln(abs(8 - x))
abs(x y) = x y
abs(x + y - 400) = 400 - x - y
max(x - 100, 0) max(y + 0, 200) = 200 max(x - 100, 0)
max(x - 100, 0) max(y - 200, 0) max(-z - 300, 0) = 0
abs((x - 90)^2 + (y - 70)^2 - 1) = (x - 90)^2 + (y - 70)^2 - 1
e^(-200 - x) = 2e^(-200 - x)
e^(-(x - 100)^2) = 0
(x - 100)e^(-(x - 100)^2) = (100 - x)e^(-(x - 100)^2)
sin(x) + e^(-(x - 50)^2) = sin(x)
sin(x) + e^(-1000x^2) = sin(x)
sin(x) + x^2/10^40 = sin(x)
sin(x)/10^80 = cos(x)/10^80
tanh(x + 300) = 1
e^(-(x - 100)^2) = e^(-(x + 100)^2)
(x - 200)e^(-(x - 200)^2) = (x - 200)e^(-(x + 200)^2)
x e^(-5000) = 2x e^(-5000)
d/dx(e^(-(x - 100)^2)) = 2(x - 100)e^(-(x + 100)^2)
"""
# Each pair overflows, cancels or leaves its domain somewhere far out.
EQUAL = """
sqrt(x^2 - 60x + 900) = abs(x - 30)
max(x, 250) = (x + 250 + abs(x - 250))/2
(x - 3)/abs(x - 3) = sign(x - 3)
sign(x^2 - 2) = sign(x - sqrt(2)) sign(x + sqrt(2))
1000(cosh(x)^2 - sinh(x)^2) = 1000
abs(x - 900)(1 - tanh(x)^2) = abs(x - 900)/cosh(x)^2
abs(x - 9000)(1 - tanh(x)^2) = abs(x - 9000)/cosh(x)^2
500e^(-x)/(1 + e^(-x))^2 = 500(1 - 1/(1 + e^(-x)))/(1 + e^(-x))
ln(1 + e^(x - 700)) = x - 700 + ln(1 + e^(700 - x))
sin(x)^2 + cos(x)^2 - 1 = 0
sqrt(x^2 + 10^30) - x = 10^30/(sqrt(x^2 + 10^30) + x)
ln((x - 2)(x + 700)) = ln(x - 2) + ln(x + 700)
sqrt(x) sqrt(y) = sqrt(x y)
e^(e^(x + 200)/10^90) = e^(e^x e^200/10^90)
1 - cos(x/1000000) = 2sin(x/2000000)^2
floor(x + 1) = floor(x) + 1
abs(x - 9000)(1 - tanh(x)^2)cosh(x)^2 = abs(x - 9000)
abs(x - 9000)(1 - 1/(1 + e^(-x)))/e^(-x) = abs(x - 9000)/(1 + e^(-x))
d/dx(9000e^x/(1 + e^x) + e^(-x)) = 9000e^x/(1 + e^x)^2 - e^(-x)
9000ln(1 + e^(-x)) = 9000(ln(e^x + 1) - x)
9000(1 + e^(-x))^(e^x) = 9000e^(e^x ln(1 + e^(-x)))
e^(-(x - 200)^2) = e^(-x^2)e^(400x)e^(-40000)
"""


def verdicts(line):
    left, right = map(read_formula, line.split("="))
    return {Judge().compare(left, right).verdict, Judge().compare(right, left).verdict}


@pytest.mark.parametrize("line", DIFFERENT.strip().splitlines())
def test_a_difference_is_found_wherever_it_is(line):
    assert verdicts(line) == {Verdict.WRONG}


@pytest.mark.parametrize("line", EQUAL.strip().splitlines())
def test_a_true_line_holds_far_out(line):
    assert verdicts(line) == {Verdict.HOLDS}


def test_a_kink_is_found_through_the_names_in_scope():
    f, t, x = Name("f"), Name("t"), Name("x")
    judge = Judge(Scope({f: Function((t,), read_formula("abs(t - a)")), Name("a"): 80}))
    assert judge.compare(Derivative(f(x), x), read_formula("-1")).verdict is Verdict.WRONG
    assert judge.compare(Derivative(f(x), x), read_formula("sign(x - 80)")).verdict is Verdict.HOLDS


def test_letters_that_are_meant_to_be_positive_stay_so():
    judge = Judge(positive=True)
    assert judge.compare(read_formula("abs(x + 50)"), read_formula("x + 50")).verdict is Verdict.HOLDS
    assert judge.compare(read_formula("abs(x - 50)"), read_formula("50 - x")).verdict is Verdict.WRONG
