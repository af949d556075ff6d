import math
import os
import subprocess
import sys
from io import BytesIO

import numpy
import pypdfium2
import pytest
from PIL import Image

from workbook.errors import InputError
from workbook.exercise.steps import Contours, Figure, Panel, Trace, phrase
from workbook.maths.expr import Name
from workbook.render.figures.pictures import digest, draw
from workbook.render.pdf.typesetter import compiled
from workbook.render.pdf.typst_maths import string

X = Name("x")
POINTS = ((0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (3.0, 5.0))
STYLES = ("line", "dots", "path", "segments", "arrows")
FORMS = ("svg", "png", "pdf")
MATPLOTLIBRC = """
text.usetex: True
text.kerning_factor: 6
text.hinting_factor: 1
font.size: 30
path.simplify: False
path.snap: False
agg.path.chunksize: 101
pdf.compression: 0
pdf.inheritcolor: True
svg.hashsalt: mine
"""


def figure_with(label):
    wave = Trace(tuple((k / 100, 3 + 4 * math.sin(k / 40)) for k in range(300)))
    traces = (*(Trace(POINTS, style, label) for style in STYLES), wave)
    return Figure((Panel(Name("theta").at(1), phrase("figures.data"), traces, y_range=(0, 6)),), phrase("figures.fit"))


def digests():
    return [digest(draw(figure_with(r"AVA ŷ ∇ _$\broken{$"), "zh", form)) for form in FORMS]


def test_the_bytes_depend_neither_on_the_users_settings_nor_on_what_was_drawn_before(tmp_path):
    (tmp_path / "matplotlibrc").write_text(MATPLOTLIBRC)
    for form in FORMS:
        draw(figure_with("another"), "en", form)
    script = f"import runpy; print(*runpy.run_path({__file__!r})['digests']())"
    settings = os.environ | {"MATPLOTLIBRC": str(tmp_path / "matplotlibrc")}
    fresh = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, text=True, check=True)
    assert fresh.stdout.split() == digests()


def test_a_character_with_no_glyph_is_named():
    with pytest.raises(InputError, match="U\\+0E01"):
        draw(figure_with("ก"), "en", "svg")


def test_every_form_shows_the_same_picture_at_the_same_size():
    figure = figure_with("面积")
    png = Image.open(BytesIO(draw(figure, "zh", "png")))
    svg = string(draw(figure, "zh", "svg").decode())
    typeset = compiled(f"#set page(width: auto, height: auto, margin: 0pt)\n#image(bytes({svg}))")
    for pdf in (typeset, draw(figure, "zh", "pdf")):
        page = pypdfium2.PdfDocument(pdf)[0]
        assert page.get_size() == pytest.approx([72 * n / png.info["dpi"][0] for n in png.size], abs=0.5)
        shown = page.render(scale=200 / 72).to_pil().convert("L")
        ours, theirs = (numpy.asarray(image.resize((60, 45), Image.BOX), dtype=float) for image in (png, shown))
        assert numpy.corrcoef(ours.ravel(), theirs.ravel())[0, 1] > 0.95


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("logarithmic", [False, True])
@pytest.mark.parametrize(
    "points",
    [
        (),
        ((0, 0),),
        ((1, 2), (1, 2)),
        ((1, math.nan), (math.inf, 2)),
        ((1, 1e-320), (2, 5e-324), (3, 1e149)),
        ((-1e149, -1e149), (1e149, 1e149), (1e308, 1e308)),
        ((1e9, 1), (1e9 + 1e-7, 1 + 1e-15)),
        ((1e-200, 1e-200), (2e-200, 3e-200)),
    ],
)
def test_any_points_give_a_figure_that_fits_a_page(points, logarithmic):
    flat = Contours(X / X, (X, Name("y")), (0, 1), (0, 1))
    traces = tuple(Trace(points, style, " ") for style in STYLES)
    panels = Panel("", "y", traces, logarithmic=logarithmic), Panel("x", "y", traces, contours=flat)
    width, height = Image.open(BytesIO(draw(Figure(panels, phrase("figures.fit")), "en", "png"))).size
    assert 6 < width / 200 < 7
    assert 2 < height / 200 < 3.5


def test_a_hundred_thousand_dots_make_a_small_file():
    dots = Trace(tuple((k, math.sin(k)) for k in range(100_000)), "dots")
    assert len(draw(Figure((Panel("x", "y", (dots,)),), phrase("figures.fit")), "en", "svg")) < 100_000
