"""Sorts atoms into rows, and hangs each script on the atom that it belongs to."""

import math
from operator import attrgetter

from msgspec.structs import replace

from workbook.checking.converters.pdf.atoms import Atom, unreadable

# In points, the size of a script's script, which is as small as print gets.
_LEAST = 6.7


class Row:
    def __init__(self, first: Atom) -> None:
        self.atoms = [first]
        self.axis, self.size, self.left, self.right = first.axis, first.size, first.left, first.right
        # The heights between which an atom may belong to it.
        self.low, self.high = first.bottom - first.size, first.top + first.size

    def add(self, atom: Atom) -> None:
        if atom.left < self.right - 0.45 * self.size:
            # It is printed over or under what came before.
            atom = unreadable(atom)
        elif atom.size >= self.size:
            self.axis, self.size = atom.axis, atom.size
        self.atoms.append(atom)
        self.low, self.high = atom.bottom - self.size, max(atom.top, self.axis) + self.size
        self.right = max(self.right, atom.right)

    def is_level_with(self, atom: Atom) -> bool:
        size = max(self.size, atom.size)
        is_small = (atom.size < 0.85 * self.size or size < _LEAST) and atom.kind != "built"
        is_alike = abs(atom.size - self.size) < 0.05 * size
        return abs(atom.axis - self.axis) < (0.115 if is_small else 0.21 if is_alike else 0.16) * size

    def takes_script(self, atom: Atom) -> bool:
        last, size = self.atoms[-1], self.size
        if (atom.size > 0.9 * size and not self._is_least(atom)) or atom.left < last.right - (
            0.8 if last.text in "∫∬∭∮" else 0.3
        ) * size:
            return False
        if atom.left - self.right > (0.36 if last.above or last.below or last.height > 2 * size else 0.22) * size:
            return False
        highest = max(self.axis + 0.45 * size, *(part.top for part in last.whole))
        lowest = min(self.axis - 0.45 * size, *(part.bottom for part in last.whole))
        return lowest < atom.axis + 0.4 * atom.size and atom.axis - 0.4 * atom.size < highest

    def _is_least(self, atom: Atom) -> bool:
        """Whether both are in the smallest print, in which a script is no smaller than what it belongs to."""
        return atom.size < 1.05 * self.size < _LEAST and abs(atom.axis - self.axis) < 0.5 * self.size

    def has_script_larger_than(self, atom: Atom) -> bool:
        return any(atom.size < 0.9 * script.size for script in self.atoms[-1].whole[1:])

    def add_script(self, atom: Atom) -> None:
        last = self.atoms[-1]
        # A script's own script may come level with the row.
        larger = [script for script in last.above + last.below if atom.size < 0.9 * script.size]
        if min(larger, key=lambda script: abs(script.axis - atom.axis), default=atom).axis > self.axis:
            self.atoms[-1] = replace(last, above=(*last.above, atom))
        else:
            self.atoms[-1] = replace(last, below=(*last.below, atom))
        self.right = max(self.right, atom.right)


def rows_of(atoms: list[Atom], reach: float = math.inf) -> list[Row]:
    """A gap of more than `reach` ems ends a row."""
    rows: list[Row] = []
    going: list[Row] = []
    for atom in sorted(atoms, key=attrgetter("left")):
        axis = atom.axis
        near = [row for row in going if row.low < axis < row.high]
        for row in [row for row in near if atom.left - row.right > reach * max(row.size, atom.size)]:
            going.remove(row)
            near.remove(row)
        near.sort(key=lambda row: abs(row.axis - axis))
        host = next((row for row in near if row.takes_script(atom)), None)
        level = next((row for row in near if row.is_level_with(atom)), None)
        if host and (not level or host.right > level.right or (level is host and host.has_script_larger_than(atom))):
            host.add_script(atom)
        elif level:
            level.add(atom)
        else:
            rows.append(Row(atom))
            going.append(rows[-1])
    return rows
