"""What the questions on derivatives and gradients share: the function, its constants and its conventions."""

from collections.abc import Mapping, Sequence

from workbook.exercise.answer_types import Answer, MathsAnswer, type_of
from workbook.exercise.conventions import state_angles, state_meanings, state_rounding
from workbook.exercise.steps import Chain, listing
from workbook.exercise.tolerance import number_of
from workbook.exercise.working import Working
from workbook.maths.domain import sorted_variables, where_defined, where_differentiable
from workbook.maths.expr import Expr, Name
from workbook.topics.calculus.derivative_table import standing_for, unused
from workbook.topics.calculus.points import Coordinate, ValueAt, value_at, written


class Posed:
    """A function that has been given a name in the working, and a domain in which to judge its lines."""

    def __init__(self, working: Working, f: Expr, variables: Sequence[Name], order: int = 1) -> None:
        self._working, self._f, self._variables, self._order = working, f, variables, order
        self._constants = [name for name in sorted_variables(f) if name not in variables]
        self.letters = frozenset([*f.names(), *variables])
        self.name = unused("f", self.letters)
        for name, meaning in where_differentiable(f, variables, order).items():
            working.mean(name, meaning)
        self.definition: Chain = working.define_function(self.name, variables, f)

    def type_of(self, answer: Answer) -> MathsAnswer:
        return type_of(answer, self._variables, self._f)

    def state_conventions(self) -> None:
        if self._constants:
            self._working.question.say("calculus.constants", names=listing(self._constants), count=len(self._constants))
        state_meanings(self._working, [self._f])

    def value(
        self, lead: Expr, formulas: Sequence[Expr], place: Mapping[Name, Coordinate], rounding: str = "calculus.places"
    ) -> ValueAt:
        """Works the value at a point, and adds to the question what that value depends on.

        `rounding` is the phrase that asks for it to be rounded.
        """
        working = self._working
        if self._constants:
            working.forget(*self._constants)
            for name, meaning in where_defined(self._f, place, self._order).items():
                working.mean(name, meaning)
        value = value_at(working, lead, formulas, place)
        state_angles(working, [self._f])
        if value.line.links[-1].relation == "≈":
            working.question.say(rounding, count=working.settings.decimals)
            state_rounding(working, map(number_of, value.answers))
        settings = (standing_for(name, written(at), working.scope) for name, at in place.items())
        working.steps.say("calculus.substitute", place=listing(settings))
        working.steps.show(value.line)
        return value
