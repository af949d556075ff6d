"""Lays a figure out: its panels side by side, each with its axes and labels, over one legend."""

import math
from collections.abc import Sequence

from workbook.exercise.steps import Figure, Inline, Panel
from workbook.render.figures.plot_lettering import DIGIT_HEIGHT, NUMERALS, WORDS, Lettering, fitted, lettered
from workbook.render.figures.plot_looks import Look, looks_of
from workbook.render.figures.plot_marks import INK, Drawing, Mark, Pen
from workbook.render.figures.plot_paths import Box, Path, joined, moved, segments
from workbook.render.figures.plot_scales import Frame, frame_of
from workbook.render.figures.plot_traces import trace_marks
from workbook.render.phrasebook import phrasebook
from workbook.render.text.plain_line import plain_line

# Points. The axes of every panel stand on y = 0.
_HEIGHT, _LONE_WIDTH, _FULL_WIDTH = 150, 255, 446
_TICK, _TO_NUMERAL, _TO_LABEL, _EDGE, _BESIDE_AXES, _ABOVE_AXES = 3.5, 6.0, 9.0, 3.0, 10.0, 7.0
_NUMERALS_BASELINE, _LABEL_BASELINE, _LINE = -13.0, -26.0, 13.0
_SAMPLE, _TO_WORDS, _BETWEEN_ENTRIES = 18.0, 5.0, 13.0
_AXES = Pen(0, 0.8)

_Entry = tuple[Look, Lettering]


def laid_out(figure: Figure, language: str) -> Drawing:
    y_labels = [_worded(panel.y_label, language) for panel in figure.panels]
    frames = _frames(figure.panels, y_labels)
    marks: list[Mark] = []
    labels: dict[tuple[Look, str], None] = {}
    right = 0.0
    for panel, frame, y_label in zip(figure.panels, frames, y_labels, strict=True):
        looks, left = looks_of(panel), right + _left_margin(frame, y_label)
        texts = joined([*_numerals(frame), *_labels(panel, frame, y_label, language)])
        for mark in (*trace_marks(panel, looks, frame), _axes(frame), Mark(texts, INK)):
            marks.append(Mark(moved(mark.path, left, 0), mark.pen))
        for trace, look in zip(panel.traces, looks, strict=True):
            if trace.label is not None:
                labels[look, _worded(trace.label, language)] = None
        right = left + frame.x.length + _right_margin(frame)
    # The legend goes under the axes, where it covers nothing.
    start = _left_margin(frames[0], y_labels[0])
    room = right - 2 * _EDGE
    rows = _rows([(look, fitted(label, room - _SAMPLE - _TO_WORDS)) for look, label in labels], room)
    baseline = _LABEL_BASELINE - 3 * bool(rows)
    width = max(map(_row_width, rows), default=0)
    for row in rows:
        baseline -= _LINE
        marks += _legend_row(row, min((start + right - _BESIDE_AXES - width) / 2, right - _EDGE - width), baseline)
    top = _HEIGHT + _ABOVE_AXES + _LINE * any(panel.title is not None for panel in figure.panels)
    return Drawing(tuple(marks), Box(0, math.floor(baseline - WORDS / 2), math.ceil(right), top))


def _worded(label: Inline, language: str) -> str:
    return plain_line(phrasebook(language).line(label))


def _frames(panels: Sequence[Panel], y_labels: Sequence[str]) -> list[Frame]:
    """Several panels share out what their margins leave of a page's width."""
    frames = [frame_of(panel, _LONE_WIDTH, _HEIGHT) for panel in panels]
    if len(panels) == 1:
        return frames
    margins = sum(map(_left_margin, frames, y_labels)) + _BESIDE_AXES * len(panels)
    width = max((_FULL_WIDTH - margins) / len(panels), _HEIGHT / 2)
    return [frame_of(panel, width, _HEIGHT) for panel in panels]


