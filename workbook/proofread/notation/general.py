"""Notation that books on any subject use."""

import unicodedata

from workbook.maths.expr import Apply, E, Expr, Name, Neg, Number, Power
from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import NAME
from workbook.maths.notation.vocabulary import GREEK

_ALPHABETS = {r"\mathbb": "DOUBLE-STRUCK", r"\mathscr": "SCRIPT", r"\mathfrak": "BOLD FRAKTUR"}
_FUNCTION_LETTERS = ("g", "h", "F", "G", "H", "phi", "psi", "sigma")
_UNKNOWNS = ("x", "t", "theta", "pi", "e")
_MINUS_ONE = Neg(Number("1"))
_STARS = ("·", r"\star")
# The method that reads the construct which each symbol opens.
READERS: dict[str, str] = dict.fromkeys(_ALPHABETS, "in_alphabet") | {"{": "group"}


class Notation(Parser):
    def in_alphabet(self) -> Expr:
        """Reads ℝ as a name that is not R."""
        token = self.take()
        letter = self.argument()
        if not isinstance(letter, Name) or not (len(letter.text) == 1 and "A" <= letter.text <= "Z"):
            raise self.error(f"`{token.text}` is read only on a capital letter")
        style = _ALPHABETS[token.text]
        try:
            text = unicodedata.lookup(f"MATHEMATICAL {style} CAPITAL {letter.text}")
        except KeyError:  # The commonest were in Unicode before the others.
            text = unicodedata.lookup(f"{style} CAPITAL {letter.text}")
        name = self.indexed(Name(text, letter.sub), token.start)
        if self.symbol in ("[", r"\{"):
            raise self.error(f"`{text}` acts on the bracket after it")
        return name

    def indexed(self, name: Name, start: int) -> Name:
        sub = self.subscript() if name.sub is None and self.accept("_") else name.sub
        return Name(name.text, sub, name.upper, name.accent, place=self.since(start))

    def group(self) -> Expr:
        """Reads braces that are no command's argument, as in `{x}_1`."""
        start, is_script = self.next.start, self.previous.text in ("_", "^")
        tree = self.braced()
        return self.indexed(tree, start) if self.symbol == "_" and isinstance(tree, Name) and not is_script else tree

    def accented(self) -> Expr:
        """Reads the zero vector as 0, and letters under one accent, as in the segment AB, as one name."""
        start, command = self.index, self.take()
        braced = self.accept("{")
        if command.text == r"\vec" and self.next.text == "0" and (not braced or self.peek().text == "}"):
            self.move_to(self.index + 1 + braced)
            return Number("0", place=self.since(command.start))
        letters = []
        while braced and self.next.kind is NAME and len(self.next.text) == 1:
            letters.append(self.take().text)
        if len(letters) > 1 and command.text in (r"\vec", r"\bar") and self.accept("}"):
            return self.indexed(
                Name("".join(letters), accent="vec" if command.text == r"\vec" else "bar"), command.start
            )
        self.move_to(start)
        return super().accented()

    def bare_argument(self) -> Expr:
        """Reads ln f(x) as the logarithm of f(x). The bracket of sin x (1 + x) is a factor."""
        start, letter = self.index, self.next
        if letter.kind is NAME and letter.text not in _UNKNOWNS and "(" in (self.peek().text, self.peek(3).text):
            tree = self.factor()
            if isinstance(tree, Apply) and (letter.text in "fgFGLPp" or isinstance(tree.arguments[0], Name)):
                return tree
            self.move_to(start)
        return super().bare_argument()

    def raised(self, base: Expr, start: int) -> Expr:
        """Reads x* as a name of its own, and refuses an inverse function, which is no reciprocal."""
        braced = self.peek().text == "{"
        if isinstance(base, Name) and self.peek(1 + braced).text in _STARS and (not braced or self.peek(3).text == "}"):
            self.move_to(self.index + 2 + 2 * braced)
            return self.indexed(Name(f"{GREEK.get(base.text, base.text)}*", base.sub, base.upper, base.accent), start)
        tree = super().raised(base, start)
        if isinstance(tree, Name):
            return self.indexed(tree, start)
        if isinstance(base, Name) and isinstance(tree, Power) and tree.exponent == _MINUS_ONE:
            takes_one = self.symbol == "(" and self.peek(2).text == ")"
            is_called = self.symbol == "(" or (self.symbol == ")" and self.peek().text == "'")
            if base.text == "f" or (base.text in _FUNCTION_LETTERS and is_called) or (takes_one and base != E):
                raise self.error("an inverse function is not checked")
        return tree
