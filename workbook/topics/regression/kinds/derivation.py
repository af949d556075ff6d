"""Derives the normal equation, its ridge form, or the gradient of the loss as a sum over the samples."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random
from typing import Any

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import ShapeAnswer
from workbook.exercise.keys import DRAWN, fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import weight_name
from workbook.exercise.lines import Given, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Blank, Chain, Inline, Link, phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, Product, Tuple, as_expr
from workbook.maths.scope import Scope
from workbook.topics.regression.derivation_letters import M, N, X
from workbook.topics.regression.least_squares import ONES_FORGOTTEN
from workbook.topics.regression.loss_forms import LOSSES, Loss
from workbook.topics.regression.matrix_derivation import MatrixDerivation
from workbook.topics.regression.sum_derivation import SumDerivation

_TOPICS = ("normal-equation", "ridge", "loss-gradient")
_TAKEN = ("X", "x", "y", "m", "n", "j", "k", "r", "J", "A", "B", "D", "T", "lambda")
_SHAPE, _PRODUCT_SHAPE = Name("shape"), Name("product")
_read_size = readers.OrDrawn(readers.whole(1, limits.SHAPE_SIDE))


@dataclass(frozen=True, kw_only=True)
class Keys:
    of: str = key(
        readers.one_of(*_TOPICS),
        "What to derive. Without it, the keys below are drawn too.",
    )
    loss: str | None = key(readers.OrDrawn(readers.one_of(*LOSSES)), "The form of the loss. Default: half-mean.", None)
    samples: int | None = key(_read_size, "A number for m. The shapes are then asked for as numbers.", None)
    features: int | None = key(_read_size, "A number for n. With either size, the other is drawn.", None)
    cite: bool | None = key(
        readers.flag, "For ridge: whether to cite the normal equation's derivation, not work it again.", None
    )

    @property
    def form(self) -> Loss:
        return LOSSES[self.loss or "half-mean"]

    @property
    def sizes(self) -> dict[Name, int]:
        return {M: self.samples, N: self.features} if self.samples and self.features else {}

    @property
    def has_too_few_samples(self) -> bool:
        return self.of == "normal-equation" and bool(self.sizes) and self.sizes[M] <= self.sizes[N]


def settle(asked: Keys) -> Keys:
    if asked.cite and asked.of != "ridge":
        raise InputError('`cite` is for ridge regression. Set `of = "ridge"`, or leave `cite` out.')
    if is_drawn(asked.of):
        asked = replace(asked, loss=asked.loss or DRAWN)
    if is_drawn(asked.of) or asked.samples or asked.features:
        asked = replace(asked, samples=asked.samples or DRAWN, features=asked.features or DRAWN)
    if not is_drawn(asked.samples) and not is_drawn(asked.features) and asked.has_too_few_samples:
        raise InputError("the columns of X cannot be independent unless `samples` is more than `features`. Raise it.")
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    keys = fill(asked, of=random.choice(_TOPICS), loss=random.choice(list(LOSSES)), features=random.randint(2, 12))
    # Far more samples than weights, so that no two sizes in the table are equal by chance.
    keys = fill(keys, samples=min((keys.features or 0) + random.randint(10, 400), limits.SHAPE_SIDE))
    return None if keys.has_too_few_samples else keys


def _derivation(given: Keys, settings: Settings) -> MatrixDerivation | SumDerivation:
    from workbook.topics.regression.matrix_calculus import algebra_for

    theta = weight_name(settings, _TAKEN)
    algebra = algebra_for(theta, given.form)
    if given.of == "loss-gradient":
        return SumDerivation(theta, algebra)
    return MatrixDerivation(theta, algebra, ridge=given.of == "ridge", cites=bool(given.cite))


def calculate(given: Keys, settings: Settings) -> Lines:
    derivation = _derivation(given, settings)

    def shape(name: Name, of: Expr, number: int, **options: Any) -> Line:
        prompt = phrase("derivation.shape-prompt", matrix=of)
        formula = Tuple(derivation.algebra.shape(of))
        return Line(
            name,
            formula,
            asked=f"shape_{number}",
            prompt=prompt,
            type=ShapeAnswer(),
            as_answer=lambda pair: tuple(pair.entries),
            numbered=False,
            **options,
        )

    if given.sizes:
        yield Given(M, given.sizes[M])
        yield Given(N, given.sizes[N])
        rows, columns = (yield shape(_SHAPE, X, 1, wrong={ONES_FORGOTTEN: Tuple((M, N))})).entries
        # The sizes go on as the student's shape of X has them.
        yield Given(M, rows)
        yield Given(N, columns - 1)
        is_odd = any(size < 1 or size % 1 for size in (rows, columns))
        yield shape(
            _PRODUCT_SHAPE, derivation.asked_product, 2, trivial=lambda pair: is_odd or pair.entries == [rows, columns]
        )
    return (yield from derivation.calculate())


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    derivation, in_numbers = _derivation(given, working.settings), bool(given.sizes)
    working.title = working.phrase(f"title-{given.of}")
    numbered = {name.text: working.notation(name, "=", as_expr(size)) for name, size in given.sizes.items()}
    derivation.ask(working, {"m": M, "n": N, **numbered}, in_numbers=in_numbers)

    header, rows = (working.phrase("quantity"), working.phrase("shape")), list[tuple[Expr, Inline]]()
    for quantity in derivation.shapes(in_numbers=in_numbers):
        general = Product(derivation.algebra.shape(quantity), "×")
        if in_numbers and general.names():
            numbers = Product(tuple(map(as_expr, compute(Tuple(general.factors), given.sizes).entries)), "×")
            rows.append((quantity, Chain(general, (Link("=", numbers),), Scope(given.sizes))))
        else:
            rows.append((quantity, general))
    asked = {X: Blank("shape_1"), derivation.asked_product: Blank("shape_2")} if in_numbers else {}
    working.aids.table(header, ((quantity, asked.get(quantity)) for quantity, _ in rows))
    working.steps.heading("shapes")
    working.steps.say("shapes-rule")
    working.steps.table(header, rows)
    if in_numbers:
        for part, name, of in (("shape_1", _SHAPE, X), ("shape_2", _PRODUCT_SHAPE, derivation.asked_product)):
            height, width = lines[name].value.entries
            lines.state(part, working.phrase("shape-is", matrix=of, rows=height, columns=width))
    derivation.explain(working, lines)


KIND = Kind(
    name="derivation",
    summary="Derive the normal equation, its ridge form, or the gradient of the loss.",
    example='of = "normal-equation"',
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: given.of,
    calculate=calculate,
    write=write,
    mistakes=(ONES_FORGOTTEN, "cross-term-lost", "factor-lost", "sign-unchanged", "by-the-feature"),
)
