"""Reads the quiz files as Moodle's and Canvas's importers do, and answers the questions."""

import json
import math
import pickle
import re
from base64 import b64decode
from decimal import Decimal
from fractions import Fraction
from html import unescape
from io import BytesIO
from pathlib import Path
from random import Random
from unicodedata import normalize
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest
from PIL import Image, ImageChops

from workbook import build, limits
from workbook.building.drawing.variants import draw_variants
from workbook.building.exercises import work_exercise
from workbook.building.quiz import export, questions_of
from workbook.building.spec.load import QUIZ_FORMATS, Source, read_spec
from workbook.errors import VerificationError
from workbook.exercise.paper import Paper
from workbook.exercise.tolerance import Window
from workbook.frozen import replace
from workbook.render.quiz.passage import QuizHtml
from workbook.render.quiz.view import Mistake
from workbook.topics import find_kind, kind_names

# Moodle's grammar for a gap, which it looks for anywhere in a question's text.
ALTERNATIVE = r"(=|%-?\d+%)?(.+?(?<![\\&])(?<!&amp;)(?=[~#}]|$))(?:#(.*?(?<!\\)(?=[~}]|$)))?"
GAP = re.compile(rf"\{{(\d*):([A-Z_]+):({ALTERNATIVE}(?:~{ALTERNATIVE})*)\}}", re.DOTALL)
NUMBER = r"-?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
MATRIX = 'kind = "matrix"\nmatrices = { A = [[1, 2], [3, 4]] }\nfind = "A^-1"'


def questions(table, variants=1, lang="en"):
    spec = read_spec(Source(Path("quiz.toml"), f"[[exercise]]\n{table}", {"lang": lang}))
    made = []
    for code, keys in enumerate(draw_variants(spec.entries, variants, 1).variants, 1):
        exercises = tuple(
            replace(work_exercise(entry, given, number), opens=spec.sections.get(number))
            for number, (entry, given) in enumerate(zip(spec.entries, keys, strict=True), 1)
        )
        made.append(questions_of(Paper("Quiz", f"{code:02}", exercises, lang), spec.entries, keys))
    return made


def moodle(made, title="Quiz", lang="en"):
    return ElementTree.fromstring(export("moodle", title, lang, made).files["moodle.xml"])


def texts(made):
    return [node.text for node in moodle(made).iterfind("question/questiontext/text")]


def gaps(text):
    """Returns each gap's weight, type and alternatives, as (is right, answer, feedback)."""

    def decoded(piece):
        return unescape(piece).replace(r"\}", "}").replace(r"\#", "#")

    return [
        (
            int(gap[1]),
            gap[2],
            [(mark == "=", decoded(a), decoded(f)) for mark, a, f in re.findall(f"~?{ALTERNATIVE}", gap[3], re.DOTALL)],
        )
        for gap in GAP.finditer(text)
    ]


def is_right(gap, response):
    for right, answer, _ in gap[2]:
        if gap[1] == "NUMERICAL":
            centre, tolerance = map(float, re.fullmatch(f"({NUMBER}):({NUMBER})", answer).groups())
            # Moodle stores 14 significant digits.
            if abs(response - float(f"{centre:.14g}")) <= tolerance * (1 + 1e-9):
                return right
        elif answer == response:
            return right
    return False


def marks(text, *responses):
    return [is_right(gap, response) for gap, response in zip(gaps(text), responses, strict=True)]


def canvas(made, title="Quiz"):
    package = ZipFile(BytesIO(export("qti", title, "en", made).files["qti.zip"]))
    manifest = ElementTree.fromstring(package.read("imsmanifest.xml"))
    listed = {file.get("href") for file in manifest.iterfind(".//{*}file")}
    assert listed == set(package.namelist()) - {"imsmanifest.xml"}
    quiz = manifest.find(".//{*}resource[@type='imsqti_xmlv1p2']/{*}file").get("href")
    return package, ElementTree.fromstring(package.read(quiz))


def margins(item):
    """Canvas takes the margin from the upper bound alone."""
    found = []
    for answer in item.iterfind(".//{*}or"):
        exact, low, high = (Decimal(answer.findtext(f".//{{*}}{tag}")) for tag in ("varequal", "vargte", "varlte"))
        assert exact - low == high - exact > 0
        found.append((exact, high - exact))
    return found


