"""Writes the practice page's HTML, in which displays open row by row and files are kept apart, once each."""

import json
import zlib
from base64 import b64encode
from urllib.parse import quote

from markupsafe import Markup

from workbook.exercise.steps import phrase
from workbook.render.figures.pictures import digest, drawn
from workbook.render.html.dialect import Html
from workbook.render.layout.view import Aligned, Line, Picture
from workbook.render.phrasebook import phrasebook
from workbook.render.practice.view import Ranges


class PracticeHtml(Html):
    folder = "practice"

    def __init__(self, language: str) -> None:
        super().__init__()
        self._book = phrasebook(language)

    def say(self, key: str, **arguments: int | str) -> Line:
        return self._book.line(phrase(f"practice.{key}", **arguments))

    def display(self, block: Aligned) -> str:
        lines = [""]
        for row in block.rows:
            # A reason, or the rest of a side that was broken, opens with the row above it.
            if lines[-1] and row.right and not row.right.startswith(r"\quad "):
                lines.append("")
            lines[-1] += self._row(row)
        return '<div class="steps">' + "".join(f'<div class="row">{line}</div>' for line in lines) + "</div>"

    def source(self, picture: Picture) -> Markup:
        return self.address("image/svg+xml", drawn(picture, "svg"))

    def address(self, media_type: str, content: bytes) -> Markup:
        """Returns a stand-in, which the script replaces with the file."""
        self._files[name := f"data:,{digest(content)}"] = f"data:{media_type},{quote(content, '/=:,')}".encode()
        return Markup(name)

    def numbers(self, ranges: Ranges) -> str:
        return json.dumps(ranges, separators=(",", ":"))

    def packed(self, content: bytes) -> Markup:
        return Markup(b64encode(zlib.compress(content, 9)).decode())
