"""Finds the points of a ROC curve, and the area under it."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, for_each, sum_over
from workbook.exercise.samples import SAMPLE_HEADING, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Inline, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Matrix, Name, as_expr, call, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import column
from workbook.topics.classification.figures import roc_figure

_C, _S, _X, _Y, _J, _P, _N, _Q = map(Name, "csxyjPNQ")
_TP, _FP, _TPR, _FPR, _AUC = map(Name, ("TP", "FP", "TPR", "FPR", "AUC"))


@dataclass(frozen=True, kw_only=True)
class Keys:
    actual: tuple[int, ...] = key(
        readers.list_of(readers.whole(0, 1), limits.ROC_SAMPLES, least=2), "Each sample's class. 1 is positive."
    )
    scores: tuple[Fraction, ...] = key(
        readers.list_of(readers.number, limits.ROC_SAMPLES, least=2), "Each sample's score. Higher means positive."
    )

    @property
    def thresholds(self) -> list[Expr]:
        return list(map(write_exact, sorted(set(self.scores), reverse=True)))


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.actual) and len(set(asked.actual)) == 1:
        raise InputError(f"`actual` has no sample of class {1 - asked.actual[0]}, and a ROC curve needs both.")
    sample_count(asked, "actual", "scores")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    count = sample_count(asked, "actual", "scores") or 7
    steps = 20 if count < 15 else 100
    scores = tuple(Fraction(step, steps) for step in random.sample(range(1, steps), count))
    given = fill(asked, actual=tuple(random.sample([j % 2 for j in range(count)], count)), scores=scores)
    samples = list(zip(given.actual, given.scores, strict=True))
    wins = [(high > low) - (high < low) for a, high in samples if a for b, low in samples if not b]
    # Better than guessing but not perfect, wherever there are enough samples and scores for that.
    return given if 0 < sum(wins) < len(wins) or len(wins) < 3 or len(set(given.scores)) < 3 else None


def calculate(given: Keys, settings: Settings) -> Lines:
    n, c, count = len(given.actual), _C.at(_J), len(given.thresholds)
    yield Given(_C, column(given.actual))
    yield Given(_S, column(given.scores))
    # Each is 1 where the score reaches the threshold, and else 0.
    reaches = [call("sign", call("sign", _S.at(_J) - threshold) + 1) for threshold in given.thresholds]
    for size, hits, rate, member in ((_N, _FP, _FPR, 1 - c), (_P, _TP, _TPR, c)):
        yield Line(size, sum_over(member, _J, n), numbered=False)
        yield Line(hits, Matrix(tuple((sum_over(member * one, _J, n),) for one in reaches)), numbered=False)
        wrong, about = {"rate-of-all-samples": hits.at(_J) / n}, phrase(f"roc.about-{rate.text.lower()}")
        yield for_each(rate, hits.at(_J) / size, _J, count, wrong=wrong, about=about)
    rows = ((as_expr(0), as_expr(0)), *((_FPR.at(j), _TPR.at(j)) for j in range(1, count + 1)))
    names = {letter.at(j): letter.at(j) for j in range(count + 1) for letter in (_X, _Y)}
    wrong = {"roc-axes-swapped": Matrix(tuple(row[::-1] for row in rows))}
    points = yield Line(_Q, Matrix(rows), wrong=wrong, answer="points", entries=names, numbered=False)
    moves = [j for j in range(1, count + 1) if points.rows[j][0] != points.rows[j - 1][0]] or [count]
    doubled = [(_X.at(j) - _X.at(j - 1)) * (_Y.at(j - 1) + _Y.at(j)) for j in moves]
    wrong = {"trapezoid-not-halved": total(doubled)}
    yield Line(_AUC, total([one / 2 for one in doubled]), wrong=wrong, answer="auc", about=phrase("roc.about-auc"))


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    say = working.phrase
    working.question.say("question", Q=_Q)
    lines.ask_rounding()
    working.question.numbered(
        [SAMPLE_HEADING, say("class"), say("score")], zip(given.actual, given.scores, strict=True)
    )
    working.steps.say("count", positives=lines.stated(lines[_P]), negatives=lines.stated(lines[_N]))

    def share(hits: int, size: Name) -> Inline:
        link = working.as_result(Fraction(hits, lines[size].value)).link()
        return working.claim(write_exact(hits) / write_exact(lines[size].value), link)

    counts = zip(given.thresholds, *(map(int, lines[name].value.entries) for name in (_FP, _TP)), strict=True)
    header: list[Inline] = [say("threshold"), _FP, _TP]
    header += working.notation(_FPR, "=", _FP / _N), working.notation(_TPR, "=", _TP / _P)
    working.steps.table(header, ([cut, fp, tp, share(fp, _N), share(tp, _P)] for cut, fp, tp in counts))
    working.steps.say("area")
    working.steps.show(lines.chain(lines[_AUC], named=False, in_stages=True))
    working.remarks.say("meaning")
    working.figure(working.remarks, lambda: roc_figure(lines[_Q].value.rows))


KIND = Kind(
    name="roc",
    summary="Find the points of a ROC curve, and the area under it.",
    example="actual = [1, 0, 1, 1, 0]\nscores = [0.9, 0.7, 0.6, 0.4, 0.2]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=("rate-of-all-samples", "roc-axes-swapped", "trapezoid-not-halved"),
)
