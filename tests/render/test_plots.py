import matplotlib
import pytest
import typst

from workbook.errors import InputError
from workbook.expr import Name
from workbook.render.plots import draw
from workbook.steps import Figure, Panel, Trace, phrase

POINTS = ((0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (3.0, 5.0))


def figure_with(label):
    traces = tuple(Trace(POINTS, style, label) for style in ("line", "dots", "path", "segments", "arrows"))
    return Figure((Panel(Name("theta").at(1), phrase("figures.data"), traces),), phrase("figures.fit"))


@pytest.mark.parametrize("form", ["svg", "png", "pdf"])
def test_the_bytes_do_not_depend_on_the_users_settings(form):
    figure = figure_with(r"_$\broken{$")
    first = draw(figure, "zh", form)
    with matplotlib.rc_context({"axes.facecolor": "red", "text.usetex": True}):
        assert draw(figure, "zh", form) == first


def test_a_character_with_no_glyph_is_named():
    with pytest.raises(InputError, match="U\\+0E01"):
        draw(figure_with("ก"), "en", "svg")


def test_typst_takes_the_svg_in_an_archival_pdf(tmp_path):
    (tmp_path / "figure.svg").write_bytes(draw(figure_with("面积"), "zh", "svg"))
    (tmp_path / "page.typ").write_text('#image("figure.svg")')
    assert typst.compile(tmp_path / "page.typ", pdf_standards="a-2b", timestamp=0).startswith(b"%PDF")
