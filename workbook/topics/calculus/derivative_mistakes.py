"""The known mistakes of differentiation. Each changes one rule, wherever that rule is used."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from workbook.frozen import replace
from workbook.maths.expr import Derivative, Expr, Name, as_expr
from workbook.maths.spot_check import agree
from workbook.maths.symbolic.simplify import partial, tidy
from workbook.topics.calculus.derivative_rules import INNER, Rewrite, dotted, is_standard, rewrite

_VARIATIONS: dict[str, tuple[str, Callable[..., Expr]]] = {
    "product-of-derivatives": ("product", lambda u, v: dotted(Derivative(u), Derivative(v))),
    "inner-lost": ("chain", lambda inner, _, slope: slope.substitute({INNER: inner})),
    "quotient-sign": ("quotient", lambda u, v: (dotted(Derivative(u), v) + dotted(u, Derivative(v))) / v**2),
    "quotient-order": ("quotient", lambda u, v: (dotted(u, Derivative(v)) - dotted(Derivative(u), v)) / v**2),
}
MISTAKES = tuple(_VARIATIONS)
# Every mistake goes through the same rules.
_rewrite = lru_cache(maxsize=256)(rewrite)


def varied(right: Rewrite, x: Name, mistake: str) -> Rewrite | None:
    """Returns one use of a rule with the mistake in it, or None if it has no place there."""
    rule, formula = _VARIATIONS.get(mistake, (None, None))
    if not formula or right.rule != rule or (rule == "chain" and _has_unit_slope(right.named[0], x)):
        return None
    return replace(right, formula=formula(*right.named))


def mistaken_derivatives(f: Expr, variables: Sequence[Name], order: int, mistake: str | None) -> list[Expr] | None:
    """Returns the derivative by each variable, not tidied, or None if the mistake has a place in none of them."""
    found = [_derivative(f, x, order, mistake) for x in variables]
    if not any(found):
        return None
    return [one for x, wrong in zip(variables, found, strict=True) if (one := wrong or _derivative(f, x, order, None))]


def has_a_place(f: Expr, x: Name) -> bool:
    """Whether some mistake could be made in differentiating it."""
    return any(_derivative(f, x, 1, mistake) for mistake in MISTAKES)


@lru_cache(maxsize=1024)
def _derivative(f: Expr, x: Name, order: int, mistake: str | None) -> Expr | None:
    slipped = False

    def differentiate(piece: Expr) -> Expr:
        nonlocal slipped
        if mistake is None or is_standard(piece, x):
            return partial(piece, x)
        wrong = varied(right := _rewrite(piece, x), x, mistake)
        slipped = slipped or wrong is not None
        return (wrong or right).filled(differentiate)

    for count in range(order):
        f = differentiate(tidy(f) if count else f)
    return f if slipped or mistake is None else None


def _has_unit_slope(inner: Expr, x: Name) -> bool:
    return bool(agree(Derivative(inner, x), as_expr(1)))
