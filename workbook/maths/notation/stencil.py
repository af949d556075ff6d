"""Parts a formula's LaTeX into a stencil and its numerals. Variants share stencils, so each is worked on once."""

import re
from collections.abc import Iterable

# A slot is itself a numeral, so a stencil reads as its formula does.
SLOT = "90817263549"
_DIGITS = r"[0-9]++(?:\.[0-9]+)?+"
# A script's numeral stays, since its value can decide the reading, as in sin^{-1}. So does the digit of \frac12.
_BARE = rf"(?<![\w.^])(?<![\^_]\{{)(?<!\^\{{-){_DIGITS}(?![eE.])|{SLOT}[0-9]*"
_NUMERAL = re.compile(rf"(?=[0-9])({_BARE})")
_NUMBERED_SLOT = re.compile(rf"{SLOT}(\d+)")
# A number that is a whole entry, term or factor reads and prints the same whatever its neighbours are.
# Elsewhere it might not: -3^2 is not (-3)^2, and f(-3) is not f -3.
_FRACTION = rf"\\frac\{{{_DIGITS}\}}\{{{_DIGITS}\}}"
_ENTRY = r"^|(?<=\()|(?<=[&,] )|(?<=\\\\ )|(?<=\\begin\{pmatrix\} )"
_OPERAND = rf"{_ENTRY}|(?<= [-+] )|(?<=\\times )"
_NEGATIVE = rf"(?=-)(?:{_ENTRY})-(?:{_DIGITS}|{_FRACTION})"
_ENCLOSED = rf"(?=\(-|\\[fl])(?:{_OPERAND})(?:\(-{_DIGITS}\)|{_FRACTION}|\\left\(-{_FRACTION}\\right\))"
_ENDS = r"(?=[,)]|\\right\)| ?$| (?:[-+&]|\\times|\\\\|\\end))"
_NUMBER = re.compile(rf"(?=[-(\\0-9])({_BARE}|(?:{_NEGATIVE}|{_ENCLOSED}){_ENDS})")


def cut(latex: str) -> tuple[str, list[str]]:
    pieces = _NUMERAL.split(latex)
    return SLOT.join(pieces[::2]), pieces[1::2]


def cut_numbers(latex: str) -> tuple[str, list[str]]:
    """Cuts out a number's sign and bar too, in which stencils would mostly differ. Each needs its own translation."""
    # Bold is set on a numeral and not on its sign or bar, and the sign of -2 × a/b is that of the whole quotient.
    pieces = (_NUMERAL if r"\mathbf" in latex or "/" in latex else _NUMBER).split(latex)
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


def filled(pattern: str, numerals: Iterable[str]) -> str:
    return pattern.format(*numerals)
