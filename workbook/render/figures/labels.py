"""The fonts of a figure, and the room that its text takes. Lengths are in points."""

from functools import lru_cache
from pathlib import Path

import matplotlib
from matplotlib.font_manager import FontEntry, FontProperties, get_font
from matplotlib.textpath import TextToPath
from rendercv_fonts import path_of

from workbook.errors import InputError

WORDS, NUMERALS, _SMALLEST = 9.0, 8.0, 7.0
_FILES = (
    Path(path_of["Noto Sans"], "NotoSans-Regular.ttf"),
    Path(path_of["Noto Sans"], "NotoSansSC-Regular.ttf"),
    Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSans.ttf"),
)
# A character comes from the first font that has it. The names are our own, so that no installed font stands in.
FONTS = [FontEntry(str(file), name=f"workbook {file.stem}", size="scalable") for file in _FILES]


@lru_cache(maxsize=1024)
def width_of(text: str, size: float) -> float:
    for sign in text:
        if not any(get_font(file).get_char_index(ord(sign)) for file in _FILES):
            raise InputError(
                f"the figures' fonts have no character `{sign}` (U+{ord(sign):04X}), which is in `{text}`. "
                "Replace it, or set `figures = false`."
            )
    return TextToPath().get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]


def fitted(text: str, room: float) -> tuple[str, dict[str, float]]:
    """Returns the text and its font. Words that are too long are set smaller and, if need be, cut short."""
    size = WORDS * room / max(width_of(text, WORDS), room)
    return text if size >= _SMALLEST else shortened(text, _SMALLEST, room), {"fontsize": max(size, _SMALLEST)}


def shortened(text: str, size: float, room: float) -> str:
    while (width := width_of(text, size)) > room:
        text = text[: min(int(len(text) * room / width), len(text) - 2)].rstrip() + "…"
    return text
