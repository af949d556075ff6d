import doctest
import re
import shlex
import tomllib
from pathlib import Path

import pytest
from click.testing import CliRunner

import workbook
from workbook import catalogue, cli
from workbook.topics import kind_names

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
# The files that the pages expect their reader to have.
FILES = {
    "quiz.toml": '[[exercise]]\nkind = "norm"\n',
    "class.csv": "name,id\nAda Lovelace,007\n王小明,008\n",
    "notes.md": "So $12 + 9 = 21$.\n",
    "boston.csv": "rooms,price\n" + "".join(f"{rooms},{rooms * rooms}\n" for rooms in range(10)),
}


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def commands(page):
    """Finds whole commands, in blocks and in sentences. One with a placeholder, such as FILE, is only a pattern."""
    found = re.findall(r"(?:^|`)workbook ([a-z]+ (?!--)[^`\n]+)(?:`|$)", text_of(page), re.MULTILINE)
    return [command for command in found if not re.search(r"[ \[][A-Z]{3}", command)]


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def run(command):
    done = CliRunner().invoke(cli.main, shlex.split(command, comments=True))
    assert done.exit_code == 0, f"{command}\n{done.output}"
    return done.stdout


@pytest.fixture(autouse=True)
def readers_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(FILES)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) and page != "first-sheet.md"])
def test_a_pages_commands_run_in_order(page):
    if "workbook new quiz.toml" in text_of(page):
        Path("quiz.toml").unlink()
    if "key.pdf" in text_of(page):
        workbook.build("quiz.toml", "made", formats="pdf")
        Path("made/key.pdf").rename("key.pdf")
    for command in commands(page):
        assert run(command)


def test_the_first_sheet_ends_in_the_marks_that_it_promises():
    page = "first-sheet.md"
    save(dict(zip(["quiz.toml", "class.csv", "answers.csv"], blocks(page, "toml") + blocks(page, "csv"), strict=True)))
    report = [run(command) for command in commands(page)][-1]
    assert re.search(r"José Álvarez 001 +4 / 5\n +王小明 002 +2 / 5", report)
    assert "the gradient was added" in report
    assert all(Path("build/quiz", name).exists() for name in ["sheets.pdf", "markers.pdf", "keys"])


SPECS = {
    f"{page}-{number}": block
    for page in PAGES
    for number, block in enumerate(blocks(page, "toml"), 1)
    if "[[exercise]]" in block and page not in ("kinds.md", "checking.md")  # Those have tests of their own.
}


@pytest.mark.parametrize("name", SPECS)
def test_each_spec_builds(name):
    tables, pools = SPECS[name].count("[[exercise]]"), re.findall(r"^pool = .*", SPECS[name], re.MULTILINE)
    assert exercises_built_from(SPECS[name], Path()) == tables - len(pools) + len(set(pools))


def test_the_example_templates_are_used():
    [spec], [style], [page] = (blocks("templates.md", language) for language in ["toml", "typst", "jinja"])
    save({"quiz.toml": spec + FILES["quiz.toml"], "my-templates/pdf/style.typ": style})
    save({"my-templates/md/page.jinja": page + "The end.\n"})
    run("build quiz.toml --format md,pdf")
    assert "The end." in Path("build/quiz/key.md").read_text(encoding="utf-8")


def test_the_example_settings_leave_out_drafts():
    [settings] = blocks("big-books.md", "toml")
    save({"workbook.toml": settings, "drafts/one.md": "So $12 + 9 = 12$.\n"})
    run("check . --update-baseline")
    assert "drafts" not in Path("known-slips.json").read_text(encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_to_a_file_and_a_heading(page):
    for name, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", text_of(page)):
        target = PAGES[page].parent / name if name else PAGES[page]
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_shows_a_true_finding():
    [shown] = blocks("README.md", "text")
    save({"notes.md": shown.splitlines()[1].partition("│ ")[2]})
    assert workbook.check("notes.md").render("text").startswith(shown)


def test_the_changelog_opens_with_this_version():
    version = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["version"]
    assert re.findall(r"^## (.*)", (ROOT / "CHANGELOG.md").read_text(encoding="utf-8"), re.MULTILINE)[0] == version


def test_the_readme_links_every_page():
    assert set(re.findall(r"\(docs/([\w-]+\.md)", text_of("README.md"))) == set(PAGES) - {"README.md"}


@pytest.mark.parametrize("name", cli.main.commands)
def test_every_command_and_option_is_in_the_reference(name):
    reference = text_of("commands.md")
    assert f"`workbook {name} " in reference
    for option in cli.main.commands[name].params:
        assert option.param_type_name == "argument" or any(
            f"`{flag}" in reference for flag in option.opts + option.secondary_opts
        ), option.name


def test_the_page_of_kinds_matches_the_code():
    page = (ROOT / "docs/kinds.md").read_text(encoding="utf-8")
    assert page == catalogue.reference_page() + "\n", "run: python -m workbook.catalogue > docs/kinds.md"


def test_the_python_page_shows_true_results():
    results = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


def exercises_built_from(text, folder):
    (folder / "quiz.toml").write_text(text, encoding="utf-8")
    return workbook.build(folder / "quiz.toml", folder, formats="md").exercises


@pytest.mark.parametrize("kind", kind_names())
def test_each_kinds_example_builds_as_pasted(kind, tmp_path):
    shown = catalogue.describe_kind(kind)
    assert exercises_built_from(shown[shown.index("[[exercise]]") :], tmp_path) == 1


CHECKING = text_of("checking.md")
RULES = re.findall(r"### (\S+)\n(?:[^#]*?Here `(.*?)` belongs)?.*?```(\w+)\n(.*?)```", CHECKING, re.DOTALL)


@pytest.mark.parametrize(("rule", "expected", "suffix", "example"), RULES, ids=[rule[0] for rule in RULES])
def test_each_rules_example_gives_its_finding(rule, expected, suffix, example):
    [finding] = workbook.check(text=example, suffix=suffix).findings
    assert finding.rule == rule
    assert not expected or finding.expected == expected


def test_every_rule_has_an_example():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "workbook").rglob("*.py"))
    assert set(re.findall(r'"(wrong-[a-z-]+|other-convention)"', source)) == {rule[0] for rule in RULES}


def test_the_ignored_example_is_a_slip_without_its_comment():
    [example] = re.findall(r"```md\n(<!--.*?)```", CHECKING, re.DOTALL)
    assert not workbook.check(text=example).findings
    assert workbook.check(text=example.partition("\n")[2]).findings
