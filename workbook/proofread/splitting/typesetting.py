"""Respells TeX's own ways of setting fonts, spaces, words and fractions as the ones that the parser knows."""

from workbook.maths.notation.tokens import NAME, NUMBER, SYMBOL, TEXT, Token, tokenize
from workbook.maths.notation.vocabulary import GREEK
from workbook.proofread.lazy_regex import lazy

_SAME = {
    **dict.fromkeys([r"\nicefrac", r"\sfrac"], r"\frac"),
    **{"±": r"\pm", "∓": r"\mp", r"\overrightarrow": r"\vec", r"\lbrace": r"\{", r"\rbrace": r"\}", r"\of": "]"},
    **{r"\leqq": "≤", r"\geqq": "≥", r"\thickapprox": "≈", r"\cdotp": "·", r"\centerdot": "·", r"\dotsm": "…"},
    **{rf"\var{name}": rf"\{name}" for name in GREEK if name[0].isupper() or name == "rho"},
}
_FONTS = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": "", r"\it": "", r"\sf": "", r"\tt": ""}
_INFIX = {r"\over": r"\frac", r"\choose": r"\binom"}
_SPACES = {r"\hskip", r"\kern", r"\mkern", r"\mskip", r"\hspace"}
_BOXES = {r"\text", r"\mbox", r"\hbox", r"\textrm", r"\textit", r"\textbf", r"\textsf", r"\texttt", r"\textnormal"}
_BETWEEN_ROWS = {r"\intertext", r"\shortintertext", r"\noalign"}
_COMMANDS = {*_SAME, *_FONTS, *_INFIX, *_SPACES, *_BOXES, *_BETWEEN_ROWS}
_UPRIGHT_LETTERS = {"d", "e", *(f"d{space}{letter}" for letter in "rstuvwxyz" for space in ("", " "))}
_WATCHED = _COMMANDS | _UPRIGHT_LETTERS - {"d", "e"}
_LENGTH = lazy(
    r"\*?\s*(\{\s*)?(?P<size>[-+]?\s*(?:\d+\.?\d*|\.\d+))?\s*(?:true\s*)?(?P<unit>pt|em|ex|mu|cm|mm|in|pc|\\[a-z]+)"
    r"(?:\s*(?:plus|minus)\s*[\d.]+\s*[a-z]{2,5}){0,2}(?(1)\s*\})"
)
_ROOT_OF = lazy(r"\\root[^\\]{1,20}\\of(?![a-z])")
_POINTS = {"pt": 1, "em": 10, "ex": 4.3, "mu": 0.56, "cm": 28, "mm": 2.8, "in": 72, "pc": 12}
_UPRIGHT_GROUP = lazy(r"\{\s*\\(?:rm|it|sf|tt)\b\s*((?:[A-Za-z/.~ ]|\\[ ,;])+)\}")
_INLINE_MATHS = lazy(r"(?s)(?<!\\)\$(?P<dollars>[^$]+)\$|\\\((?P<brackets>.+?)\\\)")


