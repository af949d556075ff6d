"""The tree that holds how maths is written. Nothing here simplifies or evaluates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Literal

from workbook.frozen import Frozen

Span = tuple[int, int]
Change = Callable[["Expr"], "Expr"]
Mark = Literal["", "·", "×", "⊙"]


class Place(Frozen, eq=False, gc=False):
    """Where a node was in its source. All places are equal, so that they play no part in comparing trees."""

    span: Span

    # These give constants with no Python call behind them, since every node that is compared or hashed asks.
    __eq__ = bool
    __hash__ = (0).__hash__


_NOWHERE = Place((0, 0))
# The nodes of the trees that were walked last, by identity, since equal trees have other places. A tree is its own
# first node, so it stays alive for as long as its id is here.
_WALKED: dict[int, tuple[Expr, ...]] = {}
_MOST_WALKED = 200


class Expr(Frozen, kw_only=True, cache_hash=True, gc=False):
    """A node. One that was parsed has its `place`."""

    place: Place = _NOWHERE

    def __repr__(self) -> str:
        names: tuple[str, ...] = type(self).__match_args__
        return f"{type(self).__name__}({', '.join(f'{name}={getattr(self, name)!r}' for name in names)})"

    @property
    def span(self) -> Span:
        return self.place.span

    @property
    def children(self) -> tuple[Expr, ...]:
        return ()

    def map(self, change: Change) -> Expr:
        """Returns this node with `change` applied to each child."""
        return self

    def walk(self) -> tuple[Expr, ...]:
        """Returns every node in reading order, each before its children."""
        if known := _WALKED.get(id(self)):
            return known
        nodes, pending = [], [self]
        while pending:
            nodes.append(node := pending.pop())
            if type(node) is not Name and type(node) is not Number:
                pending += node.children[::-1]
        if len(_WALKED) > _MOST_WALKED:
            _WALKED.clear()
        return _WALKED.setdefault(id(self), tuple(nodes))

    def has(self, *kinds: type[Expr]) -> bool:
        """Whether any node is of one of these classes."""
        return not set(kinds).isdisjoint(map(type, self.walk()))

    def names(self) -> list[Name]:
        """Returns the names in the tree, once each, in reading order. A function's own name is not one."""
        return list({node: None for node in self.walk() if type(node) is Name})

    def depends_on(self, name: Name) -> bool:
        return name in self.walk()

    def substitute(self, replacements: Mapping[Name, Expr]) -> Expr:
        return self.map(lambda child: child.substitute(replacements))

    def __add__(self, other: Expr | int) -> Expr:
        return Sum((*terms_of(self), as_expr(other)))

    def __radd__(self, other: int) -> Expr:
        return as_expr(other) + self

    def __sub__(self, other: Expr | int) -> Expr:
        return self + Neg(as_expr(other))

    def __rsub__(self, other: int) -> Expr:
        return as_expr(other) - self

    def __mul__(self, other: Expr | int) -> Expr:
        factors = self.factors if isinstance(self, Product) and not self.mark else (self,)
        return Product((*factors, as_expr(other)))

    def __rmul__(self, other: int) -> Expr:
        return as_expr(other) * self

    def __truediv__(self, other: Expr | int) -> Expr:
        return Quotient(self, as_expr(other))

    def __rtruediv__(self, other: int) -> Expr:
        return as_expr(other) / self

    def __pow__(self, other: Expr | int) -> Expr:
        return Power(self, as_expr(other))

    def __neg__(self) -> Expr:
        return Neg(self)


class Number(Expr):
    """An unsigned numeral that keeps its digits: `3.1140`, or `2.44e-4`."""

    digits: str

    @property
    def value(self) -> int | Fraction:
        return _value_of(self.digits)

    @property
    def places(self) -> int:
        """The decimal place of the last digit, which is negative for `3e8`."""
        mantissa, _, exponent = self.digits.partition("e")
        return len(mantissa.partition(".")[2]) - int(exponent or 0)


@lru_cache(maxsize=8192)
def _value_of(digits: str) -> int | Fraction:
    return int(digits) if digits.isdigit() else Fraction(*Decimal(digits).as_integer_ratio())


