"""The `variables` key of the kinds that take a function of several variables."""

from collections.abc import Sized
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import key
from workbook.maths.expr import Name
from workbook.maths.notation.plain import to_plain


def variables_key() -> Any:
    return key(_read_variables, "The variables, in order. By default, those of `f`, sorted.", None)


@readers.reads(readers.ListOf(readers.name, limits.VARIABLES))
def _read_variables(raw: object) -> tuple[Name, ...]:
    variables = readers.list_of(readers.name, limits.VARIABLES)(raw)
    if repeated := [name for name in variables if variables.count(name) > 1]:
        raise InputError(f"{to_plain(repeated[0])} is named twice. Name each variable once.")
    return variables


def usual_variables(count: int) -> tuple[Name, ...]:
    return tuple(map(Name, "xyz"[:count]) if count <= 3 else map(Name("x").at, range(1, count + 1)))


def require_one_each(key_name: str, point: Sized, variables: tuple[Name, ...]) -> None:
    if len(point) != len(variables):
        names = ", ".join(map(to_plain, variables))
        raise InputError(f"`{key_name}` needs one number for each variable ({names}), but has {len(point)}.")
