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
        from workbook.render.figures.plots import draw

        files[form] = draw(picture.figure, picture.language, form)
    return files[form]


@lru_cache(maxsize=256)
def _files_of(identity: str, language: str) -> dict[PictureForm, bytes]:
    """Keeps what has been drawn, but not the figure's points, which take more room."""
    return {}


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
