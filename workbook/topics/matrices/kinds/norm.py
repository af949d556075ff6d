"""Finds p-norms of a vector."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Answers, Attempt, Kind
from workbook.exercise.roots import concluded
from workbook.exercise.steps import Answer, listing
from workbook.exercise.working import Working
from workbook.maths.expr import INFINITY, Expr, Name, Series, as_expr, call, total
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.values import column, vector
from workbook.topics.matrices.arrows import ORIGIN, arrows_figure
from workbook.topics.regression.measures import (
    NEGATIVE_SQUARE,
    ROOT_FORGOTTEN,
    SIGNS_KEPT,
    power_sum,
    root_taken,
    signed_sum,
)

_X, _I = Name("x"), Name("i")
_USUAL_ORDERS: tuple[Fraction | str, ...] = (Fraction(1), Fraction(2))


@readers.reads(f'a number from 1 to {limits.NORM_ORDER}, or "inf"')
def _read_order(raw: object) -> Fraction | str:
    if str(raw).strip().lower() in ("inf", "infinity", "∞", r"\infty"):
        return "inf"
    if not 1 <= (p := readers.number(raw)) <= limits.NORM_ORDER:
        raise InputError(f'a norm needs a number from 1 to {limits.NORM_ORDER}, or "inf", not {raw}.')
    return p


@dataclass(frozen=True, kw_only=True)
class Keys:
    vector: tuple[Fraction, ...] = key(readers.list_of(readers.number, limits.VECTOR_ENTRIES), "The vector's entries.")
    p: tuple[Fraction | str, ...] = key(
        readers.list_of(_read_order, limits.NORM_ORDER),
        'Which norms: numbers from 1 up, or "inf".',
        _USUAL_ORDERS,
    )
    size: int | None = key(readers.whole(2, limits.VECTOR_ENTRIES), "How many entries, else three.", None, steers=True)


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.vector):
        return asked
    if asked.size not in (None, len(asked.vector)):
        raise InputError(f"`size` is {asked.size}, but `vector` has {len(asked.vector)}. Leave `size` out.")
    highest = max((p for p in asked.p if isinstance(p, Fraction)), default=1)
    digits = max(len(str(x.numerator)) for x in asked.vector) + sum(
        len(str(d)) for d in {x.denominator for x in asked.vector}
    )
    if digits * highest > 2 * limits.NUMBER_DIGITS:
        raise InputError("the powers of `vector` have too many digits to work by hand. Round it, or lower `p`.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    size = asked.size or 3
    most = 20 if size == 2 else 9
    entries = random.choices([x for x in range(-most, most + 1) if x], k=size)
    # Positive entries hide forgotten absolute values, and entries of one size make every norm a multiple of it.
    if min(entries) > 0 or len(set(map(abs, entries))) == 1:
        return None
    return fill(asked, vector=tuple(map(Fraction, entries)))


def work(given: Keys, working: Working) -> Answers:
    entries, places = given.vector, working.settings.decimals
    subjects = [call("norm", _X, INFINITY if isinstance(p, str) else write_exact(p)) for p in given.p]
    working.mean(_X, column(entries))
    working.question.say("question", norms=listing(subjects), count=places)
    working.question.show(working.claim(_X, write_each(vector(entries))))
    norms: list[Answer] = []
    for p, subject in zip(given.p, subjects, strict=True):
        wording, sides = _sides(entries, p)
        links, answer = concluded(sides[-1], places)
        working.steps.say(wording, norm=subject, p=subject.arguments[1])
        working.steps.show(working.claim(subject, *sides, *links))
        working.part(f"norms_{len(norms) + 1}", subject, working.claim(subject, *links), answer)
        norms.append(answer)
    if len(entries) == 2:
        corners = (ORIGIN, (entries[0], 0), entries)
        working.figure(working.steps, lambda: arrows_figure([(_X, ORIGIN, entries)], working.phrase("figure"), corners))
    return {"norms": norms}


def rework(given: Keys, attempt: Attempt) -> Answer | None:
    p = given.p[attempt.part]
    if (signed := signed_sum(given.vector, p, attempt.mistake)) is not None:
        return concluded(root_taken(write_exact(signed), Fraction(p)), attempt.settings.decimals)[1]
    if attempt.mistake and (attempt.mistake != ROOT_FORGOTTEN or p in (1, "inf")):
        return None
    return concluded(_sides(given.vector, p, attempt.mistake)[1][-1], attempt.settings.decimals)[1]


def _sides(entries: tuple[Fraction, ...], p: Fraction | str, mistake: str | None = None) -> tuple[str, list[Expr]]:
    """Returns the phrase that gives the rule, and the sides up to the exact value."""
    written, sizes = list(map(write_exact, entries)), [write_exact(abs(x)) for x in entries]
    bars: list[Expr] = [call("abs", x) for x in written]
    if isinstance(p, str):
        return "largest", [call("max", *bars), call("max", *sizes), write_exact(max(map(abs, entries)))]
    order = write_exact(p)

    def term(entry: Expr) -> Expr:
        return call("abs", entry) if p == 1 else (entry if p == 2 else call("abs", entry)) ** order

    sums = [Series(term(_X.at(_I)), _I, as_expr(1), as_expr(len(entries))), total(list(map(term, written)))]
    if p.denominator != 1:
        return "general", [root_taken(side, p, mistake) for side in (*sums, total([x**order for x in sizes]))]
    sums += (
        total([write_exact(power_sum([x], p.numerator)) for x in entries]),
        write_exact(power_sum(entries, p.numerator)),
    )
    return {1: "sum", 2: "length"}.get(p.numerator, "general"), [root_taken(side, p, mistake) for side in sums]


KIND = Kind(
    name="norm",
    summary="Find the L1, L2 or any other p-norm of a vector.",
    example='vector = [1, 2, -3]\np = [1, 2, "inf"]',
    keys=Keys,
    settle=settle,
    draw=draw,
    work=work,
    rework=rework,
    mistakes=(ROOT_FORGOTTEN, SIGNS_KEPT, NEGATIVE_SQUARE),
)
