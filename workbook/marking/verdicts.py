"""Marks one student's answers to one exercise, in order, so that each part can follow from their earlier ones."""

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from workbook.exercise.steps import Answer, phrase
from workbook.frozen import Frozen, replace
from workbook.marking.agreement import agrees, is_cut_short, numbers_of
from workbook.marking.cells import Reading, Unreadable, read_cell
from workbook.marking.formulas import differs_only_outside, has_edges, lacks_values
from workbook.marking.grid import Grid, grid_of, places_of, shaped_like
from workbook.marking.marks import Outcome
from workbook.marking.question import Earlier, Question
from workbook.marking.unworked import has_arithmetic, has_only_powers, has_operator, multiplied_out
from workbook.maths.expr import TRANSPOSE, Limit, Number, Series, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import SIGNIFICANT_DIGITS, places_to_show

# Digits that a student kept to themselves are looked for in this many earlier parts, and this near the answer.
_PARTS_BACK, _NEAR_UNITS = 8, 200


def mark_exercise(question: Question, cells: Sequence[str], printed: Sequence[str]) -> list[Outcome]:
    """`printed` has each part's answer as the key prints it."""
    outcomes: list[Outcome] = []
    so_far: Hashable = ()
    for part, cell in enumerate(cells):
        # A date is a kind of text of its own.
        if (so_far := (so_far, cell, type(cell), printed[part])) not in question.outcomes:
            question.outcomes[so_far] = _outcome(_Part(question, part, outcomes), cell, printed[part])
        outcomes.append(question.outcomes[so_far])
    return outcomes


def _outcome(part: "_Part", cell: str, printed: str) -> Outcome:
    try:
        return part.mark(cell, printed)
    except Unreadable as error:
        return Outcome("unreadable", phrase(f"marking.{error.reason}"))
    except Undecidable:
        return Outcome("unreadable", phrase("marking.no-value"))


