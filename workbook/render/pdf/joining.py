"""Joins PDFs into one, with their tags."""

import re
from collections import deque
from collections.abc import Iterable
from io import BytesIO

from pikepdf import Array, Dictionary, Name, NumberTree, Object, ObjectStreamMode, Pdf, StreamDecodeLevel

from workbook import limits

_SHARED = ("/Lang", "/MarkInfo", "/ViewerPreferences", "/OutputIntents")
_TAG, _CELLS = Name.StructElem, (Name.TD, Name.TH)
_PAGE_COUNT = re.compile(rb"<xmpTPg:NPages>\d+</xmpTPg:NPages>")


def joined_pdf(files: Iterable[bytes], *, two_sided: bool = False) -> bytes:
    """The same files give the same bytes. With `two_sided`, blank pages make each start on a new leaf."""
    contents, saved = deque(files), BytesIO()
    with Pdf.new() as whole:
        # Every tag is an object in memory.
        tags = _Tags(whole) if sum(map(len, contents)) <= limits.TAGGED_JOIN_BYTES else None
        while contents:
            with Pdf.open(BytesIO(contents.popleft())) as part:
                start = len(whole.pages)
                whole.pages.extend(part.pages)
                if tags:
                    tags.add(part, start)
                if two_sided and len(part.pages) % 2:
                    _, _, width, height = map(float, part.pages[-1].mediabox.as_list())
                    whole.add_blank_page(page_size=(width, height))
        whole.save(
            saved,
            min_version="1.7",
            deterministic_id=True,
            fix_metadata_version=False,
            object_stream_mode=ObjectStreamMode.generate,
            stream_decode_level=StreamDecodeLevel.none,
        )
    return saved.getvalue()


class _Tags:
    """The joined file's structure tree, in which each paper is a part of one document."""

    def __init__(self, whole: Pdf) -> None:
        self.whole = whole
        self.root = whole.make_indirect(Dictionary(Type=Name.StructTreeRoot, ParentTreeNextKey=0))
        self.document = whole.make_indirect(Dictionary(Type=Name.StructElem, S=Name.Document, P=self.root, K=[]))
        self.root.K, self.root.ParentTree = self.document, Dictionary(Nums=[])
        whole.Root.StructTreeRoot = self.root

    def add(self, part: Pdf, start: int) -> None:
        """Takes in the tags of a file whose pages have been added from `start` on."""
        tree, offset = part.Root.StructTreeRoot, int(self.root.ParentTreeNextKey)
        if not start:
            self._describe_as(part)
        _pare(part)
        for element in tree.K.as_list():
            del element.P
            copy = self.whole.copy_foreign(element)
            copy.S, copy.P = Name.Part, self.document
            self.document.K.append(copy)
        for key, parents in NumberTree(tree.ParentTree).items():
            self.root.ParentTree.Nums.extend(Array([offset + key, self._copied(part, parents)]).as_list())
        for page in self.whole.pages[start:]:
            for owner in (page.obj, *page.obj.get(Name.Annots, Array()).as_list()):
                for name in (Name.StructParents, Name.StructParent):
                    if name in owner:
                        owner[name] = offset + int(owner[name])
        self.root.ParentTreeNextKey = offset + int(tree.get(Name.ParentTreeNextKey, 0))

    def _describe_as(self, part: Pdf) -> None:
        """The papers of a class have one title and language, and keep to the same standards."""
        for name in filter(part.Root.__contains__, _SHARED):
            self.whole.Root[name] = self._copied(part, part.Root[name])
        self.root.RoleMap = self._copied(part, part.Root.StructTreeRoot.RoleMap)
        self.whole.trailer.Info = self._copied(part, part.docinfo)
        metadata = _PAGE_COUNT.sub(b"", part.Root.Metadata.read_bytes())
        self.whole.Root.Metadata = self.whole.make_stream(metadata, Type=Name.Metadata, Subtype=Name.XML)

    def _copied(self, part: Pdf, value: Object) -> Object:
        return self.whole.copy_foreign(value if value.is_indirect else part.make_indirect(value))


def _pare(part: Pdf) -> None:
    """Drops what the tags can do without, and with it a third of their memory: their type, and the borders of cells.

    Every paper gives its tables' headers the same ids, so those go too. A header's scope says as much.
    """
    for tag in part.objects:
        if isinstance(tag, Dictionary) and tag.get("/Type") == _TAG:
            del tag["/Type"]
            if tag["/S"] in _CELLS:
                _pare_cell(tag)


def _pare_cell(cell: Object) -> None:
    attributes = next(one for one in cell["/A"].as_list() if "/Headers" in one)
    del attributes["/Headers"], cell["/A"]
    # Besides their owner, they may hold a scope or a span.
    if len(attributes) > 1:
        cell["/A"] = attributes
    if "/ID" in cell:
        del cell["/ID"]
