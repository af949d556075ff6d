"""Finds equations in plain prose, which have no delimiters: `25 men + 15 women = 40 people`."""

import re
from collections.abc import Iterator
from itertools import pairwise

from workbook.maths.expr import Span
from workbook.maths.notation.tokens import NAME, NUMBER, SYMBOL, TEXT, Token, tokenize
from workbook.maths.notation.vocabulary import FUNCTIONS, SUBSCRIPTS, SUPERSCRIPTS
from workbook.proofread.cues import cue
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.reading import Reading, Region

_LINE_WITH_A_SIGN = lazy(r"^[^\n=≈＝]*+[=≈＝][^\n]*", re.MULTILINE)
_SIGN = lazy("[=≈＝]")
_SENTENCE_END = lazy(r"[.。](?:(?<=[a-z\d)]\.) (?=[A-Z])|(?<=。)(?=[^\W\d]))")
_BULLET = lazy(r"[ \t]*(?:[-*+•]|\d{1,3}[.)])[ \t]+(?![-+*/×=])")
_LEFT_HANGING = lazy(r"[\w)] ?[+×/] *\n\Z")
# A line with a rule and then bare numbers below it holds the tops of fractions that were laid out by hand.
_OVER_A_RULE = lazy(r"[\s*]{1,20}+[-_—]{2}[-_— ]*+\n[\s*]{0,20}+[\d(][-\d+−×*/().,; \t]*+(?<![.)])(?=\n|\Z)")
_WORD = r"(?:[A-Za-zÀ-ÖØ-öø-ž]+(?:['’][a-z]+|-[A-Za-z]{2,})*)"
_ITEM_NUMBER = r"(?<![-+×÷*/=\d)）])（\d{1,2}）"
_STACKED = r"\\[dt]?frac\{[-+\d., ]+\}\{[-+\d., ]+\}|\\sqrt\{[\d.]+\}"
_COMMAND = r"\\(?:times|div|cdot)(?![A-Za-z])"
# A formula with only this in it is a piece of the typed sum round it, as in `12 $\times$ 5 = 60`.
_PIECE = lazy(rf"(?=.*\\)(?:[-+\d.() ]|{_STACKED}|{_COMMAND})++")
_ITEM = lazy(
    rf"""[ ]?(?:
      \s+  # This and the marks of emphasis have no name, and are passed over.
    | (?P<unclear>[=<>!+\-*/]=|=>|\d+(?:st|nd|rd|th)(?=[ ]?\+)|\d+:\d+|0[xbo]?\d[\dA-Fa-f]*|\d+(?:\.\d+){{2,}}
        |(?!{_STACKED}|{_COMMAND})\\[A-Za-z]+|[A-Za-z](?=[^\W_]*+[_.])\w*[_.][A-Za-z]\w+)
    | (?P<number>(?:\d{{1,3}}(?:\.\d{{3}})+,\d+|\d+(?:,\d+)*(?:\.\d+)?|\.\d+)
        (?:[eE][-+−]?\d+(?![A-Za-z]))?(?:…|\.\.\.(?!\s*[-+]))?|{_STACKED})
    | (?P<function>(?=[a-z]++\()(?:{"|".join(FUNCTIONS)})(?=\()|(?:sqrt|sin|cos|tan|ln|exp)(?=[ ]\())
    | (?P<letter>pi\b|[A-Za-z](?:_?\d{{1,2}}(?![\d.,]\d|\d))?(?![A-Za-zÀ-ž'’]|-[A-Za-z]{{2}}|\.[a-z]\.)|[α-ωΑ-Ω])
    | (?P<word>\({_WORD}(?<=[a-z]{{2}})(?:[ ]{_WORD})*\)|{_WORD}(?:[ ](?=[A-Za-z]{{2}}){_WORD}\b(?![(.]\w))*|[一-鿿]+
        |(?<=\d)[(（][一-鿿]{{1,4}}[)）])
    | (?P<sign>[=≈＝])
    | (?:(?<![\d)])\*\*|\*\*(?![\d(])|__)
    | (?P<operator>\*\*|[-+−–*×·⋅∙∗＊/÷^＋－]|{_COMMAND})
    | (?P<open>(?!{_ITEM_NUMBER})[(\[（]) | (?P<close>[)\]）])
    | (?P<mark>\\?[$%]|[€£¥￥％‰°¢√…]|\.\.\.|[{"".join(SUPERSCRIPTS | SUBSCRIPTS)}½⅓⅔¼¾]+|(?<=[\d)])!(?=[ ]*[-+*×/=)]))
    | (?P<comma>,)
    | (?P<unclear_too>@+|[<>≤≥≠±&#{{}}_\\\ufffd]|\|(?=\S)|(?:(?<=\d)|(?<=\d[ ]))(?![→⟶⇒⟹])[¡-⿿](?=[ ]?\d))
    | (?P<stop>{_ITEM_NUMBER}|\S)
    )""",
    re.VERBOSE,
)
# A function's name as a word of the sentence, before its bracket.
NAMED_BEFORE = rf"\b(?i:{'|'.join(FUNCTIONS)}|sigmoid|relu|softmax|softplus|logit|erf) "
_APPLIED = lazy(rf"(?:[A-Za-z]|[A-Za-z\d)]['’′″]+|[A-Z]{{2}} |{NAMED_BEFORE})\Z")
_SHORT_NAME = lazy(r"[A-Za-z](?:-[a-z]+)?")
_UNCLEAR = "?"
_LONGEST_UNIT = 7
_LOOK_ROUND = 3
_LONGEST_OPERATOR = 24
_MAY_BE_WORDS = ("word", "letter", "operator")
_STARTS_OPERAND = ("number", "mark", "open")
_OPERATOR_WORDS = {"times": "×", "plus": "+", "minus": "-", "over": "/", "of": "×"}
_ENDS_OPERAND = ("number", "letter", "close", "mark")
_Item = tuple[str, int, int]


