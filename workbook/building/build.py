"""Builds a spec into a folder of sheets, keys and answers."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

from workbook.building.output.class_files import class_file_names, stage_class_files
from workbook.building.output.folder import OutputFolder, open_output
from workbook.building.output.one_paper import earlier_class, in_the_formats_of, joined_to_class
from workbook.building.output.responses_file import GRADEBOOK_FILE, RESPONSES_FILE, empty_responses, holds_responses
from workbook.building.output.sources import source_files
from workbook.building.plan import Plan
from workbook.building.planning import Request, make_plan, with_folder_seed
from workbook.building.spec.load import BUNDLED_SPEC
from workbook.building.stored.answers_file import ANSWERS_FILE, answers_header, to_json
from workbook.building.stored.editions import (
    EARLIER,
    Edition,
    documents_of,
    earlier_editions,
    keep_on_record,
    read_editions,
    refuse_other_students,
)
from workbook.building.variant_builder import BuiltVariant, VariantBuilder
from workbook.collector import collecting_rarely
from workbook.errors import InputError, count_of
from workbook.exercise.own_pictures import COPY_NAME, own_picture
from workbook.frozen import replace
from workbook.progress import counted
from workbook.progress_line import showing

_CHANGES_SHOWN = 10


@dataclass(frozen=True, slots=True)
class Built:
    """What a build wrote. `exercises` counts one paper's, and `notes` are what its instructor should know."""

    folder: Path
    files: tuple[Path, ...]
    variants: int
    exercises: int
    equalities: int
    notes: tuple[str, ...]

    def __str__(self) -> str:
        built = (
            f"Built {count_of(self.variants, 'variant')} of {count_of(self.exercises, 'exercise')}: "
            f"{count_of(len(self.files), 'file')} in {self.folder}"
        )
        return f"{built}\nVerified {count_of(self.equalities, 'equality', 'equalities')}." if self.equalities else built


@collecting_rarely()
def build(
    spec: str | PathLike[str] | None = None,
    output: str | PathLike[str] | None = None,
    *,
    formats: str | Sequence[str] | None = None,
    variants: int | None = None,
    seed: int | None = None,
    lang: str | None = None,
    roster: str | PathLike[str] | None = None,
    student: str | None = None,
    paper: str | None = None,
    course: str | None = None,
    date: str | None = None,
    answers_only: bool | None = None,
    templates: str | PathLike[str] | None = None,
    force: bool = False,
    jobs: int | None = 1,
    progress: bool = False,
) -> Built:
    """Builds a spec, an answers.json or the bundled workbook into `output` (by default `build/<spec name>`).

    `roster` gives each student a paper, and `student` builds just one and keeps the folder's others. `force` overwrites
    files that were edited or that no build wrote. `jobs` is the most processes to use, and None is one for each core:
    a script that uses more than one needs an `if __name__ == "__main__":` guard. The other keywords override the spec.
    With no `seed` here or in the spec, the folder keeps the one that it has, and a new folder gets a secret one.
    Raises InputError or VerificationError, and then changes no file.
    """
    path = BUNDLED_SPEC if spec is None else Path(spec)
    folder = Path("build", path.stem.strip(".") or "workbook") if output is None else Path(output)
    asked = {"formats": formats, "variants": variants, "seed": seed, "lang": lang, "paper": paper, "course": course}
    more = {"date": date, "answers_only": answers_only, "templates": None if templates is None else Path(templates)}
    overrides = {name: value for name, value in (asked | more).items() if value is not None}
    request = Request(
        path, overrides, None if roster is None else Path(roster), None if student is None else str(student)
    )
    with showing("Building", wanted=progress):
        return _build(request, folder, force, jobs)


