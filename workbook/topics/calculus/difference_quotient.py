"""Rewrites a difference quotient until h can tend to 0: by algebra, and by the four standard limits."""

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.letters import unused
from workbook.frozen import Frozen
from workbook.maths.expr import (
    CONSTANTS,
    ONE,
    ZERO,
    Call,
    E,
    Expr,
    Group,
    Name,
    Neg,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    as_expr,
    call,
    product_of,
    size_of,
    total,
)
from workbook.maths.notation.plain import to_plain
from workbook.maths.polynomials import exact_value
from workbook.maths.rounding import write_fraction
from workbook.maths.symbolic.simplify import from_sympy, has_decimals, to_sympy
from workbook.maths.values import Exact

# Stands in for h. Letters are written in alphabetical order, but a teacher writes x² + 2xh + h².
LAST_LETTER = Name("zz")


def standard_limits(t: Expr) -> dict[str, tuple[Expr, Expr]]:
    """Returns each formula, with its limit as t tends to 0."""
    return {
        "sin": (call("sin", t) / t, ONE),
        "cos": ((call("cos", t) - 1) / t, ZERO),
        "exp": ((E**t - 1) / t, ONE),
        "ln": (call("ln", 1 + t) / t, ONE),
    }


class Rewritten(Frozen):
    """`near` equals the quotient, and `limit` is the same formula once h has gone to 0."""

    near: Expr
    limit: Expr


class Stage(Frozen):
    rule: str
    piece: Expr
    sides: tuple[Expr, ...]


