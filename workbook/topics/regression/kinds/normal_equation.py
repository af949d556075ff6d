"""Fits a linear model by the normal equation, in exact fractions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import lcm
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.earlier_answers import their_numbers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.quantity import Quantity, fits
from workbook.exercise.steps import Answer, Chain, Inline, Link, Relation
from workbook.exercise.weights import weight_name
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths import matrix_arithmetic as ops
from workbook.maths.expr import Expr, Name, Product, as_expr, point, total, transpose
from workbook.maths.linear_equations import dot
from workbook.maths.rounding import (
    as_printed,
    places_to_show,
    write_each,
    write_exact,
    write_fraction,
    write_significant,
)
from workbook.maths.values import Array, Exact, column, matrix, plain
from workbook.topics.matrices.operation_lines import DETERMINANT_FORGOTTEN
from workbook.topics.matrices.working import Scaled, product_sides, show_inverse, show_product, stated_matrix
from workbook.topics.matrices.writing import as_matrix, times
from workbook.topics.regression.least_squares import (
    ONES_FORGOTTEN,
    Column,
    NormalSystem,
    normal_system,
    require_enough_samples,
)
from workbook.topics.regression.least_squares_draw import Wanted, draw_data
from workbook.topics.regression.line_figure import fitted_line_figure

Samples = tuple[Fraction, ...] | tuple[tuple[Fraction, ...], ...]
_X, _Y, _D, _LAMBDA, _R, _FEATURE, _J = map(Name, ("X", "y", "D", "lambda", "r", "x", "j"))
_PREDICTED = Name("y", accent="hat")
_TAKEN = ("X", "x", "y", "r", "j", "D", "I", "T", "lambda")
_SPARE_SAMPLES = 2
# Weights are asked for rounded from this denominator up. With a part as long as the second, they are only shown so.
_AWKWARD_DENOMINATOR, _LONGEST_FRACTION = 1000, 10**9
_MOST_EXACT_PLACES = 4
_MOST_RESIDUALS_ASKED, _MOST_TERMS_IN_A_CELL = 8, 3


def _flat_if_single(rows: Sequence[Sequence[Exact]]) -> Samples:
    if len(rows[0]) == 1:
        return tuple(Fraction(row[0]) for row in rows)
    return tuple(tuple(map(Fraction, row)) for row in rows)


_read_rows = readers.rows(limits.SAMPLES_BY_HAND, limits.FEATURES_BY_HAND)


@readers.reads(_read_rows)
def _read_samples(raw: object) -> Samples:
    return _flat_if_single(_read_rows(raw))


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Samples = key(_read_samples, "The features: a list, or a row for each sample.")
    y: tuple[Fraction, ...] = key(readers.list_of(readers.number, limits.SAMPLES_BY_HAND), "Each sample's target.")
    intercept: bool = key(readers.flag, "Whether the model has a constant term.", True)
    ridge: Fraction = key(readers.not_negative, "The ridge penalty λ, which spares the intercept.", Fraction(0))
    samples: int | None = key(
        readers.whole(1, limits.SAMPLES_BY_HAND), "How many samples, else two more than the weights.", None, steers=True
    )
    features: int | None = key(
        readers.whole(1, limits.FEATURES_BY_HAND), "How many features, else one.", None, steers=True
    )

    @property
    def columns(self) -> tuple[Column, ...]:
        return tuple(zip(*(row if isinstance(row, tuple) else (row,) for row in self.x), strict=True))

    @property
    def wanted(self) -> Wanted:
        columns, targets = None if is_drawn(self.x) else self.columns, None if is_drawn(self.y) else self.y
        features = len(columns) if columns else self.features or 1
        fixed = len(columns[0]) if columns else len(targets) if targets else self.samples
        samples = fixed or features + self.intercept + _SPARE_SAMPLES
        return Wanted(samples, features, self.intercept, self.ridge, columns, targets)


def settle(asked: Keys) -> Keys:
    wanted = asked.wanted
    if wanted.targets and len(wanted.targets) != wanted.samples:
        raise InputError(
            f"`x` has {_counted(wanted.samples, 'sample')}, but `y` has {_counted(len(wanted.targets), 'value')}. "
            "Give one value of `y` for each entry or row of `x`."
        )
    for name, steered, found in (
        ("sample", asked.samples, wanted.samples),
        ("feature", asked.features, wanted.features),
    ):
        if steered not in (None, found):
            source = "x" if wanted.columns else "y"
            raise InputError(
                f"`{name}s` is {steered}, but `{source}` has {_counted(found, name)}. Leave `{name}s` out."
            )
    _require_workable(wanted)
    if not asked.ridge:
        require_enough_samples(wanted.samples, wanted.weights)
    if wanted.columns:
        names = ["`x`"] if wanted.features == 1 else [f"column {k + 1} of `x`" for k in range(wanted.features)]
        system = normal_system(wanted.columns, [0] * wanted.samples, intercept=asked.intercept, ridge=asked.ridge)
        system.require_one_solution(names)
    return asked


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _require_workable(wanted: Wanted) -> None:
    """The exact weights take about twice the digits of all the columns together, and the judge multiplies them."""
    bits = 0
    for values in (*(wanted.columns or ()), wanted.targets or [1], *[[wanted.ridge]] * wanted.weights):
        bits += (max(abs(v.numerator) for v in values) * lcm(*(v.denominator for v in values))).bit_length()
    if 20 * bits > limits.JUDGE_BITS:
        raise InputError("`x`, `y` and `ridge` have too many digits to be worked in exact fractions. Round them.")


def draw(asked: Keys, random: Random) -> Keys | None:
    if (data := draw_data(asked.wanted, random)) is None:
        return None
    return fill(asked, x=_flat_if_single(list(zip(*data.columns, strict=True))), y=tuple(map(Fraction, data.targets)))


class _Model(Frozen):
    """`inputs` has the feature that each weight multiplies, and None for the intercept."""

    theta: Name
    names: tuple[Name, ...]
    inputs: tuple[Name | None, ...]
    weights: tuple[Fraction, ...]
    in_decimals: bool

    @property
    def formula(self) -> Expr:
        return total([name * x if x else name for name, x in zip(self.names, self.inputs, strict=True)])

    @property
    def write(self) -> Callable[[Exact], Expr]:
        return write_exact if self.in_decimals else write_fraction

    @property
    def is_short(self) -> bool:
        is_plain = self.in_decimals or all(weight.denominator < _AWKWARD_DENOMINATOR for weight in self.weights)
        return is_plain and self.can_be_shown

    @property
    def can_be_shown(self) -> bool:
        return all(max(abs(weight.numerator), weight.denominator) < _LONGEST_FRACTION for weight in self.weights)


def work(given: Keys, working: Working) -> Answers:
    *columns, targets = (list(map(plain, values)) for values in (*given.columns, given.y))
    system = normal_system(columns, targets, intercept=given.intercept, ridge=given.ridge)
    model = _model(working, system, [*columns, targets])
    design = ops.transpose(matrix([*[[1] * len(targets)] * given.intercept, *columns]))
    _ask(working, given, model)

    working.mean(_X, design)
    working.mean(_Y, column(targets))
    working.steps.heading("set-up")
    working.steps.say("design-with-ones" if given.intercept else "design", X=_X, y=_Y)
    working.steps.show(stated_matrix(working, _X, design), stated_matrix(working, _Y, column(targets)))
    working.mean(model.theta, column(model.weights) if len(model.weights) > 1 else model.weights[0])
    coefficients = _form_equations(working, system, design, column(targets), model.theta)
    working.steps.heading("invert")
    inverse = show_inverse(working, coefficients, system.coefficients, ops.inverse(system.coefficients))
    _find_weights(working, model, coefficients**-1 * transpose(_X) * _Y, inverse, column(system.moments))
    _state_model(working, model)
    residuals = _tabulate_residuals(working, model, design, targets)

    statement = working.claim(model.theta, *_weights(working, model, flat=True))
    weights = _bare_if_single(model.weights)
    working.part("theta", model.theta, statement, weights, WeightsAnswer(intercept=given.intercept))
    working.mean(_R, _X * model.theta - _Y)
    if len(residuals) <= _MOST_RESIDUALS_ASKED:
        working.part("residuals", _R, _stated(working, model, _R, residuals), _bare_if_single(residuals))
    if not given.ridge and any(residuals):
        working.remarks.say("check", X=_X, zero=working.claim(transpose(_X) * _R, as_expr(0)))
    if len(columns) == 1:
        line = model.weights[0] if given.intercept else 0, model.weights[-1]
        working.figure(working.remarks, lambda: fitted_line_figure((_FEATURE, _Y), columns[0], targets, *line))
    return {"theta": model.weights, "residuals": residuals}


def rework(given: Keys, attempt: Attempt) -> Answer | None:
    system = normal_system(given.columns, given.y, intercept=given.intercept, ridge=given.ridge)
    weights: Sequence[Fraction] | None
    if attempt.part and (weights := their_numbers(attempt, 0)):
        # Both mistakes are made on the way to the weights. With no slope, there is nothing left to multiply.
        is_trivial = not any(weights[given.intercept :]) and tuple(weights) != system.solve()
        if attempt.mistake or is_trivial or len(weights) != len(system.moments):
            return None
    elif not (weights := system.mistaken(attempt.mistake) if attempt.mistake else system.solve()):
        return None
    if not attempt.part:
        return _bare_if_single(weights)
    rows = zip(*[[1] * len(given.y)] * given.intercept, *given.columns, strict=True)
    return _bare_if_single([dot(weights, row) - target for row, target in zip(rows, given.y, strict=True)])


def _model(working: Working, system: NormalSystem, data: Sequence[Column]) -> _Model:
    theta, weights = weight_name(working.settings, _TAKEN), system.solve()
    count = len(weights) - system.intercept
    features = [_FEATURE] if count == 1 else [_FEATURE.at(k + 1) for k in range(count)]
    names = [theta] if len(weights) == 1 else [theta.at(k) for k in range(not system.intercept, count + 1)]
    # Data in decimals get a model in decimals, where that is exact.
    values = [value for entries in data for value in entries]
    has_decimals = any(value.denominator > 1 for value in values)
    in_decimals = has_decimals and all(fits(value, _MOST_EXACT_PLACES) for value in (*values, *weights))
    return _Model(theta, tuple(names), (*[None] * system.intercept, *features), weights, in_decimals)


def _ask(working: Working, given: Keys, model: _Model) -> None:
    question, features = working.question, [x for x in model.inputs if x]
    question.say("question", model=working.notation(_PREDICTED, "=", model.formula), count=len(given.y))
    if given.ridge:
        working.title = working.phrase("title-ridge")
        penalty = _LAMBDA * total([name**2 for name, x in zip(model.names, model.inputs, strict=True) if x])
        question.say("penalty", ridge=working.given(_LAMBDA, given.ridge), penalty=penalty)
    samples = enumerate(zip(*given.columns, given.y, strict=True), 1)
    question.table([working.phrase("sample"), *features, _Y], ([j, *map(write_exact, row)] for j, row in samples))
    weights = model.theta if len(model.names) == 1 else working.notation(model.theta, "=", point(model.names))
    question.say("find", weights=weights)
    if len(given.y) <= _MOST_RESIDUALS_ASKED:
        question.say("find-residuals", residual=working.notation(_R.at(_J), "=", _PREDICTED.at(_J) - _Y.at(_J)))
        working.aids.table(
            _residual_header(working), ([j, None, write_exact(y), None] for j, y in enumerate(given.y, 1))
        )
    exactly = "exact-decimals" if model.in_decimals else "exactly"
    question.say(exactly if model.is_short else "rounded", count=working.settings.decimals)


def _form_equations(working: Working, system: NormalSystem, design: Array, targets: Array, theta: Name) -> Expr:
    """Returns the matrix on the left of the normal equation."""
    steps, gram, moments = working.steps, transpose(_X) * _X, transpose(_X) * _Y
    is_number, unit = len(system.moments) == 1, _D if system.intercept else Name("I")
    left = gram + (_LAMBDA if is_number else _LAMBDA * unit) if system.ridge else gram
    working.mean(_D, system.penalised)
    steps.say("equation-ridge" if system.ridge else "equation", equation=working.claim(left * theta, moments))
    if system.ridge and not is_number:
        steps.say("spared" if system.intercept else "all-penalised", matrix=unit)
    steps.heading("products")
    steps.say("row-by-column")
    show_product(working, gram, ops.transpose(design), design, system.gram, symmetric=True)
    if system.ridge:
        steps.say("add-penalty")
        stated = stated_matrix(working, left, system.coefficients)
        if not is_number and len(system.moments) <= _MOST_TERMS_IN_A_CELL:
            added = write_each(system.gram) + write_each(system.penalised.map(lambda entry: entry * system.ridge))
            stated = working.claim(left, added, *stated.links)
        steps.show(stated)
    steps.say("right-side")
    show_product(working, moments, ops.transpose(design), targets, column(system.moments))
    return left


def _find_weights(working: Working, model: _Model, formula: Expr, inverse: Scaled | None, moments: Array) -> None:
    working.steps.heading("weights")
    arithmetic: list[Expr] = []
    if inverse:
        product = as_matrix(ops.multiply(inverse.inner, moments))
        arithmetic = [times(inverse.factor, side) for side in product_sides(inverse.inner, moments, product)]
    if inverse and (inverse.factor == 1 or len(model.weights) == 1):
        arithmetic.pop()
    working.steps.show(working.claim(model.theta, formula, *arithmetic, *_weights(working, model, flat=False)))


def _weights(working: Working, model: _Model, *, flat: bool) -> list[Link]:
    """Weights that are asked for rounded are first given exactly, if that fits on the page."""
    weights = replace(column(model.weights), flat=flat)
    exact = Link("=", write_each(weights if len(model.weights) > 1 else model.weights[0], write_fraction))
    return [exact] * (model.can_be_shown and not model.is_short) + [_link(working, model, weights)]


def _state_model(working: Working, model: _Model) -> None:
    places, terms = working.settings.decimals, []
    shown = (
        model.weights
        if model.is_short
        else [as_printed(weight, places_to_show(weight, places)) for weight in model.weights]
    )
    for weight, x in zip(shown, model.inputs, strict=True):
        size = model.write(abs(weight)) if model.is_short else write_significant(abs(weight), places)
        term = size if x is None else x if abs(weight) == 1 else size * x
        terms += [-term if weight < 0 else term] * (weight != 0)
    fitted = working.claim(_PREDICTED, total(terms or [as_expr(0)]))
    meanings = {_PREDICTED: model.formula, **dict(zip(model.names, shown, strict=True))}
    working.steps.heading("model")
    working.steps.say(
        "fitted" if model.is_short else "fitted-rounded", model=replace(fitted, scope=fitted.scope.extended(meanings))
    )


def _tabulate_residuals(working: Working, model: _Model, design: Array, targets: Column) -> list[Exact]:
    rows, residuals = [], []
    for j, (row, target) in enumerate(zip(design.rows, targets, strict=True), 1):
        predicted = dot(model.weights, row)
        residuals.append(predicted - target)
        prediction = _cell(working, model, _prediction(model, row), predicted)
        residual = _cell(working, model, model.write(predicted) - write_exact(target), residuals[-1])
        rows.append((j, prediction, write_exact(target), residual))
    working.steps.say("residuals")
    working.steps.table(_residual_header(working), rows)
    if not any(residuals):
        working.steps.say("perfect")
    return residuals


def _residual_header(working: Working) -> list[Inline]:
    return [working.phrase("sample"), _PREDICTED.at(_J), _Y.at(_J), _R.at(_J)]


def _prediction(model: _Model, row: Sequence[Exact]) -> Expr:
    terms = []
    for weight, x, value in zip(model.weights, model.inputs, row, strict=True):
        size = model.write(abs(weight))
        term = Product((size, write_exact(value)), "×") if x else size
        terms += [-term if weight < 0 else term] * (weight != 0)
    return total(terms or [as_expr(0)])


def _cell(working: Working, model: _Model, arithmetic: Expr, value: Exact) -> Chain:
    """Shows the arithmetic where it is short and says something. It is judged either way."""
    result = _link(working, model, column([value]))
    shown = model.is_short and len(model.weights) <= _MOST_TERMS_IN_A_CELL and arithmetic != result.side
    return replace(working.claim(arithmetic, result), bare=not shown)


def _link(working: Working, model: _Model, values: Array) -> Link:
    """Returns `= values`, or `≈ values` rounded when the model's fractions are awkward."""
    places, value = working.settings.decimals, values.entries[0] if values.shape == (1, 1) else values
    if model.is_short:
        return Link("=", write_each(value, model.write))
    relation: Relation = "=" if Quantity(value, places).fits_places else "≈"
    return Link(relation, write_each(value, lambda entry: write_significant(entry, places)))


def _stated(working: Working, model: _Model, name: Name, values: Sequence[Exact]) -> Chain:
    return working.claim(name, _link(working, model, replace(column(values), flat=True)))


def _bare_if_single(values: Sequence[Exact]) -> Exact | Sequence[Exact]:
    return values[0] if len(values) == 1 else values


KIND = Kind(
    name="normal-equation",
    summary="Fit a linear model by the normal equation, in exact fractions.",
    example="x = [1, 2, 3]\ny = [2, 3, 7]",
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=(DETERMINANT_FORGOTTEN, ONES_FORGOTTEN),
)