@pytest.mark.parametrize("kind", [name for name in kind_names() if name not in ("derivation", "open")])
def test_each_kinds_example_meets_both_importers_rules(kind):
    made = pickle.loads(pickle.dumps(questions(f'kind = "{kind}"\nfigures = false\n{find_kind(kind).example}')))
    [text] = texts(made)
    assert gaps(text) and text.count(r"\(") == text.count(r"\)")
    assert not any(GAP.search(formula) or "<" in formula for formula in re.findall(r"(?s)\\\(.*?\\\)", text))
    for gap in gaps(text):
        first = next(answer for right, answer, _ in gap[2] if right)
        assert is_right(gap, float(first.split(":")[0]) if gap[1] == "NUMERICAL" else first)
    _, quiz = canvas(made)
    items = quiz.findall(".//{*}item")
    assert len({item.get("ident") for item in items}) == len(items) == len(gaps(text))
    for item in items:
        options = [label.get("ident") for label in item.iterfind(".//{*}render_choice/*")]
        assert item.findtext(".//{*}varequal") in options if options else margins(item)
        assert "Answer." in item.findtext("{*}itemfeedback[@ident='general_fb']//{*}mattext")


def test_a_matrix_is_asked_for_entry_by_entry():
    made = questions(MATRIX + "\npoints = 2")
    assert marks(*texts(made), -2, 1, 1.5, 0.5) == [True, True, True, False]
    _, quiz = canvas(made)
    items = quiz.findall(".//{*}item")
    assert [margins(item)[0][0] for item in items] == [-2, 1, 1.5, -0.5]
    assert "row 2, column 1" in items[2].findtext(".//{*}mattext")
    assert (quiz.findtext(".//{*}selection_number"), quiz.findtext(".//{*}points_per_item")) == ("4", "0.5")


def test_each_exercise_is_a_pool_of_its_variants():
    made = questions('kind = "norm"\ncount = 2\nfigures = false', variants=3)
    root = moodle(made, "In/out")
    assert [question.get("type") for question in root] == ["category", "cloze", "cloze", "cloze"] * 2
    assert root[4].findtext("category/text") == "$course$/In//out/Exercise 02"
    groups = canvas(made)[1].findall(".//{*}section/{*}section")
    assert [(len(g.findall("{*}item")), g.findtext(".//{*}selection_number")) for g in groups] == [(3, "1")] * 4


def test_a_question_that_variants_share_is_written_once():
    made = questions(f'{MATRIX}\n[[exercise]]\nkind = "derivative"\nf = "x^2"', variants=2)
    other = questions(f'{MATRIX}\n[[exercise]]\nkind = "derivative"\nf = "x^3"', variants=3)[2]
    names = [node.text for node in moodle([*made, other]).iterfind("question/name/text")]
    assert names == ["Exercise 1, variant 01", "Exercise 2, variant 01", "Exercise 2, variant 03"]
    groups = canvas([*made, other])[1].findall(".//{*}section/{*}section")
    assert [len(group.findall("{*}item")) for group in groups] == [4, 2]


def filed(folder):
    """Returns each question's category and name, from importing each file alone."""
    found = []
    for path in folder.glob("moodle*.xml"):
        category = None
        for question in ElementTree.parse(path).getroot():
            if not (name := question.findtext("name/text")):
                category = question.findtext("category/text")
            else:
                found.append((category, name))
    return sorted(found)


def test_a_large_quiz_is_split_into_files_that_import_alone_and_go_with_their_build(tmp_path, monkeypatch):
    (spec := tmp_path / "quiz.toml").write_text('title = "Q"\n[[exercise]]\nkind = "metrics"\ncount = 2')
    out, options = tmp_path / "out", {"formats": "moodle", "variants": 9, "seed": 1}
    expected = [(f"$course$/Q/Exercise 0{n}", f"Exercise {n}, variant 0{v}") for n in (1, 2) for v in range(1, 10)]
    with monkeypatch.context() as patch:
        patch.setattr(limits, "MOODLE_FILE_BYTES", 20_000)
        built = build(spec, out, **options)
    files = set(out.glob("moodle*.xml"))
    assert len(files) > 2 and files <= set(built.files) and all(path.stat().st_size <= 20_000 for path in files)
    assert filed(out) == expected
    assert f"moodle-2.xml to moodle-{len(files)}.xml. Import all {len(files)} files." in built.notes[-1]
    assert not any("moodle" in note for note in build(spec, out, **options).notes)
    assert list(out.glob("moodle*")) == [out / "moodle.xml"] and filed(out) == expected


