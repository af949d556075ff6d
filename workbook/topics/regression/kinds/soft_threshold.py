"""Minimises a square with an L1 penalty by cases, and compares the result with L2's."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import free_name
from workbook.exercise.lines import Given, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Figure, Link, Panel, Trace, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.expr import ZERO, Derivative, Name, as_expr, call
from workbook.maths.rounding import is_huge, write_exact

_Z, _PENALTY, _HALF = Name("z"), Name("lambda"), as_expr(1) / 2
_POSITIVE, _NEGATIVE, _BEST, _SHRUNK = map(Name, ("positive", "negative", "best", "shrunk"))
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


def _weight(settings: Settings) -> Name:
    return free_name(settings.weight_symbol or Name("theta"), "w", [_Z, _PENALTY])


def calculate(given: Keys, settings: Settings) -> Lines:
    theta = _weight(settings)
    yield Given(_Z, given.z)
    yield Given(_PENALTY, given.penalty)
    # The zero of the derivative on each side, which is the minimum only if it lies on that side.
    inside: list[Name] = []
    for side, sign, root, other in (
        (_POSITIVE, 1, _Z - _PENALTY, _Z + _PENALTY),
        (_NEGATIVE, -1, _Z + _PENALTY, _Z - _PENALTY),
    ):
        about = phrase(f"soft-threshold.about-{side.text}", theta=theta)
        value = yield Line(side, root, lead=theta, wrong={"sign-unchanged": other}, about=about, spell=write_exact)
        if sign * value > 0:
            inside.append(side)
    likely = _NEGATIVE if given.z < 0 else _POSITIVE
    yield Line(
        _BEST,
        likely if likely in inside else inside[0] if inside else ZERO,
        lead=theta,
        wrong=None if inside else {"side-unchecked": likely},
        answer="theta",
        about=phrase("soft-threshold.about-best"),
        spell=write_exact,
    )
    yield Line(_SHRUNK, _Z / (1 + _PENALTY), lead=theta, numbered=False)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    steps, remarks, theta = working.steps, working.remarks, _weight(working.settings)
    square = _HALF * (theta - _Z) ** 2
    z, penalty = working.given(_Z, given.z), working.given(_PENALTY, given.penalty)
    working.question.say("question", theta=theta, loss=square + _PENALTY * call("abs", theta), z=z, penalty=penalty)

    steps.say("cases", size=call("abs", theta))
    for side, loss, slope in (
        (_POSITIVE, square + _PENALTY * theta, theta - _Z + _PENALTY),
        (_NEGATIVE, square - _PENALTY * theta, theta - _Z - _PENALTY),
    ):
        steps.heading(side.text, theta=theta)
        steps.show(working.claim(Derivative(loss, theta), slope))
        steps.say("root", theta=theta)
        root, value = lines.chain(lines[side]), lines[side].value
        # The sign is that of the exact value, so no rounded one comes between.
        exact = [link for link in root.links if link.relation == "="]
        steps.show(replace(root, links=(*exact, Link(">" if value > 0 else "<", ZERO))) if value else root)
        steps.say("inside" if lines[_BEST].formula == side else "outside")
        working.forget(theta)
    if not lines[_BEST].value:
        steps.heading("corner")
        steps.say("zero")

    ridge = _PENALTY / 2 * theta**2
    remarks.say("rule", z=_Z, penalty=_PENALTY, size=call("abs", _Z))
    remarks.say("ridge", term=ridge, theta=theta)
    remarks.show(working.claim(Derivative(square + ridge, theta), (1 + _PENALTY) * theta - _Z))
    remarks.say("shrunk", value=lines.chain(lines[_SHRUNK]), z=_Z)
    working.figure(remarks, lambda: _figure(working, given, lines, theta))


def _figure(working: Working, given: Keys, lines: WorkedLines, theta: Name) -> Figure | None:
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
                Trace(((z, float(lines[weight].value)),), "dots", working.phrase("this-case")),
            ),
            working.phrase(title),
        )
        for title, line, weight in (("l1", soft, _BEST), ("l2", shrunk, _SHRUNK))
    )
    return Figure(tuple(panels), working.phrase("figure"))


KIND = Kind(
    name="soft-threshold",
    summary="Minimise a square with an L1 penalty by cases, and see why L1 gives exact zeros and L2 does not.",
    example="z = 0.3\npenalty = 0.5",
    keys=Keys,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=("side-unchecked", "sign-unchanged"),
)
