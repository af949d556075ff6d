"""Looks a phrase up in one language and fills it in, which gives a line of text and maths."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from string import Formatter
from typing import Any

from workbook.errors import InputError, VerificationError, suggestion
from workbook.exercise.steps import Chain, Inline, Listing, Phrase
from workbook.frozen import Frozen
from workbook.maths.expr import Expr
from workbook.render.layout.formulas import inline_latex
from workbook.render.layout.view import Line, Maths, Run, Text
from workbook.render.template_folder import TEMPLATES

_APOSTROPHE = re.compile(r"(?<=\w)'(?=[\w ])")


class Phrasebook(Frozen, eq=False):
    """`wordings` has a dotted key for each phrase, and for each of its `one` and `other` forms."""

    language: str
    wordings: Mapping[str, str]

    def line(self, *items: Inline, large: bool = False) -> Line:
        """Returns the items as one line. With `large`, fractions keep their full size."""
        runs: list[Run] = []
        for item in items:
            self._add(item, runs, large)
        return joined(runs)

    def word(self, key: str, /, **arguments: Inline) -> Line:
        """Returns the line for a phrase in the table `page`."""
        return self.line(Phrase(f"page.{key}", arguments)) if arguments else _fixed_word(self, key)

    def _add(self, item: Inline, runs: list[Run], large: bool) -> None:
        if type(item) is Phrase and item.key.startswith("words.") and item.key not in self.wordings:
            # A label with no translation, such as an option's letter, is itself.
            runs.append(Text(item.key.removeprefix("words.")))
        elif type(item) is Phrase:
            for literal, placeholder in _pieces(self._wording(item)):
                runs.append(literal)
                if placeholder is None:
                    continue
                if placeholder not in item.arguments:
                    raise VerificationError(f"The phrase `{item.key}` has {{{placeholder}}}, which nothing fills.")
                self._add(item.arguments[placeholder], runs, large)
        elif isinstance(item, (Chain, Expr)):
            runs.append(Maths(inline_latex(item, large), item))
        elif isinstance(item, Listing):
            sort = "clause-" if any(map(self._is_clause, item.items)) else ""
            for position, inner in enumerate(item.items):
                if position:
                    link = "and" if item.conjoined and position == len(item.items) - 1 else "comma"
                    runs += self.word(sort + link).runs
                self._add(inner, runs, large)
        else:
            runs.append(Text(str(item)))

    def _is_clause(self, item: Inline) -> bool:
        """Whether an item is an equation or a phrase about a formula, and not just a name or a value."""
        if isinstance(item, Phrase):
            return any(isinstance(argument, Expr | Chain) for argument in item.arguments.values())
        return isinstance(item, Chain) and bool(item.links) and not item.bare

    def _wording(self, phrase: Phrase) -> str:
        if phrase.key in self.wordings:
            return self.wordings[phrase.key]
        form = "one" if phrase.arguments.get("count") == 1 else "other"
        if (key := f"{phrase.key}.{form}") in self.wordings:
            return self.wordings[key]
        raise VerificationError(f"The phrase `{phrase.key}` is missing from phrases/{self.language}/.")


@lru_cache(maxsize=256)
def _fixed_word(book: Phrasebook, key: str) -> Line:
    return book.line(Phrase(f"page.{key}"))


def joined(runs: Iterable[Run]) -> Line:
    """Merges neighbouring text, so that it is escaped as a whole."""
    merged: list[Run] = []
    for run in runs:
        if type(run) is not Text:
            merged.append(run)
        elif merged and type(last := merged[-1]) is Text and last.style == run.style:
            merged[-1] = Text(last.text + run.text, run.style)
        elif run.text:
            merged.append(run)
    return Line(tuple(merged))


def languages() -> list[str]:
    return sorted({file.parent.name for file in (TEMPLATES / "phrases").glob("*/*.toml")})


@cache
def phrasebook(language: str) -> Phrasebook:
    if language not in languages():
        raise InputError(f"There are no phrases for the language `{language}`. {suggestion(language, languages())}")
    files = sorted((TEMPLATES / "phrases" / language).glob("[a-z]*.toml"))
    tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in files)
    return Phrasebook(language, dict(pair for table in tables for pair in _flattened(table)))


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def _pieces(wording: str) -> list[tuple[Text, str | None]]:
    return [(Text(_APOSTROPHE.sub("’", literal)), name) for literal, name, _, _ in Formatter().parse(wording)]