def plainly_set(tokens: list[Token], text: str) -> tuple[list[Token], list[tuple[int, int, int, int]]]:
    """Returns the tokens, and each formula in the prose between rows: where it opens, starts, ends and closes."""
    if not [token for token in tokens if token.text in _WATCHED or token.kind is TEXT]:
        return tokens, []
    closers = closers_in(tokens)
    result: list[Token] = []
    asides: list[tuple[int, int, int, int]] = []
    # For each open group: where its content starts in the result, its font, and whether it holds an infix fraction.
    groups = [(0, "", False)]
    reached = 0
    for index, token in enumerate(tokens):
        if token.start < reached:
            continue
        symbol = token.text if token.kind is SYMBOL else ""
        first, font, is_split = groups[-1]
        closer = tokens[closers[index + 1]] if index + 1 in closers else None
        if symbol == "{" and (upright := _UPRIGHT_GROUP.match(text, token.start)):
            word = tokenize(rf"\mathrm{{{upright[1].strip()}}}")[0].at(*upright.span())
            letters = _as_letters(word) if word.text in _UPRIGHT_LETTERS else [word]
            result += braced(letters) if letters[1:] else letters
            reached = upright.end()
        elif symbol == "{":
            result.append(token)
            groups.append((len(result), font, False))
        elif symbol == "}" and groups[1:]:
            result += [token.at(token.start, token.start), token] if groups.pop()[2] else [token]
        elif symbol in _FONTS:
            groups[-1] = first, _FONTS[symbol], is_split
        elif symbol in _INFIX and groups[1:] and not is_split:
            start = result[first - 1].start
            result[first:first] = Token(SYMBOL, _INFIX[symbol], start, start), Token(SYMBOL, "{", start, start)
            result += Token(SYMBOL, "}", token.start, token.start), Token(SYMBOL, "{", *token.span)
            groups[-1] = first, font, True
        elif token.text == "root" and _ROOT_OF.match(text, token.start):
            result += Token(SYMBOL, r"\sqrt", *token.span), Token(SYMBOL, "[", token.end, token.end)
        elif symbol in _SPACES and (length := _LENGTH.match(text, token.end)):
            reached = length.end()
            if float("".join((length["size"] or "1").split())) * _POINTS.get(length["unit"], 0) >= _POINTS["em"]:
                result.append(Token(SYMBOL, r"\quad", token.start, reached))
        elif symbol in _BETWEEN_ROWS and closer:
            reached = closer.end
            result += [] if symbol == r"\noalign" else [Token(SYMBOL, "\\\\", *token.span)]
            found = _INLINE_MATHS.finditer(text, token.end, reached)
            asides += ((maths.start(), *maths.span(maths.lastgroup or 0), maths.end()) for maths in found)
        elif (symbol in _BOXES and closer) or token.kind is TEXT:
            reached = closer.end if symbol and closer else token.end
            words = text[tokens[index + 1].end : reached - 1] if symbol else token.text
            follows = tokens[index + 1 : index + 2]
            is_unit = bool(result) and result[-1].kind is NUMBER and not (follows and follows[0].kind is NAME)
            is_letters = words in _UPRIGHT_LETTERS and not (is_unit and words == "d")
            box = Token(TEXT, words, token.start, reached)
            result += _as_letters(box) if is_letters else _boxed(box, text)
        elif token.kind is NAME and token.text in _UPRIGHT_LETTERS and len(token.text) > 1:
            result += _as_letters(token)
        else:
            if font and token.kind is NAME:
                result.append(Token(SYMBOL, font, token.start, token.start))
            result.append(tokenize(_SAME[symbol])[0].at(*token.span) if symbol in _SAME else token)
    return result, asides


def closers_in(tokens: list[Token]) -> dict[int, int]:
    """Returns the index of the brace that closes each opening brace."""
    closers, opened = {}, []
    for index, token in enumerate(tokens):
        if token.kind is SYMBOL and token.text == "{":
            opened.append(index)
        elif token.kind is SYMBOL and token.text == "}" and opened:
            closers[opened.pop()] = index
    return closers


def _as_letters(word: Token) -> list[Token]:
    *first, last = list(word.text.replace(" ", ""))
    return [*(Token(NAME, letter, word.start, word.start) for letter in first), Token(NAME, last, *word.span)]


def braced(tokens: list[Token]) -> list[Token]:
    start, end = tokens[0].start, tokens[-1].end
    return [Token(SYMBOL, "{", start, start), *tokens, Token(SYMBOL, "}", end, end)]


def _boxed(box: Token, text: str) -> list[Token]:
    """Opens a box that holds one formula and no words."""
    maths = _INLINE_MATHS.search(text, *box.span) if box.text.lstrip().startswith(("$", r"\(")) else None
    if not maths or maths[0] != box.text.strip():
        return [box]
    inner = tokenize(text, *maths.span(maths.lastgroup or 0))
    return [Token(SYMBOL, "{", box.start, maths.start()), *inner, Token(SYMBOL, "}", maths.end(), box.end)]
