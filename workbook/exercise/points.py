"""What each part is worth when the instructor does not say: whole points that follow the arithmetic in the key."""

from fractions import Fraction
from itertools import pairwise

from workbook.exercise.answer_types import OpenAnswer
from workbook.exercise.steps import Chain, Role, Solution
from workbook.frozen import replace
from workbook.maths.expr import Call, Expr, Matrix, Name, Power, Product, Quotient, Sum

_OPERATIONS_FOR_A_POINT, _MOST_FOR_A_PART = 8, 10


def default_points(solution: Solution, like: tuple[Fraction, ...] | None = None) -> tuple[Fraction, ...]:
    """An open part has a point for each line of its rubric. `like` is what the class's other papers have."""
    if like is not None:
        return like if len(like) == len(solution.parts) else with_total(solution, sum(like, Fraction()))
    earned = (min(round(work / _OPERATIONS_FOR_A_POINT), _MOST_FOR_A_PART) for work in _work_by_part(solution))
    return tuple(
        Fraction(max(1, len(part.type.rubric) if isinstance(part.type, OpenAnswer) else points))
        for part, points in zip(solution.parts, earned, strict=True)
    )


def with_total(solution: Solution, total: Fraction) -> tuple[Fraction, ...]:
    """Scales the default points to a total. They stay whole wherever that leaves each part a point."""
    own = default_points(solution)
    if total.denominator != 1 or total < len(own):
        return tuple(total * points / sum(own) for points in own)
    shares = [1] * len(own)
    for _ in range(int(total) - len(own)):
        shares[max(range(len(own)), key=lambda index: own[index] / (2 * shares[index] + 1))] += 1
    return tuple(map(Fraction, shares))


def _work_by_part(solution: Solution) -> list[float]:
    """A line counts for the first part that is stated at or after it. One that no line states shares with the next."""
    if any(chain.role is Role.SLIP for chain in solution.chains()):
        # The key goes on from the slip, so its length would tell where that is.
        return [2.0 * _OPERATIONS_FOR_A_POINT] * len(solution.parts)
    parts, chains = solution.parts, replace(solution, question=(), aids=(), parts=(), remarks=()).chains()
    # A ranking such as g₁ > g₂ states neither.
    chains = [chain for chain in chains if not all(isinstance(side, Name) for side in chain.sides)]
    last_line = {chain.lead: place for place, chain in enumerate(chains)}
    ends = [last_line.get(part.statement.lead) if isinstance(part.statement, Chain) else None for part in parts]
    due = [next((end for end in ends[index:] if end is not None), len(chains)) for index in range(len(parts))]
    work = [0.0] * len(parts)
    for place, chain in enumerate(chains):
        soonest = min((end for end in due if end >= place), default=None)
        owners = [index for index, end in enumerate(due) if end == soonest]
        for index in owners:
            work[index] += max(map(_operations, chain.sides)) / len(owners)
    # A key sets up an iteration's first step in full and may tabulate the rest, though they too must be worked.
    stems, first = [part.name.rstrip("0123456789") for part in parts], 0
    for index, (before, stem) in enumerate(pairwise(stems), 1):
        first = first if stem == before else index
        work[index] = max(work[index], work[first] / 2)
    return work


def _operations(tree: Expr) -> float:
    """Counts the signs of arithmetic or, as a stage of row reduction shows none, half of a matrix's entries."""
    signs = sum(
        len(node.children) - 1 if isinstance(node, Sum | Product) else isinstance(node, Quotient | Power | Call)
        for node in tree.walk()
    )
    return max(signs, sum(len(node.children) for node in tree.walk() if isinstance(node, Matrix)) / 2)
