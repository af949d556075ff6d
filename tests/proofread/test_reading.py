import pytest

from workbook.proofread.document import proofread


def places(text, suffix=".md"):
    return [(finding.line, finding.column) for finding in proofread(text, suffix).findings]


@pytest.mark.parametrize("suffix", [".md", ".txt", ".tex"])
@pytest.mark.parametrize(
    ("text", "place"),
    [
        ("于是 $2+2=5$。", (1, 9)),
        (r"\(2+2=5\)", (1, 7)),
        ("$$\n2+2=5\n$$", (2, 5)),
        ("\\begin{align*}\nx &= 2+2 \\\\[2pt]\n&= 5 && \\text{add}\n\\end{align*}", (3, 4)),
        ("\\begin{aligned}\nx &= 1+2 \\\\\n&\\quad + 3 \\\\\n&= 7\n\\end{aligned}", (4, 4)),
        ("$$x = 2+2$$\n\n$$= 5$$", (3, 5)),
        (r"\begin{equation} a = 1, \quad \boxed{2+2=5} \label{a=b} \end{equation}", (1, 42)),
        ("A stray $ sign here, and $2+2=5$.", (1, 31)),
        ("It costs $5 and $2+2=5$.", (1, 22)),
        ("Left $$ open.\n\nThen $2+2=5$.", (3, 11)),
    ],
)
def test_a_slip_is_placed_in_every_kind_of_delimiter(text, place, suffix):
    assert places(text, suffix) == [place]


@pytest.mark.parametrize(
    ("text", "suffix"),
    [
        ("```\n$2+2=5$\n```", ".md"),
        ("Code:\n\n    $2+2=5$\n", ".md"),
        ("`$2+2=5$` <!-- $2+2=5$ -->", ".md"),
        ("% $2+2=5$", ".tex"),
        ("\\begin{verbatim}\n$2+2=5$\n\\end{verbatim} \\verb|$2+2=5$|", ".tex"),
        ("$2+2=5$ <!-- workbook: ignore -->", ".md"),
        ("% workbook: ignore\n\\[\n2+2=5\n\\]", ".tex"),
        ("<!-- workbook: ignore-file -->\n\ntext\n\n$2+2=5$", ".md"),
        ("$x = 2+2$, and something else $= 5$", ".md"),
    ],
)
def test_code_comments_and_marked_lines_are_left_alone(text, suffix):
    assert places(text, suffix) == []


@pytest.mark.parametrize("hard", ["9^{9^9}", "(" * 10_000 + "1" + ")" * 10_000, r"\unknown{2}", "1000000!"])
def test_what_cannot_be_worked_is_unchecked_and_the_run_goes_on(hard):
    report = proofread(f"${hard} = 1$\n\n$2+2=5$ and $1+1=2$", ".md")
    assert ([finding.line for finding in report.findings], report.checked, len(report.unchecked)) == ([3], 2, 1)
