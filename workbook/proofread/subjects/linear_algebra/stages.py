"""Reads the stages of a row reduction, and the operations that are written between them."""

from collections.abc import Iterator
from typing import NamedTuple

from workbook.maths.expr import Apply, Expr, Group, Name, Number, Place
from workbook.maths.failures import Undecidable
from workbook.maths.notation.tokens import NAME, NUMBER, SYMBOL, Token
from workbook.proofread.notation.arrows import COLUMN_LETTERS, ROW_LETTERS, Arrow, is_grid, past
from workbook.proofread.statements import Side
from workbook.proofread.subjects.linear_algebra.numbers import Rows, any_values, number_of

_BRACKETS = {"(", ")", "[", "]", "{", "}", r"\{", r"\}", ".", "&", "\\\\"}
_RULES = {r"\hline", r"\hdashline", r"\mathstrut", r"\scriptsize", r"\tiny", r"\small", r"\substack"}
_DIVIDERS = {"|", r"\vdots", r"\mid", "⋮", ":", r"\vline"}
_SWAPS = {r"\leftrightarrow", r"\longleftrightarrow", r"\Leftrightarrow", r"\leftrightarrows", "↔", "⟷"}
_BECOMES = {"→", "←", "=", ":=", r"\mapsto", r"\longrightarrow", r"\longleftarrow"}
_MOST_ENTRIES = 200


class Stage(NamedTuple):
    """A matrix as written. A system of equations has one cell in each row: its left side less its right."""

    cells: list[list[Expr]]
    is_system: bool = False

    @property
    def trees(self) -> list[Expr]:
        return [cell for row in self.cells for cell in row]


class Operation(NamedTuple):
    """`weights` make the new row from the old ones, and `targets` are the rows that it may replace.

    With no weights, the two targets change places.
    """

    targets: list[int]
    weights: dict[int, complex]
    on_columns: bool


def stage_of(tokens: list[Token]) -> Stage | None:
    start = next((place for place, token in enumerate(tokens) if token.text not in _BRACKETS), None)
    if start is None or not is_grid(tokens[start].text) or "vmatrix" in tokens[start].text.lower():
        return None
    end = past(tokens, start)
    if any(token.text not in _BRACKETS for token in tokens[end:]):
        return None
    lines = [line for line in _lines(tokens[start:end]) if line]
    equations = [_split([token for token in line if token.text not in ("&", ",", ".")], {"="}) for line in lines]
    if is_system := all(len(equation) == 2 for equation in equations):
        sides = [(Side(left).tree, Side(right).tree) for left, right in equations]
        places = [Place((left[0].start, right[-1].end)) if left and right else None for left, right in equations]
        rows = [[a and b and at and Group(a - b, place=at)] for (a, b), at in zip(sides, places, strict=True)]
    else:
        cells = (
            [cell for cell in _split(line, {"&"}) if len(cell) != 1 or cell[0].text not in _DIVIDERS] for line in lines
        )
        rows = [[Side([t for t in cell if t.text not in _DIVIDERS]).tree for cell in row] for row in cells]
    read = [[cell for cell in row if cell] for row in rows]
    if read != rows or len({len(row) for row in read}) != 1 or not 1 < len(read) * len(read[0]) <= _MOST_ENTRIES:
        return None
    return Stage(read, is_system)


def values_of(before: Stage, after: Stage) -> tuple[Rows, Rows]:
    """Returns both matrices. A system's has a column for each letter, and one for the constants."""
    names = any_values(*before.trees, *after.trees)

    def coefficients(equation: Expr) -> list[complex]:
        zeros = dict.fromkeys(names, 0)
        constant = number_of(equation, zeros)
        slopes = [number_of(equation, zeros | {name: 1}) - constant for name in names]
        linear = constant + sum(slope * value for slope, value in zip(slopes, names.values(), strict=True))
        if abs(number_of(equation, names) - linear) > 1e-9:
            raise Undecidable("the equations are not linear in all their letters")
        return [*slopes, -constant]

    first, second = (
        [coefficients(row[0]) if stage.is_system else [number_of(cell, names) for cell in row] for row in stage.cells]
        for stage in (before, after)
    )
    return first, second


def operations_of(arrow: Arrow, letters: dict[Name, complex]) -> list[Operation] | None:
    """Returns the operations in the order in which they are written, or None if any label says something else."""
    notes = [note for label in arrow.labels for line in _lines(label) for note in _split(line, {",", ";"})]
    for row, line in enumerate(_lines(arrow.margin), 1):
        line = [token for token in line if token.text not in ("|", "&")]
        is_partial = bool(line) and line[0].text in ("+", "-", "·", "×", "/")
        name = [Token(NAME, "R", 0, 0), Token(SYMBOL, "_", 0, 0), Token(NUMBER, str(row), 0, 0)]
        notes.append([*name, Token(SYMBOL, "←", 0, 0), *name, *line] if is_partial else line)
    notes = [[token for token in note if token.text not in ("&", r"\relax") and token.text.strip()] for note in notes]
    try:
        return [_operation(note, letters) for note in notes if note]
    except (Undecidable, ValueError):
        return None


def _operation(note: list[Token], letters: dict[Name, complex]) -> Operation:
    parts = [Side(part).tree for part in _split(note, _SWAPS | _BECOMES)]
    trees = [tree for tree in parts if tree]
    named = [node.function if isinstance(node, Apply) else node for tree in trees for node in tree.walk()]
    lines = {name: place for name in named if isinstance(name, Name) and (place := _place_of(name)) is not None}
    (letter,) = {name.text for name in lines}
    bare = [lines[tree] for tree in trees if isinstance(tree, Name) and tree in lines]
    if trees != parts or len(trees) > 2 or (len(trees) == 2 and not bare):
        raise ValueError(note)
    if len(bare) == 2:
        return Operation(bare, {}, letter in COLUMN_LETTERS)
    (formula,) = [tree for tree in trees if tree not in lines]
    zeros = letters | dict.fromkeys(lines, 0j)
    weights = {place: number_of(formula, zeros | {name: 1}) for name, place in lines.items()}
    if number_of(formula, zeros):
        raise ValueError(note)
    return Operation(bare or list(lines.values()), weights, letter in COLUMN_LETTERS)


def _place_of(name: Name) -> int | None:
    is_line = name.text in ROW_LETTERS | COLUMN_LETTERS and isinstance(name.sub, Number) and name.sub.digits.isdigit()
    return int(name.sub.value) - 1 if is_line and isinstance(name.sub, Number) else None


def _lines(tokens: list[Token]) -> Iterator[list[Token]]:
    """Yields the rows of an environment or a stack, without what only lays them out."""
    tokens = [token for token in tokens if token.text not in _RULES]
    while tokens and tokens[0].text == "{" and past(tokens, 0) == len(tokens):
        tokens = tokens[1:-1]
    if tokens and tokens[0].text.startswith(r"\begin"):
        tokens = tokens[past(tokens, 1) if "array" in tokens[0].text else 1 : -1]
    for line in _split(tokens, {"\\\\"}):
        yield line[past(line, 0) :] if line and line[0].text == "[" else line


def _split(tokens: list[Token], marks: set[str]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    index = 0
    while index < len(tokens):
        end = past(tokens, index)
        if tokens[index].text in marks:
            parts.append([])
        else:
            parts[-1] += tokens[index:end]
        index = end
    return parts
