"""Turns our tree into SymPy's.

SymPy rewrites as it builds, by the laws of complex numbers, and can take minutes over nested functions. So a
formula may be converted `as_written`: its functions are then ones of which SymPy knows only the derivative.
"""

from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import Any

import sympy

from workbook import limits
from workbook.errors import InputError
from workbook.maths.expr import PI, Call, E, Emphasis, Expr, Group, Name, Neg, Number, Power, Product, Quotient, Sum
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import HYPERBOLIC, INVERSES, TRIGONOMETRIC

SYMPY_FUNCTIONS = {
    **{name: getattr(sympy, name) for name in sorted(TRIGONOMETRIC | HYPERBOLIC)},
    **{inverse: getattr(sympy, f"a{name}") for name, inverse in INVERSES.items()},
    "ln": sympy.log,
    "abs": sympy.Abs,
    "sign": sympy.sign,
    "floor": sympy.floor,
    "ceil": sympy.ceiling,
    "factorial": sympy.factorial,
    "binom": sympy.binomial,
    "max": sympy.Max,
    "min": sympy.Min,
}
_LONGEST_BITS = limits.NUMBER_DIGITS * 10 // 3


class Held(sympy.Function):  # type: ignore[misc]
    """Brackets that SymPy cannot open, so that √(2x) does not become √2 √x, nor (x^(2/3))^(3/2) become x."""

    def fdiff(self, argindex: int = 1) -> Any:
        return sympy.S.One


class Written(sympy.Function):  # type: ignore[misc]
    """A standard function that SymPy leaves as it is. `spelling` is its name in our tree."""

    spelling: str

    def fdiff(self, argindex: int = 1) -> Any:
        u = self.args[0]
        if self.spelling == "lg":
            return 1 / (u * sympy.log(10))
        if self.spelling == "log":
            base = self.args[1]
            return 1 / (u * sympy.log(base)) if argindex == 1 else -self / (base * sympy.log(base))
        if self.spelling in _SCHOOL_SLOPES:
            return _SCHOOL_SLOPES[self.spelling](u)
        if self.spelling not in TRIGONOMETRIC | HYPERBOLIC | {*INVERSES.values()}:
            raise InputError(f"`{self.spelling}` has no rule of differentiation. Use elementary functions.")
        place = sympy.Symbol("u")
        slope = SYMPY_FUNCTIONS[self.spelling](place).diff(place)
        for name in sorted(TRIGONOMETRIC | HYPERBOLIC):
            slope = slope.xreplace({SYMPY_FUNCTIONS[name](place): written(name)(place)})
        return slope.xreplace({place: u})


@cache
def written(function: str) -> Any:
    return type(f"written_{function}", (Written,), {"spelling": function})


# Where a school's table has another form than SymPy's.
_SCHOOL_SLOPES: dict[str, Callable[[Any], Any]] = {
    "tan": lambda u: written("cos")(u) ** -2,
    "cot": lambda u: -(written("sin")(u) ** -2),
    "tanh": lambda u: written("cosh")(u) ** -2,
    "coth": lambda u: -(written("sinh")(u) ** -2),
    "arcsec": lambda u: 1 / (written("abs")(u) * sympy.sqrt(u**2 - 1)),
    "arccsc": lambda u: -1 / (written("abs")(u) * sympy.sqrt(u**2 - 1)),
    "arcosh": lambda u: 1 / sympy.sqrt(u**2 - 1),
    "abs": lambda u: u / written("abs")(u),
    "sign": lambda u: sympy.S.Zero,
}


