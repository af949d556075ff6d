import json
import tomllib
from decimal import Decimal
from fractions import Fraction

import pytest

import workbook
from workbook import InputError, solve
from workbook.building.stored.editions import asks_the_same
from workbook.catalogue import describe_kind
from workbook.marking.verdicts import mark_exercise
from workbook.topics import find_kind, kind_names

# The line through these has intercept −1 and slope 5/2.
LINE = {"x": [1, 2, 3], "y": [2, 3, 7]}
# The errors are −1, −2 and −3.
ERRORS = "kind = 'metrics', actual = [3, 6, 9], predicted = [2, 4, 6]"
SPEC = """
seed = 1
formats = ["md", "moodle"]
[[exercise]]
kind = "normal-equation"
story = { en = "Areas are <<x>>.", zh = "面积是 <<x>>。" }
x = [1, 2, 3]
y = [2, 3, 7]
ask = ["theta"]
points = [6, 2, 1]
hint = "Begin with the columns."
then = [
  { prompt = "Predict at 10.", formula = "p = theta_0 + 10 theta_1" },
  { prompt = "Explain.", answer = "It rises by <<theta_1>>.", rubric = "Gives the unit." },
]
"""


def then(*formulas):
    return [{"prompt": "Go on.", "formula": formula} for formula in formulas]


def verdicts(question, *cells):
    return [outcome.verdict for outcome in mark_exercise(question, cells, [""] * len(cells))]


def built(folder, text=SPEC):
    folder.mkdir(exist_ok=True)
    (folder / "exam.toml").write_text(text, encoding="utf-8")
    workbook.build(folder / "exam.toml", folder / "out")
    return folder / "out"


def paper(out):
    return json.loads((out / "answers.json").read_text(encoding="utf-8"))["variants"][0]


@pytest.mark.parametrize("name", [name for name in kind_names() if name != "custom"])
def test_any_kind_asks_any_one_part_with_a_story_and_a_follow_on(name):
    keys = tomllib.loads(find_kind(name).example, parse_float=Decimal) | {"figures": False}
    parts = solve(name, **keys).exercise.solution.parts
    for part in {part.name: part for part in (*parts[:2], parts[-1])}.values():
        for lang in ("en", "zh"):
            shaped = solve(name, **keys, lang=lang, story="Once.", ask=[part.name], then=then("zeta = 2^3"))
            answers = [(one.name, one.answer) for one in shaped.exercise.solution.parts]
            assert answers == [(part.name, part.answer), ("zeta", 8)]
            assert "Once." in str(shaped) and "Give only these" not in str(shaped)


def test_the_question_and_the_key_have_only_what_is_asked():
    text = str(solve("metrics", ask=["mae", "mse"]))
    assert "RMSE" not in text and "(SSE)" not in text and "SSE = " in text
    assert text.index("(MAE)") < text.index("(MSE)")
    fitted = solve("normal-equation", **LINE, ask=["theta"])
    assert "residual" not in str(fitted) and not fitted.exercise.solution.aids


def test_the_key_keeps_the_working_that_steers_a_later_part():
    clusters = str(solve("k-means", x=[2, 4, 10], centres=[2, 4], ask=["centres"]))
    assert "Round 2" in clusters and "(64, 36)" in clusters
    assert "Pass 1" in str(solve("perceptron", x=[[2, 1], [0, -1]], y=[1, -1], ask=["weights"]))
    table = {"x": [["a", "u"], ["a", "v"], ["b", "u"], ["b", "v"]], "y": [1, 1, 1, 0]}
    assert "g₁ =" in str(solve("tree-split", **table, ask=["scores_2"]))


def test_the_key_works_an_unasked_part_that_a_follow_on_needs():
    solved = solve("normal-equation", **LINE, ask=["theta"], then=then("s = r_2"))
    assert solved.answers["s"] == 1 and "4 − 3 = 1" in str(solved)