def test_a_question_too_large_to_upload_is_named(monkeypatch):
    monkeypatch.setattr(limits, "MOODLE_FILE_BYTES", 100)
    exported = export("moodle", "Quiz", "en", questions(MATRIX))
    assert list(exported.files) == ["moodle.xml"] and "over 2 MB, in moodle.xml" in exported.notes[0]


@pytest.mark.parametrize("form", ["png", "jpeg"])
def test_a_photograph_fits_in_an_upload(form, tmp_path):
    Image.frombytes("RGB", (1200, 800), Random(1).randbytes(1200 * 800 * 3)).save(tmp_path / f"a.{form}")
    (spec := tmp_path / "quiz.toml").write_text(f'[[exercise]]\n{MATRIX}\nsection = "A"\nintro = "![Sand](a.{form})"')
    build(spec, tmp_path / "out", formats="moodle")
    assert (path := tmp_path / "out" / "moodle.xml").stat().st_size < 2_000_000
    assert Image.open(BytesIO(b64decode(ElementTree.parse(path).findtext(".//file")))).size == (1200, 800)


def test_a_figure_is_small_and_looks_as_it_does_in_word(tmp_path):
    (spec := tmp_path / "quiz.toml").write_text('[[exercise]]\nkind = "tangent"')
    build(spec, out := tmp_path / "out", formats="moodle,docx", seed=1)
    word = ZipFile(out / "key.docx")
    [png] = (word.read(name) for name in word.namelist() if name.endswith(".png"))
    small = b64decode(ElementTree.parse(out / "moodle.xml").findtext(".//file"))
    change = ImageChops.difference(*(Image.open(BytesIO(one)).convert("RGB") for one in (png, small)))
    assert len(small) < len(png) / 2 and max(most for _, most in change.getextrema()) < 32


def test_a_tables_cells_stand_apart_without_a_style_sheet():
    made = questions('kind = "pca"\nfigures = false')
    for html in (*shown_fields(made), canvas(made)[1].findtext(".//{*}mattext")):
        tables = re.findall(r"(<table[^>]*>)\s*<thead>", html)
        assert tables and all('cellpadding="6"' in table for table in tables)
        assert "class=" not in html and "tabindex" not in html


def test_a_menu_keeps_each_label_whole():
    labels = ["end\\", "=5", "a}b~c#", "yes (y)", "last\\"]
    formula = f'{{ formula = "c = a", labels = {json.dumps(labels)} }}'
    [[_, _, options]] = gaps(*texts(questions(f'kind = "custom"\nprompt = "?"\nvalues.a = 2\nformulas = [{formula}]')))
    assert [(right, unescape(word)) for right, word, _ in options] == [(word == "=5", word) for word in labels]
    assert "(y)" not in options[3][1]


def test_an_answer_with_more_digits_than_moodle_stores_is_still_right():
    [text] = texts(questions('kind = "custom"\nprompt = "?"\nvalues.a = 100000000000\nformulas = ["b = a/7"]'))
    typed = (14285714285.7143, 14285714285.714, 14285714285.716)
    assert [marks(text, value)[0] for value in typed] == [True, True, False]


def test_parts_weigh_the_same_however_many_gaps_they_have():
    [text] = texts(questions('kind = "normal-equation"\nsamples = 3\nfigures = false\npoints = 2'))
    assert [gap[0] for gap in gaps(text)] == [3, 3, 2, 2, 2]


@pytest.mark.parametrize("mode", ["exact", "carried"])
def test_the_exact_and_the_carried_value_are_both_right(mode):
    # Each step takes x to −9x. Exactly, 1/3 ends at 27. Carried, the gradient 0.6667 leads on to 27.0018.
    table = f'kind = "descent"\nf = "x^2"\nstart = "1/3"\nrate = 5\nsteps = 2\nrounding = "{mode}"\nfigures = false'
    last = gaps(*texts(questions(table)))[-1]
    assert [is_right(last, value) for value in (27, 27.0018, 27.001, 27.01)] == [True, True, False, False]


