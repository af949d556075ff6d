import time
from io import BytesIO
from xml.etree.ElementTree import fromstring
from zipfile import ZipFile

import docx
import pytest

import workbook
from workbook.errors import InputError
from workbook.exercise.paper import Setup
from workbook.frozen import replace
from workbook.render.documents import finished, write
from workbook.render.layout.view import Aligned, Line, Row, Text
from workbook.render.word.dialect import Word
from workbook.render.word.equations import to_omml

HOSTILE = 'O\'Brien & <w:b/> "李喆"'


def packed(paper, document="key"):
    return finished(write(paper, document, "docx"), "docx")


def equation(latex):
    return fromstring(f'<a xmlns:m="m" xmlns:w="w">{to_omml(latex)}</a>')[0]


def test_headings_tables_and_equations_are_words_own(make):
    document = docx.Document(BytesIO(packed(make.paper(make.ordinary()))))
    assert [p.text[:2] for p in document.paragraphs if p.style.name == "Heading 1"] == ["1."]
    assert document.element.xpath("//w:tblHeader")
    assert document.element.xpath("//m:f[m:num//m:t = '7'][m:den//m:t = '13']")
    assert document.sections[0].footer._element.xpath("//w:fldSimple[@w:instr = 'PAGE']")


def test_a_sheet_holds_no_answer(make):
    document = docx.Document(BytesIO(packed(make.paper(make.ordinary()), "sheet")))
    assert not {"13", "0.6667"} & set(document.element.xpath("//m:t/text()"))


def test_users_text_stays_text(make):
    paper = replace(make.paper(title=HOSTILE), student=HOSTILE, setup=Setup("letter", course=HOSTILE))
    document = docx.Document(BytesIO(packed(paper, "sheet")))
    assert sum(HOSTILE in paragraph.text for paragraph in document.paragraphs) == 3
    assert document.core_properties.title == HOSTILE
    assert document.sections[0].page_width.inches == 8.5


def test_the_bytes_do_not_depend_on_the_time(make, monkeypatch):
    first = packed(make.paper(make.unwieldy()))
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert packed(make.paper(make.unwieldy())) == first


def test_a_figure_is_inside_with_its_description(tmp_path):
    (tmp_path / "quiz.toml").write_text('formats = ["docx"]\nexercise = [{ kind = "descent", f = "x^2" }]')
    workbook.build(tmp_path / "quiz.toml", tmp_path / "out")
    with ZipFile(key := tmp_path / "out" / "key.docx") as package:
        assert package.read("word/media/image1.png").startswith(b"\x89PNG")
    (description,) = docx.Document(str(key)).element.xpath("//wp:docPr/@descr")
    assert len(description.split()) > 3


def test_a_template_that_is_not_xml_is_named(make, tmp_path):
    (tmp_path / "docx").mkdir()
    (tmp_path / "docx" / "styles.jinja").write_text("<w:style>")
    with pytest.raises(InputError, match=r"styles\.jinja.*not well-formed"):
        packed(replace(make.paper(), setup=Setup(templates=tmp_path)))


