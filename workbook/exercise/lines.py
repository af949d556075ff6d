"""What a kind's calculation yields. A calculation is a generator, and is sent back the value of each line.

That value is the right one in a key. In other uses it is a student's own, a book's, or what a mistake leads to, so a
calculation goes on from what it is sent.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

from workbook.exercise.answer_types import AnswerType
from workbook.exercise.steps import Answer, Inline, Link, Phrase, Relation
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name, Series, Tuple, as_expr
from workbook.maths.scope import EMPTY, Scope
from workbook.maths.values import Exact, Value

Answers: TypeAlias = Mapping[str, Answer]
# An answer's name and the indices within it, counted from 0, such as ("path", 2).
Address: TypeAlias = tuple[Any, ...]
T = TypeVar("T")
# A stretch of a calculation, which returns a T to the one that yields from it.
LinesTo: TypeAlias = Generator["Given | Line | Found", Any, T]
# What a calculation returns is put into its `answers`, over those that its lines gave.
Lines: TypeAlias = LinesTo[Answers | None]


class Given(Frozen):
    """A number, vector or matrix that needs no working. Formulas use a vector's entries as x₁, x₂ and so on."""

    name: Name
    value: Value
    # How it is printed in formulas, if not by its name.
    lead: Name | None = None
    entries: Mapping[Name, Name] | None = None


class _Result(Frozen, kw_only=True):
    # What the page calls it, if not by its name: ‖x‖₂, or w₃ for the w of step 3.
    lead: Expr | None = None
    # The names by which later formulas use its entries, each with how it is printed: x and y for a point.
    entries: Mapping[Name, Name] | None = None
    # Where it stands in `answers`. A line with an `answer` is a part, unless it is not `asked`.
    answer: str | Address | None = None
    # A name here makes it a part of that name.
    asked: bool | str = True
    # What stands before its blank, if not its lead, and its answer type, if its value does not tell that.
    prompt: Inline | None = None
    type: AnswerType | None = None
    # Gives its answer another form, such as an exact root.
    as_answer: Callable[[Any], Answer] | None = None
    # Whether its answer is a list even when it is one number, or a column.
    listed: bool = False
    # What each known mistake puts in its place. A function of the mistake's name puts off work that is seldom needed.
    wrong: Mapping[str, Any] | Callable[[str], Any] | None = None
    # Whether the values before it leave nothing to work out, so that a carried error earns nothing here.
    # If this is not said, that is so when the result relies on a 0 of the student's own making.
    # A function tells it from the result, and is asked only once the student has left the right values.
    trivial: bool | Callable[[Any], bool] | None = None
    # Whether what a mistake led to, beside the result without it, is enough to name that mistake. By default it is.
    is_telling: Callable[[Any, Any], bool] | None = None
    # Whether find-the-slip prints it as a line of working, and how it says what the line is for.
    numbered: bool = True
    about: Phrase | None = None
    # Whether a result near 0 is given to significant digits. A descent's points are not.
    keeps_small: bool = True
    # Spells the value in full however long it is, where the question asks for it exactly.
    spell: Callable[[Exact], Expr] | None = None


class Line(_Result):
    """A result that a formula gives, from the names of earlier lines. `say` is the phrase that leads up to it."""

    name: Name
    formula: Expr
    say: str | Phrase | None = None
    # Whether it is left unrounded even in the carried mode.
    exact: bool = False
    # For a line of an iteration: the digits of its reals. A fraction that has grown too long goes on as one.
    digits: int | None = None
    # Turns the formula's value into the line's, or refuses it by raising Undecidable.
    accept: Callable[[Value], Value] | None = None
    # For a column of a table: its entry, and the index of its rows.
    cell: tuple[Expr, Name] | None = None
    # The same formula with the arithmetic that a `wrong` one shows, so that a slip does not stand out by its form.
    spelled_out: Callable[[], Expr] | None = None


class Found(_Result):
    """A result that the kind finds by its own means: a formula, a label, a shape, or a solver's numbers.

    `because` has the comparisons that decide it, in the names of earlier lines. Each is shown and judged.
    `working` is a calculation that returns the same value step by step, and is run only to hide a slip in it.
    There a result that has an `about` is printed as `lead = value`, or with its own `sides`, and judged in `scope`.
    A side that repeats the lead is left out.
    """

    name: Name
    value: Any
    say: str | Phrase | None = None
    because: tuple[tuple[Expr, Relation, Expr], ...] = ()
    working: Callable[[], LinesTo[Any]] | None = None
    sides: tuple[Expr | Link, ...] = ()
    scope: Scope = EMPTY


def for_each(name: Name, entry: Expr, index: Name, count: int, say: str | Phrase | None = None, **options: Any) -> Line:
    """Returns the line of a vector whose entry has this formula, with `index` from 1 to `count`.

    Its `wrong` formulas are those of one entry too. A key sets such lines side by side, as the columns of a table.
    One whose `lead` is a formula, such as |r|, is headed by its entry alone.
    """

    def entries(formula: Expr) -> Expr:
        return Tuple(tuple(formula.substitute({index: as_expr(row)}) for row in range(1, count + 1)))

    wrong = {mistake: entries(formula) for mistake, formula in options.pop("wrong", {}).items()}
    return Line(name, entries(entry), say, cell=(entry, index), wrong=wrong, **options)


def sum_over(term: Expr, index: Name, count: int) -> Expr:
    return Series(term, index, as_expr(1), as_expr(count))


def first_least(candidates: Sequence[Expr], best: int) -> tuple[tuple[Expr, Relation, Expr], ...]:
    """Returns the `because` of choosing the least candidate, at `best`, and the earlier one at a tie."""
    return tuple((candidates[best], "<" if k < best else "≤", one) for k, one in enumerate(candidates) if k != best)


def address_of(line: Line | Found) -> Address | None:
    return (line.answer,) if isinstance(line.answer, str) else line.answer


def part_name(line: Given | Line | Found) -> str | None:
    """Returns `mse`, or `path_3` for the third point of a path, or None for a line that is not asked."""
    if isinstance(line, Given) or not line.asked:
        return None
    if isinstance(line.asked, str):
        return line.asked
    address = address_of(line)
    return "_".join([address[0], *(str(index + 1) for index in address[1:])]) if address else None
