"""Writes a tree in the strict calculator syntax of answers.json: `2*x^3`, `log(x, 6)`, `A^T*B`."""

import re

from workbook.maths.expr import Call, Expr, Group, Mark, Name, Neg, Number, Power, Product, Quotient, Series, Tuple
from workbook.maths.notation.printer import Printer, is_atom

_SHORT_EXPONENT = re.compile(r"\^(1|-\d+)$")


class CalculatorPrinter(Printer):
    bare_arguments = False

    def name(self, tree: Name) -> str:
        text = f"\\{'mathbf' if tree.accent == 'bold' else tree.accent}{{{tree.text}}}" if tree.accent else tree.text
        text = self.subscripted(text, tree.sub) if tree.sub else text
        return f"{text}^{{({self.index(tree.upper)})}}" if tree.upper else text

    def subscripted(self, base: str, index: Expr) -> str:
        text = self.index(index)
        return f"{base}_{text}" if isinstance(index, Number | Name) else f"{base}_{{{text}}}"

    def index(self, tree: Expr) -> str:
        """Writes a subscript with no stars, since with them w_{ij} would read back as another name."""
        return ",".join(map(self.write, tree.items if isinstance(tree, Tuple) else (tree,))).replace("*", " ")

    def times(self, mark: Mark, left: Expr, right: Expr) -> str:
        return "⊙" if mark == "⊙" else "*"

    def power(self, base: str, exponent: Expr) -> str:
        size = exponent.inner if isinstance(exponent, Neg) and isinstance(exponent.inner, Number) else exponent
        return f"{base}^{self.wrap(exponent, not (is_atom(size) or isinstance(size, Group)))}"

    def fraction(self, top: str, bottom: str) -> str:
        # x^-2/3 would be refused in a spec, as it can be read in two ways.
        return super().fraction(_SHORT_EXPONENT.sub(r"^(\1)", top) if bottom[0].isdigit() else top, bottom)

    def call(self, tree: Call) -> str:
        if tree.function == "root":
            radicand, degree = tree.arguments
            return self.brackets(self.write(Power(radicand, Quotient(Number("1"), degree))))
        return super().call(tree)

    def series(self, tree: Series, body: str) -> str:
        return tree.operator + self.listed((tree.body, tree.index, tree.first, tree.last))

    def factors(self, product: Product, *, leading: bool = True) -> list[str]:
        # Every product is marked here, so `a*b/c` needs no brackets at its end.
        return super().factors(Product(product.factors, "⊙" if product.mark == "⊙" else "·"), leading=leading)


to_calculator = CalculatorPrinter().write
