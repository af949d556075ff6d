"""Writes a formula out as it is worked by hand: a sum term by term, and a function of a vector entry by entry."""

from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from operator import mul

from workbook import limits
from workbook.frozen import replace
from workbook.maths import matrix_arithmetic
from workbook.maths.arithmetic import whole
from workbook.maths.compute import compute
from workbook.maths.expr import (
    TRANSPOSE,
    Call,
    E,
    Expr,
    Matrix,
    Name,
    Neg,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    Tuple,
    as_expr,
    by_entry,
    call,
    product_of,
    size_of,
    total,
    with_children,
)
from workbook.maths.failures import Misfit, Undecidable, Undefined
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import LOGARITHMS, OF_ALL_ENTRIES, OF_ANY_MATRIX, WORD_FUNCTIONS
from workbook.maths.rounding import write_exact
from workbook.maths.values import Array, Scalar, Value, entries_of, is_exact, matrix

Values = Mapping[Name, Value]
_OF_A_WHOLE = frozenset({"det", "norm", "abs", "diag", "argmax", "argmin", "binom", "factorial"})
_SPREADS = frozenset({"variance", "std"})
_MOST_NODES = 25 * limits.OWN_FORMULA_NODES


class _NoEntries(Misfit):
    """The entries of a vector, such as A⁻¹b, have no formulas of their own."""


def written_out(tree: Expr, known: Values) -> Expr:
    """Returns a formula that `compute` can work from `with_entries(known)`. Raises Undecidable."""
    if not (_may_change(tree) or any(isinstance(known.get(name), Array) for name in tree.names())):
        return tree
    return _Writer(with_entries(known)).out(tree)


def entry_formulas(tree: Expr, known: Values) -> Array:
    """Returns the formula of each entry of a vector or matrix that is `written_out`. Raises Undecidable."""
    return _Writer(with_entries(known)).entries(tree)


def with_entry_marks(tree: Expr, known: Values) -> Expr:
    """Writes ⊙ in a product that goes entry by entry, which could pass for a dot product. p log p is clear as it is."""
    return _Writer(with_entries(known)).marked(tree)


def entry_names(name: Name, value: Value) -> dict[Name, Name] | None:
    """Returns the names of the entries of a vector such as w_new, which has a subscript already."""
    return {entry: entry for entry in _named(name, value).entries} if name.sub and isinstance(value, Array) else None


def with_entries(known: Values) -> Values:
    entries = (zip(entry_names(name, value) or (), entries_of(value), strict=False) for name, value in known.items())
    return {**{name: entry for pairs in entries for name, entry in pairs}, **known}


@lru_cache(maxsize=1024)
def _may_change(tree: Expr) -> bool:
    words = {*WORD_FUNCTIONS, *LOGARITHMS}
    return any(
        isinstance(one, Tuple | Matrix) or (isinstance(one, Call) and one.function in words) for one in tree.walk()
    )


def takes_all_entries(tree: Expr) -> bool:
    return (
        isinstance(tree, Call)
        and tree.function in OF_ALL_ENTRIES
        and (tree.function in _SPREADS or not tree.arguments[1:])
    )


def _is_logarithm(tree: Expr) -> bool:
    return isinstance(tree, Call) and tree.function in LOGARITHMS


def _named(name: Name, value: Array) -> Array:
    height, width = value.shape
    places = iter(
        [(i + j - 1,) if value.is_vector else (i, j) for i in range(1, height + 1) for j in range(1, width + 1)]
    )

    def entry(_: object) -> Name:
        return name.at(name.sub, *next(places)) if name.sub else name.at(*next(places))

    return value.map(entry)


def as_tree(entries: Array) -> Expr:
    return Tuple(tuple(entries.entries)) if entries.flat else Matrix(entries.rows)


