"""What the questions and keys of fitted models have in common."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from workbook.exercise.lines import Line
from workbook.exercise.steps import Answer, Chain, DataFile, Inline, Link, listing, phrase
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Name
from workbook.maths.rounding import as_printed, significant, write_exact, write_rounded
from workbook.maths.values import as_fraction
from workbook.topics.regression.data_code import code_for
from workbook.topics.regression.data_keys import Source
from workbook.topics.regression.data_models import feature_letter
from workbook.topics.regression.data_study import Fitted, Study, shortened
from workbook.topics.regression.dataset import Variable

COUNT = Name("n")
_DIGITS, _SOUND_DIGITS = 20, 40
# Rounding one weight may move a prediction by this share of the targets' range.
_UNNOTICED = Fraction(1, 1000)


def introduce(working: Working, source: Source, study: Study) -> None:
    working.question.add(DataFile(study.file_name, study.content, phrase("data.file", name=study.file_name)))
    features = listing(_with_letter(x, feature_letter(study, x)) for x in study.features)
    target = _with_letter(study.target, Name("y"))
    working.question.say("data.columns", count=len(study.target.units), target=target, features=features)
    if source.test_size:
        size = write_exact(source.test_size)
        working.question.say("data.split", size=size, seed=source.split_seed, count=len(study.split.test))
    else:
        working.question.say("data.no-split")


def _with_letter(column: Variable, letter: Name) -> Inline:
    if letter == Name(column.name):
        return letter
    return phrase("data.lettered", name=column.name, letter=letter)


def cut_short(value: Fraction, *, exact: bool) -> Fraction:
    """Drops digits that are never printed. A descent's value is not `exact`, and its last digits would hide a tie."""
    return shortened(value) if exact else Fraction(significant(shortened(value), _SOUND_DIGITS))


def stated(working: Working, name: Name, value: Fraction, *, bare: bool = True, exact: bool = True) -> Chain:
    """Gives a name its value, and states it."""
    working.hold(name, cut_short(value, exact=exact))
    return hedged(working.stated(name, bare=bare), exact=exact)


def stated_weights(working: Working, names: Sequence[Name], fit: Fitted) -> list[Chain]:
    """Returns a table's cells. A weight has more places if its column is too large to rebuild the model without."""
    cells = [stated(working, *pair, exact=not fit.run) for pair in zip(names, fit.weights, strict=True)]
    # A descent's further digits are not confirmed.
    if fit.run:
        return cells
    target = fit.problem.target
    allowed = _UNNOTICED * Fraction(max(target.units) - min(target.units) or target.scale, target.scale)
    return list(map(_finer, cells, fit.weights, [allowed / reach for reach in fit.reaches]))


def _finer(cell: Chain, weight: Fraction, allowed: Fraction) -> Chain:
    printed = as_fraction(compute(cell.sides[-1]))
    places, allowed = cell.places, max(allowed, abs(weight) / 10**_SOUND_DIGITS)
    if abs(printed - weight) <= allowed:
        return cell
    while abs(as_printed(weight, places) - weight) > allowed:
        places += 1
    return replace(cell, links=(Link("≈", write_rounded(weight, places)),), places=places)


def note_finer_weights(working: Working, cells: Iterable[Chain]) -> None:
    if any(cell.places > working.settings.decimals for cell in cells):
        working.steps.say("data.finer-weights")


def hedged(chain: Chain, *, exact: bool) -> Chain:
    """A descent that ends at 2, as far as its digits go, has only come near 2. So its numbers all follow ≈."""
    links = (link if exact or link.side.names() else replace(link, relation="≈") for link in chain.links)
    return replace(chain, links=tuple(links))


def fit_answer(value: Fraction, *, exact: bool) -> Answer:
    """Returns a fraction only if it is the true value, and not one that was cut short."""
    return value if not value or (exact and value.denominator < 10**30) else significant(value, _DIGITS)


def mean_line(name: Name, summed: Name, whole: Fraction, fit: Fitted, **options: Any) -> Line:
    """Returns the line that divides a sum of errors by n. `whole` is that sum before it was cut short."""
    exact = not fit.run and shortened(whole) == whole
    return Line(name, summed / COUNT, as_answer=lambda mean: fit_answer(Fraction(mean), exact=exact), **options)


def show_code(working: Working, source: Source, study: Study, fits: Sequence[Fitted]) -> None:
    # A note on the working would be lost if it came last, after the code.
    if working.used_long_operands:
        working.remarks.say("rounding.long-operands")
        working.remarks.close()
        working.used_long_operands = False
    working.remarks.say("data.code")
    if any(fit.model.lasso for fit in fits):
        working.remarks.say("data.stops-short")
    working.remarks.add(code_for(source, study, fits))
