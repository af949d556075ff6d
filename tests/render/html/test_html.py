import re
from base64 import b64decode
from html import unescape

import workbook
from workbook.exercise.paper import Setup
from workbook.frozen import replace
from workbook.render.documents import write

HOSTILE = "O'Brien & <b> \"</style><script> 李喆"


def test_a_solution_is_folded_away_and_its_question_is_not(make):
    page = write(make.paper(make.ordinary()), "key", "html").text
    before, folded = re.fullmatch(r"(.*)<details>(.*)</details>.*", page, re.DOTALL).groups()
    assert "<msup><mi>x</mi><mn>2</mn></msup>" in before
    assert "<mn>13</mn>" in folded and "<mn>13</mn>" not in before
    assert "<summary>Show the solution</summary>" in folded


def test_a_sheet_holds_no_answer(make):
    page = write(make.paper(make.ordinary()), "sheet", "html").text
    assert not re.search("<mn>13</mn>|0.6667|remarkable|<details", page)


def test_a_key_of_answers_alone_is_not_folded(make):
    page = write(replace(make.paper(), setup=Setup(answers_only=True)), "key", "html").text
    assert "<mn>13</mn>" in page and "<details" not in page


def test_users_text_stays_text(make):
    paper = replace(make.paper(title=HOSTILE), student=HOSTILE, setup=Setup("letter", course=HOSTILE))
    page = write(paper, "sheet", "html").text
    assert "<b>" not in page and "<script" not in page and page.count("</style>") == 1
    assert unescape(page).count(HOSTILE) == 4
    assert "size: letter" in page


def test_figures_are_inside_the_one_file(tmp_path):
    (tmp_path / "quiz.toml").write_text('formats = ["html"]\nexercise = [{ kind = "descent", f = "x^2" }]')
    workbook.build(tmp_path / "quiz.toml", tmp_path / "out")
    page = (tmp_path / "out" / "key.html").read_text(encoding="utf-8")
    (image,) = re.findall(r'<img src="data:image/svg\+xml;base64,([^"]+)" alt="[^"]+"', page)
    assert b"<svg" in b64decode(image)
    assert not re.search(r"href=|url\(|<script|https?:", page)
