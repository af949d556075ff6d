"""An instructor's own templates."""

import re
from pathlib import Path

import pytest

from workbook.building.gate import gate
from workbook.errors import InputError
from workbook.exercise.paper import Setup
from workbook.frozen import replace
from workbook.render.documents import finished, write

MANUAL = (Path(__file__).parents[3] / "docs" / "templates.md").read_text(encoding="utf-8")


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