@pytest.mark.parametrize(
    ("f", "right", "wrong"),
    [
        ("x^3", lambda x: 3 * x**2, lambda x: 3 * x),
        ("sin(2x)", lambda x: 2 * math.cos(2 * x), lambda x: math.cos(2 * x)),
        ("ln(x - 50)", lambda x: math.exp(-math.log(x - 50)), lambda x: 1 / x),
        ("x + e^(-20x)", lambda x: 1 - 20 * math.exp(-20 * x), lambda x: 1),
        ("x^2 + b", lambda x: 2 * x, lambda x: x**2),
        ("3x", lambda x: 3, lambda x: 3 * x),
    ],
)
def test_a_formula_is_asked_for_where_a_wrong_one_would_show(f, right, wrong):
    [text] = texts(questions(f'kind = "derivative"\nf = "{f}"'))
    x = float(re.search(r"at \\\(x = (-?[\d.]+)\\\)", text)[1])
    assert marks(text, round(right(x), 4)) + marks(text, round(wrong(x), 4)) == [True, False]
    assert ("radians" in text) == ("sin" in f)


def test_a_tangent_is_not_asked_for_at_its_point_of_contact():
    [text] = texts(questions('kind = "tangent"\nf = "x^2"\nat = 1.3\nfigures = false'))
    x = float(re.search(r"\(y\\\) at \\\(x = (-?[\d.]+)", text)[1])
    assert x != 1.3 and marks(text, 2.6, 2.6 * x - 1.69) == [True, True]


def test_words_are_offered_in_the_sheets_language():
    [text] = texts(questions('kind = "stationary-points"\nf = "x^3 - 3x"\nfigures = false', lang="zh"))
    assert marks(text, 2, -1, 1, "极大值点", "极大值点") == [True, True, True, True, False]
    assert len(gaps(text)[-1][2]) == 4


def as_seen(text):
    """Returns what follows the question itself, with each gap as an empty box."""
    return GAP.sub(lambda gap: gap[2], text).partition("</p>")[2]


def test_the_boxes_do_not_tell_how_many_stationary_points_there_are():
    answers = {
        "x^3 + 3x": (0, 0, 0, "none", "none"),
        "x^2 - 4x": (1, 2, 2, "minimum", "minimum"),
        "x^3 - 6x": (2, -1.4142, 1.4142, "maximum", "minimum"),
        "2x^2 - x^4": (3, -1, 1, "maximum", "maximum"),
    }
    seen = set()
    for f, right in answers.items():
        [text] = texts(questions(f'kind = "stationary-points"\nf = "{f}"\nfigures = false'))
        assert all(marks(text, *right)) and not any(marks(text, 4, 5, 5, "neither", "neither"))
        seen.add(as_seen(text))
    assert len(seen) == 1


@pytest.mark.parametrize(("b", "is_asked"), [("[[1], [2]]", False), ("[[1, 0], [2, 1]]", True)])
def test_sides_of_different_shapes_are_not_asked_to_be_compared(b, is_asked):
    a = "[[1, 2], [3, 4]]" if is_asked else "[[3, 4]]"
    made = questions(f'kind = "matrix-law"\nleft = "A B"\nright = "B A"\nmatrices = {{ A = {a}, B = {b} }}')
    assert ("equal" in texts(made)[0]) == is_asked
    assert any("give its answer away" in note for note in export("moodle", "Quiz", "en", made).notes) != is_asked


@pytest.mark.parametrize(("c", "is_asked"), [("[[1], [2]]", False), ("[[1, 0], [2, 1]]", True)])
def test_a_wrong_line_that_the_boxes_single_out_is_not_asked_for(c, is_asked):
    matrices = f"{{ A = [[1, 2], [3, 4]], B = [[2, 1], [5, 3]], C = {c} }}"
    table = f'kind = "find-the-slip"\nof = "matrix"\nfind = "(A B) C"\nmatrices = {matrices}\nstep = 1'
    [text] = texts(questions(table))
    assert ("Wrong line" in text) == is_asked and all(marks(text, *[1] * is_asked, 12, 7, 26, 15))


def test_an_undefined_shape_looks_like_any_other():
    [text] = texts(questions('kind = "shapes"\nshapes = { A = [2, 3], B = [3, 4] }\nfind = ["A B", "B A"]'))
    assert all(marks(text, 2, 4, 0, 0)) and text.count("type 0") == 2


@pytest.mark.parametrize("form", QUIZ_FORMATS)
def test_what_cannot_be_marked_is_named(form):
    made = questions(f'{MATRIX}\n[[exercise]]\nkind = "derivation"\n{find_kind("derivation").example}')
    exported = export(form, "Quiz", "en", made)
    [note] = exported.notes
    assert "exercise 2 (derivation) is left out, because the answer is a formula" in note
    assert exported.files == export(form, "Quiz", "en", made).files


