"""Finds where a derivative is zero, and a number on each side at which its sign can be read."""

from collections.abc import Collection
from fractions import Fraction
from functools import lru_cache
from itertools import count, pairwise
from math import ceil, floor
from textwrap import shorten

from workbook.errors import InputError
from workbook.frozen import Frozen
from workbook.maths.arithmetic import close
from workbook.maths.compute import compute
from workbook.maths.expr import Call, Expr, Name, Power, Quotient, Tuple, variables_of
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.notation.plain import to_plain
from workbook.maths.notation.vocabulary import LOGARITHMS, TRIGONOMETRIC
from workbook.maths.symbolic.simplify import from_sympy, has_decimals, to_sympy
from workbook.maths.values import as_fraction, as_real

_SMOOTH = ("exp", "arctan", "sinh", "cosh", "tanh")
_NATURES = {(False, True): "minimum", (True, False): "maximum"}


class Stationary(Frozen):
    """`rising` has the derivative's sign just before `place`, and just after."""

    place: Expr
    rising: tuple[bool, bool]

    @property
    def nature(self) -> str:
        return _NATURES.get(self.rising, "neither")


class Survey(Frozen):
    """What is known of a derivative's sign, which can change only at `marks`.

    `rejected` are zeros of its factors that are not inside the domain.
    """

    factored: Expr
    points: tuple[Stationary, ...]
    rejected: tuple[Expr, ...]
    marks: tuple[Fraction, ...]
    stretches: tuple["Stretch", ...]
    # Where the function has a value and no derivative.
    corners: tuple[Stationary, ...]


class Stretch(Frozen):
    """An open interval of the domain on which the derivative has the sign that it has at `probe`."""

    low: Expr | None
    high: Expr | None
    probe: Fraction
    rising: bool


def require_surveyable(f: Expr, x: Name, *, is_bounded: bool) -> None:
    for name in (node.function for node in f.walk() if isinstance(node, Call) and node.depends_on(x)):
        if name in TRIGONOMETRIC and not is_bounded:
            raise InputError(
                f"`f` has {name}, which repeats, so it may have infinitely many stationary points. "
                'Give an `interval`, such as [0, "2pi"].'
            )
        if name not in (*LOGARITHMS, *_SMOOTH, *TRIGONOMETRIC, "sqrt", "root", "abs"):
            raise InputError(f"`f` has {name}, which is not handled here. Use powers, exponentials and logarithms.")


@lru_cache(maxsize=256)
def survey(f: Expr, slope: Expr, x: Name, interval: tuple[Expr, ...] = ()) -> Survey:
    ends = {as_fraction(compute(end)): end for end in interval}

    def is_inside(value: Fraction) -> bool:
        return not ends or (min(ends) < value < max(ends) and not _among(value, ends))

    def zeros(*trees: Expr) -> dict[Fraction, Expr]:
        places = (place for tree in trees for place in _zeros(tree, x, has_decimals(f), interval))
        return {value: place for place in places if is_inside(value := as_fraction(compute(place)))}

    if to_sympy(slope).cancel() == 0:
        raise InputError("`f` is constant, so every point is stationary. Give a function that varies.")
    candidates, holes, corners = zeros(slope), zeros(*_never_zero(f)), zeros(*_never_zero(slope))
    if any(close(as_real(a), b) for a, b in pairwise(sorted(candidates))):
        raise InputError("two zeros of the derivative are too close to tell apart. Use shorter numbers in `f`.")
    marks: dict[Fraction, Expr] = {}
    for value, place in sorted({**zeros(*_radicands(f)), **corners, **holes, **candidates, **ends}.items()):
        if not _among(value, marks):
            marks[value] = place
    points, rejected, kinks = [], [], []
    stretches = []
    for low, high in pairwise([None, *marks, None]):
        probe = _probe(low, high, 1) if low is not None else _probe(high, None, -1) if high is not None else Fraction(0)
        if marks and is_inside(probe) and (sign := _slope_at(f, slope, x, probe)) is not None:
            stretches.append(
                Stretch(None if low is None else marks[low], None if high is None else marks[high], probe, sign > 0)
            )
    for value, place in marks.items():
        if value in ends:
            continue
        left, right = (_slope_at(f, slope, x, probe) for probe in probes_beside(value, marks))
        if left is None or right is None or _among(value, holes):
            rejected += [place] * _among(value, candidates)
        elif _among(value, corners):
            if not _is_a_corner(f, slope, x, value):
                raise InputError(
                    f"the formula for the derivative has no value at {to_plain(x)} = {to_plain(place)}, though `f` may "
                    "be smooth there, so that point cannot be classified. Write `f` in a simpler form."
                )
            kinks.append(Stationary(place, (left > 0, right > 0)))
        elif _among(value, candidates):
            points.append(Stationary(place, (left > 0, right > 0)))
    return Survey(_factored(slope, x), tuple(points), tuple(rejected), tuple(marks), tuple(stretches), tuple(kinks))


