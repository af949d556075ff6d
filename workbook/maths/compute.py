"""Works out the value of a formula. It shares no arithmetic with the judge, which checks the results.

A tree is compiled once into nested closures, since a long descent computes the same few formulas at every step.
"""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache, partial, reduce
from types import MappingProxyType
from typing import Any, TypeAlias

from workbook import limits
from workbook.maths import arithmetic, array_functions, expr
from workbook.maths import matrix_arithmetic as ops
from workbook.maths.expr import INFINITY, PI, TRANSPOSE, E, Expr, Name, Number, Tuple, as_expr
from workbook.maths.failures import Misfit, Undecidable, Undefined
from workbook.maths.scope import Function, Meaning, Near, Shaped, Whole
from workbook.maths.symbolic.simplify import limit, slope
from workbook.maths.values import Array, Value, is_exact, matrix, reals

Values: TypeAlias = Mapping[Name, Meaning]
Compiled: TypeAlias = Callable[[Values], Value]

_PLAIN = (int, Fraction, Array)
# Inside a sum, this holds how many times the sums around it repeat their terms.
_REPEATS = Name("")
_CORNER = "a part of it has a corner or a jump there, so the rules of differentiation do not apply"
_TOO_MUCH = "it takes too much work"
_WHICH_VARIABLE = "a prime does not say which variable is meant"


def compute(tree: Expr, values: Values = MappingProxyType({})) -> Value:
    """Returns the value of a tree, or raises Undecidable. A name may stand for a value, a formula or a function."""
    try:
        return _compile(tree)(values)
    except RecursionError:
        raise Undecidable("it is nested too deeply, or defined by itself") from None


@lru_cache(maxsize=1 << 13)
def _compile(tree: Expr) -> Compiled:
    if type(tree) not in _RULES:
        raise Undecidable("part of it is left out or cannot be read")
    return _RULES[type(tree)](tree)


def _number(tree: Number) -> Compiled:
    value = tree.value
    return lambda values: value


def _name(name: Name) -> Compiled:
    is_indexed = any(index and index.names() for index in (name.sub, name.upper))

    def look_up(values: Values) -> Value:
        if is_indexed:
            # While j is 2, x_j is x₂, unless x_j has a formula and x₂ has no meaning.
            counted = Name(name.text, _index(name.sub, values), _index(name.upper, values), name.accent)
            if counted != name and (counted in values or name not in values):
                return _compile(counted)(values)
        meaning = values.get(name)
        if type(meaning) in _PLAIN:
            return meaning
        if isinstance(meaning, (Expr, Function)):
            return _compile(meaning if isinstance(meaning, Expr) else meaning.body)(values)
        return _not_given(name, values) if meaning is None or type(meaning) in (Shaped, Whole, Near) else meaning

    return look_up


def _index(index: Expr | None, values: Values) -> Expr | None:
    if isinstance(index, Tuple):
        return index.map(lambda item: _index(item, values) or item)
    if index and (names := index.names()) and all(type(values.get(name)) is int for name in names):
        count = _compile(index)(values)
        return as_expr(count) if type(count) is int else index
    return index


def _not_given(name: Name, values: Values) -> Value:
    """Returns a constant, or an entry of a known vector or matrix such as x₂ or A₁,₂."""
    if name in (E, PI):
        return +getattr(reals(), name.text)
    if name == expr.IDENTITY and name not in values:
        return ops.Identity()
    if name == INFINITY:
        raise Undecidable("infinity is not a number")
    if name.sub and isinstance(array := values.get(Name(name.text, None, name.upper, name.accent)), Array):
        indices = name.sub.items if isinstance(name.sub, Tuple) else (name.sub,)
        match [int(index.digits) if isinstance(index, Number) and index.digits.isdigit() else 0 for index in indices]:
            case [i] if array.is_vector and 0 < i <= len(entries := array.entries):
                return entries[i - 1]
            case [i, j] if 0 < i <= array.shape[0] and 0 < j <= array.shape[1]:
                return array.rows[i - 1][j - 1]
    raise Undecidable(f"{name.text} has no value")


def _applied(operation: Callable[..., Value], *operands: Expr) -> Compiled:
    first, *rest = map(_compile, operands)
    if not rest:
        return lambda values: operation(first(values))
    (second,) = rest
    return lambda values: operation(first(values), second(values))


def _of_numbers(operation: Callable[..., Value], operands: tuple[Expr, ...]) -> Compiled:
    parts = list(map(_compile, operands))
    return lambda values: operation(*[ops.number(part(values)) for part in parts])


