"""What a probability, a mean or a variance comes to, given the distribution or the data that the example states.

Each function returns one formula for each convention, such as N(0, 4) with 4 as the variance and as the deviation.
"""

from collections.abc import Callable
from typing import NamedTuple

from workbook.maths.expr import Call, E, Expr, Name, Number, Power, Product, Series, Sum, as_expr, call, total
from workbook.maths.failures import Undecidable
from workbook.maths.judge import arrays
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.values import Exact, as_fraction
from workbook.proofread.context import Context
from workbook.proofread.cues import cue
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.notation.statistics import Quantity, spelled
from workbook.proofread.statements import Side
from workbook.proofread.subjects.statistics.laws import ORDERS, parted

# The mean, the variance, and the chance of a value below x or, with the flag, up to x.
Distribution = tuple[Expr, Expr, Callable[[Expr, bool], Expr]]
_FAMILY = lazy(r"(?:\\math[a-z]+)?\W*([A-Za-z]+)")
_ITEM = r"-?\d{1,9}(?:\.\d{1,9})?"
_LISTED = lazy(rf"(?<![\d.]){_ITEM}(?:(?:[,，、]|,? and)(?:\s|\\[,; ])*{_ITEM}){{3,60}}")
_NUMBER = lazy(r"(-?)([\d.]+)")
_K, _ZERO, _ONE = Name("count"), as_expr(0), as_expr(1)
_PAST_THE_TABLE = lazy(r"(?<![\d.])(?:[4-9]|\d\d)")
_OTHER_DATA = lazy(r"\d(?<!\^2)|…|\.\.\.|dots")
_DATA_REACH, _NEAR, _LEAD_IN = 1200, 600, 80


class Usual(NamedTuple):
    """The readings, likeliest first. Unless it is `sure`, it can confirm a line but never fault one."""

    readings: list[Expr]
    sure: bool


def of_distribution(name: Quantity, context: Context) -> Usual:
    """Works a quantity out from its variable's distribution. Unless one is stated, Z is standard normal."""
    for earlier in reversed(context.earlier):
        sides, signs = earlier.statement.sides, earlier.statement.relations
        if signs and signs[0].text in (r"\sim", "∼") and (variable := spelled(sides[0].tokens)) in name[1:]:
            values = [value for each in _distributions(sides[1], context) if (value := _value(name, variable, each))]
            is_fresh = context.position - earlier.position < _NEAR and Name(variable) not in context.ledger.entries
            return Usual(values, bool(values) and is_fresh and not context.example_says("about-approximation"))
    if name.operator != "P" or not (value := _value(name, "Z", _normal(_ZERO, _ONE))):
        return Usual([], False)
    # Z is also the usual name of X + Y.
    known = context.ledger.entries.get(Name("Z"))
    is_score = not (known and isinstance(known.meaning, Sum | Product | Call)) and not _PAST_THE_TABLE.search(name)
    return Usual([value], is_score and context.example_says("about-normal"))


def of_listed_data(name: Name, context: Context) -> Usual:
    """Works out x̄, or s with either divisor, for each list of numbers just before."""
    text, end = context.text, context.statement.span[0]
    start = max(context.ledger.began, end - _DATA_REACH)
    lists, values = list(_LISTED.finditer(text, start, end)), list[Expr]()
    for found in lists[-3:]:
        data = [-Number(digits) if sign else Number(digits) for sign, digits in _NUMBER.findall(found[0])]
        mean = total(data) / len(data)
        squares = total([(x - mean) ** 2 for x in data])
        deviations = [call("sqrt", squares / divisor) for divisor in (len(data) - 1, len(data))]
        values += [mean] if name.accent or name.text == "mu" else deviations
    # μ and σ may be the population's. Any other number round the list may be more data, or a change to it.
    if len(lists) != 1 or name.text not in "xs" or _OTHER_DATA.search(text, lists[0].end(), end):
        return Usual(values, False)
    is_introduced = cue("about-data").search(text, max(start, lists[0].start() - _LEAD_IN), lists[0].start())
    has_changed = cue("table-other-data").search(text, lists[0].end(), end) or context.example_says("table-excerpt")
    return Usual(values, bool(is_introduced) and not has_changed and end - lists[0].end() < _NEAR / 2)


