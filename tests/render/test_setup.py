"""Named papers, the page's set-up, and an instructor's own templates."""

import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from workbook.building.gate import gate
from workbook.errors import InputError
from workbook.exercise.markup import Markup, Passage, Words
from workbook.exercise.paper import Setup
from workbook.exercise.steps import Display, Paragraph, listing
from workbook.frozen import replace
from workbook.render.documents import finished, write
from workbook.render.phrasebook import phrasebook

NAMES = ["O'Brien & <b>", "=1+1", "$x$", r"- \input{x} #y"]
INSTRUCTIONS = Markup("**No calculators.**", (Passage((Words("No calculators.", "bold"),)),))
SETUP = Setup("letter", "1. Maths & more", "3 May", INSTRUCTIONS)
MANUAL = (Path(__file__).parents[2] / "docs" / "templates.md").read_text(encoding="utf-8")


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


def test_chinese_joins_equations_and_names_differently(make):
    def joints(items):
        return [run.text for run in phrasebook("zh").line(listing(items)).runs[1::2]]

    assert joints([make.chain("x", number) for number in "123"]) == ["，", "，"]
    assert joints(map(make.tree, "xyz")) == ["、", "和"]


def test_stated_matrices_share_a_line(make):
    given = Display(tuple(make.chain(name, r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}") for name in "uv"))
    written = write(make.paper(make.exercise(question=(Paragraph((make.say("given"),)), given))), "sheet", "html")
    assert written.text.count("<mtable") == 2
    assert [paragraph.count("<mtable") for paragraph in re.findall("<p.*?</p>", written.text)].count(2) == 1


@pytest.fixture
def own(make, tmp_path):
    def paper(name, source, encoding="utf-8"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(source, encoding=encoding)
        return replace(make.paper(), student="Ada", setup=Setup(templates=tmp_path))

    return paper


def example(language):
    return re.search(f"```{language}\n(.*?)```", MANUAL, re.DOTALL)[1]


def test_one_template_is_replaced_and_the_rest_are_kept(own):
    paper = own("md/page.jinja", example("jinja").replace("\n", "\r\n"), "utf-8-sig")
    written = write(paper, "key", "md")
    assert written.text.startswith("# Quiz\n\nName: Ada\n\n## 1.")
    assert gate(written, "md") == 1
    assert write(paper, "key", "tex").text == write(replace(paper, setup=Setup()), "key", "tex").text


def test_a_style_changes_the_pdf(own):
    paper = own("pdf/style.typ", example("typst"))
    written = write(paper, "key", "pdf")
    assert gate(written, "pdf") == 1
    assert finished(written, "pdf") != finished(write(replace(paper, setup=Setup()), "key", "pdf"), "pdf")


def test_a_formula_that_a_template_adds_is_stopped(own):
    with pytest.raises(InputError, match=r"page\.jinja"):
        gate(write(own("md/page.jinja", example("jinja") + "$1 + 1 = 3$"), "key", "md"), "md")


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("<% if %>", "Expected an expression"),
        ("<< page.titel >>", "titel"),
        ("<< 1 / 0 >>", "division by zero"),
        ("<< page.__class__ >>", "unsafe"),
        ("<< dialect.fill('page') >>", "unsafe"),
        ("<< templates >>", "undefined"),
        ("<< dialect.attached(none, '../up') >>", "beside the document"),
        ("<% include '../README.md' %>", "there is no template"),
    ],
)
def test_a_slip_is_reported_with_its_line(own, source, cause):
    with pytest.raises(InputError, match=rf"page\.jinja, line 2: .*{cause}"):
        write(own("md/page.jinja", f"Title\n{source}"), "key", "md")


@pytest.mark.parametrize(
    ("name", "encoding", "message"),
    [
        ("md/pages.jinja", "utf-8", "Did you mean `md/page.jinja`"),
        ("notes.txt", "utf-8", "holds no templates"),
        ("pdf/style.typ", "utf-16", "Save it as UTF-8"),
        ("pdf/style.typ", "utf-8", "style.typ: Typst cannot set the page: unknown variable: nothing"),
    ],
)
def test_an_unusable_folder_is_explained(own, name, encoding, message):
    with pytest.raises(InputError, match=message):
        finished(write(own(name, "#nothing", encoding), "key", "pdf"), "pdf")
