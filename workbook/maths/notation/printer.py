"""Decides brackets, signs and multiplication marks, once, for every way of writing a tree."""

from abc import ABC, abstractmethod

from workbook.maths.expr import (
    Apply,
    Call,
    Derivative,
    Dots,
    Emphasis,
    Evaluated,
    Expr,
    Gradient,
    Group,
    Integral,
    Limit,
    Mark,
    Matrix,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    Tuple,
)
from workbook.maths.notation.leibniz import as_leibniz
from workbook.maths.notation.vocabulary import GREEK, HYPERBOLIC, OPERATOR_LIKE, TRIGONOMETRIC

_LEAVES = (Number, Name)


class Printer(ABC):
    """Subclasses supply the spelling of each construct and nothing else."""

    minus = "-"
    # Whether a fraction is stacked, and so needs no brackets of its own.
    stacks_fractions = False
    # Whether `sin x` and `sin² x` may be written with no brackets.
    bare_arguments = True

    def write(self, tree: Expr) -> str:
        # Nine nodes in ten are one of these, and a `match` is slow to get to them.
        if type(tree) is Number:
            return self.number(tree)
        if type(tree) is Name:
            return self.name(tree)
        if type(tree) is Product:
            return "".join(self.factors(tree))
        if type(tree) is Neg:
            return self.minus + self.wrap(tree.inner, type(tree.inner) is Sum or self.starts_with_minus(tree.inner))
        if type(tree) is Sum:
            return " ".join(self.terms(tree.terms))
        match tree:
            case Quotient(top, bottom):
                if self.stacks_fractions:
                    # With a constant named d, the quotient could pass for a derivative.
                    return self.fraction(self.write(top), self.wrap(bottom, bool(as_leibniz(top, bottom))))
                above = self.wrap(top, isinstance(top, (Sum, Quotient)) or self.is_open_ended(top))
                return self.fraction(above, self.wrap(bottom, not self.is_one_factor(bottom)))
            case Power():
                return self.raised(tree)
            case Group(inner):
                return self.wrap(inner, True)
            case Call():
                return self.call(tree)
            case Apply(function, arguments, primes):
                return self.name(function) + self.primes(primes) + self.listed(arguments)
            case Derivative(body, None, order):
                is_bare = isinstance(body, Group) or (isinstance(body, Name) and body.upper is None)
                return self.wrap(body, not is_bare) + self.primes(order)
            case Derivative(body, Name() as variable, order, partial):
                return self.leibniz(body, variable, order, partial)
            case Gradient(body, variable):
                return self.nabla(variable) + self.wrap(body, not isinstance(body, (Name, Apply, Group)))
            case Series(body):
                return self.series(tree, self.wrap(body, isinstance(body, Sum) or self.starts_with_minus(body)))
            case Limit(body):
                return self.limit(tree, self.wrap(body, isinstance(body, Sum) or self.starts_with_minus(body)))
            case Integral(body, variable, ends):
                return f"∫{self.ends(ends)} {self.wrap(body, isinstance(body, Sum))} d{self.name(variable)}"
            case Evaluated(body, variable, ends):
                return f"[{self.write(body)}]{self.ends(ends, variable)}"
            case Tuple(items):
                return self.listed(items)
            case Matrix(rows, bar):
                return self.matrix(rows, bar)
            case Emphasis(inner):
                return self.emphasis(self.write(inner))
            case Dots():
                return self.dots()
        raise TypeError(f"cannot print {type(tree).__name__}")

    def terms(self, terms: tuple[Expr, ...]) -> list[str]:
        """Returns each term with its sign, so that a long sum can be broken between them."""
        written = [self.write(terms[0])]
        for term in terms[1:]:
            sign, size = (self.minus, term.inner) if isinstance(term, Neg) else ("+", term)
            if isinstance(size, Product) and self.starts_with_minus(size):
                written.append(f"{sign} {''.join(self.factors(size, leading=False))}")
            else:
                written.append(f"{sign} {self.wrap(size, isinstance(size, Sum) or self.starts_with_minus(size))}")
        return written

    def factors(self, product: Product, *, leading: bool = True) -> list[str]:
        """Returns each factor with the mark before it, so that a long product can be broken between them."""
        pairs = self.flattened(product)
        written, before = [], None
        for position, (mark, factor) in enumerate(pairs):
            first, last = position == 0, position == len(pairs) - 1
            bracketed = type(factor) not in _LEAVES and (
                isinstance(factor, Sum)
                or (self.starts_with_minus(factor) and not (first and leading and not _is_negated_twice(factor)))
                or (not last and _reaches_right(factor))
                or (_is_leibniz(_rightmost(factor)) and not self.stacks_fractions)
                or (isinstance(_rightmost(factor), Quotient) and not self.stacks_fractions and not (last and mark))
            )
            shown = Group(factor) if bracketed else factor
            written.append(("" if before is None else self.joiner(before, mark, shown)) + self.write(shown))
            before = shown
        return written

    def flattened(self, product: Product) -> list[tuple[Mark, Expr]]:
        """Lists the factors of nested products. One that opens with a minus keeps together, for its bracket."""
        pairs: list[tuple[Mark, Expr]] = []
        for factor in product.factors:
            if isinstance(factor, Product) and factor.mark and (factor.mark == "⊙") != (product.mark == "⊙"):
                pairs.append((product.mark, Group(factor)))
            elif isinstance(factor, Product) and not (pairs and self.starts_with_minus(factor)):
                (_, first), *rest = self.flattened(factor)
                pairs += [(product.mark, first), *rest]
            else:
                pairs.append((product.mark, factor))
        return pairs

    def starts_with_minus(self, tree: Expr) -> bool:
        while type(tree) in (Product, Emphasis) or (type(tree) is Quotient and not self.stacks_fractions):
            tree = tree.children[0]
        return type(tree) is Neg

    def joiner(self, left: Expr, mark: Mark, right: Expr) -> str:
        start, end = _leftmost(right), _rightmost(left)
        is_operator = isinstance(start, Call) and start.function in OPERATOR_LIKE
        needs_mark = not mark and (
            isinstance(start, Number)
            or (isinstance(start, Quotient) and not isinstance(end, Name))
            or (self.ends_bare(end) and not is_operator)
            or (isinstance(start, Tuple) and isinstance(end, Name))
        )
        if needs_mark:
            mark = "×" if isinstance(end, Number) and isinstance(right, Number) else "·"
        return self.times(mark, end, start)

    def raised(self, tree: Power) -> str:
        base, exponent = tree.base, tree.exponent
        if self.bare_arguments and isinstance(base, Call) and _has_inner_power(tree):
            return self.operator_call(base, exponent)
        plain = isinstance(base, (Name, Group, Tuple, Matrix, Apply)) or (
            isinstance(base, Number) and not _is_scientific(base)
        )
        fenced = isinstance(base, Call) and (not self.bare_arguments or base.function in ("abs", "norm"))
        indexed = isinstance(base, Name) and base.upper is not None
        return self.power(self.wrap(base, indexed or not (plain or fenced)), exponent)

    def call(self, tree: Call) -> str:
        if self.bare_arguments and tree.function in OPERATOR_LIKE:
            return self.operator_call(tree, None)
        match tree:
            case Call("min" | "max", (Tuple(entries),)):
                return self.function(tree.function) + self.listed(entries)
        return self.function(tree.function) + self.listed(tree.arguments)

    def factorial(self, tree: Expr) -> str:
        return self.wrap(tree, not isinstance(tree, Name | Number | Group)) + "!"

    def operator_call(self, tree: Call, power: Expr | None) -> str:
        argument, *base = tree.arguments
        head = self.function(tree.function)
        head = self.subscripted(head, base[0]) if base else head
        head = self.power(head, power) if power else head
        return f"{head} {self.write(argument)}" if self.is_bare(tree) else head + self.listed((argument,))

    def is_bare(self, tree: Call) -> bool:
        return self.bare_arguments and tree.function in OPERATOR_LIKE and is_atom(tree.arguments[0])

    def ends_bare(self, tree: Expr) -> bool:
        """Whether the tree ends as `sin x` does, so that a letter after it would join the argument."""
        inner = tree.base if isinstance(tree, Power) and _has_inner_power(tree) else tree
        return isinstance(inner, Call) and self.is_bare(inner)

    def is_open_ended(self, tree: Expr) -> bool:
        return _reaches_right(tree) or _is_leibniz(end := _rightmost(tree)) or self.ends_bare(end)

    def is_one_factor(self, tree: Expr) -> bool:
        return not (
            isinstance(tree, (Sum, Product, Quotient, Neg, Series, Limit)) or _is_leibniz(tree) or _is_scientific(tree)
        )

    def wrap(self, tree: Expr, needed: bool) -> str:
        return self.brackets(self.write(tree)) if needed else self.write(tree)

    def listed(self, items: tuple[Expr, ...]) -> str:
        return self.brackets(", ".join(map(self.write, items)))

    def brackets(self, inner: str) -> str:
        return f"({inner})"

    def number(self, tree: Number) -> str:
        return tree.digits

    def function(self, name: str) -> str:
        return name

    def fraction(self, top: str, bottom: str) -> str:
        return f"{top}/{bottom}"

    def primes(self, count: int) -> str:
        return "'" * count

    def emphasis(self, inner: str) -> str:
        return inner

    def dots(self) -> str:
        return "…"

    def nabla(self, variable: Name | None) -> str:
        return f"{self.subscripted('∇', variable)} " if variable else "∇"

    def matrix(self, rows: tuple[tuple[Expr, ...], ...], bar: int) -> str:
        return "[" + ", ".join(f"[{', '.join(map(self.write, row))}]" for row in rows) + "]"

    def leibniz(self, body: Expr, variable: Name, order: int, partial: bool) -> str:
        sign = self.differential(partial)
        top, bottom = sign.strip(), sign + self.name(variable)
        if order > 1:
            top, bottom = self.power(top, Number(str(order))), self.power(bottom, Number(str(order)))
        if isinstance(body, (Name, Apply)):
            return self.fraction(top + " " * (sign != sign.strip()) + self.write(body), bottom)
        return f"{self.fraction(top, bottom)} {self.wrap(body, not isinstance(body, Group))}"

    def differential(self, partial: bool) -> str:
        return "∂" if partial else "d"

    def series(self, tree: Series, body: str) -> str:
        sign = "∑" if tree.operator == "sum" else "∏"
        return f"{sign}_{{{self.name(tree.index)}={self.write(tree.first)}}}^{{{self.write(tree.last)}}} {body}"

    def limit(self, tree: Limit, body: str) -> str:
        return f"lim_{{{self.name(tree.variable)}→{self.write(tree.target)}{tree.side and '^' + tree.side}}} {body}"

    def ends(self, ends: tuple[Expr, ...], variable: Name | None = None) -> str:
        marks = (f"_{{{self.name(variable)}=" if variable else "_{", "^{")
        return "".join(f"{mark}{self.write(end)}}}" for mark, end in zip(marks, ends, strict=False))

    @abstractmethod
    def name(self, tree: Name) -> str: ...

    @abstractmethod
    def times(self, mark: Mark, left: Expr, right: Expr) -> str: ...

    @abstractmethod
    def power(self, base: str, exponent: Expr) -> str: ...

    @abstractmethod
    def subscripted(self, base: str, index: Expr) -> str: ...


