"""The practice page, used in a browser as a student would."""

import re
import shutil

import pytest

import workbook
from workbook.errors import InputError

SPEC = r"""
title = "Week </script><b>1</b>"

[[exercise]]
kind = "metrics"
actual = [3, 6, 9]
predicted = [2, 4, 6]

[[exercise]]
kind = "matrix"
find = "AB"
matrices = { A = [[1, 2], [3, 4]], B = [[0, 1], [5, 2]] }

[[exercise]]
kind = "choice"
prompt = "Which are even?"
right = ["two", "four"]
wrong = ["one", "three"]

[[exercise]]
kind = "open"
title = '<img src=x onerror="alert(1)">'
prompt = "Why scale features?"
answer = "So that one rate suits them all."
rubric = ["Names the rate."]

[[exercise]]
kind = "custom"
prompt = 'Double $a = <<a>>$, and name the larger of 1 and 0.'
values.a = { from = 11, to = 99 }
formulas = ["b = 2a", { formula = "c = argmax((1, 0))", labels = ["<b>one</b>", "zero"] }]
ask = ["b", "c"]

[[exercise]]
kind = "derivative"
f = "x^3"

[[exercise]]
kind = "normal-equation"
x = [1, 2, 3]
y = [3, 5, 8]

[[exercise]]
kind = "vector-gradient"
f = "x^T A x"
"""


def built(folder, text=SPEC, **options):
    (spec := folder / "week.toml").write_text(text, encoding="utf-8")
    return workbook.build(spec, folder / "out", **{"formats": "practice", "seed": 1} | options)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    return built(tmp_path_factory.mktemp("practice"), variants=3).folder / "practice.html"


@pytest.fixture
def page(file, open_page):
    return open_page(file)


def exercise(page, number):
    return page.locator("form").nth(number - 1)


def press(page, number, button):
    exercise(page, number).get_by_role("button", name=button).click()
    return exercise(page, number).inner_text()


def checked(page, name, typed):
    """Returns the field's `aria-invalid`, and what is said under it."""
    page.fill(field := f'[name="{name}"]', typed)
    page.press(field, "Enter")
    return page.get_attribute(field, "aria-invalid"), page.inner_text(f"#said-{name.split('-')[0]}")


def test_numbers_are_read_as_people_type_them(page):
    # The errors are 1, 2 and 3, so the MSE is 14/3.
    for typed in (
        "14/3",
        " 28 / 6 ",
        "4.6667",
        "4.6666",
        "+4.66666667",
        "４．６６６７",
        "4。6667",
        "−14/-3",
        "46667e-4",
    ):
        assert checked(page, "1b", typed) == ("false", "Right."), typed
    for typed in ("4.6669", "-14/3", "0"):
        assert checked(page, "1b", typed) == ("true", "Not right."), typed
    for typed in ("1 4/3", "1⁴/3", "14/0", "4,6667", "0x10", "2 + 8/3", "14/3/1", "<b>"):
        invalid, said = checked(page, "1b", typed)
        assert invalid == "true" and "cannot be read" in said, typed
    assert "more decimal places" in checked(page, "1b", "4.67")[1]
    assert checked(page, "1b", "") == (None, "")
    assert "the root was forgotten" in checked(page, "1c", "14/3")[1]
    # 3 × 1.3²
    assert "1.3" in exercise(page, 6).inner_text() and checked(page, "6", "5.07")[0] == "false"


def test_each_entry_is_marked_and_a_mistake_is_named_only_if_it_explains_them_all(page):
    def entered(*entries):
        for cell, entry in zip(("1-1", "1-2", "2-1", "2-2"), entries, strict=True):
            said = checked(page, f"2-{cell}", str(entry))[1]
        return [field.get_attribute("aria-invalid") for field in exercise(page, 2).locator("input").all()], said

    assert entered(10, 5, 20, 11) == (["false"] * 4, "Right.")
    assert entered(0, 5, 20, 11) == (["true", "false", "false", "false"], "Partly right.")
    assert "A likely cause" in entered(0, 2, 15, 8)[1]


def test_hints_open_the_working_step_by_step_and_pass_over_what_is_right(page):
    texts = [exercise(page, 1).inner_text(), press(page, 1, "Hint"), press(page, 1, "Hint")]
    assert len(texts[0]) < len(texts[1]) < len(texts[2]) and "4.6667" not in texts[2]
    checked(page, "1a", "14"), checked(page, "1b", "14/3")
    assert "4.6667" in (text := press(page, 1, "Hint")) and "Answer." not in text
    assert "Answer." in press(page, 1, "Show solution")
    assert "has no hints" in (text := press(page, 3, "Hint")) and "right options are" not in text


def test_select_all_needs_every_right_option_and_no_other(page):
    letters = {word: letter for letter, word in re.findall(r"\(([A-D])\)\s(\w+)", exercise(page, 3).inner_text())}
    for word, verdict in (("two", "Not right"), ("four", "Solved 1"), ("one", "Not right")):
        page.check(f'[name="3"][value="{letters[word]}"]')
        assert verdict in press(page, 3, "Check")


@pytest.mark.parametrize("number", [4, 8], ids=["open", "a formula in matrices"])
def test_a_student_marks_what_the_page_cannot(page, number):
    assert "compare your answer" in (text := press(page, number, "Check")) and "Solved" not in text
    press(page, number, "Show solution")
    for box in exercise(page, number).get_by_label("My answer agrees").all():
        box.check()
    assert "Solved 1 of 1" in exercise(page, number).inner_text()


