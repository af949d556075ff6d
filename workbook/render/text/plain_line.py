"""Writes a line as plain text, for where maths cannot be set: a spreadsheet's cell, or a figure's labels."""

from workbook.maths.notation.plain import to_plain
from workbook.render.layout.formulas import shown
from workbook.render.layout.view import Line, Run, Text


def plain_line(line: Line) -> str:
    """Every stretch of white space becomes one space."""
    return " ".join("".join(map(_plain, line.runs)).split())


def _plain(run: Run) -> str:
    if isinstance(run, Text):
        return run.text
    if run.meaning is None:
        return run.latex
    chain = shown(run.meaning)
    return to_plain(chain.lead) + "".join(f" {link.relation} {to_plain(link.side)}" for link in chain.links)
