"""Takes the characters of a page from PDFium, and joins them into words and numerals."""

import math
from collections.abc import Iterator
from ctypes import addressof, c_double, c_int, create_string_buffer
from functools import lru_cache
from typing import Any, NamedTuple

from pypdfium2 import raw

from workbook.checking.converters.pdf.atoms import AXIS, Atom
from workbook.checking.converters.pdf.drawings import Drawings, bounds, clipped
from workbook.checking.converters.pdf.signs import BARS, BIG_OPERATORS, CLOSING, OPENING, UNKNOWN, Font, meaning

_ITALIC_FLAG = 64
_STRETCHED = OPENING | CLOSING | BARS | {"√", "/"}
_INVISIBLE = {0x200B, *range(0x2061, 0x2065), *range(0xFE00, 0xFE10)}


class Run(NamedTuple):
    """How a run of text is set. Its `size` is 0 if it is hidden, as the text under a scan is, or turned."""

    font: Font
    size: float


class Glyphs:
    """The `atoms` of a page, with the names of its `fonts` and how many glyphs are `bitmaps` with no Unicode."""

    def __init__(self, text: Any, drawings: Drawings, *, is_renumbered: bool) -> None:
        self.atoms: list[Atom] = []
        self.fonts: set[str] = set()
        self.count = self.bitmaps = 0
        self._text, self._drawings, self._is_renumbered = text, drawings, is_renumbered
        self._runs: dict[int, Run] = {}
        self._signs: dict[int, Atom] = {}
        self._read()
        self._take_silent_runs()
        for atom in self.atoms:
            if atom.text in BIG_OPERATORS or (atom.text in _STRETCHED and atom.height > 1.15 * atom.size):
                atom.axis, atom.is_maths = (atom.bottom + atom.top) / 2, True

    def _characters(self) -> Iterator[tuple[int, int, int]]:
        """Yields each one's index, its code and the address of its run."""
        text, lead = self._text, 0
        for index in range(raw.FPDFText_CountChars(text)):
            code = raw.FPDFText_GetUnicode(text, index)
            if code >= 0xD800:
                if code < 0xDC00:
                    lead = code
                    continue
                if code < 0xE000:
                    code = 0x10000 + (lead % 0x400 << 10) + code % 0x400
            if code in _INVISIBLE or (code <= 0x20 and raw.FPDFText_IsGenerated(text, index)):
                continue
            if item := raw.FPDFText_GetTextObject(text, index):
                if (address := addressof(item.contents)) not in self._runs:
                    self._runs[address] = self._run(item, index)
                yield index, code, address

    def _read(self) -> None:
        text, loose = self._text, raw.FS_RECTF()
        x, y, left, right, bottom, top = (c_double() for _ in range(6))
        last, last_run, is_after_space = Atom("blot", "", 0, 0, 0, 0), None, False
        for index, code, address in self._characters():
            font, size = run = self._runs[address]
            is_unmapped = raw.FPDFText_HasUnicodeMapError(text, index)
            if code == 2 and raw.FPDFText_IsHyphen(text, index):
                code, is_unmapped = ord("-"), False
            if is_unmapped and self._is_renumbered:
                code = ord(UNKNOWN)
            kind, char = meaning(code, is_unmapped, font)
            if not size or char.isspace():
                is_after_space = True
                continue
            self.count += 1
            self.bitmaps += is_unmapped and not font.name
            raw.FPDFText_GetCharOrigin(text, index, x, y)
            raw.FPDFText_GetCharBox(text, index, left, right, bottom, top)
            raw.FPDFText_GetLooseCharBox(text, index, loose)
            start, axis = x.value, y.value + AXIS * size
            is_level = kind == last.kind and run == last_run and abs(axis - last.axis) < 0.01
            if is_level and kind in ("word", "number") and last.left <= start < last.right + 0.09 * size:
                last.text += char
                last.right, last.top, last.bottom = (
                    loose.right,
                    max(last.top, top.value),
                    min(last.bottom, bottom.value),
                )
            # Word gives each maths letter twice.
            elif not (is_level and kind == "letter" and (char, start) == (last.text, last.left)):
                last = Atom(kind, char, start, bottom.value, loose.right, top.value, axis, size, index)
                last.is_italic, last.is_bold, last.is_code = font.is_italic, font.is_bold, font.is_code
                # Only a typesetter of formulas leaves room before a sign without a space.
                last.is_maths = (
                    kind == "letter" or (font.is_maths and kind != "word") or (char in "=+" and not is_after_space)
                )
                self.atoms.append(last)
                if kind == "sign":
                    self._signs[address] = last
                    if "\u0300" <= char < "\u0338" or "\u20d0" <= char < "\u2100":
                        last.left, last.right = left.value, right.value
                    elif last.height > 50 * size and address in self._drawings.texts:
                        # MathJax draws the middle of a bracket very long, and shows only a part.
                        _, last.bottom, _, last.top = clipped(*self._drawings.texts[address])
            last_run, is_after_space = run, False

    def _run(self, item: Any, index: int) -> Run:
        name, flags, matrix = create_string_buffer(200), c_int(), raw.FS_MATRIX()
        raw.FPDFText_GetFontInfo(self._text, index, name, len(name), flags)
        raw.FPDFText_GetMatrix(self._text, index, matrix)
        font = _font(name.value, bool(flags.value & _ITALIC_FLAG))
        self.fonts.add(font.name)
        size = raw.FPDFText_GetFontSize(self._text, index)
        # A tall bracket may be a small one that is stretched.
        size = min(size * matrix.a, abs(size * matrix.d))
        is_hidden = raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        is_turned = abs(matrix.b) > 0.02 * abs(matrix.a)
        return Run(font, 0 if is_hidden or is_turned or not 0 < size < math.inf else size)

    def _take_silent_runs(self) -> None:
        """Ink with no text is the rest of the tall sign before it, as Typst and Chrome draw one, or else a shape."""
        sign = None
        for address, (item, matrix) in self._drawings.texts.items():
            if address in self._runs:
                sign = self._signs.get(address)
                continue
            left, bottom, right, top = box = bounds(item, matrix)
            if (
                sign
                and sign.left - 1 < left
                and right < sign.right + 1
                and bottom - 1 < sign.top
                and sign.bottom < top + 1
            ):
                sign.bottom, sign.top = min(sign.bottom, bottom), max(sign.top, top)
            elif top - bottom > 0.2:
                self._drawings.frames.append(box)


@lru_cache(maxsize=256)
def _font(name: bytes, is_slanted: bool) -> Font:
    # Chrome gives MathJax's fonts no name, and their letters are italic.
    return Font(name.decode("latin-1"), is_slanted=is_slanted or not name)
