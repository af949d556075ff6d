"""The notation of probability, statistics and machine learning. P(A | B) and Var(X) each become one name."""

from collections.abc import Sequence

from workbook.maths.expr import Expr
from workbook.maths.notation.parser import Parser
from workbook.maths.notation.tokens import NAME, SYMBOL, TEXT, Token, tokenize
from workbook.maths.notation.vocabulary import GREEK
from workbook.proofread.lazy_regex import lazy

# The method that reads the construct which each symbol opens.
READERS: dict[str, str] = {}
BRACKETS = {"(": 1, "[": 1, r"\{": 1, "{": 1, ")": -1, "]": -1, r"\}": -1, "}": -1}
_SAME = {
    "P": r"\Pr Pr Prob \mathbb{P} \mathbbP ℙ",
    "E": r"\mathbb{E} \mathbbE 𝔼",
    "Var": r"Var var \mathbb{V}",
    "Cov": "Cov cov",
    "SD": "SD sd",
    "Φ⁻¹": "Phi^{-1}",
}
_FUNCTIONS = ("sigmoid", "relu", "softmax", "softplus", "logit", "erf", "Φ⁻¹")
_MEASURES = ("Corr", "SE", "Bias", "Gain", "Ent", "Entropy", "Gini", r"Gini\_index", "IG")
_SURE = {word: head for head, words in _SAME.items() for word in words.split()} | {word: word for word in _MEASURES}
_SURE |= {word: name for name in _FUNCTIONS for word in (name, name.title())} | {"ReLU": "relu"}
# These letters have other uses, so what is in the brackets must bear them out.
_LETTERS = {"P": "P", "p": "P", "E": "E", "D": "Var", "V": "Var", "H": "H"}
_LONGEST_HEAD, _DEEPEST = 6, 4
_LAST_TOKENS = {*_SURE, *_LETTERS, *"rvDtnGfd}", r"\Pr"}
_BINDING = {"_", "^", r"\hat", r"\bar", r"\tilde", r"\vec", r"\mathbf", r"\mathcal", "∂"}
_SIGNS = {r"\mid": "|", "∣": "|", r"\cap": "∩", r"\bigcap": "∩", r"\cup": "∪", r"\bigcup": "∪", r"\neg": "¬"}
_SIGNS |= {r"\in": "∈", r"\complement": "c", r"\land": "∩", r"\wedge": "∩", r"\lor": "∪", r"\vee": "∪"}
_OF_EVENTS = {*"=≠<≤>≥∩∪¬∈"}
_BRACED_LETTER = lazy(r"(?<=[_^‾])\{(\w)\}")
_CHOOSING = lazy(r"(?:\{\})?[_^]\{?(\d+|n)\}?\s*(?:\\(?:mathrm|text))?\{?([CP])\}?_(?:\{(\w+)\}|(\w))")


class Quantity(str):
    """The text of a name such as P(A|B), which keeps its `operator` and the tokens `inside` its brackets."""

    operator: str = ""
    inside: Sequence[Token] = ()


class Notation(Parser):
    def factor(self, *, applied: bool = True) -> Expr:
        return super().factor(applied=applied and type(self.next.text) is not Quantity)


def respelled(tokens: list[Token], text: str) -> list[Token]:
    if tokens and _CHOOSING.search(text, tokens[0].start, tokens[-1].end):
        tokens = _with_choices(tokens, text)
    return _folded(tokens, set(), 0)


def _with_choices(tokens: list[Token], text: str) -> list[Token]:
    """Reads ₅C₂ and ₅P₂, where the first index has nothing to hang on."""
    result: list[Token] = []
    for token in tokens:
        if result and token.start < result[-1].end:
            continue
        is_loose = token.text == "{" or not result or result[-1].text in ("=", "≈", "·", "×", "+", "/", "(", "{")
        if is_loose and (found := _CHOOSING.match(text, token.start)):
            count, taken = found[1], found[3] or found[4]
            spelling = rf"\binom{{{count}}}{{{taken}}}" if found[2] == "C" else f"({count}!/({count}-{taken})!)"
            result += (new.at(*found.span()) for new in tokenize(spelling))
        else:
            result.append(token)
    return result


