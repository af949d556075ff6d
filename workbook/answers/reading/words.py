"""Reads an answer that is words: `yes`, `极小值点` or `max, min`."""

import re
import unicodedata
from fractions import Fraction
from functools import cache

from workbook.render.answer_words import spellings
from workbook.render.phrasebook import languages, phrasebook

# The place in "a maximum at x = −1".
_PLACE = r"[a-zα-ω]\s*=\s*[-−]?\d{1,40}(?:\.\d{1,40}|/[1-9]\d{0,40})?"


def as_words(text: str) -> tuple[str, ...]:
    """Returns nothing unless all the rest is filler, so that `does not converge` is never `converges`."""
    meanings, pattern, only_words = _vocabulary()
    if not only_words.fullmatch(text := _folded(text)):
        return ()
    pieces = pattern.findall(text)
    words = [word for piece in pieces if (word := meanings.get(piece))]
    places = [Fraction("".join(piece.partition("=")[2].split()).replace("−", "-")) for piece in pieces if "=" in piece]
    if len(places) == len(words):
        # The key goes from left to right, and words that say where they are may come in any order.
        return tuple(word for _, word in sorted(zip(places, words, strict=True)))
    return tuple(words) if places == sorted(places) else ()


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
