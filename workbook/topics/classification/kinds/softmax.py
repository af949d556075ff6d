"""Turns logits into probabilities, and finds the cross-entropy loss and its gradient."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, for_each, sum_over
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import E, Expr, Name, Tuple, call, total
from workbook.maths.rounding import write_exact
from workbook.maths.values import vector

_Z, _Y, _U, _P, _G, _S, _L, _M, _J = map(Name, "zyupgSLmj")
# Past this size, the largest logit is subtracted first.
_LARGE = 10
_read_logit = readers.Number(least=-limits.LOGIT, most=limits.LOGIT)


@dataclass(frozen=True, kw_only=True)
class Keys:
    logits: tuple[Fraction, ...] = key(
        readers.list_of(_read_logit, limits.SOFTMAX_CLASSES, least=2), "Each class's score."
    )
    label: int = key(readers.whole(1, limits.SOFTMAX_CLASSES), "The true class, counted from 1.")

    @property
    def is_shifted(self) -> bool:
        return max(map(abs, self.logits)) > _LARGE


def settle(asked: Keys) -> Keys:
    if not (is_drawn(asked.logits) or is_drawn(asked.label)) and asked.label > len(asked.logits):
        raise InputError(f"`label` is {asked.label}, but `logits` has only {len(asked.logits)} classes.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    tenths = random.sample(range(-15, 26), 3 if is_drawn(asked.label) else max(3, asked.label))
    given = fill(asked, logits=tuple(Fraction(tenth, 10) for tenth in tenths))
    return fill(given, label=random.randint(1, len(given.logits)))


def calculate(given: Keys, settings: Settings) -> Lines:
    count, label, p, y = len(given.logits), given.label, _P.at(_J), _Y.at(_J)
    # Far-apart logits leave results nearer to 0 than a calculator can tell, so those are rounded to 0.
    options: dict[str, Any] = {"keeps_small": not given.is_shifted}
    yield Given(_Z, vector(given.logits))
    yield Given(_Y, vector(int(j == label) for j in range(1, count + 1)))
    if given.is_shifted:
        yield Line(_M, call("max", _Z), "shift", exact=True)
    yield for_each(_U, _power(given), _J, count, "powers", **options)
    yield Line(_S, sum_over(_U.at(_J), _J, count), "sum")
    wrong = {"softmax-without-powers": _Z.at(_J) / total([_Z.at(j) for j in range(1, count + 1)])}
    yield for_each(_P, _U.at(_J) / _S, _J, count, "divide", wrong=wrong, answer="probabilities", **options)
    if given.is_shifted:
        gap, say = _M - _Z.at(label), phrase("softmax.loss-shifted", label=label, loss=-call("ln", _P.at(label)))
        loss, wrong = call("ln", _S) + gap, {"cross-entropy-sign": _Z.at(label) - _M - call("ln", _S)}
    else:
        loss, say = -call("ln", _P.at(label)), phrase("softmax.loss", label=label)
        wrong = {"cross-entropy-sign": call("ln", _P.at(label)), "cross-entropy-base": -call("log", _P.at(label), 10)}
    yield Line(_L, loss, say, wrong=wrong, answer="loss", **options)
    wrong, say = {"softmax-gradient-reversed": y - p}, phrase("softmax.gradient", y=y, label=label)
    yield for_each(_G, p - y, _J, count, say, wrong=wrong, answer="gradient", **options)


def _power(given: Keys) -> Expr:
    return E ** (_Z.at(_J) - _M if given.is_shifted else _Z.at(_J))


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    logits = working.notation(_Z, "=", Tuple(tuple(map(write_exact, given.logits))))
    working.question.say("question", logits=logits, label=given.label, p=_P, L=_L, g=_G, z=_Z)
    if working.settings.carried_places is not None:
        power = working.notation(_U.at(_J), "=", _power(given))
        working.question.say("names-shifted" if given.is_shifted else "names", power=power, S=_S, m=_M)
    lines.ask_rounding()
    lines.show()
    working.remarks.say("meaning", label=given.label)


KIND = Kind(
    name="softmax",
    summary="Turn logits into probabilities, and find the cross-entropy loss and its gradient.",
    example="logits = [2, 1, -0.5]\nlabel = 2",
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=("softmax-without-powers", "cross-entropy-sign", "cross-entropy-base", "softmax-gradient-reversed"),
    carries=True,
)
