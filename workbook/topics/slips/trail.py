"""Records a calculation line by line. One line may be made wrong, and those after it go on from the wrong result."""

from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction

from workbook import limits
from workbook.errors import InputError
from workbook.exercise.slips import Slip
from workbook.exercise.steps import Answer, Chain, Link, Phrase, Role
from workbook.exercise.working import Working
from workbook.frozen import Frozen, replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name
from workbook.maths.rounding import significant
from workbook.maths.values import Array, Scalar, Value, as_fraction, entries_of, is_exact

# A smaller gap, in units of the last place, could be taken for rounding.
_TELLING_UNITS = 2
_TELLING_SHARE = Fraction(1, 50)


class Line(Frozen):
    """`right` is the line as it should be, given those before it, and `answer` is its result."""

    about: Phrase
    shown: Chain
    right: Chain
    answer: Answer


def _never(mistake: str) -> None:
    return None


class Trail:
    """With no `slip` every line is right, and `places` collects where each of `mistakes` would show."""

    def __init__(self, working: Working, mistakes: tuple[str, ...], slip: Slip | None = None) -> None:
        self.working, self._mistakes, self._slip = working, mistakes, slip
        self.lines: list[Line] = []
        self.places: list[Slip] = []

    def let(
        self,
        about: Phrase,
        lead: Expr,
        formula: Expr,
        operands: Mapping[Name, Value] | None = None,
        *,
        wrong: Callable[[str], Value | None] = _never,
        carry: bool = False,
    ) -> Value:
        """Adds `lead = the formula's numbers = result`, and returns the value to go on with.

        `wrong` gives the line's result under a mistake, or None.
        """
        working, name = self.working, Name("result")
        scope = working.scope
        for operand, value in (operands or {}).items():
            working.hold(operand, value)
        exact = compute(formula, working.scope.meanings)
        chain = working.let(name, formula, exact, carry=carry, named=False)
        # The operands' letters are not printed, so they must not hide what the question means by them.
        chain = replace(chain, lead=lead, scope=scope.extended({lead: exact}) if isinstance(lead, Name) else scope)
        kept = working.quantity(name).value
        line = Line(about, chain, chain, _as_answer(kept))
        for mistake in self._wanted():
            if (other := wrong(mistake)) is None or not self._stands_out(other, exact):
                continue
            if self._take(mistake):
                kept = working.hold(name, other, carry=carry or not _is_exact(other)).value
                quantity = working.quantity(name)
                is_exact_as_written = quantity.is_short and not quantity.rounded
                result = Link("=", quantity.operand()) if is_exact_as_written else Link("≈", quantity.result())
                line = replace(line, shown=replace(chain, lead=chain.links[0].side, links=(result,), role=Role.SLIP))
        working.scope = scope
        self._add(line)
        return kept

    def _wanted(self) -> tuple[str, ...]:
        if self._slip is None:
            return self._mistakes
        return (self._slip.mistake,) if self._slip.line == len(self.lines) + 1 else ()

    def _take(self, mistake: str) -> bool:
        self.places.append(Slip(len(self.lines) + 1, mistake))
        return self._slip is not None

    def _stands_out(self, wrong: Value, right: Value) -> bool:
        least = Fraction(_TELLING_UNITS, 10**self.working.settings.decimals)
        pairs = zip(*(map(as_fraction, entries_of(value)) for value in (wrong, right)), strict=True)
        return any(abs(a - b) > max(least, _TELLING_SHARE * abs(b)) for a, b in pairs)

    def _add(self, line: Line) -> None:
        if len(self.lines) == limits.SLIP_LINES:
            raise too_long()
        self.lines.append(line)


def too_long() -> InputError:
    return InputError(f"the working has more than {limits.SLIP_LINES} lines to search. Set a shorter exercise.")


def _is_exact(value: Value) -> bool:
    return all(map(is_exact, entries_of(value)))


def _as_answer(value: Value) -> Answer:
    def number(entry: Scalar) -> Fraction | Decimal:
        return Fraction(entry) if is_exact(entry) else significant(entry, 20)

    if not isinstance(value, Array):
        return number(value)
    return list(map(number, value.entries)) if value.shape[1] == 1 else [list(map(number, row)) for row in value.rows]
