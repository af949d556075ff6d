"""Writes what the keys of all descents share: the end of the question, the steps, the tables and the parts."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from workbook.errors import InputError
from workbook.exercise.answer_types import AnswerType
from workbook.exercise.calculation import Result
from workbook.exercise.lines import Line
from workbook.exercise.precision import long_answer
from workbook.exercise.quantity import Quantity
from workbook.exercise.steps import Blank, Chain, Inline, Table, Unasked, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Dots, Expr, Name, point
from workbook.maths.failures import Undecidable
from workbook.maths.values import Scalar, Value, as_fraction, entries_of, is_exact, reals, vector
from workbook.topics.descent.calculation import WALK
from workbook.topics.descent.notation import FIRST_SHOWN, LAST_SHOWN, MOST_ASKED, Notation, asked_steps, shown_steps
from workbook.topics.descent.optimisers import DIRECTION, HESSIAN, INVERSE, SLOPE, SQUARES, VELOCITY
from workbook.topics.descent.step import COUNTED, GRADIENT, POINT, Batch, Descent, gradient_of
from workbook.topics.descent.walk import Walk

_CLOSEST_TO_A_TIE = Fraction(1, 10**90)


class WorkedStep(Frozen):
    """The results of one step. `stored` has the latest gradient of each sample that the step combines.

    `state` has the optimiser's lines.
    """

    number: int
    batch: Batch
    stored: Mapping[int, Result]
    gradient: Result
    point: Result
    state: Mapping[Name, Result]

    @property
    def visited(self) -> list[int]:
        """The samples' numbers, counted from 1."""
        return [sample + 1 for sample in self.batch]

    @property
    def results(self) -> list[Result]:
        return [*(self.stored[sample] for sample in self.batch), self.gradient, *self.state.values(), self.point]


