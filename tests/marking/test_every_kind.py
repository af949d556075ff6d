import json
import tomllib
from decimal import Decimal
from random import Random

import pytest

from workbook.building.answers_file import exercise_record, to_json, write_blank
from workbook.building.exercises import work_exercise
from workbook.inputs.entry import read_entry
from workbook.kinds import find_kind, kind_names
from workbook.marking.question import Question
from workbook.marking.verdicts import mark_exercise
from workbook.paper import Paper
from workbook.render.markers import final_answers
from workbook.working.kind import Attempt
from workbook.working.settings import Settings

NEEDS_KEYS = ("choice", "custom", "fit", "model-comparison", "find-the-slip")
# Draws of these kinds are polynomials, in which the mistakes of differentiation have no place.
PRONE = {"gradient": {"f": "x sin(2x y)"}, "tangent": {"f": "x (2x + 1)^3", "at": 1}}
MODES = ("exact", "carried")


def papers(name, mode, folder, draws=3):
    example = tomllib.loads(find_kind(name).example, parse_float=Decimal)
    for seed in range(1 if name in NEEDS_KEYS else draws):
        table = {"kind": name, "points": 12} | (PRONE.get(name, {}) if seed else example)
        entry = read_entry(table, Settings(rounding=mode, figures=False), "test", folder)
        keys = entry.kind.complete(entry.asked, Random(seed))
        exercise = work_exercise(entry, keys, 1)
        yield entry, keys, exercise, Question(json.loads(to_json(exercise_record(exercise))), folder, "test")


def verdicts(question, cells):
    return [outcome.verdict for outcome in mark_exercise(question, cells, [""] * len(cells))]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", kind_names())
def test_the_keys_own_answers_get_full_marks(name, mode, tmp_path):
    for entry, keys, exercise, question in papers(name, mode, tmp_path):
        right = ["right"] * len(question.labels)
        # The space keeps an answer from being recognised by its text alone.
        assert verdicts(question, [f"{answer} " for answer in question.answers]) == right, question.answers
        printed = list(final_answers(Paper("", "", (exercise,))).values())
        assert [outcome.verdict for outcome in mark_exercise(question, printed, printed)] == right
        for verdict, text in zip(verdicts(question, printed), printed, strict=True):
            is_sentence = any(word in text for word in (" is ", "With ", "It ", " has ", " at ", ":", "tep"))
            assert verdict == "right" or is_sentence, text
        other = entry.kind.solve(keys, Settings(rounding=MODES[mode == "exact"], figures=False))
        assert verdicts(question, [write_blank(part.answer) for part in other.parts]) == right


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", [name for name in kind_names() if find_kind(name).mistakes])
def test_each_known_mistake_is_named(name, mode, tmp_path):
    named = 0
    for entry, keys, exercise, question in papers(name, mode, tmp_path):
        answers = [part.answer for part in exercise.solution.parts]
        for part in range(len(answers)):
            made = {
                m: entry.kind.rework(keys, Attempt(part, answers[:part], entry.settings, m)) for m in question.mistakes
            }
            cells = {mistake: write_blank(answer) for mistake, answer in made.items() if answer is not None}
            for cell in cells.values():
                row = [*question.answers[:part], cell]
                outcome = mark_exercise(question, row, [""] * len(row))[part]
                # A mistake may make no difference to one part, and two may come to the same.
                if outcome.verdict != "right":
                    assert outcome.verdict == "wrong" and outcome.mistake in cells, (cell, question.answers)
                    named += 1
    assert named
