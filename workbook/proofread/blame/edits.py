"""The single edits that may undo a slip in a side."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from typing import NamedTuple

from workbook.maths.expr import (
    Apply,
    Call,
    Derivative,
    Expr,
    Group,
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
    call,
    terms_of,
    total,
    variables_of,
)
from workbook.proofread.blame.back_solve import BackSolver
from workbook.proofread.blame.digits import LOST_SIGN, ONE_DIGIT, STRAY_SIGN, typos

_ZERO, _ONE, _TWO = Number("0"), Number("1"), Number("2")
_PAIRS = [("sin", "cos"), ("sinh", "cosh"), ("tan", "cot"), ("sec", "csc"), ("arcsin", "arccos"), ("min", "max")]
_CONFUSED = dict(_PAIRS) | {second: first for first, second in _PAIRS}
_MOST_LETTERS, _MOST_PARTS = 6, 12


class Edit(NamedTuple):
    """Puts `new` for that very node or, with `copies`, for each node that is equal to it."""

    old: Expr
    new: Expr
    cost: float
    cause: str
    copies: bool = False

    def applied(self, tree: Expr) -> Expr:
        return replaced(tree, self.old, self.new) if self.copies else swapped(tree, self.old, self.new)


def swapped(tree: Expr, old: Expr, new: Expr) -> Expr:
    """Replaces that very node, and not the others that are equal to it."""
    return new if tree is old else tree.map(lambda child: swapped(child, old, new))


def replaced(tree: Expr, old: Expr, new: Expr) -> Expr:
    return new if tree == old else tree.map(lambda child: replaced(child, old, new))


def plain_edits(side: Expr, solver: BackSolver) -> Iterator[Edit]:
    """Yields the commonest edits. They are so few that one which mends a formula is evidence of a slip."""
    nodes = side.walk()
    for node in nodes:
        if isinstance(node, Neg):
            yield Edit(node, node.inner, 3, STRAY_SIGN)
        if isinstance(node, Sum):
            yield from (Edit(term, Neg(term), 3, LOST_SIGN) for term in node.terms if not isinstance(term, Neg))
        if isinstance(node, Product) and any(isinstance(factor, Power) for factor in node.factors):
            yield Edit(node, Product(node.factors[::-1], node.mark), 4, "the factors are in the wrong order")
    if not isinstance(side, Neg):
        yield Edit(side, Neg(side), 4.5, LOST_SIGN)
    numbers = [node for node in nodes if isinstance(node, Number)]
    for node in numbers:
        yield from (edit for edit in _mistyped(node) if edit.cause == ONE_DIGIT)
    for term in side.terms if isinstance(side, Sum) else ():
        bare = term.inner if isinstance(term, Neg) else term
        if isinstance(bare, Product) and not any(isinstance(factor, Number) for factor in bare.factors):
            yield Edit(bare, Product((_TWO, *bare.factors), bare.mark), 5, "a factor 2 looks lost")
    for node in numbers:
        if (whole := solver.whole_value_for(node)) and whole > 0:
            yield Edit(node, Number(str(whole)), 4 + 3.3 * len(str(whole)), "")
    if len(letters := variables_of(side)) == 1:
        for power in (letters[0], letters[0] ** 2, letters[0] ** 3):
            for size in _sizes(solver.shortfall, solver.value(power)):
                term = power if size == 1 else size * power
                yield from (Edit(side, side + signed, 8, "a term looks lost") for signed in (term, Neg(term)))


def rarer_edits(side: Expr, goal: Expr, solver: BackSolver) -> Iterator[Edit]:
    """Yields the other edits. They are many, so they only say where a slip is once there surely is one."""
    letters = list(dict.fromkeys([*variables_of(side), *variables_of(goal)]))[:_MOST_LETTERS]
    for node, count in Counter(side.walk()).items():
        if isinstance(node, Neg) and count > 1:
            yield Edit(node, node.inner, 4, STRAY_SIGN, copies=True)
    for node in side.walk():
        yield from _of_its_kind(node)
        if isinstance(node, Number):
            yield from (edit for edit in _mistyped(node) if edit.cause != ONE_DIGIT)
            if node.digits.isdigit() and not solver.knows(node) and len(node.digits) == 2:
                yield from (Edit(node, Number(str(small)), 8, "") for small in range(2, 20))
        if isinstance(node, Number | Name):
            yield from (Edit(node, letter, 6, "a letter looks mistyped") for letter in letters if letter != node)
        is_root = isinstance(node, Call) and node.function == "sqrt"
        if (isinstance(node, Number | Name | Group | Call) or node is side) and not is_root:
            powers = range(2, 10 if node is side else 4)
            yield from (Edit(node, node**power, 5 + power / 3, "a power looks lost") for power in powers)
        if not isinstance(node, Neg | Group):
            yield Edit(node, call("sqrt", node), 6 + isinstance(node, Quotient), "a root sign looks lost")
    if (isinstance(goal, Derivative) or (isinstance(goal, Apply) and goal.primes)) and solver.value(goal):
        yield Edit(side, Derivative(side), 5, "a prime looks lost")
    for part in dict.fromkeys((side, *(term.inner if isinstance(term, Neg) else term for term in terms_of(side)))):
        for factor in filter(None, (_TWO, solver.factor_for(part), *letters)):
            yield Edit(part, Product((factor, *_factors(part))), 6.5 if factor == _TWO else 9, "a factor looks lost")
        yield Edit(part, part / 2, 7, "a half looks lost")
    for term in (_ONE, *(goal.terms if isinstance(goal, Sum) else ())) if letters else ():
        yield from (Edit(side, side + signed, 8, "a term looks lost") for signed in (term, _negated(term)))


def _of_its_kind(node: Expr) -> Iterator[Edit]:
    def without(parts: tuple[Expr, ...]) -> Iterator[tuple[Expr, ...]]:
        return (parts[:place] + parts[place + 1 :] for place in range(min(len(parts), _MOST_PARTS)))

    match node:
        case Sum(terms) if terms[1:]:
            yield from (Edit(node, total(rest), 7, "a term does not belong") for rest in without(terms))
            head, rest = terms[0], terms[1:]
            if isinstance(head, Product | Series):
                yield Edit(node, _reaching_over(head, rest), 5, "brackets look lost")
            if not rest[1:] and not isinstance(rest[0], Neg):
                yield Edit(node, Product(terms, "·"), 6, "a plus sign stands for a product")
            if isinstance(rest[0], Neg) and rest[1:]:
                yield Edit(node, head - Group(Sum((rest[0].inner, *rest[1:]))), 5, "brackets look lost")
        case Product(factors, mark) if factors[1:]:
            for rest in without(factors):
                yield Edit(node, Product(rest, mark) if rest[1:] else rest[0], 6.5, "a factor does not belong")
            for place in range(1, min(len(factors), _MOST_PARTS)):
                halves = (factors[:place], factors[place:])
                split = Sum(tuple(Product(half, mark) if half[1:] else half[0] for half in halves))
                yield Edit(node, split, 6, "a plus sign looks lost")
            if len(factors) == 2:
                yield Edit(node, Product(factors[::-1], mark), 5, "the factors are in the wrong order")
        case Quotient(top, bottom):
            yield Edit(node, bottom / top, 5, "the fraction looks upside down")
            yield Edit(node, top, 7, "the division does not belong")
        case Power(base, exponent):
            yield Edit(node, base, 6, "a power does not belong")
            yield Edit(exponent, _negated(exponent), 4.5, LOST_SIGN)
        case Call("sqrt", (inner,)):
            yield Edit(node, inner, 6.5, "a root sign does not belong")
            yield Edit(node, call("root", inner, 3), 5, "the root's index looks lost")
        case Call(function, arguments):
            if other := _CONFUSED.get(function):
                yield Edit(node, Call(other, arguments), 4, f"{function} should be {other}")
            match arguments:
                case (Product((Number() as power, Name() as letter)),):
                    yield Edit(node, call(function, letter) ** power, 5, "a power looks typed as a factor")
        case Apply(function, arguments, primes) if primes:
            for order in {primes - 1, primes + 1, primes + 2}:
                yield Edit(node, Apply(function, arguments, order), 4, "the order of the derivative looks wrong")
        case Matrix() | Tuple():
            entries = (entry for entry in node.children if not isinstance(entry, Neg))
            yield from (Edit(entry, Neg(entry), 3, LOST_SIGN) for entry in entries)
            if isinstance(node, Matrix):
                yield Edit(node, Matrix(tuple(zip(*node.rows, strict=False))), 5, "the matrix looks transposed")


def _mistyped(number: Number) -> Iterator[Edit]:
    return (Edit(number, Number(meant), cost, cause) for meant, (cost, cause) in typos(number.digits).items())


def _sizes(shortfall: Fraction | None, power: Fraction | None) -> list[int]:
    """Returns the coefficients that a lost term may have."""
    nearest = round(abs(shortfall / power)) if shortfall is not None and power else None
    return [size for size in range(1, 10) if nearest in (size, None)]


def _reaching_over(head: Expr, terms: tuple[Expr, ...]) -> Expr:
    """Brings the terms into the last part of a product or a series."""
    last = head.children[-1]
    return swapped(head, last, _reaching_over(last, terms) if isinstance(last, Series) else Group(Sum((last, *terms))))


def _factors(tree: Expr) -> tuple[Expr, ...]:
    return tree.factors if isinstance(tree, Product) and not tree.mark else (tree,)


def _negated(tree: Expr) -> Expr:
    if isinstance(tree, Sum):
        return Sum(tuple(map(_negated, tree.terms)))
    return tree.inner if isinstance(tree, Neg) else Neg(tree)


def tidied(mended: Expr, side: Expr) -> Expr:
    """Writes what an edit touched as an author would: with no 1x, no + 0 and no −(a − b)."""
    written = set(side.walk())

    def tidy(tree: Expr) -> Expr:
        if tree in written:
            return tree
        match tree := tree.map(tidy):
            case Neg(inner) if inner == _ZERO:
                return inner
            case Neg(Sum() | Neg() as inner):
                return _negated(inner)
            case Neg(Matrix() | Tuple() as inner):
                return inner.map(lambda entry: entry if entry == _ZERO else _negated(entry))
            case Sum(terms):
                return total([term for term in terms if term != _ZERO] or [_ZERO])
            case Product(factors, mark):
                match factors:
                    case (Number(first), Number(second), *rest) if not mark and (first + second).isdigit():
                        factors = (Number(str(int(first) * int(second))), *rest)
                kept = tuple(factor for factor in factors if factor != _ONE) or (_ONE,)
                return _ZERO if _ZERO in kept else Product(kept, mark) if kept[1:] else kept[0]
            case Power(base, one) | Quotient(base, one) if one == _ONE:
                return base
            case Power(_, exponent) if exponent == _ZERO:
                return _ONE
            case Quotient(top, _) if top == _ZERO:
                return top
            case Group(Number() | Name() as inner):
                return inner
        return tree

    return tidy(mended)
