"""Fenced blocks of bookdown, MyST and Quarto: some hold prose, and some hold code."""

import pytest

from workbook.proofread.document import proofread

SLIP = r"Two dice give $6 \times 6 = 35$ outcomes."


@pytest.mark.parametrize(
    "info",
    [
        "{example}",
        '{example dice, name="Two {fair} dice"}',
        "{theorem, label='a', echo=TRUE}",
        "{proof}",
        "{block, type='rmdnote'}",
        "{block2 note}",
        "{asis}",
        "{prf:lemma} Dice",
        "{figure} dice.png",
        "{grid-item-card}",
        "{=latex}",
        "{puzzle}",
    ],
)
@pytest.mark.parametrize("closer", ["\n```\n", ""])
def test_a_block_of_prose_is_checked(info, closer):
    [finding] = proofread(f"Text.\n\n```{info}\n{SLIP}{closer}", ".rmd").findings
    assert (finding.line, finding.column, finding.written) == (4, 29, "35")


@pytest.mark.parametrize("info", ["{r}", "{r example}", "{python}", "{code-cell} ipython3", "{.example}", "example"])
def test_a_block_of_code_is_not(info):
    assert not proofread(f"```{info}\n# {SLIP}\n```\n", ".rmd").findings


def test_an_unknown_engine_without_formulas_is_code():
    assert not proofread("```{maxima}\n7 * 2 = 3\n```\n", ".qmd").findings


def test_text_on_the_first_line_of_a_directive_is_checked():
    [finding] = proofread(f"```{{note}} {SLIP}\n```\n", ".md").findings
    assert (finding.line, finding.column) == (1, 39)


def test_names_start_afresh_in_an_example_and_carry_into_a_solution():
    text = "```{example}\nLet $a = 3$ and $b = 4$.\n```\n\n```{%s}\nSo $ab = 20$.\n```\n"
    assert not proofread(text % "example", ".rmd").findings
    assert proofread(text % "solution", ".rmd").findings


@pytest.mark.parametrize("opener", ["!!! note", '???+ example "Dice"', '=== "Dice"'])
def test_an_indented_admonition_is_prose_and_its_code_is_code(opener):
    text = f"{opener}\n\n    {SLIP}\n\n    ```\n    $1 + 1 = 3$\n    ```\n\nText.\n\n    $1 + 1 = 4$\n"
    [finding] = proofread(text, ".md").findings
    assert (finding.line, finding.column) == (3, 33)


@pytest.mark.parametrize("options", [":label: a", "---\nlabel: a\n---"])
def test_the_options_of_a_maths_directive_are_no_part_of_its_formula(options):
    [finding] = proofread(f"```{{math}}\n{options}\n2 + 2 = 5\n```\n", ".md").findings
    assert finding.expected == "4"


@pytest.mark.parametrize("opener", ["::: {#exm-dice}", "::: {.example}", ":::{prf:example}"])
def test_names_start_afresh_in_an_example_between_colons(opener):
    assert not proofread(f"Let $a = 3$ and $b = 4$.\n\n{opener}\nSo $ab = 20$.\n:::\n", ".qmd").findings
