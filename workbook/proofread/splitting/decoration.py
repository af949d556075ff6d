"""Sees through the commands that change how a formula looks and not what it says."""

from collections import Counter
from itertools import pairwise

from workbook.maths.notation.tokens import FUNCTION, SYMBOL, TEXT, Token
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.splitting.typesetting import closers_in

_CANCELS = {r"\cancel", r"\bcancel", r"\xcancel"}
_STRIKING = {*_CANCELS, r"\cancelto"}
_BRACES = {r"\underbrace", r"\overbrace", r"\underbracket", r"\overbracket"}
# A reader may take these for brackets.
_ENCLOSING = {r"\boxed", r"\fbox", r"\underline", *_STRIKING, *_BRACES}
# Each command, with how many of its arguments are dropped. The one after those is the maths itself.
_WRAPPERS = {
    **dict.fromkeys([*_ENCLOSING, r"\smash", r"\ensuremath", r"\mathclap", r"\Aboxed"], 0),
    **dict.fromkeys([r"\mathbin", r"\mathop", r"\mathrel", r"\mathord", r"\mathopen", r"\mathclose"], 0),
    **dict.fromkeys([r"\textcolor", r"\overset", r"\underset", r"\stackrel"], 1),
}
_MARKS = {
    **dict.fromkeys([r"\nonumber", r"\notag", r"\allowdisplaybreaks", r"\displaybreak", r"\mathstrut", r"\strut"], 0),
    **dict.fromkeys([r"\thinspace", r"\medspace", r"\thickspace", r"\enspace", r"\negthinspace", r"\>"], 0),
    **dict.fromkeys([r"\qedhere", r"\allowbreak", r"\xspace", r"\relax", r"\small", r"\large", r"\Large"], 0),
    **dict.fromkeys(
        [r"\hfil", r"\hfill", r"\hidewidth", r"\scriptscriptstyle", r"\scriptsize", r"\footnotesize", r"\tiny"], 0
    ),
    **dict.fromkeys([r"\label", r"\tag", r"\color", r"\phantom", r"\hphantom", r"\vphantom"], 1),
    **dict.fromkeys([r"\hspace", r"\vspace", r"\mspace", r"\require"], 1),
}
_ARRAY, _ROW = r"\begin{array}", "\\\\"
_SYSTEMS = {_ARRAY, r"\begin{cases}", r"\begin{dcases}", r"\begin{aligned}"}
_DECORATIONS = {*_WRAPPERS, *_MARKS, *_SYSTEMS}
_SIGNS = {"+", "-", "·", "×", "/", "=", "≈", "(", ")", "[", "]", "|", r"\sum", r"\prod", r"\lim", r"\int"}
_MAY_HAVE_IDLE_BRACES = lazy(
    r"style\s*\{|\A.?\{|\{\s*(?:\\displaystyle|(?:[-+=()\[\]|]|\\(?!alpha|beta|theta|pi)[a-z,]+)?\s*\}|\\(?:log|sin|cos))"
)
_RELATIONS = {"=", "≈"}
_LOOSE = {"+", "&", _ROW, "(", ")", "[", "]", "<", ">", "≤", "≥", ",", ".", r"\quad", r"\qquad", "", *_RELATIONS}
_BESIDE_A_SYSTEM = {"", ",", ".", ";", _ROW, r"\Rightarrow", r"\implies", r"\therefore"}
_TAKE_ARGUMENTS = {"^", "_", r"\frac", r"\binom", r"\sqrt", r"\hat", r"\bar", r"\vec", r"\mathbf"}


def undecorated(tokens: list[Token], text: str) -> list[Token]:
    """Drops the decorations. One that can be read in two ways is left in, so that its side is not checked."""
    tokens = _without_commands(tokens)
    if tokens and _MAY_HAVE_IDLE_BRACES.search(text[max(0, tokens[0].start - 1) : tokens[-1].end]):
        return _without_idle_braces(tokens, text)
    return tokens


