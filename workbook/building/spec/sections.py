"""A spec's own words: texts that are given by language, and the sections that they open."""

from collections.abc import Mapping
from dataclasses import dataclass

from workbook.building.spec.entry import heading, take_keys
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import key
from workbook.exercise.markup import Markup
from workbook.exercise.paper import Section
from workbook.render.phrasebook import languages

_TEXTS = ("title", "section", "intro", "course", "date", "instructions")


@readers.reads("a language's code")
def read_language(raw: object) -> str:
    return readers.one_of(*languages())(raw)


@readers.reads("text")
def markdown(raw: object) -> Markup:
    from workbook.exercise.own_markdown import read_markdown

    return read_markdown(raw)


@dataclass(frozen=True, kw_only=True)
class Opening:
    """The keys of an exercise that open a section before it."""

    section: str | None = key(heading, "The title of a section that starts here.", None)
    intro: Markup | None = key(markdown, "Markdown with maths, printed before the exercise.", None)


def take_section(table: dict[str, object]) -> Section | None:
    opening = take_keys(Opening(), table)
    return Section(opening.section, opening.intro) if opening.section or opening.intro else None


def in_language(table: Mapping[str, object], language: str) -> dict[str, object]:
    """Returns the table with one version of each text: the language's, or else the first."""
    chosen = dict(table)
    for name in _TEXTS:
        if isinstance(versions := table.get(name), Mapping):
            with errors_in(f"`{name}` is a table by language"):
                texts = {read_language(code): text for code, text in versions.items()}
            if not texts:
                raise InputError(f'`{name}` is an empty table. Give text, as in {name} = {{en = "…", zh = "…"}}.')
            chosen[name] = texts.get(language, next(iter(texts.values())))
    return chosen
