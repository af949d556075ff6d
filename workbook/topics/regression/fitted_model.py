"""Writes the weights of an exact fit, the model that they make, and its residuals: exactly, while that is short."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial

from workbook.exercise.quantity import Quantity, fits
from workbook.exercise.samples import SAMPLE_HEADING
from workbook.exercise.steps import Chain, Inline, Link, Relation
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, Name, Product, total
from workbook.maths.polynomials import combination
from workbook.maths.rounding import (
    as_printed,
    places_to_show,
    write_each,
    write_exact,
    write_fraction,
    write_significant,
)
from workbook.maths.values import Array, Exact, bare, column

_Y, _R, _FEATURE, _J = map(Name, "yrxj")
_PREDICTED = Name("y", accent="hat")
# Weights are asked for rounded from this denominator up. With a part as long as the second, they are only shown so.
_AWKWARD_DENOMINATOR, _LONGEST_FRACTION = 1000, 10**9
_MOST_EXACT_PLACES = 4
_MOST_TERMS_IN_A_CELL = 3


class FittedModel(Frozen):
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

    def shown(self, places: int) -> list[Fraction]:
        return [w if self.is_short else Fraction(as_printed(w, places_to_show(w, places))) for w in self.weights]

    def written(self, places: int) -> Expr:
        """Returns the formula with the weights in it."""
        write = self.write if self.is_short else partial(write_significant, places=places)
        return combination(self.shown(places), self.inputs, write)


def fitted_model(theta: Name, weights: Sequence[Exact], data: Sequence[Exact], *, intercept: bool) -> FittedModel:
    count = len(weights) - intercept
    features = [_FEATURE] if count == 1 else [_FEATURE.at(k + 1) for k in range(count)]
    names = [theta] if len(weights) == 1 else [theta.at(k) for k in range(not intercept, count + 1)]
    # Data in decimals get a model in decimals, where that is exact.
    has_decimals = any(value.denominator > 1 for value in data)
    in_decimals = has_decimals and all(fits(value, _MOST_EXACT_PLACES) for value in (*data, *weights))
    return FittedModel(
        theta, tuple(names), (*[None] * intercept, *features), tuple(map(Fraction, weights)), in_decimals
    )


def weight_links(working: Working, model: FittedModel, *, flat: bool) -> list[Link]:
    """Weights that are asked for rounded are first given exactly, if that fits on the page."""
    weights = replace(column(model.weights), flat=flat)
    exact = Link("=", write_each(weights if len(model.weights) > 1 else model.weights[0], write_fraction))
    return [exact] * (model.can_be_shown and not model.is_short) + [link_to(working, model, weights)]


def state_model(working: Working, model: FittedModel) -> Chain:
    places = working.settings.decimals
    fitted = working.claim(_PREDICTED, model.written(places))
    meanings = {_PREDICTED: model.formula, **dict(zip(model.names, model.shown(places), strict=True))}
    fitted = replace(fitted, scope=fitted.scope.extended(meanings))
    working.steps.heading("model")
    working.steps.say("fitted" if model.is_short else "fitted-rounded", model=fitted)
    return fitted


def tabulate_residuals(
    working: Working,
    model: FittedModel,
    design: Sequence[Sequence[Exact]],
    predictions: Sequence[Exact],
    targets: Sequence[Exact],
    residuals: Sequence[Exact],
) -> None:
    rows = []
    for j, (row, predicted, target, r) in enumerate(zip(design, predictions, targets, residuals, strict=True), 1):
        prediction = _cell(working, model, _prediction(model, row), predicted)
        residual = _cell(working, model, model.write(predicted) - write_exact(target), r)
        rows.append((j, prediction, write_exact(target), residual))
    working.steps.say("residuals")
    working.steps.table(residual_header(), rows)
    if not any(residuals):
        working.steps.say("perfect")


def residual_header() -> list[Inline]:
    return [SAMPLE_HEADING, _PREDICTED.at(_J), _Y.at(_J), _R.at(_J)]


def _prediction(model: FittedModel, row: Sequence[Exact]) -> Expr:
    terms = []
    for weight, x, value in zip(model.weights, model.inputs, row, strict=True):
        size = model.write(abs(weight))
        term = Product((size, write_exact(value)), "×") if x else size
        terms += [-term if weight < 0 else term] * (weight != 0)
    return total(terms)


def _cell(working: Working, model: FittedModel, arithmetic: Expr, value: Exact) -> Chain:
    """Shows the arithmetic where it is short and says something. It is judged either way."""
    result = link_to(working, model, column([value]))
    shown = model.is_short and len(model.weights) <= _MOST_TERMS_IN_A_CELL and arithmetic != result.side
    return replace(working.claim(arithmetic, result), bare=not shown)


def link_to(working: Working, model: FittedModel, values: Array) -> Link:
    """Returns `= values`, or `≈ values` rounded when the model's fractions are awkward."""
    places, value = working.settings.decimals, bare(values)
    if model.is_short:
        return Link("=", write_each(value, model.write))
    relation: Relation = "=" if Quantity(value, places).fits_places else "≈"
    return Link(relation, write_each(value, lambda entry: write_significant(entry, places)))
