"""Writes a tree on one line of Unicode, for terminals and messages: `3x² − sin(2x)`."""

import unicodedata

from workbook.maths.expr import Call, Expr, Group, Limit, Mark, Name, Number, Power, Series, Tuple
from workbook.maths.notation.printer import Printer, is_atom, is_word
from workbook.maths.notation.vocabulary import COMBINING, GREEK, SUBSCRIPTS, SUPERSCRIPTS

_RAISED = {plain: mark for mark, plain in SUPERSCRIPTS.items()} | {"−": "⁻", " ": ""}
_LOWERED = {plain: mark for mark, plain in SUBSCRIPTS.items()} | {"−": "₋", " ": ""}
_FENCES = {"abs": "||", "norm": "‖‖", "floor": "⌊⌋", "ceil": "⌈⌉"}


class PlainPrinter(Printer):
    minus = "−"

    def name(self, tree: Name) -> str:
        letter = "∞" if tree.text == "inf" else GREEK.get(tree.text, tree.text)
        text = unicodedata.normalize("NFC", letter + COMBINING.get(tree.accent, ""))
        text = self.subscripted(text, tree.sub) if tree.sub else text
        return self.power(text, Group(tree.upper), index=True) if tree.upper else text

    def subscripted(self, base: str, index: Expr) -> str:
        text = ",".join(map(self.write, index.items)) if isinstance(index, Tuple) else self.write(index)
        if set(text) <= _LOWERED.keys():
            return base + "".join(_LOWERED[character] for character in text)
        return f"{base}_{text}" if len(text) == 1 else f"{base}_{{{text}}}"

    def power(self, base: str, exponent: Expr, *, index: bool = False) -> str:
        while isinstance(exponent, Group) and not index:
            exponent = exponent.inner
        text = self.write(exponent)
        if set(text) <= _RAISED.keys():
            return base + "".join(_RAISED[character] for character in text)
        return f"{base}^{self.wrap(exponent, not (is_atom(exponent) or isinstance(exponent, Group)))}"

    def times(self, mark: Mark, left: Expr, right: Expr) -> str:
        if mark:
            return f" {mark} "
        start = right.base if isinstance(right, Power) else right
        spelled = isinstance(start, Call | Limit | Series) or any(map(is_word, (left, start)))
        return "" if isinstance(left, Number | Group) and not spelled else " "

    def call(self, tree: Call) -> str:
        first, *rest = tree.arguments
        if tree.function == "sqrt":
            return "√" + self.wrap(first, not is_atom(first))
        if tree.function == "root":
            return self.write(first ** (1 / rest[0]))
        if tree.function == "factorial":
            return self.factorial(first)
        if fences := _FENCES.get(tree.function):
            text = fences[0] + self.write(first) + fences[1]
            return self.subscripted(text, rest[0]) if rest else text
        return super().call(tree)

    def ends_bare(self, tree: Expr) -> bool:
        return super().ends_bare(tree) or (isinstance(tree, Call) and tree.function == "sqrt")

    def primes(self, count: int) -> str:
        return "″" if count == 2 else "′" * count


to_plain = PlainPrinter().write
