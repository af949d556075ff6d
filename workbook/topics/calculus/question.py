"""What the calculus questions share: the function, its name, its constants and its conventions."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from workbook.exercise.answer_types import Answer, MathsAnswer, type_of
from workbook.exercise.calculation import Result
from workbook.exercise.conventions import state_angles, state_meanings, state_rounding
from workbook.exercise.letters import unused
from workbook.exercise.lines import Found, part_name
from workbook.exercise.steps import Chain, listing
from workbook.exercise.tolerance import number_of
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.domain import sorted_variables, where_defined, where_differentiable
from workbook.maths.expr import Expr, Name, variables_of
from workbook.maths.scope import Meaning
from workbook.topics.calculus.conditions import conditions
from workbook.topics.calculus.derivative_table import standing_for
from workbook.topics.calculus.points import Coordinate, Place, written

_domain = lru_cache(maxsize=256)(where_differentiable)


class Posed(Frozen):
    """The function that a question is about. A gradient's answers are lists, even with one variable."""

    f: Expr
    variables: tuple[Name, ...]
    order: int = 1
    is_gradient: bool = False

    @property
    def letters(self) -> frozenset[Name]:
        return frozenset([*self.f.names(), *self.variables])

    @property
    def name(self) -> Name:
        return unused("f", self.letters)

    @property
    def constants(self) -> list[Name]:
        return [name for name in sorted_variables(self.f) if name not in self.variables]

    def domain(self) -> Mapping[Name, Meaning]:
        """Returns where to judge its lines. Raises InputError if it has a derivative nowhere."""
        return _domain(self.f, self.variables, self.order)

    def shaped(self, entries: Sequence[Coordinate]) -> Coordinate | list[Coordinate]:
        return list(entries) if self.is_gradient else entries[0]

    def type_of(self, answer: Answer) -> MathsAnswer:
        return type_of(answer, self.variables, self.f)

    def define(self, working: Working) -> Chain:
        """Returns `f(x) = …`, and keeps the lines after it to the domain."""
        for name, meaning in self.domain().items():
            working.mean(name, meaning)
        return working.define_function(self.name, self.variables, self.f)

    def state_conventions(self, working: Working) -> None:
        if constants := self.constants:
            working.question.say("calculus.constants", names=listing(constants), count=len(constants))
        state_meanings(working, [self.f])

    def show_value(
        self, working: Working, lines: WorkedLines, result: Result, place: Place, rounding: str = "calculus.places"
    ) -> None:
        """Shows and states a value at a point. If it is rounded, the phrase `rounding` asks for that."""
        line = result.line
        assert isinstance(line, Found)
        letters = [name for _, at in place for name in variables_of(written(at))]
        if constants := [*self.constants, *letters]:
            working.forget(*constants)
            for name, meaning in where_defined(self.f, dict(place), self.order).items():
                working.mean(name, meaning)
        chain = working.claim(result.lead, *line.sides)
        if letters and (
            needs := conditions(working, self.f.substitute({x: written(at) for x, at in place}), chain.sides[1])
        ):
            working.question.say("calculus.assume", conditions=listing(needs))
        state_angles(working, [self.f])
        if chain.links[-1].relation == "≈":
            working.question.say(rounding, count=working.settings.decimals)
            state_rounding(working, map(number_of, result.value if self.is_gradient else [result.value]))
        numbers = (standing_for(name, written(at), working.scope) for name, at in place)
        working.steps.say("calculus.substitute", place=listing(numbers))
        working.steps.show(chain)
        lines.state(part_name(line) or "", working.claim(result.lead, *line.sides[1:] or line.sides))
