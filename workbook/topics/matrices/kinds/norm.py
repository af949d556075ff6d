"""Finds p-norms of a vector."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.keys import fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Given, Line, Lines, part_name
from workbook.exercise.mistakes import NEGATIVE_SQUARE, ROOT_FORGOTTEN, SIGNS_KEPT, signed_squares
from workbook.exercise.roots import simplified
from workbook.exercise.samples import sample_count
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Answer, Chain, listing, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import INFINITY, Expr, Name, Series, as_expr, call, total
from workbook.maths.rounding import write_each, write_exact, write_fraction
from workbook.maths.values import Scalar, column, is_exact, vector
from workbook.topics.matrices.arrows import ORIGIN, arrows_figure

_X, _I, _SUM, _NORM = map(Name, "xiSL")
_RULES: dict[Fraction | str, str] = {Fraction(1): "sum", Fraction(2): "length", "inf": "largest"}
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
    sample_count(asked, "vector", steered="size")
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


def calculate(given: Keys, settings: Settings) -> Lines:
    entries = given.vector
    yield Given(_X, column(entries))

    def added(term: Expr) -> Expr:
        return Series(term, _I, as_expr(1), as_expr(len(entries)))

    size = call("abs", _X.at(_I))
    for place, p in enumerate(given.p):
        order = INFINITY if isinstance(p, str) else write_exact(p)
        norm = partial(Line, _NORM.at(order), lead=call("norm", _X, order), answer=("norms", place), spell=write_exact)
        if isinstance(p, str):
            yield norm(call("max", *(call("abs", _X.at(i + 1)) for i in range(len(entries)))))
        elif p == 1:
            yield norm(added(size), wrong={SIGNS_KEPT: added(_X.at(_I))} if min(entries) < 0 else None)
        else:
            name, wrong = _SUM.at(place + 1), {NEGATIVE_SQUARE: signed_squares(entries)} if p == 2 else None
            powers = added((_X.at(_I) if p == 2 else size) ** order)
            value = yield Line(name, powers, wrong=wrong, about=phrase("norm.about-sum"), spell=write_exact)
            # Powers that are not whole are seldom fractions, so the exact answer keeps them.
            exact = write_exact(value) if p.denominator == 1 else total([write_exact(abs(x)) ** order for x in entries])
            yield norm(_root(name, p), wrong={ROOT_FORGOTTEN: name}, as_answer=partial(_exactly, _root(exact, p)))


def _root(radicand: Expr, p: Fraction) -> Expr:
    if p.denominator != 1:
        return radicand ** write_fraction(1 / p)
    return call("sqrt", radicand) if p == 2 else call("root", radicand, p.numerator)


def _exactly(root: Expr, value: Scalar) -> Answer:
    return value if is_exact(value) else simplified(root)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    entries = given.vector
    norms = [result for result in lines.results if part_name(result.line)]
    working.question.say("question", norms=listing(norm.lead for norm in norms), count=working.settings.decimals)
    working.question.show(working.claim(_X, write_each(vector(entries))))
    for p, norm in zip(given.p, norms, strict=True):
        if p not in _USUAL_ORDERS:
            assert norm.line.name.sub
            working.question.say(
                "means-largest" if p == "inf" else "means-general", norm=norm.lead, p=norm.line.name.sub
            )
    for number, (p, norm) in enumerate(zip(given.p, norms, strict=True), 1):
        assert norm.line.name.sub
        working.steps.say(_RULES.get(p, "general"), norm=norm.lead, p=norm.line.name.sub)
        if isinstance(p, str):
            sides = [*_stages(lines.chain(norm, named=False))[:1], call("max", *(write_exact(abs(x)) for x in entries))]
        elif p == 1:
            sides = _stages(lines.chain(norm, in_stages=True))
        else:
            # The sum is worked under the root, as far as the exact answer takes it.
            stages = _stages(lines.chain(lines[_SUM.at(number)], in_stages=True))
            sides = [_root(side, p) for side in (stages if p.denominator == 1 else stages[:2])]
        working.steps.show(working.claim(norm.lead, *sides, *lines.stated(norm).links))
    if len(entries) == 2:
        corners = (ORIGIN, (entries[0], 0), entries)
        working.figure(working.steps, lambda: arrows_figure([(_X, ORIGIN, entries)], working.phrase("figure"), corners))


def _stages(chain: Chain) -> list[Expr]:
    return [link.side for link in chain.links if link.relation == "="]


KIND = Kind(
    name="norm",
    summary="Find the L1, L2 or any other p-norm of a vector.",
    example='vector = [1, 2, -3]\np = [1, 2, "inf"]',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=(ROOT_FORGOTTEN, SIGNS_KEPT, NEGATIVE_SQUARE),
)