def _folded(operation: Callable[..., Value], operands: tuple[Expr, ...], *extra: str) -> Compiled:
    first, *rest = map(_compile, operands)

    def fold(values: Values) -> Value:
        value = first(values)
        for part in rest:
            value = operation(value, part(values), *extra)
        return value

    return fold


def _power(tree: expr.Power) -> Compiled:
    raised = _applied(ops.power, tree.base, tree.exponent)
    if tree.base == E:
        exponential = _compile(expr.call("exp", tree.exponent))
        return lambda values: raised(values) if E in values else exponential(values)
    if tree.exponent != TRANSPOSE:
        return raised
    base, names = _compile(tree.base), tree.base.names()

    def transposed(values: Values) -> Value:
        value = base(values)
        if isinstance(value, (Array, ops.Identity)) or any(isinstance(values.get(name), Array) for name in names):
            return ops.transpose(value)
        return ops.power(value, _compile(TRANSPOSE)(values))

    return transposed


def _call(tree: expr.Call) -> Compiled:
    match tree.function, tree.arguments:
        case "norm", (vector, p) if p == INFINITY:
            return _applied(lambda value: ops.norm(value, None), vector)
        case "norm", (vector, p):
            return _applied(lambda value, order: ops.norm(value, ops.number(order)), vector, p)
        case "norm" | "det" | "abs", (argument,):
            return _applied({"norm": ops.norm, "det": ops.determinant, "abs": ops.bars}[tree.function], argument)
        case "diag", entries:
            return _of_numbers(ops.diagonal, entries)
    function = array_functions.FUNCTIONS.get(tree.function) or partial(array_functions.each, tree.function)
    parts = list(map(_compile, tree.arguments))
    return lambda values: function(*[part(values) for part in parts])


def _matrix(tree: expr.Matrix) -> Compiled:
    rows = [list(map(_compile, row)) for row in tree.rows]
    return lambda values: matrix([ops.number(entry(values)) for entry in row] for row in rows)


def _series(tree: expr.Series) -> Compiled:
    ends = _compile(tree.first), _compile(tree.last)
    body, size = _compile(tree.body), expr.size_of(tree.body)

    def series(values: Values) -> Value:
        first, last = (arithmetic.whole(ops.number(end(values))) for end in ends)
        inner: dict[Name, Any] = dict(values)
        inner[_REPEATS] = inner.get(_REPEATS, 1) * (last - first + 1)
        if inner[_REPEATS] * size > limits.JUDGE_OPERATIONS:
            raise Undecidable("it has too many terms" if last - first > limits.JUDGE_OPERATIONS else _TOO_MUCH)
        terms = []
        for index in range(first, last + 1):
            inner[tree.index] = index
            terms.append(body(inner))
        return reduce(ops.add if tree.operator == "sum" else ops.multiply, terms or [int(tree.operator == "prod")])

    return series


def _function(name: Name, values: Values) -> Function:
    if not isinstance(function := values.get(name), Function):
        raise Undecidable(f"the function {name.text} is not known")
    return function


def _inside(tree: expr.Apply, values: Values) -> Values:
    """Returns the values within a function's body. One vector may stand for all its parameters, as in J(θ)."""
    parameters = _function(tree.function, values).parameters
    arguments = [_compile(argument)(values) for argument in tree.arguments]
    if len(arguments) == 1 < len(parameters) and isinstance(arguments[0], Array):
        arguments = arguments[0].entries
    if len(arguments) != len(parameters):
        raise Misfit(f"{tree.function.text} takes {len(parameters)} arguments")
    return {**values, **dict(zip(parameters, arguments, strict=True))}


def _apply(tree: expr.Apply, values: Values) -> Value:
    function = _function(tree.function, values)
    if tree.primes and len(function.parameters) != 1:
        raise Undecidable(_WHICH_VARIABLE)
    body = expr.Derivative(function.body, function.parameters[0], tree.primes) if tree.primes else function.body
    return _compile(body)(_inside(tree, values))


def _written_out(tree: Expr, values: Values) -> Expr:
    """Replaces each name that stands for a formula, since SymPy would take it for a constant."""
    if isinstance(tree, Name) and isinstance(meaning := values.get(tree), (Expr, Function)):
        return _written_out(meaning if isinstance(meaning, Expr) else meaning.body, values)
    if isinstance(tree, expr.Apply) and not tree.primes:
        function = _function(tree.function, values)
        return _written_out(
            function.body.substitute(dict(zip(function.parameters, tree.arguments, strict=False))), values
        )
    return tree.map(lambda child: _written_out(child, values))


