"""Reads what stands left of `=` in a response: the names of a vector's entries, or part of a line's equation."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from workbook.errors import InputError
from workbook.marking.grid import Grid
from workbook.maths.domain import natural_order
from workbook.maths.expr import Expr, Name, Quotient, as_expr
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.formula import read_formula
from workbook.maths.notation.vocabulary import GREEK

_Y, _CAPITAL_Y = Name("y"), Name("Y")
_GREEK_NAMES = str.maketrans({letter: name for name, letter in GREEK.items()})
_INTERCEPTS = frozenset({"b", "c", "intercept", "bias", "截距"})
_SLOPES = frozenset({"a", "k", "m", "w", "theta", "beta", "slope", "weight", "斜率"})
# What leads from the working, or from a part's number, to the final equation.
_LEAD_IN = re.compile(r"[:,;>→⇒⟹∴一-鿿]|[A-Za-z]{2,} |^\w{1,3}\) ")
_DERIVATIVE = re.compile(r"['′]|dy")


def entry_order(labels: Sequence[str], variables: Sequence[str]) -> list[int] | None:
    """Returns where each of the question's entries is among these labels, or None if they do not settle that."""
    folded, wanted, places = list(map(_folded, labels)), list(map(_folded, variables)), range(len(labels))
    # The variable comes last in ∂f/∂x or f_x, and first in w₁ or w_new.
    for has in (str.endswith, str.startswith):
        named = [max((name for name in wanted if has(label, name)), key=len, default="") for label in folded]
        if sorted(named) == sorted(wanted):
            return list(map(named.index, wanted))
    if len(folded) == 2 and folded[0] in ("c", "cols", "columns") and folded[1] in ("r", "rows"):
        return [1, 0]
    # Beside a, the letter b is as often the slope.
    intercepts = _INTERCEPTS - {"b"} if "a" in folded else _INTERCEPTS
    others = [label for label in folded if label not in intercepts]
    stems, named_intercepts = {re.sub(r"\d+", "", label) for label in others}, len(folded) - len(others)
    # Only beside slopes is c an intercept: in `r = 5, c = 3` it counts columns.
    if len(stems) > 1 or named_intercepts > 1 or (named_intercepts and not stems <= _SLOPES):
        return None
    return sorted(places, key=lambda place: (folded[place] in others, natural_order(folded[place])))


def _folded(label: str) -> str:
    plain = re.sub(r"[_{}\\]|\(.*", "", unicodedata.normalize("NFKC", label))
    return plain.translate(_GREEK_NAMES).casefold()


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
    left, height = _LEAD_IN.split(left.strip())[-1].strip(), _height(key).text
    letters = {height, *variables, *(name.text for tree in key.trees for name in tree.names())}
    is_a_term = re.search(r"[-+*/^'′²³]|^\d|\\frac", left) or set(left.replace(" ", "")) <= letters
    return left.casefold() == height.casefold() or not left or not is_a_term


def is_another_form(left: str, right: str, names: frozenset[str]) -> bool:
    with suppress(InputError):
        return Judge().compare(read_formula(left, names), read_formula(right, names)).verdict is Verdict.HOLDS
    return False


def _height(key: Grid) -> Name:
    """Where y is the variable, the sheet calls the line's height Y."""
    return _CAPITAL_Y if any(tree.depends_on(_Y) for tree in key.trees) else _Y
