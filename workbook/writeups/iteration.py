"""Writes up what all descents share: the steps shown, the update, the tables, the parts and how the run ends."""

from collections.abc import Callable, Collection, Iterable, Sequence

from workbook import limits
from workbook.expr import Dots, Expr, Name, as_expr, point
from workbook.frozen import Frozen, replace
from workbook.methods.descent_run import Run
from workbook.steps import Chain, Inline, Link, Unasked
from workbook.values import Scalar, entries_of, vector
from workbook.working.record import Working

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


def free_name(wanted: Name | None, letters: Iterable[str], taken: Collection[Name]) -> Name:
    """Returns the first choice whose letter is not in use."""
    used = {name.text for name in taken}
    choices = [*([wanted] if wanted else []), *map(Name, letters), *map(Name, "abchpqrsuvzABCFGHPQRSUVZ")]
    return next(name for name in choices if name.text not in used)


def rate_name(working: Working, taken: Collection[Name]) -> Name:
    return free_name(working.settings.rate_symbol, _RATE_LETTERS, taken)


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

    def point(self, number: int) -> Name:
        """Returns w₃, or w⁽³⁾ where a subscript would be taken for a coordinate's."""
        plain = len(self.coordinates) == 1 and self.symbol.sub is None
        return self.symbol.at(number) if plain else self.symbol.numbered(number)

    def entries(self, number: int) -> list[Name]:
        if len(self.coordinates) == 1:
            return [self.point(number)]
        return [name.numbered(number) for name in self.coordinates]

    def start(self, values: Sequence[Scalar]) -> Chain:
        for name, value in zip(self.entries(0), values, strict=True):
            self.working.given(name, value)
        return self.working.given(self.point(0), vector(values))

    def ask(self, asked: int) -> None:
        """Ends the question with what is wanted and how to round."""
        question, settings = self.working.question, self.working.settings
        if len(asked_steps(self.count)) < self.count:
            question.say("descent.ask-some", point=self.symbol, first=_FIRST_SHOWN, last=_LAST_SHOWN)
        else:
            question.say("descent.ask", point=self.symbol, count=asked)
        if self.count < asked:
            question.say("descent.stop-early")
        question.say(f"descent.round-{settings.rounding}", point=self.symbol, count=settings.decimals)

    def resume(self, number: int, values: Sequence[Scalar]) -> bool:
        """Takes the run up again if the step before this one was left out, and returns whether it was."""
        if number == 1 or number - 1 in self.shown:
            return False
        name = self.point(number - 1)
        self.working.hold(name, vector(values))
        self._split(number - 1)
        self.working.steps.close()
        self.working.steps.say(
            "descent.skipped", first=_FIRST_SHOWN + 1, last=number - 1, point=self.working.stated(name)
        )
        return True

    def update(self, number: int, gradient: Name, values: Sequence[Scalar]) -> None:
        """Shows the move against the gradient."""
        formula = self.point(number - 1) - self.rate * gradient
        self.working.steps.show(self.working.let(self.point(number), formula, vector(values), carry=True))
        self._split(number)

    def parts(self, run: Run) -> None:
        """Makes a part of each point that is asked for, once the steps that are shown have been written."""
        for number in asked_steps(self.count):
            name, result = self.point(number), run.steps[number - 1].point
            if number not in self.shown:
                self.working.hold(name, vector(result.computed), carry=True)
            self.working.part(name, self.working.stated(name), run.answer(result.kept))
        if self.count > _MOST_ASKED:
            between = run.steps[_FIRST_SHOWN:-_LAST_SHOWN]
            self.working.unasked = Unasked(_FIRST_SHOWN, [run.answer(step.point.kept) for step in between])

    def rule(self, gradient: Expr) -> Chain:
        return self.working.notation(self.symbol, "←", self.symbol - self.rate * gradient)

    def cell(self, name: Name) -> Chain:
        return self.working.stated(name, bare=True)

    def tables(
        self, header: Sequence[Inline], known: Callable[[int], Sequence[Inline]], found: Sequence[Sequence[Inline]]
    ) -> None:
        """Adds to the key a row for each step shown, and to the sheet one for each step asked.

        A step's row starts with what is `known`. The rest is blank on the sheet, and `found` in the key.
        """
        filled = [[*known(number), *cells] for number, cells in zip(self.shown, found, strict=True)]
        blank = [[*known(number), *[None] * len(found[0])] for number in asked_steps(self.count)]
        for passage, rows in (self.working.steps, filled), (self.working.aids, blank):
            gap = [[Dots()] * len(header)] if len(rows) < self.count else []
            passage.table(header, [*rows[:_FIRST_SHOWN], *gap, *rows[_FIRST_SHOWN:]])

    def rise(self, function: Callable[..., Expr]) -> Chain:
        """Returns `f(w₃) > f(w₀)`."""
        return self.working.claim(function(self.point(self.count)), Link(">", function(self.point(0))))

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
