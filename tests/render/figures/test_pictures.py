import math
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy
import pypdfium2
import pytest
from matplotlib.font_manager import fontManager
from PIL import Image

from workbook.errors import InputError
from workbook.exercise.steps import Contours, Figure, Panel, Trace, phrase
from workbook.maths.expr import Name
from workbook.render.figures.pictures import digest
from workbook.render.figures.plots import draw
from workbook.render.pdf.typesetter import compiled
from workbook.render.pdf.typst_maths import string

X = Name("x")
POINTS = ((0.0, 1.0), (1.0, 3.0), (2.0, 2.0), (3.0, 5.0))
STYLES = ("line", "dots", "path", "segments", "arrows")
FORMS = ("svg", "png", "pdf")
MATPLOTLIBRC = """
text.usetex: True
backend: pgf
font.family: serif
savefig.bbox: tight
figure.autolayout: True
svg.fonttype: none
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
    return [digest(draw(figure_with(r"_AVA ŷ ∇ 面积 $\broken{$"), "zh", form)) for form in FORMS]


def test_the_bytes_depend_neither_on_the_users_settings_nor_on_what_was_drawn_before(tmp_path):
    (tmp_path / "matplotlibrc").write_text(MATPLOTLIBRC)
    for form in FORMS:
        draw(figure_with("another"), "en", form)
    script = f"import runpy; print(*runpy.run_path({__file__!r})['digests']())"
    settings = os.environ | {"MATPLOTLIBRC": str(tmp_path / "matplotlibrc"), "PYTHONHASHSEED": "7"}
    fresh = subprocess.run([sys.executable, "-c", script], env=settings, capture_output=True, text=True, check=True)
    assert fresh.stdout.split() == digests()


def test_the_callers_settings_and_fonts_are_left_as_they_were():
    with matplotlib.rc_context({"font.size": 30, "text.usetex": True}):
        before = matplotlib.rcParams.copy(), list(fontManager.ttflist)
        draw(figure_with("data"), "en", "png")
        with pytest.raises(InputError):
            draw(figure_with("ก"), "en", "png")
        assert (matplotlib.rcParams.copy(), fontManager.ttflist) == before


def test_threads_draw_the_same_bytes():
    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(lambda _: draw(figure_with("面积"), "zh", "svg"), range(3)))) == 1


@pytest.mark.parametrize("figures", [True, False])
def test_a_build_loads_matplotlib_only_for_figures_whatever_backend_is_named(tmp_path, figures):
    (tmp_path / "spec.toml").write_text(f'[[exercise]]\nkind = "normal-equation"\nfigures = {str(figures).lower()}\n')
    command = [sys.executable, "-X", "importtime", "-m", "workbook", "build", tmp_path / "spec.toml", "--format", "md"]
    settings = os.environ | {"MPLBACKEND": "not-installed"}
    run = subprocess.run([*command, "-o", tmp_path / "out"], env=settings, capture_output=True, text=True, check=True)
    assert ("matplotlib" in run.stderr) == any(tmp_path.rglob("*.svg")) == figures


def test_an_svg_needs_no_font_and_holds_no_markup_from_a_label():
    svg = ElementTree.fromstring(draw(figure_with("--> <script/> 面积"), "zh", "svg"))
    assert {element.tag.split("}")[1] for element in svg.iter()}.isdisjoint({"text", "script"})


def test_a_character_with_no_glyph_is_named():
    with pytest.raises(InputError, match="U\\+0E01"):
        draw(figure_with("ก"), "en", "svg")


def test_every_form_shows_the_same_picture_at_the_same_size():
    figure = figure_with("面积")
    png = Image.open(BytesIO(draw(figure, "zh", "png"))).convert("L")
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
        ((1, 1e-149), (2, 1e149)),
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
    assert len(draw(Figure((Panel("x", "y", (dots,)),), phrase("figures.fit")), "en", "svg")) < 400_000
