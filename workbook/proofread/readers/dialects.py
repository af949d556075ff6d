"""Blanks the code and comments of AsciiDoc, Org and Sweave, and respells their maths and headings in the same room."""

import re

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.latex import typeset_latex
from workbook.proofread.readers.reading import blanked

_CHUNK = lazy(r"(?ms)^[ \t]*<<[^\n]*>>=.*?(?:^[ \t]*@|\Z)")
_ORG = lazy(
    r"(?ims)^[ \t]*#\+begin_(src|example|comment)\b.*?(?:^[ \t]*#\+end_\1|\Z)"
    r"|^[ \t]*(?:#\+latex(?:_header)?:|#[+ ][^\n]*|: [^\n]*)|^(?P<heading>\*+ )|^[ \t]*(?P<rule>\|-[-+|]*)"
    r"|(?P<kept>\$\$.{1,2000}?\$\$|\$[^$\n]+\$|\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\])"
    r"|(?<![^\s(])(?P<code>[=~])[^\s=~](?:[^\n]{0,200}?\S)??(?P=code)(?![^\s.,;:)])"
)
_ASCIIDOC = lazy(
    r"(?ms)^(-{4,}|\.{4,}|/{4,}|```)[a-z]*$.*?(?:^\1$|\Z)|^//[^\n]*|^:[\w-]+:[^\n]*|^(?P<heading>=+ )"
    r"|^\[(?:stem|latexmath|asciimath)\b[^\n]*\n(?P<fence>\+{4,})\n(?P<display>.{0,20000}?)\n(?P=fence)$"
    r"|\b(?:stem|latexmath|asciimath):\[(?P<inline>(?:\\.|[^\]\\]){0,2000}+)\]|(?P<code>`)[^`\n]+`"
)
_TABLE = lazy(r"(?m)^\|===\n((?:(?:\|(?!===)[^\n]*)?\n)++)\|===$")
_SPELLINGS = {r"\]": " ]", " xx ": " ×  ", "-:": "÷ ", "~~": "≈ "}
_SPELLING = lazy("|".join(map(re.escape, _SPELLINGS)))


def typeset_sweave(text: str) -> str:
    return typeset_latex(_CHUNK.sub(lambda chunk: blanked(chunk[0]), text))


def typeset_org(text: str) -> str:
    return _ORG.sub(_as_markdown, text)


def typeset_asciidoc(text: str) -> str:
    return _TABLE.sub(_tabbed, _ASCIIDOC.sub(_as_markdown, text))


def _tabbed(table: re.Match[str]) -> str:
    rows = table[1].replace("\n\n", " \n")
    rows = re.sub(r"(?m)^\||(?<=\|)\*|\*(?= *(?:\||$))", " ", rows)
    return "    \n" + rows.replace(" |", "\t ") + "    "


def _as_markdown(found: re.Match[str]) -> str:
    parts, blank = found.groupdict(), blanked(found[0])
    if parts.get("kept") or parts.get("rule"):
        return found[0].replace("+", "|") if parts["rule"] else found[0]
    if parts["heading"] or parts["code"]:
        return ("#" if parts["heading"] else "@") + blank[1:]
    if not (name := next((name for name in ("display", "inline") if parts.get(name)), None)):
        return blank
    start, end = (edge - found.start() for edge in found.span(name))
    maths = _SPELLING.sub(lambda sign: _SPELLINGS[sign[0]], found[name])
    if name == "inline":
        return rf"\({maths.strip('$')}\)".rjust(len(blank))
    if maths.lstrip().startswith((r"\[", r"\begin{align}", r"\begin{equation}")):
        return blank[:start] + found[name] + blank[end:]
    return f"{blank[: start - 3]}$$\n{maths}\n$${blank[end + 3 :]}"
