"""Cuts a line into its words and its formulas."""

import re
from itertools import groupby, pairwise

from msgspec import Struct

from workbook.checking.converters.pdf.atoms import Atom, box_of
from workbook.checking.converters.pdf.latex import LINKS, NAMED, SPACE, gap, spelled
from workbook.checking.converters.pdf.rows import Row
from workbook.checking.converters.pdf.signs import CLOSING, OPENING, OPERATORS, RELATIONS, UNKNOWN
from workbook.checking.converters.translation import UNREADABLE, as_words
from workbook.proofread.findings import Box

_SHORT_WORD = re.compile("[Aa][nst]|be|[Bb]y|do|[Ii][fnst]|no|o[fnr]|[Sst]o|[Ww]e")
_PROSE_SIGNS = frozenset('。、；：？！（）【】《》“”"—•□■∎')
_LABEL = re.compile(r"\(?(\d{1,3}(\.\d+)*|[a-zA-E]|[ivx]{1,4})\)|(\d{1,3}|[a-z])\.")
# In ems, the least gap between two cells of a line.
_CELL = 0.7


class Piece(Struct):
    """Words or a formula, as the text and box of each atom. `opens` and `closes` are any signs at its ends."""

    parts: list[tuple[str, Box]]
    is_maths: bool
    has_relation: bool = False
    opens: str = ""
    closes: str = ""


class Line(Struct):
    cells: list[list[Piece]]
    box: Box
    size: float
    is_title: bool


def line_of(row: Row, body: float) -> Line:
    """`body` is the size of most of the page's text."""
    box = box_of([part for atom in row.atoms for part in atom.whole])
    if len(row.atoms) > 1 and row.atoms[0].text in "-–" and gap(*row.atoms[:2]) > 0.4:
        # A minus stands closer than the dash of a list does.
        row.atoms[0].text, row.atoms[0].is_maths = "•", False
    cells = _cells(row.atoms)
    is_bold = all(atom.is_bold for atom in cells[0] if atom.kind == "word")
    is_title = row.size > 1.15 * body or (is_bold and cells[0][0].is_bold and cells[0][0].kind == "number")
    is_title &= any(atom.kind == "word" for atom in cells[0]) and not any(atom.text in RELATIONS for atom in row.atoms)
    return Line([_pieces(cell) for cell in cells], box, row.size, is_title)


def _cells(atoms: list[Atom]) -> list[list[Atom]]:
    """Cuts at wide gaps, but not at those within brackets, nor where a sign reaches across."""
    cells, enclosed = [[atoms[0]]], _enclosed(atoms)
    for index, (before, atom) in enumerate(pairwise(atoms), 1):
        is_open = before.text in LINKS or (before.text == UNKNOWN and index > 1)
        if gap(before, atom) > _CELL and index not in enclosed and not is_open:
            is_whole = any(other.text in RELATIONS for other in cells[-1]) and gap(before, atom) > 1.5
            if is_whole or not _is_link(atoms, index):
                cells.append([])
        cells[-1].append(atom)
    return cells


def _enclosed(atoms: list[Atom]) -> dict[int, int]:
    """Gives each atom that follows a bracket, up to its partner, the index of the outermost such bracket."""
    opened: list[int] = []
    enclosed: dict[int, int] = {}
    for index, atom in enumerate(atoms):
        if atom.text in OPENING:
            opened.append(index)
        elif atom.text in CLOSING and opened:
            first = opened.pop()
            enclosed |= dict.fromkeys(range(first + 1, index + 1), first)
    return enclosed


def _is_link(atoms: list[Atom], index: int) -> bool:
    """Whether an atom is a sign between two things, and neither a hyphen nor the sign of a number."""
    if not 0 <= index < len(atoms) or (atom := atoms[index]).text not in LINKS:
        return False
    is_apart = index + 1 == len(atoms) or gap(atom, atoms[index + 1]) > 0.12
    if atom.text in "-–/" and index and atoms[index - 1].kind == "word" and gap(atoms[index - 1], atom) < 0.12:
        return False
    return is_apart or atom.text not in "−-–±" or (index > 0 and gap(atoms[index - 1], atom) < 0.12)


def _is_prose(atoms: list[Atom], index: int) -> bool:
    atom = atoms[index]
    before, after = atoms[index - 1] if index else None, atoms[index + 1] if index + 1 < len(atoms) else None
    if atom.kind != "word":
        ends_sentence = atom.text in ".:?" and (not after or (gap(atom, after) > SPACE and after.text not in ".,"))
        ends_sentence &= not before or (before.text != "." and gap(before, atom) < 0.12)
        return ends_sentence or atom.text in _PROSE_SIGNS or (atom.text == "，" and not atom.is_maths)
    if atom.text in NAMED:
        return bool(after and after.kind == "word" and len(after.text) > 2 and after.text not in NAMED)
    if not atom.text.isascii():
        return True
    if len(atom.text) == 1:
        return atom.text in "aAI" and bool(after and after.kind == "word" and len(after.text) > 2)
    return not atom.is_italic or len(atom.text) > 2 or bool(_SHORT_WORD.fullmatch(atom.text))


