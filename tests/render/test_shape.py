"""A formula must say in a PDF, on a web page and in Word what it says in LaTeX."""

from random import Random

import pytest

from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.parser import parse
from workbook.maths.notation.vocabulary import FUNCTIONS, GREEK
from workbook.render.html.dialect import Html
from workbook.render.html.shape import shape_of_html
from workbook.render.layout.alignment import aligned_rows, within_maths
from workbook.render.layout.view import Aligned, Line, Maths, Row, Text
from workbook.render.pdf.dialect import Typst
from workbook.render.pdf.shape import shape_of_typst
from workbook.render.shape import shape_of_latex
from workbook.render.word.dialect import Word
from workbook.render.word.shape import shape_of_word

each_format = pytest.mark.parametrize(
    ("dialect", "shape_of"), [(Typst(), shape_of_typst), (Html(), shape_of_html), (Word(), shape_of_word)]
)
PRINTED = [
    r"\frac{a - b}{c}^2 \approx \sqrt{x} \sqrt[3]{y_1^{2}} \leq \binom{n}{k}",
    r"f''(x) + (u v)' + y_1' + f'(x)^2 \neq \lvert x \rvert^2 + \left\lVert \frac{v}{2} \right\rVert_2",
    r"\sum_{j=1}^{m} \hat{y}_j - \prod_{i=1}^{n} \bar{g} = \lim_{h \to 0} \tilde{a} \vec{v}",
    r"\begin{pmatrix} 1 & -2 \\ 3 & \dots \end{pmatrix}^T \cdot (1, \dots, 2) + 1 + \dots + n!",
    r"w \leftarrow \mathbf{(-1.5, 2)} \times \boldsymbol{\theta} \mathcal{L} \mathrm{MSE} \nabla \partial \infty",
    r"= \lfloor x \rfloor \lceil y \rceil < e^{1/2} \Bigl( a +",
    r"\hat{y}_j^{(1)} \geq f_1''(x) + \nabla_{\mathcal{A}} (1, \dots, \infty) \approx \dfrac{\partial f}{\partial x}",
    r"\begin{aligned} &\lim_{h \to 0} \Bigl(\sum_{i=1}^m a \\ &\quad \times \prod_{i=1}^{m} b\Bigr) \end{aligned}",
    r"-2 \times (-0.5, 3) - 1 \approx -4",
    r"\mathbf{-1.50}",
    *(f"\\{name}" for name in GREEK),
]


def display(*rows):
    return Aligned(rows, (), (), oversized=False, tall=False)


def test_a_shape_has_what_is_printed_and_where():
    assert shape_of_latex(r"\sqrt[3]{8} - \left(\frac{\mathbf{x}_1}{\pi}\right)") == "root{3&8}−(frac{x_{1}&π})"


@each_format
def test_all_that_our_printer_writes_keeps_its_shape(dialect, shape_of):
    calls = [to_latex(parse(f"{name}({', '.join('xy'[:least])})")) for name, (least, _) in FUNCTIONS.items()]
    for latex in PRINTED + calls:
        assert shape_of(dialect.maths(Maths(latex, None))) == shape_of_latex(latex)
        block = display(Row(latex, "= 1"), Row("", latex, Line((Text("by "), Maths(latex, None)))))
        assert shape_of(dialect.display(block)) == shape_of_latex(aligned_rows(block, within_maths))


@each_format
def test_any_words_of_a_reason_keep_their_shape(dialect, shape_of):
    signs = [*"\\\"'`$%#&_^~{}[]()<>,;:.-=′…· a1é²李\t\u0301\u200b", "wide", "m:", "#h(", r"\text{", "&amp;", "<m:r>"]
    random = Random(1)
    for _ in range(300):
        reason = Line((Text("".join(random.choices(signs, k=6))), Maths("x'", None), Text(random.choice(signs))))
        block = display(Row("a", "= b", reason), Row("", "", reason))
        assert shape_of(dialect.display(block)) == shape_of_latex(aligned_rows(block, within_maths)), reason


@each_format
@pytest.mark.parametrize(
    ("meant", "shown"),
    [
        (r"\frac{a}{b}", r"\frac{b}{a}"),
        (r"\frac{a}{b} c", r"\frac{a}{b c}"),
        ("x y", "x z"),
        ("x_j", "x^j"),
        ("e^{x + 1}", "e^x + 1"),
        (r"\sqrt{x} y", r"\sqrt{x y}"),
        (r"\sqrt[3]{8}", r"\sqrt[8]{3}"),
        (r"\hat{y}", r"\bar{y}"),
        ("f'", "f"),
        (r"\sin x", r"\cos x"),
        ("a < b", "a > b"),
        (r"\lvert x \rvert", "x"),
        (r"\begin{pmatrix} a & b \end{pmatrix}", r"\begin{pmatrix} a \\ b \end{pmatrix}"),
        (r"\binom{n}{k} (a + b)", r"\binom{n}{k} a + b"),
        ("1.25", "12.5"),
        (r"2 \times 3", "23"),
        ("(1, 2)", "(12)"),
        (r"1 \approx -2", "1 = -2"),
    ],
)
def test_a_change_of_character_or_place_is_seen(dialect, shape_of, meant, shown):
    assert shape_of(dialect.maths(Maths(shown, None))) != shape_of_latex(meant)
    assert shape_of(dialect.display(display(Row("y", f"= {shown}")))) != shape_of_latex(f"y &= {meant}")
