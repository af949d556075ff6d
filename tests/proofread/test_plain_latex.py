"""Each way of writing LaTeX is read as its plain spelling is."""

import pytest

from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.parser import parse
from workbook.proofread.document import proofread
from workbook.proofread.readers.reading import Region
from workbook.proofread.statements import statements_in
from workbook.proofread.two_readings import read_otherwise


def sides(latex):
    statements = statements_in(latex, Region(0, 0, len(latex), len(latex), display=True))
    return [[side.tree for side in statement.sides] for statement in statements]


def findings(latex):
    return proofread(rf"\begin{{align*}} {latex} \end{{align*}}", ".tex").findings


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        (r"\frac{{\rm d}y}{{\rm d}x}", r"\frac{dy}{dx}"),
        (r"\frac{\rm d}{\rm dx} x^2", r"\frac{d}{dx} x^2"),
        (r"\frac{\text{d}y}{\mbox{d}x} + \frac{\textrm{d}y}{\mathrm{dx}}", r"\frac{dy}{dx} + \frac{dy}{dx}"),
        (r"2\text{e}^x", "2e^x"),
        (r"5\,{\rm cm} + 3\text{d}", "5 + 3"),
        (r"{\bf Ax} + {\cal B}_1 + {\it y}", r"\mathbf{A}\mathbf{x} + \mathcal{B}_1 + y"),
        (r"\hfil 2\kern-1pt x \mkern 3mu + \hskip 1.2in y", "2x + y"),
        (r"a = 1 \hspace{1cm} b = 2", "a = 1, b = 2"),
        (r"a \mathbin{+} b \mathrel{=} \mathop{\rm sin} x", r"a + b = \sin x"),
        (r"\nicefrac12 + \sfrac{x}{3} + {x^{2} + 1 \over 2}", r"\frac12 + \frac{x}{3} + \frac{x^2 + 1}{2}"),
        (r"{n_{1} \choose 2}", r"\binom{n_1}{2}"),
        (r"\mbox{$\frac{1}{2}$} x", r"\frac{1}{2} x"),
        (r"x = 2 \quad \text{since $\alpha > \frac{1}{2}$}", "x = 2"),
        (r"w^{\ast}_1 + x^\star", "w_1^* + x^*"),
        (r"\vec{x_1} + \vec{0} + \overrightarrow{AB}", r"\vec x_1 + 0 + \vec{AB}"),
        (r"a &= b \intertext{and, as $c = 2$,} &= d \\ \noalign{\smallskip} e &= f", "a = b = d, c = 2, e = f"),
        (r"\root 3\of{x} + \root{n}\of 2", r"\sqrt[3]{x} + \sqrt[n]{2}"),
        (r"\begin{pmatrix} 1 \\ \noalign{\smallskip} 2 \end{pmatrix}", r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}"),
        (r"\ln L(\theta) + \log p_1(x) + \sin x (1 + x)", r"\ln(L(\theta)) + \log(p_1(x)) + \sin(x)(1 + x)"),
        (r"1 \cdot 2 \cdots 9", r"1 \cdot 2 \cdot \dots \cdot 9"),
        (r"5e-2x + 3e+12\sqrt{e} + 1e-3 x", r"5 e - 2x + 3 e + 12\sqrt{e} + 1e-3x"),
        (r"(\ln3)^23^x + \ln 2^{10} + 2^10", r"(\ln 3)^{2} 3^x + \ln 2^{10} + 2^{10}"),
        (r"\log_28 + \log_10 x", r"\log_{2} 8 + \log_{10} x"),
        (r"\Delta r^2 + \varDelta\theta", r"{\Delta r}^2 + {Δθ}"),
        (r"\operatorname{arc}\cot x + \text{sech}\, x", r"\arccot x + \sech x"),
        (r"[3x \quad y + 1] + (a \quad + b)", "(3x, y + 1) + (a + b)"),
        (r"y &= 2\left(a + b \right. \\ &\quad \left. - c\right)", "y = 2(a + b - c)"),
        (r"a = 1 \ b = -2 \; c = 3", "a = 1, b = -2, c = 3"),
        (r"f'_3(x) + y''_{k} + a^{(l)}_j", "f_3'(x) + y_k'' + a_j^{(l)}"),
        (r"{{\sin }^{2}}x {+} {{\log }_{a}}x ={} {(}2{)}", r"\sin^2 x + \log_a x = (2)"),
        (r"-\displaystyle{a + b = c}", "-a + b = c"),
        (r"1 + 2 + \cdot\cdot\cdot + 9", r"1 + 2 + \dots + 9"),
        (r"v = 3~\frac{\mathrm{cm}}{\mathrm{min}}", "v = 3"),
        (r"\begin{cases} a = 1 + 2 \\ b = 4 \end{cases}", "a = 1 + 2, b = 4"),
        (r"\left\{\begin{array}{l} a = 1 \\ b = 4 \end{array}\right.", "a = 1, b = 4"),
        (r"\begin{aligned}[t] a &= 1 \end{aligned}", "a = 1"),
    ],
)
def test_it_is_read_as_its_plain_spelling(written, plain):
    assert all(all(statement) for statement in sides(plain))
    assert sides(written) == sides(plain)


