"""Splits LaTeX, Unicode and calculator text into one set of tokens."""

import re
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

from workbook.notation.vocabulary import COMBINING, FUNCTIONS, GREEK, SPELLINGS, SUBSCRIPTS, SUPERSCRIPTS


class Kind(Enum):
    NUMBER = "number"
    NAME = "name"
    FUNCTION = "function"
    SYMBOL = "symbol"
    TEXT = "text"
    END = "end"


class Token(NamedTuple):
    """`text` is the one spelling that the parser knows: `×` for `\\times`, `theta` for θ."""

    kind: Kind
    text: str
    start: int
    end: int


_PATTERN = re.compile(
    rf"""
      (?P<space>[\s~\u200b\u2061\u2062]+ | \\[,;:!\ ] | \\(?:left|right)\s*\.(?!\d)
        | \\(?:left|right|[bB]igg?[lrm]?|(?:display|text|script)style|(?:no)?limits)(?![A-Za-z]))
    | (?P<number>(?:[0-9０-９]+(?:[.．][0-9０-９]+)? | \.[0-9]+) (?:[eE][-+−]?[0-9]+(?![0-9]|\.[0-9]|\^))?)
    | (?P<letters>[A-Za-z]+)
    | \\(?:text(?:rm|it|bf|sf|normal)?|mbox|mathrm|mathit|mathsf|operatorname\*?)\s*
        \{{(?P<text>(?:[^{{}}\\]|\\[^A-Za-z])*)\}}
    | (?P<environment>\\(?:begin|end)\s*\{{[A-Za-z]+\*?\}})
    | (?P<command>\\(?:[A-Za-z]+|.))
    | (?P<raised>[{"".join(SUPERSCRIPTS)}]+)
    | (?P<lowered>[{"".join(SUBSCRIPTS)}]+)
    | (?P<symbol>\*\*|<=|>=|!=(?!\s)|:=|\.\.\.|.)
    """,
    re.VERBOSE | re.DOTALL,
)

_SAME = {
    "-": "− – ﹣ －",
    "+": "＋",
    "·": r"* ⋅ ∙ ∗ ＊ • \cdot \ast",
    "×": r"✕ \times",
    "/": r"÷ ∕ ⁄ ／ \div",
    "^": "** ＾",
    "(": "（",
    ")": "）",
    "[": r"［ \lbrack",
    "]": r"］ \rbrack",
    ",": "，",
    "'": r"′ ’ \prime",
    "|": r"\vert \lvert \rvert",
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
_NARROW = str.maketrans("０１２３４５６７８９．−E", "0123456789.-e")
_KNOWN = {*FUNCTIONS, *GREEK, *SPELLINGS, "inf"}
# Inside a run of letters, short names such as `xi` and `tg` are more likely products, and `asin` is a·sin.
_INSIDE = [word for word in {*FUNCTIONS, *GREEK} if len(word) > 2 or word in ("ln", "lg", "pi")]
_PIECE = re.compile("|".join([*sorted(_INSIDE, key=lambda word: (-len(word), word)), "."]))
_LONGEST_PRODUCT = 3


def tokenize(text: str, start: int = 0, end: int | None = None, words: frozenset[str] = frozenset()) -> list[Token]:
    """Returns the tokens of `text[start:end]`, and never fails. `words` are names not to split, such as MSE."""
    tokens: list[Token] = []
    for match in _PATTERN.finditer(text, start, len(text) if end is None else end):
        group = match.lastgroup
        if group == "space":
            continue
        found, (first, last) = match[0], match.span()
        if group == "number":
            tokens.append(Token(Kind.NUMBER, found.translate(_NARROW), first, last))
        elif group == "letters" and found in ("sum", "prod") and text.startswith("(", last):
            tokens.append(Token(Kind.SYMBOL, f"\\{found}", first, last))
        elif group == "letters" and found == "lim" and text.startswith("_", last):
            tokens.append(Token(Kind.SYMBOL, r"\lim", first, last))
        elif group == "letters":
            for piece in (found,) if found in words else _pieces(found):
                tokens.append(_word(piece, first, first + len(piece)))
                first += len(piece)
        elif group == "text":
            tokens.append(_upright(match, first, last))
        elif group == "raised":
            tokens.extend(_script("^", "".join(SUPERSCRIPTS[mark] for mark in found), first))
        elif group == "lowered":
            tokens.extend(_script("_", "".join(SUBSCRIPTS[mark] for mark in found), first))
        elif group == "environment":
            tokens.append(Token(Kind.SYMBOL, "".join(found.split()), first, last))
        elif found in _LETTERS:
            tokens.append(Token(Kind.NAME, _LETTERS[found], first, last))
        elif found in _ACCENTED:
            letter, accent = _ACCENTED[found]
            tokens += Token(Kind.NAME, letter, first, last), Token(Kind.SYMBOL, COMBINING[accent], last, last)
        elif found == "″":
            tokens += [Token(Kind.SYMBOL, "'", first, last)] * 2
        elif found in _VULGAR:
            tokens += Token(Kind.SYMBOL, r"\frac", first, first), Token(Kind.NUMBER, _VULGAR[found], first, last)
        elif group == "command" and found[1:] in _KNOWN and found not in (r"\sqrt", r"\binom", r"\inf"):
            tokens.append(_word(found[1:], first, last))
        else:
            tokens.append(Token(Kind.SYMBOL, _SYMBOLS.get(found, found), first, last))
    return tokens


@lru_cache(maxsize=4096)
def _pieces(letters: str) -> tuple[str, ...]:
    """Splits `wx` and `xsinx` into their factors, and leaves a word such as `gradient` whole."""
    if letters in _KNOWN:
        return (letters,)
    if letters.lower() in FUNCTIONS and len(letters) > 2:
        return (letters.lower(),)
    pieces = tuple(_PIECE.findall(letters))
    lone = sum(len(piece) == 1 for piece in pieces)
    return pieces if lone <= _LONGEST_PRODUCT - (lone < len(pieces)) else (letters,)


def _word(word: str, start: int, end: int) -> Token:
    word = SPELLINGS.get(word, word)
    return Token(Kind.FUNCTION if word in FUNCTIONS else Kind.NAME, word, start, end)


def _upright(match: re.Match[str], start: int, end: int) -> Token:
    """Reads `\\mathrm{MSE}` as one name. `\\text` is prose unless it holds one word in capitals."""
    content = match["text"]
    is_word = content.isascii() and content.isalpha()
    is_prose = match[0].startswith((r"\text", r"\mbox")) and not content.isupper()
    return _word(content, start, end) if is_word and not is_prose else Token(Kind.TEXT, content, start, end)


def _script(mark: str, plain: str, start: int) -> Iterator[Token]:
    yield Token(Kind.SYMBOL, mark, start, start)
    yield Token(Kind.SYMBOL, "{", start, start)
    for token in tokenize(plain):
        yield token._replace(start=start + token.start, end=start + token.end)
    yield Token(Kind.SYMBOL, "}", start + len(plain), start + len(plain))
