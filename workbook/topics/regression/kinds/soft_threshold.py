"""Minimises a square with an L1 penalty by cases, and compares the result with L2's."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Kind
from workbook.exercise.steps import Figure, Link, Panel, Relation, Trace
from workbook.exercise.weights import free_name
from workbook.exercise.working import Working
from workbook.maths.expr import Derivative, Name, as_expr, call
from workbook.maths.rounding import is_huge, write_exact

_Z, _PENALTY, _ZERO, _HALF = Name("z"), Name("lambda"), as_expr(0), as_expr(1) / 2
_LEAST_CHOICES = 30


@dataclass(frozen=True, kw_only=True)
class Keys:
    z: Fraction = key(readers.number, "The best weight when there is no penalty.")
    penalty: Fraction = key(readers.not_negative, "The strength λ of the L1 penalty.")


def draw(asked: Keys, random: Random) -> Keys | None:
    """Draws one number on the scale of the other, so that about a fifth of the answers are 0."""
    if is_drawn(asked.z):
        penalty = Fraction(random.randint(1, 30), 10) if is_drawn(asked.penalty) else asked.penalty
        z = random.choice((-1, 1)) * _up_to(4 * penalty, random, 0 if is_drawn(asked.penalty) else _LEAST_CHOICES)
        keys = fill(asked, z=z, penalty=penalty)
    else:
        keys = fill(asked, penalty=_up_to(abs(asked.z) * 5 / 4, random, _LEAST_CHOICES))
    return keys if abs(keys.z) != keys.penalty else None


def _up_to(most: Fraction, random: Random, choices: int) -> Fraction:
    """Draws in tenths, or in a finer unit where that is needed to have so many choices."""
    most, unit = most or Fraction(4), Fraction(1, 10)
    while most < choices * unit:
        unit /= 10
    return unit * random.randint(1, most // unit)


def work(given: Keys, working: Working) -> Answers:
    steps, wanted = working.steps, working.settings.weight_symbol
    theta = free_name(wanted or Name("theta"), "w", [_Z, _PENALTY])
    square = _HALF * (theta - _Z) ** 2
    z, penalty = working.given(_Z, given.z), working.given(_PENALTY, given.penalty)
    working.question.say("question", theta=theta, loss=square + _PENALTY * call("abs", theta), z=z, penalty=penalty)

    steps.say("cases", size=call("abs", theta))
    best = Fraction(0)
    for side, sign in (("positive", 1), ("negative", -1)):
        loss, slope, root = (
            (square + _PENALTY * theta, theta - _Z + _PENALTY, _Z - _PENALTY)
            if sign > 0
            else (square - _PENALTY * theta, theta - _Z - _PENALTY, _Z + _PENALTY)
        )
        value = given.z - sign * given.penalty
        order: Relation = ">" if value > 0 else "<"
        steps.heading(side, theta=theta)
        steps.show(working.claim(Derivative(loss, theta), slope))
        steps.say("root", theta=theta)
        comparison = [Link(order, _ZERO)] if value else []
        steps.show(working.claim(root, working.substituted(root), write_exact(value), *comparison))
        steps.say("inside" if value * sign > 0 else "outside")
        best = value if value * sign > 0 else best
    if not best:
        steps.heading("corner")
        steps.say("zero")

    ridge, shrunk = square + _PENALTY / 2 * theta**2, _Z / (1 + _PENALTY)
    working.remarks.say("rule", z=_Z, penalty=_PENALTY, size=call("abs", _Z))
    working.remarks.say("ridge", term=_PENALTY / 2 * theta**2, theta=theta)
    working.remarks.show(working.claim(Derivative(ridge, theta), (1 + _PENALTY) * theta - _Z))
    working.remarks.say("shrunk", value=working.evaluation(shrunk, shrunk), z=_Z)
    working.figure(working.remarks, lambda: _figure(working, given, best, theta))
    working.part("theta", theta, working.given(theta, best), best)
    return {"theta": best}


def _figure(working: Working, given: Keys, best: Fraction, theta: Name) -> Figure | None:
    if is_huge(given.z) or is_huge(given.penalty):
        return None
    z, penalty = float(given.z), float(given.penalty)
    end = max(1.25 * abs(z), 3 * penalty) or 1.0
    soft = ((-end, penalty - end), (-penalty, 0.0), (penalty, 0.0), (end, end - penalty))
    shrunk = tuple((place, place / (1 + penalty)) for place in (-end, end))
    panels = (
        Panel(
            _Z,
            theta,
            (
                Trace(line, label=working.phrase("with-penalty")),
                Trace(((-end, -end), (end, end)), label=working.phrase("no-penalty")),
                Trace(((z, weight),), "dots", working.phrase("this-case")),
            ),
            working.phrase(title),
        )
        for title, line, weight in (("l1", soft, float(best)), ("l2", shrunk, z / (1 + penalty)))
    )
    return Figure(tuple(panels), working.phrase("figure"))


KIND = Kind(
    name="soft-threshold",
    summary="Minimise a square with an L1 penalty by cases, and see why L1 gives exact zeros and L2 does not.",
    example="z = 0.3\npenalty = 0.5",
    keys=Keys,
    draw=draw,
    work=work,
)