def test_figures_and_data_are_in_the_field_that_links_to_them():
    made = questions('kind = "fit"\n' + find_kind("fit").example)
    fields = [moodle(made).find(f"question/{name}") for name in ("questiontext", "generalfeedback")]
    files = [{file.get("name"): b64decode(file.text) for file in field.iterfind("file")} for field in fields]
    for field, held in zip(fields, files, strict=True):
        assert set(map(unquote, re.findall(r'"@@PLUGINFILE@@/(.*?)"', field.findtext("text")))) == set(held)
    assert any(name.endswith(".csv") for name in files[0])
    assert any(content.startswith(b"\x89PNG") for content in files[1].values())
    package, quiz = canvas(made)
    links = set(re.findall(r'"%24IMS-CC-FILEBASE%24/(.*?)"', "".join(quiz.itertext())))
    assert {package.read(unquote(link)) for link in links} == {*files[0].values(), *files[1].values()}


def test_an_instructors_text_opens_no_gap_and_no_markup():
    intro = r"'Say {1:SHORTANSWER:=a} or {#1} & <b>, for \$\$5.'"
    made = questions(f"{MATRIX}\nsection = 'One'\nintro = {intro}\n[[exercise]]\n{MATRIX}")
    for text in texts(made):
        assert len(gaps(text)) == 4 and not re.search(r"\{#|<b>|\$\$", text)
        assert "Say {1:SHORTANSWER:=a} or {#1} & <b>" in unescape(text)
    title = "O'Brien & <b>\x01 ]]>"
    assert canvas(made, title)[1][0].get("title") == "O'Brien & <b> ]]>"
    assert "<" not in moodle(made, title).findtext("question/category/text")


def test_a_known_mistake_has_feedback_in_moodle_and_stays_out_of_canvas():
    [[question]] = questions('kind = "derivative"\nf = "3x"')
    [ask], advice = question.asks, r"Is \(\frac{a}{b} &lt; 0\)? ~ #1"
    gap = replace(ask.gaps[0], mistakes=(Mistake(Window(Fraction(-3), Fraction(1, 100)), advice),))
    made = [[replace(question, asks=(replace(ask, rows=((gap,),)),))]]
    assert gaps(*texts(made))[0][2] == [(True, "3:0.00005", ""), (False, "-3:0.01", advice)]
    assert [exact for exact, _ in margins(canvas(made)[1])] == [3]


def canvas_marks(item, value):
    """Follows the question's instructions, and loses what Canvas is reported to."""
    said = re.search(r"by 10(\w+)\. Type that product instead, to (\d+)", item.findtext(".//{*}mattext"))
    typed = round(round(value * 10 ** int(normalize("NFKC", said[1])), int(said[2])) if said else value, 4)
    kept = [[float(one) if abs(one) >= Decimal("0.0001") else 0 for one in pair] for pair in margins(item)]
    return any(abs(typed - exact) <= margin + 1e-12 for exact, margin in kept)


@pytest.mark.parametrize(("entry", "decimals"), [(0.00002, 6), (-0.00000003, 9), (0.061728, 6), (1.5, 8)])
def test_canvas_loses_no_place_of_an_answer(entry, decimals):
    made = questions(f'kind = "matrix"\nmatrices = {{ A = [[{entry:.9f}]] }}\nfind = "2A"\ndecimals = {decimals}')
    [item] = canvas(made)[1].iterfind(".//{*}item")
    assert [canvas_marks(item, times * entry) for times in (2, -2, 0, 2.2)] == [True, False, False, False]
    assert ("multiply your answer" in item.findtext(".//{*}mattext")) == (entry != 1.5)
    assert marks(*texts(made), 2 * entry) + marks(*texts(made), 0) == [True, False]


