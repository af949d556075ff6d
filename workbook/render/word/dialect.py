"""Writes text and maths as WordprocessingML. Lengths are in twentieths of a point."""

import re
from base64 import b64encode
from collections.abc import Iterator
from html import escape

from markupsafe import Markup

from workbook.render.dialect import Dialect
from workbook.render.figures.pictures import drawn
from workbook.render.layout.view import Aligned, Grid, Maths, Picture, Row, Text
from workbook.render.layout.widths import latex_width
from workbook.render.word.equations import resized, to_omml

# The width of the text on either size of paper, and the type size in half points.
TEXT_WIDTH, _TYPE_SIZE = 9630, 22
# Widths are estimates, and LibreOffice sets all maths in 12 points.
_EM, _CELL_EM = 255, 290
_INDENT, _CELL_PADDING, _NARROWEST_REASON = 200, 240, 900
_ROWS_KEPT_TOGETHER = 3
_STYLES = {"plain": "", "bold": "<w:b/>", "italic": "<w:i/>", "bold-italic": "<w:b/><w:i/>"}
_STYLES["code"] = '<w:rStyle w:val="Code"/>'
_NESTING_OR_RELATION = re.compile(
    r"(?P<opens>[{(]|\\left\b|\\begin\b)|(?P<closes>[})]|\\right\b|\\end\b)|(?P<relation> (?:=|\\approx)(?= ))"
)
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


class Word(Dialect):
    folder = "docx"
    width = TEXT_WIDTH
    chinese_space = '<w:r><w:t xml:space="preserve">\N{THIN SPACE}</w:t></w:r>'

    def text(self, run: Text) -> str:
        style = _STYLES[run.style] and f"<w:rPr>{_STYLES[run.style]}</w:rPr>"
        return f'<w:r>{style}<w:t xml:space="preserve">{self.bare(run.text)}</w:t></w:r>'

    def bare(self, text: str) -> Markup:
        """Escapes text without wrapping it in a run, as an attribute needs."""
        return Markup(escape(_NOT_XML.sub(" ", text)))

    def maths(self, run: Maths) -> str:
        return to_omml(run.latex)

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        return _displayed(to_omml(latex), "center") if displayed else to_omml(latex)

    def code(self, text: str) -> str:
        return "<w:r><w:br/></w:r>".join(self.text(Text(line, "code")) for line in text.split("\n"))

    def png(self, picture: Picture) -> Markup:
        return Markup(b64encode(drawn(picture, "png")).decode())

    def widths(self, grid: Grid) -> list[int]:
        least = 3.5 if grid.blank else 0
        wanted = [max(column.width or column.estimate, least) * _CELL_EM + _CELL_PADDING for column in grid.columns]
        return [int(width * min(1, TEXT_WIDTH / sum(wanted))) for width in wanted]

    def display(self, block: Aligned) -> str:
        """A table with no rules: unlike one equation array, it breaks across pages and aligns in LibreOffice too."""
        room = TEXT_WIDTH - 2 * _INDENT
        left = max(latex_width(row.left) for row in block.rows) * _EM
        steps = [step for row in block.rows for step in _within(row, (room - left) / _CELL_EM)]
        right = max(latex_width(step.right) for step in steps) * _EM
        scale = min(1, room / (left + right)) if block.oversized else 1
        widths = [int(left * scale) + _INDENT]
        if any(row.right and row.reason for row in block.rows):
            widths.append(max(_INDENT, min(int(right) + _INDENT, room - widths[0] - _NARROWEST_REASON)))
        widths.append(max(_INDENT, TEXT_WIDTH - _INDENT - sum(widths)))
        rows = "".join(self._row(step, widths) for step in steps)
        if len(steps) <= _ROWS_KEPT_TOGETHER:
            rows = rows.replace('"Step"/>', '"Step"/><w:keepNext/>')
        if scale < 1:
            rows = resized(rows, max(2, int(_TYPE_SIZE * scale)))
        columns = "".join(f'<w:gridCol w:w="{width}"/>' for width in widths)
        return (
            f'<w:tbl><w:tblPr><w:tblW w:w="{sum(widths)}" w:type="dxa"/><w:tblLayout w:type="fixed"/><w:tblCellMar>'
            '<w:left w:w="0" w:type="dxa"/><w:right w:w="40" w:type="dxa"/></w:tblCellMar></w:tblPr>'
            f"<w:tblGrid>{columns}</w:tblGrid>{rows}</w:tbl>"
        )

    def _row(self, row: Row, widths: list[int]) -> str:
        reason = self._reason(row.reason, "")
        cells = _cell(_side(row.left, "right"), "Step", widths[:1], "right")
        if not row.right:
            cells += _cell(reason, "Reason", widths[1:])
        elif reason:
            cells += _cell(_side(row.right, "left"), "Step", widths[1:2]) + _cell(reason, "Reason", widths[2:])
        else:
            cells += _cell(_side(row.right, "left"), "Step", widths[1:])
        return f"<w:tr><w:trPr><w:cantSplit/></w:trPr>{cells}</w:tr>"


def _within(row: Row, ems: float) -> Iterator[Row]:
    """Breaks a long row before its last relations, since LibreOffice would cut off its end."""
    depth, places = 0, []
    for mark in _NESTING_OR_RELATION.finditer(row.right):
        depth += bool(mark["opens"]) - bool(mark["closes"])
        if mark["relation"] and not depth:
            places.append(mark.start())
    if not places or latex_width(row.right) <= ems:
        yield row
        return
    yield from _within(Row(row.left, row.right[: places[-1]]), ems)
    yield Row("", row.right[places[-1] :].lstrip(), row.reason)


def _side(latex: str, side: str) -> str:
    return latex and _displayed(to_omml(latex), side)


def _displayed(omml: str, side: str) -> str:
    return f'<m:oMathPara><m:oMathParaPr><m:jc m:val="{side}"/></m:oMathParaPr>{omml}</m:oMathPara>'


def _cell(content: str, style: str, widths: list[int], side: str = "left") -> str:
    return (
        f'<w:tc><w:tcPr><w:tcW w:w="{sum(widths)}" w:type="dxa"/><w:gridSpan w:val="{len(widths)}"/>'
        f'<w:vAlign w:val="center"/></w:tcPr><w:p><w:pPr><w:pStyle w:val="{style}"/><w:jc w:val="{side}"/></w:pPr>'
        f"{content}</w:p></w:tc>"
    )