def _folded(tokens: list[Token], borne_out: set[str], depth: int) -> list[Token]:
    """Makes one token of each quantity. Beside P(x | y), the P(y) is a probability too."""
    uses = [
        use
        for place in range(1, len(tokens) if depth < _DEEPEST else 0)
        if tokens[place].text in ("(", "[", r"\{") and (use := _use_at(tokens, place))
    ]
    if not uses:
        return tokens
    heads = {place for _, first, opener, _ in uses for place in range(first, opener)}
    # A letter that also stands alone is a matrix or a number.
    alone = {token.text for place, token in enumerate(tokens) if token.text in _LETTERS and place not in heads}
    borne_out = borne_out | {
        word
        for word, _, opener, closer in uses
        if word in _SURE or _bears_out(word, tokens[opener:closer], is_alone=word in alone)
    }
    result: list[Token] = []
    reached = 0
    for word, first, opener, closer in uses:
        if first < reached or word not in borne_out:
            continue
        head, inside = _SURE.get(word) or _LETTERS[word], tokens[opener + 1 : closer]
        result += tokens[reached:first]
        if head in _FUNCTIONS or (head in _MEASURES and not any(t.kind in (NAME, TEXT) for t in inside)):
            result.append(Token(NAME, head, tokens[first].start, tokens[opener - 1].end))
            reached = opener
            continue
        inside = [_plain(token) for token in _folded(inside, borne_out, depth + 1)]
        name = Quantity(f"{word if word in _LETTERS else head}({spelled(inside)})")
        name.operator, name.inside = head, inside
        result.append(Token(NAME, name, tokens[first].start, tokens[closer].end))
        reached = closer + 1
    return result + tokens[reached:]


def _use_at(tokens: list[Token], opener: int) -> tuple[str, int, int, int] | None:
    """Returns the operator before a bracket, and the places of its first token and of the two brackets."""
    for first in range(max(0, opener - _LONGEST_HEAD), opener) if tokens[opener - 1].text in _LAST_TOKENS else ():
        word = "".join(token.text for token in tokens[first:opener])
        if (word in _SURE or word in _LETTERS) and not (first and tokens[first - 1].text in _BINDING):
            depth = 0
            for closer in range(opener, min(len(tokens), opener + 200)):
                if not (depth := depth + BRACKETS.get(tokens[closer].text, 0)):
                    return (word, first, opener, closer) if closer > opener + 1 else None
    return None


def _bears_out(letter: str, bracket: list[Token], *, is_alone: bool) -> bool:
    texts = [_SIGNS.get(token.text, token.text) for token in bracket]
    is_event = texts.count("|") % 2 == 1 or not _OF_EVENTS.isdisjoint(texts)
    if letter == "p" or is_event:
        return is_event
    if letter in "DV":
        return not is_alone and not {*"XYZ"}.isdisjoint(texts)
    has_words = any(t.kind is TEXT or (t.kind is SYMBOL and t.text.isalpha()) for t in bracket)
    has_capital = any(token.kind is NAME and token.text[0].isupper() for token in bracket)
    return not is_alone and (has_words or has_capital or (letter == "E" and texts[0] == "["))


def _plain(token: Token) -> Token:
    if token.kind is TEXT:
        return Token(TEXT, token.text.strip(), *token.span)
    return Token(SYMBOL, _SIGNS[token.text], *token.span) if token.text in _SIGNS else token


def spelled(tokens: Sequence[Token]) -> str:
    """Writes tokens in one way, whatever the spaces and the needless braces among them."""
    text = "".join(f" {t.text} " if t.kind is TEXT else GREEK.get(t.text, t.text) for t in tokens)
    return " ".join(_BRACED_LETTER.sub(r"\1", text.replace(r"\bar", "‾")).split())
