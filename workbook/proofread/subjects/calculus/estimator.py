"""Finds the value of a side with integrals, bars, limits or infinite series, to about eight digits."""

import math
from collections.abc import Callable

from workbook.maths import expr
from workbook.maths.expr import INFINITY, Evaluated, Expr, Integral, Limit, Name, Neg, Series, ungrouped
from workbook.maths.failures import OutOfRange, Undecidable, Undefined
from workbook.maths.judge import approach, arrays, functions
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.judge.floats import REAL, Arithmetic, Curve, Formula, compiled, constant, kind_of
from workbook.maths.judge.scalars import Dual, as_real, multiply, parts
from workbook.maths.scope import Function
from workbook.maths.values import Scalar, Value, reals
from workbook.proofread.subjects.calculus.summation import add_up, integrate, smooth_slope

# A variable of integration or summation, with a cell that holds its value.
Cells = dict[Name, list[float]]
INFINITE = {INFINITY: math.inf, Neg(INFINITY): -math.inf}
# Odd and even, so that an alternating sign does not look still. The near steps are for eˣ and n!.
_FAR_STEPS, _NEAR_STEPS = (10**10 + 1, 2 * 10**20, 10**40 + 1), (181, 700, 2801)
_LIMIT_DIGITS, _SETTLED, _HUGE = 260, 1e-9, 1000
_COST_OF_A_POINT, _COST_OF_A_SLOW_POINT = 2, 200


