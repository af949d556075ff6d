"""Lays chains out as aligned rows that keep within the margins."""

from collections.abc import Sequence

from workbook.exercise.steps import Chain
from workbook.maths.expr import Expr
from workbook.maths.notation.latex import RELATIONS, to_latex
from workbook.render.layout.chinese import closes, words
from workbook.render.layout.formulas import break_into_rows, shown
from workbook.render.layout.view import Aligned, Line, Meaning, Reasoned, Row, Run, Text
from workbook.render.layout.widths import LINE_WIDTH, depth, latex_width, line_width
from workbook.render.phrasebook import Phrasebook, joined

_WIDEST_LEAD = 0.36 * LINE_WIDTH
# A side this short, such as a result, follows on the row before it.
_SHORT_SIDE = 7.0
# What a relation takes before a side, or an indent before a side's later rows.
_OPENING = 1.4
_REASON_GAP = 2.0
_MATRIX_ROWS_ON_A_PAGE = 30


def lay_out_chains(chains: Sequence[Chain], book: Phrasebook) -> list[Aligned]:
    """Returns one block for all the chains, or one for each if the single block would have to shrink."""
    content = [_reasoned(chain, book) for chain in chains]
    block = _aligned(content, tuple(chains))
    if len(chains) == len(chains[0].links) == 1 and len(block.rows) > 1:
        # A definition breaks better at its relation than inside its side, where a first row could pass for the whole.
        return [min(_aligned(content, tuple(chains), widest_lead=0), block, key=lambda one: len(one.rows))]
    if block.oversized and len(chains) > 1:
        return [_aligned([_reasoned(chain, book)], (chain,)) for chain in chains]
    return [block]


def lay_out_formula(tree: Expr) -> Aligned:
    return _aligned([Reasoned(Chain(tree, ()), ())], tree)


def _reasoned(chain: Chain, book: Phrasebook) -> Reasoned:
    visible = shown(chain)
    return Reasoned(visible, tuple(book.line(link.reason) if link.reason else Line() for link in visible.links))


def _aligned(content: list[Reasoned], meaning: Meaning, widest_lead: float = _WIDEST_LEAD) -> Aligned:
    leads = [to_latex(item.chain.lead) for item in content]
    widths = [latex_width(lead) for item, lead in zip(content, leads, strict=True) if item.chain.links]
    room = LINE_WIDTH - max((width for width in widths if width <= widest_lead), default=0)
    rows = [row for item, lead in zip(content, leads, strict=True) for row in _rows(item, lead, room, widest_lead)]
    tall = any(depth(row.left + row.right) > _MATRIX_ROWS_ON_A_PAGE for row in rows)
    oversized = tall or any(latex_width(row.right) > room + 0.5 for row in rows)
    return Aligned(tuple(_with_reasons_placed(rows, room)), tuple(content), meaning, oversized, tall)


def _rows(item: Reasoned, lead: str, room: float, widest_lead: float) -> list[Row]:
    chain = item.chain
    sides = [_side(RELATIONS[link.relation], link.side, room) for link in chain.links]
    one_row = " ".join(part for side in sides for part in side)
    rows: list[Row] = []
    if not sides or latex_width(lead) > widest_lead:
        rows = [Row("", part) for part in _side("", chain.lead, room)]
        lead = ""
    if sides and not any(item.reasons) and all(len(side) == 1 for side in sides):
        if len(rows) == 1 and latex_width(whole := f"{rows[0].right} {one_row}") <= room:
            return [Row("", whole)]
        if latex_width(one_row) <= room:
            return [*rows, Row(lead, one_row)]
    for parts, reason in zip(sides, item.reasons, strict=True):
        if rows and not reason and _follows_on(rows[-1], parts, room):
            rows[-1] = Row(rows[-1].left, f"{rows[-1].right} {parts[0]}")
            continue
        rows += [Row("" if index else lead, part) for index, part in enumerate(parts)]
        rows[-1] = Row(rows[-1].left, rows[-1].right, reason)
        lead = ""
    return rows


def _side(relation: str, tree: Expr, room: float) -> list[str]:
    first, *rest = break_into_rows(tree, room - _OPENING)
    return [f"{relation} {first}".lstrip(), *(rf"\quad {part}" for part in rest)]


def _follows_on(row: Row, parts: list[str], room: float) -> bool:
    width = latex_width(parts[0])
    return len(parts) == 1 and not row.reason and width <= min(_SHORT_SIDE, room - latex_width(row.right))


def _with_reasons_placed(rows: list[Row], room: float) -> list[Row]:
    """Keeps reasons in a column of their own if all fit there, and else puts each under its row."""
    widest = max(line_width(row.reason) for row in rows)
    if not widest or max(latex_width(row.right) for row in rows) + _REASON_GAP + widest <= room:
        return rows
    placed = []
    for row in rows:
        placed.append(Row(row.left, row.right))
        placed += [Row("", "", line) for line in _wrapped(row.reason, room - _REASON_GAP)]
    return placed


def _wrapped(line: Line, room: float) -> list[Line]:
    lines: list[list[Run]] = []
    used = room
    for run in line.runs:
        for word in [Text(text) for text in words(run.text)] if isinstance(run, Text) else [run]:
            width = line_width(Line((word,)))
            if not lines or (used + width > room and not (isinstance(word, Text) and closes(word.text))):
                lines.append([])
                used = 0
            lines[-1].append(word)
            used += width
    return [joined(runs) for runs in lines]
