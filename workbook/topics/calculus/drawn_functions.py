"""Draws functions to differentiate by hand. Those for one rule share a shape, so that they are equally hard."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from math import gcd
from random import Random
from typing import Any

from workbook.errors import InputError
from workbook.exercise.keys import fill, is_drawn
from workbook.maths.compute import compute
from workbook.maths.expr import Derivative, E, Expr, Name, Neg, Product, Tuple, as_expr, call, total
from workbook.maths.failures import Undecidable
from workbook.maths.values import is_exact

HARDER_RULES = ("product", "quotient", "chain")
_LARGEST_VALUE = 60


def _power(x: Name, random: Random) -> Expr:
    low, high = sorted(random.sample(range(2, 8), 2))
    return _joined(random, _scaled(random, x**high), _scaled(random, x**low), as_expr(random.randint(1, 9)))


def _exponential(x: Name, random: Random) -> Expr:
    terms = [Product((as_expr(random.randint(2, 9)), as_expr(random.randint(2, 12)) ** x), "·"), _scaled(random, E**x)]
    return _joined(random, *random.sample(terms, 2))


def _logarithm(x: Name, random: Random) -> Expr:
    base = random.randint(2, 10)
    terms = [call("lg", x) if base == 10 else call("log", x, base), call("ln", x)]
    return _joined(random, *(_scaled(random, term) for term in random.sample(terms, 2)))


def _trigonometric(x: Name, random: Random) -> Expr:
    return _joined(random, *(_scaled(random, call(name, x)) for name in random.sample(("sin", "cos", "tan"), 3)))


def _sum(x: Name, random: Random) -> Expr:
    power, constant = x ** random.randint(2, 6), as_expr(random.randint(1, 9))
    return _joined(random, _scaled(random, power), _scaled(random, _standard(x, random)), constant)


def _product(x: Name, random: Random) -> Expr:
    return _binomial(x, random.randint(2, 5), *_coefficients(random)) * _standard(x, random)


def _quotient(x: Name, random: Random) -> Expr | None:
    (a, b), (c, d) = _coefficients(random), _coefficients(random)
    if a * Fraction(d, c) ** 2 + b == 0:
        return None  # The fraction would cancel.
    top, bottom = random.sample([_binomial(x, 2, a, b), _binomial(x, 1, c, d)], 2)
    return top / bottom


def _chain(x: Name, random: Random) -> Expr:
    inner = _binomial(x, random.randint(2, 5), *_coefficients(random))
    return inner ** random.randint(3, 6) if random.randrange(5) == 0 else _standard(inner, random)


RULES: dict[str, Callable[[Name, Random], Expr | None]] = {
    "power": _power,
    "exponential": _exponential,
    "logarithm": _logarithm,
    "trigonometric": _trigonometric,
    "sum": _sum,
    "product": _product,
    "quotient": _quotient,
    "chain": _chain,
}


def draw_surface(variables: Sequence[Name], random: Random) -> Expr:
    """Draws a polynomial with a cross term, so that a partial depends on what is held fixed."""
    first, *others = variables
    if not others:
        return _power(first, random)
    x, y = (variables[place] for place in sorted(random.sample(range(len(variables)), 2)))
    cross = random.choice((x * y, x**2 * y, x * y**2))
    terms = [first ** random.randint(2, 3), cross, *(name ** random.randint(2, 3) for name in others)]
    return _joined(random, *(_scaled(random, term, 6) for term in terms))


def with_several_rules(
    asked: Any, variables: Sequence[Name], random: Random, settle: Callable[[Any], Any], rule: str | None = None
) -> Any:
    """Fills in a drawn `f` with a harder term in each of `variables`, so that several lines could hold a slip."""
    if not is_drawn(asked.f):
        return asked
    # Further from 0, the powers in these functions are too large to work by hand.
    at, terms = Fraction(random.choice((-1, 1))), list[Expr]()
    while len(terms) < len(variables):
        x = variables[len(terms)]
        term = RULES[rule or random.choice(HARDER_RULES)](x, random)
        if term is not None and not (is_drawn(asked.at) and _is_unwieldy(term, x, at)):
            terms.append(term)
    try:
        return settle(fill(asked, f=total(terms), at=(at,) * len(variables) if hasattr(asked, "variables") else at))
    except InputError:
        # The function is undefined at the point, so the kind's own draw must find one.
        return asked


def _is_unwieldy(term: Expr, x: Name, at: Fraction) -> bool:
    """Whether the value or the slope is so long at the point that the arithmetic would hide the calculus."""
    try:
        values = compute(Tuple((term, Derivative(term, x))), {x: at}).entries
    except Undecidable:
        return False
    return any(max(abs(value), value.denominator if is_exact(value) else 1) > _LARGEST_VALUE for value in values)


def _standard(argument: Expr, random: Random) -> Expr:
    name = random.choice(("sin", "cos", "ln", "exp"))
    return E**argument if name == "exp" else call(name, argument)


def _coefficients(random: Random) -> tuple[int, int]:
    a = random.randint(1, 9)
    return a, random.choice([b for b in range(-9, 10) if b and gcd(a, b) == 1])


def _binomial(x: Name, degree: int, a: int, b: int) -> Expr:
    power = x**degree if degree > 1 else x
    return (a * power if a > 1 else power) + b


def _scaled(random: Random, term: Expr, most: int = 9) -> Expr:
    factors = term.factors if isinstance(term, Product) else (term,)
    return Product((as_expr(random.randint(2, most)), *factors))


def _joined(random: Random, first: Expr, *rest: Expr) -> Expr:
    return total([first, *(random.choice((term, Neg(term))) for term in rest)])
