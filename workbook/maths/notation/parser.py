"""Reads tokens as a tree: the grammar, with functions, fractions, series and matrices."""

from collections.abc import Sequence
from typing import Any, Literal

from workbook import limits
from workbook.maths.expr import (
    Call,
    Dots,
    Expr,
    Gradient,
    Group,
    Limit,
    Matrix,
    Name,
    Neg,
    Number,
    Place,
    Power,
    Product,
    Quotient,
    Series,
    Tuple,
)
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.grammar import CLOSERS, Grammar
from workbook.maths.notation.leibniz import as_leibniz
from workbook.maths.notation.tokens import END, NAME, NUMBER, Token, tokenize
from workbook.maths.notation.vocabulary import COMBINING, FUNCTIONS, HYPERBOLIC, INVERSES, TRIGONOMETRIC

# Unlike a plain bar, `\lvert` opens a new pair even within another.
_FENCES = {"|": ("|", "abs"), r"\lvert": ("|", "abs"), "‖": ("‖", "norm"), "⌊": ("⌋", "floor"), "⌈": ("⌉", "ceil")}
_ACCENTS: dict[str, Any] = {rf"\{name}": name for name in COMBINING} | {r"\mathbf": "bold", r"\mathcal": "cal"}
_MATRICES = ("matrix", "pmatrix", "bmatrix", "Bmatrix", "vmatrix", "smallmatrix", "array")
# A run such as a/b/c/… needs no brackets, but still makes a tall tree.
_TALLEST = 3 * limits.NESTING
_MINUS_ONE = Neg(Number("1"))


def parse(text: str, words: frozenset[str] = frozenset()) -> Expr:
    return parse_tokens(tokenize(text, words=words))


def parse_tokens(tokens: Sequence[Token], dialect: type["Parser"] | None = None) -> Expr:
    """Reads one side of a relation. A `dialect` knows more notation than specs and answers may use."""
    parser = (dialect or Parser)(tokens)
    tree = parser.sum()
    if parser.next.kind is not END:
        raise parser.error(f"`{parser.next.text}` is not expected here")
    if len(tokens) > _TALLEST and _height(tree) > _TALLEST:
        raise ParseError(f"it is nested more than {limits.NESTING} deep", tokens[0].start)
    return tree


def _height(tree: Expr) -> int:
    height, level = 0, [tree]
    while level:
        height, level = height + 1, [child for node in level for child in node.children]
    return height


