import math

import numpy
import pytest
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from rendercv_fonts import path_of

from workbook.exercise.steps import Contours, Figure, Panel, Trace, phrase
from workbook.maths.expr import Name
from workbook.render.figures.plot_lettering import lettered
from workbook.render.figures.plot_looks import looks_of
from workbook.render.figures.plot_marks import INK, PAPER
from workbook.render.figures.plot_paths import Box, line_through, within
from workbook.render.figures.plot_scales import frame_of
from workbook.render.figures.plot_traces import trace_marks
from workbook.render.figures.plots import laid_out

LONG = "The floor area of the house, in square metres, as it was measured at the time of the last sale"


def panel_of(*points, style="dots", label=None, **keys):
    return Panel("x", "y", (Trace(points, style, label),), **keys)


def numerals(ticks):
    return " ".join(tick.numeral for tick in ticks)


def traced(mark):
    return Path(mark.path.places, list(mark.path.codes))


def marks_of(panel):
    frame = frame_of(panel, 255, 150)
    return frame, trace_marks(panel, looks_of(panel), frame)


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
    assert numerals(frame_of(panel_of((0, low), (1, high)), 255, 150).y_ticks) == expected


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(0.01, 100, "0.01 0.1 1 10 100"), (2, 120, "2 5 10 20 50 100"), (3.15, 3.3, "3.15 3.2 3.25 3.3")],
)
def test_a_logarithmic_axis_has_enough_ticks_to_give_a_scale(low, high, expected):
    assert numerals(frame_of(panel_of((0, low), (1, high), logarithmic=True), 255, 150).y_ticks) == expected


@pytest.mark.parametrize("logarithmic", [False, True])
def test_a_point_lies_at_the_ticks_that_name_it(logarithmic):
    frame, marks = marks_of(panel_of((-2, 1), (1, 1000), (3, 1000), logarithmic=logarithmic))
    x = next(tick.place for tick in frame.x_ticks if tick.numeral == "1")
    y = next(tick.place for tick in frame.y_ticks if tick.numeral == "1000")
    assert marks[-1].path.places[2] == pytest.approx((x, y), abs=0.1)


def test_long_numerals_do_not_collide():
    ticks = frame_of(panel_of((1e9, 0), (1e9 + 0.01, 1)), 255, 150).x_ticks
    assert len(ticks) >= 2
    assert ticks[1].place - ticks[0].place > lettered(ticks[1].numeral, 8).width


def test_on_equal_axes_a_circles_contours_are_round():
    x, y = Name("x"), Name("y")
    grid = Contours(x**2 + y**2, (x, y), (-3.4, 3.4), (-2, 2))
    _, marks = marks_of(panel_of((1, 1), contours=grid, equal_axes=True))
    radii = [numpy.hypot(*(ring - (127.5, 75)).T) for ring in traced(marks[0]).to_polygons(closed_only=False)]
    assert len(radii) >= 8
    assert all(numpy.ptp(ring) < 1 for ring in radii)


def test_a_steps_number_keeps_off_the_lines():
    steps = tuple((x, x * x) for x in (1, -0.8, 0.64, -0.512))
    curve = Trace(tuple((k / 70, (k / 70) ** 2) for k in range(-80, 81)))
    _, marks = marks_of(Panel("x", "y", (curve, Trace(steps, "path"))))
    backings = next(traced(mark) for mark in marks if mark.pen == PAPER).to_polygons()
    assert len(backings) == 4
    assert not any(traced(line).intersects_path(Path(box), filled=False) for line in marks[:2] for box in backings)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("points", "pieces"),
    [
        ([(1, 1), (2, 2), (2, 2), (3, 1)], [[(1, 1), (2, 2), (2, 2), (3, 1)]]),
        ([(0, 0), (4, 0), (4, 4)], [[(0, 0), (4, 0), (4, 4)]]),
        ([(1, 2), (2, 6), (3, 2)], [[(1, 2), (1.5, 4)], [(2.5, 4), (3, 2)]]),
        ([(-4, -1), (8, 5)], [[(0, 1), (4, 3)]]),
        ([(0, 1), (1, 1), (2, math.nan), (3, 1), (4, 1)], [[(0, 1), (1, 1)], [(3, 1), (4, 1)]]),
        ([(3, 6), (6, 3), (6, 9)], []),
        ([(1, 1)], []),
    ],
)
def test_a_line_is_cut_off_at_the_axes_and_broken_at_a_gap(points, pieces):
    path = within(Box(0, 0, 4, 4), line_through(numpy.array(points, dtype=float)))
    assert list(path.codes) == [Path.LINETO if index else Path.MOVETO for p in pieces for index in range(len(p))]
    assert path.places.ravel().tolist() == pytest.approx([n for p in pieces for place in p for n in place], abs=0.01)


@pytest.mark.parametrize("text", ["AVATAR, 12.5", "floor area 面积"])
def test_lettering_is_as_wide_as_matplotlibs(text):
    font = FontProperties(fname=f"{path_of['Noto Sans']}/NotoSansSC-Regular.ttf")
    ours, theirs = lettered(text, 9).path.places, TextPath((0, 0), text, 9, font).vertices
    assert ours.max(axis=0) == pytest.approx(theirs.max(axis=0), abs=0.1)


@pytest.mark.parametrize("text", ["שטח גן", "שטח 12 גן"])
def test_a_hebrew_phrase_runs_from_the_right(text):
    # Its last letter is the only one that reaches below the line.
    places = lettered(text, 9).path.places
    assert places[places[:, 1].argmin(), 0] < 3


def test_an_accent_sits_over_its_letter():
    accented, bare = (lettered(text, 9).path.places for text in ("x\N{COMBINING MACRON}", "x"))
    assert accented[:, 1].max() > bare[:, 1].max() + 1
    assert accented[:, 0].max() < bare[:, 0].max() + 1


@pytest.mark.parametrize("count", [1, 3])
def test_long_words_and_numerals_stay_within_the_figure(count):
    traces = tuple(Trace(((-1e-7, 123456789.01), (3e-7, 123456789.05)), label=label) for label in (LONG, "short"))
    drawing = laid_out(Figure((Panel(LONG, LONG, traces, LONG),) * count, phrase("figures.fit")), "en")
    assert all(drawing.edges.holds(mark.path.places).all() for mark in drawing.marks)


def test_panels_with_the_same_labels_share_one_legend():
    panel = panel_of((0, 0), (1, 1), label="rows")
    drawing = laid_out(Figure((panel, panel), phrase("figures.fit")), "en")
    legend = [mark for mark in drawing.marks if mark.pen != INK and mark.path.places[:, 1].max() < -20]
    assert len(legend) == 1
