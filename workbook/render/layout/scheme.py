"""A key's marking scheme. The rules are given once, and an exercise takes a line only if its parts' points differ."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from itertools import groupby

from workbook.exercise.answer_types import Answer, part_marks
from workbook.exercise.paper import Exercise
from workbook.exercise.steps import Paragraph, listing, phrase
from workbook.frozen import replace
from workbook.render.layout.view import Problem, Prose
from workbook.render.phrasebook import Phrasebook


def marking_rules(exercises: Iterable[Exercise]) -> Paragraph:
    """Returns the rules that bear on these exercises."""
    rules = set()
    for parts in (exercise.solution.parts for exercise in exercises):
        rules |= {part_marks(part.type) for part in parts if not _is_lone(part.answer)}
        if sum(not part.model for part in parts) > 1:
            rules.add("carried")
    wanted = (phrase(f"marking.scheme.{rule}") for rule in ("entries", "ticks", "carried") if rule in rules)
    return Paragraph((phrase("marking.tolerance"), *wanted))


def with_scheme(problem: Problem, exercise: Exercise, book: Phrasebook) -> Problem:
    runs = [list(run) for _, run in groupby(zip(exercise.letters, exercise.part_points, strict=True), lambda p: p[1])]
    if len(runs) > 1:
        shares = (
            phrase("marking.scheme.run", count=len(run), first=run[0][0], last=run[-1][0], points=_shown(run[0][1]))
            for run in runs
        )
        line = book.line(phrase("marking.scheme.parts", parts=listing(shares, conjoined=False)))
        return replace(problem, remarks=(Prose(line), *problem.remarks))
    if len(runs[0]) > 1:
        each = book.line(phrase("marking.scheme.each", points=_shown(runs[0][0][1])))
        return replace(problem, points=problem.points + each)
    return problem


def _is_lone(answer: Answer) -> bool:
    """Whether it is a number, or a list of one, as a step in one variable is."""
    if isinstance(answer, list | tuple):
        return len(answer) == 1 and _is_lone(answer[0])
    return isinstance(answer, int | Fraction | Decimal)


def _shown(points: Fraction) -> str:
    return f"{float(points):g}" if 1000 % points.denominator == 0 else str(points)