def _without_idle_braces(tokens: list[Token], text: str) -> list[Token]:
    """Drops braces that group nothing for the reader: round a sign, a function's name, or a whole equation."""
    result: list[Token] = []
    opened: list[int] = []
    for token, following in pairwise([*tokens, tokens[-1]]):
        result.append(token)
        if token.kind is SYMBOL and token.text == "{":
            opened.append(len(result) - 1)
        elif token.kind is SYMBOL and token.text == "}" and opened:
            first = opened.pop()
            before, inside = result[first - 1].text if first else "", result[first + 1 : -1]
            is_base = following.text in ("^", "_", "!", "'")
            is_styled = text.endswith("style", 0, result[first].start) and before != "/"
            is_whole = before in _LOOSE and not opened and any(inner.text in _RELATIONS for inner in inside)
            if before not in _TAKE_ARGUMENTS and (
                _is_operator(inside) or (not is_base and (not inside or is_styled or is_whole))
            ):
                del result[first], result[-1]
    return result


def _is_operator(tokens: list[Token]) -> bool:
    """Whether this is a sign or a function with no operand, such as sin²."""
    if not tokens or not (tokens[0].kind is FUNCTION or tokens[0].text in _SIGNS):
        return False
    is_script = len(tokens) > 2 and tokens[1].text in ("^", "_")
    return len(tokens) == 1 or (is_script and closers_in(tokens).get(2, 2) == len(tokens) - 1)


def _without_commands(tokens: list[Token]) -> list[Token]:
    if _DECORATIONS.isdisjoint(texts := [token.text for token in tokens]):
        return tokens
    formula = _Formula(tokens, texts)
    for index, token in enumerate(tokens):
        if token.text not in _DECORATIONS or index in formula.dropped or token.kind is not SYMBOL:
            continue
        if token.text in _MARKS:
            formula.drop_mark(index)
        elif token.text in _WRAPPERS:
            formula.unwrap(index)
        else:
            formula.align_array(index)
    return [token for index, token in enumerate(tokens) if index not in formula.dropped]


