"""Every answer, the key's or a student's, in one form: rows of trees or words."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from typing import TypeAlias

from workbook.exercise.steps import Answer
from workbook.exercise.tolerance import number_of
from workbook.maths.expr import Expr, Matrix, Number, Tuple, variables_of
from workbook.maths.rounding import write_fraction
from workbook.render.answer_words import word_of

# The key's numbers are Fractions, and a student's stay as they were written.
Entry: TypeAlias = Fraction | Expr | str
# A wrong response is compared with every known mistake.
_number_of = lru_cache(maxsize=256)(number_of)


@dataclass(frozen=True)
class Grid:
    """A `flat` grid is a list or a lone entry. It is stored as one row, and also serves as a column."""

    rows: tuple[tuple[Entry, ...], ...]
    flat: bool = True

    @cached_property
    def entries(self) -> list[Entry]:
        return [entry for row in self.rows for entry in row]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.rows[0])

    @property
    def trees(self) -> list[Expr]:
        return [entry for entry in self.entries if isinstance(entry, Expr)]

    @property
    def is_words(self) -> bool:
        return isinstance(self.rows[0][0], str)

    @cached_property
    def is_formula(self) -> bool:
        return any(map(variables_of, self.trees))

    def fits(self, other: "Grid") -> bool:
        return self.shape == other.shape or ((self.flat or other.flat) and self.shape == other.shape[::-1])


def grid_of(answer: Answer) -> Grid:
    match answer:
        case bool() | str():
            return Grid(((word_of(answer),),))
        case int() | Fraction() | Decimal():
            return Grid(((Fraction(answer),),))
        case Matrix(rows):
            return Grid(rows, flat=False)
        case Tuple(items):
            return Grid((items,))
        case Expr():
            return Grid(((answer,),))
    lines = tuple(tuple(grid_of(item).entries) for item in answer)
    if any(isinstance(item, list | tuple) for item in answer):
        return Grid(lines, flat=False)
    return Grid((tuple(line[0] for line in lines) or ("none",),))


def tree_of(entry: Entry) -> Expr:
    assert not isinstance(entry, str)
    return entry if isinstance(entry, Expr) else write_fraction(entry)


def value_of(entry: Fraction | Expr) -> Fraction:
    return entry if isinstance(entry, Fraction) else _number_of(entry)


def numbers_of(grid: Grid) -> list[Fraction]:
    return [value_of(entry) for entry in grid.entries if not isinstance(entry, str)]


def places_of(entry: Entry) -> int:
    """Returns the most decimal places that a numeral in the entry has."""
    nodes = entry.walk() if isinstance(entry, Expr) else ()
    return max((node.places for node in nodes if isinstance(node, Number)), default=0)


def shaped_like(model: Answer, entries: Iterator[Entry]) -> Answer:
    """Returns the entries in the types and nesting that a kind uses for `model`."""
    match model:
        case bool():
            return next(entries) == "yes"
        case Matrix() | Tuple():
            return model.map(lambda _: tree_of(next(entries)))
        case Expr():
            return tree_of(next(entries))
        case str() | int() | Fraction() | Decimal():
            return entry if isinstance(entry := next(entries), str) else value_of(entry)
    return [shaped_like(item, entries) for item in model]
