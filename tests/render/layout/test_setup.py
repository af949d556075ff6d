"""Named papers, and the page's set-up."""

import re

import pytest
from markdown_it import MarkdownIt

from workbook.building.gate import gate
from workbook.exercise.markup import Markup, Passage, Words
from workbook.exercise.paper import Setup
from workbook.exercise.steps import Display, Paragraph
from workbook.frozen import replace
from workbook.render.documents import write

NAMES = ["O'Brien & <b>", "=1+1", "$x$", r"- \input{x} #y"]
INSTRUCTIONS = Markup("**No calculators.**", (Passage((Words("No calculators.", "bold"),)),))
SETUP = Setup("letter", "1. Maths & more", "3 May", INSTRUCTIONS)


def text_of(page):
    return page.get_textpage().get_text_range()


def test_the_header_is_set_on_letter_paper_and_every_page_has_the_name(make, typeset):
    name = " ".join(NAMES)
    paper = replace(make.paper(*[make.ordinary()] * 4), student=name, student_id="007", setup=SETUP)
    pages = typeset(paper, "sheet")
    assert len(pages) > 1
    for page in pages:
        assert [round(side) for side in page.get_size()] == [612, 792]
        assert name in text_of(page)
    for expected in ("1. Maths & more", "3 May", "No calculators.", "ID: 007"):
        assert expected in text_of(pages[0])
    assert "Date" not in text_of(pages[0])


@pytest.mark.parametrize("name", [*NAMES, "李喆"])
def test_a_name_stays_text(make, name):
    paper = replace(make.paper(), student=name, setup=SETUP)
    for form in ("md", "tex", "pdf"):
        assert gate(write(paper, "sheet", form), form) == 0
    html = MarkdownIt().render(write(paper, "sheet", "md").text).replace("<span>", "").replace("</span>", "")
    assert f"<p>Name: {name.replace('&', '&amp;').replace('<b>', '&lt;b&gt;')}</p>" in html
    assert "<p>1. Maths" in html


@pytest.mark.parametrize("typeset", ["pdf"], indirect=True)
def test_a_chinese_footer(make, typeset):
    [page] = typeset(replace(make.paper(), student="李喆", language="zh"), "sheet")
    assert re.search("李喆.*第 1 页", text_of(page))


def test_a_key_with_answers_only(make, typeset):
    [page] = typeset(replace(make.paper(make.ordinary()), setup=Setup(answers_only=True)), "key")
    assert "13" in text_of(page)
    assert not re.search("Solution|stage|remarkable", text_of(page))


def test_space_moves_the_blanks_down_by_that_much(make, typeset):
    def height_of_blanks(space):
        [page] = typeset(make.paper(replace(make.ordinary(), space=space)), "sheet")
        letters = page.get_textpage()
        return letters.get_charbox(letters.search("(a)").get_next()[0])[1] * 2.54 / 72

    assert height_of_blanks(0) - height_of_blanks(10) == pytest.approx(10, abs=0.6)


def test_stated_matrices_share_a_line(make):
    given = Display(tuple(make.chain(name, r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}") for name in "uv"))
    written = write(make.paper(make.exercise(question=(Paragraph((make.say("given"),)), given))), "sheet", "html")
    assert written.text.count("<mtable") == 2
    assert [paragraph.count("<mtable") for paragraph in re.findall("<p.*?</p>", written.text)].count(2) == 1
