"""Trains a logistic regression by gradient descent on the cross-entropy."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Lines
from workbook.exercise.samples import flat, read_values, sample_count
from workbook.exercise.settings import Settings
from workbook.frozen import replace
from workbook.maths.matrix_arithmetic import dot
from workbook.topics.classification.logistic import LETTERS, MISTAKES, logistic_descent
from workbook.topics.classification.logistic_page import write
from workbook.topics.descent import optimisers, regression_keys
from workbook.topics.descent.calculation import descend
from workbook.topics.descent.conventions import mistaken_conventions
from workbook.topics.descent.draws import draw_rate
from workbook.topics.descent.regression_page import notation_of
from workbook.topics.descent.walk import require_affordable


@dataclass(frozen=True, kw_only=True)
class Keys(regression_keys.Keys):
    y: tuple[Fraction, ...] = key(read_values, "Each label: 0 or 1.")
    method: str = key(readers.one_of("full", "sgd", "minibatch"), "Which samples a step uses.", "full")
    intercept: bool = key(readers.flag, "Whether the model has an intercept, which is its first weight.", True)
    steps: int = key(readers.whole(1, limits.LOGISTIC_STEPS), "How many steps. With `order`, it is that list's length.")
    loss: str = key(readers.one_of("mean", "sum"), "Whether the cross-entropies are averaged or added.", "mean")


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.y) and (others := [y for y in asked.y if y not in (0, 1)]):
        raise InputError(f"`y` has the label {others[0]}. Write one class as 0 and the other as 1.")
    if len(asked.visits) > limits.LOGISTIC_STEPS:
        raise InputError(f"`order` has {len(asked.visits):,} steps, and the most is {limits.LOGISTIC_STEPS}.")
    keys = regression_keys.settle(asked)
    if not is_drawn(keys.x) and not is_drawn(keys.steps):
        require_affordable(keys.steps, len(keys.x) * len(keys.design[0]), limits.LOGISTIC_ENTRIES)
    return keys


def draw(asked: Keys, random: Random) -> Keys | None:
    features = regression_keys.feature_count(asked) or 2
    least = max(4, asked.batch_size or 0, *map(max, asked.visits))
    samples = sample_count(asked, "x", "y", steered="samples") or least
    reach = max(3 if features > 1 else 5, samples // features)
    rows = [tuple(Fraction(random.randint(-reach, reach)) for _ in range(features)) for _ in range(samples)]
    keys = fill(asked, steps=2, x=flat(tuple(rows)))
    if is_drawn(asked.y):
        # Labels follow a hidden direction, so that a boundary has something to find.
        direction = [random.choice((-2, -1, 1, 2)) for _ in range(features)]
        ranked = sorted(range(samples), key=lambda j: Fraction(dot(direction, keys.rows[j])))
        ones = ranked[random.randint(samples // 3, samples * 2 // 3) :]
        keys = replace(keys, y=tuple(Fraction(j in ones) for j in range(samples)))
    keys = regression_keys.with_order(keys, samples, random)
    if is_drawn(asked.x):
        # From zero weights, each of these is a slope of the first full step.
        slopes = [dot(column, [2 * y - 1 for y in keys.y]) for column in zip(*keys.rows, strict=True)]
        if not all(slopes) or len(set(rows)) < samples <= 6:
            return None
    if asked.optimizer in optimisers.ADAPTIVE:
        return replace(keys, rate=optimisers.adaptive_rate(asked, random))
    # The sigmoid's slope is at most a quarter, which bounds the curvature.
    sizes = [[Fraction(dot(keys.design[j], keys.design[j])) for j in batch] for batch in dict.fromkeys(keys.batches)]
    curvature = max(Fraction(sum(batch), 4 * (len(batch) if keys.loss == "mean" else 1)) for batch in sizes)
    return fill(keys, rate=draw_rate(random, curvature))


def calculate(given: Keys, settings: Settings) -> Lines:
    return descend(logistic_descent(given), notation_of(given, settings, LETTERS), settings)


KIND = Kind(
    name="logistic-regression",
    summary="Train a logistic regression by gradient descent: probabilities, cross-entropy and weights.",
    example="x = [[1, 2], [2, -1], [0, 1]]\ny = [1, 0, 0]\nstart = [0.1, 0.2, -0.3]\nrate = 0.5\nsteps = 1",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(*MISTAKES, *optimisers.MISTAKES),
    caution=optimisers.unused_constant,
    conventions=lambda given, settings: mistaken_conventions(logistic_descent(given), settings.carried_places),
    start_rows=lambda given: {"path": logistic_descent(given).start},
    carries=True,
)
