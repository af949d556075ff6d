from rich.cells import cell_len

from workbook.exercise.steps import Display, Paragraph
from workbook.render.documents import write_solution


def test_a_terminal_gets_matrices_and_tables_over_several_lines(make):
    text = write_solution(make.ordinary(), "text").text
    assert "    A = ⎡  1   −20⎤\n        ⎣1/3     4⎦\n" in text
    assert "       1    0.6667\n       2   −0.3911\n" in text
    assert "Answer. (a) w₁ = 7/13" in text


def test_a_terminal_wraps_long_formulas_and_loses_no_term(make):
    total = " + ".join(f"{1000 + n}.5" for n in range(40))
    steps = Display((make.chain("s", total, "1", reason="long " * 30),)), Paragraph((make.say(make.tree(total)),))
    text = write_solution(make.exercise(*steps), "text").text
    assert max(map(len, text.splitlines())) <= 100
    assert " ".join(text.split()).count(total) == 2


def test_a_terminal_counts_chinese_characters_as_two_columns(make):
    text = write_solution(make.exercise(Paragraph((make.say("学习率太大，" * 40),))), "text", "zh").text
    assert 90 < max(map(cell_len, text.splitlines())) <= 100
    assert "\n，" not in text
