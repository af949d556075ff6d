"""Reads the checker's settings from workbook.toml, or from [tool.workbook] in pyproject.toml."""

import os
import re
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from workbook import limits
from workbook.decoding import read_text
from workbook.errors import InputError, suggestion
from workbook.proofread.findings import RULES

HAS_EXERCISES = re.compile(r"(?m)^[ \t]*(\[\[?[ \t]*exercise[ \t]*\]|exercise[ \t]*=[ \t]*\[\s*\{)")
_OWN_FILE, _SHARED_FILE = "workbook.toml", "pyproject.toml"
_KEYS = ("exclude", "select", "ignore", "baseline")


@dataclass(frozen=True, slots=True)
class Settings:
    """Patterns and the baseline are relative to `folder`, where the settings file is."""

    folder: Path = Path()
    exclude: tuple[str, ...] = ()
    switched_off: frozenset[str] = frozenset()
    baseline: Path | None = None

    def excludes(self, path: Path) -> bool:
        """A pattern with no slash matches a name at any depth. One that matches a folder covers its files."""
        if not self.exclude or not (path := absolute(path)).is_relative_to(self.folder):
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
        self._named = named and _read(named)
        if named and not self._named:
            raise InputError(f"{named}: this has no settings for the checker. Its keys are {', '.join(_KEYS)}.")
        self._found: dict[Path, Settings] = {}

    def of(self, path: Path) -> Settings:
        return self._named or self._above(absolute(path).parent)

    def _above(self, folder: Path) -> Settings:
        if folder not in self._found:
            files = (folder / name for name in (_OWN_FILE, _SHARED_FILE))
            own = next(filter(None, map(_read, filter(os.path.isfile, files))), None)
            is_top = folder == folder.parent or os.path.lexists(folder / ".git")
            self._found[folder] = own or (Settings() if is_top else self._above(folder.parent))
        return self._found[folder]


def absolute(path: Path) -> Path:
    return Path(os.path.realpath(path.parent), path.name)


def _read(path: Path) -> Settings | None:
    try:
        text = read_text(path, limits.SPEC_BYTES)
        if HAS_EXERCISES.search(text) or (path.name == _SHARED_FILE and "tool.workbook" not in text):
            return None
        from workbook.inputs.toml_text import read_toml

        table: object = read_toml(text)
        for key in ("tool", "workbook") if path.name == _SHARED_FILE else ():
            table = table.get(key) if isinstance(table, dict) else None
        return _settings(table, absolute(path).parent) if isinstance(table, dict) else None
    except InputError as error:
        raise error.within(str(path)) from None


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
    return Settings(folder, exclude, frozenset({*unselected, *ignore}), folder / baseline if baseline else None)


def _texts(table: dict[str, object], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise InputError(f'`{key}` is not a list of texts. Write it as in {key} = ["…", "…"].')
    return tuple(value)
