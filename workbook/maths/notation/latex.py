"""Writes a tree as LaTeX that pdflatex, GitHub and math-core all set alike."""

import re
from functools import lru_cache

from workbook.maths.expr import Call, Expr, Group, Limit, Mark, Matrix, Name, Number, Power, Quotient, Series, Tuple
from workbook.maths.notation.printer import Printer, is_atom, is_word
from workbook.maths.notation.vocabulary import GREEK, OPERATOR_LIKE, WORD_FUNCTIONS

RELATIONS = {
    "=": "=",
    "≈": r"\approx",
    "≠": r"\neq",
    "<": "<",
    "≤": r"\leq",
    ">": ">",
    "≥": r"\geq",
    "←": r"\leftarrow",
}

_BUILT_IN = {"sin", "cos", "tan", "cot", "sec", "csc", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "coth"}
_BUILT_IN |= {"ln", "lg", "log", "exp", "det", "max", "min"}
_ACCENTS = {"hat": "hat", "bar": "bar", "tilde": "tilde", "vec": "vec", "bold": "mathbf", "cal": "mathcal"}
_FENCES = {
    "abs": (r"\lvert", r"\rvert"),
    "norm": (r"\lVert", r"\rVert"),
    "floor": (r"\lfloor", r"\rfloor"),
    "ceil": (r"\lceil", r"\rceil"),
}
_TALL = re.compile(r"\\(?:frac|lim|sum|prod|begin|binom)")


class LatexPrinter(Printer):
    stacks_fractions = True

    def number(self, tree: Number) -> str:
        mantissa, _, exponent = tree.digits.partition("e")
        return rf"{mantissa} \times 10^{{{int(exponent)}}}" if exponent else mantissa

    def name(self, tree: Name) -> str:
        text = tree.text
        if text in GREEK or text == "inf":
            text = r"\infty" if text == "inf" else f"\\{text}"
        elif not text.isascii() and text.isalpha():
            # Only text is set in a font that has Chinese. Alone, it would be read back as prose.
            text = rf"\mathrm{{\text{{{text}}}}}"
        elif len(text) > 1:
            text = rf"\mathrm{{{text}}}"
        if tree.accent:
            command = "boldsymbol" if tree.accent == "bold" and tree.text in GREEK else _ACCENTS[tree.accent]
            text = f"\\{command}{{{text}}}"
        text = self.subscripted(text, tree.sub) if tree.sub else text
        return f"{text}^{{({self.write(tree.upper)})}}" if tree.upper else text

    def subscripted(self, base: str, index: Expr) -> str:
        return f"{base}_{_script(', '.join(map(self.write, _indices(index))))}"

    def power(self, base: str, exponent: Expr) -> str:
        while isinstance(exponent, Group):
            exponent = exponent.inner
        match exponent:
            case Quotient(top, bottom) if is_atom(top) and is_atom(bottom):
                return f"{base}^{{{self.write(top)}/{self.write(bottom)}}}"
        return f"{base}^{_script(self.write(exponent))}"

    def times(self, mark: Mark, left: Expr, right: Expr) -> str:
        if mark in ("×", "⊙"):
            return r" \times " if mark == "×" else r" \odot "
        # TeX would run a word and its neighbour together, and after a number it would pass for a unit.
        if mark or any(is_word(side.base if isinstance(side, Power) else side) for side in (left, right)):
            return r" \cdot "
        if isinstance(left, Name) and isinstance(right, Call) and right.function in OPERATOR_LIKE - _BUILT_IN:
            return r" \cdot "
        if isinstance(right, Call) and right.function in WORD_FUNCTIONS:
            return r" \cdot "
        closes_up = isinstance(left, Number | Group) and isinstance(right, Group)
        # `2e-3` would be read as a number.
        is_letter = isinstance(letter := (right.children or (right,))[0], Name) and letter.text not in ("e", "E")
        return "" if closes_up or (isinstance(left, Number) and is_letter and not isinstance(right, Call)) else " "

    def brackets(self, inner: str) -> str:
        return rf"\left({inner}\right)" if _TALL.search(inner) else f"({inner})"

    def fraction(self, top: str, bottom: str) -> str:
        return rf"\frac{{{top}}}{{{bottom}}}"

    def function(self, name: str) -> str:
        return f"\\{name}" if name in _BUILT_IN else rf"\mathrm{{{name}}}"

    def is_bare(self, tree: Call) -> bool:
        if tree.function == "det" and isinstance(tree.arguments[0], Matrix):
            return True
        # TeX puts no space after a name that it does not know, and a word after sin² would pass for a unit.
        return tree.function in _BUILT_IN and not is_word(tree.arguments[0]) and super().is_bare(tree)

    def call(self, tree: Call) -> str:
        first, *rest = tree.arguments
        match tree.function:
            case "sqrt":
                return rf"\sqrt{{{self.write(first)}}}"
            case "root":
                return rf"\sqrt[{self.write(rest[0])}]{{{self.write(first)}}}"
            case "binom":
                return rf"\binom{{{self.write(first)}}}{{{self.write(rest[0])}}}"
            case "factorial":
                return self.factorial(first)
            case fence if fence in _FENCES:
                (opener, closer), inner = _FENCES[fence], self.write(first)
                grows = _TALL.search(inner)
                text = rf"\left{opener} {inner} \right{closer}" if grows else f"{opener} {inner} {closer}"
                return self.subscripted(text, rest[0]) if rest else text
        if isinstance(first, Matrix) and not (rest or first.bar or self.is_bare(tree)):
            # The function's brackets serve as the matrix's too.
            cells = rf"\begin{{matrix}} {self._cells(first.rows)} \end{{matrix}}"
            return self.function(tree.function) + self.brackets(cells)
        return super().call(tree)

    def differential(self, partial: bool) -> str:
        return r"\partial " if partial else "d"

    def nabla(self, variable: Name | None) -> str:
        return (self.subscripted(r"\nabla", variable) if variable else r"\nabla") + " "

    def series(self, tree: Series, body: str) -> str:
        bounds = f"_{{{self.name(tree.index)}={self.write(tree.first)}}}^{{{self.write(tree.last)}}}"
        return f"\\{tree.operator}{bounds} {body}"

    def limit(self, tree: Limit, body: str) -> str:
        return rf"\lim_{{{self.name(tree.variable)} \to {self.write(tree.target)}}} {body}"

    def matrix(self, rows: tuple[tuple[Expr, ...], ...], bar: int) -> str:
        body = self._cells(rows)
        if bar:
            return rf"\left(\begin{{array}}{{{'c' * bar}|{'c' * (len(rows[0]) - bar)}}} {body} \end{{array}}\right)"
        return rf"\begin{{pmatrix}} {body} \end{{pmatrix}}"

    def _cells(self, rows: tuple[tuple[Expr, ...], ...]) -> str:
        return r" \\ ".join(" & ".join(map(self.write, row)) for row in rows)

    def emphasis(self, inner: str) -> str:
        return rf"\mathbf{{{inner}}}"

    def dots(self) -> str:
        return r"\dots"


def _script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


def _indices(index: Expr) -> tuple[Expr, ...]:
    return index.items if isinstance(index, Tuple) else (index,)


@lru_cache(maxsize=1 << 12)
def to_latex(tree: Expr) -> str:
    """Writes a tree as LaTeX. Each part is remembered, since a paper repeats them, and so do its variants."""
    return LatexPrinter.write(_PRINTER, tree)


class _Remembering(LatexPrinter):
    write = staticmethod(to_latex)


_PRINTER = _Remembering()
