"""wrong-integral: decides an equality with an integral, a bar, a limit or an infinite series in it."""

import math
from collections.abc import Callable, Iterator
from copy import copy
from fractions import Fraction
from functools import lru_cache

from workbook import limits
from workbook.frozen import replace
from workbook.maths import expr
from workbook.maths.expr import Apply, Evaluated, Expr, Integral, Limit, Name, Series, variables_of
from workbook.maths.failures import OutOfRange, Undecidable, Undefined
from workbook.maths.judge.comparison import Verdict, paired
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.sampling import Sampler
from workbook.maths.scope import Function, Meaning, Scope, Whole
from workbook.maths.values import Value, as_real, entries_of
from workbook.proofread.blame.edits import swapped
from workbook.proofread.blame.search import small_repair
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.excuses.search import find_excuse
from workbook.proofread.glance import surely_agree
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.numerals import numeral, written_like
from workbook.proofread.rules.derivative import differentiates
from workbook.proofread.subjects.calculus import antiderivatives
from workbook.proofread.subjects.calculus.estimator import INFINITE, Estimator

Meanings = tuple[tuple[Name, Meaning], ...]
_CLOSE, _FAR_APART = 1e-7, 1e-4
# The sampler's trials below 1, from 1 to 3, near 0, and below 1 again, for a series with a narrow range.
_TRIALS, _AGREEING_TRIALS = (0, 1, 9, 14, 4, 23), 2
_WORTH_ANOTHER_TRY = limits.JUDGE_OPERATIONS * 3 // 4
_COUNTS = dict.fromkeys(map(Name, "nmk"), Whole(2, 7))
# Authors break a long line by closing one formula and opening another.
_BREAK, _NEAR = r"(?<!\$)\$(?:[ \t]|\n(?!\s*\n)|\\\\|\\medskip)+\$(?!\$)\s*(?:\\displaystyle\s*\{?)?", 60
_FORMULA_BEFORE, _FORMULA_AFTER = (
    lazy(rf"{_BREAK}(?:[-+]\s*\\displaystyle\{{?)?$"),
    lazy(rf"[\s}}]*{_BREAK}(?![=\s{{]|\\displaystyle)"),
)
_SIGN_OPENS_FORMULA = lazy(r"[\s}]*(?<!\$)\$\s+\$[-+]")
# [x] and {x} may be the parts of a number, sin x/2 may be the sine of a half, and 90 may be in degrees.
_READ_TWO_WAYS = lazy(r"\[\s*\w+\s*(?:\\right)?\]|\\\{|\\(?:sin|cos|tan)\s*[\w\\]+\s*/|\^\{(?:90|180|360)\}")
_UNSURE = "its sides differ, but a letter in it may stand for more than it shows"


def decide_definite(claim: Claim) -> Outcome:
    left, right = claim.sides
    if _same_inside(left, right) or _opens_series(left, right) or _opens_series(right, left):
        return Holds()
    differing, reason = None, _UNSURE
    for scope in _scopes(claim):
        try:
            outcome = _compared(claim, scope)
        except Undecidable as error:
            reason = str(error)
            continue
        if isinstance(outcome, Holds):
            return outcome
        differing = differing or outcome
    if not differing:
        return Undecided(reason)
    if doubt := _doubt(claim, *differing):
        return Undecided(doubt)
    expected = _written(float(as_real(differing[0])), right)
    message = f"{to_plain(left)} is {to_plain(expected)}, not {to_plain(right)}"
    if any(map(is_calculus, right.walk())):
        message += f", which is {float(as_real(differing[1])):.6g}"
    is_integral = any(side.has(Integral, Evaluated) for side in (left, right))
    slip = Slip("wrong-integral" if is_integral else "wrong-result", right.span, to_calculator(expected), message)
    return _unless_excused(claim, slip, _agrees)


def _written(value: float, like: Expr) -> Expr:
    """Writes a value as a simple fraction, or one of π, if it is one and the author wrote no decimal."""
    if (printed := numeral(like)) and printed.is_decimal:
        return written_like(as_real(value), like)
    for size, times in ((value, ()), (value / math.pi, (expr.PI,))):
        if math.isclose(ratio := Fraction(size).limit_denominator(500), size, rel_tol=1e-11, abs_tol=1e-13):
            top = [expr.as_expr(abs(ratio.numerator))] * (abs(ratio.numerator) != 1 or not times) + [*times]
            tree = expr.Product(tuple(top)) if top[1:] else top[0]
            tree = tree / ratio.denominator if ratio.denominator > 1 else tree
            return -tree if ratio < 0 else tree
    return written_like(as_real(value), expr.Number("0.0001"))


