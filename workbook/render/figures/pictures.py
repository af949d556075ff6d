"""Captions figures, and draws each distinct one once in each form."""

import pickle
from functools import lru_cache
from hashlib import sha256
from typing import Literal

from workbook.exercise.steps import Figure
from workbook.render.layout.view import Picture
from workbook.render.phrasebook import Phrasebook
from workbook.render.text.plain_line import plain_line

PictureForm = Literal["svg", "png", "pdf"]
# The form in which each format of document takes its figures.
PICTURE_FORMS: dict[str, PictureForm] = {"md": "svg", "tex": "pdf", "pdf": "svg", "html": "svg", "docx": "png"}


def pictured(figure: Figure, book: Phrasebook) -> Picture:
    caption = book.line(figure.alt)
    alt = "".join(sign if sign.isprintable() else " " for sign in plain_line(caption))
    return Picture(figure, caption, alt, book.language, digest(pickle.dumps(figure)))


def drawn(picture: Picture, form: PictureForm) -> bytes:
    files = _files_of(picture.identity, picture.language)
    if form not in files:
        files[form] = draw(picture.figure, picture.language, form)
    return files[form]


def draw(figure: Figure, language: str, form: PictureForm) -> bytes:
    from workbook.render.figures.plots import laid_out

    drawing = laid_out(figure, language)
    if form == "svg":
        from workbook.render.figures.plot_svg import as_svg

        return as_svg(drawing)
    from workbook.render.figures.plot_files import as_pdf, as_png

    return as_png(drawing) if form == "png" else as_pdf(drawing)


@lru_cache(maxsize=256)
def _files_of(identity: str, language: str) -> dict[PictureForm, bytes]:
    """Keeps what has been drawn, but not the figure's points, which take more room."""
    return {}


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
