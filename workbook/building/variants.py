"""Draws each variant's numbers, so that more variants or another exercise change none of them."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from random import Random
from typing import Any

from workbook.building.progress import SILENT, Progress
from workbook.errors import InputError, WorkbookError
from workbook.frozen import Frozen
from workbook.inputs.entry import Entry
from workbook.inputs.roster import Student
from workbook.working.keys import as_given

# A pool of n counts as used up after this many draws in a row that bring nothing new: 100 + 5n.
_PATIENCE = 100
_PATIENCE_PER_DRAW = 5
_NAMES_SHOWN = 6
_TWICE = "there are too few different draws, so a paper has the same one twice."


class Draws(Frozen):
    """`variants[k][n]` is the complete keys of exercise n in variant k. `notes` say where draws repeat."""

    variants: list[list[Any]]
    notes: tuple[str, ...]


def draw_variants(entries: Sequence[Entry], variants: int, seed: int, progress: Progress = SILENT) -> Draws:
    columns, notes = [], []
    earlier: defaultdict[str, list[list[str]]] = defaultdict(list)
    for entry in progress.track(entries, len(entries), "Drawing"):
        if not entry.is_drawn:
            columns.append([entry.asked] * variants)
            continue
        identity = _identity(entry)
        twins = earlier[identity]
        pool = _Pool(entry, Random(f"{seed} {len(twins)} {identity}"))
        taken = [{twin[variant] for twin in twins} for variant in range(variants)]
        picks = [pool.pick(on_paper) for on_paper in taken]
        twins.append(picks)
        columns.append([pool.found[pick] for pick in picks])
        if (distinct := len(set(picks))) < variants and not entry.kind.only_shuffles:
            notes.append(
                f"{entry.place}: only {distinct:,} different draws were found for {variants:,} variants, "
                "so they repeat evenly. Fix fewer keys to get more."
            )
        if any(pick in on_paper for pick, on_paper in zip(picks, taken, strict=True)):
            notes.append(f"{entry.place}: {_TWICE}")
    return Draws([list(row) for row in zip(*columns, strict=True)], tuple(dict.fromkeys(notes)))


def draw_for_students(
    entries: Sequence[Entry], students: Sequence[Student], seed: int, progress: Progress = SILENT
) -> Draws:
    """Each student has streams of their own, so nobody's numbers depend on who else is in the class."""
    identities = {number: _identity(entry) for number, entry in enumerate(entries) if entry.is_drawn}
    variants, papers, notes = [], [], []
    for student in progress.track(students, len(students), "Drawing"):
        row, picks = [entry.asked for entry in entries], []
        on_paper: defaultdict[str, list[str]] = defaultdict(list)
        for number, identity in identities.items():
            twins = on_paper[identity]
            pool = _Pool(entries[number], Random(f"{seed} {len(twins)} {identity} {student.identity}"))
            if (pick := pool.pick(twins)) in twins:
                notes.append(f"{entries[number].place}: {_TWICE}")
            twins.append(pick)
            picks.append(pick)
            row[number] = pool.found[pick]
        variants.append(row)
        papers.append(tuple(picks))
    drawn = {number: entries[number] for number in identities}
    return Draws(variants, (*dict.fromkeys(notes), *_repeats(drawn, papers, students)))


def _repeats(drawn: Mapping[int, Entry], papers: Sequence[tuple[str, ...]], students: Sequence[Student]) -> list[str]:
    sharing = [sum(n for n in Counter(picks).values() if n > 1) for picks in zip(*papers, strict=True)]
    counts = [
        f"exercise {index + 1} ({count:,} students)"
        for (index, entry), count in zip(drawn.items(), sharing, strict=True)
        if count and not entry.kind.only_shuffles
    ]
    if not counts:
        return []
    notes = [f"by chance some students share their numbers with another in {', '.join(counts)}."]
    copies = Counter(papers)
    if same := [student.name for student, paper in zip(students, papers, strict=True) if copies[paper] > 1]:
        more = f" and {len(same) - _NAMES_SHOWN:,} more" if len(same) > _NAMES_SHOWN else ""
        notes.append(
            f"{', '.join(same[:_NAMES_SHOWN])}{more} each have the same whole paper as someone else. "
            "Draw more exercises, fix fewer keys or try another seed."
        )
    return notes


def _identity(entry: Entry) -> str:
    return json.dumps([entry.kind.name, as_given(entry.asked, steering=True)], sort_keys=True)


class _Pool:
    """The distinct draws of one exercise's stream, each known by its `given` as text."""

    def __init__(self, entry: Entry, random: Random) -> None:
        self.found: dict[str, Any] = {}
        self._entry, self._random = entry, random
        self._unused: list[str] = []
        self._uses: Counter[str] = Counter()
        self._exhausted = False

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
        for _ in range(_PATIENCE + _PATIENCE_PER_DRAW * len(self.found)):
            try:
                keys = self._entry.kind.complete(self._entry.asked, self._random)
            except WorkbookError as error:
                # Keys that have had one draw are not at fault: their draws are just too rare to go on.
                if self.found and isinstance(error, InputError):
                    return False
                raise error.within(self._entry.place) from None
            if (draw := json.dumps(as_given(keys), sort_keys=True)) not in self.found:
                self.found[draw] = keys
                self._unused.append(draw)
                return True
        return False
