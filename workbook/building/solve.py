"""Works one exercise, outside any paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbook.building.drawing.variants import draw_variants
from workbook.building.exercises import work_exercise
from workbook.building.gate import gate
from workbook.building.spec.entry import read_entry, take_keys
from workbook.building.spec.load import Options
from workbook.building.stored.answers_file import exercise_record, to_json
from workbook.collector import collecting_rarely
from workbook.errors import InputError
from workbook.exercise.own_pictures import with_pictures
from workbook.exercise.paper import Exercise
from workbook.exercise.readers import one_of
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer
from workbook.render.documents import write_solution


@dataclass(frozen=True, slots=True, repr=False)
class Solved:
    """A verified solution. It prints as Unicode text, and displays as typeset maths in Jupyter."""

    exercise: Exercise
    language: str

    @property
    def given(self) -> Mapping[str, object]:
        """Every value of the question, drawn ones included, under the spec's keys."""
        return self.exercise.given

    @property
    def answers(self) -> dict[str, Any]:
        """The answers by name: exact numbers, formulas as trees, and lists of them."""
        return {name: _in_lists(answer) for name, answer in self.exercise.solution.answers.items()}

    def render(self, form: str = "text") -> str:
        """Returns the solution as text, md, tex or json."""
        chosen: Any = one_of("text", "md", "tex", "json")(form)
        if chosen == "json":
            return to_json(exercise_record(self.exercise))
        written = write_solution(self.exercise, chosen, self.language)
        if chosen != "text":
            gate(written, chosen)
        return written.text

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"<Solved {self.exercise.kind}: {exercise_record(self.exercise)['answers']}>"

    def _repr_markdown_(self) -> str:
        written = write_solution(self.exercise, "md", self.language, embed=True)
        gate(written, "md")
        return written.text


@collecting_rarely()
def solve(kind: str, /, **keys: object) -> Solved:
    """Works one exercise from a spec's keys, such as `solve("derivative", f="sin 2x")`.

    What is left out is drawn, as for the first variant of a build with the same `seed`, which here is 0 by default.
    `lang` sets the language. Raises InputError or VerificationError.
    """
    options = take_keys(Options(), {name: keys.pop(name) for name in ("seed", "lang") if name in keys})
    if "count" in keys:
        raise InputError("`count` is for a spec. To get another exercise here, give another `seed`.")
    if "kind" in keys:
        raise InputError("the kind comes first, without `kind=`.")
    keys = with_pictures(keys, Path())
    entry = read_entry({"kind": kind} | {name: value for name, value in keys.items() if value is not None}, Settings())
    [[complete]] = draw_variants([entry], 1, options.seed or 0).variants
    exercise = work_exercise(entry, complete, 1)
    # Terminal text cannot be read back, so the Markdown, whose brackets the same code decides, answers for it.
    gate(write_solution(exercise, "md", options.lang), "md")
    return Solved(exercise, options.lang)


def _in_lists(answer: Answer) -> object:
    is_list = isinstance(answer, Sequence) and not isinstance(answer, str)
    return [_in_lists(item) for item in answer] if is_list else answer  # type: ignore[union-attr]
