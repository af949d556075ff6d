"""Web pages, EPUB, PreTeXt, CNXML and the plain-text markups. Each sample has 12 + 9 = 22, or a slip like it."""

import random
import re
from pathlib import Path

import pytest

import workbook
from workbook.files.archive import zipped

SUM = "<mn>12</mn><mo>+</mo><mn>9</mn><mo>=</mo><mn>22</mn>"
XI = 'xmlns:xi="http://www.w3.org/2001/XInclude"'


def cnxml(body):
    spaces = 'xmlns="http://cnx.rice.edu/cnxml" xmlns:m="http://www.w3.org/1998/Math/MathML"'
    return f"<document {spaces}><content>{body}</content></document>"


def epub(*pages, more=()):
    items = "".join(f'<item id="p{n}" href="page%20{n}.xhtml"/>' for n in range(len(pages)))
    spine = "".join(f'<itemref idref="p{n}"/>' for n in range(len(pages)))
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book/a.opf"/></container>',
        "book/a.opf": f"<package><manifest>{items}</manifest><spine>{spine}</spine></package>",
        **{f"book/page {n}.xhtml": page for n, page in enumerate(pages)},
        **dict(more),
    }
    return zipped({name: text.encode() for name, text in files.items()})


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def checked(name, content):
    [file] = workbook.check(write(name, content)).files
    assert not file.error
    return file


# The slip is on the third line of each.
SAMPLES = [
    ("a.html", f"<p>So\n<math>\n{SUM}</math>"),
    ("a.html", "<p>So \\(12\n+ 9\n= 22\\)."),
    ("a.html", "<!-- a\nb --><pre>1 + 1 = 3\n</pre><p>So $12 + 9 = 22$."),
    ("a.html", "<p>So <b>12</b> +\n9&nbsp;=\n<i>22</i>."),
    ("a.html", '<p><span class="MathJax_Preview">1 + 1 = 3</span>\n\n<script type="math/tex">12 + 9 = 22</script>'),
    ("a.html", '<p>\n\n<span class="math inline">12 + 9 = 22</span>'),
    ("a.html", f'\n\n<span class="katex"><math>{SUM}</math><span class="katex-html">12+9=22</span></span>'),
    (
        "a.html",
        f"\n\n<mjx-container><svg></svg><mjx-assistive-mml><math>{SUM}</math></mjx-assistive-mml></mjx-container>",
    ),
    ("a.html", '<script>MathJax = {tex: {macros: {plus: ["#1 + #2", 2]}}}</script>\n\n\\(\\plus{12}{9} = 22\\)'),
    ("a.html", '<p>\n\n12 + 3<span style="font-size: 58%; vertical-align: super">2</span> = 22'),
    (
        "a.html",
        '<style>.a{top:0}/*}*/.b, .c{vertical-align:super}</style>\n\n12 + 3<span class="a c">2</span> = 22',
    ),
    ("a.html", '<p>\n\n12 + 9 = <span style="text-decoration: red line-through">3</span>22'),
    ("a.html", "<font>" * 400 + "\n\n<p>So 12 + 9 = 22."),
    ("a.ptx", "<section><md>\n<mrow>x \\amp = 12 + 9</mrow>\n<mrow>\\amp = 22</mrow></md></section>"),
    ("a.xml", "<section><p><c>1 + 1 = 3</c><me>12 % a\n+ 9\n= 22</me></p></section>"),
    ("a.ptx", '<exercise><choice correct="no"><m>1 + 1 = 3</m></choice>\n\n<m>12 + 9 = 22</m></exercise>'),
    ("a.cnxml", cnxml("<para>\n\n<m:math>" + SUM.replace("m", "m:m") + "</m:math></para>")),
    ("a.cnxml", cnxml("<para>So\n<emphasis>x</emphasis> = 12 + 3<sup>2</sup>\n= 22.</para>")),
    ("a.rst", "So\n``1 + 1 = 3`` and\n:math:`12 + 9 = 22`."),
    ("a.rst", ".. math::\n\t:label: one\n\t12 + 9 = 22\n"),
    ("a.rst", ".. exercise:: One\n\n   So :math:`12 + 9 = 22`.\n\n.. code-block:: c\n\n   1 + 1 = 3\n"),
    ("a.rst", "+---------------------+\n| a                   |\n| :math:`12 + 9 = 22` |\n+---------------------+\n"),
    ("a.adoc", "= Title\n// 1 + 1 = 3\nSo stem:[12 + 3 xx 3 = 22].\n\n----\n1 + 1 = 3\n----\n"),
    ("a.adoc", "\n\nSo latexmath:[$12 + 9 = 22$]."),
    ("a.adoc", "[latexmath]\n++++\n12 + 9 = 22\n++++\n"),
    ("a.org", "* Title\n: 1 + 1 = 3\nSo \\(12 + 9 = 22\\).\n#+BEGIN_SRC c\n1 + 1 = 3\n#+END_SRC\n"),
    ("a.Rnw", "$\\Sexpr{x} + 1 = 3$\n\n$12 + 9 = 22$\n<<a>>=\nx$a + 1 + 1 = 3\n@\n"),
]


