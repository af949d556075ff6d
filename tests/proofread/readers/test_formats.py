import json
import re
from pathlib import Path

import pytest

import workbook
from workbook.errors import InputError
from workbook.proofread.document import proofread
from workbook.proofread.findings import RULES

# Each text is right when ◆ is its first value, and has one slip, placed there, when it is its second.
CASES = [
    (".tex", r"\newcommand{\half}{\frac{1}{2}} $\half \cdot 8 = ◆$", "4", "5"),
    (".tex", r"\newcommand*\into[2]{\frac{#2}{#1}} $\into{4}{12} + \into28 = ◆$", "7", "5"),
    (".tex", r"\newcommand{\pow}[2][2]{{#2}^{#1}} $\pow{3} + \pow[3]{2} = ◆$", "17", "13"),
    (".tex", r"\def\a{12}\def\b{4} $\frac\a\b = ◆$", "3", "5"),
    (".tex", r"\def\plus#1#2{#1+#2} $\plus{2}{3} = ◆$", "5", "6"),
    (".tex", r"\let\x=\times $2 \x 3 = ◆$", "6", "5"),
    (".tex", r"\let\old\frac \renewcommand{\frac}[2]{\old{#2}{#1}} $\frac{2}{8} = ◆$", "4", "7"),
    (".tex", r"\renewcommand{\times}{+} $2 \times 3 = ◆$", "5", "6"),
    (".tex", r"\def\k{2} {\def\k{5}} \providecommand{\k}{9} $\k + 1 = ◆$", "3", "6"),
    (".tex", r"\DeclareMathOperator{\Log}{ln} $\Log(1) + 2 = ◆$", "2", "3"),
    (".tex", r"\DeclarePairedDelimiter\abs{\lvert}{\rvert} $\abs*{-3} + \abs[\big]{2} = ◆$", "5", "1"),
    (".tex", r"\def\be{\begin{equation}}\def\ee{\end{equation}} \be 2+2 = ◆ \ee", "4", "5"),
    (".tex", r"\newcommand{\row}[1]{\begin{pmatrix}#1\end{pmatrix}} $2\row{1&3} = \row{2&◆}$", "6", "7"),
    (".tex", r"\def\loop{\loop\loop} $\loop = 1$ and \def\k{2} $\k + 2 = ◆$", "4", "5"),
    (".tex", r"\iffalse $1+1=3$ \ifx ab \fi $1+1=3$ \else $2+2=◆$ \fi", "4", "5"),
    (".tex", r"\let\ifdraft\iffalse \iftrue $2+2=◆$ \else $1+1=3$ \fi", "4", "5"),
    (".tex", r"\[\begin{array}{rcl} x &=& 2+3 \\ &=& ◆ \end{array}\]", "5", "6"),
    (".tex", r"$\num{1.5e3} + \num{12 000} = \num{◆}$", "13500", "13600"),
    (".tex", r"$\SI{2}{\kilo\metre} + \SI{3}{\kilo\metre} = \SI{◆}{\kilo\metre}$", "5", "6"),
    (".tex", r"\newcommand{\two}{\ensuremath{2}} So \ensuremath{\two + \frac{6}{2} = ◆}.", "5", "6"),
    (".tex", r"$\underbrace{3 \cdot 4}_{=12} + \overbrace{10/2}^\text{five} = \boxed{◆}$", "17", "18"),
    (".tex", r"$\frac{\cancel{3} \cdot 8}{\cancel{3} \cdot 2} = ◆ \tag*{2}$", "4", "5"),
    (".tex", r"$\frac{\cancelto{2}{6} \cdot 5}{\cancelto{1}{3}} = ◆$", "10", "12"),
    (".tex", r"$2 {\color{red} + 3} \textcolor{blue}{- 1} \hspace{1em} = ◆$", "4", "6"),
    (".tex", r"$\frac{\color{red} 1 + 5}{\color{red} 1 + 2} = ◆$", "2", "4"),
    (".md", "$\\newcommand{\\sq}[1]{#1^2}$\n\nSo $\\sq{3} + 1 = ◆$.", "10", "7"),
    (".md", r"So \\(\\frac{6}{2} \\times 2 = ◆\\).", "6", "7"),
    (".md", r"$$\\begin{aligned} x &= 2+3 \\\\ &= ◆ \\end{aligned}$$", "5", "7"),
    (".md", r"So $\log\_2 4 \* 3 = ◆$.", "6", "7"),
    (".md", '<p align="center"><b>$2 &times; 3&nbsp;&#43; 1 = ◆$</b></p>', "7", "8"),
    (".md", "So 2<sup>3</sup> + <b>1</b> = ◆.", "9", "24"),
    (".md", "Tea is $5, cake is $7, and $5 + 7 = ◆$.", "12", "13"),
    (".md", r"$a = 6\;\;\; b = 3 \hspace{1cm} c = 1$, so $a + b + c = ◆$.", "10", "3"),
    (".md", "So {math}`2 + 2 = ◆`.", "4", "5"),
    (".md", "```{math}\n:label: a=b\n\n2 + 2 = ◆\n```", "4", "5"),
    (".md", ":::{math}\n:label: sum\n2 + 2 = ◆\n:::", "4", "5"),
    (".md", "````{note}\n```\n$1+1=3$\n```\n$2 + 2 = ◆$\n````", "4", "5"),
    (".rmd", "---\ntitle: $1+1=3$\nheader-includes:\n- \\newcommand{\\k}{2}\n---\n$\\k + 2 = ◆$", "4", "5"),
    (".rmd", "```{r}\nd$x = 1+1 = 3; d$y\n```\n$2 `r k` + 1 = 7$ and $2 + 2 = ◆$", "4", "5"),
    (".qmd", "::: {.callout-note}\n$$\n2 + 2 = ◆\n$$ {#eq-sum}\n:::\n$3 + `{python} k` + 1 = 9$", "4", "5"),
]


