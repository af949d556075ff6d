import re

import pytest
from markdown_it import MarkdownIt

from workbook import build
from workbook.errors import InputError
from workbook.exercise.markup import Latex, Passage, Words
from workbook.exercise.own_markdown import read_markdown
from workbook.render.layout.chinese import words

EXERCISE = 'kind = "derivative"\nf = "x^2"\n'
INTRO = r"""Take *care*: $1 + 1 = 2$ costs \$5, <b>not</b> [a](b) `$x$`, and $\|w\|^2 < θ²$.

$$
\begin{align} a &= \frac12 \\
- b &= \textbf{two} \end{align}
$$

- first
  1. inner

| name | rule |
| --- | ---: |
| `a\|b` | $\lvert r \rvert$ |
"""


def built(tmp_path, keys, top="", **options):
    (tmp_path / "quiz.toml").write_text(f"{top}\n[[exercise]]\n{EXERCISE}{keys}", encoding="utf-8")
    return build(tmp_path / "quiz.toml", tmp_path / "out", **options)


def test_an_intro_is_on_sheet_and_key_and_its_formulas_are_not_counted(tmp_path):
    plain = built(tmp_path, "", formats="md").equalities
    result = built(tmp_path, f"section = 'Rules'\nintro = '''{INTRO}'''\ncount = 1")
    assert result.equalities == plain
    for name in ("sheet.md", "key.md"):
        html = MarkdownIt().enable("table").render((result.folder / name).read_text(encoding="utf-8"))
        assert html.index("<h2>Rules</h2>") < html.index("<em>care</em>: $1 + 1 = 2$") < html.index("<h3>1.")
        assert "&lt;b&gt;not&lt;/b&gt; [a](b) <code>$x$</code>" in html
        assert re.search(r"<ul>\s*<li>\s*<p>first</p>\s*<ol>\s*<li>inner", html)
        assert "<td><code>a|b</code></td>" in html


def test_a_section_opens_once_before_the_copies_of_its_exercise(tmp_path):
    result = built(tmp_path, f"count = 2\n[[exercise]]\n{EXERCISE}section = 'Later'\ncount = 2", formats="md")
    headings = re.findall(r"^##+ (\w+)", (result.folder / "sheet.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert headings == ["1", "2", "Later", "3", "4"]


@pytest.mark.parametrize(
    ("lang", "headings"), [("en", ["Quiz", "Rules", "1. Own"]), ("zh", ["测验", "法则", "1. Own"])]
)
def test_texts_are_chosen_by_language(tmp_path, lang, headings):
    keys = 'section = {en = "Rules", zh = "法则"}\ntitle = {en = "Own"}'
    result = built(tmp_path, keys, 'title = {en = "Quiz", zh = "测验"}', formats="md", lang=lang)
    assert re.findall(r"^#+ (.+?)(?: \(.*)?$", (result.folder / "key.md").read_text(encoding="utf-8"), re.M) == headings


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        (r"intro = '$\input{notes}$'", r"`\input`"),
        (r"intro = '$$\write1{a}$$'", r"`\write`"),
        (r"intro = '$\def\a{b}$'", r"`\def`"),
        (r"intro = '$\alhpa$'", r"`\alhpa`"),
        (r"intro = '$x = 5%$'", r"`\%`"),
        (r"intro = '$\frac{a$'", "Correct its LaTeX"),
        ("intro = '$" + r"\sqrt" * 700 + " x$'", "nested"),
        ("intro = '- - - - - deep'", "nested"),
        ("section = {cn = 'a'}", "`section`"),
    ],
)
def test_bad_writing_is_refused_by_place(tmp_path, keys, named):
    with pytest.raises(InputError, match=rf"quiz.toml: exercise 1: .*{re.escape(named)}"):
        built(tmp_path, keys)


def test_chinese_needs_no_spaces_around_emphasis_or_at_a_line_end():
    runs = (Words("注意：", "bold"), Words("学习率太大"), Latex("a"))
    assert read_markdown("**注意：**学习率\n太大$a$").blocks == (Passage(runs),)


def test_a_line_neither_starts_with_a_stop_nor_ends_with_an_opening_bracket():
    assert words("求（导数），of x。") == ["求", "（导", "数），", "of ", "x。"]
