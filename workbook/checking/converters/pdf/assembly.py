"""Puts together the signs that are drawn in parts: tall brackets, accented letters, ≠ and long arrows."""

from bisect import bisect
from operator import attrgetter
from statistics import median

from workbook.checking.converters.pdf.atoms import Atom, blot, box_of, built
from workbook.checking.converters.pdf.latex import written
from workbook.checking.converters.pdf.signs import ACCENTS, ASSEMBLED, EXTENDERS, PIECES, RELATIONS, UNKNOWN
from workbook.proofread.findings import Box

_AXIS = attrgetter("axis")
_JOINED = {"=⇒": "⟹", "⇐⇒": "⟺", "⇐=": "⇐", "−→": "⟶", "−⟶": "⟶", "←−": "⟵", "−−": "−"}
_JOINED |= {"\u0338=": "≠", "=\u0338": "≠", "/=": "≠", "=/": "≠", "∈/": "∉", "/∈": "∉"}


def assembled(glyphs: list[Atom], drawn: list[Atom], frames: list[Box]) -> list[Atom]:
    size = median(glyph.size for glyph in glyphs)
    drawn = _without_borders(drawn)
    for sign in drawn:
        if sign.kind == "sign":
            sign.size = size
            # Only the order of text is known.
            sign.order = glyphs[-1].order
    # A shape round text is a frame or a highlight. An empty one may be a box to fill in, or a letter drawn in outline.
    upwards = sorted(glyphs, key=_AXIS)
    for left, bottom, right, top in frames:
        level = upwards[bisect(upwards, bottom, key=_AXIS) : bisect(upwards, top, key=_AXIS)]
        if not any(glyph.left < right - 1 and left + 1 < glyph.right for glyph in level):
            drawn.append(blot((left, bottom, right, top)))
    return _with_accents(_stacked(_overprinted(glyphs) + drawn))


def _without_borders(drawn: list[Atom]) -> list[Atom]:
    """Drops the lines of tables and boxes, which meet at their ends."""
    uprights = [atom for atom in drawn if atom.text == "|"]
    borders: set[Atom] = set()
    for rule in (atom for atom in drawn if atom.kind == "rule" and not atom.text):
        for bar in uprights:
            if bar.bottom - 1 < rule.axis < bar.top + 1 and rule.left - 0.6 < bar.middle < rule.right + 0.6:
                borders |= {rule, bar}
    return [atom for atom in drawn if atom not in borders]


def _overprinted(glyphs: list[Atom]) -> list[Atom]:
    kept: list[Atom] = []
    for atom in glyphs:
        last = kept[-1] if kept else atom
        overlaps = last is not atom and last.left - 0.3 * atom.size < atom.left < last.right - 0.05 * atom.size
        if overlaps and abs(atom.axis - last.axis) < 0.1 * atom.size and last.text + atom.text in _JOINED:
            last.text, last.right = _JOINED[last.text + atom.text], max(last.right, atom.right)
        else:
            kept.append(atom)
    return kept


def _stacked(atoms: list[Atom]) -> list[Atom]:
    stacks: list[list[Atom]] = []
    for piece in sorted((atom for atom in atoms if atom.text in PIECES), key=lambda atom: -atom.top):
        for stack in stacks:
            last = stack[-1]
            is_under = abs(last.middle - piece.middle) < 0.15 * piece.size
            if is_under and piece.top > last.bottom - 0.06 * piece.size and last.text not in "⎝⎠⎣⎦⎩⎭⌡⎷":
                stack.append(piece)
                break
        else:
            stacks.append([piece])
    atoms = [atom for atom in atoms if atom.text not in PIECES]
    for stack in stacks:
        sign = stack[0]
        if len(stack) > 1 or sign.text not in "|‖":
            ends = "".join(dict.fromkeys(piece.text for piece in stack if piece.text not in EXTENDERS))
            sign.left, sign.bottom, sign.right, sign.top = box_of(stack)
            sign.text, sign.axis, sign.is_maths = ASSEMBLED.get(ends, UNKNOWN), (sign.bottom + sign.top) / 2, True
        atoms.append(sign)
    return atoms


def _with_accents(atoms: list[Atom]) -> list[Atom]:
    """An accent on a word of prose is dropped. A mark over nothing stays, since it may be a typed ^."""
    for mark in [atom for atom in atoms if atom.text in ACCENTS]:
        under = [
            atom
            for atom in atoms
            if -0.3 * atom.size < mark.bottom - atom.top < 0.35 * atom.size
            and atom.left < mark.middle < atom.right + 0.05 * atom.size
            and atom.text not in ACCENTS
        ]
        if not under:
            continue
        base = min(under, key=lambda atom: abs(atom.middle - mark.middle))
        atoms.remove(mark)
        if base.kind == "word" and len(base.text) > 3:
            continue
        is_letter = base.kind in ("letter", "built") or (base.kind == "word" and len(base.text) == 1)
        if is_letter and mark.width < base.width + 0.6 * base.size and base.text not in RELATIONS:
            whole = built(f"{ACCENTS[mark.text]}{{{written(base)}}}", [base], base.axis, base.size)
            whole.top = mark.top
            atoms[atoms.index(base)] = whole
        else:
            atoms.append(blot(box_of([mark, base])))
    return atoms
