"""Decides whether an equation that does not follow from the one before is a slip, and says what would follow."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

from workbook.maths.expr import Call, Expr, Name, variables_of
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import Exact
from workbook.proofread.claims import Claim, Fails, Outcome, Slip, Undecided
from workbook.proofread.context import Context
from workbook.proofread.excuses.search import find_excuse
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.numerals import is_result, numeral, written_like
from workbook.proofread.subjects.equations.equation import Equation

_MARKUP = lazy(r"\$|\\[()\[\]]|\\(?:begin|end)\{\w+\*?\}|\\q?quad|\\text|\\\\|[&{}~\s,，.。:：]")
_IMPLIES = lazy(r"\\implies|\\(?:Long)?[Rr]ightarrow|\\therefore|[⇒⟹∴]")
# What leads from an equation to its solution. No other formula or sentence may stand between them.
_GIVES = lazy(r"(?:[^.。?!$=\d]{0,40}?(?:gives|yields|解得)|,? ?(?:and )?(?:so|hence|thus|therefore|所以|得))\W*")
# Roots are looked for between neighbours of these.
_PLACES = sorted(Fraction(sign * 3**power, 3**6) for sign in (1, -1) for power in range(19))
_HALVINGS = 120


def wrong_solution(context: Context, stated: Equation, earlier: Context, equation: Equation) -> Outcome | None:
    """Faults `3w² = 108, so w = 9`, and a step between two linear equations in one unknown."""
    (name, *more), between = stated.unknowns, context.text[earlier.statement.span[1] : context.statement.span[0]]
    if more or equation.unknowns != [name] or len(context.trees) > 2 or len(earlier.trees) > 2:
        return None
    bare = _MARKUP.sub("", between)
    is_inferred = _IMPLIES.fullmatch(bare) or _GIVES.fullmatch(" ".join(between.replace("$", " ").split()))
    # Rows with nothing between them may be a list, unless the row before was a step too.
    if not (is_inferred or (not bare and "\n" in between and earlier.held == [True])):
        return None
    sides = [*stated.written, *equation.written]
    is_plain = any(name in variables_of(side) for side in stated.written)
    has_units = any(side.units for each in (context, earlier) for side in each.statement.sides)
    is_rough = earlier.statement.relations[0].text != "="
    if not is_plain or has_units or is_rough or any(side.has(Call) for side in sides):
        return None
    if not equation.is_condition:
        return None
    own, roots = stated.solution(), list(_roots(equation, name))
    if not own or not roots or (is_result(stated.written[0]) and not is_inferred):
        return None
    root = min(roots, key=lambda found: abs(found - own[name]))
    if _is_rounded(sides, root, own[name]) or (not is_inferred and not equation.solution()):
        return None
    claim = Claim(context, 0, 1, *stated.written)
    if excuse := find_excuse(claim, lambda _: Undecided("")):
        return excuse if isinstance(excuse, Undecided) else None
    return Fails(lambda: _explained(context, stated, equation, name, root), lambda: "")


def _is_rounded(sides: list[Expr], root: Fraction, stated: Fraction) -> bool:
    """Whether rounding, of a decimal or to a whole count, may account for the difference."""
    has_decimals = any((found := numeral(node)) and found.is_decimal for side in sides for node in side.walk())
    is_count = stated.denominator == 1 and root.denominator > 1 and abs(root) >= 10 and abs(root - stated) < 1
    return is_count or (has_decimals and abs(root - stated) < abs(root) / 50)


def _roots(equation: Equation, name: Name) -> Iterator[Fraction]:
    if solved := equation.solution():
        yield solved[name]
        return
    for low, high in pairwise(_PLACES):
        first, last = equation.gap({name: low}), equation.gap({name: high})
        if first is None or last is None or _have_one_sign(first, last):
            continue
        for _ in range(_HALVINGS):
            middle = (low + high) / 2
            low, high = (middle, high) if _have_one_sign(equation.gap({name: middle}) or 0, first) else (low, middle)
        # A pole changes the sign too.
        if (gap := equation.gap({name: high})) is not None and abs(gap) < Fraction(1, 10**12):
            simple = high.limit_denominator(1000)
            yield simple if equation.gap({name: simple}) == 0 else high


def _have_one_sign(a: Exact, b: Exact) -> bool:
    # Their product would do, but a value such as e^(3¹²) has very many digits.
    return (a > 0 and b > 0) or (a < 0 and b < 0)


def _explained(context: Context, stated: Equation, equation: Equation, name: Name, root: Fraction) -> Slip:
    left, right = stated.written
    shown = written_like(root, right)
    if left == name:
        message = f"{equation} gives {to_plain(name)} = {to_plain(shown)}, not {to_plain(right)}"
        return Slip("wrong-solution", right.span, to_calculator(shown), message)
    message = f"{stated} does not follow from {equation}, which gives {to_plain(name)} = {to_plain(shown)}"
    if is_result(right) and (gap := stated.gap({name: root})) is not None and (printed := numeral(right)):
        return Slip("wrong-solution", right.span, to_calculator(written_like(printed.value + gap, right)), message)
    return Slip("wrong-solution", context.statement.span, to_calculator(shown), message)