@pytest.mark.parametrize(
    ("f", "slope"),
    [
        ("x/10^6", lambda x: 1e-6),
        ("x^3/10^9", lambda x: 3e-9 * x**2),
        ("sin(x)/10^7", lambda x: math.cos(x) / 1e7),
        ("-x/10^40", lambda x: -1e-40),
    ],
)
def test_a_formulas_tiny_value_is_asked_for_times_a_power_of_ten(f, slope):
    made = questions(f'kind = "derivative"\nf = "{f}"')
    [text], [item] = texts(made), canvas(made)[1].iterfind(".//{*}item")
    value = slope(float(re.search(r"at \\\(x = (-?[\d.]+)", text)[1]))
    typed = round(value * 10 ** int(re.search(r"\} × 10<sup>−(\d+)", text)[1]), 4)
    assert "type only the number that it multiplies" in text
    assert [marks(text, times * typed)[0] for times in (1, -1, 0, 1.01)] == [True, False, False, False]
    assert [canvas_marks(item, times * value) for times in (1, -1, 0, 1.01)] == [True, False, False, False]


def test_moodle_asks_for_a_minute_number_before_a_power_of_ten():
    [text] = texts(questions('kind = "matrix"\nmatrices = { A = [[0.00000000002]] }\nfind = "2A"\ndecimals = 12'))
    assert "} × 10<sup>−11</sup>" in text and marks(text, 4) + marks(text, 0) == [True, False]


def test_each_entry_of_a_formula_has_its_own_power_of_ten():
    [text] = texts(questions('kind = "gradient"\nf = "3x + y/10^6"\nat = [1, 1]'))
    first, second, *_ = gaps(text)
    assert is_right(first, 3) and is_right(second, 1) and not is_right(second, 0)


def test_a_formula_is_asked_for_to_enough_places_to_show_a_small_term():
    made = questions('kind = "derivative"\nf = "x + sin(x)/10^6"')
    [text], [item] = texts(made), canvas(made)[1].iterfind(".//{*}item")
    x, places = re.search(r"at \\\(x = (-?[\d.]+).*? to (\d+) decimal", text).groups()
    value = 1 + math.cos(float(x)) / 1e6
    assert marks(text, round(value, int(places))) + marks(text, 1) == [True, False]
    assert canvas_marks(item, value) and not canvas_marks(item, 1)


def test_moodle_is_given_no_entities_to_lose_the_spaces_between():
    made = questions(f"{MATRIX}\nsection = 'One'\nintro = '**a** *b* ]]> `]]>` $x[y[1]]>0$'")
    content = export("moodle", "<a> <b> ]]>", "en", made).files["moodle.xml"].decode()
    assert "&" not in re.sub(r"(?s)<!\[CDATA\[.*?\]\]>", "", content)
    assert unescape(texts(made)[0]).count("]]>") == 3


# What tells a student how to put an answer on paper. Rounding on the way to it is part of the exercise.
FOR_PAPER = {
    "en": r"[Ww]rite (?!\\\()|\bexact\b|exactly(?! zero)|decimal place(?!s?,? (as you go|and go on))",
    "zh": r"写“|写成(?!矩阵)|写出(?!每一步|这一步|下列)|精确(?!率)|保留 \d+ 位小数(?!，并用)|用整数或分数",
}


@pytest.mark.parametrize("lang", ["en", "zh"])
@pytest.mark.parametrize("kind", kind_names())
def test_a_quiz_has_its_own_instructions_and_none_of_papers(kind, lang):
    [[question]] = made = questions(f'kind = "{kind}"\nfigures = false\n{find_kind(kind).example}', lang=lang)
    assert not re.search(FOR_PAPER[lang], question.text.html)
    decimals = {"en": "as a decimal", "zh": "请填整数或小数"}[lang]
    for text in texts(made):
        assert text.count(decimals) == ("NUMERICAL" in text)
    for item in canvas(made)[1].iterfind(".//{*}item"):
        assert item.findtext(".//{*}mattext").count(decimals) == bool(margins(item))


def test_a_formula_that_is_spelled_wrongly_stops_the_export(monkeypatch):
    display = QuizHtml.display
    monkeypatch.setattr(QuizHtml, "display", lambda self, block: display(self, block).replace("-2", "-7"))
    with pytest.raises(VerificationError):
        questions(MATRIX)


def wrong_values(gap):
    return {float(answer.partition(":")[0]): feedback for right, answer, feedback in gap[2] if not right}


def test_moodle_names_a_kinds_mistakes_and_canvas_takes_only_the_right_values():
    made = questions(MATRIX)
    found = [wrong_values(gap) for gap in gaps(*texts(made))]
    assert [list(values) for values in found] == [[4], [-2], [-3], [1]]
    assert found[0][4] == "A likely cause: the inverse was not divided by the determinant."
    assert [exact for item in canvas(made)[1:2] for exact, _ in margins(item)] == [-2, 1, 1.5, -0.5]


