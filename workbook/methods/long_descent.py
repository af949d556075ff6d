"""The four descents on a whole data set, in floating point. The loss is (‖Xθ − y‖² + λθᵀDθ)/2m."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import ROUND_DOWN, Context
from fractions import Fraction
from itertools import islice
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.methods.progress import tracked
from workbook.methods.regression import Problem, Scaling

METHODS = ("full", "sgd", "minibatch", "sag")
# A loss that ends this many times higher than it began is divergence, and not a stochastic method's noise.
_DIVERGED = 10
_LOSSES_KEPT = 100


@dataclass(frozen=True, slots=True)
class Schedule:
    method: str
    rate: Fraction
    batch_size: int
    seed: int

    def batch(self, rows: int) -> int:
        return {"full": rows, "minibatch": min(self.batch_size, rows)}.get(self.method, 1)


@dataclass(frozen=True, slots=True)
class Landscape:
    """NumPy arrays: X, y, and the diagonal of λD/m."""

    design: Any
    targets: Any
    shrink: Any

    def loss(self, theta: Any) -> float:
        return float(((self.design @ theta - self.targets) ** 2).mean() + self.shrink @ theta**2) / 2

    def curvature(self) -> float:
        """Returns the Hessian's largest eigenvalue. Full descent converges at rates below 2 over it."""
        import numpy as np

        return float(np.linalg.eigvalsh(self.design.T @ self.design / len(self.targets) + np.diag(self.shrink))[-1])

    def safe_rate(self, method: str) -> Fraction:
        steepest_row = float((self.design**2).sum(axis=1).max() + self.shrink.max())
        bound = self.curvature() if method == "full" else 4 * steepest_row
        return Fraction(Context(prec=1, rounding=ROUND_DOWN).create_decimal(1 / (bound or 1)))


def landscape(problem: Problem, scaling: Scaling) -> Landscape:
    import numpy as np

    rows = np.array(problem.rows)
    design = np.column_stack([column.floats for column in problem.columns])[rows]
    design = (design - np.array(scaling.centres, dtype=float)) / np.array(scaling.spreads, dtype=float)
    shrink = np.array([0.0] * problem.intercept + [float(problem.ridge) / len(rows)] * len(problem.columns))
    design = np.column_stack([*[np.ones(len(rows))] * problem.intercept, design])
    return Landscape(design, np.array(problem.target.floats)[rows], shrink)


def points(land: Landscape, schedule: Schedule) -> Iterator[Any]:
    """Yields the weights after each step from zero, without end."""
    import numpy as np

    (count, width), random = land.design.shape, np.random.RandomState(schedule.seed)
    size, rate = schedule.batch(count), float(schedule.rate)
    theta, total, cache = np.zeros(width), np.zeros(width), np.zeros(count)
    while True:
        design, targets = land.design, land.targets
        if schedule.method == "sag":
            # SAG draws with replacement: in shuffled passes it can diverge at rates that are otherwise safe.
            for i in random.randint(count, size=count):
                error = design[i] @ theta - targets[i]
                total += (error - cache[i]) * design[i]
                cache[i] = error
                yield (theta := theta - rate * (total / count + land.shrink * theta))
            continue
        if schedule.method != "full":
            order = random.permutation(count)
            design, targets = design[order], targets[order]
        for start in range(0, count, size):
            x, y = design[start : start + size], targets[start : start + size]
            yield (theta := theta - rate * ((x @ theta - y) @ x / len(y) + land.shrink * theta))


def descend(land: Landscape, schedule: Schedule, epochs: int) -> list[Fraction]:
    import numpy as np

    count = len(land.targets)
    steps = -(-count // schedule.batch(count))
    if steps * epochs > limits.FIT_STEPS or epochs * land.design.size > limits.FIT_DESCENT_ENTRIES:
        raise InputError(f"{epochs:,} epochs over {count:,} rows would take too long. Lower `epochs`.")
    path, start = points(land, schedule), land.loss(np.zeros(len(land.shrink)))
    unstable = schedule.method == "full" and float(schedule.rate) * land.curvature() > 2
    with np.errstate(all="ignore"):
        for _ in tracked(range(epochs), "Descending"):
            theta = next(islice(path, steps - 1, None))
        if unstable or not land.loss(theta) <= _DIVERGED * start:
            raise InputError(
                f"the descent diverges: at `rate` = {float(schedule.rate):g} its steps overshoot and the loss grows. "
                f"Try `rate = {float(land.safe_rate(schedule.method)):g}`. Standardised columns allow larger rates."
            )
    return list(map(Fraction, theta.tolist()))


def losses(land: Landscape, schedule: Schedule, epochs: int) -> Sequence[tuple[float, float]]:
    """Returns (epochs done, loss) at the start and at even intervals, for as long as the loss has not diverged."""
    import numpy as np

    count, found = len(land.targets), [(0.0, land.loss(np.zeros(len(land.shrink))))]
    steps = -(-count // schedule.batch(count))
    stride = -(-steps * epochs // _LOSSES_KEPT)
    with np.errstate(all="ignore"):
        for done, theta in enumerate(islice(points(land, schedule), steps * epochs), 1):
            if done % stride and done < steps * epochs:
                continue
            if not (loss := land.loss(theta)) <= _DIVERGED * found[0][1]:
                break
            found.append((done / steps, loss))
    return found
