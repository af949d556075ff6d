"""Checks files, folders and text. What a clean document does not need is loaded only when it is."""

import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from workbook import limits
from workbook.books.project import Projects
from workbook.books.settings import HAS_EXERCISES, Settings, SettingsFinder
from workbook.building.progress import Progress
from workbook.check_report import Checked, CheckedFile
from workbook.decoding import read_stream, read_text, with_newlines
from workbook.errors import InputError, WorkbookError
from workbook.expr import Expr, Name
from workbook.proofread.document import proofread
from workbook.proofread.readers import LATEX_SUFFIXES, NOTEBOOK_SUFFIX, SUFFIXES
from workbook.proofread.readers.macros import Surroundings
from workbook.workers import in_order

StrPath = str | os.PathLike[str]
_SPEC_SUFFIX = ".toml"
_STANDARD_INPUT = "-"
_MOST_BYTES = {_SPEC_SUFFIX: limits.SPEC_BYTES, NOTEBOOK_SUFFIX: limits.NOTEBOOK_BYTES}


@dataclass(frozen=True, slots=True)
class _Task:
    """A document to check. Its file is read unless `text` is given. `error` is why there is nothing to read."""

    name: str
    suffix: str
    text: str | None = None
    error: WorkbookError | None = None
    is_named: bool = True
    surroundings: Surroundings | None = None


def check(
    paths: StrPath | Iterable[StrPath] = (),
    *,
    text: str | None = None,
    suffix: str = ".md",
    config: StrPath | None = None,
    baseline: StrPath | None = None,
    update_baseline: bool = False,
    jobs: int | None = 1,
    progress: bool = False,
) -> Checked:
    """Finds slips in files and folders, and in `text`. `suffix` says how `text` and standard input (`-`) are read.

    A file that cannot be checked has an `error` in the result, and the others are still checked.
    `jobs` is the most processes to use, or None for one a core. The other options are the command's.
    """
    suffix, known = f".{suffix.lower().lstrip('.')}", sorted({*SUFFIXES, _SPEC_SUFFIX})
    if suffix not in known:
        raise InputError(f"`{suffix}` is not a format that can be checked. Choose from {', '.join(known)}.")
    named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not named and text is None:
        raise InputError("there is nothing to check. Name a file or a folder.")
    finder = SettingsFinder(Path(config) if config else None)
    excluded = [name for name in named if name != _STANDARD_INPUT and finder.of(Path(name)).excludes(Path(name))]
    tasks = [] if text is None else [_Task("<text>", suffix, with_newlines(text))]
    tasks += _tasks(named, suffix, finder)
    # Text from Python belongs to no folder, so only settings that are named apply to it.
    settings = [finder.of(Path(task.name)) if config or task.name != "<text>" else Settings() for task in tasks]
    baselines = [Path(baseline) if baseline else own.baseline for own in settings]
    if update_baseline and not any(baselines):
        raise InputError("there is no baseline to update. Name one with --baseline FILE, or in workbook.toml.")
    size = sum(os.path.getsize(task.name) for task in tasks if os.path.isfile(task.name))  # noqa: PTH113, PTH202
    results = Progress(wanted=progress).track(in_order(_check, tasks, size, jobs), len(tasks), "Checking")
    files = [
        (replace(file, findings=tuple(f for f in file.findings if f.rule not in own.switched_off)), path)
        for file, own, path in zip(results, settings, baselines, strict=True)
        if file
    ]
    return Checked(_without_known(files, update_baseline), tuple(excluded))


def _without_known(files: list[tuple[CheckedFile, Path | None]], update: bool) -> tuple[CheckedFile, ...]:
    """Each file comes with the path of its baseline."""
    if not (paths := {path for _, path in files if path}):
        return tuple(file for file, _ in files)
    from workbook.books.baseline import Baseline

    baselines = {path: Baseline(path, may_be_new=update) for path in paths}
    for path in paths if update else ():
        baselines[path].update([file for file, own in files if own == path])
    return tuple(baselines[path].without_known(file) if path else file for file, path in files)