@pytest.mark.parametrize(
    ("kind", "keys", "formula", "value"),
    [
        ("normal-equation", LINE, "y = theta_0 + 4 theta_1", 9),
        ("normal-equation", LINE | {"weight_symbol": "w"}, "y_hat = w_0 + 4 w_1", 9),
        ("normal-equation", {"x": [1, 2], "y": [3, 6], "intercept": False}, "p = 2 theta_1", 6),
        ("descent", {"f": "x^2 + y^2", "start": [1, 3], "rate": "0.25", "steps": 2}, "s = x + y + rate", "5/4"),
        ("metrics", {"actual": [3, 6, 9], "predicted": [2, 4, 6]}, "s = sum(r)/mae", -3),
        ("metrics", {"actual": [3, 6, 9], "predicted": [2, 4, 6]}, "k = argmax(mae, sse)", 2),
        ("descent", {"f": "x^2 + y^2", "start": [1, 3], "rate": "0.25", "steps": 2}, "s = sum(path_1)", 2),
        ("tangent", {"f": "x^2", "at": 3}, "n = -1/slope", "-1/6"),
        ("matrix", {"matrices": {"A": [[1, 2], [3, 4]]}, "find": "A^T"}, "d = result_{1,2} - A_{1,2}", 1),
        ("custom", {"prompt": "Find $z$.", "values": {"a": 2}, "formulas": "z = 3a"}, "q = z + a", 8),
    ],
)
def test_a_follow_on_uses_named_quantities(kind, keys, formula, value):
    assert solve(kind, **keys, then=then(formula)).exercise.solution.parts[-1].answer == Fraction(value)


def test_an_error_is_carried_through_follow_ons(question_of):
    question = question_of(
        "kind = 'normal-equation', x = [1, 2, 3], y = [2, 3, 7], ask = ['theta'], then = ["
        "{prompt = 'a', formula = 'p = theta_0 + 2 theta_1'}, {prompt = 'b', answer = 'c'},"
        "{prompt = 'd', formula = 'q = 10 p'}, {prompt = 'e', formula = 'g(x) = theta_0 + theta_1 x'}]"
    )
    assert verdicts(question, "(-1, 2.5)", "4.0", "", "40.0", "2.5x - 1") == ["right"] * 2 + ["blank"] + ["right"] * 2
    assert verdicts(question, "(1, 3)", "7", "", "70", "3x + 1")[1:] == ["carried", "blank", "carried", "carried"]
    assert verdicts(question, "(1, 3)", "8", "", "70", "3x")[1:] == ["wrong", "blank", "wrong", "wrong"]


def test_parts_are_marked_in_the_order_asked(question_of):
    question = question_of(
        f"{ERRORS}, ask = ['mae', 'sse', 'mse'], then = [{{prompt = 'a', formula = 'd = mse - mae'}}]"
    )
    assert verdicts(question, "2.0", "14.0", "4.6667", "2.6667") == ["right"] * 4
    assert verdicts(question, "3", "15", "5", "2") == ["wrong", "wrong", "carried", "carried"]
    backwards = question_of(f"{ERRORS}, ask = ['mse', 'sse']")
    assert verdicts(backwards, "5", "15") == ["wrong", "wrong"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"ask": ["thetas"]}, "there is no part `thetas`. Did you mean `theta`"),
        ({"ask": ["theta", "theta"]}, "asked twice"),
        ({"ask": []}, "the list is empty"),
        ({"points": [1, 2, 3]}, r"each part \(theta, residuals\), so 2, not 3"),
        ({"then": then("p = 2 slope")}, "`slope` is not a named quantity. Choose from .*theta_0"),
        ({"then": then("p = theta_2")}, "there is no `θ₂`"),
        ({"then": then("p = 1/(theta_0 + 1)")}, "has no value"),
        ({"then": then("residuals = 1")}, "already an answer"),
        ({"then": [{"prompt": "Why?"}]}, "part 1: give either"),
        ({"story": "It is <<slope>>."}, "`story`.*not a named quantity"),
        ({"story": "So $2 + 2 = 5$."}, "`story`"),
        ({"then": [{"prompt": "Why?", "answer": "$2 \\times <<theta_1>> = 6$"}]}, "part 1: `answer`"),
        ({"story": "<<2 theta_1>>"}, "give an answer away"),
        ({"hint": "<<r_1>>", "ask": ["theta"]}, "give an answer away"),
        ({"story": "<<w>>", "weight_symbol": "w"}, "give an answer away"),
        ({"then": [{"prompt": "Is it <<p>>?", "formula": "p = 2 x_1"}]}, "give an answer away"),
    ],
)
def test_a_bad_shape_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        solve("normal-equation", **LINE, **keys)


