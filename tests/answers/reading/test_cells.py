import tomllib
from pathlib import Path

import pytest

from workbook.marking.verdicts import mark_exercise

CASES = tomllib.loads(Path(__file__).with_name("typed.toml").read_text(encoding="utf-8"))["case"]
ALLOWED = {
    "right": {"right"},
    "wrong": {"wrong"},
    "not-wrong": {"right", "unreadable"},
    "not-right": {"wrong", "partial", "unreadable"},
    "partial": {"partial"},
}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["exercise"][:60])
def test_what_students_type_gets_its_verdict(question_of, case):
    question, part = question_of(case["exercise"]), case.get("part", 0)
    missed = []
    for wanted, allowed in ALLOWED.items():
        for text in case.get(wanted, []):
            verdict = mark_exercise(question, [*question.answers[:part], text], [""] * (part + 1))[part].verdict
            if verdict not in allowed:
                missed.append((text, wanted, verdict))
    assert not missed
