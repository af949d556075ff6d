"""Works a calculation as a student would write it down, with one known mistake made in one line."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.calculation import Result, Run, is_numeric
from workbook.exercise.lines import Found, Given, Line
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Chain, Phrase, Role, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Name, Power
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import FORGIVING_FROM, places_to_show
from workbook.maths.values import as_fraction, entries_of, is_exact

# A smaller gap, in units of the last place or as a share of the result, could be taken for rounding.
_TELLING_UNITS, _TELLING_SHARE = 2, Fraction(1, 50)


class Slip(Frozen):
    """`line` counts the numbered lines from 1."""

    line: int
    mistake: str


class SlipRun(Frozen):
    """The later lines go on from the wrong one. `places` are the slips that would show, or just the one that was made.

    `right` is what the wrong line should have been.
    """

    results: Sequence[Result]
    places: Sequence[Slip]
    right: Result | None


def run_with_slip(run: Run, mistakes: Sequence[str], decimals: int, slip: Slip | None) -> SlipRun:
    results, places, right, number = list[Result](), list[Slip](), None, 0
    for result in run:
        number += (is_counted := is_numbered(result))
        if number > limits.SLIP_LINES:
            raise InputError(f"the working has more than {limits.SLIP_LINES} lines to search. Set a shorter exercise.")
        wanted = mistakes if slip is None else [slip.mistake] * (slip.line == number)
        for mistake in wanted if is_counted else ():
            with suppress(Undecidable):
                if (wrong := run.mistaken(result.line, mistake)) and _stands_out(wrong, result, decimals):
                    places.append(Slip(number, mistake))
                    if slip:
                        right, result = result, _as_written_down(wrong, decimals)
                        run.replace(result.value)
        results.append(result)
    return SlipRun(results, places, right)


def is_numbered(result: Result) -> bool:
    """A result that was found by other means is a line of working only if it says what it is about."""
    line = result.line
    return not isinstance(line, Given) and line.numbered and (isinstance(line, Line) or line.about is not None)


def _stands_out(wrong: Result, right: Result, decimals: int) -> bool:
    if not is_numeric(right.computed):
        return bool(wrong.computed != right.computed)
    theirs, ours = (list(map(as_fraction, entries_of(one.computed))) for one in (wrong, right))
    keeps_small = decimals >= FORGIVING_FROM and not isinstance(right.line, Given) and right.line.keeps_small

    def shows(a: Fraction, b: Fraction) -> bool:
        places = places_to_show(b, decimals) if keeps_small else decimals
        return abs(a - b) > max(Fraction(_TELLING_UNITS, 10**places), _TELLING_SHARE * abs(b))

    return len(theirs) == len(ours) and any(map(shows, theirs, ours))


def _as_written_down(wrong: Result, decimals: int) -> Result:
    if not is_numeric(wrong.value) or all(map(is_exact, entries_of(wrong.value))):
        return wrong
    return replace(wrong, value=Quantity(wrong.computed, decimals).carried().value)


class NumberedLine(Frozen):
    """`shown` is the line as the student wrote it. Only the wrong line has a `right` one."""

    about: Phrase
    shown: Chain
    right: Chain | None = None


def numbered_lines(worked: SlipRun, working: Working) -> list[NumberedLine]:
    """`working` is one of the lines' own, since their letters may mean something else in the question."""
    lines, numbered = WorkedLines(working, worked.results), []
    for place, result in enumerate(worked.results):
        if not is_numbered(result):
            continue
        assert not isinstance(result.line, Given)
        about = result.line.about or phrase("find-the-slip.finding", what=result.lead)
        shown, right = _written(result, lines, working), None
        if result.mistake and worked.right:
            right = _written(worked.right, WorkedLines(working, [*worked.results[:place], worked.right]), working)
            shown = replace(shown, scope=right.scope, role=Role.SLIP)
        numbered.append(NumberedLine(about, shown, right))
    return numbered


def _written(result: Result, lines: WorkedLines, working: Working) -> Chain:
    line = result.line
    if isinstance(line, Found):
        sides = [result.value] if result.mistake or not line.sides else line.sides
        return replace(working.claim(result.lead, *(side for side in sides if side != result.lead)), scope=line.scope)
    # ‖x‖ is what it is, so only a name of the student's own, or its inverse, can go on from a wrong line.
    chain = lines.chain(result, named=False)
    own = {one.lead for one in lines.results if isinstance(one.line, Line) and isinstance(one.lead, Name)}
    is_own = result.lead in own or (isinstance(result.lead, Power) and result.lead.base in own)
    return chain if is_own else replace(chain, lead=line.name)
