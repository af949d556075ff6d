"""Marks one student's answers to one exercise, in order, so that each part can follow from their earlier ones."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from workbook.answers.grid import Grid, grid_of, numbers_of, places_of, shaped_like
from workbook.answers.handler import Asked, Handler, Reading, Unreadable
from workbook.answers.marking.agreement import is_cut_short
from workbook.exercise.steps import Answer, phrase
from workbook.frozen import Frozen, replace
from workbook.marking.guesses import is_guess
from workbook.marking.marks import Outcome
from workbook.marking.question import Earlier, Question
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import SIGNIFICANT_DIGITS, places_to_show

# Digits that a student kept to themselves are looked for in this many earlier parts, and this near the answer.
_PARTS_BACK, _NEAR_UNITS = 8, 200
_EARNING = ("right", "carried")


def mark_exercise(question: Question, cells: Sequence[str], printed: Sequence[str]) -> list[Outcome]:
    """Returns each cell's outcome. `printed` has each part's answer as the key prints it."""
    outcomes: list[Outcome] = []
    so_far: Hashable = ()
    for part, cell in enumerate(cells):
        # A date is a kind of text of its own.
        if (so_far := (so_far, cell, type(cell), printed[part])) not in question.outcomes:
            question.outcomes[so_far] = _unless_repeated(
                question, outcomes, _outcome(question, outcomes, cell, printed[part])
            )
        outcomes.append(question.outcomes[so_far])
    return outcomes


def _unless_repeated(question: Question, before: Sequence[Outcome], outcome: Outcome) -> Outcome:
    """One eigenvector does not earn two parts that ask for independent ones."""
    index = len(before)
    if outcome.verdict not in _EARNING or not question.depends_on_others(index):
        return outcome
    handler = question.handler(index)
    earlier = (
        one.grid or question.key(part)
        for part, one in enumerate(before)
        if one.verdict in _EARNING and question.handler(part).type == handler.type
    )
    if handler.repeats(grid := outcome.grid or question.key(index), earlier, question.asked(index)):
        return Outcome("wrong", phrase("marking.repeated"), grid=grid)
    return outcome


def _outcome(question: Question, before: Sequence[Outcome], cell: str, printed: str) -> Outcome:
    index = len(before)
    if not cell.strip(" \u200b\ufeff"):
        return Outcome("blank")
    if question.is_open(index):
        return Outcome("open")
    # A spreadsheet's guard before a sign is no part of the answer.
    typed = cell.removeprefix("'")
    is_as_printed = typed == printed
    # The printed answer may be rounded, so it is read if a later part can go on from it.
    if typed == question.answers[index] or (is_as_printed and index == len(question.labels) - 1):
        return Outcome("right")
    try:
        outcome = _Part(question, index, before, question.handler(index), question.asked(index)).mark(cell)
    except Unreadable as error:
        outcome = Outcome("unreadable", phrase(f"marking.{error.reason}"))
    except Undecidable:
        outcome = Outcome("unreadable", phrase("marking.no-value"))
    except (ArithmeticError, AssertionError, AttributeError, LookupError, RecursionError, TypeError, ValueError):
        # A fault that one student's text brings out must not cost the class its marks.
        outcome = Outcome("unreadable", phrase("marking.failed"))
    return Outcome("right") if is_as_printed and outcome.verdict != "right" else outcome


class _Part(Frozen):
    question: Question
    index: int
    before: Sequence[Outcome]
    handler: Handler[Any]
    asked: Asked

    def mark(self, cell: str) -> Outcome:
        outcome = self._judged(reading := self.handler.read(cell, self.asked))
        if outcome.verdict == "wrong" and reading.doubt:
            raise Unreadable(reading.doubt)
        if outcome.verdict == "wrong" and any(self._would_earn(rival, outcome) for rival in reading.rivals()):
            raise Unreadable("two-ways")
        is_right = outcome.verdict == "right"
        if not outcome.note and self.handler.turns_on_domain(reading.grid, self.asked.key, is_right=is_right):
            raise Unreadable("domain")
        return self._with_part_marks(outcome)

    def _with_part_marks(self, outcome: Outcome) -> Outcome:
        if outcome.verdict == "wrong" and outcome.grid and self.question.gives_part_marks(self.index):
            with suppress(Undecidable):
                return self._by_entries(outcome, outcome.grid)
        return outcome

    def _by_entries(self, wrong: Outcome, grid: Grid) -> Outcome:
        question, key, earlier = self.question, self.asked.key, self._earlier()
        if is_guess(grid, question.given, filter(None, self._earlier_grids())):
            return wrong
        rounds = question.carries and not (key.is_formula or key.is_words)
        keys = [key, grid_of(question.model(self.index, question.modes[1]))] if rounds else [key]
        share = carried_share = self.handler.share(grid, keys, self.asked)
        if any(outcome.grid for outcome in self.before) and (own := question.reworked(self.index, earlier, "exact")):
            rounded = question.reworked(self.index, earlier, "carried") if rounds else None
            has_slack = own.fits(grid) and not (own.is_formula or own.is_words)
            slack = self._slack(own, earlier, None) if has_slack else ()
            carried_share = max(share, self.handler.share(grid, [own, rounded or own], self.asked, slack))
        if not 0 < carried_share < 1:
            return wrong
        if not self._has_erred:
            share = carried_share
        note = wrong.note or phrase("marking.partly-carried" if carried_share > share else "marking.partly")
        return replace(wrong, verdict="partial", note=note, share=share, carried_share=carried_share)

    @property
    def _has_erred(self) -> bool:
        return any(outcome.verdict in ("wrong", "partial", "carried") for outcome in self.before)

    def _would_earn(self, rival: Grid, wrong: Outcome) -> bool:
        """Part marks count too, where the response as it was read can have none."""
        with suppress(Undecidable, Unreadable):
            outcome = self._judged(Reading(rival))
            return (outcome if wrong.grid else self._with_part_marks(outcome)).verdict != "wrong"
        return False

    def _judged(self, reading: Reading) -> Outcome:
        question, key = self.question, self.asked.key
        if (grid := self.handler.worked_out(reading, self.asked)) is None:
            return Outcome("wrong", phrase("marking.unworked"))
        if not self.handler.fits(grid, key):
            return self._wrong(self.handler.completed(grid, key), None)
        if self._agrees(grid, [key]):
            return Outcome("right", grid=grid)
        usable = grid if grid.is_words == key.is_words and (key.is_formula or not grid.is_formula) else None
        if usable and not (key.is_formula or key.is_words) and question.carries:
            other = grid_of(question.model(self.index, question.modes[1]))
            if self._agrees(grid, [key, other]):
                return Outcome("right", grid=grid)
        if any(outcome.grid for outcome in self.before) and self._follows(grid, self._earlier(), None):
            if self._has_erred:
                return Outcome("carried", phrase("marking.carried"), grid=usable)
            # Going on from one's own rounded right answers is a mixture of the two rounding modes.
            return Outcome("right", grid=usable)
        return self._wrong(grid, usable)

    def _wrong(self, grid: Grid, usable: Grid | None) -> Outcome:
        if is_cut_short(grid, asked := self.asked):
            note, count = ("few-digits", SIGNIFICANT_DIGITS) if asked.keeps_small else ("few-places", asked.places)
            return Outcome("wrong", phrase(f"marking.{note}", count=count), grid=usable)
        earlier = self._earlier() if self.question.mistakes else []
        for mistake in self.question.mistakes:
            with suppress(Undecidable):
                if self._follows(grid, earlier, mistake):
                    return Outcome("wrong", self.question.mistakes[mistake], mistake, usable)
        return Outcome("wrong", grid=usable)

    def _agrees(self, grid: Grid, answers: Sequence[Grid], slack: Sequence[Fraction] = ()) -> bool:
        return self.handler.agrees(grid, answers, self.asked, slack)

    def _follows(self, grid: Grid, earlier: Earlier, mistake: str | None) -> bool:
        """Whether the method, with this mistake if any, leads from the student's earlier answers to `grid`."""
        question = self.question
        starts = [earlier]
        if mistake and any(answer is not None for answer in earlier) and not grid.is_words:
            # A mistake may first show in this part, though it was made all along. A word is too little to show it.
            starts.append([None] * self.index)
        for start in starts:
            if (exact := question.reworked(self.index, start, "exact", mistake)) is None:
                continue
            if self._agrees(grid, [exact]):
                return True
            if self._is_near(grid, exact):
                carried = question.reworked(self.index, start, "carried", mistake) if question.carries else None
                slack = self._slack(exact, earlier, mistake) if start is earlier else ()
                if self._agrees(grid, [exact, carried or exact], slack):
                    return True
        return False

    def _is_near(self, grid: Grid, answer: Grid) -> bool:
        """Whether rounding alone could explain the gap."""
        if not grid.fits(answer) or any(one.is_words or one.is_formula for one in (grid, answer)):
            return False
        share = Fraction(_NEAR_UNITS, 10**self.question.places)
        return all(abs(a - b) <= share * max(1, abs(b)) for a, b in zip(*map(numbers_of, (grid, answer)), strict=True))

    def _earlier_grids(self) -> Iterator[Grid | None]:
        for part, outcome in enumerate(self.before):
            yield outcome.grid or (self.question.key(part) if outcome.verdict == "right" else None)

    def _earlier(self) -> list[Answer | None]:
        return [self._as_answer(part, grid) if grid else None for part, grid in enumerate(self._earlier_grids())]

    def _as_answer(self, part: int, grid: Grid) -> Answer:
        return shaped_like(self.question.model(part, self.question.modes[0]), iter(grid.entries))

    def _slack(self, centre: Grid, earlier: Earlier, mistake: str | None) -> list[Fraction]:
        """Returns how far each entry can move if the student went on with more digits than they wrote down."""
        values = numbers_of(centre)
        slack = [Fraction()] * len(values)
        for part, nudged in self._nudged():
            start = [*earlier[:part], self._as_answer(part, nudged), *earlier[part + 1 :]]
            moved = self.question.reworked(self.index, start, "exact", mistake)
            if moved and moved.fits(centre) and not moved.is_words:
                slack = [so_far + abs(a - b) for so_far, a, b in zip(slack, numbers_of(moved), values, strict=True)]
        return slack

    def _nudged(self) -> Iterator[tuple[int, Grid]]:
        """Yields each recent answer with one rounded entry moved by half of its last place."""
        for part in range(max(0, self.index - _PARTS_BACK), self.index):
            if (grid := self.before[part].grid) is None or grid.is_words or grid.is_formula:
                continue
            values = numbers_of(grid)
            for place, entry in enumerate(grid.entries):
                if written := places_of(entry):
                    # A spreadsheet drops trailing zeros, so a short decimal still stands for the places asked for.
                    asked = self.question.places
                    asked = places_to_show(values[place], asked) if self.question.keeps_small[part] else asked
                    half = Fraction(1, 2 * 10 ** max(written, asked))
                    yield part, replace(grid, rows=((*values[:place], values[place] + half, *values[place + 1 :]),))
