"""Turns a request for a build into a plan, by drawing from a spec or reading an answers.json."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from workbook import limits
from workbook.building.drawing.dealing import dealt, lone_members
from workbook.building.drawing.streams import name_streams, streams_of_first_release
from workbook.building.drawing.variants import Each, draw_for_students, draw_samples, draw_variants
from workbook.building.plan import Plan, Task, Variant
from workbook.building.spec.load import load_spec
from workbook.building.stored.load import load_stored
from workbook.building.students.recipients import find_recipient, named_recipients, numbered_recipients
from workbook.building.students.roster import read_roster
from workbook.building.worth import with_class_points
from workbook.errors import InputError
from workbook.frozen import Frozen, replace
from workbook.progress import counted
from workbook.workers import in_processes, start_method, worker_count

_DRAWS_PER_WORKER, _DRAWS_MEANWHILE = 100, 1_000
GUESSABLE_BELOW = 10**12
_ALL_GIVEN = "every number is given, so the variants are all the same. Leave keys out to draw them."


class Request(Frozen):
    """What to build. Any process makes the same plan from it. `path` is a spec or an answers.json.

    `spare_seed` serves if no seed is given. `before` is the output folder's answers.json, with one of its papers.
    """

    path: Path
    overrides: Mapping[str, object]
    roster: Path | None = None
    student: str | None = None
    spare_seed: int = 0
    before: Mapping[str, Any] | None = None


def with_folder_seed(request: Request, before: Mapping[str, Any] | None) -> Request:
    """Returns a request that draws as the folder's last build did or, in a new folder, from a secret seed."""
    seed = before.get("seed") if before else None
    if seed is None:
        seed = GUESSABLE_BELOW + secrets.randbelow(limits.SEED - GUESSABLE_BELOW)
    return replace(request, spare_seed=seed, before=before and {**before, "variants": before["variants"][:1]})


def make_plan(request: Request, jobs: int | None = 1, meanwhile: Callable[[Plan], None] = lambda _: None) -> Plan:
    """Plans a build or a reprint. While workers draw, it calls `meanwhile` with a plan of the first paper."""
    plan = _reprint(request) if request.path.suffix.lower() == ".json" else _drawn(request, jobs, meanwhile)
    if plan.has_practice:
        _refuse_unsuited_practice(plan)
    return plan


def _refuse_unsuited_practice(plan: Plan) -> None:
    if any(variant.recipient.student for variant in plan.variants):
        raise InputError(
            f"{plan.path}: a practice page holds every solution, so it cannot be made from a roster's papers. "
            "Build it from the spec into another folder, with --variants and no --roster."
        )
    if len(plan.variants) > limits.PRACTICE_VARIANTS:
        raise InputError(
            f"{plan.path}: a practice page holds at most {limits.PRACTICE_VARIANTS} variants, and "
            f"{len(plan.variants):,} were asked for. Make fewer."
        )


def _reprint(request: Request) -> Plan:
    if drawing := [name for name in ("variants", "seed") if name in request.overrides] + ["roster"] * bool(
        request.roster
    ):
        raise InputError(f"{request.path}: a reprint draws nothing. Leave out --{drawing[0]}, or build from the spec.")
    plan = load_stored(request.path, request.overrides)
    if request.student is None:
        return plan
    return replace(
        plan, variants=(plan.variants[find_recipient([one.recipient for one in plan.variants], request.student)],)
    )


def _drawn(request: Request, jobs: int | None, meanwhile: Callable[[Plan], None]) -> Plan:
    if request.roster and "variants" in request.overrides:
        raise InputError("a roster gives one variant to each student. Leave out --variants.")
    spec = load_spec(request.path, request.overrides)
    students = read_roster(request.roster) if request.roster else []
    recipients = named_recipients(students) if students else numbered_recipients(spec.options.variants)
    chosen = range(len(recipients)) if request.student is None else [find_recipient(recipients, request.student)]
    if (size := sum(len(slot[0]) for slot in spec.slots)) * len(recipients) > limits.EXERCISES_IN_ALL:
        raise InputError(
            f"{request.path}: {len(recipients):,} papers of {size:,} exercises make more than "
            f"{limits.EXERCISES_IN_ALL:,} in all. Make fewer variants, or split the spec."
        )

    seed = request.spare_seed if spec.options.seed is None else spec.options.seed
    known: Any = None
    if (before := request.before) and before.get("seed") == seed and (known := before.get("streams")) is None:
        known = streams_of_first_release(spec.entries, before["variants"][0]["exercises"])
    streams = name_streams(spec.entries, known or ())

    samples = draw_samples(spec.entries, seed, streams)
    entries = cache(lambda: with_class_points(spec, samples, is_one_paper=len(recipients) == 1 and not students))

    def planned(chosen: Sequence[int], each: Each) -> Plan:
        papers = [dealt(spec, seed, students[index].identity if students else index) for index in chosen]
        if students:
            places = {students[index]: paper for index, paper in zip(chosen, papers, strict=True)}
            draws = draw_for_students(spec.entries, places, seed, each, streams, samples)
        else:
            draws = draw_variants(spec.entries, chosen[-1] + 1, seed, each, streams, samples)
        variants = []
        for index, paper, row in zip(chosen, papers, draws.variants[-len(chosen) :], strict=True):
            tasks = (Task(entries()[place], row[place], spec.sections.get(n)) for n, place in enumerate(paper, 1))
            variants.append(Variant(recipients[index], tuple(tasks)))
        cautions = (f"{one.place}: {note}" for one in spec.entries if (note := one.kind.caution(one.asked)))
        notes = (*dict.fromkeys(cautions), *lone_members(spec), *draws.notes)
        if len(chosen) > 1 and not drawn and size == len(spec.entries):
            notes += (f"{request.path}: {_ALL_GIVEN}",)
        if drawn and spec.options.seed is None and seed < GUESSABLE_BELOW:
            notes += (f"the folder keeps its seed, {seed}, which is easy to guess. A new folder gets a secret one.",)
        options, is_class = replace(spec.options, seed=seed), bool(students) or len(recipients) > 1
        # Only exercises with wording need theirs stored, since nothing else tells them from their twins.
        stored = [stream for place, stream in streams.items() if spec.entries[place].wording]
        return Plan(request.path, spec.title, options, tuple(variants), is_class, notes, stored)

    def shared(draw: Callable[[Any], Any], tasks: Sequence[Any]) -> list[Any]:
        count = len(chosen) * drawn
        # A spawned worker would take longer to start than to draw.
        workers = worker_count(jobs, count // _DRAWS_PER_WORKER) if start_method() == "fork" else 0
        # Drawing is mostly the shorter of the two jobs, so it leaves a core to the other.
        with in_processes(draw, tasks, min(workers, 1 + count // _DRAWS_MEANWHILE), chunked=True) as results:
            if workers:
                meanwhile(planned(chosen[:1], map))
            return list(counted(results, len(tasks), "Drawing"))

    drawn = sum(entry.is_drawn for entry in spec.entries)
    return planned(chosen, shared)
