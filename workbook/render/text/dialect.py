"""Writes text and maths as Unicode for a terminal, with matrices and tables over several lines."""

import re
import textwrap
from collections.abc import Sequence
from itertools import zip_longest

from rich.cells import cell_len

from workbook.exercise.steps import Chain
from workbook.maths.expr import Expr
from workbook.maths.notation.plain import PlainPrinter
from workbook.render.dialect import Dialect
from workbook.render.layout.chinese import words
from workbook.render.layout.formulas import shown
from workbook.render.layout.view import GAP, TIE, Aligned, Grid, Line, Maths, Reasoned, Text

_COLUMNS = 100
_INDENT = "    "
_DISPLAY_COLUMNS = _COLUMNS - len(_INDENT)
# Until its line is set, a matrix is its rows between these marks.
_MATRIX, _NEXT_ROW = "\x02", "\x03"
# A long formula may break before a sign or after a comma. Matrices and short brackets stay whole.
_BREAK = re.compile(
    rf"{_MATRIX}[^{_MATRIX}]*{_MATRIX}|\([^(){_MATRIX}]{{1,24}}\)|(?P<space> (?=[-−+×·=≈≠<>≤≥] )|(?<=,) )"
)
_BRACKETS = {"only": "[]", "first": "⎡⎤", "middle": "⎢⎥", "last": "⎣⎦"}


class _StackingPrinter(PlainPrinter):
    def matrix(self, rows: tuple[tuple[Expr, ...], ...], bar: int) -> str:
        cells = [[self.write(entry) for entry in row] for row in rows]
        widths = [max(map(cell_len, column)) for column in zip(*cells, strict=True)]
        places = ["only"] if len(rows) == 1 else ["first", *["middle"] * (len(rows) - 2), "last"]
        lines = (
            _BRACKETS[place][0] + "   ".join(map(_right, row, widths)) + _BRACKETS[place][1]
            for place, row in zip(places, cells, strict=True)
        )
        return _MATRIX + _NEXT_ROW.join(lines) + _MATRIX


_write = _StackingPrinter().write


class Terminal(Dialect):
    folder = "text"
    chinese_space = " "

    def spell(self, value: object) -> str:
        if isinstance(value, Grid):
            return self._table(value)
        spelled = super().spell(value)
        if not isinstance(value, Line):
            return spelled
        if _MATRIX in spelled:
            return "\n".join(_stacked(spelled))
        return "\n".join(_wrapped(spelled, _COLUMNS))

    def own(self, spelled: str) -> str:
        return spelled

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        return _INDENT + latex if displayed else f"${latex}$"

    def text(self, run: Text) -> str:
        return run.text.replace(GAP, "   ")

    def maths(self, run: Maths) -> str:
        assert run.meaning is not None
        chain = shown(run.meaning)
        formula = " ".join([_write(chain.lead), *_links(chain)])
        parts = _unbreakable(formula) if _width(formula) > _DISPLAY_COLUMNS else [formula]
        return " ".join(part.replace(" ", TIE) for part in parts)

    def code(self, text: str) -> str:
        return textwrap.indent(text, _INDENT)

    def display(self, block: Aligned) -> str:
        leads = [_width(_write(item.chain.lead)) for item in block.content]
        indent = max((width for width in leads if width <= _COLUMNS // 3), default=0)
        rows = [row for item in block.content for row in self._rows(item, indent)]
        rows = [row for maths, reason in rows for row in _folded(maths, reason, indent + len(_INDENT))]
        column = min(max((_width(maths) for maths, reason in rows if reason), default=0), _COLUMNS * 2 // 3)
        lines = []
        for maths, reason in rows:
            whole = maths + " " * (max(column - _width(maths), 0) + 4) + reason
            if reason and _width(whole) > _DISPLAY_COLUMNS and _MATRIX not in reason:
                margin = " " * (indent + len(_INDENT))
                under = _wrapped(reason, _DISPLAY_COLUMNS - len(margin))
                lines += [*_stacked(maths), *(margin + line for line in under)]
            else:
                lines += _stacked(whole)
            lines += [""] * (_NEXT_ROW in maths)
        return textwrap.indent("\n".join(lines), _INDENT).rstrip()

    def _rows(self, item: Reasoned, indent: int) -> list[tuple[str, str]]:
        lead, links = _right(_write(item.chain.lead), indent), _links(item.chain)
        whole = " ".join([lead, *links])
        if not links or (not any(item.reasons) and _width(whole) <= _DISPLAY_COLUMNS):
            return [(whole, "")]
        reasons = [f"[{self.line(reason)}]" if reason else "" for reason in item.reasons]
        rows = [(f"{' ' * indent} {link}", reason) for link, reason in zip(links, reasons, strict=True)]
        if _width(lead) > indent:
            return [(lead, ""), *rows]
        return [(f"{lead} {links[0]}", reasons[0]), *rows[1:]]

    def _table(self, grid: Grid) -> str:
        rows = [[_stacked(self.line(cell)) for cell in row] for row in (grid.header, *grid.rows)]
        widths = [max(cell_len(line) for cell in column for line in cell) for column in zip(*rows, strict=True)]
        rows.insert(1, [["─" * width] for width in widths])
        pads = [_right if column.align == "right" else _left for column in grid.columns]
        lines = (
            "   ".join(pad(text, width) for pad, text, width in zip(pads, line, widths, strict=True)).rstrip()
            for row in rows
            for line in zip_longest(*row, fillvalue="")
        )
        return textwrap.indent("\n".join(lines), _INDENT)


def _wrapped(text: str, columns: int) -> list[str]:
    lines = [""]
    for word in words(text):
        if lines[-1] and cell_len(lines[-1] + word.rstrip(" ")) > columns:
            lines.append("")
        lines[-1] += word
    return [line.rstrip().replace(TIE, " ") for line in lines]


def _links(chain: Chain) -> list[str]:
    return [f"{link.relation} {_write(link.side)}" for link in chain.links]


def _unbreakable(formula: str) -> list[str]:
    return _BREAK.sub(lambda match: "\n" if match["space"] else match[0], formula).split("\n")


def _folded(maths: str, reason: str, indent: int) -> list[tuple[str, str]]:
    """Breaks a row that is too long, and gives its reason to the last part."""
    rows: list[str] = []
    for part in _unbreakable(maths):
        if rows and (not rows[-1].strip() or _width(f"{rows[-1]} {part}") <= _DISPLAY_COLUMNS):
            rows[-1] += f" {part}"
        else:
            rows.append(" " * indent + part if rows else part)
    return [*((row, "") for row in rows[:-1]), (rows[-1], reason)]


def _stacked(text: str) -> list[str]:
    """Sets one line whose matrices reach above and below it."""
    boxes = [part.split(_NEXT_ROW) for part in text.replace(TIE, " ").split(_MATRIX)]
    height = max(map(len, boxes))
    return ["".join(parts).rstrip() for parts in zip(*(_centred(box, height) for box in boxes), strict=True)]


def _centred(box: Sequence[str], height: int) -> list[str]:
    above, blank = (height - 1) // 2 - (len(box) - 1) // 2, " " * cell_len(box[0])
    return [*[blank] * above, *box, *[blank] * (height - above - len(box))]


def _width(text: str) -> int:
    return sum(cell_len(part.partition(_NEXT_ROW)[0]) for part in text.split(_MATRIX))


def _right(text: str, width: int) -> str:
    return " " * (width - _width(text)) + text


def _left(text: str, width: int) -> str:
    return text + " " * (width - _width(text))
