"""A document as Markdown with LaTeX maths, with the place in the original that each stretch came from."""

from collections import Counter

from workbook.errors import InputError
from workbook.proofread.findings import Finding, Spot

# No rule reads a formula with this in it, so it stands for whatever cannot be made out.
UNREADABLE = r"\unreadable "
# The signs that would open maths, code or a comment, each with one that looks like it and opens nothing.
_PLAIN = str.maketrans({"$": "\\$", "\\": "⧵", "`": "ˋ", "\r": " ", "\n": " "})


class NoDocument(InputError):
    """The file is of a kind that is not read. That is an error only if it was named."""


class Translation:
    """`unread` counts what could not be read, by its name in the singular, such as "page with no text"."""

    def __init__(self) -> None:
        self.spots: list[Spot] = []
        self.unread: Counter[str] = Counter()
        self._pieces: list[str] = []
        self.length = 0

    @property
    def text(self) -> str:
        return "".join(self._pieces)

    def at(self, *, line: int = 0, place: str = "", page: int | None = None, slide: int | None = None) -> None:
        """Says where what follows comes from: a `line` of a source file, or else a `place` in words."""
        self.spots.append(Spot(self.length, line, place, page, slide))

    def placed(self, finding: Finding) -> Finding:
        """Adds whatever else is known of where a slip is in the original."""
        return finding

    def add(self, markdown: str) -> None:
        self._pieces.append(markdown)
        self.length += len(markdown)

    def words(self, text: str) -> None:
        self.add(as_words(text))

    def maths(self, latex: str, *, displayed: bool = False) -> None:
        if latex := latex.strip():
            self.add(f"\n$${latex}$$\n" if displayed else rf"\({latex}\)")

    def paragraph(self) -> None:
        self.add("\n\n")

    def heading(self) -> None:
        """Starts a heading, where names are forgotten. Its words and a `paragraph` follow."""
        self.add("\n\n# ")


def as_words(text: str) -> str:
    return text.translate(_PLAIN).replace("<!--", "< !--").replace("~~~", "∼∼∼")
