"""A file of the slips that a book is known to have, so that only new ones fail its checks."""

import json
import os
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from workbook import limits
from workbook.books.settings import absolute
from workbook.check_report import CheckedFile
from workbook.decoding import read_text
from workbook.errors import InputError
from workbook.proofread.findings import Finding

_CURE = "Write it with `workbook check PATH --update-baseline`."


class _Known(NamedTuple):
    """A slip is known by its formula and not by its line, so it may move within its file."""

    path: str
    rule: str
    formula: str


class Baseline:
    def __init__(self, path: Path, *, may_be_new: bool) -> None:
        self.path = path
        self._known = Counter[_Known]() if may_be_new and not os.path.lexists(path) else _read(path)

    def update(self, files: list[CheckedFile]) -> None:
        """Records these files' slips. Those of other files are kept, unless the file has gone."""
        checked = {self._name(file) for file in files if not file.error}
        kept = (
            k for k in self._known.elements() if k.path not in checked and os.path.lexists(self.path.parent / k.path)
        )
        self._known = Counter([*kept, *(self._key(file, finding) for file in files for finding in file.findings)])
        slips = [known._asdict() for known in sorted(self._known.elements())]
        text = json.dumps({"slips": slips}, ensure_ascii=False, indent=2)
        self.path.write_text(f"{text}\n", encoding="utf-8", errors="backslashreplace", newline="\n")

    def without_known(self, file: CheckedFile) -> CheckedFile:
        """Each entry excuses one slip, so a copy of a known slip is new."""
        new = []
        for finding in file.findings:
            key = self._key(file, finding)
            self._known[key] -= 1
            if self._known[key] < 0:
                new.append(finding)
        return replace(file, findings=tuple(new), known=len(file.findings) - len(new))

    def _name(self, file: CheckedFile) -> str:
        return Path(os.path.relpath(absolute(Path(file.path)), absolute(self.path).parent)).as_posix()

    def _key(self, file: CheckedFile, finding: Finding) -> _Known:
        return _Known(self._name(file), finding.rule, "".join((finding.formula or finding.message).split()))


def _read(path: Path) -> Counter[_Known]:
    if not os.path.lexists(path):
        raise InputError(f"{path}: there is no such baseline. {_CURE}")
    try:
        slips = json.loads(read_text(path, limits.DOCUMENT_BYTES))["slips"]
        return Counter(_Known(*(str(slip[name]) for name in _Known._fields)) for slip in slips)
    except InputError as error:
        raise error.within(str(path)) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a baseline. Name another file, or remove this one. {_CURE}") from None
