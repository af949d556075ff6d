"""Paints a drawing as PDF or PNG with matplotlib's renderers, to the same bytes every time.

Its Figure, Axes and Text would cost ten times as much, and each backend is loaded only when its form is wanted.
"""

# The backends have no type annotations.
# mypy: disable-error-code="no-untyped-call, call-arg"

from io import BytesIO
from typing import Any

import matplotlib
import numpy
from matplotlib.backend_bases import RendererBase
from matplotlib.path import Path
from matplotlib.transforms import IdentityTransform

from workbook.render.figures.plot_marks import GRAINS, Drawing

_POINTS_PER_INCH, _PNG_DPI = 72, 200
# All that the renderers take from a user's matplotlibrc.
_SETTINGS: Any = {
    key: matplotlib.rcParamsDefault[key]
    for key in matplotlib.rcParamsDefault
    if key.startswith(("pdf.", "path.", "agg.", "hatch."))
}


def as_pdf(drawing: Drawing) -> bytes:
    from matplotlib.backends.backend_pdf import PdfFile, RendererPdf

    content = BytesIO()
    width, height = (length / _POINTS_PER_INCH for length in drawing.size)
    with matplotlib.rc_context(_SETTINGS):
        file = PdfFile(content, metadata=dict.fromkeys(("CreationDate", "Creator", "Producer")))
        file.newPage(width, height)
        renderer = RendererPdf(file, _POINTS_PER_INCH, height, width)
        _paint(drawing, renderer, 1)
        renderer.finalize()
        file.finalize()
        file.close()
    return content.getvalue()


def as_png(drawing: Drawing) -> bytes:
    from matplotlib.backends.backend_agg import RendererAgg
    from PIL import Image

    with matplotlib.rc_context(_SETTINGS):
        renderer = RendererAgg(
            *(int(length * _PNG_DPI / _POINTS_PER_INCH) for length in drawing.size), _POINTS_PER_INCH
        )
        _paint(drawing, renderer, _PNG_DPI / _POINTS_PER_INCH)
    # In a grey picture, any one channel is the whole of it.
    greys = numpy.asarray(renderer.buffer_rgba())[..., 0]
    Image.fromarray(greys).save(content := BytesIO(), "png", dpi=(_PNG_DPI, _PNG_DPI))
    return content.getvalue()


def _paint(drawing: Drawing, renderer: RendererBase, scale: float) -> None:
    """`scale` is the number of the renderer's units in a point."""
    grain, unmoved = scale / GRAINS, IdentityTransform()
    for mark in drawing.in_grains():
        pen, context = mark.pen, renderer.new_gc()
        context.set_foreground((pen.grey, pen.grey, pen.grey, 1), isRGBA=True)
        context.set_linewidth(pen.width * scale)
        context.set_dashes(0, [length * scale for length in pen.dashes] or None)
        context.set_capstyle("round" if pen.round_ends else "butt")
        # Moving corners to whole pixels would deform letters and markers.
        context.set_snap(False)
        path = Path(mark.path.places * grain, numpy.frombuffer(mark.path.codes, numpy.uint8))
        # Simplifying would drop the very short strokes that are dots.
        path.should_simplify &= not pen.round_ends
        path.simplify_threshold = grain
        renderer.draw_path(context, path, unmoved, None if pen.fill is None else (pen.fill, pen.fill, pen.fill, 1))
