"""The things on a page, each with its box. Lengths are in points, and heights grow upwards."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from workbook.checking.converters.translation import UNREADABLE
from workbook.proofread.findings import Box

# A `word` is in a text font, a `letter` in a maths font, and what is `built` is LaTeX already.
# A `rule` is a level line, and a `blot` is ink that stands on no baseline and cannot be made out.
Kind = Literal["word", "letter", "number", "sign", "built", "rule", "blot"]
# The height of a fraction's bar over the baseline, in ems.
AXIS = 0.26


class Atom(Struct, eq=False):
    """`axis` is the height of a minus sign in its line, `size` its em, and `order` its place in the drawing."""

    kind: Kind
    text: str
    left: float
    bottom: float
    right: float
    top: float
    axis: float = 0
    size: float = 0
    order: int = 0
    # Whether a formula was surely meant, and not arithmetic typed as text.
    is_maths: bool = False
    is_italic: bool = False
    is_bold: bool = False
    is_code: bool = False
    above: tuple["Atom", ...] = ()
    below: tuple["Atom", ...] = ()

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def end(self) -> float:
        """The right edge, with any scripts."""
        return max(atom.right for atom in self.whole) if self.above or self.below else self.right

    @property
    def whole(self) -> tuple["Atom", ...]:
        return self, *self.above, *self.below


def box_of(atoms: Sequence[Atom]) -> Box:
    lefts, bottoms, rights, tops = zip(*((a.left, a.bottom, a.right, a.top) for a in atoms), strict=True)
    return min(lefts), min(bottoms), max(rights), max(tops)


def built(latex: str, parts: Sequence[Atom], axis: float, size: float) -> Atom:
    order = min((part.order for part in parts if part.size), default=0)
    return Atom("built", latex, *box_of(parts), axis, size, order, is_maths=True)


def unreadable(atom: Atom) -> Atom:
    return built(UNREADABLE, [atom], atom.axis, atom.size)


def blot(box: Box) -> Atom:
    return Atom("blot", UNREADABLE, *box, is_maths=True)
