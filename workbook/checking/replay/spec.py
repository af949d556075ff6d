"""Reports the slips in a spec: in its own texts, and `printed` values that match under neither rounding mode."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from workbook.building.spec.entry import Entry
from workbook.building.spec.load import Source, read_spec
from workbook.checking.replay.onward import followed
from workbook.checking.replay.own_texts import SpecTexts
from workbook.checking.replay.printed import Printed, Values, at_own_scale, by_address, read_answer, read_printed
from workbook.errors import InputError, WorkbookError, errors_in
from workbook.exercise.answer_types import DirectionAnswer
from workbook.exercise.calculation import answers_of
from workbook.exercise.keys import left_out
from workbook.exercise.lines import Address, Given, address_of
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer
from workbook.files.toml_places import value_places
from workbook.frozen import Frozen, replace
from workbook.maths.failures import Undecidable
from workbook.proofread.blame.digits import likely_cause
from workbook.proofread.findings import Finding, Proofread, Unchecked
from workbook.proofread.ignores import IGNORED, ignored_spans, overlaps
from workbook.proofread.places import Lines
from workbook.render.text.plain_words import worded

_MOST_CARRIED_RUNS = 4


class _Slip(Frozen):
    printed: Printed
    rule: str
    expected: str
    message: str
    cause: str | None = None


def replay(path: Path, text: str) -> Proofread:
    """Raises InputError for a spec that cannot be read or worked."""
    with errors_in(str(path)):
        own = SpecTexts(text)
    spec = read_spec(Source(path, own.with_slips_marked(), {}))
    writing = own.proofread(spec)
    entries = {entry.place: entry for entry in spec.entries}.values()
    tables, ignored, lines = value_places(text)["exercise"], ignored_spans(text), Lines(text)
    findings, unchecked, checked = list(writing.findings), list(writing.unchecked), writing.checked
    for entry, places in zip(entries, tables if isinstance(tables, list) else [tables], strict=True):
        if not entry.placing.printed:
            continue
        with errors_in(entry.place):
            table, slips, undecided = _replay_exercise(entry, entry.placing.printed, places["printed"])
        reasons = {value.place.start: "the judge cannot tell it from the answer" for value in undecided}
        for value in table:
            if overlaps(ignored, (value.place.start, value.place.start + 1)):
                reasons[value.place.start] = IGNORED
            if reason := reasons.get(value.place.start):
                unchecked.append(Unchecked(*_located(text, lines, value)[:3], reason))
        checked += len(table) - len(reasons)
        for slip in slips:
            if slip.printed.place.start not in reasons:
                line, column, written, source = _located(text, lines, slip.printed)
                findings.append(
                    Finding(line, column, slip.rule, written, slip.expected, slip.message, slip.cause, source)
                )
    findings.sort(key=lambda finding: finding.line)
    return Proofread(tuple(findings), checked, tuple(unchecked))


def _located(text: str, lines: Lines, value: Printed) -> tuple[int, int, str, str]:
    """Returns a value's line, column and text, without its quotes, and its whole line."""
    quoted = text[value.place]
    start = value.place.stop - len(quoted.lstrip("\"' \n"))
    line, column, source = lines.at(start)
    return line, column, quoted.strip("\"' \n"), source


def _replay_exercise(
    entry: Entry, printed: Mapping[str, Any], places: Mapping[str, Any]
) -> tuple[list[Printed], list[_Slip], list[Printed]]:
    """Returns the printed values, the slips among them, and those that were not decided."""
    if missing := left_out(entry.asked):
        names = ", ".join(f"`{name}`" for name in missing)
        raise InputError(f"`printed` cannot be replayed from drawn numbers. Give {names} as the book has it.")
    answers = entry.kind.solve(entry.asked, entry.settings).answers
    if start := _start_row(entry, printed, places, answers):
        name = start[0].address[0]
        printed, places = ({**table, name: table[name][1:]} for table in (printed, places))
    table = _with_scales(entry, read_printed(printed, places, answers), by_address(answers))
    runs = {entry.settings.carried_places: by_address(answers)}
    if not _reproduces(table, *runs.values()):
        runs |= _other_roundings(entry, table)
    verdicts = [(value, {_agrees(value, values) for values in runs.values()}) for value in table]
    wrong = [value for value, found in verdicts if found == {False}]
    slips = list(_explained(entry, table, wrong, runs)) if wrong else []
    if start:
        message = f"`printed.{name}` counts its rows from the start, which `{name}` leaves out"
        cure = start[0].cure(by_address(answers)[start[0].address])
        slips.insert(0, _Slip(start[0], "other-convention", cure, message, "remove this row"))
    return [*start, *table], slips, [value for value, found in verdicts if None in found and True not in found]


