"""Points labelled +1 and −1: their keys, draws and table."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.attempts import numbers_in
from workbook.exercise.grids import Rows, as_rows
from workbook.exercise.keys import is_drawn, key
from workbook.exercise.letters import weight_name
from workbook.exercise.samples import J, coordinates, points, sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Inline, phrase
from workbook.exercise.working import Working
from workbook.maths.expr import Expr, Name, total
from workbook.maths.failures import Undecidable
from workbook.maths.linear_equations import dot
from workbook.maths.values import plain
from workbook.topics.classification.widest import nearest_shares

Y, MARGIN = Name("y"), Name("m")


@readers.reads("1 or -1")
def _sign(raw: object) -> int:
    if (value := readers.number(raw)) not in (1, -1):
        raise InputError(f"each label is 1 or -1, not {raw}.")
    return int(value)


signs = readers.list_of(_sign, limits.POINTS_BY_HAND, least=2)


@dataclass(frozen=True, kw_only=True)
class Labelled:
    x: Rows = key(points, "The points, a row each.")
    y: tuple[int, ...] = key(signs, "Each row's label.")


def require_both_classes(asked: Any) -> None:
    """Its key `x` has the points, and `y` their labels."""
    x, y = asked.x, asked.y
    if not is_drawn(x) and len(x) < 2:
        raise InputError("`x` has one row, but each of the two classes needs one.")
    if not is_drawn(y) and len(set(y)) == 1:
        raise InputError(f"`y`: the class {-y[0]} has no samples. Give rows of both classes.")
    sample_count(asked, "x", "y")
    if not is_drawn(x) and len(set(x)) == 1:
        raise InputError("every row of `x` is the same, so nothing separates the classes.")


def require_separable(asked: Labelled, so: str) -> None:
    require_both_classes(asked)
    if not (is_drawn(asked.x) or is_drawn(asked.y) or nearest_shares(asked.x, asked.y)):
        raise InputError(f"no line separates the two classes, so {so}. Move a point or change its label.")


def draw_separated(
    x: Rows, y: tuple[int, ...], count: int, span: range, random: Random
) -> tuple[Rows, tuple[int, ...]]:
    """Fills in points, labels or both, on the two sides of a hidden line."""
    if is_drawn(x):
        count = count if is_drawn(y) else len(y)
        cells = random.sample(range(len(span) ** 2), count)
        rows: Sequence[Sequence[int | Fraction]] = [(span[c // len(span)], span[c % len(span)]) for c in cells]
    else:
        rows, count = x, len(x)
    direction = [random.randint(-999, 999) for _ in rows[0]]
    ranked = sorted(range(count), key=lambda j: dot(direction, rows[j]))
    if is_drawn(y):
        below = ranked[: (count + random.randrange(2)) // 2]
        return as_rows(rows), tuple(-1 if j in below else 1 for j in range(count))
    sides = {-1: ranked[: y.count(-1)], 1: ranked[y.count(-1) :]}
    for side in sides.values():
        random.shuffle(side)
    return as_rows(rows[sides[label].pop()] for label in y), y


def perceptron_margins(x: Rows, y: Sequence[int]) -> list[int | Fraction]:
    """Returns the margin at each visit at a rate of 1, or nothing if there are too many visits."""
    rows = [[label, *(label * plain(entry) for entry in row)] for row, label in zip(x, y, strict=True)]
    w: list[int | Fraction] = [0] * len(rows[0])
    margins: list[int | Fraction] = []
    for _ in range(limits.PERCEPTRON_VISITS // len(rows)):
        for row in rows:
            margins.append(dot(w, row))
            w = w if margins[-1] > 0 else [a + b for a, b in zip(w, row, strict=True)]
        if min(margins[-len(rows) :]) > 0:
            return margins
    return []


def weight_letters(settings: Settings, x: Rows) -> tuple[Name, list[Name]]:
    """Returns w, and its entries from w₀."""
    w = weight_name(settings, [*"xyjmpqtdM"]) if settings.weight_symbol else Name("w")
    return w, [w.at(k) for k in range(len(x[0]) + 1)]


def score(weights: Sequence[Expr], row: Sequence[Expr]) -> Expr:
    return total([weights[0], *(w * entry for w, entry in zip(weights[1:], row, strict=True))])


def rows_named(answer: Answer, count: int) -> list[int]:
    """Reads a list of row numbers, which may be a student's."""
    numbers = numbers_in(answer)
    if not numbers or any(number not in range(1, count + 1) for number in numbers):
        raise Undecidable("it is no list of rows")
    return list(map(int, numbers))


def ask_about(working: Working, x: Rows, y: Sequence[int], names: Sequence[Name] = ()) -> None:
    header: list[Inline] = [phrase("two-sides.row", j=J), *(names or coordinates(x)), Y]
    working.question.numbered(header, ([*row, Fraction(label)] for row, label in zip(x, y, strict=True)))