@pytest.mark.parametrize(("name", "text"), SAMPLES)
def test_a_slip_is_found_on_its_line_and_its_cure_is_clean(name, text):
    assert [(finding.line, finding.expected) for finding in checked(name, text).findings] == [(3, "21")]
    right = checked(name, text.replace("22", "21"))
    assert right.checked and not right.findings


def test_a_books_style_sheet_raises_an_exponent():
    page = '<p>So 12 + 3<span class="calibre4">2</span> = 22.</p>'
    book = epub(page, more={"book/style.css": "span.calibre4 {\n  vertical-align: super\n}"})
    assert [finding.expected for finding in checked("a.epub", book).findings] == ["21"]


@pytest.mark.parametrize(
    ("last_rows", "wrong"),
    [
        ("<tr><td rowspan=2>2<td>4<td>6<tr><td>5<td>7", []),
        ("<tr><td>2<td>4<td rowspan=2>6<tr><td>1<td>5", []),
        ("<tr><td colspan=2>Total<td>31", []),
        ("<tr><td colspan=2>Total<td>41", ["41"]),
    ],
)
def test_merged_cells_leave_the_others_in_their_columns(last_rows, wrong):
    rows = "".join(f"<tr><td>{x}<td>3<td>{x + 3}" for x in (1, 5, 6, 7))
    file = checked("a.html", f"<table><tr><th>$x$<th>$y$<th>$x+y$</th>{rows}{last_rows}</table>")
    assert file.checked >= 4 and [finding.written for finding in file.findings] == wrong


def mathml(text):
    """Spells out the tokens between spaces, and leaves the tags."""
    tags = ((word, "mn" if word.isdigit() else "mi" if word.isalpha() else "mo") for word in text.split())
    return "<math>" + "".join(w.replace("~", " ") if "<" in w else f"<{tag}>{w}</{tag}>" for w, tag in tags) + "</math>"


@pytest.mark.parametrize(
    ("formula", "right"),
    [
        ("<mfrac> 6 2 </mfrac> + <msqrt> 7 + 9 </msqrt> + <mroot> 8 3 </mroot> = ?", "9"),
        ("10 , <mtext>&#x2009;&#x2063;</mtext> 000 / 8 = ?", "1250"),
        ("1 <msup> 0 2 </msup> − 2 . 5 × 2 = ?", "95"),
        ("( <mfrac~linethickness='0'> 5 2 </mfrac> ) = ?", "10"),
        ("<munderover> ∑ <mrow> k = 1 </mrow> 4 </munderover> <msup> k 2 </msup> = ?", "30"),
        (
            "| <mtable><mtr><mtd> 5 </mtd><mtd> 2 </mtd></mtr><mtr><mtd> 3 </mtd><mtd> 4 </mtd></mtr></mtable> | = ?",
            "14",
        ),
        ("<mfenced> <mrow> 3 + 4 </mrow> </mfenced> ⋅ 2 = <menclose~notation='box'> ? </menclose>", "14"),
        ("<mfenced~separators='+~−'> 9 5 3 1 </mfenced> = ?", "10"),
        ("<msub> log 2 </msub> \u2061 8 + 1 <mtext>.5</mtext> ⋅ 4 = ?", "9"),
    ],
)
def test_mathml_is_read_as_it_looks(formula, right):
    assert checked("a.html", mathml(formula.replace("?", right))).checked == 1
    assert not checked("a.html", mathml(formula.replace("?", right))).findings
    assert checked("a.html", mathml(formula.replace("?", "77"))).findings


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.html", mathml("<mmultiscripts> 2 3 4 </mmultiscripts> + 1 = 9")),
        ("a.html", mathml("cos 0 = 1 <mspace~width='0.5em'/> sin 0 = 0")),
        ("a.html", "<p>2 + <img src='three.png'> + 1 = 6, and <del>1 + 1 = 3</del>."),
        ("a.html", "<p>So 2 + 2 = 4<sup><a href='#note'>2</a></sup>."),
        ("a.html", "<!-- workbook: ignore -->\n<p>So\n1 + 1 = 3.</p>"),
        ("a.ptx", "<p><me>1 + 1 = 3</me> <!-- workbook: ignore --></p>"),
        ("a.ptx", r"<exercise><p>Double <m>2 + 2</m>.</p><answer><m>= 8</m></answer></exercise>"),
        (
            "a.ptx",
            "<exercisegroup><introduction>Prove or disprove.</introduction>"
            "<exercise><m>1 + 1 = 3</m></exercise></exercisegroup>",
        ),
        ("a.rst", ".. workbook: ignore\n\n:math:`1 + 1 = 3`"),
    ],
)
def test_what_claims_nothing_is_no_slip(name, text):
    assert not checked(name, text).findings