def _with_scales(entry: Entry, table: list[Printed], right: Values) -> list[Printed]:
    """A book may print any multiple of an eigenvector, and any basis for a repeated eigenvalue."""
    scaled: dict[Address, Printed] = {}
    for result in entry.kind.run(entry.asked, entry.settings):
        if not isinstance(line := result.line, Given) and isinstance(line.type, DirectionAnswer):
            entries = [value for value in table if value.address[:-1] == address_of(line)]
            own = at_own_scale(entries, [right[value.address] for value in entries], line.type.space) if entries else []
            scaled.update((value.address, value) for value in own)
    return [scaled.get(value.address, value) for value in table]


def _start_row(entry: Entry, printed: Mapping[str, Any], places: Mapping[str, Any], answers: Any) -> list[Printed]:
    """Returns the first row of a table that is too long because it begins with the start."""
    for name, start in entry.kind.start_rows(entry.asked).items():
        if isinstance(rows := printed.get(name), list) and len(rows) == len(answers[name]) + 1:
            with suppress(InputError):
                row = list(read_answer(rows[0], places[name][0], start, (name, 0), "the start"))
                return row if _reproduces(row, by_address({name: [start]})) else []
    return []


def _other_roundings(entry: Entry, table: Sequence[Printed]) -> dict[int | None, Values]:
    """Returns the answers with nothing rounded, and carried to the exercise's places and to the printed ones."""
    shown = (value.number.places for value in table if value.number and value.number.places > 0)
    carried = list(dict.fromkeys([entry.settings.decimals, *shown]))[:_MOST_CARRIED_RUNS]
    runs: dict[int | None, Values] = {}
    for places in (None, *carried):
        if places != entry.settings.carried_places:
            # Rounding can push a run out of its function's domain, and the book then did not round so.
            with suppress(WorkbookError):
                runs[places] = by_address(entry.kind.solve(entry.asked, _rounding(entry, places)).answers)
    return runs


def _rounding(entry: Entry, places: int | None) -> Settings:
    exact = replace(entry.settings, rounding="exact")
    return exact if places is None else replace(exact, rounding="carried", decimals=places)


def _explained(
    entry: Entry, table: Sequence[Printed], wrong: Sequence[Printed], runs: Mapping[int | None, Values]
) -> Iterator[_Slip]:
    # The cure is given in the rounding that the book seems to use.
    closest = max(runs.values(), key=lambda values: sum(bool(_agrees(value, values)) for value in table))
    right = {**next(iter(runs.values())), **closest}
    for how, setting, tried in _conventions(entry, runs):
        if _reproduces(table, *tried):
            cure = setting or wrong[0].cure(right[wrong[0].address])
            yield _Slip(wrong[0], "other-convention", cure, f"the whole table is right {how}")
            return
    onward = []
    for places in runs:
        # What has no answer of its own, such as a stretch of unasked steps, may have some within it.
        run = entry.kind.run(entry.asked, _rounding(entry, places), in_full=lambda found: not address_of(found))
        onward.append(followed(run, table))
    times_printed = Counter(value.number.value for value in table if value.number)
    repeated = {number for number, count in times_printed.items() if count > 1}
    slips = [value for value in wrong if not _reproduces([value], *onward)]
    mistake = _one_mistake(entry, table, runs) if len(slips) > 1 else None
    for value in slips[:1] if mistake else slips:
        cure = value.cure(right[value.address])
        written = value.cure(value.content)
        cause = mistake or (likely_cause(written, cure, repeated) if value.number else None)
        yield _Slip(value, "wrong-replay", cure, f"{value.label} is {cure}, not {written}", cause)


def _one_mistake(entry: Entry, table: Sequence[Printed], runs: Mapping[int | None, Values]) -> str | None:
    """Words the known mistake that gives all the printed values, as one in a line that is not printed may."""
    for mistake, note in entry.kind.mistakes_of(entry.asked).items():
        with suppress(Undecidable, InputError):
            tried = (entry.kind.run(entry.asked, _rounding(entry, places), mistake) for places in runs)
            if _reproduces(table, *(by_address(answers_of(list(run), run.returned or {})) for run in tried)):
                return worded(note, "en")
    return None


def _conventions(entry: Entry, runs: Mapping[int | None, Values]) -> Iterator[tuple[str, str | None, list[Values]]]:
    """Yields each other way of working, the setting that selects it, and its values under each rounding."""
    for name, start in entry.kind.start_rows(entry.asked).items():
        how = f"if its rows are counted from the start, which `{name}` leaves out"
        yield how, None, [_from_the_start(values, name, start) for values in runs.values()]
    for tried in zip(*(entry.kind.conventions(entry.asked, _rounding(entry, places)) for places in runs), strict=True):
        yield tried[0].how, tried[0].setting, [by_address(convention.answers) for convention in tried]


def _from_the_start(values: Values, name: str, start: Answer) -> Values:
    later = {(name, address[1] + 1, *address[2:]): value for address, value in values.items() if address[0] == name}
    return {**values, **later, **by_address({name: [start]})}


def _agrees(value: Printed, values: Values) -> bool | None:
    return value.address in values and value.agrees(values[value.address])


def _reproduces(table: Sequence[Printed], *runs: Values) -> bool:
    return all(any(_agrees(value, values) for values in runs) for value in table)
