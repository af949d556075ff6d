import html
import re

import pytest
from markdown_it import MarkdownIt

from workbook.exercise.steps import Paragraph, Table, listing
from workbook.render.documents import finished, write, write_solution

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
