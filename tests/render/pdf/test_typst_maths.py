"""A formula must say in the PDF what it says in LaTeX."""

import pypdfium2
import pytest

from workbook.errors import InputError
from workbook.exercise.own_latex import read_latex
from workbook.render.pdf.shape import count_dollars
from workbook.render.pdf.typesetter import compiled
from workbook.render.pdf.typst_maths import to_typst


def page_of(latex):
    return pypdfium2.PdfDocument(compiled(f"$ {to_typst(latex)} $"))[0]


def boxes(latex):
    """Where each character is printed: left, bottom, right and top, in points."""
    text = page_of(latex).get_textpage()
    return {text.get_text_range(index, 1): text.get_charbox(index) for index in range(text.count_chars())}


@pytest.mark.parametrize(
    ("latex", "typst"),
    [
        (r"\frac{a}{b}^2", "attach(frac(a, b), tr: 2)"),
        ("a/b", r"a \/ b"),
        (r"\sqrt[3]{x}", "root(3, x)"),
        (r"\hat{y}_j", "attach(accent(y, hat), br: j)"),
        (r"\overline{ab}", "overline(a b)"),
        (r"\sum_{j}^{m}", "attach(∑, b: j, t: m)"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}", r"lr(\[ cells(1, 2 ; 3, 4) \])"),
    ],
)
def test_structure_is_carried_over(latex, typst):
    assert to_typst(latex) == typst


def test_latex_that_our_printer_never_writes_is_set_too():
    formulas = [
        r"\lim_{h \to 0} \int_0^1 \left. f \right|_{x=0} \, dx \quad \mathbb{R}^n \binom{n}{k}",
        r"\begin{cases} 1 & \text{if } x \ge 0 \\ 0 & \text{a \$ \# b} \end{cases} \left\{ x ; y \right\}",
        r"\underbrace{a + b}_{2} \overset{!}{=} \phantom{x} {}^{a}_{b} X \operatorname*{argmin}_w \vec{v} \dot{x}",
        r"\begin{aligned} a &= b \\ &= c \end{aligned} \left[ 0, 1 \right) \bigl| x \bigr| \color{red} a \% \&",
    ]
    assert compiled("\n".join(f"$ {to_typst(latex)} $" for latex in formulas)).startswith(b"%PDF")


def test_bad_latex_is_refused():
    with pytest.raises(InputError, match="nonsense"):
        to_typst(r"\nonsense x")


def test_a_bold_numeral_is_one_piece():
    assert to_typst(r"\mathbf{7.7333}") == "bold(7.7333)"
    assert to_typst(r"\mathbf{-2}") == "− bold(2)"
    assert to_typst(r"\mathbf{0.5\eta}") == "bold(0.5) 𝛈"


@pytest.mark.parametrize(
    "latex",
    [
        r"\begin{array}{rr} 1 & 2 \end{array}",
        r"\begin{aligned} a &= 1 & 2 &= b \end{aligned}",
        r"1 \hspace{1cm} 2",
        r"1 \kern 2ex 2",
    ],
)
def test_two_numbers_do_not_run_into_one(latex):
    found = boxes(latex)
    assert found["2"][0] - found["1"][2] > 6


def test_each_column_keeps_its_alignment():
    found = boxes(r"\begin{array}{lr} 2 & 3 \\ 4000 & 6005 \end{array}")
    assert found["2"][0] == pytest.approx(found["4"][0], abs=1)
    assert found["3"][2] == pytest.approx(found["5"][2], abs=1)


def test_a_row_may_end_with_a_space():
    found = boxes(r"\begin{matrix} 1 \quad \\ 2 \end{matrix}")
    assert found["2"][3] < found["1"][1]


@pytest.mark.parametrize(
    ("latex", "rules"),
    [
        (r"\begin{array}{cc|c} 1 & 2 & 3 \end{array}", 1),
        (r"\begin{array}{|c|c|} \hline 1 & 2 \\ \hline 3 & 4 \\ \hline \end{array}", 2),
    ],
)
def test_the_rules_between_cells_are_drawn(latex, rules):
    assert len(list(page_of(latex).get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH]))) == rules


@pytest.mark.parametrize("latex", [r"\left\langle 1 \right|", r"\frac{\lceil 1}{2}", r"\sqrt{1 \rfloor}"])
def test_a_bracket_needs_no_partner(latex):
    assert "1" in boxes(latex)


@pytest.mark.parametrize(
    ("latex", "typst"),
    [
        (r"\widehat{ab}", "accent(a b, hat)"),
        (r"\overleftarrow{ab}", "accent(a b, arrow.l)"),
        (r"\limsup_n", 'attach(op("lim sup", limits: #true), b: n)'),
        (r"\mathop{\arg\min}_w", 'attach(op("arg min", limits: #true), b: w)'),
        (r"x \text{ if } y", 'x"\xa0if\xa0"y'),
        (r"\textit{a}", 'italic("a")'),
        (r"a \mathrel{R} b", 'a class("relation", R) b'),
        (r"\left( a \middle| b \right)", r"lr(\( a mid(\|) b \))"),
        (r"\not\perp", '#symbol("⟂\u0338")'),
        (r"a \vphantom{b}", "a"),
    ],
)
def test_what_math_core_says_in_attributes_is_kept(latex, typst):
    assert to_typst(latex) == typst
    assert compiled(f"$ {typst} $").startswith(b"%PDF")


def test_struck_out_words_are_refused():
    with pytest.raises(InputError, match="stroke"):
        read_latex(r"\text{\sout{wrong}}", displayed=False)


@pytest.mark.parametrize(
    ("source", "count"),
    [
        ('#"5 $"; $x$', 2),
        (r'#"a \" $"; \$ $x$', 2),
        (r'#"a \\"; $x$ #"$"', 2),
        (r'\\$x$ 5" $y$', 4),
    ],
)
def test_a_dollar_in_a_string_or_escaped_opens_no_maths(source, count):
    assert count_dollars(source) == count
