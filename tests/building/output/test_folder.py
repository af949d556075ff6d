import json
import shutil
from contextlib import suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

import pytest

import workbook
from workbook.building.output.folder import open_output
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
    return {path.relative_to(folder).as_posix(): path.read_text("utf-8") for path in files}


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


def snapshots(monkeypatch, folder, action):
    """Returns the folder as a kill would leave it before each rename or removal of an action."""
    copies = []

    def after_a_copy(change):
        def changing(*arguments, **options):
            copies.append(folder.with_name(f"{folder.name}-{len(copies)}"))
            shutil.copytree(folder, copies[-1], ignore=shutil.ignore_patterns("lock"))
            return change(*arguments, **options)

        return changing

    with monkeypatch.context() as patch:
        for name in ("replace", "unlink"):
            patch.setattr(Path, name, after_a_copy(getattr(Path, name)))
        action(folder)
    return copies


def reopen(folder):
    with open_output(folder):
        pass


def test_no_kill_mixes_two_builds_or_loses_a_file(tmp_path, monkeypatch):
    old, new = (dict.fromkeys(("answers.json", "keys/01.md", "sheets/01.md", f"{draw}.svg"), draw) for draw in "ab")
    write(folder := tmp_path / "out", old)
    (folder / "keys/01.md").write_text("edited")
    (folder / "keys/mine.md").write_text("mine")
    old, new = contents(folder), new | {"keys/mine.md": "mine"}
    ours = {name: text for name, text in new.items() if text != "mine"}
    killed = snapshots(monkeypatch, folder, lambda folder: write(folder, ours, force=True))
    assert len(killed) > 8
    killed_twice = []
    for copy in killed:
        shutil.copytree(copy, again := copy.with_name(f"{copy.name}-again"))
        killed_twice += snapshots(monkeypatch, again, reopen)
    for copy in killed + killed_twice:
        left = contents(copy)
        assert left.items() <= old.items() or left.items() <= new.items()
        assert "answers.json" not in left or left in (old, new)
        reopen(copy)
        assert contents(copy) == old


def test_grade_and_a_reprint_say_that_a_build_was_killed(tmp_path, monkeypatch):
    (spec := tmp_path / "quiz.toml").write_text('formats = ["md"]\nexercise = [{ kind = "norm" }]')
    old = contents(workbook.build(spec, tmp_path / "out").folder)
    killed = snapshots(monkeypatch, tmp_path / "out", lambda folder: workbook.build(spec, folder, seed=1))
    with pytest.raises(InputError, match="killed"):
        workbook.grade(killed[-1], killed[-1] / "responses.csv")
    assert contents(killed[-1]) == old
    for copy in killed[:-1]:
        with pytest.raises(InputError, match="killed"):
            workbook.build(copy / "answers.json", tmp_path / "reprint")
        assert contents(copy) == old


@pytest.mark.parametrize("failure", [KeyboardInterrupt(), OSError(28, "No space left on device")])
def test_a_commit_that_is_stopped_at_any_move_is_undone(folder, monkeypatch, failure):
    replace = Path.replace
    for stop in count():
        moves = count()

        def failing(source, target, moves=moves, stop=stop):
            if next(moves) == stop:
                raise failure
            return replace(source, target)

        with monkeypatch.context() as patch, suppress(KeyboardInterrupt, InputError):
            patch.setattr(Path, "replace", failing)
            write(folder, SECOND)
            break
        assert contents(folder) == FIRST
    assert stop > 3
    assert contents(folder) == SECOND


def test_a_file_may_change_the_case_of_its_name(tmp_path):
    write(tmp_path, {"Data.csv": "1"})
    write(tmp_path, {"data.csv": "1"})
    assert contents(tmp_path) == {"data.csv": "1"}


def test_a_read_only_file_is_replaced(folder):
    (folder / "key.md").chmod(0o444)
    write(folder, SECOND)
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
