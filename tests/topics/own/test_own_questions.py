import json
import math
import re
from fractions import Fraction
from pathlib import Path

import pytest

import workbook
from workbook.errors import InputError
from workbook.exercise.attempts import Attempt
from workbook.exercise.markup import LANGUAGES
from workbook.exercise.settings import Settings
from workbook.render.phrasebook import languages
from workbook.topics.own.kinds.custom import KIND

PAGE = (Path(__file__).parents[3] / "docs/own-questions.md").read_text(encoding="utf-8")
LOGISTIC, SYSTEM, _, CHOICE, *_ = re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL)


def built(text, folder, variants=4):
    (folder / "quiz.toml").write_text(text, encoding="utf-8")
    workbook.build(folder / "quiz.toml", folder / "out", formats="md,tex", variants=variants)
    stored = json.loads((folder / "out/answers.json").read_text(encoding="utf-8"))
    return [variant["exercises"][0] for variant in stored["variants"]]


def solved(formulas, prompt="Find it.", **keys):
    return workbook.solve("custom", prompt=prompt, formulas=formulas, **keys)


def test_the_logistic_step_matches_the_textbook_gradient_and_pastes_back(tmp_path):
    for exercise in built(LOGISTIC, tmp_path):
        w, b, x, y, eta = exercise["given"]["values"].values()
        p = 1 / (1 + math.exp(-w * x - b))
        assert w != 0 and 0 < abs(w * x + b) < 3
        assert float(exercise["answers"]["w_new"]) == pytest.approx(w - eta * (p - y) * x)
        again = json.loads(workbook.solve("custom", **exercise["given"]).render("json"))
        assert (again["given"], again["answers"]) == (exercise["given"], exercise["answers"])
    assert not workbook.check([tmp_path / "out", tmp_path / "quiz.toml"]).findings


def test_the_linear_system_gives_back_the_solution_that_was_drawn(tmp_path):
    for exercise in built(SYSTEM, tmp_path):
        assert exercise["answers"]["x"] == [[str(entry)] for [entry] in exercise["given"]["values"]["s"]]
    assert not workbook.check(tmp_path / "out").findings


@pytest.mark.parametrize(("rounding", "expected"), [("exact", 1), ("carried", Fraction("0.99"))])
def test_a_result_is_rounded_before_it_is_used_only_when_carried(rounding, expected):
    assert solved(["a = 1/3", "b = 3a"], rounding=rounding, decimals=2).answers == {"b": expected}


@pytest.mark.parametrize(
    ("formulas", "expected"),
    [
        (["f(x) = a x^3", "m = f'(2)"], 36),
        (["f(x, y) = a x y^2", "g = ∇f(1, 2)"], [12, 12]),
        (["u = a^2", "loss = u^2 + a", "g = d/da loss"], 109),
        (["u = a^2", "L = u^2 + a", "g = dL/du"], 18),
        (["y_hat = v·v + v_2"], 7),
        ([r"s = \sum_{i=1}^{2} v_i^2"], 5),
        (["q = v^T v"], 5),
        (["p = exp(2a - 6)", "g = dp/da"], 2),
    ],
)
def test_functions_derivatives_and_vectors(formulas, expected):
    solution = solved(formulas, values={"a": 3, "v": [1, 2]})
    assert list(solution.answers.values()) == [expected]
    assert not workbook.check(text=solution.render("md")).findings


def test_a_function_is_answered_as_a_formula():
    solution = solved(["f(x) = a x^2", "h(x) = f'(x)"], values={"a": 3})
    assert json.loads(solution.render("json"))["answers"] == {"h": "6*x"}


