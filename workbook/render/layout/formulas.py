"""Writes trees and chains as LaTeX for a page: along a line, or in pieces that each fit a width."""

import re

from workbook.exercise.steps import Chain
from workbook.maths.expr import Call, Expr, Group, Matrix, Neg, Power, Product, Quotient, Sum, Tuple, terms_of
from workbook.maths.notation.latex import RELATIONS, LatexPrinter, to_latex
from workbook.maths.notation.vocabulary import OPERATOR_LIKE
from workbook.render.layout.widths import latex_width

# Where a row may end. A row that starts between two factors needs a multiplication sign.
_BREAK, _FACTOR_BREAK = "\n", "\r"
_BRACES_AND_BREAKS = re.compile(r"[{}\n\r]")
_BRACES_AND_FRACTIONS = re.compile(r"[{}]|\\frac|\\begin|\\end")
# A fraction reads better a little smaller than with a slash.
_FRACTION_SLACK = 1.25
_NODES_IN_A_SMALL_FRACTION = 4


def shown(formula: Expr | Chain) -> Chain:
    """Returns the part of a formula that is printed, as a chain."""
    if not isinstance(formula, Chain):
        return Chain(formula, ())
    return Chain(formula.sides[-1], ()) if formula.bare else formula


def inline_latex(formula: Expr | Chain, large: bool = False) -> str:
    chain = shown(formula)
    latex, last = to_latex(chain.lead), chain.lead
    for link in chain.links:
        latex, last = f"{latex} {RELATIONS[link.relation]} {to_latex(link.side)}", link.side
    return _with_large_fractions(latex) if r"\frac" in latex and (large or _is_big_fraction(last)) else latex


def break_into_rows(tree: Expr, room: float) -> list[str]:
    """Returns the tree as rows no wider than `room`, as far as it has places to break."""
    whole = to_latex(tree)
    if latex_width(whole) <= room:
        return [whole]
    marked = _outer_breaks_only(_BreakingPrinter(tree, room).write(tree))
    first, *rest = re.split(f"([{_BREAK}{_FACTOR_BREAK}])", marked)
    rows, used = [first], latex_width(first)
    for mark, piece in zip(rest[::2], rest[1::2], strict=True):
        if used + latex_width("x" + piece) <= room:
            rows[-1] += piece if mark == _FACTOR_BREAK else f" {piece}"
        else:
            needs_sign = mark == _FACTOR_BREAK and not piece.lstrip().startswith((r"\cdot", r"\times"))
            rows.append(r"\cdot " * needs_sign + piece.strip())
            used = 0.75 * needs_sign
        used += latex_width("x" + piece) - latex_width("x")
    return rows


class _BreakingPrinter(LatexPrinter):
    """Marks the places to break, in only those parts of a tree that are too wide to keep whole."""

    def __init__(self, root: Expr, room: float) -> None:
        # Leaves space for the sign and brackets that come with a part.
        self.room = room - 2.5
        self.terms_of_root = [term.inner if isinstance(term, Neg) else term for term in terms_of(root)]

    def write(self, tree: Expr) -> str:
        whole = to_latex(tree)
        if (width := latex_width(whole)) <= self.room:
            return whole
        match tree:
            case Sum(terms):
                return _BREAK.join(self.terms(terms))
            case Product():
                return _FACTOR_BREAK.join(self.factors(tree))
            case Quotient(top, bottom) if width > _FRACTION_SLACK * self.room:
                slashed = f"{self.write(Group(top))}{_BREAK}/ {self.wrap(bottom, bool(bottom.children))}"
                return slashed if any(tree is term for term in self.terms_of_root) else self.brackets(slashed)
            case Power(Quotient()) | Quotient() | Matrix():
                return whole
            case Call(function) if function not in OPERATOR_LIKE:
                return whole
            case Tuple(items):
                return self.brackets(f",{_BREAK}".join(map(self.write, items)))
        return super().write(tree)

    def brackets(self, inner: str) -> str:
        # \left and \right must be on one row.
        if _BREAK in inner or _FACTOR_BREAK in inner:
            return rf"\Bigl({inner}\Bigr)"
        return super().brackets(inner)


def _outer_breaks_only(latex: str) -> str:
    depth = 0

    def kept(match: re.Match[str]) -> str:
        nonlocal depth
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        return " " if depth and match[0].isspace() else match[0]

    return _BRACES_AND_BREAKS.sub(kept, latex)


def _with_large_fractions(latex: str) -> str:
    depth = 0

    def enlarged(match: re.Match[str]) -> str:
        nonlocal depth
        depth += {"{": 1, "}": -1, r"\begin": 1, r"\end": -1}.get(match[0], 0)
        return r"\dfrac" if match[0] == r"\frac" and not depth else match[0]

    return _BRACES_AND_FRACTIONS.sub(enlarged, latex)


def _is_big_fraction(tree: Expr) -> bool:
    return isinstance(tree, Quotient) and sum(1 for _ in tree.walk()) > _NODES_IN_A_SMALL_FRACTION
