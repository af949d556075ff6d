"""Reads what a student typed into a cell. It is parsed, never run, and never guessed at."""

import re
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction

from workbook import limits
from workbook.errors import InputError
from workbook.expr import Expr, Name, Neg, Number, Quotient, as_expr
from workbook.frozen import Frozen, replace
from workbook.marking.grid import Grid, grid_of
from workbook.marking.words import as_option, as_words
from workbook.notation.formula import read_formula
from workbook.numerals import marks_of
from workbook.tables import DateText

# Full-width signs become the keyboard's. NFKC would also turn x² into x2.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–。、【】", "--.,[]", "\u200b\ufeff$"
)
_MONTH = r"(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*\.?"
_DATE = re.compile(
    rf"\d+[-/. ]+{_MONTH}(?:[-/, ]+\d+)?|{_MONTH}[-/ ]\d+(?:[-/, ]+\d+)?|.*\d ?[年月].*"
    r"|\d{1,4}([-/.])\d\d?\1\d{2,4}(?:[ T]\d.*)?|\d{4}([-/.])\d\d?\2\d|\d\d?:\d\d.*",
    re.IGNORECASE,
)
# How a spreadsheet holds the days of this century's first half, and shows them once their format is lost.
_DAY_NUMBERS = range(36526, 54789)
# The `=` of a sum's `_{j=1}` is none.
_RELATION = re.compile(r"=(?![^{}]*\})|≈|≃|≒|\\approx")
_LABEL = re.compile(r"(?:^|(?<=[,;(\[]))\s*([^\s,;()\[\]=≈]+(?:\([^()]*\))?)\s*[=≈]")
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)")
_SHAPE = re.compile(r"\(?(\d+) ?(?:[x×*]|by|\\times|行) ?(\d+) ?列?\)?", re.IGNORECASE)
_PLAIN = re.compile(r"(-?)([0-9]{1,40}(?:\.[0-9]{1,40})?)")
_SPACED = re.compile(r"(?<=\d) (?=-?\.?\d)")
_Y, _CAPITAL_Y = Name("y"), Name("Y")


class Unreadable(Exception):
    """A person must look at this response. `reason` is the last word of its phrase."""

    def __init__(self, reason: str = "unreadable") -> None:
        self.reason = reason


class Reading(Frozen):
    """`doubt` is why another reading may have been meant, in which case this one must not be called wrong."""

    grid: Grid
    doubt: str | None = None
    # The formula was solved for here, so its form is not the student's.
    rearranged: bool = False


def read_cell(cell: str, key: Grid, names: frozenset[str]) -> Reading:
    """The key's shape tells a decimal comma from a list. Its values play no part."""
    text = " ".join(cell.translate(_NARROW).split()).removeprefix("'")
    text = re.sub(r'^="(.*)"$|^\\[(\[](.*)\\[)\]]$', r"\1\2", text)
    if len(text) > limits.RESPONSE_CHARACTERS:
        raise Unreadable
    if isinstance(cell, DateText) or _DATE.fullmatch(text):
        raise Unreadable("date")
    if key.is_words and len(str(key.entries[0])) == 1:
        if not (option := as_option(text)):
            raise Unreadable
        return Reading(grid_of(option))
    if (key.is_words or len(text) > 1 or not text.isascii()) and (words := as_words(text)):
        return Reading(grid_of(words), "unreadable" if key.is_words and len(words) > len(key.entries) == 1 else None)
    if key.is_words and key.entries[0] not in ("undefined", "none"):
        raise Unreadable
    text = re.sub(r" and |\s*[和或]\s*| or ", ", ", text).replace("{,}", ",").removesuffix(".")
    if line := _solved_for_y(text, key, names):
        return Reading(grid_of(line), rearranged=True)
    labels = _LABEL.findall(text)
    if len(labels) > 1 and len(key.entries) > 1:
        reading = _read_value(_LABEL.sub(" ", text).strip(), key, names)
        return reading if labels == sorted(labels) else replace(reading, doubt="order")
    *before, last = _RELATION.split(text)
    reading = _read_value(last.strip(" ~"), key, names)
    # In `√14 ≈ 3.74` the answer may be either side.
    return replace(reading, doubt="sides") if before and _is_value(before[-1], names) else reading