@pytest.mark.parametrize(
    ("template", "value", "expected"),
    [
        ("$x + <<a>>$", -3, "$x + (-3)$"),
        ("$<<a>>^2$", -3, "$(-3)^2$"),
        ("$x = <<a>>$", -3, "$x = -3$"),
        ("$2<<a>>$", 3, "$2(3)$"),
        ("$x^<<a>>$", 12, "$x^{12}$"),
        (r"$\frac{<<a>>}{{x}}$", -3, r"$\frac{-3}{{x}}$"),
        (r"$2 \times <<a>>$", -3, r"$2 \times (-3)$"),
        ("$y = <<a>>x$", 1, "$y = x$"),
        ("$y = <<a>>x$", -1, "$y = -x$"),
        ("Take <<2a>> steps", 3, "Take 6 steps"),
    ],
)
def test_a_placeholder_is_bracketed_where_it_must_be(template, value, expected):
    assert expected in solved(["z = a + 1"], template, values={"a": value}).render("md")


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"conditions": ["a > 0", "a > 9"]}, "meets the condition `a > 9`"),
        ({"conditions": ["a > 6", "a < 3"]}, "together"),
        ({"conditions": ["z < 0"]}, "the condition `z < 0`"),
        ({"conditions": ["a"]}, "needs a comparison"),
        ({"values": {"a": 1}, "conditions": ["a != 1"]}, "do not meet the condition `a != 1`"),
        ({"values": {"a": {"from": 0, "to": 1, "step": 0}}}, "`step`"),
        ({"formulas": ["z = 1/(a - a)"]}, "has no value"),
        ({"formulas": ["z = 9^9^9"]}, "has no value"),
        ({"formulas": ["z = d/da (9^9^9 a)"]}, "has no value"),
        ({"formulas": ["z = sinn(a)"]}, "`sinn`"),
        ({"formulas": ["a = a + 1"]}, "defined twice"),
        ({"formulas": ["z = __import__('os').getcwd()"]}, "cannot read"),
        ({"values": {"a": [1, 2]}, "formulas": ["L = a·a", "g = dL/da"]}, "only numbers"),
        ({"ask": ["y"]}, "not the name of a formula"),
        ({"prompt": "It is <<z>>."}, "give away"),
        ({"prompt": r"$\input{notes}$"}, "cannot be used"),
        ({"prompt": {"en": "$2 \times 3$"}}, "single quotes"),
    ],
)
def test_bad_input_is_named(keys, message):
    with pytest.raises(InputError, match=re.escape(message)):
        solved(**{"formulas": ["z = a + 1"], "values": {"a": {"from": 1, "to": 9}}, **keys})


def test_a_value_that_the_prompt_leaves_out_is_stated():
    question = solved(["z = a b"], "Let $a = <<a>>$.", values={"a": 2, "b": 7}).render("md").partition("Solution")[0]
    assert "Take $b = 7$." in question


def test_template_syntax_in_a_prompt_stays_text():
    tex = solved(["z = 1 + 1"], r"{{ 7 * 7 }} \input{notes} #read(notes)").render("tex")
    assert "49" not in tex and r"\input{" not in tex and "notes" in tex


def test_the_answer_is_the_letter_of_the_right_option_wherever_it_lands(tmp_path):
    exercises = built(CHOICE, tmp_path, variants=12)
    assert len({exercise["answers"]["choice"] for exercise in exercises}) > 2
    for exercise, path in zip(exercises, sorted((tmp_path / "out/sheets").glob("*.md")), strict=True):
        sheet = path.read_text(encoding="utf-8")
        assert re.findall(r"(\w)\W*\)\W+\$\\frac\{1\}\{x\}", sheet) == [exercise["parts"][0]["answer"]]
        assert "constant" not in sheet


def test_an_option_may_not_be_repeated():
    with pytest.raises(InputError, match="twice"):
        workbook.solve("choice", prompt="Which?", right="2", wrong=["3", 2])


def test_a_text_keeps_a_version_for_every_language():
    prompt = solved(["z = a"], {"en": "Take <<a>>.", "zh": "取 <<a>>。"}, values={"a": 3}).exercise.solution.question[0]
    assert [prompt.in_language(code).source for code in LANGUAGES] == ["Take 3.", "取 3。"]
    assert list(LANGUAGES) == languages()


SLIPS = [
    "kind = 'norm'\nintro = '''\nFirst.\n\nThen $6 + 7 = 14$.%s\n'''",
    "kind = 'norm'\nintro.en = \"\\u00e9 $2 \\\\times 8 - 3 = 14$%s\"",
    "kind = 'choice'\nprompt = 'Which?'\nwrong = ['$6 + 7 = 12$']\nright = '$6 + 7 = 14$%s'",
    "kind = 'custom'\nvalues.long = 6\nformulas = ['z = long']\nprompt = 'As $<<long>> + 7 = 14$, find it.%s'",
    "kind = 'custom'\nprompt = '?'\nformulas = [{formula = 'z = 6 + 7', say = 'So $<<z>> + 0 = 14$.%s'}]",
]


