"""Reads Markdown."""

import re
from functools import cache
from typing import TYPE_CHECKING

from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.reading import Reading, blanked, without

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAY_HAVE_CODE = re.compile(r"```|~~~|(?:\A|\n[ \t>]*\n)[ >]*(?: {4}|\t)")
_CODE_OR_COMMENT = re.compile(
    r"(?<![`\\])(`{1,3})(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,2000}?(?<!`)\1(?!`)"
    r"|<!--.{0,20000}?-->|<(pre|code|script|style)\b.{0,20000}?</\2>",
    re.DOTALL,
)
_QUOTED_MATHS = re.compile(r"\$`([^`\n]+)`\$")
_QUOTE_MARKS = re.compile(r"^(?: {0,3}>)+", re.MULTILINE)
_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]|^[^\n$\\]+\n(?:={3,}|-{3,})[ \t]*$", re.MULTILINE)


def read_markdown(text: str) -> Reading:
    text = without(_QUOTE_MARKS, without_code(text, indented=True))
    return Reading(text, find_maths(text), [found.start() for found in _HEADING.finditer(text)])


def without_code(text: str, *, indented: bool) -> str:
    """Blanks code and comments. GitHub's ```math fences become `$$`."""
    if _MAY_HAVE_CODE.search(text):
        lines = text.split("\n")
        for token in _blocks().parse(text):
            if token.map and (token.type == "fence" or (indented and token.type == "code_block")):
                first, last = token.map
                if token.info.strip() == "math":
                    for edge in (first, last - 1):
                        lines[edge] = "$$".ljust(len(lines[edge]))[: len(lines[edge])]
                else:
                    lines[first:last] = map(blanked, lines[first:last])
        text = "\n".join(lines)
    return without(_CODE_OR_COMMENT, _QUOTED_MATHS.sub(r" $\1$ ", text))


@cache
def _blocks() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark").disable(["inline", "text_join"])
