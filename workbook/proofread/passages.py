"""Checks a passage, which is some of a document's sections, from top to bottom."""

from collections import deque
from itertools import islice
from typing import NamedTuple

from workbook.maths.expr import Span
from workbook.proofread.chains import Decided
from workbook.proofread.claims import Doubt, Holds, Tally, Undecided
from workbook.proofread.context import Context, Differentiate
from workbook.proofread.cues import Cues
from workbook.proofread.ignores import IGNORED, overlaps
from workbook.proofread.misreading import misreading
from workbook.proofread.names.evidence import weighed
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.names.recording import enter, note_mention
from workbook.proofread.names.roles import operation_of, read_sides
from workbook.proofread.names.scopes import Boundary, boundaries
from workbook.proofread.readers.prose import equations_in_prose
from workbook.proofread.readers.reading import Reading, Region
from workbook.proofread.readers.tables import Grid, find_grids
from workbook.proofread.rules.inequality import INEQUALITIES
from workbook.proofread.statements import Statement, statements_of
from workbook.proofread.subjects import with_meanings

_LOOK_BACK, _LOOK_AHEAD = 12, 3
_LONGEST_MENTION = 8
_MOST_CELLS = 2000


class Passage(NamedTuple):
    """Its places count from `offset` in the document. `redefined` are the operations that earlier text defines anew."""

    reading: Reading
    offset: int
    ignored: list[Span]
    redefined: frozenset[str] = frozenset()


class _TableStart(Statement):
    """Holds a table's place among the statements."""

    def __init__(self, grid: Grid) -> None:
        start, end = grid.span
        super().__init__(Region(start, start, end, end, display=True), [], [])
        self.grid = grid


def judge_passage(passage: Passage, differentiate: Differentiate | None) -> Tally:
    reading, text = passage.reading, passage.reading.text
    regions = sorted([*reading.regions, *equations_in_prose(reading)], key=lambda region: region.opens)
    statements = statements_of(text, regions)
    starts = [_TableStart(grid) for grid in find_grids(text) if len(grid.rows) * len(grid.rows[0]) <= _MOST_CELLS]
    ledger, cues = Ledger(text, passage.redefined), Cues(text)
    judged, tables = Tally(), None
    if starts:
        from workbook.proofread.tables.checker import TableChecker

        statements = sorted([*starts, *statements], key=lambda statement: statement.region.start)
        tables = TableChecker(text, statements, ledger)
    breaks = boundaries(reading, statements[-1].region.start if statements else 0)
    earlier: deque[Context] = deque(maxlen=_LOOK_BACK)
    for index, statement in enumerate(statements):
        while breaks and breaks[0].position <= statement.region.start:
            _cross(breaks.popleft(), ledger)
        if tables and isinstance(statement, _TableStart):
            table = tables.check(index, statement.grid, passage.ignored)
            judged.slips += table.slips
            judged.doubts += table.doubts
            judged.checked += table.checked
        elif statement.relations or len(statement.sides[0].tokens) <= _LONGEST_MENTION:
            upcoming = statements[index + 1 : index + 1 + _LOOK_AHEAD]
            if section := next((found for found in islice(breaks, _LOOK_BACK) if found.kind == "section"), None):
                upcoming = [later for later in upcoming if later.region.start < section.position]
            trees = tables.read_sides(statement) if tables else read_sides(statement, ledger)
            while earlier and earlier[0].position < ledger.began:
                earlier.popleft()
            trees = with_meanings(trees, statement, ledger)
            context = Context(cues, statement, trees, ledger, earlier, upcoming, differentiate)
            if statement.relations:
                context, decided, names = weighed(context)
                if decided.slips and (doubt := misreading(context, decided.slips, statements[max(0, index - 1)])):
                    decided = decided.doubted(doubt)
                _add_to(judged, context, decided, passage.ignored)
                judged.rests_on |= dict.fromkeys(decided.slips, names)
                enter(context, decided.outcomes)
                context.held = [isinstance(outcome, Holds) for outcome in decided.outcomes]
            else:
                note_mention(trees[0], ledger)
            earlier.append(context)
    # The contexts and this list hold one another, so the whole passage would wait for the garbage collector.
    earlier.clear()
    judged.redefined = ledger.redefined
    return judged


def _cross(boundary: Boundary, ledger: Ledger) -> None:
    match boundary.kind:
        case "section":
            ledger.begin_example(boundary.position)
        case "title":
            ledger.pass_title(boundary.position)
        case "end":
            ledger.close(boundary.since, boundary.position)
        case "return":
            ledger.reopen(boundary.since)


def _add_to(judged: Tally, context: Context, decided: Decided, ignored: list[Span]) -> None:
    statement, region = context.statement, context.statement.region
    is_ignored = bool(ignored) and overlaps(ignored, (region.opens, max(region.closes, statement.span[1])))
    if decided.slips and not is_ignored:
        judged.slips += ((slip, statement.span[0]) for slip in decided.slips)
        judged.faulted.update(operation_of(node) for tree in context.trees if tree for node in tree.walk())
    for place, (sign, outcome) in enumerate(zip(statement.relations, decided.outcomes, strict=True)):
        if outcome is None or sign.text in INEQUALITIES:
            continue
        if isinstance(outcome, Holds) and outcome.assuming:
            outcome = Undecided(f"it holds only {outcome.assuming}")
        if is_ignored or isinstance(outcome, Undecided):
            left, right = statement.sides[place].tokens or [sign], statement.sides[place + 1].tokens or [sign]
            reason = outcome.reason if isinstance(outcome, Undecided) else IGNORED
            judged.doubts.append(Doubt(sign.span, (left[0].start, right[-1].end), reason))
        else:
            judged.checked += 1
