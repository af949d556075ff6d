import random
import re
from zipfile import ZipFile

import pytest

import workbook
from workbook import limits
from workbook.files.archive import zipped

SPACES = 'xmlns:m="urn:math" ' + " ".join(f'xmlns:{name}="urn:{name}/main"' for name in [*"wapro", "mc"])
SUPER, SUB = '<w:vertAlign w:val="superscript"/>', '<w:vertAlign w:val="subscript"/>'


def links(**targets):
    listed = (f'<Relationship Id="{kind}" Type="urn:x/{kind}" Target="{name}"/>' for kind, name in targets.items())
    return f"<Relationships><!-- -->{''.join(listed)}</Relationships>"


def word_parts(body, notes=""):
    styles = '<w:style w:styleId="1"><w:name w:val="heading 1"/></w:style>'
    styles += '<w:style w:styleId="up"><w:basedOn w:val="high"/></w:style>'
    styles += f'<w:style w:styleId="high"><w:rPr>{SUPER}</w:rPr></w:style>'
    return {
        "_rels/.rels": links(officeDocument="/word/document2.xml"),
        "word/_rels/document2.xml.rels": links(styles="styles.xml", footnotes="notes.xml"),
        "word/document2.xml": f"<w:document {SPACES}><w:body>{body}</w:body></w:document>",
        "word/styles.xml": f"<w:styles {SPACES}>{styles}</w:styles>",
        "word/notes.xml": f"<w:footnotes {SPACES}>{notes}</w:footnotes>",
    }


def slide_parts(*slides, notes=""):
    """The slides' files are named in the opposite order to that in which they are shown."""
    names = {f"s{number}": f"{len(slides) - number}.xml" for number in range(len(slides))}
    listed = "".join(f'<p:sldId id="7" r:id="{link}"/>' for link in names)
    shapes = dict(zip(names.values(), slides, strict=True)) | {"notes.xml": notes}
    return {name: f"<p:sld {SPACES}>{content}</p:sld>" for name, content in shapes.items()} | {
        "_rels/.rels": links(officeDocument="show.xml"),
        "_rels/show.xml.rels": links(**names),
        "_rels/1.xml.rels": links(notesSlide="notes.xml"),
        "show.xml": f"<p:presentation {SPACES}><p:sldIdLst>{listed}</p:sldIdLst></p:presentation>",
    }


def packed(parts):
    return zipped({name: text.encode() for name, text in parts.items()})


@pytest.fixture
def checked(tmp_path):
    def run(content, name="a.docx"):
        parts = word_parts(content) if isinstance(content, str) else content
        (tmp_path / name).write_bytes(parts if isinstance(parts, bytes) else packed(parts))
        return workbook.check(tmp_path / name).files[0]

    return run