def decide_indefinite(claim: Claim, variables: list[Name]) -> Outcome:
    left, right = claim.sides
    own = [*antiderivatives.variables_in(left), *antiderivatives.variables_in(right)]
    shared = [name for name in variables if all(name in own or side.depends_on(name) for side in (left, right))]
    variable, scope = (own or shared or variables)[0], next(_scopes(claim))
    verdict = antiderivatives.verdict(left, right, variable, scope) if len(set(own)) < 2 and shared else None
    if verdict is Verdict.HOLDS or any(
        antiderivatives.verdict(left, right, base, scope.extended(change)) is Verdict.HOLDS
        for base, change in antiderivatives.substitutions(claim, variables)
    ):
        return Holds()
    slopes = [antiderivatives.slope(side, variable) for side in (left, right)]
    letters = [{name for name in variables_of(side) if name.text not in "cC"} | {*own} for side in (left, right)]
    is_plain = not any(side.has(Apply) for side in (left, right))
    is_led = antiderivatives.variables_in(left) or (claim.first and not own)
    if verdict is not Verdict.WRONG or claim.is_rough or not is_plain or not is_led or letters[0] != letters[1]:
        return Undecided("it changes variable, or a function in it is not known")
    if not right.depends_on(variable) or not (letters[0] - {variable}).isdisjoint(map(Name, "xyuvw")):
        return Undecided(_UNSURE)

    def agrees(other: Claim) -> bool:
        return antiderivatives.verdict(other.left, other.right, variable, scope) is Verdict.HOLDS

    mended = _mended(right, slopes[0], variable, scope)
    message = f"{to_plain(left)} is not {to_plain(right)}: their derivatives differ"
    if mended != right:
        message = f"{to_plain(left)} is {to_plain(mended)}, not {to_plain(right)}"
    expected = to_calculator(mended if mended != right else left)
    slip = Slip("wrong-integral", right.span, expected, message)
    return _unless_excused(claim, slip, agrees)


def _mended(side: Expr, goal: Expr, variable: Name, scope: Scope) -> Expr:
    """Returns the side with the one sign or number changed that gives it the right slope, if there is one."""
    for term in (*expr.terms_of(side), side):
        flipped = swapped(side, term, term.inner if isinstance(term, expr.Neg) else expr.Neg(term))
        if surely_agree(goal, antiderivatives.slope(flipped, variable), scope):
            return flipped
    repair = small_repair(antiderivatives.slope(side, variable), goal, scope)
    return swapped(side, repair.old, repair.new) if repair and repair.new != expr.Number("0") else side


def _unless_excused(claim: Claim, slip: Slip, agrees: Callable[[Claim], bool]) -> Outcome:
    text, sides = claim.context.text, claim.context.statement.sides
    start, end = sides[claim.first].span[0], sides[claim.second].span[1]
    if (
        _FORMULA_BEFORE.search(text, max(0, start - _NEAR), start)
        or _FORMULA_AFTER.match(text, end)
        or _SIGN_OPENS_FORMULA.match(text, end)
        or (
            claim.first == 0
            and any(gap.end() > start for gap in _SIGN_OPENS_FORMULA.finditer(text, max(0, start - _NEAR), start + 1))
        )
    ):
        return Undecided("a side may go on in the formula next to it")
    if _READ_TWO_WAYS.search(text, start, end) or any(sides[place].units for place in (claim.first, claim.second)):
        return Undecided("its notation or its units can be read in two ways")
    if claim.first and (before := claim.context.trees[claim.first - 1]) and agrees(claim._replace(left=before)):
        return Undecided("the side before it is at fault")
    return find_excuse(claim, lambda other: Holds() if agrees(other) else Undecided("")) or Fails(lambda: slip, str)


def _scopes(claim: Claim) -> Iterator[Scope]:
    """Yields the functions alone, then with the other names' meanings, then with n for a whole number."""
    sides = claim.sides
    meanings = {name: entry.meaning for name, entry in claim.context.ledger.reached_by(sides).items()}
    functions: dict[Name, Meaning] = {name: each for name, each in meanings.items() if isinstance(each, Function)}
    yield Scope(_stand_ins(sides, functions) | functions)
    if len(meanings) > len(functions):
        yield Scope(meanings)
    if counts := {name: _COUNTS[name] for name in _free(claim.left) if name in _COUNTS}:
        yield Scope(functions | counts)


def _stand_ins(sides: tuple[Expr, Expr], known: dict[Name, Meaning]) -> dict[Name, Meaning]:
    """Gives the f and g of a general rule formulas with no special property, if both sides work on them."""
    first, second = ({node.function for node in side.walk() if isinstance(node, Apply)} - {*known} for side in sides)
    if first != second or not all(any(is_calculus(n) or differentiates(n) for n in side.walk()) for side in sides):
        return {}
    x = Name("x")
    return {
        name: Function((x,), expr.call("sin", x + place + 1) * (place + 1) + expr.call("cos", x / 3) + place + 3)
        for place, name in enumerate(sorted(first, key=repr))
    }


def is_calculus(node: Expr) -> bool:
    return type(node) in (Integral, Evaluated, Limit) or (type(node) is Series and node.last == expr.INFINITY)


