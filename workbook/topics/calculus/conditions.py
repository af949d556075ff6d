"""What must hold of a formula's letters for it to have a value, and how a question writes a range."""

from workbook.exercise.steps import Chain, Link, Relation, Role
from workbook.exercise.working import Working
from workbook.maths.expr import Call, Expr, Name, Neg, Power, Product, Quotient, as_expr, variables_of
from workbook.maths.polynomials import exact_value


def conditions(working: Working, *formulas: Expr) -> list[Chain]:
    found: dict[Expr, Relation] = {}

    def not_zero(tree: Expr) -> None:
        if isinstance(tree, Product | Neg | Power) or (
            isinstance(tree, Call) and tree.function in ("sqrt", "root", "abs")
        ):
            for part in tree.factors if isinstance(tree, Product) else tree.children[:1]:
                not_zero(part)
        else:
            found.setdefault(tree, "≠")

    for node in (node for formula in formulas for node in formula.walk()):
        match node:
            case Quotient(_, bottom):
                not_zero(bottom)
            case Call("ln" | "lg" | "log" | "sqrt", (inner, *_)):
                found[inner] = ">"
            case Power(base, exponent) if (power := exact_value(exponent)) is None or power.denominator % 2 == 0:
                found[base] = ">"
    return [working.notation(tree, sign, as_expr(0)) for tree, sign in found.items() if variables_of(tree)]


def between(low: Expr | None, x: Name, high: Expr | None) -> Chain:
    """Returns 0 < x < 3, x < 0 or x > 3."""
    if low and high:
        return Chain(low, (Link("<", x), Link("<", high)), role=Role.DEFINITION)
    end = low or high
    assert end
    return Chain(x, (Link(">" if low else "<", end),), role=Role.DEFINITION)
