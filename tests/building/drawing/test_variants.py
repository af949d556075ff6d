from collections import Counter
from dataclasses import dataclass

import pytest

from workbook.building.drawing.variants import draw_variants
from workbook.building.spec.entry import Entry, Placing
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, key
from workbook.exercise.kind import Kind
from workbook.exercise.settings import Settings
from workbook.topics.calculus.kinds.derivative import KIND as DERIVATIVE


@dataclass(frozen=True, kw_only=True)
class Die:
    face: int = key(readers.whole(1, 10**6), "The number thrown.")
    sides: int = key(readers.whole(0, 10**6), "How many there are to draw from.", 6, steers=True)


def throw(asked, random):
    return fill(asked, face=random.randint(1, asked.sides)) if asked.sides else None


DIE = Kind(name="die", summary="", example="", keys=Die, draw=throw, calculate=None, write=None)


def die(points=None, **keys):
    return Entry("quiz.toml: exercise 1 (die)", DIE, DIE.read(keys), Settings(), Placing(points=points))


def faces(entries, variants, seed=0):
    return [[keys.face for keys in row] for row in draw_variants(entries, variants, seed).variants]


def test_a_pool_is_used_up_before_anything_repeats():
    assert sorted(faces([die(sides=200)], 200)) == [[face] for face in range(1, 201)]
    assert draw_variants([die(sides=200)], 200, 0).notes == ()


def test_a_pool_that_runs_out_repeats_evenly_and_says_so():
    assert sorted(Counter(face for [face] in faces([die()], 20)).values()) == [3, 3, 3, 3, 4, 4]
    [note] = draw_variants([die()], 20, 0).notes
    assert "exercise 1 (die): only 6 different draws were found for 20 variants" in note


@pytest.mark.parametrize("seed", range(5))
def test_identical_entries_differ_on_each_paper(seed):
    assert all(len(set(paper)) == 4 for paper in faces([die()] * 4, 15, seed))


def test_more_copies_than_draws_is_reported():
    [note] = draw_variants([die(sides=2)] * 3, 1, 0).notes
    assert "the same one twice" in note


@pytest.mark.parametrize("sides", [4, 1000])
def test_more_variants_or_copies_change_no_earlier_numbers(sides):
    larger = faces([die(sides=sides)] * 3, 30)
    assert faces([die(sides=sides)] * 2, 7) == [paper[:2] for paper in larger[:7]]


def test_an_inserted_exercise_or_new_points_change_no_other_numbers():
    changed = faces([die(sides=99), die(face=3), die(sides=1000, points=5)], 10)
    assert [paper[2:] for paper in changed] == faces([die(sides=1000)], 10)


def test_the_seed_changes_the_numbers():
    assert faces([die(sides=1000)], 5, seed=1) != faces([die(sides=1000)], 5, seed=2)


def test_keys_that_no_draw_suits_are_refused_with_their_place():
    with pytest.raises(InputError, match=r"exercise 1 \(die\): no draw suits"):
        faces([die(sides=0)], 1)


def test_an_exercise_that_also_draws_an_optional_key_is_no_twin():
    def entry(**keys):
        return Entry("quiz.toml", DERIVATIVE, DERIVATIVE.read({"rule": "product"} | keys), Settings(), Placing())

    alone, after = (draw_variants(entries, 3, 0).variants for entries in ([entry()], [entry(at="drawn"), entry()]))
    assert [row[0] for row in alone] == [row[1] for row in after]
