"""Select-all, drawn options and open questions, from the spec to the marks."""

import json
import re
from fractions import Fraction

import pytest

import workbook
from workbook.errors import InputError
from workbook.marking.verdicts import mark_exercise
from workbook.render.layout.room import room_for

RATES = """kind = "choice"
prompt = 'Let $f(x) = <<a>> x^2$. Which rates converge?'
values.a = { one_of = [2, 3, 5] }
right = ['$<<1/(4a)>>$', '$<<4/(5a)>>$']
wrong = ['$<<1/a>>$', '$<<2/a>>$']
"""
ESSAY = """kind = "open"
prompt = { en = 'The slope is <<b>>. Explain.', zh = '斜率是 <<b>>。请解释。' }
values.b = 7
answer = { en = 'Two more units add <<2b>>.', zh = '增加 <<2b>>。' }
rubric = ["Gives units.", "Claims no cause.", "Says on average."]
"""
LOSSES = (
    'kind = "choice", prompt = "Which?", right = ["Ridge, with a penalty", "Lasso"], '
    'wrong = ["Least squares", "A tree"], order = [1, 3, 2, 4]'
)


def built(table, folder, **options):
    """Returns each variant's stored exercise, sheet and key."""
    (folder / "quiz.toml").write_text(f"[[exercise]]\n{table}", encoding="utf-8")
    workbook.build(folder / "quiz.toml", out := folder / "out", **{"formats": "md"} | options)
    variants = json.loads((out / "answers.json").read_text(encoding="utf-8"))["variants"]
    return [
        (one["exercises"][0], *((out / one["files"][name]["md"]).read_text("utf-8") for name in ("sheet", "key")))
        for one in variants
    ]


def options_on(sheet):
    found = re.findall(r"\(\*\*(\w)\*\*\) \$(.*)\$", sheet)
    return {letter: Fraction(re.sub(r"\\d?frac\{(\d+)\}\{(\d+)\}", r"\1/\2", text)) for letter, text in found}


def test_the_answer_lists_the_rates_that_converge_and_reprints_alike(tmp_path):
    variants = built(RATES, tmp_path, variants=12)
    for exercise, sheet, _ in variants:
        a = exercise["given"]["values"]["a"]
        converging = [letter for letter, rate in options_on(sheet).items() if abs(1 - 2 * a * rate) < 1]
        assert exercise["parts"][0]["answer"] == ", ".join(converging)
        assert sheet.count("frac") == (4 if a == 3 else 0)
    assert {exercise["given"]["values"]["a"] for exercise, _, _ in variants} == {2, 3, 5}
    workbook.build(tmp_path / "out/answers.json", tmp_path / "again", formats="md")
    assert [path.read_text("utf-8") for path in sorted(tmp_path.glob("again/sheets/*"))] == [v[1] for v in variants]


def test_the_sheet_does_not_tell_how_many_options_are_right(tmp_path):
    table = 'kind = "choice"\nprompt = "Which?"\norder = [1, 2, 3]\nright = {}\nwrong = {}'
    [(one, first, _)] = built(table.format(["x"], ["y", "z"]), tmp_path)
    [(every, second, _)] = built(table.format(["x", "y", "z"], []), tmp_path)
    assert first == second and "every right option" in first
    assert (one["parts"][0]["answer"], every["parts"][0]["answer"]) == ("A", "A, B, C")


def test_a_corrected_key_moves_no_option_and_changes_no_number(tmp_path):
    before = built(RATES, tmp_path, variants=4)
    corrected = RATES.replace(", '$<<4/(5a)>>$'", "").replace("'$<<2/a>>$'", "'$<<2/a>>$', '$<<4/(5a)>>$'")
    after = built(corrected, tmp_path, variants=4)
    assert [sheet for _, sheet, _ in after] == [sheet for _, sheet, _ in before]
    assert all(len(exercise["parts"][0]["answer"]) == 1 for exercise, _, _ in after)


