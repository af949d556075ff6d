"""Reads answers.json back into each variant's entries and keys. Nothing is drawn."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from workbook import limits
from workbook.building.output.folder import is_inside, refuse_half_replaced
from workbook.building.plan import Plan, Task, Variant
from workbook.building.shaping.keys import Shape
from workbook.building.spec.entry import read_entry, take_keys
from workbook.building.spec.load import Options, with_templates_in
from workbook.building.spec.sections import take_section
from workbook.building.stored.answers_file import FORMAT
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import as_given, describe, left_out
from workbook.exercise.own_pictures import read_copies
from workbook.exercise.settings import Settings
from workbook.files.decoding import read_bytes
from workbook.frozen import replace
from workbook.maths.notation.formula import with_plain_powers

T = TypeVar("T")
_CODE = re.compile(r"[0-9]{2,5}|[a-z0-9]{8}")
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_CURE = "Restore the file from a copy, or build again from the spec."
_FORMULAS = ("f", "formulas", "conditions", "find", "left", "data")
_PLACING = ("kind", "title", "section", "intro", "figures", "space", "points", *describe(Shape))
# How 0.1.0 read a data file that is now in doubt. Its papers were set from the numbers so read.
_FIRST_READING = {"sheet": 1, "numeric_header": False, "thousands": False}


def load_stored(path: Path, overrides: Mapping[str, object] | None = None) -> Plan:
    """Returns the plan of the build that wrote `path`, with each exercise's stored record."""
    document = read_document(path)
    with errors_in(path):
        read_copies(json.dumps(document), path.parent, needed=True)
        options = with_templates_in(_options(document, path.parent), path.parent)
    # An exercise that every variant has is read once, so that it is also worked once.
    known: dict[str, Task] = {}
    variants = []
    for record in document["variants"]:
        recipient, tasks = recipient_of(record), []
        for number, stored in enumerate(record["exercises"], 1):
            if (text := json.dumps(stored)) not in known:
                known[text] = task_of(stored, path.parent, f"{path}: {recipient}, exercise {number}")
            tasks.append(known[text])
        variants.append(Variant(recipient, tuple(tasks)))
    is_class = [variant.recipient for variant in variants] != [Recipient("01")]
    options = with_templates_in(take_keys(options, dict(overrides or {})), Path())
    return Plan(path, document["title"], options, tuple(variants), is_class, streams=document.get("streams"))


def read_document(path: Path) -> dict[str, Any]:
    """Returns the file's JSON, once it is known to have the shape of a build's."""
    refuse_half_replaced(path.parent)
    with errors_in(path):
        document: dict[str, Any] = _parsed(read_bytes(path, limits.ANSWERS_BYTES))
        if (version := _field(document, "format", int)) > FORMAT:
            raise InputError(f"this has format {version}, from a newer workbook. Upgrade workbook to read it.")
        _field(document, "title", str)
        _field(document, "seed", int, 0)
        for stream in _field(document, "streams", list, []):
            for name, kind in (("kind", str), ("keys", dict), ("name", str)):
                _field(stream, name, kind)
            _require(all(isinstance(number, int) for number in _field(stream, "options", list, [])), "options")
        variants = _records(document, "variants", limits.VARIANTS)
        for record in variants:
            _records(record, "exercises", limits.EXERCISES)
            for forms in _field(record, "files", dict, {}).values():
                _require(isinstance(forms, dict) and all(isinstance(name, str) for name in forms.values()), "files")
            _require(all(isinstance(text, str) for text in _field(record, "markers", dict, {}).values()), "markers")
        _require(len({recipient_of(record).code for record in variants}) == len(variants), "id")
    return document


def recipient_of(record: Mapping[str, Any]) -> Recipient:
    # The code goes into a file's name.
    _require(_CODE.fullmatch(code := _field(record, "id", str)), "id")
    return Recipient(code, *(_field(record, name, str, "") or None for name in ("student", "student_id", "email")))


