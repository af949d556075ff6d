"""Makes each variant's documents, in this process or in several."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import starmap
from typing import TYPE_CHECKING

from workbook.building.exercises import work_exercise
from workbook.building.gate import gate
from workbook.building.plan import Plan, Task
from workbook.building.planning import Request, make_plan
from workbook.building.stored.answers_file import Record, changed_answers, variant_record
from workbook.building.stored.editions import seal_of
from workbook.building.students.recipients import Recipient
from workbook.errors import WorkbookError
from workbook.exercise.paper import Exercise, Paper
from workbook.frozen import Frozen, replace
from workbook.progress import tracked
from workbook.render.documents import finished, write_all
from workbook.render.markdown.short_pages import with_pages
from workbook.workers import in_processes, start_method, worker_count

if TYPE_CHECKING:
    from workbook.building.practice import Practised
    from workbook.render.quiz.view import Question

# A worker must have this many variants to repay its start. A spawned one imports and draws everything again.
_VARIANTS_PER_WORKER = {"fork": 2, "spawn": 12}
_Finish = Callable[[], bytes]


class BuiltVariant(Frozen):
    """One variant as plain data: its files by name, its record in answers.json, and its key's equalities.

    `changes` say where a reprint's answers differ from the stored ones.
    """

    files: dict[str, bytes]
    record: Record
    equalities: int
    questions: tuple["Question", ...]
    changes: tuple[str, ...]
    practice: tuple["Practised | None", ...] = ()


class VariantBuilder:
    """Builds a plan's variants. An exercise that is the same as in the first variant is not worked again."""

    def __init__(self, request: Request) -> None:
        self._request = request
        self._first: dict[int, tuple[Task, Exercise]] = {}

    def __reduce__(self) -> tuple[Callable[[Request], "VariantBuilder"], tuple[Request]]:
        # A forked worker inherits the builder. A spawned one is sent the request, and makes the same builder.
        return _from_request, (self._request,)

    def load(self, plan: Plan) -> None:
        self.plan = plan
        for number, task in enumerate(tracked(plan.variants[0].tasks, "Working"), 1):
            self._first[number] = task, self._exercise(number, task)

    def warm_up(self, plan: Plan) -> None:
        """Lays the first paper out, so that forked workers inherit the libraries, templates and figures it needs."""
        self.load(plan)
        paper = self.paper(0)
        for document, forms in plan.file_names(plan.variants[0].recipient).items():
            with self._naming(plan.variants[0].recipient):
                write_all(paper, document, forms)

    def build_variant(self, index: int) -> BuiltVariant:
        return self._start(index, lambda finish: finish)()

    def _start(self, index: int, hand_on: Callable[[_Finish], _Finish]) -> Callable[[], BuiltVariant]:
        """Writes a variant's documents, hands on the making of their files, and returns what waits for those."""
        plan, paper = self.plan, self.paper(index)
        recipient, tasks, exercises = plan.variants[index].recipient, plan.variants[index].tasks, paper.exercises
        names, files, unfinished, equalities = plan.file_names(recipient), {}, {}, 0
        questions: tuple[Question, ...] = ()
        practice: tuple[Practised | None, ...] = ()
        record = variant_record(paper, recipient.email, tasks, names)
        if "form" in plan.paper_formats:
            paper = replace(paper, seal=seal_of(plan.options.seed, record))
        with self._naming(recipient):
            for document, forms in names.items():
                beside = f"{document}s/" if plan.is_class else ""
                for exercise in exercises:
                    for data in exercise.solution.data_files(worked=document == "key"):
                        files[beside + data.name] = data.content
                for form, written in write_all(paper, document, forms).items():
                    name = forms[form]
                    pages = with_pages(written, name, paper, document) if form == "md" else {name: written}
                    for name, page in pages.items():
                        # Every format states the same equalities, and a sheet's or a page's are among its key's.
                        equalities = max(equalities, gate(page, form))
                        unfinished[name] = hand_on(partial(finished, page, form))
                    files |= {beside + name: content for name, content in written.files.items()}
            if plan.quiz_formats:
                from workbook.building.quiz import questions_of

                questions = questions_of(paper, [task.entry for task in tasks], [task.keys for task in tasks])
                equalities = equalities or sum(question.equalities for question in questions)
            if plan.has_practice:
                from workbook.building.practice import practised

                practice = tuple(
                    None if index and exercise is self._first[exercise.number][1] else practised(exercise, task, paper)
                    for exercise, task in zip(exercises, tasks, strict=True)
                )
                equalities = max(equalities, sum(one.equalities for one in practice if one))
        changes = tuple(
            f"{recipient}, exercise {exercise.number} ({', '.join(changed)})"
            for exercise, task in zip(exercises, tasks, strict=True)
            if (changed := changed_answers(exercise, task))
        )

        def wait() -> BuiltVariant:
            with self._naming(recipient):
                files.update({name: finish() for name, finish in unfinished.items()})
            return BuiltVariant(files, record, equalities, questions, changes, practice)

        return wait

    def build_all(self, jobs: int | None) -> Generator[BuiltVariant, None, None]:
        """Yields the variants in order, made by at most `jobs` processes."""
        indices = range(len(self.plan.variants))
        workers = worker_count(jobs, len(indices) // _VARIANTS_PER_WORKER[start_method()])
        if workers or "pdf" not in self.plan.paper_formats:
            with in_processes(self.build_variant, indices, workers) as printed:
                yield from printed
            return
        from concurrent.futures import ThreadPoolExecutor

        # Typst lets other threads run, so it sets each document while the next are written.
        with ThreadPoolExecutor(1) as typesetter:
            started = (self._start(index, lambda finish: typesetter.submit(finish).result) for index in indices)
            wait = next(started)
            for following in started:
                yield wait()
                wait = following
            yield wait()

    def paper(self, index: int) -> Paper:
        plan, options, recipient = self.plan, self.plan.options, self.plan.variants[index].recipient
        exercises = tuple(starmap(self._exercise, enumerate(plan.variants[index].tasks, 1)))
        return Paper(
            plan.title, recipient.code, exercises, options.lang, recipient.student, recipient.student_id, options.setup
        )

    def _exercise(self, number: int, task: Task) -> Exercise:
        if (first := self._first.get(number)) and first[0].entry is task.entry and first[0].keys == task.keys:
            return first[1]
        return replace(work_exercise(task.entry, task.keys, number), opens=task.opens)

    @contextmanager
    def _naming(self, recipient: Recipient) -> Iterator[None]:
        try:
            yield
        except WorkbookError as error:
            raise error.within(f"{self.plan.path}: {recipient}" if recipient.student else str(self.plan.path)) from None


def _from_request(request: Request) -> VariantBuilder:
    builder = VariantBuilder(request)
    builder.load(make_plan(request))
    return builder
