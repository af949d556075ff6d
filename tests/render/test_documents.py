import re
from fractions import Fraction

import pytest

from workbook import build
from workbook.errors import InputError
from workbook.exercise.steps import Display
from workbook.frozen import replace
from workbook.render.documents import finished, write, write_solution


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


@pytest.mark.parametrize(("points", "words"), [("1", "1 point)"), ("5/2", "2.5 points"), ("1/3", "1/3 points")])
def test_points_are_worded(make, points, words):
    assert words in write(make.paper(replace(make.exercise(), part_points=(Fraction(points),))), "sheet", "md").text


def test_an_unknown_format_or_language_is_refused(make):
    with pytest.raises(InputError, match="Did you mean `pdf`"):
        finished(write(make.paper(), "key", "pfd"), "pfd")
    with pytest.raises(InputError, match="language `xx`"):
        write_solution(make.exercise(), "text", "xx")


def test_a_sheet_gives_uneven_points_and_lines_for_an_open_part(tmp_path):
    (spec := tmp_path / "quiz.toml").write_text(
        'exercise = [{kind = "metrics", ask = ["mse"], points = [3, 2], '
        'then = [{prompt = "Why?", answer = "Because.", rubric = ["Says why."]}]}]'
    )
    sheet = (build(spec, tmp_path / "out", formats="md").folder / "sheet.md").read_text()
    assert "5 points: 3 + 2" in sheet and sheet.count("(b)") == 2
