"""Parts a formula's LaTeX into a stencil and its numerals. Variants share stencils, so each is worked on once."""

import re
from collections.abc import Sequence

# A slot is itself a numeral, so a stencil reads as its formula does.
SLOT = "90817263549"
# A script's numeral stays, since its value can decide the reading, as in sin^{-1}. So does the digit of \frac12.
_NUMERAL = re.compile(rf"(?=[0-9])((?<![\w.^])(?<![\^_]\{{)(?<!\^\{{-)[0-9]++(?:\.[0-9]+)?+(?![eE.])|{SLOT}[0-9]*)")
_NUMBERED_SLOT = re.compile(rf"{SLOT}(\d+)")


def cut(latex: str) -> tuple[str, list[str]]:
    pieces = _NUMERAL.split(latex)
    return SLOT.join(pieces[::2]), pieces[1::2]


def numbered(stencil: str) -> str:
    """Tells the slots apart, so that they can be followed through a translation that reorders them."""
    first, *rest = stencil.split(SLOT)
    return first + "".join([f"{SLOT}{place}{after}" for place, after in enumerate(rest)])


def as_pattern(translated: str) -> str:
    """Returns what was made from a numbered stencil, ready for `filled`."""
    pieces = _NUMBERED_SLOT.split(translated.replace("{", "{{").replace("}", "}}"))
    pieces[1::2] = [f"{{{place}}}" for place in pieces[1::2]]
    return "".join(pieces)


def filled(pattern: str, numerals: Sequence[str]) -> str:
    return pattern.format(*numerals)
