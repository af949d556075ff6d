"""The practice page and `grade` agree, on every kind in the catalogue."""

import json
from decimal import Decimal

import pytest

import workbook
from workbook.answers import handler_of
from workbook.answers.quiz.gaps import Gaps
from workbook.building.exercises import work_exercise
from workbook.building.on_screen import posed_parts
from workbook.building.planning import Request, make_plan
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.exercise.attempts import Attempt
from workbook.marking.question import Question
from workbook.marking.verdicts import mark_exercise
from workbook.maths.rounding import as_printed
from workbook.render.phrasebook import phrasebook
from workbook.render.text.plain_words import worded
from workbook.topics import find_kind, kind_names

VARIANTS = 2
# Fills each part in, presses Check, and returns whether all of it is right and what is said of it.
TRY = """([form, tries]) => tries.map(([part, typed]) => {
  const field = document.forms[form].querySelectorAll(".field")[part], inputs = [...field.querySelectorAll("input")];
  field.querySelectorAll(".gap").forEach((gap, place) => {
    for (const input of gap.querySelectorAll("input")) {
      if (input.type === "text") input.value = typed[place];
      else input.checked = typed[place].includes(input.value);
    }
  });
  document.forms[form].elements.check.click();
  return [inputs.every((input) => input.ariaInvalid === "false"), field.querySelector(".said").textContent];
})"""


def spec_of(name, folder):
    """The kind's example, and then a draw of all its keys if it can have one."""
    path, example = folder / "spec.toml", f'[[exercise]]\nkind = "{name}"\n{find_kind(name).example}\n'
    path.write_text(f'figures = false\n{example}[[exercise]]\nkind = "{name}"\n', encoding="utf-8")
    try:
        make_plan(Request(path, {}))
    except workbook.InputError:
        path.write_text(f"figures = false\n{example}", encoding="utf-8")
    return path


def typed_for(answer, part, gaps):
    """What a student with this answer enters, rounded as the page asks. None if it does not fit the boxes."""
    grid = handler_of(part.type).in_gaps(answer)
    if not gaps.numeric:
        words = [
            str(entry).split(", ") if part.type.__struct_config__.tag == "ticks" else [entry] for entry in grid.entries
        ]
        return [[phrasebook("en").wordings.get(f"words.{word}", word) for word in chosen] for chosen in words]
    if (rows := gaps._typed(grid)) is None:
        return None
    values = zip((value for row in rows for value in row), gaps.numeric, strict=True)
    rounded = (as_printed(value, gap.places) * 10**gap.power for value, gap in values)
    return [str(Decimal(value.numerator) / value.denominator) for value in rounded]


def marked_by_grade(task, number, folder):
    """Yields a part's index, what is entered and what `grade` says, for the key's answers and each mistake's."""
    entry, keys = task.entry, task.keys
    exercise = work_exercise(entry, keys, number)
    question = Question(json.loads(to_json(exercise_record(exercise))), folder, "test")
    parts = exercise.solution.parts
    for index, posed in enumerate(posed_parts(exercise, entry, keys, phrasebook("en"))):
        if (part := parts[index]).model or not isinstance(posed.gaps, Gaps):
            continue
        mistaken = (
            entry.kind.rework(keys, Attempt(index, earlier, entry.settings, mistake))
            for earlier in ([one.answer for one in parts[:index]], [None] * index)
            for mistake in question.mistakes
        )
        write = handler_of(part.type).write
        for cell, answer in {write(one): one for one in (part.answer, *mistaken) if one is not None}.items():
            if (typed := typed_for(answer, part, posed.gaps)) is not None:
                yield index, typed, mark_exercise(question, [*question.answers[:index], cell], [""] * (index + 1))[-1]


@pytest.mark.parametrize("name", kind_names())
def test_the_page_and_grade_agree_on_the_key_and_on_each_known_mistake(name, tmp_path, open_page):
    spec, asked = spec_of(name, tmp_path), {"variants": VARIANTS, "seed": 1}
    workbook.build(spec, tmp_path / "out", formats="practice", **asked)
    page, plan = open_page(tmp_path / "out" / "practice.html"), make_plan(Request(spec, asked))
    verdicts = set()
    for form, tasks in enumerate(zip(*(variant.tasks for variant in plan.variants), strict=True)):
        for turn, task in enumerate({repr(task.keys): task for task in tasks}.values()):
            if turn:
                page.locator("[name=another]").nth(form).dispatch_event("click")
                page.wait_for_function("form => document.forms[form].contains(document.activeElement)", arg=form)
            cases = list(marked_by_grade(task, form + 1, tmp_path))
            marks = page.evaluate(TRY, [form, [case[:2] for case in cases]])
            for (_, typed, outcome), (is_right, said) in zip(cases, marks, strict=True):
                assert is_right == (outcome.verdict == "right"), (task.keys, typed)
                assert not outcome.mistake or worded(outcome.note, "en") in said, (task.keys, typed)
                verdicts.add(outcome.verdict)
    assert "right" in verdicts or page.get_by_text("You mark this one yourself").count()