class WriteUp:
    """`count` steps were taken. Those that are `asked` have a row in the table, and those `shown` have working.

    `losses` has the loss at each point, where the calculation has lines for that.
    """

    def __init__(
        self, descent: Descent, notation: Notation, working: Working, lines: WorkedLines, losses: Sequence[Result] = ()
    ) -> None:
        self._losses = losses
        self.descent, self.notation, self.working, self.lines = descent, notation, working, lines
        self.walk: Walk = lines[WALK].value
        self.count = len(self.walk.steps)
        self.shown = shown_steps(self.count)
        self.steps = {step.number: step for step in self._worked_steps()}
        self.asked = [self.steps[number] for number in asked_steps(self.count)]
        working.keeps_small = False
        for step in self.asked:
            for result in step.results:
                require_clear_rounding(result.computed, step.number, working.settings.decimals)

    def start(self) -> None:
        working, notation = self.working, self.notation
        if notation.symbol not in notation.coordinates:
            layout = working.notation(notation.symbol, "=", point(notation.coordinates))
            working.question.say("descent.layout", layout=layout)
        start = working.given(notation.point(0), vector(self.descent.start))
        working.question.say("descent.start", start=start, rate=working.given(notation.rate, self.descent.rate))

    def state_optimiser(self, gradient: Name) -> None:
        """Puts its rules into the question, since books differ on them. `gradient` names that of a step."""
        working, optimiser, notation = self.working, self.descent.optimiser, self.notation
        if not optimiser.name:
            return
        letters, symbol = {**notation.letters, SLOPE: gradient}, notation.symbol
        named = {"v": VELOCITY, "s": SQUARES, "t": COUNTED, "g": SLOPE, "hessian": HESSIAN}
        constants = listing(working.given(letters[name], value) for name, value in optimiser.constants)
        wording = "newton-single" if optimiser.name == "newton" and len(self.descent.start) == 1 else optimiser.name
        working.question.say(
            f"optimisers.use-{wording}", constants=constants, **{text: letters[name] for text, name in named.items()}
        )
        if SQUARES in dict(optimiser.rules) and len(self.descent.start) > 1:
            working.question.say("optimisers.by-entry")
        rules = [(letters[name], formula.substitute(letters)) for name, formula in optimiser.rules]
        rules.append((symbol, symbol - notation.rate * rules[-1][0]))
        stated = listing((working.notation(name, "←", formula) for name, formula in rules), conjoined=False)
        working.question.say("optimisers.rules", rules=stated)

    def ask(self) -> None:
        """Ends the question with what is wanted and how to round."""
        question, settings, symbol = self.working.question, self.working.settings, self.notation.symbol
        if len(self.asked) < self.count:
            question.say("descent.ask-some", point=symbol, first=FIRST_SHOWN, last=LAST_SHOWN)
        else:
            question.say("descent.ask", point=symbol, count=len(self.descent.batches))
        if self.count < len(self.descent.batches):
            question.say("descent.stop-early")
        rule = "carried-samples" if self.descent.combines and settings.rounding == "carried" else settings.rounding
        question.say(f"descent.round-{rule}", point=symbol, count=settings.decimals)
        if self.descent.optimiser.name and settings.rounding == "carried":
            question.say("optimisers.unrounded")

    def explain_rule(self, key: str, gradient: Expr) -> None:
        """`key` is the phrase for plain descent."""
        working, symbol = self.working, self.notation.symbol
        if name := self.descent.optimiser.name:
            working.steps.say(f"optimisers.how-{name}")
        else:
            rule = working.notation(symbol, "←", symbol - self.notation.rate * gradient)
            working.steps.say(key, gradient=gradient, rule=rule)

    def write_steps(self, write_gradient: Callable[[WorkedStep], None], type: AnswerType) -> None:
        """`write_gradient` writes a step's heading and its lines before the update. Each new point is a part."""
        steps = self.working.steps
        for number in self.shown:
            if number > 1 and number - 1 not in self.shown:
                reached = self.stated(self.steps[number - 1].point)
                steps.close()
                steps.say("descent.skipped", first=FIRST_SHOWN + 1, last=number - 1, point=reached)
            write_gradient(self.steps[number])
            for result in self.steps[number].state.values():
                steps.show(self.lines.chain(result, named=False))
            steps.show(self.lines.chain(self.steps[number].point))
        for step in self.asked:
            self.lines.state(f"path_{step.number}", self.stated(step.point), type)
        if self.count > MOST_ASKED:
            between = (step.after.point for step in self.walk.steps[FIRST_SHOWN:-LAST_SHOWN])
            answers = [[long_answer(entry, self.walk.noise) for entry in place] for place in between]
            self.working.unasked = Unasked(FIRST_SHOWN, answers, "path")

    def stated(self, result: Result, *, bare: bool = False) -> Chain:
        assert isinstance(result.lead, Name)
        self.working.adopt(result.lead, self.lines.quantity(result))
        return self.working.stated(result.lead, bare=bare)

    def tables(self, header: Sequence[Inline], opening: Callable[[WorkedStep], Sequence[Inline]], known: int) -> None:
        """Adds the summary to the key, and to the sheet the same table, blank after its first `known` columns.

        A row has the step's number, its `opening` cells, the gradient, the optimiser's state and the new point.
        `header` names the opening cells and the gradient.
        """
        working = self.working
        last = working.phrase("descent.point-column", point=self.notation.symbol)
        kept = [name for name in (VELOCITY, SQUARES, DIRECTION) if name in self.asked[0].state][:2]
        header = (working.phrase("descent.step-column"), *header, *(self.notation.letters[name] for name in kept), last)

        def values(step: WorkedStep) -> list[Chain]:
            results = (step.gradient, *(step.state[name] for name in kept), step.point)
            return [self.stated(result, bare=True) for result in results]

        filled: list[Sequence[Inline | None]] = [[step.number, *opening(step), *values(step)] for step in self.asked]
        blank: list[Sequence[Inline | Blank | None]] = [
            [*row[:known], *[None] * (len(row) - known - 1), Blank(f"path_{row[0]}")] for row in filled
        ]
        if len(filled) < self.count:
            filled.insert(FIRST_SHOWN, [Dots()] * len(header))
            blank.insert(FIRST_SHOWN, filled[FIRST_SHOWN])
        if self.heights:
            if not self._losses:
                working.steps.say("descent.first-height", height=self._height(0))
            cells = (replace(self._height(step.number), bare=True) for step in self.asked)
            rows = [[*row, cell] for row, cell in zip(filled, cells, strict=True)]
            working.steps.table([*header, self.notation.function(self.notation.symbol)], rows)
        else:
            working.steps.table(header, filled)
        working.aids.add(Table(header, tuple(map(tuple, blank)), len(self.descent.start)))

    @cached_property
    def heights(self) -> list[Scalar]:
        """The loss at the start and after each step of a run that is shown in full, if it can be worked out."""
        if len(self.shown) < self.count:
            return []
        for step in self.asked:
            self.stated(step.point)
        for loss in self._losses:
            self.stated(loss)
        try:
            values = [compute(self.height_at(number), self.working.scope.meanings) for number in range(self.count + 1)]
        except Undecidable:
            return []
        return [entry for value in values for entry in entries_of(value)]

    def height_at(self, number: int) -> Expr:
        return self._losses[number].lead if self._losses else self.notation.function(self.notation.point(number))

    def _height(self, number: int) -> Chain:
        if self._losses:
            return self.stated(self._losses[number])
        quantity = Quantity(self.heights[number], self.working.settings.decimals, keeps_small=False)
        return self.working.claim(self.height_at(number), quantity.link())

    def _worked_steps(self) -> Iterator[WorkedStep]:
        descent, latest = self.descent, dict[Name, Result]()
        names = (HESSIAN, INVERSE, *dict(descent.optimiser.rules))
        for result in self.lines.results:
            latest[(line := result.line).name] = result
            if line.name == POINT and isinstance(line, Line) and isinstance(line.answer, tuple):
                batch = descent.batches[index := line.answer[1]]
                samples = range(len(descent.objective.gradients)) if descent.stores else batch
                stored = {sample: latest[gradient_of(sample)] for sample in samples}
                gradient = latest[GRADIENT] if descent.combines else stored[batch[0]]
                state = {name: latest[name] for name in names if name in latest}
                yield WorkedStep(index + 1, batch, stored, gradient, result, state)


def require_clear_rounding(value: Value, number: int, places: int) -> None:
    """A run can close in on a tie such as 0.125 until no precision tells on which side of it a value is."""
    for entry in (entry for entry in entries_of(value) if not is_exact(entry)):
        if abs(as_fraction(entry) * 10**places % 1 - Fraction(1, 2)) < _CLOSEST_TO_A_TIE and abs(entry) < 10**12:
            raise InputError(
                f"step {number:,} gives a value too close to {reals().nstr(entry, 20)} to tell which "
                f"way it rounds. Set `decimals` to {places + 1}, or give fewer `steps`."
            )
