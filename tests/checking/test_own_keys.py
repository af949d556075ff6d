"""A key read cold, with no word from the renderer, gets no finding."""

import pytest

import workbook
from workbook.proofread.document import proofread


@pytest.mark.parametrize("rounding", ["exact", "carried"])
@pytest.mark.parametrize("method", ["full", "sgd", "minibatch", "sag"])
def test_a_descents_key_passes_the_checker(method, rounding):
    for seed in range(8):
        keys = {"method": method, "rounding": rounding, "steps": 4, "intercept": seed % 2 == 1, "seed": seed}
        report = proofread(workbook.solve("regression-descent", **keys).render("md"), ".md")
        assert report.checked and not report.findings, keys


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_the_bundled_keys_pass_the_gate_and_the_checker(lang, tmp_path):
    workbook.build(None, tmp_path, formats="md,tex,html", lang=lang)
    for name in ("key.md", "key.tex"):
        report = proofread((tmp_path / name).read_text(encoding="utf-8"), name[3:])
        assert report.checked > 500 and not report.findings
    [page] = workbook.check(tmp_path / "key.html").files
    assert page.checked > 0.98 * report.checked and not page.findings
