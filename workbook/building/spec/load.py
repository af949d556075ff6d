"""A spec: the keys of the whole paper, and its exercises."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal
from unicodedata import normalize

from workbook import limits
from workbook.building.spec.entry import Entry, heading, read_entry, take_keys
from workbook.building.spec.pools import Slot, require_same_place
from workbook.building.spec.sections import Opening, in_language, markdown, read_language, take_section
from workbook.errors import InputError, errors_in, suggestion
from workbook.exercise import readers
from workbook.exercise.keys import describe, key
from workbook.exercise.markup import Markup
from workbook.exercise.own_pictures import with_pictures
from workbook.exercise.paper import Section, Setup
from workbook.exercise.settings import Settings
from workbook.files.decoding import read_text
from workbook.files.toml_text import read_toml, refuse_swallowed_latex
from workbook.frozen import Frozen, replace
from workbook.render.documents import FORMATS
from workbook.render.template_folder import TEMPLATES
from workbook.render.templating.overrides import overrides_in

BUNDLED_SPEC = TEMPLATES / "specs" / "linear-regression.toml"
_DEFAULT_FORMATS: tuple[str, ...] = ("md", "tex", "pdf")
QUIZ_FORMATS = ("moodle", "qti")
_FORMATS = (*FORMATS, *QUIZ_FORMATS, "practice")


@readers.reads(readers.ListOf(readers.OneOf(_FORMATS), len(_FORMATS)))
def _formats(raw: object) -> tuple[str, ...]:
    names = raw.replace(",", " ").split() if isinstance(raw, str) else raw
    if not names:
        raise InputError(f"no format is named. Choose from {', '.join(_FORMATS)}.")
    chosen = readers.list_of(readers.one_of(*_FORMATS), 4 * len(_FORMATS))(names)
    return tuple(form for form in _FORMATS if form in chosen)


@dataclass(frozen=True, kw_only=True)
class Options:
    """The keys of a whole build."""

    title: str | None = key(heading, "The paper's title. Default: the spec's file name.", None)
    variants: int = key(readers.whole(1, limits.VARIANTS), "How many different papers to make.", 1)
    seed: int | None = key(readers.whole(0, limits.SEED), "Another seed draws other numbers. Default: secret.", None)
    formats: tuple[str, ...] = key(_formats, "The formats to write.", _DEFAULT_FORMATS)
    lang: str = key(read_language, "The language of the wording.", "en")
    paper: Literal["a4", "letter"] = key(readers.one_of("a4", "letter"), "The size of the page.", "a4")
    course: str | None = key(heading, "The course, printed in the header.", None)
    date: str | None = key(heading, "The date, printed in the header.", None)
    instructions: Markup | None = key(markdown, "Markdown with maths, printed before the first exercise.", None)
    answers_only: bool = key(readers.flag, "Whether keys leave out the working.", False)
    templates: Path | None = key(readers.path, "A folder of templates that take the place of ours.", None)

    @property
    def setup(self) -> Setup:
        return Setup(self.paper, self.course, self.date, self.instructions, self.answers_only, self.templates)


def with_templates_in(options: Options, folder: Path) -> Options:
    """Finds the templates, whose path starts from `folder`, and refuses a misnamed one before any work."""
    if options.templates is None:
        return options
    if not (found := folder / options.templates).is_dir():
        raise InputError(f"`templates`: there is no folder {found}. Check its name.")
    overrides_in(found)
    return replace(options, templates=found.resolve())


class Source(Frozen):
    """A spec's text, and the options that override it."""

    path: Path
    text: str
    overrides: Mapping[str, object]


class Spec(Frozen):
    """`entries` has one item for each exercise that a paper may get, so a table with a `count` is there several times.

    `slots` are in the paper's order. `sections` are listed by the number of the exercise that opens them.
    """

    title: str
    options: Options
    entries: tuple[Entry, ...]
    sections: Mapping[int, Section]
    slots: tuple[Slot, ...]


def load_spec(path: Path, overrides: Mapping[str, object]) -> Spec:
    with errors_in(path):
        text = path.read_text("utf-8") if path == BUNDLED_SPEC else read_text(path, limits.SPEC_BYTES)
    return read_spec(Source(path, text, overrides))


def read_spec(source: Source) -> Spec:
    overridden = take_keys(Options(), dict(source.overrides))
    with errors_in(source.path):
        table = read_toml(source.text)
        wording = overridden if "lang" in source.overrides else take_keys(Options(), {"lang": table.get("lang", "en")})
        table = in_language(table, wording.lang)
        refuse_swallowed_latex(table)
        table |= with_pictures({name: table[name] for name in table if name != "exercise"}, source.path.parent)
        options, settings = take_keys(Options(), table), take_keys(Settings(), table)
        options = with_templates_in(options, source.path.parent)
        tables = _exercise_tables(table)
    options = with_templates_in(take_keys(options, dict(source.overrides)), Path())
    entries: list[Entry] = []
    sections: dict[int, Section] = {}
    slots, numbered = list[Slot](), 0
    for number, exercise in enumerate(tables, 1):
        place = f"{source.path}: exercise {number}"
        section, entry = _read_exercise(exercise, settings, options.lang, place, source.path.parent)
        if entries and entry.placing.pool and entry.placing.pool == entries[-1].placing.pool:
            first = entries[slots[-1][0].start]
            opening = sections.get(numbered - first.placing.count + 1)
            require_same_place(entry, first, opens=section not in (None, opening))
        else:
            if section:
                sections[numbered + 1] = section
            slots.append(())
            numbered += entry.placing.count
        slots[-1] += (range(len(entries), len(entries) + entry.placing.count),)
        entries += [entry] * entry.placing.count
        if len(entries) > limits.EXERCISES:
            raise InputError(f"{source.path}: there are more than {limits.EXERCISES} exercises. Split the spec.")
    # A file's name may hold bytes that are not text, and macOS may part its accents from their letters.
    name = normalize("NFC", source.path.stem.encode(errors="surrogateescape").decode(errors="replace"))
    return Spec(name if options.title is None else options.title, options, tuple(entries), sections, tuple(slots))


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
    table: dict[str, object], settings: Settings, language: str, place: str, folder: Path
) -> tuple[Section | None, Entry]:
    with errors_in(place):
        table = in_language(table, language)
        refuse_swallowed_latex(table)
        table = with_pictures(table, folder)
        if misplaced := [name for name in describe(Options) if name in table and name != "title"]:
            raise InputError(f"`{misplaced[0]}` is for the whole paper. Move it above the first [[exercise]].")
        section = take_section(table)
    return section, read_entry(table, settings, place, folder)
