"""One calculation, a step of logistic regression, put to each of the engine's uses."""

from dataclasses import dataclass
from fractions import Fraction
from math import exp

import pytest

from workbook.errors import InputError, VerificationError
from workbook.exercise.answer_types import LabelAnswer
from workbook.exercise.attempts import Attempt
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, for_each
from workbook.exercise.settings import Settings
from workbook.exercise.slips import Slip, numbered_lines, run_with_slip
from workbook.exercise.steps import Table
from workbook.exercise.working import Working
from workbook.maths.expr import E, Name, Number, Series, as_expr
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import vector
from workbook.render.text.plain_words import worded

W, X, B, T, Z, P, J, CLASS, NEW = map(Name, ("w", "x", "b", "t", "z", "p", "j", "class", "v"))
EXACT, CARRIED = Settings(), Settings(rounding="carried", decimals=2)


@dataclass(frozen=True)
class Keys:
    bias: int = 1
    honest: bool = True


def calculate(given, settings):
    yield Given(W, vector([2, -1]))
    yield Given(X, vector([1, 2]))
    yield Given(B, given.bias)
    yield for_each(T, W.at(J) * X.at(J), J, 2, numbered=False)
    products = Series(T.at(J), J, as_expr(1), as_expr(2))
    z = yield Line(Z, products + B, wrong={"bias-forgotten": products}, answer="z")
    yield Line(P, 1 / (1 + E**-Z), wrong={"exponent-sign": 1 / (1 + E**Z)}, answer="p")
    is_positive = (z > 0) == given.honest
    yield Found(
        CLASS,
        "yes" if is_positive else "no",
        because=((Z, ">" if is_positive else "≤", as_expr(0)),),
        answer="class",
        type=LabelAnswer(choices=("yes", "no")),
    )
    yield Line(NEW, W - (P - 1) * X, answer="weights")


def kind(write=lambda given, working, lines: lines.show(), calculate=calculate):
    return Kind(
        name="trial",
        summary="",
        example="",
        keys=Keys,
        draw=lambda asked, random: asked,
        calculate=calculate,
        write=write,
        mistakes=("bias-forgotten", "exponent-sign"),
        carries=True,
    )


def sigmoid(z):
    return 1 / (1 + exp(-z))


def plain(chain):
    return to_plain(chain.lead) + "".join(f" {link.relation} {to_plain(link.side)}" for link in chain.links)


def reworked(earlier, mistake=None):
    return kind().rework(Keys(), Attempt(len(earlier), earlier, EXACT, mistake))


def test_the_key_has_a_part_for_each_answer_and_a_table_for_each_column():
    solution = kind().solve(Keys(), EXACT)
    assert [part.name for part in solution.parts] == ["z", "p", "class", "weights"]
    p = sigmoid(1)
    assert (solution.answers["z"], solution.answers["class"]) == (1, "yes")
    assert list(map(float, solution.answers["weights"])) == pytest.approx([3 - p, 1 - 2 * p])
    [table] = [block for block in solution.steps if isinstance(block, Table)]
    assert [plain(row[1]) for row in table.rows] == ["2 × 1 = 2", "−1 × 2 = −2"]


def test_the_carried_mode_goes_on_from_each_rounded_value():
    answers = kind().solve(Keys(), CARRIED).answers
    assert (answers["p"], answers["weights"]) == (Fraction("0.73"), [Fraction("2.27"), Fraction("-0.46")])


def test_an_error_is_carried_into_numbers_labels_and_vectors():
    assert float(reworked([-3])) == pytest.approx(sigmoid(-3))
    assert reworked([-3, None]) == "no"
    assert reworked([None, Fraction(1, 4), None]) == [Fraction(11, 4), Fraction(1, 2)]


def test_a_zero_of_the_student_s_own_earns_nothing_where_it_is_relied_on():
    assert reworked([0]) is None
    assert reworked([0, Fraction(1, 4), None]) == [Fraction(11, 4), Fraction(1, 2)]


