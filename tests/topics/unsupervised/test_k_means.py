from fractions import Fraction
from random import Random

import numpy
import pytest
from sklearn.cluster import KMeans

from workbook import solve
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.settings import Settings
from workbook.topics.unsupervised.kinds.k_means import KIND

PLAIN = Settings(figures=False)
# Li Hang's example 14.2.
BOOK = {"x": [[0, 2], [0, 0], [1, 0], [5, 0], [5, 2]], "centres": [[0, 2], [0, 0]]}


def answers(**keys):
    return KIND.solve(KIND.read(keys), PLAIN).answers


def test_the_books_example():
    assert answers(**BOOK) == {"clusters": [1, 2, 2, 2, 1], "centres": [[2.5, 2], [2, 0]]}


@pytest.mark.parametrize("keys", [{}, {"k": 3}, {"k": 5}, {"x": BOOK["x"]}, {"centres": [[0], [4]]}])
def test_draws_agree_with_scikit_learn(keys):
    given = KIND.complete(KIND.read(keys), Random(1))
    x, start = (numpy.array(rows, dtype=float) for rows in (given.x, given.centres))
    fitted, found = KMeans(len(start), init=start, n_init=1, tol=0).fit(x), KIND.solve(given, PLAIN).answers
    assert found["clusters"] == list(fitted.labels_ + 1)
    assert numpy.allclose(numpy.array(found["centres"], dtype=float), fitted.cluster_centers_)


def test_the_lower_centre_wins_a_tie():
    assert answers(x=[0, 1, 2], centres=[0, 2])["clusters"] == [1, 1, 2]


def test_an_empty_clusters_centre_stays():
    keys = {"x": [[0, 0], [2, 0]], "centres": [[0, 1], [9, 9]]}
    assert answers(**keys)["centres"] == [[1, 0], [9, 9]]
    assert "Cluster 2 is empty" in " ".join(str(solve("k-means", **keys)).split())


def test_the_centres_follow_from_a_students_clusters():
    given = KIND.read(BOOK)
    assert KIND.rework(given, Attempt(1, [[1, 1, 1, 2, 2]], PLAIN)) == [[Fraction(1, 3), Fraction(2, 3)], [5, 1]]
    assert KIND.rework(given, Attempt(1, [[0, 1, 1, 1, 0]], PLAIN)) is None


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"x": [1, 1, 1]}, "2 different points"),
        (BOOK | {"centres": [1, 2]}, "a row of `centres` has 1"),
        (BOOK | {"k": 3}, "needs 3"),
        (BOOK | {"centres": [[0, 0]]}, "from 2 to 5"),
    ],
)
def test_a_refusal_names_its_cause(keys, cause):
    with pytest.raises(InputError, match=cause):
        KIND.read(keys)
