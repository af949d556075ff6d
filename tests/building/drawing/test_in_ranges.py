import tomllib
from fractions import Fraction

import numpy as np
import pytest

from workbook.building.drawing.variants import draw_variants
from workbook.building.spec.entry import read_entry
from workbook.errors import InputError
from workbook.exercise.keys import as_given
from workbook.exercise.settings import Settings


def drawn(kind, keys, count=12):
    entry = read_entry({"kind": kind, **tomllib.loads(keys.replace(";", "\n"))}, Settings())
    return [as_given(given) for [given] in draw_variants([entry], count, 1).variants]


def test_two_ranged_lists_vary_and_keep_handy_weights():
    draws = drawn("normal-equation", "samples = 5; x = {from = 3, to = 12}; y = {from = 4, to = 30}", 60)
    assert {x for one in draws for x in one["x"]} == set(range(3, 13))
    assert {y for one in draws for y in one["y"]} <= set(range(4, 31))
    assert len({str(one) for one in draws}) == 60
    weights = [np.polyfit(one["x"], one["y"], 1) for one in draws]
    assert sum(np.allclose(pair, pair.round(2)) for pair in weights) >= 58


def test_a_range_far_from_the_kinds_own_numbers():
    draws = drawn("normal-equation", "x = {from = 3, to = 12, size = 6}; y = {from = 200, to = 900, step = 50}", 4)
    assert all(len(one["y"]) == 6 and set(one["y"]) <= set(range(200, 901, 50)) for one in draws)


def test_a_single_number_covers_its_range():
    draws = drawn("descent", "rate = {from = '1/100', to = '3/100', step = '1/100'}", 30)
    assert {Fraction(str(one["rate"])) * 100 for one in draws} == {1, 2, 3}


@pytest.mark.parametrize(
    ("kind", "keys", "name", "shape"),
    [
        ("gradient", "", "at", (2,)),
        ("tangent", "", "at", ()),
        ("regression-descent", "intercept = true", "start", (2,)),
        ("normal-equation", "features = 2; samples = 5", "x", (5, 2)),
        ("find-the-slip", "of = 'metrics'", "actual", (5,)),
    ],
)
def test_a_key_keeps_its_shape(kind, keys, name, shape):
    for one in drawn(kind, f"{keys}; {name} = {{one_of = [1, 3, 7]}}", 3):
        assert np.shape(one[name]) == shape
        assert set(np.ravel(one[name])) <= {1, 3, 7}


def test_matrices_take_a_range_together_or_by_name():
    for one in drawn("matrix", "operation = 'inverse'; matrices = {from = 1, to = 3}"):
        assert set(np.ravel(a := one["matrices"]["A"])) <= {1, 2, 3}
        assert abs(np.linalg.det(a)) > 0.5
    for one in drawn("matrix", "find = 'AB'; matrices.A = {from = 7, to = 9, size = [3, 2]}; matrices.B = [1, 2]"):
        assert np.shape(one["matrices"]["A"]) == (3, 2)
        assert set(np.ravel(one["matrices"]["A"])) <= {7, 8, 9}


@pytest.mark.parametrize(
    ("kind", "keys", "message"),
    [
        ("normal-equation", "x = {from = 3, to = 3}", "the range of `x` leaves no good draw.*singular"),
        ("derivative", "f = 'ln x'; at = {from = -5, to = -1}", "the range of `at` leaves no good draw"),
        ("descent", "rate = {from = -3, to = 0}", "the range of `rate`.*more than 0"),
        ("derivative", "f = {from = 1, to = 2}", "`f` takes a formula, and no range"),
        ("metrics", "actual = {from = 5, to = 2}", "`actual`: `from` is above `to`"),
        ("metrics", "actual = {from = 1, to = 9}; ask = ['msee']", "^metrics: `ask`: there is no part"),
        ("metrics", "actaul = {from = 1, to = 2}", "Did you mean `actual`"),
    ],
)
def test_a_bad_range_is_named(kind, keys, message):
    with pytest.raises(InputError, match=message):
        drawn(kind, keys)
