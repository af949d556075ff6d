"""Reads a cell as words, numbers or formulas. The key's shape tells a decimal comma from a list."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from workbook import limits
from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Reading, Unreadable
from workbook.answers.reading.layout import on_one_line, unwrapped, without_lead_in, without_unit
from workbook.answers.reading.letters import in_the_keys_type, relettered
from workbook.answers.reading.respelling import (
    NUMERAL,
    SPACE_BETWEEN_NUMBERS,
    as_mixed_number,
    other_lists,
    other_meanings,
    respelled,
)
from workbook.answers.reading.words import as_words
from workbook.errors import InputError
from workbook.exercise.answer_types import MathsAnswer
from workbook.files.numerals import marks_of
from workbook.files.tables import DateText
from workbook.frozen import replace
from workbook.maths.expr import TRANSPOSE, Limit, Name, Neg, Number, Series, Tuple, variables_of
from workbook.maths.notation.formula import read_formula

# Full-width signs become the keyboard's. NFKC would also turn x² into x2.
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "−–—‐‑。、【】⟨⟩", "-----.,[]()", "\u200b\ufeff$"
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
RELATION = re.compile(r"=(?![^{}]*\})|≈|≃|≒|\\approx")
TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)")
_PLAIN = re.compile(r"(-?)([0-9]{1,40}(?:\.[0-9]{1,40})?)")
_YES_OR_NO = frozenset({"yes", "no"})
_NOTHING = frozenset({"none", "undefined", "neither"})
_MOST_RIVALS = 12
_WORD = re.compile("[A-Za-z]{3}")


ReadText = Callable[[str], Reading]


def cleaned(cell: str, key: Grid) -> str:
    """Returns the response on one line, in the keyboard's signs, and without what is wrapped around it."""
    if len(cell) > limits.RESPONSE_CHARACTERS:
        raise Unreadable
    if isinstance(cell, DateText):
        raise Unreadable("date")
    return unwrapped(on_one_line(cell.translate(_NARROW), key).removeprefix("'"))


def read_labels(cell: str, key: Grid) -> Reading:
    if words := as_words(_unless_a_date(cleaned(cell, key))):
        return _read_words(words, key)
    raise Unreadable


def read_cell(cell: str, asked: Asked, wanted: MathsAnswer, read_text: ReadText) -> Reading:
    """Reads numbers or formulas. Letters that the question never uses make it Unreadable, for a person to mark."""
    unit = None if asked.key.is_formula else wanted.unit
    if not _has_strange_names((reading := _read(cell, asked, wanted.variables, unit, read_text)).grid, asked):
        return reading
    # Phones capitalise the first letter.
    if _has_strange_names((reading := _read(cell.lower(), asked, wanted.variables, None, read_text)).grid, asked):
        raise Unreadable
    return reading


def _has_strange_names(grid: Grid, asked: Asked) -> bool:
    if not (used := {name.text for tree in grid.trees for name in variables_of(tree)}):
        return False
    nodes = [node for tree in grid.trees for node in tree.walk()]
    indices = {node.index.text for node in nodes if isinstance(node, Series)}
    indices |= {node.variable.text for node in nodes if isinstance(node, Limit)}
    return not used <= asked.known() | indices | {TRANSPOSE.text}


def _unless_a_date(text: str) -> str:
    if _DATE.fullmatch(text):
        raise Unreadable("date")
    return text


def _read(cell: str, asked: Asked, variables: Sequence[str], unit: str | None, read_text: ReadText) -> Reading:
    key = asked.key
    text = _unless_a_date(cleaned(cell, key))
    may_be_words = key.is_words or not text.isascii() or (len(text) > 1 and (not key.is_formula or _WORD.search(text)))
    # The y of `x = -2y` is no "yes".
    if may_be_words and (key.is_words or "=" not in text) and (words := as_words(text)):
        return _read_words(words, key)
    if re.search(r"\d'\d{1,2}(?!\d)", text):
        raise Unreadable
    if _PLAIN.fullmatch(text):
        plain = read_value(text, asked)
        return replace(plain, rivals=lambda: _rivals(text, plain.grid, key, variables, read_text))
    text = without_lead_in(without_unit(text, unit) if unit else text)
    if len(key.entries) == 1 and not key.is_formula and (mixed := as_mixed_number(text)) != text:
        return replace(read_text(respelled(mixed, key)), doubt="unreadable")
    reading = read_text(respelled(text, key))
    if len(reading.grid.entries) > len(key.entries) and re.search(r"\d \d+/\d", text):
        # A mixed number may have been taken for two entries.
        return replace(reading, doubt="unreadable")
    return replace(reading, rivals=lambda: _rivals(text, reading.grid, key, variables, read_text))


def _rivals(text: str, grid: Grid, key: Grid, variables: Sequence[str], read_text: ReadText) -> Iterator[Grid]:
    numerals = NUMERAL.findall(text)
    *before, last = (side.strip() for side in RELATION.split(text))
    # The answer may stand on the left of its name, or before more working.
    others = [*other_meanings(last, key), *(re.split("[,;] ", side)[0] for side in before)]
    is_with_variable = any(tree.depends_on(Name(name)) for tree in grid.trees for name in variables or ["x"])
    if len(key.entries) == 1 and not key.is_formula and " or " not in text:
        # Letters or more values beside a number may be its unit, or say where it is.
        others += numerals if len(grid.entries) > 1 or (grid.is_formula and not is_with_variable) else []
    elif grid.flat and not grid.fits(key) and len(numerals) == len(key.entries):
        width = key.shape[1]
        others.append("; ".join(", ".join(numerals[at : at + width]) for at in range(0, len(numerals), width)))
    if grid.flat and len(key.entries) > 1 and not key.is_formula and (grid.is_formula or not grid.fits(key)):
        others += other_lists(last, key)
    for other in others[:_MOST_RIVALS]:
        with suppress(Unreadable):
            yield read_text(respelled(other, key)).grid
    yield from relettered(grid, key, variables)


