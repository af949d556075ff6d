"""Finds the maths between TeX's delimiters, and tells a dollar that opens maths from one that does not."""

import re

from workbook import limits
from workbook.proofread.readers.reading import Region

_ENVIRONMENTS = "equation|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|displaymath|math|split"
_OPENER = re.compile(rf"\\[\\$]|\$\$?|\\[(\[]|\\begin\{{((?:{_ENVIRONMENTS})\*?)\}}")
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_INLINE = re.compile(r"(?:[^$\\\n]++|\\text\{[^{}\n]{0,200}\}|\\.|\n(?![ \t]*\n))++(?=\$)", re.DOTALL)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_MARKUP = re.compile(r"\\[A-Za-z]+\*?(?:\s*\{[^{}]*\})?")
_PROSE = re.compile(r"[A-Za-z]{2,}[,.]? +[A-Za-z]{3,}|[A-Za-z]{3,}[,.]? +[A-Za-z]{2,}|[一-鿿]{2}")
_WORD = re.compile(r"[A-Za-z]{3,}|[一-鿿]")


def find_maths(text: str) -> list[Region]:
    """An opener with no closer is passed over, so that it hides nothing."""
    regions, position = [], 0
    while opener := _OPENER.search(text, position):
        position = opener.end()
        if opener[0] in ("\\\\", r"\$"):
            continue
        if region := _inline(text, position) if opener[0] == "$" else _delimited(text, opener):
            regions.append(region)
            position = region.closes
    return regions


def _inline(text: str, start: int) -> Region | None:
    found = _INLINE.match(text, start, start + limits.DISPLAY_CHARACTERS)
    if not found:
        return None
    content, end = found[0], found.end()
    loose = content[0].isspace() or content[-1].isspace()
    before_amount = text[end + 1 : end + 2].isdigit()
    if loose or before_amount or not content.isascii():
        bare = _MARKUP.sub(" ", content)
        if content.lstrip(".")[:1].isdigit() and bare == content and (before_amount or (loose and _WORD.search(bare))):
            return None
        if _PROSE.search(bare) and (loose or before_amount or "=" not in bare):
            return None
    return Region(start - 1, start, end, end + 1, display=False)


def _delimited(text: str, opener: re.Match[str]) -> Region | None:
    closer = rf"\end{{{opener[1]}}}" if opener[1] else _CLOSERS[opener[0]]
    start = opener.end()
    end = text.find(closer, start, start + limits.DISPLAY_CHARACTERS)
    if end < 0:
        return None
    content = text[start:end].strip()
    if not opener[1] and _BLANK_LINE.search(content) and r"\begin" not in content:
        return None
    if opener[0] == "$$" and _PROSE.search(bare := _MARKUP.sub(" ", content)) and ("$" in bare or "=" not in bare):
        return None
    return Region(opener.start(), start, end, end + len(closer), display=opener[0] != r"\(")
