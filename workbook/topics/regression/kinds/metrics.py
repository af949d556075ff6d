"""Measures predictions by SSE, MSE, RMSE and MAE."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, for_each
from workbook.exercise.roots import concluded
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Chain, Inline, Link, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, Series, as_expr, call
from workbook.maths.rounding import write_exact
from workbook.maths.values import Exact, column
from workbook.topics.regression.measures import (
    NEGATIVE_SQUARE,
    ROOT_FORGOTTEN,
    SIGNS_KEPT,
    losses_of,
    outlier_in,
    power_sum,
    require_addable,
    rmse_line,
    root_taken,
    signed_squares,
)

_Y, _R, _J, _SSE, _MSE, _RMSE, _MAE = map(Name, ("y", "r", "j", "SSE", "MSE", "RMSE", "MAE"))
_PREDICTED = Name("y", accent="hat")
_DRAWN_SAMPLES, _MOST_TERMS = 5, 12
_read_values = readers.list_of(readers.number, limits.SAMPLES_BY_HAND)


@dataclass(frozen=True, kw_only=True)
class Keys:
    actual: tuple[Fraction, ...] = key(_read_values, "Each sample's true value.")
    predicted: tuple[Fraction, ...] = key(_read_values, "Each sample's prediction.")
    samples: int | None = key(
        readers.whole(2, limits.SAMPLES_BY_HAND), "How many samples, else five.", None, steers=True
    )
    outlier: bool = key(readers.flag, "Whether one drawn error is far larger than the rest.", False, steers=True)

    @property
    def counts(self) -> dict[str, int]:
        lists = {"actual": self.actual, "predicted": self.predicted}
        return {name: len(values) for name, values in lists.items() if not is_drawn(values)}


def settle(asked: Keys) -> Keys:
    counts = asked.counts
    if len(set(counts.values())) > 1:
        raise InputError(
            f"`actual` has length {counts['actual']}, but `predicted` has length {counts['predicted']}. "
            "Give one prediction for each actual value."
        )
    for name, count in counts.items():
        if asked.samples not in (None, count):
            raise InputError(f"`samples` is {asked.samples}, but `{name}` has {count}. Leave `samples` out.")
    if asked.outlier and next(iter(counts.values()), asked.samples or _DRAWN_SAMPLES) < 3:
        raise InputError("an outlier needs 3 samples or more. Add samples, or leave `outlier` out.")
    require_addable(value for name in counts for value in getattr(asked, name))
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    count = next(iter(asked.counts.values()), asked.samples or _DRAWN_SAMPLES)
    errors: list[Exact] = random.choices((-2, -1, 1, 2) if asked.outlier else (-4, -3, -2, -1, 1, 2, 3, 4), k=count)
    if asked.outlier:
        errors[random.randrange(count)] = random.choice((-1, 1)) * random.randint(10, 15)
    # Errors of one size make RMSE equal MAE, and errors of one sign hide a forgotten absolute value.
    if count > 1 and (len(set(map(abs, errors))) == 1 or min(errors) * max(errors) > 0):
        return None
    # An MSE of 1 is its own root.
    if (outlier_in(errors) is not None) != asked.outlier or losses_of(errors).mse == 1:
        return None
    if not (is_drawn(asked.predicted) and is_drawn(asked.actual)):
        unit = _unit_of(asked.actual if is_drawn(asked.predicted) else asked.predicted)
        errors = [unit * error for error in errors]
    if is_drawn(asked.predicted):
        least = 16 if asked.outlier else 5
        given = fill(asked, actual=tuple(Fraction(random.randint(least, least + 20)) for _ in errors))
        return fill(given, predicted=tuple(y + r for y, r in zip(given.actual, errors, strict=True)))
    return fill(asked, actual=tuple(guess - r for guess, r in zip(asked.predicted, errors, strict=True)))


def _unit_of(values: Sequence[Fraction]) -> Fraction:
    """Errors are whole numbers, or tenths or less beside small decimals."""
    unit = Fraction(1)
    while any(value.denominator > 1 for value in values) and max(map(abs, values)) < 5 * unit:
        unit /= 10
    return unit


def calculate(given: Keys, settings: Settings) -> Lines:
    m = len(given.actual)
    yield Given(_Y, column(given.actual))
    yield Given(_PREDICTED, column(given.predicted))
    errors = yield for_each(_R, _PREDICTED.at(_J) - _Y.at(_J), _J, m, numbered=False)

    def added(term: Expr) -> Expr:
        return Series(term, _J, as_expr(1), as_expr(m))

    def mean(total: Expr) -> Expr:
        return total / m if m > 1 else total

    error, size = _R.at(_J), call("abs", _R.at(_J))
    yield Line(
        _SSE,
        added(error**2),
        wrong={NEGATIVE_SQUARE: signed_squares(errors.entries)},
        answer="sse",
        about=phrase("metrics.about-sse"),
    )
    mse = yield Line(_MSE, mean(_SSE), answer="mse", about=phrase("metrics.about-mse"))
    yield rmse_line(_RMSE, _MSE, mse, about=phrase("metrics.about-rmse"))
    yield Line(
        _MAE, mean(added(size)), wrong={SIGNS_KEPT: mean(added(error))}, answer="mae", about=phrase("metrics.about-mae")
    )
    return None


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    errors = lines[_R].value.entries
    _tabulate(working, given, errors)
    for name in (_SSE, _MSE, _RMSE, _MAE):
        working.steps.say(name.text.lower(), count=len(errors))
        working.steps.show(lines.chain(lines[name], in_stages=True))
    if (place := outlier_in(errors)) is not None:
        _remark_on_outlier(working, errors, place)


def _measured(working: Working, name: Name, sides: Sequence[Expr]) -> tuple[Chain, list[Link], Answer]:
    """Gives `name` the value of the last side. Returns its line, the links that state it, and the answer."""
    links, answer = concluded(sides[-1], working.settings.decimals)
    working.mean(name, compute(sides[-1]))
    return working.claim(name, *sides, *links), links, answer


def _tabulate(working: Working, given: Keys, errors: Sequence[Exact]) -> None:
    y, predicted, error = _Y.at(_J), _PREDICTED.at(_J), _R.at(_J)
    definition = working.notation(error, "=", predicted - y)
    working.question.say("question", y=y, predicted=predicted, error=definition, count=working.settings.decimals)
    header: list[Inline] = [working.phrase("sample"), y, predicted]
    pairs = [(write_exact(a), write_exact(b)) for a, b in zip(given.actual, given.predicted, strict=True)]
    working.question.table(header, ((j, *pair) for j, pair in enumerate(pairs, 1)))
    worked: list[Inline] = [error, call("abs", error), error**2]
    working.aids.table([header[0], *worked], ((j + 1, None, None, None) for j in range(len(pairs))))
    rows: list[list[Inline]] = []
    for j, ((truth, guess), r) in enumerate(zip(pairs, errors, strict=True), 1):
        size, square = working.claim(call("abs", write_exact(r)), write_exact(power_sum([r], 1))), write_exact(r * r)
        cells = (replace(chain, bare=True) for chain in (size, working.claim(write_exact(r) ** 2, square)))
        rows.append([j, truth, guess, working.claim(guess - truth, write_exact(r)), *cells])
    working.steps.say("errors")
    working.steps.table([*header, *worked], rows)


def _remark_on_outlier(working: Working, errors: list[Exact], place: int) -> None:
    rest = errors[:place] + errors[place + 1 :]
    rmse, mae, losses = _RMSE.at(0), _MAE.at(0), losses_of(rest)
    working.remarks.say("outlier", sample=place + 1, rmse=rmse, mae=mae)
    squares, sizes = (write_exact(power_sum(rest, p)) / len(rest) for p in (2, 1))
    working.remarks.show(
        _measured(working, rmse, [root_taken(squares, 2), root_taken(write_exact(losses.mse), 2)])[0],
        _measured(working, mae, [sizes, write_exact(losses.mae)])[0],
    )
    working.remarks.say("moved", comparison=working.claim(_RMSE - rmse, Link(">", _MAE - mae)))


KIND = Kind(
    name="metrics",
    summary="Measure predictions by SSE, MSE, RMSE and MAE.",
    example="actual = [3, 6, 9]\npredicted = [2, 4, 6]",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(ROOT_FORGOTTEN, SIGNS_KEPT, NEGATIVE_SQUARE),
)