def read_last_side(text: str, asked: Asked) -> Reading:
    *before, last = RELATION.split(text)
    reading = read_value(last.strip(" ~"), asked)
    is_too_little = len(reading.grid.entries) == 1 and (asked.key.is_words or len(asked.key.entries) > 1)
    if is_too_little and any(re.search(r"[-+,]", side) for side in before):
        # It is an equation or a remark, and its last side is not the answer.
        return replace(reading, doubt="unreadable")
    # In `√14 ≈ 3.74` the answer may be either side.
    return replace(reading, doubt="sides") if before and _is_value(before[-1], asked.words) else reading


def _read_words(words: tuple[str, ...], key: Grid) -> Reading:
    if key.is_words and len(key.entries) == 1 and {*words} <= _YES_OR_NO:
        # `No, they are not equal` says one thing twice.
        words = tuple(dict.fromkeys(words))
    is_too_many = key.is_words and len(words) > len(key.entries) == 1
    may_mean_the_key = not (_NOTHING.isdisjoint(words) or _NOTHING.isdisjoint(key.entries)) and (
        len(words) == 1 or "none" in words
    )
    is_another_question = key.is_words and _YES_OR_NO.isdisjoint(words) != _YES_OR_NO.isdisjoint(key.entries)
    return Reading(grid_of(words), "unreadable" if is_too_many or may_mean_the_key or is_another_question else None)


def _is_value(text: str, names: frozenset[str]) -> bool:
    with suppress(InputError):
        return not read_formula(text, names).names()
    return False


def read_value(text: str, asked: Asked) -> Reading:
    key = asked.key
    if plain := _PLAIN.fullmatch(text):
        wants_fraction = isinstance(first := key.entries[0], Fraction) and first.denominator > 1
        is_day = wants_fraction and text.isdigit() and int(text) in _DAY_NUMBERS
        return Reading(grid_of(Neg(Number(plain[2])) if plain[1] else Number(plain[2])), "date" if is_day else None)
    if not key.flat and len(key.rows) == 1 < len(key.entries) and re.fullmatch(r"\[[^][]*;[^][]*\]", text):
        # This is a column to some, and a row to those who write decimal commas.
        raise Unreadable
    grids = []
    for spelling in _spellings(text, key):
        with suppress(InputError):
            grids.append(grid := grid_of(in_the_keys_type(read_formula(spelling, asked.words), key)))
            # A column is not respelled as a list, which could then pass for a row.
            is_turned = not (grid.flat or key.flat) and grid.shape[::-1] == key.shape
            if grid.fits(key) or is_turned:
                return Reading(grid, "unreadable" if _are_points(grid, key) else None)
    if not grids:
        raise Unreadable
    has_more = len(grids[0].entries) > len(key.entries)
    if _are_points(grids[0], key):
        return Reading(grids[0], "unreadable")
    is_whole = all(isinstance(entry, Fraction) and entry.denominator == 1 for entry in key.entries)
    may_be_a_mark = THOUSANDS.search(text) if is_whole else TIGHT_COMMA.search(text)
    return Reading(grids[0], "comma" if has_more and may_be_a_mark and not key.is_words else None)


def _are_points(grid: Grid, key: Grid) -> bool:
    """Whether it gives pairs such as (−1, 2), where a list of numbers was asked for."""
    is_nested = 1 not in grid.shape or all(isinstance(entry, Tuple) for entry in grid.entries)
    return key.flat and len(key.entries) > 1 and is_nested


def _spellings(text: str, key: Grid) -> Iterator[str]:
    """Yields the ways to put the text in the parser's syntax, the plainest first."""
    is_single = len(key.entries) == 1 and not key.is_words
    if is_single and len(marks := marks_of(text)) == 1:
        yield re.sub(rf"[^-+\deE{marks[0]}]", "", text).replace(",", ".")
    elif is_single and SPACE_BETWEEN_NUMBERS.search(text) and not re.search(r"[_^\\]", text):
        # `1 1/2` is a mixed number to some, and a product to others.
        raise Unreadable
    else:
        yield from _listed(text, key)
        if TIGHT_COMMA.search(text) and (is_single or re.search(r"[; ]", text)):
            if THOUSANDS.search(text) and ";" not in text:
                raise Unreadable("comma")
            yield from _listed(TIGHT_COMMA.sub(".", text), key)


def _listed(text: str, key: Grid) -> Iterator[str]:
    """Yields the text as it is, and then as a list or matrix that lacks its brackets or commas."""
    if "\\" not in text and "," not in text and len(key.entries) > 1 and not re.search("[A-Za-z]", text):
        text = SPACE_BETWEEN_NUMBERS.sub(", ", text)
    yield text
    yield f"({text.replace(';', ',')})"
    inner = text[1:-1] if text[:1] + text[-1:] in ("()", "[]", "{}", "<>") else text
    yield f"({inner.replace(';', ',')})"
    if ";" in text:
        yield "[[" + inner.replace(";", "], [") + "]]"
    rows = re.sub(r"[)\]] ?[,;]? ?[(\[]", "], [", text.replace(";", ",")).strip("()[] ")
    if "], [" in rows:
        yield f"[[{rows}]]"
