"""Makes each variant's documents, in this process or in several."""

import gc
import os
import signal
import sys
from collections.abc import Callable, Generator
from dataclasses import dataclass, replace

from workbook.building.answers_file import Record, variant_record
from workbook.building.exercises import work_exercise
from workbook.building.gate import gate
from workbook.building.progress import SILENT, Progress
from workbook.building.variants import draw_variants
from workbook.errors import WorkbookError
from workbook.inputs.spec import Source, Spec, read_spec
from workbook.paper import Document, Paper
from workbook.render.documents import finished, write_all
from workbook.render.phrasebook import phrasebook
from workbook.render.pictures import PICTURE_FORMS, drawn, pictured
from workbook.steps import Figure

_DOCUMENTS: tuple[Document, ...] = ("sheet", "key")
# A worker must have this many variants to repay its start. A spawned one imports and draws everything again.
_VARIANTS_PER_WORKER = {"fork": 2, "spawn": 12}
_MOST_WORKERS = 16


@dataclass(frozen=True, slots=True)
class Printed:
    """One variant as plain data: its files by name, its record in answers.json, and its key's equalities."""

    files: dict[str, bytes]
    record: Record
    equalities: int


class Press:
    """Holds what the variants share: the draws, and the wholly given exercises, which are worked once."""

    def __init__(self, spec: Spec, progress: Progress = SILENT) -> None:
        self.spec = spec
        fixed = [(number, entry) for number, entry in enumerate(spec.entries, 1) if not entry.is_drawn]
        self._fixed = {
            number: work_exercise(entry, entry.asked, number)
            for number, entry in progress.track(fixed, len(fixed), "Working")
        }
        self.draws = draw_variants(spec.entries, spec.options.variants, spec.options.seed, progress)

    def __reduce__(self) -> tuple[Callable[[Source], "Press"], tuple[Source]]:
        # A forked worker inherits the press. A spawned one is sent the spec's text, and makes the same press.
        return _from_source, (self.spec.source,)

    def file_names(self, index: int) -> dict[Document, dict[str, str]]:
        options = self.spec.options
        return {
            document: {
                form: f"{document}.{form}" if options.variants == 1 else f"{document}s/{_code(index)}.{form}"
                for form in options.formats
            }
            for document in _DOCUMENTS
        }

    def print_variant(self, index: int) -> Printed:
        spec, names = self.spec, self.file_names(index)
        exercises = tuple(
            replace(self._fixed.get(number) or work_exercise(entry, keys, number), opens=spec.sections.get(number))
            for number, (entry, keys) in enumerate(zip(spec.entries, self.draws.variants[index], strict=True), 1)
        )
        paper = Paper(spec.title, _code(index), exercises, spec.options.lang)
        files, equalities = {}, 0
        try:
            for document, forms in names.items():
                beside = "" if spec.options.variants == 1 else f"{document}s/"
                for exercise in exercises:
                    for data in exercise.solution.data_files(worked=document == "key"):
                        files[beside + data.name] = data.content
                for form, written in write_all(paper, document, forms).items():
                    # Every format states the same equalities, and a sheet's are among its key's.
                    equalities = max(equalities, gate(written, form))
                    files[forms[form]] = finished(written, form)
                    files |= {beside + name: content for name, content in written.files.items()}
        except WorkbookError as error:
            raise error.within(str(spec.source.path)) from None
        return Printed(files, variant_record(paper, names), equalities)

    def print_all(self, jobs: int) -> Generator[Printed, None, None]:
        """Yields the variants in order, made by at most `jobs` processes."""
        indices = range(self.spec.options.variants)
        # Typst's threads do not survive a fork, and a child that needs them would wait for ever.
        method = "fork" if sys.platform == "linux" and "typst" not in sys.modules else "spawn"
        workers = min(jobs, _MOST_WORKERS, len(indices) // _VARIANTS_PER_WORKER[method])
        if workers < 2:
            yield from map(self.print_variant, indices)
            return

        from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
        from multiprocessing import get_context

        if method == "fork":
            self._draw_shared_figures()
        pool = ProcessPoolExecutor(workers, get_context(method), _start_worker, (self,))
        try:
            yield from pool.map(_print_in_worker, indices)
        except BrokenProcessPool:
            raise WorkbookError("a worker process was ended, perhaps for lack of memory. Try --jobs 1.") from None
        finally:
            pool.shutdown(cancel_futures=True)

    def _draw_shared_figures(self) -> None:
        """Forked workers inherit what has been drawn, so they need not each draw the given exercises' figures."""
        options = self.spec.options
        for solution in (exercise.solution for exercise in self._fixed.values()):
            for block in solution.question + solution.aids + solution.steps + solution.remarks:
                if isinstance(block, Figure):
                    picture = pictured(block, phrasebook(options.lang))
                    for form in options.formats:
                        drawn(picture, PICTURE_FORMS[form])


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _code(index: int) -> str:
    # The width does not follow the class's size, so that a larger class renames no paper.
    return f"{index + 1:02}"


def _from_source(source: Source) -> Press:
    return Press(read_spec(source))


_workers_press: Press


def _start_worker(press: Press) -> None:
    from threading import Thread

    global _workers_press
    _workers_press = press
    gc.freeze()
    gc.disable()
    # Ctrl-C reaches every process of the build, and it is the parent's to handle.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    """A killed build cannot stop its workers, which would live on and hold the folder's lock."""
    from multiprocessing import parent_process

    if parent := parent_process():
        parent.join()
        os._exit(1)


def _print_in_worker(index: int) -> Printed:
    printed = _workers_press.print_variant(index)
    # What outlives a variant is modules and caches, which the collector need not go through again.
    gc.collect()
    gc.freeze()
    return printed
