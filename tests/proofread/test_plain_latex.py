"""Each way of writing LaTeX is read as its plain spelling is."""

import pytest

from workbook.proofread.document import proofread
from workbook.proofread.readers.reading import Region
from workbook.proofread.statements import statements_in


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