@pytest.mark.parametrize(
    ("name", "start", "row", "end"),
    [
        ("a.html", "<table>", "<tr><td>{}<td><p>{}</p>", "</table>"),
        ("a.ptx", "<section><tabular>", "<row><cell>{}</cell><cell><m>{}</m></cell></row>", "</tabular></section>"),
        ("a.rst", ".. csv-table::\n", "   {}, {}", ""),
        ("a.adoc", "|===", "|{} |{}", "|==="),
    ],
)
def test_a_table_is_checked(name, start, row, end):
    rows = [row.format(*cells) for cells in (("Item", "n"), ("a", 5), ("b", 7), ("c", 9), ("Total", 31))]
    text = "\n".join([start, *rows, end])
    [finding] = checked(name, text).findings
    assert finding.expected == "21" and "31" in text.split("\n")[finding.line - 1]


def test_equations_that_are_pictures_are_counted():
    page = '<img class="math" src="a.png"><img src="b.png" alt="1 + 1 = 3"><img src="cat.png" alt="A cat">'
    assert checked("a.html", page).unread == (("equation that is a picture", 2),)
    saved = '<img name="Object1" align="absmiddle"><!--[if gte msEquation 12]><m:oMath/><![endif]--><img src="1.png">'
    assert checked("a.html", saved).unread == (("equation that is a picture", 2),)
    assert checked("a.cnxml", cnxml("<equation><media/></equation>")).unread == (("equation that is a picture", 1),)


def test_a_line_is_right_far_down_a_page():
    assert checked("a.html", "<p>a</p>\n" * 70_000 + f"<math>{SUM}</math>").findings[0].line == 70_001


def test_a_pretext_book_gives_its_macros_to_each_file_which_is_checked_once():
    write("book/main.ptx", f'<pretext {XI}><xi:include href="info/a.ptx"/><xi:include href="one/a.ptx"/></pretext>')
    write("book/info/a.ptx", r"<docinfo><macros>\newcommand{\amp}{&amp;}\newcommand{\nine}{9}</macros></docinfo>")
    write("book/one/a.ptx", f'<chapter {XI}><xi:include href="b.xml"/><xi:include href="a.ptx"/></chapter>')
    write("book/one/b.xml", r"<p><m>12 + \nine = 22</m></p>")
    write("book/data.xml", "<rows><row>1 + 1 = 3</rows>")
    write("book/binary.xml", b"\0\1\2\xff" * 9)
    for paths in (["book"], ["book/main.ptx"], ["book/one/b.xml"], ["book/main.ptx", "book"]):
        report = workbook.check(paths)
        assert (report.status, [finding.expected for finding in report.findings]) == (1, ["21"])
    assert workbook.check("book").passed_over == ("book/binary.xml", "book/data.xml")


def test_nothing_outside_the_book_is_read():
    outside = Path(write("outside.xml", "<p><m>1 + 1 = 3</m></p>")).resolve()
    doctype = f'<!DOCTYPE pretext [<!ENTITY more SYSTEM "{outside.as_uri()}">]>'
    write("book/main.ptx", f'{doctype}<pretext {XI}>&more;<xi:include href="../outside.xml"/></pretext>')
    write("book/a.rst", f".. include:: ../outside.xml\n\n.. csv-table::\n   :file: {outside}\n")
    report = workbook.check("book")
    assert report.status == 0 and "1 × XML entity" in str(report) and "1 file passed over" in str(report)


