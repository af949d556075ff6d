"""Counts a classifier's outcomes, and measures it by accuracy, precision, recall and F1."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import labels
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, sum_over
from workbook.exercise.samples import SAMPLE_HEADING, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, as_expr, total
from workbook.maths.values import column

_TP, _FP, _FN, _TN, _A, _P, _R, _Y, _J = map(Name, ("TP", "FP", "FN", "TN", "A", "P", "R", "y", "j"))
_F1, _GUESS = Name("F").at(1), Name("y", accent="hat")
# By whether a sample is positive, and whether it is predicted so.
_OUTCOMES = {(True, True): _TP, (False, True): _FP, (True, False): _FN, (False, False): _TN}
_read_labels = labels.Labels(limits.SAMPLES_BY_HAND)


@dataclass(frozen=True, kw_only=True)
class Keys:
    actual: tuple[str, ...] = key(_read_labels, "Each sample's true class.")
    predicted: tuple[str, ...] = key(_read_labels, "Each sample's predicted class.")
    positive: str = key(labels.label, "The positive class. Every other is negative.", "1")
    negative: str = key(labels.label, "The other class in a draw, if no given list has one.", "0", steers=True)

    @property
    def lists(self) -> list[tuple[str, ...]]:
        return [values for values in (self.actual, self.predicted) if not is_drawn(values)]

    @property
    def outcomes(self) -> list[Name]:
        return [_OUTCOMES[a == self.positive, b == self.positive] for a, b in zip(*self.lists, strict=True)]


def settle(asked: Keys) -> Keys:
    sample_count(asked, "actual", "predicted")
    classes = labels.distinct((one for values in asked.lists for one in values), "actual` or `predicted")
    if classes and asked.positive not in classes:
        raise InputError(f"no sample has the positive class `{asked.positive}`. Set `positive` to one of the labels.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    positive, known = asked.positive, asked.lists[0] if asked.lists else ()
    negative = next(one for one in (*known, asked.negative, "0", "1") if one != positive)
    known = known or tuple(random.choices((positive, negative), k=10))
    other = tuple((negative if one == positive else positive) if random.random() < 0.3 else one for one in known)
    given = fill(asked, actual=other, predicted=other if asked.lists else known)
    tp, fp, fn, tn = map(given.outcomes.count, _OUTCOMES.values())
    # Equal measures would let a wrong formula give the right answer.
    is_telling = min(tp, fp, fn, tn) and len({tp / (tp + fp), tp / (tp + fn), (tp + tn) / len(known)}) == 3
    return given if is_telling or (asked.lists and tp) else None


def calculate(given: Keys, settings: Settings) -> Lines:
    for name, values in zip((_Y, _GUESS), given.lists, strict=True):
        yield Given(name, column(int(one == given.positive) for one in values))
    y, guess, counts = _Y.at(_J), _GUESS.at(_J), list[Any]()
    terms = {_TP: y * guess, _FP: (1 - y) * guess, _FN: y * (1 - guess), _TN: (1 - y) * (1 - guess)}
    sums = {name: sum_over(term, _J, len(given.actual)) for name, term in terms.items()}
    for place, (name, formula) in enumerate(sums.items()):
        wrong = {"false-counts-swapped": sums[_FN if name == _FP else _FP]} if name in (_FP, _FN) else {}
        counts.append((yield Line(name, formula, wrong=wrong, answer=("counts", place), numbered=False)))
    tp, fp, fn, _ = counts
    everything, precision, recall, zero = total(list(sums)), _TP / (_TP + _FP), _TP / (_TP + _FN), as_expr(0)

    def measure(name: Name, word: str, formula: Expr | None, wrong: dict[str, Expr]) -> Line:
        about, say = phrase(f"confusion.about-{word}"), word if formula else f"no-{word}"
        return Line(name, formula or zero, say, wrong=wrong if formula else {}, answer=word, about=about)

    yield measure(_A, "accuracy", (_TP + _TN) / everything, {"true-negatives-left-out": _TP / everything})
    p = yield measure(_P, "precision", precision if tp + fp else None, {"precision-recall-swapped": recall})
    r = yield measure(_R, "recall", recall if tp + fn else None, {"precision-recall-swapped": precision})
    yield measure(_F1, "f1", 2 * _P * _R / (_P + _R) if p + r else None, {"f1-as-plain-mean": (_P + _R) / 2})


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    say = working.phrase
    working.question.say("question", positive=given.positive, A=_A, P=_P, R=_R, F=_F1)
    if not lines[_TP].value:
        working.question.say("convention")
    lines.ask_rounding()
    header = [SAMPLE_HEADING, say("actual"), say("predicted")]
    working.question.numbered(header, zip(*given.lists, strict=True))

    working.steps.say("outcomes")
    working.steps.numbered([*header, say("outcome")], zip(*given.lists, given.outcomes, strict=True))
    working.steps.say("count")
    tp, fp, fn, tn = (lines.stated(lines[name]) for name in _OUTCOMES.values())
    header = [say("class"), say("predicted-positive"), say("predicted-negative")]
    working.steps.table(header, [[say("positive"), tp, fn], [say("negative"), fp, tn]])
    lines.show(*(lines[name] for name in (_A, _P, _R, _F1)))
    working.remarks.say("meaning")


KIND = Kind(
    name="confusion",
    summary="Count a classifier's outcomes, and find its accuracy, precision, recall and F1.",
    example="actual = [1, 1, 1, 1, 0, 0, 0]\npredicted = [1, 1, 0, 0, 1, 0, 0]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=("false-counts-swapped", "true-negatives-left-out", "precision-recall-swapped", "f1-as-plain-mean"),
)
