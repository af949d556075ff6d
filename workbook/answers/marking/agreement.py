"""Decides whether a response agrees with an answer: words alike, numbers within tolerance, formulas by the judge."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import compress

from workbook.answers.grid import Entry, Grid, numbers_of, places_of, tree_of, value_of
from workbook.answers.handler import Asked
from workbook.answers.marking.formulas import is_same_formula
from workbook.exercise.tolerance import places_held, windows
from workbook.maths.expr import Expr, variables_of
from workbook.maths.rounding import as_printed, is_huge, places_to_show

# No tolerance is this wide, short of scientific notation.
_FAR = 1


def agrees(response: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction]) -> bool:
    """Raises Undecidable when the response cannot be judged."""
    return all(_each_agrees(response, answers, asked, slack))


def share_of_entries(response: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction]) -> Fraction:
    """Returns the share of the entries that are right, unless those are all zeros, which anyone may guess."""
    right = list(compress(response.entries, _each_agrees(response, answers, asked, slack)))
    return Fraction(0 if all(map(_is_zero, right)) else len(right), len(response.entries))


def _each_agrees(response: Grid, answers: Sequence[Grid], asked: Asked, slack: Sequence[Fraction]) -> Iterator[bool]:
    fitting = [answer.entries for answer in answers if response.fits(answer) and answer.is_words == response.is_words]
    for index, (entry, *twins) in enumerate(zip(response.entries, *fitting, strict=True)):
        yield bool(twins) and _entry_agrees(entry, twins, asked, slack[index] if slack else 0)


def _is_zero(entry: Entry) -> bool:
    return not isinstance(entry, str) and not variables_of(tree_of(entry)) and not value_of(entry)


def is_cut_short(response: Grid, asked: Asked) -> bool:
    """Whether the response is the key's answer, rounded to fewer places than were asked for."""
    key, places = asked.key, asked.places
    if not response.fits(key) or any(grid.is_words or grid.is_formula for grid in (response, key)):
        return False
    written = max(map(places_of, response.entries))
    pairs = zip(numbers_of(response), numbers_of(key), strict=True)
    if asked.keeps_small:
        places = max(places_to_show(value, places) for value in numbers_of(key))
    return 0 < written < places and all(given == as_printed(value, written) for given, value in pairs)


def _entry_agrees(entry: Entry, twins: Sequence[Entry], asked: Asked, slack: Fraction | int) -> bool:
    places = asked.places
    if isinstance(entry, str) or entry in twins:
        return entry in twins
    answers = [twin for twin in twins if not isinstance(twin, str)]
    if any(isinstance(side, Expr) and variables_of(side) for side in (entry, *answers)):
        return any(is_same_formula(tree_of(entry), tree_of(answer), places, asked.scope) for answer in answers)
    given, values = value_of(entry), [value_of(answer) for answer in answers]
    if given in values:
        return True
    if all(abs(given - value) > _FAR + slack and not is_huge(value) for value in values):
        return False
    if asked.keeps_small:
        places = places_to_show(values[0], places)
    return any(
        window.admits(given, slack) for window in windows(values, places if slack else places_held(values, places))
    )