def _derivative(tree: expr.Derivative, values: Values) -> Value:
    body, x = tree.body, tree.variable
    if x and isinstance(body, expr.Apply) and not body.primes and not body.depends_on(x):
        # ∂f/∂x(1, 3) is the partial at that point.
        function = _function(body.function, values)
        if x in function.parameters:
            values, body = _inside(body, values), function.body
    if any(isinstance(meaning, (Expr, Function)) for meaning in values.values()):
        body = _written_out(body, values)
    if x is None:
        x, *others = [Name("x")] if body.depends_on(Name("x")) else expr.variables_of(body) or [Name("x")]
        if others:
            raise Undecidable(_WHICH_VARIABLE)
    if tree.order > limits.DERIVATIVE_ORDER + 2:
        raise Undecidable("the derivative's order is too high")
    require_slope(body, x, tree.order, values)
    return _compile(slope(body, x, tree.order))(values)


def require_slope(tree: Expr, x: Name, order: int, values: Values) -> None:
    """Raises Undecidable unless the rules of differentiation apply to each part of a formula here. It loads no SymPy.

    A derivative's formula cannot tell, since it may have a value where the function has no slope: 1/x for ln x at −1.
    """
    compute(tree, values)
    for node in _calls_and_powers(tree, x):
        match node:
            case expr.Call("abs" | "sign" | "relu", (inner,)) if not compute(inner, values):
                raise Undefined(_CORNER)
            case expr.Call("floor" | "ceil" | "factorial" as function):
                raise Undecidable(f"{function} cannot be differentiated")
            case expr.Call("arcsin" | "arccos" | "arcsec" | "arccsc" | "arcosh", (inner,)):
                compute(1 / (inner**2 - 1), values)
            case expr.Call("root", (_, degree)) if degree.depends_on(x):
                raise Undefined(arithmetic.NOT_WHOLE)
            case expr.Call("sqrt" | "root", (inner, *_)):
                compute(1 / inner, values)
            case expr.Power(base, exponent) if exponent.depends_on(x):
                compute(expr.call("ln", base), values)
            case expr.Power(base, exponent) if not compute(base, values):
                if not is_exact(count := ops.number(compute(exponent, values))) or count % 1:
                    arithmetic.power(0, count - order)


@lru_cache(maxsize=1 << 10)
def _calls_and_powers(tree: Expr, x: Name) -> list[Expr]:
    return [node for node in tree.walk() if isinstance(node, expr.Call | expr.Power) and node.depends_on(x)]


def _gradient(tree: expr.Gradient, values: Values) -> Value:
    body = tree.body
    if isinstance(body, (Name, expr.Apply)):
        variables = _function(body if isinstance(body, Name) else body.function, values).parameters
    else:
        variables = tuple(sorted(expr.variables_of(body), key=repr))
    if not variables:
        raise Undecidable("the gradient's variables are not known")
    if isinstance(body, expr.Apply):
        values, body = _inside(body, values), body.function
    chosen = [tree.variable] if tree.variable in variables else variables
    return _compile(expr.point([expr.Derivative(body, x) for x in chosen]))(values)


def _limit(tree: expr.Limit, values: Values) -> Value:
    return _compile(limit(_written_out(tree.body, values), tree.variable, tree.target))(values)


_RULES: dict[type[Expr], Callable[[Any], Compiled]] = {
    Number: _number,
    Name: _name,
    expr.Group: lambda tree: _compile(tree.inner),
    expr.Emphasis: lambda tree: _compile(tree.inner),
    expr.Neg: lambda tree: _applied(ops.negate, tree.inner),
    expr.Sum: lambda tree: _folded(ops.add, tree.terms),
    expr.Product: lambda tree: _folded(ops.multiply, tree.factors, tree.mark),
    expr.Quotient: lambda tree: _applied(ops.divide, tree.top, tree.bottom),
    expr.Power: _power,
    expr.Call: _call,
    Tuple: lambda tree: _of_numbers(lambda *entries: Array(tuple(zip(entries)), flat=True), tree.items),
    expr.Matrix: _matrix,
    expr.Series: _series,
    expr.Apply: lambda tree: lambda values: _apply(tree, values),
    expr.Derivative: lambda tree: lambda values: _derivative(tree, values),
    expr.Gradient: lambda tree: lambda values: _gradient(tree, values),
    expr.Limit: lambda tree: lambda values: _limit(tree, values),
}
