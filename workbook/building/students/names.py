"""Tells whether two spellings may be one student's name."""

import re
import unicodedata
from difflib import SequenceMatcher

_ALIKE = 0.75


def plain_name(name: str) -> str:
    """Gives `Núñez, Ana` and `Ana Nunez` one spelling."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name).casefold())
    words = re.findall(r"[^\s,.-]+", plain)
    return "".join(words) if re.fullmatch(r"[\u3400-\u9fff ]+", plain) else " ".join(sorted(words))


def is_same_name(one: str, other: str) -> bool:
    """Either may be shortened or slightly misspelt."""
    one, other = plain_name(one), plain_name(other)
    shorter, longer = sorted((one.split(), other.split()), key=len)
    is_shortened = all(any(a.startswith(b) or b.startswith(a) for b in longer) for a in shorter)
    return is_shortened or SequenceMatcher(None, one, other).ratio() >= _ALIKE
