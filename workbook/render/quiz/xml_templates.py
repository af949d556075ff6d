"""Fills the XML templates of the quiz formats."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbook.render.template_folder import TEMPLATES

# What only our own style sheet acts on, and the alignment that a cell has anyway.
_IDLE = re.compile(r'(<\w+)(?: class="[^"]*"| tabindex="0"|(?<=<td) style="text-align: left")+')


def filled(template: str, **values: object) -> bytes:
    xml = _environment().get_template(f"{template}.xml.jinja").render(**values)
    # XML cannot hold these two, which are not characters.
    return xml.replace("\ufffe", " ").replace("\uffff", " ").encode()


def lean(html: str) -> str:
    return _IDLE.sub(r"\1", html)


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
