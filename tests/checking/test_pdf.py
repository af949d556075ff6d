import base64
import io
import re
import shutil
import subprocess

import pikepdf
import pypdfium2
import pytest
import typst
from PIL import Image

import workbook
from workbook import limits
from workbook.errors import InputError

# Each has the right result, and then a wrong one, in the place of #.
CLAIMS = [
    (r"2^{3^2} + 4_{} = #", "2^(3^2) + 4 = #", "516", "68"),
    (r"\frac{1 + \frac12}{3} = \frac{1}{#}", "(1 + 1/2)/3 = 1/#", "2", "4"),
    (r"\sqrt{9} + 16 + \sqrt[3]{\frac{54}{2}} = #", "sqrt(9) + 16 + root(3, 54/2) = #", "22", "25"),
    (r"\left(\frac{3}{2} + \frac12\right)^3 = #", "(3/2 + 1/2)^3 = #", "8", "6"),
    (r"\left|\frac{1}{2} - \frac{7}{2}\right| = #", "abs(1/2 - 7/2) = #", "3", "4"),
    (r"\sum_{i=1}^{4} i^2 = #", "sum_(i=1)^4 i^2 = #", "30", "31"),
    (r"\int_0^3 x^2\,dx = #", "integral_0^3 x^2 dif x = #", "9", "27"),
    (r"1,048 + 2 = #", "1,048 + 2 = #", "1050", "1060"),
    (r"\underbrace{2 \times 3}_{=6} + 1 = #", "underbrace(2 times 3, =6) + 1 = #", "7", "8"),
    (r"\begin{vmatrix}1&-2\\3&4\end{vmatrix} = #", 'mat(delim: "|", 1, -2; 3, 4) = #', "10", "-2"),
    (
        r"\begin{pmatrix}1&2\\3&4\\5&6\end{pmatrix}^T \begin{pmatrix}1\\0\\1\end{pmatrix}"
        r" = \begin{pmatrix}6\\#\end{pmatrix}",
        "mat(1, 2; 3, 4; 5, 6)^T vec(1, 0, 1) = vec(6, #)",
        "8",
        "9",
    ),
    (
        r"\begin{aligned}3(4 + 5) &= 12 \\ &\quad + 15 \\ &= #\end{aligned}",
        r"3(4 + 5) &= 12 \ &quad + 15 \ &= #",
        "27",
        "28",
    ),
]


def by_typst(folder, source, name="key.pdf"):
    typst.compile(source.encode(), output=folder / name)
    return folder / name


def by_tex(folder, body):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    source = rf"\documentclass{{article}}\usepackage{{amsmath}}\begin{{document}}{body}\end{{document}}"
    (folder / "key.tex").write_text(source)
    subprocess.run(["pdflatex", "-halt-on-error", "key.tex"], cwd=folder, check=True, capture_output=True)
    return folder / "key.pdf"


def slipped_pages(path):
    report = workbook.check(path)
    assert not report.errors
    return [finding.spot.page for finding in report.findings]


@pytest.mark.parametrize("maker", ["tex", "typst"])
def test_each_structure_is_read_so_that_only_its_wrong_twin_is_a_slip(maker, tmp_path):
    pages = [claim[maker == "typst"].replace("#", result) for claim in CLAIMS for result in claim[2:]]
    if maker == "tex":
        path = by_tex(tmp_path, r"\newpage ".join(rf"We have \[{page}\]" for page in pages))
    else:
        path = by_typst(tmp_path, "#pagebreak()\n".join(f"We have $ {page} $\n" for page in pages))
    assert slipped_pages(path) == list(range(2, len(pages) + 1, 2))