def test_a_mistake_that_leaves_an_entry_right_is_not_named_there():
    made = questions('kind = "matrix"\nmatrices = { A = [[2, 1], [0, 3]] }\nfind = "A^2"', lang="zh")
    found = [wrong_values(gap) for gap in gaps(*texts(made))]
    assert [list(values) for values in found] == [[], [1], [], []]
    assert "行乘列" in found[1][1]


def test_a_mistake_in_a_formula_is_named_by_its_value_at_the_point():
    [text] = texts(questions('kind = "derivative"\nf = "sin(3x)"'))
    [gap], x = gaps(text), float(re.search(r"at \\\(x = ([-\d.]+)", text)[1])
    assert list(wrong_values(gap)) == [pytest.approx(math.cos(3 * x), abs=1e-4)]


def test_a_mistake_is_named_whether_it_is_made_once_or_all_along():
    table = 'kind = "descent"\nf = "x^2"\nstart = 1\nrate = 0.1\nsteps = 2'
    assert {0.96, 1.44} <= wrong_values(gaps(*texts(questions(table)))[1]).keys()


def test_a_question_counts_the_equalities_that_it_states():
    [[question]] = questions('kind = "prediction"\nweights = [2]\nbias = 5\nx = [[3]]')
    # The two given values, ŷ = 2 × 3 + 5 = 6 + 5 = 11, and the answer.
    assert question.equalities == 2 + 3 + 1


def shown_fields(made):
    return [moodle(made).findtext(f"question/{name}/text") for name in ("questiontext", "generalfeedback")]


def test_moodle_finds_no_emoticon_in_a_parts_label_or_an_instructors_text():
    table = 'kind = "descent"\nf = "x^2"\nsteps = 8\nfigures = false\nsection = "A"\nintro = "Yes (y) or no (n) :)"'
    question, feedback = shown_fields(questions(table))
    assert not any(face in question + feedback for face in ("(h)", "(y)", "(n)", ":)"))
    assert all(face in unescape(question) for face in ("(h)", "(y)", "(n)", ":)")) and "(h)" in unescape(feedback)


def test_no_tag_stands_between_braces_where_moodles_maths_filter_would_escape_it():
    intro = r"'A set {1, **2**}, a lone { and $\left\{ x \right.$'"
    question, _ = shown_fields(questions(f"{MATRIX}\nsection = 'One'\nintro = {intro}"))
    assert not any("<" in braced for braced in re.findall(r"\{[^}]+\}", GAP.sub("<input>", question)))
    assert r"\(\left\{ x \right.\)" in unescape(question)


def test_a_text_too_long_for_canvas_is_named():
    made = questions(f"{MATRIX}\nsection = 'One'\nintro = '{'$x$ ' * 2900}'")
    assert "exercise 1 has more text than the 16,384" in export("qti", "Quiz", "en", made).notes[0]
    assert not export("moodle", "Quiz", "en", made).notes


def test_what_is_not_a_character_leaves_the_xml_well_formed():
    made = questions(MATRIX + '\nsection = "One"\nintro = "left\\uFFFFright"')
    assert "left right" in texts(made)[0] and "left right" in canvas(made)[1].findtext(".//{*}mattext")


@pytest.mark.parametrize(
    ("table", "on_paper"),
    [
        ('kind = "normal-equation"', "Give exact values"),
        ('kind = "derivation"\nof = "ridge"\nsamples = 50\nfeatures = 5', "in the table"),
        ('kind = "derivation"\nof = "loss-gradient"\nsamples = 50\nfeatures = 5', "Then derive"),
    ],
)
def test_a_quiz_asks_for_nothing_that_it_has_no_gap_for(table, on_paper):
    [text] = texts(questions(table))
    assert gaps(text)
    assert on_paper not in text


def test_a_quiz_says_how_to_type_a_huge_number():
    descent = 'kind = "descent"\nf = "x^4"\nstart = 10\nrate = 0.1\nsteps = '
    assert "1.5e20" in texts(questions(descent + "3"))[0]
    assert "1.5e20" not in texts(questions(descent + "2"))[0]


def select_all(right, wrong):
    rights, wrongs = [f"right {n}" for n in range(right)], [f"wrong {n}" for n in range(wrong)]
    return questions(f'kind = "choice"\nprompt = "Which?"\npoints = 3\nright = {rights}\nwrong = {wrongs}')