def test_a_mistake_shows_in_its_own_line_and_in_those_after():
    assert reworked([], "bias-forgotten") == 0
    assert reworked([], "exponent-sign") is None
    assert float(reworked([None], "exponent-sign")) == pytest.approx(sigmoid(-1))
    assert reworked([None] * 3, "bias-forgotten") == [Fraction(5, 2), 0]


def test_a_run_that_is_taken_up_again_does_not_mix_students():
    trial, keys = kind(), Keys()
    for z in (2, -3, 2):
        assert float(trial.rework(keys, Attempt(1, [z], EXACT))) == pytest.approx(sigmoid(z))
        assert trial.rework(keys, Attempt(2, [z, None], EXACT)) == ("yes" if z > 0 else "no")


def test_a_slip_prints_the_mistaken_operation_and_goes_on_from_it():
    def worked(slip):
        return run_with_slip(kind().run(Keys(), CARRIED, in_full=True), kind().mistakes, 2, slip)

    assert worked(None).places == [Slip(1, "bias-forgotten"), Slip(2, "exponent-sign")]
    _, wrong, after = numbered_lines(worked(Slip(2, "exponent-sign")), Working("trial", CARRIED))
    assert (plain(wrong.shown), plain(wrong.right)) == ("p = 1/(1 + e¹) ≈ 0.27", "p = 1/(1 + e⁻¹) ≈ 0.73")
    assert plain(after.shown) == "v = (2, −1) − (0.27 − 1) × (1, 2) = (2.73, 0.46)"


@pytest.mark.parametrize("write", [lambda given, working, lines: lines.show(), lambda *_: None])
def test_a_false_comparison_stops_the_key_whether_or_not_it_is_shown(write):
    with pytest.raises(VerificationError, match="is false"):
        kind(write).solve(Keys(honest=False), EXACT)


def test_a_line_with_no_value_is_bad_input():
    def divided(given, settings):
        yield Given(B, given.bias)
        yield Line(Z, 1 / B, answer="z")

    with pytest.raises(InputError, match="divides by zero"):
        kind(calculate=divided).solve(Keys(bias=0), EXACT)


def decided(x, decimals=2):
    def calculate(given, settings):
        yield Given(X, x)
        z = yield Line(Z, X / 3, wrong={"bias-forgotten": X}, answer="z")
        word, relation = ("yes", ">") if z > 1.5 else ("no", "≤")
        because, form = ((Z, relation, Number("1.5")),), LabelAnswer(("yes", "no"))
        yield Found(CLASS, word, because=because, prompt="Large?", type=form, answer="large")

    return kind(calculate=calculate), Settings(decimals=decimals)


@pytest.mark.parametrize(
    ("x", "answer", "shown"),
    [
        (6, "yes", "z = 2 > 1.5"),
        (Fraction("4.501"), "yes", "z ≈ 1.5003 > 1.5"),
        (Fraction("4.5"), "no", "z = 1.5 ≤ 1.5"),
    ],
)
def test_a_comparison_is_answered_and_shown_with_the_places_that_decide_it(x, answer, shown):
    trial, settings = decided(x)
    solution = trial.solve(Keys(), settings)
    assert solution.answers["large"] == answer and shown in map(plain, solution.chains())
    assert worded(solution.parts[1].statement, "zh") == {"yes": "是", "no": "否"}[answer]


def test_a_label_follows_an_earlier_answer_but_names_no_earlier_mistake():
    trial, settings = decided(3)
    assert trial.rework(Keys(), Attempt(1, [3], settings)) == "yes"
    assert trial.rework(Keys(), Attempt(1, [None], settings, "bias-forgotten")) is None


def test_a_slip_shows_in_a_small_result():
    trial, settings = decided(Fraction(1, 10**6), decimals=4)
    assert run_with_slip(trial.run(Keys(), settings), trial.mistakes, 4, None).places == [Slip(1, "bias-forgotten")]
