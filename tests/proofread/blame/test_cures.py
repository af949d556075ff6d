"""Each text has one slip. The finding must mark what its author would change, and say what belongs there."""

import random

import pytest

from workbook.proofread.document import proofread


def matrix(*rows):
    return r"\begin{pmatrix}" + r" \\ ".join(" & ".join(map(str, row)) for row in rows) + r"\end{pmatrix}"


def only_finding(text):
    [finding] = proofread(text, ".md").findings
    return finding


@pytest.mark.parametrize(
    ("text", "written", "expected"),
    [
        (r"$4259/1398 \approx 3.239628$", "4259", "4529"),
        (r"$5120/17 \approx 16.151$", "17", "317"),
        (r"Each coin may be out by 0.32, so all by $\sqrt{100} \cdot 32 = 3.2$.", "32", "0.32"),
        (r"$6/45 \approx 0.067$, which leaves $1 - 0.067 = 0.933$.", "6", "3"),
        (r"$\frac{1}{1 + e^{1.5}} = 0.817574$", "1.5", "-1.5"),
        (r"$2 + 3 \cdot 4 = 2 + 13 = 14$", "13", "12"),
        (r"$1.5 \times 10^{8} \times 2 = 3.5 \times 10^{8}$", r"3.5 \times 10^{8}", "3.0*10^8"),
        (r"$\sqrt{9 + 16} = 3 + 4 = 7$", "3 + 4", "5"),
        (r"$997/1000 = 99.7$", "99.7", "99.7%"),
        (r"$4(0.01) - (0.01)^2 = 0.399$", "0.399", "0.0399"),
        (r"$2.25 + 0.1 \cdot 2.25 = 2.425$, where $1 + 1 = 2$.", "2.425", "2.475"),
        (r"$\sqrt{2}^6 = 8 < \sqrt[3]{3} = 9$", r"\sqrt[3]{3}", "(3^(1/3))^6"),
        (rf"${matrix((1, 2), (3, 4))} {matrix((5, 6), (7, 3))} = {matrix((19, 22), (43, 50))}$", "3", "8"),
    ],
)
def test_the_number_at_fault_is_blamed(text, written, expected):
    finding = only_finding(text)
    assert (finding.written, finding.expected) == (written, expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\frac{d}{dx} (x \sin x) = \sin x + x \sin x$", "sin(x) + x*cos(x)"),
        (r"$\frac{d}{dx} \arcsin x = \frac{1}{1 - x^2}$", "1/sqrt(1 - x^2)"),
        (r"$\frac{d}{dx} \tanh x = -\tanh^2 x$", "-tanh(x)^2 + 1"),
        (r"$\frac{d}{dx} (x^2 a + a) = 2xa + 3a$", "2*x*a"),
        (r"$\frac{d}{dx} (\frac12 x^2 + \sin x) = 2x + \cos x$", "x + cos(x)"),
        (r"$\frac{d}{dx} (x^3 - 6x^2) = 3x^2 - 6x$", "3*x^2 - 12*x"),
        (r"$y = (1 - x)(x - 3) = x^2 - 4x + 3$", "-x^2 + 4*x - 3"),
    ],
)
def test_a_formula_is_mended_as_its_author_would_write_it(text, expected):
    assert only_finding(text).expected == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"Let $g(x) = \frac{1}{x-1} = (x-3)^{-1}$. Then $g'(x) = -(x-3)^{-2}$, $g''(x) = 2(x-3)^{-3}$.", "1/(x - 3)"),
        (
            rf"Let $A = {matrix((1, 2), (3, 9))}$. Then $\det A = -2$ and $A^2 = {matrix((7, 10), (15, 22))}$.",
            "4",
        ),
    ],
)
def test_a_definition_that_later_lines_contradict_is_blamed_once(text, expected):
    assert only_finding(text).expected == expected


@pytest.mark.parametrize(
    ("text", "written"),
    [
        (r"Let $f(x) = x^3 + 2x^2$. Then $f'(x) = 3x^2 + 2x$ and $f''(x) = 6x + 2$.", "3x^2 + 2x"),
        (r"$3 + 4.11 = 8.11$, and so $2 \times 8.11 = 14.22$.", "8.11"),
        (r"$y = (x + 1)^2 = x^2 + 3x + 1 = x(x + 2) + 1$", "x^2 + 3x + 1"),
        (
            rf"$2 {matrix((1, 2), (3, 4))} = {matrix((2, 4), (6, 9))}$, so "
            rf"${matrix((2, 4), (6, 9))} {matrix((1,), (1,))} = {matrix((6,), (14,))}$.",
            "9",
        ),
    ],
)
def test_a_slip_that_comes_back_is_reported_where_it_began(text, written):
    finding = only_finding(text)
    assert (finding.written, finding.column) == (written, text.index(written) + 1)


def test_a_second_slip_is_not_taken_for_the_first():
    findings = proofread(r"$3 + 4.11 = 8.11$, and so $2 \times 8.11 = 17.22$.", ".md").findings
    assert [finding.expected for finding in findings] == ["7.11", "16.22"]


def test_nothing_is_blamed_where_no_edit_stands_out():
    finding = only_finding(r"$\arctan \frac{\pi}{6} = \frac{\sqrt{3}}{3}$")
    assert finding.message.startswith("the two sides differ") and "0.5774" in finding.message
    assert "=" in finding.written and finding.expected == "0.4823"


def test_a_mistyped_result_is_blamed_and_not_an_operand_that_fits_by_chance():
    draw = random.Random(1)
    for _ in range(60):
        a, b, c = (draw.randint(2, 99) for _ in range(3))
        true = str(a * b + c)
        place = draw.randrange(len(true))
        wrong = true[:place] + draw.choice("123456789".replace(true[place], "")) + true[place + 1 :]
        finding = only_finding(rf"${a} \times {b} + {c} = {wrong}$")
        assert (finding.written, finding.expected) == (wrong, true)


def test_a_step_that_uses_orthogonal_vectors_is_no_lost_sign():
    u, v = r"\vec{u}", r"\vec{v}"
    text = rf"$y = ({u} + {v}) \cdot ({u} + {v}) = {u} \cdot {u} + 0 {u} \cdot {v} + {v} \cdot {v}$"
    assert proofread(text, ".md").findings == ()
