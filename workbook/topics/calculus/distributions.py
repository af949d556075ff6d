"""The distributions whose parameters are estimated, and the algebra of their log-likelihoods."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random

from workbook.frozen import Frozen, replace
from workbook.maths.expr import PI, E, Expr, Name, Series, as_expr, call, terms_of, total
from workbook.maths.failures import Undecidable
from workbook.maths.scope import Function, Near, Scope, Shaped, Whole

X, N, S, D, LOG_LIKELIHOOD, INDEX = map(Name, "xnSDli")
P, _RATE, MEAN, VARIANCE, SQUARES, CONSTANT = map(Name, ("p", "lambda", "mu", "v", "Q", "C"))
_ENTRY = X.at(INDEX)
_COUNTED_ONCE, _ODDS, _SIGN, _RECIPROCAL, _UNBIASED, _DEVIATION = MISTAKES = (
    "sample-counted-once",
    "odds-for-probability",
    "complement-sign",
    "estimate-upside-down",
    "variance-by-n-minus-one",
    "deviation-for-variance",
)


def summed(term: Expr) -> Expr:
    return Series(term, INDEX, as_expr(1), N)


def ln(number: Expr) -> Expr:
    return call("ln", number)


def hat(parameter: Name) -> Name:
    return replace(parameter, accent="hat")


class Stage(Frozen):
    """One parameter to estimate. The data enter its `log_likelihood` through the `statistic`, a sum of `term`.

    `wrong` has the estimates that mistakes give.
    """

    parameter: Name
    statistic: Name
    term: Expr
    log_likelihood: Expr
    wrong: Mapping[str, Expr]

    def wrong_slope(self, mistake: str) -> Expr | None:
        if self.parameter == P:
            return S / P + (N - S) / (1 - P) if mistake == _SIGN else None
        is_made = mistake == _COUNTED_ONCE and self.parameter != MEAN
        return slope_of(_once(self.log_likelihood), self.parameter) if is_made else None


def _once(tree: Expr) -> Expr:
    return tree if isinstance(tree, Series) else as_expr(1) if tree == N else tree.map(_once)


class Distribution(Frozen):
    density: Expr
    stages: tuple[Stage, ...]
    # Draws one value of a sample, which has from `fewest` to two more than that.
    draw: Callable[[Random], int]
    fewest: int

    def scope(self, stage: Stage) -> Scope:
        """Any sample, with the log-likelihood as a function of one parameter, straight from the density."""
        logs = ln(Series(self.density.substitute({X: _ENTRY}), INDEX, as_expr(1), N, "prod"))
        return Scope(
            {X: Shaped(N, as_expr(1), _trial_count), N: Whole(3, 5)}
            | {one.parameter: Near(Fraction(1, 2), Fraction(2, 5)) for one in self.stages}
            | {one.statistic: summed(one.term) for one in self.stages}
            | {LOG_LIKELIHOOD: Function((stage.parameter,), logs)}
        )


def _trial_count(row: int, column: int) -> int:
    return (row * row + 2) % 7


_GAP = (_ENTRY - MEAN) ** 2
_SPREAD = -(N / 2 * ln(2 * PI * VARIANCE))
DISTRIBUTIONS = {
    "bernoulli": Distribution(
        P**X * (1 - P) ** (1 - X),
        (Stage(P, S, _ENTRY, S * ln(P) + (N - S) * ln(1 - P), {_ODDS: S / (N - S)}),),
        lambda random: random.randint(0, 1),
        10,
    ),
    "poisson": Distribution(
        _RATE**X * E**-_RATE / call("factorial", X),
        (
            Stage(
                _RATE,
                S,
                _ENTRY,
                S * ln(_RATE) - N * _RATE - summed(ln(call("factorial", _ENTRY))),
                {_RECIPROCAL: N / S},
            ),
        ),
        lambda random: random.randint(0, 7),
        4,
    ),
    "exponential": Distribution(
        _RATE * E ** -(_RATE * X),
        (Stage(_RATE, S, _ENTRY, N * ln(_RATE) - _RATE * S, {_RECIPROCAL: S / N}),),
        lambda random: random.randint(1, 9),
        4,
    ),
    "normal": Distribution(
        1 / call("sqrt", 2 * PI * VARIANCE) * E ** -((X - MEAN) ** 2 / (2 * VARIANCE)),
        (
            Stage(MEAN, S, _ENTRY, _SPREAD - 1 / (2 * VARIANCE) * summed(_GAP), {}),
            Stage(
                VARIANCE,
                D,
                _GAP,
                _SPREAD - D / (2 * VARIANCE),
                {_UNBIASED: D / (N - 1), _DEVIATION: call("sqrt", D / N)},
            ),
        ),
        lambda random: random.randint(1, 12),
        4,
    ),
}


def without_sums(tree: Expr) -> Expr:
    """Multiplies out the sum of squares. Any other sum has no parameter in it."""
    if isinstance(tree, Series):
        return SQUARES - 2 * MEAN * S + N * MEAN**2 if tree.body == _GAP else CONSTANT
    return tree.map(without_sums)


@lru_cache(maxsize=64)
def slope_of(tree: Expr, parameter: Name) -> Expr:
    """Returns SymPy's derivative, term by term."""
    import sympy

    from workbook.maths.symbolic.simplify import from_sympy, to_sympy
    from workbook.maths.symbolic.sympy_input import Held

    symbol, terms = to_sympy(parameter), []
    for term in terms_of(without_sums(tree)):
        slope = sympy.factor(to_sympy(term).diff(symbol))
        # SymPy writes p − 1 where a teacher has 1 − p.
        turned = {one: -Held(-one) for one in slope.atoms(sympy.Add) if one.has(symbol)}
        terms += [from_sympy(slope.xreplace(turned))] if slope != 0 else []
    return total(terms)


@lru_cache(maxsize=64)
def solved(slope: Expr, parameter: Name) -> tuple[Expr, Expr, Expr]:
    """Returns a and b, where the slope is 0 just when a × the parameter = b, and then SymPy's solution."""
    import sympy

    from workbook.maths.symbolic.simplify import from_sympy, to_sympy

    symbol = to_sympy(parameter)
    top = sympy.Poly(sympy.numer(sympy.cancel(to_sympy(slope))), symbol)
    if top.degree() != 1:
        raise Undecidable("the derivative does not have one zero")
    a, b = (-top if top.LC().could_extract_minus_sign() else top).all_coeffs()
    [root] = sympy.solve(top.as_expr(), symbol)
    return from_sympy(a), from_sympy(-b), from_sympy(root)
