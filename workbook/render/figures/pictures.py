"""Captions figures, and draws each distinct one once in each form."""

import pickle
from base64 import b64encode
from functools import lru_cache
from hashlib import sha256
from typing import Literal

from workbook.errors import printable
from workbook.exercise.steps import Figure, phrase
from workbook.files.images import Pixels, as_jpeg, in_few_colours
from workbook.render.layout.view import Picture
from workbook.render.phrasebook import Phrasebook
from workbook.render.text.plain_line import plain_line

PictureForm = Literal["svg", "png", "pdf"]
# The form in which each format of document takes its figures.
PICTURE_FORMS: dict[str, PictureForm] = {"md": "svg", "tex": "pdf", "pdf": "svg", "html": "svg", "docx": "png"}
# A PNG of more bytes is most likely a photograph.
_LARGEST_PNG = 300_000


def pictured(figure: Figure, book: Phrasebook) -> Picture:
    has_log = any(panel.logarithmic for panel in figure.panels)
    caption = book.line(phrase("figures.log-caption", caption=figure.alt) if has_log else figure.alt)
    alt = printable(plain_line(caption))
    return Picture(figure, caption, alt, book.language, digest(pickle.dumps(figure)))


def drawn(picture: Picture, form: PictureForm) -> bytes:
    files = _files_of(picture.identity, picture.language)
    if form not in files and isinstance(pixels := picture.figure, Pixels):
        files[form] = _in_svg(pixels) if form == "svg" else pixels.as_png()
    elif form not in files and isinstance(picture.figure, Figure):
        from workbook.render.figures.plots import draw

        files[form] = draw(picture.figure, picture.language, form)
    return files[form]


def compact(picture: Picture) -> tuple[str, bytes]:
    """Returns a form and a small file in it, for a quiz, where each question holds a copy."""
    if not isinstance(pixels := picture.figure, Pixels):
        return "png", in_few_colours(drawn(picture, "png"))
    if pixels.form == "png" and len(pixels.content) > _LARGEST_PNG:
        return "jpeg", as_jpeg(pixels)
    return pixels.form, pixels.content


def _in_svg(pixels: Pixels) -> bytes:
    """An SVG is text, which a Typst source can hold, and it states a size in inches."""
    size = f'width="{pixels.width / pixels.dpi:.3f}in" height="{pixels.height / pixels.dpi:.3f}in"'
    image = f'<image {size} href="data:image/{pixels.form};base64,{b64encode(pixels.content).decode()}"/>'
    box = f"0 0 {96 * pixels.width / pixels.dpi:.1f} {96 * pixels.height / pixels.dpi:.1f}"
    return f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="{box}">{image}</svg>'.encode()


@lru_cache(maxsize=128)
def _files_of(identity: str, language: str) -> dict[PictureForm, bytes]:
    """Keeps what has been drawn, but not the figure's points, which take more room."""
    return {}


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
