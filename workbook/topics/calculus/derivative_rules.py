"""The rules of differentiation. Each rewrites one derivative in terms of the derivatives of smaller pieces."""

from collections.abc import Callable

from workbook.errors import InputError
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import (
    Call,
    Derivative,
    E,
    Expr,
    Matrix,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    Tuple,
    call,
    product_of,
    total,
    variables_of,
)
from workbook.maths.failures import Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import OPERATOR_LIKE
from workbook.maths.spot_check import holds
from workbook.maths.symbolic.simplify import partial, tidy

_WITH_RULES = (OPERATOR_LIKE - {"det"}) | {"sqrt", "root", "abs"}
_CONSTANT_ONLY = frozenset({"factorial", "binom", "floor", "ceil", "sign", "max", "min"})
# Stands for the inner function while the outer one is differentiated.
INNER = Name("inner")


class Rewrite(Frozen):
    """`formula` holds a Derivative for each piece. `named` are what the rule's letters stand for."""

    rule: str
    formula: Expr
    named: tuple[Expr, ...] = ()

    @property
    def pieces(self) -> list[Expr]:
        return list(dict.fromkeys(node.body for node in self.formula.walk() if isinstance(node, Derivative)))

    def filled(self, derivative: Callable[[Expr], Expr]) -> Expr:
        def fill(node: Expr) -> Expr:
            return derivative(node.body) if isinstance(node, Derivative) else node.map(fill)

        return fill(self.formula)


def require_rules(f: Expr, variables: tuple[Name, ...]) -> None:
    """Raises InputError if part of `f` is something that no rule differentiates."""
    for node in f.walk():
        if isinstance(node, Name) and node.upper and node not in variables and _may_be_a_power(node, variables):
            raise InputError(f"the brackets in {to_plain(node)} make an index. For a power, leave them out.")
        if isinstance(node, Power) and any(map(node.exponent.depends_on, variables)) and _is_not_positive(node.base):
            raise InputError(f"`f` has {to_plain(node)[:80]}, which has no derivative. Use a base above 0.")
        if isinstance(node, Number | Name | Neg | Sum | Product | Quotient | Power):
            continue
        if isinstance(node, Tuple | Matrix):
            raise InputError(
                "`f` has several entries, and only one formula is differentiated at a time. "
                "docs/own-questions.md shows how to ask for a Jacobian."
            )
        if isinstance(node, Call) and node.function in _WITH_RULES:
            if node.function == "root" and variables_of(node.arguments[1]):
                raise InputError("`f` has a root whose degree is a letter. Write it as a power, such as x^(1/n).")
        elif not isinstance(node, Call) or node.function not in _CONSTANT_ONLY or any(map(node.depends_on, variables)):
            raise InputError(
                f"`f` has {to_plain(node)[:80]}, which no rule differentiates. Write one formula with arithmetic, "
                "powers, roots, abs, logarithms, and trigonometric or hyperbolic functions."
            )


def _may_be_a_power(name: Name, variables: tuple[Name, ...]) -> bool:
    return replace(name, upper=None) in variables or bool(name.upper and any(map(name.upper.depends_on, variables)))


def _is_not_positive(base: Expr) -> bool:
    try:
        return holds(compute(base), "≤", 0)
    except Undecidable:
        return False


def is_standard(f: Expr, x: Name) -> bool:
    """Whether the table has it: a constant, x itself, or a power or function of x alone."""
    if f == x or not f.depends_on(x):
        return True
    if not isinstance(f, Power | Call) or _varying(f.children, x) != [x]:
        return False
    return isinstance(f, Power) or f.arguments[0] == x


def needs_only_the_table(f: Expr, x: Name) -> bool:
    """Whether it is a sum of multiples of what the table has."""
    if is_standard(f, x):
        return True
    found = rewrite(f, x)
    return not found.named and all(needs_only_the_table(piece, x) for piece in found.pieces)


def rewrite(f: Expr, x: Name) -> Rewrite:
    """Applies the first rule that fits a formula which is not in the table."""
    return next(found for rule in _RULES if (found := rule(f, x)))


def reciprocals(f: Expr, rewritten: Rewrite, x: Name) -> list[tuple[Expr, Expr]]:
    """Returns each fraction that the rewrite turned into a negative power, with that power."""
    bottoms = dict.fromkeys(node.bottom for node in f.walk() if isinstance(node, Quotient))
    powers = ((1 / bottom, _reciprocal(bottom, x)) for bottom in bottoms if bottom.depends_on(x))
    return [(fraction, power) for fraction, power in powers if power and power in rewritten.pieces]


