"""Follows the files of a LaTeX or PreTeXt book, to learn which there are and which macros each one starts with."""

import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from workbook import limits
from workbook.checking.converters import PRETEXT_SUFFIXES
from workbook.errors import InputError
from workbook.files.decoding import read_text
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.definitions import UNREADABLE, Macro, Macros
from workbook.proofread.readers.latex import typeset_latex
from workbook.proofread.readers.macros import STYLE_SUFFIXES, Surroundings, macros_after

_MAIN = lazy(r"\\documentclass\s*(?:\[[^\]]{0,500}\]\s*)?\{(?!subfiles)")
_FOLDERS_UP = 3


class _Project:
    """Every path is a real one. A file that is still being read has defined nothing, which ends a cycle."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.surroundings: dict[Path, Surroundings] = {}
        self.defined: dict[Path, Macros] = {}
        self.included: dict[Path, list[Path]] = {}
        self.unread: dict[Path, list[Path]] = {}


class Projects:
    _suffixes: tuple[str, ...] = (".tex", ".ltx")

    def __init__(self) -> None:
        self._text = cache(self._latex_in)
        self._project = cache(lambda main: self._walked(main, {}))
        self._mains = cache(self._mains_in)
        self._shared = cache(self._shared_in)

    def files_of(self, path: Path) -> Iterator[tuple[Path, Surroundings | None]]:
        """Yields a file, and then each that it includes, by their real paths. One that is not followed has None."""
        path = Path(os.path.realpath(path))
        project = self._project_of(path)
        waiting, seen = [path], set()
        while waiting:
            if (file := waiting.pop()) not in seen:
                seen.add(file)
                yield file, self._surroundings(project, file)
                yield from ((other, None) for other in project.unread[file])
                waiting += reversed(project.included[file])

    def _latex_in(self, path: Path) -> str:
        return typeset_latex(text_in(path))

    def _surroundings(self, project: _Project, file: Path) -> Surroundings:
        return project.surroundings[file]

    def _folders(self, project: _Project, file: Path) -> tuple[Path, ...]:
        """Returns where the names in a file are looked for."""
        return project.folder, file.parent

    def _project_of(self, path: Path) -> _Project:
        if _MAIN.search(self._text(path)):
            return self._project(path)
        macros: Macros = {}
        for folder in path.parents[:_FOLDERS_UP]:
            for main in self._mains(folder):
                if path in self._project(main).surroundings:
                    return self._project(main)
            macros = macros or self._shared(folder)
            if os.path.lexists(folder / ".git"):
                break
        # A file that is not included yet, or in a way that cannot be followed, is written for the nearest main files.
        return self._walked(path, macros)

    def _shared_in(self, folder: Path) -> Macros:
        """Returns the macros on which a folder's main files do not differ."""
        shared: dict[str, Macro] = {}
        for main in self._mains(folder):
            for name, macro in self._project(main).defined[main].items():
                shared[name] = macro if _meaning(shared.get(name, macro)) == _meaning(macro) else UNREADABLE
        return shared

    def _mains_in(self, folder: Path) -> list[Path]:
        named = (file for suffix in self._suffixes for file in folder.glob(f"*{suffix}"))
        files = (file for file in sorted(named) if is_inside(file, folder))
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

        folders = self._folders(project, path)

        def load(command: str, name: str, current: Macros) -> Macros:
            suffix = STYLE_SUFFIXES.get(command, ".tex")
            names = [name + suffix] if command in STYLE_SUFFIXES else [name + suffix, name]
            choices = (folder / choice for folder in folders for choice in names)
            file = next((Path(os.path.realpath(c)) for c in choices if is_inside(c, project.folder)), None)
            if file is None or depth >= limits.INCLUDE_DEPTH:
                if command not in STYLE_SUFFIXES and "\0" not in name:
                    project.unread[path].append(folders[0] / (name if Path(name).suffix else name + suffix))
                return {}
            if file.suffix.lower() in self._suffixes:
                project.included[path].append(file)
            elif command not in STYLE_SUFFIXES:
                project.unread[path].append(file)
            loaded[command, name] = self._walk(project, file, current, depth + 1)
            return loaded[command, name]

        final = macros_after(self._text(path), start, load)
        project.defined[path] = {name: macro for name, macro in final.items() if start.get(name) is not macro}
        return project.defined[path]


class PretextProjects(Projects):
    _suffixes = PRETEXT_SUFFIXES

    def _latex_in(self, path: Path) -> str:
        from workbook.checking.converters.xml_books import outline

        return typeset_latex(outline(text_in(path)) if path.suffix.lower() in self._suffixes else text_in(path))

    def _surroundings(self, project: _Project, file: Path) -> Surroundings:
        # The macros hold for the whole book, wherever they stand.
        return Surroundings({**project.surroundings[file].macros, **project.defined[file]}, {})

    def _folders(self, project: _Project, file: Path) -> tuple[Path, ...]:
        return (file.parent,)


def _meaning(macro: Macro) -> tuple[str, int]:
    return "".join(piece.text for piece in macro.body), len(macro.parameters)


def is_inside(file: Path, folder: Path | str) -> bool:
    # `Path.is_file` raises on a name that is too long.
    return os.path.isfile(file) and Path(os.path.realpath(file)).is_relative_to(folder)  # noqa: PTH113


def text_in(path: Path) -> str:
    """Returns a file's text. One that cannot be read is empty here, and reported if it is checked."""
    try:
        return read_text(path, limits.DOCUMENT_BYTES)
    except InputError:
        return ""
