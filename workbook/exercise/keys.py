"""Declares a kind's keys, reads them from a spec, and writes them back as `given`."""

from collections.abc import Mapping
from dataclasses import MISSING, field, fields, is_dataclass
from fractions import Fraction
from functools import lru_cache
from os.path import realpath
from pathlib import Path
from typing import Any, Generic, TypeVar

from workbook.errors import InputError, errors_in, suggestion
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.tokens import tokenize
from workbook.maths.rounding import write_exact

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)


class _Left:
    def __repr__(self) -> str:
        return "DRAWN"

    def __reduce__(self) -> str:
        # Keys come back from workers, and this is told by its identity.
        return "DRAWN"


# The value of a key that was left out and has no default, until a draw fills it.
DRAWN: Any = _Left()


class Reader(Frozen, Generic[T_co]):
    """A key's type and range, as data. Calling it reads a spec's value, or raises InputError."""

    @property
    def wanted(self) -> str:
        """What it takes, such as "a whole number from 1 to 100"."""
        raise NotImplementedError

    def __call__(self, raw: object) -> T_co:
        raise NotImplementedError


class KeyInfo(Frozen):
    read: Reader[object]
    about: str
    steers: bool


def key(read: Reader[T], about: str, default: T | None = DRAWN, *, steers: bool = False) -> Any:
    """Declares a field of a kind's dataclass. A key that `steers` only guides the draw, and is not in `given`."""
    return field(default=default, metadata={"key": KeyInfo(read, about, steers)})


def describe(keys: type) -> Mapping[str, tuple[KeyInfo, object]]:
    """Returns each key's declaration and default."""
    return _described(keys)


@lru_cache(maxsize=256)
def _described(keys: type) -> Mapping[str, tuple[KeyInfo, object]]:
    return {item.name: (item.metadata["key"], item.default) for item in fields(keys) if item.default is not MISSING}


def read_keys(keys: type[T], table: Mapping[str, object], also: tuple[str, ...] = ()) -> T:
    """Reads a spec's table. `also` are keys that the caller has taken out, for suggestions."""
    declared, values = describe(keys), {}
    for name, raw in table.items():
        if name not in declared:
            raise InputError(f"there is no key `{name}`. {suggestion(name, [*declared, *also])}")
        with errors_in(f"`{name}`"):
            values[name] = declared[name][0].read(raw)
    return keys(**values)


def is_drawn(value: object) -> bool:
    return value is DRAWN


def left_out(asked: Any) -> list[str]:
    return [item.name for item in fields(asked) if getattr(asked, item.name) is DRAWN]


def fill(asked: T, **values: object) -> T:
    """Sets those of `values` that were left out. What is given stays as it is."""
    assert is_dataclass(asked) and not isinstance(asked, type)
    return replace(asked, **{name: value for name, value in values.items() if getattr(asked, name) is DRAWN})


def anchored(asked: T, folder: Path) -> T:
    """Makes each path absolute, starting from `folder`, so that `given` names the same file in any spec."""
    assert is_dataclass(asked) and not isinstance(asked, type)
    values = {item.name: getattr(asked, item.name) for item in fields(asked)}
    paths = {name: Path(realpath(folder / value)) for name, value in values.items() if isinstance(value, Path)}
    return replace(asked, **paths) if paths else asked


def as_given(given: Any, *, steering: bool = False) -> dict[str, object]:
    """Writes keys as JSON that reads back to the same keys. With `steering`, those that guide the draw too."""
    return {
        name: write_formula(value) if name == "f" else _stored(value)
        for name, (info, _) in describe(type(given)).items()
        if (value := getattr(given, name)) is not None and value is not DRAWN and (steering or not info.steers)
    }


@lru_cache(maxsize=1024)
def write_formula(f: Expr) -> str:
    """Marks a name such as RSS as one word, which would otherwise be read back as a product."""
    split = (name for name in f.names() if len(name.text) > 1 and len(tokenize(name.text)) > 1)
    return to_calculator(f.substitute({name: replace(name, text=rf"\mathrm{{{name.text}}}") for name in split}))


def _stored(value: object) -> object:
    match value:
        case str() | int():
            return value
        case Fraction() if value.denominator == 1:
            return value.numerator
        case Fraction():
            text = to_calculator(write_exact(value))
            return float(text) if "/" not in text and Fraction(repr(float(text))) == value else text
        case Path():
            return str(value)
        case Expr():
            return to_calculator(value)
        case tuple() | list():
            return [_stored(item) for item in value]
        case Mapping():
            return {_stored(name): _stored(item) for name, item in value.items()}
    return as_given(value) if is_dataclass(value) else value
