"""What a probability, a mean or a variance comes to, given the distribution or the data that the example states.

Each function returns one formula for each convention, such as N(0, 4) with 4 as the variance and as the deviation.
"""

from collections.abc import Callable

from workbook.maths.expr import E, Expr, Name, Number, Series, as_expr, call, total
from workbook.proofread.context import Context
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.notation.statistics import Quantity, spelled
from workbook.proofread.statements import Side
from workbook.proofread.subjects.statistics.laws import ORDERS, parted

# The mean, the variance, and the chance of a value below x or, with the flag, up to x.
Distribution = tuple[Expr, Expr, Callable[[Expr, bool], Expr]]
_FAMILY = lazy(r"(?:\\math[a-z]+)?\W*([A-Za-z]+)")
_LISTED = lazy(r"(?<![\d.])-?\d{1,9}(?:\.\d{1,9})?(?:(?:,|，|、)(?:\s|\\[,; ])*-?\d{1,9}(?:\.\d{1,9})?){3,60}")
_NUMBER = lazy(r"(-?)([\d.]+)")
_K, _ZERO, _ONE = Name("count"), as_expr(0), as_expr(1)
_DATA_REACH = 1200


def stated_value(name: Quantity, context: Context) -> tuple[list[Expr], int | None]:
    """Returns the quantity's values, and where its distribution is stated. Unless one is, Z is standard normal."""
    for earlier in reversed(context.earlier):
        sides, signs = earlier.statement.sides, earlier.statement.relations
        if signs and signs[0].text in (r"\sim", "∼") and (variable := spelled(sides[0].tokens)) in name[1:]:
            values = (_value(name, variable, each) for each in _distributions(sides[1]))
            if found := [value for value in values if value]:
                return found, earlier.position
            return [], None
    value = _value(name, "Z", _normal(_ZERO, _ONE)) if name.operator == "P" else None
    return [value] if value else [], None


def of_listed_data(name: Name, context: Context) -> list[Expr]:
    """Returns x̄, or s with either divisor, for each list of numbers just before."""
    start, values = context.statement.span[0], []
    for found in _LISTED.findall(context.text, max(context.ledger.began, start - _DATA_REACH), start)[-3:]:
        data = [-Number(digits) if sign else Number(digits) for sign, digits in _NUMBER.findall(found)]
        mean = total(data) / len(data)
        squares = total([(x - mean) ** 2 for x in data])
        deviations = [call("sqrt", squares / divisor) for divisor in (len(data) - 1, len(data))]
        values += [mean] if name.accent or name.text == "mu" else deviations
    return values


def _distributions(side: Side) -> list[Distribution]:
    opener = next((place for place, token in enumerate(side.tokens) if token.text in ("(", "[")), 0)
    family = _FAMILY.match("".join(token.text for token in side.tokens[:opener]))
    pieces = parted(side.tokens[opener + 1 : -1], (",",))[0]
    match family and family[1].lower(), *(Side(list(piece)).tree for piece in pieces):
        case "n" | "normal", Expr() as mean, Expr() as spread:
            return [_normal(mean, spread), _normal(mean, spread**2)]
        case "b" | "bin" | "binom" | "binomial", Expr() as n, Expr() as p:
            return [(n * p, n * p * (1 - p), _counted(call("binom", n, _K) * p**_K * (1 - p) ** (n - _K)))]
        case "p" | "po" | "poi" | "pois" | "poisson", Expr() as rate:
            return [(rate, rate, _counted(E**-rate * rate**_K / call("factorial", _K)))]
        case "e" | "exp" | "expo" | "exponential", Expr() as rate:
            return [_exponential(1 / rate), _exponential(rate)]
        case "u" | "unif" | "uniform", Expr() as a, Expr() as b:
            return [((a + b) / 2, (b - a) ** 2 / 12, lambda x, _: call("min", 1, call("max", 0, (x - a) / (b - a))))]
    return []


def _normal(mean: Expr, variance: Expr) -> Distribution:
    return mean, variance, lambda x, _: call("ncdf", (x - mean) / call("sqrt", variance))


def _exponential(mean: Expr) -> Distribution:
    return mean, mean**2, lambda x, _: 1 - E ** -(call("max", 0, x) / mean)


def _counted(mass: Expr) -> Callable[[Expr, bool], Expr]:
    return lambda x, closed: Series(mass, _K, _ZERO, call("floor", x) if closed else call("ceil", x) - 1)


def _value(name: Quantity, variable: str, distribution: Distribution) -> Expr | None:
    mean, variance, below = distribution
    moments = {"E": mean, "Var": variance, "SD": call("sqrt", variance)}
    if name.operator != "P":
        squared = variance + mean**2 if name == f"E({variable}^2)" else None
        return moments.get(name.operator) if spelled(name.inside) == variable else squared
    parts, signs = parted(name.inside, [*ORDERS])
    texts, bounds = list(map(spelled, parts)), [Side(list(part)).tree for part in parts]
    match bounds, signs:
        case [_, Expr() as x], [sign] if texts[0] == variable:
            cases = {"<": below(x, False), "=": below(x, True) - below(x, False), ">": 1 - below(x, True)}
            return below(x, True) if sign == "≤" else total([cases[case] for case in ORDERS[sign]])
        case [_, Expr() as x], ["<" | "≤" | ">" | "≥" as sign] if texts[0] == f"|{variable}|":
            within = below(x, sign in "≤>") - below(-x, sign in "<≥")
            return within if sign in "<≤" else 1 - within
        case [Expr() as a, _, Expr() as b], ["<" | "≤" as first, "<" | "≤" as second] if texts[1] == variable:
            return below(b, second == "≤") - below(a, first == "<")
    return None
