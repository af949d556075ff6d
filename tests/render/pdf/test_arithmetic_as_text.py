import pytest

from workbook.render.pdf.arithmetic_as_text import as_text, split_tail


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
