"""Joins lines into paragraphs, chains and tables, and keeps the box that each part of them came from."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from workbook.checking.converters.pdf.pieces import Line, Piece
from workbook.checking.converters.pdf.signs import OPERATORS
from workbook.checking.converters.translation import UNREADABLE, Translation
from workbook.frozen import replace
from workbook.proofread.findings import Box, Finding

_NOWHERE = (0.0, 0.0, 0.0, 0.0)
# How many lines a footer, a header and the line after them may come to.
_PAGE_TURN = 4


class Flow(Translation):
    """Takes pages in order, and holds the last one back, since the next may show that a formula was cut short."""

    def __init__(self) -> None:
        super().__init__()
        self._starts, self._boxes = array("L"), array("f")
        self._held: list[Piece] = []
        self._page = 0
        # The last formula that claimed something, with the number of lines since.
        self._claim: Piece | None = None
        self._since = 0

    def page(self, number: int, lines: list[Line]) -> None:
        pieces = list(self._joined(lines))
        self.finish()
        self._held, self._page = pieces, number

    def finish(self) -> None:
        if self._held:
            self.at(place=f"page {self._page}", page=self._page)
        texts: list[str] = []
        length = self.length
        for piece in self._held:
            is_display = any(r"\\ &" in text for text, _ in piece.parts)
            opening, closing = ("$$&", "$$") if is_display else (r"\(", r"\)")
            for text, box in (
                [(opening, _NOWHERE), *piece.parts, (closing, _NOWHERE)] if piece.is_maths else piece.parts
            ):
                self._starts.append(length + len(text) - len(text.lstrip()))
                self._boxes.extend(box)
                texts.append(text)
                length += len(text)
        self.add("".join(texts))
        self._held = []

    def placed(self, finding: Finding) -> Finding:
        assert finding.spot
        start = finding.spot.start
        fault = self._boxes_of(start, start + len(finding.written))
        start -= finding.column - 1
        return replace(finding, boxes=fault, context=self._boxes_of(start, start + len(finding.source)) + fault)

    def _boxes_of(self, start: int, end: int) -> tuple[Box, ...]:
        indices = range(max(0, bisect_right(self._starts, start) - 1), bisect_left(self._starts, end))
        boxes = [
            (self._boxes[4 * i], self._boxes[4 * i + 1], self._boxes[4 * i + 2], self._boxes[4 * i + 3])
            for i in indices
        ]
        return tuple(box for box in boxes if box != _NOWHERE)

    def _joined(self, lines: list[Line]) -> Iterator[Piece]:
        before: Line | None = None
        tail: Piece | None = None
        index = 0
        while index < len(lines):
            if table := _table(lines, index):
                yield from _as_table(table)
                index, before, tail = index + len(table), None, None
                continue
            line = lines[index]
            index += 1
            pieces = [piece for cell in line.cells for piece in (_plain("; "), *cell)][1:]
            head, is_near = pieces[0], bool(before and _follows(before, line))
            is_open = bool(before and (before.cells[-1][-1].closes or (tail and tail.closes)))
            is_continued = bool(head.opens or is_open)
            if before and tail and is_near and not is_continued and _may_wrap(before, tail, head, lines):
                _cut_after(tail, "+")
                _cut_before(head)
            for cell in line.cells[1:]:
                if cell[0].opens:
                    _cut_before(cell[0])
            if tail and is_near and tail.is_maths and head.is_maths and (is_continued or _is_stack(before, line)):
                tail.parts += [(_joint(tail, head), _NOWHERE), *head.parts]
                tail.has_relation, tail.closes = tail.has_relation or head.has_relation, head.closes
                pieces[0] = tail
                yield from pieces[1:]
            elif tail and is_near and is_continued and not tail.is_maths and not head.is_maths:
                yield from (_plain(" "), *pieces)
            else:
                if is_continued:
                    self._cut(head, is_open=is_open)
                yield _plain(_break(before if is_near else None, line))
                yield from pieces
                yield _plain("\n" * line.is_title)
            claims = [piece for piece in pieces if piece.has_relation]
            self._claim, self._since = (claims[-1], 0) if claims else (self._claim, self._since + 1)
            before, tail = line, _tail(line, pieces)

    def _cut(self, head: Piece, *, is_open: bool) -> None:
        """Spoils both ends of a formula whose lines could not be joined."""
        if head.opens and self._claim and self._since < _PAGE_TURN:
            _cut_after(self._claim, "+" if head.opens in OPERATORS else "=")
        if head.opens or is_open:
            _cut_before(head)


def _plain(text: str) -> Piece:
    return Piece([(text, _NOWHERE)], is_maths=False)


def _unreadable(piece: Piece) -> str:
    return UNREADABLE if piece.is_maths else rf"\({UNREADABLE}\)"


def _cut_before(piece: Piece) -> None:
    piece.parts.insert(0, (_unreadable(piece) + (" " if piece.opens else " + "), _NOWHERE))


def _cut_after(piece: Piece, sign: str) -> None:
    piece.parts.append((f" {sign} {_unreadable(piece)}", _NOWHERE))


def _may_wrap(before: Line, tail: Piece, head: Piece, lines: list[Line]) -> bool:
    """Whether a formula ends at the right margin, so that the one which starts the next line may be its rest."""
    if not (tail.is_maths and head.is_maths and len(before.cells) == 1):
        return False
    left, _, right, _ = before.box
    prose = (line for line in lines if not line.cells[0][0].is_maths and line.box[0] < right and left < line.box[2])
    margin = max((line.box[2] for line in prose), default=0)
    return right - left > 20 * before.size and abs(margin - right) < 2 * before.size


def _joint(tail: Piece, head: Piece) -> str:
    if head.opens:
        return r" \\ &\quad " if head.opens in OPERATORS else r" \\ &"
    return " " if tail.closes else r" \\ "


def _follows(before: Line, line: Line) -> bool:
    """A line in other print is a label, a note or a title."""
    is_alike = 0.8 < before.size / line.size < 1.25
    return is_alike and -0.5 * line.size < before.box[1] - line.box[3] < 2.2 * line.size


def _is_stack(before: Line | None, line: Line) -> bool:
    """Whether two lines are each one formula, as the rows of one display are."""
    return bool(before and all(len(one.cells) == 1 and len(one.cells[0]) == 1 for one in (before, line)))


def _tail(line: Line, pieces: list[Piece]) -> Piece | None:
    """Returns what the next line may go on from. A number or a remark may stand after it, but no second formula."""
    cells = [cell for cell in line.cells if any(piece.has_relation for piece in cell)] or line.cells[:1]
    if len(cells) > 1 and not all(cell[-1].is_maths is False for cell in cells[1:]):
        return None
    last = cells[0][-1]
    return pieces[0] if last is line.cells[0][0] else last


def _break(before: Line | None, line: Line) -> str:
    if line.is_title:
        return "\n\n# "
    return "\n" if before and before.box[1] - line.box[3] < 0.9 * line.size else "\n\n"


def _table(lines: list[Line], start: int) -> list[Line]:
    """Returns the lines from `start` on whose cells stand in the same columns, if they are enough for a table."""

    def edges(line: Line) -> list[tuple[float, float]]:
        return [(cell[0].parts[0][1][0], cell[-1].parts[-1][1][2]) for cell in line.cells]

    head, end = edges(lines[start]), start + 1
    while len(head) > 1 and end < len(lines) and _follows(lines[end - 1], lines[end]):
        row = edges(lines[end])
        pairs = [*zip(head, row[1:], strict=False), *zip(row, head[1:], strict=False)]
        if len(row) != len(head) or any(one[1] > other[0] for one, other in pairs):
            break
        if any(cell[0].opens or cell[-1].closes or cell[0].has_relation for cell in lines[end].cells):
            break
        end += 1
    return lines[start:end] if end - start > 1 and (end - start) * len(head) > 5 else []


def _as_table(lines: list[Line]) -> Iterator[Piece]:
    yield _plain("\n\n")
    for line in lines:
        for cell in line.cells:
            yield from (_plain("| "), *cell, _plain(" "))
        yield _plain("|\n" + ("|---" * len(line.cells) + "|\n") * (line is lines[0]))
