import json
import tomllib
from decimal import Decimal
from random import Random

import pytest

from workbook.answers import handler_of
from workbook.building.exercises import work_exercise
from workbook.building.spec.entry import read_entry
from workbook.building.stored.answers_file import exercise_record, final_answers, to_json
from workbook.exercise.attempts import Attempt
from workbook.exercise.paper import Paper
from workbook.exercise.settings import Settings
from workbook.marking.question import Question
from workbook.marking.verdicts import mark_exercise
from workbook.topics import find_kind, kind_names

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
@pytest.mark.parametrize("name", [name for name in kind_names() if name != "open"])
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
        assert verdicts(question, [handler_of(part.type).write(part.answer) for part in other.parts]) == right


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("name", [name for name in kind_names() if find_kind(name).mistakes])
def test_each_known_mistake_is_named(name, mode, tmp_path):
    named = 0
    for entry, keys, exercise, question in papers(name, mode, tmp_path):
        answers = [part.answer for part in exercise.solution.parts]
        for part in range(len(answers)):
            write = question.handler(part).write
            made = {
                m: entry.kind.rework(keys, Attempt(part, answers[:part], entry.settings, m)) for m in question.mistakes
            }
            cells = {mistake: write(answer) for mistake, answer in made.items() if answer is not None}
            for cell in cells.values():
                row = [*question.answers[:part], cell]
                outcome = mark_exercise(question, row, [""] * len(row))[part]
                # A mistake may make no difference to one part, and two may come to the same.
                if outcome.verdict != "right":
                    assert outcome.verdict in ("wrong", "partial") and outcome.mistake in cells, (
                        cell,
                        question.answers,
                    )
                    named += 1
    assert named


LINE = {"kind": "regression-descent", "x": [1, 2, 3], "y": [2, 4, 6], "rate": "0.1"}
SAG = LINE | {"method": "sag", "order": [1, 2, 1]}
PAIR = {"kind": "matrix", "matrices": {"A": [[1, 2], [3, 4]], "B": [[0, 1], [5, 2]]}}


@pytest.mark.parametrize(
    ("table", "cells", "mistake"),
    [
        (LINE | {"steps": 1}, ["-0.9333"], "gradient-added"),
        (LINE | {"steps": 1}, ["2.8"], "mean-lost"),
        (LINE | {"steps": 1, "loss": "mean"}, ["0.9333"], "factor-lost"),
        (LINE | {"steps": 1}, ["1.8667"], "factor-added"),
        # The intercept moves to 0.4, and the slope's gradient is then (0.4 × 6 − 28)/3.
        (LINE | {"steps": 1, "intercept": True}, ["(0.4, 0.8533)"], "in-turn"),
        # 1/15 + 0.1 × (2 + 116/15)/2
        (SAG, ["1/15", "0.5533"], "sag-seen"),
        # 88/225 + 0.1 × (2 + 116/15)/3
        (SAG, ["1/15", "88/225", "0.7156"], "sag-stale"),
        ({"kind": "derivative", "f": "x^2 sin x"}, ["2x cos x"], "product-of-derivatives"),
        ({"kind": "derivative", "f": "sin(3x)"}, ["cos(3x)"], "inner-lost"),
        ({"kind": "derivative", "f": "sin(x)/x"}, ["(x cos x + sin x)/x^2"], "quotient-sign"),
        ({"kind": "derivative", "f": "sin(x)/x"}, ["(sin x - x cos x)/x^2"], "quotient-order"),
        (PAIR | {"find": "AB"}, ["[[0, 2], [15, 8]]"], "entrywise-product"),
        (PAIR | {"find": "AB"}, ["[[3, 4], [11, 18]]"], "reversed-product"),
        (PAIR | {"find": "A^-1"}, ["[[4, -2], [-3, 1]]"], "determinant-forgotten"),
        ({"kind": "norm", "vector": [3, 4], "p": 2}, ["25"], "root-forgotten"),
        ({"kind": "metrics", "actual": [3, 6, 9], "predicted": [2, 4, 6]}, ["14", "14/3", "14/3"], "root-forgotten"),
        # Through the origin the slope is 34/14.
        ({"kind": "normal-equation", "x": [1, 2, 3], "y": [3, 5, 7]}, ["(0, 17/7)"], "ones-forgotten"),
        ({"kind": "normal-equation", "x": [1, 2, 3], "y": [3, 5, 7]}, ["17/7"], "ones-forgotten"),
        ({"kind": "prediction", "weights": [2], "bias": 5, "x": [[3]]}, ["6"], "bias-forgotten"),
    ],
)
def test_a_mistake_worked_out_on_paper_gets_its_own_name(table, cells, mistake, tmp_path):
    entry = read_entry(table, Settings(figures=False), "test", tmp_path)
    question = Question(json.loads(to_json(exercise_record(work_exercise(entry, entry.asked, 1)))), tmp_path, "test")
    outcome = mark_exercise(question, cells, [""] * len(cells))[len(cells) - 1]
    assert outcome.verdict in ("wrong", "partial") and outcome.mistake == mistake
