"""The keys that say which data a model is fitted to, and how."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import Reader, key, left_out, read_keys
from workbook.maths.expr import Expr, Name, variables_of
from workbook.topics.regression.long_descent import METHODS

_seed = readers.whole(0, 2**32 - 1)
Heading = str | int


def _moderate(read: Reader[Fraction]) -> Reader[Fraction]:
    @readers.reads(read)
    def read_moderate(raw: object) -> Fraction:
        value = read(raw)
        if max(abs(value.numerator), value.denominator) > 10**limits.FIT_EXPONENT:
            raise InputError(f"the number has more than {limits.FIT_EXPONENT} digits.")
        return value

    return read_moderate


_amount = _moderate(readers.not_negative)


@readers.reads("two numbers, the lower first")
def _range(raw: object) -> tuple[Fraction, Fraction]:
    ends = readers.list_of(_moderate(readers.number), 2)(raw)
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise InputError("two numbers are needed, the lower first, as in [-3, 3].")
    return ends[0], ends[1]


@dataclass(frozen=True, kw_only=True)
class Feature:
    name: str = key(readers.text, "The column's heading.")
    range: tuple[Fraction, ...] = key(_range, "The ends of its values.")


@readers.reads("a table")
def _feature(raw: object) -> Feature:
    if not isinstance(raw, Mapping) or left_out(feature := read_keys(Feature, raw)):
        raise InputError('each column has a name and a range, as in { name = "area", range = [30, 120] }.')
    return feature


@dataclass(frozen=True, kw_only=True)
class Curve:
    curve: Expr = key(readers.formula, "The formula that the points scatter around.")
    range: tuple[Fraction, ...] = key(_range, "The ends of x.", (Fraction(-3), Fraction(3)))
    samples: int = key(readers.whole(1, limits.CURVE_SAMPLES), "How many points.", 100)
    noise: Fraction = key(_amount, "The standard deviation of the noise.", Fraction(1))
    seed: int = key(_seed, "Another seed gives other points.", 0)
    columns: tuple[Feature, ...] | None = key(
        readers.list_of(_feature, limits.FEATURES_BY_HAND),
        "The features, which `curve` calls x_1, x_2 and so on.",
        None,
    )
    target: str | None = key(readers.text, "The heading of y.", None)
    places: int | None = key(readers.whole(0, limits.DECIMALS), "The decimal places of the table.", None)

    @property
    def inputs(self) -> dict[Name, Feature]:
        """Each variable of the formula, with its column."""
        if self.columns:
            return {Name("x").at(k): column for k, column in enumerate(self.columns, 1)}
        return {(variables_of(self.curve) or [Name("x")])[0]: Feature(name="x", range=self.range)}


@readers.reads("a file name or a table")
def _data(raw: object) -> Path | Curve:
    if not isinstance(raw, Mapping):
        return readers.path(raw)
    curve = read_keys(Curve, raw)
    if left_out(curve) or set(variables_of(curve.curve)) - curve.inputs.keys():
        raise InputError(
            '`curve` must be a formula in one variable, as in {curve = "0.5x^2 + x + 2"}, '
            "or in x_1, x_2 and so on, with an entry of `columns` for each."
        )
    names = [*(column.name for column in curve.inputs.values()), curve.target or "y"]
    if len(set(names)) < len(names):
        raise InputError("two columns have the same name. Give each of `columns`, and `target`, its own.")
    if curve.columns and "range" in raw and curve.range != Curve.range:
        raise InputError("each of `columns` has its own range. Leave `range` out.")
    if curve.samples * len(curve.inputs) > limits.CURVE_SAMPLES:
        raise InputError(f"at most {limits.CURVE_SAMPLES:,} values of features are generated. Lower `samples`.")
    return curve


@readers.reads("a heading or a column number")
def _heading(raw: object) -> Heading:
    return raw if type(raw) is int else readers.text(raw)


@readers.reads(readers.ListOf(_heading, limits.FIT_WEIGHTS))
def _headings(raw: object) -> tuple[Heading, ...]:
    # Text is split here, because the list reader would take it for a formula.
    listed = [name.strip() for name in raw.split(",")] if isinstance(raw, str) else raw
    return readers.list_of(_heading, limits.FIT_WEIGHTS)(listed)


@readers.reads(_amount)
def read_test_size(raw: object) -> Fraction:
    if (size := _amount(raw)) > 1 and size.denominator != 1:
        raise InputError(f"a share below 1, such as 0.2, or a whole number of rows is needed, not {raw}.")
    return size


@dataclass(frozen=True, kw_only=True)
class Columns:
    target: Heading | None = key(_heading, "The column to predict, by name or number. Default: the last.", None)
    features: tuple[Heading, ...] | None = key(
        _headings, "The columns to predict from. Default: the others, but for unnamed row numbers.", None
    )


@dataclass(frozen=True, kw_only=True)
class Source(Columns):
    data: Path | Curve = key(
        _data,
        "A CSV, TSV or XLSX file, or a table with curve, range or columns, target, samples, noise, places and seed.",
    )
    sheet: int | None = key(
        readers.whole(1, 1000), "Which worksheet, counting all that have cells. Default: the first visible.", None
    )
    numeric_header: bool | None = key(readers.flag, "Whether a first row of numbers names the columns.", None)
    thousands: bool | None = key(readers.flag, "Whether 1.200 or 1,200 is 1200, where the file leaves doubt.", None)
    test_size: Fraction = key(read_test_size, "The share, or the number, of rows held out for testing.", Fraction(0))
    split_seed: int = key(_seed, "Picks the test rows, as `random_state` does in `train_test_split`.", 0)


@dataclass(frozen=True, kw_only=True)
class Model(Columns):
    degree: int = key(readers.whole(1, limits.FIT_DEGREE), "The highest power of each feature.", 1)
    intercept: bool = key(readers.flag, "Whether the model has a constant term.", True)
    standardize: bool = key(readers.flag, "Whether to scale columns to mean 0 and standard deviation 1.", False)
    ridge: Fraction = key(_amount, "The L2 penalty: `alpha` in scikit-learn's `Ridge`.", Fraction(0))
    lasso: Fraction = key(_amount, "The L1 penalty: `alpha` in scikit-learn's `Lasso`.", Fraction(0))
    method: str = key(readers.one_of("normal", *METHODS), "normal is exact, and the others descend.", "normal")
    rate: Fraction | None = key(_moderate(readers.positive), "A descent's learning rate. Default: a safe one.", None)
    epochs: int | None = key(readers.whole(1, limits.STEPS), "A descent's passes over the rows. Default: 100.", None)
    batch_size: int | None = key(readers.whole(1, limits.STEPS), "The rows in a mini-batch. Default: 16.", None)
    shuffle_seed: int | None = key(_seed, "Picks the order in which a descent visits rows. Default: 0.", None)


def require_consistent(model: Model) -> None:
    if model.ridge and model.lasso:
        raise InputError("`ridge` and `lasso` are both set. Keep one, or compare them with model-comparison.")
    if model.lasso and model.method != "normal":
        raise InputError("`lasso` has no gradient where a weight is 0, so it is solved exactly. Leave `method` out.")
    for name in ("rate", "epochs", "batch_size", "shuffle_seed"):
        if model.method == "normal" and getattr(model, name) is not None:
            raise InputError(f'`{name}` is for a descent. Add a `method`, such as "minibatch", or leave `{name}` out.')


def draw_curve(degree: int, random: Random) -> Curve:
    """Draws a polynomial whose highest term stands well clear of the noise."""
    terms = [f"{random.randint(1, 6)}"]
    for power in range(1, degree + 1):
        size = random.choice(["0.5", "1.5", "2"])
        terms.insert(0, f"{random.choice('+-')}{size}x" + f"^{power}" * (power > 1))
    formula = readers.formula(f"{''.join(terms[:-1]).lstrip('+')}+{terms[-1]}")
    return Curve(curve=formula, samples=60, seed=random.randrange(10_000))