@dataclass
class Quotients:
    """Collects a stage for each piece, inner pieces first, and the standard limits that they need."""

    x: Name
    h: Name
    stages: list[Stage] = field(default_factory=list)
    standard: list[str] = field(default_factory=list)
    # The letters that the working needs to be positive whole numbers.
    wholes: list[Name] = field(default_factory=list)

    def moved(self, f: Expr) -> Expr:
        return self.x + self.h if f == self.x else f.substitute({self.x: self.x + self.h})

    def of(self, f: Expr) -> Rewritten:
        if f == self.x:
            return Rewritten(ONE, ONE)
        if not f.depends_on(self.x):
            return Rewritten(ZERO, ZERO)
        rule, middle, result = self._rewrite(f)
        if size_of(result.near) > limits.QUOTIENT_BY_HAND:
            raise InputError("the difference quotient is too long to print. Use a simpler `f`.")
        if all(stage.piece != f for stage in self.stages):
            self.stages.append(Stage(rule, f, ((self.moved(f) - f) / self.h, *middle, result.near)))
        return result

    def _rewrite(self, f: Expr) -> tuple[str, list[Expr], Rewritten]:
        if self.is_rational(f):
            return self._cancelled(f)
        match f:
            case Neg(inner):
                return "multiple", [], _scaled(Neg(ONE), self.of(inner))
            case Sum(terms):
                pieces = [self.of(term) for term in terms]
                return "sum", [], Rewritten(_sum(*(p.near for p in pieces)), _sum(*(p.limit for p in pieces)))
            case Product((u, *rest)):
                v = _times(*rest)
                du, dv = self.of(u), self.of(v)
                near = _sum(_times(du.near, self.moved(v)), _times(u, dv.near))
                rule = "product" if u.depends_on(self.x) and v.depends_on(self.x) else "multiple"
                return rule, [], Rewritten(near, _sum(_times(du.limit, v), _times(u, dv.limit)))
            case Quotient(u, v) if not v.depends_on(self.x):
                return "multiple", [], _scaled(1 / v, self.of(u))
            case Quotient(u, v):
                du, dv = self.of(u), self.of(v)
                near = _sum(_times(du.near, v), _times(Neg(u), dv.near)) / (self.moved(v) * v)
                middle = (_times(self.moved(u), v) - _times(u, self.moved(v))) / (self.h * self.moved(v) * v)
                return "quotient", [middle], Rewritten(near, _sum(_times(du.limit, v), _times(Neg(u), dv.limit)) / v**2)
            case Call("sqrt", (u,)):
                return self._power(u, Fraction(1, 2))
            case Call("root", (u, degree)) if (exponent := exact_value(1 / degree)) is not None:
                return self._power(u, exponent)
            case Power(u, power) if exponent := exact_value(power):
                return self._power(u, exponent)
            case Power(u, Name() as n) if n not in (self.x, *CONSTANTS):
                return self._binomial(f, u, n)
            case Power(u, Neg(Name() as n)) if n not in (self.x, *CONSTANTS):
                return "rewritten", [], self.of(1 / u**n)
            case Power(base, u) if not base.depends_on(self.x):
                return self._exponential(f, u, ONE if base == E else call("ln", base))
            case Call("abs", (u,)):
                du, after = self.of(u), self.moved(u)
                sizes = self.moved(f) + f
                result = Rewritten(_times(du.near, after + u) / sizes, _times(du.limit, u) / f)
                return "absolute", [(after**2 - u**2) / (self.h * sizes)], result
            case Call("exp", (u,)):
                return self._exponential(f, u, ONE)
            case Call("sin" | "cos" as name, (u,)):
                return self._wave(name, u)
            case Call("ln" | "log", (u,)):
                return self._logarithm(u)
            case Call("lg", (u,)):
                return "rewritten", [], self.of(call("ln", u) / call("ln", 10))
            case Call("log", (u, base)):
                return "rewritten", [], self.of(call("ln", u) / call("ln", base))
            case Call("tan" | "cot" | "sec" | "csc" as name, (u,)):
                sin, cos = call("sin", u), call("cos", u)
                return (
                    "rewritten",
                    [],
                    self.of({"tan": sin / cos, "cot": cos / sin, "sec": 1 / cos, "csc": 1 / sin}[name]),
                )
        raise InputError(
            f"{to_plain(f)[:80]} cannot be worked from first principles here. Use powers, roots, "
            "trigonometric functions, exponentials and logarithms, or the kind `derivative`."
        )

    def is_rational(self, f: Expr) -> bool:
        if isinstance(f, Name) or not f.depends_on(self.x):
            return True
        if isinstance(f, Power):
            exponent = exact_value(f.exponent)
            return exponent is not None and exponent.denominator == 1 and self.is_rational(f.base)
        return not isinstance(f, Call) and all(map(self.is_rational, f.children))

    def _cancelled(self, f: Expr) -> tuple[str, list[Expr], Rewritten]:
        def write(expr: object) -> Expr:
            return with_h_last(expr, self.h, decimals=has_decimals(f))

        x, h, whole = to_sympy(self.x), to_sympy(LAST_LETTER), to_sympy(f)
        is_polynomial = whole.is_polynomial(x)
        top, bottom = (whole, x**0) if is_polynomial else whole.cancel().as_numer_denom()
        top_after, bottom_after = (part.xreplace({x: x + h}).expand() for part in (top, bottom))
        rise = (top_after * bottom - top * bottom_after).expand()
        rest = (rise / h).expand()
        near, limit = write(rest), write(rest.xreplace({h: h * 0}))
        if is_polynomial:
            expanded = (write(top_after) - write(top.expand())) / self.h
            return "expand", [expanded, write(rise) / self.h], Rewritten(near, limit)
        above, below = write(top), write(bottom)
        after = self.moved(below)
        joined = (_times(self.moved(above), below) - _times(above, after)) / (self.h * after * below)
        middle = [joined, write(rise) / (self.h * after * below)]
        return "fraction", middle, Rewritten(near / (after * below), limit / below**2)

    def _power(self, u: Expr, exponent: Exact) -> tuple[str, list[Expr], Rewritten]:
        if exponent < 0:
            return "rewritten", [], self.of(1 / _raised(u, -exponent))
        p, q, after, du = exponent.numerator, exponent.denominator, self.moved(u), self.of(u)

        def cofactor(first: Expr, count: int) -> Expr:
            """(aⁿ − bⁿ)/(a − b), where a and b are the q-th roots of `first` and u."""
            powers = ((Fraction(count - 1 - i, q), Fraction(i, q)) for i in range(count))
            return total([_times(_raised(first, a), _raised(u, b)) for a, b in powers])

        def divided(top: Expr, first: Expr) -> Expr:
            top = _times(top, cofactor(first, p))
            return top if q == 1 else top / cofactor(first, q)

        middle = _times(after - u, cofactor(after, p)) / _times(self.h, cofactor(after, q))
        result = Rewritten(divided(du.near, after), divided(du.limit, u))
        return "conjugate" if (p, q) == (1, 2) else "powers", [middle], result

    def _binomial(self, f: Expr, u: Expr, n: Name) -> tuple[str, list[Expr], Rewritten]:
        (du, t), k = self._rise(u), unused("k", frozenset([*f.names(), self.h]))
        self.wholes += [n] * (n not in self.wholes)
        first = n * u ** (n - 1)

        def rest(power: Expr) -> Expr:
            return Series(call("binom", n, k) * u ** (n - k) * t**power, k, as_expr(2), n)

        middle = (f + first * t + Group(rest(k)) - f) / self.h
        return "binomial", [middle], Rewritten(_times(du.near, first + rest(k - 1)), _times(du.limit, first))

    def _rise(self, u: Expr) -> tuple[Rewritten, Expr]:
        du = self.of(u)
        if du.near == ZERO:
            raise InputError(f"{to_plain(u)[:80]} is a constant. Write it as one in `f`.")
        return du, _times(du.near, self.h)

    def _standard(self, name: str, t: Expr) -> tuple[Expr, Expr]:
        if name not in self.standard:
            self.standard.append(name)
        return standard_limits(t)[name]

    def _exponential(self, f: Expr, u: Expr, log_base: Expr) -> tuple[str, list[Expr], Rewritten]:
        du, rise = self._rise(u)
        t = _times(rise, log_base)
        ratio, _ = self._standard("exp", t)
        result = Rewritten(_times(du.near, f, log_base, ratio), Product((_times(du.limit, f, log_base), ONE), "·"))
        return "exponential", [f * (E**t - 1) / self.h], result

    def _logarithm(self, u: Expr) -> tuple[str, list[Expr], Rewritten]:
        du, rise = self._rise(u)
        ratio, _ = self._standard("ln", rise / u)
        result = Rewritten(Product((du.near / u, ratio), "·"), Product((du.limit / u, ONE), "·"))
        return "logarithm", [call("ln", 1 + rise / u) / self.h], result

    def _wave(self, name: str, u: Expr) -> tuple[str, list[Expr], Rewritten]:
        du, t = self._rise(u)
        own, other = call(name, u), call("cos" if name == "sin" else "sin", u)

        def combined(first: Expr, second: Expr) -> Expr:
            left, right = Product((own, first), "·"), Product((other, second), "·")
            return left + right if name == "sin" else left - right

        (by_cos, zero), (by_sin, one) = self._standard("cos", t), self._standard("sin", t)
        middle = (combined(call("cos", t), call("sin", t)) - own) / self.h
        result = Rewritten(_times(du.near, combined(by_cos, by_sin)), _times(du.limit, combined(zero, one)))
        return "angle-sum", [middle], result