def _is_value(text: str, names: frozenset[str]) -> bool:
    with suppress(InputError):
        return not read_formula(text, names).names()
    return False


def _solved_for_y(text: str, key: Grid, names: frozenset[str]) -> Expr | None:
    """Reads a line in any arrangement, such as y − 9 = 6(x − 3)."""
    left, _, right = text.partition("=")
    # Where y is the variable, the sheet calls the line's height Y.
    height = _CAPITAL_Y if any(tree.depends_on(_Y) for tree in key.trees) else _Y
    is_taken = any(tree.depends_on(height) for tree in key.trees)
    if len(key.entries) > 1 or height.text not in text or left.strip() == height.text or is_taken:
        return None
    with suppress(InputError):
        gap = read_formula(left, names) - read_formula(right, names)
        if gap.depends_on(height) and re.search(r"[-+]|^ ?\d+ ?\*?[yY]", left) and not re.search(r"['′]|dy", text):
            at_zero, at_one = (gap.substitute({height: as_expr(y)}) for y in (0, 1))
            return Quotient(at_zero, at_zero - at_one)
    return None


def _read_value(text: str, key: Grid, names: frozenset[str]) -> Reading:
    if plain := _PLAIN.fullmatch(text):
        wants_fraction = isinstance(first := key.entries[0], Fraction) and first.denominator > 1
        is_day = wants_fraction and text.isdigit() and int(text) in _DAY_NUMBERS
        return Reading(grid_of(Neg(Number(plain[2])) if plain[1] else Number(plain[2])), "date" if is_day else None)
    grids = []
    for spelling in _spellings(text, key):
        with suppress(InputError):
            grids.append(grid := grid_of(read_formula(spelling, names)))
            if grid.fits(key):
                return Reading(grid)
    if not grids:
        raise Unreadable
    has_more = len(grids[0].entries) > len(key.entries)
    return Reading(grids[0], "comma" if has_more and _TIGHT_COMMA.search(text) and not key.is_words else None)


def _spellings(text: str, key: Grid) -> Iterator[str]:
    """Yields the ways to put the text in the parser's syntax, the plainest first."""
    is_single = len(key.entries) == 1 and not key.is_words
    if (shape := _SHAPE.fullmatch(text)) and not is_single:
        yield f"({shape[1]}, {shape[2]})"
    elif is_single and len(marks := marks_of(text)) == 1:
        yield re.sub(rf"[^-+\deE{marks[0]}]", "", text).replace(",", ".")
    elif is_single and _SPACED.search(text) and not re.search(r"[_^\\]", text):
        # `1 1/2` is a mixed number to some, and a product to others.
        raise Unreadable
    else:
        yield from _listed(text, key)
        if _TIGHT_COMMA.search(text) and (is_single or re.search(r"[; ]", text)):
            if _THOUSANDS.search(text) and ";" not in text:
                raise Unreadable("comma")
            yield from _listed(_TIGHT_COMMA.sub(".", text), key)


def _listed(text: str, key: Grid) -> Iterator[str]:
    """Yields the text as it is, and then as a list or matrix that lacks its brackets or commas."""
    if "\\" not in text and "," not in text and len(key.entries) > 1 and not re.search("[A-Za-z]", text):
        text = _SPACED.sub(", ", text)
    yield text
    yield f"({text.replace(';', ',')})"
    inner = text[1:-1] if text[:1] + text[-1:] in ("()", "[]", "{}", "<>") else text
    yield f"({inner.replace(';', ',')})"
    if ";" in text:
        yield "[[" + inner.replace(";", "], [") + "]]"
    rows = re.sub(r"[)\]] ?[,;]? ?[(\[]", "], [", text.replace(";", ",")).strip("()[] ")
    if "], [" in rows:
        yield f"[[{rows}]]"
