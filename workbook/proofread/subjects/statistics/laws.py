"""Confirms the general laws of probability and expectation, by trying them in one seeded joint distribution.

An event is a set of outcomes, held as the bits of a number. Nothing is assumed, not even independence, so what holds
here holds everywhere, and what fails may still be true of the text's own events.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache, reduce
from hashlib import shake_128
from itertools import pairwise
from operator import and_, or_

from workbook.maths.expr import CONSTANTS, Expr, Name, as_expr, call, total
from workbook.maths.failures import Undecidable
from workbook.maths.judge.comparison import paired, same
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.notation.tokens import NAME, Token
from workbook.maths.sampling import Sampler
from workbook.maths.scope import EMPTY
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.notation.statistics import BRACKETS, Quantity, spelled
from workbook.proofread.statements import Side

_OUTCOMES = 512
_ALL = (1 << _OUTCOMES) - 1
# Smaller events could be equal by chance.
_FEWEST_OUTCOMES = 4
_CHANCES = (2, 3, 5, 7)
_USUAL_CONSTANTS = frozenset(map(Name, ("a", "b", "c", "n", "mu"))) | CONSTANTS
# Whether each sign allows less, equal and more.
ORDERS = {"<": "<", "≤": "<=", "=": "=", "≥": "=>", ">": ">", "≠": "<>"}
_JOINS: dict[tuple[str, ...], Callable[[int, int], int]] = {(",",): and_, ("∪", "or"): or_, ("∩", "and"): and_}
_DENIED = lazy(r"not (?:(?! and | or ).)+")
_COMPLEMENTS = ("^c", "^C", "'")


def is_law(left: Expr, right: Expr) -> bool:
    outside = {name for side in (left, right) for name in side.names() if type(name.text) is not Quantity}
    constants = {name for name in outside if not name.text.isupper()} | _USUAL_CONSTANTS
    try:
        sides = [_in_model(side, constants) for side in (left, right)]
        trials = (Evaluator(EMPTY, Sampler(trial, positive=True)) for trial in range(2))
        return all(same(a, b) for trial in trials for a, b in paired(*map(trial.run, sides)))
    except Undecidable:
        return False


@lru_cache(maxsize=1024)
def outcomes_of(name: str) -> tuple[int, int] | None:
    """Returns the outcomes that a probability counts, and those that it is given, however it is spelled."""
    if not isinstance(name, Quantity) or name.operator != "P":
        return None
    # Two bars may be those of |X|.
    parts, bars = parted(name.inside, ("|", ";"))
    event, *conditions = parts if len(bars) == 1 else [name.inside]
    given = _all_of(map(_event, conditions))
    counted = _event(event) & given
    return (counted, given) if counted.bit_count() >= _FEWEST_OUTCOMES else None


def parted(tokens: Sequence[Token], marks: Sequence[str]) -> tuple[list[Sequence[Token]], list[str]]:
    """Returns the pieces between the marks that are outside all brackets, and those marks."""
    cuts, depth = [], 0
    for place, token in enumerate(tokens):
        depth += BRACKETS.get(token.text, 0)
        cuts += [place] * (not depth and token.text in marks)
    return [tokens[a + 1 : b] for a, b in pairwise([-1, *cuts, len(tokens)])], [tokens[cut].text for cut in cuts]


def _event(tokens: Sequence[Token]) -> int:
    for marks, join in _JOINS.items():
        if len(parts := parted(tokens, marks)[0]) > 1:
            return reduce(join, map(_event, parts))
    parts, signs = parted(tokens, [*ORDERS])
    if signs:
        return _all_of(map(_comparison, map(spelled, parts), signs, map(spelled, parts[1:])))
    if len(parts := parted(tokens, ("-", r"\setminus"))[0]) == 2 and all(parts):
        return _event(parts[0]) & ~_event(parts[1])
    if len(pieces := _side_by_side(tokens)) > 1:
        return _all_of(map(_event, pieces))
    text = spelled(tokens)
    if text.endswith(_COMPLEMENTS) and not text[0].islower():
        return _ALL ^ _event(tokens[: max(place for place, token in enumerate(tokens) if token.text in ("^", "'"))])
    if tokens and tokens[0].text in (r"\bar", "¬", "not"):
        return _ALL ^ _event(tokens[1:])
    if len(tokens) > 2 and BRACKETS.get(tokens[0].text) == 1 and BRACKETS.get(tokens[-1].text) == -1:
        return _event(tokens[1:-1])
    return _ALL ^ _seeded(text[4:]) if _DENIED.fullmatch(text) else _seeded(text)


def _all_of(events: Iterable[int]) -> int:
    return reduce(and_, events, _ALL)


def _side_by_side(tokens: Sequence[Token]) -> list[Sequence[Token]]:
    """Parts AB into A and B. A word in capitals, or HH for two heads, is not such a product."""
    cuts, depth = [], 0
    for place, (before, token) in enumerate(pairwise(tokens), 1):
        depth += BRACKETS.get(before.text, 0)
        opens = token.text == r"\bar" or (token.kind is NAME and token.text in "ABCDE")
        cuts += [place] * (not depth and opens and before.text not in ("^", "_", r"\bar", "¬", "not", r"\mathcal"))
    pieces = [tokens[a:b] for a, b in pairwise([0, *cuts, len(tokens)])]
    are_events = all(piece and piece[0].text in (*"ABCDE(", r"\bar") for piece in pieces)
    return pieces if are_events and len(set(map(spelled, pieces))) == len(pieces) else [tokens]


def _comparison(left: str, sign: str, right: str) -> int:
    pair = " ".join(sorted((left, right)))
    equal, lower = _seeded(f"= {pair}"), _seeded(f"< {pair}") ^ (_ALL if left > right else 0)
    cases = {"=": equal, "<": lower & ~equal, ">": _ALL & ~lower & ~equal}
    return sum(cases[case] for case in ORDERS[sign])


def _seeded(text: str, bits: int = _OUTCOMES) -> int:
    return int.from_bytes(shake_128(text.encode(errors="replace")).digest(bits // 8))


@cache
def _weights() -> list[int]:
    return [_seeded(str(outcome), 48) for outcome in range(_OUTCOMES)]


@lru_cache(maxsize=1024)
def _weight(event: int) -> Expr:
    return as_expr(sum(weight for place, weight in enumerate(_weights()) if event >> place & 1))


def _in_model(tree: Expr, constants: set[Name]) -> Expr:
    if not isinstance(tree, Name) or not isinstance(name := tree.text, Quantity) or tree.sub or tree.upper:
        return tree.map(lambda child: _in_model(child, constants))
    if outcomes := outcomes_of(name):
        return _weight(outcomes[0]) / _weight(outcomes[1])
    if "^T" in name:
        raise Undecidable("matrices would commute here")
    arguments = [Side(list(part)).tree for part in parted(name.inside, (",",))[0]]

    def mean(body: Expr) -> Expr:
        variables = [found for found in body.names() if found not in constants and type(found.text) is not Quantity]
        terms = (
            chance * body.substitute({found: Name(f"{found!r} at {chance}") for found in variables})
            for chance in _CHANCES
        )
        return _in_model(total(list(terms)), constants) / sum(_CHANCES)

    match name.operator, *arguments:
        case "E", Expr() as x:
            return mean(x)
        case "Cov", Expr() as x, Expr() as y:
            return mean(x * y) - mean(x) * mean(y)
        case "Var" | "SD", Expr() as x:
            variance = mean(x * x) - mean(x) ** 2
            return variance if name.operator == "Var" else call("sqrt", variance)
    return tree
