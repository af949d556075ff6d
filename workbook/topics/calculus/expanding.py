"""A polynomial's derivative from first principles, as a student writes it: by multiplying out one term at a time."""

from typing import Any

from workbook.exercise.answer_types import FormulaAnswer, names_of
from workbook.exercise.lines import Found, LinesTo
from workbook.exercise.steps import phrase
from workbook.maths.expr import ZERO, Expr, Limit, Name, Neg, Product, terms_of, total, ungrouped
from workbook.maths.scope import Scope
from workbook.maths.symbolic.simplify import has_decimals, to_sympy
from workbook.topics.calculus.difference_quotient import LAST_LETTER, Quotients, with_h_last
from workbook.topics.calculus.question import Posed

_CROSS_TERMS, _FIRST_TERM_ONLY = EXPANSION_MISTAKES = ("cross-term-lost", "first-term-only")
_STEP = Name("step")


def by_expanding(posed: Posed, h: Name, derivative: Expr) -> LinesTo[Expr]:
    """Yields no lines for a function that is not a polynomial, and returns `derivative` as it is."""
    f, [x] = ungrouped(posed.f), posed.variables
    if not (Quotients(x, h).is_rational(f) and f.depends_on(x) and to_sympy(f).is_polynomial(to_sympy(x))):
        return derivative
    across, step, scope = to_sympy(x), to_sympy(LAST_LETTER), Scope(posed.domain())

    def write(expr: Any) -> Expr:
        return with_h_last(expr, h, decimals=has_decimals(f))

    def line(about: str, lead: Expr, result: Any, **wrong: Any) -> LinesTo[Any]:
        """Yields `lead = result`, and returns what it comes to as SymPy's formula."""
        tree = write(result)
        sent = yield Found(
            _STEP,
            tree,
            lead=lead,
            about=phrase(f"first-principles.about-{about}", h=h),
            wrong={mistake: write(other) for mistake, other in wrong.items()},
            scope=scope,
            type=FormulaAnswer(variables=names_of([x]), expanded=True),
        )
        return to_sympy(sent.substitute({h: LAST_LETTER}))

    whole, moved = to_sympy(f).expand(), []
    if sorted(map(repr, terms_of(write(whole)))) != sorted(map(repr, terms_of(f))):
        yield from line("expand", f, whole)
    for (degree,), factor in whole.as_poly(across).terms():
        power = ((across + step) ** degree).expand()
        if degree > 1:
            power = yield from line("power", (x + h) ** degree, power, **{_CROSS_TERMS: across**degree + step**degree})
        term = (factor * power).expand()
        if degree and factor != 1:
            lead = Neg(write(power)) if factor == -1 else Product((write(factor), write(power)))
            short = (power + (factor - 1) * across**degree).expand()
            term = yield from line("factor", lead, term, **{_FIRST_TERM_ONLY: short})
        moved.append(term)
    after = total([term for one in moved for term in terms_of(write(one))])
    rise = yield from line("rise", after - write(whole), (sum(moved) - whole).expand())
    rest = yield from line("divide", write(rise) / h, (rise / step).expand())
    return write((yield from line("limit", Limit(write(rest), h, ZERO), rest.xreplace({step: step * 0}))))
