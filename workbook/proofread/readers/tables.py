"""Finds tables, as the places of their cells: Markdown's, `tabular` and `array`, and tab-separated lines."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from workbook.maths.expr import Span
from workbook.proofread.lazy_regex import lazy

_RULED_LINE = lazy(r"\n[ \t]*+\|?[ \t]*+:?-++:?[ \t]*+\|[-:| \t]*+(?=\n)")
_PIPED_LINES = lazy(r"(?:\n[^\n|]*\|[^\n]*)+")
_BOXED_LINES = lazy(r"(?:^ *\+[-=:+]+\+ *\n *\|[^\n]*\n){2,}", re.MULTILINE)
_DASHED_LINES = lazy(r"^(?:[^\n]+\n)? *-{2,}(?: +-{2,})+ *\n(?:[^\n]+\n?)+", re.MULTILINE)
_TABBED_LINES = lazy(r"(?:^[^\t\n]*\t[^\n]*\n?){2,}", re.MULTILINE)
# The bars of |x| part no cells.
_PIPE = lazy(r"\\.|\$(?=\S)[^$\n]{1,200}(?<=[^\s|])\$(?!\d)|\$\|[^$\n]{1,200}\|\$|(?P<mark>\|)")
_TAB = lazy(r"(?P<mark>\t)")
_SPACES = lazy(r"(?<=\S)(?P<mark> ) +(?=\S)")
_RULE = lazy(r"[-=:+ ]+")
_TAB_AFTER_TEXT = lazy(r"\t(?<=\S\t)")
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_BEGIN = lazy(
    rf"\\begin\{{(?:(?P<maths>array)|tabular|longtable|tabular[x*]\}}\s*\{{[^{{}}]*)\}}\s*(?:\[\w?\])?\s*{_GROUP}"
)
_TEX_MARK = lazy(r"\\(?:begin|end)\b|\\\\(?:\[[^\]\n]{1,12}\])?|\\tabularnewline|\\.|&")
_BRACKET = lazy(r"(?:[(\[|]|\\\{|\\[lL]?[vV]ert)\s*\Z")
_SPANNING = lazy(rf"\\multicolumn\{{(\d\d?)\}}{_GROUP}\{{(.*)\}}", re.DOTALL)
_RULES = lazy(
    r"(?:\s|\\(?:hline|(?:top|mid|bottom)rule(?:\(\))?|noalign\{\}|endlastfoot|endhead|addlinespace)|\\(?:cline|cmidrule(?:\(\w*\))?)\{[^{}]*\})*"
)


class Grid(NamedTuple):
    """Rows of equal length. `is_maths` says that the cells are formulas without delimiters of their own."""

    span: Span
    rows: tuple[tuple[Span, ...], ...]
    is_maths: bool = False


def find_grids(text: str) -> list[Grid]:
    grids = [*_piped(text), *_drawn(text), *_typeset(text), *_tabbed(text)]
    is_even = (grid for grid in grids if len(grid.rows) > 1 and len({len(row) for row in grid.rows}) == 1)
    return [grid for grid in is_even if len(grid.rows[0]) > 1]


def _piped(text: str) -> Iterator[Grid]:
    end = 0
    for rule in _RULED_LINE.finditer(text) if "|" in text else ():
        if rule.start() >= end and (body := _PIPED_LINES.match(text, rule.end())):
            start, end = text.rfind("\n", 0, rule.start()) + 1, body.end()
            lines = [(start, rule.start()), *_lines(text, body.start() + 1, end)]
            yield Grid((start, end), tuple(_between_pipes(text, line) for line in lines))


def _drawn(text: str) -> Iterator[Grid]:
    """Finds pandoc's grid tables, and its simple ones, whose columns have dashes under their headings."""
    boxed = _BOXED_LINES.finditer(text) if "-+-" in text else ()
    for found in (*boxed, *(_DASHED_LINES.finditer(text) if "-- --" in text else ())):
        lines = [line for line in _lines(text, *found.span()) if not _RULE.fullmatch(text, *line)]
        is_boxed = found[0].lstrip().startswith("+")
        rows = (_between_pipes(text, line) if is_boxed else _split(text, line, _SPACES) for line in lines)
        yield Grid(found.span(), tuple(rows))


def _between_pipes(text: str, line: Span) -> tuple[Span, ...]:
    cells = _split(text, line, _PIPE)
    first, last = (start == end for start, end in (cells[0], cells[-1]))
    return cells[first : len(cells) - last]


def _tabbed(text: str) -> Iterator[Grid]:
    for found in _TABBED_LINES.finditer(text) if _TAB_AFTER_TEXT.search(text) else ():
        rows = tuple(_split(text, line, _TAB) for line in _lines(text, *found.span()))
        # Indented lines have nothing before their first tab.
        if any(row[0][0] < row[0][1] for row in rows[1:]):
            yield Grid(found.span(), rows)


def _typeset(text: str) -> Iterator[Grid]:
    for begin in _BEGIN.finditer(text):
        # Between brackets, an array is a matrix or a set of cases.
        if begin["maths"] and _BRACKET.search(text, max(0, begin.start() - 20), begin.start()):
            continue
        rows: list[tuple[Span, ...]] = []
        row: list[Span] = []
        start = begin.end()
        for mark in _TEX_MARK.finditer(text, start):
            if mark[0] == r"\begin":
                break
            if mark[0] != "&" and not mark[0].startswith(("\\\\", r"\end", r"\tabular")):
                continue
            rules = _RULES.match(text, start, mark.start())
            cell = _trimmed(text, rules.end() if rules else start, mark.start())
            wide = _SPANNING.fullmatch(text, *cell)
            row += [wide.span(2), *[(cell[1], cell[1])] * (int(wide[1]) - 1)] if wide else [cell]
            start = mark.end()
            if mark[0] != "&":
                # A title across the top is no row of headings.
                filled = sum(first < last for first, last in row)
                rows += [tuple(row)] if filled > (0 if rows else 1) else []
                row = []
            if mark[0] == r"\end":
                yield Grid((begin.start(), start), tuple(rows), bool(begin["maths"]))
                break


def _lines(text: str, start: int, end: int) -> Iterator[Span]:
    for line in text[start:end].removesuffix("\n").split("\n"):
        yield start, start + len(line)
        start += len(line) + 1


def _split(text: str, line: Span, pattern: re.Pattern[str]) -> tuple[Span, ...]:
    marks = [found.start() for found in pattern.finditer(text, *line) if found["mark"]]
    return tuple(_trimmed(text, a + 1, b) for a, b in zip([line[0] - 1, *marks], [*marks, line[1]], strict=True))


def _trimmed(text: str, start: int, end: int) -> Span:
    content = text[start:end]
    start += len(content) - len(content.lstrip())
    return start, start + len(content.strip())
