"""Tries each other reading of an equality that looks false, and each excuse that the prose may give."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import pairwise

from workbook.maths.expr import (
    CONSTANTS,
    PI,
    TRANSPOSE,
    Apply,
    Call,
    Derivative,
    E,
    Expr,
    Group,
    Name,
    Neg,
    Number,
    Power,
    Product,
    Quotient,
    Series,
    Sum,
    terms_of,
    ungrouped,
    variables_of,
)
from workbook.maths.scope import Function
from workbook.proofread.claims import Claim, Holds, Outcome, Undecided
from workbook.proofread.excuses.approximations import is_approximation
from workbook.proofread.excuses.closeness import Miss, miss_of
from workbook.proofread.excuses.conventions import other_readings
from workbook.proofread.excuses.hidden_digits import has_a_rounded_part, hidden_digits
from workbook.proofread.excuses.on_purpose import is_false_on_purpose
from workbook.proofread.excuses.other_arithmetic import as_congruence, is_other_arithmetic, is_other_product
from workbook.proofread.excuses.ranges import is_outside_its_range
from workbook.proofread.excuses.units import multiple_readings, unit_readings, with_scales
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.roles import operation_of
from workbook.proofread.numerals import is_fraction, is_result, numeral
from workbook.proofread.statements import EQUALITIES

Decide = Callable[[Claim], Outcome]
_I, _IDENTITY, _MINUS_ONE = Name("i"), Name("E"), Neg(Number("1"))
_SHORT_FIGURES, _OTHER_UNIT = 2, 200
_RANGE, _COUNT = lazy(r"(\d{1,9})[-–](\d{1,9})\D*"), lazy(r"[\d.,]+\D*")
_UPRIGHT = lazy(r"\\(?:text|mathrm)")
_DECIBELS = lazy(r"(?:[\s$~]|\\[,; )]|\\(?:text|mathrm)\{){0,6}dB")
_LABELLING = lazy(r"(?:\b(?:of|than|to|age|under|over) |(?P<glued>(?<![\\a-z])[a-z]{3,8}))(?:\\\()?\Z")
_THREE_PLACES, _DECIMAL_COMMA, _A_PAGE = lazy(r"\d{1,3},\d{3}"), lazy(r"= ?-?0,\d+(?![\d,])"), 3000
_SPLIT = lazy(r"\d+(?:/\d+){2,}\D*$")


def find_excuse(claim: Claim, decide: Decide) -> Holds | Undecided | None:
    """Returns None when nothing accounts for the failure of a claim."""
    for other in (*unit_readings(claim), *multiple_readings(claim), *_sloppy_readings(claim)):
        if isinstance(outcome := decide(other), Holds):
            return outcome
    nodes = claim.nodes
    if _is_complex(claim, nodes):
        return Undecided("complex numbers are not checked")
    for other, assuming in other_readings(claim, nodes):
        # A numeral in another base may be worked out on one side and converted on the other.
        halves = other._replace(left=claim.left), other._replace(right=claim.right)
        for mixed in (other, *(halves if other.left != claim.left and other.right != claim.right else ())):
            if isinstance(outcome := decide(mixed), Holds):
                return outcome._replace(assuming=assuming or outcome.assuming)
    for other, assuming in _assumed_readings(claim):
        if isinstance(outcome := decide(other), Holds):
            return outcome._replace(assuming=assuming)
    if congruence := as_congruence(claim):
        return congruence
    if is_false_on_purpose(claim, decide):
        return Undecided("the text round it says that something is false")
    if reason := next((reason for applies, reason in _EXCUSES if applies(claim, nodes)), ""):
        return Undecided(reason)
    if claim.context.statement.relations[claim.first].text not in EQUALITIES:
        return None
    scaled = with_scales(claim)
    if (miss := miss_of(scaled)) and (reason := hidden_digits(scaled, miss)):
        return Undecided(reason)
    if not miss and has_a_rounded_part(scaled):
        return Undecided("its operands may hide digits")
    if _changes_unit(claim, miss):
        return Undecided("it may change to another unit")
    return Undecided("it is an estimate") if is_approximation(scaled, miss) else None


def _changes_unit(claim: Claim, miss: Miss | None) -> bool:
    """Whether a formula with units is out by far more than a slip would make it, or only converts a number."""
    sides = claim.context.statement.sides
    left, right = numeral(claim.left), numeral(claim.right)
    units = [sides[place].units.values() for place in (claim.first, claim.second)]
    if claim.context.is_prose or not right or not ((left and right.is_decimal) or all(units)):
        return False
    value = left.value if left else miss.value if miss else 0
    if value and right.value and not 1 / _OTHER_UNIT < abs(Fraction(value, right.value)) < _OTHER_UNIT:
        return True
    is_amount = bool(left) or (isinstance(claim.left, Power) and claim.left.base == Number("10"))
    return is_amount and all(units) and not all(unit.families for some in units for unit in some)


def _sloppy_readings(claim: Claim) -> Iterator[Claim]:
    """Yields what a calculator's user means by `3 × 4 = 12 + 5 = 17`, and a reader by `pages 10-12 = 3 pages`."""
    context, left, start = claim.context, claim.left, claim.right
    while claim.second < len(context.trees) - 1 and isinstance(start, Sum | Product | Quotient):
        start = start.children[0]
        if numeral(start) and start.span[0] == claim.right.span[0] and not variables_of(left):
            yield claim._replace(right=start)
    written, at = context.text[slice(*claim.right.span)], claim.right.span[0]
    if _THREE_PLACES.fullmatch(written) and _DECIMAL_COMMA.search(context.text, max(0, at - _A_PAGE), at + _A_PAGE):
        # Where 0,5 is a half, 96,667 is less than a hundred.
        yield claim._replace(right=Number(written.replace(",", ".")))
    match left:
        case Sum((Number() as low, Neg(Number() as high))) if context.is_prose:
            if low.span[1] + 1 == high.span[0] and low.value < high.value:
                yield from (claim._replace(left=high - low + extra) for extra in (0, 1))


