"""Turns a formula, which no quiz can mark, into its value at a point."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, partial
from operator import itemgetter

from workbook import limits
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Chain, Part, Solution
from workbook.exercise.verify import verify_sides
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.domain import sorted_variables
from workbook.maths.expr import Apply, Call, Expr, Matrix, Name, Number, Series, Tuple, terms_of, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.notation.vocabulary import TRIGONOMETRIC
from workbook.maths.rounding import round_to, significant
from workbook.maths.scope import EMPTY, Near, Scope, Shaped, Whole
from workbook.maths.spot_check import at_some_points
from workbook.maths.values import Value, as_fraction, entries_of, is_exact

# No whole numbers and no halves, at which different formulas often agree.
_TENTHS = (13, 7, 17, 3, 23, 9, 29, 11, 37, 19, -7, -13, -3, -23, 53, 71, -53, 113, -113, 317)
_LEAST_PLACES = 4
# A term under this many units in the last place could be wrong and go unnoticed.
_NOTICEABLE = 100
# With more places, a term is brought up to this many units.
_SHOWS = 10
_LARGEST_TYPED = 1000
# A calculator gives about this many places.
_MOST_PLACES = 9
# An inexact value under this may be a zero with rounding errors.
_NOISE = Fraction(1, 10**30)
# A domain often ends at one of the largest numbers in the exercise.
_LANDMARKS = 10


class Unaskable(Exception):
    """Why a quiz cannot mark a part, worded to follow "because"."""


class AtPoint(Frozen):
    """`settings` are the lines `x = 1.3`, and `line` works the value out.

    Each entry of the value is typed times ten to its one of the `powers`, and then rounded to `places`.
    """

    settings: tuple[Chain, ...]
    line: Chain
    value: Value
    places: int
    powers: tuple[int, ...]
    has_angles: bool
    scope: Scope


def at_a_point(formula: Expr, part: Part, solution: Solution, decimals: int) -> AtPoint | None:
    """Returns None for a formula that is only a number."""
    statement = part.statement if isinstance(part.statement, Chain) else Chain(formula, (), EMPTY)
    scope, lead = statement.scope, statement.lead
    if any(isinstance(node, Series) or _is_general(node, scope) for node in formula.walk()):
        raise Unaskable("the answer is a formula in matrices or sums of any size")
    arguments = [argument for node in lead.walk() if isinstance(node, Apply) for argument in node.arguments]
    names = dict.fromkeys([*(name for tree in arguments for name in variables_of(tree)), *sorted_variables(formula)])
    if not names:
        return None
    free = [name for name in names if isinstance(scope.meanings.get(name), Near | None)]
    places = max(decimals, _LEAST_PLACES) if free else decimals
    chosen = _telling_point(formula, lead, free, scope, _numbers_in(solution), places)
    here = scope.extended(chosen)
    powers = tuple(_power_for(size, max(places, _LEAST_PLACES)) for size in _sizes(formula, here))
    places = _telling_places(formula, here, powers, places) if free else places
    working = Working("quiz", Settings(decimals=places + max(powers)))
    working.scope = scope
    settings = tuple(working.given(name, value) for name, value in chosen.items())
    line = working.evaluation(lead, formula)
    verify_sides(line, line.sides)
    has_angles = any(isinstance(node, Call) and node.function in TRIGONOMETRIC for node in formula.walk())
    return AtPoint(settings, line, compute(formula, working.scope.meanings), places, powers, has_angles, working.scope)


def _power_for(size: Fraction, places: int) -> int:
    """Returns the power of ten that brings a value which would all but vanish to between 1 and 10."""
    return -significant(size, places).adjusted() if 0 < size * 10**places < _NOTICEABLE else 0


def _telling_places(formula: Expr, scope: Scope, powers: Sequence[int], places: int) -> int:
    """Returns enough places for the loss of any term to show, as far as a calculator allows."""
    entries = formula.children if isinstance(formula, Tuple | Matrix) else (formula,)
    terms = (
        size * 10**power
        for entry, power in zip(entries, powers, strict=False)
        for term in terms_of(entry)
        for size in _sizes(term, scope)
    )
    needed = (
        next((more for more in range(places, _MOST_PLACES + 1) if size * 10**more >= _SHOWS), places) for size in terms
    )
    return max(needed, default=places)


def _is_general(node: Expr, scope: Scope) -> bool:
    return isinstance(node, Name) and isinstance(scope.meanings.get(node), Shaped | Whole)


def _numbers_in(solution: Solution) -> set[int | Fraction]:
    """Returns the exercise's own numbers, which make poor points: at its contact, any tangent's slope fits."""
    sides = (side for chain in solution.chains() for side in chain.sides)
    return {node.value for side in sides for node in side.walk() if isinstance(node, Number)}


def _telling_point(
    formula: Expr, lead: Expr, names: Sequence[Name], scope: Scope, used: set[int | Fraction], places: int
) -> Mapping[Name, Fraction]:
    flaws_at = partial(_flaws, formula, lead, scope, used, Fraction(_NOTICEABLE, 10**places))
    flawed = []
    for place in _candidates(names, scope, used):
        with suppress(Undecidable):
            if not any(flaws_at(place)):
                return place
            flawed.append(place)
    counted = []
    for place in flawed:
        with suppress(Undecidable):
            counted.append((sum(flaws_at(place)), place))
    if not counted:
        raise Unaskable("no point was found at which its formula's value would tell it from a wrong one")
    return min(counted, key=itemgetter(0))[1]


def _candidates(names: Sequence[Name], scope: Scope, used: set[int | Fraction]) -> Iterator[dict[Name, Fraction]]:
    """Yields easy points, then those of a narrow domain with ever more places, then some in a distant domain."""
    for start in range(len(_TENTHS)):
        yield {name: Fraction(_TENTHS[(start + index) % len(_TENTHS)], 10) for index, name in enumerate(names)}
    centres = [near.centre if isinstance(near := scope.meanings.get(name), Near) else 0 for name in names]
    for places in range(1, limits.DECIMALS):
        for shift in (0, 1, -1):
            yield {
                name: round_to(centre, places) + Fraction(shift * index, 10**places)
                for index, (name, centre) in enumerate(zip(names, centres, strict=True), 1)
            }
    for size in sorted(used, reverse=True)[:_LANDMARKS]:
        for sign in (1, -1):
            yield {name: sign * (size + Fraction(13 + 4 * index, 10)) for index, name in enumerate(names)}


def _flaws(
    formula: Expr, lead: Expr, scope: Scope, used: set[int | Fraction], least: Fraction, place: Mapping[Name, Fraction]
) -> Iterator[bool]:
    """Yields whether a point has each flaw, the quickest to find first. Raises Undecidable if it is of no use."""
    yield from (abs(x) in used or x == int(x) for x in place.values())
    here = scope.extended(place)
    sizes = cache(partial(_sizes, scope=here))
    largest = max(sizes(formula))
    if any(map(formula.depends_on, place)):
        if not largest:
            raise Undecidable("the value is too small to tell from 0")
        yield largest < least
    yield largest > _LARGEST_TYPED
    # A small value is asked for times a power of ten, and its terms grow with it.
    least *= largest if 0 < largest < least else 1
    # These are pieces that a student could drop or get wrong, and still have this value.
    yield from (max(sizes(term)) < least for term in terms_of(formula) if variables_of(term))
    yield from (size in (0, 1) for node in formula.walk() if variables_of(node) for size in sizes(node))
    # The derivative of ln(x − 5) has a value at points where the function has none.
    # A constant that the answer has lost, as b in ax² + b, is still free here.
    next(at_some_points([lead], here.meanings))


def _sizes(tree: Expr, scope: Scope) -> list[Fraction]:
    sizes = ((abs(as_fraction(entry)), is_exact(entry)) for entry in entries_of(compute(tree, scope.meanings)))
    return [size if exact or size >= _NOISE else Fraction() for size, exact in sizes]
