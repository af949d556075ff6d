"""Puts a formula over one bar and cancels it. Each form has the formula's value wherever the formula has one."""

from collections.abc import Iterator
from itertools import product as combinations
from math import lcm
from typing import Any

import sympy

from workbook.maths.notation.vocabulary import RATIOS
from workbook.maths.symbolic.shortening import (
    base_and_power,
    by_identity,
    collected,
    factored,
    is_never_negative,
    multiplied_out,
    plain_powers,
    size,
    traded,
)
from workbook.maths.symbolic.sympy_input import Held, Written, product, raised, written

# Within these, a greatest common divisor is sure to be quick.
_LARGEST, _MOST_GENERATORS, _HIGHEST_DEGREE = 150, 6, 30


def other_forms(expr: Any) -> Iterator[Any]:
    """Yields forms that may be simpler."""
    if size(expr) > _LARGEST:
        return
    ratios = {call: _opened(call) for call in expr.atoms(Written) if call.spelling in RATIOS}
    used = {call.spelling for call in ratios}
    if ratios and (termwise := _ratios_cancelled(expr, ratios, used)) != expr:
        yield termwise
    elif not (_has_raised_bracket(expr) or _shares_an_exponential(expr)):
        return
    for form in dict.fromkeys((expr, expr.xreplace(ratios))):
        if (lowest := _closed(cancelled := _cancelled(plain_powers(_over_one_bar(form))), used)) != expr:
            yield lowest
        yield from (_closed(other, used) for other in _factors_uncovered(cancelled))
        yield from _signs_turned(lowest)
        yield from _divided_out(lowest)


def _ratios_cancelled(expr: Any, ratios: dict[Any, Any], used: set[str]) -> Any:
    """Writes sin x for cos x tan x, in each product where that is shorter."""
    if expr.is_Add:
        return sympy.Add(*(_ratios_cancelled(term, ratios, used) for term in expr.args))
    if not expr.is_Mul:
        return expr
    factors = [_ratios_cancelled(factor, ratios, used) for factor in expr.args]
    opened = (raised(ratios.get(base, base), power) for base, power in map(base_and_power, factors))
    return min(product(factors), _closed(product(list(opened)), used), key=size)


def _factors_uncovered(expr: Any) -> Iterator[Any]:
    """Yields (sin x − cos x)/y for (sin² x + sin x cos x − 1)/(y cos x), where an identity shows what cancels."""
    factors = sympy.Mul.make_args(expr)
    below = [base for base, power in map(base_and_power, factors) if power < 0]
    for bracket in (factor for factor in factors if factor.is_Add and below):
        for parts in map(factored, traded(bracket)):
            if parts[1:] and parts[1].has(*below):
                yield product([*parts, *(other for other in factors if other is not bracket)])


def _has_raised_bracket(expr: Any) -> bool:
    return any(power.exp.is_Rational and not power.base.is_Atom for power in expr.atoms(sympy.Pow))


def _shares_an_exponential(expr: Any) -> bool:
    shared = set.intersection(*(set(sympy.Mul.make_args(term)) for term in sympy.Add.make_args(expr)))
    powers = (factor for factor in shared if factor.is_Pow or isinstance(factor, sympy.exp))
    return bool(expr.is_Add) and any(power.exp.free_symbols for power in powers)


def _divided_out(expr: Any) -> Iterator[Any]:
    """Yields 1/(1 + u) − y for (1 − y − uy)/(1 + u), where a letter is only above the bar."""
    powers = list(map(base_and_power, sympy.Mul.make_args(expr)))
    tops, bottoms = ([base for base, power in powers if base.is_Add and power == side] for side in (1, -1))
    if len(tops) == len(bottoms) == 1:
        [top], [bottom] = tops, bottoms
        for letter in sorted(top.free_symbols - bottom.free_symbols, key=str):
            rest, with_letter = top.as_independent(letter, as_Add=True)
            if (whole := _cancelled(product([*factored(with_letter), 1 / bottom]))).has(bottom) or not rest:
                continue
            others = (factor for factor in sympy.Mul.make_args(expr) if factor not in (top, 1 / bottom))
            yield product([*others, rest / bottom + whole])


