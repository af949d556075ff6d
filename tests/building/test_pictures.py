import json
import shutil
import zipfile

import pypdfium2
import pytest
from PIL import Image

from workbook import InputError, build, limits
from workbook.files.images import read_image

SPEC = """
instructions = 'Mind ![A blue square](blue.svg)'
[[exercise]]
kind = "choice"
prompt = '''Which colour is it?

![A plain oblong](LINK "Figure 1")'''
right = "Red"
wrong = ["Green"]
"""
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="96" height="48"><script>alert(1)</script><rect width="96" height="48" fill="blue"/></svg>'  # noqa: E501


def spec_with(folder, link):
    (folder / "course" / "my figures").mkdir(parents=True)
    for name in ("red (1).png", "red.JPG", "red.gif"):
        Image.new("RGB", (300, 200), "red").save(folder / "course" / "my figures" / name)
    (folder / "course" / "blue.svg").write_text(SVG)
    (path := folder / "course" / "quiz.toml").write_text(SPEC.replace("LINK", link))
    return path


def colours(pdf):
    return {colour for _, colour in pypdfium2.PdfDocument(pdf)[0].render().to_pil().convert("RGB").getcolors(10**6)}


def test_a_picture_is_in_every_format_and_in_a_reprint(tmp_path):
    out = tmp_path / "out"
    build(spec_with(tmp_path, "my figures/red (1).png"), out, formats="md,tex,pdf,html,docx,moodle,qti")
    assert {(255, 0, 0), (0, 0, 255)} <= colours(out / "sheet.pdf")
    page = (out / "sheet.html").read_text()
    assert 'alt="A plain oblong"' in page and "Figure 1" in page and "alert" not in page
    assert len([name for name in zipfile.ZipFile(out / "sheet.docx").namelist() if "media" in name]) == 2
    assert len(list(out.glob("sheet-figures/*.png"))) == 2
    assert "A plain oblong" in (out / "moodle.xml").read_text()
    shutil.rmtree(tmp_path / "course")
    build(out / "answers.json", tmp_path / "again", formats="pdf")
    assert (255, 0, 0) in colours(tmp_path / "again" / "sheet.pdf")
    shutil.rmtree(out / "sources")
    with pytest.raises(InputError, match="picture"):
        build(out / "answers.json", tmp_path / "once more")


@pytest.mark.parametrize("link", ["my%20figures/red.JPG", r"my figures\red.JPG", "<./my figures/red.JPG>"])
def test_a_link_may_be_written_as_editors_write_it(tmp_path, link):
    build(spec_with(tmp_path, link), tmp_path / "out", formats="md")
    assert "picture.jpg" in json.dumps(json.loads((tmp_path / "out" / "answers.json").read_text()))


@pytest.mark.parametrize(
    ("link", "cause"),
    [
        ("missing.png", "cannot be read"),
        ("../secret.png", "outside the spec's folder"),
        ("linked.png", "outside the spec's folder"),
        ("cut.png", "damaged"),
        ("cut.svg", "cannot be drawn"),
        ("labels.svg", "labels in HTML"),
        ("huge.png", "more than 10,000,000 bytes"),
        ("my figures/red.gif", "only PNG, JPEG and SVG"),
        ("https://example.org/red.png", "not fetched"),
    ],
)
def test_a_picture_that_cannot_be_shown_is_named(tmp_path, link, cause):
    spec = spec_with(tmp_path, link)
    whole = (spec.parent / "my figures" / "red (1).png").read_bytes()
    (tmp_path / "secret.png").write_bytes(whole)
    (spec.parent / "linked.png").symlink_to(tmp_path / "secret.png")
    (spec.parent / "cut.png").write_bytes(whole[: len(whole) // 2])
    (spec.parent / "cut.svg").write_text(SVG[:70])
    (spec.parent / "labels.svg").write_text(SVG.replace("<rect", "<foreignObject><p>root</p></foreignObject><rect"))
    (spec.parent / "huge.png").write_bytes(whole.ljust(limits.PICTURE_BYTES + 1))
    with pytest.raises(InputError, match=f"exercise 1.*{link[-7:]}.*{cause}"):
        build(spec, tmp_path / "out")


def test_a_photograph_is_turned_upright_and_loses_its_metadata(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x010E] = 6, "the answer is B"
    Image.new("CMYK", (4000, 2000)).save(tmp_path / "photo.jpg", exif=exif)
    pixels = read_image((tmp_path / "photo.jpg").read_bytes(), ".jpg")
    assert (pixels.width, pixels.height, pixels.dpi) == (540, 1080, 300)
    assert b"answer" not in pixels.content
