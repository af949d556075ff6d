"""An equation in its unknowns, and whether one equation follows from another."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from workbook.maths.expr import Apply, Derivative, Expr, Limit, Matrix, Name, Series, Tuple, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.judge.arrays import scalar
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.judge.scalars import as_fraction
from workbook.maths.notation.plain import to_plain
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Function, Scope
from workbook.proofread.subjects.equations.plus_minus import has_choice

Point = Mapping[Name, Fraction]
_NOISE = Fraction(1, 10**30)
_MOST_UNKNOWNS, _MOST_NODES, _TRIALS = 6, 120, 2


class Equation:
    """A derivative, or a value of a function that is not known, counts as one more unknown."""

    def __init__(self, left: Expr, right: Expr, functions: Scope) -> None:
        self.written = left, right
        self._functions = functions
        self.left, self.right = self._with_unknowns(left), self._with_unknowns(right)
        self.unknowns = list(dict.fromkeys([*variables_of(self.left), *variables_of(self.right)]))

    def __str__(self) -> str:
        return " = ".join(map(to_plain, self.written))

    def _with_unknowns(self, tree: Expr) -> Expr:
        is_unknown = isinstance(tree, Apply) and not self._functions.is_function(tree.function)
        if isinstance(tree, Derivative) or (is_unknown and not has_choice(tree)):
            return Name(to_plain(tree))
        return tree.map(self._with_unknowns)

    @cached_property
    def is_condition(self) -> bool:
        """Whether it is small, in plain numbers, and no identity."""
        nodes = [*self.left.walk(), *self.right.walk()]
        if not 0 < len(self.unknowns) <= _MOST_UNKNOWNS or len(nodes) > _MOST_NODES:
            return False
        if any(isinstance(node, Limit | Series | Matrix | Tuple) for node in nodes):
            return False
        return any(self.gap(sampled(self.unknowns, trial)) for trial in range(_TRIALS))

    def gap(self, point: Point) -> Fraction | None:
        """Returns the left side less the right, or None where either has no value."""
        evaluator = Evaluator(self._functions.extended(point))
        with suppress(Undecidable):
            left, right = (Fraction(as_fraction(scalar(evaluator.run(side)))) for side in (self.left, self.right))
            return Fraction(0) if _agree(left, right) else left - right
        return None

    def solutions(self, trial: int, others: list[Name]) -> Iterator[Point]:
        """Yields a point that solves it for each unknown in which it is linear. The rest are sampled."""
        point = sampled([*self.unknowns, *others], trial)
        for name in self.unknowns:
            here, beside = self.gap(point), self.gap({**point, name: point[name] + 1})
            if here is not None and beside is not None and not _agree(here, beside):
                solved = {**point, name: point[name] - here / (beside - here)}
                if self.gap(solved) == 0:
                    yield solved

    def follows_from(self, earlier: Equation) -> bool:
        """Whether the two differ only by a factor, or the solutions of one solve the other."""
        names = [*self.unknowns, *earlier.unknowns]
        return (
            _are_in_proportion(self, earlier, names)
            or _solves(earlier, self, names)
            or (set(earlier.unknowns) <= set(self.unknowns) and _solves(self, earlier, names))
        )

    def has_root_near(self, name: Name, point: Point, reach: Fraction) -> bool:
        """Whether it is solved at the point, or changes its sign within `reach` of it."""
        if self.gap(point) == 0:
            return True
        low, high = (self.gap({**point, name: point[name] + step}) if reach else None for step in (-reach, reach))
        return low is not None and high is not None and low * high <= 0


def functions_in(scope: Scope) -> Scope:
    return Scope({name: meaning for name, meaning in scope.meanings.items() if isinstance(meaning, Function)})


def sampled(names: list[Name], trial: int) -> Point:
    sampler = Sampler(trial, positive=True)
    return {name: sampler.number(name) for name in names}


def _agree(first: Fraction, second: Fraction) -> bool:
    return abs(first - second) <= _NOISE * max(abs(first), abs(second), _NOISE * 10**20)


def _are_in_proportion(first: Equation, second: Equation, names: list[Name]) -> bool:
    ratios = []
    for trial in range(_TRIALS + 1):
        point = sampled(names, trial)
        if not (top := first.gap(point)) or not (bottom := second.gap(point)):
            return False
        ratios.append(top / bottom)
        if not _agree(ratios[0], ratios[-1]):
            return False
    return True


def _solves(first: Equation, second: Equation, names: list[Name]) -> bool:
    return all(any(second.gap(point) == 0 for point in first.solutions(trial, names)) for trial in range(_TRIALS))