def _distributions(side: Side, context: Context) -> list[Distribution]:
    opener = next((place for place, token in enumerate(side.tokens) if token.text in ("(", "[")), 0)
    family = _FAMILY.match("".join(token.text for token in side.tokens[:opener]))
    pieces = parted(side.tokens[opener + 1 : -1], (",",))[0]
    match family and family[1].lower(), *(Side(list(piece)).tree for piece in pieces):
        case "n" | "normal", Expr() as mean, Expr() as spread:
            return [_normal(mean, spread), *[_normal(mean, spread**2)] * (not isinstance(spread, Power))]
        case "b" | "bin" | "binom" | "binomial", Expr() as n, Expr() as p if size_of(p, context) < 1:
            return [(n * p, n * p * (1 - p), _counted(call("binom", n, _K) * p**_K * (1 - p) ** (n - _K)))]
        case "p" | "po" | "poi" | "pois" | "poisson", Expr() as rate:
            return [(rate, rate, _counted(E**-rate * rate**_K / call("factorial", _K)))]
        case "e" | "exp" | "expo" | "exponential", Expr() as rate:
            return [_exponential(1 / rate), _exponential(rate)]
        case "u" | "unif" | "uniform", Expr() as a, Expr() as b:
            return [_uniform(a, b), _uniform_on_wholes(a, b)]
    return []


def _normal(mean: Expr, variance: Expr) -> Distribution:
    return mean, variance, lambda x, _: call("ncdf", (x - mean) / call("sqrt", variance))


def _exponential(mean: Expr) -> Distribution:
    return mean, mean**2, lambda x, _: 1 - E ** -(call("max", 0, x) / mean)


def _uniform(a: Expr, b: Expr) -> Distribution:
    return (a + b) / 2, (b - a) ** 2 / 12, lambda x, _: call("min", 1, call("max", 0, (x - a) / (b - a)))


def _uniform_on_wholes(a: Expr, b: Expr) -> Distribution:
    below = _uniform(a - 1, b)[2]
    return (a + b) / 2, ((b - a + 1) ** 2 - 1) / 12, lambda x, closed: below(_last(x, closed), closed)


def _last(x: Expr, closed: bool) -> Expr:
    return call("floor", x) if closed else call("ceil", x) - 1


def _counted(mass: Expr) -> Callable[[Expr, bool], Expr]:
    return lambda x, closed: Series(mass, _K, _ZERO, _last(x, closed))


def _value(name: Quantity, variable: str, distribution: Distribution) -> Expr | None:
    mean, variance, below = distribution
    moments = {"E": mean, "Var": variance, "SD": call("sqrt", variance)}
    if name.operator != "P":
        squared = variance + mean**2 if name == f"E({variable}^2)" else None
        return moments.get(name.operator) if spelled(name.inside) == variable else squared
    parts, signs = parted(name.inside, [*ORDERS])
    texts, bounds = list(map(spelled, parts)), [Side(list(part)).tree for part in parts]
    match bounds, signs:
        # Of a continuous variable, some write P(X = 3) for the density.
        case [_, Expr() as x], [sign] if texts[0] == variable and (sign != "=" or below(x, True) != below(x, False)):
            cases = {"<": below(x, False), "=": below(x, True) - below(x, False), ">": 1 - below(x, True)}
            return below(x, True) if sign == "≤" else total([cases[case] for case in ORDERS[sign]])
        case [_, Expr() as x], ["<" | "≤" | ">" | "≥" as sign] if texts[0] == f"|{variable}|":
            within = below(x, sign in "≤>") - below(-x, sign in "<≥")
            return within if sign in "<≤" else 1 - within
        case [Expr() as a, _, Expr() as b], ["<" | "≤" as first, "<" | "≤" as second] if texts[1] == variable:
            return below(b, second == "≤") - below(a, first == "<")
    return None


def size_of(tree: Expr, context: Context) -> Exact:
    """Returns a number's value, or 0 where there is none."""
    try:
        return as_fraction(arrays.scalar(evaluate(tree, context.ledger.scope_of(tree))))
    except Undecidable:
        return 0
