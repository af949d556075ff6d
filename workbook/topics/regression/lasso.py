"""Minimises ½wᵀGw − bᵀw + Σ tⱼ|wⱼ| by an active-set method: in floating point for a start, and then exactly."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

from workbook.errors import InputError, VerificationError
from workbook.maths.linear_equations import SingularError
from workbook.topics.regression.least_squares import solve_exactly

_ROUNDS_PER_WEIGHT = 20


def solve_lasso(
    gram: Sequence[Sequence[Fraction]], moments: Sequence[Fraction], thresholds: Sequence[Fraction]
) -> list[Fraction]:
    import numpy as np

    exact = [np.array(part, dtype=object) for part in (gram, moments, thresholds)]
    rough, zeros = np.zeros(len(moments)), np.array([Fraction(0)] * len(moments))
    with suppress(np.linalg.LinAlgError), np.errstate(all="ignore"):
        _search([part.astype(float) for part in exact], rough, np.linalg.solve)
    weights = np.array([Fraction(weight) for weight in rough]) if np.isfinite(rough).all() else zeros.copy()
    try:
        found = _search(exact, weights, _solve)
    except SingularError:
        # Rounding let dependent columns into the start. From zero, the exact search never does.
        found = _search(exact, weights := zeros, _solve)
    if not found:
        raise VerificationError("the Lasso's optimality conditions were not reached, so nothing was written.")
    tied = np.flatnonzero(abs(exact[1] - exact[0] @ weights) == exact[2])
    try:
        if len(tied) > np.count_nonzero(weights):
            _solve(exact[0][np.ix_(tied, tied)], exact[1][tied])
    except SingularError:
        raise InputError(
            "some columns are dependent, and the Lasso can share a weight among them in many ways. "
            "Drop the repeated column from `features`, or use `ridge`."
        ) from None
    return list(map(Fraction, weights))


def _solve(square: Any, right: Any) -> Any:
    import numpy as np

    return np.array(solve_exactly(square.tolist(), right.tolist()))


def _search(problem: Sequence[Any], weights: Any, solve: Callable[[Any, Any], Any]) -> bool:
    """Moves `weights` to the minimum, lowering the objective at each round. Returns whether it got there."""
    import numpy as np

    gram, moments, thresholds = problem
    for _ in range(_ROUNDS_PER_WEIGHT * len(moments)):
        active = np.flatnonzero(weights)
        square = gram[np.ix_(active, active)]
        if len(active):
            move = weights * 0
            move[active] = solve(square, (moments - thresholds * np.sign(weights))[active]) - weights[active]
            if not _advance(weights, move, 1):
                continue
        pull = moments - gram @ weights
        excess = np.where(weights == 0, abs(pull) - thresholds, 0)
        if excess[entering := excess.argmax()] <= 0:
            return True
        # The direction that grows the new weight and keeps the others' conditions true.
        move = weights * 0
        move[entering] += 1 if pull[entering] > 0 else -1
        if len(active):
            move[active] = -solve(square, gram[active, entering]) * move[entering]
        curvature = move[entering] * (gram[entering] @ move)
        _advance(weights, move, excess[entering] / curvature if curvature > 0 else None)
    return False


def _advance(weights: Any, move: Any, length: Any) -> bool:
    """Goes `length` along `move`, or until a weight reaches zero. Returns whether it went all the way."""
    stops = [(-w / d, j) for j, (w, d) in enumerate(zip(weights, move, strict=True)) if w and d and (w > 0) != (d > 0)]
    if stops and (length is None or min(stops)[0] <= length):
        distance, leaving = min(stops)
        weights += move * distance
        weights[leaving] *= 0
        return False
    weights += move * (length or 0)
    return True
