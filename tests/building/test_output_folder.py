import json
import shutil
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

from workbook.building.output_folder import open_output
from workbook.errors import InputError

FIRST = {"key.md": "old key", "sheets/01.md": "old sheet", "answers.json": "same"}
SECOND = {"key.md": "new key", "keys/01.md": "another key", "answers.json": "same"}


def write(folder, files, force=False):
    with open_output(folder, force=force) as output:
        for name, text in files.items():
            output.stage(name, text.encode())
        return output.commit()


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and ".workbook" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "out", FIRST)
    return tmp_path / "out"


def test_a_rebuild_removes_its_stale_files_and_no_others(folder):
    (folder / "notes.txt").write_text("mine")
    write(folder, SECOND)
    assert contents(folder) == SECOND | {"notes.txt": "mine"}
    assert not (folder / "sheets").exists()


def test_a_stale_file_that_was_edited_is_kept(folder):
    (folder / "sheets/01.md").write_text("mine")
    assert write(folder, SECOND, force=True) == ["sheets/01.md"]
    assert contents(folder) == SECOND | {"sheets/01.md": "mine"}


@pytest.mark.parametrize(("name", "reason"), [("key.md", "edited"), ("keys/01.md", "not from a build")])
def test_someone_elses_work_is_overwritten_only_by_force(folder, name, reason):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("mine")
    with pytest.raises(InputError, match=rf"{name} \({reason}\).*--force"):
        write(folder, SECOND)
    assert contents(folder) == FIRST | {name: "mine"}
    write(folder, SECOND, force=True)
    assert contents(folder) == SECOND


def test_force_never_replaces_a_folder(folder):
    with pytest.raises(InputError, match="a folder is where a file must go"):
        write(folder, {"sheets": "a file"}, force=True)


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_commit_that_is_stopped_or_killed_at_any_move_is_undone(folder, tmp_path, monkeypatch, failure):
    replace = Path.replace
    for stop in count():
        moves, killed = count(), tmp_path / f"killed-{stop}"

        def failing(source, target, moves=moves, stop=stop, killed=killed):
            if next(moves) == stop:
                # A kill would leave the folder as it is at this moment.
                shutil.copytree(folder, killed, ignore=shutil.ignore_patterns("lock"))
                raise failure
            return replace(source, target)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt, InputError):
            patch.setattr(Path, "replace", failing)
            write(folder, SECOND)
            break
        assert contents(folder) == FIRST
        with open_output(killed):
            assert contents(killed) == FIRST
        write(killed, SECOND)
        assert contents(killed) == SECOND
    assert stop > 3
    assert contents(folder) == SECOND


def test_a_first_build_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), open_output(tmp_path / "build" / "quiz") as output:
        output.stage("key.md", b"half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


def test_two_builds_cannot_share_a_folder(folder):
    with open_output(folder), pytest.raises(InputError, match="another build"):
        write(folder, SECOND)


def test_a_damaged_manifest_owns_nothing(folder):
    (folder / ".workbook/manifest.json").write_text("{")
    with pytest.raises(InputError, match="not from a build"):
        write(folder, SECOND)


def test_a_manifest_owns_nothing_outside_its_folder(folder, tmp_path):
    (tmp_path / "thesis").write_text("mine")
    digest = sha256(b"mine").hexdigest()
    (folder / ".workbook/manifest.json").write_text(json.dumps({"../thesis": digest, str(tmp_path / "thesis"): digest}))
    write(folder, SECOND, force=True)
    assert (tmp_path / "thesis").read_text() == "mine"
