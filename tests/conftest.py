import json
import tomllib
from decimal import Decimal
from random import Random
from types import SimpleNamespace

import pytest

from workbook.building import planning
from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import read_entry
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.exercise.settings import Settings
from workbook.marking.question import Question

_random = Random(0)


@pytest.fixture(autouse=True, scope="session")
def _secret_seeds_from_our_own_stream():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "secrets", SimpleNamespace(randbelow=_random.randrange))
        yield


@pytest.fixture(autouse=True)
def _the_same_secret_seeds_in_every_run():
    """New folders still differ from each other, but no test passes or fails by chance."""
    _random.seed(0)
    yield
    _random.seed(0)


@pytest.fixture
def question_of(tmp_path):
    """Sets the exercise that the inside of a TOML table describes."""

    def question(keys, seed=0):
        table = tomllib.loads(f"exercise = {{ {keys} }}", parse_float=Decimal)["exercise"]
        entry = read_entry(table, Settings(figures=False), "test", tmp_path)
        exercise = work_exercise(entry, entry.kind.complete(entry.asked, Random(seed)), 1)
        return Question(json.loads(to_json(exercise_record(exercise))), tmp_path, "test")

    return question
