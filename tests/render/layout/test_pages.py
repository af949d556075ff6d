"""Sheets and keys as Typst and pdflatex set them."""

import re

import pytest

from workbook.errors import InputError
from workbook.exercise.answer_types import NumberAnswer
from workbook.exercise.steps import Paragraph, Part, Table, listing
from workbook.render.documents import finished, write

TITLE = r"50% of $5 & #1_a \input{x} // b"
CENTIMETRE = 72 / 2.54


def text_of(pages):
    return "\n".join(page.get_textpage().get_text_range() for page in pages)


def test_a_sheet_has_its_title_as_typed_and_gives_nothing_away(make, typeset):
    text = text_of(typeset(make.paper(make.ordinary(), title=TITLE), "sheet"))
    for expected in (TITLE, "Name", "Variant 07", "3 points", "(c)", "visit", "Page 1"):
        assert expected in text
    for secret in ("stage", "rule", "0.6667", "13", "remarkable", "Answer"):
        assert secret not in text


def test_a_key_has_the_working_and_answer_and_no_blank_table(make, typeset):
    title = 'a--b ,,c <<d>> "e" ~^ [f] *g* @h'
    text = text_of(typeset(make.paper(make.ordinary(), title=title), "key"))
    for expected in (title, "Answer key", "Solution.", "stage", "0.6667", "Answer.", "remarkable"):
        assert expected in text
    assert "visit" not in text


def test_accented_and_greek_letters_are_set(make, typeset):
    assert "Gödel" in text_of(
        typeset(make.paper(title="Gödel, Erdős, Łą, Ștefan, Việt Thảo Phượng ở: θ₁ ≤ η², Ώρα"), "sheet")
    )


def test_nothing_passes_the_margins_and_nothing_is_lost(make, typeset):
    pages = typeset(make.paper(make.unwieldy()), "key")
    for page in pages:
        letters = page.get_textpage()
        boxes = [letters.get_rect(index) for index in range(letters.count_rects())]
        assert min(box[0] for box in boxes) > 1.95 * CENTIMETRE
        assert max(box[2] for box in boxes) < page.get_width() - 1.95 * CENTIMETRE
        assert min(box[1] for box in boxes) > CENTIMETRE
    # The last of the thirty numbers: once in the question, five times in sums, in v, and in the answer.
    assert len(re.findall(r"2073\s*\.\s*5678", text_of(pages))) == 8


def test_a_pdf_has_the_same_bytes_whatever_was_set_before_it(make):
    first = finished(write(make.paper(make.ordinary()), "key", "pdf"), "pdf")
    finished(write(make.paper(title="Another"), "sheet", "pdf"), "pdf")
    assert finished(write(make.paper(make.ordinary()), "key", "pdf"), "pdf") == first


@pytest.mark.parametrize("typeset", ["pdf"], indirect=True)
def test_a_chinese_title_is_set(make, typeset):
    assert "线性回归" in text_of(typeset(make.paper(title="线性回归"), "sheet"))


@pytest.mark.parametrize(("character", "code"), [("🦆", "1F986"), ("ก", "0E01")])
def test_a_character_with_no_glyph_is_named(make, character, code):
    with pytest.raises(InputError, match=rf"U\+{code}"):
        finished(write(make.paper(title=f"Quiz {character}"), "sheet", "pdf"), "pdf")


def test_a_list_in_a_cell_wraps_to_keep_its_table_whole(make, typeset):
    pair = make.tree("(-1.2345, -6.7891)")
    table = Table(("visit", "sample", "stored", "mean", "new"), ((1, 2, listing([pair] * 3), pair, pair),))
    assert text_of(typeset(make.paper(make.exercise(table)), "key")).count("visit") == 1


@pytest.mark.parametrize("typeset", ["pdf"], indirect=True)
def test_a_short_answer_and_a_questions_opening_are_not_parted_by_a_page(make, typeset):
    question = tuple(Paragraph((make.say(word),)) for word in ("opening", "sequel"))
    parts = tuple(
        Part(word, NumberAnswer(), "p", make.say(f"{word} " + "and so on " * 4), 1)
        for word in ("former", "middle", "latter")
    )
    # Workings of many lengths put each line at the foot of some page.
    exercises = [make.exercise(*question[1:] * (n * 5 % 7), question=question, parts=parts) for n in range(60)]
    for page in typeset(make.paper(*exercises), "key"):
        text = text_of([page])
        assert text.count("former") == text.count("latter")
        assert text.rfind("opening") <= text.rfind("sequel")


def test_a_long_table_on_a_sheet_leaves_no_page_with_only_its_header(make, typeset):
    table = Table(("heading",), tuple((f"row{number}",) for number in range(30)))
    long = make.exercise(question=(Paragraph((make.say("data"),)), table))
    for page in typeset(make.paper(make.exercise(), long, long), "sheet"):
        text = text_of([page])
        assert ("heading" in text) == ("row" in text)
