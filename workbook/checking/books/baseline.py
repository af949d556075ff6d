"""A file of the slips that a book is known to have, so that only new ones fail its checks."""

import json
import os
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from workbook import limits
from workbook.checking.books.settings import absolute, relative
from workbook.checking.report import CheckedFile
from workbook.errors import InputError
from workbook.files.decoding import read_bytes
from workbook.frozen import replace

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
        self._known = Counter([*kept, *(key for file in files for key in self._keys(file))])
        slips = [known._asdict() for known in sorted(self._known.elements())]
        text = json.dumps({"slips": slips}, ensure_ascii=False, indent=2)
        # A full disk or an interruption must not cost the entries that are there.
        target = Path(os.path.realpath(self.path))
        draft = target.with_name(f".{target.name}.{os.getpid()}")
        try:
            draft.write_text(f"{text}\n", encoding="utf-8", errors="backslashreplace", newline="\n")
            draft.replace(target)
        except OSError as error:
            raise InputError(f"{self.path}: the baseline cannot be written ({error.strerror}).") from None
        finally:
            with suppress(OSError):
                draft.unlink()

    def without_known(self, file: CheckedFile) -> CheckedFile:
        """Drops the slips that the baseline lists. Each entry excuses one, so a copy of a known slip is new."""
        pairs = zip(file.findings, self._keys(file), strict=True)
        unmatched = [(finding, key) for finding, key in pairs if not self._take(key)]
        # The blame for a slip may have moved within its formula since the baseline was written.
        new = [finding for finding, key in unmatched if not self._take_within(key.path, finding.statement)]
        return replace(file, findings=tuple(new), known=len(file.findings) - len(new))

    def _take(self, key: _Known) -> bool:
        self._known[key] -= 1
        return self._known[key] >= 0

    def _take_within(self, path: str, statement: str) -> bool:
        text = "".join(statement.split())
        return any(self._take(key) for key in +self._known if key.path == path and key.formula in text)

    def _name(self, file: CheckedFile) -> str:
        return Path(relative(absolute(Path(file.path)), absolute(self.path).parent)).as_posix()

    def _keys(self, file: CheckedFile) -> list[_Known]:
        name = self._name(file) if file.findings else ""
        return [_Known(name, found.rule, "".join((found.formula or found.message).split())) for found in file.findings]


def _read(path: Path) -> Counter[_Known]:
    if not os.path.lexists(path):
        raise InputError(f"{path}: there is no such baseline. {_CURE}")
    try:
        slips = json.loads(read_bytes(path, limits.DOCUMENT_BYTES))["slips"]
        return Counter(_Known(*(str(slip[name]) for name in _Known._fields)) for slip in slips)
    except InputError as error:
        raise error.within(str(path)) from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError(f"{path}: this is not a baseline. Name another file, or remove this one. {_CURE}") from None
