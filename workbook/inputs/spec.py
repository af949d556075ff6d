"""A spec: the keys of the whole paper, and its exercises."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbook import limits
from workbook.decoding import read_text
from workbook.errors import InputError, suggestion
from workbook.inputs.entry import Entry, read_entry, take_keys
from workbook.inputs.sections import Opening, in_language, read_language, take_section
from workbook.inputs.toml_text import read_toml, refuse_swallowed_latex
from workbook.paper import Section
from workbook.render.documents import FORMATS
from workbook.render.template_folder import TEMPLATES
from workbook.working import readers
from workbook.working.keys import describe, key
from workbook.working.settings import Settings

BUNDLED_SPEC = TEMPLATES / "specs" / "linear-regression.toml"
STARTER_SPEC = TEMPLATES / "specs" / "starter.toml"
_DEFAULT_FORMATS: tuple[str, ...] = ("md", "tex", "pdf")
_LARGEST_SEED = 10**20


def _formats(raw: object) -> tuple[str, ...]:
    names = raw.replace(",", " ").split() if isinstance(raw, str) else raw
    chosen = readers.list_of(readers.one_of(*FORMATS), 4 * len(FORMATS))(names)
    return tuple(form for form in FORMATS if form in chosen)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keys of a whole build."""

    title: str | None = key(readers.text, "The paper's title. Default: the spec's file name.", None)
    variants: int = key(readers.whole(1, limits.VARIANTS), "How many different papers to make.", 1)
    seed: int = key(readers.whole(0, _LARGEST_SEED), "Another seed draws other numbers.", 0)
    formats: tuple[str, ...] = key(_formats, "The formats to write.", _DEFAULT_FORMATS)
    lang: str = key(read_language, "The language of the wording.", "en")


@dataclass(frozen=True, slots=True)
class Source:
    """A spec's text and the options that override it: plain data, from which any process reads the same spec."""

    path: Path
    text: str
    overrides: Mapping[str, object]


@dataclass(frozen=True, slots=True)
class Spec:
    """`entries` has one item for each exercise on the paper, so a table with a `count` is there several times.

    `sections` are listed by the number of the exercise that opens them.
    """

    source: Source
    title: str
    options: Options
    entries: tuple[Entry, ...]
    sections: Mapping[int, Section]


def load_spec(path: Path, overrides: Mapping[str, object]) -> Spec:
    try:
        text = read_text(path, limits.SPEC_BYTES)
    except InputError as error:
        raise error.within(str(path)) from None
    return read_spec(Source(path, text, overrides))


def read_spec(source: Source) -> Spec:
    overridden = take_keys(Options(), dict(source.overrides))
    try:
        table = read_toml(source.text)
        wording = overridden if "lang" in source.overrides else take_keys(Options(), {"lang": table.get("lang", "en")})
        table = in_language(table, wording.lang)
        refuse_swallowed_latex(table)
        options, settings = take_keys(Options(), table), take_keys(Settings(), table)
        tables = _exercise_tables(table)
    except InputError as error:
        raise error.within(str(source.path)) from None
    options = take_keys(options, dict(source.overrides))
    entries: list[Entry] = []
    sections: dict[int, Section] = {}
    for number, exercise in enumerate(tables, 1):
        section, entry = _read_exercise(exercise, settings, options.lang, f"{source.path}: exercise {number}")
        if section:
            sections[len(entries) + 1] = section
        entries += [entry] * entry.placing.count
        if len(entries) > limits.EXERCISES:
            raise InputError(f"{source.path}: there are more than {limits.EXERCISES} exercises. Split the spec.")
    title = source.path.stem if options.title is None else options.title
    return Spec(source, title, options, tuple(entries), sections)


def _exercise_tables(rest: dict[str, object]) -> list[dict[str, object]]:
    listed = rest.pop("exercise", [])
    if misplaced := [name for name in ("kind", *describe(Opening)) if name in rest]:
        raise InputError(f"`{misplaced[0]}` belongs to an exercise. Put a line [[exercise]] above it.")
    for name in rest:
        known = ["exercise", *describe(Options), *describe(Settings)]
        raise InputError(f"there is no key `{name}`. {suggestion(name, known)}")
    tables: list[Any] = listed if isinstance(listed, list) else [listed]
    if not tables or not all(isinstance(table, dict) for table in tables):
        raise InputError("there are no exercises. Start each with a line [[exercise]]; `workbook new` shows how.")
    return tables


def _read_exercise(
    table: dict[str, object], settings: Settings, language: str, place: str
) -> tuple[Section | None, Entry]:
    try:
        table = in_language(table, language)
        refuse_swallowed_latex(table)
        if misplaced := [name for name in describe(Options) if name in table and name != "title"]:
            raise InputError(f"`{misplaced[0]}` is for the whole paper. Move it above the first [[exercise]].")
        section = take_section(table)
    except InputError as error:
        raise error.within(place) from None
    return section, read_entry(table, settings, place)
