"""wrong-solution: a step or a solution does not follow from the equation before it."""

from collections.abc import Iterator
from fractions import Fraction
from weakref import WeakKeyDictionary

from workbook.maths.expr import Name, variables_of
from workbook.proofread.claims import Holds, Outcome
from workbook.proofread.context import Context
from workbook.proofread.excuses.closeness import value_of
from workbook.proofread.numerals import numeral
from workbook.proofread.statements import EQUALITIES
from workbook.proofread.subjects.equations.equation import Equation, Point, functions_in
from workbook.proofread.subjects.equations.faults import wrong_solution
from workbook.proofread.subjects.equations.plus_minus import choices, has_choice

_LOOK_BACK = 4
_EQUATIONS: WeakKeyDictionary[Context, Equation | None] = WeakKeyDictionary()


def step(context: Context) -> Outcome | None:
    """Decides a statement's first link, if it follows from an equation before it or plainly should."""
    if not (stated := _as_stated(context)):
        return None
    letters, is_value = set(stated.unknowns), _is_value(stated)
    # A step brings in no new letter, and a value that is only repeated has not been solved for.
    before = [
        (earlier, found)
        for earlier in reversed(context.earlier)
        if (found := _EQUATIONS.get(earlier)) and letters <= set(found.unknowns) and not _is_value(found)
    ]
    equations = [found for _, found in before[:_LOOK_BACK]]
    if is_value:
        if equations and _is_solution(context, stated, equations):
            return Holds()
    else:
        alike = [found for found in equations if len(found.unknowns) == len(letters)]
        if not alike or not all(each.is_condition for each in _each_sign(stated, context)):
            return None
        if any(found.is_condition and _follows(stated, found, context) for found in alike):
            return Holds()
    if before and before[0][0] is context.earlier[-1]:
        return wrong_solution(context, stated, *before[0])
    return None


def _as_stated(context: Context) -> Equation | None:
    """Returns a statement as an equation between its first two sides, or between a name and its last value."""
    if context not in _EQUATIONS:
        relations, (first, *rest) = context.statement.relations, context.trees
        last = next(filter(None, reversed(rest if isinstance(first, Name) else rest[:1])), None)
        is_equation = first and last and all(sign.text in EQUALITIES for sign in relations)
        if first and last and is_equation and (first.names() or last.names()):
            _EQUATIONS[context] = Equation(first, last, functions_in(context.ledger.scope_of(first, last)))
        else:
            _EQUATIONS[context] = None
    return _EQUATIONS[context]


def _is_value(equation: Equation) -> bool:
    return equation.unknowns == [equation.left] and not variables_of(equation.right)


def _each_sign(equation: Equation, context: Context) -> list[Equation]:
    left, right = equation.written
    if not (has_choice(left) or has_choice(right)):
        return [equation]
    functions = functions_in(context.ledger.scope_of(left, right))
    return [Equation(*pair, functions) for pair in zip(choices(left), choices(right), strict=True)]


def _follows(stated: Equation, earlier: Equation, context: Context) -> bool:
    is_repeated = stated.written == earlier.written
    return not is_repeated and all(each.follows_from(earlier) for each in _each_sign(stated, context))


def _is_solution(context: Context, stated: Equation, equations: list[Equation]) -> bool:
    """Whether each value solves one of the equations, given the values of its other unknowns."""
    name, known = stated.unknowns[0], dict(_known_values(context))
    for written in dict.fromkeys(choices(stated.right) if has_choice(stated.right) else (stated.right,)):
        if (value := value_of(written)) is None:
            return False
        printed = numeral(written)
        is_rough = printed and (printed.is_decimal or context.statement.relations[-1].text == "≈")
        reach = printed.unit if printed and is_rough else Fraction(0)
        point: Point = {**known, name: value}
        usable = (
            equation for equation in equations if set(equation.unknowns) <= point.keys() and equation.is_condition
        )
        if not any(equation.has_root_near(name, point, reach) for equation in usable):
            return False
    return True


def _known_values(context: Context) -> Iterator[tuple[Name, Fraction]]:
    """Yields the names that have a value, with those that get one next, as y does in `x = 2, y = 3`."""
    for name, entry in context.ledger.entries.items():
        if isinstance(entry.meaning, int | Fraction):
            yield name, Fraction(entry.meaning)
    for later in reversed(context.upcoming):
        if len(later.sides) > 1 and len(later.sides[0].tokens) <= 3:
            lead, last = later.sides[0].tree, later.sides[-1].tree
            if isinstance(lead, Name) and last and (value := value_of(last)) is not None:
                yield lead, value
