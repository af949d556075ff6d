"""Reads what stands left of `=` in a response: the names of a vector's entries, or part of a line's equation."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from workbook.errors import InputError
from workbook.expr import Expr, Name, Quotient, as_expr
from workbook.judge.comparison import Judge, Verdict
from workbook.marking.grid import Grid
from workbook.methods.domain import natural_order
from workbook.notation.formula import read_formula
from workbook.notation.vocabulary import GREEK

_Y, _CAPITAL_Y = Name("y"), Name("Y")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_DERIVATIVE = re.compile(r"['′]|dy")


def entry_order(labels: Sequence[str], variables: Sequence[str]) -> list[int] | None:
    """Returns where each of the question's entries is among these labels, or None if they do not settle that."""
    folded, places = list(map(_folded, labels)), range(len(labels))
    # In ∂f/∂x or f_x, the variable comes last.
    named = [max(filter(label.endswith, map(_folded, variables)), key=len, default="") for label in folded]
    if sorted(named) == sorted(wanted := list(map(_folded, variables))):
        return list(map(named.index, wanted))
    order = sorted(places, key=lambda place: natural_order(folded[place]))
    differ_by_index = len({re.sub(r"\d+", "", label) for label in folded}) == 1
    return order if differ_by_index or order == list(places) else None


def _folded(label: str) -> str:
    return re.sub(r"[_{}\\]", "", unicodedata.normalize("NFKC", label)).translate(_GREEK_NAMES).casefold()


def solved_for_height(text: str, key: Grid, names: frozenset[str]) -> Expr | None:
    """Reads a line in any arrangement, such as y − 9 = 6(x − 3)."""
    left, _, right = text.partition("=")
    height = _height(key)
    if len(key.entries) > 1 or height.text not in text or left.strip() == height.text or _DERIVATIVE.search(text):
        return None
    with suppress(InputError):
        gap = read_formula(left, names) - read_formula(right, names)
        if (
            gap.depends_on(height)
            and not any(tree.depends_on(height) for tree in key.trees)
            and not is_label(left, key)
        ):
            at_zero, at_one, at_two = (gap.substitute({height: as_expr(y)}) for y in range(3))
            # The height's coefficient is a plain number in the equation of a line.
            step = at_one - at_zero
            moved = step.substitute({name: name + 1 for name in step.names() if name.text not in ("e", "pi")})
            if all(Judge().compare(step, other).verdict is Verdict.HOLDS for other in (at_two - at_one, moved)):
                return Quotient(at_zero, at_zero - at_one)
    return None


def is_label(left: str, key: Grid, variables: Sequence[str] = ()) -> bool:
    """Whether it only names a line, as `y`, `L(x)` and `tangent: y` do."""
    left, height = re.split(r"[:,;>→⇒]|\bso\b", left)[-1].strip(), _height(key).text
    letters = {height, *variables, *(name.text for tree in key.trees for name in tree.names())}
    is_a_term = re.search(r"[-+*/^'′²³]|^\d|\\frac", left) or set(left.replace(" ", "")) <= letters
    return left.casefold() == height.casefold() or not left or not is_a_term


def _height(key: Grid) -> Name:
    """Where y is the variable, the sheet calls the line's height Y."""
    return _CAPITAL_Y if any(tree.depends_on(_Y) for tree in key.trees) else _Y
