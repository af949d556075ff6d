"""A side that is read or translated by its stencil must come out as it does when taken whole."""

from contextlib import suppress
from random import Random

import pytest

from workbook.building.read_back import read_side
from workbook.errors import WorkbookError
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.outline import outline
from workbook.render.pdf.typst_maths import as_written, to_typst

NUMBERS = ["3", "0.25", "-7", "(-2)", r"\frac{1}{2}", r"-\frac{5}{3}", r"\left(-\frac{4}{9}\right)", "x", "w_1"]
# Careless places too, where a printer at fault might put a number with no brackets.
PLACES = [
    *(
        "@ + @",
        "@ - @",
        r"@ \times @",
        r"@ \cdot @",
        "@ x",
        "x @",
        "@/@",
        "@^2",
        "@!",
        "@'",
        "(@)",
        "(@, @)",
        "f(@)",
        "x^{@}",
    ),
    *(r"\frac{@}{@}", r"\sin @", r"\sin(@)", r"\sqrt{@}", r"\lvert @ \rvert", r"\left(@\right)", r"\mathbf{(@, @)}"),
    r"\begin{pmatrix} @ & @ \\ @ & @ \end{pmatrix}",
]


def random_latex(random, depth):
    if not depth:
        return random.choice(NUMBERS)
    first, *rest = random.choice(PLACES).split("@")
    return first + "".join(random_latex(random, random.randrange(depth)) + after for after in rest)


def test_a_stencil_reads_as_its_formula_does():
    random, read = Random(1), 0
    for _ in range(1000):
        latex = random_latex(random, 3)
        try:
            side = read_side(latex)
        except ParseError:
            continue
        read += 1
        assert side.outline(side.heads) == outline(side.tree(side.heads)), latex
    assert read > 500


def test_a_stencil_is_set_as_its_formula_is():
    random, translated = Random(2), 0
    for _ in range(1000):
        latex = random_latex(random, 3)
        # One script straight after another is refused, and our printer never writes that.
        with suppress(WorkbookError):
            assert to_typst(latex) == as_written(latex), latex
            translated += 1
    assert translated > 500


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        ("-3^2", "-power(3,2)"),
        ("(-3)^2", "power(-3,2)"),
        (r"1 - (-3) \times \left(-\frac{1}{2}\right)", "sum(1,--3*-over(1,2))"),
        ("(1, -2)", "tuple(1,-2)"),
        ("f(-3)", "apply(f,0,-3)"),
    ],
)
def test_a_sign_stays_where_it_was_printed(latex, meant):
    side = read_side(latex)
    assert side.outline(side.heads) == meant


def test_sides_that_differ_only_in_their_numbers_share_a_stencil():
    assert read_side(r"2 \times (1, 3)").stencil == read_side(r"-\frac{1}{2} \times (-0.5, \frac{4}{3})").stencil
