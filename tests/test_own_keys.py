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
