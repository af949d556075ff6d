"""Finds the value of a tree, given what its names stand for."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial, reduce
from typing import Any

from workbook import limits
from workbook.maths.expr import (
    INFINITY,
    PI,
    TRANSPOSE,
    Apply,
    Call,
    Derivative,
    E,
    Emphasis,
    Expr,
    Gradient,
    Group,
    Limit,
    Matrix,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    Tuple,
    as_expr,
    variables_of,
)
from workbook.maths.failures import Misfit, Undecidable, Undefined
from workbook.maths.judge import approach, arrays, by_entry, calculus, functions, matrix_functions, scalars, statistics
from workbook.maths.notation.vocabulary import OF_ANY_MATRIX
from workbook.maths.sampling import Sampler
from workbook.maths.scope import BY_ENTRY, EMPTY, Function, Near, Scope, Shaped, Whole
from workbook.maths.values import Array, Scalar, Value, matrix, reals

_IDENTITY = Name("I")
_LARGEST_SIDE, _MOST_TERMS_IN_LETTERS = 50, 1000
_ENDLESS = "it is nested too deeply, or defined by itself"
_VALUES = frozenset({int, Fraction, Array})
_CALLS = statistics.CALLS | matrix_functions.CALLS


class NeedsWhole(Undecidable):
    """Free names were used as a count, so the trial must be run again with whole numbers for them."""

    def __init__(self, names: list[Name]) -> None:
        super().__init__("a whole number is needed")
        self.names = names


def evaluate(tree: Expr, scope: Scope = EMPTY) -> Value:
    """Returns the value of a tree that has no free variable, or raises Undecidable."""
    return Evaluator(scope).run(tree)


class Evaluator:
    """Evaluates at one point. With a sampler, each free name takes the sampler's value."""

    def __init__(self, scope: Scope, sampler: Sampler | None = None) -> None:
        self.scope = scope
        self.sampler = sampler
        # Parameters, indices and variables of differentiation, which hide the scope while they are in force.
        self.bound: Mapping[Name, Value] = {}
        self.level = 0
        self.budget = limits.JUDGE_OPERATIONS
        self._sampled: dict[Name, Value] = {}
        self._unfolding: set[tuple[Name, int]] = set()
        self._rules = _RULES | by_entry.RULES if BY_ENTRY in scope.meanings else _RULES

    def run(self, tree: Expr) -> Value:
        self.budget, self.bound, self.level = limits.JUDGE_OPERATIONS, {}, 0
        try:
            return self.value(tree)
        except RecursionError:
            raise Undecidable(_ENDLESS) from None

    def value(self, tree: Expr) -> Value:
        self.budget -= 1
        if self.budget < 0:
            raise Undecidable("it takes too much work")
        if type(tree) is Number:
            return tree.value
        if (rule := self._rules.get(type(tree))) is None:
            raise Undecidable("part of it is left out or cannot be read")
        return rule(self, tree)

    def value_with(self, bindings: Mapping[Name, Value], tree: Expr) -> Value:
        outer, self.bound = self.bound, {**self.bound, **bindings}
        value = self.value(tree)
        self.bound = outer
        return value

    def scalar(self, tree: Expr) -> Scalar:
        return arrays.scalar(self.value(tree))

    def count(self, tree: Expr) -> int:
        if (count := scalars.whole(self.scalar(tree))) is not None:
            return count
        if free := [name for name in tree.names() if name in self._sampled and name not in self.scope.meanings]:
            raise NeedsWhole(free)
        raise Undefined("a whole number is needed")

    def name(self, name: Name) -> Value:
        if self.bound and name in self.bound:
            return self.bound[name]
        has_formula_index = (name.sub and type(name.sub) is not Number) or (
            name.upper and type(name.upper) is not Number
        )
        if has_formula_index and (indexed := self._indexed(name)) != name and self._prefers(indexed, name):
            return self.name(indexed)
        meaning = self.scope.meanings.get(name)
        if meaning is None:
            return self._unknown(name)
        if type(meaning) in _VALUES:
            return meaning
        if isinstance(meaning, (Expr, Function)):
            return self._unfolded(name, meaning if isinstance(meaning, Expr) else meaning.body)
        return self._sample(name, meaning) if isinstance(meaning, (Shaped, Whole, Near)) else meaning

    def _unfolded(self, name: Name, formula: Expr) -> Value:
        """Stops at once where a name leads back to itself, as an update such as w = w − ηg does."""
        if (use := (name, id(self.bound))) in self._unfolding:
            raise Undecidable(_ENDLESS)
        self._unfolding.add(use)
        try:
            return self.value(formula)
        finally:
            self._unfolding.discard(use)

    def _prefers(self, indexed: Name, general: Name) -> bool:
        """Whether x₂ is to be looked up for x_j. It is, unless x_j has a formula and x₂ has no meaning."""
        return indexed in self.scope.meanings or indexed in self.bound or general not in self.scope.meanings

    def _indexed(self, name: Name) -> Name:
        """Turns x_j into x₂ while j is 2. Any other index is a label."""
        sub, upper = (index and self._resolved(index) for index in (name.sub, name.upper))
        return name if sub is name.sub and upper is name.upper else Name(name.text, sub, upper, name.accent)

    def _resolved(self, index: Expr) -> Expr:
        if isinstance(index, Tuple):
            return index.map(self._resolved)
        names = index.names()
        if names and all(name in self.bound or _is_count(self.scope.meanings.get(name)) for name in names):
            count = scalars.whole(self.value(index))
            return index if count is None else as_expr(count)
        return index

    def _unknown(self, name: Name) -> Value:
        if name in (E, PI):
            return +getattr(reals(), name.text)
        if name == _IDENTITY:
            return arrays.Identity()
        if name == INFINITY:
            raise Undecidable("infinity is not a number")
        if name.sub and (entry := self._entry(name)) is not None:
            return entry
        return self._sample(name, None)

    def _entry(self, name: Name) -> Value | None:
        """Returns x₂ or A₁,₂ of a known vector or matrix, counting from 1."""
        parent = Name(name.text, None, name.upper, name.accent)
        indices = name.sub.items if isinstance(name.sub, Tuple) else (name.sub,)
        places = [int(index.digits) for index in indices if isinstance(index, Number) and index.digits.isdigit()]
        if len(places) != len(indices) or not (
            parent in self.bound or isinstance(self.scope.meanings.get(parent), Array | Shaped)
        ):
            return None
        whole = self.name(parent)
        if isinstance(whole, Array) and len(places) == 1 and whole.is_vector and 0 < places[0] <= len(whole.entries):
            return whole.entries[places[0] - 1]
        if isinstance(whole, Array) and len(places) == 2 and all(map(lambda i, n: 0 < i <= n, places, whole.shape)):
            return whole.rows[places[0] - 1][places[1] - 1]
        return None

    def _sample(self, name: Name, meaning: Shaped | Whole | Near | None) -> Value:
        if self.sampler is None:
            raise Undecidable(f"{name.text} has no value")
        self.sampler.used = True
        if name not in self._sampled:
            match meaning:
                case Shaped():
                    self._sampled[name] = self._sample_matrix(name, meaning, self.sampler)
                case Whole():
                    self._sampled[name] = self.sampler.whole(name, meaning)
                case Near():
                    self._sampled[name] = self.sampler.near(name, meaning)
                case None:
                    self._sampled[name] = self.sampler.number(name)
        return self._sampled[name]

    def _sample_matrix(self, name: Name, shaped: Shaped, sampler: Sampler) -> Array:
        height, width = self.count(shaped.rows), self.count(shaped.columns)
        if not (0 < height <= _LARGEST_SIDE and 0 < width <= _LARGEST_SIDE):
            raise Undecidable("the matrix is too large to try")

        def entry(row: int, column: int) -> Scalar:
            row, column = sorted((row, column)) if shaped.symmetric else (row, column)
            fixed = shaped.entry(row, column) if shaped.entry else None
            return sampler.entry(name, row, column) if fixed is None else fixed

        return matrix([entry(row, column) for column in range(width)] for row in range(height))

    def function(self, name: Name) -> Function:
        meaning = self.scope.meanings.get(name)
        if not isinstance(meaning, Function):
            raise Undecidable(f"the function {name.text} is not known")
        return meaning

    def arguments(self, tree: Apply) -> dict[Name, Value]:
        """Returns the value of each parameter. One vector may stand for them all, as in J(θ)."""
        parameters = self.function(tree.function).parameters
        values = [self.value(argument) for argument in tree.arguments]
        if len(values) == 1 and len(parameters) > 1:
            if isinstance(values[0], Array):
                values = values[0].entries
            elif tree.arguments[0] in self._sampled:
                values = [self.name(parameter) for parameter in parameters]
        if len(values) != len(parameters):
            raise Misfit(f"{tree.function.text} takes {len(parameters)} arguments")
        return dict(zip(parameters, values, strict=True))

    def _apply(self, tree: Apply) -> Value:
        function = self.function(tree.function)
        if tree.primes and len(function.parameters) != 1:
            raise Undecidable("a prime does not say which variable is meant")
        body = Derivative(function.body, function.parameters[0], tree.primes) if tree.primes else function.body
        return self.value_with(self.arguments(tree), body)

    def _product(self, tree: Product) -> Value:
        value = self.value(tree.factors[0])
        for factor in tree.factors[1:]:
            other = self.value(factor)
            if type(value) is Array and type(other) is Array:
                self.budget -= len(value.rows) * len(other.rows) * len(other.rows[0]) // 16
            value = arrays.multiply(value, other, tree.mark)
        return value

    def power(self, tree: Power) -> Value:
        if tree.base == E and E not in self.bound and E not in self.scope.meanings:
            return self._each("exp", tree.exponent)
        base = self.value(tree.base)
        if tree.exponent == TRANSPOSE and not arrays.is_scalar(base):
            return arrays.transposed(base) if isinstance(base, Array) else base
        if tree.exponent == TRANSPOSE and self._is_made_of_matrices(tree.base):
            return base
        signs_alternate = isinstance(tree.base, Group | Neg) and type(base) is int and base == -1
        if signs_alternate and tree.exponent.names():
            return arrays.power(base, self.count(tree.exponent))
        return arrays.power(base, self.scalar(tree.exponent))

    def _is_made_of_matrices(self, tree: Expr) -> bool:
        return any(isinstance(self.scope.meanings.get(name), Array | Shaped) for name in tree.names())

    def call(self, tree: Call) -> Value:
        if rule := _CALLS.get(tree.function):
            return rule(self, tree)
        first, *rest = tree.arguments
        match tree.function:
            case "det":
                return arrays.determinant(self.value(first))
            case "norm":
                p = None if rest == [INFINITY] else self.scalar(rest[0]) if rest else 2
                return arrays.norm(self.value(first), p)
            case "abs":
                return arrays.size(self.value(first))
            case "log" if rest:
                return self._each("log", first, partial(functions.logarithm, base=self.scalar(rest[0])))
            case "log":
                return self._each("ln", first)
            case "root":
                exponent = scalars.divide(1, self.count(rest[0]))
                return self._each("root", first, lambda x: functions.power(x, exponent))
            case "round":
                return self._each("round", first, partial(functions.rounded, places=self.count(rest[0]) if rest else 0))
            case "factorial":
                return functions.apply("factorial", self.count(first))
            case "binom":
                return functions.binomial(self.scalar(first), self.count(rest[0]))
            case "diag":
                entries = list(map(self.scalar, tree.arguments))
                return matrix([x if i == j else 0 for j in range(len(entries))] for i, x in enumerate(entries))
        return self._each(tree.function, first)

    def _each(self, function: str, argument: Expr, rule: Callable[[Scalar], Scalar] | None = None) -> Value:
        """Applies a function to a number, or to each entry. A seeded matrix may stand for something else in a book."""
        value, rule = self.value(argument), rule or partial(functions.apply, function)
        if type(value) is not Array or value.shape == (1, 1) or (self.sampler and self.sampler.used):
            return rule(arrays.scalar(value))
        return value.map(rule) if value.is_vector or function in OF_ANY_MATRIX else rule(arrays.scalar(value))

    def _series(self, tree: Series) -> Value:
        first, last = self.count(tree.first), self.count(tree.last)
        if last - first > self.budget or (last - first > _MOST_TERMS_IN_LETTERS and self._has_free_letters(tree)):
            raise Undecidable("it has too many terms")
        terms = [self.value_with({tree.index: index}, tree.body) for index in range(first, last + 1)]
        if not terms:
            return int(tree.operator == "prod")
        return reduce(arrays.add if tree.operator == "sum" else arrays.multiply, terms)

    def _has_free_letters(self, tree: Series) -> bool:
        """Whether a sum's terms have variables, so that it is worked again at each point and in each reading."""
        return any(name != tree.index and name not in self.scope.meanings for name in variables_of(tree.body))


def _is_count(meaning: object) -> bool:
    return isinstance(meaning, int | Whole)


_RULES: dict[type[Expr], Callable[[Evaluator, Any], Value]] = {
    Name: Evaluator.name,
    Neg: lambda self, tree: arrays.negate(self.value(tree.inner)),
    Group: lambda self, tree: self.value(tree.inner),
    Emphasis: lambda self, tree: self.value(tree.inner),
    Sum: lambda self, tree: reduce(arrays.add, map(self.value, tree.terms)),
    Product: Evaluator._product,
    Quotient: lambda self, tree: arrays.divide(self.value(tree.top), self.value(tree.bottom)),
    Power: Evaluator.power,
    Call: Evaluator.call,
    Apply: Evaluator._apply,
    Series: Evaluator._series,
    Tuple: lambda self, tree: Array(tuple(zip(map(self.scalar, tree.items))), flat=True),
    Matrix: lambda self, tree: matrix(map(self.scalar, row) for row in tree.rows),
    Limit: approach.limit,
    Derivative: calculus.derivative,
    Gradient: calculus.gradient,
}
