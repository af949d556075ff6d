"""The lines of `matrix` and `matrix-law`: errors carried forward, and the slips that hide in them."""

import pytest

from workbook import solve
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics import find_kind

PAIR = {"A": [[1, 2], [3, 4]], "B": [[0, 1], [5, 2]]}
ZEROS, THEIRS = [[0, 0], [0, 0]], [[1, 2], [6, 7]]


def rework(left, right, earlier, mistake=None):
    kind = find_kind("matrix-law")
    keys = kind.read({"matrices": PAIR, "left": left, "right": right})
    return kind.rework(keys, Attempt(len(earlier), earlier, Settings(), mistake))


def test_the_right_side_goes_on_from_the_students_left_side():
    assert rework("AB", "(AB)^T", [THEIRS]) == ((1, 6), (2, 7))


@pytest.mark.parametrize(("left", "right", "earlier"), [("AB", "(AB)^T", [ZEROS]), ("AB", "(AB)", [THEIRS])])
def test_zeros_and_copies_earn_nothing(left, right, earlier):
    assert rework(left, right, earlier) is None


def test_a_given_matrix_is_not_replaced_by_the_students_copy():
    assert rework("A", "A^T", [THEIRS]) == ((1, 3), (2, 4))


@pytest.mark.parametrize(
    ("earlier", "verdict"), [([THEIRS, THEIRS], True), ([THEIRS, None], False), ([ZEROS, THEIRS], None)]
)
def test_the_verdict_follows_from_the_students_sides(earlier, verdict):
    assert rework("(AB)^T", "B^T A^T", earlier) is verdict


def test_a_mistake_that_leads_to_a_singular_matrix_leads_nowhere():
    kind = find_kind("matrix")
    keys = kind.read({"matrices": {"A": [[1, 2], [3, 4]], "B": [[3, 2], [1, 1]]}, "find": "(AB)^-1"})
    # Entry by entry, AB has the rows (3, 4) and (3, 4).
    assert kind.rework(keys, Attempt(0, [], Settings(), "entrywise-product")) is None


@pytest.mark.parametrize(
    ("find", "mistake", "wrong", "right"),
    [
        ("AB", "entrywise-product", "1 × 0 2 × 1", "1 × 0 + 2 × 5 1 × 1 + 2 × 2"),
        ("AB", "reversed-product", "0 × 1 + 1 × 3 0 × 2 + 1 × 4", "1 × 0 + 2 × 5 1 × 1 + 2 × 2"),
        ("A^-1", "determinant-forgotten", "≠ ⎡ 4 −2⎤", "= (1/(−2))⎡ 4 −2⎤"),
    ],
)
def test_a_slip_and_its_mended_line_both_show_their_arithmetic(find, mistake, wrong, right):
    solved = solve("find-the-slip", of="matrix", matrices=PAIR, find=find, mistake=mistake)
    slip, mended = " ".join(str(solved).split()).split("It should read")
    assert wrong in slip
    assert right in mended