def letters_of_right(html):
    return re.findall(r"\(([A-L])\)</strong> right", html)


@pytest.mark.parametrize(("right", "wrong"), [(1, 3), (3, 2), (7, 5), (11, 1), (1, 11), (12, 0)])
def test_select_all_in_moodle_has_listed_grades_that_come_to_full_marks(right, wrong):
    [question] = moodle(select_all(right, wrong)).findall("question[@type='multichoice']")
    assert (question.findtext("single"), question.findtext("shuffleanswers")) == ("false", "false")
    grades = {answer.findtext("text"): float(answer.get("fraction")) / 100 for answer in question.iterfind("answer")}
    assert [word for word in grades if grades[word] > 0] == letters_of_right(question.findtext("questiontext/text"))
    listed = (1, 0.5, 0.3333333, 0.25, 0.2, 0.1666667, 0.1428571, 0.125, 0.1111111, 0.1, 0.05)
    assert all(min(abs(abs(grade) - one) for one in listed) < 1e-5 for grade in grades.values())
    assert sum(grade for grade in grades.values() if grade > 0) == pytest.approx(1, abs=1e-5)
    assert sum(grades.values()) == pytest.approx(0 if wrong else 1, abs=1e-5)


def test_select_all_in_canvas_wants_each_right_option_and_no_other():
    [item] = canvas(select_all(2, 3))[1].findall(".//{*}item")
    assert item.findtext(".//{*}fieldentry") == "multiple_answers_question"
    assert item.find(".//{*}response_lid").get("rcardinality") == "Multiple"
    words = {label.get("ident"): label.findtext(".//{*}mattext") for label in item.iterfind(".//{*}render_choice/*")}
    ticked = [words[node.text] for node in item.iterfind(".//{*}and/{*}varequal")]
    assert ticked == letters_of_right(item.findtext(".//{*}mattext"))
    assert len(item.findall(".//{*}and/{*}not/{*}varequal")) == 3


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_an_open_question_is_an_essay_whose_rubric_is_for_the_grader(lang):
    made = questions(
        'kind = "open"\nprompt = "Why?"\nanswer = "It bends."\nrubric = ["Names it."]\npoints = 5', 1, lang
    )
    [essay] = moodle(made, lang=lang).findall("question[@type='essay']")
    [item] = canvas(made)[1].findall(".//{*}item")
    assert float(essay.findtext("defaultgrade")) == 5
    assert [entry.text for entry in item.iterfind(".//{*}fieldentry")][:2] == ["essay_question", "5.0"]
    for posed, kept in (
        (essay.findtext("questiontext/text"), essay.findtext("graderinfo/text")),
        (item.findtext("{*}presentation//{*}mattext"), item.findtext("{*}itemfeedback//{*}mattext")),
    ):
        assert "Why?" in posed and "bends" not in posed and "Names" not in posed
        assert "It bends." in kept and "Names it." in kept


def test_each_part_keeps_its_own_points():
    made = questions('kind = "normal-equation"\nsamples = 3\nfigures = false\npoints = [5, 1.5]')
    assert [gap[0] for gap in gaps(*texts(made))] == [5, 5, 1, 1, 1]
    assert [node.text for node in canvas(made)[1].iterfind(".//{*}points_per_item")] == ["2.5", "0.5"]


def test_an_open_part_after_numbers_is_an_essay_that_repeats_their_data():
    made = questions(
        MATRIX + "\npoints = [4, 3]\nthen = [{ prompt = 'Why?', answer = 'It is regular.', rubric = ['Says so.'] }]"
    )
    root = moodle(made)
    assert [question.get("type") for question in root] == ["category", "cloze", "category", "essay"]
    assert root[2].findtext("category/text").endswith("Exercise 01b")
    cloze, essay = texts(made)
    assert marks(cloze, -2, 1, 1.5, -0.5) == [True] * 4 and "Part (b)" in cloze
    assert "Why?" in essay and "3 &amp; 4" in essay and not gaps(essay) and "regular" not in cloze + essay
    groups = canvas(made)[1].findall(".//{*}section/{*}section")
    found = [(group.findtext(".//{*}fieldentry"), float(group.findtext(".//{*}points_per_item"))) for group in groups]
    assert found == [("numerical_question", 1), ("essay_question", 3)]
