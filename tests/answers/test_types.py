import json
import subprocess
import sys
from fractions import Fraction

import pytest

from workbook.answers import handler_of
from workbook.building.stored.part_types import stored_type, type_record
from workbook.exercise.answer_types import (
    FormulaAnswer,
    LabelAnswer,
    LineAnswer,
    ListAnswer,
    MatrixAnswer,
    NumberAnswer,
    OptionAnswer,
    ShapeAnswer,
    VectorAnswer,
    WeightsAnswer,
    type_of,
)
from workbook.maths.notation.formula import read_formula

HALF, SQUARE = Fraction(1, 2), read_formula("2x^2")
CASES = [
    (NumberAnswer(unit="bits"), Fraction(-88, 225), "-88/225", [Fraction(-88, 225)]),
    (FormulaAnswer(variables=("x",), function="ln(x)"), SQUARE, "2*x^2", [read_formula("2*x^2")]),
    # A capital is a name in a formula, and a word only among options.
    (FormulaAnswer(), read_formula("A"), "A", [read_formula("A")]),
    (LineAnswer(variables=("t",)), 3, "3", [3]),
    (VectorAnswer(variables=("u", "v")), [HALF, 2], "(0.5, 2)", [HALF, 2]),
    (VectorAnswer(), [Fraction(1, 15)], "1/15", [Fraction(1, 15)]),
    (WeightsAnswer(intercept=False, degree=2), [1, 2], "(1, 2)", [1, 2]),
    (MatrixAnswer(stated=(("1", "1/2"),)), [[1, 2], [3, 4]], "[[1, 2], [3, 4]]", [1, 2, 3, 4]),
    (ShapeAnswer(may_be_undefined=True), "undefined", "undefined", ["undefined"]),
    (LabelAnswer(("yes", "no"), given_away=True), False, "false", ["no"]),
    (LabelAnswer(("true", "false")), "true", "true", ["true"]),
    (OptionAnswer((("one", "一"), ("two",))), "B", "B", ["B"]),
    (ListAnswer(), [], "none", ["none"]),
    (ListAnswer(("minimum", "maximum")), ["maximum", "minimum"], "(maximum, minimum)", ["maximum", "minimum"]),
]


@pytest.mark.parametrize(("answer_type", "answer", "text", "entries"), CASES)
def test_a_part_is_stored_with_its_type_and_read_back(answer_type, answer, text, entries):
    part = json.loads(json.dumps({"answer": handler_of(answer_type).write(answer)} | type_record(answer_type)))
    assert part["answer"] == text
    assert stored_type({}, [part], 0) == answer_type
    assert handler_of(answer_type).read_key(text, frozenset()).entries == entries


@pytest.mark.parametrize(
    ("answer", "wanted"),
    [
        (HALF, NumberAnswer()),
        (read_formula("sqrt(14)"), NumberAnswer()),
        (SQUARE, FormulaAnswer()),
        ([SQUARE, 1], VectorAnswer()),
        (read_formula("(1, 2)"), VectorAnswer()),
        ([(1, 2)], MatrixAnswer()),
    ],
)
def test_a_plain_answer_needs_no_type(answer, wanted):
    assert type_of(answer) == wanted


def test_a_word_needs_its_choices():
    with pytest.raises(TypeError, match="choices"):
        type_of("minimum")


def test_a_build_loads_nothing_that_reads_or_marks(tmp_path):
    (tmp_path / "spec.toml").write_text('exercise = [{ kind = "norm" }, { kind = "shapes" }, { kind = "matrix-law" }]')
    code = "import sys, workbook; workbook.build('spec.toml', 'out', formats='md,moodle', jobs=1); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert "workbook.answers.shape" in loaded
    assert not {"workbook.answers.reading", "workbook.answers.marking"} & set(loaded)
