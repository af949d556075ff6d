"""Writes text and maths as HTML and MathML, for one web page that needs no network and no script.

For another kind of maths or of image link, override `maths`, `own_maths`, `display` and `source`, and call the
macros of html/pieces.jinja. What they write is legible without the page's style sheet.
"""

from base64 import b64encode
from html import escape

from markupsafe import Markup

from workbook.exercise.steps import phrase
from workbook.render.dialect import Dialect
from workbook.render.figures.pictures import drawn
from workbook.render.html.mathml import to_mathml
from workbook.render.layout.view import Aligned, Formula, Grid, Line, Maths, Picture, Row, Text
from workbook.render.layout.widths import latex_width
from workbook.render.phrasebook import phrasebook

_STYLES = {"plain": "{}", "bold": "<strong>{}</strong>", "italic": "<em>{}</em>", "code": "<code>{}</code>"}
_STYLES["bold-italic"] = "<strong><em>{}</em></strong>"
# In ems, with some to spare for a reader's wider fonts.
_PHONE_WIDTH = 15


def styled(text: str, style: str) -> str:
    return _STYLES[style].format(escape(text))


class Html(Dialect):
    folder = "html"
    chinese_space = "\N{THIN SPACE}"

    def text(self, run: Text) -> str:
        return styled(run.text, run.style)

    def maths(self, run: Maths) -> str:
        return to_mathml(run.latex)

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        return to_mathml(latex, large=displayed)

    def code(self, text: str) -> str:
        return f'<pre tabindex="0"><code>{escape(text)}</code></pre>'

    def source(self, picture: Picture) -> Markup:
        """Returns what an image's `src` holds."""
        return Markup(f"data:image/svg+xml;base64,{b64encode(drawn(picture, 'svg')).decode()}")

    def scrolls(self, content: Line | Aligned | Formula | Grid, indent: float = 0) -> Markup:
        """Returns the attribute that lets a keyboard scroll what may be too wide for a phone."""
        match content:
            case Line(runs):
                width = max((latex_width(run.latex) for run in runs if isinstance(run, Maths)), default=0)
            case Aligned(rows):
                width = max(latex_width(row.left) for row in rows) + max(latex_width(row.right) for row in rows)
            case Formula(latex):
                width = latex_width(latex)
            case Grid(columns):
                width = sum(column.estimate + 1.2 for column in columns)
        return Markup(' tabindex="0"' if width + indent > _PHONE_WIDTH else "")

    def unfold(self, language: str) -> Line:
        return phrasebook(language).line(phrase("web.unfold"))

    def quoted(self, line: Line) -> Markup:
        """Returns a line's words as a CSS string, in which nothing can end the string or the style sheet."""
        words = "".join(run.text for run in line.runs if isinstance(run, Text))
        return Markup('"' + "".join(sign if sign.isalnum() else f"\\{ord(sign):x} " for sign in words) + '"')

    def display(self, block: Aligned) -> str:
        # A grid rather than one formula, so that on a phone a reason can move under its row and wrap.
        return '<div class="steps">\n' + "\n".join(map(self._row, block.rows)) + "\n</div>"

    def _row(self, row: Row) -> str:
        cells = [
            f'<span class="{side}">{to_mathml(latex, large=True)}</span>'
            for side, latex in (("left", row.left), ("right", row.right))
            if latex
        ]
        if row.reason:
            words = self._reason(row.reason, self.chinese_space)
            cells.append(f'<span class="{"reason" if row.right else "reason under"}">{words}</span>')
        return "".join(cells)
