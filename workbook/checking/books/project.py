"""Follows a LaTeX project's files, to learn which there are and which macros each one starts with."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from workbook import limits
from workbook.errors import InputError
from workbook.files.decoding import read_text
from workbook.proofread.readers.definitions import Macros
from workbook.proofread.readers.latex import typeset_latex
from workbook.proofread.readers.macros import STYLE_SUFFIXES, Surroundings, macros_after

_MAIN = re.compile(r"\\documentclass\s*(?:\[[^\]]{0,500}\]\s*)?\{(?!subfiles)")
_FOLDERS_UP = 3


@dataclass(slots=True)
class _Project:
    """Every path is a real one. A file that is still being read has defined nothing, which ends a cycle."""

    folder: Path
    surroundings: dict[Path, Surroundings] = field(default_factory=dict)
    defined: dict[Path, Macros] = field(default_factory=dict)
    included: dict[Path, list[Path]] = field(default_factory=dict)
    unread: dict[Path, list[Path]] = field(default_factory=dict)


class Projects:
    def __init__(self) -> None:
        self._text = cache(_typeset)
        self._project = cache(lambda main: self._walked(main, {}))
        self._mains = cache(self._mains_in)

    def files_of(self, path: Path) -> Iterator[tuple[Path, Surroundings | None]]:
        """Yields a file, and then each that it includes, by their real paths. One that is not followed has None."""
        path = Path(os.path.realpath(path))
        project = self._project_of(path)
        waiting, seen = [path], set()
        while waiting:
            if (file := waiting.pop()) not in seen:
                seen.add(file)
                yield file, project.surroundings[file]
                yield from ((other, None) for other in project.unread[file])
                waiting += reversed(project.included[file])

    def _project_of(self, path: Path) -> _Project:
        if _MAIN.search(self._text(path)):
            return self._project(path)
        for folder in path.parents[:_FOLDERS_UP]:
            for main in self._mains(folder):
                if path in self._project(main).surroundings:
                    return self._project(main)
            if os.path.lexists(folder / ".git"):
                break
        # A chapter that is not included yet is written for the one main file beside it.
        mains = self._mains(path.parent)
        return self._walked(path, self._project(mains[0]).defined[mains[0]] if len(mains) == 1 else {})

    def _mains_in(self, folder: Path) -> list[Path]:
        files = (file for file in sorted(folder.glob("*.tex")) if _is_inside(file, folder))
        return [Path(os.path.realpath(file)) for file in files if _MAIN.search(self._text(file))]

    def _walked(self, main: Path, macros: Macros) -> _Project:
        project = _Project(main.parent)
        self._walk(project, main, macros, 0)
        return project

    def _walk(self, project: _Project, path: Path, macros: Macros, depth: int) -> Macros:
        if path in project.defined:
            return project.defined[path]
        start = dict(macros)
        loaded: dict[tuple[str, str], Macros] = {}
        project.defined[path], project.included[path], project.unread[path] = {}, [], []
        project.surroundings[path] = Surroundings(start, loaded)

        def load(command: str, name: str, current: Macros) -> Macros:
            suffix = STYLE_SUFFIXES.get(command, ".tex")
            names = [name + suffix] if command in STYLE_SUFFIXES else [name + suffix, name]
            choices = (folder / choice for folder in (project.folder, path.parent) for choice in names)
            file = next((Path(os.path.realpath(c)) for c in choices if _is_inside(c, project.folder)), None)
            if file is None or depth >= limits.INCLUDE_DEPTH:
                if command not in STYLE_SUFFIXES and "\0" not in name:
                    project.unread[path].append(project.folder / (name if Path(name).suffix else name + suffix))
                return {}
            if file.suffix.lower() in (".tex", ".ltx"):
                project.included[path].append(file)
            elif command not in STYLE_SUFFIXES:
                project.unread[path].append(file)
            loaded[command, name] = self._walk(project, file, current, depth + 1)
            return loaded[command, name]

        final = macros_after(self._text(path), start, load)
        project.defined[path] = {name: macro for name, macro in final.items() if start.get(name) is not macro}
        return project.defined[path]


def _is_inside(file: Path, folder: Path) -> bool:
    # `Path.is_file` raises on a name that is too long.
    return os.path.isfile(file) and Path(os.path.realpath(file)).is_relative_to(folder)  # noqa: PTH113


def _typeset(path: Path) -> str:
    """Returns a file's typeset text. One that cannot be read is empty here, and reported when it is checked."""
    try:
        return typeset_latex(read_text(path, limits.DOCUMENT_BYTES))
    except InputError:
        return ""