class Parser(Grammar):
    def accented(self) -> Expr:
        token = self.take()
        if self.next.kind is NAME:
            inner: Expr = Name(self.take().text)
        else:
            inner = self.argument()
        if not isinstance(inner, Name):
            if token.text == r"\mathbf":
                return inner
            raise ParseError(f"`{token.text}` is read only on a letter", token.start)
        sub = self.subscript() if inner.sub is None and self.accept("_") else inner.sub
        # A hat makes another name of a bold letter too.
        is_new = not inner.accent or (inner.accent == "bold" and token.text != r"\vec")
        return Name(
            inner.text,
            sub,
            inner.upper,
            _ACCENTS[token.text] if is_new else inner.accent,
            place=self.since(token.start),
        )

    def bracketed(self) -> Expr:
        opener = self.take()
        items = self.enclosed(CLOSERS[opener.text])
        place = self.since(opener.start)
        if opener.text == "[" and all(isinstance(item, Tuple | Group) for item in items):
            rows = tuple(item.children for item in items)
            if len(rows) > 1 or isinstance(items[0], Tuple):
                return self.rectangular(rows, opener.start)
        if len(items) == 1:
            return Group(items[0], place=place)
        if opener.text == r"\{":
            raise ParseError("a set is not supported", opener.start)
        return Tuple(items, place=place)

    def fenced(self) -> Expr:
        opener = self.take()
        closer, function = _FENCES[opener.text]
        arguments: tuple[Expr, ...] = (self.single(closer),)
        if function == "abs" and isinstance(inner := arguments[0], Call) and inner.function == "abs":
            function, arguments = ("norm", inner.arguments) if inner.span[0] == opener.end else ("abs", arguments)
        if function == "norm" and self.accept("_"):
            arguments += (self.subscript(),)
        return Call(function, arguments, place=self.since(opener.start))

    def function(self) -> Expr:
        token = self.take()
        name, base, power = token.text, None, None
        if name == "log" and self.symbol == "{" and self.peek().text == "_":
            self.move_to(self.index + 2)
            base = self.subscript()
            self.expect("}")
        if name == "log" and token.end - token.start == len(name) and self.has_bare_base():
            base = self.atom()
        while self.symbol == "_" or self.symbol == "^":
            if self.accept("^"):
                power = self.nested(lambda: self.braced() if self.symbol == "{" else self.signed(self.argument))
            elif name == "log" and self.accept("_"):
                base = self.subscript()
            else:
                raise self.error(f"`{name}` takes no subscript")
        if power == _MINUS_ONE and name in TRIGONOMETRIC | HYPERBOLIC:
            if name not in INVERSES:
                raise ParseError(f"the inverse of `{name}` is not supported", token.start)
            name, power = INVERSES[name], None
        arguments = (
            self.arguments() if self.next.text in CLOSERS else (self.nested(lambda: self.signed(self.bare_argument)),)
        )
        arguments += (base,) if base else ()
        least, most = FUNCTIONS[name]
        if not least <= len(arguments) <= most:
            raise ParseError(f"`{name}` cannot take {len(arguments)} arguments", token.start)
        if name == "cbrt":
            name, arguments = "root", (*arguments, Number("3"))
        tree = Call(name, arguments, place=self.since(token.start))
        return Power(tree, power, place=tree.place) if power else tree

    def has_bare_base(self) -> bool:
        """Whether a base follows, as in `log2(x)` and `log10 x`. In `log2x` the 2 is a factor."""
        after = self.peek()
        is_apart = after.start > self.next.end and after.kind in (NAME, NUMBER)
        is_usual = self.next.text in ("2", "10")
        return self.touching and self.next.text.isdigit() and (after.text == "(" or (is_usual and is_apart))

    def bare_argument(self) -> Expr:
        """Reads the `2x` of `sin 2x`. It ends at a bracket, another function, or a power of e."""
        if self.symbol == "{":
            return self.braced()
        start = self.next.start
        factors = [self.factor(applied=False)]
        while self.next.kind is NAME and self.next.text != "e" and not isinstance(factors[0], Call):
            factors.append(self.factor(applied=False))
        return factors[0] if len(factors) == 1 else Product(tuple(factors), place=self.since(start))

    def fraction(self) -> Expr:
        start = self.take().start
        top, bottom = self.argument(), self.argument()
        if operator := as_leibniz(top, bottom):
            return self.differentiated(*operator, start)
        return Quotient(top, bottom, place=self.since(start))

    def gradient(self) -> Expr:
        start = self.take().start
        variable = self.subscript() if self.accept("_") else None
        if variable is not None and not isinstance(variable, Name):
            raise ParseError("a variable is expected under ∇", start)
        return Gradient(self.factor(), variable, place=self.since(start))

    def series(self) -> Expr:
        token = self.take()
        operator: Literal["sum", "prod"] = "sum" if token.text == r"\sum" else "prod"
        if self.symbol == "(":
            match self.arguments():
                case (body, Name() as index, first, final):
                    return Series(body, index, first, final, operator, place=self.since(token.start))
                case (vector,) if operator == "sum" and token.end - token.start == len(operator):
                    return Call("sum", (vector,), place=self.since(token.start))
            raise ParseError(f"write {operator}(term, index, first, last)", token.start)
        last = self.exponent() if self.accept("^") else None
        self.expect("_")
        self.expect("{")
        index = self.name()
        self.expect("=")
        first = self.single("}")
        if last is None:
            self.expect("^")
            last = self.braced() if self.symbol == "{" else self.argument()
        body = self.signed(self.product)
        return Series(body, index, first, last, operator, place=self.since(token.start))

    def limit(self) -> Expr:
        start = self.take().start
        self.expect("_")
        self.expect("{")
        variable = self.name()
        self.expect("→")
        target = self.single("}")
        body = self.signed(self.product)
        for token in self.tokens[self.index :]:
            if token.text == r"\lim":
                break
            if token.kind is NAME and token.text == variable.text:
                raise self.error("it is not clear how much is in the limit: add brackets")
        return Limit(body, variable, target, place=self.since(start))

    def root(self) -> Expr:
        token = self.take()
        degree = self.single("]") if self.accept("[") else None
        radicand = self.atom() if token.end - token.start == 1 else self.argument()
        place = self.since(token.start)
        return Call("root", (radicand, degree), place=place) if degree else Call("sqrt", (radicand,), place=place)

    def binomial(self) -> Expr:
        start = self.take().start
        return Call("binom", (self.argument(), self.argument()), place=self.since(start))

    def dots(self) -> Expr:
        return Dots(place=Place(self.take().span))

    def matrix(self) -> Expr:
        token = self.take()
        closer = token.text.replace("begin", "end")
        if "array" in token.text:
            while self.take().text != "}":
                pass
        outer, self.fence = self.fence, ""
        rows: list[tuple[Expr, ...]] = []
        while not self.accept(closer):
            row = [self.sum()]
            while self.accept("&"):
                row.append(self.sum())
            rows.append(tuple(row))
            if self.symbol != closer:
                self.expect("\\\\")
                self.skip_row_spacing()
        self.fence = outer
        tree = self.rectangular(tuple(rows), token.start)
        return Call("det", (tree,), place=tree.place) if "vmatrix" in token.text else tree

    def skip_row_spacing(self) -> None:
        if self.symbol == "[" and self.touching:
            while self.take().text != "]":
                pass

    def rectangular(self, rows: tuple[tuple[Expr, ...], ...], start: int) -> Expr:
        if len({len(row) for row in rows}) != 1:
            raise ParseError("the rows of the matrix differ in length", start)
        return Matrix(rows, place=self.since(start))


Parser.readers = {
    **dict.fromkeys(CLOSERS, Parser.bracketed),
    **dict.fromkeys(_FENCES, Parser.fenced),
    **dict.fromkeys(_ACCENTS, Parser.accented),
    **dict.fromkeys([rf"\begin{{{name}}}" for name in _MATRICES], Parser.matrix),
    "{": Parser.braced,
    "∂": Parser.bare_name,
    "∇": Parser.gradient,
    "…": Parser.dots,
    r"\frac": Parser.fraction,
    r"\sqrt": Parser.root,
    r"\binom": Parser.binomial,
    r"\lim": Parser.limit,
    r"\sum": Parser.series,
    r"\prod": Parser.series,
}
