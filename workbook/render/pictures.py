"""Lays figures out, and draws each distinct one once in each form."""

from functools import lru_cache
from hashlib import sha256
from typing import Literal

from workbook.render.phrasebook import Phrasebook
from workbook.render.plain_line import plain_line
from workbook.render.view import Picture
from workbook.steps import Figure

PictureForm = Literal["svg", "png", "pdf"]
# The form in which each format of document takes its figures.
PICTURE_FORMS: dict[str, PictureForm] = {"md": "svg", "tex": "pdf", "pdf": "svg", "html": "svg", "docx": "png"}


def pictured(figure: Figure, book: Phrasebook) -> Picture:
    caption = book.line(figure.alt)
    alt = "".join(sign if sign.isprintable() else " " for sign in plain_line(caption))
    return Picture(figure, caption, alt, book.language, digest(repr(figure).encode()))


@lru_cache(maxsize=512)
def drawn(picture: Picture, form: PictureForm) -> bytes:
    from workbook.render.plots import draw

    return draw(picture.figure, picture.language, form)


def digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]
