"""The general statements that a key cites: the rules in letters, and the table of standard derivatives."""

from fractions import Fraction
from functools import lru_cache

from workbook.exercise.letters import unused
from workbook.exercise.steps import Chain, Link
from workbook.frozen import Frozen
from workbook.maths.expr import Call, Derivative, E, Expr, Group, Name, Power, call
from workbook.maths.notation.vocabulary import FROM_ONE
from workbook.maths.scope import Function, Meaning, Scope
from workbook.maths.symbolic.simplify import partial

_PAIRS = (("u", "v"), ("p", "q"), ("r", "s"))


class Notation(Frozen):
    """How derivatives by `variable` are written, and which letters the exercise has already taken."""

    variable: Name
    is_partial: bool
    taken: frozenset[Name]

    def of(self, body: Expr) -> Expr:
        """Returns the derivative of a formula, whose brackets are always written: (x)′, and not x′."""
        return self.of_letter(Group(body))

    def of_letter(self, body: Expr) -> Expr:
        return Derivative(body, self.variable, partial=True) if self.is_partial else Derivative(body)

    def letter(self, text: str) -> Name:
        return unused(text, self.taken)

    def pair(self, depth: int) -> tuple[Name, Name]:
        """Returns the letters of a rule, which differ from those of the rule that it is used within."""
        first, second = _PAIRS[depth % len(_PAIRS)]
        return self.letter(first), self.letter(second)


def standing_for(letter: Name, formula: Expr, scope: Scope) -> Chain:
    """Returns `u = sin x`. The letter has that meaning in this line alone."""
    return Chain(letter, (Link("=", formula),), scope.extended({letter: formula}))


@lru_cache(maxsize=1024)
def general_rule(rule: str, notation: Notation, depth: int) -> Chain:
    x, (u, v), c, g = notation.variable, notation.pair(depth), notation.letter("c"), notation.letter("g")
    of, du, dv = notation.of, notation.of_letter(u), notation.of_letter(v)
    lead, side = {
        "sum": (of(u + v), du + dv),
        "multiple": (of(c * u), c * du),
        "product": (of(u * v), (v * du if notation.is_partial else du * v) + u * dv),
        "quotient": (of(u / v), ((v * du if notation.is_partial else du * v) - u * dv) / v**2),
        "chain": (of(g(u)), g(u, primes=1) * du),
        "varying-power": (u**v, E ** (v * call("ln", u))),
        "varying-base": (call("log", u, v), call("ln", u) / call("ln", v)),
    }[rule]
    # Every key cites these rules, so they are tried cheaply: on unrelated polynomials, at one whole number.
    meanings: dict[Name, Meaning] = {x: 3, c: 13, u: x**2 + 2, v: x**4 + 3, g: Function((x,), x**3)}
    return Chain(lead, (Link("=", side),), Scope(meanings, x))


def table_entry(f: Expr, notation: Notation) -> Chain:
    """Returns the table's line for a standard function: the one for xⁿ when given x⁵."""
    x, n, a = notation.variable, notation.letter("n"), notation.letter("a")
    match f:
        case _ if not f.depends_on(x):
            f = notation.letter("c")
        case Call("root") | Power(Name()) if f.children[0] == x:
            f = x**n
        case Power(base) if base != E:
            f = a**x
        case Call("log", (_, _)):
            f = call("log", x, a)
    return _entry(f, notation)


@lru_cache(maxsize=1024)
def _entry(f: Expr, notation: Notation) -> Chain:
    x = notation.variable
    inside = Fraction(10 if isinstance(f, Call) and f.function in FROM_ONE else 3, 7)
    meanings = {x: inside, notation.letter("n"): 5, notation.letter("a"): 3, notation.letter("c"): 13}
    return Chain(notation.of(f), (Link("=", partial(f, x)),), Scope(meanings, x))
