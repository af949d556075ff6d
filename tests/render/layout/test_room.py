"""Pages that waste nothing, and the way around a long one."""

import re

import pypdfium2
import pytest

import workbook
from workbook.building.gate import gate
from workbook.exercise.steps import Blank, Code, Display, Figure, Panel, Paragraph, Table, Trace
from workbook.frozen import replace
from workbook.render.documents import finished, write
from workbook.render.layout.pages import page_of


def on_sheet(make, exercise):
    return page_of(make.paper(exercise), "sheet").problems[0]


def long_paper(make):
    return make.paper(*(replace(make.exercise(), number=number, space=20) for number in range(1, 13)))


def test_room_follows_the_working(make):
    sum_ = Display((make.chain("y", "2*1 + 5", "7"),))
    short, long = (on_sheet(make, make.exercise(*[sum_] * count)).room for count in (1, 12))
    assert short < 2 < 4.5 < long


def test_a_part_in_a_table_has_no_other_blank_and_short_blanks_share_a_line(make):
    parts = make.ordinary().solution.parts
    problem = on_sheet(make, make.exercise(aids=(Table(("step", "w"), ((2, Blank("w_2")),)),), parts=parts))
    assert problem.question[-1].rows[0][1].runs[0].text == "(b)"
    assert [[prompt.runs[0].text.strip() for prompt in row] for row in problem.blanks] == [["(a)", "(c)"]]


@pytest.mark.parametrize("kind", ["descent", "regression-descent", "learning-rate", "normal-equation"])
def test_a_sheet_asks_for_each_part_once(tmp_path, kind):
    (tmp_path / "spec.toml").write_text(f'exercise = [{{ kind = "{kind}" }}]')
    workbook.build(tmp_path / "spec.toml", tmp_path / "out", formats="md")
    sheet, key = ((tmp_path / "out" / f"{name}.md").read_text(encoding="utf-8") for name in ("sheet", "key"))
    in_table, on_lines = (set(re.findall(rf"{start}\(([a-z])\)\s", sheet)) for start in (r"\| ", r"\n"))
    assert in_table
    assert in_table ^ on_lines == in_table | on_lines == set(re.findall(r"\s\(([a-z])\)\s", key))


def test_code_is_not_cut_by_a_page(make, typeset):
    filler = [Paragraph((make.say("filler"),))] * 25
    code = Code("\n".join(["first = 1", *["x = 2"] * 30, "last = 3"]))
    texts = [page.get_textpage().get_text_range() for page in typeset(make.paper(make.exercise(*filler, code)), "key")]
    assert [("first =" in text, "last =" in text) for text in texts] == [(False, False), (True, True)]


def test_only_a_long_pdf_has_contents_and_bookmarks(make):
    long, short = (
        pypdfium2.PdfDocument(finished(write(paper, "sheet", "pdf"), "pdf"))
        for paper in (long_paper(make), make.paper())
    )
    texts = [page.get_textpage().get_text_range() for page in long]
    [listed] = re.findall(r"^7\. Variant title[ .]*(\d+)\s*$", texts[0], re.MULTILINE)
    assert "7. Variant title" in texts[int(listed) - 1]
    assert (len(list(long.get_toc())), len(list(short.get_toc()))) == (12, 0)
    assert "Contents" not in short[0].get_textpage().get_text_range()


@pytest.mark.parametrize(
    ("form", "link", "target"),
    [("html", 'href="#', 'id="'), ("docx", 'w:anchor="', 'w:name="'), ("tex", r"\\pageref\{", r"\\label\{")],
)
def test_each_line_of_the_contents_leads_somewhere(make, form, link, target):
    written = write(long_paper(make), "sheet", form)
    gate(written, form)
    links, targets = (re.findall(rf"{start}(at.\d+)", written.text) for start in (link, target))
    assert (len(links), links) == (12, targets)
    assert "Contents" not in write(make.paper(), "sheet", form).text


def test_a_log_axis_is_announced(make):
    panel = Panel("epoch", "loss", (Trace(((0, 1), (1, 100))),), logarithmic=True)
    key = write(make.paper(make.exercise(Figure((panel,), make.say("falls")))), "key", "md")
    assert "axis is logarithmic" in key.text
    assert b"loss (log scale)" in next(iter(key.files.values()))


def test_a_keyboard_can_scroll_only_what_is_wide(make):
    assert '<div class="display" tabindex="0">' in write(make.paper(make.unwieldy()), "key", "html").text
    assert "tabindex" not in write(make.paper(), "key", "html").text
