"""Reads the equation of a line, in any arrangement."""

import re
from collections.abc import Sequence
from contextlib import suppress

from workbook.answers.grid import Grid
from workbook.answers.handler import Asked
from workbook.answers.reading.cells import RELATION
from workbook.errors import InputError
from workbook.maths.expr import Expr, Name, Quotient, as_expr
from workbook.maths.judge.comparison import Judge
from workbook.maths.notation.formula import read_formula

_Y, _CAPITAL_Y = Name("y"), Name("Y")
# What leads from the working, or from a part's number, to the final equation.
_LEAD_IN = re.compile(r"[:,;>→⇒⟹∴一-鿿]|[A-Za-z]{2,} |^\w{1,3}\) ")
_DERIVATIVE = re.compile(r"['′]|dy")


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
            and not _is_label(left, key)
        ):
            at_zero, at_one, at_two = (gap.substitute({height: as_expr(y)}) for y in range(3))
            # The height's coefficient is a plain number in the equation of a line.
            step = at_one - at_zero
            moved = step.substitute({name: name + 1 for name in step.names() if name.text not in ("e", "pi")})
            if all(Judge().holds(step, other) for other in (at_two - at_one, moved)):
                return Quotient(at_zero, at_zero - at_one)
    return None


def _is_label(left: str, key: Grid, variables: Sequence[str] = ()) -> bool:
    """Whether it only names a line, as `y`, `L(x)` and `tangent: y` do."""
    left, height = _LEAD_IN.split(left.strip())[-1].strip(), _height(key).text
    letters = {height, *variables, *(name.text for tree in key.trees for name in tree.names())}
    is_a_term = re.search(r"[-+*/^'′²³]|^\d|\\frac", left) or set(left.replace(" ", "")) <= letters
    return left.casefold() == height.casefold() or not left or not is_a_term


def ends_with_height(text: str, asked: Asked, variables: Sequence[str]) -> bool:
    """Whether the last side is the line itself: it stands alone, or follows a name or another form of itself."""
    *before, last = RELATION.split(text)
    if not before or any(_is_label(side, asked.key, variables) for side in (before[0], before[-1])):
        return True
    with suppress(InputError):
        return Judge().holds(read_formula(before[-1], asked.words), read_formula(last, asked.words))
    return False


def _height(key: Grid) -> Name:
    """Returns the name of the line's height: y, or Y where y is the variable."""
    return _CAPITAL_Y if any(tree.depends_on(_Y) for tree in key.trees) else _Y
