"""Splits LaTeX, Unicode and calculator text into one set of tokens."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache

from workbook.frozen import Frozen
from workbook.maths.expr import Span
from workbook.maths.notation.vocabulary import COMBINING, FUNCTIONS, GREEK, SPELLINGS, SUBSCRIPTS, SUPERSCRIPTS


class Kind(Enum):
    NUMBER = "number"
    NAME = "name"
    FUNCTION = "function"
    SYMBOL = "symbol"
    TEXT = "text"
    END = "end"


# An enum's members are slow to look up through their class, and these are compared for every token.
NUMBER, NAME, FUNCTION, SYMBOL, TEXT, END = Kind


class Token(Frozen, gc=False):
    """`text` is the one spelling that the parser knows: `×` for `\\times`, `theta` for θ."""

    kind: Kind
    text: str
    start: int
    end: int

    @property
    def span(self) -> Span:
        return self.start, self.end

    def at(self, start: int, end: int) -> "Token":
        return Token(self.kind, self.text, start, end)


CHINESE = "[一-鿿]"
_LEXEME = re.compile(
    rf"""[ ]?(?:
      (?P<number>(?:[0-9０-９]+(?:[.．][0-9０-９]+)? | \.[0-9]+) (?:[eE][-+−]?[0-9]+(?![0-9]|\.[0-9]|\^))?)
    | (?P<letters>[A-Za-z]+)
    | (?P<angle>\\(?:left|[bB]igg?l)\s*< | \\(?:right|[bB]igg?r)\s*>)
    | (?P<space>[\s~\u200b\u2061\u2062]+ | \\[,;:!\ ] | \\(?:left|right)\s*\.
        | \\(?:left|right|[bB]igg?[lrm]?|(?:display|text|script)style|(?:no)?limits)(?![A-Za-z]))
    | \\mathrm\{{\\text\{{(?P<chinese>{CHINESE}+)\}}\}}
    | (?P<upright>\\(?:text(?:rm|it|bf|sf|normal)?|mbox|mathrm|mathit|mathsf|operatorname\*?)\s*
        \{{(?:[^{{}}\\]|\\[^A-Za-z])*\}})
    | (?P<environment>\\(?:begin|end)\s*\{{[A-Za-z]+\*?\}})
    | (?P<command>\\(?:[A-Za-z]+|.))
    | (?P<root>(?<![^\s(+\-−*/·×,=])[²³⁴-⁹]√)
    | (?P<raised>[{"".join(SUPERSCRIPTS)}]+)
    | (?P<lowered>[{"".join(SUBSCRIPTS)}]+)
    | (?P<symbol>\*\*|<=|>=|!=(?!\s)|:=|\.\.\.|.)
    )""",
    re.VERBOSE | re.DOTALL,
)

_SAME = {
    "-": "− – ﹣ －",
    "+": "＋",
    "·": r"* ⋅ ∙ ∗ ＊ • \cdot \ast",
    "⊙": r"\odot",
    "×": r"✕ \times",
    "/": r"÷ ∕ ⁄ ／ \div",
    "^": "** ＾",
    "(": "（",
    ")": "）",
    "[": r"［ \lbrack",
    "]": r"］ \rbrack",
    ",": "，",
    "'": r"′ ’ \prime",
    "|": r"\vert \rvert",
    "‖": r"∥ \| \Vert \lVert \rVert",
    "…": r"... ⋯ \dots \ldots \cdots \dotsb \dotsc",
    "∂": r"\partial",
    "∇": r"\nabla",
    "⌊": r"\lfloor",
    "⌋": r"\rfloor",
    "⌈": r"\lceil",
    "⌉": r"\rceil",
    "=": "＝",
    "≈": r"\approx",
    "≠": r"!= \ne \neq",
    "<": r"\lt",
    ">": r"\gt",
    "≤": r"<= ⩽ \le \leq \leqslant",
    "≥": r">= ⩾ \ge \geq \geqslant",
    "←": r"\leftarrow \gets",
    "→": r"\to \rightarrow",
    "\\\\": r"\cr \newline",
    r"\frac": r"\dfrac \tfrac \cfrac",
    r"\binom": r"\dbinom \tbinom",
    r"\sum": "∑",
    r"\prod": "∏",
    r"\sqrt": "√",
    r"\hat": r"\widehat",
    r"\bar": r"\overline",
    r"\tilde": r"\widetilde",
    r"\mathbf": r"\boldsymbol \bm \pmb",
}
_SYMBOLS = {spelling: symbol for symbol, spellings in _SAME.items() for spelling in spellings.split()}
_LETTERS = {letter: name for name, letter in GREEK.items()} | {"ϵ": "epsilon", "ϕ": "phi", "µ": "mu", "∞": "inf"}
_LETTERS |= {r"\top": "T", r"\intercal": "T", "⊤": "T", r"\ell": "l"}
_ACCENTED = {"ŷ": ("y", "hat"), "ȳ": ("y", "bar"), "ḡ": ("g", "bar"), "ŵ": ("w", "hat")}
_VULGAR = {"½": "12", "⅓": "13", "⅔": "23", "¼": "14", "¾": "34", "⅕": "15", "⅙": "16", "⅛": "18"}
_ROOTS = {"∛": 3, "∜": 4} | {f"{mark}√": int(SUPERSCRIPTS[mark]) for mark in "²³⁴⁵⁶⁷⁸⁹"}
_NARROW = str.maketrans("０１２３４５６７８９．−", "0123456789.-")
_KNOWN = {*FUNCTIONS, *GREEK, *SPELLINGS, "inf"}
# Inside a run of letters, short names such as `xi` and `tg` are more likely products, and `asin` is a·sin.
_INSIDE = [word for word in {*FUNCTIONS, *GREEK} if len(word) > 2 or word in ("ln", "lg", "pi")]
_INSIDE += [word for word, meant in SPELLINGS.items() if len(word) > 4 and meant in FUNCTIONS]
_PIECE = "|".join([*sorted(_INSIDE, key=len, reverse=True), "."])
_LONGEST_PRODUCT = 3
# A longer run is a word, unless it ends in a function of x, y or z, or has only the letters of coefficients and those.
_LONG_PRODUCT = re.compile(r"[a-z]*(?:sin|cos|tan|ln|lg|log)[xyz]|[abck]*[w-z]{2,}|[abck]{3,}[w-z]")
_CAPITAL_LOGARITHM = re.compile(r"L[nN](?= *[(|]| +\w)")
# Calculator text has these operators as plain words, each before its own sign.
_OPERATOR_WORDS = {"sum": "(", "prod": "(", "lim": "_"}


def tokenize(text: str, start: int = 0, end: int | None = None, words: frozenset[str] = frozenset()) -> list[Token]:
    """Returns the tokens of `text[start:end]`, and never fails. `words` are names not to split, such as MSE."""
    tokens: list[Token] = []
    lexeme = _LEXEME if not words or text.isascii() else _with_chinese(words)
    for match in lexeme.finditer(text, start, len(text) if end is None else end):
        group = match.lastgroup
        if group == "word":
            tokens.append(Token(NAME, match[group], *match.span(group)))
            continue
        if group == "number":
            digits = match[group].lower()
            tokens.append(Token(NUMBER, digits if digits.isascii() else digits.translate(_NARROW), *match.span(group)))
            continue
        if group == "letters":
            word = match[group]
            if word in _OPERATOR_WORDS and text.startswith(_OPERATOR_WORDS[word], match.end()):
                tokens.append(Token(SYMBOL, f"\\{word}", *match.span(group)))
                continue
            if word in words:
                tokens.append(_word(word, *match.span(group)))
                continue
            if word[0] == "L" and _CAPITAL_LOGARITHM.match(text, match.start(group)):
                tokens.append(_word("ln", *match.span(group)))
                continue
        offset = match.start()
        for token in _read(match[0]):
            tokens.append(Token(token.kind, token.text, offset + token.start, offset + token.end))
    return tokens


@lru_cache(maxsize=256)
def _with_chinese(words: frozenset[str]) -> re.Pattern[str]:
    if not (chinese := sorted(word for word in words if re.fullmatch(f"{CHINESE}+", word))):
        return _LEXEME
    return re.compile(f"[ ]?(?P<word>{'|'.join(chinese)})(?!{CHINESE})|{_LEXEME.pattern}", _LEXEME.flags)


@lru_cache(maxsize=8192)
def _read(lexeme: str) -> tuple[Token, ...]:
    """Returns the tokens of a lexeme that is no number, placed within it. A few such make up most of any text."""
    match = _LEXEME.match(lexeme)
    assert match and match.lastgroup
    return tuple(_tokens_of(match.lastgroup, match[match.lastgroup], *match.span(match.lastgroup)))


def _tokens_of(group: str, found: str, first: int, last: int) -> Iterator[Token]:
    if group == "letters":
        for piece in _pieces(found):
            yield _word(piece, first, first + len(piece))
            first += len(piece)
    elif group == "chinese":
        yield Token(NAME, found, first - len(r"\mathrm{\text{"), last + 2)
    elif group == "upright":
        yield _upright(found, first, last)
    elif group == "angle":
        yield Token(SYMBOL, r"\langle" if found[-1] == "<" else r"\rangle", first, last)
    elif group == "raised":
        yield from _script("^", "".join(SUPERSCRIPTS[mark] for mark in found), first)
    elif group == "lowered":
        yield from _script("_", "".join(SUBSCRIPTS[mark] for mark in found), first)
    elif group == "environment":
        yield Token(SYMBOL, "".join(found.split()), first, last)
    elif found in _LETTERS:
        yield Token(NAME, _LETTERS[found], first, last)
    elif found in _ACCENTED:
        letter, accent = _ACCENTED[found]
        yield from (Token(NAME, letter, first, last), Token(SYMBOL, COMBINING[accent], last, last))
    elif found == "″":
        yield from [Token(SYMBOL, "'", first, last)] * 2
    elif found in _ROOTS:
        yield Token(SYMBOL, r"\sqrt", last - 1, last)
        yield from (token.at(last, last) for token in tokenize(f"[{_ROOTS[found]}]"))
    elif found in _VULGAR:
        yield from (Token(SYMBOL, r"\frac", first, first), Token(NUMBER, _VULGAR[found], first, last))
    elif group == "command" and found[1:] in _KNOWN and found not in (r"\sqrt", r"\binom", r"\inf"):
        yield _word(found[1:], first, last)
    elif group != "space":
        yield Token(SYMBOL, _SYMBOLS.get(found, found), first, last)


def _pieces(letters: str) -> tuple[str, ...]:
    """Splits `wx` and `xsinx` into their factors, and leaves a word such as `gradient` whole."""
    if len(letters) == 1 or letters in _KNOWN:
        return (letters,)
    if SPELLINGS.get(letters.lower(), letters.lower()) in FUNCTIONS and len(letters) > 2:
        return (letters.lower(),)
    pieces = tuple(re.findall(_PIECE, letters))
    lone = sum(len(piece) == 1 for piece in pieces)
    is_short = lone <= _LONGEST_PRODUCT - (lone < len(pieces))
    return pieces if is_short or _LONG_PRODUCT.fullmatch(letters) else (letters,)


def _word(word: str, start: int, end: int) -> Token:
    word = SPELLINGS.get(word, word)
    return Token(FUNCTION if word in FUNCTIONS else NAME, word, start, end)


def _upright(command: str, start: int, end: int) -> Token:
    """Reads `\\mathrm{MSE}` as one name. `\\text` is prose unless it holds one word in capitals."""
    content = command.partition("{")[2][:-1]
    is_word = content.isascii() and content.isalpha()
    is_prose = command.startswith((r"\text", r"\mbox")) and not content.isupper()
    return _word(content, start, end) if is_word and not is_prose else Token(TEXT, content, start, end)


def _script(mark: str, plain: str, start: int) -> Iterator[Token]:
    yield Token(SYMBOL, mark, start, start)
    yield Token(SYMBOL, "{", start, start)
    for token in tokenize(plain):
        yield token.at(start + token.start, start + token.end)
    yield Token(SYMBOL, "}", start + len(plain), start + len(plain))
