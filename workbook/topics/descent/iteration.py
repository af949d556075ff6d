"""Writes up what all descents share: the steps shown, the update, the tables, the parts and how the run ends."""

from collections.abc import Callable, Collection, Sequence

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.answer_types import AnswerType
from workbook.exercise.steps import Chain, Inline, Link, Table, Unasked
from workbook.exercise.weights import free_name
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Dots, Expr, Name, as_expr, point
from workbook.maths.values import Scalar, entries_of, vector
from workbook.topics.descent.run import Run
from workbook.topics.descent.step import Step

_MOST_SHOWN, _FIRST_SHOWN, _LAST_SHOWN = 12, 3, 2
_MOST_ASKED = 100
_RATE_LETTERS = ("eta", "alpha", "gamma", "rho")
LARGEST = as_expr(10) ** limits.DESCENT_EXPONENT


def shown_steps(count: int) -> list[int]:
    """Returns the numbers of the steps that are written out."""
    return list(range(1, count + 1)) if count <= _MOST_SHOWN else _ends(count)


def asked_steps(count: int) -> list[int]:
    """Returns the numbers of the steps that have a blank. Nobody fills one in for each step of a very long run."""
    return list(range(1, count + 1)) if count <= _MOST_ASKED else _ends(count)


def _ends(count: int) -> list[int]:
    return [*range(1, _FIRST_SHOWN + 1), *range(count - _LAST_SHOWN + 1, count + 1)]


def rate_name(working: Working, taken: Collection[Name]) -> Name:
    wanted = working.settings.rate_symbol
    if wanted and wanted == working.settings.weight_symbol:
        raise InputError("`rate_symbol` and `weight_symbol` are the same letter. Change one of them.")
    return free_name(wanted, _RATE_LETTERS, taken)


class Iteration(Frozen):
    """`symbol` names the moving point, whose entries are `coordinates`. `count` steps were taken."""

    working: Working
    symbol: Name
    coordinates: tuple[Name, ...]
    rate: Name
    count: int

    @property
    def shown(self) -> list[int]:
        return shown_steps(self.count)

    @property
    def asked(self) -> list[int]:
        return asked_steps(self.count)

    def point(self, number: int) -> Name:
        """Returns w₃, or w⁽³⁾ where a subscript would be taken for a coordinate's."""
        plain = len(self.coordinates) == 1 and self.symbol.sub is None
        return self.symbol.at(number) if plain else self.symbol.numbered(number)

    def entries(self, number: int) -> list[Name]:
        if len(self.coordinates) == 1:
            return [self.point(number)]
        # The step's number would take the place of a coordinate's own upper index.
        is_taken = any(name.upper for name in self.coordinates)
        names = map(self.symbol.at, range(1, len(self.coordinates) + 1)) if is_taken else self.coordinates
        return [name.numbered(number) for name in names]

    def start(self, values: Sequence[Scalar]) -> Chain:
        for name, value in zip(self.entries(0), values, strict=True):
            self.working.given(name, value)
        return self.working.given(self.point(0), vector(values))

    def ask(self, asked: int, *, combines: bool = False) -> None:
        """Ends the question with what is wanted and how to round. A step that `combines` has several gradients."""
        question, settings = self.working.question, self.working.settings
        if len(self.asked) < self.count:
            question.say("descent.ask-some", point=self.symbol, first=_FIRST_SHOWN, last=_LAST_SHOWN)
        else:
            question.say("descent.ask", point=self.symbol, count=asked)
        if self.count < asked:
            question.say("descent.stop-early")
        rule = "carried-samples" if combines and settings.rounding == "carried" else settings.rounding
        question.say(f"descent.round-{rule}", point=self.symbol, count=settings.decimals)

    def resume(self, number: int, run: Run) -> None:
        """Takes the run up again, if the step before this one was left out."""
        if number == 1 or number - 1 in self.shown:
            return
        name = self.point(number - 1)
        self.working.hold(name, vector(run.steps[number - 2].point.computed), carry=True)
        self._split(number - 1)
        self.working.steps.close()
        self.working.steps.say(
            "descent.skipped", first=_FIRST_SHOWN + 1, last=number - 1, point=self.working.stated(name)
        )

    def update(self, number: int, gradient: Name, values: Sequence[Scalar]) -> None:
        """Shows the move against the gradient."""
        formula = self.point(number - 1) - self.rate * gradient
        self.working.steps.show(self.working.let(self.point(number), formula, vector(values), carry=True))
        self._split(number)

    def pass_over(self, number: int, gradient: Name, step: Step) -> None:
        """Takes a step that has a row in the table but no working."""
        self.working.hold(gradient, vector(step.gradient.computed), carry=True)
        self.working.hold(self.point(number), vector(step.point.computed), carry=True)

    def part(self, number: int, run: Run, type: AnswerType) -> None:
        """Makes a part of the point that a step has just reached, and keeps the answers of any unasked after it."""
        name = self.point(number)
        answer = run.answer(run.steps[number - 1].point.kept)
        self.working.part(f"path_{number}", name, self.working.stated(name), answer, type)
        if number == _FIRST_SHOWN and self.count > _MOST_ASKED:
            between = run.steps[_FIRST_SHOWN:-_LAST_SHOWN]
            self.working.unasked = Unasked(_FIRST_SHOWN, [run.answer(step.point.kept) for step in between], "path")

    def rule(self, gradient: Expr) -> Chain:
        return self.working.notation(self.symbol, "←", self.symbol - self.rate * gradient)

    def cell(self, name: Name) -> Chain:
        return self.working.stated(name, bare=True)

    def tables(self, header: Sequence[Inline], rows: Sequence[Sequence[Inline]], known: int) -> None:
        """Adds the summary to the key, and to the sheet the same table, blank after its first `known` columns."""
        filled: list[Sequence[Inline | None]] = list(rows)
        blank: list[Sequence[Inline | None]] = [[*row[:known], *[None] * (len(row) - known)] for row in rows]
        if len(rows) < self.count:
            for table in filled, blank:
                table.insert(_FIRST_SHOWN, [Dots()] * len(header))
        self.working.steps.table(header, filled)
        self.working.aids.add(Table(tuple(header), tuple(map(tuple, blank)), len(self.coordinates)))

    def rise(self, function: Callable[..., Expr]) -> Chain:
        """Returns `f(w₃) > f(w₀)`."""
        return self.working.claim(function(self.point(self.count)), Link(">", function(self.point(0))))

    def back_after_two(self) -> Chain:
        """Returns `w₃ = w₁`."""
        return self.working.claim(self.point(self.count), self.point(self.count - 2))

    def unrounded(self, values: Sequence[Scalar]) -> None:
        """Remarks on where the run ends when nothing is rounded, if that is elsewhere."""
        name, working = self.point(self.count), self.working
        if entries_of(working.quantity(name).value) != list(values):
            working.hold(name, vector(values))
            working.remarks.say("descent.unrounded", point=working.exactly(name))

    def layout(self) -> Chain:
        """Returns `w = (x, y)`."""
        return self.working.notation(self.symbol, "=", point(self.coordinates))

    def _split(self, number: int) -> None:
        whole = self.working.quantity(self.point(number))
        for name, value in zip(self.entries(number), entries_of(whole.value), strict=True):
            self.working.adopt(name, replace(whole, value=value))
