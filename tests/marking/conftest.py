import json
import tomllib
from decimal import Decimal
from random import Random

import pytest

from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import read_entry
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.exercise.settings import Settings
from workbook.marking.question import Question


@pytest.fixture
def question_of(tmp_path):
    """Sets the exercise that the inside of a TOML table describes."""

    def question(keys, seed=0):
        table = tomllib.loads(f"exercise = {{ {keys} }}", parse_float=Decimal)["exercise"]
        entry = read_entry(table, Settings(figures=False), "test", tmp_path)
        exercise = work_exercise(entry, entry.kind.complete(entry.asked, Random(seed)), 1)
        return Question(json.loads(to_json(exercise_record(exercise))), tmp_path, "test")

    return question
