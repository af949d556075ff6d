import pytest

from workbook.render.documents import finished, write


@pytest.mark.parametrize(
    ("title", "engine"), [("Gödel – θ₁", "pdflatex"), ("Регрессия", "xelatex"), ("回归", "xelatex")]
)
def test_latex_names_the_engine_that_its_text_needs(make, title, engine):
    assert finished(write(make.paper(title=title), "sheet", "tex"), "tex").startswith(
        f"% !TEX program = {engine}\n".encode()
    )
