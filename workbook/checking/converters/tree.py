"""Walks the elements of HTML or XML. Each format says what its own elements are for."""

import re
from collections.abc import Mapping
from contextlib import ExitStack
from html.entities import html5
from typing import ClassVar

from lxml import etree

from workbook.checking.converters.flow import GAP, Flow, Role
from workbook.checking.converters.mathml import line_of, to_latex
from workbook.files.xml import Element, tag_of

# A table with longer cells lays out a page.
_LONGEST_CELL = 400
_WIDEST_SPAN = 50


def by_name(**names: str) -> dict[str, Role]:
    """Turns each role's names, with spaces between them, into each name's role."""
    return {name: role for role, some in names.items() for name in some.split()}  # type: ignore[misc]


def text_of(element: Element) -> str:
    return str(element.xpath("string()"))


def _covered(rows: list[list[Element]]) -> dict[Element, tuple[int, int]]:
    """Counts the places before and after each cell that a merged cell takes up."""
    counts = {}
    taken_until: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            start = column
            while taken_until.get(column, 0) > number:
                column += 1
            width, height = (min(_span(cell, name), _WIDEST_SPAN) for name in ("colspan", "rowspan"))
            taken_until |= dict.fromkeys(range(column, column + width), number + height)
            end = column + width
            while cell is row[-1] and taken_until.get(end, 0) > number:
                end += 1
            counts[cell], column = (column - start, end - column - 1), end
    return counts


def _span(cell: Element, name: str) -> int:
    return int(given) if re.fullmatch("[1-9][0-9]{0,3}", given := cell.get(name, "")) else 1


class Walker:
    roles: ClassVar[Mapping[str, Role]]
    # Elements that are not read: those that leave a gap in a sentence, and those that do not.
    opaque: ClassVar[frozenset[str]]
    hidden: ClassVar[frozenset[str]]

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self._grids: set[Element] = set()
        self._covered: dict[Element, tuple[int, int]] = {}

    def role_of(self, element: Element, tag: str) -> Role | None:
        return self.roles.get(tag)

    def takes(self, element: Element, tag: str) -> bool:
        """Writes an element whose content is not to be walked, and says whether it was one."""
        if tag == "math":
            is_alone = (parent := element.getparent()) is not None and tag_of(parent) == "equation"
            self.flow.maths(to_latex(element), displayed=is_alone or element.get("display") == "block")
        elif tag in self.opaque:
            self.flow.text(GAP)
        return tag == "math" or tag in self.opaque or tag in self.hidden

    def opening(self, element: Element, tag: str) -> str:
        """Returns the words that a reader has in mind at the start of an element."""
        return ""

    def describes_equation(self, alt: str) -> bool:
        """Whether a picture's description is a formula, rather than words about a figure."""
        return "=" in alt and len(re.findall(r"(?<![\\\w{])[A-Za-z]{4,}", alt)) < 2 and "graph" not in alt.lower()

    def walk(self, root: Element) -> None:
        for entity in root.iter(etree.Entity):
            name = (entity.text or "")[1:]
            entity.tail = html5.get(name, GAP) + (entity.tail or "")
            self.flow.made.unread.update([] if name in html5 else ["XML entity"])
        etree.strip_elements(root, etree.Entity, with_tail=False)
        # Tags that are never closed nest a page too deeply for recursion.
        opened: dict[Element, ExitStack] = {}
        taken: Element | None = None
        for event, element in etree.iterwalk(root, events=("start", "end", "comment")):
            if event == "start":
                # The parser adds a missing body, and gives it an earlier line.
                self.flow.line = (element.tag != "body" and line_of(element)) or self.flow.line
                if taken is None and self.takes(element, tag := tag_of(element)):
                    taken = element
                elif taken is None and (role := self._role(element, tag)):
                    before, after = self._covered.get(element, (0, 0))
                    self.flow.empty_cells(before)
                    closing = opened[element] = ExitStack()
                    closing.callback(self.flow.empty_cells, after)
                    closing.enter_context(self.flow.within(role))
                    self.flow.text(self.opening(element, tag))
            elif event == "end":
                if element in opened:
                    opened.pop(element).close()
                taken = None if element is taken else taken
            else:
                self.flow.comment(element.text or "")
                self.flow.line += (element.text or "").count("\n")
            text = (element.text if event == "start" else element.tail) or ""
            if taken is None:
                self.flow.text(text)
            else:
                self.flow.line += text.count("\n")

    def _role(self, element: Element, tag: str) -> Role | None:
        role = self.role_of(element, tag)
        if role == "table" and not any(map(self._is_layout, element.iterdescendants())):
            self._grids.add(element)
            self._covered |= _covered([self._all("cell", row) for row in self._all("row", element)])
        elif role in ("row", "cell"):
            table = next((up for up in element.iterancestors() if self.roles.get(tag_of(up)) == "table"), None)
            return role if table in self._grids else "block"
        return role

    def _all(self, role: Role, element: Element) -> list[Element]:
        return [part for part in element.iterdescendants() if self.roles.get(tag_of(part)) == role]

    def _is_layout(self, part: Element) -> bool:
        role = self.roles.get(tag_of(part))
        return role in ("table", "heading") or (role == "cell" and len("".join(text_of(part).split())) > _LONGEST_CELL)
