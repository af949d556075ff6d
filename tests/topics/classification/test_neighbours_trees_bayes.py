from collections import Counter
from fractions import Fraction
from random import Random

import numpy as np
import pytest
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import CategoricalNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import OrdinalEncoder

from workbook import solve
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt, numbers_in
from workbook.exercise.settings import Settings
from workbook.topics import find_kind

SETTINGS = Settings(figures=False)


def worked(name, seed=0, **keys):
    kind = find_kind(name)
    given = kind.complete(kind.read(keys), Random(seed))
    return given, kind.solve(given, SETTINGS)


def floats(answer):
    return [float(number) for number in numbers_in(answer)]


def said(solution):
    blocks = (*solution.question, *solution.remarks)
    return {sentence.key for block in blocks for sentence in getattr(block, "sentences", ())}


@pytest.mark.parametrize("keys", [{}, {"p": 1}, {"p": 3, "k": 5}, {"query": [1, 2, 3]}, {"y": list("abcabca")}])
@pytest.mark.parametrize("seed", range(3))
def test_neighbours_agree_with_scikit_learn(keys, seed):
    given, solution = worked("nearest-neighbours", seed, **keys)
    x, query = np.array(given.x, float), np.array(given.query, float)
    assert floats(solution.answers["distances"]) == pytest.approx(np.linalg.norm(x - query, given.p, axis=1))
    assert [solution.answers["label"]] == KNeighborsClassifier(given.k, p=given.p).fit(x, given.y).predict([query])
    assert "nearest-neighbours.tie" not in said(solution) and "categories.tied" not in repr(solution.steps)


@pytest.mark.parametrize(("k", "label", "rule"), [(1, "b", "nearest-neighbours.tie"), (2, "a", "categories.tie")])
def test_a_tie_among_neighbours_has_its_rule_stated(k, label, rule):
    _, solution = worked("nearest-neighbours", x=[[1, 1], [-1, 1], [5, 5]], y=["b", "a", "b"], query=[0, 0], k=k)
    assert solution.answers["label"] == label and rule in said(solution)


def test_the_vote_follows_a_students_own_distances():
    given, _ = worked("nearest-neighbours", x=[1, 5, 9], y=["a", "b", "b"], query=2, k=1)
    assert find_kind("nearest-neighbours").rework(given, Attempt(3, [4, 3, 7], SETTINGS)) == "b"
    assert find_kind("nearest-neighbours").rework(given, Attempt(3, [3, 3, 3], SETTINGS)) is None


@pytest.mark.parametrize("criterion", ["entropy", "gain-ratio"])
@pytest.mark.parametrize("seed", range(3))
def test_a_gain_is_the_mutual_information(criterion, seed):
    given, solution = worked("tree-split", seed, criterion=criterion)
    units = [np.log(2) if criterion == "entropy" else mutual_info_score(one, one) for one in given.columns]
    scores = np.array([mutual_info_score(column, given.y) for column in given.columns]) / units
    assert floats(solution.answers["scores"]) == pytest.approx(scores)
    assert solution.answers["best"] == scores.argmax() + 1


def test_gini_gains_worked_on_paper():
    x = [["a", "u"], ["a", "v"], ["b", "u"], ["b", "u"]]
    _, solution = worked("tree-split", x=x, y=[1, 1, 0, 0], criterion="gini")
    assert solution.answers == {"impurity": Fraction(1, 2), "scores": [Fraction(1, 2), Fraction(1, 6)], "best": 1}


def test_features_that_tell_nothing_tie_at_no_gain():
    _, solution = worked("tree-split", x=[["k", v] for v in "aaabbbbbbccc"], y=[1, 0, 0] * 4)
    assert floats(solution.answers["scores"]) == [0, 0] and solution.answers["best"] == 1
    assert {"tree-split.tie", "tree-split.no-gain"} <= said(solution)


@pytest.mark.parametrize("keys", [{"smoothing": 1}, {"smoothing": "0.5"}, {"smoothing": 1, "query": ["red", 3]}])
@pytest.mark.parametrize("seed", range(3))
def test_naive_bayes_agrees_with_scikit_learn(keys, seed):
    given, solution = worked("naive-bayes", seed, **keys)
    codes = OrdinalEncoder().fit(given.x)
    model = CategoricalNB(alpha=float(given.smoothing)).fit(codes.transform(given.x), given.y)
    query = codes.transform([given.query])
    assert floats(solution.answers["posteriors"]) == pytest.approx(model.predict_proba(query)[0])
    assert [solution.answers["label"]] == model.predict(query)
    assert min(Counter(given.y).values()) >= 3


@pytest.mark.parametrize(("second", "is_said"), [(2, True), (-1, False)])
def test_the_very_nearest_sample_is_named_only_if_no_other_is_as_near(second, is_said):
    _, solution = worked("nearest-neighbours", x=[[1], [second], [3], [9]], y=list("abba"), query=[0], k=3)
    assert ("nearest-neighbours.outvoted" in said(solution)) == is_said


def test_a_count_of_zero_is_remarked_on():
    _, solution = worked("naive-bayes", x=["a", "a", "b"], y=[1, 1, 0], query="a")
    assert solution.answers["joint"] == [0, Fraction(2, 3)] and "naive-bayes.zero" in said(solution)


@pytest.mark.parametrize(
    ("name", "keys", "cause"),
    [
        ("nearest-neighbours", {"x": [1, 2], "k": 3}, "only 2 samples"),
        ("nearest-neighbours", {"x": [1, 2], "query": [1, 2]}, "`query` has 2 entries"),
        ("nearest-neighbours", {"x": [1, 2], "y": [1, 2, 1]}, "`x` has 2 samples, but `y` has 3"),
        ("nearest-neighbours", {"x": [[100, 1], [100, 0]], "query": [0, 0], "p": 20}, "too little"),
        ("tree-split", {"y": ["a", "a"]}, "two classes"),
        ("tree-split", {"y": ["Yes", "yes", "no"]}, "Spell them alike"),
        ("tree-split", {"x": ["a", "a"], "criterion": "gain-ratio"}, "no gain ratio"),
        ("tree-split", {"x": [0.5, 1.5]}, "text or a whole number"),
        ("naive-bayes", {"x": ["a", "b"], "query": "c"}, "no row has `c`"),
        ("naive-bayes", {"x": [["a", "u"], ["b", "v"]], "y": [0, 1], "query": ["a", "v"]}, "probability of 0"),
    ],
)
def test_bad_input_is_refused_with_its_cause(name, keys, cause):
    with pytest.raises(InputError, match=cause):
        find_kind(name).read(keys)


@pytest.mark.parametrize("y", [["a", "a", "b", "b"], ["a", "b", "a", "b"]])
def test_a_question_does_not_show_whether_its_answer_is_a_tie(y):
    table = {"x": [["s", "u"], ["s", "v"], ["t", "u"], ["t", "u"]], "y": y}
    assert "If classes tie" in " ".join(str(solve("nearest-neighbours", x=[1, 2, 5, 6], y=y, query=[0], k=2)).split())
    assert "If classes tie" in " ".join(str(solve("naive-bayes", **table, query=["s", "u"])).split())
    assert "If features tie" in " ".join(str(solve("tree-split", **table)).split())
