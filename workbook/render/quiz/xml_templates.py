"""Fills the XML templates of the quiz formats."""

import re
from functools import cache

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from workbook.errors import printable
from workbook.render.template_folder import TEMPLATES

# What only our own style sheet acts on, and the alignment that a cell has anyway.
_IDLE = re.compile(r'(<\w+)(?: class="[^"]*"| tabindex="0"|(?<=<td) style="text-align: left")+')
_DISPLAY = re.compile(r'<div class="display"[^>]*>([^<]*)</div>')


def filled(template: str, **values: object) -> bytes:
    xml = _environment().get_template(f"{template}.xml.jinja").render(**values)
    # XML cannot hold these two, which are not characters.
    return xml.replace("\ufffe", " ").replace("\uffff", " ").encode()


def self_styled(html: str) -> str:
    """Spaces tables and displayed formulas without our style sheet. Unpadded, the cells 5, 10 and 10 read as 51010."""
    html = html.replace("<table>\n", '<table border="1" cellpadding="6" style="margin-bottom: 1em">\n')
    return _IDLE.sub(r"\1", _DISPLAY.sub(r"<p>\1</p>", html))


def one_line(text: str) -> str:
    """XML cannot hold control characters."""
    return " ".join(printable(text).split())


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