def equations_in_prose(reading: Reading) -> Iterator[Region]:
    """Yields a region, already in tokens, for each equation outside the delimited maths."""
    pieces: list[str] = []
    end = 0
    for region in reading.regions:
        width, piece = region.closes - region.opens, _PIECE.fullmatch(reading.text, region.start, region.end)
        shown = (" " * (region.start - region.opens) + piece[0]).ljust(width) if piece and not region.display else ""
        pieces += reading.text[end : region.opens], shown or "@" * width
        end = region.closes
    text = "".join([*pieces, reading.text[end:]])
    for line in _LINE_WITH_A_SIGN.finditer(text) if _SIGN.search(text) else ():
        if _OVER_A_RULE.match(text, line.end()):
            continue
        start = bullet.end() if (bullet := _BULLET.match(text, *line.span())) else line.start()
        edges = [start, *(stop.end() for stop in _SENTENCE_END.finditer(text, start, line.end())), line.end()]
        for sentence in pairwise(edges):
            if _SIGN.search(text, *sentence):
                yield from _equations_in(text, sentence)


def _equations_in(text: str, sentence: Span) -> Iterator[Region]:
    start = sentence[0]
    items = [
        (kind, *item.span(kind)) for item in _ITEM.finditer(text, *sentence) if (kind := item.lastgroup) is not None
    ]
    if text[start - 1] == "\n" and _LEFT_HANGING.search(text, max(0, start - 8), start):
        items.insert(0, ("unclear", start, start))
    for tokens in filter(_is_equation, _Sentence(text, items).cut()):
        first, last = tokens[0].start, tokens[-1].end
        yield Region(first, first, last, last, display=False, tokens=tokens)


def _is_equation(run: list[Token]) -> bool:
    """Whether a run has `=` or `≈`, with arithmetic or a letter's value. Most others are code or options."""
    signs = {token.text for token in run if token.kind is SYMBOL}
    if signs.isdisjoint(("=", "≈")):
        return False
    numbers = [token.kind for token in run].count(NUMBER)
    return numbers > 1 or (run[0].kind is NAME and _UNCLEAR not in signs and run[-1].text != "=")