class _Writer:
    """Here an Array holds the formulas of entries."""

    def __init__(self, known: Values) -> None:
        self._known = known

    def out(self, tree: Expr, *, within: bool = False) -> Expr:
        """`within` a sum, a max or their like, the abs of a vector is that of each entry."""
        if isinstance(tree, Series):
            return self._series(tree)
        within |= takes_all_entries(tree)
        tree = tree.map(lambda child: self.out(child, within=within))
        try:
            result = self._rewritten(tree, within)
        except _NoEntries:
            if isinstance(self._failure(tree), Misfit):
                raise
            return tree
        if result is not tree and size_of(result) > _MOST_NODES:
            raise Undecidable("it is too long to write out. Give its parts formulas of their own")
        return result

    def marked(self, tree: Expr, *, within: bool = False) -> Expr:
        if isinstance(tree, Series):
            return tree
        within |= takes_all_entries(tree)
        marked = tree.map(lambda child: self.marked(child, within=within))
        if not isinstance(tree, Product) or tree.mark or any(map(_is_logarithm, tree.factors)):
            return marked
        operands = tuple(self.out(factor, within=within) for factor in tree.factors)
        places = [place for place, operand in enumerate(operands) if self._shape(operand)]
        if len(places) < 2 or not self._failure(Product(operands)):
            return marked
        groups = (marked.children[start:end] for start, end in pairwise([0, *places[1:], len(operands)]))
        return by_entry(*(product_of(group) for group in groups))

    def _rewritten(self, tree: Expr, within: bool) -> Expr:
        operands = (tree.base,) if isinstance(tree, Power) and tree.exponent == TRANSPOSE else tree.children
        arrays = [array for child in operands if (array := self._shape(child))]
        if not arrays:
            return self._of_numbers(tree)
        are_vectors = all(array.is_vector for array in arrays)
        match tree:
            case Call("median", (sample,)):
                ordered = sorted(self.entries(sample).entries, key=self._number)
                middle = ordered[(len(ordered) - 1) // 2 : len(ordered) // 2 + 1]
                return total(middle) / 2 if middle[1:] else as_expr(middle[0])
            case Call(function, (sample, *lost)) if function in _SPREADS:
                variance = self._variance(self.entries(sample).entries, lost)
                return variance if function == "variance" else call("sqrt", variance)
            case Call("row" | "col" | "diag" as function, (table, *place)) if function != "diag" or not place:
                return Tuple(self._line(function, table, place))
            case Call(function, (argument,)) if function in OF_ALL_ENTRIES:
                entries = self.entries(argument).entries
                if function in ("sum", "mean"):
                    return total(entries) if function == "sum" else total(entries) / len(entries)
                return Call(function, tuple(entries)) if are_vectors or function in ("max", "min") else tree
            case Call("tr", (argument,)) if arrays[0].shape[0] == arrays[0].shape[1]:
                return total([row[place] for place, row in enumerate(self.entries(argument).rows)])
            case Call("softmax", (argument,)) if are_vectors:
                powers = self.entries(argument).map(E.__pow__)
                return as_tree(powers) / total(powers.entries)
            case Call(function):
                is_by_entry = function in OF_ANY_MATRIX or (function == "abs" and within)
                is_by_entry |= are_vectors and function not in {*_OF_A_WHOLE, "tr"}
            case Power(_, exponent):
                is_by_entry = are_vectors and exponent != TRANSPOSE
            case Sum() | Quotient():
                is_by_entry = are_vectors and bool(self._failure(tree))
            case Product(_, mark):
                is_by_entry = mark == "⊙" or (are_vectors and not mark and bool(self._failure(tree)))
            case _:
                is_by_entry = False
        return as_tree(self._by_entry(tree)) if is_by_entry else tree

    def _variance(self, entries: list[Expr], lost: list[Expr]) -> Expr:
        if lost not in ([], [as_expr(0)], [as_expr(1)]):
            raise Misfit("var(x) and std(x) divide by n, and var(x, 1) and std(x, 1) by n − 1")
        mean: Expr = total(entries) / len(entries)
        if is_exact(value := self._number(mean)):
            mean = write_exact(value)
        return total([(entry - mean) ** 2 for entry in entries]) / (len(entries) - (lost == [as_expr(1)]))

    def _line(self, function: str, table: Expr, place: list[Expr]) -> tuple[Expr, ...]:
        """Returns a matrix's row, column or diagonal."""
        if not (array := self._shape(table)) or array.is_vector or (not place and len(set(array.shape)) > 1):
            advice = "a matrix, as in row(A, 1)" if place else "a square matrix, or numbers as in diag(a, b)"
            raise Misfit(f"{function} needs {advice}")
        rows = self.entries(table).rows
        if not place:
            return tuple(row[i] for i, row in enumerate(rows))
        lines = rows if function == "row" else tuple(zip(*rows, strict=True))
        if (number := self._number(place[0])) not in range(1, len(lines) + 1):
            raise Undefined(f"the number of a {function} is from 1 to {len(lines)} here")
        return tuple(lines[int(number) - 1])

    def _of_numbers(self, tree: Expr) -> Expr:
        match tree:
            case Call("sigmoid", (z,)):
                return 1 / (1 + E**-z)
            case Call("relu", (z,)):
                return call("max", 0, z)
            case Call("row" | "col" as function):
                raise Misfit(f"{function} needs a matrix, as in {function}(A, 1)")
            case Call("sum" | "mean" | "median" | "variance" | "std" as function):
                raise Misfit(f"{function} needs a vector. Note that `u*v` is a dot product, and `u v` goes by entry")
            case Product(factors):
                logs = filter(_is_logarithm, factors)
                if any(self._is_zero(one.children[0]) for one in logs) and any(map(self._is_zero, factors)):
                    return as_expr(0)
        return tree

    def _series(self, tree: Series) -> Expr:
        """The key writes a sum out in any case, so this is only for one with terms to rewrite, such as 0 log 0."""
        if tree.operator != "sum" or not self._failure(tree):
            return tree
        first, last = (whole(compute(end, self._known)) for end in (tree.first, tree.last))
        if last - first > limits.OWN_FORMULA_NODES:
            return tree
        return total([self.out(tree.body.substitute({tree.index: as_expr(i)})) for i in range(first, last + 1)])

    def _by_entry(self, tree: Expr) -> Array:
        """Does a node's operation on each entry of its operands, among which a number serves every entry."""
        arrays = {child: self.entries(child) for child in tree.children if self._shape(child)}
        model, *others = sorted(arrays.values(), key=lambda array: array.flat)
        for other in others:
            if other.shape != model.shape and not (other.flat and other.shape == model.shape[::-1]):
                sizes = (" × ".join(map(str, array.shape)) for array in (model, other))
                raise Misfit("a {} matrix and a {} matrix differ in shape".format(*sizes))
        operands = {child: array.entries for child, array in arrays.items()}
        form = replace(tree, mark="") if isinstance(tree, Product) else tree
        entries = (
            self._of_numbers(with_children(form, [operands[c][i] if c in operands else c for c in tree.children]))
            for i in range(len(model.entries))
        )
        return model.map(lambda _: next(entries))

    def entries(self, tree: Expr) -> Array:
        match tree:
            case Tuple(items):
                return Array(tuple(zip(items)), flat=True)
            case Matrix(rows):
                return Array(rows)
            case Name() if isinstance(value := self._known.get(tree), Array):
                names = _named(tree, value)
                # The author may have given x_1 a meaning of its own.
                if tree.sub or self._known.keys().isdisjoint(names.entries):
                    return names
            case Power(base, exponent) if exponent == TRANSPOSE:
                return matrix(zip(*self.entries(base).rows, strict=True))
            case Product(factors) if sum(bool(self._shape(factor)) for factor in factors) == 1:
                return self._by_entry(tree)
            case Product((*rest, right), "") if not (a := self.entries(product_of(rest))).flat:
                b = self.entries(right)
                columns = list(zip(*b.rows, strict=True))
                return Array(tuple(tuple(total(list(map(mul, r, c))) for c in columns) for r in a.rows), b.flat)
            case Neg() | Sum() | Quotient():
                return self._by_entry(tree)
        raise _NoEntries(f"the entries of {to_plain(tree)[:80]} are needed. Give it a formula of its own")

    def _shape(self, tree: Expr) -> Array | None:
        """Returns an array of a formula's shape, or None for a number. An entry may be ln 0, and have no value."""
        if isinstance(tree, Tuple | Matrix):
            return self.entries(tree)
        try:
            value = compute(tree, self._known)
        except Undefined:
            return next(filter(None, map(self._shape, tree.children)), None)
        return value if isinstance(value, Array) and value.shape != (1, 1) else None

    def _number(self, tree: Expr) -> Scalar:
        return matrix_arithmetic.number(compute(tree, self._known))

    def _failure(self, tree: Expr) -> Undecidable | None:
        try:
            compute(tree, self._known)
        except Undecidable as error:
            return error
        return None

    def _is_zero(self, tree: Expr) -> bool:
        with suppress(Undecidable):
            return bool(compute(tree, self._known) == 0)
        return False