class Name(Expr):
    """A letter or a word. Greek is spelled out, `upper` is an index as in x⁽ʲ⁾, and `e` and `pi` are names too."""

    text: str
    sub: Expr | None = None
    upper: Expr | None = None
    accent: Literal["", "hat", "bar", "tilde", "vec", "bold", "cal"] = ""

    def at(self, index: Expr | int, *more: Expr | int) -> Name:
        """Returns x₂, or with more indices A₁,₂."""
        sub = Tuple(tuple(map(as_expr, (index, *more)))) if more else as_expr(index)
        return Name(self.text, sub, self.upper, self.accent)

    def numbered(self, index: Expr | int) -> Name:
        return Name(self.text, self.sub, as_expr(index), self.accent)

    def substitute(self, replacements: Mapping[Name, Expr]) -> Expr:
        if self in replacements:
            return replacements[self]
        if self.sub is None and self.upper is None:
            return self
        sub, upper = (index and index.substitute(replacements) for index in (self.sub, self.upper))
        return Name(self.text, sub, upper, self.accent, place=self.place)

    def __call__(self, *arguments: Expr | int, primes: int = 0) -> Apply:
        return Apply(self, tuple(map(as_expr, arguments)), primes)


class Dots(Expr):
    """An ellipsis."""


class _Wrapper(Expr):
    inner: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.inner,)

    def map(self, change: Change) -> Expr:
        return type(self)(change(self.inner), place=self.place)


class Neg(_Wrapper):
    """A minus sign. As a later term of a sum it is subtraction."""


class Group(_Wrapper):
    """Brackets that are written whether or not they are needed, as in (AB)C."""


class Emphasis(_Wrapper):
    """A value set in bold."""


class Sum(Expr):
    terms: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.terms

    def map(self, change: Change) -> Expr:
        return Sum(tuple(map(change, self.terms)), place=self.place)


class Product(Expr):
    """Factors joined by `mark`. With none they stand side by side, wherever that reads rightly."""

    factors: tuple[Expr, ...]
    mark: Mark = ""

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.factors

    def map(self, change: Change) -> Expr:
        return Product(tuple(map(change, self.factors)), self.mark, place=self.place)


class Quotient(Expr):
    top: Expr
    bottom: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.top, self.bottom

    def map(self, change: Change) -> Expr:
        return Quotient(change(self.top), change(self.bottom), place=self.place)


class Power(Expr):
    """A power. On a matrix, the exponent `T` is the transpose."""

    base: Expr
    exponent: Expr

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.base, self.exponent

    def map(self, change: Change) -> Expr:
        return Power(change(self.base), change(self.exponent), place=self.place)


class Call(Expr):
    """A standard function. `log` may have a base second, `root` has its degree second, and `norm` may have p."""

    function: str
    arguments: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.arguments

    def map(self, change: Change) -> Expr:
        return Call(self.function, tuple(map(change, self.arguments)), place=self.place)


class Apply(Expr):
    """A name before brackets: f(x), or f′(2) with one prime. `as_products` turns x(x + 1) into a product."""

    function: Name
    arguments: tuple[Expr, ...]
    primes: int = 0

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.arguments

    def map(self, change: Change) -> Expr:
        return Apply(self.function, tuple(map(change, self.arguments)), self.primes, place=self.place)


class Derivative(Expr):
    """A derivative. A prime does not name its variable, so `variable` is then None."""

    body: Expr
    variable: Name | None = None
    order: int = 1
    partial: bool = False

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body,)

    def map(self, change: Change) -> Expr:
        return Derivative(change(self.body), self.variable, self.order, self.partial, place=self.place)


class Gradient(Expr):
    """∇f, ∇f(1, 3), or the gradient of a formula with respect to the vector `variable`."""

    body: Expr
    variable: Name | None = None

    @property
    def children(self) -> tuple[Expr, ...]:
        return (self.body,)

    def map(self, change: Change) -> Expr:
        return Gradient(change(self.body), self.variable, place=self.place)


class Series(Expr):
    """A sum, or a product, over `index` from `first` to `last`."""

    body: Expr
    index: Name
    first: Expr
    last: Expr
    operator: Literal["sum", "prod"] = "sum"

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.first, self.last, self.body

    def map(self, change: Change) -> Expr:
        body, first, last = change(self.body), change(self.first), change(self.last)
        return Series(body, self.index, first, last, self.operator, place=self.place)


