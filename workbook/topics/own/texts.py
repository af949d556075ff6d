"""The texts of an instructor's own question: Markdown, given once or as a table by language."""

import re
from collections.abc import Callable, Mapping
from typing import TypeAlias, TypeVar

from workbook import limits
from workbook.errors import InputError, suggestion
from workbook.exercise import readers
from workbook.exercise.keys import Reader
from workbook.exercise.markup import LANGUAGES, Markup
from workbook.frozen import replace

Text: TypeAlias = str | Mapping[str, str]
# The keys that lead to a text in the exercise's table.
Address: TypeAlias = tuple[str | int, ...]
T = TypeVar("T")
# What TOML's double quotes make of \frac, \beta, \rho, \theta and \nabla.
_SWALLOWED = re.compile(r"[\x00-\x08\x0b-\x1f]|(?<=[^\n\t])\t(?=[a-z])|\n(?=abla|eq\b)")


@readers.reads("text")
def read_text(raw: object) -> Text:
    if not isinstance(raw, Mapping):
        return read_words(raw)
    for code in raw:
        if code not in LANGUAGES:
            raise InputError(f"a table is read by language, and `{code}` is not one. {suggestion(code, LANGUAGES)}")
    if not raw:
        raise InputError('the table is empty. Give text, as in {en = "…", zh = "…"}.')
    return {code: read_words(words) for code, words in raw.items()}


@readers.reads("text")
def read_words(raw: object) -> str:
    words = str(raw).lower() if isinstance(raw, bool) else readers.text(raw).replace("\r\n", "\n")
    if not words.strip() or len(words) > limits.MARKDOWN_CHARACTERS:
        raise InputError(f"a text needs from 1 to {limits.MARKDOWN_CHARACTERS:,} characters.")
    if _SWALLOWED.search(words):
        raise InputError("it has a control character. Put text that has backslashes in single quotes, as in '\\theta'.")
    return words


def versions_of(text: Text) -> Mapping[str, str]:
    """Returns the text by language. One that serves every language has the code ""."""
    return {"": text} if isinstance(text, str) else text


def marked_up(text: Text, read: Callable[[str], Markup]) -> Markup:
    """Returns one block that holds every version, so that a variant has the same numbers in each language."""
    versions = []
    for code, words in versions_of(text).items():
        try:
            versions.append((code, read(words)))
        except InputError as error:
            raise (error.within(f"`{code}`") if code else error) from None
    return versions[0][1] if len(versions) == 1 else replace(versions[0][1], versions=tuple(versions))


def listed(raw: object, most: int) -> list[object]:
    """Returns a list's items, or one bare item. Text is never split at its commas."""
    items = list(raw) if isinstance(raw, list | tuple) else [raw]
    if len(items) > most:
        raise InputError(f"at most {most} entries are allowed, not {len(items):,}.")
    return items


def list_of_texts(item: Reader[T], most: int) -> Reader[tuple[T, ...]]:
    return readers.Declared(lambda raw: tuple(map(item, listed(raw, most))), readers.ListOf(item, most))


read_lines = list_of_texts(read_words, limits.OWN_NAMES)


def require_keys(asked: object, kind: str, *names: str) -> None:
    for name in names:
        if not getattr(asked, name):
            raise InputError(f"`{name}` is needed. `workbook kinds {kind}` shows an example.")
