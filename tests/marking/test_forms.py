"""Forms in a browser, from a build to the gradebook."""

import csv
import json
import re

import pytest

import workbook
from workbook.topics import find_kind, kind_names

SPEC = """
title = "Quiz <b>1</b> </script>"
[[exercise]]
kind = "matrix"
matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [1, 0]] }
find = "A B"
points = 4
[[exercise]]
kind = "custom"
prompt = "Find $a = 12/7$ and $b = 14a$."
values = { n = 12 }
formulas = ["a = n/7", "b = 14 a"]
ask = ["a", "b"]
points = 2
[[exercise]]
kind = "choice"
prompt = "Which are even?"
right = ["two", "four"]
wrong = ["three"]
order = [1, 3, 2]
points = 2
[[exercise]]
kind = "choice"
prompt = "Which is odd?"
right = "five"
wrong = ["six"]
order = [2, 1]
points = 1
[[exercise]]
kind = "open"
prompt = "Why?"
answer = "Because of the variance."
rubric = ["Names the spread."]
"""
ESSAY = '=1+1 "so", <img src=x onerror=alert(1)>\n第二行'


def build(folder, spec=SPEC, **options):
    folder.mkdir(exist_ok=True)
    (folder / "quiz.toml").write_text(spec, encoding="utf-8")
    workbook.build(folder / "quiz.toml", out := folder / "out", formats="form", **options)
    papers = json.loads((out / "answers.json").read_text(encoding="utf-8"))["variants"]
    return out, papers, [out / paper["files"]["sheet"]["form"] for paper in papers]


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    folder = tmp_path_factory.mktemp("quiz")
    (folder / "class.csv").write_text("student,id\nAna Núñez,007\nBo Chen,8\n", encoding="utf-8")
    return build(folder, roster=folder / "class.csv")


def fill(page, label, *texts):
    for field, text in zip(page.locator(f'[name="{label}"]').all(), texts, strict=False):
        field.fill(text)


def answer(page):
    fill(page, "1", "2", "1", "4", "3")
    fill(page, "2a", "2")
    fill(page, "2b", "28")
    for label, letter in ("3A", "3C", "4B"):
        page.check(f'[name="{label}"][value="{letter}"]')
    fill(page, "5", ESSAY)


def held(page):
    return page.evaluate(
        "[...document.querySelectorAll('main [name]')].map(f => /radio|checkbox/.test(f.type) ? f.checked : f.value)"
    )


def save(page, path, button="Save answers"):
    with page.expect_download() as download:
        page.get_by_role("button", name=button).click()
    download.value.save_as(path)
    return path


def load(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Load answers").click()
    chooser.value.set_files(path)


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines(keepends=True)))


ANSWERED = ["2", "1", "4", "3", "2", "28", True, False, True, False, True, ESSAY]
EMPTY = [""] * 6 + [False] * 5 + [""]


def test_typing_survives_a_reload_and_reaches_the_gradebook(quiz, open_page, tmp_path):
    out, _, forms = quiz
    answer(page := open_page(forms[0]))
    page.reload()
    assert held(page) == ANSWERED
    save(page, tmp_path / "in" / "renamed (1).txt")
    assert "Every part has an answer." in page.get_by_role("status").inner_text()
    graded = workbook.grade(out, tmp_path / "in", output=tmp_path / "marks")
    assert [part.verdict for part in graded.students[0].parts] == [
        "right",
        "wrong",
        "carried",
        "right",
        "right",
        "open",
    ]
    [row] = rows(tmp_path / "marks" / "gradebook.csv")
    assert (row["student"], row["score"], row["total"]) == ("Ana Núñez", "8", "10")
    assert [row["response"] for row in rows(tmp_path / "marks" / "to-mark.csv")] == [f"'{ESSAY}"]
    assert any("Bo Chen (8) is missing" in note for note in graded.notes)


def test_two_papers_do_not_mix_and_two_tabs_of_one_agree(quiz, open_page, tmp_path):
    page = open_page(quiz[2][0])
    twin = open_page(quiz[2][0], beside=page)
    answer(page)
    twin.wait_for_function("document.querySelector('textarea').value")
    assert held(twin) == ANSWERED
    assert held(open_page(quiz[2][1], beside=page)) == EMPTY
    (tmp_path / "class.csv").write_text("student,id\nAna Núñez,007\n", encoding="utf-8")
    assert held(open_page(build(tmp_path, roster=tmp_path / "class.csv", seed=5)[2][0], beside=page)) == EMPTY


def test_saving_by_keyboard_names_the_blank_parts(quiz, open_page):
    page = open_page(quiz[2][0])
    page.locator('[name="1"]').first.focus()
    for key in ["2", *["Tab"] * 4, "7", "Tab", "Tab", "Space", *["Tab"] * 5]:
        page.keyboard.press(key)
    with page.expect_download():
        page.keyboard.press("Enter")
    status = page.get_by_role("status")
    assert re.search(r"Still blank: ?2b 4 5\s+Some boxes are empty in: ?1\s", status.inner_text())
    status.get_by_role("link", name="2b").click()
    page.keyboard.press("9")
    assert page.input_value('[name="2b"]') == "9"
    assert "Save them again" in status.inner_text()