def test_a_draw_that_makes_a_wrong_option_right_is_not_used(tmp_path):
    table = """kind = "choice"\nprompt = 'Square <<a>>.'\nvalues.a = { from = 1, to = 4 }
right = '<<a^2>>'\nwrong = ['$2 \\times <<a>>$', '$<<a>>^3$']"""
    assert {exercise["given"]["values"]["a"] for exercise, _, _ in built(table, tmp_path, variants=12)} == {3, 4}
    with pytest.raises(InputError, match=r"none of \d+ draws.*same value"):
        built(table.replace("to = 4", "to = 2"), tmp_path)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("0.5", r"$\frac{1}{2}$"),
        ("About 1/4 of the rows", "About 0.25 of the rows."),
        (r"$\eta = 0.10$", r"$\eta=\frac{1}{10}$"),
        ("$2(x + 1)$", "$2x + 2$"),
    ],
)
def test_a_wrong_option_with_a_right_value_is_refused_unless_marked(right, wrong):
    with pytest.raises(InputError, match="same value"):
        workbook.solve("choice", prompt="Which?", right=[right], wrong=[wrong])
    marked = workbook.solve(
        "choice", prompt="?", right=[right], wrong=[f"{wrong} <!-- workbook: ignore -->"], order=[2, 1]
    )
    assert marked.exercise.solution.answers["choice"] == "B"


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (["$AB$"], ["$BA$"]),
        (["$x^T y$"], ["$y x^T$"]),
        (["$|x|$"], ["$x$"]),
        (["$x < 2$"], [r"$x \le 2$"]),
        (["3 rows"], ["3 columns", "-3 rows"]),
        (["0.3333"], ["1/3"]),
        (["0.5", "1/2"], ["$2^{2^{2^{2^{2^2}}}}$"]),
    ],
)
def test_options_that_only_look_equal_may_stand_together(right, wrong):
    assert workbook.solve("choice", prompt="Which?", right=right, wrong=wrong).exercise.solution.answers["choice"]


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        *((typed, "right") for typed in ("AC", "a and c", "c; a", "A、C", "（Ａ）（Ｃ）", "选A和C", "Options a & c.")),
        ("Ridge, with a penalty;Lasso", "right"),
        ("Ridge, with a penalty, Lasso", "right"),
        ("(A) Ridge, with a penalty\n(C) lasso", "right"),
        ("Lasso", "partial"),
        ("b, d", "wrong"),
        ("ABCD", "wrong"),
        *((typed, "unreadable") for typed in ("A-C", "A or C", "not A, C", "A, E", "AAC")),
    ],
)
def test_ticks_are_read_as_people_type_them(typed, verdict, question_of):
    assert mark_exercise(question_of(LOSSES), [typed], ["A, C"])[0].verdict == verdict


@pytest.mark.parametrize(("lang", "model"), [("en", "Two more units add 14."), ("zh", "增加 14。")])
def test_only_the_key_has_the_model_answer_and_the_rubric(lang, model, tmp_path):
    [(exercise, sheet, key)] = built(ESSAY, tmp_path, lang=lang)
    assert model in key and "Claims no cause." in key
    assert "14" not in sheet and "Claims" not in sheet and "\\_" not in sheet.rpartition("##")[2]
    [part] = exercise["parts"]
    assert part["points"] == 3 and model in part["model"] and ["Claims no cause."] in part["rubric"]


@pytest.mark.parametrize(
    "body",
    [
        "kind = 'choice'\nprompt = 'Which?'\nwrong = ['No']\nright = ['Yes', '$6 + 7 = 14$']",
        "kind = 'choice'\nvalues.a = 6\nprompt = 'Which?'\nwrong = ['$<<a>> = 1$']\nright = ['$<<a>> + 7 = 14$']",
        "kind = 'open'\nprompt = 'Why?'\nanswer = 'So.'\nrubric = ['Yes', 'Says $6 + 7 = 14$.']",
        "kind = 'open'\nvalues.a = 6\nprompt = 'Why?'\nanswer = 'So.'\nrubric = 'Says $<<a>> + 7 = 14$.'",
    ],
)
def test_a_slip_in_a_right_option_or_a_rubric_is_placed_and_refused(body, tmp_path):
    spec = f"[[exercise]]\n{body}"
    [finding] = workbook.check(text=spec, suffix=".toml").findings
    before = spec[: spec.index("14")].split("\n")
    assert (finding.line, finding.column) == (len(before), len(before[-1]) + 1)
    with pytest.raises(InputError, match="slip"):
        built(body, tmp_path)


def test_a_longer_rubric_leaves_more_room_to_write():
    solved = (workbook.solve("open", prompt="Why?", answer="So.", rubric=list("abcdef"[:n])) for n in (1, 6))
    short, long = (room_for(one.exercise.solution) for one in solved)
    assert 2.5 < short < 4 and long > 6
