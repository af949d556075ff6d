"""Reads what a student typed into a cell. It is parsed, never run, and never guessed at."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from workbook import limits
from workbook.errors import InputError
from workbook.files.numerals import marks_of
from workbook.files.tables import DateText
from workbook.frozen import Frozen, replace
from workbook.marking.grid import Grid, grid_of
from workbook.marking.labels import entry_order, is_another_form, is_label, solved_for_height
from workbook.marking.layout import on_one_line, unwrapped, without_lead_in, without_unit
from workbook.marking.models import HEIGHT, Model, weights_in
from workbook.marking.normalise import SPACE_BETWEEN_NUMBERS, as_mixed_number, numerals_in, other_meanings, respelled
from workbook.marking.options import Options, chosen
from workbook.marking.words import as_words
from workbook.maths.expr import Name, Neg, Number, Tuple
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
_RELATION = re.compile(r"=(?![^{}]*\})|≈|≃|≒|\\approx")
_LABEL = re.compile(r"(?:^|(?<=[,;(\[]))\s*([^\s,;()\[\]=≈]+(?:\([^()]*\))?)\s*[=≈]")
_TIGHT_COMMA = re.compile(r"(?<=\d),(?=\d)")
_THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2},\d{3}(?!\d)")
_SHAPE = re.compile(r"\(?(\d+) ?(?:[x×*]|by|\\times|行) ?(\d+) ?列?\)?", re.IGNORECASE)
_PLAIN = re.compile(r"(-?)([0-9]{1,40}(?:\.[0-9]{1,40})?)")
_NAMED_TUPLE = re.compile(r"\((\w+(?:, ?\w+)+)\) ?[=≈] ?([^=≈]+)")
_LOOSE_SEPARATOR = re.compile(r" & |(?<=\d) (?=[^\W\d]\w* ?= ?-?[\d.]+(?:$|[ ,]))")
_YES_OR_NO = frozenset({"yes", "no"})
_MOST_RIVALS = 12
_WORD = re.compile("[A-Za-z]{3}")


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
    # What else the student may have meant. It is worked out only for a response that would be wrong.
    rivals: Callable[[], Iterable[Grid]] = tuple


class Asked(Frozen):
    """What a cell answers. `names` are the words that are not products of letters, and `variables` are in order."""

    key: Grid
    names: frozenset[str]
    variables: Sequence[str]
    is_line: bool
    # The options to choose from, the model whose weights are wanted, and the unit that the prompt names.
    options: Options = ()
    model: Model | None = None
    unit: str | None = None


def read_cell(cell: str, asked: Asked) -> Reading:
    """The key's shape tells a decimal comma from a list. Its values play no part."""
    key = asked.key
    if len(cell) > limits.RESPONSE_CHARACTERS:
        raise Unreadable
    text = unwrapped(on_one_line(cell.translate(_NARROW), key).removeprefix("'"))
    if asked.options and not isinstance(cell, DateText):
        if not (option := chosen(text, asked.options)):
            raise Unreadable
        return Reading(grid_of(option))
    if isinstance(cell, DateText) or _DATE.fullmatch(text):
        raise Unreadable("date")
    may_be_words = key.is_words or not text.isascii() or (len(text) > 1 and (not key.is_formula or _WORD.search(text)))
    if may_be_words and (words := as_words(text)):
        return _read_words(words, key)
    if (key.is_words and key.entries[0] not in ("undefined", "none")) or re.search(r"\d'\d{1,2}(?!\d)", text):
        raise Unreadable
    if _PLAIN.fullmatch(text):
        return _read_value(text, key, asked.names)
    text = without_lead_in(without_unit(text, asked.unit) if asked.unit else text)
    if len(key.entries) == 1 and not key.is_formula and (mixed := as_mixed_number(text)) != text:
        return replace(_read_maths(mixed, asked), doubt="unreadable")
    reading = _read_maths(text, asked)
    if len(reading.grid.entries) > len(key.entries) and re.search(r"\d \d+/\d", text):
        # A mixed number may have been taken for two entries.
        return replace(reading, doubt="unreadable")
    return replace(reading, rivals=lambda: _rivals(text, reading.grid, asked))


def _rivals(text: str, grid: Grid, asked: Asked) -> Iterator[Grid]:
    key, numerals = asked.key, numerals_in(text)
    *before, last = (side.strip() for side in _RELATION.split(text))
    # The answer may stand on the left of its name, or before more working.
    others = [*other_meanings(last), *(re.split("[,;] ", side)[0] for side in before)]
    is_with_variable = any(tree.depends_on(Name(name)) for tree in grid.trees for name in asked.variables)
    if len(key.entries) == 1 and not key.is_formula and " or " not in text:
        # Letters or more values beside a number may be its unit, or say where it is.
        others += numerals if len(grid.entries) > 1 or (grid.is_formula and not is_with_variable) else []
    elif grid.flat and not grid.fits(key) and len(numerals) == len(key.entries):
        width = key.shape[1]
        others.append("; ".join(", ".join(numerals[at : at + width]) for at in range(0, len(numerals), width)))
    for other in others[:_MOST_RIVALS]:
        with suppress(Unreadable):
            yield _read_maths(other, asked).grid


