"""An instructor's own writing, as data. It is proofread, and then printed as it was written."""

from typing import Literal, TypeAlias

from workbook.frozen import Frozen

Style = Literal["plain", "bold", "italic", "bold-italic", "code"]
Alignment = Literal["left", "center", "right"]


class Words(Frozen):
    text: str
    style: Style = "plain"


class Latex(Frozen):
    """A formula on one line, with no delimiters and no unknown or unsafe command. As a block, it is displayed."""

    source: str


Stretch: TypeAlias = tuple[Words | Latex, ...]


class Passage(Frozen):
    """A paragraph inside `depth` lists. The first of an item has a `marker`: a bullet, or a number such as `2.`."""

    runs: Stretch
    depth: int = 0
    marker: str = ""


class Tabular(Frozen):
    """The first row is the header."""

    alignments: tuple[Alignment, ...]
    rows: tuple[tuple[Stretch, ...], ...]


class Image(Frozen):
    """A picture, by the name of its copy. `alt` is for those who cannot see it, and is not printed."""

    name: str
    alt: str
    caption: str


class Markup(Frozen):
    """Markdown, and what it says. `versions` has it by language, where the instructor gave several."""

    source: str
    blocks: tuple[Passage | Latex | Tabular | Image, ...]
    versions: tuple[tuple[str, "Markup"], ...] = ()

    def in_language(self, language: str) -> "Markup":
        return dict(self.versions).get(language, self)


BULLET = "•"
LANGUAGES = ("en", "zh")
