"""Decides whether a student's formula is the key's."""

from collections.abc import Callable
from contextlib import suppress

from workbook.answers.grid import places_of
from workbook.answers.marking.coefficients import is_rounding_of
from workbook.frozen import replace
from workbook.maths.expr import TRANSPOSE, Call, E, Expr, Number, Power, Series, variables_of
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.judge.evaluator import Evaluator
from workbook.maths.judge.landmarks import far_points
from workbook.maths.notation.outline import outline
from workbook.maths.sampling import Sampler
from workbook.maths.scope import EMPTY, Scope

_TRIALS_OF_EACH_SIGN = 4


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
    known = [*answer.names(), series.index] if series else answer.names()
    if not {name.text for name in variables_of(given)} <= {name.text for name in known}:
        return False
    judgement = Judge(scope()).compare(answer, given)
    if judgement.verdict is Verdict.UNKNOWN and not (has_matrices and "matrix" in judgement.reason):
        raise Undecidable(judgement.reason)
    return judgement.verdict is Verdict.HOLDS or is_rounding_of(given, answer, places, scope())


def holds_in(scope: Scope, given: Expr, answer: Expr) -> bool:
    """Whether they are equal for all matrices and numbers of the kinds that the scope gives their letters."""
    return Judge(scope).holds(answer, given)


def has_edges(tree: Expr) -> bool:
    """Whether it may have a kink, or values on only part of the line. Polynomials and their quotients do not."""
    return any(
        (isinstance(node, Call) and node.function not in ("sin", "cos", "tan"))
        or (
            isinstance(node, Power)
            and node.base != E
            and not (isinstance(node.exponent, Number) and node.exponent.digits.isdigit())
        )
        for node in tree.walk()
    )


def differs_only_outside(given: Expr, answer: Expr, function: Expr) -> bool:
    """Whether they are equal wherever the function has a value, as 1/|x| and 1/x are for ln x."""
    return Judge().holds(_where_defined(answer, function), given)


def lacks_values(given: Expr, answer: Expr, function: Expr) -> bool:
    """Whether it has no value somewhere that the answer and the function have one, as ln x has none for ln|x|."""
    # A rounded exponent, as in x^0.3333, stands for a root that may have values below 0.
    exponents = [node.exponent for node in given.walk() if isinstance(node, Power)]
    if any(places_of(exponent) > 1 for exponent in exponents):
        return False
    answer = _where_defined(answer, function)
    far = far_points((answer, given), EMPTY, Sampler(0), are_exact=True)
    for sampler in (*map(Sampler, range(_TRIALS_OF_EACH_SIGN)), *(Sampler(0, pinned=point) for point in far)):
        with suppress(Undecidable):
            Evaluator(EMPTY, sampler).run(answer)
            try:
                Evaluator(EMPTY, sampler).run(given)
            except Undefined:
                return True
    return False


def _where_defined(answer: Expr, function: Expr) -> Expr:
    return answer + 0 * function


def _indexed_like(tree: Expr, series: Series) -> Expr:
    """Renames the index of each sum to that of `series`, since a sum over i is the same as one over j."""
    if isinstance(tree, Series):
        return replace(tree, body=tree.body.substitute({tree.index: series.index}), index=series.index)
    return tree.map(lambda child: _indexed_like(child, series))
