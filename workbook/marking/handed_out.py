"""Tells from their answers which of several papers each student was given, or that this cannot be told.

No folder knows which of its builds was printed, and a code may have been copied from a later one. But an answer that is
right on one paper, and on no other, is seldom so by chance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from decimal import Decimal
from itertools import permutations

from workbook.frozen import Frozen
from workbook.marking.marker import Submission
from workbook.marking.marks import MarkedStudent

# What an answer that cannot be guessed weighs, and so the lead that settles a paper. A letter or a digit weighs 1.
_CLEAR = 4
_FEWEST_TRIED, _BY_CHANCE = 3, 0.1
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Trial(Frozen, eq=False):
    """A row, marked against one of the papers that it may answer."""

    submission: Submission
    marked: MarkedStudent


def papers_given(rows: Sequence[Sequence[Trial]]) -> list[Trial | None]:
    """Returns the trial of each row that beats all its others, if one does.

    A row's own answers settle it where they are clear. Otherwise it goes with the table, if no row is clearly against.
    """
    leads = {pair: _support(*pair) - _support(*pair[::-1]) for trials in rows for pair in permutations(trials, 2)}
    table, contested = Counter[tuple[int, int]](), set()
    for pair, lead in leads.items():
        table[_editions(*pair)] += lead
        if lead <= -_CLEAR:
            contested.add(_editions(*pair))

    def beats(one: Trial, other: Trial) -> bool:
        editions = _editions(one, other)
        if editions in contested:
            # In a table that mixes editions, one answer could be a coincidence.
            return leads[one, other] >= (_CLEAR if table[editions] >= _CLEAR else 2 * _CLEAR)
        is_immaterial = table[editions] >= 0 and editions[0] > editions[1] and _points(one) == _points(other)
        return table[editions] >= _CLEAR or is_immaterial

    chosen = [
        next((one for one in trials if all(beats(one, other) for other in trials if other is not one)), None)
        for trials in rows
    ]
    # A lone paper with no name fits any row, such as one with a misspelt name from a class that had its own papers.
    is_a_class = any(one and not one.submission.edition.is_shared for one in chosen)
    return [
        None if is_a_class and len(trials) == 1 and trials[0].submission.edition.is_shared else one
        for one, trials in zip(chosen, rows, strict=True)
    ]


def right_by_edition(rows: Sequence[Sequence[Trial]]) -> list[tuple[int, int]]:
    """Returns each edition's number, and how many of these rows' answers are right on it."""
    counts = Counter[int]()
    for trials in rows:
        for trial in trials:
            counts[trial.submission.edition.number] += sum(part.verdict == "right" for part in trial.marked.parts)
    return sorted(counts.items())


def misfit(students: Sequence[MarkedStudent]) -> tuple[int, int, int] | None:
    """Counts the papers, the different answers that depend on the draw and those that fit, if next to none does.

    An answer fits if it is right, carried forward or a known mistake. Exercises with fixed numbers fit any draw.
    """
    papers, keys = len({one.variant for one in students}), defaultdict(set)
    parts = [part for one in students for part in one.parts]
    for part in parts:
        keys[part.label].add(part.answer)
    drawn = (part for part in parts if len(keys[part.label]) > 1 or papers == 1)
    telling = [part for part in drawn if part.verdict != "blank" and not part.waits and not _is_guessable(part.answer)]
    fitting = sum(part.verdict not in ("wrong", "partial") or bool(part.mistake) for part in telling)
    # Zeros typed down a column are no attempt at any paper.
    tried = len({(part.label, part.response) for part in telling})
    return (papers, tried, fitting) if tried >= _FEWEST_TRIED and fitting <= tried * _BY_CHANCE else None


def _support(one: Trial, other: Trial) -> int:
    """Weighs what speaks for one paper and not for the other."""
    others, weight = {part.label: part for part in other.marked.parts}, 0
    # Where the instructor mistook the answer, so may most of the class.
    corrected = {label for trial in (one, other) for label in trial.submission.record.get("corrected", ())}
    for part in one.marked.parts:
        if (twin := others.get(part.label)) is None:
            if part.verdict != "blank":
                weight += _CLEAR if part.verdict == "right" else 1
            # A table may leave out an exercise that is marked by hand, so that is no reason to go back an edition.
            elif (
                part.label not in one.submission.row.cells
                and one.submission.edition.number < other.submission.edition.number
            ):
                weight -= _CLEAR
        elif _is_letter(part.answer) and _is_letter(twin.answer) and twin.verdict == "unreadable" != part.verdict:
            # The response quotes an option that only this paper has.
            weight += _CLEAR
        elif part.label in corrected and _is_letter(part.answer):
            continue
        elif part.verdict == "right" != twin.verdict and not _is_rounding(part.answer, twin.answer):
            weight += 1 if _is_guessable(part.answer) else _CLEAR
    return weight


def _is_letter(answer: str) -> bool:
    return len(answer) == 1 and answer.isupper()


def _is_guessable(answer: str) -> bool:
    return len(answer) == 1 or answer.isalpha()


def _is_rounding(one: str, other: str) -> bool:
    """Whether two answers are the same numbers, rounded to different places."""
    if _NUMBER.sub("0", one) != _NUMBER.sub("0", other):
        return False
    pairs = (map(Decimal, pair) for pair in zip(_NUMBER.findall(one), _NUMBER.findall(other), strict=True))
    return all(abs(a - b) <= max(_half_unit(a), _half_unit(b)) for a, b in pairs)


def _half_unit(number: Decimal) -> Decimal:
    return Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)


def _editions(one: Trial, other: Trial) -> tuple[int, int]:
    return one.submission.edition.number, other.submission.edition.number


def _points(trial: Trial) -> list[object]:
    return [(part.label, part.verdict, part.points) for part in trial.marked.parts]
