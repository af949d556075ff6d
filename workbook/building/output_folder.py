"""Replaces a build's files all together or not at all, and touches no others.

New files gather in `.workbook/new`. Their manifest is written as `pending.json`, the files that they replace move to
`.workbook/old`, the new ones move in, and renaming `pending.json` to `manifest.json` completes the build. Whoever
finds `pending.json`, whether this build as it fails or the next one after a kill, moves everything back.
"""

import json
import shutil
from collections.abc import Collection, Iterable, Iterator, KeysView
from contextlib import contextmanager, suppress
from hashlib import file_digest, sha256
from pathlib import Path, PureWindowsPath

from workbook.errors import InputError

_RECORDS = ".workbook"
_NAMES_SHOWN = 5


@contextmanager
def open_output(folder: Path, *, force: bool = False) -> Iterator["OutputFolder"]:
    """Locks a folder for one build. Unless that build commits, the folder is left as it was."""
    from filelock import FileLock, Timeout

    records = folder / _RECORDS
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
                if created and not output.is_committed:
                    with suppress(OSError):
                        (records / "lock").unlink()
                        for path in created:
                            path.rmdir()
    except Timeout:
        raise InputError(f"{folder}: another build is writing here. Wait for it, or choose another folder.") from None
    except OSError as error:
        raise InputError(
            f"{folder}: the output cannot be written ({error.strerror or error}). "
            "Check that the folder is writable, has room and has no file open in another program."
        ) from None


class OutputFolder:
    def __init__(self, folder: Path, force: bool) -> None:
        self.is_committed = False
        self.folder, self._force = folder, force
        records = folder / _RECORDS
        self._new, self._old = records / "new", records / "old"
        self._manifest, self._pending = records / "manifest.json", records / "pending.json"
        self._ours = _read_manifest(self._manifest)
        self._staged: dict[str, str] = {}

    @property
    def staged_names(self) -> KeysView[str]:
        return self._staged.keys()

    def claim(self, names: Iterable[str]) -> None:
        """Refuses to go on if writing these files would lose someone's work."""
        present = [name for name in names if (path := self.folder / name).exists() or path.is_symlink()]
        if folders := [name for name in present if (self.folder / name).is_dir()]:
            raise InputError(f"{self.folder / folders[0]}: a folder is where a file must go. Move it away.")
        if not self._force and (at_risk := [name for name in present if not self._is_ours(name)]):
            shown = [f"{name} ({'edited' if name in self._ours else 'not from a build'})" for name in at_risk]
            more = f" and {len(shown) - _NAMES_SHOWN:,} more" if len(shown) > _NAMES_SHOWN else ""
            raise InputError(
                f"{self.folder}: this build would overwrite {', '.join(shown[:_NAMES_SHOWN])}{more}. "
                "Move what you want to keep, choose another folder with -o, or overwrite with --force."
            )

    def stage(self, name: str, content: bytes) -> None:
        (self._new / name).parent.mkdir(parents=True, exist_ok=True)
        (self._new / name).write_bytes(content)
        self._staged[name] = sha256(content).hexdigest()

    def staged(self, name: str) -> bytes:
        if name not in self._staged:
            raise InputError(f"{self.folder / name}: this is missing or was edited. Build the whole class again.")
        return (self._new / name).read_bytes()

    def keep_earlier(self, dropped: Collection[str]) -> None:
        """Makes the last build's other files part of this one."""
        for name in self._ours:
            if name not in self._staged and name not in dropped and self._is_ours(name):
                self.stage(name, (self.folder / name).read_bytes())

    def commit(self) -> list[str]:
        """Puts the staged files in place. Returns the stale files that were edited, and so are kept."""
        self.claim(name for name, digest in self._staged.items() if _digest(self.folder / name) != digest)
        stale = [name for name in self._ours if name not in self._staged and (self.folder / name).exists()]
        edited = {name for name in stale if not self._is_ours(name)}
        self._pending.write_text(json.dumps(self._staged, indent=1, sort_keys=True), encoding="utf-8", newline="\n")
        for name, digest in self._staged.items():
            if _digest(target := self.folder / name) != digest:
                if target.exists() or target.is_symlink():
                    _move(target, self._old / name)
                _move(self._new / name, target)
        for name in stale:
            if name not in edited:
                _move(self.folder / name, self._old / name)
        self._pending.replace(self._manifest)
        self.is_committed = True
        self._remove_empty_folders(stale)
        return sorted(edited)

    def restore(self) -> None:
        """Undoes a commit that did not finish, and clears away what was staged."""
        if self._pending.exists():
            pending = _read_manifest(self._pending)
            for name, digest in pending.items():
                if not (self._new / name).exists() and _digest(self.folder / name) == digest:
                    _move(self.folder / name, self._new / name)
            for path in list(self._old.rglob("*")):
                if not path.is_dir() and not (target := self.folder / path.relative_to(self._old)).exists():
                    _move(path, target)
            self._pending.unlink()
            self._remove_empty_folders(pending)
        for scratch in (self._new, self._old):
            if scratch.exists():
                shutil.rmtree(scratch)

    def _is_ours(self, name: str) -> bool:
        return name in self._ours and _digest(self.folder / name) == self._ours[name]

    def _remove_empty_folders(self, names: Iterable[str]) -> None:
        # In reverse order a folder comes before the one that holds it.
        for parent in sorted({parent for name in names for parent in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (self.folder / parent).rmdir()


def _read_manifest(path: Path) -> dict[str, str]:
    """A missing or damaged manifest owns nothing, and no manifest owns a file outside its folder."""
    try:
        listed = json.loads(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return {}
    if not isinstance(listed, dict):
        return {}
    # A Windows path splits at both kinds of slash.
    return {
        name: digest
        for name, digest in listed.items()
        if isinstance(digest, str) and not (relative := PureWindowsPath(name)).anchor and ".." not in relative.parts
    }


def _digest(path: Path) -> str | None:
    if path.is_symlink() or not path.is_file():
        return None
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _move(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    source.replace(target)