class _Sentence:
    """Cuts a sentence into runs of maths. Words between a number and the next operator are that number's unit."""

    def __init__(self, text: str, items: list[_Item]) -> None:
        self.text, self.items = text, items
        self.runs: list[list[Token]] = []
        self.run: list[Token] = []
        self.has_sign = False
        # Padding at the end also answers for the places just before the start.
        self.kinds = [kind for kind, _, _ in items] + ["stop"] * _LOOK_ROUND
        self.sources = [text[start:end] for _, start, end in items] + [""] * _LOOK_ROUND
        self.remarks = self._unpaired_brackets() if "open" in self.kinds or "close" in self.kinds else set()

    def cut(self) -> list[list[Token]]:
        index, depth = 0, 0
        while index < len(self.items):
            kind, start, _ = self.items[index]
            after = index + 1
            if kind in _MAY_BE_WORDS and self._is_word(index):
                after = index
                while self._goes_with_words(after):
                    after += 1
                if not self._take_words(index, after):
                    self._end_run()
                    depth = 0
                    if self._ends_with_operator_word(start, after):
                        self._add_unclear(self.items[after - 1][2] - 1, self.items[after - 1][2])
            elif kind == "stop" or index in self.remarks or (kind == "comma" and not depth):
                self._end_run()
                depth = 0
            else:
                if kind in ("number", "open", "letter") and self._starts_afresh(index):
                    self._end_run()
                if kind == "open" and not self.run and _APPLIED.search(self.text, max(0, start - 12), start):
                    # The bracket belongs to a name that was not read, as in IQR(1.5) and f'(2).
                    self._add_unclear(start, start)
                depth += (kind == "open") - (kind == "close")
                after = self._take_maths(index)
            index = after
        self._end_run()
        return self.runs

    def touches(self, index: int) -> bool:
        """Whether an item follows the one before with no space."""
        return 0 < index < len(self.items) and self.items[index - 1][2] == self.items[index][1]

    def _is_word(self, index: int) -> bool:
        """Whether an item is a word. A lone letter is one in `a day` and `5 m`, but not in `2x` or `a + b`."""
        if self.sources[index] == "/":
            return self.kinds[index - 1] in ("number", "mark") and self.kinds[index + 1] == "word"
        if self.kinds[index] != "letter":
            return self.kinds[index] == "word"
        if self._is_times(index) or self.touches(index) or len(self.sources[index]) > 1:
            return False
        follows_number = self.kinds[index - 1] == "number" and bool(cue("unit-letter").fullmatch(self.sources[index]))
        is_article = self.sources[index] in "aAI" and self.kinds[index - 1] not in ("operator", "sign", "open")
        return follows_number or (is_article and self.kinds[index + 1] in ("word", "number", "mark"))

    def _goes_with_words(self, index: int) -> bool:
        if self.sources[index] == "/":
            return self.kinds[index + 1] in ("word", "letter")
        is_under_slash = self.sources[index - 1] == "/" and self.kinds[index] == "letter"
        is_raised = self.kinds[index] == "mark" and self.sources[index] in "²³" and self.touches(index)
        return self._is_word(index) or is_under_slash or is_raised

    def _is_times(self, index: int) -> bool:
        letter = self.sources[index]
        follows = self.kinds[index - 1] in ("number", "close", "mark", "word")
        starts_number = len(letter) > 1 or self.kinds[index + 1] in ("number", "mark")
        spaced_bracket = self.kinds[index + 1] == "open" and not self.touches(index) and not self.touches(index + 1)
        return (
            letter[:1] in ("x", "X")
            and "_" not in letter
            and bool(self.run)
            and follows
            and (starts_number or spaced_bracket)
        )

    def _take_words(self, first: int, after: int) -> bool:
        """Adds words as an operator or a unit, and returns whether the run goes on past them."""
        start, end = self.items[first][1], self.items[after - 1][2]
        words = self.text[start:end]
        if not self.run or self.kinds[first - 1] not in _ENDS_OPERAND:
            if self.run and self.kinds[first - 1] in ("operator", "open"):
                self._add_unclear(start, end)
            return False
        is_share = self.sources[first - 1][-1] in "%％" or self.sources[first - 2] == "/"
        for name, sign in _OPERATOR_WORDS.items() if self.kinds[after] in _STARTS_OPERAND else ():
            if cue(name).fullmatch(words) and (is_share or name != "of"):
                self.run.append(Token(SYMBOL, sign, start, end))
                return True
        if cue("remainder").match(words) or (
            self.kinds[after] == "number"
            and self.kinds[after + 1] == "word"
            and after == first + 1
            and cue("measure").fullmatch(words)
        ):
            self._add_unclear(start, end)
            return False
        is_clause = bool(cue("clause", re.NOFLAG).search(words.lower()))
        # The words before a sign, as in `= 26 and SD = 5`, name what comes next.
        is_clause = is_clause or self._is_next_name(first, after)
        if not (is_clause and self.kinds[after] == "sign"):
            self.run.append(Token(TEXT, words, start, end))
        leads_on = self.kinds[after] in ("operator", "sign") or (
            self.kinds[after] == "close" and after not in self.remarks
        )
        may_be_unit = (leads_on or self._is_times(after)) and words.count(" ") < _LONGEST_UNIT
        return may_be_unit and not is_clause

    def _is_next_name(self, first: int, after: int) -> bool:
        """Whether what looks like a unit is the next of a row of values, as in `A = 5 N = 100`."""
        if self.kinds[first - 2 : first] != ["sign", "number"] or self.kinds[after : after + 2] != ["sign", "number"]:
            return False
        has_unit = self.kinds[after + 2] in ("word", "letter") and self.kinds[after + 3] != "sign"
        is_remark = self.sources[after + 2].startswith("(")
        is_name = _SHORT_NAME.fullmatch(self.text, self.items[first][1], self.items[after - 1][2])
        return bool(is_name) and (is_remark or not has_unit)

    def _ends_with_operator_word(self, start: int, after: int) -> bool:
        if self.kinds[after] not in _STARTS_OPERAND:
            return False
        end = self.items[after - 1][2]
        words = self.text[max(start, end - _LONGEST_OPERATOR) : end].lower()
        return any(found.end() == len(words) for found in cue("operator-word", re.NOFLAG).finditer(words))

    def _starts_afresh(self, index: int) -> bool:
        """Whether the space before an item ends the run, as in `(1) 2 + 3`, `= 7 (3 + 4)` and `= 61 b = 65`."""
        if not self.run or self.touches(index):
            return False
        pair = self.kinds[index - 1], self.kinds[index]
        is_label = pair == ("close", "number") and len(self.run) <= 3
        is_bracket = pair in (("number", "open"), ("mark", "open"))
        is_name = pair == ("number", "letter") and self.kinds[index + 1] == "sign" and not self._is_times(index)
        return is_label or ((is_bracket or is_name) and self.has_sign)

    def _take_maths(self, index: int) -> int:
        kind, start, end = self.items[index]
        is_fraction = kind == "number" and self.sources[index + 1] == "/" and self.kinds[index + 2] == "number"
        if kind in ("unclear", "unclear_too"):
            self._add_unclear(start, end)
        elif kind == "letter" and self._is_times(index):
            self.run += [Token(SYMBOL, "×", start, start + 1), *tokenize(self.text, start + 1, end)]
        elif is_fraction and self.touches(index + 1) and self.touches(index + 2) and self._binds_tightly(index):
            self.run.append(Token(SYMBOL, r"\frac", start, start))
            for _, first, last in (self.items[index], self.items[index + 2]):
                braces = Token(SYMBOL, "{", first, first), Token(SYMBOL, "}", last, last)
                self.run += [braces[0], *tokenize(self.text, first, last), braces[1]]
            return index + 3
        else:
            if kind == "operator" and not self.run and index and not self._is_negative(index):
                # The left operand is a word, or something else that was not read.
                self._add_unclear(start, start)
            self.run += tokenize(self.text, start, end)
            self.has_sign |= self.sources[index] in ("=", "＝")
        return index + 1

    def _is_negative(self, index: int) -> bool:
        return self.sources[index] in "-−–" and self.touches(index + 1) and not self.touches(index)

    def _binds_tightly(self, index: int) -> bool:
        """Whether a fraction is one number: in `1 1/2`, and in `6 / 2/3`."""
        sign = self.sources[index - 1]
        return self.kinds[index - 1] == "number" or sign == "÷" or (sign == "/" and not self.touches(index))

    def _add_unclear(self, start: int, end: int) -> None:
        self.run.append(Token(SYMBOL, _UNCLEAR, start, end))

    def _end_run(self) -> None:
        if len(self.run) > 1:
            self.runs.append(self.run)
        self.run, self.has_sign = [], False

    def _unpaired_brackets(self) -> set[int]:
        """Returns the brackets that belong to the sentence: those with no partner, and those round an equation."""
        opened: list[int] = []
        loose: set[int] = set()
        for index, (kind, _, _) in enumerate(self.items):
            if kind == "open":
                opened.append(index)
            elif kind == "close" and opened:
                opened.pop()
            elif kind == "close":
                loose.add(index)
            elif kind in ("sign", "stop"):
                loose.update(opened)
                opened.clear()
        return loose | set(opened)
