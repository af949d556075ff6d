"""The keys of a regression descent: what they mean, how they must agree, and how those left out are drawn."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import cycle, islice
from random import Random
from typing import TypeVar

from workbook import limits
from workbook.errors import InputError, count_of
from workbook.exercise import readers
from workbook.exercise.grids import Rows
from workbook.exercise.keys import DRAWN, fill, is_drawn, key
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.exercise.quantity import fits
from workbook.exercise.samples import Inputs, flat, nested, read_inputs, read_values, sample_count
from workbook.frozen import replace
from workbook.maths.expr import Name
from workbook.maths.matrix_arithmetic import dot
from workbook.topics.descent import optimisers
from workbook.topics.descent.draws import STEPS_TRIED, draw_rate, hides_a_mistake, round_numbers_below
from workbook.topics.descent.linear_loss import Model
from workbook.topics.descent.step import IN_TURN, MEAN_LOST, SAG_SEEN, SAG_STALE, Batch, Descent
from workbook.topics.descent.walk import require_affordable, walk
from workbook.topics.regression.loss_forms import LOSSES

_SAMPLES, _FEATURES = limits.SAMPLES_BY_HAND, limits.FEATURES_BY_HAND
_FEW_SAMPLES, _FEW_STEPS, _SHORT_PLACES = 4, 3, 6
# Answers this close may round alike at the usual four places.
_ROUNDING_MARGIN = Fraction(3, 10_000)


@readers.reads(readers.Whole(1, _SAMPLES))
def _sample_number(raw: object) -> int:
    if (value := readers.number(raw)).denominator != 1 or value < 1:
        raise InputError(f"there is no sample {raw}. Samples are numbered 1, 2, 3 and so on.")
    return value.numerator


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: Inputs = key(read_inputs, "The inputs: a list, or a row for each sample.")
    y: tuple[Fraction, ...] = key(read_values, "The targets, one for each sample.")
    method: str = key(readers.one_of("full", "sgd", "minibatch", "sag"), "Which samples a step uses.", "full")
    intercept: bool = key(readers.flag, "Whether the model has an intercept, which is its first weight.", False)
    start: tuple[Fraction, ...] | None = key(
        readers.list_of(readers.number, _FEATURES + 1), "The starting weights. By default all are 0.", None
    )
    rate: Fraction = key(readers.positive, "The learning rate.")
    steps: int = key(readers.whole(1, limits.STEPS), "How many steps to take. With `order`, it is that list's length.")
    order: tuple[int | tuple[int, ...], ...] | None = key(
        readers.list_of(readers.list_of(_sample_number, _SAMPLES), limits.STEPS),
        "The sample for each step, numbered from 1. For minibatch, a list for each step. Not for full.",
    )
    loss: str = key(
        readers.one_of(*LOSSES), "half-mean (Σr²/2m), mean (Σr²/m), half-sum (Σr²/2) or sum (Σr²).", "half-mean"
    )
    optimizer: str | None = optimisers.optimizer_key()
    beta1: Fraction | None = optimisers.constant_key("beta1")
    beta2: Fraction | None = optimisers.constant_key("beta2")
    epsilon: Fraction | None = optimisers.constant_key("epsilon")
    samples: int | None = key(readers.whole(1, _SAMPLES), "How many samples to draw.", None, steers=True)
    features: int | None = key(readers.whole(1, _FEATURES), "How many features to draw.", None, steers=True)
    batch_size: int | None = key(readers.whole(1, _SAMPLES), "The size of a drawn mini-batch.", None, steers=True)

    @property
    def rows(self) -> Rows:
        return nested(self.x)

    @property
    def design(self) -> Rows:
        return tuple((Fraction(1), *row) for row in self.rows) if self.intercept else self.rows

    @property
    def visits(self) -> tuple[tuple[int, ...], ...]:
        """The entries of `order` as lists, and none while there is no order."""
        return () if self.order is None or is_drawn(self.order) else nested(self.order)

    @property
    def batches(self) -> list[Batch]:
        if self.method == "full":
            return [tuple(range(len(self.x)))] * self.steps
        return [tuple(number - 1 for number in visit) for visit in self.visits]

    def model(self, symbol: Name) -> Model:
        return Model(symbol, len(self.rows[0]), self.intercept, LOSSES[self.loss])


Settled = TypeVar("Settled", bound=Keys)


@lru_cache(maxsize=32)
def descent_of(given: Keys) -> Descent:
    model, stores, combines = given.model(Name("w")), given.method == "sag", given.method != "sgd"
    averaged, size = model.loss.averaged, len(model.weights)
    possible = {
        GRADIENT_ADDED: True,
        MEAN_LOST: averaged and combines,
        model.factor_mistake: True,
        IN_TURN: size > 1,
        SAG_SEEN: averaged and stores,
        SAG_STALE: stores,
    }
    mistakes = tuple(mistake for mistake, has_place in possible.items() if has_place)
    objective, start = model.objective(given.rows, given.y), given.start or (0,) * size
    plain = Descent(objective, given.rate, start, given.batches, mistakes, combines, averaged, stores)
    return optimisers.optimised(plain, given)


def settle(asked: Settled) -> Settled:
    samples, features = sample_count(asked, "x", "y", steered="samples"), feature_count(asked)
    _check_order(asked, samples)
    if asked.method == "full":
        asked = replace(asked, order=None)
    elif visits := asked.visits:
        asked = replace(asked, steps=len(visits), order=visits if asked.method == "minibatch" else flat(visits))
    if samples and not is_drawn(asked.steps):
        terms = samples if asked.method in ("full", "sag") else max(map(len, asked.visits), default=1)
        require_affordable(asked.steps, terms * ((features or 1) + asked.intercept))
    return optimisers.settle_optimiser(asked)


def feature_count(asked: Keys) -> int | None:
    count = asked.features if is_drawn(asked.x) else len(asked.rows[0])
    if asked.features not in (None, count):
        raise InputError(f"`features` is {asked.features}, but `x` has {count}. Leave `features` out.")
    if asked.start is None:
        return count
    count = count or min(max(len(asked.start) - asked.intercept, 1), _FEATURES)
    if len(asked.start) != count + asked.intercept:
        which = "the intercept first, then one for each feature" if asked.intercept else "one for each feature"
        needed = count_of(count + asked.intercept, "weight")
        raise InputError(f"`start` needs {needed} ({which}), but has {len(asked.start)}.")
    return count


def _check_order(asked: Keys, samples: int | None) -> None:
    visits, size = asked.visits, asked.batch_size
    source = next((name for name in ("x", "y") if not is_drawn(getattr(asked, name))), None)
    available = f"`{source}` has {count_of(samples or 0, 'sample')}" if source else f"`samples` is {samples}"
    if size and asked.method != "minibatch":
        raise InputError('`batch_size` is for `method = "minibatch"`. Set that, or leave `batch_size` out.')
    if size and samples and size > samples:
        raise InputError(f"`batch_size` is {size}, but {available}.")
    if not visits:
        return
    if asked.method == "full":
        raise InputError("`order` is given, but full descent uses every sample. Set `method` to sgd, minibatch or sag.")
    if not is_drawn(asked.steps) and asked.steps != len(visits):
        raise InputError(
            f"`steps` is {asked.steps}, but `order` has {count_of(len(visits), 'step')}. Leave `steps` out."
        )
    if size and size != (largest := max(map(len, visits))):
        raise InputError(f"`batch_size` is {size}, but `order` has a batch of {largest}. Leave `batch_size` out.")
    for step, visit in enumerate(visits, 1):
        if len(visit) > 1 and asked.method != "minibatch":
            raise InputError(
                f"`order` has {len(visit)} samples at step {step}, but {asked.method} takes one a step. "
                'List them one by one, or set `method = "minibatch"`.'
            )
        if len(set(visit)) < len(visit):
            raise InputError(f"`order` names a sample twice in the batch of step {step}. List each once.")
        if max(visit) > (samples or _SAMPLES):
            limit = available if samples else f"the most is {_SAMPLES}"
            raise InputError(f"`order` names sample {max(visit)}, but {limit}.")


def draw(asked: Keys, random: Random) -> Keys | None:
    if asked.optimizer:
        is_adaptive = asked.optimizer in optimisers.ADAPTIVE
        plain = draw(replace(asked, optimizer=None, rate=DRAWN if is_adaptive else asked.rate), random)
        if plain and is_adaptive:
            plain = replace(plain, rate=optimisers.adaptive_rate(asked, random))
        return plain and replace(plain, optimizer=asked.optimizer)
    features, in_batches = feature_count(asked) or 1, asked.method == "minibatch"
    # SAG's thirds could never all come out as short decimals.
    least = max(
        2 if asked.method == "sag" else 3 + in_batches,
        features + asked.intercept + 1,
        (asked.batch_size or 0) + 1,
        *map(max, asked.visits),
    )
    samples = sample_count(asked, "x", "y", steered="samples") or min(least, _SAMPLES)
    # SAG is worth working only as far as its first stored gradient is replaced.
    keys = fill(asked, steps=min(samples + 1, STEPS_TRIED) if asked.method == "sag" else 3)
    keys = with_order(keys, samples, random)
    if is_drawn(asked.x):
        if (rows := _draw_inputs(keys, samples, features, random)) is None:
            return None
        keys = replace(keys, x=flat(rows))
    if is_drawn(asked.y):
        weights = tuple(random.choice((-2, -1, 1, 2, 3, 4)) for _ in keys.design[0])
        keys = replace(keys, y=tuple(Fraction(dot(weights, row) + random.randint(-2, 2)) for row in keys.design))
    if is_drawn(asked.rate):
        keys = replace(keys, rate=draw_rate(random, _curvature(keys)))
    is_all_drawn = all(map(is_drawn, (asked.x, asked.y, asked.rate))) and not (
        asked.samples or asked.start or asked.visits
    )
    is_short = (
        features == 1
        and keys.steps <= _FEW_STEPS
        and not asked.batch_size
        and not (asked.method == "sag" and asked.intercept)
    )
    if is_all_drawn and is_short and not _has_short_decimals(keys):
        return None
    avoidable = all(map(any, keys.design)) if is_drawn(asked.y) else is_drawn(asked.x) and all(asked.y)
    if avoidable and _stalls(keys):
        return None
    # With many samples or a given rate, every step may be too short for that margin.
    margin = _ROUNDING_MARGIN if is_drawn(asked.rate) and samples <= _FEW_SAMPLES else 0
    # Given data can hide a mistake whatever else is drawn.
    return None if is_drawn(asked.x) and is_drawn(asked.y) and hides_a_mistake(descent_of(keys), margin) else keys


def with_order(keys: Settled, samples: int, random: Random) -> Settled:
    """A drawn order goes round the samples in one shuffled order, which a question can state briefly for any run."""
    if not is_drawn(keys.order):
        return keys
    size = keys.batch_size or (min(2, samples) if keys.method == "minibatch" else 1)
    visits = cycle(random.sample(range(1, samples + 1), samples))
    return replace(keys, order=tuple(tuple(sorted(islice(visits, size))) for _ in range(keys.steps)))


def _draw_inputs(keys: Keys, samples: int, features: int, random: Random) -> Rows | None:
    """Draws distinct rows of small whole numbers, scaled down if the given rate would diverge on them."""
    if not is_drawn(keys.rate) and (least := _curvature(replace(keys, x=flat(((Fraction(),) * features,) * samples)))):
        _require_stable(keys.rate, least)
    reach = max(4, samples // features)
    values = [value for value in range(-reach + 1, reach + 2) if value]
    rows: list[tuple[int, ...]]
    if features == 1:
        rows = [(value,) for value in sorted(random.sample(values, samples))]
    else:
        rows = [tuple(random.choices(values, k=features)) for _ in range(samples)]
    if len(set(rows)) < len(rows) <= STEPS_TRIED:
        return None
    for scale in (Fraction(1), *islice(round_numbers_below(1), 9)):
        scaled = tuple(tuple(scale * entry for entry in row) for row in rows)
        if is_drawn(keys.rate) or keys.rate * _curvature(replace(keys, x=flat(scaled))) < 2:
            return scaled
        # Whole numbers are kinder, so where the rate may allow them, try others first.
        if keys.rate * samples * features <= 1 and random.random() < 0.98:
            return None
    return None


def _require_stable(rate: Fraction, curvature: Fraction) -> None:
    """`curvature` is what the intercept alone gives."""
    if rate * curvature >= 2:
        raise InputError(
            f"`rate` is too large for any drawn data to converge. Give one below {2 / curvature}, or give `x`."
        )


def _curvature(keys: Keys) -> Fraction:
    """Bounds the curvature that any step meets. A rate below twice its inverse cannot diverge."""
    loss, sizes = LOSSES[keys.loss], [Fraction(dot(row, row)) for row in keys.design]
    if keys.method == "sag":
        # Stale gradients act as momentum, which needs more caution.
        return loss.factor * max(sizes) * (2 if loss.averaged else 2 * len(sizes))
    batches = dict.fromkeys(keys.batches)
    means = (Fraction(sum(sizes[sample] for sample in batch), len(batch) if loss.averaged else 1) for batch in batches)
    return loss.factor * max(means)


def _has_short_decimals(keys: Keys) -> bool:
    # Most draws fail on a mean of the data, which is far quicker to try than a run.
    if keys.method == "full" and LOSSES[keys.loss].averaged:
        columns = [*zip(*keys.design, strict=True)]
        means = (Fraction(dot(a, b), len(keys.y)) for a in columns for b in (*columns, keys.y))
        if not all(fits(mean, _SHORT_PLACES) for mean in means):
            return False
    steps = walk(descent := descent_of(keys), descent.batches).steps
    return all(fits(entry, _SHORT_PLACES) for step in steps for entry in step.gradient + step.after.point)


def _stalls(keys: Keys) -> bool:
    steps = walk(descent := descent_of(keys), descent.batches[:STEPS_TRIED]).steps
    few = len(keys.x) <= STEPS_TRIED
    return any(not any(gradient) for step in steps for gradient in (*step.sample_gradients * few, step.gradient))
