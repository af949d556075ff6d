"""Draws each variant's numbers, so that more variants or another exercise change none of them."""

import json
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, cycle
from operator import itemgetter
from random import Random
from typing import Any

from workbook.building.drawing.in_ranges import draw_in_ranges
from workbook.building.drawing.option_order import as_shuffled
from workbook.building.drawing.streams import Stream, identity_of, name_streams
from workbook.building.spec.entry import Entry
from workbook.building.students.roster import Student
from workbook.errors import InputError, WorkbookError, first_few
from workbook.exercise.keys import as_given
from workbook.frozen import Frozen

# Does some work on each task, as `map` does, though perhaps in other processes.
Each = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]
# An entry's place, and its draw as text.
_Pick = tuple[int, str]
# A pool of n counts as used up after this many draws in a row that bring nothing new: 100 + 5n.
_PATIENCE = 100
_PATIENCE_PER_DRAW = 5
_NAMES_SHOWN = 6
# After this many in a row that bring nothing new that the kind prefers, any draw will do.
_CHOOSY_DRAWS = 100
# Draws that look for the class's workload, and for the workloads that twins can have.
_FAIR_DRAWS, _VARIED_DRAWS = 200, 20
_TWICE = "there are too few different draws, so a paper has the same one twice."


class Draws(Frozen):
    """`variants[k][n]` is the complete keys of exercise n in variant k. `notes` say where draws repeat."""

    variants: list[list[Any]]
    notes: tuple[str, ...]


def draw_samples(entries: Sequence[Entry], seed: int, streams: Mapping[int, Stream]) -> dict[int, Any]:
    """Returns a draw of each drawn exercise, by its place, that sets the work and the points for the whole class.

    It depends on no student. Twins take the kind's workloads in turn.
    """
    samples = {}
    for places in _twins(entries, streams).values():
        first, models = places[0], [None]
        if (workload := entries[first].kind.workload) and len(places) > 1:
            pool, found = _Pool(entries[first], streams[first], seed), dict[object, Any]()
            for keys in (pool.found[pool.pick(())] for _ in range(_VARIED_DRAWS)):
                found.setdefault(workload(keys), keys)
            models = list(found.values())
        for place, like in zip(places, cycle(models)):
            pool = _Pool(entries[place], streams[place], seed, like=like)
            samples[place] = pool.found[pool.pick(())]
    return samples


def _twins(entries: Sequence[Entry], places: Iterable[int]) -> dict[str, list[int]]:
    twins: defaultdict[str, list[int]] = defaultdict(list)
    for place in places:
        twins[identity_of(entries[place])].append(place)
    return twins


def draw_variants(
    entries: Sequence[Entry],
    variants: int,
    seed: int,
    each: Each = map,
    streams: Mapping[int, Stream] | None = None,
    samples: Mapping[int, Any] | None = None,
) -> Draws:
    """Draws numbered variants, with no two twins alike on a paper. `streams` are from `name_streams`."""
    names = streams or name_streams(entries)
    models = samples or draw_samples(entries, seed, {n: one for n, one in names.items() if entries[n].kind.workload})
    twins = _twins(entries, names)

    def draw_twins(identity: str) -> list[tuple[int, list[Any], list[str]]]:
        columns, earlier = [], list[list[str]]()
        for number in twins[identity]:
            pool = _Pool(entries[number], names[number], seed, like=models.get(number))
            taken = [{twin[variant] for twin in earlier} for variant in range(variants)]
            earlier.append(picks := [pool.pick(on_paper) for on_paper in taken])
            columns.append((number, [pool.found[pick] for pick in picks], _shortages(entries[number], picks, taken)))
        return columns

    rows, notes = [[entry.asked for entry in entries] for _ in range(variants)], []
    for number, column, shortages in sorted(chain.from_iterable(each(draw_twins, list(twins))), key=itemgetter(0)):
        notes += shortages
        for row, keys in zip(rows, column, strict=True):
            row[number] = keys
    return Draws(rows, tuple(dict.fromkeys(notes)))


def _shortages(entry: Entry, picks: Sequence[str], taken: Sequence[Collection[str]]) -> list[str]:
    notes = []
    if (distinct := len(set(picks))) < len(picks) and not entry.kind.only_shuffles:
        notes.append(
            f"{entry.place}: only {distinct:,} different draws were found for {len(picks):,} variants, "
            "so they repeat evenly. Fix fewer keys to get more."
        )
    if any(pick in on_paper for pick, on_paper in zip(picks, taken, strict=True)):
        notes.append(f"{entry.place}: {_TWICE}")
    return notes


