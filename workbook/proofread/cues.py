"""The words of prose that change how maths is read. They are data, in cues.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_LANGUAGES = ("en", "zh", "symbols")
_LONGEST_NUMBER = 30


@cache
def cue(name: str) -> re.Pattern[str]:
    """Returns a pattern for any wording of a cue, in any language."""
    english, *others = ("|".join(table(name).get(language, ["(?!)"])) for language in _LANGUAGES)
    number = "|".join([rf"\d{{1,{_LONGEST_NUMBER}}}", *sorted(table("numbers"), key=len, reverse=True)])
    pattern = "|".join([rf"(?<![a-z])(?:{english})(?![a-z])", *others])
    return re.compile(pattern.replace("#", f"({number})"), re.IGNORECASE)


def numbers_in(name: str, text: str) -> list[int]:
    """Returns the number that each wording of a cue gives in the text, such as the 7 of "modulo seven"."""
    words = (next(filter(None, found.groups()), "").lower() for found in cue(name).finditer(text))
    known = table("numbers") | table(name).get("implied", {})
    return list(dict.fromkeys(int(word) if word.isdigit() else known[word] for word in words if word))


def table(name: str) -> dict[str, Any]:
    found: dict[str, Any] = _tables()[name]
    return found


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
