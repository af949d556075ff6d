"""Has SymPy differentiate a number made of matrices and vectors. Importing this module loads SymPy.

The function is an ordinary one of a few *forms*, each a row times a column. A form multiplies out into products of
letters, which SymPy differentiates by the vector, and the chain rule does the rest.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache, reduce
from itertools import product
from typing import Any, TypeAlias

import sympy as sp

from workbook import limits
from workbook.exercise.letters import free_name
from workbook.frozen import Frozen
from workbook.maths.expr import (
    IDENTITY,
    ONE,
    TRANSPOSE,
    ZERO,
    Call,
    Expr,
    Group,
    Name,
    Neg,
    Power,
    Product,
    Quotient,
    Sum,
    as_expr,
    call,
    product_of,
    terms_of,
    total,
    transpose,
    ungrouped,
)
from workbook.maths.failures import Undecidable
from workbook.maths.symbolic.simplify import from_sympy, partial, simplest, to_sympy
from workbook.topics.calculus.derivative_rules import require_rules
from workbook.topics.calculus.vector_shapes import NUMBER, Letters
from workbook.topics.calculus.vector_steps import ONE_SIDE, OUTER_LOST, SYMMETRY_ASSUMED

# Letters multiplied in order, each perhaps inverted or transposed. With none it is I.
Word: TypeAlias = tuple[Expr, ...]
# Each word with its coefficient, which is SymPy's.
Terms: TypeAlias = dict[Word, Any]


class Form(Frozen):
    """A formula of degree 2 at most. `rules` has each of its terms, with the term's gradient and the rule's name."""

    name: Name
    written: Expr
    multiplied: Expr
    collected: Expr
    rules: tuple[tuple[Expr, Expr, str], ...]
    gradient: Expr
    # The derivative of the outer function by this form.
    slope: Expr


class Derived(Frozen):
    """`outer` is the function in the names of its `forms`. A quadratic has none, and is its own one form."""

    outer: Expr | None
    forms: tuple[Form, ...]
    gradient: Expr


@lru_cache(maxsize=256)
def derived(f: Expr, letters: Letters, mistake: str | None = None) -> Derived:
    """Raises Undecidable for a function that these rules do not cover."""
    return _Algebra(letters).derive(f, mistake)


@lru_cache(maxsize=256)
def hessian_from(gradient: Expr, letters: Letters) -> Expr:
    """Differentiates a gradient, which may be a student's, by the product rule: cv gives c Dv + v(∇c)ᵀ."""
    return _Algebra(letters).jacobian(ungrouped(gradient))


