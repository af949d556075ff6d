"""Words the question and the key of a gradient in vectors."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from workbook.exercise.calculation import Result
from workbook.exercise.letters import free_name
from workbook.exercise.steps import Link, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import Frozen
from workbook.maths.compute import compute
from workbook.maths.expr import (
    IDENTITY,
    Derivative,
    Expr,
    Gradient,
    Group,
    Matrix,
    Name,
    Neg,
    as_expr,
    terms_of,
    total,
    transpose,
)
from workbook.maths.scope import Function, Scope, Shaped
from workbook.maths.values import Array, Value
from workbook.topics.calculus.vector_shapes import TRIAL_LENGTH, Letters

if TYPE_CHECKING:
    from workbook.topics.calculus.vector_calculus import Derived, Form

SYMMETRY_ASSUMED, ONE_SIDE, OUTER_LOST = "symmetry-assumed", "one-side-only", "outer-lost"


class VectorFunction(Frozen):
    f: Expr
    letters: Letters

    def name(self, choices: str) -> Name:
        """Returns the first of these letters that the function does not use."""
        return free_name(None, choices, self.letters.names)

    @property
    def applied(self) -> Expr:
        return self.name("fJL")(self.letters.x)

    @property
    def hessian(self) -> Name:
        return self.name("HK")

    def scope(self, gradient: Expr | None = None) -> Scope:
        """For the judge, row k of the Hessian is the gradient of entry k of the gradient, the true one by default."""
        x, places = self.letters.x, range(TRIAL_LENGTH)
        units = [Matrix(tuple((as_expr(int(i == k)),) for i in places)) for k in places]
        column = Gradient(self.applied) if gradient is None or not gradient.names() else Group(gradient)
        rows = total([unit * transpose(Gradient(Group(transpose(unit) * column), x)) for unit in units])
        return Scope({**self.letters.meanings(), self.name("fJL"): Function((x,), self.f), self.hessian: rows})

    def ask(self, working: Working) -> None:
        letters, question = self.letters, working.question
        question.say("let", f=working.claim(self.applied, self.f))
        sorts: dict[str, list[Name]] = {}
        for name, (rows, columns) in sorted(letters.shapes, key=lambda pair: pair[0] != letters.x):
            matrix = "symmetric" if name in letters.symmetric else "square" if rows == columns else "matrix"
            sorts.setdefault(matrix if columns else "column" if rows else "number", []).append(name)
        for sort, names in sorts.items():
            question.say(f"is-{sort}", names=listing(names), count=len(names))
        if self.f.depends_on(IDENTITY):
            question.say("matrix.identity-is", I=IDENTITY)
        question.say("question", gradient=Gradient(self.applied), H=self.hessian, x=letters.x)

    def explain(self, working: Working, found: Derived, hessian: Expr) -> None:
        steps, claim, x, lead = working.steps, working.claim, self.letters.x, Gradient(self.applied)
        self._state_rules(working, found)
        if found.outer is None:
            self._differentiate(working, found.forms[0], self.applied, lead)
        else:
            names = {form.name: Name(form.name.text) if len(found.forms) == 1 else form.name for form in found.forms}
            outer = found.outer.substitute(names)
            inner = [working.define(names[form.name], form.written) for form in found.forms]
            steps.say("inner", inner=listing(inner), outer=claim(self.applied, outer))
            for form in found.forms:
                self._differentiate(working, form, names[form.name], Gradient(names[form.name], x))
            slopes = {names[form.name]: form.slope.substitute(names) for form in found.forms}
            steps.say("chain")
            steps.show(
                *(claim(Derivative(outer, u, partial=len(names) > 1), slope) for u, slope in slopes.items()),
                claim(lead, total([slope * Gradient(u, x) for u, slope in slopes.items()]), found.gradient),
            )
        matrix = self.name("MN")
        steps.say("hessian", x=x, term=matrix * x, M=matrix)
        if found.outer is not None:
            c, v = self.name("cs"), self.name("zq")
            steps.say("hessian-product", term=c * v, c=c, v=v, x=x, outer=v * transpose(Gradient(c, x)))
        steps.show(claim(self.hessian, hessian))
        if hessian.depends_on(IDENTITY):
            steps.say("matrix.identity-is", I=IDENTITY)
        working.remarks.say(
            "meaning-varies" if hessian.depends_on(x) else "meaning" if hessian.names() else "flat", x=x
        )

    def _state_rules(self, working: Working, found: Derived) -> None:
        used = {rule for form in found.forms for *_, rule in form.rules}
        x, c, m, length = self.letters.x, self.name("cs"), self.name("MN"), as_expr(TRIAL_LENGTH)
        rules: dict[str, tuple[Expr, ...]] = {
            "linear": (self._of(transpose(c) * x), self._of(transpose(x) * c), c),
            "square": (self._of(transpose(x) * x), 2 * x),
            "quadratic": (self._of(transpose(x) * m * x), (m + transpose(m)) * x),
            "symmetric": (self._of(transpose(x) * m * x), 2 * m * x),
        }
        outer, column = working.scope, Shaped(length, as_expr(1))
        for rule in (rule for rule in rules if rule in used):
            working.scope = Scope({x: column, c: column, m: Shaped(length, length, symmetric=rule == "symmetric")})
            working.steps.say(f"rule-{rule}", rule=working.claim(*rules[rule]), c=c, M=m)
        working.steps.close()
        working.scope = outer

    def _differentiate(self, working: Working, form: Form, name: Expr, lead: Expr) -> None:
        steps, claim = working.steps, working.claim
        if form.collected != form.written:
            steps.say("multiply-out" if form.multiplied == form.collected else "multiply-and-collect")
            steps.show(claim(name, form.multiplied, form.collected))
        if [term for term, *_ in form.rules] == [form.written]:
            steps.say("one-term")
            steps.show(claim(lead, Link("=", form.gradient, working.phrase(f"by-{form.rules[0][2]}"))))
            return
        steps.say("each-term", x=self.letters.x)
        for term, gradient, rule in form.rules:
            steps.show(claim(self._of(term), Link("=", gradient, working.phrase(f"by-{rule}"))))
        steps.say("add")
        steps.show(claim(lead, form.gradient))

    def _of(self, term: Expr) -> Expr:
        return Gradient(Group(term), self.letters.x)


def state_values(working: Working, values: Mapping[Name, Value]) -> None:
    """Numbers have a display of their own, so that the matrices can stand side by side."""
    for are_arrays in (True, False):
        if chosen := [name for name, value in values.items() if isinstance(value, Array) == are_arrays]:
            working.question.show(*(working.given(name, values[name]) for name in chosen))
            working.question.close()


def show_value(working: Working, lines: WorkedLines, result: Result) -> None:
    """Works the gradient's terms one at a time, since all their matrices would not fit on a line."""
    assert result.formula
    working.steps.close()
    if len(terms := terms_of(result.formula)) == 1:
        working.steps.say("put-in")
        working.steps.show(lines.chain(result))
        return
    sizes = [term.inner if isinstance(term, Neg) else term for term in terms]
    working.steps.say("put-in-terms")
    working.steps.show(*(working.evaluation(size, size) for size in sizes if size.children))
    values = [working.as_result(compute(size, working.scope.meanings)) for size in sizes]
    signed = [
        Neg(one.operand()) if isinstance(term, Neg) else one.operand() for term, one in zip(terms, values, strict=True)
    ]
    added = [total(signed)] * all(one.is_short for one in values)
    stated = lines.stated(result)
    working.steps.show(working.claim(stated.lead, *added or [result.formula], *stated.links))
