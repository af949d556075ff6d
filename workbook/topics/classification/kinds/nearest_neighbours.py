"""Classifies one point by the vote of its k nearest neighbours."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import labels, readers
from workbook.exercise.grids import Rows
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Line, Lines
from workbook.exercise.samples import SAMPLE_HEADING, read_rows, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Inline, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, as_expr, point
from workbook.maths.rounding import write_exact
from workbook.topics.classification import neighbourhood
from workbook.topics.classification.decisions import as_class, in_one_line, is_tied, predicted, ranked, require_classes
from workbook.topics.classification.figures import neighbours_figure
from workbook.topics.classification.neighbourhood import MISTAKES, distance, wrong_distances

_D, _X, _Q, _J, _K = map(Name, "dxqjk")


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Rows = key(read_rows, "Each sample's features, as a row.")
    y: tuple[str, ...] = key(labels.Labels(limits.SAMPLES_BY_HAND, 2), "Each sample's class.")
    query: tuple[Fraction, ...] = key(readers.list_of(readers.number, limits.FEATURES_BY_HAND), "The new point.")
    k: int = key(readers.whole(1, limits.SAMPLES_BY_HAND), "How many neighbours vote.")
    p: int = key(readers.whole(1, limits.NORM_ORDER), "The distance: 1 is Manhattan, and 2 is Euclidean.", 2)


def settle(asked: Keys) -> Keys:
    require_classes(asked)
    neighbourhood.require_measurable(asked.x, asked.query, asked.p)
    if (count := sample_count(asked, "x", "y")) and not is_drawn(asked.k) and asked.k > count:
        raise InputError(f"`k` is {asked.k}, but there are only {count} samples.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    x, y, query, k = neighbourhood.drawn(asked.x, asked.y, asked.query, asked.k, random)
    sizes = neighbourhood.powers(x, query, asked.p)
    order = sorted(range(len(x)), key=sizes.__getitem__)
    votes = [count for _, count in Counter(y[j] for j in order[:k]).most_common()]
    has_tie = (k < len(x) and sizes[order[k - 1]] == sizes[order[k]]) or votes[1:2] == votes[:1]
    # Where all the neighbours agree, there is no vote to count.
    is_dull = is_drawn(asked.x) and (not all(sizes) or (k > 2 and len(votes) == 1))
    is_unfit = has_tie or is_dull or neighbourhood.too_close(sizes, asked.p)
    return None if is_unfit else fill(asked, x=x, y=y, query=query, k=k)


def calculate(given: Keys, settings: Settings) -> Lines:
    names, values, classes = [_D.at(j + 1) for j in range(len(given.x))], [], sorted(set(given.y))
    for j, row in enumerate(given.x):
        gaps = [write_exact(a) - write_exact(b) for a, b in zip(row, given.query, strict=True)]
        wrong, about = wrong_distances(gaps, given.p), phrase("nearest-neighbours.about", sample=j + 1)
        line = Line(names[j], distance(gaps, given.p), wrong=wrong, answer=("distances", j), about=about)
        values.append((yield line))
    order, because = ranked(names, values, "<")
    votes = [sum(given.y[j] == label for j in order[: given.k]) for label in classes]
    places, counted = ranked(list(map(as_expr, votes)), votes, ">")
    yield predicted(classes, places[0], because + counted, tied=is_tied(because, given.k) or is_tied(counted))


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    *results, last = lines.results
    order, because = ranked([one.lead for one in results], [one.value for one in results], "<")
    k, near, numbers = given.k, order[: given.k], range(1, len(given.query) + 1)
    votes = Counter(given.y[j] for j in near).most_common()
    query = working.notation(_Q, "=", point(list(map(write_exact, given.query))))
    rule = working.notation(_D, "=", distance([_X.at(i) - _Q.at(i) for i in numbers], given.p))
    working.question.say("question")
    header: list[Inline] = [SAMPLE_HEADING, *map(_X.at, numbers), phrase("categories.class")]
    working.question.numbered(header, ([*row, as_class(label)] for row, label in zip(given.x, given.y, strict=True)))
    metric = working.phrase({1: "manhattan", 2: "euclidean"}.get(given.p, "minkowski"), p=given.p)
    working.question.say("find", query=query, metric=metric, each=_D.at(_J), j=_J, k=working.given(_K, k))
    if is_tied(because, k):
        working.question.say("tie")
    # To state the rule only where the vote ties would give the class away.
    if k % 2 == 0 or (k > 1 and len(set(given.y)) > 2):
        working.question.say("categories.tie", classes=listing(map(as_class, sorted(set(given.y))), conjoined=False))
    lines.ask_rounding()
    working.steps.say("distances", rule=rule)
    lines.show(*results)
    working.steps.say("order")
    working.steps.show(in_one_line(working, because[:k]))
    voters = listing(working.phrase("voter", sample=j + 1, label=as_class(given.y[j])) for j in near)
    tally = listing(working.phrase("votes", count=count, label=as_class(label)) for label, count in votes)
    working.steps.say("vote", count=k, voters=voters, tally=tally, label=as_class(last.value))
    if votes[1:] and votes[0][1] == votes[1][1]:
        working.steps.say("categories.tied")
    working.figure(working.steps, lambda: neighbours_figure(given.x, given.y, given.query, near, given.p))
    is_outvoted = given.y[near[0]] != last.value and not is_tied(because)
    working.remarks.say("outvoted" if is_outvoted else "meaning", label=as_class(given.y[near[0]]))


KIND = Kind(
    name="nearest-neighbours",
    summary="Classify a point by the vote of its k nearest neighbours.",
    example='x = [[1, 1], [2, 4], [4, 2], [6, 5], [7, 3]]\ny = ["A", "A", "B", "B", "B"]\nquery = [3, 2]\nk = 3',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
)
