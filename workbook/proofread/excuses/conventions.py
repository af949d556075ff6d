"""Other things that the same notation can mean. A line that is right under any of them is left alone."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import chain

from workbook.maths.expr import (
    CONSTANTS,
    INFINITY,
    PI,
    Call,
    Derivative,
    Expr,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    as_expr,
    call,
)
from workbook.maths.notation.vocabulary import INVERSES, OPERATOR_LIKE, TRIGONOMETRIC
from workbook.maths.rounding import write_exact
from workbook.proofread.claims import Claim
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.numerals import numeral
from workbook.proofread.statements import EQUALITIES
from workbook.proofread.two_readings import read_otherwise

Rewrite = Callable[[Expr], Expr]
_ANGLE_VALUED = {INVERSES[name] for name in TRIGONOMETRIC}
_IDENTITY_MAPS = (Name("id"), Name("Id"))
_ENDLESS_NINES = lazy(r"\d*\.\d*999\s*(?:…|\.\.\.|\\[lc]?dots)")


def other_readings(claim: Claim, nodes: list[Expr]) -> Iterator[tuple[Claim, str]]:
    """Yields each reading with what it assumes from the prose, if anything."""
    for rewrite, assuming in chain(((usual, "") for usual in _rewrites(claim, nodes)), _cued_rewrites(claim, nodes)):
        if any(rewrite(node) is not node for node in nodes):
            left, right = (everywhere(side, rewrite) for side in claim.sides)
            yield claim._replace(left=left, right=right), assuming


def _rewrites(claim: Claim, nodes: list[Expr]) -> Iterator[Rewrite]:
    if any(isinstance(node, Call) for node in nodes):
        # Computer scientists write lg for base 2, but in calculus it is base 10.
        unmarked = ("log",) if any(isinstance(node, Derivative) for node in nodes) else ("log", "lg")
        yield from (with_argument(as_expr(base), "log", unmarked) for base in (2, 10))
        yield from (_in_degrees, _slash_inside, _power_inside, _other_range, _then_in_degrees(_other_range))
    if PI in nodes:
        yield from (_replacing(PI, value) for value in (Number("3.14"), Number("3.142"), as_expr(22) / 7))
    yield from (_counted_upwards, lambda tree: as_expr(1) if tree in _IDENTITY_MAPS else tree)
    yield lambda tree: read_otherwise(tree, claim.context.text)
    yield lambda tree: _as_product(tree, claim.context.text)
    yield lambda tree: _without_endless_nines(tree, claim.context.text)


def _cued_rewrites(claim: Claim, nodes: list[Expr]) -> Iterator[tuple[Rewrite, str]]:
    yield from ((rewrite, "by what a statement nearby says") for rewrite in _stated(claim, nodes))
    if any(isinstance(node, Call) for node in nodes):
        yield from ((turn, "in another quadrant") for turn in (_half_a_turn_on, _then_in_degrees(_half_a_turn_on)))
        if claim.context.example_says("other-norm"):
            for p in (Number("1"), INFINITY, Number("0")):
                yield with_argument(p, "norm", ("norm",)), "in another norm"
    for base in claim.context.example_numbers("base"):
        if 1 < base <= 36:
            yield with_argument(as_expr(base), "log", ("log", "lg")), f"in base {base}"
            yield in_base(base), f"in base {base}"


def everywhere(tree: Expr, rewrite: Rewrite) -> Expr:
    return rewrite(tree.map(lambda child: everywhere(child, rewrite)))


def with_argument(argument: Expr, function: str, spellings: tuple[str, ...]) -> Rewrite:
    """Gives a base to each logarithm that has none, or a p to each norm."""

    def rewrite(tree: Expr) -> Expr:
        unmarked = isinstance(tree, Call) and tree.function in spellings and len(tree.arguments) == 1
        return Call(function, (*tree.children, argument)) if unmarked else tree

    return rewrite


def _in_degrees(tree: Expr) -> Expr:
    if not isinstance(tree, Call) or tree.depends_on(PI):
        return tree
    if tree.function in TRIGONOMETRIC:
        return Call(tree.function, (tree.arguments[0] * PI / 180,))
    return tree * 180 / PI if tree.function in _ANGLE_VALUED else tree


def _other_range(tree: Expr) -> Expr:
    """Reads arccot as many books do, between 0 and π, and arcsec and arccsc of a negative number as past π."""
    match tree:
        case Call("arccot", (argument,)):
            return PI / 2 - call("arctan", argument)
        case Call("arcsec" | "arccsc" as name, (argument,)):
            return call(name, call("abs", argument)) + PI / 2 * (1 - call("sign", argument))
    return tree


def _half_a_turn_on(tree: Expr) -> Expr:
    return tree + PI if isinstance(tree, Call) and tree.function == "arctan" else tree


def _then_in_degrees(rewrite: Rewrite) -> Rewrite:
    return lambda tree: tree if (angle := rewrite(tree)) is tree else angle * 180 / PI


def _power_inside(tree: Expr) -> Expr:
    """Reads `ln(x + 1)^3` as the logarithm of a cube. The power of `ln^3 x` stays where it is."""
    match tree:
        case Power(Call(function, (argument, *rest)) as base, exponent) if base.span != tree.span:
            return Call(function, (argument**exponent, *rest)) if function in OPERATOR_LIKE else tree
    return tree


def _slash_inside(tree: Expr) -> Expr:
    """Reads `cos π/3` as the cosine of a third of π."""
    match tree:
        case Quotient(Call(function, (argument,)) as top, bottom) if (
            function != "sqrt" and 0 < top.span[1] == argument.span[1]
        ):
            return Call(function, (argument / bottom,))
    return tree


def _replacing(old: Expr, new: Expr) -> Rewrite:
    return lambda tree: new if tree == old else tree


def _stated(claim: Claim, nodes: list[Expr]) -> Iterator[Rewrite]:
    """Puts for a part what a statement nearby says it is, as 2.7 for e, or for cos y its value on a curve."""
    context = claim.context
    parts = {node for node in nodes if node.children or node in CONSTANTS} - {claim.left, claim.right}
    for statement in (*(earlier.statement for earlier in context.earlier), *context.upcoming):
        if statement.relations and statement.relations[0].text in EQUALITIES:
            part = statement.sides[0].tree
            if part and part in parts and not numeral(part) and (value := statement.sides[-1].tree):
                yield _replacing(part, value)


def _counted_upwards(tree: Expr) -> Expr:
    """Reads a sum from n down to 1 as having the same terms as one from 1 to n."""
    if not isinstance(tree, Series) or not (last := numeral(tree.last)):
        return tree
    runs_down = first.value > last.value if (first := numeral(tree.first)) else tree.first.names()
    return Series(tree.body, tree.index, tree.last, tree.first, tree.operator) if runs_down else tree


def _without_endless_nines(tree: Expr, text: str) -> Expr:
    if isinstance(tree, Number) and tree.places > 0 and _ENDLESS_NINES.match(text, tree.span[0]):
        return write_exact(tree.value + Fraction(1, 10**tree.places))
    return tree


def _as_product(tree: Expr, text: str) -> Expr:
    if isinstance(tree, Sum) and len(tree.terms) == 2 and not isinstance(tree.terms[1], Neg):
        first, second = tree.terms
        if first.span[1] and not text[first.span[1] : second.span[0]].strip():
            return Product(tree.terms, place=tree.place)
    return tree


def in_base(base: int) -> Rewrite:
    def rewrite(tree: Expr) -> Expr:
        if not isinstance(tree, Number) or "e" in tree.digits or int(max(tree.digits.replace(".", ""))) >= base:
            return tree
        whole = as_expr(int(tree.digits.replace(".", ""), base))
        return whole / as_expr(base**tree.places) if tree.places else whole

    return rewrite
