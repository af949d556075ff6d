"""Adds one student's paper to the class that a folder holds already, or replaces it there."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbook.building.output.folder import OutputFolder
from workbook.building.plan import Plan
from workbook.building.spec.entry import take_keys
from workbook.building.stored.answers_file import ANSWERS_FILE, Record, to_json
from workbook.building.stored.editions import documents_of
from workbook.building.stored.load import read_document, recipient_of
from workbook.building.students.recipients import Recipient
from workbook.errors import InputError
from workbook.frozen import replace
from workbook.render.markdown.short_pages import document_of

_NOT_QUOTED = ("instructions", "templates")


def earlier_class(out: OutputFolder, header: Record, recipient: Recipient) -> dict[str, Any] | None:
    """Returns the folder's answers.json, if it has one, provided that one more paper can join its class."""
    if not (path := out.folder / ANSWERS_FILE).is_file():
        return None
    earlier = read_document(path)
    if difference := next(_differences(earlier, header, recipient), None):
        raise InputError(
            f"{out.folder}: the papers here were built with {difference}. "
            "Give the same, or build the whole class again. Other options can also go with a reprint of the paper."
        )
    return earlier


def _differences(earlier: Mapping[str, Any], header: Record, recipient: Recipient) -> Iterator[str]:
    before, now = _settings(earlier), _settings(header)
    for name in before | now:
        if (stored := before.get(name)) != now.get(name):
            if stored is None:
                yield f"no `{name}`"
            else:
                yield f"another `{name}`" + ("" if name in _NOT_QUOTED else f", {to_json(stored)}")
    for record in earlier["variants"]:
        forms = record.get("files", {}).get("sheet", {})
        if bool(recipient_of(record).student) != bool(recipient.student):
            yield "no roster" if recipient.student else "a roster"
        if any("/" not in file for file in forms.values()):
            yield "one variant"
        if "markers" not in record or ("pdf" in earlier.get("formats", ()) and "pdf" not in forms):
            yield "another `format`"


def _settings(header: Mapping[str, Any]) -> dict[str, object]:
    """Returns what the papers of a class must share, under the spec's keys."""
    setup = header.get("setup")
    shared = {name: header.get(name) for name in ("format", "title", "seed", "lang")}
    return shared | (setup if isinstance(setup, dict) else {})


def in_the_formats_of(earlier: Mapping[str, Any], plan: Plan, *, were_named: bool) -> Plan:
    """Returns the plan with the formats of the class that its paper joins."""
    options = take_keys(plan.options, {"formats": earlier.get("formats")})
    is_overruled = were_named and options.formats != plan.options.formats
    note = f"the class has the formats {', '.join(options.formats)}, so this paper has too. For others, give -o."
    return replace(plan, options=options, notes=(*plan.notes, *[note] * is_overruled))


def joined_to_class(
    record: Mapping[str, Any], earlier: Sequence[Mapping[str, Any]], out: OutputFolder
) -> list[Mapping[str, Any]]:
    """Returns the class's records with this one in its place, or last, and keeps everyone else's files."""
    by_code = {other["id"]: other for other in earlier}
    dropped = documents_of(by_code.get(record["id"], {}))
    out.keep_earlier(lambda name: document_of(name) not in dropped)
    return list((by_code | {record["id"]: record}).values())