def test_a_font_or_a_star_makes_another_name():
    (names,) = sides(r"R = \mathbb{R} = \mathscr{R} = \mathfrak{R} = \mathcal{R} = R^* = \overline{RR} = RR")
    assert all(names)
    assert len(set(names)) == 8


def test_slips_are_found_across_and_inside_the_prose_between_rows():
    assert len(findings(r"2 + 3 \cdot 4 &= 2 + 12 \intertext{and as $6 \cdot 7 = 43$,} &= 15")) == 2


@pytest.mark.parametrize(
    "latex", ["f^{-1}(y)", "(g^{-1})'(2)", "p^{-1}(y)", r"[1 \quad -2]", r"\left(x \\ -y\right)", r"\mathbb{Q}[x]"]
)
def test_what_could_be_misread_is_not_read(latex):
    assert sides(latex) == [[None]]


@pytest.mark.parametrize(
    ("text", "suffix", "slips"),
    [
        (r"\begin{alignat*}{3} \cos 0 &= 1 \end{alignat*}", ".tex", 0),
        (r"\begin{alignat*}{3} 2 + 2 &= 5 \end{alignat*}", ".tex", 1),
        ("$2 \\cdot 7 = 7 + 7$。\\medskip\n\n$= 15$", ".tex", 1),
        (r"$2 + 3 = 6. (\#eq:sum)$", ".md", 1),
        (r"$\begin{cases} x + y = 1 \\ 0 = 3 \end{cases}$", ".md", 0),
        (r"$|x| = \begin{cases} 0 & x = 0 \\ 1 & x = 1 \end{cases}$", ".md", 0),
        ("Let $u = 2 + 1$.\n\n$= 15$", ".md", 0),
        (r"$\frac{d}{dx} \frac1x = \frac{1}{x^2}\,(x \neq 0)$", ".md", 1),
        (r"\begin{align*} (a - 3)(a - 1) &= 0 \\ a &= 1,3 \end{align*}", ".tex", 0),
        ("So Q1 = 5. Then Min = 61 Q1=65", ".md", 0),
        ("The fence is Q1 - IQR(1.5) = 40 - 12(1.5) = 22.", ".md", 0),
        ("The fence is Q1 - IQR(1.5) = 40 - 12(1.5) = 23.", ".md", 1),
    ],
)
def test_only_slips_are_found(text, suffix, slips):
    assert len(proofread(text, suffix).findings) == slips


@pytest.mark.parametrize(
    ("text", "end", "meant"),
    [
        ("3^22", 4, "3^2 * 2"),
        (r"6/2 \times 10^3", 15, "6/(2 * 10^3)"),
        ("5e-2", 4, "5 * e - 2"),
        ("5!", 1, "5!"),
        ("5!$", 2, "5"),
        ("3^{22}", 6, "3^22"),
    ],
)
def test_the_second_reading(text, end, meant):
    other = read_otherwise(parse(text[:end]), text)
    assert evaluate(other) == evaluate(parse(meant))


def test_a_derivative_may_be_of_all_the_brackets_after_it():
    text = r"\frac{d}{dx} (x)(x^2)"
    assert read_otherwise(parse(text), text).body == parse("(x)(x^2)")
