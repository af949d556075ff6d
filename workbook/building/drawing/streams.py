"""Names the stream of random numbers behind each drawn exercise. Its wording plays no part in the name."""

import json
from collections.abc import Collection, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import count
from typing import Any

import msgspec

from workbook.building.drawing.option_order import options_of, renumbered
from workbook.building.spec.entry import Entry
from workbook.exercise.keys import as_given, describe, is_drawn, left_out

# What answers.json holds of an exercise in the instructor's words: its `kind`, its `keys`, its stream's `name` and,
# once its options have been listed in another order, the numbers that they are shuffled from as `options`.
Stream = Mapping[str, Any]


def identity_of(entry: Entry) -> str:
    """Returns an exercise's kind and keys, without its wording. Exercises that share these are twins."""
    return _identity(entry.kind.name, without(_keys_of(entry), entry.wording))


def name_streams(entries: Sequence[Entry], known: Sequence[Stream] = ()) -> dict[int, Stream]:
    """Returns the streams by the exercise's place. One that is `known` keeps its name wherever it has moved."""
    before, streams = _recognised(entries, known), dict[int, Stream]()
    taken = {stream["name"] for stream in before.values()}
    for place, entry in enumerate(entries):
        if not entry.is_drawn:
            continue
        keys, identity, numbers = _keys_of(entry), identity_of(entry), []
        if old := before.get(place):
            name, numbers = old["name"], renumbered(old.get("options"), options_of(old["keys"]), options_of(keys))
        else:
            name = next(name for twin in count() if (name := f"{twin} {identity}") not in taken)
            taken.add(name)
        streams[place] = {"kind": entry.kind.name, "keys": keys, "name": name} | (
            {"options": numbers} if numbers else {}
        )
    return streams


def streams_of_first_release(entries: Sequence[Entry], exercises: Sequence[Mapping[str, Any]]) -> list[Stream]:
    """Returns the streams of an answers.json that lists none. Their names had the wording in them."""
    drawn = {entry.kind.name: entry for entry in entries if entry.wording and entry.is_drawn}
    streams, identities = list[Stream](), list[str]()
    for exercise in exercises:
        if (entry := drawn.get(str(exercise.get("kind")))) and isinstance(given := exercise.get("given"), dict):
            fixed = describe(type(entry.asked)).keys() - set(left_out(entry.asked))
            keys = {name: value for name, value in given.items() if name in fixed} | _optional(entry)
            identity = _identity(entry.kind.name, keys)
            streams.append({"kind": entry.kind.name, "keys": keys, "name": f"{identities.count(identity)} {identity}"})
            identities.append(identity)
    return streams


def without(value: Any, names: Collection[str]) -> Any:
    """Returns JSON without these keys, at any depth."""
    if isinstance(value, Mapping):
        return {name: without(item, names) for name, item in value.items() if name not in names}
    return [without(item, names) for item in value] if isinstance(value, list) else value


def _recognised(entries: Sequence[Entry], known: Sequence[Stream]) -> dict[int, Stream]:
    """Pairs exercises with known streams: first the unchanged ones, and then the edited ones, the likest first."""
    keys = {place: _keys_of(entry) for place, entry in enumerate(entries) if entry.is_drawn and entry.wording}
    found, free = dict[int, Stream](), dict(enumerate(known))
    for place in keys:
        if (same := next((index for index in free if free[index]["keys"] == keys[place]), None)) is not None:
            found[place] = free.pop(same)
    edits = [
        (-SequenceMatcher(None, _words(keys[place]), _words(stream["keys"])).ratio(), place, index)
        for place in keys.keys() - found.keys()
        for index, stream in free.items()
        if _may_be_edited_from(entries[place], keys[place], stream)
    ]
    for _, place, index in sorted(edits):
        if place not in found and index in free:
            found[place] = free.pop(index)
    return found


def _may_be_edited_from(entry: Entry, keys: Mapping[str, object], stream: Stream) -> bool:
    before, wording = stream["keys"], entry.wording
    is_reworded: bool = without(before, wording) == without(keys, wording)
    return entry.kind.name == stream["kind"] and (is_reworded or keys.get("prompt") == before.get("prompt"))


def _words(keys: object) -> list[str]:
    return json.dumps(keys, sort_keys=True).replace("\\u", " ").split()


def _identity(kind: str, keys: object) -> str:
    return json.dumps([kind, keys], sort_keys=True)


def _keys_of(entry: Entry) -> dict[str, object]:
    ranges = json.loads(msgspec.json.encode(entry.ranges, enc_hook=str)) if entry.ranges else {}
    return as_given(entry.asked, steering=True) | _optional(entry) | ranges


def _optional(entry: Entry) -> dict[str, str]:
    """Returns the optional keys that are to be drawn. They are in no `given`, yet make another exercise."""
    declared = describe(type(entry.asked))
    return {name: "drawn" for name in left_out(entry.asked) if not is_drawn(declared[name][1])}
