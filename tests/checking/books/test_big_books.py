import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from workbook import check, workers
from workbook.cli import main
from workbook.errors import InputError

SLIP = "$2 + 2 = 5$\n"


@pytest.fixture(autouse=True)
def in_an_empty_repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def found(*paths, **options):
    return [(Path(file.path).as_posix(), f.expected) for file in check(paths, **options).files for f in file.findings]


BOOK = {
    "book/main.tex": r"\documentclass{book}\usepackage[x]{amsmath,own}\input defs \def\chap#1{\include{ch/#1}}"
    r"\begin{document}\chap{one}\subfile{ch/two.tex}\input{../private}\input{gone}\end{document}",
    "book/own.sty": r"\renewcommand{\times}{+}",
    "book/defs.tex": r"\def\k{4}",
    "book/ch/one.tex": r"$\k \times 3 = 12$ \input{ch/two} \input{main}",
    "book/ch/two.tex": r"\input{ch/one} $\k \times 5 = 20$",
    "private.tex": SLIP,
}


@pytest.mark.parametrize("paths", [["book/main.tex"], ["book"], ["book/ch/one.tex"], ["book/ch", "book/main.tex"]])
def test_each_file_of_a_project_is_checked_once_with_the_projects_macros(paths):
    write(BOOK)
    assert found(*paths) == [("book/ch/one.tex", "7"), ("book/ch/two.tex", "9")]


def test_a_link_out_of_the_project_is_not_followed():
    write(BOOK)
    Path("book/gone.tex").symlink_to("../private.tex")
    assert len(found("book/main.tex")) == 2


def test_a_chapter_that_is_not_included_takes_the_macros_of_the_main_file_beside_it():
    write(BOOK | {"book/draft.tex": r"$\k \times 2 = 8$"})
    assert found("book/draft.tex") == [("book/draft.tex", "6")]


@pytest.mark.parametrize(("name", "head"), [("workbook.toml", ""), ("pyproject.toml", "[tool.workbook]\n")])
def test_settings_exclude_files_and_rules(name, head):
    write(dict.fromkeys(["a.md", "x/drafts/b.md", "x/c.old.md", "x/d.Rmd", "y/x/d.Rmd"], SLIP))
    write({name: head + 'exclude = ["drafts/", "*.old.md", "x/d.*"]'})
    assert [path for path, _ in found(".")] == ["a.md", "y/x/d.Rmd"]
    assert "1 file excluded" in str(check("x/c.old.md"))
    for choice in ('ignore = ["wrong-result"]', 'select = ["wrong-algebra"]'):
        write({name: head + choice})
        assert not found(".")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exclud = []", "Did you mean `exclude`"),
        ('ignore = ["wrong-reslt"]', "Did you mean `wrong-result`"),
        ('exclude = "a"', "not a list"),
        ('baseline = "none.json"', "--update-baseline"),
        ('baseline = "a.md"', "not a baseline"),
    ],
)
def test_bad_settings_are_refused(text, message):
    write({"workbook.toml": text, "a.md": SLIP})
    with pytest.raises(InputError, match=message):
        check("a.md")


def test_a_baseline_excuses_its_slips_wherever_they_move_and_no_others():
    write({"workbook.toml": 'baseline = "known.json"', "a.md": SLIP, "b.md": "$3 + 3 = 7$"})
    assert CliRunner().invoke(main, ["check", ".", "--update-baseline"]).exit_code == 0
    write({"a.md": "# New\n\nNow $2+2=5$ has moved."})
    assert "No new slips found in 2 files. 2 known slips" in str(check("."))
    check("a.md", update_baseline=True)
    write({"a.md": f"$1 + 2 = 5$\n\n{SLIP}\n{SLIP}"})
    assert found(".") == [("a.md", "3"), ("a.md", "4")]


def test_a_baseline_entry_still_matches_when_the_blame_moves_within_its_formula():
    # Release 0.1.0 wrote this entry, blaming the result. Now the numerator is blamed.
    entry = {"path": "a.md", "rule": "wrong-result", "formula": r"4259/1398\approx3.239628"}
    slip = "$4259/1398 \\approx 3.239628$\n\n"
    write({"known.json": json.dumps({"slips": [entry]}), "a.md": slip, "b.md": slip})
    assert [(f.rule, f.written) for f in check("a.md").findings] == [("wrong-operand", "4259")]
    assert found(".", baseline="known.json") == [("b.md", "4529")]
    write({"a.md": f"{SLIP}\n{slip}# Again\n\n{slip}"})
    assert found("a.md", baseline="known.json") == [("a.md", "4"), ("a.md", "4529")]


@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_several_processes_give_the_same_report(monkeypatch, platform):
    write(BOOK | {"broken.ipynb": "{"})
    alone = check(".").render("json")
    monkeypatch.setattr(workers, "_BYTES_PER_WORKER", {"fork": 1, "spawn": 1})
    monkeypatch.setattr(workers, "sys", type("System", (), {"platform": platform, "modules": workers.sys.modules}))
    assert check(".", jobs=2).render("json") == alone


def test_a_baseline_that_cannot_be_written_is_left_whole(monkeypatch):
    Path("slip.md").write_text("$2 + 2 = 5$\n")
    check("slip.md", baseline="known.json", update_baseline=True)
    before = {path: path.read_bytes() for path in Path().glob("*known*")}

    def fill_the_disk(path, *_, **__):
        path.write_bytes(b"{")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_text", fill_the_disk)
    with pytest.raises(InputError, match="No space left"):
        check("slip.md", baseline="known.json", update_baseline=True)
    assert {path: path.read_bytes() for path in Path().glob("*known*")} == before
