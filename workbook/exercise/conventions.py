"""What a question must say about its functions and numbers, where books differ."""

from collections.abc import Iterable

from workbook.exercise.working import Working
from workbook.maths.expr import Call, Expr, Name, as_expr, call
from workbook.maths.notation.vocabulary import TRIGONOMETRIC
from workbook.maths.rounding import SCIENTIFIC_EXPONENT, is_huge, is_tie
from workbook.maths.values import Scalar

# Each is this other function of the reciprocal. Some books choose another angle for a negative number.
_OF_THE_RECIPROCAL = {"arccot": "arctan", "arcsec": "arccos", "arccsc": "arcsin"}
_U = Name("u")


def state_meanings(working: Working, formulas: Iterable[Expr]) -> None:
    calls = _calls(formulas)
    if any(one.function == "log" and len(one.arguments) == 1 for one in calls):
        working.question.say("calculus.natural-log")
    for name, other in _OF_THE_RECIPROCAL.items():
        if any(one.function == name for one in calls):
            meaning = working.notation(call(name, _U), "=", call(other, 1 / _U))
            working.question.say("calculus.inverse", meaning=meaning)


def state_angles(working: Working, formulas: Iterable[Expr]) -> None:
    """Only a question that asks for numbers needs this."""
    if any(one.function in TRIGONOMETRIC for one in _calls(formulas)):
        working.question.say("calculus.radians")


def state_rounding(working: Working, results: Iterable[Scalar], *, goes_on: bool = False) -> None:
    """Says how to round a tie or a huge result, if there is one. With `goes_on`, later results follow from it."""
    values, settings = list(results), working.settings
    if any(is_tie(value, settings.decimals) for value in values):
        working.question.say("rounding.ties")
    if any(map(is_huge, values)):
        key = "scientific-carried" if goes_on and settings.rounding == "carried" else "scientific"
        working.question.say(f"rounding.{key}", size=as_expr(10) ** SCIENTIFIC_EXPONENT)


def _calls(formulas: Iterable[Expr]) -> list[Call]:
    return [node for formula in formulas for node in formula.walk() if isinstance(node, Call)]