def test_a_story_may_state_what_comes_before_the_asked_parts():
    assert "slope 2.5." in str(solve("normal-equation", **LINE, ask=["residuals"], story="Take slope <<theta_1>>."))
    assert "A road has height $2x$" in solve("tangent", f="2x", at=1, story="A road has height <<f>>").render("md")


def test_a_story_cannot_state_a_value_that_is_the_answer():
    keys = {"prompt": "Solve $x + <<c>> = 0$.", "values": {"p": 3, "c": "-p"}, "formulas": "x = p"}
    with pytest.raises(InputError, match="give an answer away"):
        solve("custom", **keys, story="It is <<p>>.")


def test_a_books_follow_on_is_replayed(tmp_path):
    (spec := tmp_path / "book.toml").write_text(SPEC + "printed = { theta = [-1, 2.5], p = 25 }", encoding="utf-8")
    assert [(one.written, one.expected) for one in workbook.check([spec]).files[0].findings] == [("25", "24")]


def test_a_shape_steers_no_draw():
    assert solve("metrics", story="Once.", ask=["mae"], then=then("d = 2 mae")).given == solve("metrics").given


def test_a_paper_is_marked_and_reprinted_from_its_record(tmp_path):
    out = built(tmp_path)
    sheet, key = ((out / name).read_text(encoding="utf-8") for name in ("sheet.md", "key.md"))
    assert all(words in sheet for words in ("Areas are", "Hint: Begin", "Predict at 10.", "Explain."))
    assert "rises" not in sheet and "rises by 2.5" in key and "Gives the unit." in key
    assert "NUMERICAL:=24:" in (out / "moodle.xml").read_text(encoding="utf-8")
    (tmp_path / "typed.csv").write_text('student,1a,1b,1c\nAnn,"(1, 2)",21,More\n')
    [student] = workbook.grade(out, tmp_path / "typed.csv").students
    assert [(part.points, part.worth) for part in student.parts] == [(0, 6), (2, 2), (0, 1)]
    workbook.build(out / "answers.json", tmp_path / "again")
    assert (tmp_path / "again" / "key.md").read_text(encoding="utf-8") == key


def test_other_parts_make_another_paper_and_other_words_do_not(tmp_path):
    first = paper(built(tmp_path / "first"))
    assert asks_the_same(first, paper(built(tmp_path / "words", SPEC.replace("Areas", "Sizes"))))
    assert not asks_the_same(first, paper(built(tmp_path / "parts", SPEC.replace('["theta"]', '["residuals"]'))))
    assert not asks_the_same(first, paper(built(tmp_path / "numbers", SPEC.replace("10", "20"))))


def test_check_places_a_slip_in_a_follow_on(tmp_path):
    (spec := tmp_path / "exam.toml").write_text(SPEC.replace("the unit", "$2 + 2 = 5$"), encoding="utf-8")
    assert [finding.line for finding in workbook.check([spec]).files[0].findings] == [14]


def test_a_kind_lists_its_parts_and_quantities():
    text = " ".join(describe_kind("normal-equation").split())
    assert "theta, residuals." in text and "theta_0, theta_1" in text and "y_hat" in text
