"""What the questions and keys of fitted models have in common."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from workbook.exercise.lines import Line
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Chain, DataFile, Inline, Link, Phrase, listing, phrase
from workbook.exercise.weights import weight_name
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Name
from workbook.maths.rounding import as_printed, significant, write_exact, write_rounded
from workbook.maths.values import as_fraction
from workbook.topics.regression.data_code import code_for
from workbook.topics.regression.data_keys import Source
from workbook.topics.regression.data_study import Fitted, Study, shortened

COUNT = Name("n")
_DIGITS, _SOUND_DIGITS = 20, 40
# Rounding one weight may move a prediction by this share of the targets' range.
_UNNOTICED = Fraction(1, 1000)


def weight_letter(settings: Settings) -> Name:
    return weight_name(settings, ("X", "x", "y", "m", "n", "d", "D", "J", "T", "lambda"))


def introduce(working: Working, source: Source, study: Study) -> None:
    working.question.add(DataFile(study.file_name, study.content, phrase("data.file", name=study.file_name)))
    features = listing(feature.name for feature in study.features)
    working.question.say("data.columns", count=len(study.target.units), target=study.target.name, features=features)
    if source.test_size:
        size = write_exact(source.test_size)
        working.question.say("data.split", size=size, seed=source.split_seed, count=len(study.split.test))
    else:
        working.question.say("data.no-split")


def describe(fit: Fitted) -> list[Phrase]:
    """Returns the sentences that fix a model, with every convention."""
    model = fit.model
    said = [phrase("data.powers", degree=model.degree) if model.degree > 1 else phrase("data.linear")]
    said.append(phrase("data.with-intercept" if model.intercept else "data.without-intercept"))
    said += [phrase("data.standardize")] * model.standardize
    if model.ridge or model.lasso:
        said.append(phrase("data.ridge" if model.ridge else "data.lasso", size=write_exact(model.ridge or model.lasso)))
        said += [phrase("data.free-intercept")] * model.intercept
    else:
        said.append(phrase("data.least-squares"))
    if run := fit.run:
        plan = run.schedule
        method = phrase(f"data.{plan.method}")
        said.append(phrase("data.descent", method=method, rate=write_exact(plan.rate), count=run.epochs))
        said.append(phrase(f"data.order-{plan.method}", seed=plan.seed, size=plan.batch(len(fit.problem.rows))))
    return said


def term_names(fit: Fitted) -> list[Inline]:
    terms = (phrase("data.power", name=x.name, power=power) if power > 1 else x.name for x, power in fit.terms)
    return [*[phrase("data.intercept")] * fit.model.intercept, *terms]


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


def as_answer(value: Fraction, *, exact: bool) -> Answer:
    """Returns a fraction only if it is the true value, and not one that was cut short."""
    return value if not value or (exact and value.denominator < 10**30) else significant(value, _DIGITS)


def mean_line(name: Name, summed: Name, whole: Fraction, fit: Fitted, **options: Any) -> Line:
    """Returns the line that divides a sum of errors by n. `whole` is that sum before it was cut short."""
    exact = not fit.run and shortened(whole) == whole
    return Line(name, summed / COUNT, as_answer=lambda mean: as_answer(Fraction(mean), exact=exact), **options)


def show_code(working: Working, source: Source, study: Study, fits: Sequence[Fitted]) -> None:
    # A note on the working would be lost if it came last, after the code.
    if working.used_long_operands:
        working.remarks.say("rounding.long-operands")
        working.remarks.close()
        working.used_long_operands = False
    working.remarks.say("data.code")
    working.remarks.add(code_for(source, study, fits))