@lru_cache(maxsize=8192)
def convert(tree: Expr, *, as_written: bool) -> Any:
    def inner(child: Expr) -> Any:
        return convert(child, as_written=as_written)

    match tree:
        case Number():
            return sympy.Rational(tree.value.numerator, tree.value.denominator)
        case Name() if tree in (E, PI):
            return sympy.E if tree == E else sympy.pi
        case Name():
            return sympy.Symbol(to_calculator(tree), real=None if as_written else True)
        case Group(body) | Emphasis(body):
            return inner(body)
        case Sum(terms):
            return sympy.Add(*map(inner, terms))
        case Neg() | Product() | Quotient():
            factors = list(_factors(tree, as_written))
            return product(factors) if as_written else sympy.Mul(*factors)
        case Power(base, exponent):
            return _power(inner(base), inner(exponent), as_written)
        case Call("exp", (argument,)):
            return _power(sympy.E, inner(argument), as_written)
        case Call("sigmoid", (argument,)):
            return inner(1 / (1 + E**-argument))
        case Call("relu", (argument,)):
            return inner((argument + Call("abs", (argument,))) / 2)
        case Call("sqrt", (argument,)):
            return _power(inner(argument), sympy.S.Half, as_written)
        case Call("root", (argument, degree)):
            return _power(inner(argument), 1 / inner(degree), as_written)
        case Call(function, arguments) if function in (*SYMPY_FUNCTIONS, "lg", "log"):
            return _call(function, list(map(inner, arguments)), as_written)
    raise InputError(f"{to_plain(tree)[:80]} is not a formula of numbers, letters and elementary functions.")


@lru_cache(maxsize=8192)
def differentiated(expr: Any, variable: Any) -> Any:
    """Takes a sum term by term. Variants share terms, and SymPy is slow to ask whether a whole sum's slope is 0."""
    return sympy.Add(*(differentiated(term, variable) for term in expr.args)) if expr.is_Add else expr.diff(variable)


def product(factors: list[Any]) -> Any:
    """Multiplies, but keeps 2(x + 1) in its brackets, where it may yet cancel."""
    pairs = [factor.as_coeff_Mul() for factor in factors]
    number, rest = sympy.Mul(*(pair[0] for pair in pairs)), sympy.Mul(*(pair[1] for pair in pairs))
    return sympy.Mul(number, rest, evaluate=False) if rest.is_Add and number not in (0, 1) else number * rest


def _factors(tree: Expr, as_written: bool) -> Iterator[Any]:
    match tree:
        case Neg(inner):
            yield sympy.S.NegativeOne
            yield from _factors(inner, as_written)
        case Product(factors):
            for factor in factors:
                yield from _factors(factor, as_written)
        case Quotient(top, bottom):
            yield from _factors(top, as_written)
            yield from (factor**-1 for factor in _factors(bottom, as_written))
        case _:
            yield convert(tree, as_written=as_written)


def raised(base: Any, exponent: Any) -> Any:
    """Returns a power as it is written, held if SymPy would open it or work out a huge number."""
    return _power(base, exponent, True)


def _power(base: Any, exponent: Any, as_written: bool) -> Any:
    if exponent.is_Rational and exponent.q % 2 and exponent.q > 1 and base.is_number and base.is_negative:
        # As in school, an odd root of a negative number is the real one.
        return (-1) ** (exponent.p % 2) * _power(-base, exponent, as_written)
    if exponent.is_Mul:
        # e^−(x + 1) and e^(−x − 1) must be one factor.
        exponent = sympy.Mul(*exponent.args)
    if not as_written:
        return base**exponent
    number = base.as_coeff_Mul()[0]
    if exponent.is_Rational and (max(abs(number.p), number.q).bit_length() - 1) * abs(exponent.p) > _LONGEST_BITS:
        return Held(base) ** exponent
    if exponent.is_Integer or (base.is_Rational and exponent.is_Rational):
        return base**exponent
    # SymPy would also make 6ˣ of 2ˣ 3ˣ, after which nothing cancels.
    opens = base.is_Mul or base.is_Pow or (base.is_Rational and not (base.is_Integer and exponent.is_number))
    return (Held(base) if opens else base) ** exponent


def _call(function: str, arguments: list[Any], as_written: bool) -> Any:
    if function == "ln" or (function == "log" and arguments[1:] in ([], [sympy.E])):
        return sympy.log(arguments[0])
    if as_written and not all(map(_is_simple_constant, arguments)):
        return written(function)(*arguments)
    if function not in ("lg", "log"):
        return SYMPY_FUNCTIONS[function](*arguments)
    value = sympy.log(arguments[0], 10 if function == "lg" else arguments[1])
    return value if value.is_Rational or not as_written else written(function)(*arguments)


def _is_simple_constant(argument: Any) -> bool:
    return not argument.free_symbols and not argument.has(Written, Held) and len(argument.atoms(sympy.Function)) < 2