def _read_maths(text: str, asked: Asked) -> Reading:
    key, names = asked.key, asked.names
    text = respelled(text, key)
    text = re.sub(r" and |\s*[和或]\s*| or ", ", ", text).replace("{,}", ",").removesuffix(".")
    if asked.model and (weights := _read_model(text, asked.model, len(key.entries))):
        return Reading(weights)
    if line := solved_for_height(text, key, names):
        return Reading(grid_of(line), rearranged=True)
    if len(key.entries) > 1 and key.flat and "\\" not in text:
        text = _LOOSE_SEPARATOR.sub(", ", text)
    if len(key.entries) > 1 and (named := _NAMED_TUPLE.fullmatch(text)):
        return _in_order(_read_value(named[2], key, names), re.split(", ?", named[1]), asked.variables)
    labels = _LABEL.findall(text)
    if len(labels) > 1 and len(key.entries) > 1:
        return _in_order(_read_value(_LABEL.sub(" ", text).strip(), key, names), labels, asked.variables)
    *before, last = _RELATION.split(text)
    if asked.is_line and before:
        is_named = any(is_label(side, key, asked.variables) for side in (before[0], before[-1]))
        if not (is_named or is_another_form(before[-1], last, names)):
            raise Unreadable
    reading = _read_value(last.strip(" ~"), key, names)
    # In `√14 ≈ 3.74` the answer may be either side.
    return replace(reading, doubt="sides") if before and _is_value(before[-1], names) else reading


def _read_model(text: str, model: Model, count: int) -> Grid | None:
    """Returns None for a response that is not an equation in x."""
    *before, last = (side.strip() for side in _RELATION.split(text))
    if not re.search(r"(?<![A-Za-z])[xX](?![A-Za-z])", last):
        is_level = count > 1 and model.intercept and len(before) == 1 and HEIGHT.fullmatch(before[0])
        return weights_in(last, model, count) if is_level else None
    is_named = not before or (len(before) == 1 and HEIGHT.fullmatch(before[0]))
    if is_named and not _THOUSANDS.search(last) and (weights := weights_in(_TIGHT_COMMA.sub(".", last), model, count)):
        return weights
    raise Unreadable


def _read_words(words: tuple[str, ...], key: Grid) -> Reading:
    if key.is_words and len(key.entries) == 1 and {*words} <= _YES_OR_NO:
        # `No, they are not equal` says one thing twice.
        words = tuple(dict.fromkeys(words))
    is_too_many = key.is_words and len(words) > len(key.entries) == 1
    may_mean_the_key = "none" in words and not {"undefined", "neither"}.isdisjoint(key.entries)
    is_another_question = key.is_words and _YES_OR_NO.isdisjoint(words) != _YES_OR_NO.isdisjoint(key.entries)
    return Reading(grid_of(words), "unreadable" if is_too_many or may_mean_the_key or is_another_question else None)


def _in_order(reading: Reading, labels: Sequence[str], variables: Sequence[str]) -> Reading:
    """Puts named entries where the question has them."""
    entries = reading.grid.entries
    # The first label may be the whole vector's.
    order = entry_order(labels[-len(entries) :], variables)
    if order is None or len(entries) != len(order) or not reading.grid.flat:
        return reading if list(labels) == sorted(labels) else replace(reading, doubt="order")
    return replace(reading, grid=Grid((tuple(entries[place] for place in order),)))


def _is_value(text: str, names: frozenset[str]) -> bool:
    with suppress(InputError):
        return not read_formula(text, names).names()
    return False


def _read_value(text: str, key: Grid, names: frozenset[str]) -> Reading:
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
            grids.append(grid := grid_of(read_formula(spelling, names)))
            # A column is not respelled as a list, which could then pass for a row.
            is_turned = not (grid.flat or key.flat) and grid.shape[::-1] == key.shape
            if grid.fits(key) or is_turned:
                return Reading(grid, "unreadable" if _are_points(grid, key) else None)
    if not grids:
        raise Unreadable
    has_more = len(grids[0].entries) > len(key.entries)
    if _are_points(grids[0], key):
        return Reading(grids[0], "unreadable")
    return Reading(grids[0], "comma" if has_more and _TIGHT_COMMA.search(text) and not key.is_words else None)


def _are_points(grid: Grid, key: Grid) -> bool:
    """Whether it gives pairs such as (−1, 2), where a list of numbers was asked for."""
    is_nested = 1 not in grid.shape or all(isinstance(entry, Tuple) for entry in grid.entries)
    return key.flat and len(key.entries) > 1 and is_nested


def _spellings(text: str, key: Grid) -> Iterator[str]:
    """Yields the ways to put the text in the parser's syntax, the plainest first."""
    is_single = len(key.entries) == 1 and not key.is_words
    if (shape := _SHAPE.fullmatch(text)) and not is_single:
        yield f"({shape[1]}, {shape[2]})"
    elif is_single and len(marks := marks_of(text)) == 1:
        yield re.sub(rf"[^-+\deE{marks[0]}]", "", text).replace(",", ".")
    elif is_single and SPACE_BETWEEN_NUMBERS.search(text) and not re.search(r"[_^\\]", text):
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
