"""The second reading of notation that can be meant in two ways. A line that is right under either is no slip."""

from workbook.frozen import replace
from workbook.maths.expr import Call, Derivative, E, Expr, Group, Name, Number, Power, Product, Quotient, Series, Sum
from workbook.maths.notation.vocabulary import TRIGONOMETRIC
from workbook.proofread.lazy_regex import lazy

_FORMULA_END = lazy(r"\s*(?:\$|\\[)\]]|\\end)")
_TIMES_E = lazy(r"(\d+)e([-+])(\d+)")


def read_otherwise(tree: Expr, text: str) -> Expr:
    """Returns the other meaning of the node at the top of `tree`, or the tree itself if it has only one."""
    start, end = tree.span
    match tree:
        case Power(base, Number(digits) as exponent) if digits[1:].isdigit() and text[exponent.span[0] - 1] == "^":
            # TeX raises one digit only, so 3^22 is printed as 3² 2.
            return Power(base, Number(digits[0])) * Number(digits[1:])
        case Call(name, (Product((Name() as first, *rest), ""),)) if text[end - 1] != ")" and name != "sqrt":
            # Without brackets, sin θ r may be r sin θ.
            return Product((Call(name, (first,)), *rest))
        case Product((Call(name, (Number() as first,)) as call, second, *rest)) if (
            name in TRIGONOMETRIC and text[call.span[1] - 1] != ")"
        ):
            # And cos 2(2x) may be cos 4x.
            return Product((Call(name, (first * second,)), *rest))
        case Sum((Series(operator="sum") as series, *rest)) if not isinstance(series.body, Group):
            # Without brackets, the sum of 4k − 1 may take in the 1.
            return replace(series, body=Sum((series.body, *rest)))
        case Power(Product((*first, last), ""), exponent):
            # Braces are not printed, so {AB}^T is A Bᵀ on the page.
            return Product((*first, last**exponent))
        case Product((Quotient(top, bottom) as first, Power(Number("10")) as scale)) if "/" in text[slice(*first.span)]:
            return top / (bottom * scale)
        case Product((Derivative(Group() as first, Name() as letter, order, partial), *rest), ""):
            # In d/dx (x)(x²) the derivative may be of both brackets.
            return Derivative(Product((first, *rest)), letter, order, partial)
        case Number(digits) if found := _TIMES_E.fullmatch(digits):
            multiple, term = Number(found[1]) * E, Number(found[3])
            return multiple + term if found[2] == "+" else multiple - term
        case Number(digits) if (
            digits.isdigit() and text.startswith("!", end) and start < end and text[start - 1] != "^"
        ):
            # A sentence may end in a factorial.
            return Call("factorial", (tree,))
        case Call("factorial", (Product((*first, last), ""),)):
            return Product((*first, Call("factorial", (last,))))
        case Call("factorial", (last,)) if _FORMULA_END.match(text, end):
            return last
    return tree