def _stands_upright(y_label: str) -> bool:
    """A lone symbol is hard to read on its side."""
    return lettered(y_label, WORDS).width <= 2 * WORDS


def _left_margin(frame: Frame, y_label: str) -> float:
    numerals = max((lettered(tick.numeral, NUMERALS).width for tick in frame.y_ticks), default=0)
    label = lettered(y_label, WORDS).width if _stands_upright(y_label) else WORDS
    first = (lettered(tick.numeral, NUMERALS).width / 2 - tick.place for tick in frame.x_ticks[:1])
    return _EDGE + max([label + _TO_LABEL + numerals + _TO_NUMERAL, *first])


def _right_margin(frame: Frame) -> float:
    ends = (tick.place + lettered(tick.numeral, NUMERALS).width / 2 for tick in frame.x_ticks[-1:])
    return max([_BESIDE_AXES, *(end + _EDGE - frame.x.length for end in ends)])


def _axes(frame: Frame) -> Mark:
    overlap = -_AXES.width / 2
    ends = [(overlap, 0, frame.x.length, 0), (0, overlap, 0, frame.y.length)]
    ends += [(tick.place, 0, tick.place, -_TICK) for tick in frame.x_ticks]
    ends += [(0, tick.place, -_TICK, tick.place) for tick in frame.y_ticks]
    return Mark(segments(ends), _AXES)


def _numerals(frame: Frame) -> list[Path]:
    numerals = [lettered(tick.numeral, NUMERALS).centred(tick.place, _NUMERALS_BASELINE) for tick in frame.x_ticks]
    for tick in frame.y_ticks:
        numeral = lettered(tick.numeral, NUMERALS)
        numerals.append(moved(numeral.path, -_TO_NUMERAL - numeral.width, tick.place - NUMERALS * DIGIT_HEIGHT / 2))
    return numerals


def _labels(panel: Panel, frame: Frame, y_label: str, language: str) -> list[Path]:
    middle, room, edge = frame.x.length / 2, frame.x.length + 2 * _BESIDE_AXES, _EDGE - _left_margin(frame, y_label)
    labels = [fitted(_worded(panel.x_label, language), room).centred(middle, _LABEL_BASELINE)]
    if _stands_upright(y_label):
        labels.append(moved(lettered(y_label, WORDS).path, edge, _HEIGHT / 2 - WORDS / 4))
    else:
        labels.append(fitted(y_label, _HEIGHT + _ABOVE_AXES).upwards(edge + WORDS * 0.9, _HEIGHT / 2))
    if panel.title is not None:
        labels.append(fitted(_worded(panel.title, language), room).centred(middle, _HEIGHT + _ABOVE_AXES))
    return labels


def _rows(entries: Sequence[_Entry], room: float) -> list[Sequence[_Entry]]:
    """Breaks the legend into the fewest rows that fit, with as many entries in each."""
    rows: list[Sequence[_Entry]] = []
    for count in range(1, len(entries) + 1):
        each = math.ceil(len(entries) / count)
        rows = [entries[start : start + each] for start in range(0, len(entries), each)]
        if all(_row_width(row) <= room for row in rows):
            break
    return rows


def _row_width(row: Sequence[_Entry]) -> float:
    return sum(_sample_width(look) + _TO_WORDS + words.width for look, words in row) + _BETWEEN_ENTRIES * (len(row) - 1)


def _sample_width(look: Look) -> float:
    return _SAMPLE if look.line else _SAMPLE / 3


def _legend_row(row: Sequence[_Entry], left: float, baseline: float) -> list[Mark]:
    marks, texts = [], []
    for look, words in row:
        right = left + _sample_width(look)
        marks += look.sample(left, right, baseline + WORDS / 3)
        texts.append(moved(words.path, right + _TO_WORDS, baseline))
        left = right + _TO_WORDS + words.width + _BETWEEN_ENTRIES
    return [*marks, Mark(joined(texts), INK)]
