import pytest

from workbook.maths.judge.comparison import Judge
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.parser import parse


@pytest.mark.parametrize(
    ("limit", "value", "verdict"),
    [
        (r"\lim_{h \to 0} \frac{(x+h)^3 - x^3}{h}", "3x^2", "holds"),
        (r"\lim_{h \to 0} \frac{(x+h)^3 - x^3}{h}", "2x^2", "wrong"),
        (r"\lim_{x \to 0} \frac{1 - \cos x}{x^2}", "1/2", "holds"),
        (r"\lim_{x \to 0} x \sin x", "0", "holds"),
        (r"\lim_{n \to \infty} (1 + 1/n)^n", "e", "holds"),
        (r"\lim_{x \to -\infty} \frac{x}{\sqrt{x^2 + 1}}", "1", "wrong"),
        (r"\lim_{x \to 0} \frac{|x|}{x}", "1", "unknown"),
        (r"\lim_{x \to 0} \frac{1}{x^2}", "0", "unknown"),
        (r"\lim_{x \to \infty} \sin x", "0", "unknown"),
        (r"\lim_{n \to \infty} a_n", "0", "unknown"),
    ],
)
def test_limits(limit, value, verdict):
    tree = parse(limit)
    for form in (tree, parse(to_latex(tree)), parse(to_calculator(tree))):
        assert Judge().decide(form, "=", parse(value)).verdict.value == verdict


def test_a_limit_whose_reach_is_unclear_is_not_guessed():
    with pytest.raises(ParseError, match="add brackets"):
        parse(r"\lim_{x \to 2} x^2 + x")
