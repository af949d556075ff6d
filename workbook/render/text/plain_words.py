"""Writes a phrase as plain text, for a marker's note or a quiz's title."""

from functools import lru_cache

from workbook.exercise.steps import Inline, Phrase
from workbook.render.layout.view import Text
from workbook.render.phrasebook import phrasebook


def worded(note: Phrase, language: str) -> str:
    # A phrase cannot be a key of the cache, but its words can.
    items = ((name, worded(one, language) if isinstance(one, Phrase) else one) for name, one in note.arguments.items())
    return _worded(note.key, language, *items)


@lru_cache(maxsize=1024)
def _worded(key: str, language: str, *arguments: tuple[str, Inline]) -> str:
    runs = phrasebook(language).line(Phrase(key, dict(arguments))).runs
    return "".join(run.text if isinstance(run, Text) else run.latex for run in runs)
