"""Finds the numbers of a worked exercise that an instructor can name, and where in its calculation each comes from."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache
from typing import Any

from workbook.errors import InputError
from workbook.exercise.answer_types import WeightsAnswer
from workbook.exercise.attempts import numbers_in
from workbook.exercise.calculation import Result, is_numeric
from workbook.exercise.keys import as_given
from workbook.exercise.lines import Found, Given, Line, address_of, part_name
from workbook.exercise.steps import Solution
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.values import Array, Value, entries_of, matrix, vector
from workbook.topics.own.notation import vocabulary_of

# The value that each line came to, by `line_key`.
Sent = Mapping[Hashable, Any]


class Source(Frozen):
    """A named quantity: a key's `value`, or else what the `line` at `place` comes to, or one `entry` of that.

    `value` is the right one, and `lead` is how the key prints its name.
    """

    value: Value
    lead: Name | None = None
    line: Hashable = None
    place: int = -1
    entry: int | None = None

    def after(self, sent: Sent) -> Value:
        """Returns its value in a run, which may have gone on from a student's answers."""
        if self.line is None:
            return self.value
        if (value := as_value(sent.get(self.line))) is None or len(entries_of(value)) <= (self.entry or 0):
            raise Undecidable("an earlier answer does not give this value")
        return value if self.entry is None else entries_of(value)[self.entry]


def line_key(line: Given | Line | Found) -> Hashable:
    return line.name, line.lead, None if isinstance(line, Given) else address_of(line)


def quantities_of(given: Any, results: Sequence[Result], solution: Solution) -> dict[str, Source]:
    """Returns them by the name to type. An answer's name outranks a printed letter, and that outranks a key."""
    found = {text: Source(value) for text, raw in given_values(given).items() if (value := as_value(raw)) is not None}
    printed = printed_names(solution)
    types = {part.name: part.type for part in solution.parts}
    letters: dict[str, list[Source]] = {}
    answers: dict[str, Source] = {}
    for place, result in enumerate(results):
        if (value := as_value(result.value)) is None:
            continue
        line, lead = result.line, result.lead if result.lead in printed else None
        source = Source(value, lead if isinstance(lead, Name) else None, line_key(line), place)
        if source.lead:
            letters.setdefault(as_typed(source.lead), []).append(source)
        if isinstance(line, Given) or not (name := part_name(replace(line, asked=line.asked or True))):
            continue
        answers[name] = source
        for entry, (coordinate, shown) in enumerate((line.entries or {}).items()):
            answers[to_calculator(coordinate)] = _entry(source, entry, shown)
        if isinstance(form := types.get(name), WeightsAnswer) and source.lead and not line.entries:
            answers |= _weights(name, source, source.lead, first=0 if form.intercept else 1)
    for text, sources in letters.items():
        # A letter that takes several values, as a step's gradient may, names none of them.
        if len(parts := [source for source in sources if part_name(results[source.place].line)]) == 1:
            found[text] = parts[0]
        elif all(entries_of(source.value) == entries_of(sources[0].value) for source in sources):
            found[text] = sources[0]
    found |= answers
    texts = {name_of(text): text for text in found}
    return {text: found[text] for name, text in texts.items() if name}


def as_typed(name: Name) -> str:
    """Prefers y_hat to \\hat{y}, whose backslash TOML's double quotes would take."""
    plain = f"{name.text}_{name.accent}"
    return plain if name.accent and name_of(plain) == name else to_calculator(name)


def given_values(given: Any) -> dict[str, Any]:
    """Returns the keys, with each entry of a table such as `matrices` under its own name."""
    values: dict[str, Any] = {}
    # An order of options would tell which is right.
    for name in (name for name in as_given(given) if name != "order"):
        value = getattr(given, name)
        table = value if isinstance(value, Mapping) else {name: value}
        values |= {text if isinstance(text, str) else to_calculator(text): item for text, item in table.items()}
    return values


def printed_names(solution: Solution) -> set[Name]:
    names = {name for chain in solution.chains() for side in chain.sides for name in side.names()}
    return names | {replace(name, sub=None) for name in names}


@lru_cache(maxsize=4096)
def name_of(text: str) -> Name | None:
    """Returns None for a name that a formula cannot have."""
    with suppress(InputError):
        name, parameters = vocabulary_of([text]).head(text)
        return None if parameters else name
    return None


def as_value(raw: Any) -> Value | None:
    """Returns None for a word, a formula in letters, or anything else that is no number, vector or matrix."""
    value: Value | None = None
    if is_numeric(raw):
        value = raw
    elif isinstance(raw, Decimal):
        [value] = numbers_in(raw)
    elif isinstance(raw, Expr) and not variables_of(raw):
        with suppress(Undecidable):
            value = compute(raw)
    elif isinstance(raw, list | tuple) and raw:
        rows = [entries_of(item) if (item := as_value(one)) is not None else [] for one in raw]
        if rows[0] and all(len(row) == len(rows[0]) for row in rows):
            value = matrix(rows) if len(rows[0]) > 1 else vector(row[0] for row in rows)
    return value.entries[0] if isinstance(value, Array) and len(value.entries) == 1 else value


def _weights(name: str, source: Source, lead: Name, first: int) -> Iterator[tuple[str, Source]]:
    """A model's weights are counted as the sheet counts them, with the intercept as number 0."""
    for letter in dict.fromkeys((name, to_calculator(lead))):
        yield letter, source
        for entry in range(len(entries_of(source.value))):
            yield f"{letter}_{entry + first}", _entry(source, entry, lead.at(entry + first))


def _entry(source: Source, entry: int, lead: Name) -> Source:
    return replace(source, value=entries_of(source.value)[entry], lead=lead, entry=entry)
