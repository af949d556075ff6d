import re
import unicodedata

import pytest

from workbook import build
from workbook.building import variant_builder
from workbook.building.solve import Solved
from workbook.errors import InputError
from workbook.exercise.own_markdown import read_markdown
from workbook.exercise.steps import Code, DataFile, Figure, Panel, Trace, phrase
from workbook.frozen import replace
from workbook.render.documents import write_solution

CODE = "name = 'a $b$ \\\\end{verbatim}'\nprint(name)"


def figure(height):
    panel = Panel("x", "y", (Trace(((0.0, 0.0), (1.0, height))),))
    return Figure((panel,), phrase("page.variant", code=f"rising to {height}"))


@pytest.fixture
def spec(tmp_path, monkeypatch):
    """A spec whose one exercise has a figure and a data file in its question, and a figure and code in its key."""
    work = variant_builder.work_exercise

    def illustrated(*arguments):
        exercise = work(*arguments)
        data = DataFile("data-1.csv", b"x,y\n1,2\n", phrase("page.variant", code="data-1.csv"))
        question = (*exercise.solution.question, figure(1), data)
        return replace(
            exercise, solution=replace(exercise.solution, question=question, remarks=(figure(2), Code(CODE)))
        )

    monkeypatch.setattr(variant_builder, "work_exercise", illustrated)
    (tmp_path / "quiz.toml").write_text('figures = false\n[[exercise]]\nkind = "derivative"\nf = "x^2"')
    return tmp_path / "quiz.toml"


def test_each_document_has_its_own_files_beside_it(spec, tmp_path):
    result = build(spec, tmp_path / "out", variants=2)
    for folder, figures in (("sheets", 1), ("keys", 2)):
        beside = result.folder / folder
        linked = re.findall(r"!\[Variant rising to \d\]\((.+)\)", (beside / "02.md").read_text(encoding="utf-8"))
        linked += re.findall(r"\\illustration\{(.+?pdf)\}", (beside / "02.tex").read_text(encoding="utf-8"))
        assert len(linked) == 2 * figures
        assert {beside / name for name in linked} == set(beside.glob("*/*")) <= set(result.files)
        assert (beside / "data-1.csv").read_bytes() == b"x,y\n1,2\n"
    assert f"```python\n{CODE}\n```" in (result.folder / "keys/01.md").read_text(encoding="utf-8")


def test_stale_figures_go_and_an_edited_data_file_is_not_overwritten(spec, tmp_path):
    out = build(spec, tmp_path / "out", variants=2, formats="md").folder
    build(spec, out, formats="md")
    assert not (out / "keys").exists()
    (out / "data-1.csv").write_text("mine")
    with pytest.raises(InputError, match=r"data-1.csv \(edited\)"):
        build(spec, out, formats="md")
    assert (out / "data-1.csv").read_text() == "mine"


def test_a_solution_has_its_figure_in_jupyter_and_not_even_the_caption_in_a_terminal(make):
    exercise = make.exercise(figure(3))
    assert not any("rising" in write_solution(exercise, form).text for form in ("text", "md", "tex"))
    assert "![Variant rising to 3](data:image/png;base64,iVBOR" in Solved(exercise, "en")._repr_markdown_()


def test_figures_code_and_own_writing_are_typeset(make, typeset):
    own = read_markdown(r"- Take **care** of $\argmin_w \|w\|^2 + θ²$, $\R$ and $\textbf{this}$")
    [page] = typeset(make.paper(make.exercise(own, figure(3), Code(CODE))), "key")
    text = unicodedata.normalize("NFKC", page.get_textpage().get_text_range())
    assert all(words in text for words in ("Take care of", "this", "Variant rising to 3", "print(name)"))
