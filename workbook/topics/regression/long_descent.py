"""The four descents on a whole data set, in floats or in long decimals. The loss is (‖Xθ − y‖² + λθᵀDθ)/2m."""

from collections.abc import Callable, Iterator, Sequence
from decimal import ROUND_DOWN, Context, localcontext
from fractions import Fraction
from itertools import islice
from operator import truediv
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen, replace
from workbook.progress import tracked
from workbook.topics.regression.dataset import Variable
from workbook.topics.regression.exact_fit import Problem, Scaling

METHODS = ("full", "sgd", "minibatch", "sag")
# A loss that ends this many times higher than it began is divergence, and not a stochastic method's noise.
_DIVERGED = 10
_LOSSES_KEPT = 100
# Long decimals have this many digits, and cost this many times as much as floats.
_LONG_DIGITS, _LONG_COST = 57, 25
# Other units for X and y, in which every operation of a run rounds differently.
_X_UNIT, _Y_UNIT = Fraction(7, 10), Fraction(13, 10)
# Divides two whole numbers, and so decides which kind of number a run is made in.
Divide = Callable[[int, int], Any]


class Schedule(Frozen):
    method: str
    rate: Fraction
    batch_size: int
    seed: int

    def batch(self, rows: int) -> int:
        return {"full": rows, "minibatch": min(self.batch_size, rows)}.get(self.method, 1)

    def steps_an_epoch(self, rows: int) -> int:
        return -(-rows // self.batch(rows))


class Landscape(Frozen):
    """NumPy arrays: X, y, and the diagonal of λD/m."""

    design: Any
    targets: Any
    shrink: Any
    divide: Divide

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


def landscape(problem: Problem, scaling: Scaling, divide: Divide = truediv) -> Landscape:
    import numpy as np

    def scaled(variable: Variable, centre: Fraction = Fraction(0), spread: Fraction = Fraction(1)) -> Any:
        # The centre comes off before anything is rounded, or a column such as 10⁹ + x would lose most of its digits.
        (shift, share), scale = (centre * variable.scale).as_integer_ratio(), variable.scale
        centred = np.array([divide(unit * share - shift, share * scale) for unit in variable.at(problem.rows)])
        return centred / divide(*spread.as_integer_ratio())

    count, intercept = len(problem.rows), problem.intercept
    columns = [
        *[np.full(count, divide(1, 1))] * intercept,
        *map(scaled, problem.columns, scaling.centres, scaling.spreads),
    ]
    shrink = [divide(0, 1)] * intercept + [divide(*(problem.ridge / count).as_integer_ratio())] * len(problem.columns)
    return Landscape(np.column_stack(columns), scaled(problem.target), np.array(shrink), divide)


def points(land: Landscape, schedule: Schedule) -> Iterator[Any]:
    """Yields the weights after each step from zero, without end. A step's time goes on NumPy's calls, so it has few."""
    import numpy as np

    design, targets, count = land.design, land.targets, len(land.targets)
    random, size = np.random.RandomState(schedule.seed), schedule.batch(count)
    rate, theta = land.divide(*schedule.rate.as_integer_ratio()), land.shrink * 0
    decay, is_penalised = rate * land.shrink, land.shrink.any()

    def moved(move: Any) -> Any:
        return theta - (move + decay * theta if is_penalised else move)

    if schedule.method == "full":
        gram, moments = rate / count * (design.T @ design), rate / count * (targets @ design)
        while True:
            yield (theta := moved(gram.dot(theta) - moments))
    move, stored = theta.copy(), [0] * count
    while schedule.method == "sag":
        # SAG draws with replacement: in shuffled passes it can diverge at rates that are otherwise safe.
        for i in random.randint(count, size=count).tolist():
            error = (x := design[i]).dot(theta) - targets[i]
            move += rate / count * (error - stored[i]) * x
            stored[i] = error
            yield (theta := moved(move))
    while True:
        order = random.permutation(count)
        if size == 1:
            for x, y in zip(design[order], targets[order], strict=True):
                yield (theta := moved(rate * (x.dot(theta) - y) * x))
            continue
        rows, values = design[order], targets[order]
        for start in range(0, count, size):
            x, y = rows[start : start + size], values[start : start + size]
            yield (theta := moved(rate / len(y) * (x.dot(theta) - y).dot(x)))


def descend(land: Landscape, schedule: Schedule, epochs: int) -> list[Fraction]:
    """Returns the final weights in floating point."""
    import numpy as np

    if epochs > (most := _most_epochs(land, schedule, limits.FIT_DESCENT_ENTRIES)):
        raise InputError(
            f"{epochs:,} epochs over {len(land.targets):,} rows take too long. Lower `epochs` to {most:,} or less."
        )
    unstable = schedule.method == "full" and float(schedule.rate) * land.curvature() > 2
    with np.errstate(all="ignore"):
        theta = _last(land, schedule, epochs, "Descending")
        if unstable or not land.loss(theta) <= _DIVERGED * land.loss(land.shrink * 0):
            raise InputError(
                f"the descent diverges: at `rate` = {float(schedule.rate):g} its steps overshoot and the loss grows. "
                f"Try `rate = {float(land.safe_rate(schedule.method)):g}`. Standardised columns allow larger rates."
            )
    return list(map(Fraction, theta.tolist()))


def descend_in_other_units(land: Landscape, schedule: Schedule, epochs: int) -> list[Fraction]:
    """Returns the same weights with other rounding errors. How far they are from the first shows those errors' size."""
    x_unit, y_unit = float(_X_UNIT), float(_Y_UNIT)
    other = Landscape(land.design * x_unit, land.targets * y_unit, land.shrink * x_unit**2, land.divide)
    theta = _last(other, replace(schedule, rate=schedule.rate / _X_UNIT**2), epochs, "Confirming")
    return [Fraction(weight) * _X_UNIT / _Y_UNIT for weight in theta.tolist()]


def descend_in_long_decimals(problem: Problem, scaling: Scaling, schedule: Schedule, epochs: int) -> list[Fraction]:
    """Repeats a run whose floats cannot settle a printed digit."""
    with localcontext(Context(prec=_LONG_DIGITS)) as context:
        land = landscape(problem, scaling, context.divide)
        if epochs > _most_epochs(land, schedule, limits.FIT_DESCENT_ENTRIES // _LONG_COST):
            raise InputError(
                "floating point leaves a printed digit of the descent in doubt, and the run is too long to repeat "
                "with more digits. Lower `decimals` or `epochs`, or give the target in larger units."
            )
        return list(map(Fraction, _last(land, schedule, epochs, "Repeating with more digits").tolist()))


def _most_epochs(land: Landscape, schedule: Schedule, products: int) -> int:
    count, width = map(int, land.design.shape)
    # Full descent goes through the rows once, and then needs only XᵀX.
    affordable = products // (width * width) - count if schedule.method == "full" else products // (count * width)
    return min(affordable, limits.FIT_STEPS // schedule.steps_an_epoch(count))


def _last(land: Landscape, schedule: Schedule, epochs: int, stage: str) -> Any:
    path, steps = points(land, schedule), schedule.steps_an_epoch(len(land.targets))
    for _ in tracked(range(epochs), stage):
        theta = next(islice(path, steps - 1, None))
    return theta


def losses(land: Landscape, schedule: Schedule, epochs: int) -> Sequence[tuple[float, float]]:
    """Returns (epochs done, loss) at the start and at even intervals, for as long as the loss has not diverged."""
    import numpy as np

    count, found = len(land.targets), [(0.0, land.loss(np.zeros(len(land.shrink))))]
    steps = schedule.steps_an_epoch(count)
    stride = -(-steps * epochs // _LOSSES_KEPT)
    with np.errstate(all="ignore"):
        for done, theta in enumerate(islice(points(land, schedule), steps * epochs), 1):
            if done % stride and done < steps * epochs:
                continue
            if not (loss := land.loss(theta)) <= _DIVERGED * found[0][1]:
                break
            found.append((done / steps, loss))
    return found
