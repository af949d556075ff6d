"""Proofreads what an instructor wrote in a spec, and places each slip in the spec's own lines."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import Any

from workbook import limits
from workbook.building.drawing.variants import draw_variants
from workbook.building.shaping.kind import Shaped
from workbook.building.spec.entry import Entry
from workbook.building.spec.load import Spec
from workbook.errors import errors_in
from workbook.exercise.placeholders import Filled
from workbook.exercise.settings import Settings
from workbook.files.toml_places import value_places
from workbook.files.toml_text import read_toml
from workbook.frozen import replace
from workbook.proofread.document import proofread
from workbook.proofread.findings import Finding, Proofread, Unchecked
from workbook.proofread.places import Lines

# A wrong option is false on purpose. The texts of a question that has values are read once those are in them.
_FIXED_TEXTS = {"choice": ("prompt", "right", "explanation"), "open": ("prompt", "answer", "rubric")}
_CHARACTER = re.compile(r"(?P<nothing>\\[ \t]*\n\s*)|\\u\w{4}|\\U\w{8}|\\.|.", re.DOTALL)
_Filling = Callable[[Any, Settings], Iterable[tuple[tuple[str | int, ...], Filled]]]
_MARK = " <!-- workbook: ignore-file -->"


class SpecTexts:
    def __init__(self, text: str) -> None:
        self._text, self._lines = text, Lines(text)
        table, places = read_toml(text), value_places(text)
        self._places = _tables(places)
        fixed = list(_versions(table, places, "instructions"))
        for exercise, inner in zip(_tables(table), self._places, strict=True):
            kind = "" if exercise.get("values") else str(exercise.get("kind")).strip().lower()
            for name in ("intro", *_FIXED_TEXTS.get(kind, ())):
                fixed += _versions(exercise, inner, name)
        self._fixed = [(place, self._read(Filled(words), place)) for words, place in fixed]

    def with_slips_marked(self) -> str:
        """Returns the spec as it can be read: its reader would stop at the first slip."""
        text = self._text
        ends = (self._inside(place)[1] for place, result in self._fixed if result.findings)
        for end in sorted(ends, reverse=True):
            text = text[:end] + _MARK + text[end:]
        return text

    def proofread(self, spec: Spec) -> Proofread:
        results = [result for _, result in self._fixed]
        entries = {entry.place: entry for entry in spec.entries}.values()
        for entry, places in zip(entries, self._places, strict=True):
            has_values = entry.kind.name in _FIXED_TEXTS and entry.asked.values
            if has_values or "custom" in (entry.kind.name, getattr(entry.asked, "of", None)):
                from workbook.topics.own import drawn_texts
                from workbook.topics.own.kinds import custom

                results += self._read_drawn(entry, places, spec, (drawn_texts if has_values else custom).filled_texts)
            if isinstance(shaped := entry.kind.reshaped, Shaped):
                results += self._read_drawn(entry, places, spec, shaped.filled_texts)
        findings = tuple(finding for result in results for finding in result.findings)
        unchecked = tuple(link for result in results for link in result.unchecked)
        return Proofread(findings, sum(result.checked for result in results), unchecked)

    def _read_drawn(self, entry: Entry, places: Mapping[str, Any], spec: Spec, fill: _Filling) -> list[Proofread]:
        """Returns a result for each text: that of the first variant with a slip in it, or else of the first."""
        variants = min(spec.options.variants, limits.OWN_DRAWS_CHECKED) if entry.is_drawn else 1
        results: dict[object, Proofread] = {}
        for row in draw_variants([entry] * entry.placing.count, variants, spec.options.seed or 0).variants:
            with errors_in(entry.place):
                texts = [text for keys in row for text in fill(keys, entry.settings)]
            for address, filled in texts:
                if address not in results or not results[address].findings:
                    result = self._read(filled, reduce(_within, address, places))  # type: ignore[arg-type]
                    results[address] = result if result.findings else results.get(address, result)
        return list(results.values())

    def _inside(self, place: slice) -> tuple[int, int]:
        """Returns where a string starts and ends within its quotes."""
        quoted = self._text[place]
        quotes = 3 if quoted.startswith(("'''", '"""')) else int(quoted.startswith(("'", '"')))
        return place.start + quotes + (quotes == 3 and quoted[3] == "\n"), place.stop - quotes

    def _read(self, filled: Filled, place: slice) -> Proofread:
        result, text = proofread(filled.text, ".md"), self._text
        start, end = self._inside(place)
        has_escapes = text[place.start] == '"'
        escaped = (found.start() for found in _CHARACTER.finditer(text, start, end) if not found["nothing"])
        offsets = [*(escaped if has_escapes else range(start, end)), end]
        starts = [0, *(found.end() for found in re.finditer("\n", filled.text))]

        def located(item: Finding | Unchecked, length: int) -> tuple[int, int, str, str]:
            inner = starts[item.line - 1] + item.column - 1
            first, last = offsets[filled.origin(inner)], offsets[filled.origin(inner + length, closing=True)]
            line, column, source = self._lines.at(first)
            return line, column, text[first:last], source

        findings, unchecked = [], []
        for finding in result.findings:
            line, column, written, source = located(finding, len(finding.written))
            findings.append(replace(finding, line=line, column=column, written=written, source=source))
        for link in result.unchecked:
            line, column, _, _ = located(link, 0)
            unchecked.append(replace(link, line=line, column=column))
        return Proofread(tuple(findings), result.checked, tuple(unchecked))


def _within(places: Any, key: str | int) -> Any:
    """A lone item may be written without its list."""
    return places if isinstance(key, int) and not isinstance(places, list) else places[key]


def _tables(table: Mapping[str, Any]) -> list[Any]:
    items = table.get("exercise", [])
    return [item for item in (items if isinstance(items, list) else [items]) if isinstance(item, dict)]


def _versions(table: Mapping[str, Any], places: Mapping[str, Any], name: str) -> Iterator[tuple[str, slice]]:
    text, place = table.get(name), places.get(name)
    if isinstance(text, list):
        items = zip(text, places[name], strict=True)
        return (pair for one, at in items for pair in _versions({name: one}, {name: at}, name))
    pairs: Any = zip(text.values(), places[name].values(), strict=True) if isinstance(text, dict) else [(text, place)]
    return (pair for pair in pairs if isinstance(pair[0], str) and len(pair[0]) <= limits.MARKDOWN_CHARACTERS)
