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

_MOST_IN_A_HEADING = 6


def marking_rules(exercises: Iterable[Exercise]) -> Paragraph:
    """Returns the rules that bear on these exercises."""
    rules = set()
    for parts in (exercise.solution.parts for exercise in exercises):
        rules |= {part_marks(part.type) for part in parts if not _is_lone(part.answer)}
        if sum(not part.model for part in parts) > 1:
            rules.add("carried")
    wanted = (phrase(f"marking.scheme.{rule}") for rule in ("entries", "ticks", "carried") if rule in rules)
    return Paragraph((phrase("marking.tolerance"), *wanted))


def with_each_part(problem: Problem, exercise: Exercise, book: Phrasebook) -> Problem:
    """Tells a student what unequal parts are worth: in the heading, where that has room."""
    if (line := _uneven_points(exercise, book)) and len(exercise.part_points) <= _MOST_IN_A_HEADING:
        added = " + ".join(map(written_points, exercise.part_points))
        return replace(problem, points=problem.points + book.line(phrase("marking.scheme.added", points=added)))
    return replace(problem, question=problem.question + line)


def _uneven_points(exercise: Exercise, book: Phrasebook) -> tuple[Prose, ...]:
    """Returns a line with each part's points, unless they are all the same."""
    runs = [list(run) for _, run in groupby(zip(exercise.letters, exercise.part_points, strict=True), lambda p: p[1])]
    shares = [
        phrase("marking.scheme.run", count=len(run), first=run[0][0], last=run[-1][0], points=written_points(run[0][1]))
        for run in runs
    ]
    if len(shares) == 1:
        return ()
    return (Prose(book.line(phrase("marking.scheme.parts", parts=listing(shares, conjoined=False)))),)


def with_scheme(problem: Problem, exercise: Exercise, book: Phrasebook) -> Problem:
    if uneven := _uneven_points(exercise, book):
        return replace(problem, remarks=uneven + problem.remarks)
    if len(exercise.part_points) > 1:
        each = book.line(phrase("marking.scheme.each", points=written_points(exercise.part_points[0])))
        return replace(problem, points=problem.points + each)
    return problem


def _is_lone(answer: Answer) -> bool:
    """Whether it is a number, or a list of one, as a step in one variable is."""
    if isinstance(answer, list | tuple):
        return len(answer) == 1 and _is_lone(answer[0])
    return isinstance(answer, int | Fraction | Decimal)


def written_points(points: Fraction) -> str:
    return f"{float(points):g}" if 1000 % points.denominator == 0 else str(points)
