"""Reads an instructor's PNG, JPEG or SVG file into plain pixels, with no metadata, script or link left in it."""

import warnings
from functools import lru_cache
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Literal

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen

if TYPE_CHECKING:
    from PIL import Image

# The most room that a picture takes on a page, in inches.
_WIDEST, _TALLEST = 6.0, 3.6
_SCREEN_DPI, _PRINT_DPI = 96, 300
_DAMAGED = "it is damaged, or no PNG, JPEG or SVG. Save it again as one of those."
_SVG_PAGE = (
    "#set page(width: auto, height: auto, margin: 0pt, fill: white)\n"
    '#context {{ let it = image("in.svg"); let size = measure(it)\n'
    "scale(calc.min(1, {0}in / size.width, {1}in / size.height) * 100%, it, reflow: true) }}"
)


class Pixels(Frozen):
    """A picture that is printed at `dpi`."""

    content: bytes
    form: Literal["png", "jpeg"]
    width: int
    height: int
    dpi: int

    def as_png(self) -> bytes:
        from PIL import Image

        return self.content if self.form == "png" else _saved(Image.open(BytesIO(self.content)), "png", self.dpi)


def read_image(data: bytes, suffix: str) -> Pixels:
    from PIL import Image, ImageOps

    try:
        with warnings.catch_warnings(action="ignore"):
            opened = Image.open(BytesIO(_svg_as_png(data) if suffix == ".svg" else data), formats=["PNG", "JPEG"])
            if opened.width * opened.height > limits.PICTURE_PIXELS:
                raise Image.DecompressionBombError
            upright = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise InputError(f"it has more than {limits.PICTURE_PIXELS:,} pixels. Scale it down.") from None
    except (OSError, SyntaxError, ValueError):
        raise InputError(_DAMAGED) from None
    if upright.mode.startswith("I"):
        # Sixteen bits of grey would be clipped to white, not scaled.
        upright = upright.point(lambda grey: grey / 257)
    on_white = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")).convert("RGB")
    stated = _PRINT_DPI if suffix == ".svg" else float(opened.info.get("dpi", (0,))[0])
    dpi = max(_SCREEN_DPI, min(stated, _PRINT_DPI), on_white.width / _WIDEST, on_white.height / _TALLEST)
    if dpi > _PRINT_DPI:
        on_white, dpi = ImageOps.scale(on_white, _PRINT_DPI / dpi), _PRINT_DPI
    form: Literal["png", "jpeg"] = "png" if opened.format == "PNG" else "jpeg"
    on_white.info.clear()
    return Pixels(_saved(on_white, form, round(dpi)), form, on_white.width, on_white.height, round(dpi))


@lru_cache(maxsize=16)
def as_jpeg(pixels: Pixels) -> bytes:
    from PIL import Image

    return _saved(Image.open(BytesIO(pixels.content)), "jpeg", pixels.dpi)


@lru_cache(maxsize=256)
def in_few_colours(png: bytes) -> bytes:
    """A plot then takes a quarter of the room. This method keeps a colour that only one small marker has."""
    from PIL import Image

    Image.open(BytesIO(png)).convert("RGB").quantize(64, Image.Quantize.MAXCOVERAGE).save(file := BytesIO(), "png")
    return file.getvalue()


def _saved(image: "Image.Image", form: str, dpi: int) -> bytes:
    image.save(file := BytesIO(), form, dpi=(dpi, dpi), quality=90)
    return file.getvalue()


def _svg_as_png(data: bytes) -> bytes:
    import typst
    from rendercv_fonts import path_of

    if b"<foreignObject" in data:
        raise InputError("the SVG has labels in HTML, which would be left out. Save it as a PNG.")
    # In a folder of its own, the drawing can link to no other file.
    with TemporaryDirectory() as folder:
        Path(folder, "in.svg").write_bytes(data)
        Path(folder, "page.typ").write_text(_SVG_PAGE.format(_WIDEST, _TALLEST), encoding="utf-8")
        try:
            png = typst.compile(
                Path(folder, "page.typ"), root=folder, font_paths=[path_of["Noto Sans"]], format="png", ppi=_PRINT_DPI
            )
        except typst.TypstError as error:
            raise InputError(f"the SVG cannot be drawn ({error.message}). Save it again, or as a PNG.") from None
    assert isinstance(png, bytes)
    return png
