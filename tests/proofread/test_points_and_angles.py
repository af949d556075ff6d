"""In a triangle, one capital names both a vertex and its angle."""

import pytest

import workbook


@pytest.mark.parametrize("line", [r"\sin A = 2\cos A", r"\cos A = \frac{3}{5}", r"\tan 2A = 3 \cos A"])
def test_the_angle_at_a_point_is_not_its_coordinates(line):
    assert not workbook.check(text=f"Let $A = (0, 0)$. We have ${line}$.").files[0].findings


def test_a_slip_in_the_coordinates_is_still_found():
    (finding,) = workbook.check(text="Let $A = (1, 2)$. Then $3A = (3, 7)$.").files[0].findings
    assert (finding.written, finding.expected) == ("7", "6")


def test_a_sum_is_checked_though_its_chain_names_a_length():
    text = "In the triangle, the line segments meet the circles, so $QR = RS = 12 + 9 = 22$."
    assert [finding.expected for finding in workbook.check(text=text).findings] == ["21"]
