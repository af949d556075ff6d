"""The notation of calculus: integrals, evaluation bars, one-sided limits and Newton's dots."""

from typing import Literal

from workbook.maths.expr import (
    Derivative,
    Evaluated,
    Expr,
    Group,
    Integral,
    Limit,
    Name,
    Neg,
    Number,
    Product,
    Sum,
    total,
    variables_of,
)
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import FUNCTION, NAME, NUMBER, SYMBOL, Token

# The method that reads the construct which each symbol opens.
READERS = {r"\int": "integral", "∫": "integral", r"\dot": "dotted", r"\ddot": "dotted"}
# The symbols that the d of dx and an evaluation bar become, so that no other rule takes them for a factor.
_D, _BAR = "d", "⎸"
_INTEGRALS, _BARS, _SCRIPTS = {r"\int", "∫"}, {"|", r"\lvert", r"\mid"}, ("_", "^")
_MARKS = {*_INTEGRALS, *_BARS, "Delta"}
_AFTER_D = {"(", "[", "{", r"\frac", r"\sqrt"}
_SIGNS: dict[str, Literal["+", "-"]] = {"+": "+", "-": "-"}


class Notation(Parser):
    def integral(self) -> Expr:
        start = self.take().start
        _, ends = self.ends()
        if len(ends) == 1:
            raise self.error("an integral over a region or a curve is not supported")
        body = None if self.symbol == _D else self.sum()
        if not self.accept(_D):
            raise self.error("the integral has no differential")
        measure = self.factor(applied=self.next.text in "fgFG")
        body = body or (self.product() if self.starts_factor() else Number("1"))
        if not isinstance(measure, Name):
            letters = variables_of(measure)
            variable = letters[0] if len(letters) == 1 else Name("x")
            if variable not in letters:
                raise self.error("the variable of the integral is not clear")
            return Integral(Product((body, Derivative(measure, variable))), variable, ends, place=self.since(start))
        return Integral(body, measure, ends, place=self.since(start))

    def ends(self) -> tuple[Name | None, tuple[Expr, ...]]:
        """Reads `_a^b` or `_{x=a}`, and returns the variable if it is named."""
        variable, ends = None, {}
        while self.symbol in _SCRIPTS and self.symbol not in ends:
            script = self.take().text
            if not self.accept("{"):
                ends[script] = self.signed(self.argument)
                continue
            if self.peek().text == "=":
                variable = self.name()
                self.take()
            ends[script] = self.single("}")
        if list(ends) == ["^"]:
            raise self.error("the lower end is missing")
        return variable, tuple(ends[script] for script in _SCRIPTS if script in ends)

    def product(self) -> Expr:
        start, tree = self.next.start, super().product()
        if not self.accept(_BAR):
            return tree
        tree = Evaluated(tree, *self.ends(), place=self.since(start))
        if self.accept("·") or self.accept("×") or self.starts_factor():
            return Product((tree, self.nested(self.product)), "·", place=self.since(start))
        return tree

    def sum(self) -> Expr:
        """Gives a bar the terms with letters before it, as in x² − x|₀¹."""
        first, tree = self.index, super().sum()
        if type(tree) is not Sum or not any(token.text == _BAR for token in self.tokens[first : self.index]):
            return tree
        terms: list[Expr] = []
        for term in tree.terms:
            bar, taken = term.inner if isinstance(term, Neg) else term, list[Expr]()
            if isinstance(bar, Evaluated) and not isinstance(bar.body, Group):
                while terms and variables_of(terms[-1]) and not _is_worked_alone(terms[-1]):
                    taken.insert(0, terms.pop())
                if taken:
                    body = Sum((*taken, bar.body if bar is term else Neg(bar.body)))
                    terms.append(Evaluated(body, bar.variable, bar.ends, place=tree.place))
            terms += [] if taken else [term]
        return Sum(tuple(terms), place=tree.place) if len(terms) > 1 else terms[0]

    def bracketed(self) -> Expr:
        """Reads [F(x)]ₐᵇ too. [v]_B and [T]_B^C are coordinates."""
        first, tree = self.index, super().bracketed()
        if self.previous.text != "]" or not isinstance(tree, Group) or self.symbol not in _SCRIPTS:
            return tree
        after = self.index
        if "_" in (self.symbol, self.peek(2).text) and not (
            after - first == 3 and self.tokens[first + 1].text.isupper()
        ):
            try:
                variable, ends = self.ends()
            except ParseError:
                variable, ends = None, ()
            if variable or len(ends) == 2:
                return Evaluated(tree, variable, ends, place=self.since(tree.span[0]))
        self.move_to(after)
        return tree

    def limit(self) -> Expr:
        """Reads a side as in x → 0⁺, and takes in the terms up to the last that has the variable."""
        start = self.take().start
        self.expect("_")
        self.expect("{")
        variable = self.name()
        self.expect("→")
        side = self.side_of_approach()
        target = self.single("}")
        terms, kept, end = [self.signed(self.product)], 1, self.index
        while self.symbol in _SIGNS and not _is_limit(self.tokens[self.index :]):
            terms.append(self.signed(self.product))
            if terms[-1].depends_on(variable):
                kept, end = len(terms), self.index
        self.move_to(end)
        return Limit(total(terms[:kept]), variable, target, side, place=self.since(start))

    def side_of_approach(self) -> Literal["", "+", "-"]:
        """Takes the sign out of the `0^+}`, `0^{+}}` or `0+}` ahead."""
        end = _closer(self.tokens, self.index - 1)
        for shape in (("^", "{", "±", "}"), ("^", "±"), ("±",)):
            texts = [token.text for token in self.tokens[end - len(shape) : end]]
            if tuple("±" if text in _SIGNS else text for text in texts) == shape:
                del self.tokens[end - len(shape) : end]
                self.move_to(self.index)
                return _SIGNS[texts[shape.index("±")]]
        return ""

    def series(self) -> Expr:
        """Reads the upper end before the lower, where the n of `^n_{i=1}` has no subscript."""
        if self.peek().text == "^" and self.peek(3).text == "_":
            place = self.index + 2
            last = self.tokens[place]
            self.tokens[place : place + 1] = Token(SYMBOL, "{", *last.span), last, Token(SYMBOL, "}", *last.span)
        return super().series()

    def dotted(self) -> Expr:
        token = self.take()
        if not isinstance(body := self.argument(), Name):
            raise self.error(f"`{token.text}` is read only on a letter")
        return Derivative(body, Name("t"), token.text.count("d"), place=self.since(token.start))


