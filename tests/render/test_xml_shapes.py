"""A formula must say on a web page and in Word what it says in LaTeX."""

import pytest

from workbook.errors import VerificationError
from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.parser import parse
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK
from workbook.render.html.mathml import to_mathml
from workbook.render.pdf.typst_shapes import shape_of_latex
from workbook.render.word.equations import as_written
from workbook.render.xml_shapes import shape_of_mathml, shape_of_omml
from workbook.render.xml_stencils import by_stencil

ROUTES = [
    (to_mathml, shape_of_mathml),
    (lambda latex: to_mathml(latex, large=True), shape_of_mathml),
    (as_written, shape_of_omml),
]
PRINTED = [
    r"\frac{a - b}{c}^2 \approx \sqrt{x} \sqrt[3]{y_1^{2}} \leq \binom{n}{k}",
    r"f''(x) + (u v)' + y_1' + f'(x)^2 \neq \lvert x \rvert^2 + \left\lVert \frac{v}{2} \right\rVert_2",
    r"\sum_{j=1}^{m} \hat{y}_j - \prod_{i=1}^{n} \bar{g} = \lim_{h \to 0} \tilde{a} \vec{v}",
    r"\begin{pmatrix} 1 & -2 \\ 3 & \dots \end{pmatrix}^T \cdot (1, \dots, 2) + 1 + \dots + n!",
    r"w \leftarrow \mathbf{(-1.5, 2)} \times \boldsymbol{\theta} \mathcal{L} \mathrm{MSE} \nabla \partial \infty",
    r"= \lfloor x \rfloor \lceil y \rceil < e^{1/2} \Bigl( a +",
    *(f"\\{name}" for name in GREEK),
]


@pytest.mark.parametrize(("convert", "shape_of"), ROUTES)
def test_all_that_our_printer_writes_keeps_its_shape(convert, shape_of):
    calls = [to_latex(parse(f"{name}({', '.join('xy'[:least])})")) for name, (least, _) in FUNCTIONS.items()]
    for latex in PRINTED + calls:
        assert shape_of(convert(latex)) == shape_of_latex(latex)


@pytest.mark.parametrize(("convert", "shape_of"), ROUTES)
@pytest.mark.parametrize(
    ("meant", "shown"),
    [
        (r"\frac{a}{b}", r"\frac{b}{a}"),
        ("x y", "x z"),
        ("x_j", "x^j"),
        (r"\sqrt{x} y", r"\sqrt{x y}"),
        (r"\hat{y}", r"\bar{y}"),
        ("a < b", "a > b"),
        (r"\begin{pmatrix} a & b \end{pmatrix}", r"\begin{pmatrix} a \\ b \end{pmatrix}"),
    ],
)
def test_a_converter_that_changes_a_letter_or_a_place_is_stopped(convert, shape_of, meant, shown):
    with pytest.raises(VerificationError, match="on its way to the page"):
        by_stencil(lambda _: convert(shown), shape_of, "page")(meant)