def r(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def joined(pieces, run):
    return "".join(piece if piece.startswith("<") else run(piece) for piece in pieces)


def p(*pieces):
    return f"<w:p>{joined(pieces, r)}</w:p>"


def m(tag, *pieces, **parts):
    inside = joined(pieces, lambda text: f"<m:r><m:t>{text}</m:t></m:r>")
    return f"<m:{tag}>{inside}{''.join(m(name, part) for name, part in parts.items())}</m:{tag}>"


def eq(*pieces):
    return m("oMath", *pieces)


def table(*rows):
    cells = ("".join(f"<w:tc>{p(cell)}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def shape(content, top=0):
    return f'<p:sp><a:xfrm><a:off y="{top}"/></a:xfrm><p:txBody><a:p>{content}</a:p></p:txBody></p:sp>'


def typed(text, settings=""):
    return f"<a:r><a:rPr {settings}/><a:t>{text}</a:t></a:r>"


HALF = m("f", num="1", den="2")
BARS = m("dPr", '<m:begChr m:val="|"/><m:endChr m:val="|"/>')
MATRIX = m("m", m("mr", m("e", "1"), m("e", "2")), m("mr", m("e", "3"), m("e", "9")))
# Each holds with 3 in the place of @.
CLAIMS = {
    "fraction": p(eq(m("f", num="12", den="4"), "=@")),
    "mixed number": p(eq("2", HALF, "+", HALF, "=@")),
    "power on a closing bracket": p(eq("(1+1", m("sSup", e=")", sup="2"), "−1=@")),
    "power on a last digit": p(eq("1", m("sSup", e="2", sup="2"), "−141=@")),
    "roots": p(eq(m("rad", deg="3", e="8"), "+", m("rad", "<m:deg/>", e="1"), "=@")),
    "sum": p(eq(m("nary", m("naryPr", '<m:chr m:val="∑"/>'), sub="i=1", sup="2", e="i"), "=@")),
    "integral": p(eq(m("nary", sub="1", sup="2", e="2xⅆx"), "=@")),
    "logarithm": p(eq(m("func", fName=m("sSub", e="log", sub="2"), e="8"), "=@")),
    "determinant": p(eq(m("d", BARS, e=MATRIX), "=@")),
    "binomial": p(eq(m("d", e=m("f", m("fPr", '<m:type m:val="noBar"/>'), num="3", den="2")), "=@")),
    "boxed answer": p(eq("1+2=", m("borderBox", e="@"))),
    "equation array": p(m("oMathPara", eq(m("eqArr", m("e", "x&amp;=1+2#(1)"), m("e", "&amp;=@"))))),
    "letters of a maths font": p(eq("𝟐⋅𝑠𝑖𝑛(0)+𝟑=@")),
    "aligned in a table": table([eq("x"), eq("=1+2"), "add"], ["", eq("=@")]),
    "typed": p("1", "2 / ", "4 = @"),
    "underlined answer": p("1 + 2 = ", r("@", "<w:u/>")) + p("2. The next question"),
    "typed power": p("2", r("2", SUPER), " − 1 = @"),
    "power by a style": p("2", r("2", '<w:rStyle w:val="up"/>'), " − 1 = @"),
    "typed decimal power": p("9", r("0.5", SUPER), " = @"),
    "typed fraction": p("2", r("1", SUPER), "/", r("2", SUB), " + 0.5 = @"),
    "fractions in a typed sum": p("2 ", eq(HALF), " + ", eq(HALF), " = @"),
    "typed result": p(eq("1+2="), " @"),
    "typed LaTeX": p(r"So $\frac{12}{4} = @$."),
    "Symbol font": p("12 ", '<w:r><w:sym w:font="Symbol" w:char="F0B8"/></w:r>', " 4 = @"),
    "after a tab": p("5 + 6 = 11", "<w:r><w:tab/></w:r>", "1 + 2 = @"),
    "after a divider": p("~~~~~~") + p("1 + 2 = @"),
    "tracked text": p("1 + ", f"<w:del>{r('7')}</w:del>", f"<w:ins>{r('2')}</w:ins>", " = @"),
    "tracked maths": p(eq("1+", "<m:r><w:del><m:t>7</m:t></w:del></m:r><m:r><w:ins><m:t>2</m:t></w:ins></m:r>", "=@")),
    "tracked format": p("1", r("2", f"<w:rPrChange><w:rPr>{SUPER}</w:rPr></w:rPrChange>"), " / 4 = @"),
    "tracked paragraph": p("<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "1") + p("2 / 4 = @"),
    "tracked row": table(["2 + 2 = 5"], ["1 + 2 = @"]).replace("<w:tr>", "<w:tr><w:trPr><w:del/></w:trPr>", 1),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_true_line_is_confirmed_and_a_false_one_is_found(checked, name):
    right, wrong = (checked(CLAIMS[name].replace("@", digit)) for digit in "38")
    assert right.checked and not right.findings
    assert len(wrong.findings) == 1


@pytest.mark.parametrize(
    "body",
    [
        p("2 + 2 = ", r("5", "<w:strike/>"), "4"),
        p("2 + 2 = ", r("5", "<w:dstrike/>"), "4"),
        p("2 ", '<w:r><w:sym w:font="Wingdings" w:char="F02B"/></w:r>', " 3 = 6"),
        p("2 + ", "<w:r><w:drawing><a:blip/></w:drawing></w:r>", "3 + 1 = 9"),
        p(eq("2+", m("novel", e="1"), "3=9")),
        p("P = ", r("1 + 1", "<w:u/>"), " = ", r("1", "<w:u/>")) + p("      4        2"),
        p("sin 30", r("o", SUPER), " = 0.5"),
        table([eq("3×4"), eq("5×5")], [eq("=12"), eq("=25")]),
    ],
)
def test_what_might_be_misread_is_not_called_false(checked, body):
    file = checked(body)
    assert not file.error and not file.findings


def test_a_finding_is_placed_by_its_heading_and_paragraph(checked):
    box = f"<w:txbxContent>{p('4 + 4 = 9')}</w:txbxContent>"
    drawn = f"<w:r><mc:Choice><w:drawing>{box}</w:drawing></mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>"
    body = p("1 + 1 = 3") + p('<w:pPr><w:pStyle w:val="1"/></w:pPr>', "Sums") + p("Words.", drawn) + p()
    body += p("2 + 2 = 5", '<w:r><w:footnoteReference w:id="9"/></w:r>')
    body += table([eq("x"), eq("y=2x+1")], ["1", "3"], ["2", "5"], ["3", "8"], ["4", "9"])
    file = checked(word_parts(body, f'<w:footnote w:id="9">{p("3 + 3 = 7")}</w:footnote>'))
    assert {finding.expected: finding.spot.place for finding in file.findings} == {
        "2": "paragraph 1",
        "8": "a text box at paragraph 1 under “Sums”",
        "4": "paragraph 2 under “Sums”",
        "7": "row 4 of table 1 under “Sums”",
        "6": "footnote 1",
    }


def test_what_is_not_read_is_counted_once(checked):
    mathtype = '<w:r><w:object><o:imagedata/><o:OLEObject ProgID="Equation.DSMT4"/></w:object></w:r>'
    body = table([mathtype]) + p(mathtype, "<w:r><w:drawing><a:blip/></w:drawing></w:r>")
    body += p(r"<w:r><w:instrText> EQ \f(1,2)</w:instrText></w:r>")
    assert dict(checked(body).unread) == {"MathType equation": 2, "picture": 1, "EQ field": 1}


@pytest.mark.parametrize(("second", "count"), [("Cubes", 0), ("Powers", 1)])
def test_a_slide_with_the_same_title_keeps_the_names(checked, second, count):
    def slide(title, latex):
        mark = '<p:sp><p:nvSpPr><p:nvPr><p:ph type="title"/></p:nvPr></p:nvSpPr>'
        return shape(typed(title)).replace("<p:sp>", mark) + shape(eq(latex))

    file = checked(slide_parts(slide("Powers", "f(x)=x⋅x"), slide(second, "f(12)=50")), "a.pptx")
    assert len(file.findings) == count


def test_slides_are_read_in_their_order_with_their_notes(checked):
    first = shape(typed("3") + typed("2", 'baseline="30000"') + typed(" + 1 = 11")) + "<p:pic><a:blip/></p:pic>"
    second = shape(eq("𝑓(12)=1738"), top=900) + shape(eq("𝑓(𝑥)=", m("sSup", e="𝑥", sup="3")), top=100)
    file = checked(slide_parts(first, second, notes=shape(typed("2 + 2 = 5"))), "a.pptx")
    assert [(finding.expected, finding.spot.slide, finding.spot.place) for finding in file.findings] == [
        ("10", 1, "slide 1"),
        ("1728", 2, "slide 2"),
        ("4", 2, "the notes of slide 2"),
    ]
    assert file.unread == (("picture", 1),)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.docx", b"", "not a Word document"),
        ("a.docx", packed(word_parts(p("1")))[:-40], "damaged"),
        ("a.docx", bytes.fromhex("d0cf11e0a1b11ae1") + bytes(600), "encrypted"),
        ("a.docx", word_parts("<w:p>"), "XML is damaged"),
        ("a.docx", slide_parts(""), "another kind of Office file"),
        ("a.pptx", {"notes.txt": ""}, "not a PowerPoint presentation"),
        ("a.doc", b"x", "Save it as .docx"),
        ("a.ppt", b"x", "Save it as .pptx"),
        ("~$a.docx", b"x", "lock file"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_its_cause(checked, name, content, cause):
    error = checked(content, name).error
    assert error.status == 2 and cause in str(error)


def test_a_walk_skips_a_lock_file_and_goes_on_past_a_damaged_one(tmp_path):
    for name, content in {"~$b.docx": b"x", "a.docx": b"x", "b.docx": packed(word_parts(p("1 + 1 = 3")))}.items():
        (tmp_path / name).write_bytes(content)
    report = workbook.check(tmp_path)
    assert (report.status, len(report.errors), len(report.findings), report.passed_over) == (2, 1, 1, ())


def test_a_document_that_unpacks_past_the_limit_is_refused(checked, monkeypatch):
    monkeypatch.setattr(limits, "UNZIPPED_BYTES", 10_000)
    assert "unpacks to more than 10,000 bytes" in str(checked(p(" " * 10_000)).error)


def test_markup_in_any_order_is_read_or_refused(checked):
    draw, body = random.Random(0), "".join(CLAIMS.values())
    tags = sorted(set(re.findall(r"<(\w+:\w+)", body)))
    for _ in range(40):
        swaps = {tag: draw.choice(tags) for tag in draw.sample(tags, 4)}
        file = checked(re.sub(r"(?<=[</])\w+:\w+", lambda tag, swaps=swaps: swaps.get(tag[0], tag[0]), body))
        assert not file.error or file.error.status == 2


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_our_own_key_is_as_clean_as_its_markdown_and_a_changed_digit_is_found(checked, tmp_path, lang):
    spec = tmp_path / "spec.toml"
    spec.write_text('[[exercise]]\nkind = "regression-descent"\nx = [1, 2, 3]\ny = [2, 4, 6]\nrate = 0.1\nsteps = 3\n')
    workbook.build(spec, tmp_path / "out", formats="md,docx", lang=lang)
    word, markdown = workbook.check([tmp_path / "out/key.docx", tmp_path / "out/key.md"]).files
    assert not word.findings and word.checked >= markdown.checked > 10
    with ZipFile(tmp_path / "out/key.docx") as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"1.4311", b"1.4811", 1)
    assert "1.4311" in [finding.expected for finding in checked(zipped(parts)).findings]