def _is_worked_alone(term: Expr) -> bool:
    return term.has(Integral, Evaluated, Limit)


def _is_limit(tokens: list[Token]) -> bool:
    """Whether the term after the first sign has a limit of its own."""
    index = 1
    while index < len(tokens) and tokens[index].text not in ("+", "-", "}", r"\lim"):
        inside = tokens[index : (end := _closer(tokens, index) if tokens[index].text == "{" else index) + 1]
        if any(token.text == r"\lim" for token in inside):
            return True
        index = end + 1
    return index < len(tokens) and tokens[index].text == r"\lim"


def _closer(tokens: list[Token], opener: int) -> int:
    """Returns the place of the first `}` after `opener` that closes no later brace."""
    depth = 1
    for index in range(opener + 1, len(tokens)):
        depth += (tokens[index].text == "{") - (tokens[index].text == "}")
        if not depth:
            return index
    return len(tokens) - 1


def respelled(tokens: list[Token], text: str) -> list[Token]:
    """Marks each evaluation bar and each integral's d, and moves a dx out of a numerator to after its fraction."""
    if _MARKS.isdisjoint(texts := [token.text for token in tokens]):
        return tokens
    tokens, open_integrals, in_bars, index = list(tokens), 0, False, 0
    while index < len(tokens) - 1:
        token, following = tokens[index : index + 2]
        if token.text in _INTEGRALS:
            open_integrals += 1
        elif token.text == "Delta" and following.kind is NAME and r"\lim" in texts:
            tokens[index : index + 2] = [Token(NAME, f"Δ{following.text}", token.start, following.end)]
        elif token.text in _BARS and not in_bars and following.text in _SCRIPTS:
            tokens[index] = Token(SYMBOL, _BAR, *token.span)
        elif token.text in _BARS or token.text == "=":
            in_bars = not in_bars and token.text != "="
        elif open_integrals and token.text == r"\frac" and following.text == "{":
            index = _past_derivative(tokens, index)
        elif open_integrals and _is_differential(tokens, index):
            tokens[index] = Token(SYMBOL, _D, *token.span)
            open_integrals -= 1
            if tokens[index - 1].text == "·":
                del tokens[(index := index - 1)]
        index += 1
    return tokens


def _is_differential(tokens: list[Token], index: int) -> bool:
    token, following = tokens[index : index + 2]
    is_operand = following.kind in (NAME, FUNCTION) or following.text in _AFTER_D
    return token.kind is NAME and token.text == "d" and is_operand and tokens[index - 1].text not in _SCRIPTS


def _past_derivative(tokens: list[Token], fraction: int) -> int:
    """Returns the end of the fraction if it is dy/dx. Otherwise moves any dx in its numerator to after it."""
    middle = _closer(tokens, fraction + 1)
    if [token.text for token in tokens[middle + 1 : middle + 2]] != ["{"]:
        return fraction
    end = _closer(tokens, middle + 1)
    if tokens[fraction + 2].text == "d" == tokens[min(middle + 2, end)].text:
        return end
    top = range(fraction + 2, middle)
    found = next((index for index in top if _is_differential(tokens, index)), None)
    if found and _INTEGRALS.isdisjoint(tokens[index].text for index in top):
        last = found + 2 if tokens[found + 1].kind is NAME and tokens[found + 2].text not in _SCRIPTS else middle
        tokens[end + 1 : end + 1] = (token.at(tokens[end].end, tokens[end].end) for token in tokens[found:last])
        is_alone = tokens[found - 1].text in ("{", "-", "·")
        tokens[found:last] = [Token(NUMBER, "1", *tokens[found].span)] * is_alone
    return fraction
