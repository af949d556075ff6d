"""Breaking a formula into rows, and carrying it over to Typst, must keep what it says."""

import pytest

from workbook.errors import InputError
from workbook.expr import ungrouped
from workbook.notation.parser import parse
from workbook.render.arithmetic import as_text, split_tail
from workbook.render.formulas import broken
from workbook.render.mathml import to_typst
from workbook.render.pdf import compiled

LONG = " - ".join(f"{n}.125 x^{n}" for n in range(2, 14))


@pytest.mark.parametrize("formula", [LONG, f"({LONG})/(2m)", f"1 - ({LONG})^2", f"sin({LONG})", f"({LONG}, 1, 2)"])
def test_rows_read_back_as_the_same_formula(formula):
    tree = ungrouped(parse(formula))
    rows = broken(tree, 20)
    assert len(rows) > 2
    assert ungrouped(parse(" ".join(rows))) == tree


def test_a_row_that_starts_between_factors_has_a_sign():
    rows = broken(parse("(x + 1000000)(x + 2000000)(x + 3000000)"), 14)
    assert rows == ["(x + 1000000)(x + 2000000)", r"\cdot (x + 3000000)"]


@pytest.mark.parametrize(
    ("latex", "typst"),
    [
        (r"\frac{a}{b}^2", "attach(frac(a, b), tr: 2)"),
        ("a/b", r"a \/ b"),
        (r"\sqrt[3]{x}", "root(3, x)"),
        (r"\hat{y}_j", "attach(accent(y, hat), br: j)"),
        (r"\overline{ab}", "overline(a b)"),
        (r"\sum_{j}^{m}", "attach(∑, b: j, t: m)"),
        (r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}", r"lr(\[ cells(1, 2; 3, 4) \])"),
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


@pytest.mark.parametrize(
    ("latex", "text"),
    [
        (r"-2 \times (-0.5, 3) - 1 \approx -4", "−2 × (−0.5, 3) − 1 ≈ −4"),
        ("2^3", None),
        ("2 x", None),
        (r"1 \cdots 2", None),
    ],
)
def test_only_arithmetic_is_set_as_text(latex, text):
    spelled = as_text(latex)
    assert (spelled and " ".join(spelled.split())) == text


def test_only_arithmetic_outside_every_group_is_split_off():
    assert split_tail(r"= \frac{1}{2} = 0.5") == (r"= \frac{1}{2} =", "0.5")
    assert split_tail(r"\sum_{j = 1} 2") == (r"\sum_{j = 1} 2", "")


def test_a_bold_numeral_is_one_piece():
    assert to_typst(r"\mathbf{7.7333}") == "bold(7.7333)"
    assert to_typst(r"\mathbf{-2}") == "− bold(2)"
