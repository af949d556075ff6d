"""Writes a drawing as SVG. Loading matplotlib for it would take longer than writing a class's figures."""

import numpy

from workbook.render.figures.plot_marks import GRAINS, Drawing, Pen
from workbook.render.figures.plot_paths import CLOSE, CURVE, LINE, MOVE, Path

_COMMANDS = {CURVE * 2: b"Q%d %d %d %d", LINE: b"L%d %d", MOVE: b"M%d %d", CLOSE: b"z"}


def as_svg(drawing: Drawing) -> bytes:
    """Counted in grains, every place is a whole number, which takes a third off this file and off a PDF with it."""
    width, height = drawing.size
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width * GRAINS} {height * GRAINS}" stroke-linejoin="round">',
        *(f'<path d="{_outline(mark.path, height)}" {_look(mark.pen)}/>' for mark in drawing.in_grains()),
        "</svg>\n",
    ]
    return "\n".join(lines).encode()


def _outline(path: Path, height: float) -> str:
    pattern = path.codes
    for code, command in _COMMANDS.items():
        pattern = pattern.replace(code, command)
    places = path.places[numpy.frombuffer(path.codes, numpy.uint8) != ord(CLOSE)]
    # In SVG, y runs downwards.
    return (pattern % tuple((places * (1, -1) + (0, height * GRAINS)).astype(int).ravel().tolist())).decode()


def _look(pen: Pen) -> str:
    look = f'fill="{"none" if pen.fill is None else _colour(pen.fill)}"'
    if pen.width:
        look += f' stroke="{_colour(pen.grey)}" stroke-width="{pen.width * GRAINS:g}"'
    if pen.dashes:
        look += f' stroke-dasharray="{" ".join(f"{length * GRAINS:g}" for length in pen.dashes)}"'
    return look + ' stroke-linecap="round"' * pen.round_ends


def _colour(grey: float) -> str:
    return "#" + f"{round(grey * 255):02x}" * 3
