import json
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

import workbook
from workbook.cli import main

WRONG, RIGHT = "$12 + 9 = 12$\n", "$2 + 2 = 4$\n"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return name


def check(*arguments, stdin=None):
    return CliRunner().invoke(main, ["check", *arguments], input=stdin)


def test_the_status_says_whether_there_are_slips():
    assert check(write("a.md", RIGHT)).exit_code == 0
    assert check(write("b.md", WRONG)).exit_code == 1


def test_a_missing_or_binary_file_does_not_stop_the_others():
    Path("picture.md").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    result = check("gone.md", "picture.md", write("a.md", WRONG), write("empty.md", ""), "--format", "json")
    gone, picture, wrong, empty = json.loads(result.stdout)["files"]
    assert result.exit_code == 2
    assert gone["error"] in result.stderr and "not plain text" in picture["error"]
    assert empty == {"path": "empty.md", "checked": 0, "unchecked": 0, "definitions": 0, "findings": []}
    [finding] = wrong["findings"]
    assert [finding[name] for name in ("line", "column", "written", "expected")] == [1, 11, "12", "21"]


def test_a_folder_gives_its_documents_and_specs_once_each():
    for name in ("a.md", "part/b.TEX", ".git/c.md", "node_modules/d.md", "env/e.md", "env/pyvenv.cfg", "f.py"):
        write(name, RIGHT)
    write("pyproject.toml", "[project]\n")
    write("quiz.toml", '[[exercise]]\nkind = "derivative"\n')
    assert [Path(file.path).name for file in workbook.check([".", "a.md"]).files] == ["a.md", "quiz.toml", "b.TEX"]


def test_standard_input_is_read_in_the_format_given():
    assert check("-", stdin=f"% {WRONG}").exit_code == 1
    assert check("-", "--stdin-format", "tex", stdin=f"% {WRONG}").exit_code == 0
    assert "Choose from" in check("-", "--stdin-format", "xyz", stdin="").stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_the_way_a_file_was_saved_changes_nothing(encoding):
    text = f"我们先计算下面的结果。\n于是得到 {WRONG}"
    Path("a.md").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert workbook.check("a.md").findings == workbook.check(text=text).findings != ()


def test_the_caret_is_under_the_slip_after_wide_characters_and_tabs():
    _, source, caret, _ = str(workbook.check(text=f"于是\t{WRONG}")).split("\n")
    assert source == "    │ 于是 $12 + 9 = 12$"
    assert caret.startswith("    │ " + " " * 15 + "^^ ")


def test_a_long_line_is_trimmed_round_the_slip():
    _, source, caret, _ = str(workbook.check(text="word " * 200 + "$3 + 4 = 8$" + " word" * 200)).split("\n")
    assert len(source) <= 106 and source.count("…") == 2
    assert source[caret.index("^")] == "8"


def test_annotations_escape_their_properties_and_message():
    first = check(write("a,b%.md", WRONG), "--format", "github").stdout.split("\n")[0]
    assert first.startswith("::error file=a%2Cb%25.md,line=1,col=11,title=wrong-result::a,b%25.md:1:11: ")


def test_a_costly_formula_is_listed_as_unchecked():
    result = check(write("a.md", "$9^{9^9} = 1$\n"), "--show-unchecked")
    assert result.exit_code == 0 and "too large to work out (1):\n  a.md:1:10: 9^{9^9} = 1" in result.stdout


def test_a_wrong_derivative_comes_with_its_cure():
    [finding] = workbook.check(text="$(x^3)' = 2x^2$").findings
    assert finding.expected == "3*x^2"


def test_a_clean_file_loads_no_heavy_library():
    write("a.md", RIGHT + "$(x^3)' = 3x^2$\n")
    program = "import sys, workbook; print(workbook.check('a.md').files[0].checked, *sys.modules)"
    checked, *modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert checked == "2" and not {"sympy", "numpy", "jinja2", "rich"} & set(modules)


def test_checking_nothing_is_an_error():
    Path("book").mkdir()
    assert check("book").exit_code == 2
    for name in ("a.xml", "b.xml", "c.odt"):
        write(f"book/{name}", WRONG)
    result = check("book")
    assert result.exit_code == 2 and "nothing to check" in result.stderr
    assert result.stdout == "Nothing was checked. 3 files passed over (2 .xml, 1 .odt).\n"
    report = json.loads(check("book", "--format", "json").stdout)
    assert len(report["passed_over"]) == 3 and "nothing to check" in report["error"]


def test_files_that_are_passed_over_are_counted_beside_those_that_are_read():
    write("a.tex", r"\input{gone} \input{b} \usepackage{amsmath}")
    for name in ("b.tex", "c.css", "other.toml", ".hidden.xml"):
        write(name, "")
    checked = workbook.check(".")
    assert (checked.status, checked.passed_over) == (0, ("c.css", "gone.tex", "other.toml"))
    assert "3 files passed over" in str(checked)


def test_checking_nothing_is_no_error_when_all_is_excluded():
    write("workbook.toml", 'exclude = ["drafts"]')
    write("drafts/a.md", WRONG)
    assert [check(path).exit_code for path in (".", "drafts", "drafts/a.md")] == [0, 0, 0]
    write("chapter.xml", WRONG)
    assert check(".").exit_code == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.xml", "<sum>1 + 1 = 2</sum>"),
        ("a.wiki", "= Title ="),
        ("a.rst", "<html><p>Text</p>"),
        ("a.txt", '<?xml version="1.0"?>\n<m>1 + 1 = 2</m>'),
        ("a.md", "<!DOCTYPE html>\n<p>Text</p>"),
        ("a.rst.txt", "So :math:`1 + 1 = 3`."),
        ("chapter", '<section xml:id="one"><m>1 + 1 = 2</m></section>'),
    ],
)
def test_another_format_is_never_called_clean(name, text):
    result = check(write(name, text))
    assert result.exit_code == 2 and name in result.stderr and "No slips" not in result.stdout
    assert workbook.check(".").passed_over == (name,)


def test_markdown_may_hold_html_and_quote_other_formats():
    text = f'<div align="center">Notes</div>\n\n```rst\n.. math::\n```\n\n{WRONG}'
    assert [check(write(name, text)).exit_code for name in ("a.md", "README", "a.mdx")] == [1, 1, 1]


@pytest.mark.parametrize("has_git", [True, False])
def test_annotations_name_files_from_the_top_of_the_repository(has_git, monkeypatch):
    top = Path.cwd()
    write("book/part/a.md", WRONG)
    if has_git:
        Path(".git").mkdir()
    monkeypatch.setenv("GITHUB_WORKSPACE", str(top.parent if has_git else top))
    monkeypatch.chdir("book")
    for path in (".", "part/a.md", "../book/part", str(top / "book")):
        assert check(path, "--format", "github").stdout.startswith("::error file=book/part/a.md,line=1,")
