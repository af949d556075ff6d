"""What the practice page's templates and script are given. The script only compares numbers with ranges."""

from collections.abc import Iterator, Sequence

from workbook.exercise.steps import Chain, Part
from workbook.frozen import Frozen
from workbook.render.layout.view import Aligned, Line, Piece, Prose
from workbook.render.quiz.view import Gap, Menu, Numeric, Ticks

# For each of a part's gaps, the least and greatest number of each range that it takes.
Ranges = Sequence[Sequence[tuple[float, float]]]
_FEW_STEPS = 6


class Field(Frozen):
    """A part. With no `rows` the student marks it alone. Its working starts at the step `start`."""

    label: str
    prompt: Line
    start: int
    is_open: bool
    rows: tuple[tuple[Gap, ...], ...] = ()
    right: Ranges = ()
    notes: tuple[tuple[Line, Ranges], ...] = ()


def ranges_of(gap: Gap) -> list[tuple[float, float]]:
    """Returns what a gap takes: its mistakes, if it has any. Chosen options count as the bits of one number."""
    if isinstance(gap, Numeric):
        windows = map(gap.as_typed, [mistake.window for mistake in gap.mistakes] or gap.right)
        # Rounding to a float keeps the order of numbers, so a typed decimal at the very edge still counts.
        return [(float(one.centre - one.tolerance), float(one.centre + one.tolerance)) for one in windows]
    assert isinstance(gap, Menu | Ticks)
    bits = sum(2**place for place in (gap.right if isinstance(gap, Ticks) else [gap.right]))
    return [(bits, bits)]


def steps_of(working: Sequence[Piece]) -> Iterator[list[Piece]]:
    """Yields each piece of the working with the sentences that lead up to it."""
    # A lone calculation would give the answer away, so the sentence before it is a hint of its own.
    if len(working) == 2 and isinstance(first := working[0], Prose) and len(first.line.runs) > 1:
        yield [first]
        working = working[1:]
    step = []
    for place, piece in enumerate(working, 1):
        step.append(piece)
        if place == len(working) or not (isinstance(piece, Prose) and piece.leads):
            yield step
            step = []


def opens_by_rows(steps: Sequence[Sequence[Piece]]) -> list[bool]:
    """Whether a hint opens just a row of each step. Many like calculations in a long working open together."""
    return [len(steps) <= _FEW_STEPS or len(_chains(step)) == 1 for step in steps]


def starts_of(parts: Sequence[Part], steps: Sequence[Sequence[Piece]]) -> list[int]:
    """Returns for each part how many steps can be passed over once the parts before it are right."""
    ends = [_end_of(part.statement, steps) if isinstance(part.statement, Chain) else 0 for part in parts]
    return [
        max((end for end in ends[:place] if end < (own or len(steps))), default=0) for place, own in enumerate(ends)
    ]


def _end_of(statement: Chain, steps: Sequence[Sequence[Piece]]) -> int:
    """Returns how many whole steps lead up to a result, or 0 if the working never states it under its name."""
    found = (
        (chain.sides[-1] != statement.sides[-1], place + (chain is chains[-1]))
        for place, chains in enumerate(map(_chains, steps))
        for chain in chains
        if chain.lead == statement.lead
    )
    return min(found, default=(True, 0))[1]


def _chains(step: Sequence[Piece]) -> list[Chain]:
    return [one.chain for one in step[-1].content] if isinstance(step[-1], Aligned) else []