def _is_a_corner(f: Expr, slope: Expr, x: Name, place: Fraction) -> bool:
    """Whether the slope grows without bound on the way there, or settles on another value from each side."""
    steps = (Fraction(side, 10**digits) for side in (-1, 1) for digits in (12, 24))
    far_left, left, far_right, right = (_slope_at(f, slope, x, place + step) or Fraction() for step in steps)
    if abs(left) > 2 * abs(far_left) or abs(right) > 2 * abs(far_right):
        return True
    return abs(left - right) > abs(far_left - far_right) * Fraction(9, 10)


def _zeros(tree: Expr, x: Name, decimals: bool, interval: tuple[Expr, ...]) -> list[Expr]:
    import sympy

    from workbook.topics.calculus.real_zeros import Unsolved, real_zeros

    expr = to_sympy(tree).rewrite([sympy.sinh, sympy.cosh, sympy.tanh], sympy.exp)
    try:
        return [
            from_sympy(zero, decimals=decimals) for zero in real_zeros(expr, to_sympy(x), list(map(to_sympy, interval)))
        ]
    except Unsolved:
        raise InputError(
            f"{shorten(to_plain(tree), 80, placeholder=' …')} = 0 cannot be solved exactly by factorising, so a "
            "stationary point could be missed. Choose an `f` whose derivative factorises."
        ) from None


def breaks(tree: Expr, gaps: list[Expr], x: Name) -> list[Expr]:
    """Returns the zeros of `gaps`, and each place where the domain of the formula may end."""
    parts = (*gaps, *_never_zero(tree), *_radicands(tree))
    return [place for part in parts for place in _zeros(part, x, has_decimals(tree), ())]


def _factored(slope: Expr, x: Name) -> Expr:
    # SymPy's laws for roots and logarithms are those of complex numbers, so such a formula is left as it is.
    expr = to_sympy(slope)
    return from_sympy(expr.factor()) if expr.is_rational_function(to_sympy(x)) else slope


def _never_zero(tree: Expr) -> list[Expr]:
    """Returns the pieces, such as denominators, at whose zeros the formula has no value."""
    found = []
    for node in tree.walk():
        match node:
            case Quotient(_, bottom):
                found.append(bottom)
            case Power(base, exponent) if variables_of(exponent) or as_fraction(compute(exponent)) <= 0:
                found.append(base)
            case Call("tan" | "sec" | "cot" | "csc" as name, arguments):
                found.append(Call("cos" if name in ("tan", "sec") else "sin", arguments))
            case Call(name, (argument, *bases)) if name in LOGARITHMS:
                found += [argument, *bases, *(base - 1 for base in bases)]
    return [part for part in found if variables_of(part)]


def _radicands(tree: Expr) -> list[Expr]:
    def is_root(node: Expr) -> bool:
        if isinstance(node, Power):
            return not variables_of(node.exponent) and bool(as_fraction(compute(node.exponent)) % 1)
        return isinstance(node, Call) and node.function in ("sqrt", "root", "abs")

    return [node.children[0] for node in tree.walk() if is_root(node) and variables_of(node)]


def _among(value: Fraction, places: dict[Fraction, Expr]) -> bool:
    return any(close(as_real(value), place) for place in places)


def probes_beside(value: Fraction, marks: Collection[Fraction]) -> tuple[Fraction, Fraction]:
    """Returns a plain number on each side of a value, with none of `marks` between."""
    before = max((mark for mark in marks if mark < value), default=None)
    after = min((mark for mark in marks if mark > value), default=None)
    return _probe(value, before, -1), _probe(value, after, 1)


def _probe(start: Fraction, end: Fraction | None, direction: int) -> Fraction:
    """Returns the first number with the fewest decimal places that is past `start` and short of `end`."""
    scales = (scale * 10**places for places in count() for scale in (1, 2))
    steps = (Fraction(floor(start * s) + 1 if direction > 0 else ceil(start * s) - 1, s) for s in scales)
    return next(probe for probe in steps if end is None or (end - probe) * direction > 0)


def _slope_at(f: Expr, slope: Expr, x: Name, place: Fraction) -> Fraction | None:
    try:
        return as_fraction(compute(Tuple((f, slope)), {x: place}).entries[1])
    except Undefined:
        return None
    except Undecidable as error:
        raise InputError(f"the sign of the derivative cannot be found: {error}. Use smaller numbers in `f`.") from None
