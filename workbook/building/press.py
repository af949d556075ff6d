"""Makes each variant's documents, in this process or in several."""

import gc
from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING

from workbook.building.answers_file import Record, changed_answers, variant_record
from workbook.building.exercises import work_exercise
from workbook.building.gate import gate
from workbook.building.orders import Order, plan_of
from workbook.building.plan import Plan, Task
from workbook.building.progress import SILENT, Progress
from workbook.errors import WorkbookError
from workbook.frozen import Frozen, replace
from workbook.paper import Exercise, Paper
from workbook.render.documents import finished, write_all
from workbook.render.phrasebook import phrasebook
from workbook.render.pictures import PICTURE_FORMS, drawn, pictured
from workbook.steps import Figure
from workbook.workers import in_processes, start_method, worker_count

if TYPE_CHECKING:
    from workbook.building.quiz import Question

# A worker must have this many variants to repay its start. A spawned one imports and draws everything again.
_VARIANTS_PER_WORKER = {"fork": 2, "spawn": 12}


class Printed(Frozen):
    """One variant as plain data: its files by name, its record in answers.json, and its key's equalities.

    `changes` say where a reprint's answers differ from the stored ones.
    """

    files: dict[str, bytes]
    record: Record
    equalities: int
    questions: tuple["Question", ...]
    changes: tuple[str, ...]


class Press:
    """Holds the plan and the first variant's exercises, so that those which other variants share are worked once.

    Forked workers inherit them, along with every module that working them has loaded.
    """

    def __init__(self, order: Order, plan: Plan, progress: Progress = SILENT) -> None:
        self._order, self.plan = order, plan
        first = list(enumerate(plan.variants[0].tasks, 1))
        self._first = {_which(*pair): _worked(*pair) for pair in progress.track(first, len(first), "Working")}

    def __reduce__(self) -> tuple[Callable[[Order], "Press"], tuple[Order]]:
        # A forked worker inherits the press. A spawned one is sent the order, and makes the same press.
        return _from_order, (self._order,)

    def print_variant(self, index: int) -> Printed:
        plan, options = self.plan, self.plan.options
        seat, tasks = plan.variants[index].seat, plan.variants[index].tasks
        exercises = tuple(self._first.get(_which(*pair)) or _worked(*pair) for pair in enumerate(tasks, 1))
        paper = Paper(plan.title, seat.code, exercises, options.lang, seat.student, seat.student_id, options.setup)
        names, files, equalities = plan.file_names(seat), {}, 0
        questions: tuple[Question, ...] = ()
        try:
            for document, forms in names.items():
                beside = f"{document}s/" if plan.is_class else ""
                for exercise in exercises:
                    for data in exercise.solution.data_files(worked=document == "key"):
                        files[beside + data.name] = data.content
                for form, written in write_all(paper, document, forms).items():
                    # Every format states the same equalities, and a sheet's are among its key's.
                    equalities = max(equalities, gate(written, form))
                    files[forms[form]] = finished(written, form)
                    files |= {beside + name: content for name, content in written.files.items()}
            if plan.quiz_formats:
                from workbook.building.quiz import questions_of

                questions = questions_of(paper, [task.entry for task in tasks], [task.keys for task in tasks])
                equalities = equalities or sum(question.equalities for question in questions)
        except WorkbookError as error:
            raise error.within(f"{plan.path}: {seat}" if seat.student else str(plan.path)) from None
        changes = tuple(
            f"{seat}, exercise {exercise.number} ({', '.join(changed)})"
            for exercise, task in zip(exercises, tasks, strict=True)
            if (changed := changed_answers(exercise, task))
        )
        return Printed(files, variant_record(paper, tasks, names), equalities, questions, changes)

    def print_all(self, jobs: int | None) -> Generator[Printed, None, None]:
        """Yields the variants in order, made by at most `jobs` processes."""
        indices = range(len(self.plan.variants))
        workers = worker_count(jobs, len(indices) // _VARIANTS_PER_WORKER[start_method()])
        if workers < 2:
            yield from map(self.print_variant, indices)
            return
        if start_method() == "fork":
            self._draw_first_figures()
        yield from in_processes(_print_in_worker, indices, workers, prepare=partial(_take_up, self))

    def _draw_first_figures(self) -> None:
        """Forked workers inherit what has been drawn, so they need not each load matplotlib or draw a shared figure."""
        options = self.plan.options
        for solution in (exercise.solution for exercise in self._first.values()):
            for block in solution.question + solution.aids + solution.steps + solution.remarks:
                if isinstance(block, Figure):
                    picture = pictured(block, phrasebook(options.lang))
                    for form in self.plan.paper_formats:
                        drawn(picture, PICTURE_FORMS[form])


def _worked(number: int, task: Task) -> Exercise:
    return replace(work_exercise(task.entry, task.keys, number), opens=task.opens)


def _which(number: int, task: Task) -> tuple[int, int, int]:
    """Papers that share an exercise hold the very same entry and keys."""
    return number, id(task.entry), id(task.keys)


def _from_order(order: Order) -> Press:
    return Press(order, plan_of(order))


_workers_press: Press


def _take_up(press: Press) -> None:
    global _workers_press
    _workers_press = press
    gc.freeze()
    gc.disable()


def _print_in_worker(index: int) -> Printed:
    printed = _workers_press.print_variant(index)
    # What outlives a variant is modules and caches, which the collector need not go through again.
    gc.collect()
    gc.freeze()
    return printed