class _Algebra:
    def __init__(self, letters: Letters) -> None:
        self.letters, self.x = letters, letters.x
        self.letter = free_name(None, "uv", letters.names)
        # Each row times a column that has been met, as written and multiplied out.
        self.written: dict[Name, Expr] = {}
        self.terms: dict[Name, Terms] = {}

    def derive(self, f: Expr, mistake: str | None) -> Derived:
        outer = self.outer(f)
        require_rules(outer, names := tuple(self.forms_in(outer)))
        slopes = {u: simplest(partial(outer, u)) for u in names}
        if any(map(self.forms_in, slopes.values())):
            forms = [self.form(u, self.written[u], self.terms[u], slopes[u], mistake) for u in names]
            parts = (self.times(ONE if mistake == OUTER_LOST else one.slope, one.gradient) for one in forms)
            return Derived(self.restored(outer, names), tuple(forms), _summed(parts))
        whole = _added(pair for u in names for pair in _scaled(self.terms[u], to_sympy(slopes[u])))
        rest = self.restored(from_sympy(to_sympy(outer.substitute(dict.fromkeys(names, ZERO)))))
        form = self.form(self.letter, f, whole, ONE, mistake, rest)
        return Derived(None, (form,), form.gradient)

    def form(self, u: Name, written: Expr, terms: Terms, slope: Expr, mistake: str | None, rest: Expr = ZERO) -> Form:
        collected = self.collected(terms)
        rules = tuple(
            (_product(word), self.write(self.word_gradient(word), grouped=True), self.rule(word))
            for word in collected
            if self.degree(word)
        )
        multiplied, shorter = (_summed([self.write(one), rest]) for one in (terms, collected))
        gradient = self.write(self.gradient(collected, mistake), grouped=True)
        return Form(u, written, multiplied, shorter, rules, gradient, self.restored(slope, self.forms_in(slope)))

    def jacobian(self, gradient: Expr) -> Expr:
        constant, varying = list[tuple[Word, Any]](), list[Expr]()
        for scale, column in self.columns(gradient, ONE) if gradient != ZERO else ():
            terms = {word: size for word, size in self.expanded(column).items() if self.degree(word)}
            if any(word[-1] != self.x or self.degree(word) > 1 for word in terms):
                raise Undecidable("a term of the gradient is not a matrix times the variable")
            inner = {word[:-1]: size for word, size in terms.items()}
            if not (names := self.forms_in(scale)):
                constant += _scaled(inner, to_sympy(scale))
                continue
            varying.append(self.times(scale, self.write(inner, grouped=True)))
            for u in names:
                slopes = self.gradient(self.terms[u])
                common = sp.gcd(list(slopes.values()))
                row = self.write({self.turned(word): size / common for word, size in slopes.items()})
                varying.append(self.times(simplest(partial(from_sympy(common) * scale, u)), _product([column, row])))
        return _summed([*varying, self.write(_added(constant), grouped=True)])

    def columns(self, tree: Expr, scale: Expr) -> Iterator[tuple[Expr, Expr]]:
        """Yields the terms of a column, each as a number and a column."""
        if not (shape := self.letters.shape(tree))[0] or shape[1]:
            raise Undecidable("the gradient is not a column")
        for term in terms_of(tree):
            if isinstance(term, Neg):
                yield from self.columns(term.inner, -scale)
            elif isinstance(term, Quotient):
                yield from self.columns(term.top, scale / self.outer(term.bottom))
            else:
                numbers, rest = self.split(term.factors if isinstance(term, Product) else (term,))
                yield from_sympy(to_sympy(_product([scale, *numbers]))), _product(rest)

    def outer(self, tree: Expr) -> Expr:
        """Returns a number with a name in place of each row times a column."""
        match tree:
            case Power(Call("norm", (inner, *_)), exponent) if exponent == as_expr(2):
                is_row = not self.letters.shape(inner)[0]
                return self.outer(Product((inner, transpose(inner)) if is_row else (transpose(inner), inner)))
            case Call("norm"):
                return call("sqrt", self.outer(tree**2))
            case Product(factors):
                return _product(self.split(factors)[0])
        return tree.map(self.outer)

    def split(self, factors: Iterable[Expr]) -> tuple[list[Expr], list[Expr]]:
        """Returns a product's numbers, and the matrices and vectors that are left."""
        numbers, run = list[Expr](), list[Expr]()
        for factor in factors:
            if self.letters.shape(factor) == NUMBER:
                numbers.append(self.outer(factor))
                continue
            run.append(factor)
            if self.letters.shape(Product(tuple(run))) == NUMBER:
                numbers.append(self.named(run))
                run = []
        return numbers, run

    def named(self, run: list[Expr]) -> Name:
        terms = self.multiplied(run)
        if any(self.degree(word) > 2 for word in terms):
            raise Undecidable(f"a product has {self.x.text} more than twice")
        turned = {self.turned(word): size for word, size in terms.items()}
        new = self.letter.at(len(self.terms) + 1)
        name = next((name for name, known in self.terms.items() if known in (terms, turned)), new)
        self.written.setdefault(name, _product(run))
        self.terms.setdefault(name, terms)
        return name

    def forms_in(self, tree: Expr) -> list[Name]:
        return [name for name in tree.names() if any(map(self.degree, self.terms.get(name, ())))]

    def expanded(self, tree: Expr) -> Terms:
        match tree:
            case Neg(inner):
                return dict(_scaled(self.expanded(inner), -1))
            case Sum(terms):
                return _added(pair for term in terms for pair in self.expanded(term).items())
            case Quotient(top, bottom):
                return dict(_scaled(self.expanded(top), 1 / self.constant(self.outer(bottom))))
            case Product(factors):
                numbers, run = self.split(factors)
                return dict(_scaled(self.multiplied(run), self.constant(_product(numbers))))
            case Power(base, exponent) if exponent == TRANSPOSE:
                return {self.turned(word): size for word, size in self.expanded(base).items()}
        return {(tree,) * (tree != IDENTITY): sp.S.One}

    def constant(self, number: Expr) -> Any:
        if self.forms_in(number):
            raise Undecidable(f"a vector is scaled by a number that depends on {self.x.text}")
        return to_sympy(number)

    def multiplied(self, run: list[Expr]) -> Terms:
        def times(left: Terms, right: Terms) -> Terms:
            if len(left) * len(right) > limits.TERMS_BY_HAND:
                raise Undecidable(f"it multiplies out to more than {limits.TERMS_BY_HAND} terms")
            return _added((a + b, left[a] * right[b]) for a, b in product(left, right))

        return reduce(times, map(self.expanded, run))

    def turned(self, word: Word) -> Word:
        def one(factor: Expr) -> Expr:
            if isinstance(factor, Power) and factor.exponent == TRANSPOSE:
                return factor.base
            return factor if factor.names()[0] in self.letters.symmetric else transpose(factor)

        return tuple(map(one, reversed(word)))

    def degree(self, word: Word) -> int:
        return sum(factor.depends_on(self.x) for factor in word)

    def collected(self, terms: Terms) -> Terms:
        """A number equals its transpose, so a word and its transpose are like terms."""
        order = list(terms)
        twins = ((word, self.turned(word)) for word in terms)
        return _added((min(pair, key=[*order, pair[1]].index), terms[pair[0]]) for pair in twins)

    def rule(self, word: Word) -> str:
        if self.degree(word) == 1:
            return "linear"
        return "square" if len(word) == 2 else "symmetric" if word == self.turned(word) else "quadratic"

    def gradient(self, terms: Terms, mistake: str | None = None) -> Terms:
        pairs = (_scaled(self.word_gradient(word, mistake), size) for word, size in terms.items() if self.degree(word))
        return _added(pair for some in pairs for pair in some)

    def word_gradient(self, word: Word, mistake: str | None = None) -> Terms:
        if mistake in (SYMMETRY_ASSUMED, ONE_SIDE) and (word[0], word[-1]) == (transpose(self.x), self.x):
            return {word[1:]: sp.Integer(2 if mistake == SYMMETRY_ASSUMED else 1)}
        # The shapes are known to fit, so SymPy is given one size for all.
        n, symbols = sp.Symbol("n"), dict[Expr, Any]()
        for place, (name, (_, columns)) in enumerate(self.letters.shapes):
            symbols[name] = sp.MatrixSymbol(f"m{place}", n, n if columns else 1)
            if columns:
                symbols[name**-1] = sp.MatrixSymbol(f"i{place}", n, n)
        trees = {symbol: tree for tree, symbol in symbols.items()}
        trees |= {symbol.T: self.turned((tree,))[0] for symbol, tree in trees.items()}
        symbols |= {transpose(tree): symbol.T for tree, symbol in symbols.items()}
        slope = sp.MatMul(*(symbols[factor] for factor in word)).diff(symbols[self.x]).doit().expand()
        terms = slope.args if isinstance(slope, sp.MatAdd) else [slope]
        pairs = [term.as_coeff_matrices() if isinstance(term, sp.MatMul) else (sp.S.One, [term]) for term in terms]
        words = [(tuple(trees[factor] for factor in factors), size) for size, factors in pairs]
        return _added(sorted(words, key=lambda pair: pair[0] != word[1:]))

    def write(self, terms: Terms, *, grouped: bool = False) -> Expr:
        """With `grouped`, what two terms share is taken out, as in (A + Aᵀ)x."""
        groups: dict[tuple[Any, Word, Word], list[Expr]] = {}
        for word, size in sorted(terms.items(), key=lambda pair: -self.degree(pair[0])):
            cut = len(word) - (len(word) > 1 and not self.letters.shape(word[-1])[1])
            front, end = word[:cut], word[cut:]
            is_matrix = grouped and front and all(self.letters.shape(Product(front)))
            twin = min(front, self.turned(front), key=repr) if is_matrix else front
            groups.setdefault((size, twin, end), []).append(_product(front) if front else IDENTITY)
        return _summed(
            self.times(from_sympy(size), _product([total(fronts), *end])) for (size, _, end), fronts in groups.items()
        )

    def times(self, number: Expr, tree: Expr) -> Expr:
        """Puts a number in front, with its forms written out and any whole factor of the tree taken into it."""
        if isinstance(tree, Neg):
            return self.times(from_sympy(-to_sympy(number)), tree.inner)
        if isinstance(tree, Product) and not tree.factors[0].names():
            return self.times(from_sympy(to_sympy(number * tree.factors[0])), _product(tree.factors[1:]))
        if ZERO in (number, tree):
            return ZERO
        if isinstance(number, Neg):
            return Neg(self.times(number.inner, tree))
        return self.restored(_product([number, tree]))

    def restored(self, tree: Expr, kept: Iterable[Name] = ()) -> Expr:
        """Writes out each name of a row times a column, but for those that are `kept`."""
        written = {name: form for name, form in self.written.items() if name not in kept}

        def put(node: Expr) -> Expr:
            if isinstance(node, Product):
                return node.map(lambda one: Group(written[one]) if one in written else put(one))
            return written[node] if node in written else node.map(put)

        return put(tree)


def _added(pairs: Iterable[tuple[Word, Any]]) -> Terms:
    terms: Terms = {}
    for word, size in pairs:
        terms[word] = terms.get(word, 0) + size
    return {word: size for word, size in terms.items() if size != 0}


def _scaled(terms: Terms, number: Any) -> list[tuple[Word, Any]]:
    return [(word, number * size) for word, size in terms.items()]


def _product(factors: Iterable[Expr]) -> Expr:
    flat = [part for one in factors if one != ONE for part in (one.factors if isinstance(one, Product) else (one,))]
    return product_of(flat)


def _summed(terms: Iterable[Expr]) -> Expr:
    return total([part for term in terms if term != ZERO for part in terms_of(term)])
