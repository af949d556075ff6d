"""Proofreads one document from top to bottom."""

import re
from collections import deque

from workbook.proofread.bookkeeping import enter
from workbook.proofread.chains import Decided, decide_chain
from workbook.proofread.claims import Differentiate, Fails, Setting, Silent
from workbook.proofread.cues import cue
from workbook.proofread.findings import Finding, Proofread, Unchecked
from workbook.proofread.ignores import ignored_spans, overlaps
from workbook.proofread.ledger import Ledger
from workbook.proofread.places import Places
from workbook.proofread.readers import NOTEBOOK_SUFFIX, read_expanded
from workbook.proofread.readers.macros import Surroundings
from workbook.proofread.readers.notebook import markdown_cells
from workbook.proofread.readers.prose import with_prose
from workbook.proofread.readers.reading import Reading
from workbook.proofread.statements import EQUALITIES, Statement, statements_of
from workbook.proofread.tables.checker import Tables, TableStart, with_tables

_LOOK_AHEAD = 3
_UNKNOWN_COMMAND = re.compile(r"\\(?!checkmark|qed|square|blacksquare|Box|forall|[bp]?mod$)[A-Za-z]+")
_LINE_OPENING = re.compile(r"^[\s*_#>•\-\d.]{0,12}", re.MULTILINE)


def proofread(
    text: str, suffix: str, differentiate: Differentiate | None = None, surroundings: Surroundings | None = None
) -> Proofread:
    """Checks a document whose lines end in newlines. `suffix`, such as ".tex", says how it is read."""
    cells: dict[int | None, str] = dict(markdown_cells(text).items()) if suffix == NOTEBOOK_SUFFIX else {None: text}
    reading, traced = read_expanded(cells.values(), suffix, surroundings or Surroundings())
    reading, places = with_prose(reading), Places(cells, traced)
    statements, ledger = with_tables(statements_of(reading), reading.text), Ledger(reading.text)
    breaks, ignored = _breaks(reading) if statements else deque(), traced.from_source(ignored_spans(places.source))
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    checked, tables = 0, Tables(reading.text, statements, ledger)
    for index, statement in enumerate(statements):
        while breaks and breaks[0][0] <= statement.region.start:
            position, is_section = breaks.popleft()
            ledger.begin_example(position) if is_section else ledger.pass_title(position)
        if isinstance(statement, TableStart):
            table = tables.check(index, statement.grid, ignored)
            findings += (places.finding(slip, slip.span[0]) for slip in table.slips)
            unchecked += (places.doubt(*doubt) for doubt in table.doubts)
            checked += table.checked
            continue
        if not statement.relations and len(statement.sides[0].tokens) > 8:
            continue
        upcoming = statements[index + 1 : index + 1 + _LOOK_AHEAD]
        setting = Setting(reading.text, statement, tables.read_sides(statement), ledger, upcoming, differentiate)
        decided = decide_chain(setting)
        region = statement.region
        is_ignored = bool(ignored) and overlaps(ignored, (region.opens, max(region.closes, statement.span[1])))
        if decided.slips and _is_qualified(statement, upcoming):
            doubted = Silent("a command that is not known follows it")
            decided = Decided([doubted if isinstance(link, Fails) else link for link in decided.outcomes], [])
        if not is_ignored:
            findings += (places.finding(slip, statement.span[0]) for slip in decided.slips)
        for place, outcome in enumerate(decided.outcomes):
            if statement.relations[place].text not in EQUALITIES:
                continue
            if outcome is not None and (is_ignored or isinstance(outcome, Silent)):
                reason = outcome.reason if isinstance(outcome, Silent) else "it is marked `workbook: ignore`"
                unchecked.append(places.unchecked(statement, place, reason))
            else:
                checked += outcome is not None
        enter(setting, decided.outcomes)
    return Proofread(tuple(findings), checked, tuple(unchecked))


def _is_qualified(statement: Statement, upcoming: list[Statement]) -> bool:
    """Whether a remark with an unknown command follows in the same formula. It could name a modulus, say."""
    if not upcoming or upcoming[0].region is not statement.region or upcoming[0].relations:
        return False
    remark = upcoming[0].sides[0]
    return any(_UNKNOWN_COMMAND.fullmatch(token.text) for token in remark.tokens) and remark.tree is None


def _breaks(reading: Reading) -> deque[tuple[int, bool]]:
    """Returns where each example begins, and whether that is certain."""
    openings = (found.end() for found in _LINE_OPENING.finditer(reading.text))
    examples = [position for position in openings if cue("new-example").match(reading.text, position)]
    certain = [(position, True) for position in (*reading.sections, *examples)]
    return deque(sorted([*certain, *((position, False) for position in reading.titles)]))
