"""Finds the maths between TeX's delimiters, and tells a dollar that opens maths from one that does not."""

import re

from workbook import limits
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.reading import Lookahead, Region

_ENVIRONMENTS = "equation|align|aligned|alignat|flalign|gather|gathered|multline|eqnarray|displaymath|math|split"
_OPENER = lazy(rf"\\[\\$]|\$\$?|\\[(\[]|\\begin\{{((?:{_ENVIRONMENTS})\*?)\}}|\\ensuremath\{{")
_GROUP = lazy(r"(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+(?=\})")
_EQUATION = lazy(r".(?:=|\\approx)", re.DOTALL)
_CLOSERS = {"$$": "$$", r"\(": r"\)", r"\[": r"\]"}
_INLINE = lazy(r"(?:[^$\\\n]++|\\text\{[^{}\n]{0,200}\}|\\.|\n(?![ \t]*\n))++(?=\$)", re.DOTALL)
_MARKUP = lazy(r"\\[A-Za-z]+\*?(?:\s*\{[^{}]*\})?")
_PROSE = lazy(r"[A-Za-z]{2}[,.]? ++[A-Za-z]{3}|[A-Za-z]{3}[,.]? ++[A-Za-z]{2}|[一-鿿]{2}")
_WORD = lazy(r"[A-Za-z]{3,}|[一-鿿]")


def find_maths(text: str) -> list[Region]:
    """Returns the delimited formulas. An opener with no closer is passed over, so that it hides nothing."""
    regions, position, ahead = [], 0, Lookahead(text)
    while opener := _OPENER.search(text, position):
        position = opener.end()
        if opener[0] in ("\\\\", r"\$"):
            continue
        if region := _inline(text, position) if opener[0] == "$" else _delimited(text, opener, ahead):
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


def _delimited(text: str, opener: re.Match[str], ahead: Lookahead) -> Region | None:
    start = opener.end()
    if opener[0] == r"\ensuremath{":
        found = _GROUP.match(text, start, start + limits.FORMULA_CHARACTERS)
        # Most hold a single sign that stands in running text.
        if found is None or not _EQUATION.search(found[0]):
            return None
        return Region(opener.start(), start, found.end(), found.end() + 1, display=False)
    closer = rf"\end{{{opener[1]}}}" if opener[1] else _CLOSERS[opener[0]]
    end = ahead.find(re.escape(closer), start)
    if end == len(text) or end - start > limits.DISPLAY_CHARACTERS:
        return None
    if opener[0] in (r"\(", r"\[") and ahead.find(rf"(?<!\\){re.escape(opener[0])}", start) < end:
        return None
    # A blank line may follow the opener or come before the closer, but not stand within the formula.
    blank_line = ahead.find(r"\n[ \t]*\n", ahead.find(r"\S", start))
    if not opener[1] and blank_line < end and ahead.find(r"\\begin", start) > end and text[blank_line:end].strip():
        return None
    content = text[start:end]
    if opener[0] == "$$" and _PROSE.search(bare := _MARKUP.sub(" ", content)) and ("$" in bare or "=" not in bare):
        return None
    return Region(opener.start(), start, end, end + len(closer), display=opener[0] != r"\(")