def test_true_lines_that_are_easy_to_misread_get_no_finding(tmp_path):
    pages = [
        r"$2 + 2 \neq 5$ and $2 + 2 \stackrel{?}{=} 5$",
        r"\[\binom{5}{2} = 10\]",
        r"\[x^2\Big|_1^3 = 8\]",
        r"\begin{align*}a &= 1 + 2 & b &= 3 + 4 \\ &= 3 & &= 7\end{align*}",
        r"\begin{tabular}{cc}$x = 2 + 1 = 3$ & $-3$\\ $2$ & $-1 + 2 = 1$\end{tabular}",
        r"$3 + \underline{\hspace{2em}} + 4 = 9$ and $2\,\framebox(6,6){} = 24$",
        r"\[9 = 2 + 3\]\newpage\[{} + 4\]",
        r"\[\frac{1}{3} = 0.\overline{3}\]",
        r"$2 + 3 = 5 \stackrel{2222}{=} 5$",
        r"Let $y = Axe^{3x}$. Then $y' = Ae^{3x} + 3\mathit{Axe}^{3x}$ here.",
        r"\[\begin{pmatrix}1&\\&2\end{pmatrix} \begin{pmatrix}3\\3\end{pmatrix} = \begin{pmatrix}3\\6\end{pmatrix}\]",
        r"\begin{itemize}\item[--] $1 + 1 = 2$ \item[--] $2 + 1 = 3$\end{itemize}",
        r"$1$ bar $= 10^5$ Pa $= 750$ mmHg",
        r"$0,2 \times 484,4 = 96,88$",
        r"$L = 0, J = 1 \enspace L = 1, J = 0$",
        r"\[\left(\frac{3}{2}\right)^2 = \frac{3}{4}^2\]",
        r"(2) $3 + 4 = 7$. 5 is odd.",
    ]
    assert slipped_pages(by_tex(tmp_path, r"\newpage ".join(pages))) == []


@pytest.mark.parametrize(("result", "pages"), [(14, []), (10, [1])])
def test_a_pair_of_brackets_that_is_one_shape_is_read(result, pages, tmp_path):
    outline = [(3, -9), (0, -6), (0, 0), (3, 3), (1, 0), (1, -6)]
    steps = [
        f"curve.{'line' if index else 'move'}(({start + side * x}pt, {y}pt))"
        for start, side in ((1, 1), (35, -1))
        for index, (x, y) in enumerate(outline)
    ]
    pair = f"#box(place(curve(fill: black, stroke: none, {', '.join(steps)})))"
    source = f"$2${pair}#box(width: 36pt, align(center, $3 + 4$)) $= {result}$"
    assert slipped_pages(by_typst(tmp_path, source)) == pages


def test_columns_are_read_one_after_the_other(tmp_path):
    source = r"#columns(2)[$ 2 times 3 &= 3 + 3 \ &= 6 $ #colbreak() $ 4 times 5 &= 10 + 10 \ &= 21 $]"
    report = workbook.check(by_typst(tmp_path, source))
    assert [(slip.written, slip.expected) for slip in report.findings] == [("21", "20")]
    assert report.files[0].checked == 4


def test_typed_arithmetic_is_checked_and_code_is_not(tmp_path):
    report = workbook.check(by_typst(tmp_path, "She has 12 + 7 = 20 pens.\n\n```\n2 + 2 = 5\n```"))
    assert [slip.expected for slip in report.findings] == ["19"]


def test_what_other_programs_draw_strangely_gets_no_finding(tmp_path):
    pages = [
        # A root that is one drawn shape.
        "#box(width: 0pt, curve(curve.move((0pt, 5pt)), curve.line((1pt, 4pt)), curve.line((2pt, 10pt)),"
        " curve.line((4pt, 0pt)), curve.line((23pt, 0pt)), stroke: 0.5pt), baseline: 1pt)#h(5pt)$400 = 20$",
        # A row whose ends are drawn at different times.
        "#place(dy: 14pt, $C + 2 D$) #place($C + D = 1$) #place(dx: 50pt, dy: 14pt, $= 2$)",
        r"$7 - 1$ \ #text(7pt, $2 + 2$) \ $= 6$",
        r"$1 + 1 = 2$ #h(3em) $13 = 3^2 +$ \ $2^2 = 13$",
    ]
    assert slipped_pages(by_typst(tmp_path, "\n#pagebreak()\n".join(pages))) == []


