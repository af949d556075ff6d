"""Reads headings and recurrences so that x, xᵢ and x⁽ⁱ⁾ are one name, and x_{k+1} is that name a row on."""

from collections.abc import Callable

from workbook.maths.expr import Apply, Expr, Name, Neg, Number, Sum, ungrouped
from workbook.maths.notation.formula import as_products
from workbook.maths.notation.tokens import NAME, Token, tokenize
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.notation.statistics import Quantity
from workbook.proofread.statements import Side

INDICES = frozenset(map(Name, "ijknt"))
_OF_A_VALUE = lazy(r"[Pp]\(([A-Z]=)?[A-Za-z](?:_\w)?\)")
_ONE = Number("1")


class Shifted(Expr, eq=False):
    """`base`, this many rows on, provided that `index` grows by `step` from row to row."""

    base: Expr
    rows: int
    index: Name
    step: Expr = _ONE

    # The same cell is meant whichever letter counts the rows.
    def __eq__(self, other: object) -> bool:
        return type(other) is Shifted and (self.base, self.rows) == (other.base, other.rows)

    def __hash__(self) -> int:
        return hash((self.base, self.rows))


def unshifted(tree: Expr) -> tuple[Expr, int]:
    return (tree.base, tree.rows) if isinstance(tree, Shifted) else (tree, 0)


def parsed(tokens: list[Token]) -> Expr | None:
    side = Side(simplified(tokens))
    return side.tree if tokens and not side.units else None


def simplified(tokens: list[Token]) -> list[Token]:
    """Reads Δt as one name, and P(X = x) as P(x)."""
    joined: list[Token] = []
    for token in tokens:
        if joined and joined[-1].text == "Delta" and token.kind is NAME:
            joined[-1] = Token(NAME, f"Δ{token.text}", joined[-1].start, token.end)
        elif isinstance(name := token.text, Quantity) and (found := _OF_A_VALUE.fullmatch(name)):
            first, last = (new.at(*token.span) for new in tokenize("()"))
            joined += [Token(NAME, name[0], *token.span), first, *name.inside[2 * bool(found[1]) :], last]
        else:
            joined.append(token)
    return joined


def by_row(tree: Expr, is_function: Callable[[Name], bool], has_formula: Callable[[Name], bool]) -> Expr:
    """Turns indices into rows. A function at t + Δt is in the next row, unless it `has_formula`."""

    def rewrite(node: Expr) -> Expr:
        match node:
            case Name(text, sub, upper, accent):
                for index, bare in ((upper, Name(text, sub, None, accent)), (sub, Name(text, None, upper, accent))):
                    if index in INDICES:
                        return bare
                    if (moved := _moved(bare, index)) and moved.index in INDICES and moved.step == _ONE:
                        return moved
            case Apply(function, (argument,), 0) if not has_formula(function):
                if isinstance(argument, Sum) and (moved := _moved(function(argument.terms[0]), argument)):
                    return moved
        return node.map(rewrite)

    return rewrite(ungrouped(as_products(tree, is_function)))


def _moved(base: Expr, index: Expr | None) -> Shifted | None:
    match index:
        case Sum((Name() as name, term)):
            sign, step = (-1, term.inner) if isinstance(term, Neg) else (1, term)
            if step in (Number("2"), Number("3")) and name in INDICES - {Name("t")} and isinstance(step, Number):
                return Shifted(base, sign * int(step.digits), name)
            return Shifted(base, sign, name, step)
    return None