def _signs_turned(expr: Any) -> Iterator[Any]:
    """Yields (1 − x)/y for −(x − 1)/y."""
    factors = sympy.Mul.make_args(expr)
    for bracket in factors if expr.as_coeff_Mul()[0] < 0 else ():
        if bracket.is_Add:
            yield product([sympy.S.NegativeOne, -bracket, *(other for other in factors if other is not bracket)])


def _opened(call: Any) -> Any:
    top, bottom = (written(name)(*call.args) if name else 1 for name in RATIOS[call.spelling])
    return top / bottom


def _closed(expr: Any, used: set[str]) -> Any:
    """Writes sin/cos as tan. 1/cos becomes sec only for someone who `used` it."""
    for name, (top, bottom) in RATIOS.items():
        powers = dict(map(base_and_power, sympy.Mul.make_args(expr)))
        for base, power in powers.items():
            if isinstance(base, written(bottom)) and power.is_Integer and power < 0:
                ratio = written(name)(*base.args)
                if powers.get(written(top)(*base.args)) == -power if top else name in used:
                    expr = product([expr, _opened(ratio) ** power, ratio**-power])
    return expr


def _over_one_bar(expr: Any) -> Any:
    """Returns a product of powers, whose brackets hold no fractions and no common factors."""
    if expr.is_Add:
        terms = [_over_one_bar(term) if _has_inner_fraction(term) else term for term in expr.args]
        *shared, rest = factored(sympy.Add(*terms))
        return product([*shared, *factored(by_identity(collected(rest)))])
    if expr.is_Mul:
        return product(list(map(_over_one_bar, expr.args)))
    if not (expr.is_Pow and expr.exp.is_Rational):
        return expr
    if expr.exp.is_Integer:
        return product([raised(factor, expr.exp) for factor in sympy.Mul.make_args(_over_one_bar(expr.base))])
    radicand = expr.base.args[0] if isinstance(expr.base, Held) else expr.base
    root = _root_of(_radicand_factors(radicand), expr.exp) if expr.exp.q == 2 else None
    return expr if root is None else root


def _radicand_factors(radicand: Any) -> list[Any]:
    """Returns powers whose product is the radicand, with its squares apart from the rest."""
    return [part for factor in sympy.Mul.make_args(_over_one_bar(radicand)) for part in _squares_apart(factor)]


def factored_radicand(radicand: Any) -> Any:
    """Returns a sum as one fraction or product, or None if that shows neither a bar nor a square."""
    if not radicand.is_Add or size(radicand) > _LARGEST:
        return None
    factors = _radicand_factors(radicand)
    powers = (1 if factor.is_Integer else -1 if factor.is_Rational else base_and_power(factor)[1] for factor in factors)
    return product(factors) if any(power < 0 or power >= 2 for power in powers) else None


def _root_of(factors: list[Any], exponent: Any) -> Any:
    """Takes the squares out of a square root, or out of a power of one. Returns None if nothing changes."""
    outside, inside = [], []
    for factor in factors:
        base, power = base_and_power(factor)
        if factor.is_Rational and (number := raised(abs(factor), exponent)).is_Rational:
            outside.append(number)
            inside.append(sympy.sign(factor))
        elif power % 2 == 0:
            outside.append(raised(base if is_never_negative(base) else written("abs")(base), power * exponent))
        else:
            inside.append(factor)
    # An odd power has the sign of its base, so a lone one needs no brackets.
    base, power = base_and_power(rest := sympy.Mul(*inside))
    if not outside and power == 1:
        return None
    return product([*outside, raised(base, power * exponent) if power % 2 == 1 else raised(rest, exponent)])


