"""Undoes what authors type to get maths past a Markdown renderer: escapes, doubled backslashes and HTML."""

import re
from collections.abc import Callable, Iterator

from workbook.maths.notation.vocabulary import SUBSCRIPTS, SUPERSCRIPTS
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.tracing import Piece, Traced

_ENTITY = r"&(?P<entity>[A-Za-z]{2,12}\d{0,2};|#\d{2,5};|#x[\dA-Fa-f]{2,4};)"
_IN_PROSE = lazy(
    rf"{_ENTITY}|(?<!\\)\\(?P<kept>\\[()\[\]]|\*)"
    r"|<(?P<script>su[bp])>(?P<small>[^<>\n]{1,20})</su[bp]>"
    r"|<(?P<struck>del|s|strike)>[^<\n]{0,500}</(?P=struck)>|(?<!~)~~[^~\s][^~\n]{0,500}~~"
    r"|</?(?:(?P<block>br|p|div|li|center)|span|b|i|u|em|strong|font|mark|small|big)(?:\s[^<>$]{0,300}|/)?>"
)
_IN_MATHS = lazy(
    rf"{_ENTITY}|<br\s?/?>|(?<!\\)\\(?P<kept>[_*]|\\(?=[%,{{}}]|[a-z]{{3}}|(?:p[im]|l[neg]|[gn]e|mu|to)\b))"
)
_MAY_HAVE_ANY = lazy(r"&[A-Za-z#]|<[/a-z]|~~|\\[\\*_]")
_DOUBLED_COMMAND = lazy(r"(?<!\\)\\\\(?:begin|frac|times|cdot|left|sqrt)")
_SINGLE_COMMAND = lazy(r"(?<!\\)\\[A-Za-z]")
_IN_DOUBLED_MATHS = lazy(rf"{_ENTITY}|<br\s?/?>|\\(?P<kept>[_*\\])")
_SMALL = {
    tag: {plain: mark for mark, plain in marks.items()} for tag, marks in (("sup", SUPERSCRIPTS), ("sub", SUBSCRIPTS))
}


def unescaped(document: Traced) -> Traced:
    if not _MAY_HAVE_ANY.search(document.text):
        return document
    # The prose comes first, since it holds the doubled delimiters of more maths.
    for pattern, edits in ((_IN_PROSE, _in_prose), (_IN_MATHS, _in_maths)):
        if pattern.search(document.text):
            document = document.edited(edits(document.text))
    return document


def _in_prose(text: str) -> Iterator[Piece]:
    regions = iter(find_maths(text))
    region = next(regions, None)
    for found in _IN_PROSE.finditer(text):
        while region and region.closes <= found.start():
            region = next(regions, None)
        if region is None or found.start() < region.opens:
            yield _edit(found, _markup)


def _in_maths(text: str) -> Iterator[Piece]:
    for region in find_maths(text):
        span = region.start, region.end
        is_doubled = _DOUBLED_COMMAND.search(text, *span) and not _SINGLE_COMMAND.search(text, *span)
        for found in (_IN_DOUBLED_MATHS if is_doubled else _IN_MATHS).finditer(text, *span):
            yield _edit(found, lambda _: " ")


def _edit(found: re.Match[str], otherwise: Callable[[re.Match[str]], str]) -> Piece:
    return Piece(_character(found) if found["entity"] else found["kept"] or otherwise(found), *found.span())


def _character(found: re.Match[str]) -> str:
    from html.entities import html5

    if (entity := found["entity"])[0] != "#":
        return html5.get(entity, found[0])
    return chr(int(entity[2:-1], 16) if entity[1] == "x" else int(entity[1:-1]))


def _markup(found: re.Match[str]) -> str:
    if found["script"]:
        marks = _SMALL[found["script"]]
        return "".join(marks[plain] for plain in found["small"]) if set(found["small"]) <= set(marks) else found[0]
    # A tag that starts a new line also ends an equation in prose.
    return " ; " if found["block"] else ""