class Limit(Expr):
    """The limit as `variable` tends to `target`, from both sides unless that is infinite or a `side` is given."""

    body: Expr
    variable: Name
    target: Expr
    side: Literal["", "+", "-"] = ""

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.target, self.body

    def map(self, change: Change) -> Expr:
        return Limit(change(self.body), self.variable, change(self.target), self.side, place=self.place)

    def substitute(self, replacements: Mapping[Name, Expr]) -> Expr:
        free = {name: tree for name, tree in replacements.items() if name != self.variable}
        target = self.target.substitute(replacements)
        return Limit(self.body.substitute(free), self.variable, target, self.side, place=self.place)


class _Between(Expr):
    """A formula whose `variable` is taken to its `ends`, the lower one first. Only books are read as these."""

    body: Expr
    variable: Name | None
    ends: tuple[Expr, ...] = ()

    @property
    def children(self) -> tuple[Expr, ...]:
        return *self.ends, self.body

    def map(self, change: Change) -> Expr:
        return type(self)(change(self.body), self.variable, tuple(map(change, self.ends)), place=self.place)

    def substitute(self, replacements: Mapping[Name, Expr]) -> Expr:
        free = {name: tree for name, tree in replacements.items() if name != self.variable}
        ends = tuple(end.substitute(replacements) for end in self.ends)
        return type(self)(self.body.substitute(free), self.variable, ends, place=self.place)


class Integral(_Between):
    """An integral. With no ends it is an antiderivative."""

    variable: Name


class Evaluated(_Between):
    """An evaluation bar: the change between two ends, or the value at one. It need not name its variable."""


class Tuple(Expr):
    """A point or vector written along the line. It serves as a row or a column, whichever fits."""

    items: tuple[Expr, ...]

    @property
    def children(self) -> tuple[Expr, ...]:
        return self.items

    def map(self, change: Change) -> Expr:
        return Tuple(tuple(map(change, self.items)), place=self.place)


class Matrix(Expr):
    """An augmented matrix has a dividing line after column `bar`."""

    rows: tuple[tuple[Expr, ...], ...]
    bar: int = 0

    @property
    def children(self) -> tuple[Expr, ...]:
        return tuple(entry for row in self.rows for entry in row)

    def map(self, change: Change) -> Expr:
        return Matrix(tuple(tuple(map(change, row)) for row in self.rows), self.bar, place=self.place)


E = Name("e")
PI = Name("pi")
INFINITY = Name("inf")
TRANSPOSE = Name("T")
IDENTITY = Name("I")
ZERO, ONE = Number("0"), Number("1")
CONSTANTS = frozenset({E, PI, INFINITY})


def as_expr(value: Expr | int) -> Expr:
    return value if type(value) is not int and isinstance(value, Expr) else _whole(value)


@lru_cache(maxsize=1024)
def _whole(value: int) -> Expr:
    return Number(str(value)) if value >= 0 else Neg(Number(str(-value)))


def call(function: str, *arguments: Expr | int) -> Call:
    return Call(function, tuple(map(as_expr, arguments)))


def by_entry(*factors: Expr) -> Expr:
    """Returns u ⊙ v, the product entry by entry of vectors or matrices of one shape."""
    return Product(factors, "⊙")


def transpose(matrix: Expr) -> Expr:
    return Power(matrix, TRANSPOSE)


def with_children(tree: Expr, children: Iterable[Expr]) -> Expr:
    rest = iter(children)
    return tree.map(lambda _: next(rest))


def terms_of(tree: Expr) -> tuple[Expr, ...]:
    return tree.terms if isinstance(tree, Sum) else (tree,)


def total(terms: Sequence[Expr]) -> Expr:
    """Returns a sum, or its one term bare, or 0."""
    return Sum(tuple(terms)) if len(terms) > 1 else terms[0] if terms else ZERO


def product_of(factors: Sequence[Expr], mark: Mark = "") -> Expr:
    """Returns a product, or its one factor bare, or 1."""
    return Product(tuple(factors), mark) if len(factors) > 1 else factors[0] if factors else ONE


def point(items: Sequence[Expr]) -> Expr:
    """Returns a tuple, or its one item bare."""
    return items[0] if len(items) == 1 else Tuple(tuple(items))


def size_of(tree: Expr) -> int:
    """Counts the numbers, letters and operations."""
    return sum(1 for _ in tree.walk())


def variables_of(tree: Expr) -> list[Name]:
    return [name for name in tree.names() if name not in CONSTANTS]


def ungrouped(tree: Expr) -> Expr:
    """Drops written brackets. The printers put back the ones that are needed."""
    return ungrouped(tree.inner) if isinstance(tree, Group) else tree.map(ungrouped)
