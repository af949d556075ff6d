import json
import re
import tomllib
from fractions import Fraction
from random import Random

import pytest

from workbook import build, check, solve
from workbook.errors import InputError, VerificationError
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Chain, Link, Role
from workbook.exercise.verify import verify_sides
from workbook.frozen import replace
from workbook.maths.expr import as_expr
from workbook.topics import find_kind

CHAPTER = {"of": "regression-descent", "x": [1, 2, 3], "y": [2, 4, 6], "rate": 0.1}
DRAWS = [
    'method = "sag"',
    'method = "minibatch"\nintercept = true\nloss = "mean"\ndecimals = 2',
    'of = "derivative"\nat = "drawn"',
    *(f'of = "{kind}"' for kind in ("first-principles", "stationary-points")),
    *(f'of = "{kind}"' for kind in ("descent", "gradient", "tangent", "matrix", "matrix-law")),
    *(f'of = "{kind}"' for kind in ("norm", "shapes", "metrics", "prediction", "normal-equation")),
]


@pytest.mark.parametrize("form", ["md", "tex"])
@pytest.mark.parametrize("keys", DRAWS)
def test_the_checker_finds_no_other_slip_on_the_sheet_and_none_in_the_key(keys, form, tmp_path):
    spec, out = tmp_path / "spec.toml", tmp_path / "out"
    spec.write_text(f'[[exercise]]\nkind = "find-the-slip"\n{keys}\n')
    build(spec, out, formats=[form], variants=2, seed=1)
    variants = json.loads((out / "answers.json").read_text())["variants"]
    sheets, answer_keys = (sorted((out / name).glob(f"*.{form}")) for name in ("sheets", "keys"))
    for variant, sheet, answer_key in zip(variants, sheets, answer_keys, strict=True):
        # A mistaken operation is worked rightly, so only a false derivative gives a finding.
        for finding in check(sheet).findings:
            above = "\n".join(sheet.read_text().splitlines()[: finding.line])
            assert re.findall(r"Line (\d+),", above)[-1] == variant["exercises"][0]["answers"]["step"]
        assert check(answer_key).findings == ()


def test_the_slip_is_marked_named_mended_and_carried_on():
    solved = solve("find-the-slip", **CHAPTER, method="sgd", order=[1, 2], mistake="gradient-added", step=2)
    assert solved.answers == {"step": 2, "value": Fraction("0.2")}
    text = " ".join(str(solved).split())
    assert "w⁽¹⁾ ≠ 0 + 0.1 × (−2) = −0.2" in text
    assert "the gradient was added, not subtracted" in text
    assert "w⁽²⁾ = −0.2 − 0.1 × (−8.8) = 0.68" in text


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({**CHAPTER, "steps": 1, "mistake": "mean-lost", "step": 1}, "mean-lost at 4"),
        ({"mistake": "inner-lost"}, "regression-descent has no `inner-lost`"),
        ({"of": "derivative", "f": "x^2"}, "no known mistake"),
        ({**CHAPTER, "steps": 50}, "shorter"),
        ({"of": "norm", "rate": 1}, "no key `rate`"),
        ({"of": "fit"}, "fit has no lines of working to hide a slip in. Choose from: (?!.*fit)"),
    ],
)
def test_bad_keys_name_their_cure(keys, message):
    with pytest.raises(InputError, match=message):
        solve("find-the-slip", **keys)


def test_a_slip_must_be_false_in_its_first_relation_alone():
    def verify(*numbers):
        chain = Chain(as_expr(1) + 1, tuple(Link("=", as_expr(number)) for number in numbers))
        verify_sides(replace(chain, role=Role.SLIP), chain.sides)

    verify(3, 3)
    for numbers in (2, 2), (2, 3), (3, 4):
        with pytest.raises(VerificationError):
            verify(*numbers)


@pytest.mark.parametrize("keys", DRAWS)
def test_the_wrong_line_never_sets_the_right_arithmetic_beside_a_false_result(keys):
    kind = find_kind("find-the-slip")
    for seed in range(3):
        given = kind.complete(kind.read(tomllib.loads(keys.replace("decimals = 2", ""))), Random(seed))
        [line] = [line for line in next(kind.calculate(given, Settings())).value if line.right]
        assert line.shown.sides[1] not in line.right.sides


def test_the_points_do_not_tell_where_the_slip_is():
    drawn = [solve("find-the-slip", of="regression-descent", seed=seed) for seed in range(6)]
    assert len({solved.answers["step"] for solved in drawn}) > 1
    assert {solved.exercise.part_points for solved in drawn} == {(2, 2)}