def test_an_epub_finding_names_its_page_and_heading():
    page = f'<?xml version="1.0"?><html><head><title/><script src="a.js"/></head><h1>Sums</h1><math>{SUM}</math></html>'
    [finding] = checked("a.epub", epub("<p>Words</p>", page)).findings
    assert finding.spot.place == "page 1.xhtml, under “Sums”"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.epub", b"words", "not an EPUB book"),
        ("a.epub", epub(), "damaged"),
        (
            "a.epub",
            epub("a", more={"META-INF/encryption.xml": '<a><CipherReference URI="book/page%200.xhtml"/></a>'}),
            "encrypted (DRM)",
        ),
        ("a.ptx", "<section><m>1 + 1", "damaged"),
        ("a.html", "<div>" * 3000, "nested too deeply"),
        ("a.html", "<math>" + "<mrow>" * 1500, "nested too deeply"),
        ("a.html", epub("a"), "not plain text"),
        ("a.md", "<html><p>Words", "suffix .html"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_and_the_others_are_checked(name, content, cause):
    report = workbook.check([write(name, content), write("b.md", "$12 + 9 = 22$")])
    assert report.status == 2 and cause in str(report.errors[0]) and len(report.findings) == 1


def test_text_from_python_is_read_by_its_suffix():
    assert workbook.check(text=f"<math>{SUM}</math>", suffix="html").status == 1
    assert "Name the file" in str(workbook.check(text="a", suffix="epub").errors[0])


def test_spoiled_samples_never_crash():
    chance = random.Random(1)
    for name, text in SAMPLES * 8:
        pieces, others = (re.findall(r"<[^<>]*>|\w+|\W", some) for some in (text, chance.choice(SAMPLES)[1]))
        for _ in range(3):
            at = chance.randrange(len(pieces))
            pieces[at : at + chance.randrange(2)] = chance.choices(others, k=chance.randrange(3))
        assert workbook.check(text="".join(pieces), suffix=Path(name).suffix).status in (0, 1, 2)


def test_our_own_key_is_clean_and_a_changed_digit_is_found():
    spec = 'seed = 1\nexercise = [{ kind = "descent", f = "x^2", start = 7, rate = 0.1, steps = 2 }]'
    workbook.build(write("quiz.toml", spec), "out", formats="html")
    key = Path("out/key.html").read_text(encoding="utf-8")
    assert checked("a.html", key).checked > 3 and not checked("a.html", key).findings
    assert checked("a.html", key.replace("<mn>4.48</mn>", "<mn>4.98</mn>", 1)).findings


@pytest.mark.parametrize(
    "text",
    [
        "Q1 – IQR (1.5) = 78 – 11(1.5) = 61.5",
        "X = 3, A = 5 N = 100 (the total)",
        "1. $f = xy$\n\n2. $f(x, y) = x^4 + y^4$\n\nSolution.\n\n1. $f_x = y$\n\n2. $f_x = 4x^3$",
        "α = 0.025 p-value = 0.1323",
        "The share in phase 2 = 9/214 = 4.2%.",
        r"P = (4 − 2)$(\frac25) = \frac45$",
        "$$a = 3 + 4$$\n\nwhere n = 4 + 6 = 10\n\n$$= 7$$",
        "$$a = 3 + 4$$\n\n$$-(1 + 1)$$\n\n$$= 7 - 2$$",
        r"$\hat{\mathbf b} = 2$. Then $\mathbf b - \hat{\mathbf b} = 1$.",
        r"$3 + 7 + 11 = \sum_{k=1}^{3} 4k - 1$",
        r"$\cos 2(0.5) = 0.5403$",
        r"Let $f(B) = |B|$. Then $f(\{2\}) = 1$.",
        r"So $V = 0$ at each end, and $V(\sqrt2) = 1 + 2 = 3$.",
        r"Solve the triangle. $L \approx 49.7, N \approx 56.3, LN \approx 5.8$",
        r"$10^{20} (\ln(52! - 1) - \ln(52!)) = -1.24 \times 10^{-48}$",
        "$B = \\frac{\\pi}{2}$ so $P = \\frac{2\\pi}{|B|} = 4$.\n\n# Next\n\n$P = \\frac{2\\pi}{|B|} = \\pi$",
        "Let $g(x) = -\\frac{|x+3|}{x+3}$.\n\n# Next\n\nDraw one with $g(-1) = -1$, $g(1) = -2$.",
    ],
)
def test_true_lines_from_web_and_xml_books_are_no_slips(text):
    assert not workbook.check(text=text).findings