@pytest.fixture
def key(tmp_path):
    page = "#set page(width: 200pt, height: 100pt, margin: 10pt)\nFine: $1 + 1 = 2$.#pagebreak()$ 0.95^2 = 0.64 $"
    return by_typst(tmp_path, page)


def test_a_copy_has_the_slip_highlighted_with_its_cure(key, tmp_path):
    before, copy = key.read_bytes(), tmp_path / "marked.pdf"
    for _ in range(2):
        workbook.check(key, annotate=copy)
    with pikepdf.open(copy) as pdf:
        assert not pdf.pages[0].get("/Annots")
        (note,) = pdf.pages[1].Annots
        assert note.Subtype == "/Highlight" and "0.9" in str(note.Contents)
        box = [float(edge) for edge in note.Rect]
    assert pypdfium2.PdfDocument(key)[1].get_textpage().get_text_bounded(*box).strip() == "0.64"
    assert key.read_bytes() == before


def test_a_copy_replaces_no_file_of_the_users(key, tmp_path):
    (tmp_path / "link.pdf").symlink_to(key)
    other = by_typst(tmp_path, "Mine", "other.pdf")
    before = key.read_bytes(), other.read_bytes()
    for target in (key, tmp_path / "link.pdf", other, tmp_path, tmp_path / "missing/copy.pdf"):
        with pytest.raises(InputError, match="Choose"):
            workbook.check(key, annotate=target)
    with pytest.raises(InputError, match="one PDF"):
        workbook.check([key, other], annotate=tmp_path / "copy.pdf")
    assert (key.read_bytes(), other.read_bytes()) == before


def test_the_web_report_shows_the_printed_formula(key):
    (address,) = re.findall(r'<img src="data:image/png;base64,([^"]+)"', workbook.check(key).render("html"))
    image = Image.open(io.BytesIO(base64.b64decode(address)))
    colours = {colour for _, colour in image.getcolors(10**6)}
    assert image.width > 2 * image.height and {(0, 0, 0), (255, 221, 51)} <= colours


def test_a_page_with_no_text_is_counted(tmp_path):
    (file,) = workbook.check(by_typst(tmp_path, "$1 + 1 = 2$ #pagebreak() #circle()")).files
    assert (file.checked, file.unread) == (1, (("page with no text", 1),))


def test_what_cannot_be_read_is_named_and_the_rest_is_checked(key, tmp_path, monkeypatch):
    with pikepdf.open(key) as pdf:
        pdf.save(tmp_path / "encrypted.pdf", encryption=pikepdf.Encryption(user="a", owner="b"))
        pdf.docinfo["/Creator"] = "Typora"
        pdf.save(tmp_path / "Typora.pdf")
        pdf.docinfo["/Creator"], pdf.docinfo["/Producer"] = "Word", "macOS Quartz PDFContext"
        for item in pdf.objects:
            if isinstance(item, pikepdf.Dictionary) and "/BaseFont" in item:
                item.BaseFont = pikepdf.Name("/CambriaMath")
        pdf.save(tmp_path / "Word for Mac.pdf")
    Image.new("RGB", (300, 300)).save(tmp_path / "scan.pdf")
    for name, content in {"damaged": key.read_bytes()[:200], "empty": b"", "not a PDF": b"PK\3\4"}.items():
        (tmp_path / f"{name}.pdf").write_bytes(content)
    report = workbook.check(tmp_path)
    assert (report.status, len(report.findings), len(report.errors)) == (2, 1, 7)
    for error in report.errors:
        name, message = str(error).split(".pdf: ")
        assert name.removeprefix(f"{tmp_path}/") in message
    monkeypatch.setattr(limits, "PDF_PAGES", 1)
    assert "2 pages" in str(workbook.check(key).errors[0])


def test_a_folders_pdfs_are_passed_over_beside_other_documents(key, tmp_path):
    (tmp_path / "key.md").write_text("$1 + 1 = 2$")
    report = workbook.check(tmp_path)
    assert (report.status, report.passed_over) == (0, (str(key),))
