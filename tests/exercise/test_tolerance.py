import json
import tomllib
from decimal import Decimal
from fractions import Fraction as F
from random import Random

import pytest

from workbook.building.spec.entry import read_entry
from workbook.exercise.settings import Settings
from workbook.exercise.tolerance import answers_under, in_both_modes, windows
from workbook.topics import find_kind, kind_names


@pytest.mark.parametrize(
    ("values", "places", "right", "wrong"),
    [
        (["2/3"], 4, ["0.6667", "0.6666", "0.666666667"], ["0.667", "0.6665"]),
        (["3"], 4, ["3"], ["3.0001", "2.9999"]),
        (["3"], 0, ["3"], ["2", "4"]),
        (["0.26"], 1, ["0.3", "0.26"], ["0.2", "0.4"]),
        (["0.70252", "0.7028"], 4, ["0.7025", "0.7027", "0.7028"], ["0.7029"]),
        (["1.5", "1.6"], 4, ["1.5", "1.6"], ["1.55"]),
        (["123456789012345"], 4, ["1.2346e14", "123456789012345"], ["1.2348e14"]),
    ],
)
def test_windows_admit_what_the_places_allow(values, places, right, wrong):
    found = windows(list(map(F, values)), places)
    assert [text for text in right + wrong if any(window.admits(F(text)) for window in found)] == right


@pytest.mark.parametrize(("mode", "expected"), [("exact", ("0.49", "0.5")), ("carried", ("0.5", "0.49"))])
def test_the_stated_mode_comes_first(mode, expected):
    # 1 → 0.7 → 0.49, or with the gradient 1.4 and the point carried to one place, 0.5.
    table = {"kind": "descent", "f": "x^2", "start": 1, "rate": "0.15", "steps": 2}
    entry = read_entry(table, Settings(decimals=1, rounding=mode))
    solution = entry.kind.solve(entry.asked, entry.settings)
    assert in_both_modes(entry.kind, entry.asked, entry.settings, solution)[1] == tuple([F(x)] for x in expected)


@pytest.mark.parametrize("name", [name for name in kind_names() if not find_kind(name).carries])
def test_a_kind_that_carries_nothing_has_the_same_answers_in_both_modes(name):
    kind = find_kind(name)
    keys = kind.complete(kind.read(tomllib.loads(kind.example)), Random(1))
    exact, carried = (
        kind.solve(keys, Settings(decimals=2, rounding=mode, figures=False)) for mode in ("exact", "carried")
    )
    assert [part.answer for part in exact.parts] == [part.answer for part in carried.parts]


@pytest.mark.parametrize("mode", ["exact", "carried"])
@pytest.mark.parametrize(
    "table",
    [
        *({"kind": "regression-descent", "method": method} for method in ("full", "sgd", "minibatch", "sag")),
        {"kind": "regression-descent", "method": "sag", "intercept": True, "steps": 40},
        {"kind": "descent", "f": "x^2 + sin(x y) + y^2", "rate": "0.1", "steps": 15},
        {"kind": "descent", "f": "x^4", "start": 3, "rate": 1, "steps": 30},
        *({"kind": name} | tomllib.loads(find_kind(name).example) for name in ("custom", "learning-rate")),
    ],
)
def test_answers_with_no_write_up_are_those_of_the_verified_key(table, mode):
    entry = read_entry(json.loads(json.dumps(table), parse_float=Decimal), Settings(rounding=mode, figures=False))
    keys = entry.kind.complete(entry.asked, Random(1))
    verified = [part.answer for part in entry.kind.solve(keys, entry.settings).parts]
    assert answers_under(entry.kind, keys, entry.settings, len(verified)) == verified


def test_a_chaotic_run_has_only_its_carried_answers():
    table = {"kind": "descent", "f": "x^4 - 2x^2", "start": "0.3", "rate": "0.49", "steps": 20_000}
    entry = read_entry(table, Settings(figures=False))
    assert answers_under(entry.kind, entry.asked, entry.settings, 5) is None
