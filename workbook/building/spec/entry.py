"""One `[[exercise]]` table of a spec."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, TypeVar

from msgspec import field

from workbook import limits
from workbook.building.shaping.keys import Shape
from workbook.building.spec.ranges import Ranges, require_numeric, take_ranges
from workbook.errors import InputError, unencodable
from workbook.exercise import readers
from workbook.exercise.keys import anchored, describe, key, left_out, read_keys
from workbook.exercise.kind import Kind
from workbook.exercise.settings import Settings
from workbook.frozen import Frozen, replace
from workbook.topics import find_kind, kind_names

T = TypeVar("T")


@readers.reads("text")
def heading(raw: object) -> str:
    if len(text := readers.text(raw)) > limits.HEADING_CHARACTERS:
        raise InputError(f"at most {limits.HEADING_CHARACTERS:,} characters are allowed. Shorten the text.")
    return text


_number_of_points = readers.Number(least=0, most=limits.POINTS)
_space = readers.Number(least=0, most=limits.SPACE_CENTIMETRES)


@readers.reads(f"{_number_of_points.wanted}, or a list of them")
def _points(raw: object) -> Fraction | tuple[Fraction, ...]:
    return tuple(map(_number_of_points, raw)) if isinstance(raw, list | tuple) else _number_of_points(raw)


@readers.reads("a table")
def _printed(raw: object) -> Mapping[str, object]:
    if not isinstance(raw, Mapping):
        raise InputError("a table is needed, as in printed.path = [0.9333, 1.4311].")
    return raw


@dataclass(frozen=True, kw_only=True)
class Placing:
    """The keys that say how an exercise appears on the paper. None of them changes its numbers."""

    count: int = key(readers.whole(1, limits.EXERCISES), "How many exercises to make from this table.", 1)
    points: Fraction | tuple[Fraction, ...] | None = key(
        _points, "What it is worth, shared evenly by its parts, or what each part is worth. Default: by its work.", None
    )
    pool: str | None = key(heading, "Neighbours in the same pool share a number, and a paper gets one of them.", None)
    title: str | None = key(heading, "A heading in place of the kind's own.", None)
    space: Fraction | None = key(_space, "Room to work on the sheet, in centimetres. Default: to suit it.", None)
    printed: Mapping[str, object] | None = key(_printed, "What a book prints as the answers. Not used in a key.", None)


class Entry(Frozen):
    """`asked` is the kind's keys, some perhaps still to be drawn, and `place` starts each message about them."""

    place: str
    kind: Kind[Any]
    asked: Any
    settings: Settings
    placing: Placing
    ranges: Ranges = field(default_factory=dict)
    # The default points of its parts, which every paper of a build shares.
    worth: tuple[Fraction, ...] | None = None

    shape: Shape = field(default_factory=Shape)

    @property
    def is_drawn(self) -> bool:
        return bool(self.ranges or left_out(self.asked))

    @property
    def wording(self) -> tuple[str, ...]:
        return self.kind.wording_of(vars(self.asked))


def read_entry(table: Mapping[str, object], settings: Settings, place: str = "", folder: Path = Path()) -> Entry:
    """Reads an exercise, whose own settings override `settings`. Its files are relative to `folder`."""
    rest = dict(table)
    try:
        if not isinstance(name := rest.pop("kind", None), str):
            raise InputError(f'`kind` is needed, as in kind = "derivative". Choose from {", ".join(kind_names())}.')
        kind = find_kind(name)
        place = f"{place} ({kind.name})" if place else kind.name
        placing = take_keys(Placing(), rest)
        settings = take_keys(settings, rest)
        shape = _take_shape(rest, kind)
        ranges = take_ranges(rest)
        asked = anchored(kind.read(rest, (*describe(Placing), *describe(Shape), *describe(Settings))), folder)
        require_numeric(ranges, type(asked))
    except UnicodeEncodeError as error:
        raise unencodable(error).within(place) from None
    except InputError as error:
        raise (error.within(place) if place else error) from None
    if shape != Shape():
        from workbook.building.shaping.kind import Shaped

        kind = Shaped(kind, shape).as_kind()
    return Entry(place, kind, asked, settings, placing, ranges=ranges, shape=shape)


def _take_shape(table: dict[str, object], kind: Kind[Any]) -> Shape:
    """Any of a `custom` question's formulas can be a part, so it is left to follow `ask` itself."""
    is_custom = "custom" in (kind.name, str(table.get("of")).strip().lower())
    own = {"ask": table.pop("ask")} if is_custom and "ask" in table else {}
    shape = take_keys(Shape(), table)
    table |= own
    return shape


def take_keys(defaults: T, table: dict[str, object]) -> T:
    """Takes the keys of a dataclass out of a table, and returns `defaults` with those keys changed."""
    if not (taken := {name: table.pop(name) for name in describe(type(defaults)) if name in table}):
        return defaults
    read = read_keys(type(defaults), taken)
    return replace(defaults, **{name: getattr(read, name) for name in taken})  # type: ignore[type-var]
