"""Writes formulas made only of numerals, signs and brackets as text, which Typst sets faster than maths."""

import re

from workbook.render.layout.view import TIE

_THIN = "\N{NARROW NO-BREAK SPACE}"
_RELATION = r"(?:=|\\approx)"
_ARITHMETIC = r"(?:[-+\d.,() ]|\\times |\\cdot )++"
_TAIL = re.compile(rf"{_RELATION} ((?:{_ARITHMETIC}|{_RELATION})++)$")
_WHOLE = re.compile(rf"{_ARITHMETIC}(?:{_RELATION}{_ARITHMETIC})*+")
_BINARY = re.compile(r"(?<=[\d)]) *(\+|-|\\times|\\cdot) *")
_SPACED_RELATION = re.compile(rf" *({_RELATION}) *")
_SIGNS = {"-": "−", r"\times": "×", r"\cdot": "⋅", r"\approx": "≈", ", ": f",{_THIN}", " ": ""}


def as_text(latex: str) -> str | None:
    """Returns the formula with spaces that cannot break, or None if it is more than arithmetic."""
    if not _WHOLE.fullmatch(latex):
        return None
    text = TIE.join(_SPACED_RELATION.split(_THIN.join(_BINARY.split(latex))))
    for command, sign in _SIGNS.items():
        text = text.replace(command, sign)
    return text


def split_tail(latex: str) -> tuple[str, str]:
    """Splits off any arithmetic that ends a formula after a relation. Returns the LaTeX before it, and its text."""
    if (tail := _TAIL.search(latex)) and (text := as_text(tail[1])):
        return latex[: tail.start(1)].rstrip(), text
    return latex, ""
