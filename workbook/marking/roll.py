"""Finds a marked student by cells that a person may have retyped, or a spreadsheet changed."""

from collections import defaultdict
from collections.abc import Sequence

from workbook.building.students.recipients import is_same_name, plain_name
from workbook.marking.marks import MarkedStudent

Placed = list[tuple[int, MarkedStudent]]


class Roll:
    """The students who are marked, each with their place."""

    def __init__(self, students: Sequence[MarkedStudent]) -> None:
        self._everyone = list(enumerate(students))
        self._by_name: defaultdict[str, Placed] = defaultdict(list)
        for place, one in self._everyone:
            for name in set(map(_plain, _names_of(one))):
                self._by_name[name].append((place, one))

    def fitting(self, name: str, code: str, variant: str) -> Placed:
        """`name` may also be an id or a variant. An empty cell fits anyone."""

        def coded(students: Placed) -> Placed:
            return [pair for pair in students if _fits(variant, pair[1].variant) and _fits(code, pair[1].student_id)]

        return coded(self._called(name)) or self._loosely_named(name, coded(self._everyone), has_id=bool(code))

    def _called(self, name: str) -> Placed:
        if name and "?" not in name:
            return self._by_name[_plain(name)]
        return [(place, one) for place, one in self._everyone if any(_fits(name, known) for known in _names_of(one))]

    def _loosely_named(self, name: str, coded: Placed, *, has_id: bool) -> Placed:
        """A name may be spelt another way. Beside an id it may be shortened or misspelt, unless it is another's."""
        if not has_id or any(plain_name(name) == plain_name(one.student or "") for _, one in self._everyone):
            return [(place, one) for place, one in coded if one.student and plain_name(name) == plain_name(one.student)]
        return [(place, one) for place, one in coded if one.student and is_same_name(name, one.student)]


def _names_of(student: MarkedStudent) -> list[str]:
    return [name for name in (student.student, student.student_id, student.variant) if name]


def _fits(cell: str, known: str | None) -> bool:
    return not cell or (bool(known) and is_saved_from(_plain(cell), _plain(known or "")))


def _plain(text: str) -> str:
    """A spreadsheet drops leading zeros."""
    return " ".join(text.casefold().split()).lstrip("0")


def is_saved_from(saved: str, text: str) -> bool:
    """Whether this is the text, perhaps saved in an encoding that has only `?` for some of its letters."""
    pairs = zip(saved, text, strict=False)
    return len(saved) == len(text) and all(a == b or (a == "?" and not b.isascii()) for a, b in pairs)
