"""Decides whether a student's formula is the key's."""

from collections.abc import Callable
from fractions import Fraction

from workbook.expr import TRANSPOSE, Expr, Series, variables_of
from workbook.judge.comparison import Judge, Test, Verdict, same
from workbook.judge.failures import Undecidable
from workbook.marking.grid import places_of
from workbook.notation.outline import outline
from workbook.scope import Scope
from workbook.values import as_fraction

_EXACT_PLACES = 4
# A formula's rounded coefficients may move its value by this many in their last place.
_COEFFICIENT_UNITS = 3


def is_same_formula(given: Expr, answer: Expr, places: int, scope: Callable[[], Scope]) -> bool:
    if outline(given) == outline(answer):
        return True
    test = _roughly(places) if places_of(given) >= max(places, _EXACT_PLACES - 1) else same
    series = next((node for node in answer.walk() if isinstance(node, Series)), None)
    if series:
        given = _indexed_like(given, series)
    has_matrices = TRANSPOSE in answer.names()
    verdict = Verdict.UNKNOWN if series or has_matrices else Judge().compare(answer, given, test).verdict
    if verdict is not Verdict.UNKNOWN:
        return verdict is Verdict.HOLDS
    # The scope also defines what is asked for, and naming that is no answer.
    if not {name.text for name in variables_of(given)} <= {name.text for name in answer.names()} | _indices(series):
        return False
    judgement = Judge(scope()).compare(answer, given, test)
    if judgement.verdict is Verdict.UNKNOWN and not (has_matrices and "matrix" in judgement.reason):
        raise Undecidable(judgement.reason)
    return judgement.verdict is Verdict.HOLDS


def _indices(series: Series | None) -> set[str]:
    return {series.index.text} if series else set()


def _indexed_like(tree: Expr, series: Series) -> Expr:
    """A sum over i is the same as a sum over j."""
    if isinstance(tree, Series):
        return Series(
            tree.body.substitute({tree.index: series.index}), series.index, tree.first, tree.last, tree.operator
        )
    return tree.map(lambda child: _indexed_like(child, series))


def _roughly(places: int) -> Test:
    share = Fraction(_COEFFICIENT_UNITS, 10**places)
    return lambda a, b: abs(as_fraction(a) - as_fraction(b)) <= max(share, share * abs(as_fraction(a)))