class Estimator(Evaluator):
    def value(self, tree: Expr) -> Value:
        match tree:
            case Integral(expr.Tuple(items) | expr.Group(expr.Tuple(items)), variable, ends):
                return self.value(expr.Tuple(tuple(Integral(item, variable, ends) for item in items)))
            case Integral(_, _, (_, _)):
                return self._integral(tree)
            case Evaluated(body, Name() as variable, ends):
                values = [self._at(body, variable, end) for end in ends]
                return arrays.add(values[1], arrays.negate(values[0])) if values[1:] else values[0]
            case Series(body, index, first, last, "sum") if last == INFINITY:
                return self._guarded(lambda: add_up(self._curve(body, index, {}), self.count(first)))
            case Limit():
                if math.isinf(value := self.limit(tree)):
                    raise Undecidable("infinity is not a number")
                return value
            case expr.Call("sin" | "cos", (angle,)) if not self.level and reals().dps == _LIMIT_DIGITS:
                # A limit has digits enough for the sine of a huge number.
                if _HUGE < abs(size := self.scalar(angle)) < _FAR_STEPS[-1] ** 3:
                    return getattr(reals(), tree.function)(as_real(size))
                return functions.apply(tree.function, size)
            case expr.Derivative(Name() as name) if not isinstance(self.scope.meanings.get(name), Expr | Function):
                raise Undecidable("the function is not defined in this example")
        return super().value(tree)

    def limit(self, tree: Limit) -> Scalar:
        """Returns the limit, which may be infinite."""
        if tree.body.has(Integral):
            return self.scalar(tree.body.substitute({tree.variable: tree.target}))
        approach.require_explicit(tree)
        state = self.bound, self.level
        try:
            return self._approached(tree, _FAR_STEPS)
        except OutOfRange:
            self.bound, self.level = state
            return self._approached(tree, _NEAR_STEPS)

    def _approached(self, tree: Limit, steps: tuple[int, ...]) -> Scalar:
        found = []
        with reals().workdps(_LIMIT_DIGITS):
            for places in approach.approaches(self, tree, steps):
                a, b, c = (approach.value_at(self, tree, place) for place in places)
                if (abs(c) < _SETTLED and abs(c) <= abs(b) / 100) or abs(c) < _SETTLED**10:
                    found.append(reals().zero)
                elif abs(c - b) <= _SETTLED * abs(c):
                    found.append(c)
                elif 0 < a / c < b / c < 1 and abs(c - b) > 0.9 * abs(b - a):
                    found.append(c * reals().inf)
                else:
                    raise Undecidable("the values do not settle on a limit")
        if found[0] != found[-1] and not abs(found[0] / (found[-1] or 1e-99) - 1) < _SETTLED:
            raise Undecidable("the limits from the two sides differ")
        return +found[0]

    def _at(self, body: Expr, variable: Name, end: Expr) -> Value:
        if ungrouped(end) in INFINITE:
            return self.value(Limit(body, variable, end))
        return self.value_with({variable: self.value(end)}, body)

    def _integral(self, tree: Integral) -> Scalar:
        if not self.level:
            return self._guarded(self._compiled(tree, {}))
        # The fundamental theorem gives the slope. The value is only needed if the integral is in a product.
        ends = [parts(self.scalar(end), self.level) for end in tree.ends]
        curve = self._curve(tree.body, tree.variable, {})
        lower, upper = (_as_float(place) for place, _ in ends)
        slopes = [slope and multiply(slope, self._guarded(curve, _as_float(place))) for place, slope in ends]
        return Dual(self.level, self._guarded(integrate, curve, lower, upper), arrays.add(slopes[1], -slopes[0]))

    def _guarded(self, work: Callable[..., float], *arguments: object) -> Scalar:
        try:
            if math.isfinite(value := work(*arguments)):
                return as_real(value)
        except (ArithmeticError, ValueError, TypeError):
            pass
        raise Undefined("it has no value at some point of its range")

    def _curve(self, body: Expr, variable: Name, cells: Cells) -> Curve:
        cell = [0.0]
        formula = self._compiled(body, {**cells, variable: cell})

        def curve(x: float) -> float:
            cell[0] = x
            self.budget -= _COST_OF_A_POINT
            if self.budget < 0:
                raise Undecidable("it takes too much work")
            return formula()  # type: ignore[no-any-return]

        return curve

    def _compiled(self, tree: Expr, cells: Cells) -> Formula:
        """Returns a function that works the tree out in floats, from what is in the cells."""
        return compiled(tree, lambda node: self._special(node, cells), _ARITHMETIC)

    def _special(self, tree: Expr, cells: Cells) -> Formula | None:
        if isinstance(tree, Name) and tree in cells:
            cell = cells[tree]
            return lambda: cell[0]
        if tree not in self.bound and (formula := self.scope.unfolded(tree)):
            return self._compiled(formula, cells)
        match tree:
            case Integral(body, variable, (_, _) as ends):
                curve, (lower, upper) = self._curve(body, variable, cells), (self._compiled(end, cells) for end in ends)
                return lambda: integrate(curve, lower(), upper())
            case Evaluated(body, Name() as variable, (_, _) as ends):
                curve, (lower, upper) = self._curve(body, variable, cells), (self._compiled(end, cells) for end in ends)
                return lambda: curve(upper()) - curve(lower())
            case expr.Apply(name, (argument,), 0) if len(self.function(name).parameters) == 1:
                function = self.function(name)
                curve, inner = (
                    self._curve(function.body, function.parameters[0], cells),
                    self._compiled(argument, cells),
                )
                return lambda: curve(inner())
            case expr.Derivative(body, Name() as variable, 1) if variable in cells and body.children:
                curve, cell = self._curve(body, variable, cells), cells[variable]
                return lambda: smooth_slope(curve, cell[0]) or self._slowly(tree, cells)
            case expr.Power(base, exponent) if base == expr.E:
                return self._compiled(expr.call("exp", exponent), cells)
            case Name():
                if any(index and not cells.keys().isdisjoint(index.names()) for index in _indices(tree)):
                    raise Undecidable("it does not say how the formula varies")
                return constant(math.inf if tree == INFINITY else _as_float(self.scalar(tree)))
        return None if kind_of(tree) in _ARITHMETIC else lambda: self._slowly(tree, cells)

    def _slowly(self, tree: Expr, cells: Cells) -> float:
        self.budget -= _COST_OF_A_SLOW_POINT
        values = {name: x if isinstance(x, int) else as_real(x) for name, (x,) in cells.items()}
        return _as_float(arrays.scalar(self.value_with(values, tree)))


def _indices(tree: Expr) -> tuple[Expr | None, ...]:
    return (tree.sub, tree.upper) if isinstance(tree, Name) else ()


def _as_float(number: Scalar) -> float:
    if isinstance(number, Dual):
        raise Undecidable("it is differentiated under the integral sign")
    return float(as_real(number))


_ARITHMETIC: Arithmetic = {
    **REAL,
    # Far out, these are divisors in a term that vanishes.
    "exp": lambda x: math.exp(x) if x < 700 else math.inf,
    "factorial": lambda n: math.gamma(n + 1) if n < 170 else math.inf,
}
