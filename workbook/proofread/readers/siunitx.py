"""Writes out the numbers and units of the siunitx package."""

import re

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.tracing import Piece, Traced

# The package reads 1,250 as a decimal and its author may not, so that is left unread.
_QUANTITY = lazy(
    r"\\(?P<command>num|ang|(?P<has_unit>SI|qty))\{\s*(?![-+]?[1-9]\d{0,2},\d{3}[,.}])"
    r"(?P<number>[-+]?[\d.,][\d., ]{0,60}(?:[eE][-+]?\d+)?)\}"
    r"(?(has_unit)\s*\{(?P<unit>[^{}]{0,100})\})"
    r"|\\(?:si|unit)\{(?P<only_unit>[^{}]{0,100})\}"
)
_PREFIX = lazy(r"\\(kilo|centi|milli|micro|nano|mega|giga|deci)\s*\\")
_SIGNS = {r"\percent": r"\%", r"\%": r"\%", r"\degree": r"^\circ "}


def with_plain_quantities(document: Traced) -> Traced:
    return document.edited(edit for found in _QUANTITY.finditer(document.text) for edit in _edits(found))


def _edits(found: re.Match[str]) -> list[Piece]:
    unit = r"\degree" if found["command"] == "ang" else (found["unit"] or found["only_unit"] or "").strip()
    words = _PREFIX.sub(r" \1", unit).replace("\\", " ").strip()
    written = _SIGNS.get(unit) or (words and rf"\text{{ {words}}}")
    if not found["number"]:
        return [Piece(written, *found.span())]
    start, end = found.span("number")
    number = Piece(found["number"].replace(" ", "").replace(",", "."), start, end)
    return [Piece(" ", found.start(), start), number, Piece(written or " ", end, found.end())]
