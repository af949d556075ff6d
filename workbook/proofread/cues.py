"""The words of prose that change how maths is read. They are data, in cues.toml."""

import re
import tomllib
from functools import cache
from pathlib import Path


@cache
def cue(name: str) -> re.Pattern[str]:
    """Returns a pattern for any wording of a cue, in any language."""
    wordings = _table()[name]
    spaced, unspaced = "|".join(wordings["en"]), "|".join(wordings["zh"])
    return re.compile(rf"(?<![a-z])(?:{spaced})(?![a-z])|{unspaced}", re.IGNORECASE)


@cache
def _table() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads(Path(__file__).with_name("cues.toml").read_text(encoding="utf-8"))
