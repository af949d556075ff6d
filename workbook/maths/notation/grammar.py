"""How tokens bind: sums, products, powers, indices and brackets. What could be meant in two ways is an error."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

from workbook import limits
from workbook.maths.expr import (
    Apply,
    Call,
    Derivative,
    E,
    Expr,
    Group,
    Mark,
    Name,
    Neg,
    Number,
    Place,
    Power,
    Product,
    Quotient,
    Sum,
    Tuple,
)
from workbook.maths.notation.cursor import Cursor, ParseError
from workbook.maths.notation.leibniz import as_leibniz
from workbook.maths.notation.tokens import END, FUNCTION, NAME, NUMBER, TEXT, Token
from workbook.maths.notation.vocabulary import COMBINING

_SIGNS, _MULTIPLYING, _POSTFIX = {"+", "-"}, {"·", "×", "⊙", "/"}, {"'", "^", "!", "_", "("}
CLOSERS = {"(": ")", "[": "]", r"\{": r"\}"}
# Code writes ŷ as y_hat.
_ACCENT_LABELS = ("hat", "bar", "tilde")
_COMBINED: dict[str, Any] = {mark: name for name, mark in COMBINING.items()}


class Grammar(Cursor, ABC):
    # What reads the construct that each symbol opens.
    readers: ClassVar[Mapping[str, Callable[[Any], Expr]]]

    def __init__(self, tokens: Sequence[Token]) -> None:
        Cursor.__init__(self, tokens)
        self.depth = 0
        # The bar that would close the absolute value or norm being read.
        self.fence = ""

    @abstractmethod
    def function(self) -> Expr: ...

    def sum(self) -> Expr:
        start = self.next.start
        tree = self.signed(self.product) if self.symbol in _SIGNS else self.product()
        if self.symbol not in _SIGNS:
            return tree
        terms = [tree]
        while self.symbol in _SIGNS:
            sign = self.take()
            term = self.signed(self.product)
            terms.append(Neg(term, place=self.since(sign.start)) if sign.text == "-" else term)
        return Sum(tuple(terms), place=self.since(start))

    def signed(self, read: Callable[[], Expr]) -> Expr:
        if self.symbol in _SIGNS and (sign := self.take()).text == "-":
            return Neg(self.nested(self.signed, read), place=self.since(sign.start))
        return read()

    def nested(self, read: Callable[..., Expr], *arguments: object) -> Expr:
        self.depth += 1
        if self.depth > limits.NESTING:
            raise self.error(f"it is nested more than {limits.NESTING} deep")
        tree = read(*arguments)
        self.depth -= 1
        return tree

    def product(self) -> Expr:
        start = self.next.start
        tree = self.run()
        while self.symbol in _MULTIPLYING:
            if self.accept("/"):
                tree = self.divided(tree, start)
                continue
            mark: Mark = "·" if self.symbol == "·" else "×" if self.symbol == "×" else "⊙"
            factors = [tree]
            while self.accept(mark):
                factors.append(self.signed(self.run))
            tree = Product(tuple(factors), mark, place=self.since(start))
        return tree

    def divided(self, top: Expr, start: int) -> Expr:
        bottom = self.signed(self.factor)
        quotient = Quotient(top, bottom, place=self.since(start))
        if operator := as_leibniz(top, bottom):
            return self.differentiated(*operator, start)
        if not self.starts_factor():
            return quotient
        if isinstance(bottom, Name) and bottom.text in ("d", "∂"):
            below = Product((bottom, self.name()))
            if operator := as_leibniz(top, below):
                return self.differentiated(*operator, start)
        elif isinstance(top, Number) and isinstance(bottom, Number) and (self.symbol == "(" or not self.touching):
            return Product((quotient, self.run()), place=self.since(start))
        elif isinstance(bottom, Group) and not self.touching and top == Number("1"):
            # The 1/(σ√(2π)) in front of a density is a factor.
            return Product((quotient, self.run()), place=self.since(start))
        raise self.error("it is not clear how much is under the `/`: add brackets")

    def run(self) -> Expr:
        """Reads factors that stand side by side."""
        start = self.next.start
        factors = [self.factor()]
        while self.starts_factor():
            if self.next.kind is NUMBER and self.previous.kind is NUMBER:
                raise self.error("two numbers have no sign between them")
            factors.append(self.factor())
        return factors[0] if len(factors) == 1 else Product(tuple(factors), place=self.since(start))

    def starts_factor(self) -> bool:
        if symbol := self.symbol:
            return symbol in self.readers and symbol != self.fence and symbol != "…"
        return self.next.kind is not END and self.next.kind is not TEXT

    def factor(self, *, applied: bool = True) -> Expr:
        start = self.next.start
        tree = self.atom()
        while self.symbol in _POSTFIX:
            if self.symbol in "'^" and (primes := self.primes()):
                tree = Derivative(tree, order=primes, place=self.since(start))
            elif self.symbol == "^":
                tree = self.raised(tree, start)
            elif self.accept("!"):
                if self.symbol == "!":
                    raise self.error("a double factorial is not supported")
                tree = Call("factorial", (tree,), place=self.since(start))
            elif self.symbol == "_" and isinstance(tree, Power) and isinstance(tree.base, Name) and not tree.base.sub:
                self.take()
                tree = Power(tree.base.at(self.subscript()), tree.exponent, place=self.since(start))
            elif self.symbol == "(" and applied and (head := _as_head(tree)):
                tree = Apply(head[0], self.arguments(), head[1], place=self.since(start))
            else:
                break
        return tree

    def primes(self) -> int:
        """Reads ′′, `^\\prime` or `^{\\prime\\prime}`, and returns how many."""
        start, count = self.index, 0
        braced = self.accept("^") and self.accept("{")
        while self.accept("'"):
            count += 1
        if count and (not braced or self.accept("}")):
            return count
        self.move_to(start)
        return 0

    def raised(self, base: Expr, start: int) -> Expr:
        self.expect("^")
        braced = self.symbol == "{"
        exponent = self.exponent()
        if braced and isinstance(base, Name) and isinstance(exponent, Group) and base.upper is None:
            return Name(base.text, base.sub, exponent.inner, base.accent, place=self.since(start))
        unclear = not braced and self.previous.kind is NUMBER and self.touching and self.next.kind is NAME
        if unclear and base == E:
            raise self.error("it is not clear how much is in the exponent: add brackets")
        return Power(base, exponent, place=self.since(start))

    def exponent(self) -> Expr:
        return self.nested(lambda: self.braced() if self.symbol == "{" else self.signed(self.tower))

    def tower(self) -> Expr:
        start = self.next.start
        tree = self.atom()
        return Power(tree, self.exponent(), place=self.since(start)) if self.accept("^") else tree

    def atom(self) -> Expr:
        token, text = self.next, self.next.text
        if token.kind is NUMBER:
            if ("e" in text or len(text) > limits.NUMBER_DIGITS) and _is_too_long(text):
                raise self.error(f"the number has more than {limits.NUMBER_DIGITS} digits")
            self.move_to(self.index + 1)
            return Number(text, place=Place((token.start, token.end)))
        if token.kind is NAME:
            return self.name()
        if self.symbol in self.readers:
            return self.nested(self.readers[text], self)
        if token.kind is FUNCTION:
            return self.function()
        if token.kind is END:
            raise self.error("the formula ends too soon")
        raise self.error(f"`{text}` is not known" if text.startswith("\\") else f"`{text}` is not expected here")

    def name(self) -> Name:
        token = self.take()
        if token.kind is not NAME:
            raise ParseError("a variable is expected here", token.start)
        accent: Any = _COMBINED[self.take().text] if self.symbol in _COMBINED else ""
        sub: Expr | None = None
        if self.symbol == "_":
            self.take()
            sub = self.subscript()
            if isinstance(sub, Name) and sub.text in _ACCENT_LABELS and not accent:
                accent, sub = sub.text, self.subscript() if self.accept("_") else None
        elif self.next.kind is NUMBER and self.takes_bare_index(token):
            sub = self.atom()
        return Name(token.text, sub, None, accent, place=self.since(token.start))

    def bare_name(self) -> Name:
        """Takes the next token as a whole name, so that what follows is no index of it."""
        token = self.take()
        return Name(token.text, place=Place(token.span))

    def takes_bare_index(self, name: Token) -> bool:
        """Whether the number ahead is an index, as in the x1 of calculator text. `\\pi2` and `2^x3` are not that."""
        is_command = name.end - name.start > len(name.text)
        in_script = self.tokens[self.index - 2].text in ("^", "_")
        return self.touching and self.next.text.isdigit() and not is_command and not in_script

    def subscript(self) -> Expr:
        if self.accept("{"):
            start = self.next.start
            items = [self.nested(self.label)]
            while self.accept(","):
                items.append(self.nested(self.label))
            self.expect("}")
            return items[0] if len(items) == 1 else Tuple(tuple(items), place=self.since(start))
        if self.next.kind in (NAME, TEXT, FUNCTION):
            return self.bare_name()
        return self.nested(self.atom)

    def label(self) -> Expr:
        """Reads an index, or a word such as the `max` of x_{max}."""
        if self.next.kind in (TEXT, FUNCTION) and self.peek().text in ("}", ","):
            return self.bare_name()
        return self.sum()

    def enclosed(self, closer: str) -> tuple[Expr, ...]:
        """Reads items up to `closer`, once the opening bracket is taken."""
        outer, self.fence = self.fence, closer
        items = [self.sum()]
        while self.accept(","):
            items.append(self.sum())
        self.expect(closer)
        self.fence = outer
        return tuple(items)

    def single(self, closer: str) -> Expr:
        items = self.enclosed(closer)
        if len(items) > 1:
            raise ParseError("`,` is not expected here", items[0].span[1])
        return items[0]

    def braced(self) -> Expr:
        self.expect("{")
        return self.single("}")

    def argument(self) -> Expr:
        """Reads the argument of a TeX command: a group, or one character."""
        if self.next.kind is NUMBER:
            self.split_first_digit()
        return self.bare_name() if self.next.kind is NAME else self.atom()

    def arguments(self) -> tuple[Expr, ...]:
        closer = CLOSERS[self.take().text]
        return self.nested(lambda: Tuple(self.enclosed(closer))).children

    def differentiated(self, body: Expr | None, variables: list[tuple[Name, int]], partial: bool, start: int) -> Expr:
        if isinstance(body, Name) and self.symbol == "(" and self.lists_several():
            body = Apply(body, self.arguments(), place=self.since(body.span[0]))
        tree = body or self.operand()
        for variable, order in reversed(variables):
            tree = Derivative(tree, variable, order, partial, place=self.since(start))
        return tree

    def lists_several(self) -> bool:
        """Whether the bracket ahead holds a point, as in ∂f/∂x (1, 3), and not a factor."""
        start = self.index
        several = len(self.arguments()) > 1
        self.move_to(start)
        return several

    def operand(self) -> Expr:
        """Reads what d/dx or ∇ acts on: a bracket alone, or else the run of factors."""
        return self.factor() if self.next.text in CLOSERS else self.run()


def _is_too_long(number: str) -> bool:
    mantissa, _, exponent = number.partition("e")
    return max(len(mantissa), abs(int(exponent[:9] or 0))) > limits.NUMBER_DIGITS


def _as_head(tree: Expr) -> tuple[Name, int] | None:
    """Returns the name and primes of what could be a function before a bracket."""
    match tree:
        case Name(text) if text != "∂":
            return tree, 0
        case Derivative(Name() as name, None, order):
            return name, order
    return None
