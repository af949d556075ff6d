"""Stationary points of a function with constants in it, told apart by the second derivative."""

from functools import lru_cache
from itertools import combinations, pairwise

from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name
from workbook.maths.symbolic.simplify import from_sympy, to_sympy


class Level(Frozen):
    """A stationary point, and the second derivative there."""

    place: Expr
    bend: Expr
    nature: str


@lru_cache(maxsize=64)
def levels(f: Expr, slope: Expr, x: Name, constants: tuple[Name, ...]) -> tuple[tuple[Name, ...], tuple[Level, ...]]:
    """Returns the fewest constants that must be positive to settle the points, their order and their natures."""
    for count in range(len(constants) + 1):
        for positive in combinations(constants, count):
            if found := _levels(f, slope, x, positive):
                return positive, found
    letters = ", ".join(str(to_sympy(name)) for name in constants)
    raise InputError(
        f"`f` uses {letters}, and the second derivative does not settle its stationary points even if each is "
        "positive. Give each a value, or set `variable`."
    )


def if_negative(f: Expr, slope: Expr, x: Name, constant: Name) -> tuple[Level, ...]:
    return _levels(f, slope, x, (constant,), "negative")


def _levels(f: Expr, slope: Expr, x: Name, signed: tuple[Name, ...], sign: str = "positive") -> tuple[Level, ...]:
    import sympy

    from workbook.topics.calculus.real_zeros import Unsolved, real_zeros

    signs = {to_sympy(name): sympy.Symbol(to_sympy(name).name, **{sign: True}) for name in signed}
    height, rate, t = (to_sympy(tree).xreplace(signs) for tree in (f, slope, x))
    # To SymPy, an odd root of a negative number is not real.
    if any(power.exp.is_Rational and power.exp.q > 2 for power in rate.atoms(sympy.Pow)) or rate.has(sympy.Abs):
        return ()
    try:
        zeros = sorted(set(real_zeros(rate, t)), key=str)
        real = {zero: height.subs(t, zero).is_real for zero in zeros}
        zeros = sorted(zero for zero in zeros if real[zero])
    except (Unsolved, TypeError):
        return ()
    bends = [sympy.factor(rate.diff(t).subs(t, zero)) for zero in zeros]
    is_ordered = all((b - a).is_positive for a, b in pairwise(zeros))
    if None in real.values() or not is_ordered or not all(bend.is_positive or bend.is_negative for bend in bends):
        return ()
    return tuple(
        Level(from_sympy(zero), from_sympy(bend), "minimum" if bend.is_positive else "maximum")
        for zero, bend in zip(zeros, bends, strict=True)
    )