class _Formula:
    def __init__(self, tokens: list[Token], texts: list[str]) -> None:
        self.tokens = tokens
        self.dropped: set[int] = set()
        self.closers = closers_in(tokens)
        self.openers = {closer: opener for opener, closer in self.closers.items()}
        self.unpaired = set() if _STRIKING.isdisjoint(texts) else self._unpaired_cancels()

    def text(self, index: int) -> str:
        return self.tokens[index].text if 0 <= index < len(self.tokens) else ""

    def after(self, index: int) -> int:
        """Returns the index after the argument that starts here."""
        return self.closers.get(index, index) + 1

    def top_level(self, opener: int) -> list[str]:
        texts, index = [], opener + 1
        while index < self.closers.get(opener, 0):
            texts.append(self.text(index))
            index = self.after(index)
        return texts

    def past_arguments(self, index: int, count: int) -> int:
        after = index + 1
        after += self.text(after) == "·" and self.tokens[after].start == self.tokens[index].end
        for _ in range(count):
            after = self.after(after)
        return after

    def is_argument(self, index: int) -> bool:
        follows = self.text(self.openers.get(index - 1, index - 1) - 1)
        return (
            follows in (r"\frac", r"\binom") or self.text(index - 1) in _TAKE_ARGUMENTS or self.text(index - 1) == "]"
        )

    def drop_mark(self, index: int) -> None:
        after = self.past_arguments(index, _MARKS[self.text(index)])
        has_option = self.text(index).endswith("break") and (self.text(after), self.text(after + 2)) == ("[", "]")
        self.dropped.update(range(index, after + 3 * has_option))
        # The braces of `2 {\color{red} + 3}` only end the colour.
        if self.text(index) == r"\color" and index - 1 in self.closers and not self.is_argument(index - 1):
            before = self.text(index - 2)
            is_base = self.text(self.after(index - 1)) in ("^", "!")
            if not is_base and (not before.startswith("\\") or before in _LOOSE):
                self.dropped.update((index - 1, self.closers[index - 1]))

    def unwrap(self, index: int) -> None:
        command = self.text(index)
        first = self.past_arguments(index, _WRAPPERS[command])
        last = end = self.after(first)
        if command == r"\cancelto" or (command in _BRACES and self.text(end) in ("_", "^")):
            end = self.after(end + (command in _BRACES))
        inside = self.top_level(first)
        if index in self.unpaired or (command in _ENCLOSING and self._is_unclear(index, inside, end)):
            return
        self.dropped.update(range(index, first), range(last, end))
        is_list = "," in inside and _RELATIONS.isdisjoint(inside)
        is_base = self.text(end) in ("^", "!") and len(inside) > 1
        # The brace under `log x` ends its argument.
        is_base |= len(inside) > 1 and self.tokens[first + 1].kind is FUNCTION and self.text(end) not in _LOOSE
        if first in self.closers and not is_list and not is_base and not self.is_argument(index):
            self.dropped.update((first, last - 1))

    def _is_unclear(self, index: int, inside: list[str], end: int) -> bool:
        command, before, following = self.text(index), self.text(index - 1), self.text(end)
        if command in _BRACES and "…" in inside:
            return True  # Its label says how many terms there are.
        if command in _CANCELS and (following in ("^", "_") or not _RELATIONS.isdisjoint(inside)):
            return True
        is_tight = (before not in _LOOSE and before != "{" and not before.startswith(r"\begin")) or (
            following not in _LOOSE and following not in ("-", "}", *_MARKS) and not following.startswith(r"\end")
        )
        is_word = end < len(self.tokens) and self.tokens[end].kind is TEXT and before in _LOOSE
        if is_tight and not is_word and _RELATIONS.isdisjoint(inside) and ("+" in inside or "-" in inside):
            return True
        return (before == "/" or following in ("^", "!")) and len(inside) > 1

    def _unpaired_cancels(self) -> set[int]:
        """Returns the strokes that cancel nothing in pairs. What they strike may be kept or replaced."""
        unpaired: set[int] = set()
        edges = [index for index, token in enumerate(self.tokens) if token.text in _RELATIONS or token.text == _ROW]
        for start, end in pairwise([0, *edges, len(self.tokens)]):
            side = range(start, end)
            struck = {i: (self.text(i + 1), *self.top_level(i + 1)) for i in side if self.text(i) in _CANCELS}
            counts = Counter(struck.values())
            can_pair = any(self.text(i) in (r"\frac", "/", "-") for i in side)
            unpaired.update(i for i, content in struck.items() if counts[content] % 2 or not can_pair)
            replaced = [i for i in side if self.text(i) == r"\cancelto"]
            if len(replaced) == 1 and can_pair:
                unpaired.update(replaced)
        return unpaired

    def align_array(self, index: int) -> None:
        """Reads an array that only lines up its equals signs, or a system of equations in a brace, as rows."""
        first = index + 1
        if self.text(first) == "[" and self.text(first + 1) in ("t", "b", "c") and self.text(first + 2) == "]":
            self.dropped.update(range(first, first := first + 3))
        first = end = self.after(first) if self.text(index) == _ARRAY else first
        closer = self.text(index).replace("begin", "end")
        while end < len(self.tokens) and self.text(end) not in (self.text(index), closer):
            end += 1
        opens = index - (self.text(index - 1) == r"\{")
        is_system = opens < index or "cases" in closer
        # A brace after a name or a relation holds the pieces of one function.
        if is_system and not _BESIDE_A_SYSTEM.issuperset((self.text(opens - 1), self.text(end + 1))):
            return
        row: list[str] = []
        signs, depth = 0, 0
        for text in map(self.text, range(first, end)):
            depth += text.startswith(r"\begin") - text.startswith(r"\end")
            if text == r"\hline" or (text in _RELATIONS and "&" in row[:-1] and row.count("=") == 0):
                return
            # The row 0 = 3 is how a system shows that it has no solution.
            if is_system and text == "=" and row in (["0"], ["0", "&"]):
                return
            signs += text in _RELATIONS
            if not depth:
                row = [] if text == _ROW else [*row[-200:], text]
        if signs and self.text(end) == closer and self.text(index - 1) not in ("(", "[", "|"):
            self.dropped.update(range(opens, first), (end,))