def test_another_gives_new_numbers_and_work_is_remembered(page, open_page, tmp_path):
    seen = []
    for _ in range(3):
        seen.append(int(re.search(r"=\s*(\d\d)", exercise(page, 5).inner_text())[1]))
        assert page.input_value('[name="5a"]') == ""
        page.get_by_label("<b>one</b>").check()
        assert checked(page, "5a", str(2 * seen[-1]))[0] == "false"
        if len(seen) < 3:
            press(page, 5, "Another")
    assert len(set(seen)) == 3
    page.reload()
    exercise(page, 5).get_by_text("Solved 3 of 3").wait_for()
    assert page.input_value('[name="5a"][aria-invalid=false]') == str(2 * seen[-1])
    assert "solved: 1 of 8" in page.inner_text("header")
    other = open_page(built(tmp_path, variants=3, seed=2).folder / "practice.html", beside=page)
    assert "solved: 0 of 8" in other.inner_text("header")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget my work").click()
    page.get_by_text("solved: 0 of 8").wait_for()


def test_it_works_by_keyboard_alone_and_without_storage(page):
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw new Error('refused') } })")
    page.reload()
    for typed in ("14", "14/3", "2.1602", "2"):
        while page.evaluate("document.activeElement.type !== 'text' || document.activeElement.value"):
            page.keyboard.press("Tab")
        page.keyboard.type(typed)
    for key in ("Tab", "Enter"):
        page.keyboard.press(key)
    assert "Solved 1 of 1" in exercise(page, 1).inner_text()


def test_an_authors_text_stays_text_and_the_file_stands_alone(file, tmp_path, open_page):
    page = open_page(shutil.copy(file, tmp_path / "moved.html"))
    assert page.inner_text("h1") == "Week </script><b>1</b>"
    assert page.inner_text("#heading-4") == '4. <img src=x onerror="alert(1)">'
    press(page, 7, "Show solution")
    page.wait_for_function("document.images.length === 1 && document.images[0].naturalWidth > 0")
    page.emulate_media(media="print")
    assert "Answer." in (text := page.inner_text("main")) and "Show solution" not in text


@pytest.mark.parametrize(("lang", "width"), [("en", 1280), ("zh", 320)])
def test_axe_finds_nothing_serious_and_the_page_fits(lang, width, tmp_path, open_page, axe_findings):
    page = open_page(built(tmp_path, lang=lang).folder / "practice.html", width=width)
    checked(page, "1a", "14"), checked(page, "1b", "2"), checked(page, "2-1-1", "0")
    page.locator('[name="3"]').first.check()
    page.evaluate(
        "for (const form of document.forms) for (const name of ['check', 'hint', 'solution']) form[name].click()"
    )
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert axe_findings(page) == []


def test_an_exact_answer_has_no_leeway_and_a_derivation_is_asked_in_full(tmp_path, open_page):
    text = 'exercise = [{ kind = "norm", vector = [3, 4], p = 2, decimals = 0 }, { kind = "derivation" }]'
    page = open_page(built(tmp_path, text).folder / "practice.html")
    assert [checked(page, "1", typed)[0] for typed in ("5", "5.4")] == ["false", "true"]
    assert "derive" in exercise(page, 2).inner_text()


def test_a_tiny_value_is_typed_before_its_power_of_ten(tmp_path, open_page):
    page = open_page(
        built(tmp_path, 'exercise = [{ kind = "derivative", f = "sin(x)/10^6" }]').folder / "practice.html"
    )
    # cos 1.3 = 0.267499
    assert re.search(r"1\.3.*×\s10−7", exercise(page, 1).inner_text(), re.DOTALL)
    assert [checked(page, "1", typed)[0] for typed in ("2.675", "0")] == ["false", "true"]


def test_a_roster_is_refused_and_so_is_a_reprint_of_its_papers(tmp_path):
    (roster := tmp_path / "class.csv").write_text("name\nA\nB\n")
    text = '[[exercise]]\nkind = "norm"'
    with pytest.raises(InputError, match="holds every solution"):
        built(tmp_path, text, roster=roster)
    assert not (tmp_path / "out").exists()
    stored = built(tmp_path, text, roster=roster, formats="md").folder / "answers.json"
    with pytest.raises(InputError, match="holds every solution"):
        workbook.build(stored, tmp_path / "again", formats="practice")
    with pytest.raises(InputError, match="at most 200 variants"):
        workbook.build(tmp_path / "week.toml", tmp_path / "many", formats="practice", variants=201)


def test_the_build_warns_of_one_variant_and_of_sheets_beside_the_page(tmp_path):
    notes = " ".join(built(tmp_path, '[[exercise]]\nkind = "norm"', formats="md,practice").notes)
    assert "--variants 20" in notes and "holds the solutions" in notes


def test_ten_exercises_of_twenty_variants_are_under_two_megabytes(tmp_path):
    kinds = "derivative gradient matrix norm metrics normal-equation descent regression-descent softmax tangent"
    text = "figures = false\n" + "".join(f'[[exercise]]\nkind = "{kind}"\n' for kind in kinds.split())
    assert (built(tmp_path, text, variants=20).folder / "practice.html").stat().st_size < 2_000_000
