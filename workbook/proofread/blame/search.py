"""Tries edits on a side, with a bounded amount of work."""

from collections.abc import Callable
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from workbook import limits
from workbook.maths.expr import Expr, Number, variables_of
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Scope
from workbook.proofread.blame.back_solve import BackSolver
from workbook.proofread.blame.edits import Edit, plain_edits
from workbook.proofread.excuses.ranges import holds_in_a_range
from workbook.proofread.glance import surely_agree

_MOST_TRIES = 400
_MOST_OPERATIONS = 60_000
# A share that is far more than the noise in a real number, and far less than a slip.
_NOISE = Fraction(1, 2**64)


class Repair(NamedTuple):
    side: Expr
    old: Expr
    new: Expr
    mended: Expr


class Trial(NamedTuple):
    """How an edit is tested. `agree` takes two sides and a scope. Sides that agree are within `reach`."""

    scope: Scope
    agree: Callable[[Expr, Expr, Scope], bool] = surely_agree
    reach: Callable[[Fraction], Fraction] = lambda value: (1 + abs(value)) * _NOISE


class Search:
    """Only an edit that is right at one point goes on to the trial, which may try several."""

    def __init__(self, side: Expr, goal: Expr, trial: Trial) -> None:
        self._side, self._goal, self._trial = side, goal, trial
        evaluator = Evaluator(trial.scope, Sampler(0, positive=True))
        self.solver = BackSolver(side, goal, evaluator.run, trial.reach)
        self.solver.value(side)
        self.tries = min(_MOST_TRIES, _MOST_OPERATIONS // max(1, limits.JUDGE_OPERATIONS - evaluator.budget))

    def mends(self, edit: Edit) -> bool:
        solver, scope = self.solver, self._trial.scope
        # A decimal may itself be rounded.
        slack = Fraction(1, 2 * 10**edit.new.places) if isinstance(edit.new, Number) and edit.new.places > 1 else 0
        is_known = solver.knows(edit.old) and not edit.copies
        if self.tries <= 0 or (is_known and not solver.allows(edit.old, solver.value(edit.new), slack)):
            return False
        self.tries -= 1
        mended = edit.applied(self._side)
        if not (is_known or solver.allows(self._side, solver.value(mended))):
            return False
        is_near = solver.shortfall is not None and bool(variables_of(mended))
        return self._trial.agree(mended, self._goal, scope) or (is_near and holds_in_a_range(self._goal, mended, scope))


def small_repair(side: Expr, goal: Expr, scope: Scope) -> Repair | None:
    """Returns one of the plainest edits that makes the side equal to the goal. That is seldom so by chance."""
    search = Search(side, goal, Trial(scope))
    edit = next(filter(search.mends, islice(plain_edits(side, search.solver), _MOST_TRIES)), None)
    return edit and Repair(side, edit.old, edit.new, edit.applied(side))
