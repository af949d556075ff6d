"""Writes up an elimination, one column at a time."""

from collections.abc import Sequence
from fractions import Fraction
from math import prod

from workbook.exercise.steps import Chain, Inline, Link, listing
from workbook.exercise.working import Working
from workbook.maths.elimination import Stage
from workbook.maths.expr import Expr, Matrix, Name, Product, call, total
from workbook.maths.rounding import write_each, write_fraction
from workbook.maths.scope import EMPTY
from workbook.maths.values import Array, column, matrix
from workbook.topics.matrices.writing import times, write_matrix

ROW, AUGMENTED = Name("R"), Name("M")


def show_row_operations(working: Working, start: Array, stages: Sequence[Stage], *, bar: int = 0) -> None:
    """Shows `start` as M₀ and each stage after it, with a dividing line after column `bar`."""
    working.steps.show(working.notation(AUGMENTED.at(0), "=", _barred(write_matrix(start), bar)))
    cleared = 0
    for stage in stages:
        for skipped in range(cleared, stage.column):
            working.steps.say("linear-system.no-pivot", column=skipped + 1)
        _show_stage(working, stage, start, bar)
        start, cleared = stage.result, stage.column + 1


def product_of_pivots(working: Working, subject: Expr, stages: Sequence[Stage]) -> Chain:
    pivots = [factor for stage in stages for factor in stage.factors]
    factors = Product(tuple(map(write_fraction, pivots)), "×")
    return working.claim(call("det", subject), factors, write_fraction(prod(pivots)))


def _barred(tree: Expr, bar: int) -> Expr:
    return Matrix(tree.rows, bar) if isinstance(tree, Matrix) else tree


def _show_stage(working: Working, stage: Stage, before: Array, bar: int) -> None:
    """The new matrix is judged against the printed operations, done one after another on the old rows."""
    names = [ROW.at(place + 1) for place in range(len(before.rows))]
    lead, found = names[stage.row], names[stage.found]
    rows: dict[Name, Expr] = {name: name for name in names} | {lead: found, found: lead}
    operations = [(lead, times(1 / Fraction(stage.pivot), lead))] * (stage.pivot != 1)
    operations += [(names[place], names[place] + times(-multiple, lead)) for place, multiple in stage.multiples]
    said: list[Inline] = [working.phrase("matrices.swap", first=lead, second=found)] * (lead != found)
    for name, formula in operations:
        rows[name] = formula.substitute(rows)
        said.append(working.notation(name, "←", formula))
    if not said:
        working.steps.say("matrices.column-ready", column=stage.column + 1)
        return
    stacked = total([write_each(column(int(name == other) for other in names)) * rows[name] for name in names])
    after = AUGMENTED.at(stage.column + 1)
    scope = EMPTY.extended({after: stacked} | {n: matrix([row]) for n, row in zip(names, before.rows, strict=True)})
    working.steps.say(
        "matrices.column", column=stage.column + 1, pivot=write_fraction(stage.pivot), operations=listing(said)
    )
    working.steps.show(Chain(after, (Link("=", _barred(write_each(stage.result, write_fraction), bar)),), scope))
