"""What notation such as σ(1.2), Φ(z), C₅² or P(Aᶜ) usually means, where the text has not said."""

from collections.abc import Callable
from fractions import Fraction

from workbook.maths.expr import (
    Apply,
    E,
    Expr,
    Group,
    Matrix,
    Name,
    Number,
    Power,
    Product,
    Tuple,
    as_expr,
    call,
    point,
    total,
)
from workbook.maths.rounding import write_fraction
from workbook.proofread.context import Context
from workbook.proofread.notation.statistics import Quantity
from workbook.proofread.subjects.statistics.distributions import Usual, of_distribution, of_listed_data, size_of
from workbook.proofread.subjects.statistics.laws import outcomes_of


def _sigmoid(x: Expr) -> list[Expr]:
    return [1 / (1 + E**-x)]


def _quantile(p: Expr) -> Expr:
    return call("sqrt", 2) * call("erfinv", 2 * p - 1)


# Each function's readings, and the cue that it needs in order to fault a line.
_FUNCTIONS: dict[str, tuple[Callable[[Expr], list[Expr]], str]] = {
    "sigmoid": (_sigmoid, ""),
    "sigma": (_sigmoid, "about-sigmoid"),
    "relu": (lambda x: [call("max", 0, x)], ""),
    "softplus": (lambda x: [call("ln", 1 + E**x)], ""),
    "logit": (lambda p: [call("ln", p / (1 - p))], ""),
    "softmax": (lambda x: [call("softmax", x)], ""),
    "erf": (lambda x: [call("erf", x)], ""),
    "Gamma": (lambda x: [call("gamma", x)], "about-gamma"),
    # Some tables give the area from 0.
    "Phi": (lambda z: [call("ncdf", z), call("ncdf", z) - Number("0.5")], "about-normal"),
    "phi": (lambda z: [call("npdf", z), call("ncdf", z)], "about-normal"),
    "Φ⁻¹": (lambda p: [_quantile(p), _quantile(p + Number("0.5"))], "about-normal"),
}
_OF_SHARES = ("H", "Ent", "Entropy", "Gini")
_OF_DATA = frozenset({*map(Name, ("s", "S", "sigma", "mu")), *(Name(x, accent="bar") for x in "xyXY")})
# A formula with none of these tokens, and no quantity, has nothing to look up.
TOKENS = frozenset({*_FUNCTIONS, *_OF_SHARES, *"CAPzZsS", "mu", r"\bar", "\u0304", "ȳ"})


def usual(tree: Expr, context: Context, *, is_lead: bool) -> Usual | None:
    known = context.ledger.entries
    match tree:
        case Name(Quantity() as name, None, None):
            return _of_quantity(name, context, is_lead=is_lead)
        case (Name() as base) | Power(Name() as base, Number("2")) if is_lead and base in _OF_DATA:
            values, sure = of_listed_data(base, context)
            return Usual([tree.substitute({base: value}) for value in values], sure and base not in known)
        case Name("z" | "Z", Expr() as level, None, "") if tree not in known and 0 < size_of(level, context) < 1:
            # The index may be either tail, both tails, or what lies between them.
            tails = (1 - level, level, 1 - level / 2, level / 2, (1 + level) / 2)
            return Usual(
                list(map(_quantile, tails)), size_of(level, context) < 0.2 and context.example_says("about-normal")
            )
        case Power(Name("C" | "A" | "P" as letter, Expr() as n, None, "") as base, k) if base not in known:
            return _choices(letter, n, k, context)
        case Apply(Name(text, None, None, "") as head, arguments, 0) if head not in known or text == "Phi":
            return _of_call(text, arguments, context, is_defined=head in known)
        case Product((Name(text, None, None, "") as head, Group(inner)), "") if head not in known:
            # With a sum in the brackets, σ(a + b) was taken for a product.
            return _of_call(text, (inner,), context, is_defined=False)
    return None


def _of_call(name: str, arguments: tuple[Expr, ...], context: Context, *, is_defined: bool) -> Usual | None:
    if name in _FUNCTIONS and (len(arguments) == 1 or name == "softmax"):
        read, cue = _FUNCTIONS[name]
        sure = not cue or context.example_says(cue)
        argument = point(arguments)
        is_by_entry = isinstance(argument, Tuple | Matrix) and name != "softmax"
        readings = [argument.map(lambda entry: read(entry)[0])] if is_by_entry else read(argument)
        return Usual(readings, sure and not is_defined)
    if name in ("C", "P") and len(arguments) == 2:
        return Usual(found.readings, False) if (found := _choices(name, *arguments, context)) else None
    shares = (*arguments, 1 - arguments[0]) if len(arguments) == 1 else arguments
    if name not in _OF_SHARES or not 0.989 < size_of(total(shares), context) < 1.011:
        return None
    sure = len(arguments) > 1 and context.example_says("about-entropy")
    if name == "Gini":
        return Usual([1 - total([share**2 for share in shares])], sure)
    nats = -total([as_expr(0), *(share * call("ln", share) for share in shares if size_of(share, context))])
    return Usual([nats / call("ln", base) for base in (as_expr(2), E, as_expr(10), as_expr(len(shares)))], sure)


def _choices(letter: str, n: Expr, k: Expr, context: Context) -> Usual | None:
    """Reads Cₙᵏ or Aₙᵏ, with the larger number above or below. C₁² and C₂² are more often squares."""
    if isinstance(n, Number) and isinstance(k, Number):
        n, k = sorted((n, k), key=lambda number: number.value, reverse=True)
    elif letter != "C":
        return None
    ways = call("binom", n, k) if letter == "C" else call("binom", n, k) * call("factorial", k)
    return Usual([ways], letter == "C" and size_of(n, context) > 3 and context.example_says("about-counting"))


def _of_quantity(name: Quantity, context: Context, *, is_lead: bool) -> Usual | None:
    """Finds a probability under another spelling, or by its complement, or else works the quantity out."""
    if not is_lead and (known := context.ledger.entries.get(Name(name))):
        # A probability above 1 was given in percent.
        percent = known.meaning if name.operator == "P" and isinstance(known.meaning, int | Fraction) else 0
        return Usual([write_fraction(percent) / 100], False) if percent > 1 else None
    if (stated := of_distribution(name, context)).readings:
        return stated
    if outcomes := outcomes_of(name):
        counted, given = outcomes
        for other in reversed(context.ledger.entries):
            theirs = type(other.text) is Quantity and other.text != name and outcomes_of(other.text)
            if theirs in (outcomes, (given ^ counted, given)):
                return Usual([other if theirs == outcomes else 1 - other], not is_lead)
    return None
