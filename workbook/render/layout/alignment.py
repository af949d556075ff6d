"""Writes a display's rows as the body of a LaTeX alignment."""

import re
from collections.abc import Callable

from workbook.render.layout.view import Aligned, Line, Text


def aligned_rows(block: Aligned, escaped: Callable[[str], str]) -> str:
    """Returns the body of an alignment. Each reason is one `\\text{…}`, with any maths of its own inside it."""

    def reason(line: Line) -> str:
        words = "".join(escaped(run.text) if isinstance(run, Text) else f"${run.latex}$" for run in line.runs)
        return rf"\text{{{words}}}"

    rows = []
    for row in block.rows:
        if not row.right:
            rows.append(rf"&\qquad {reason(row.reason)}")
        else:
            rows.append(f"{row.left} &{row.right}".lstrip() + (f" && {reason(row.reason)}" if row.reason else ""))
    return " \\\\\n".join(rows)


def within_maths(text: str) -> str:
    return re.sub(r"[{}$%#&_]", r"\\\g<0>", text.replace("\\", "∖"))
