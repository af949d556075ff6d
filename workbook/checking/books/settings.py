"""Reads the checker's settings from workbook.toml, or from [tool.workbook] in pyproject.toml."""

# Paths are kept as text, since `Path` is slow over thousands of files.
# ruff: noqa: PTH113, PTH114, PTH118, PTH120

import os
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workbook import limits
from workbook.errors import InputError, errors_in, suggestion
from workbook.files.decoding import read_text
from workbook.proofread.findings import RULES
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.definitions import Macro, from_table

HAS_EXERCISES = lazy(r"(?m)^[ \t]*(\[\[?[ \t]*exercise[ \t]*\]|exercise[ \t]*=[ \t]*\[\s*\{)")
_OWN_FILE, _SHARED_FILE = "workbook.toml", "pyproject.toml"
SETTINGS_FILES = (_OWN_FILE, _SHARED_FILE)
_KEYS = ("exclude", "select", "ignore", "baseline", "examples", "macros")
_EXAMPLE = lazy(r"\\?[^\W\d][\w:@*-]{0,39}")


class Settings(NamedTuple):
    """Patterns and the baseline are relative to `folder`, where the settings file is."""

    folder: Path = Path()
    exclude: tuple[str, ...] = ()
    switched_off: frozenset[str] = frozenset()
    baseline: Path | None = None
    examples: tuple[str, ...] = ()
    macros: tuple[tuple[str, Macro], ...] = ()

    def excludes(self, path: Path) -> bool:
        """Whether a pattern matches the file or a folder above it. One with no slash matches at any depth."""
        if not (path := absolute(path)).is_relative_to(self.folder):
            return False
        inner = path.relative_to(self.folder)
        paths = [f"/{part.as_posix()}" for part in (inner, *inner.parents[:-1])]
        for pattern in (pattern.rstrip("/") for pattern in self.exclude):
            anchored = f"/{pattern.removeprefix('./').lstrip('/')}".replace("/**/", "*/")
            if any(
                fnmatchcase(name, anchored if "/" in pattern else pattern)
                for name in (paths if "/" in pattern else inner.parts)
            ):
                return True
        return False


class SettingsFinder:
    """Gives each file the settings that were named, or else the nearest ones above it in its repository."""

    def __init__(self, named: Path | None) -> None:
        self.named = named and _read(named)
        if named and not self.named:
            raise InputError(f"{named}: this has no settings for the checker. Its keys are {', '.join(_KEYS)}.")
        self._real_folder = cache(self.real)
        self._above = cache(self._nearest)
        self.of = cache(self._of)

    def excludes(self, path: str) -> bool:
        settings = self.of(path)
        return bool(settings.exclude) and settings.excludes(Path(path))

    def real(self, path: str) -> str:
        """Does what `os.path.realpath` does, but looks at each folder only once."""
        folder, name = os.path.split(path)
        if name in ("", os.curdir, os.pardir) or os.path.islink(path):
            return os.path.realpath(path)
        return os.path.join(self._real_folder(folder), name)

    def _of(self, path: str) -> Settings:
        return self.named or self._above(self._real_folder(os.path.dirname(path.rstrip("/") or path)))

    def _nearest(self, folder: str) -> Settings:
        for name in SETTINGS_FILES:
            if os.path.isfile(file := os.path.join(folder, name)) and (own := _read(Path(file))):
                return own
        parent = os.path.dirname(folder)
        is_top = folder == parent or os.path.lexists(os.path.join(folder, ".git"))
        return Settings() if is_top else self._above(parent)


def absolute(path: Path) -> Path:
    return Path(os.path.realpath(path.parent), path.name)


def relative(path: Path, folder: Path) -> str:
    """Returns the way to a file from a folder. On Windows there is none to another drive."""
    is_near = path.absolute().drive.lower() == folder.absolute().drive.lower()
    return os.path.relpath(path, folder) if is_near else str(path)


def _read(path: Path) -> Settings | None:
    with errors_in(path):
        text = read_text(path, limits.SPEC_BYTES)
        if HAS_EXERCISES.search(text) or (path.name == _SHARED_FILE and "tool.workbook" not in text):
            return None
        from workbook.files.toml_text import read_toml

        table: object = read_toml(text)
        for key in ("tool", "workbook") if path.name == _SHARED_FILE else ():
            table = table.get(key) if isinstance(table, dict) else None
        return _settings(table, absolute(path).parent) if isinstance(table, dict) else None


def _settings(table: dict[str, object], folder: Path) -> Settings:
    for key in table:
        if key not in _KEYS:
            raise InputError(f"there is no setting `{key}`. {suggestion(key, _KEYS)}")
    exclude, select, ignore = (_texts(table, key) for key in ("exclude", "select", "ignore"))
    for rule in (*select, *ignore):
        if rule not in RULES:
            raise InputError(f"there is no rule `{rule}`. {suggestion(rule, RULES)}")
    baseline = table.get("baseline", "")
    if not isinstance(baseline, str) or "\0" in baseline:
        raise InputError('`baseline` is not a file name. Write it as in baseline = "known-slips.json".')
    unselected = set(RULES) - set(select) if "select" in table else set()
    switched_off, known = frozenset({*unselected, *ignore}), folder / baseline if baseline else None
    return Settings(folder, exclude, switched_off, known, _examples(table), _macros(table.get("macros", {})))


def _examples(table: dict[str, object]) -> tuple[str, ...]:
    for name in (names := _texts(table, "examples")):
        if not _EXAMPLE.fullmatch(name):
            raise InputError(f'`examples` has {name!r}, which is not a name. Write it as in examples = ["eg"].')
    return tuple(name.lstrip("\\") for name in names)


def _macros(table: object) -> tuple[tuple[str, Macro], ...]:
    if not isinstance(table, dict):
        raise InputError(r"`macros` is not a table. Write [macros], and under it lines such as half = '\frac{1}{2}'.")
    for key in _KEYS:
        if key in table:
            raise InputError(f"`{key}` is under [macros]. Move it above that line, or write '\\{key}' for a macro.")
    macros = (item for name, meaning in table.items() for item in from_table(name, meaning).items())
    return tuple((name, macro._replace(fixed=True)) for name, macro in macros)


def _texts(table: dict[str, object], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(f'`{key}` is not a list of texts. Write it as in {key} = ["…", "…"].')
    return tuple(value)
