"""The notation of linear algebra and complex numbers."""

from workbook.maths.expr import Call, Expr, Matrix, Name, Number, Product, Sum, Tuple, variables_of
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import NAME, SYMBOL, TEXT, Token, tokenize
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.notation.arrows import is_grid, past, with_plain_arrows

_OPERATORS = {"tr": "trace", "Tr": "trace", "trace": "trace", "rank": "rank", "Rank": "rank", "rk": "rank"}
_OPERATORS |= {"adj": "adj", "Re": "Re", "Im": "Im"}
_ANGLES = {r"\langle": r"\rangle", "⟨": "⟩"}
_SAME = {r"\imath": (NAME, "i"), r"\jmath": (NAME, "j"), r"\dotprod": (SYMBOL, "·")}
_MAY_HAVE_ANY = lazy(r"[Tt]r|[Rr]ank|rk|adj|Re|Im|\\[ij]math|\\langle|\\dotprod")

# The method that reads the construct which each symbol opens.
READERS = {**dict.fromkeys(_ANGLES, "angled"), **{rf"\{name}": "matrix_operator" for name in _OPERATORS.values()}}


class Notation(Parser):
    def angled(self) -> Expr:
        """Reads ⟨1, 2, 3⟩ as a vector. A pair with letters is an inner product until its statement shows otherwise."""
        opener = self.take()
        items = self.enclosed(_ANGLES[opener.text])
        if len(items) == 1 or self.symbol == "_":
            raise ParseError("these angle brackets have several meanings", opener.start)
        has_vectors = any(item.has(Matrix, Tuple) for item in items)
        if len(items) == 2 and (has_vectors or any(map(variables_of, items))):
            return Call("inner", items, place=self.since(opener.start))
        return Tuple(items, place=self.since(opener.start))

    def matrix_operator(self) -> Expr:
        token = self.take()
        operand = self.atom() if self.symbol in ("(", "[") else self.run()
        return Call(token.text[1:], (operand,), place=self.since(token.start))

    def accented(self) -> Expr:
        """Reads the bar over a complex number."""
        token, start = self.take(), self.index
        if token.text == r"\bar" and self.symbol == "{":
            inner = self.argument()
            if isinstance(inner, Sum | Product) and inner.has(Number) and Name("i") in inner.names():
                return Call("conj", (inner,), place=self.since(token.start))
        self.move_to(start - 1)
        return super().accented()


def respelled(tokens: list[Token], text: str) -> list[Token]:
    if not tokens:
        return tokens
    if text.find(r"\begin", tokens[0].start, tokens[-1].end) >= 0:
        tokens = with_plain_arrows(_without_alignments(tokens, text))
    if not _MAY_HAVE_ANY.search(text, tokens[0].start, tokens[-1].end):
        return tokens
    result: list[Token] = []
    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        word = token.text.lstrip("\\")
        if token.text != r"\langle" and text.startswith(r"\langle", token.start) and token.end > token.start:
            # A pair that was spelled as a product may be a vector.
            result += [] if result and result[-1].end == token.end else tokenize(text, *token.span)
        elif word in _OPERATORS and following and _opens_operand(following):
            result.append(Token(SYMBOL, rf"\{_OPERATORS[word]}", *token.span))
        else:
            result.append(Token(*_SAME[token.text], *token.span) if token.text in _SAME else token)
    return result


def _without_alignments(tokens: list[Token], text: str) -> list[Token]:
    """Drops a matrix's layout: the star and [r] of `pmatrix*`, an array's list of columns, and space between rows."""
    result: list[Token] = []
    index = 0
    while index < len(tokens):
        token, index = tokens[index], index + 1
        if text.startswith(r"\noalign", token.start) and result and result[-1].text == token.text:
            continue
        is_starred, is_array = token.text.endswith("matrix*}"), token.text == r"\begin{array}"
        result.append(Token(SYMBOL, token.text.replace("*", ""), *token.span) if is_starred else token)
        if (is_starred or is_array) and is_grid(token.text) and index < len(tokens) and tokens[index].text == "[":
            index = past(tokens, index)
        if is_array and index < len(tokens) and tokens[index].text == "{":
            opener, index = tokens[index], past(tokens, index)
            result += opener, Token(NAME, "c", opener.end, opener.end), tokens[index - 1]
    return result


def _opens_operand(token: Token) -> bool:
    is_opener = token.text.startswith(("(", "[", r"\begin", r"\mathbf"))
    return token.kind is not TEXT and (is_opener or (token.kind is NAME and len(token.text) == 1))
