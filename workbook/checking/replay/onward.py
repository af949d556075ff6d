"""Reruns a calculation onward from a book's own slips, so that one slip gives one finding."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from workbook.checking.replay.printed import Printed, Values
from workbook.errors import InputError
from workbook.exercise.calculation import Run, is_numeric
from workbook.exercise.lines import Address, Given, address_of
from workbook.maths.expr import Expr
from workbook.maths.failures import Undecidable
from workbook.maths.values import Array


def followed(run: Run, table: Sequence[Printed]) -> Values:
    """Returns what each printed value comes to when the book's slips before it are taken as they are printed."""
    within: dict[Address, list[Printed]] = {}
    for value in sorted(table, key=lambda printed: printed.address):
        for length in range(1, len(value.address) + 1):
            within.setdefault(value.address[:length], []).append(value)
    reached: dict[Address, Any] = {}
    # A slip can lead out of a domain, and then nothing follows from it.
    with suppress(Undecidable, InputError):
        for result in run:
            own = result.value
            entries = own.entries if isinstance(own, Array) else own if isinstance(own, list) else [own]
            printed = [] if isinstance(result.line, Given) else within.get(address_of(result.line) or (), [])
            if len(printed) == len(entries):
                reached.update(zip((value.address for value in printed), entries, strict=True))
                run.replace(_shaped_like(own, list(map(_adopted, printed, entries))))
    return reached


def _adopted(printed: Printed, entry: Any) -> Any:
    theirs = printed.content if isinstance(entry, Expr) or not is_numeric(entry) else printed.value
    return entry if theirs is None or printed.agrees(entry) is not False else theirs


def _shaped_like(model: object, entries: list[Any]) -> Any:
    if isinstance(model, Array):
        rest = iter(entries)
        return model.map(lambda _: next(rest))
    return entries if isinstance(model, list) else entries[0]