def _squares_apart(factor: Any) -> list[Any]:
    """Splits a power of a sum such as x⁴ − 2x² + 1 into the squares that it holds, and the rest."""
    base, power = base_and_power(factor)
    terms = multiplied_out(base) if base.is_Add and power.is_Integer else None
    if not terms or not (polynomials := _polynomials([sympy.Add(*terms)])):
        return [factor]
    [rest], squares = polynomials, []
    for part, times in rest.sqf_list()[1]:
        if times > 1:
            whole = part.clear_denoms()[1].primitive()[1]
            rest = rest.exquo(whole ** (even := times - times % 2))
            squares.append(whole.as_expr() ** (even * power))
    return [*squares, *(part**power for part in factored(rest.as_expr()) if part != 1)] if squares else [factor]


def _polynomials(sums: list[Any]) -> list[Any] | None:
    """Returns the sums as polynomials in their letters and functions, unless they are too large."""
    ring, polynomials = sympy.sring(sums, expand=False, domain=sympy.QQ)
    is_small = 0 < ring.ngens <= _MOST_GENERATORS and all(max(one.degrees()) <= _HIGHEST_DEGREE for one in polynomials)
    return polynomials if is_small else None


def _has_inner_fraction(term: Any) -> bool:
    brackets = (base for base, _ in map(base_and_power, sympy.Mul.make_args(term)) if base.is_Add)
    factors = (factor for bracket in brackets for inner in bracket.args for factor in sympy.Mul.make_args(inner))
    return any(base_and_power(factor)[1] < 0 or (factor.is_Rational and factor.q > 1) for factor in factors)


def _cancelled(expr: Any) -> Any:
    """Takes out what a bracket above the bar shares with one below it."""
    for _ in range(_HIGHEST_DEGREE):
        brackets = [pair for pair in map(base_and_power, sympy.Mul.make_args(expr)) if pair[0].is_Add]
        above = [(base, power) for base, power in brackets if power > 0 and power.is_Integer]
        for (top, times), (bottom, power) in combinations(above, [pair for pair in brackets if pair[1] < 0]):
            if (split := _split(top, bottom)) and (split[2] == 1 or power.is_Integer):
                shared, top_rest, bottom_rest = split
                kept = [
                    factor for factor in sympy.Mul.make_args(expr) if base_and_power(factor)[0] not in (top, bottom)
                ]
                kept += [shared ** (times + power), *(raised(part, times) for part in factored(top_rest))]
                expr = product([*kept, *(raised(part, power) for part in factored(bottom_rest))])
                break
        else:
            break
    return expr


def _split(top: Any, bottom: Any) -> tuple[Any, Any, Any] | None:
    """Returns the factor that two sums share and what is left of each, or None if none is found."""
    sums = [sympy.Add(*terms) for terms in map(multiplied_out, (top, bottom)) if terms]
    if len(sums) < 2:
        return None
    # √x and x must be powers of one letter.
    roots = [(power.base, power.exp.q) for one in sums for power in one.atoms(sympy.Pow) if _is_a_root(power)]
    units = {
        x: (sympy.Symbol(f"root of {x}", positive=True), lcm(*(q for base, q in roots if base == x))) for x, _ in roots
    }
    sums = [one.xreplace({x: unit**degree for x, (unit, degree) in units.items()}) for one in sums]
    if not (polynomials := _polynomials(sums)):
        return None
    first, second = polynomials
    if (split := first.cofactors(second))[0].is_ground:
        return None
    back = {unit: sympy.root(x, degree) for x, (unit, degree) in units.items()}
    shared, top_rest, bottom_rest = (part.as_expr().xreplace(back) for part in split)
    if bottom_rest.is_Rational:
        # The bottom keeps its written form, and so its sign.
        return bottom, top_rest / bottom_rest, sympy.S.One
    content, shared = shared.primitive()
    return shared, top_rest * content, bottom_rest * content


def _is_a_root(power: Any) -> bool:
    return bool(power.base.is_Symbol and power.exp.is_Rational and power.exp.q > 1)
