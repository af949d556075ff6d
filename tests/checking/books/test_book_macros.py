from pathlib import Path

import pytest

from workbook import check
from workbook.errors import InputError

USE = r"$\into{4}{12} + 1 = 5$"
DEFINITION = r"\newcommand{\into}[2]{\frac{#2}{#1}}"
MAIN = r"\documentclass{book}"


@pytest.fixture
def cures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / ".git").mkdir()

    def of(files):
        for name, text in files.items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_text(text, encoding="utf-8")
        [file] = check(name).files
        assert not file.error
        return [finding.expected for finding in file.findings]

    return of


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
@pytest.mark.parametrize(
    "line", [r"into = '\frac{#2}{#1}'", r"'\into' = ['#2/#1', 2]", r"into = ['#1 \cdot #3/#2', 3, '1']"]
)
def test_a_macro_of_the_settings_wins_over_the_books(cures, name, line):
    assert cures({"workbook.toml": f"[macros]\n{line}", name: r"\newcommand{\into}[2]{#1#2} " + USE}) == ["4"]


@pytest.mark.parametrize(
    ("name", "opener"),
    [
        ("a.tex", r"\zz{one}"),
        ("a.tex", r"\def\zz#1{\emph{#1}}\zz{one}"),
        ("a.md", r"\zz"),
        ("a.md", "::: zz"),
        ("a.md", "```{zz}"),
        ("a.tex", r"\begin{zz}"),
    ],
)
def test_the_settings_say_what_starts_an_example(cures, name, opener):
    text = "Let $a = 3$.\n{}\nThen $a + 1 = 3 + 2$.\n"
    assert cures({name: text.format("")})
    assert not cures({"workbook.toml": 'examples = ["zz"]', name: text.format(opener)})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('examples = "eg"', "not a list"),
        (r"examples = ['\begin{eg}']", "not a name"),
        ("macros = []", "not a table"),
        ("[macros]\nf2 = 'x'", "not a command's name"),
        ("[macros]\nf = 2", "neither text nor a list"),
        ("[macros]\nf = ['#2', 1]", "from 2 to 9"),
        ("[macros]\nf = '}{'", "do not pair"),
        ('[macros]\nf = "\\frac{1}{2}"', "single quotes"),
        ('[macros]\nexclude = ["drafts"]', "Move it above"),
    ],
)
def test_bad_examples_and_macros_are_refused(cures, text, message):
    with pytest.raises(InputError, match=message):
        cures({"workbook.toml": text, "a.md": USE})


@pytest.mark.parametrize(
    "site",
    [
        {"myst.yml": "project:\n  math:\n    '\\into': '\\frac{#2}{#1}'\n    '\\bad': 3"},
        {"_config.yml": "sphinx: {config: {mathjax3_config: {tex: {macros: {into: ['#2/#1', 2]}}}}}"},
        {"_quarto.yml": f"format:\n  pdf:\n    header-includes: |\n      {DEFINITION}"},
        {"_quarto.yml": "math: [", "_macros.qmd": f"$${DEFINITION}$$"},
        {"_output.yml": "includes:\n  in_header: tex/preamble.tex", "tex/preamble.tex": DEFINITION},
        {"_bookdown.yml": "", "index.Rmd": DEFINITION},
    ],
)
def test_a_page_has_its_sites_macros(cures, site):
    assert cures(site | {"part/page.md": USE}) == ["4"]


def test_a_site_reads_no_file_outside_its_folder(cures):
    assert not cures({"site/_output.yml": "in_header: ../own.tex", "own.tex": DEFINITION, "site/page.md": USE})


def test_a_file_that_no_main_file_is_seen_to_include_has_the_macros_that_they_agree_on(cures):
    assert cures({"one.tex": MAIN + DEFINITION, "two.tex": f"{MAIN} {DEFINITION}", "ex/a.tex": USE}) == ["4"]
    assert not cures({"two.tex": MAIN + r"\def\into#1#2{#1}", "ex/a.tex": USE})


def test_a_class_and_an_import_give_macros(cures):
    files = {"main.tex": r"\documentclass{own}\input{a}", "own.cls": r"\LoadClass{base}"}
    assert cures(files | {"base.cls": r"\import{defs/}{m}", "defs/m.tex": DEFINITION, "a.tex": USE}) == ["4"]


def test_a_file_is_followed_through_a_layout_macro_but_not_through_one_that_hides_it(cures):
    layout = r"\noindent\hrule" * 20
    main = (
        rf"\def\ex#1{{{layout}\input{{#1}}}}\def\task{{\ex}}\def\off#1{{}} \task{{b}} \off{{\input{{c}}}} \input{{a}}"
    )
    assert cures({"main.tex": MAIN + main, "b.tex": DEFINITION, "c.tex": r"\def\into#1#2{4}", "a.tex": USE}) == ["4"]
