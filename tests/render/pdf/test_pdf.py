"""Compiling and joining PDFs, and the markers' table."""

from concurrent.futures import ThreadPoolExecutor

import pypdfium2
import pytest

import workbook
from workbook.building.stored.answers_file import final_answers
from workbook.errors import InputError
from workbook.exercise.answer_types import NumberAnswer
from workbook.exercise.paper import Setup
from workbook.exercise.steps import Part
from workbook.frozen import replace
from workbook.render.documents import finished, write
from workbook.render.markers_table import MarkersRow, markers_pdf
from workbook.render.pdf.joining import joined_pdf
from workbook.render.pdf.typesetter import compiled
from workbook.render.pdf.typst_maths import string


def pages(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


@pytest.mark.parametrize("count", [3, 20])
def test_every_page_has_its_number_and_its_own_variant(count):
    for variant in ("first", "second"):
        style = f'#show: document-style.with("en", [{variant}], [Page], [], "a4")\n'
        found = pages(compiled(style + "#pagebreak()".join([" x "] * count)))
        assert [page.split() for page in found] == [["x", variant, "Page", str(n + 1)] for n in range(count)]


def test_a_cached_layout_changes_no_byte(make):
    paper = make.paper(make.ordinary())
    first = finished(write(paper, "key", "pdf"), "pdf")
    assert finished(write(replace(paper, variant="08"), "key", "pdf"), "pdf") != first
    assert finished(write(paper, "key", "pdf"), "pdf") == first


def test_threads_may_compile_and_join_at_once():
    def made(number):
        return joined_pdf([compiled(f"#lorem({200 + number})")] * 2)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(made, range(8))) == list(map(made, range(8)))


def test_a_string_holds_no_markup():
    text = r"a\"b\n\u{41}#panic()$x$*c*//d\\"
    assert pages(compiled(f"#{string(text)}")) == [text]


@pytest.mark.parametrize(("source", "code"), [("\ue000", "E000"), ("$x\u0e31$", "0E31")])
def test_a_character_that_cannot_be_shown_is_named(source, code):
    with pytest.raises(InputError, match=rf"U\+{code}"):
        compiled(source)


def test_a_title_too_long_for_a_pdf_is_explained():
    with pytest.raises(InputError, match="longer than 32767"):
        compiled(f'#set document(title: "{"x" * 40_000}")')


def test_the_markers_files_each_have_one_kind_of_minus(make):
    parts = tuple(
        Part(side, NumberAnswer(), make.tree("w"), make.chain("w", side), make.tree(side))
        for side in ("-2", "(1, -2)", "x - 1")
    )
    answers = final_answers(make.paper(make.exercise(parts=parts)))
    assert list(answers.values()) == ["-2", "(1, -2)", "x - 1"]
    row = MarkersRow("01", "Jo-Ann", None, {**answers, "2": "non-zero"})
    [page] = pages(markers_pdf("Quiz", [row], "en", Setup()))
    assert page.splitlines()[-1] == "01 Jo-Ann −2 (1, −2) x − 1 non-zero"


def test_an_exercise_gives_up_some_room_to_share_a_page_with_its_intro(tmp_path):
    intro = "\\n\\n".join(f"Note {number}." for number in range(12))
    second = f'kind = "normal-equation", samples = 3, section = "Least squares", intro = "{intro}"'
    (tmp_path / "spec.toml").write_text(f'exercise = [{{ kind = "derivative" }}, {{ {second} }}]')
    workbook.build(tmp_path / "spec.toml", tmp_path / "out", formats="pdf")
    [page] = [text for text in pages((tmp_path / "out" / "sheet.pdf").read_bytes()) if "Note 11." in text]
    assert "2. The normal equation" in page


def heights_of(page, word):
    """Returns how far above the page's foot each use of the word is, in centimetres."""
    text = page.get_textpage()
    search, found = text.search(word), []
    while hit := search.get_next():
        found.append(text.get_charbox(hit[0])[1] / 72 * 2.54)
    return found


@pytest.mark.parametrize(("space", "is_at_the_foot"), [("", True), ("space = 6.5", False)])
def test_a_pages_spare_height_is_room_to_work_unless_the_room_is_set(tmp_path, space, is_at_the_foot):
    spec = tmp_path / "quiz.toml"
    spec.write_text(f'[[exercise]]\nkind = "matrix"\noperation = "product"\n{space}\n' * 7)
    workbook.build(spec, tmp_path / "out", formats=["pdf"])
    first, *_, last = pypdfium2.PdfDocument(tmp_path / "out" / "sheet.pdf")
    assert (min(heights_of(first, "=")) < 2.5, min(heights_of(last, "=")) < 2.5) == (is_at_the_foot, False)
