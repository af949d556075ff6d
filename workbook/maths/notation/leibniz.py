"""Recognises a fraction that is a derivative, such as dy/dx or ∂²f/∂x∂y."""

from workbook.maths.expr import Apply, Expr, Group, Name, Number, Power, Product, point

_SIGNS = (Name("d"), Name("∂"))


def as_leibniz(top: Expr, bottom: Expr) -> tuple[Expr | None, list[tuple[Name, int]], bool] | None:
    """Returns the body (None for a bare d/dx), each variable with its order, and whether it is partial."""
    if not isinstance(bottom, Product) or (sign := bottom.factors[0]) not in _SIGNS:
        return None
    signs, powers = bottom.factors[::2], [_with_order(factor) for factor in bottom.factors[1::2]]
    variables = [(name, order) for name, order in powers if isinstance(name, Name)]
    if set(signs) != {sign} or len(variables) != len(signs):
        return None
    first, *rest = top.factors if isinstance(top, Product) else (top,)
    if isinstance(first, Apply) and first.function == sign:
        rest = [Group(point(first.arguments), place=first.place), *rest]
        first = sign
    if _with_order(first) != (sign, sum(order for _, order in variables)):
        return None
    body = None if not rest else rest[0] if len(rest) == 1 else Product(tuple(rest), place=top.place)
    return body, variables, sign == _SIGNS[1]


def _with_order(factor: Expr) -> tuple[Expr, int]:
    match factor:
        case Power(base, Number(digits)) if digits.isdigit():
            return base, int(digits)
    return factor, 1
