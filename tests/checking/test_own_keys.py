"""A key read cold, with no word from the renderer, gets no finding."""

import ctypes
import re
from zipfile import ZipFile

import pypdfium2
import pytest

import workbook
from workbook.building.spec.load import BUNDLED_SPEC
from workbook.proofread.document import proofread


@pytest.mark.parametrize("rounding", ["exact", "carried"])
@pytest.mark.parametrize("method", ["full", "sgd", "minibatch", "sag"])
def test_a_descents_key_passes_the_checker(method, rounding):
    for seed in range(8):
        keys = {"method": method, "rounding": rounding, "steps": 4, "intercept": seed % 2 == 1, "seed": seed}
        report = proofread(workbook.solve("regression-descent", **keys).render("md"), ".md")
        assert report.checked and not report.findings, keys


def with_another_digit(text):
    """Changes the first digit of a result that follows a sum, a product or a difference of numbers."""
    tags = r"(?:\s|<(?!/math|/m:oMath|/m:f|/mfrac|/?m:?s[uS])[^>]*>)*"
    return re.sub(
        rf"(\d{tags}[+−×]{tags}[\d.]+{tags}={tags})(\d)", lambda m: f"{m[1]}{1 + (m[2] == '1')}", text, count=1
    )


def change_page(path):
    path.write_text(with_another_digit(path.read_text(encoding="utf-8")), encoding="utf-8")


def change_word(path):
    with ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, with_another_digit(part.decode()) if name == "word/document.xml" else part)


def change_pdf(path):
    document = pypdfium2.PdfDocument(path.read_bytes())
    for page in document:
        for run in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_TEXT], textpage=page.get_textpage()):
            if (changed := with_another_digit(line := run.extract().replace(" ", ""))) != line:
                letters = ctypes.create_string_buffer(f"{changed}\0".encode("utf-16-le"))
                pypdfium2.raw.FPDFText_SetText(run, ctypes.cast(letters, pypdfium2.raw.FPDF_WIDESTRING))
                page.gen_content()
                document.save(path)
                return


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize(
    "topic", ["linear-regression", "optimisation", "classification", "neural-networks", "unsupervised"]
)
def test_a_bundled_key_is_clean_in_every_format_until_a_digit_is_changed(topic, lang, tmp_path):
    workbook.build(BUNDLED_SPEC.with_stem(topic), tmp_path, formats="md,tex,html,docx,pdf", lang=lang)
    files = {path.suffix: workbook.check(path).files[0] for path in tmp_path.glob("key.*")}
    assert {suffix: file.findings for suffix, file in files.items() if file.findings} == {}
    for suffix, share, change in (
        (".html", 0.98, change_page),
        (".docx", 0.98, change_word),
        (".pdf", 0.85, change_pdf),
    ):
        assert files[suffix].checked >= share * files[".md"].checked > 50, suffix
        change(tmp_path / f"key{suffix}")
        assert workbook.check(tmp_path / f"key{suffix}").findings, suffix
