"""Writes a drawing as SVG. Loading matplotlib's renderer for it would take longer than writing a class's figures."""

import numpy
from matplotlib.path import Path

from workbook.render.plot_marks import GRAINS, Box, Drawing, Mark, Pen

# What each of a path's codes stands for. A curve has its code once for each of its points.
_COMMANDS = {
    bytes([Path.CURVE4] * 3): b"C%d %d %d %d %d %d",
    bytes([Path.CURVE3] * 2): b"Q%d %d %d %d",
    bytes([Path.LINETO]): b"L%d %d",
    bytes([Path.MOVETO]): b"M%d %d",
    bytes([Path.CLOSEPOLY]): b"z",
    bytes([Path.STOP]): b"",
}


def as_svg(drawing: Drawing) -> bytes:
    """Counted in grains, every place is a whole number, which takes a third off this file and off a PDF with it."""
    width, height = drawing.size
    marks = list(drawing.in_grains())
    clips = list(dict.fromkeys(mark.clip for mark in marks if mark.clip))
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width * GRAINS} {height * GRAINS}" stroke-linejoin="round">',
        *(f'<clipPath id="c{number}">{_rectangle(box, height)}</clipPath>' for number, box in enumerate(clips)),
    ]
    for mark in marks:
        clip = f' clip-path="url(#c{clips.index(mark.clip)})"' if mark.clip else ""
        lines.append(f'<path d="{_outline(mark, width, height)}" {_look(mark.pen)}{clip}/>')
    return "\n".join([*lines, "</svg>\n"]).encode()


def _outline(mark: Mark, width: float, height: float) -> str:
    # A line is cut off at the edge of the page, so that no viewer has to lay dashes along a huge one.
    page = (0, 0, width * GRAINS, height * GRAINS) if mark.pen.fill is None else None
    path = mark.path.cleaned(remove_nans=True, clip=page, simplify=mark.path.should_simplify, curves=True)
    codes = numpy.asarray(path.codes)
    places = numpy.asarray(path.vertices)[(codes != Path.CLOSEPOLY) & (codes != Path.STOP)]
    pattern = codes.tobytes()
    for code, command in _COMMANDS.items():
        pattern = pattern.replace(code, command)
    # In SVG, y runs downwards.
    return (pattern % tuple((places * (1, -1) + (0, height * GRAINS)).round().ravel().tolist())).decode()


def _rectangle(box: Box, height: float) -> str:
    corner = f'x="{box.left:.0f}" y="{height * GRAINS - box.top:.0f}"'
    return f'<rect {corner} width="{box.right - box.left:.0f}" height="{box.top - box.bottom:.0f}"/>'


def _look(pen: Pen) -> str:
    look = f'fill="{"none" if pen.fill is None else _colour(pen.fill)}"'
    if pen.width:
        look += f' stroke="{_colour(pen.grey)}" stroke-width="{pen.width * GRAINS:g}"'
    if pen.dashes:
        look += f' stroke-dasharray="{" ".join(f"{length * GRAINS:g}" for length in pen.dashes)}"'
    return look + ' stroke-linecap="round"' * pen.round_ends


def _colour(grey: float) -> str:
    return "#" + f"{round(grey * 255):02x}" * 3
