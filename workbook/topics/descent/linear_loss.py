"""The squared loss of a linear model, and its gradient."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, Name, Product, Series, Tuple, as_expr, point, total
from workbook.maths.values import plain
from workbook.topics.descent.step import FACTOR_ADDED, FACTOR_LOST, Objective
from workbook.topics.regression.loss_forms import Loss

SAMPLE, COUNT, X, Y = Name("j"), Name("m"), Name("x"), Name("y")


class Model(Frozen):
    """A linear model's formulas. Several weights are numbered, and the intercept is number 0."""

    symbol: Name
    features: int
    intercept: bool
    loss: Loss

    @property
    def weights(self) -> tuple[Name, ...]:
        numbers = range(0 if self.intercept else 1, self.features + 1)
        return (self.symbol,) if len(numbers) == 1 else tuple(map(self.symbol.at, numbers))

    def inputs(self, sample: Expr | None) -> list[Name]:
        """Returns the names of one sample's features, or with None those of any input."""
        if self.features == 1:
            return [X.at(sample) if sample else X]
        numbers = map(as_expr, range(1, self.features + 1))
        return [X.at(Tuple((sample, number)) if sample else number) for number in numbers]

    def prediction(self, sample: Expr | None) -> Expr:
        weights = self.weights
        terms = [weight * x for weight, x in zip(weights[self.intercept :], self.inputs(sample), strict=True)]
        return total([*weights[: self.intercept], *terms])

    def residual(self, sample: Expr) -> Expr:
        return self.prediction(sample) - Y.at(sample)

    def sample_loss(self) -> Expr:
        square = self.residual(SAMPLE) ** 2
        return as_expr(1) / 2 * square if self.loss.halved else square

    def total_loss(self) -> Expr:
        squares = Series(self.residual(SAMPLE) ** 2, SAMPLE, as_expr(1), COUNT)
        if self.loss.averaged:
            return 1 / (2 * COUNT if self.loss.halved else COUNT) * squares
        return as_expr(1) / 2 * squares if self.loss.halved else squares

    def sample_gradient(self, sample: Expr, predicted: Name | None = None) -> Expr:
        factor, direction = self.loss.factor, point([*[as_expr(1)] * self.intercept, *self.inputs(sample)])
        residual = predicted - Y.at(sample) if predicted else self.residual(sample)
        return Product((*([as_expr(factor)] if factor != 1 else []), residual, direction))

    @property
    def factor_mistake(self) -> str:
        return FACTOR_ADDED if self.loss.halved else FACTOR_LOST

    def objective(self, rows: Sequence[Sequence[Fraction]], targets: Sequence[Fraction]) -> Objective:
        names, gradients, wrong = _formulas(self, len(rows))
        values = (plain(value) for row, target in zip(rows, targets, strict=True) for value in (*row, target))
        return Objective(self.weights, gradients, wrong, dict(zip(names, values, strict=True)))


@lru_cache(maxsize=64)
def _formulas(model: Model, count: int) -> tuple[list[Name], list[Expr], list[dict[str, Expr]]]:
    """Returns the names of the data, and each sample's gradient: the right one, and that with the other factor."""
    samples = [as_expr(number) for number in range(1, count + 1)]
    other = replace(model, loss=replace(model.loss, halved=not model.loss.halved))
    names = [name for sample in samples for name in (*model.inputs(sample), Y.at(sample))]
    wrong = [{model.factor_mistake: other.sample_gradient(sample)} for sample in samples]
    return names, list(map(model.sample_gradient, samples)), wrong
