"""Every right one of a question's options. A grid holds their letters as one word, in order: `A, C`."""

import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from string import ascii_uppercase

from workbook import limits
from workbook.answers.grid import Grid, grid_of
from workbook.answers.handler import Asked, Handler, Reading, Unreadable
from workbook.answers.option import chosen
from workbook.answers.quiz.gaps import Gaps, InQuiz
from workbook.exercise.answer_types import Answer, TicksAnswer
from workbook.render.quiz.view import Ticks

_LEAD_IN = re.compile(r"(?:(?:options?|answers?|choices?|both|only)\b|选项?|答案[是为]?):? ?", re.IGNORECASE)
_AND = r"\band\b|以及|[和与及]"
# A hyphen is not here, because A-C may be a range.
_AROUND_LETTERS = re.compile(rf"{_AND}|\bonly\b|[\s,;、&+/|.。()\[\]{{}}\"']", re.IGNORECASE)
# Forms join the ticked options' own texts with these, and a text may hold them too.
_BETWEEN_TEXTS = re.compile(rf"((?:(?:[\n;；,，、]|{_AND})\s*)+)", re.IGNORECASE)
_MOST_PIECES = 4 * limits.OWN_OPTIONS


class TicksHandler(Handler[TicksAnswer]):
    def read(self, cell: str, asked: Asked) -> Reading:
        from workbook.answers.reading.cells import cleaned

        text, options = cleaned(cell, asked.key), self.type.options
        letters = _AROUND_LETTERS.sub("", _LEAD_IN.sub("", text)).upper()
        are_letters = 0 < len(letters) == len(set(letters) & set(ascii_uppercase[: len(options)]))
        readings = {frozenset(letters)} if are_letters else set()
        # Capitals alone are what the sheet asks for, whatever an option's own text is.
        if not (are_letters and text.isupper()):
            readings |= {_quoted(cell, lambda piece: chosen(cleaned(piece.strip(), asked.key), options))}
        readings.discard(frozenset())
        if len(readings) != 1:
            raise Unreadable
        return Reading(grid_of(written(readings.pop())))

    def share(self, grid: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction] = ()) -> Fraction:
        """Returns the share of the right options that are ticked, less that of the wrong ones. A guess nets 0."""
        ticks, right = ticked(grid), ticked(answers[0])
        wrong = Fraction(len(ticks - right), max(len(self.type.options) - len(right), 1))
        return max(Fraction(len(ticks & right), len(right)) - wrong, Fraction())

    def gaps(self, answers: Sequence[Answer], quiz: InQuiz) -> Gaps:
        letters = ascii_uppercase[: len(self.type.options)]
        right = sorted(map(letters.index, ticked(self.in_gaps(answers[0]))))
        return Gaps(((Ticks(tuple(letters), tuple(right)),),), quiz.decimals)


def _quoted(cell: str, letter_of: Callable[[str], str | None]) -> frozenset[str]:
    """Returns the letters of the options that make up the whole cell, taking the longest first."""
    pieces, letters = _BETWEEN_TEXTS.split(cell.strip().rstrip(";；,，"), _MOST_PIECES), set()
    while pieces:
        for end in range(len(pieces), 0, -2):
            if letter := letter_of("".join(pieces[:end])):
                break
        else:
            return frozenset()
        letters.add(letter)
        pieces = pieces[end + 1 :]
    return frozenset(letters)


def written(letters: Iterable[str]) -> str:
    return ", ".join(sorted(letters))


def ticked(grid: Grid) -> set[str]:
    return set(str(grid.entries[0]).split(", "))
