import math

import numpy
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.text import Annotation
from matplotlib.textpath import TextPath

from workbook.exercise.steps import Contours, Figure, Panel, Trace, phrase
from workbook.maths.expr import Name
from workbook.render.figures.plots import laid_out, own_settings

LONG = "The floor area of the house, in square metres, as it was measured at the time of the last sale"
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(autouse=True)
def settings():
    with own_settings():
        yield


def panel_of(*points, style="dots", label=None, **keys):
    return Panel("x", "y", (Trace(points, style, label),), **keys)


def drawing_of(*panels):
    drawing = laid_out(Figure(panels, phrase("figures.fit")), "en")
    FigureCanvasAgg(drawing).draw()
    return drawing


def axes_of(panel):
    return drawing_of(panel).axes[0]


def texts_on(axes, side):
    transform = axes.get_xaxis_transform() if side == "x" else axes.get_yaxis_transform()
    return [text for text in axes.texts if text.get_transform() is transform]


def numerals(axes, side):
    return " ".join(text.get_text() for text in texts_on(axes, side))


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1, 3, "1 2 3"),
        (-0.2, 0.3, "−0.2 −0.1 0 0.1 0.2 0.3"),
        (0, 500_000, "0 100000 200000 300000 400000 500000"),
        (0, 4e-12, "0 10⁻¹² 2×10⁻¹² 3×10⁻¹² 4×10⁻¹²"),
        (123456789.01, 123456789.05, " ".join(f"123456789.0{digit}" for digit in range(1, 6))),
    ],
)
def test_ticks_are_round_and_each_is_written_in_full(low, high, expected):
    assert numerals(axes_of(panel_of((0, low), (1, high))), "y") == expected


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [
        (1e-21, 1e11, "10⁻²⁰ 10⁻¹⁰ 10⁰ 10¹⁰"),
        (0.01, 100, "0.01 0.1 1 10 100"),
        (2, 120, "2 5 10 20 50 100"),
        (3.15, 3.3, "3.15 3.2 3.25 3.3"),
    ],
)
def test_a_logarithmic_axis_has_enough_ticks_to_give_a_scale(low, high, expected):
    assert numerals(axes_of(panel_of((0, low), (1, high), logarithmic=True)), "y") == expected


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_point_lies_at_the_ticks_and_numerals_that_name_it(logarithmic):
    axes = axes_of(panel_of((-2, 1), (1, 1000), (3, 1000), logarithmic=logarithmic))
    dots, *marks = (line.get_transform().transform(line.get_xydata()) for line in axes.lines)
    for k, (side, numeral) in enumerate([("x", "1"), ("y", "1000")]):
        box = next(text for text in texts_on(axes, side) if text.get_text() == numeral).get_window_extent()
        assert box.get_points().mean(axis=0)[k] == pytest.approx(dots[1, k])
        assert abs(marks[k][:, k] - dots[1, k]).min() < 1e-6


def test_a_narrow_panel_has_enough_ticks_to_give_a_scale():
    assert numerals(drawing_of(*[panel_of((-3, 0.5), (3, 100))] * 3).axes[0], "x") == "−2 0 2"


def test_long_numerals_do_not_collide():
    first, second, *_ = texts_on(axes_of(panel_of((1e9, 0), (1e9 + 0.01, 1))), "x")
    assert first.get_window_extent().x1 < second.get_window_extent().x0


def test_on_equal_axes_a_circles_contours_are_round():
    x, y = Name("x"), Name("y")
    axes = axes_of(panel_of((1, 1), contours=Contours(x**2 + y**2, (x, y), (-2, 2), (-2, 2)), equal_axes=True))
    rings = [axes.transData.transform(ring.vertices) for ring in axes.collections[0].get_paths()]
    assert len(rings) == 8
    assert all(numpy.ptp(numpy.hypot(*(ring - axes.transData.transform((0, 0))).T)) < 1 for ring in rings)


