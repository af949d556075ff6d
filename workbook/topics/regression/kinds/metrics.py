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
from workbook.exercise.lines import Given, Line, Lines, for_each, sum_over
from workbook.exercise.mistakes import NEGATIVE_SQUARE, ROOT_FORGOTTEN, SIGNS_KEPT, signed_squares
from workbook.exercise.roots import exact_root
from workbook.exercise.samples import SAMPLE_HEADING, read_values, require_addable, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, call, total
from workbook.maths.values import Exact, column

_Y, _R, _J, _SSE, _MSE, _RMSE, _MAE = map(Name, ("y", "r", "j", "SSE", "MSE", "RMSE", "MAE"))
_PREDICTED, _SIZES, _SQUARES = Name("y", accent="hat"), Name("sizes"), Name("squares")
_DRAWN_SAMPLES = 5


@dataclass(frozen=True, kw_only=True)
class Keys:
    actual: tuple[Fraction, ...] = key(read_values, "Each sample's true value.")
    predicted: tuple[Fraction, ...] = key(read_values, "Each sample's prediction.")
    samples: int | None = key(
        readers.whole(2, limits.SAMPLES_BY_HAND), "How many samples, else five.", None, steers=True
    )
    outlier: bool = key(readers.flag, "Whether one drawn error is far larger than the rest.", False, steers=True)


def _count(asked: Keys) -> int:
    return sample_count(asked, "actual", "predicted", steered="samples") or _DRAWN_SAMPLES


def settle(asked: Keys) -> Keys:
    if _count(asked) < 3 and asked.outlier:
        raise InputError("an outlier needs 3 samples or more. Add samples, or leave `outlier` out.")
    require_addable(value for values in (asked.actual, asked.predicted) if not is_drawn(values) for value in values)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    count = _count(asked)
    errors: list[Exact] = random.choices((-2, -1, 1, 2) if asked.outlier else (-4, -3, -2, -1, 1, 2, 3, 4), k=count)
    if asked.outlier:
        errors[random.randrange(count)] = random.choice((-1, 1)) * random.randint(10, 15)
    # Errors of one size make RMSE equal MAE, and errors of one sign hide a forgotten absolute value.
    if count > 1 and (len(set(map(abs, errors))) == 1 or min(errors) * max(errors) > 0):
        return None
    # An MSE of 1 is its own root.
    if (_outlier_in(errors) is not None) != asked.outlier or sum(r * r for r in errors) == count:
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


def _outlier_in(errors: Sequence[Exact]) -> int | None:
    """Returns the number of the sample whose error is at least four times any other, among three or more."""
    *rest, (worst, sample) = sorted((max(r, -r), j) for j, r in enumerate(errors, 1))
    return sample if len(rest) > 1 and worst and worst >= 4 * rest[-1][0] else None


def calculate(given: Keys, settings: Settings) -> Lines:
    m, r = len(given.actual), _R.at(_J)

    def mean(summed: Expr) -> Expr:
        return summed / m if m > 1 else summed

    yield Given(_Y, column(given.actual))
    yield Given(_PREDICTED, column(given.predicted))
    errors = yield for_each(_R, _PREDICTED.at(_J) - _Y.at(_J), _J, m, "errors", numbered=False)

    wrong = {NEGATIVE_SQUARE: signed_squares(errors.entries)}
    yield Line(_SSE, sum_over(r**2, _J, m), "sse", wrong=wrong, answer="sse", about=phrase("metrics.about-sse"))
    mse = yield Line(_MSE, mean(_SSE), phrase("metrics.mse", count=m), answer="mse", about=phrase("metrics.about-mse"))
    yield Line(
        _RMSE,
        call("sqrt", _MSE),
        "rmse",
        wrong={ROOT_FORGOTTEN: _MSE},
        answer="rmse",
        about=phrase("metrics.about-rmse"),
        # A 0 or a 1 is its own root, which leaves no work to reward.
        trivial=mse in (0, 1),
        as_answer=exact_root(mse),
    )
    wrong = {SIGNS_KEPT: mean(sum_over(r, _J, m))}
    yield Line(
        _MAE, mean(sum_over(call("abs", r), _J, m)), "mae", wrong=wrong, answer="mae", about=phrase("metrics.about-mae")
    )

    # Marking stops at the last part, so what only the key shows comes after it.
    yield for_each(_SIZES, call("abs", r), _J, m, lead=call("abs", _R), numbered=False)
    yield for_each(_SQUARES, r**2, _J, m, lead=_R**2, numbered=False)
    if sample := _outlier_in(errors.entries):
        others = [_R.at(j) for j in range(1, m + 1) if j != sample]
        yield Line(_RMSE.at(0), call("sqrt", total([r**2 for r in others]) / (m - 1)), numbered=False)
        yield Line(_MAE.at(0), total([call("abs", r) for r in others]) / (m - 1), numbered=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    y, predicted, r = _Y.at(_J), _PREDICTED.at(_J), _R.at(_J)
    error = working.notation(r, "=", predicted - y)
    working.question.say("question", y=y, predicted=predicted, error=error, count=working.settings.decimals)
    working.question.numbered([SAMPLE_HEADING, y, predicted], zip(given.actual, given.predicted, strict=True))
    working.aids.numbered([SAMPLE_HEADING, r, call("abs", r), r**2], [[None] * 3] * len(given.actual))
    lines.show(*(lines[name] for name in (_R, _SIZES, _SQUARES, _SSE, _MSE, _RMSE, _MAE)))

    if outlier := _outlier_in(lines[_R].value.entries):
        rmse, mae = _RMSE.at(0), _MAE.at(0)
        working.remarks.say("outlier", sample=outlier, rmse=rmse, mae=mae)
        working.remarks.show(*(lines.chain(lines[name], named=False, in_stages=True) for name in (rmse, mae)))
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
