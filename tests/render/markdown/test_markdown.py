"""Reads our Markdown as GitHub does: as Markdown first, and only then for maths."""

import re
from html import unescape

import pytest
from markdown_it import MarkdownIt

from workbook import build, check
from workbook.render.markdown.github_maths import displayed_maths, inline_maths

GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
FORMULA = re.compile(r"\$\$(.*?)\$\$|\$(.*?)\$", re.DOTALL)
MATRIX = r"\begin{pmatrix} 1 & 2 \\[2pt] - 3 & 4 \end{pmatrix}"


def formulas(text):
    return [re.sub(r"\n +", "\n", shown or inline) for shown, inline in FORMULA.findall(text)]


def on_github(markdown):
    """GitHub gives a backslash back where Markdown has left one at the end of a line."""
    html = GITHUB.render(markdown)
    return [unescape(latex.replace("<", "<tag ")).replace("\\\n", "\\\\\n") for latex in formulas(html)]


def cost(markdown):
    return sum(1 + latex.count("{") for latex in formulas(markdown))


def built(folder, spec, **options):
    (folder / "spec.toml").write_text(f"seed = 1\n{spec}", encoding="utf-8")
    return build(folder / "spec.toml", folder / "out", formats="md", **options).folder


@pytest.mark.parametrize("spell", [inline_maths, displayed_maths])
@pytest.mark.parametrize(
    "latex",
    [
        MATRIX,
        r"\hat{y}_1 + \sum_{j} x_{j}",
        r"\left\{ a \, b \; c \! d \right\} \|x\|",
        r"50\% + \$5 + \#A + \text{a\_b \& \{c\} *d* <e>}",
        r"a*b*c + w^* x^*",
        r"a<b>c",
        r"[a](b) + a~~b~~c",
        r"- x",
        r"> 0",
        r"x\,",
    ],
)
def test_markdown_takes_nothing_from_a_formula(spell, latex):
    written = spell(latex)
    assert len(formulas(written)) == 1
    assert on_github(written) == formulas(written)


def test_a_formula_keeps_its_signs():
    assert inline_maths(r"\{a\}_1 < 5\% \sin\!x") == r"$\lbrace a\rbrace _ 1 \lt 5％ \sin x$"
    assert inline_maths(r"1,\!000") == "$1,000$"
    assert inline_maths(r"1 \text{ if $x$ is}") == r"$1 \text{ if }x\text{ is}$"
    assert displayed_maths(MATRIX) == "$$\n\\begin{pmatrix} 1 & 2 \\\\\n    - 3 & 4 \\end{pmatrix}\n$$"


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_matrix_keeps_its_rows(tmp_path, lang):
    intro = f"Take ${MATRIX}$, or\n\n$${MATRIX}$$\n\n- ${MATRIX}$\n\n| a |\n| - |\n| ${MATRIX}$ |\n"
    spec = f"[[exercise]]\nkind = 'matrix'\noperation = 'product'\nsection = 'A'\nintro = '''{intro}'''\n"
    out = built(tmp_path, spec + "[[exercise]]\nkind = 'normal-equation'\nfigures = false", lang=lang)
    for name in ("sheet.md", "key.md"):
        text = (out / name).read_text(encoding="utf-8")
        assert on_github(text) == formulas(text)
        assert len(re.findall(r"1 & 2 (\\\\\n|\\cr )- 3 & 4", " ".join(on_github(text)))) == 4
        # pandoc does not know \cr, so it is only where nothing can be displayed.
        assert [line[0] for line in text.splitlines() if r"\cr" in line] == ["-", "|"]
    assert not check(out / "key.md").findings


def pages_of(path):
    links = re.findall(r"(?m)^\d+\. \[(.*)\]\((.*)\)$", path.read_text(encoding="utf-8"))
    return [(label, path.parent / link) for label, link in links]


def assert_is_paged(path):
    whole, pages = path.read_text(encoding="utf-8"), [page.read_text(encoding="utf-8") for _, page in pages_of(path)]
    assert cost(whole) > 2000 >= max(map(cost, pages))
    assert [latex for page in pages for latex in formulas(page)] == formulas(whole)
    return pages


def test_a_long_key_has_a_page_for_each_section_with_its_figures(tmp_path):
    long = "[[exercise]]\nkind = 'derivative'\nrule = 'quotient'\ncount = 2\nsection = '%s'\nintro = '%s'\n"
    spec = "[[exercise]]\nkind = 'tangent'\n" + "".join(long % (title, "$x^{2}$ " * 600) for title in ("A [1", "B"))
    out = built(tmp_path, spec, variants=2)
    assert_is_paged(key := out / "keys" / "02.md")
    [(_, first), *_] = pages = pages_of(key)
    assert [unescape(label) for label, _ in pages] == ["Exercise 1", "A [1 · Exercises 2–3", "B · Exercises 4–5"]
    [figure] = re.findall(r"!\[.*\]\((.*)\)", first.read_text(encoding="utf-8"))
    assert (first.parent / figure).is_file()
    assert not any("Solution" in page for page in assert_is_paged(out / "sheets" / "02.md"))
    assert not any("Solution" in page.read_text(encoding="utf-8") for page in (out / "sheets").rglob("*.md"))


def test_one_long_exercise_is_cut_even_within_its_table(tmp_path):
    table = "| a |\n| - |\n" + "".join(f"| $x_{{{row}}}^{{{{{{2}}}}}}$ |\n" for row in range(410))
    out = built(tmp_path, f"[[exercise]]\nkind = 'derivative'\nintro = '''{table}'''")
    assert sum("**Answer.**" in page for page in assert_is_paged(out / "key.md")) == 1


def test_a_key_that_has_become_short_loses_its_pages(tmp_path):
    spec = "[[exercise]]\nkind = 'derivative'\ncount = 2\nintro = '%s'"
    assert (built(tmp_path, spec % ("$x^{2}$ " * 1001)) / "key-pages").is_dir()
    out = built(tmp_path, spec % "Short.")
    assert not (out / "key-pages").exists() and not pages_of(out / "key.md")


@pytest.mark.parametrize("again", [{"student": "Ann"}, {}])
def test_a_rebuilt_paper_loses_its_old_pages_and_the_others_keep_theirs(tmp_path, again):
    spec, roster = "[[exercise]]\nkind = 'derivative'\ncount = 2\nintro = '%s'", tmp_path / "class.csv"
    roster.write_text("name\nAnn\nBob\n")
    built(tmp_path, spec % ("$x^{2}$ " * 1001), roster=roster)
    roster.write_text("name\nAnn\n")
    out = built(tmp_path, spec % "Short.", roster=roster, **again)
    [kept] = (out / "keys").glob("*-pages")
    assert "bob" in kept.name.lower()
