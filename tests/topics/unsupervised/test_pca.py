from random import Random

import numpy
import pytest
from sklearn.decomposition import PCA

from workbook import check, solve
from workbook.errors import InputError
from workbook.exercise.settings import Settings
from workbook.marking.verdicts import mark_exercise
from workbook.topics.unsupervised.kinds.pca import KIND

# Smith (2002), "A tutorial on principal components analysis".
SMITH = """[[2.5, 2.4], [0.5, 0.7], [2.2, 2.9], [1.9, 2.2], [3.1, 3.0], [2.3, 2.7], [2, 1.6], [1, 1.1], [1.5, 1.6],
[1.1, 0.9]]"""
# The covariance is [[11.5, 12], [12, 18.5]], with the eigenvectors (3, 4) and (4, −3).
LEAVES = 'kind = "pca", x = [[1, 5], [5, 11], [6, 6], [8, 14], [10, 14]]'
RIGHT = ["[[11.5, 12], [12, 18.5]]", "27.5, 2.5", "0.6, 0.8", "-7, 0.2, -3.2, 4.4, 5.6"]


def samples():
    yield from (KIND.complete(KIND.read({}), Random(seed)).x for seed in range(5))
    random = Random(0)
    yield from ([random.choices(range(10), k=size) for _ in range(6)] for size in (2, 2, 3, 3, 4))
    yield from ([[5, 1], [5, 2], [5, 4]], [[1, 2], [2, 4], [3, 6]], [[5, 1, 2], [5, 2, 1], [5, 4, 4]])


@pytest.mark.parametrize("x", list(samples()))
def test_it_agrees_with_scikit_learn(x):
    answers, x = solve("pca", x=[list(map(int, row)) for row in x]).answers, numpy.array(x, dtype=float)
    fitted = PCA().fit(x)
    sign = numpy.sign(next(entry for entry in fitted.components_[0] if abs(entry) > 1e-9))
    wanted = {
        "covariance": numpy.cov(x.T),
        "variances": fitted.explained_variance_,
        "direction": sign * fitted.components_[0],
        "projections": sign * fitted.transform(x)[:, 0],
    }
    for name, value in wanted.items():
        assert numpy.allclose(numpy.array(answers[name], dtype=float), value), name


def test_a_draw_has_variances_in_halves():
    for seed in range(20):
        answers = KIND.solve(KIND.complete(KIND.read({}), Random(seed)), Settings(figures=False)).answers
        assert all(2 * value % 1 == 0 for value in (*answers["variances"], *answers["covariance"][0]))


@pytest.mark.parametrize(
    ("printed", "rules"),
    [
        ("variances = [1.28402771, 0.0490833989]", []),
        ("variances = [1.28402771, 0.0409833989]", ["wrong-replay"]),
        ("direction = [-0.677873399, -0.735178656]", ["other-convention"]),
    ],
)
def test_a_books_values_are_replayed(printed, rules, tmp_path):
    spec = tmp_path / "book.toml"
    spec.write_text(f'[[exercise]]\nkind = "pca"\nx = {SMITH}\nprinted.{printed}\n')
    assert [finding.rule for finding in check(spec).findings] == rules


@pytest.mark.parametrize(
    ("part", "cell", "mistake"),
    [
        (0, "[[9.2, 9.6], [9.6, 14.8]]", "covariance-over-n"),
        (2, "0.8, -0.6", "smaller-eigenvalue"),
        (2, "0.8, 0.6", "eigenvector-swapped"),
        (2, "3, 4", "direction-not-unit"),
        (3, "4.6, 11.8, 8.4, 16, 17.2", "projection-uncentred"),
    ],
)
def test_a_mistake_worked_out_on_paper_is_named(part, cell, mistake, question_of):
    cells = [*RIGHT[:part], cell]
    assert mark_exercise(question_of(LEAVES), cells, [""] * len(cells))[part].mistake == mistake


def test_later_parts_follow_from_a_students_covariance(question_of):
    cells = ["[[9.2, 9.6], [9.6, 14.8]]", "22, 2", *RIGHT[2:]]
    verdicts = [one.verdict for one in mark_exercise(question_of(LEAVES), cells, [""] * 4)]
    assert verdicts == ["wrong", "carried", "right", "right"]


@pytest.mark.parametrize(
    ("cell", "verdict"), [("(1, 2)/sqrt(5)", "right"), ("(√5/5)(1, 2)^T", "right"), ("(2, 1)/sqrt(5)", "wrong")]
)
def test_a_unit_vector_may_have_its_root_outside(cell, verdict, question_of):
    question = question_of('kind = "pca", x = [[1, 2], [2, 4], [3, 6]]')
    assert mark_exercise(question, ["", "", cell], [""] * 3)[2].verdict == verdict


def test_a_constant_feature_gets_a_remark():
    assert "There is no spread in" in " ".join(str(solve("pca", x=[[1, 5], [2, 5], [4, 5]])).split())


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        ([[1, 1], [1, 1]], "2 samples that differ"),
        ([1, 2, 3], "2 features"),
        ([[1, 0], [-1, 0], [0, 1], [0, -1]], "variances are equal"),
        ([[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0]], "variances are equal"),
    ],
)
def test_a_refusal_names_its_cause(x, cause):
    with pytest.raises(InputError, match=cause):
        solve("pca", x=x)
