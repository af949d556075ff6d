"""Checks files, folders and text. What a clean document does not need is loaded only when it is."""

import os
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from workbook import limits
from workbook.check_report import Checked, CheckedFile
from workbook.decoding import read_stream, read_text, with_newlines
from workbook.errors import InputError, WorkbookError
from workbook.expr import Expr, Name
from workbook.proofread.document import proofread
from workbook.proofread.readers import SUFFIXES

StrPath = str | os.PathLike[str]
_SPEC_SUFFIX = ".toml"
_STANDARD_INPUT = "-"
_HAS_EXERCISES = r"(?m)^[ \t]*(\[\[?[ \t]*exercise[ \t]*\]|exercise[ \t]*=[ \t]*\[\s*\{)"


def check(paths: StrPath | Iterable[StrPath] = (), *, text: str | None = None, suffix: str = ".md") -> Checked:
    """Finds slips in files and folders, and in `text`. `suffix` says how `text` and standard input (`-`) are read.

    A file that cannot be checked has an `error` in the result, and the others are still checked.
    """
    suffix, known = f".{suffix.lower().lstrip('.')}", sorted({*SUFFIXES, _SPEC_SUFFIX})
    if suffix not in known:
        raise InputError(f"`{suffix}` is not a format that can be checked. Choose from {', '.join(known)}.")
    named = [os.fspath(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    if not named and text is None:
        raise InputError("there is nothing to check. Name a file or a folder.")
    files = [] if text is None else [_check_text("<text>", with_newlines(text), suffix)]
    seen: set[str] = set()
    for name in dict.fromkeys(named):
        files += [_check_standard_input(suffix)] if name == _STANDARD_INPUT else _check_path(name, seen)
    return Checked(tuple(files))


def _check_path(name: str, seen: set[str]) -> Iterator[CheckedFile]:
    is_folder = os.path.isdir(name)  # noqa: PTH112 - `Path.is_dir` raises on a name that is too long
    refusals: list[OSError] = []
    for path in _documents_in(name, refusals) if is_folder else [name]:
        if (real := os.path.realpath(path)) in seen:
            continue
        seen.add(real)
        suffix = Path(path).suffix.lower()
        try:
            text = read_text(Path(path), limits.SPEC_BYTES if suffix == _SPEC_SUFFIX else limits.DOCUMENT_BYTES)
        except InputError as error:
            yield CheckedFile(path, error=error.within(path))
            continue
        if not is_folder or suffix != _SPEC_SUFFIX or re.search(_HAS_EXERCISES, text):
            yield _check_text(path, text, suffix)
    for refusal in refusals:
        message = f"{refusal.filename}: the folder cannot be read ({refusal.strerror}). Check its permissions."
        yield CheckedFile(refusal.filename, error=InputError(message))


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


def _check_standard_input(suffix: str) -> CheckedFile:
    try:
        if sys.stdin is None:
            raise InputError("standard input is closed. Name a file.")
        text = read_stream(sys.stdin.buffer, limits.DOCUMENT_BYTES)
    except InputError as error:
        return CheckedFile(_STANDARD_INPUT, error=error.within(_STANDARD_INPUT))
    return _check_text(_STANDARD_INPUT, text, suffix)


def _check_text(name: str, text: str, suffix: str) -> CheckedFile:
    if suffix != _SPEC_SUFFIX:
        result = proofread(text, suffix, _differentiate)
    else:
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
