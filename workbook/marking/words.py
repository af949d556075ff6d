"""Reads an answer that is words: `yes`, `极小值点`, `max, min`, or an option's letter."""

import re
import unicodedata
from functools import cache

from workbook.render.answer_words import spellings
from workbook.render.phrasebook import languages, phrasebook

_OPTION = re.compile(r"[(\[]?([a-z])[)\]]?[.。]?")
# The place in "a maximum at x = −1".
_PLACE = r"[a-zα-ω]\s*=\s*[-−]?[\d./]+"


def as_option(text: str) -> str | None:
    found = _OPTION.fullmatch(_folded(text))
    return found[1].upper() if found else None


def as_words(text: str) -> tuple[str, ...]:
    """Returns nothing unless all the rest is filler, so that `does not converge` is never `converges`."""
    meanings, pattern, only_words = _vocabulary()
    if not only_words.fullmatch(text := _folded(text)):
        return ()
    return tuple(word for found in pattern.findall(text) if (word := meanings.get(found)))


def _folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@cache
def _vocabulary() -> tuple[dict[str, str], re.Pattern[str], re.Pattern[str]]:
    """Returns the word that each spelling stands for (none for filler), and patterns for one and for a text of them."""
    meanings: dict[str, str] = {}
    for language in languages():
        wordings = phrasebook(language).wordings
        meanings |= dict.fromkeys(wordings.get("marking.filler", "").split("|"), "")
        for word in (key.removeprefix("words.") for key in wordings if key.startswith("words.")):
            others = wordings.get(f"marking.spellings.{word}", word).split("|")
            meanings |= dict.fromkeys(map(_folded, [*spellings(word), *others]), word)
    longest_first = sorted(filter(None, meanings), key=len, reverse=True)
    whole = (rf"(?<![a-z]){re.escape(word)}(?![a-z])" if word.isascii() else word for word in longest_first)
    one = "|".join([_PLACE, *whole])
    return meanings, re.compile(one), re.compile(rf"(?:(?>{one}|[^\w?]))*+")
