import doctest
import re
from pathlib import Path

import pytest

import workbook
from workbook import catalogue
from workbook.kinds import kind_names

ROOT = Path(__file__).parent.parent


def test_the_page_of_kinds_matches_the_code():
    page = (ROOT / "docs/kinds.md").read_text(encoding="utf-8")
    assert page == catalogue.reference_page() + "\n", "run: python -m workbook.catalogue > docs/kinds.md"


def test_the_python_page_shows_true_results():
    results = doctest.testfile(str(ROOT / "docs/python.md"), module_relative=False, encoding="utf-8")
    assert results.attempted and not results.failed


def exercises_built_from(text, folder):
    (folder / "quiz.toml").write_text(text, encoding="utf-8")
    return workbook.build(folder / "quiz.toml", folder, formats="md").exercises


def test_the_readmes_spec_builds(tmp_path):
    [spec] = re.findall(r"```toml\n(.*?)```", (ROOT / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    assert exercises_built_from(spec, tmp_path) == 3


@pytest.mark.parametrize("kind", kind_names())
def test_each_kinds_example_builds_as_pasted(kind, tmp_path):
    shown = catalogue.describe_kind(kind)
    assert exercises_built_from(shown[shown.index("[[exercise]]") :], tmp_path) == 1


CHECKING = (ROOT / "docs/checking.md").read_text(encoding="utf-8")
RULES = re.findall(r"### (\S+)\n(?:[^#]*?Here `(.*?)` belongs)?.*?```(\w+)\n(.*?)```", CHECKING, re.DOTALL)


@pytest.mark.parametrize(("rule", "expected", "suffix", "example"), RULES, ids=[rule[0] for rule in RULES])
def test_each_rules_example_gives_its_finding(rule, expected, suffix, example):
    [finding] = workbook.check(text=example, suffix=suffix).findings
    assert finding.rule == rule
    assert not expected or finding.expected == expected


def test_every_rule_has_an_example():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "workbook").rglob("*.py"))
    assert set(re.findall(r'"(wrong-[a-z]+|other-convention)"', source)) == {rule[0] for rule in RULES}


def test_the_ignored_example_is_a_slip_without_its_comment():
    [example] = re.findall(r"```md\n(<!--.*?)```", CHECKING, re.DOTALL)
    assert not workbook.check(text=example).findings
    assert workbook.check(text=example.partition("\n")[2]).findings