def is_atom(tree: Expr) -> bool:
    """Whether a tree is one numeral or name, which needs no brackets as an exponent or an argument."""
    return (isinstance(tree, Name) and tree.upper is None) or (isinstance(tree, Number) and not _is_scientific(tree))


def is_word(tree: Expr) -> bool:
    return isinstance(tree, Name) and len(tree.text) > 1 and tree.text not in GREEK


def _is_negated_twice(tree: Expr) -> bool:
    return isinstance(tree, Neg) and isinstance(tree.inner, Neg)


def _leftmost(tree: Expr) -> Expr:
    while type(tree) in (Product, Emphasis) or (type(tree) is Power and type(tree.base) in (Number, Call)):
        tree = tree.children[0]
    return tree


def _rightmost(tree: Expr) -> Expr:
    while type(tree) in (Product, Neg, Emphasis):
        tree = tree.children[-1]
    return tree


def _reaches_right(tree: Expr) -> bool:
    """Whether the tree would take in a factor written after it, as Σ does."""
    return type(_rightmost(tree)) in (Series, Limit, Integral)


def _is_leibniz(tree: Expr) -> bool:
    return isinstance(tree, Derivative) and tree.variable is not None


def _is_scientific(tree: Expr) -> bool:
    return isinstance(tree, Number) and "e" in tree.digits


def _has_inner_power(tree: Power) -> bool:
    """Whether the power is written sin² x."""
    circular = isinstance(tree.base, Call) and tree.base.function in TRIGONOMETRIC | HYPERBOLIC
    return circular and isinstance(tree.exponent, Number) and tree.exponent.digits.isdigit()
