"""Hides a slip in the kinds that are not yet calculations."""

from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

from workbook.errors import InputError
from workbook.exercise.answer_types import type_of
from workbook.exercise.keys import fill, is_drawn
from workbook.exercise.settings import Settings
from workbook.exercise.slips import NumberedLine, Slip
from workbook.exercise.steps import Role
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Derivative, Expr, Name, Tuple, total
from workbook.maths.failures import Undecidable
from workbook.maths.values import is_exact
from workbook.topics import find_kind
from workbook.topics.calculus.drawn_functions import HARDER_RULES, RULES
from workbook.topics.matrices.keys import matrix_type
from workbook.topics.slips import trail_scripts
from workbook.topics.slips.trail import Trail

_LARGEST_VALUE = 60
_EXPRESSIONS = ("AB + BC", "(A + B)C - AB", "A^-1 B + C", "(AB)^T C", "C - AB^-1", "2AB - CA")
_SCRIPTS = {"regression-descent": "regression", "matrix": "matrix_expression"}


def hidden(given: Any, settings: Settings, slip: Slip | None) -> tuple[list[Slip], list[NumberedLine], Any, Any]:
    kind = find_kind(given.of)
    trail = Trail(Working(given.of, settings), kind.mistakes, slip)
    script = getattr(trail_scripts, _SCRIPTS.get(given.of, given.of.replace("-", "_")))
    script(trail, given, cache(lambda: [part.prompt for part in kind.unverified(given, settings).parts]))
    lines = [
        NumberedLine(one.about, one.shown, one.right if one.shown.role is Role.SLIP else None) for one in trail.lines
    ]
    answer = trail.lines[slip.line - 1].answer if slip and trail.places else 0
    variables = [given.variable] if hasattr(given, "variable") else getattr(given, "variables", ())
    form = (
        matrix_type(given.matrices)
        if hasattr(given, "matrices")
        else type_of(answer, variables, getattr(given, "f", None))
    )
    return trail.places, lines, answer, form


def with_several_lines(asked: Any, random: Random) -> Any:
    """Draws a function or an expression in which more than one line could be the wrong one."""
    if asked.of == "matrix" and is_drawn(asked.matrices) and not asked.operation:
        return fill(replace(asked, size=asked.size or 2), find=random.choice(_EXPRESSIONS))
    if asked.of not in ("derivative", "gradient", "tangent") or not is_drawn(asked.f):
        return asked
    variables: tuple[Name, ...] = asked.variables if asked.of == "gradient" else (asked.variable,) * 2
    # Further from 0, the powers in these functions are too large to work by hand.
    at, terms = Fraction(random.choice((-1, 1))), list[Expr]()
    while len(terms) < len(variables):
        x, rule = variables[len(terms)], getattr(asked, "rule", None) or random.choice(HARDER_RULES)
        if (term := RULES[rule](x, random)) is not None and not (is_drawn(asked.at) and _is_unwieldy(term, x, at)):
            terms.append(term)
    keys = fill(asked, f=total(terms), at=(at,) * len(variables) if asked.of == "gradient" else at)
    try:
        return find_kind(asked.of).settle(keys)
    except InputError:
        # The function is undefined at the point, so the kind's own draw must find one.
        return asked


def _is_unwieldy(term: Expr, x: Name, at: Fraction) -> bool:
    """Whether the value or the slope is so long at the point that the arithmetic would hide the calculus."""
    try:
        values = compute(Tuple((term, Derivative(term, x))), {x: at}).entries
    except Undecidable:
        return False
    return any(max(abs(value), value.denominator if is_exact(value) else 1) > _LARGEST_VALUE for value in values)