@pytest.mark.parametrize("body", SLIPS)
def test_a_slip_in_own_text_is_placed_in_the_spec_and_refused_unless_marked(body, tmp_path):
    spec = "[[exercise]]\n" + body % ""
    [finding] = workbook.check(text=spec, suffix=".toml").findings
    before = spec[: spec.index("14")].split("\n")
    assert (finding.line, finding.column, finding.expected) == (len(before), len(before[-1]) + 1, "13")
    with pytest.raises(InputError, match=r"exercise 1.*line \d+, column \d+"):
        built(spec, tmp_path, 1)
    marked = "[[exercise]]\n" + body % " <!-- workbook: ignore -->"
    assert built(marked, tmp_path, 1) and not workbook.check(text=marked, suffix=".toml").findings
    assert "ignore" not in (tmp_path / "out/key.md").read_text(encoding="utf-8")


def test_a_function_may_be_a_matrix():
    formulas = ["f(x) = [[2x, 2], [a, ln(x - 4)]]", "g(x) = f(x)^T", "M = f(5)", "h(x) = 2 f(x)"]
    answers = json.loads(solved(formulas, values={"a": 3}, ask=["f", "M"]).render("json"))["answers"]
    assert answers["f"] == "[[2*x, 2], [3, ln(x - 4)]]" and answers["M"] == [["10", "2"], ["3", "0"]]
    assert (
        json.loads(solved(formulas, values={"a": 3}).render("json"))["answers"]["h"] == "[[4*x, 4], [6, 2*ln(x - 4)]]"
    )
    with pytest.raises(InputError, match="each of its entries"):
        solved(["f(x) = [[x, 1], [0, x]]^-1"])
    with pytest.raises(InputError, match="no point was found"):
        solved(["f(x) = sqrt(-1 - x^2)"])


def test_parts_come_in_the_order_of_ask_and_carry_whatever_that_is():
    keys = KIND.read({"prompt": "?", "formulas": ["a = 1 + 1", "m = 3a", "b = m + 1", "c = m b"], "ask": list("bac")})
    assert [(part.name, part.answer) for part in KIND.solve(keys, Settings()).parts] == [("b", 7), ("a", 2), ("c", 42)]
    assert KIND.rework(keys, Attempt(2, [10, 5], Settings())) == 3 * 5 * 10


def test_a_value_that_rounding_leaves_undefined_is_named():
    with pytest.raises(InputError, match=r"with a = 1, the formula `s = 1/.*use more `decimals`"):
        solved(["r = a/3", "s = 1/(r - 0.33)"], values={"a": 1}, rounding="carried", decimals=2)


@pytest.mark.parametrize(("head", "body"), [("H(Y)", "p Y"), ("P(A, B)", "p A B"), ("Gain(S)", "p + S")])
def test_a_function_may_have_a_name_from_statistics(tmp_path, head, body):
    keys = f'kind = "custom"\nprompt = "Take <<p>>."\nvalues.p = 3\nformulas = ["{head} = {body}"]'
    (spec := tmp_path / "quiz.toml").write_text(f"[[exercise]]\n{keys}")
    assert workbook.build(spec, tmp_path / "out", formats="md").exercises == 1


@pytest.mark.parametrize("option", ["Both A and B", "(A), (B) and (C)", "A和B都对"])
def test_an_option_that_names_others_is_not_shuffled(option):
    keys = {"right": option, "wrong": ["Trees", "Neighbours", "Clusters"]}
    with pytest.raises(workbook.InputError, match="names other options"):
        workbook.solve("choice", prompt="Which?", **keys)
    assert workbook.solve("choice", prompt="Which?", order=[2, 3, 4, 1], **keys).answers["choice"] == "D"
    assert workbook.solve("choice", prompt="Which of the events A, B and C happen?", **keys).answers["choice"]
