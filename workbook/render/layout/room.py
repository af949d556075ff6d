"""Decides how much room a student needs: for the working in centimetres, and for each answer in ems."""

import math
from collections.abc import Sequence

from workbook.exercise.answer_types import OpenAnswer
from workbook.exercise.steps import Chain, DataFile, Display, Solution, Table
from workbook.maths.notation.latex import to_latex
from workbook.render.layout.formulas import shown
from workbook.render.layout.view import Line, Maths
from workbook.render.layout.widths import LINE_WIDTH, depth, latex_width, line_width

_LEAST_ROOM, _MOST_ROOM = 1.0, 6.0
# Handwriting takes about this much more width than print.
_HANDWRITING = 1.6
# A key spells out more than a student writes, so this is less than a line of handwriting.
_ROOM_FOR_A_LINE = 0.35
# What is written in a row of a table to fill in needs no room under it.
_ROW_TO_FILL = 0.8
_RELATION, _SHORTEST_BLANK, _BLANK_FOR_WORDS, _GUTTER = 1.4, 5.0, 8.0, 1.0
_MOST_ACROSS = 4
_LINE_BY_HAND, _LETTERS_BY_HAND, _MOST_LINES_TO_WRITE = 0.9, 60, 12


def room_for(solution: Solution) -> float:
    """An open part among others has ruled lines of its own, and takes none of this room."""
    essay = solution.parts[0].type if len(solution.parts) == 1 else None
    return _room_to_work(solution) + (_LINE_BY_HAND * lines_to_write(essay) if isinstance(essay, OpenAnswer) else 0)


def lines_to_write(essay: OpenAnswer) -> int:
    """A line more than the rubric has, or than the model answer would fill by hand."""
    lines = max(len(essay.rubric), math.ceil(len(essay.model[0]) / _LETTERS_BY_HAND))
    return min(lines + 1, _MOST_LINES_TO_WRITE)


def _room_to_work(solution: Solution) -> float:
    """The room follows the lines that the key's working would fill by hand. Work on a data file is done elsewhere."""
    if any(isinstance(block, DataFile) for block in solution.question):
        return _LEAST_ROOM
    lines = sum(_lines_by_hand(step.chains) for step in solution.steps if isinstance(step, Display))
    in_tables = sum(len(aid.rows) for aid in solution.aids if isinstance(aid, Table))
    room = min(_LEAST_ROOM + _ROOM_FOR_A_LINE * lines, _MOST_ROOM)
    return max(room - _ROW_TO_FILL * in_tables, room / 2, _LEAST_ROOM)


def _lines_by_hand(chains: Sequence[Chain]) -> float:
    sides = [to_latex(side) for chain in chains for side in shown(chain).sides]
    width = _HANDWRITING * sum(latex_width(side) + _RELATION for side in sides)
    tallest = max((depth(side) + 0.5 * (r"\frac" in side) for side in sides), default=0)
    return math.ceil(width / LINE_WIDTH) * tallest


def blank_width(prompt: Line, statement: Line) -> float:
    """A statement ends with its answer, as a formula's last side or else in words."""
    last = next((run for run in reversed(statement.runs) if isinstance(run, Maths) and run not in prompt.runs), None)
    if last is None:
        answer = _BLANK_FOR_WORDS
    else:
        latex = last.latex if last.meaning is None else to_latex(shown(last.meaning).sides[-1])
        answer = max(_HANDWRITING * latex_width(latex), _SHORTEST_BLANK)
    return line_width(prompt) + answer + _GUTTER


def in_rows(blanks: Sequence[tuple[Line, float]]) -> tuple[tuple[Line, ...], ...]:
    """Puts prompts, each with the width that it needs, in the fewest rows, and shares them out evenly."""
    return min((_in_rows(blanks, most) for most in range(1, _MOST_ACROSS + 1)), key=len)


def _in_rows(blanks: Sequence[tuple[Line, float]], most: int) -> tuple[tuple[Line, ...], ...]:
    """No row is longer than the first, by which a template may size them all."""
    rows: list[tuple[Line, ...]] = []
    widest = LINE_WIDTH
    for prompt, width in blanks:
        widest = max(widest, width)
        if rows and len(rows[-1]) < (len(rows[0]) if rows[1:] else most) and widest * (len(rows[-1]) + 1) <= LINE_WIDTH:
            rows[-1] += (prompt,)
        else:
            rows.append((prompt,))
            widest = width
    return tuple(rows)