@pytest.mark.parametrize(("suffix", "text", "right", "wrong"), CASES)
def test_a_slip_is_found_at_its_place_in_the_source(suffix, text, right, wrong):
    clean = proofread(text.replace("◆", right), suffix)
    assert clean.checked and not clean.findings
    [finding] = proofread(text.replace("◆", wrong), suffix).findings
    before = text[: text.index("◆")].split("\n")
    assert (finding.line, finding.column, finding.written) == (len(before), len(before[-1]) + 1, wrong)


@pytest.mark.parametrize(
    "text",
    [
        r"$2 \mystery 3 = 7$",
        r"$7 + 7 = 2 \quad \clock$",
        r"\def\frac#1/#2;{#1} $\frac{1}{2} = 3$",
        r"\RenewDocumentCommand{\sqrt}{s m}{#2} $\sqrt{9} = 9$",
        r"\def\a#1{\a{#1#1}} $\a{1} + 1 = 3$",
        r"\newcommand{\never}{$1+1=3$}",
        r"$5 + \cancel{3} = 5$ and $5 + \cancel{3} = 8$",
        r"$\frac{\cancel{6}^{2}}{\cancel{3}} = 2$ and $2 + 2 = \cancel{5}\,4$",
        r"$10 - \underbrace{3 + 4}_{7} = 3$ and $10 - \underbrace{3 + 4}_{7} = 11$",
        r"$\underbrace{2 + 2 + \cdots + 2}_{7} = 14$",
        r"$\frac1{\color{red}1+1} = 0.5$, ${\color{red}-2}^2 = 4$ and $\textcolor{red}{-2}^2 = 4$",
        r"$2\;\;(3+1) = 8$ and $\num{1,250} \times 2 = 2.5$ and $\num{1,250} \times 2 = 2500$",
        r"$10 + 2 = 1\underline{2}$",
        r"$\begin{array}{cc} 3 & (2+2) = 4 \end{array}$",
        "\\end{x}\n\\end{document}\n$1+1=3$",
    ],
)
def test_what_cannot_be_read_with_certainty_is_not_called_wrong(text):
    assert not proofread(text, ".tex").findings


def test_a_slip_in_a_macros_body_is_placed_at_its_use():
    [finding] = proofread("\\def\\total{7}\n$2 + 3 = \\total$", ".tex").findings
    assert (finding.line, finding.column, finding.written, finding.expected) == (2, 10, r"\total", "5")


def test_an_ignore_mark_covers_its_own_line_when_macros_change_the_length():
    text = "\\def\\k{1+1+1+1+1+1+1+1+1+1+1+1}\n$\\k=3$\n$\\k=4$ % workbook: ignore\n$\\k=5$"
    assert [finding.line for finding in proofread(text, ".tex").findings] == [2, 4]


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": kind, "source": source} for kind, source in cells]})


def test_names_and_macros_carry_across_cells_and_an_open_fence_does_not():
    text = notebook(
        ("markdown", ["Let $a = 3$. $\\def\\k{2}$\n"]),
        ("code", ["'$1+1=3$'"]),
        ("markdown", "```\n$1+1=3$"),
        ("markdown", ["Then\r\n", "so $a \\times \\k = 7$."]),
    )
    [finding] = proofread(text, ".ipynb").findings
    assert (finding.cell, finding.line, finding.column, finding.expected) == (4, 2, 19, "6")


@pytest.mark.parametrize("text", ["", "{", "[]", '{"cells": [1]}', notebook(("markdown", [1])), "[" * 100_000])
def test_a_broken_notebook_is_refused(text):
    with pytest.raises(InputError, match="save it again"):
        proofread(text, ".ipynb")


def test_every_rule_can_be_chosen_in_the_settings():
    files = (path for path in Path(workbook.__file__).parent.rglob("*.py") if path.name != "findings.py")
    source = "".join(path.read_text(encoding="utf-8") for path in files)
    assert set(re.findall(r'"(wrong-[a-z]+|other-convention)"', source)) <= set(RULES)
