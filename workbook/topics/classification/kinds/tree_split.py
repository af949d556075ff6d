"""Chooses a decision tree's first split."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random

from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import LabelAnswer, NumberAnswer
from workbook.exercise.keys import is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, as_expr, total
from workbook.topics.classification.categories import Categories, draw_table, require_table
from workbook.topics.classification.decisions import as_class, comparable, in_one_line, is_tied, ranked
from workbook.topics.classification.figures import split_figure
from workbook.topics.classification.impurity import NATURAL_LOG, PURITY, impurity, rough_gain

_GAIN, _SPREAD, _RATIO, _BEST = map(Name, ("g", "s", "r", "best"))
_UNWEIGHTED, _NOT_SUBTRACTED = "branches-unweighted", "gain-not-subtracted"


@dataclass(frozen=True, kw_only=True)
class Keys(Categories):
    criterion: str = key(readers.one_of("entropy", "gain-ratio", "gini"), "What a split is scored by.", "entropy")

    def branches(self, feature: int) -> dict[str, list[int]]:
        return {value: self.counts(feature, value) for value in dict.fromkeys(self.columns[feature])}


def settle(asked: Keys) -> Keys:
    require_table(asked)
    for number, column in enumerate([] if is_drawn(asked.x) else asked.columns, 1):
        if asked.criterion == "gain-ratio" and len(set(column)) == 1:
            raise InputError(f"feature {number} is `{column[0]}` in every row, so it has no gain ratio. Leave it out.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    given = draw_table(asked, random)
    gains = [rough_gain(list(given.branches(i).values()), given.criterion) for i in range(len(given.x[0]))]
    *_, second, best = sorted([0, *gains])
    # A gain near 0 would be lost in the rounding of the entropies that it is the difference of.
    return given if best - second > 0.02 and (min(gains) > 0.01 or not is_drawn(asked.x) or asked.names) else None


def calculate(given: Keys, settings: Settings) -> Lines:
    gini, scores, names = given.criterion == "gini", [], []
    whole, after = Name("G" if gini else "H"), Name("G" if gini else "H", accent="bar")
    formula, wrong = impurity([given.y.count(label) for label in given.classes], gini=gini)
    bits = NumberAnswer(unit=None if gini else "bits")
    yield Line(whole, formula, f"whole-{given.criterion}", wrong=wrong, answer="impurity", type=bits)
    for i in range(1, len(given.x[0]) + 1):
        branches = list(given.branches(i - 1).values())
        parts = [whole.at(j).numbered(i) for j in range(1, len(branches) + 1)]
        for name, counts in zip(parts, branches, strict=True):
            formula, wrong = impurity(counts, gini=gini)
            yield Line(name, formula, wrong=wrong)
        sizes = list(map(sum, branches))
        weighted = total([as_expr(size) / len(given.y) * name for size, name in zip(sizes, parts, strict=True)])
        yield Line(after.at(i), weighted, wrong={_UNWEIGHTED: total([*parts]) / len(parts)} if parts[1:] else None)
        name, formula, wrong = _GAIN.at(i), whole - after.at(i), {_NOT_SUBTRACTED: after.at(i)}
        if given.criterion == "gain-ratio":
            yield Line(name, formula, wrong=wrong, keeps_small=False)
            yield Line(_SPREAD.at(i), impurity(sizes, gini=False)[0])
            name, formula, wrong = _RATIO.at(i), name / _SPREAD.at(i), {}
        names.append(name)
        unit = bits if given.criterion == "entropy" else None
        scores.append((yield Line(name, formula, wrong=wrong, answer=("scores", i - 1), type=unit, keeps_small=False)))
    order, because = ranked(names, scores, ">")
    form, prompt, tied = LabelAnswer(tuple(map(str, range(1, i + 1)))), phrase("tree-split.best"), is_tied(because)
    yield Found(_BEST, str(order[0] + 1), because=because, answer="best", prompt=prompt, type=form, trivial=tied)
    return {"best": order[0] + 1}


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    whole, *rest, last = lines.results
    assert isinstance(last.line, Found)
    because, best, features = last.line.because, int(last.value) - 1, given.features
    scores = [one for one in rest if isinstance(one.line, Line) and one.line.answer]
    numbered = [working.phrase("numbered", number=i, name=name) for i, name in enumerate(features, 1)]
    working.question.say("question")
    working.question.add(given.table(numbered if given.names else features))
    working.question.say(given.criterion, whole=whole.lead, score=scores[0].line.name.at(Name("i")))
    if because:
        working.question.say("tie")
    if working.settings.rounding == "carried":
        working.question.say("carried", count=working.settings.decimals)
    else:
        lines.ask_rounding()
    lines.show(whole)
    for i, score in enumerate(scores):
        own, rest = rest[: rest.index(score) + 1], rest[rest.index(score) + 1 :]
        branches = given.branches(i)
        working.steps.heading("feature-named" if given.names else "feature", number=i + 1, name=features[i])
        working.steps.say(f"branches-{given.criterion}" if i == 0 else "again")
        rows = zip(given.worded(list(branches)), branches.values(), own, strict=False)
        header = [features[i], *map(as_class, given.classes), working.phrase(f"measure-{given.criterion}")]
        working.steps.table(header, ([value, *counts, one.lead] for value, counts, one in rows))
        lines.show(*own)
    working.steps.say("tied" if is_tied(because) else "largest" if because else "only", feature=features[best])
    if because:
        working.steps.show(in_one_line(working, because))
    working.figure(working.steps, lambda: split_figure(given, best, given.branches(best)))
    lines.state("best", working.phrase("chosen", number=best + 1))
    working.remarks.say("meaning" if comparable(scores[best].value) > 0 else "no-gain")


KIND = Kind(
    name="tree-split",
    summary="Choose a decision tree's first split by information gain, gain ratio or the Gini index.",
    example='x = [["a", "u"], ["a", "v"], ["b", "u"], ["b", "v"], ["b", "u"]]\ny = ["yes", "yes", "yes", "no", "no"]',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(NATURAL_LOG, PURITY, _UNWEIGHTED, _NOT_SUBTRACTED),
    carries=True,
)
