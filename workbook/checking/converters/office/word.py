"""Reads a Word document: its body, with each text box after its paragraph, and then its notes."""

import re
from collections.abc import Iterator
from pathlib import Path

from workbook.checking.converters.office.package import Package, setting
from workbook.checking.converters.office.paragraphs import BREAK, Paragraphs, within
from workbook.checking.converters.translation import Translation
from workbook.files.xml import Element, tag_of

_LONGEST_HEADING = 40


def convert(path: Path, _jobs: int | None) -> Translation:
    package = Package(path, "a Word document (.docx)", "document")
    document, links = package.root, package.links(package.main)
    styles = package.part(links["styles"]) if "styles" in links else ()
    reader = _Reader({setting(style, "", "styleId") or "": style for style in styles})
    reader.read(document)
    for kind in ("footnote", "endnote"):
        notes = (
            {setting(note, "", "id"): note for note in package.part(links[f"{kind}s"])} if f"{kind}s" in links else {}
        )
        for number, mark in enumerate(document.iter(f"{{*}}{kind}Reference"), 1):
            if (note := notes.pop(setting(mark, "", "id"), None)) is not None:
                reader.made.add("\n\n# Note\n\n")
                reader.read(note, f"{kind} {number}")
    return reader.made


class _Reader:
    """Counts paragraphs that are not empty, and tables, from each heading."""

    def __init__(self, styles: dict[str, Element]) -> None:
        self.made = Translation()
        self._paragraphs, self._styles = Paragraphs(self.made.unread, styles), styles
        self._under = ""
        self._count = self._tables = self._depth = 0

    def read(self, element: Element, place: str = "") -> None:
        for blocks in _blocks(element):
            if tag_of(blocks[0]) == "altChunk":
                self.made.unread["embedded document"] += 1
            elif tag_of(blocks[0]) == "tbl":
                self._table(blocks[0], place)
            else:
                self._paragraph(blocks, place)

    def _paragraph(self, joined: list[Element], place: str) -> None:
        text = self._paragraphs.markdown(*joined)
        if text and not place and self._is_heading(joined[-1]):
            title = " ".join("".join(found.text or " " for found in joined[-1].iter("{*}t", "{*}tab")).split())
            title = f"“{title[:_LONGEST_HEADING]}{'…' * (len(title) > _LONGEST_HEADING)}”"
            self._under, self._count, self._tables, self._depth = f" under {title}", 0, 0, 0
            place, text = f"the heading {title}", f"# {text}"
        elif text:
            self._count += not place
            text = self._as_item(joined[-1], text)
        place = place or f"paragraph {max(1, self._count)}{self._under}"
        self.made.at(place=place)
        self.made.add(text and f"{text}\n\n")
        for box in (box for paragraph in joined for box in within(paragraph, "txbxContent")):
            self.made.add(BREAK)
            self.read(box, f"a text box at {place}")
            self.made.add(BREAK)

    def _is_heading(self, paragraph: Element) -> bool:
        name = setting(self._styles.get(setting(paragraph, "pPr/pStyle") or ""), "name") or ""
        has_level = self._paragraphs.styled(paragraph, "pPr/outlineLvl") not in (None, "9")
        return has_level or bool(re.fullmatch(r"(?i)heading \d|title", name))

    def _as_item(self, paragraph: Element, text: str) -> str:
        if self._paragraphs.styled(paragraph, "pPr/numPr/numId") in (None, "0"):
            self._depth = 0
            return text
        level = setting(paragraph, "pPr/numPr/ilvl") or ""
        # Markdown takes an item that is indented too far for code.
        self._depth = min(self._depth, int(level) if re.fullmatch("[0-8]", level) else 0) + 1
        return f"{'   ' * (self._depth - 1)}1. {text}"

    def _table(self, table: Element, place: str) -> None:
        self._tables += not place
        name = f"table {self._tables}{self._under}"
        lines = self._paragraphs.table(table)
        for number, row in enumerate(within(table, "tr"), 1):
            self.made.at(place=(row_place := place or f"row {number} of {name}"))
            self.made.add(lines[number - 1] if lines else "")
            for cell in () if lines else within(row, "tc"):
                self.read(cell, row_place)
                self.made.add(BREAK)
        self.made.paragraph()
        self._depth = 0


def _blocks(element: Element) -> Iterator[list[Element]]:
    """Yields each table, and each paragraph with those before it whose ends were deleted."""
    joined: list[Element] = []
    for block in within(element, "p", "tbl", "altChunk"):
        if joined and tag_of(block) != "p":
            yield joined
            joined = []
        joined.append(block)
        if setting(block, "pPr/rPr/del") is None and setting(block, "pPr/rPr/moveFrom") is None:
            yield joined
            joined = []
    yield from [joined] if joined else ()