def test_a_saved_file_loads_on_another_computer_but_not_into_another_paper(quiz, open_page, tmp_path):
    answer(page := open_page(quiz[2][0]))
    saved = save(page, tmp_path / "a.json")
    (cut := tmp_path / "cut.json").write_bytes(saved.read_bytes()[:100])
    for form, file, message, fields in (
        (0, saved, "have been loaded", ANSWERED),
        (1, saved, "another paper", EMPTY),
        (0, cut, "is damaged", EMPTY),
    ):
        load(page := open_page(quiz[2][form]), file)
        page.get_by_role("status").get_by_text(message).wait_for()
        page.reload()
        assert held(page) == fields


def test_loading_and_clearing_ask_before_work_is_lost(quiz, open_page, tmp_path):
    saved = save(page := open_page(quiz[2][0]), tmp_path / "blank.json")
    answer(page)
    with page.expect_event("dialog") as asked:
        load(page, saved)
    asked.value.dismiss()
    assert held(page) == ANSWERED
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Clear all").click()
    page.reload()
    assert held(page) == EMPTY


def test_a_browser_without_storage_says_so_and_still_saves(quiz, open_page, tmp_path):
    page = open_page(quiz[2][0])
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })")
    page.reload()
    assert "not keeping your answers" in page.get_by_role("alert").inner_text()
    answer(page)
    assert workbook.grade(quiz[0], save(page, tmp_path / "a.json")).students[0].score == 8


def test_the_page_is_the_same_whatever_the_key_is(tmp_path):
    other = SPEC.replace("a = n/7", "a = n/9").replace("variance", "bias").replace("spread", "offset")
    other = other.replace('"five"\nwrong = ["six"]\norder = [2, 1]', '"six"\nwrong = ["five"]\norder = [1, 2]')
    other = other.replace(
        '["two", "four"]\nwrong = ["three"]\norder = [1, 3, 2]', '["three"]\nwrong = ["two", "four"]\norder = [2, 1, 3]'
    )
    first, second = (build(tmp_path / name, spec, seed=1)[2][0] for name, spec in (("a", SPEC), ("b", other)))
    assert first.read_text(encoding="utf-8") == second.read_text(encoding="utf-8")


def test_no_grid_shows_that_two_sides_differ_in_shape(tmp_path):
    spec = (
        'exercise = [{ kind = "matrix-law", matrices = { A = [[1, 2]], B = [[3], [4]] }, left = "A B", right = "B A" }]'
    )
    page = build(tmp_path, spec)[2][0].read_text(encoding="utf-8")
    assert page.count("<textarea") == 2
    assert 'class="cells"' not in page


def test_the_help_does_not_show_that_a_derivative_is_constant(tmp_path):
    spec = 'exercise = [{ kind = "derivative", f = "3x" }, { kind = "derivative", f = "x^3" }]'
    first, second = re.findall(r'-help">([^<]+)', build(tmp_path, spec)[2][0].read_text(encoding="utf-8"))
    assert first == second


def test_a_data_file_is_downloaded_from_the_page(open_page, tmp_path):
    out, _, [form] = build(tmp_path, f'figures = false\n[[exercise]]\nkind = "fit"\n{find_kind("fit").example}')
    page = open_page(form.rename(tmp_path / "alone.html"))
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.path().read_bytes() == (out / download.value.suggested_filename).read_bytes()


def type_the_key(page, part):
    fields, text = page.locator(f'[name="{part["label"]}"]'), part["answer"]
    if part["type"] in ("label", "option", "ticks"):
        words = [{"true": "yes", "false": "no"}.get(text, text)] if part["type"] == "label" else text.split(", ")
        for word in words:
            fields.and_(page.locator(f'[value="{word}"]')).check()
    elif part["type"] == "matrix" and fields.first.get_attribute("rows"):
        fields.fill(text.strip("[]()").replace("], [" if text[0] == "[" else ", ", "\n"))
    elif part["type"] == "matrix":
        entries = text.strip("()").replace("[", "").replace("]", "").split(", ")
        assert fields.count() == len(entries)
        fill(page, part["label"], *entries)
    else:
        # As the field's help has it.
        is_list = part["type"] in ("vector", "weights", "list", "direction", "solution") and text[0] == "("
        shape = text.strip("()").replace(", ", "x") if part["type"] == "shape" else None
        fields.fill(shape or (text[1:-1] if is_list else f"y = {text}" if part["type"] == "line" else text))


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_every_kinds_key_earns_full_marks_and_axe_finds_nothing_serious(lang, open_page, axe_findings, tmp_path):
    tables = [f'kind = "{name}"\n{find_kind(name).example}' for name in kind_names()]
    if lang == "zh":
        tables = [
            table if re.match(r'kind = "(choice|custom|open)"', table) else table.split("\n")[0] for table in tables
        ]
    spec = "figures = false\n" + "".join(f"[[exercise]]\n{table}\n" for table in tables)
    out, [paper], [form] = build(tmp_path, spec, lang=lang, seed=2)
    page = open_page(form, width=360)
    page.fill("#student", "李伟")
    for part in (part for exercise in paper["exercises"] for part in exercise["parts"] if part.get("asked", True)):
        type_the_key(page, part)
    saved = save(page, tmp_path / "a.json", {"en": "Save answers", "zh": "保存答案"}[lang])
    [student] = workbook.grade(out, saved).students
    assert student.student == "李伟"
    assert [(part.label, part.response) for part in student.parts if part.verdict not in ("right", "open")] == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    assert axe_findings(page) == []
