import numpy as np
import pytest
from sklearn import metrics

from workbook import solve
from workbook.errors import InputError


@pytest.mark.parametrize("logits", [[-2.85, 0.86, 0.28], [300, 299, -200], [-1000, 0, 1000]])
def test_softmax_agrees_with_numpy_however_large_the_logits(logits):
    answers, logs = solve("softmax", logits=logits, label=3).answers, logits - np.logaddexp.reduce(logits)
    assert np.allclose(np.array(answers["probabilities"], float), np.exp(logs))
    assert np.allclose(np.array(answers["gradient"], float), np.exp(logs) - [0, 0, 1])
    assert float(answers["loss"]) == pytest.approx(-logs[2])


@pytest.mark.parametrize(("actual", "predicted"), [("aaaabbc", "aabcacc"), ("aab", "bbb"), ("bbb", "abb")])
def test_confusion_agrees_with_scikit_learn(actual, predicted):
    answers = solve("confusion", actual=list(actual), predicted=list(predicted), positive="a").answers
    y, guess = ([one == "a" for one in labels] for labels in (actual, predicted))
    (tn, fp), (fn, tp) = metrics.confusion_matrix(y, guess)
    assert list(answers["counts"]) == [tp, fp, fn, tn]
    scores = metrics.precision_recall_fscore_support(y, guess, average="binary", zero_division=0)[:3]
    found = [float(answers[name]) for name in ("accuracy", "precision", "recall", "f1")]
    assert np.allclose(found, [metrics.accuracy_score(y, guess), *scores])


@pytest.mark.parametrize("scores", [[0.9, 0.7, 0.6, 0.4, -2], [3, 3, 1, 2, 2], [1] * 5])
def test_roc_agrees_with_scikit_learn_even_at_ties(scores):
    answers = solve("roc", actual=(actual := [1, 0, 1, 1, 0]), scores=scores).answers
    rates = metrics.roc_curve(actual, scores, drop_intermediate=False)[:2]
    assert np.allclose(np.array(answers["points"], float), np.column_stack(rates))
    assert float(answers["auc"]) == pytest.approx(metrics.roc_auc_score(actual, scores))


@pytest.mark.parametrize(
    ("kind", "keys", "cause"),
    [
        ("softmax", {"logits": [1, 2], "label": 3}, "only 2 classes"),
        ("confusion", {"actual": ["ill"], "predicted": ["well"]}, "positive class `1`"),
        ("confusion", {"actual": ["ill"], "predicted": ["Ill"], "positive": "ill"}, "Spell them alike"),
        ("confusion", {"actual": [1], "predicted": [1, 0]}, "`predicted` has 2"),
        ("roc", {"actual": [1, 1]}, "no sample of class 0"),
        ("roc", {"actual": [1, 0], "scores": [1, 2, 3]}, "`scores` has 3"),
    ],
)
def test_a_refusal_names_the_cause(kind, keys, cause):
    with pytest.raises(InputError, match=cause):
        solve(kind, **keys)
