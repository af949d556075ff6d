"""One of a question's options, chosen by its letter, by its own text, or by both."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_uppercase

from workbook.answers.grid import grid_of
from workbook.answers.handler import Asked, Handler, Reading, Unreadable
from workbook.answers.quiz.gaps import Gaps, InQuiz, menus
from workbook.exercise.answer_types import Answer, OptionAnswer
from workbook.maths.notation.vocabulary import GREEK

# Each option's text in every language that it has, in the order that they are printed.
Options = Sequence[Sequence[str]]

_LEAD_IN = r"(?:(?:option|answer|choice)\b:? ?|选项?|答案:? ?)?"
_LETTERED = re.compile(rf"{_LEAD_IN}[(\[]?([a-z])(?:[)\]]?[.。]?|(?:[)\].:,、]| -) ?(.+))", re.IGNORECASE)
_EMPHASIS = re.compile(r"(?<!\w)([*_]+)(\S.*?)\1(?!\w)")
# LaTeX commands, and then signs, as a keyboard has them.
_COMMANDS = GREEK | {"le": "≤", "leq": "≤", "ge": "≥", "geq": "≥", "ne": "≠", "neq": "≠", "infty": "∞"}
_COMMANDS |= {"times": "×", "cdot": "·", "left": "", "right": ""}
_SIGNS = str.maketrans({"−": "-", "≤": "<=", "≥": ">=", "≠": "!="})
_FRACTION = re.compile(r"(?<![\w^])\\[dt]?frac\{(\w+)\}\{(\d+|\w)\}(?!\s*[\w^(\\])")


class OptionHandler(Handler[OptionAnswer]):
    def read(self, cell: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import cleaned

        if letter := chosen(cleaned(cell, asked.key), self.type.options):
            return Reading(grid_of(letter))
        raise Unreadable

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        return menus(self.in_gaps(answers[0]), ascii_uppercase[: len(self.type.options)], quiz)


def chosen(text: str, options: Options) -> str | None:
    """Returns the option's letter, or None unless exactly one option can be meant."""
    meant = _with_text(text, options)
    if (found := _LETTERED.fullmatch(text)) and (letter := found[1].upper()) in ascii_uppercase[: len(options)]:
        if text == letter:
            return letter
        if not found[2] or letter in _with_text(found[2], options):
            meant.add(letter)
    return meant.pop() if len(meant) == 1 else None


def _with_text(text: str, options: Options) -> set[str]:
    """Returns the letters of the options with this text. Capitals count only if they tell options apart."""
    for fold in (str, str.casefold):
        lettered = zip(ascii_uppercase, options, strict=False)
        if found := {letter for letter, texts in lettered if fold(_bare(text)) in (fold(_bare(one)) for one in texts)}:
            return found
    return set()


def _bare(text: str) -> str:
    raised = re.sub("[⁰¹²³⁴-⁹⁻]+", r"^\g<0>", text)
    plain = _FRACTION.sub(r"\1/\2", _EMPHASIS.sub(r"\2", unicodedata.normalize("NFKC", raised)))
    plain = re.sub(r"\\([A-Za-z]+)", lambda found: _COMMANDS.get(found[1], found[0]), plain).translate(_SIGNS)
    return re.sub(r"[$`]|(?<!\d)\s+|\s+(?!\d)", "", plain).rstrip(".。")
