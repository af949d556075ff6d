"""Fills the <<placeholders>> of an instructor's Markdown, with brackets wherever a value would be misread."""

import re
from collections.abc import Callable
from functools import lru_cache

from workbook.errors import errors_in
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Matrix, Neg, Number, Tuple
from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.vocabulary import GREEK, OPERATOR_LIKE
from workbook.proofread.readers import read

_PLACEHOLDER = re.compile(r"<<([^<>$\n]+)>>")
_LETTER = rf"(?:\\(?:{'|'.join(GREEK)})(?![a-z])|[^\W\d_])"
_SPACE = r"(?:\s|\\[,;:! ])*"
_AFTER_WORDS = re.compile(r"\\text\w*\{[^{}]*\}$")
_AFTER_COMMAND = re.compile(r"\\([A-Za-z]+)$")
_OPERATORS = {"times", "cdot", "div", "pm", "mp", "exp", *OPERATOR_LIKE}
_BEFORE_RAISING = re.compile(rf"{_SPACE}(?:[\^²³']|!(?!=))")
_BEFORE_DIGIT = re.compile(r"\s*(?:\d|\\d?frac)")
_BEFORE_LETTER = re.compile(rf"\s*{_LETTER}")
_NEARBY = 80


class Filled(Frozen):
    """`swaps` has, for each placeholder, where it starts and ends in the template and then in `text`."""

    text: str
    swaps: tuple[tuple[int, int, int, int], ...] = ()

    def origin(self, position: int, *, closing: bool = False) -> int:
        """Returns the place in the template of a place in the text."""
        for start, end, filled_start, filled_end in reversed(self.swaps):
            if position >= filled_end:
                return end + position - filled_end
            if position >= filled_start + closing:
                return end if closing else start
        return position


def fill_in(template: str, write: Callable[[str], Expr]) -> Filled:
    """`write` gives the value of what stands in a placeholder."""
    text, swaps, position = "", [], 0
    for found, maths in _placeholders(template):
        with errors_in(f"`{found[0][:80]}`"):
            value = write(found[1])
        text += template[position : found.start()]
        if maths is None:
            shown = _in_prose(value, text)
        else:
            before = text[-_NEARBY:] if template[maths[0] : found.start()].strip() else ""
            shown = _in_maths(value, before, template[found.end() : maths[1]])
        swaps.append((found.start(), found.end(), len(text), len(text) + len(shown)))
        text, position = text + shown, found.end()
    return Filled(text + template[position:], tuple(swaps))


def placeholders_in(template: str) -> list[str]:
    return _PLACEHOLDER.findall(template)


@lru_cache(maxsize=1024)
def _placeholders(template: str) -> tuple[tuple[re.Match[str], tuple[int, int] | None], ...]:
    """Returns each placeholder, and the formula that it stands in, if any."""
    regions = read(_PLACEHOLDER.sub(lambda found: "x" * len(found[0]), template), ".md").regions
    spans = [(region.start, region.end) for region in regions if region.opens < region.start]
    return tuple(
        (found, next((span for span in spans if span[0] <= found.start() < span[1]), None))
        for found in _PLACEHOLDER.finditer(template)
    )


def _in_prose(value: Expr, before: str) -> str:
    if isinstance(value, Number):
        return value.digits
    follows_sign = re.search(r"(?:[+−×·÷]|[\w)$] +[-*/]) *$", before[-_NEARBY:].rpartition("\n")[2])
    return f"$({to_latex(value)})$" if follows_sign and isinstance(value, Neg) else f"${to_latex(value)}$"


def _in_maths(value: Expr, before: str, after: str) -> str:
    latex, before = to_latex(value), re.sub(r"(?:\s|(?<!\\)\\[,;:! ])+$", "", before)
    word = command[1] if (command := _AFTER_COMMAND.search(before)) else None
    if before.endswith(("^", "_")) or word in ("sqrt", "frac"):
        return f"{{{latex}}}"
    if isinstance(value, Tuple | Matrix):
        return latex
    is_negative = isinstance(value, Neg)
    size = value.inner if isinstance(value, Neg) else value
    follows_sign = before.endswith(("+", "-", "−"))
    follows_operator = word in _OPERATORS or before.endswith(("*", "/", "×", "·", "÷"))
    ends_factor = before[-1:].isalnum() or (before.endswith((")", "]", "}")) and not _AFTER_WORDS.search(before))
    follows_factor = word in GREEK if word else ends_factor
    is_raised = _BEFORE_RAISING.match(after) and not isinstance(value, Number)
    if (
        follows_factor
        or is_raised
        or _BEFORE_DIGIT.match(after)
        or (is_negative and (follows_sign or follows_operator))
    ):
        return f"({latex})" if isinstance(size, Number) else rf"\left({latex}\right)"
    if size == Number("1") and not follows_operator and _BEFORE_LETTER.match(after):
        return "-" if is_negative else " " * bool(word)
    return latex
