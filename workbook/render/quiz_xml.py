"""Fills the XML templates of the quiz formats."""

from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbook.render.phrasebook import Phrasebook
from workbook.render.template_folder import TEMPLATES
from workbook.render.view import Text
from workbook.steps import Inline, Phrase


def filled(template: str, **values: object) -> bytes:
    return _environment().get_template(f"{template}.xml.jinja").render(**values).encode()


def worded(book: Phrasebook, key: str, **arguments: Inline) -> str:
    """Words one of the quiz's phrases that has no maths."""
    return "".join(run.text for run in book.line(Phrase(f"quiz.{key}", arguments)).runs if isinstance(run, Text))


def one_line(text: str) -> str:
    """XML cannot hold control characters."""
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


@cache
def _environment() -> Environment:
    return Environment(
        loader=FileSystemLoader(TEMPLATES),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=StrictUndefined,
        autoescape=True,
    )
