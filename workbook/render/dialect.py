"""The base class of each format's writer. Templates know it as `dialect`, and print every value through `spell`."""

import re
from abc import ABC, abstractmethod
from pathlib import Path

from markupsafe import Markup

from workbook.exercise.steps import Chain, Figure
from workbook.render.figures.pictures import PICTURE_FORMS, digest, drawn
from workbook.render.layout.alignment import aligned_rows, within_maths
from workbook.render.layout.chinese import with_chinese_spacing
from workbook.render.layout.view import Aligned, Formula, Line, Maths, Picture, Text, Verbatim
from workbook.render.templating.jinja import rendered
from workbook.render.templating.overrides import PDF_STYLE, overrides_in
from workbook.render.written import OWN_CLOSES, OWN_OPENS, Span, Written

# A line break in a title would end its heading.
_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]+")


class Dialect(ABC):
    """Writes one document. `folder` holds the format's templates.

    `chinese_space` goes wherever maths or code touches a Chinese character.
    """

    folder: str
    chinese_space = ""

    def __init__(self) -> None:
        self._spans: list[Span] = []
        self._files: dict[str, bytes] = {}

    def fill(self, template: str, **values: object) -> Written:
        """A value named `templates` is the instructor's own folder, and is kept from the templates."""
        folder = values.pop("templates", None)
        assert folder is None or isinstance(folder, Path)
        own = tuple(file for file in overrides_in(folder) if file.name.startswith(f"{self.folder}/"))
        # Coming first in the source, the instructor's definitions hide ours.
        style = "".join(self.own(file.source) + "\n" for file in own if file.name == PDF_STYLE)
        text = style + rendered(f"{self.folder}/{template}.jinja", own, dialect=self, **values)
        return Written(text.strip("\n") + "\n", tuple(self._spans), self._files, tuple(file.path for file in own))

    def attached(self, picture: Picture, folder: str) -> Markup:
        """Adds a figure's file to the document, and returns its path. The name tells nothing of what it shows."""
        if not re.fullmatch(r"[\w-]+", folder):
            raise ValueError(f"figures go in a folder beside the document, and `{folder}` is not the name of one")
        content = drawn(picture, form := PICTURE_FORMS[self.folder] if isinstance(picture.figure, Figure) else "png")
        self._files[path := f"{folder}/{digest(content)}.{form}"] = content
        return Markup(path)

    def spell(self, value: object) -> str:
        """Writes a value in this format, with its text escaped and its formulas recorded for the gate."""
        match value:
            case Line():
                return self.line(value)
            case Formula(latex):
                return self.own(self.own_maths(latex, displayed=True))
            case Verbatim(text):
                return self.code("\n".join(_CONTROLS.sub(" ", line) for line in text.strip("\n").split("\n")))
            case Aligned():
                runs = (run for row in value.rows for run in row.reason.runs)
                reasons = [run.meaning for run in runs if isinstance(run, Maths) and run.meaning is not None]
                return self._noted(
                    Span(self.display(value), aligned_rows(value, within_maths), value.meaning, tuple(reasons))
                )
        return self.text(Text(_CONTROLS.sub(" ", str(value))))

    def line(self, line: Line) -> str:
        return with_chinese_spacing(line, self.run, self.chinese_space)

    def run(self, run: Text | Maths, *, displayed: bool = False) -> str:
        if isinstance(run, Text):
            spelled = self.text(run if run.text.isprintable() else Text(_CONTROLS.sub(" ", run.text), run.style))
            return self.own(spelled) if run.style == "code" else spelled
        if run.meaning is None:
            return self.own(self.own_maths(run.latex, displayed=displayed))
        meaning = (run.meaning,) if isinstance(run.meaning, Chain) else run.meaning
        source = self.own_maths(run.latex, displayed=True) if displayed else self.maths(run)
        return self._noted(Span(source, run.latex, meaning))

    def own(self, spelled: str) -> str:
        """Marks what the instructor wrote, for the gate to pass over."""
        return OWN_OPENS + spelled + OWN_CLOSES

    def _reason(self, line: Line, space: str) -> str:
        """Writes a reason in a display. The display is one span, so the reason's formulas get none of their own."""
        return with_chinese_spacing(
            line, lambda run: self.maths(run) if isinstance(run, Maths) else self.run(run), space
        )

    def _noted(self, span: Span) -> str:
        self._spans.append(span)
        return span.source

    @abstractmethod
    def text(self, run: Text) -> str: ...

    @abstractmethod
    def maths(self, run: Maths) -> str: ...

    @abstractmethod
    def display(self, block: Aligned) -> str: ...

    @abstractmethod
    def own_maths(self, latex: str, *, displayed: bool) -> str: ...

    @abstractmethod
    def code(self, text: str) -> str: ...