def _kinds(atoms: list[Atom]) -> list[bool]:
    """Says of each atom whether it is in a formula. So is a word that a sign, a script or a bracket ties to one."""
    enclosed = _enclosed(atoms)
    inside = [not _is_prose(atoms, index) for index in range(len(atoms))]
    has_unit = False
    for index, atom in enumerate(atoms):
        if atom.kind == "word" and not inside[index]:
            after = atoms[index + 1] if index + 1 < len(atoms) else None
            is_applied = after and (after.text in OPENING or after.is_maths) and gap(atom, after) < SPACE
            # Where one quantity has its unit in the formula, so must the result.
            is_unit = index > 0 and atoms[index - 1].kind == "number"
            is_tied = _is_link(atoms, index + 1) or (
                index and atoms[index - 1].text in LINKS and _is_link(atoms, index - 1)
            )
            is_glued = index and atoms[index - 1].kind not in ("word", "sign") and gap(atoms[index - 1], atom) < 0.12
            is_factor = atom.is_italic and (atom.above or is_glued)
            has_unit |= bool(is_unit and is_tied)
            is_name = atom.text.isascii() and (is_applied or is_factor or atom.below)
            inside[index] = bool(is_tied or is_name or (is_unit and has_unit))
    for index, first in enclosed.items():
        is_argument = first and inside[first - 1] and gap(atoms[first - 1], atoms[first]) < SPACE
        if is_argument or _is_link(atoms, first - 1) or (_is_link(atoms, index + 1) and atoms[index].text in CLOSING):
            inside[first : index + 1] = [True] * (index + 1 - first)
    # A bracket round a remark is the remark's.
    for index, first in enclosed.items():
        if enclosed.get(index + 1) != first and not all(inside[first:index]):
            inside[first] = inside[index] = False
    return inside


def _pieces(atoms: list[Atom]) -> list[Piece]:
    if all(atom.is_code for atom in atoms):
        return [Piece([("`", box_of(atoms)), *_words(atoms).parts, ("`", box_of(atoms))], is_maths=False)]
    label = _label(atoms)
    inside = [False] * label + _kinds(atoms[label:])
    runs: list[tuple[bool, list[Atom]]] = []
    for is_inside, group in groupby(zip(inside, atoms, strict=True), key=lambda pair: pair[0]):
        run = [atom for _, atom in group]
        if is_inside and any(atom.is_maths or atom.above or atom.below for atom in run):
            start, end = _trimmed(run)
            runs += (False, run[:start]), (True, run[start:end]), (False, run[end:])
        else:
            runs.append((False, run))
    pieces: list[Piece] = []
    done = 0
    for is_maths, some in groupby((run for run in runs if run[1]), key=lambda run: run[0]):
        run = [atom for _, part in some for atom in part]
        piece = _formula(run) if is_maths else _words(run)
        if done and gap(atoms[done - 1], run[0]) > 0.12:
            pieces.append(Piece([(" ", piece.parts[0][1])], is_maths=False))
        piece.has_relation = any(atom.text in RELATIONS for atom in run)
        piece.opens = run[0].text if _is_link(atoms, done) else ""
        done += len(run)
        piece.closes = run[-1].text if _is_link(atoms, done - 1) else ""
        pieces.append(piece)
    return pieces


def _label(atoms: list[Atom]) -> int:
    """Returns how many of the first atoms are the label of an item, such as (a) or 2."""
    count = next((i for i in range(1, len(atoms)) if gap(atoms[i - 1], atoms[i]) > SPACE), len(atoms))
    is_text = not any(atom.is_maths or atom.above for atom in atoms[:count])
    is_label = is_text and _LABEL.fullmatch("".join(atom.text for atom in atoms[:count]))
    return count if is_label and not _is_link(atoms, count) else 0


def _trimmed(run: list[Atom]) -> tuple[int, int]:
    """Leaves out the punctuation at the ends of a formula, and a label before it."""
    start, end = 0, len(run)
    while start < end and run[start].text in ",;":
        start += 1
    start += _label(run[start:])
    while start < end and run[end - 1].text in ",;" and not run[end - 1].above:
        end -= 1
    return start, end


def _formula(atoms: list[Atom]) -> Piece:
    if any(atom.is_code for atom in atoms if atom.text in RELATIONS | OPERATORS):
        return Piece([(UNREADABLE, box_of(atoms))], is_maths=True)
    return Piece([(text, box_of(atom.whole)) for text, atom in zip(spelled(atoms), atoms, strict=True)], is_maths=True)


def _words(atoms: list[Atom]) -> Piece:
    parts = []
    for before, atom in zip([None, *atoms], atoms, strict=False):
        text = atom.text if atom.kind != "built" else UNKNOWN
        space = " " if before and gap(before, atom) > 0.12 else ""
        parts.append((space + as_words(text) + UNKNOWN * bool(atom.above or atom.below), box_of(atom.whole)))
    # A title in bold may run into its paragraph.
    bold = next((index for index, atom in enumerate(atoms) if not atom.is_bold), len(atoms))
    if any(atom.kind == "word" for atom in atoms[:bold]) and not any(atom.text in LINKS for atom in atoms):
        parts = [("**", parts[0][1]), *parts[:bold], ("**", parts[bold - 1][1]), *parts[bold:]]
    return Piece(parts, is_maths=False)