@lru_cache(maxsize=256)
def rewritten_quotient(f: Expr, x: Name, h: Name) -> tuple[Quotients, Rewritten]:
    quotients = Quotients(x, h)
    return quotients, quotients.of(f)


def with_h_last(expr: object, h: Name, *, decimals: bool) -> Expr:
    """Writes SymPy's formula, in which LAST_LETTER stands for h."""
    return from_sympy(expr, decimals=decimals).substitute({LAST_LETTER: h})


def _raised(base: Expr, exponent: Exact) -> Expr:
    if exponent in (0, 1):
        return base if exponent else ONE
    return call("sqrt", base) if 2 * exponent == 1 else base ** write_fraction(exponent)


def _scaled(factor: Expr, piece: Rewritten) -> Rewritten:
    return Rewritten(_times(factor, piece.near), _times(factor, piece.limit))


def _times(*factors: Expr) -> Expr:
    """Leaves out factors of 1, and brings the sign to the front."""
    if ZERO in factors:
        return ZERO
    kept = [size for factor in factors if (size := factor.inner if isinstance(factor, Neg) else factor) != ONE]
    product = product_of(kept)
    return Neg(product) if sum(isinstance(factor, Neg) for factor in factors) % 2 else product


def _sum(*terms: Expr) -> Expr:
    return total([term for term in terms if term != ZERO])
