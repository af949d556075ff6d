"""Makes the lines of a page, in the order in which they are read, and marks where each cannot be trusted."""

from bisect import insort

from workbook.checking.converters.pdf.atoms import Atom, built, unreadable
from workbook.checking.converters.pdf.rows import Row, rows_of
from workbook.checking.converters.pdf.signs import RELATIONS
from workbook.checking.converters.translation import UNREADABLE

# In ems. A wider gap may be that between two columns.
_REACH = 0.8


def lines_of(atoms: list[Atom]) -> list[Row]:
    lines: list[Row] = []
    for row in sorted(rows_of([atom for atom in atoms if atom.size], _REACH), key=_order):
        # The parts of one line are drawn one after another, and those of two columns are not.
        if lines and lines[-1].is_level_with(row.atoms[0]) and row.left > lines[-1].right:
            for atom in row.atoms:
                lines[-1].add(atom)
            lines[-1].right = row.right
        else:
            lines.append(row)
    _spoil(lines, [atom for atom in atoms if not atom.size])
    return _in_order(lines)


def _order(row: Row) -> int:
    return min(atom.order for atom in row.atoms)


def _spoil(lines: list[Row], blots: list[Atom]) -> None:
    """Puts the unreadable token wherever a blot, or print that belongs to no line, touches a line."""
    spoiled: list[tuple[Row, float, float]] = []
    for line in lines:
        size, axis = line.size, line.axis
        spoiled += [
            (line, b.left, b.right) for b in blots if b.bottom < axis + 0.3 * size and b.top > axis - 0.1 * size
        ]
        # The rows of a system have a brace beside them, and lose nothing by it.
        tall = [atom for atom in line.atoms if atom.height > 1.5 * size and atom.text not in "{}"]
        for other in lines:
            head = other.atoms[0]
            if head.text in RELATIONS and 0 < other.left - line.right < 3 * size and line.is_level_with(head):
                # A row that was drawn in two goes must not go on from the row over it.
                spoiled += (line, line.right, line.right), (other, other.left - 1, other.left)
            if other is line or other.left > line.right + size or other.right < line.left - size:
                continue
            if abs(other.axis - axis) < 0.8 * max(size, other.size):
                spoiled += [(line, atom.left, atom.end) for atom in other.atoms]
            for atom in tall:
                # What could not be made out may have taken the scripts of the line under it.
                if (
                    atom.bottom - 0.5 * size * (atom.text == UNREADABLE) < other.axis < atom.top
                    and other.left - size < atom.end
                    and atom.left < other.right + size
                ):
                    spoiled += (line, atom.left, atom.end), (other, atom.left - size, atom.end + size)
    for line, left, right in spoiled:
        if right > line.left - 0.45 * line.size and left < line.right + 0.45 * line.size:
            stain = built(UNREADABLE, line.atoms[:1], line.axis, line.size)
            stain.left, stain.right = max(left, line.left - 1), min(right, line.right + 1)
            # A sign under it must not part it from what comes before.
            line.atoms = [
                unreadable(a) if a.text in RELATIONS and left < a.right and a.left < right else a for a in line.atoms
            ]
            insort(line.atoms, stain, key=lambda atom: atom.left)


def _in_order(lines: list[Row]) -> list[Row]:
    """Keeps the order of drawing, but for what was drawn after the lines under it, as browsers draw formulas."""
    ordered: list[Row] = []
    place = 0
    for line in lines:
        column = [index for index, other in enumerate(ordered) if other.left < line.right and line.left < other.right]
        first = max((index + 1 for index in column if ordered[index].axis >= line.axis), default=0)
        last = min((index for index in column if index >= first), default=len(ordered))
        place = min(max(place, first), last)
        while first < place < len(ordered) and ordered[place].axis < ordered[place - 1].axis < line.axis:
            place -= 1
        ordered.insert(place, line)
        place += 1
    return ordered
