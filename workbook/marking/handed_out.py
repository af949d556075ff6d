"""Tells from their answers which of several papers each student was given, or that this cannot be told.

No folder knows which of its builds was printed, and a code may have been copied from a later one. But an answer that is
right on one paper, and on no other, is seldom so by chance.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import permutations

from workbook.frozen import Frozen
from workbook.marking.marker import Script
from workbook.marking.marks import MarkedStudent

# What an answer that cannot be guessed weighs, and so the lead that settles a paper. A letter or a digit weighs 1.
_CLEAR = 4
_NUMBER = re.compile(r"\d+(?:\.\d+)?")


class Trial(Frozen, eq=False):
    """A row, marked against one of the papers that it may answer."""

    script: Script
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
    is_a_class = any(one and not one.script.edition.is_shared for one in chosen)
    return [
        None if is_a_class and len(trials) == 1 and trials[0].script.edition.is_shared else one
        for one, trials in zip(chosen, rows, strict=True)
    ]


def right_by_edition(rows: Sequence[Sequence[Trial]]) -> Iterator[tuple[int, int]]:
    """Yields each edition's number, and how many of these rows' answers are right on it."""
    counts = Counter[int]()
    for trials in rows:
        for trial in trials:
            counts[trial.script.edition.number] += sum(part.verdict == "right" for part in trial.marked.parts)
    yield from sorted(counts.items())


def _support(one: Trial, other: Trial) -> int:
    """Weighs what speaks for one paper and not for the other."""
    others, weight = {part.label: part for part in other.marked.parts}, 0
    for part in one.marked.parts:
        if (twin := others.get(part.label)) is None:
            if part.verdict != "blank":
                weight += _CLEAR if part.verdict == "right" else 1
            elif part.label not in one.script.row.cells:
                weight -= _CLEAR
        elif part.verdict == "right" != twin.verdict and not _is_rounding(part.answer, twin.answer):
            weight += 1 if len(part.answer) == 1 or part.answer.isalpha() else _CLEAR
    return weight


def _is_rounding(one: str, other: str) -> bool:
    """A paper that only asks for fewer places accepts more, and is no likelier for that."""
    if _NUMBER.sub("0", one) != _NUMBER.sub("0", other):
        return False
    pairs = (map(Decimal, pair) for pair in zip(_NUMBER.findall(one), _NUMBER.findall(other), strict=True))
    return all(abs(a - b) <= max(_half_unit(a), _half_unit(b)) for a, b in pairs)


def _half_unit(number: Decimal) -> Decimal:
    return Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)


def _editions(one: Trial, other: Trial) -> tuple[int, int]:
    return one.script.edition.number, other.script.edition.number


def _points(trial: Trial) -> list[object]:
    return [(part.label, part.verdict, part.points) for part in trial.marked.parts]
