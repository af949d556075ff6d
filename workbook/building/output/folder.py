"""Replaces a build's files all together or not at all, and touches no others.

New files gather in `.workbook/new`, and their manifest is written as `pending.json`. Every file that must go moves to
`.workbook/old`, and only then do the new ones move in. So a kill can leave files missing, but never a sheet beside
another draw's key. Renaming `pending.json` to `manifest.json` completes the build. Whoever finds `pending.json`,
whether this build as it fails or the next command after a kill, moves everything back.
"""

import json
import shutil
import stat
from collections.abc import Callable, Collection, Iterable, Iterator, KeysView, Mapping
from contextlib import contextmanager, suppress
from hashlib import file_digest, sha256
from os.path import lexists
from pathlib import Path, PureWindowsPath

from workbook.building.stored.answers_file import ANSWERS_FILE
from workbook.errors import InputError, first_few

_RECORDS = ".workbook"
_PENDING = "pending.json"
_NAMES_SHOWN = 5


@contextmanager
def open_output(folder: Path, *, force: bool = False) -> Iterator["OutputFolder"]:
    """Locks a folder for one build. Unless that build commits, the folder is left as it was."""
    from filelock import FileLock, Timeout

    records = folder / _RECORDS
    created: list[Path] = []
    try:
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder}: this is a file. Name a folder for the output.")
        created = [path for path in (records, *records.parents) if not path.exists()]
        records.mkdir(parents=True, exist_ok=True)
        with FileLock(records / "lock", blocking=False):
            output = OutputFolder(folder, force)
            output.restore()
            try:
                yield output
            finally:
                output.restore()
                if created and not (records / "manifest.json").exists():
                    # Windows refuses this, and removes the file itself when the lock is released.
                    with suppress(OSError):
                        (records / "lock").unlink()
    except Timeout:
        raise InputError(f"{folder}: another build is writing here. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise _unwritable(folder, error) from None
    finally:
        _remove_if_empty(created)


def refuse_half_replaced(folder: Path) -> None:
    """Stops whoever is about to read a folder in which a build was killed: the class may hold either draw's papers."""
    if lexists(folder / _RECORDS / _PENDING):
        with open_output(folder):
            raise InputError(
                f"{folder}: a build was killed as it replaced the files here, so the earlier ones have been put back. "
                "If those are the papers that you want, repeat this command. If not, build again first."
            )


def is_inside(name: str) -> bool:
    """Whether a relative path stays in its folder on every system. A Windows path splits at both kinds of slash."""
    path = PureWindowsPath(name)
    return not path.anchor and ".." not in path.parts


class OutputFolder:
    def __init__(self, folder: Path, force: bool) -> None:
        self.folder, self._force = folder, force
        records = folder / _RECORDS
        self._new, self._old = records / "new", records / "old"
        self._manifest, self._pending = records / "manifest.json", records / _PENDING
        self._ours = _read_manifest(self._manifest)
        self._staged: dict[str, str] = {}

    @property
    def staged_names(self) -> KeysView[str]:
        return self._staged.keys()

    def has_written(self, name: str) -> bool:
        """Whether the last command that wrote here left this file, and it is still here."""
        return name in self._ours and lexists(self.folder / name)

    def claim(self, names: Iterable[str]) -> None:
        """Refuses to go on if writing these files would lose someone's work."""
        self._refuse_to_lose(self._present(names))

    def adopt(self, name: str) -> None:
        """Lets a file be replaced as it is now, since what a person wrote in it is about to be taken in."""
        if digest := self._present([name]).get(name):
            self._ours[name] = digest

    def stage(self, name: str, content: bytes) -> None:
        _make_parents(self._new, [name])
        (self._new / name).write_bytes(content)
        self._staged[name] = sha256(content).hexdigest()

    def staged(self, name: str) -> bytes:
        if name not in self._staged:
            raise InputError(f"{self.folder / name}: this is missing or was edited. Build the whole class again.")
        return (self._new / name).read_bytes()

    def keep_earlier(self, is_kept: Callable[[str], bool]) -> None:
        """Makes some of the last build's other files part of this one."""
        for name, digest in self._present(filter(is_kept, self._ours.keys() - self._staged.keys())).items():
            if digest == self._ours[name]:
                self.stage(name, (self.folder / name).read_bytes())

    def commit(self, spared: Iterable[Path] = ()) -> list[str]:
        """Puts the staged files in place. Returns the stale files that were edited, and so are kept.

        A stale file that is `spared`, as what this build has read is, becomes the user's own.
        """
        replaced = {name: found for name, found in self._present(self._staged).items() if found != self._staged[name]}
        self._refuse_to_lose(replaced)
        inputs, unstaged = {path.resolve() for path in spared}, self._ours.keys() - self._staged.keys()
        stale = self._present(name for name in unstaged if (self.folder / name).resolve() not in inputs)
        edited = {name for name, digest in stale.items() if digest != self._ours[name]}
        self._pending.write_text(json.dumps(self._staged, indent=1, sort_keys=True), encoding="utf-8", newline="\n")
        _move_out(self.folder, self._old, replaced.keys() | stale.keys() - edited)
        _move_in(self._new, self.folder, self._staged)
        self._pending.replace(self._manifest)
        _remove_if_empty(_parents(self.folder, stale))
        return sorted(edited)

    def restore(self) -> None:
        """Undoes a commit that did not finish, and clears away what was staged."""
        if self._pending.exists():
            pending = _read_manifest(self._pending)
            moved = self._present(name for name in pending if not lexists(self._new / name))
            _move_out(self.folder, self._new, [name for name, digest in moved.items() if digest == pending[name]])
            earlier = [path.relative_to(self._old).as_posix() for path in self._old.rglob("*") if not path.is_dir()]
            _move_in(self._old, self.folder, earlier)
            self._pending.unlink()
            _remove_if_empty(_parents(self.folder, pending))
        for scratch in (self._new, self._old):
            if scratch.exists():
                shutil.rmtree(scratch, onerror=_remove_read_only)

    def _present(self, names: Iterable[str]) -> dict[str, str | None]:
        """Returns the digest of each name that is in the folder, or None if it is not a plain file."""
        return {name: _digest(path) for name in sorted(names) if lexists(path := self.folder / name)}

    def _refuse_to_lose(self, present: Mapping[str, str | None]) -> None:
        at_risk = [name for name, digest in present.items() if digest is None or digest != self._ours.get(name)]
        if folders := [name for name in at_risk if (self.folder / name).is_dir()]:
            raise InputError(f"{self.folder / folders[0]}: a folder is where a file must go. Move it away.")
        if at_risk and not self._force:
            shown = [f"{name} ({'edited' if name in self._ours else 'not from a build'})" for name in at_risk]
            raise InputError(
                f"{self.folder}: this build would overwrite {first_few(shown, _NAMES_SHOWN)}. "
                "Move what you want to keep, choose another folder with -o, or overwrite with --force."
            )


def _move_out(folder: Path, scratch: Path, names: Collection[str]) -> None:
    _make_parents(scratch, names)
    for name in _answers_first(names):
        (folder / name).replace(scratch / name)


def _move_in(scratch: Path, folder: Path, names: Collection[str]) -> None:
    _make_parents(folder, names)
    for name in reversed(_answers_first(names)):
        # Asked only now, because where letter case is ignored a stale `Data.csv` was `data.csv` too.
        if not lexists(folder / name):
            (scratch / name).replace(folder / name)


def _answers_first(names: Iterable[str]) -> list[str]:
    """Sorts answers.json first. It leaves first and arrives last, so a folder with it has all its papers."""
    return sorted(names, key=lambda name: name != ANSWERS_FILE)


def _parents(top: Path, names: Iterable[str]) -> list[Path]:
    """Returns the folders below `top` that hold these files, each before the one that holds it."""
    nearest = {Path(parent) for parent in {name.rpartition("/")[0] for name in names} if parent}
    return [top / path for path in sorted(nearest.union(*(path.parents[:-1] for path in nearest)), reverse=True)]


def _make_parents(top: Path, names: Iterable[str]) -> None:
    for parent in {name.rpartition("/")[0] for name in names}:
        (top / parent).mkdir(parents=True, exist_ok=True)


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in folders:
        with suppress(OSError):
            folder.rmdir()


def _remove_read_only(_function: object, path: str, _error: object) -> None:
    """Deletes a file that is marked read-only, which Windows otherwise refuses."""
    Path(path).chmod(stat.S_IRWXU)
    Path(path).unlink()


def _read_manifest(path: Path) -> dict[str, str]:
    """Returns the digests of the folder's own files, or none if the manifest is missing or damaged."""
    try:
        listed = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    if not isinstance(listed, dict):
        return {}
    return {name: digest for name, digest in listed.items() if isinstance(digest, str) and is_inside(name)}


def _digest(path: Path) -> str | None:
    if not stat.S_ISREG(path.lstat().st_mode):
        return None
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _unwritable(folder: Path, error: OSError) -> InputError:
    culprit = Path(error.filename or folder)
    return InputError(
        f"{folder if _RECORDS in culprit.parts else culprit}: the output cannot be written "
        f"({error.strerror or error}). "
        "Check that the folder is writable, has room and has no file open in another program."
    )