class _Part(Frozen):
    question: Question
    index: int
    before: Sequence[Outcome]

    def mark(self, cell: str, printed: str) -> Outcome:
        question = self.question
        if not cell.strip(" \u200b\ufeff"):
            return Outcome("blank")
        # A spreadsheet's guard before a sign is no part of the answer.
        typed = cell.removeprefix("'")
        is_as_printed = typed == printed
        # The printed answer may be rounded, so it is read if a later part can go on from it.
        if typed == question.answers[self.index] or (is_as_printed and self.index == len(question.labels) - 1):
            return Outcome("right")
        key = question.key(self.index)
        try:
            reading = read_cell(cell, question.asked(self.index))
            outcome = self._judged(reading := self._with_known_names(reading, cell), key)
        except Unreadable:
            if not is_as_printed:
                raise
            return Outcome("right")
        if is_as_printed and outcome.verdict != "right":
            return Outcome("right")
        if outcome.verdict == "wrong" and reading.doubt:
            raise Unreadable(reading.doubt)
        if outcome.verdict == "wrong" and any(self._would_earn(rival, key) for rival in reading.rivals()):
            raise Unreadable("two-ways")
        if key.is_formula and self._turns_on_domain(reading.grid, key, outcome):
            raise Unreadable("domain")
        return outcome

    def _turns_on_domain(self, grid: Grid, key: Grid, outcome: Outcome) -> bool:
        """Whether the verdict depends on where the formula is meant to hold, which is for a person to say."""
        if not (
            grid.fits(key) and len(grid.trees) == len(key.trees) and any(map(has_edges, (*grid.trees, *key.trees)))
        ):
            return False
        if (function := self.question.function) is None:
            return False
        pairs = list(zip(grid.trees, key.trees, strict=True))
        if outcome.verdict == "right":
            return any(lacks_values(given, answer, function) for given, answer in pairs)
        return not outcome.note and all(differs_only_outside(given, answer, function) for given, answer in pairs)

    def _would_earn(self, grid: Grid, key: Grid) -> bool:
        with suppress(Undecidable, Unreadable):
            return self._judged(Reading(grid), key).verdict != "wrong"
        return False

    def _with_known_names(self, reading: Reading, cell: str) -> Reading:
        """Letters that the question never uses are prose, a unit or another notation: not for a machine to mark."""
        if not self._has_strange_names(reading.grid):
            return reading
        # Phones capitalise the first letter.
        lowered = read_cell(cell.lower(), replace(self.question.asked(self.index), unit=None))
        if self._has_strange_names(lowered.grid):
            raise Unreadable
        return lowered

    def _has_strange_names(self, grid: Grid) -> bool:
        if not (used := {name.text for tree in grid.trees for name in variables_of(tree)}):
            return False
        nodes = [node for tree in grid.trees for node in tree.walk()]
        indices = {node.index.text for node in nodes if isinstance(node, Series)}
        indices |= {node.variable.text for node in nodes if isinstance(node, Limit)}
        return not used <= self.question.names | indices | {TRANSPOSE.text}

    def _judged(self, reading: Reading, key: Grid) -> Outcome:
        question = self.question
        grid = multiplied_out(reading.grid, question.given_arrays)
        if has_operator(grid, key):
            return Outcome("wrong", phrase("marking.unworked"))
        if not (grid.is_formula or grid.is_words):
            # What has no value is for a person to see, even where its form would earn nothing.
            numbers_of(grid)
        if not reading.rearranged and has_arithmetic(grid) and not has_arithmetic(key):
            if has_only_powers(grid) and self._agrees(grid, [key]):
                raise Unreadable("power")
            return Outcome("wrong", phrase("marking.unworked"))
        # Among matrices a column is not a row, and a list stands for a column.
        is_turned = bool(question.given_arrays) and key.flat and not grid.flat and grid.shape[1] > 1
        if key.flat and 1 in grid.shape and len(grid.entries) == len(key.entries) - 1 and not grid.is_words:
            # Whoever forgets the intercept gives one weight too few, which is the same as an intercept of 0.
            return self._wrong(Grid(((Number("0"), *grid.entries),)), key, None)
        if is_turned or not grid.fits(key):
            return self._wrong(grid, key, None)
        if self._agrees(grid, [key]):
            return Outcome("right", grid=grid)
        usable = grid if grid.is_words == key.is_words and (key.is_formula or not grid.is_formula) else None
        if usable and not (key.is_formula or key.is_words) and question.carries:
            other = grid_of(question.model(self.index, question.modes[1]))
            if self._agrees(grid, [key, other]):
                return Outcome("right", grid=grid)
        if any(outcome.grid for outcome in self.before) and self._follows(grid, self._earlier(), None):
            if any(outcome.verdict in ("wrong", "carried") for outcome in self.before):
                return Outcome("carried", phrase("marking.carried"), grid=usable)
            # Going on from one's own rounded right answers is a mixture of the two rounding modes.
            return Outcome("right", grid=usable)
        return self._wrong(grid, key, usable)

    def _wrong(self, grid: Grid, key: Grid, usable: Grid | None) -> Outcome:
        places, keeps_small = self.question.places, self.question.keeps_small[self.index]
        if is_cut_short(grid, key, places, keeps_small=keeps_small):
            note, count = ("few-digits", SIGNIFICANT_DIGITS) if keeps_small else ("few-places", places)
            return Outcome("wrong", phrase(f"marking.{note}", count=count), grid=usable)
        earlier = self._earlier() if self.question.mistakes else []
        for mistake in self.question.mistakes:
            with suppress(Undecidable):
                if self._follows(grid, earlier, mistake):
                    return Outcome("wrong", phrase(f"mistakes.{mistake}"), mistake, usable)
        return Outcome("wrong", grid=usable)

    def _agrees(self, grid: Grid, answers: Sequence[Grid], slack: Sequence[Fraction] = ()) -> bool:
        question, part = self.question, self.index
        return agrees(
            grid, answers, question.places, lambda: question.scope(part), slack, keeps_small=question.keeps_small[part]
        )

    def _follows(self, grid: Grid, earlier: Earlier, mistake: str | None) -> bool:
        """Whether the method, with this mistake if any, leads from the student's earlier answers to `grid`."""
        question = self.question
        if mistake and any(answer is not None for answer in earlier) and not grid.is_words:
            # A mistake may first show in this part, though it was made all along. A word is too little to show it.
            starts = [earlier, [None] * self.index]
        else:
            starts = [earlier]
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

    def _earlier(self) -> list[Answer | None]:
        grids = (
            outcome.grid or (self.question.key(part) if outcome.verdict == "right" else None)
            for part, outcome in enumerate(self.before)
        )
        return [self._as_answer(part, grid) if grid else None for part, grid in enumerate(grids)]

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
