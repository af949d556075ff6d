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
    assert empty == {"path": "empty.md", "checked": 0, "unchecked": 0, "findings": []}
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
    assert "Choose from" in check("-", "--stdin-format", "doc", stdin="").stderr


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
    assert result.exit_code == 0 and "a.md:1:10: not checked" in result.stdout


def test_a_wrong_derivative_comes_with_its_cure():
    [finding] = workbook.check(text="$(x^3)' = 2x^2$").findings
    assert finding.expected == "3*x^2"


def test_a_clean_file_loads_no_heavy_library():
    write("a.md", RIGHT + "$(x^3)' = 3x^2$\n")
    program = "import sys, workbook; print(workbook.check('a.md').files[0].checked, *sys.modules)"
    checked, *modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert checked == "2" and not {"sympy", "numpy", "jinja2", "rich"} & set(modules)
