"""Hides a slip in the kinds that are not yet calculations."""

from functools import cache
from typing import Any

from workbook.exercise.answer_types import type_of
from workbook.exercise.settings import Settings
from workbook.exercise.slips import NumberedLine, Slip
from workbook.exercise.steps import Role
from workbook.exercise.working import Working
from workbook.topics import find_kind
from workbook.topics.slips import trail_scripts
from workbook.topics.slips.trail import Trail

_SCRIPTS = {"regression-descent": "regression"}


def hidden(given: Any, settings: Settings, slip: Slip | None) -> tuple[list[Slip], list[NumberedLine], Any, Any]:
    kind = find_kind(given.of)
    trail = Trail(Working(given.of, settings), kind.mistakes, slip)
    script = getattr(trail_scripts, _SCRIPTS.get(given.of, given.of.replace("-", "_")))
    script(trail, given, cache(lambda: [part.prompt for part in kind.unverified(given, settings).parts]))
    lines = [
        NumberedLine(one.about, one.shown, one.right if one.shown.role is Role.SLIP else None) for one in trail.lines
    ]
    answer = trail.lines[slip.line - 1].answer if slip and trail.places else 0
    variables = [given.variable] if hasattr(given, "variable") else getattr(given, "variables", ())
    form = type_of(answer, variables, getattr(given, "f", None))
    return trail.places, lines, answer, form
