"""Guesses how a wrong number came to be written."""

from collections.abc import Iterable
from fractions import Fraction

from workbook.maths.values import Exact


def likely_cause(written: str, expected: str, seen: Iterable[Exact] = ()) -> str | None:
    """Compares two numerals in calculator syntax. `seen` are the values printed nearby."""
    if written.lstrip("-") == expected.lstrip("-"):
        return "a sign looks lost" if expected.startswith("-") else "the minus sign does not belong"
    if not all(text.lstrip("-").replace(".", "", 1).isdigit() for text in (written, expected)):
        return None
    differing = [place for place, pair in enumerate(zip(written, expected, strict=False)) if pair[0] != pair[1]]
    same_length = len(written) == len(expected)
    if (
        same_length
        and len(differing) == 2
        and sorted(written) == sorted(expected)
        and "." not in {written[place] for place in differing}
    ):
        return "two digits look swapped"
    if len(_figures(written)) > 1 and Fraction(written) in seen:
        return "it looks copied from another value nearby"
    if _figures(written) == _figures(expected):
        return "the decimal point looks misplaced"
    return "one digit differs" if same_length and len(differing) == 1 and len(_figures(expected)) > 1 else None


def _figures(text: str) -> str:
    return text.replace(".", "").strip("-0")
