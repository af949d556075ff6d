"""Tells which letters of a formula are matrices, vectors and numbers, and which of their sizes are equal."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import combinations, count
from typing import TypeAlias

from workbook import limits
from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.expr import (
    IDENTITY,
    TRANSPOSE,
    Call,
    E,
    Expr,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Sum,
    as_expr,
    size_of,
)
from workbook.maths.failures import Misfit
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Meaning, Near, Shaped
from workbook.topics.matrices.keys import Matrices, names_to_draw

# A size is a label for an unknown count. The label 0 is the count 1, and the label 1 is the variable's length.
Shape: TypeAlias = tuple[int, int]
NUMBER, COLUMN = (0, 0), (1, 0)
# The variable's length in the judge's trials.
TRIAL_LENGTH = 3


class Sizes:
    """Finds shapes, and learns on the way which sizes must be equal."""

    def __init__(self, shapes: Mapping[Name, Shape]) -> None:
        self._shapes, self._equal = shapes, dict[int, int]()
        self._unused = count(100)

    def root(self, size: int) -> int:
        return self.root(self._equal[size]) if size in self._equal else size

    def join(self, a: int, b: int, where: Expr) -> None:
        a, b = sorted((self.root(a), self.root(b)))
        if a != b and not a:
            raise Misfit(f"the shapes in {to_plain(where)} do not fit")
        if a != b:
            self._equal[b] = a

    def of(self, tree: Expr) -> Shape:
        match tree:
            case Name() if tree == IDENTITY:
                return (size := next(self._unused)), size
            case Name():
                return self._shapes.get(tree, NUMBER)
            case Neg(inner):
                return self.of(inner)
            case Sum(terms):
                first, *rest = map(self.of, terms)
                for shape in rest:
                    self.join(first[0], shape[0], tree)
                    self.join(first[1], shape[1], tree)
                return first
            case Product(factors, mark) if mark != "⊙":
                so_far = NUMBER
                for shape in map(self.of, factors):
                    if NUMBER in (so_far, shape):
                        so_far = max(so_far, shape)
                    else:
                        self.join(so_far[1], shape[0], tree)
                        so_far = so_far[0], shape[1]
                return so_far
            case Quotient(top, bottom) if self.of(bottom) == NUMBER:
                return self.of(top)
            case Power(base, exponent) if exponent == TRANSPOSE:
                if (shape := self.of(base)) != NUMBER:
                    return shape[1], shape[0]
            case Power(Name() as base, Neg(Number("1"))) if all(shape := self.of(base)):
                self.join(*shape, tree)
                return shape
            case Call("norm", (inner, *p)) if p in ([], [as_expr(2)]) and self.of(inner).count(0) == 1:
                return NUMBER
            case Number() | Power() | Call() if all(self.of(child) == NUMBER for child in tree.children):
                if not (isinstance(tree, Call) and tree.function == "norm"):
                    return NUMBER
        raise Misfit(f"{to_plain(tree)} is not built of sums, products, transposes, 2-norms and functions of numbers")


class Letters(Frozen):
    """The letters of a function of the vector `x`, with their shapes."""

    x: Name
    shapes: tuple[tuple[Name, Shape], ...]
    symmetric: tuple[Name, ...]

    @property
    def names(self) -> list[Name]:
        return [name for name, _ in self.shapes]

    def shape(self, tree: Expr) -> Shape:
        return Sizes(dict(self.shapes)).of(tree)

    def meanings(self) -> dict[Name, Meaning]:
        """Sizes that may differ do so in the judge's trials, so that a misplaced transpose is seen."""
        free = sorted({size for _, shape in self.shapes for size in shape} - {0, 1})
        counts = {0: 1, 1: TRIAL_LENGTH} | dict(zip(free, (2, *range(4, 4 + len(free))), strict=False))
        return {
            name: Shaped(as_expr(counts[rows]), as_expr(counts[columns]), symmetric=name in self.symmetric)
            if rows
            else Near(2, 1)
            for name, (rows, columns) in self.shapes
        }

    def counts(self, values: Matrices) -> dict[int, int]:
        """Returns the count that these values give each size, or refuses them."""
        counts = {0: (1, "a column is needed")}
        for name, shape in self.shapes:
            if name not in values:
                continue
            rows, text = values[name], "`at`" if name == self.x else to_plain(name)
            found = f"{text} is {len(rows)} × {len(rows[0])}"
            if shape == NUMBER and (len(rows), len(rows[0])) != (1, 1):
                raise InputError(f"{found}, but `f` uses it as a number. Give one number, or add a transpose to `f`.")
            for size, length in zip(shape, (len(rows), len(rows[0])), strict=True):
                if size and length == 1:
                    raise InputError(f"{found}, but a vector needs 2 entries or more, and a matrix 2 rows and columns.")
                if counts.setdefault(size, (length, found))[0] != length:
                    cause = "`f` needs it square" if counts[size][1] == found else counts[size][1]
                    raise InputError(f"the shapes do not fit `f`: {found}, but {cause}.")
            if name in self.symmetric and rows != tuple(zip(*rows, strict=True)):
                raise InputError(f"{text} is named in `symmetric`, but it differs from its transpose.")
        return {size: length for size, (length, _) in counts.items()}


@lru_cache(maxsize=256)
def letters_of(f: Expr, x: Name, symmetric: tuple[Name, ...]) -> Letters:
    """A capital is a matrix. Any other letter is a column, unless it has to be a number for `f` to be one."""
    if size_of(f) > limits.FORMULA_BY_HAND:
        raise InputError(f"`f` has more than {limits.FORMULA_BY_HAND} numbers, letters and operations. Shorten it.")
    names = [name for name in names_to_draw(f) if name not in (E, Name("pi"))]
    if x not in names:
        raise InputError(f"`f` does not have the vector {to_plain(x)}. Name its variable in `variable`.")
    matrices = [name for name in names if name.text[0].isupper()]
    if x in matrices or TRANSPOSE in matrices:
        raise InputError("`variable` is a vector, so it needs a small letter, and T stands only for the transpose.")
    if others := [name for name in symmetric if name not in matrices]:
        raise InputError(f"`symmetric` names {to_plain(others[0])}, which is not a matrix of `f`.")
    small, failures = [name for name in names if name != x and name not in matrices], []
    for numbers in (chosen for size in range(len(small) + 1) for chosen in combinations(small, size)):
        shapes = {
            name: NUMBER if name in numbers else (2 * place, (2 * place + (name not in symmetric)) * (name in matrices))
            for place, name in enumerate(names, 1)
        } | {x: COLUMN}
        try:
            if (sizes := Sizes(shapes)).of(f) != NUMBER:
                raise Misfit("it is a vector or a matrix")
        except Misfit as error:
            failures.append(error)
            continue
        found = tuple((name, (sizes.root(rows), sizes.root(columns))) for name, (rows, columns) in shapes.items())
        return Letters(x, found, symmetric)
    raise InputError(
        f"`f` must be a number, but {failures[0]}. Capitals are matrices and small letters are columns, "
        "as in x^T A x + b^T x."
    )
