"""Opens the parts of an Office file, as they would be with every tracked change accepted."""

import posixpath
from pathlib import Path
from urllib.parse import unquote

from workbook.errors import InputError
from workbook.files.archive import Unzipped
from workbook.files.xml import Element, parse_xml, tag_of


class Package:
    """`kind` names the format, as in "a Word document". Its main part, whose name is `main`, has the tag `root`."""

    def __init__(self, path: Path, kind: str, root: str) -> None:
        if path.name.startswith("~$"):
            raise InputError("this is the lock file that Office keeps beside an open document. Name the document.")
        self._files = Unzipped(path, kind)
        self.main = self.links().get("officeDocument", "")
        self.root = self.part(self.main)
        if tag_of(self.root) != root:
            raise InputError(f"this is another kind of Office file, and not {kind}. Give it its own suffix.")

    def links(self, name: str = "") -> dict[str, str]:
        """Returns the parts that a part refers to, by each link's id and by its type, such as "styles"."""
        folder, file = posixpath.split(name)
        listed = posixpath.join(folder, "_rels", f"{file}.rels")
        found = {}
        for link in parse_xml(self._files[listed]).iter("{*}Relationship") if listed in self._files else ():
            target = posixpath.normpath(posixpath.join(folder, unquote(link.get("Target", "")))).lstrip("/")
            found[link.get("Id", "")] = found[link.get("Type", "").rpartition("/")[2]] = target
        return found

    def part(self, name: str) -> Element:
        root = parse_xml(self._files.needed(name))
        # A fallback repeats its choice for older programs.
        for mark in list(root.iterdescendants("{*}Fallback", "{*}del", "{*}moveFrom", "{*}cellDel")):
            # A mark among a row's or a fraction's properties deletes it. Among a paragraph's, it deletes only its end.
            owners = list(mark.iterancestors())
            owner = next((found for found in owners if not tag_of(found).endswith("Pr")), root)
            gone = owner if owners and owner is not owners[0] else mark
            if tag_of(gone) != "p" and (parent := gone.getparent()) is not None:
                parent.remove(gone)
        return root


def setting(element: Element | None, path: str, name: str = "val") -> str | None:
    """Returns an attribute of what is at a path such as "pPr/pStyle", in any namespace. None means no such element."""
    if element is not None and path:
        element = element.find("{*}" + path.replace("/", "/{*}"))
    if element is None:
        return None
    return next((str(value) for key, value in element.items() if str(key).rpartition("}")[2] == name), "")


def is_on(value: str | None) -> bool:
    return value not in (None, "0", "false", "off", "noStrike")
