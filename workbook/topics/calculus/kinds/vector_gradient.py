"""Finds the gradient and Hessian of a number made of matrices and vectors, and the gradient's value at a point."""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import AlgebraAnswer
from workbook.exercise.keys import DRAWN, fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Found, Given, Line, Lines
from workbook.exercise.settings import Settings
from workbook.exercise.steps import phrase
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Gradient, Name
from workbook.maths.failures import Undecidable
from workbook.maths.notation.plain import to_plain
from workbook.maths.values import Value, entries_of, matrix, vector
from workbook.topics.calculus.vector_draws import draw_function, draw_values
from workbook.topics.calculus.vector_shapes import letters_of
from workbook.topics.calculus.vector_steps import (
    ONE_SIDE,
    OUTER_LOST,
    SYMMETRY_ASSUMED,
    VectorFunction,
    show_value,
    state_values,
)
from workbook.topics.matrices.keys import Matrices, read_matrices

_GRADIENT, _HESSIAN, _VALUE = map(Name, ("gradient", "hessian", "value"))
_MISTAKES = (SYMMETRY_ASSUMED, ONE_SIDE, OUTER_LOST)
_UNNAMED = re.compile(r"(?<![A-Za-z_^])(f|g|h|sigma|phi|σ|φ)(?:\\left)?\(")


@readers.reads("a formula")
def _read_function(raw: object) -> Expr:
    """The letter in g(aᵀx) would pass for a number."""
    f = readers.formula(raw)
    if found := _UNNAMED.search(str(raw)):
        raise InputError(
            f"`{found[1]}` is not a known function. Use one such as exp or sigmoid, or add a space to multiply."
        )
    return f


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(
        _read_function,
        "The function. A capital is a matrix, and a small letter is a column unless it must be a number.",
    )
    variable: Name = key(readers.name, "The vector to differentiate by.", Name("x"))
    symmetric: tuple[Name, ...] | None = key(
        readers.list_of(readers.name, limits.MATRICES), "The symmetric matrices.", None
    )
    matrices: Matrices | None = key(read_matrices, "Each other letter's rows, entries or number.", None)
    at: tuple[Fraction, ...] | None = key(
        readers.OrDrawn(readers.list_of(readers.number, limits.MATRIX_SIDE, 2)),
        "Where to evaluate the gradient. With this or `matrices`, the other is drawn. Without `f`, both are.",
        None,
    )

    @property
    def function(self) -> VectorFunction:
        return VectorFunction(self.f, letters_of(self.f, self.variable, self.symmetric or ()))

    @property
    def known(self) -> Matrices:
        matrices = {} if is_drawn(self.matrices) else self.matrices or {}
        return {**matrices, **({self.variable: tuple(zip(self.at))} if self.at and not is_drawn(self.at) else {})}

    @property
    def values(self) -> dict[Name, Value]:
        return {name: matrix(rows) if len(rows) > 1 else rows[0][0] for name, rows in self.known.items()}


def settle(asked: Keys) -> Keys:
    if is_drawn(asked.f):
        return replace(asked, matrices=asked.matrices or DRAWN, at=asked.at or DRAWN)
    letters = asked.function.letters
    wanted = [name for name in letters.names if name != asked.variable]
    if asked.matrices and not is_drawn(asked.matrices) and set(asked.matrices) != set(wanted):
        raise InputError(
            f"`matrices` must have just the other letters of `f`: {', '.join(map(to_plain, wanted)) or 'none'}."
        )
    letters.counts(asked.known)
    from workbook.topics.calculus.vector_calculus import derived, hessian_from

    try:
        hessian_from(gradient := derived(asked.f, letters).gradient, letters)
    except Undecidable as error:
        raise InputError(
            f"`f` cannot be worked: {error}. Write it as a function of linear and quadratic forms."
        ) from None
    if not gradient.names():
        raise InputError(f"`f` does not change with {to_plain(asked.variable)}, so there is nothing to differentiate.")
    if len(asked.known) == len(letters.names):
        try:
            compute(asked.f, asked.values), compute(gradient, asked.values)
        except Undecidable as error:
            raise InputError(f"`f` has no gradient at `at`: {error}. Give another point.") from None
    if asked.at or asked.matrices:
        return replace(asked, matrices=(asked.matrices or DRAWN) if wanted else None, at=asked.at or DRAWN)
    return asked


def draw(asked: Keys, random: Random) -> Keys | None:
    with suppress(InputError):
        keys = settle(fill(asked, f=draw_function(asked.variable, random)))
        if values := draw_values(keys.function.letters, keys.known, random):
            others = {name: rows for name, rows in values.items() if name != keys.variable}
            return settle(fill(keys, matrices=others, at=tuple(entry for [entry] in values[keys.variable])))
    return None


def calculate(given: Keys, settings: Settings) -> Lines:
    from workbook.topics.calculus.vector_calculus import derived, hessian_from

    function, x = given.function, given.variable
    right = derived(given.f, letters := function.letters).gradient

    def wrong(mistake: str) -> Expr | None:
        return made if mistake in _MISTAKES and (made := derived(given.f, letters, mistake).gradient) != right else None

    lead, about, form = Gradient(function.applied), phrase("vector-gradient.about-gradient"), AlgebraAnswer()
    gradient = yield Found(
        _GRADIENT, right, lead=lead, wrong=wrong, answer="gradient", type=form, about=about, scope=function.scope()
    )
    # A gradient that has lost the variable leaves no work to reward.
    is_trivial, hessian = not gradient.depends_on(x), hessian_from(right, letters)
    with suppress(Undecidable):
        hessian = hessian_from(gradient, letters)
    about, scope = phrase("vector-gradient.about-hessian"), function.scope(gradient)
    yield Found(
        _HESSIAN,
        hessian,
        lead=function.hessian,
        answer="hessian",
        type=form,
        trivial=is_trivial,
        about=about,
        scope=scope,
    )
    if given.at:
        for name, value in given.values.items():
            yield Given(name, value)
        about = phrase("vector-gradient.about-value")
        yield Line(
            _VALUE, gradient, lead=function.name("gd"), answer="value", trivial=is_trivial, about=about, accept=_flat
        )


def _flat(column: Value) -> Value:
    return vector(entries_of(column))


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    from workbook.topics.calculus.vector_calculus import derived

    function, found = given.function, derived(given.f, given.function.letters)
    working.scope = function.scope()
    function.ask(working)
    function.explain(working, found, lines[_HESSIAN].value)
    lines.state("gradient", lines.stated(lines[_GRADIENT]))
    lines.state("hessian", lines.stated(lines[_HESSIAN]))
    if given.at:
        working.question.say("question-value", value=working.notation(lines[_VALUE].lead, "=", lines[_GRADIENT].lead))
        state_values(working, given.values)
        lines.ask_rounding()
        show_value(working, lines, lines[_VALUE])


KIND = Kind(
    name="vector-gradient",
    summary="Find the gradient and Hessian of a function written in vectors and matrices.",
    example='f = "x^T A x + b^T x"\nmatrices = { A = [[2, 1], [5, 4]], b = [1, -3] }\nat = [2, -1]',
    keys=Keys,
    settle=settle,
    draw=draw,
    workload=lambda given: given.f,
    calculate=calculate,
    write=write,
    mistakes=_MISTAKES,
)
