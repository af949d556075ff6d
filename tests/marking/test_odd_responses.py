"""Every shape of response, given to every type of answer, and as the start of the parts after it."""

from random import Random

import pytest

from workbook.answers.number import NumberHandler
from workbook.building.stored.part_types import _types_by_tag
from workbook.marking.verdicts import mark_exercise

EXERCISES = [
    'kind = "max-margin", x = [[1, 0], [2, 2], [4, 7], [3, 3]], y = [-1, -1, 1, 1]',
    'kind = "perceptron", x = [[1, -2], [4, -1], [1, 4], [2, 1]], y = [-1, -1, 1, 1]',
    'kind = "k-means", x = [[9, 4], [8, 4], [0, 0], [1, 3]], centres = [[0, 0], [8, 4]]',
    'kind = "eigen", matrix = [[-1, -6], [1, 4]]',
    'kind = "eigen", matrix = [[3, 0], [0, 3]]',
    'kind = "linear-system", matrix = [[1, 1], [1, -1]], right = [5, 1]',
    'kind = "vector-gradient", f = "x^T A x", matrices = { A = [[2, 1], [5, 4]] }, at = [2, -1]',
    'kind = "tangent", f = "x^2", at = 3',
    'kind = "normal-equation", x = [1, 2, 3], y = [2, 3, 7]',
    'kind = "gradient", f = "x^2 y", at = [2, 3]',
    'kind = "derivative", f = "ln(x)"',
    'kind = "stationary-points", f = "x^3 - 3x"',
    'kind = "nearest-neighbours", x = [[0, 3], [2, 0]], y = ["Red", "Green"], query = [0, 0], k = 1',
    'kind = "shapes", shapes = { A = [5, 2], B = [2, 3] }, find = ["AB", "BA"]',
    'kind = "choice", prompt = "Which?", right = "ten", wrong = ["two"]',
    'kind = "choice", prompt = "Which?", right = ["ten", "six"], wrong = ["two"]',
    'kind = "open", prompt = "Why?", answer = "Because."',
]
ODD = r"""
0 | -7 | 1e400 | 1/0 | ∞ | sqrt(-1) | 10^10^10 | x | x^T | A | none | yes | max, min | B | ( | () | [[]] | , | =
(0, 0) | (2, 1) | (0, 0, 0) | (9, -1, 0.5, 3) | (x, 1) | (1/0, 2) | (∞, 1) | (none, 1) | (1, ...) | 2 < 3
(2,2),(3,3) | (1, (2, 3)) | ((1, 2), (3, 4), (5, 6)) | ((1, 2), 3, 4) | [[1], [2]] | [[1, 2]] | [[1, 2], [3]]
[[0, 0], [0, 0]] | [[x, 1], [2, y]] | [[(1, 2), 3], [4, 5]] | [[[1, 2]], [[3, 4]]] | diag(2,1) | (diag(2,1), 1)
I | 2(1, 2) | (1, 2) + (3, 4) | (1, 2)^T | sin((1, 2)) | 1/(1, 2) | det([[1, 2], [3, 4]]) | softmax((1, 2))
a = 1, b = 2 | w = (1, 2), b = (3, 4) | b = x, w = [[1, 2], [3, 4]] | y = (1, 2) x | y = x/0 | x_1 + x_2 = 0
"""
RESPONSES = [one for line in ODD.strip().splitlines() for one in line.split(" | ")]


def test_the_exercises_have_every_type_of_answer(question_of):
    questions = map(question_of, EXERCISES)
    used = {type(one.handler(part).type) for one in questions for part in range(len(one.labels))}
    assert used == set(_types_by_tag().values())


@pytest.mark.parametrize("exercise", EXERCISES, ids=lambda exercise: exercise[:50])
def test_no_response_is_beyond_the_marker(question_of, exercise):
    question, random = question_of(exercise), Random(0)
    count, failed = len(question.labels), []
    for part in range(count):
        for response in RESPONSES:
            # The later answers are not the key's, so the marker tries to carry this one into them.
            later = [random.choice([f"2 ({answer})", answer.replace("1", "7") + " "]) for answer in question.answers]
            cells = [*question.answers[:part], response, *later[part + 1 :]]
            outcomes = mark_exercise(question, cells, [""] * count)
            failed += [cells for one in outcomes if one.note and one.note.key == "marking.failed"]
    assert not failed


def test_a_fault_in_marking_one_response_leaves_it_to_a_person(question_of, monkeypatch):
    question = question_of('kind = "tangent", f = "x^2", at = 3')
    monkeypatch.setattr(NumberHandler, "agrees", lambda *_: [][0])
    outcomes = mark_exercise(question, ["5", question.answers[1]], ["", ""])
    assert [one.verdict for one in outcomes] == ["unreadable", "right"]