def sum_rule(f: Expr, x: Name) -> Rewrite | None:
    if not isinstance(f, Sum):
        return None
    terms = [_signed(term, x) for term in f.terms]
    scaled = any(not isinstance(term.inner if isinstance(term, Neg) else term, Derivative) for term in terms)
    return Rewrite("sum-of-multiples" if scaled else "sum", total(terms))


def constant_multiple_rule(f: Expr, x: Name) -> Rewrite | None:
    formula = _signed(f, x)
    if formula == Derivative(f):
        return None
    return Rewrite("reciprocal" if isinstance(formula, Derivative) else "multiple", formula)


def product_rule(f: Expr, x: Name) -> Rewrite | None:
    if not isinstance(f, Product):
        return None
    places = [place for place, factor in enumerate(f.factors) if factor.depends_on(x)]
    cut = places[len(places) // 2]
    u, v = product_of(f.factors[:cut]), product_of(f.factors[cut:])
    return Rewrite("product", dotted(Derivative(u), v) + dotted(u, Derivative(v)), (u, v))


def quotient_rule(f: Expr, x: Name) -> Rewrite | None:
    if not isinstance(f, Quotient):
        return None
    u, v = f.top, f.bottom
    return Rewrite("quotient", (dotted(Derivative(u), v) - dotted(u, Derivative(v))) / v**2, (u, v))


def varying_power_rule(f: Expr, x: Name) -> Rewrite | None:
    if not isinstance(f, Power) or len(_varying(f.children, x)) < 2:
        return None
    u, v = f.base, f.exponent
    return Rewrite("varying-power", Derivative(E ** dotted(v, call("ln", u))), (u, v))


def varying_base_rule(f: Expr, x: Name) -> Rewrite | None:
    match f:
        case Call("log", (u, v)) if v.depends_on(x):
            return Rewrite("varying-base", Derivative(call("ln", u) / call("ln", v)), (u, v))
    return None


def chain_rule(f: Expr, x: Name) -> Rewrite | None:
    [inner] = _varying(f.children, x)
    outer = f.map(lambda child: INNER if child is inner else child)
    slope = partial(outer, INNER)
    return Rewrite("chain", dotted(slope.substitute({INNER: inner}), Derivative(inner)), (inner, outer, slope))


_RULES = (
    sum_rule,
    constant_multiple_rule,
    product_rule,
    quotient_rule,
    varying_power_rule,
    varying_base_rule,
    chain_rule,
)


def _signed(f: Expr, x: Name) -> Expr:
    """Returns the derivative of a term, with its sign and its constant factors in front."""
    if isinstance(f, Neg):
        return Neg(_signed(f.inner, x))
    constant, rest = _split(f, x) if f.depends_on(x) else ((), f)
    return dotted(product_of(constant), Derivative(rest)) if constant else Derivative(rest)


def _split(f: Expr, x: Name) -> tuple[tuple[Expr, ...], Expr]:
    """Returns a term's constant factors and the rest. A product of two functions is left whole for its own rule."""
    match f:
        case Product(factors) if len(varying := _varying(factors, x)) == 1:
            return tuple(factor for factor in factors if factor is not varying[0]), varying[0]
        case Quotient(top, bottom) if not bottom.depends_on(x):
            constant, rest = _split(top, x) if isinstance(top, Product) else ((), top)
            return (Quotient(product_of(constant), bottom),), rest
        case Quotient(top, bottom) if not top.depends_on(x) and (power := _reciprocal(bottom, x)):
            return () if top == Number("1") else (top,), power
    return (), f


def _reciprocal(bottom: Expr, x: Name) -> Expr | None:
    """Writes 1/x², 1/√x or 1/(x + 1)³ as a negative power."""
    match bottom:
        case Name():
            return bottom**-1
        case Call("sqrt", (base,)):
            return base ** Neg(Number("1") / 2)
        case Power(base, exponent) if not exponent.depends_on(x):
            return base ** tidy(Neg(exponent))
    return None


def _varying(parts: tuple[Expr, ...], x: Name) -> list[Expr]:
    return [part for part in parts if part.depends_on(x)]


def dotted(left: Expr, right: Expr) -> Expr:
    """Returns a product that is printed with its dot."""
    return Product((left, right), "·")
