"""Reads a PowerPoint presentation: each slide from the top down, and then its notes."""

import re
from pathlib import Path

from workbook.checking.converters.office.package import Package, setting
from workbook.checking.converters.office.paragraphs import BREAK, Paragraphs, unread_in, within
from workbook.checking.converters.translation import Translation
from workbook.files.xml import Element, tag_of


def convert(path: Path, _jobs: int | None) -> Translation:
    package = Package(path, "a PowerPoint presentation (.pptx)", "presentation")
    presentation, links = package.root, package.links(package.main)
    made, last_title = Translation(), ""
    for number, listed in enumerate(presentation.iterfind("{*}sldIdLst/{*}sldId"), 1):
        slide = next((links.get(str(link), "") for key, link in listed.items() if str(key).endswith("}id")), "")
        shapes = package.part(slide)
        titles = (
            one for one in shapes.iter("{*}sp") if setting(one, "nvSpPr/nvPr/ph", "type") in ("title", "ctrTitle")
        )
        title = "".join(found.text or "" for one in titles for found in one.iter("{*}t"))
        # A slide with the same title again goes on with the names of the one before.
        made.add("\n\n# Slide\n\n" * (not title or title != last_title))
        last_title = title
        made.at(place=f"slide {number}", slide=number)
        _read(shapes, made)
        if notes := package.links(slide).get("notesSlide"):
            made.at(place=f"the notes of slide {number}", slide=number)
            _read(package.part(notes), made)
    return made


def _read(group: Element, made: Translation) -> None:
    paragraphs = Paragraphs(made.unread, {})
    for shape in sorted(within(group, "sp", "grpSp", "graphicFrame", "pic"), key=_top):
        if tag_of(shape) == "grpSp":
            _read(shape, made)
        elif (table := shape.find(".//{*}tbl")) is not None and (lines := paragraphs.table(table)):
            made.add("".join(lines) + BREAK)
        else:
            made.unread.update(unread_in(shape))
            for body in within(shape, "txBody"):
                made.add("\n\n".join(map(paragraphs.markdown, within(body, "p"))) + BREAK)


def _top(shape: Element) -> int:
    """A title or a body that is where its layout put it has no place of its own, and comes first."""
    top = setting(shape.find(".//{*}xfrm"), "off", "y") or ""
    return int(top) if re.fullmatch("[0-9]{1,15}", top) else 0
