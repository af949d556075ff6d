"""The ways in which a number comes to be mistyped."""

from collections.abc import Iterable, Iterator
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from math import log2

from workbook.maths.values import Exact

ONE_DIGIT, POINT = "one digit differs", "the decimal point looks misplaced"
COPIED = "it looks copied from another value nearby"
LOST_SIGN, STRAY_SIGN = "a sign looks lost", "a minus sign does not belong"
_DIGITS = "0123456789"
_LONGEST = 20


def figures(text: str) -> int:
    return len(text.replace(".", "").strip("-0"))


@lru_cache(maxsize=64)
def typos(written: str) -> dict[str, tuple[float, str]]:
    """Returns each unsigned numeral that may have been meant, with the cost and the cause of that slip."""
    if len(written) > _LONGEST or not written.replace(".", "", 1).isdigit():
        return {}
    # The cheapest way to a numeral comes last, and so is the one that is kept.
    ways = sorted(_typos(written), key=lambda way: -way[1])
    return {meant: (cost, cause) for meant, cost, cause in ways if meant != written and _is_numeral(meant)}


def _typos(written: str) -> Iterator[tuple[str, float, str]]:
    anywhere = log2(len(written.replace(".", "").lstrip("0")) or 1)
    for place, digit in enumerate(written):
        head, tail = written[:place], written[place + 1 :]
        if digit != ".":
            for other in _DIGITS:
                is_next = abs(int(other) - int(digit)) == 1
                yield head + other + tail, anywhere + (3.5 if is_next else 5), ONE_DIGIT
            yield head + tail, anywhere + 7, "it has a digit too many"
            if tail[:1].isdigit():
                yield head + tail[0] + digit + tail[1:], anywhere + 3, "two digits look swapped"
    for place in range(len(written) + 1):
        yield from ((written[:place] + new + written[place:], anywhere + 4, "a digit looks lost") for new in _DIGITS)
    for shift in (-3, -2, -1, 1, 2, 3):
        yield f"{Decimal(written).scaleb(shift):f}", 3 + abs(shift) / 2, POINT


def _is_numeral(text: str) -> bool:
    return text[-1:].isdigit() and not (text[0] == "0" and text[1:2].isdigit())


def likely_cause(written: str, expected: str, seen: Iterable[Exact] = ()) -> str | None:
    """Compares two numerals in calculator syntax. `seen` are the values printed nearby."""
    size, meant = written.lstrip("-"), expected.lstrip("-")
    if size == meant:
        return LOST_SIGN if expected.startswith("-") else STRAY_SIGN
    same_sign = written.startswith("-") == expected.startswith("-")
    _, cause = typos(size).get(meant, (0, "")) if same_sign else (0, "")
    if "swapped" not in cause and typos(size) and figures(size) > 1 and Fraction(written) in seen:
        return COPIED
    return cause if cause and (cause != ONE_DIGIT or len(meant) > 1) else None
