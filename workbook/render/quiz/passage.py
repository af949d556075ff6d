"""Spells a passage for a quiz: HTML whose maths is LaTeX for MathJax, and whose figures are files beside it."""

import re
from functools import lru_cache
from html import escape, unescape
from urllib.parse import quote

from markupsafe import Markup

from workbook.render.figures.pictures import compact, digest
from workbook.render.html.dialect import Html, styled
from workbook.render.layout.alignment import aligned_rows, within_maths
from workbook.render.layout.view import Aligned, Line, Maths, Picture, Text
from workbook.render.quiz.view import FILES
from workbook.render.written import Written

_FORMULA = re.compile(r"\\\((?:\\displaystyle )?(.*?)\\\)", re.DOTALL)
# MathJax finds no delimiter whose signs are in different elements.
_DELIMITER_SIGN = re.compile(r"[\\$]")


class QuizHtml(Html):
    folder = "quiz"

    def inline(self, line: Line) -> Written:
        """Writes a line on its own, which takes no template."""
        return Written(self.line(line), tuple(self._spans))

    def text(self, run: Text) -> str:
        return _undelimited(run.text, run.style)

    def maths(self, run: Maths) -> str:
        return _delimited(run.latex)

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        return _delimited(r"\displaystyle " * displayed + latex)

    def display(self, block: Aligned) -> str:
        # Moodle and Canvas share no delimiter for displayed maths.
        return _delimited(rf"\displaystyle \begin{{aligned}}{aligned_rows(block, within_maths)}\end{{aligned}}")

    def source(self, picture: Picture) -> Markup:
        form, content = compact(picture)
        self._files[name := f"{digest(content)}.{form}"] = content
        return self.address(name)

    def address(self, name: str) -> Markup:
        return Markup(FILES + quote(name))


def formulas_in(html: str) -> list[str]:
    """Returns the LaTeX that MathJax will be given."""
    return [unescape(latex) for latex in _FORMULA.findall(html)]


@lru_cache(maxsize=4096)
def _undelimited(text: str, style: str) -> str:
    return _DELIMITER_SIGN.sub(r"<span>\g<0></span>", styled(text, style)).replace("@@", "@&#64;")


def _delimited(latex: str) -> str:
    return rf"\({escape(latex, quote=False)}\)"
