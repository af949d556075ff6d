"""Classifies one sample by naive Bayes."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from math import prod
from random import Random

from workbook.errors import InputError
from workbook.exercise import labels, readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Inline, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, Product, as_expr, product_of, total
from workbook.maths.rounding import write_exact
from workbook.topics.classification.categories import Categories, draw_table, read_row, require_table
from workbook.topics.classification.decisions import as_class, in_one_line, is_tied, predicted, ranked

_JOINT, _POSTERIOR = Name("s"), Name("p")
_NO_PRIOR, _ALL_ROWS = "prior-forgotten", "share-of-all-rows"
_TOP_ONLY, _UNSCALED = "smoothed-top-only", "joint-as-posterior"


@dataclass(frozen=True, kw_only=True)
class Keys(Categories):
    query: tuple[str, ...] = key(read_row, "The categories of the sample to classify.")
    smoothing: Fraction = key(readers.Number(least=0, most=100), "Added to each count, but not in priors.", Fraction(0))

    @property
    def tallies(self) -> list[tuple[int, list[tuple[int, int]]]]:
        """Each class's size and, for each feature, its rows that match the query and the number of values."""
        found = [(self.counts(i, self.query[i]), len(set(column))) for i, column in enumerate(self.columns)]
        return [(self.y.count(label), [(n[c], v) for n, v in found]) for c, label in enumerate(self.classes)]


def settle(asked: Keys) -> Keys:
    require_table(asked)
    if is_drawn(asked.query):
        return asked
    if (width := len(asked.names or asked.query) if is_drawn(asked.x) else len(asked.x[0])) != len(asked.query):
        raise InputError(f"`query` has {len(asked.query)} entries, but there are {width} features.")
    for i, column in enumerate([] if is_drawn(asked.x) else asked.columns):
        labels.distinct((*column, asked.query[i]), "x` with `query")
        if asked.query[i] not in column and not asked.smoothing:
            raise InputError(f"no row has `{asked.query[i]}` as feature {i + 1}. Change `query`, or give `smoothing`.")
    if not (is_drawn(asked.x) or is_drawn(asked.y) or any(_joints(asked))):
        raise InputError("each class gives `query` a probability of 0, so there is no posterior. Give `smoothing`.")
    return asked


def _joints(given: Keys) -> list[Fraction]:
    extra = given.smoothing
    return [Fraction(size) * prod((n + extra) / (size + extra * v) for n, v in found) for size, found in given.tallies]


def draw(asked: Keys, random: Random) -> Keys | None:
    given = draw_table(asked, random, () if is_drawn(asked.query) else asked.query)
    given = fill(given, query=tuple(random.choice(column) for column in given.columns))
    *_, second, best = sorted(_joints(given))
    # A 0 would leave no posterior to work out, but a given table may allow nothing else.
    return given if best > second * Fraction(11, 10) and (second or not is_drawn(asked.x)) else None


def _shares(size: int, found: list[tuple[int, int]], above: Fraction, below: Fraction) -> tuple[Expr, ...]:
    """Returns each conditional probability, with this smoothing of its count and of its denominator."""
    tops = (n + write_exact(above) if above else as_expr(n) for n, _ in found)
    added = (as_expr(v) if below == 1 else Product((write_exact(below), as_expr(v)), "×") for _, v in found)
    return tuple(top / (size + more if below else size) for top, more in zip(tops, added, strict=True))


def calculate(given: Keys, settings: Settings) -> Lines:
    extra, rows, classes, posteriors = given.smoothing, len(given.y), given.classes, []
    joints, names = ([name.at(c + 1) for c in range(len(classes))] for name in (_JOINT, _POSTERIOR))
    for c, (size, found) in enumerate(given.tallies):
        prior, shares = as_expr(size) / rows, _shares(size, found, extra, extra)
        factors = {_NO_PRIOR: shares, _ALL_ROWS: (prior, *_shares(rows, found, extra, extra))}
        factors |= {_TOP_ONLY: (prior, *_shares(size, found, extra, Fraction(0)))} if extra else {}
        wrong = {mistake: product_of(one, "×") for mistake, one in factors.items()}
        what = phrase("naive-bayes.joint", label=as_class(classes[c]))
        yield Line(joints[c], Product((prior, *shares), "×"), wrong=wrong, answer=("joint", c), prompt=what, about=what)
    for c, joint in enumerate(joints):
        what, wrong = phrase("naive-bayes.posterior", label=as_class(classes[c])), {_UNSCALED: joint}
        line = Line(names[c], joint / total([*joints]), wrong=wrong, answer=("posteriors", c), prompt=what, about=what)
        posteriors.append((yield line))
    order, because = ranked(names, posteriors, ">")
    yield predicted(classes, order[0], because, tied=is_tied(because))


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    *results, last = lines.results
    assert isinstance(last.line, Found)
    classes, tallies, extra = list(map(as_class, given.classes)), given.tallies, write_exact(given.smoothing)
    pairs = zip(given.features, given.worded(given.query), strict=True)
    query = [working.phrase("has", feature=feature, value=value) for feature, value in pairs]
    working.question.say("question")
    working.question.add(given.table(given.features))
    working.question.say("find", query=listing(query, conjoined=False))
    working.question.say("smoothed" if given.smoothing else "unsmoothed", extra=extra)
    working.question.say("categories.tie", classes=listing(classes, conjoined=False))
    lines.ask_rounding()
    working.steps.say("count")
    counted = zip(classes, tallies, strict=True)
    rows: list[list[Inline]] = [[c, size, *(n for n, _ in found)] for c, (size, found) in counted]
    working.steps.table([phrase("categories.class"), working.phrase("rows"), *query], rows)
    named = (working.phrase("for", name=one.lead, label=c) for one, c in zip(results, classes, strict=False))
    working.steps.say("multiply", names=listing(named))
    if given.smoothing:
        working.steps.say("values", extra=extra, values=listing(v for _, v in tallies[0][1]))
    lines.show(*results[: len(classes)])
    working.steps.say("divide")
    lines.show(*results[len(classes) :])
    working.steps.say("tied" if is_tied(last.line.because) else "largest", label=as_class(last.value))
    working.steps.show(in_one_line(working, last.line.because))
    working.remarks.say("meaning" if all(one.value for one in results) else "zero")


KIND = Kind(
    name="naive-bayes",
    summary="Classify a sample by naive Bayes, from a table of categories.",
    example='x = [["a", "u"], ["a", "v"], ["b", "u"], ["b", "v"], ["a", "u"]]\ny = [1, 1, 1, 0, 0]\nquery = ["a", "u"]',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(_NO_PRIOR, _ALL_ROWS, _TOP_ONLY, _UNSCALED),
)
