"""What a screen reader is given."""

from io import BytesIO

import pikepdf
import pytest

from workbook import limits
from workbook.exercise.paper import Setup
from workbook.frozen import replace
from workbook.render.documents import finished, write
from workbook.render.layout.view import Formula
from workbook.render.markers_table import MarkersRow, markers_pdf
from workbook.render.pdf.alt_text import alt_text
from workbook.render.pdf.joining import joined_pdf


def opened(content):
    return pikepdf.open(BytesIO(content))


def claims_ua(pdf):
    return "/Metadata" in pdf.Root and b"<pdfuaid:part>1<" in pdf.Root.Metadata.read_bytes()


def elements(node):
    if isinstance(node, pikepdf.Array):
        return [found for child in node for found in elements(child)]
    return [node, *elements(node.get("/K"))] if isinstance(node, pikepdf.Dictionary) and "/S" in node else []


def alts(pdf):
    return [str(one.Alt) for one in elements(pdf.Root.StructTreeRoot.K) if one.S == "/Formula"]


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_key_has_a_title_a_language_and_words_for_its_formulas(make, language):
    pdf = opened(finished(write(replace(make.paper(make.ordinary()), language=language), "key", "pdf"), "pdf"))
    assert (claims_ua(pdf), str(pdf.docinfo.Title), str(pdf.Root.Lang)) == (True, "Quiz", language)
    assert {"x² + 1", "A = [[1, −20], [1/3, 4]]"} <= set(alts(pdf))


def test_the_markers_table_has_cells_under_headers():
    pdf = opened(markers_pdf("Quiz", [MarkersRow("01", None, None, {"1": "5"})], "zh", Setup()))
    tags = [str(one.S) for one in elements(pdf.Root.StructTreeRoot.K)]
    assert (claims_ua(pdf), str(pdf.Root.Lang), tags.count("/TH"), tags.count("/TD")) == (True, "zh", 2, 2)


def test_a_template_with_no_alt_text_still_builds_and_claims_nothing(make, tmp_path):
    (tmp_path / "pdf").mkdir()
    (tmp_path / "pdf" / "style.typ").write_text("#let said(alt, formula) = formula")
    pdf = opened(finished(write(replace(make.paper(), setup=Setup(templates=tmp_path)), "key", "pdf"), "pdf"))
    assert pdf.Root.MarkInfo.Marked
    assert not claims_ua(pdf)


def test_joined_tables_keep_their_headers_scopes_and_name_no_lost_ids():
    table = markers_pdf("Quiz", [MarkersRow("01", None, None, {"1": "5"})], "en", Setup())
    whole = opened(joined_pdf([table] * 2))
    cells = [one for one in elements(whole.Root.StructTreeRoot.K) if one.S in ("/TH", "/TD")]
    assert [str(one.A.Scope) for one in cells if one.S == "/TH"] == ["/Column"] * 4
    assert len(cells) == 8
    assert not any("/ID" in one or "/Headers" in one.get("/A", {}) for one in cells)


def test_joined_sheets_keep_each_pages_tags(make, monkeypatch):
    sheet = finished(write(make.paper(make.ordinary()), "sheet", "pdf"), "pdf")
    whole = opened(joined_pdf([sheet] * 2, two_sided=True))
    assert (len(whole.pages), claims_ua(whole), alts(whole)) == (4, True, alts(opened(sheet)) * 2)
    parents = pikepdf.NumberTree(whole.Root.StructTreeRoot.ParentTree)
    for page in whole.pages[::2]:
        assert {one.Pg.objgen for one in parents[page.StructParents] if "/Pg" in one} == {page.objgen}
    assert not any("/ID" in one for one in elements(whole.Root.StructTreeRoot.K))

    monkeypatch.setattr(limits, "TAGGED_JOIN_BYTES", len(sheet))
    plain = opened(joined_pdf([sheet] * 2, two_sided=True))
    assert (len(plain.pages), claims_ua(plain)) == (4, False)


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"\frac{a+b}{2m}", "(a + b)/(2m)"),
        (r"\hat{y} = \mathbf{w}^T x_{i+1}", "y-hat = w^T x_(i + 1)"),
        (r"\sqrt{x} \text{ if } x \ge 0", "√(x) if x ≥ 0"),
        (r"\begin{pmatrix} 1 & 2 \\ 3 & 4 \end{pmatrix}", "(1, 2; 3, 4)"),
    ],
)
def test_an_instructors_formula_is_put_in_plain_text(latex, words):
    assert alt_text(Formula(latex)) == words
