"""An equation in its unknowns, and whether one equation follows from another."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property

from workbook.maths.expr import (
    Apply,
    Derivative,
    Expr,
    Group,
    Integral,
    Limit,
    Matrix,
    Name,
    Neg,
    Product,
    Quotient,
    Series,
    Sum,
    Tuple,
    variables_of,
)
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
        self.left, self.right = (self._with_unknowns(x) if x.has(Apply, Derivative) else x for x in self.written)
        self.unknowns = list(dict.fromkeys([*variables_of(self.left), *variables_of(self.right)]))
        self._gaps: dict[int, Fraction | None] = {}
        self._solutions: dict[int, Point | None] = {}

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
        if any(isinstance(node, Integral | Limit | Series | Matrix | Tuple) for node in nodes):
            return False
        return bool(self._sampled(0))

    def gap(self, point: Point, trial: int = 0) -> Fraction | None:
        """Returns the left side less the right, or None where either has no value. Other unknowns are sampled."""
        evaluator = Evaluator(self._functions, Sampler(trial, positive=True, pinned=point))
        with suppress(Undecidable):
            left, right = (Fraction(as_fraction(scalar(evaluator.run(side)))) for side in (self.left, self.right))
            return Fraction(0) if _agree(left, right) else left - right
        return None

    def _sampled(self, trial: int) -> Fraction | None:
        if trial not in self._gaps:
            self._gaps[trial] = self.gap({}, trial)
        return self._gaps[trial]

    def solution(self, trial: int = 0) -> Point | None:
        """Returns a value that solves it, for an unknown in which it is linear."""
        if self._linear is None or (here := self._sampled(trial)) is None:
            return None
        if trial not in self._solutions:
            start = Sampler(trial, positive=True).number(self._linear)
            beside = self.gap({self._linear: start + 1}, trial)
            is_level = beside is None or _agree(here, beside)
            self._solutions[trial] = None if is_level else {self._linear: start - here / ((beside or 0) - here)}
        return self._solutions[trial]

    @cached_property
    def _linear(self) -> Name | None:
        return next((name for name in self.unknowns if _degree(self.left - self.right, name) == 1), None)

    def follows_from(self, earlier: Equation) -> bool:
        """Whether the solutions of one solve the other, or the two differ only by a factor."""
        return _solves(earlier, self) or _solves(self, earlier) or self._is_in_proportion(earlier)

    def _is_in_proportion(self, other: Equation) -> bool:
        ratios = []
        for trial in range(_TRIALS + 1):
            if not (top := self._sampled(trial)) or not (bottom := other._sampled(trial)):
                return False
            ratios.append(top / bottom)
            if not _agree(ratios[0], ratios[-1]):
                return False
        return True

    def has_root_near(self, name: Name, point: Point, reach: Fraction) -> bool:
        """Whether it is solved at the point, or changes its sign within `reach` of it."""
        if self.gap(point) == 0:
            return True
        low, high = (self.gap({**point, name: point[name] + step}) if reach else None for step in (-reach, reach))
        return low is not None and high is not None and low * high <= 0


def functions_in(scope: Scope) -> Scope:
    return Scope({name: meaning for name, meaning in scope.meanings.items() if isinstance(meaning, Function)})


def _agree(first: Fraction, second: Fraction) -> bool:
    return abs(first - second) <= _NOISE * max(abs(first), abs(second), _NOISE * 10**20)


def _solves(first: Equation, second: Equation) -> bool:
    return all((point := first.solution(trial)) and second.gap(point, trial) == 0 for trial in range(_TRIALS))


def _degree(tree: Expr, name: Name) -> int:
    """Returns 0, 1, or more for a formula that is not linear in the name."""
    match tree:
        case Sum() | Neg() | Group():
            return max(_degree(child, name) for child in tree.children)
        case Product():
            return sum(_degree(child, name) for child in tree.children)
        case Quotient(top, bottom) if not bottom.depends_on(name):
            return _degree(top, name)
    return 1 if tree == name else 2 * tree.depends_on(name)