def test_the_contours_of_a_function_of_x_alone_are_upright():
    x, y = Name("x"), Name("y")
    axes = axes_of(panel_of(contours=Contours(2 * x, (x, y), (0, 1), (5, 9))))
    for level, line in zip(axes.collections[0].levels, axes.collections[0].get_paths(), strict=True):
        assert line.vertices[:, 0] == pytest.approx(level / 2)


def test_a_steps_number_keeps_off_the_lines():
    steps = tuple((x, x * x) for x in (1, -0.8, 0.64, -0.512))
    curve = Trace(tuple((k / 70, (k / 70) ** 2) for k in range(-80, 81)))
    axes = axes_of(Panel("x", "y", (curve, Trace(steps, "path"))))
    numbers = axes.findobj(Annotation)
    assert {text.get_text(): tuple(text.xy) for text in numbers} == dict(zip("0123", steps, strict=True))
    lines = [axes.transData.transform_path(line.get_path()) for line in axes.lines[:2]]
    boxes = [text.get_window_extent().padded(-1) for text in numbers]
    assert not any(line.intersects_bbox(box, filled=False) for line in lines for box in boxes)


@pytest.mark.parametrize("style", ["segments", "arrows"])
def test_pairs_of_points_are_not_joined_to_each_other(style):
    line = axes_of(panel_of((0, 0), (1, 1), (2, 0), (3, 1), style=style)).lines[0]
    assert list(line.get_xdata()) == pytest.approx([0, 1, math.nan, 2, 3, math.nan], nan_ok=True)


def test_a_line_that_runs_far_out_of_view_leaves_in_the_right_direction():
    drawing = drawing_of(panel_of((0, 0), (1, 0), (2, 1e140), style="line", y_range=(-1, 1)))
    pixels = numpy.asarray(drawing.canvas.buffer_rgba())[::-1, :, 0]
    x, y = drawing.axes[0].transData.transform((1, 0.5)).astype(int)
    assert pixels[y, x - 1 : x + 2].min() < 128


def test_traces_differ_in_colour_and_can_be_told_apart_in_grey():
    traces = tuple(Trace(((0, 0), (1, 1)), style) for style in ["line"] * 4 + ["dots"] * 4)
    lines = axes_of(Panel("x", "y", traces)).lines[:8]
    assert len({line.get_color() for line in lines[:4]}) == 4
    assert len({(line.get_linestyle(), line.get_marker()) for line in lines}) == 8
    assert all(numpy.dot(to_rgb(line.get_color()), (0.3, 0.59, 0.11)) < 0.5 for line in lines)


@pytest.mark.parametrize("label", ["_id", "$a$ and $b$", r"\$ \frac{", "面积 x₅ ∇"])
def test_a_label_is_shown_as_it_was_typed(label):
    (text,) = drawing_of(panel_of((0, 0), label=label)).legends[0].texts
    assert (text.get_text(), text.get_parse_math(), text.get_usetex()) == (label, False, False)


def test_a_hebrew_phrase_runs_from_the_right():
    # Its last letter is the only one that reaches below the line.
    places = TextPath((0, 0), "שטח 12 גן", 9).vertices
    assert places[places[:, 1].argmin(), 0] < 3


@pytest.mark.parametrize("count", [1, 3])
def test_long_words_and_numerals_stay_within_the_figure(count):
    traces = tuple(Trace(((-1e-7, 123456789.01), (3e-7, 123456789.05)), label=label) for label in (LONG, "short"))
    drawing = drawing_of(*[Panel(LONG, LONG, traces, LONG)] * count)
    texts = list(drawing.legends[0].texts)
    for axes in drawing.axes:
        texts += [axes.title, *axes.texts]
    assert all(drawing.bbox.count_contains(text.get_window_extent().corners()) == 4 for text in texts)


def test_panels_with_the_same_labels_share_one_legend():
    panel = panel_of((0, 0), (1, 1), label="rows")
    assert [text.get_text() for text in drawing_of(panel, panel).legends[0].texts] == ["rows"]
