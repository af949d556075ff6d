"""Reads the ranges that a spec gives in place of values. They are written as `custom`'s values are."""

from collections.abc import Mapping
from typing import Any

from workbook.errors import InputError, errors_in, suggestion
from workbook.exercise.keys import describe

# By key: a range, or a table of names that has ranges among its values.
Ranges = Mapping[str, Any]
# The instructor's own questions draw this table themselves.
_OWN = "values"


def take_ranges(table: dict[str, object]) -> Ranges:
    """Takes the ranges out of an exercise's table, so that its kind finds those keys left out."""
    return {name: _read(name, table.pop(name)) for name in list(table) if name != _OWN and _has_range(table[name])}


def require_numeric(ranges: Ranges, keys: type) -> None:
    declared = describe(keys)
    for name, recipe in ranges.items():
        if name not in declared:
            raise InputError(f"there is no key `{name}`. {suggestion(name, list(declared))}")
        wanted = declared[name][0].read.wanted
        if "number" not in wanted and not ("table" in wanted and isinstance(recipe, Mapping)):
            raise InputError(f"`{name}` takes {wanted}, and no range. To vary it, put two exercises in one `pool`.")


def _is_range(raw: object) -> bool:
    return isinstance(raw, Mapping) and not raw.keys().isdisjoint(("from", "to", "one_of"))


def _has_range(raw: object) -> bool:
    return _is_range(raw) or (isinstance(raw, Mapping) and any(map(_is_range, raw.values())))


def _read(name: str, raw: Any) -> object:
    from workbook.topics.own.values import read_values

    if _is_range(raw):
        return read_values({name: raw})[name]
    with errors_in(f"`{name}`"):
        return {inner: _read(inner, item) if _is_range(item) else item for inner, item in raw.items()}
