"""The columns that a model is fitted to, held exactly: read from a file or generated, split, and written as CSV."""

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cached_property
from math import ceil
from typing import TYPE_CHECKING

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name
from workbook.maths.failures import Undecidable
from workbook.maths.values import Array
from workbook.progress import tracked

if TYPE_CHECKING:
    from workbook.topics.regression.data_keys import Curve


@dataclass(frozen=True, eq=False)
class Variable:
    """A column whose values are `units` / 10^`places`."""

    name: str
    units: Sequence[int]
    places: int

    @property
    def scale(self) -> int:
        return int(10**self.places)

    @cached_property
    def floats(self) -> list[float]:
        scale = self.scale
        return [unit / scale for unit in self.units]

    def raised(self, power: int) -> "Variable":
        if power == 1:
            return self
        return Variable(f"{self.name}^{power}", [unit**power for unit in self.units], self.places * power)

    def at(self, rows: Sequence[int]) -> Sequence[int]:
        return self.units if rows == range(len(self.units)) else [self.units[row] for row in rows]


class Split(Frozen):
    """Rows, counted from 0. `test` is empty when nothing is held out."""

    train: Sequence[int]
    test: Sequence[int]


def split_rows(count: int, test_size: Fraction, seed: int) -> Split:
    """Picks the rows that scikit-learn's `train_test_split` picks, in its order."""
    if not test_size:
        return Split(range(count), ())
    from numpy.random import RandomState

    # In floating point, as there: 0.07 of 100 rows is 8.
    held = int(test_size) if test_size >= 1 else ceil(float(test_size) * count)
    if not 0 < held < count:
        raise InputError(f"`test_size` holds out {held:,} of the {count:,} rows. Leave some for each purpose.")
    order = RandomState(seed).permutation(count).tolist()
    return Split(order[held:], order[:held])


def generate(data: "Curve") -> list[Variable]:
    """Returns the features and y. Each value is the shortest decimal of its float, so the CSV holds what is fitted."""
    from numpy.random import RandomState

    def rounded(values: list[float]) -> list[float]:
        return values if data.places is None else [round(value, data.places) for value in values]

    random, inputs = RandomState(data.seed), data.inputs
    xs = [rounded(random.uniform(float(x.range[0]), float(x.range[1]), data.samples).tolist()) for x in inputs.values()]
    errors = random.normal(0, float(data.noise), data.samples).tolist()
    rows = zip(tracked(errors, "Generating"), *xs, strict=True)
    ys = rounded([_height(data.curve, dict(zip(inputs, row, strict=True))) + error for error, *row in rows])
    return [*map(_of_floats, (x.name for x in inputs.values()), xs), _of_floats(data.target or "y", ys)]


def _height(curve: Expr, row: Mapping[Name, float]) -> float:
    def place() -> str:
        return ", ".join(f"{x:.4g}" for x in row.values())

    try:
        height = compute(curve, {name: Fraction(x) for name, x in row.items()})
    except Undecidable as error:
        raise InputError(f"`curve` has no value at {place()}: {error}. Change `range`.") from None
    if isinstance(height, Array) or abs(height) > 10**limits.FIT_EXPONENT:
        raise InputError(f"`curve` must be one number below 1e{limits.FIT_EXPONENT}, and at {place()} it is not.")
    return float(height)


def _of_floats(name: str, values: Sequence[float]) -> Variable:
    decimals, whole = [Decimal(repr(value)) for value in values], Context(prec=MAX_PREC)
    places = max(0, *(-int(value.as_tuple().exponent) for value in decimals))
    return Variable(name, [int(value.scaleb(places, whole)) for value in decimals], places)


def as_csv(variables: Sequence[Variable]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerow(_heading(variable.name) for variable in variables)
    block = 5000
    for start in tracked(range(0, len(variables[0].units), block), "Writing the data"):
        cells = (_numerals(variable.units[start : start + block], variable.places) for variable in variables)
        text.writelines(",".join(row) + "\n" for row in zip(*cells, strict=True))
    # Without the mark, Excel misreads headings that are not ASCII.
    return text.getvalue().encode("utf-8-sig")


def _heading(name: str) -> str:
    """Keeps a heading on one line, and starts it with nothing that a spreadsheet takes for a formula."""
    line = " ".join(name.split())
    return line if line[:1].isalpha() else f"_{line}"


def _numerals(units: Sequence[int], places: int) -> list[str]:
    if not places:
        return list(map(str, units))
    padded = map(f"%.{places + 1}d".__mod__, units)
    return [f"{digits[:-places]}.{digits[-places:]}".rstrip("0").rstrip(".") for digits in padded]