@pytest.mark.parametrize(
    ("latex", "path"),
    [
        ("(x - 1)^2", "{m}sSup/{m}e/{m}r[{m}t='(']"),
        (r"\underline{x y}", "{m}bar/{m}barPr/{m}pos[@{m}val='bot']"),
        (r"\overbrace{x + y}", "{m}groupChr/{m}groupChrPr/{m}vertJc"),
        (r"\int f", "{m}nary/{m}e/{m}r[{m}t='f']"),
        (r"\sum_j x_j = 1", "{m}r[{m}t='=1']"),
        (
            r"\begin{cases} 1 & x > 0 \\ 0 \end{cases}",
            "{m}d/{m}e/{m}m/{m}mPr/{m}mcs/{m}mc/{m}mcPr/{m}mcJc[@{m}val='left']",
        ),
        (r"\begin{matrix} 1 & 2 \\ 3 \end{matrix}", "{m}m/{m}mr[2]/{m}e[2]"),
        (r"\textbf{so}", "{m}r/{w}rPr/{w}b"),
        (r"\mathbf{12.5} + 3", "{m}r[{m}t='𝟏𝟐.𝟓']"),
        ("(1, 2)", "{m}r[{m}t='(1']"),
        (r"\left(\frac12\right)^2", "{m}sSup/{m}e/{m}d/{m}e/{m}f"),
        (r"\|v\|_2", "{m}sSub/{m}e/{m}d"),
        (r"\hat{y}", "{m}acc/{m}accPr/{m}chr[@{m}val='\u0302']"),
        (r"\bar{g}", "{m}acc/{m}accPr/{m}chr[@{m}val='\u0305']"),
        (r"\sqrt{2}", "{m}rad/{m}radPr/{m}degHide"),
        (r"\sum_j x_j", "{m}nary/{m}naryPr/{m}supHide"),
        (r"\begin{pmatrix} 1 \\ 2 \end{pmatrix}", "{m}d/{m}e/{m}m/{m}mr"),
    ],
)
def test_a_formula_keeps_its_structure(latex, path):
    assert equation(latex).find(path) is not None


def test_a_row_too_long_for_libreoffice_breaks_before_a_relation():
    terms = " + ".join(["1000"] * 6)
    row = Row("s", rf"= {terms} = \left({terms} = 1\right)")
    assert Word().display(Aligned((row,), (), (), oversized=False, tall=False)).count("<w:tr>") == 2


@pytest.mark.parametrize("numeral", ["2", "23"])
def test_a_bold_numeral_is_upright(numeral):
    assert equation(rf"\mathbf{{{numeral}}}").find("{m}r/{m}rPr/{m}nor") is not None


def test_every_part_has_a_type_and_every_link_a_part(tmp_path):
    (tmp_path / "quiz.toml").write_text('formats = ["docx"]\nexercise = [{ kind = "descent", f = "x^2" }]')
    workbook.build(tmp_path / "quiz.toml", tmp_path / "out")
    document = docx.Document(str(key := tmp_path / "out" / "key.docx"))
    with ZipFile(key) as package:
        parts = {f"/{name}" for name in package.namelist() if not name.endswith((".rels", "[Content_Types].xml"))}
    assert {part.partname for part in document.part.package.parts} == parts
    assert set(document.element.xpath("//@r:id | //@r:embed")) == {"footer1", "image1"} <= set(document.part.rels)
    [shape] = document.inline_shapes
    image = document.part.related_parts["image1"].image
    assert (shape.width, shape.height) == pytest.approx((image.width, image.height), rel=0.001)


def test_word_does_not_open_it_in_compatibility_mode(make):
    settings = docx.Document(BytesIO(packed(make.paper()))).settings.element
    assert settings.xpath("//w:compatSetting[@w:name = 'compatibilityMode']/@w:val") == ["15"]


def test_no_column_has_a_negative_width():
    row = Row(" + ".join(["1000"] * 30), "= 1", Line((Text("why"),)))
    assert 'w:w="-' not in Word().display(Aligned((row,), (), (), oversized=True, tall=False))


def test_a_large_bracket_whose_partner_is_on_another_row_is_half_a_pair():
    row = equation(r"\Bigl((1, 2) + (3, 4)")
    assert "".join(row.itertext()).count("(") == 2
    assert [end.get("{m}val") for end in row.iter("{m}endChr")].count("") == 1


@pytest.mark.parametrize(("cells", "grows"), [("1 & -2", False), (r"1 \\ 2", True), (r"1 & \frac{1}{2}", True)])
def test_the_brackets_of_a_matrix_grow_only_if_it_is_tall(cells, grows):
    assert ("<m:d>" in to_omml(rf"\begin{{pmatrix}}{cells}\end{{pmatrix}}")) == grows
