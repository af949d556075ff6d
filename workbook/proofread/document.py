"""Proofreads one document from top to bottom."""

import re
from bisect import bisect_right
from collections import deque
from functools import cached_property

from workbook.proofread.bookkeeping import enter
from workbook.proofread.chains import decide_chain
from workbook.proofread.claims import Differentiate, Setting, Silent, Slip
from workbook.proofread.cues import cue
from workbook.proofread.findings import Finding, Proofread, Unchecked
from workbook.proofread.ignores import ignored_spans
from workbook.proofread.ledger import Ledger
from workbook.proofread.readers import read
from workbook.proofread.readers.prose import with_prose
from workbook.proofread.readers.reading import Reading
from workbook.proofread.statements import EQUALITIES, Statement, statements_of
from workbook.proofread.tables.checker import Tables, TableStart, with_tables

_LOOK_AHEAD = 3
_LONGEST_QUOTE = 80
_LINE_OPENING = re.compile(r"^[\s*_#>•\-\d.]{0,12}", re.MULTILINE)


def proofread(text: str, suffix: str, differentiate: Differentiate | None = None) -> Proofread:
    """Checks a document whose lines end in newlines. `suffix`, such as ".tex", says how it is read."""
    reading = with_prose(read(text, suffix))
    statements, ledger, lines = with_tables(statements_of(reading), reading.text), Ledger(text), _Lines(text)
    breaks, ignored = _breaks(reading) if statements else deque(), ignored_spans(text)
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    checked, tables = 0, Tables(reading.text, statements, ledger)
    for index, statement in enumerate(statements):
        while breaks and breaks[0][0] <= statement.region.start:
            position, is_section = breaks.popleft()
            ledger.begin_example(position) if is_section else ledger.pass_title(position)
        if isinstance(statement, TableStart):
            table = tables.check(index, statement.grid, ignored)
            findings += map(lines.finding, table.slips)
            unchecked += (Unchecked(*lines.place(at), heading, reason) for at, heading, reason in table.doubts)
            checked += table.checked
            continue
        if not statement.relations and len(statement.sides[0].tokens) > 8:
            continue
        upcoming = statements[index + 1 : index + 1 + _LOOK_AHEAD]
        setting = Setting(reading.text, statement, tables.read_sides(statement), ledger, upcoming, differentiate)
        decided = decide_chain(setting)
        region = statement.region
        is_ignored = any(start < max(region.closes, statement.span[1]) and region.opens < end for start, end in ignored)
        if not is_ignored:
            findings += map(lines.finding, decided.slips)
        for place, outcome in enumerate(decided.outcomes):
            if statement.relations[place].text not in EQUALITIES:
                continue
            if outcome is not None and (is_ignored or isinstance(outcome, Silent)):
                reason = outcome.reason if isinstance(outcome, Silent) else "it is marked `workbook: ignore`"
                unchecked.append(lines.unchecked(statement, place, reason))
            else:
                checked += outcome is not None
        enter(setting, decided.outcomes)
    return Proofread(tuple(findings), checked, tuple(unchecked))


def _breaks(reading: Reading) -> deque[tuple[int, bool]]:
    """Returns where each example begins, and whether that is certain."""
    openings = (found.end() for found in _LINE_OPENING.finditer(reading.text))
    examples = [position for position in openings if cue("new-example").match(reading.text, position)]
    certain = [(position, True) for position in (*reading.sections, *examples)]
    return deque(sorted([*certain, *((position, False) for position in reading.titles)]))


class _Lines:
    def __init__(self, text: str) -> None:
        self.text = text

    @cached_property
    def starts(self) -> list[int]:
        return [0, *(found.end() for found in re.finditer("\n", self.text)), len(self.text) + 1]

    def place(self, position: int) -> tuple[int, int]:
        line = bisect_right(self.starts, position)
        return line, position - self.starts[line - 1] + 1

    def finding(self, slip: Slip) -> Finding:
        line, column = self.place(slip.span[0])
        source = self.text[self.starts[line - 1] : self.starts[line] - 1]
        return Finding(
            line, column, slip.rule, self.text[slice(*slip.span)], slip.expected, slip.message, slip.cause, source
        )

    def unchecked(self, statement: Statement, place: int, reason: str) -> Unchecked:
        sign, (left, right) = statement.relations[place], statement.sides[place : place + 2]
        start = max(left.span[0] if left.tokens else sign.start, sign.start - _LONGEST_QUOTE)
        end = min(right.span[1] if right.tokens else sign.end, sign.end + _LONGEST_QUOTE)
        return Unchecked(*self.place(sign.start), " ".join(self.text[start:end].split()), reason)