def _build(request: Request, folder: Path, force: bool, jobs: int | None) -> Built:
    with open_output(folder, force=force) as out:
        if out.has_written(GRADEBOOK_FILE):
            raise InputError(f"{folder}: the reports of `workbook grade` are here. Give the build its own folder.")
        editions = _editions_in(out)
        request = with_folder_seed(request, editions[-1].document if editions else None)
        builder = VariantBuilder(request)
        plan = make_plan(request, jobs, meanwhile=builder.warm_up)
        if not force:
            refuse_other_students(folder, editions, [variant.recipient for variant in plan.variants])
        earlier = None
        if request.student is not None and plan.is_class:
            earlier = earlier_class(out, answers_header(plan), plan.variants[0].recipient)
        if earlier:
            plan = in_the_formats_of(earlier, plan, were_named="formats" in request.overrides)
        builder.load(plan)
        printed = _stage_papers(builder, out, jobs)
        notes = [*plan.notes, *_changes(plan, printed)]
        if request.student is not None and not editions and plan.options.seed == request.spare_seed:
            notes.append(
                f"{folder} had no papers, so this one has new numbers, and must be marked from here. "
                "For a copy of a paper that is in another folder, build from that folder's answers.json."
            )
        if not earlier:
            notes += _stage_quizzes(plan, printed, out)
        if plan.has_practice and not earlier:
            from workbook.building.practice import PRACTICE_FILE, practice_notes, practice_page

            out.stage(PRACTICE_FILE, practice_page(builder.paper(0), [one.practice for one in printed]))
            notes += practice_notes(plan)
        sources = [path for path in (request.path, request.roster) if path]
        for name, source in source_files(plan):
            out.stage(name, source.read_bytes())
            sources.append(source)
        records: list[Mapping[str, Any]] = [one.record for one in printed]
        written = [name for record in records for name in documents_of(record)]
        written += [ANSWERS_FILE, *class_file_names(plan)]
        written += sorted(out.staged_names - set(written))
        if earlier:
            records = joined_to_class(records[0], earlier["variants"], out)
        notes += keep_on_record(out, editions, records)
        stage_class_files(plan, records, out, jobs)
        out.stage(ANSWERS_FILE, (answers := f"{to_json(answers_header(plan) | {'variants': records})}\n").encode())
        for name in dict.fromkeys(COPY_NAME.findall(answers)):
            if picture := own_picture(name):
                out.stage(name, picture.original)
                sources.append(picture.path)
        if holds_responses(out):
            notes.append(f"{folder / RESPONSES_FILE} has been filled in or edited, so it is kept as it is.")
        else:
            out.stage(RESPONSES_FILE, empty_responses(records))
            written.append(RESPONSES_FILE)
        sources += folder.glob(f"{EARLIER}/**/*")
        edited = [name for name in out.commit(spared=sources) if name != RESPONSES_FILE]
        notes += [f"{folder / name} is from an earlier build. It was edited, so it is kept." for name in edited]
    files, equalities = tuple(folder / name for name in written), sum(one.equalities for one in printed)
    return Built(folder, files, len(printed), len(plan.variants[0].tasks), equalities, tuple(notes))


def _editions_in(out: OutputFolder) -> list[Edition]:
    """Returns the folder's editions, without an unreadable answers.json that may be overwritten."""
    try:
        return read_editions(out.folder / ANSWERS_FILE)
    except InputError:
        out.claim([ANSWERS_FILE])
        return earlier_editions(out.folder)


def _stage_papers(builder: VariantBuilder, out: OutputFolder, jobs: int | None) -> list[BuiltVariant]:
    """Returns the variants without their files, which would fill the memory."""
    plan, done = builder.plan, []
    documents = (forms for variant in plan.variants for forms in plan.file_names(variant.recipient).values())
    out.claim(claimed := {*(name for forms in documents for name in forms.values()), *class_file_names(plan)})
    with closing(builder.build_all(jobs)) as printing:
        for printed in counted(printing, len(plan.variants), "Building"):
            # Variants share figures and data files, whose names differ whenever their content does.
            fresh = [name for name in printed.files if name not in out.staged_names]
            out.claim(name for name in fresh if name not in claimed)
            for name in fresh:
                out.stage(name, printed.files[name])
            done.append(replace(printed, files={}))
    return done


def _stage_quizzes(plan: Plan, printed: Sequence[BuiltVariant], out: OutputFolder) -> list[str]:
    """Returns notes on what could not be exported."""
    notes: list[str] = []
    for form in plan.quiz_formats:
        from workbook.building.quiz import export

        exported = export(form, plan.title, plan.options.lang, [one.questions for one in printed])
        for name, content in exported.files.items():
            out.stage(name, content)
        notes += exported.notes
    return notes


def _changes(plan: Plan, printed: Sequence[BuiltVariant]) -> list[str]:
    if not (changes := [change for one in printed for change in one.changes]):
        return []
    more = f"; and {len(changes) - _CHANGES_SHOWN:,} more" if len(changes) > _CHANGES_SHOWN else ""
    return [
        f"{plan.path}: these stored answers differ from the ones worked now, which the new keys show: "
        f"{'; '.join(changes[:_CHANGES_SHOWN])}{more}."
    ]