def _same_inside(left: Expr, right: Expr) -> bool:
    """Whether the sides are one operation on two forms of one formula."""
    if not isinstance(left, Integral | Evaluated | Limit | Series) or type(right) is not type(left):
        return False
    if replace(left, body=right.body) != right or left.body.has(expr.Derivative):
        return False
    scope = Scope({left.index: Whole(3, 9)} if isinstance(left, Series) else {})
    return _same_inside(left.body, right.body) or surely_agree(left.body, right.body, scope)


def _opens_series(series: Expr, written: Expr) -> bool:
    """Whether a sum that ends in an ellipsis lists the first terms of the series."""
    *terms, last = expr.terms_of(written)
    if not (isinstance(series, Series) and terms and isinstance(getattr(last, "inner", last), expr.Dots)):
        return False
    opening = replace(series, last=series.first + len(terms) - 1)
    return surely_agree(opening, expr.total(terms), Scope())


def _compared(claim: Claim, scope: Scope) -> Holds | tuple[Value, Value]:
    """Returns the first values that differ, if any do."""
    agreed, meanings, failure = 0, tuple(scope.meanings.items()), Undefined("too few of its values can be found")
    for trial in _TRIALS:
        try:
            # A side that has no value spares the other its integrals.
            found = {side: _value(side, meanings, trial) for side in sorted(claim.sides, key=_depth)}
        except (Undefined, OutOfRange) as error:
            if not (_free(claim.left) or _free(claim.right)):
                raise
            failure = Undefined(str(error))
            continue
        (a, varies), (b, also) = found[claim.left], found[claim.right]
        pairs = [(as_real(x), as_real(y)) for x, y in paired(a, b)]
        if not all(x == y or abs(x - y) <= _CLOSE * min(abs(x), abs(y)) for x, y in pairs):
            printed = None if varies or len(pairs) > 1 or math.isinf(pairs[0][0]) else numeral(claim.right)
            is_rounded = printed and printed.stands_for(pairs[0][0], Fraction(0), roughly=claim.is_rough)
            return Holds(rounded=True) if is_rounded else (a, b)
        if (agreed := agreed + 1) == _AGREEING_TRIALS or not (varies or also):
            return Holds()
    raise failure


def _depth(tree: Expr) -> int:
    """Returns how deeply integrals, limits and series are nested in it."""
    return is_calculus(tree) + max(map(_depth, tree.children), default=0)


def _value(side: Expr, meanings: Meanings, trial: int) -> tuple[Value, bool]:
    """Returns a side's value, and whether it has a free letter."""
    if isinstance(found := _estimated(side, meanings, trial), Undecidable):
        raise copy(found)
    return found


@lru_cache(maxsize=64)
def _estimated(side: Expr, meanings: Meanings, trial: int) -> tuple[Value, bool] | Undecidable:
    """A chain asks for most sides twice, and the dearest are those that turn out to have no value."""
    if side in INFINITE:
        return as_real(INFINITE[side]), False
    sampler = Sampler(trial, positive=True)
    estimator = Estimator(Scope(dict(meanings)), sampler)
    try:
        return estimator.limit(side) if isinstance(side, Limit) else estimator.run(side), sampler.used
    except RecursionError:
        return Undecidable("it is nested too deeply, or defined by itself")
    except Undecidable as error:
        # After this much work, other points are not worth a try.
        return copy(error) if estimator.budget > _WORTH_ANOTHER_TRY else Undecidable(str(error))


def _free(tree: Expr) -> set[Name]:
    if isinstance(tree, Name):
        return {tree} - expr.CONSTANTS
    found = [_free(child) for child in tree.children]
    if isinstance(tree, Integral | Evaluated | Limit | Series):
        found[-1].discard(tree.index if isinstance(tree, Series) else tree.variable)
    return set().union(*found)


def _doubt(claim: Claim, a: Value, b: Value) -> str:
    nodes = claim.nodes
    if any(isinstance(node, Apply | Limit) for node in nodes) or _free(claim.left) or _free(claim.right):
        return _UNSURE
    if claim.is_rough or len(entries_of(a)) > 1 or len(entries_of(b)) > 1:
        return "it may be an estimate"
    if not abs(as_real(a) - as_real(b)) > _FAR_APART * (abs(as_real(a)) + 1e-4) or math.isinf(as_real(b)):
        return "it is too close to tell"
    if any(isinstance(node, expr.Number) and node.places > 1 for node in nodes if node is not claim.right):
        return "its numbers may be rounded"
    # Quadrature can step over a narrow bell that is far from 0.
    exponents = (node.exponent if isinstance(node, expr.Power) else node for node in nodes if _is_exponential(node))
    return _UNSURE * any(tree.has(expr.Sum) for tree in exponents)


def _is_exponential(node: Expr) -> bool:
    return getattr(node, "base", None) == expr.E or getattr(node, "function", None) == "exp"


def _agrees(claim: Claim) -> bool:
    try:
        return isinstance(_compared(claim, Scope()), Holds)
    except Undecidable:
        return False