def _assumed_readings(claim: Claim) -> Iterator[tuple[Claim, str]]:
    """Yields readings that rest on the prose, each with what it assumes."""
    if is_result(claim.right):
        if claim.context.nearby_says("rounding", sentences=1):
            yield with_scales(claim)._replace(loosened=True), "as a rounding"
        for size in claim.context.example_numbers("counted-in"):
            yield claim._replace(left=claim.left * size), f"when counted in {size:,}s"


def _is_range_or_split(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether it has a range, as `ages 18-24 = 35%` does, or a ratio of three, such as `70/15/15`."""
    context = claim.context
    left, right = (context.text[slice(*context.statement.sides[place].span)] for place in (claim.first, claim.second))
    if _SPLIT.match(left) and _SPLIT.match(right):
        return True
    ranges = ((_RANGE.fullmatch(side), other) for side, other in ((left, right), (right, left)))
    return context.is_prose and any(
        found and int(found[1]) < int(found[2]) and _COUNT.fullmatch(other) for found, other in ranges
    )


def _has_telling_brackets(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether needless brackets may mark a cycle (123), an ideal (6) or a Legendre symbol (2/5)."""

    def is_needless(side: Expr) -> bool:
        groups = side.factors if isinstance(side, Product) and not side.mark else (side,)
        return all(isinstance(group, Group) and isinstance(group.inner, Number | Name) for group in groups)

    if claim.context.is_prose:
        return False
    is_symbol = isinstance(claim.left, Group) and isinstance(claim.left.inner, Quotient)
    if is_symbol and (value := numeral(claim.right)) and value.size <= 1 and not value.is_decimal:
        return True
    is_bracketed = claim.left.has(Group)
    is_ideal = isinstance(claim.left, Group) and is_needless(claim.left)
    return is_ideal or (is_bracketed and is_needless(claim.right))


def _is_shape(claim: Claim, nodes: list[Expr]) -> bool:
    is_plain = not any(isinstance(node, Quotient) or (isinstance(node, Number) and node.places) for node in nodes)
    last = claim.right.children[0] if len(claim.right.children) == 1 else claim.right
    return is_plain and isinstance(last, Product) and last.mark == "×" and claim.context.nearby_says("shape")


def _adds_things(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether its words may stand for amounts, as in `3 pens + 2 pads = $22`."""
    sides = claim.context.statement.sides
    things, result = sides[claim.first].units.values(), sides[claim.second].units.values()
    are_labels = isinstance(claim.left, Sum) and len(things) == len(claim.left.terms)
    return are_labels and not any(unit.families for unit in things) and any(unit.families for unit in result)


def _is_redefined(claim: Claim, nodes: list[Expr]) -> bool:
    return any(operation_of(node) in claim.context.ledger.redefined for node in nodes)


def _has_variable_e(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether e may be an error or an edge, or the eccentricity of `e² = 3/4`."""
    if E not in nodes or E in claim.context.ledger.entries or any(isinstance(node, Call) for node in nodes):
        return False
    exponents = [node.exponent for node in nodes if isinstance(node, Power) and node.base == E]
    is_share = is_fraction(claim.right) or ((result := numeral(claim.right)) is not None and 0 < result.value < 1)
    is_squared = set(exponents) == {Number("2")} and not claim.left.has(Quotient)
    return nodes.count(E) > len(exponents) or (is_share and is_squared)


def _has_variable_pi(claim: Claim, nodes: list[Expr]) -> bool:
    """A circle's π gives a long decimal or a multiple of itself. It takes no argument, and is not its own square."""
    result, sides = numeral(claim.right), claim.sides
    is_long = result and result.is_decimal and result.figures > _SHORT_FIGURES
    if PI not in nodes or is_long or any(isinstance(node, Call) for node in nodes):
        return False
    pairs = (pair for node in nodes if isinstance(node, Product) and not node.mark for pair in pairwise(node.factors))
    calls = sum(a == PI and isinstance(b, Group) and isinstance(b.inner, Name | Number) for a, b in pairs)
    is_bare = not any(isinstance(node, Quotient | Power) or (isinstance(node, Product) and node.mark) for node in nodes)
    return (
        calls == nodes.count(PI)
        or (PI in sides and any(isinstance(side, Power) and side.base == PI for side in sides))
        or (is_bare and result is not None and not claim.is_rough)
        or claim.context.example_says("lone-pi")
    )


def _is_complex(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether it would matter that i² = −1."""
    if _I not in nodes or any(isinstance(node, Series) and node.index == _I for node in nodes):
        return False
    products = (node for node in nodes if isinstance(node, Product))
    others = (
        node.children[-1] if isinstance(node, Quotient) else node
        for node in nodes
        if isinstance(node, Power | Call | Quotient)
    )
    return any(node.depends_on(_I) for node in others) or any(
        sum(factor.depends_on(_I) for factor in product.factors) > 1 for product in products
    )


def _leaves_a_range(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether a function is used outside its range, as F(2) is after `F(x) = x³ for 0 ≤ x ≤ 1`."""
    context = claim.context
    for node in nodes:
        entry = context.ledger.entries.get(node.function) if isinstance(node, Apply) else None
        if not (isinstance(node, Apply) and entry and isinstance(entry.meaning, Function)):
            continue
        for letter, argument in zip(entry.meaning.parameters, map(numeral, node.arguments), strict=False):
            if argument and is_outside_its_range(argument.value, letter.text, context.text, entry.position):
                return True
    return False


def _has_a_unit_letter(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether an upright letter follows a number, and so is a unit whatever else it stands for."""
    pairs = (pair for node in nodes if isinstance(node, Product) for pair in pairwise(node.factors))
    return any(
        isinstance(size, Number)
        and letter in claim.context.ledger.entries
        and _UPRIGHT.search(claim.context.text, size.span[1], letter.span[1])
        for size, letter in pairs
    )


def _starts_with_a_label(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether a number only ends what is asked for, as in `older than 44 = 100 − 84 = 16` or `mean1 = 5 × 4`."""
    if claim.first or not isinstance(claim.left, Number) or claim.left.places:
        return False
    start = claim.left.span[0]
    word = _LABELLING.search(claim.context.text, max(0, start - 12), start)
    return bool(word and (word["glued"] or is_result(claim.right) or len(claim.context.trees) > 2))


def _is_in_decibels(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether a ratio or a power is set equal to its level, as in `100 = 20 dB`."""
    levels = [side for side in claim.sides if _DECIBELS.match(claim.context.text, side.span[1])]
    return len(levels) == 1 and not any(isinstance(node, Sum | Call) for node in nodes)


def _has_upper_index(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether a superscript may count steps, as the 2 of w² may after `w^0 = 5`."""
    raised = (node.base for node in nodes if isinstance(node, Power) and node.exponent != TRANSPOSE)
    return any(name in claim.context.ledger.indexed_above for base in raised for name in variables_of(base))


def _rests_on_a_hypothesis(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether its letters may be tied to one another: a mean to its terms, or matrices by what is given of them.

    So too if they may be whole numbers.
    """
    free = {node for node in nodes if isinstance(node, Name) and node not in claim.context.ledger.entries}
    if any(name.accent == "bar" for name in free) and any(isinstance(node, Series) for node in nodes):
        return not any(isinstance(node, Derivative) for node in nodes)
    floors = (node for node in nodes if isinstance(node, Call) and node.function in ("floor", "ceil"))
    if any(name in free - CONSTANTS for floor in floors for name in floor.names()):
        return True
    capitals = {name for name in free if len(name.text) == 1 and name.text.isupper()} - {TRANSPOSE}
    inverted = [node.base for node in nodes if isinstance(node, Power) and node.exponent == _MINUS_ONE]
    if not any(name in capitals for base in inverted for name in base.names()):
        return _IDENTITY in capitals and len(capitals) > 1
    is_of_a_sum = any(isinstance(ungrouped(base), Sum) for base in inverted)
    is_spread = all(isinstance(term, Power) and term.exponent == _MINUS_ONE for term in terms_of(claim.right))
    has_determinant = any(isinstance(node, Call) and node.function in ("abs", "det") for node in nodes)
    return _IDENTITY in capitals or has_determinant or (is_of_a_sum and not is_spread)


_EXCUSES: list[tuple[Callable[[Claim, list[Expr]], bool], str]] = [
    (_is_range_or_split, "it may be a range or a ratio"),
    (is_other_arithmetic, "the example is not in ordinary arithmetic"),
    (is_other_product, "its product may not be the usual one"),
    (_has_telling_brackets, "its brackets may mean more than grouping"),
    (_is_shape, "× may give a shape here"),
    (_adds_things, "its words may stand for amounts"),
    (_is_redefined, "the example defines one of its operations anew"),
    (_has_variable_e, "e or π may be a variable here"),
    (_has_variable_pi, "e or π may be a variable here"),
    (_leaves_a_range, "its function may have another formula at that point"),
    (_starts_with_a_label, "its first number may belong to the words before it"),
    (_is_in_decibels, "it may change to another unit"),
    (_has_a_unit_letter, "a letter in it may be a unit"),
    (_has_upper_index, "a superscript may be an index here"),
    (_rests_on_a_hypothesis, "it may rest on what is given of its letters"),
]
