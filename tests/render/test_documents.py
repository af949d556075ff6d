"""The text of Markdown, LaTeX and terminal output."""

import html
import re
from fractions import Fraction

import pytest
from markdown_it import MarkdownIt

from workbook.errors import InputError, VerificationError
from workbook.exercise.steps import Display, Paragraph, Table, listing, phrase
from workbook.frozen import replace
from workbook.render.documents import finished, write, write_solution
from workbook.render.phrasebook import phrasebook

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def displayed_text(markdown):
    return html.unescape(re.sub(r"<[^>]*>", "", MARKDOWN.render(markdown)))


@pytest.mark.parametrize(
    "title", [r"50% of $5 & #1_a \input{x} // b", "$5 or $6", "*a* _b_ `c` [d](e) <b>f</b> &amp; ~~g~~ #"]
)
def test_a_title_is_displayed_as_typed(make, title):
    assert displayed_text(write(make.paper(title=title), "sheet", "md").text).splitlines()[0] == title


def test_a_line_break_does_not_end_a_title(make):
    assert finished(write(make.paper(title="Quiz\n\n# One"), "sheet", "md"), "md").startswith(b"# Quiz \\# One\n")


def test_inline_maths_survives_being_read_as_markdown_first(make):
    formulas = [r"\bar{g}_1", "x_{12}"]
    sentence = make.say(listing(map(make.tree, formulas)))
    written = write(make.paper(make.exercise(Paragraph((sentence,)))), "key", "md")
    assert all(span.source in displayed_text(written.text) for span in written.spans)


def test_bars_do_not_split_a_cell(make):
    table = Table(("a|b", make.tree("|x|")), ((1, 2),))
    assert MARKDOWN.render(write_solution(make.exercise(table), "md").text).count("</th>") == 2


def test_short_chains_take_a_row_each_and_reasons_break_a_chain(make):
    display = Display((make.chain("a", "1 + 2", "3"), make.chain("b", "2 + 2", "4", reason="sum")))
    expected = r"""

$$
\begin{aligned}
a &= 1 + 2 = 3 \\
b &= 2 + 2 && \text{Variant sum} \\
&= 4 && \text{Variant sum}
\end{aligned}
$$

"""
    assert expected in write_solution(make.exercise(display), "md").text


@pytest.mark.parametrize("form", ["md", "tex"])
def test_every_formula_is_listed_in_order_with_its_meaning(make, form):
    exercise = make.ordinary()
    written = write(make.paper(exercise), "key", form)
    printed = re.findall(r"\$\$.*?\$\$|\$.*?\$|\\begin\{align\*\}.*?\\end\{align\*\}", written.text, re.DOTALL)
    assert [span.source for span in written.spans] == printed
    chains = [chain for span in written.spans if isinstance(span.meaning, tuple) for chain in span.meaning]
    assert chains == list(exercise.solution.chains())
    assert written.spans[0].meaning == make.tree("x^2 + 1")


def test_a_terminal_gets_matrices_and_tables_over_several_lines(make):
    text = write_solution(make.ordinary(), "text").text
    assert "    A = ⎡  1   −20⎤\n        ⎣1/3     4⎦\n" in text
    assert "       1    0.6667\n       2   −0.3911\n" in text
    assert "Answer. (a) w₁ = 7/13" in text


@pytest.mark.parametrize(("points", "words"), [("1", "1 point)"), ("5/2", "2.5 points"), ("1/3", "1/3 points")])
def test_points_are_worded(make, points, words):
    assert words in write(make.paper(replace(make.exercise(), points=Fraction(points))), "sheet", "md").text


def test_a_listing_ends_with_and():
    assert phrasebook("en").line(listing([1, 2, 3])).runs[0].text == "1, 2 and 3"


def test_a_missing_phrase_or_argument_stops_the_build():
    with pytest.raises(VerificationError, match=r"page\.nothing"):
        phrasebook("en").line(phrase("page.nothing"))
    with pytest.raises(VerificationError, match="code"):
        phrasebook("en").line(phrase("page.variant"))


def test_an_unknown_format_or_language_is_refused(make):
    with pytest.raises(InputError, match="Did you mean `pdf`"):
        finished(write(make.paper(), "key", "pfd"), "pfd")
    with pytest.raises(InputError, match="language `xx`"):
        write_solution(make.exercise(), "text", "xx")


def test_a_terminal_wraps_long_formulas_and_loses_no_term(make):
    total = " + ".join(f"{1000 + n}.5" for n in range(40))
    steps = Display((make.chain("s", total, "1", reason="long " * 30),)), Paragraph((make.say(make.tree(total)),))
    text = write_solution(make.exercise(*steps), "text").text
    assert max(map(len, text.splitlines())) <= 100
    assert " ".join(text.split()).count(total) == 2


@pytest.mark.parametrize(
    ("title", "engine"), [("Gödel – θ₁", "pdflatex"), ("Регрессия", "xelatex"), ("回归", "xelatex")]
)
def test_latex_names_the_engine_that_its_text_needs(make, title, engine):
    assert finished(write(make.paper(title=title), "sheet", "tex"), "tex").startswith(
        f"% !TEX program = {engine}\n".encode()
    )
