"""What a build is to print, with every number settled: from a spec's draws, or from answers.json."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from workbook.building.drawing.streams import Stream
from workbook.building.spec.entry import Entry
from workbook.building.spec.load import QUIZ_FORMATS, Options
from workbook.building.students.recipients import Recipient
from workbook.exercise.paper import Document, Section
from workbook.frozen import Frozen
from workbook.render.documents import FORMATS

_DOCUMENTS: tuple[Document, ...] = ("sheet", "key")


class Task(Frozen):
    """One exercise of a paper. `keys` are complete, and `stored` is its record in the answers.json that it is from."""

    entry: Entry
    keys: Any
    opens: Section | None = None
    stored: Mapping[str, Any] | None = None


class Variant(Frozen):
    recipient: Recipient
    tasks: tuple[Task, ...]


class Plan(Frozen):
    """With `is_class`, papers go in `sheets/` and `keys/`, even if only one of them is being built."""

    path: Path
    title: str
    options: Options
    variants: tuple[Variant, ...]
    is_class: bool
    notes: tuple[str, ...] = ()
    streams: Sequence[Stream] | None = None

    @property
    def paper_formats(self) -> list[str]:
        return [form for form in self.options.formats if form in FORMATS]

    @property
    def quiz_formats(self) -> list[str]:
        return [form for form in self.options.formats if form in QUIZ_FORMATS]

    @property
    def has_practice(self) -> bool:
        return "practice" in self.options.formats

    def file_names(self, recipient: Recipient) -> dict[Document, dict[str, str]]:
        return {
            document: {
                form: (f"{document}s/{recipient.file_stem}" if self.is_class else document)
                + (".form.html" if form == "form" else f".{form}")
                for form in self.paper_formats
                if (document, form) != ("key", "form")
            }
            for document in _DOCUMENTS
        }