def _parsed(data: bytes) -> Any:
    try:
        document = json.loads(text := data.decode(json.detect_encoding(data)))
        _require("\\u" not in text or not _SURROGATE.search(json.dumps(document, ensure_ascii=False)), "\\u")
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno}: the JSON is damaged or cut short. {_CURE}") from None
    except UnicodeError:
        raise InputError(f"the file is no longer in UTF-8. {_CURE}") from None
    except (ValueError, RecursionError):
        raise InputError(f"a value is too long or too deeply nested. {_CURE}") from None
    return document


def _options(document: Mapping[str, Any], folder: Path) -> Options:
    table = _field(document, "setup", dict, {}) | {
        name: document[name] for name in ("seed", "lang", "formats") if document.get(name) is not None
    }
    if forms := list(_field(document["variants"][0], "files", dict, {}).get("sheet", ())):
        table.setdefault("formats", forms)
    if "templates" in table:
        _inside(folder, table["templates"], "templates")
    return take_keys(Options(), table)


def task_of(stored: Mapping[str, Any], folder: Path, place: str) -> Task:
    with errors_in(place):
        read_copies(json.dumps(stored), folder, needed=False)
        table = _field(stored, "given", dict) | {name: stored[name] for name in _PLACING if name in stored}
        parts = _records(stored, "parts", None)
        _field(stored, "answers", dict)
        if "points" not in table:
            shares = sum((readers.number(part.get("points", 1)) for part in parts), Fraction())
            table["points"] = shares.limit_denominator()
        # An answers.json that has been parted from its folder still names the original.
        for name, copy in _field(stored, "copies", dict, {}).items():
            if _inside(folder, copy, "copies").is_file():
                table[name] = copy
        if "copies" in stored and "reader" not in stored:
            table = _FIRST_READING | table
        table |= {name: _as_first_read(table[name]) for name in _FORMULAS if name in table}
        written = _field(stored, "written", dict, {})
        opens = take_section(table)
    entry = read_entry(table, Settings(), place, folder)
    if missing := left_out(entry.asked):
        raise InputError(f"{entry.place}: `given` lacks `{missing[0]}`, and a reprint draws nothing. {_CURE}")
    # `given` says what is asked. `written` only says how it looks, and counts while it asks the same.
    with suppress(InputError):
        printed = read_entry(table | written, Settings(), place, folder) if written else None
        if printed and read_entry(table | as_given(printed.asked), Settings(), place, folder).asked == entry.asked:
            entry = printed
    if isinstance(points := entry.placing.points, tuple):
        # Another version may set other parts, which then share the same total.
        entry = replace(entry, placing=replace(entry.placing, points=None), worth=points)
    return Task(entry, entry.asked, opens, stored)


def _as_first_read(value: object) -> object:
    """Brackets the exponent of x^1/2, which release 0.1.0 stored for half of x."""
    if isinstance(value, dict):
        return {name: item if name == "say" else _as_first_read(item) for name, item in value.items()}
    if isinstance(value, list):
        return list(map(_as_first_read, value))
    return with_plain_powers(value) if isinstance(value, str) else value


def _inside(folder: Path, name: Any, field: str) -> Path:
    _require(isinstance(name, str) and is_inside(name), field)
    return Path(folder, name)


def _records(record: object, name: str, most: int | None) -> list[dict[str, Any]]:
    items = _field(record, name, list)
    _require((most is None or 0 < len(items) <= most) and all(isinstance(item, dict) for item in items), name)
    return items


def _field(record: Any, name: str, kind: type[T], default: T | None = None) -> T:
    _require(isinstance(record, dict), name)
    value: T = default if record.get(name) is None else record[name]  # type: ignore[assignment]
    _require(isinstance(value, kind), name)
    return value


def _require(holds: object, name: str) -> None:
    if not holds:
        raise InputError(
            f"`{name}` is missing or damaged, so this is not an answers.json as a build writes it. {_CURE}"
        )