def draw_for_students(
    entries: Sequence[Entry],
    students: Mapping[Student, Sequence[int]],
    seed: int,
    each: Each,
    streams: Mapping[int, Stream],
    samples: Mapping[int, Any],
) -> Draws:
    """Draws the entries at each student's places, with numbers that do not depend on who else is in the class."""
    identities = {place: identity_of(entries[place]) for place in streams}

    def draw_paper(student: Student) -> tuple[dict[int, Any], tuple[_Pick, ...], list[str]]:
        drawn, picks, notes = {}, list[_Pick](), []
        on_paper: defaultdict[str, list[str]] = defaultdict(list)
        for place in students[student]:
            pick = ""
            if place in identities:
                twins = on_paper[identities[place]]
                pool = _Pool(entries[place], streams[place], seed, student.identity, like=samples[place])
                if (pick := pool.pick(twins)) in twins:
                    notes.append(f"{entries[place].place}: {_TWICE}")
                twins.append(pick)
                drawn[place] = pool.found[pick]
            picks.append((place, pick))
        return drawn, tuple(picks), notes

    drawn, papers, notes = zip(*each(draw_paper, list(students)), strict=True)
    rows = [[keys.get(number, entry.asked) for number, entry in enumerate(entries)] for keys in drawn]
    return Draws(rows, (*dict.fromkeys(chain.from_iterable(notes)), *_repeats(entries, papers, list(students))))


def _repeats(entries: Sequence[Entry], papers: Sequence[tuple[_Pick, ...]], students: Sequence[Student]) -> list[str]:
    sharing = (
        sum(n for (at, pick), n in Counter(picks).items() if n > 1 and pick and not entries[at].kind.only_shuffles)
        for picks in zip(*papers, strict=True)
    )
    counts = [f"exercise {number} ({count:,} students)" for number, count in enumerate(sharing, 1) if count]
    if not counts:
        return []
    notes = [f"by chance some students share their numbers with another in {', '.join(counts)}."]
    copies = Counter(papers)
    if same := [student.name for student, paper in zip(students, papers, strict=True) if copies[paper] > 1]:
        notes.append(
            f"{first_few(same, _NAMES_SHOWN)} each have the same whole paper as someone else. "
            "Draw more exercises, fix fewer keys or try another seed."
        )
    return notes


class _Pool:
    """The distinct draws of one exercise's stream, each known by its `given` as text, with the workload of `like`."""

    def __init__(self, entry: Entry, stream: Stream, seed: int, *student: str, like: Any = None) -> None:
        self._like = like
        self.found: dict[str, Any] = {}
        self._entry, self._random = entry, Random(" ".join([str(seed), stream["name"], *student]))
        self._options = stream.get("options", ())
        self._unused: list[str] = []
        self._uses: Counter[str] = Counter()
        self._exhausted, self._is_choosy = False, True

    def pick(self, on_paper: Collection[str]) -> str:
        """Returns the first unused draw that is not on the paper already, or else the least used one."""
        while not (fresh := [draw for draw in self._unused if draw not in on_paper]) and not self._exhausted:
            self._exhausted = not self._find_another()
        chosen = fresh[0] if fresh else min(self.found, key=lambda draw: (draw in on_paper, self._uses[draw]))
        if not self._uses[chosen]:
            self._unused.remove(chosen)
        self._uses[chosen] += 1
        return chosen

    def _find_another(self) -> bool:
        entry, choosy = self._entry, _CHOOSY_DRAWS * self._is_choosy
        for attempt in range(choosy + _PATIENCE + _PATIENCE_PER_DRAW * len(self.found)):
            try:
                keys = self._fair_draw()
                if attempt < choosy and not entry.kind.prefers(entry.asked, keys, entry.settings.decimals):
                    continue
            except WorkbookError as error:
                # Keys that have had one draw are not at fault: their draws are just too rare to go on.
                if self.found and isinstance(error, InputError):
                    return False
                raise error.within(entry.place) from None
            if (draw := json.dumps(as_given(keys), sort_keys=True)) not in self.found:
                self.found[draw] = keys
                self._unused.append(draw)
                self._is_choosy = attempt < choosy
                return True
        return False

    def _fair_draw(self) -> Any:
        if self._like is None or not (workload := self._entry.kind.workload):
            return self._draw()
        wanted, draws = workload(self._like), (self._draw() for _ in range(_FAIR_DRAWS))
        return next((keys for keys in draws if workload(keys) == wanted), self._like)

    def _draw(self) -> Any:
        if (entry := self._entry).ranges:
            return draw_in_ranges(entry, self._random)
        return entry.kind.complete(as_shuffled(entry.asked, self._options), self._random)
