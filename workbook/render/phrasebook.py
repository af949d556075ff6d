"""Words a phrase in one language, as runs of text and maths."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from string import Formatter
from typing import Any

from workbook.errors import InputError, VerificationError, suggestion
from workbook.expr import Expr
from workbook.render.formulas import inline_latex
from workbook.render.template_folder import TEMPLATES
from workbook.render.view import Line, Maths, Run, Text
from workbook.steps import Chain, Inline, Listing, Phrase

_APOSTROPHE = re.compile(r"(?<=\w)'(?=[\w ])")


@dataclass(frozen=True, slots=True)
class Phrasebook:
    """`wordings` has a dotted key for each phrase, and for each of its `one` and `other` forms."""

    language: str
    wordings: Mapping[str, str]

    def line(self, *items: Inline, large: bool = False) -> Line:
        """Words the items one after another. With `large`, fractions keep their full size."""
        if len(items) == 1 and isinstance(item := items[0], Expr | Chain):
            return Line((Maths(inline_latex(item, large), item),))
        return joined(run for item in items for run in self._runs(item, large))

    def word(self, key: str, /, **arguments: Inline) -> Line:
        """Words one of the page's own phrases."""
        return self.line(Phrase(f"page.{key}", arguments))

    def _runs(self, item: Inline, large: bool) -> Iterator[Run]:
        match item:
            case Expr() | Chain():
                yield Maths(inline_latex(item, large), item)
            case Listing(items, conjoined):
                sort = "clause-" if any(map(self._is_clause, items)) else ""
                for position, inner in enumerate(items):
                    if position:
                        link = "and" if conjoined and position == len(items) - 1 else "comma"
                        yield from self.word(sort + link).runs
                    yield from self._runs(inner, large)
            case Phrase(key, arguments):
                for literal, placeholder in _pieces(self._wording(item)):
                    if literal.text:
                        yield literal
                    if placeholder is None:
                        continue
                    if placeholder not in arguments:
                        raise VerificationError(f"The phrase `{key}` has {{{placeholder}}}, which nothing fills.")
                    yield from self._runs(arguments[placeholder], large)
            case _:
                yield Text(str(item))

    def _is_clause(self, item: Inline) -> bool:
        """Tells a statement from a mere name or value: it has an equation, or words about a formula."""
        if isinstance(item, Phrase):
            return any(isinstance(argument, Expr | Chain) for argument in item.arguments.values())
        return isinstance(item, Chain) and bool(item.links) and not item.bare

    def _wording(self, phrase: Phrase) -> str:
        form = "one" if phrase.arguments.get("count") == 1 else "other"
        for key in (phrase.key, f"{phrase.key}.{form}"):
            if key in self.wordings:
                return self.wordings[key]
        raise VerificationError(f"The phrase `{phrase.key}` is missing from phrases/{self.language}.toml.")


def joined(runs: Iterable[Run]) -> Line:
    """Merges neighbouring text, so that an escaper sees each stretch whole."""
    merged: list[Run] = []
    for run in runs:
        if isinstance(run, Maths):
            merged.append(run)
        elif merged and isinstance(last := merged[-1], Text) and last.style == run.style:
            merged[-1] = Text(last.text + run.text, run.style)
        elif run.text:
            merged.append(run)
    return Line(tuple(merged))


def languages() -> list[str]:
    return sorted({file.name.partition(".")[0] for file in (TEMPLATES / "phrases").glob("[a-z]*.toml")})


@cache
def phrasebook(language: str) -> Phrasebook:
    files = sorted((TEMPLATES / "phrases").glob("*.toml"))
    if language not in languages():
        raise InputError(f"There are no phrases for the language `{language}`. {suggestion(language, languages())}")
    wordings: dict[str, str] = {}
    for file in files:
        if file.name.startswith(f"{language}."):
            wordings.update(_flattened(tomllib.loads(file.read_text(encoding="utf-8"))))
    return Phrasebook(language, wordings)


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


@cache
def _pieces(wording: str) -> list[tuple[Text, str | None]]:
    return [(Text(_APOSTROPHE.sub("’", literal)), name) for literal, name, _, _ in Formatter().parse(wording)]
