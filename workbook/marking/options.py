"""Reads which option was chosen: by its letter, by its own text, or by both."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

# Each option's text in every language that it has, in the order that they are printed.
Options = Sequence[Sequence[str]]

_LEAD_IN = r"(?:(?:option|answer|choice)\b:? ?|选项?|答案:? ?)?"
_LETTERED = re.compile(rf"{_LEAD_IN}[(\[]?([a-z])(?:[)\]]?[.。]?|(?:[)\].:,、]| -) ?(.+))", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<!\w)([*_]+)(\S.*?)\1(?!\w)")


def chosen(text: str, options: Options) -> str | None:
    """Returns the option's letter, or None unless exactly one option can be meant."""
    meant = _with_text(text, options)
    if (found := _LETTERED.fullmatch(text)) and (letter := found[1].upper()) in ascii_uppercase[: len(options)]:
        if text == letter:
            return letter
        if not found[2] or letter in _with_text(found[2], options):
            meant.add(letter)
    return meant.pop() if len(meant) == 1 else None


def _with_text(text: str, options: Options) -> set[str]:
    """Capitals count only where they tell two options apart."""
    for fold in (str, str.casefold):
        lettered = zip(ascii_uppercase, options, strict=False)
        if found := {letter for letter, texts in lettered if fold(_bare(text)) in (fold(_bare(one)) for one in texts)}:
            return found
    return set()


def _bare(text: str) -> str:
    raised = re.sub("[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", text)
    plain = _EMPHASIS.sub(r"\2", unicodedata.normalize("NFKC", raised).replace("−", "-"))
    return re.sub(r"[$`]|(?<!\d)\s+|\s+(?!\d)", "", plain).rstrip(".。")
