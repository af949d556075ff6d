"""Decides whether a student's formula is the key's."""

from collections.abc import Callable

from workbook.expr import TRANSPOSE, Expr, Series, variables_of
from workbook.judge.comparison import Judge, Verdict
from workbook.judge.failures import Undecidable
from workbook.marking.coefficients import is_rounding_of
from workbook.notation.outline import outline
from workbook.scope import EMPTY, Scope


def is_same_formula(given: Expr, answer: Expr, places: int, scope: Callable[[], Scope]) -> bool:
    if outline(given) == outline(answer):
        return True
    series = next((node for node in answer.walk() if isinstance(node, Series)), None)
    if series:
        given = _indexed_like(given, series)
    has_matrices = TRANSPOSE in answer.names()
    verdict = Verdict.UNKNOWN if series or has_matrices else Judge().compare(answer, given).verdict
    if verdict is not Verdict.UNKNOWN:
        return verdict is Verdict.HOLDS or is_rounding_of(given, answer, places, EMPTY)
    # The scope also defines what is asked for, and naming that is no answer.
    if not {name.text for name in variables_of(given)} <= {name.text for name in answer.names()} | _indices(series):
        return False
    judgement = Judge(scope()).compare(answer, given)
    if judgement.verdict is Verdict.UNKNOWN and not (has_matrices and "matrix" in judgement.reason):
        raise Undecidable(judgement.reason)
    return judgement.verdict is Verdict.HOLDS or is_rounding_of(given, answer, places, scope())


def _indices(series: Series | None) -> set[str]:
    return {series.index.text} if series else set()


def _indexed_like(tree: Expr, series: Series) -> Expr:
    """A sum over i is the same as a sum over j."""
    if isinstance(tree, Series):
        return Series(
            tree.body.substitute({tree.index: series.index}), series.index, tree.first, tree.last, tree.operator
        )
    return tree.map(lambda child: _indexed_like(child, series))
