"""Values after ≈ that are meant to be rough, and so need not be right to their last digit."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from math import factorial

from workbook.maths.expr import PI, Call, Expr, Power, Quotient, Sum
from workbook.maths.rounding import write_fraction
from workbook.proofread.claims import Claim
from workbook.proofread.excuses.closeness import ARITHMETIC, Miss, value_of
from workbook.proofread.excuses.other_arithmetic import is_near
from workbook.proofread.numerals import Numeral, is_fraction, numeral

_CLOSE, _ROUGH, _ESTIMATED = Fraction(1, 50), Fraction(1, 10), Fraction(1, 3)
_MOST_OPERANDS, _MOST_FIGURES = 4, 3
# Five samples give the polynomials up to the fourth degree.
_SAMPLES, _STEP = 5, Fraction(1, 10**6)


def is_approximation(claim: Claim, miss: Miss | None) -> bool:
    if not claim.is_rough:
        return False
    is_simple = is_fraction(claim.right) or (claim.right.depends_on(PI) and not isinstance(claim.right, Sum))
    if is_simple and is_near(claim, _ROUGH):
        return True
    # Nobody needs a method to do plain arithmetic.
    is_hard = not all(isinstance(node, ARITHMETIC) for node in claim.nodes)
    if is_hard and _is_called_an_estimate(claim):
        return True
    if miss is None or len(miss.operands) > _MOST_OPERANDS:
        return False
    # A long operand went into a calculator.
    is_short = all(operand.figures <= _MOST_FIGURES for operand in miss.operands)
    if is_hard and is_short and miss.is_within(_CLOSE) and miss.mistyped_place() is None:
        return True
    printed = miss.printed
    return miss.is_quick and any(abs(value - printed.value) <= printed.unit / 2 for value in _taylor_values(miss))


def _is_called_an_estimate(claim: Claim) -> bool:
    """An estimate of `√4.5` may be anything, but a longer one must be near, and one with its working must be right."""
    says, nodes = claim.context.nearby_says, claim.left.walk()
    if not numeral(claim.right) or not any(isinstance(node, Sum | Quotient) for node in nodes):
        return says("approximation") or says("numerical-method")
    is_worked = isinstance(claim.left, ARITHMETIC | Call | Power) and any(isinstance(node, Sum) for node in nodes)
    return (says("approximation") or (not is_worked and says("numerical-method"))) and is_near(claim, _ESTIMATED)


def _taylor_values(miss: Miss) -> Iterator[Fraction]:
    """Yields what the first Taylor polynomials give, about each nearby point where the value is easy."""
    for centres in _centres(miss):
        paths = ({id(x.tree): at + (x.value - at) * step * _STEP for x, at in centres} for step in range(_SAMPLES))
        samples = (value_of(_with_values(miss.worked, values), miss.scope) for values in paths)
        if len(differences := [sample for sample in samples if sample is not None]) < _SAMPLES:
            continue
        total = differences[0]
        for degree in range(1, _SAMPLES):
            differences = [after - before for before, after in pairwise(differences)]
            total += differences[0] / (factorial(degree) * _STEP**degree)
            # Nobody would use a polynomial that is far out.
            if abs(total - miss.value) <= abs(miss.value) / 2:
                yield total


def _with_values(tree: Expr, values: dict[int, Fraction]) -> Expr:
    return write_fraction(values[id(tree)]) if id(tree) in values else tree.map(lambda x: _with_values(x, values))


def _centres(miss: Miss) -> Iterator[list[tuple[Numeral, int]]]:
    if len(decimals := [operand for operand in miss.operands if operand.is_decimal]) > 1:
        yield [(operand, round(operand.value)) for operand in decimals]
    has_root = miss.worked.has(Call, Quotient)
    for operand in decimals or miss.operands:
        if operand.value < 10**6:
            powers = {round(float(operand.value) ** (1 / degree)) ** degree for degree in (2, 3, 4) if has_root}
            centres = {round(operand.value), 10 * round(Fraction(operand.value, 10)), *powers} - {operand.value}
            yield from ([(operand, centre)] for centre in centres)