def _tasks(names: list[str], input_suffix: str, finder: SettingsFinder) -> Iterator[_Task]:
    """Yields each file once. A LaTeX file is followed by those that it includes."""
    seen: set[str] = set()
    projects = Projects()
    for name in dict.fromkeys(names):
        if name == _STANDARD_INPUT:
            yield _standard_input(input_suffix)
            continue
        is_folder = os.path.isdir(name)  # noqa: PTH112 - `Path.is_dir` raises on a name that is too long
        refusals: list[OSError] = []
        for path in _documents_in(name, refusals) if is_folder else [name]:
            if os.path.realpath(path) in seen or finder.of(Path(path)).excludes(Path(path)):
                continue
            for task in _with_included(_Task(path, Path(path).suffix.lower(), is_named=not is_folder), projects):
                real, file = os.path.realpath(task.name), Path(task.name)
                if real not in seen and not finder.of(file).excludes(file):
                    seen.add(real)
                    yield task
        for refusal in refusals:
            if not finder.of(Path(refusal.filename)).excludes(Path(refusal.filename)):
                error = InputError(f"the folder cannot be read ({refusal.strerror}). Check its permissions.")
                yield _Task(refusal.filename, "", error=error)


def _with_included(task: _Task, projects: Projects) -> Iterator[_Task]:
    if task.suffix not in LATEX_SUFFIXES or not os.path.isfile(task.name):  # noqa: PTH113
        yield task
        return
    (_, own), *included = projects.files_of(Path(task.name))
    yield replace(task, surroundings=own)
    for file, surroundings in included:
        name = str(file) if Path(task.name).is_absolute() else os.path.relpath(file)
        yield replace(task, name=name, surroundings=surroundings)


def _documents_in(top: str, refusals: list[OSError]) -> Iterator[str]:
    for folder, inner, names in os.walk(top, onerror=refusals.append):
        inner[:] = sorted(name for name in inner if not _is_skipped(Path(folder, name)))
        for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            # Reading a named pipe would wait for ever.
            if path.suffix.lower() in {*SUFFIXES, _SPEC_SUFFIX} and not path.is_fifo():
                yield str(path)


def _is_skipped(folder: Path) -> bool:
    is_environment = any(os.path.lexists(folder / mark) for mark in ("pyvenv.cfg", "conda-meta"))
    return is_environment or folder.name.startswith(".") or folder.name == "node_modules"


def _standard_input(suffix: str) -> _Task:
    try:
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file.")
        return _Task(_STANDARD_INPUT, suffix, read_stream(sys.stdin.buffer, limits.DOCUMENT_BYTES))
    except InputError as error:
        return _Task(_STANDARD_INPUT, suffix, error=error)


def _check(task: _Task) -> CheckedFile | None:
    """Returns None for a TOML file that was found in a folder and is not a spec."""
    name, text = task.name, task.text
    try:
        if task.error:
            raise task.error
        if text is None:
            text = read_text(Path(name), _MOST_BYTES.get(task.suffix, limits.DOCUMENT_BYTES))
        if task.suffix != _SPEC_SUFFIX:
            result = proofread(text, task.suffix, _differentiate, task.surroundings)
            return CheckedFile(name, result.findings, result.checked, result.unchecked)
    except WorkbookError as error:
        return CheckedFile(name, error=error.within(name))
    return _check_spec(name, text) if task.is_named or HAS_EXERCISES.search(text) else None


def _check_spec(name: str, text: str) -> CheckedFile:
    from workbook.replay.spec import replay

    try:
        result = replay(Path(name), text)
    except WorkbookError as error:
        return CheckedFile(name, error=error)
    return CheckedFile(name, result.findings, result.checked, result.unchecked)


def _differentiate(tree: Expr, variable: Name) -> Expr | None:
    """Suggests the cure for a wrong derivative. The finding stands without one, so what is costly is left out."""
    if sum(1 for _ in tree.walk()) > limits.CURE_NODES:
        return None
    from workbook.methods.symbolic import partial

    try:
        return partial(tree, variable)
    except (WorkbookError, ArithmeticError, ValueError, TypeError, RecursionError):
        return None
