"""Splits formulas into statements: sides joined by relations, across rows and displays."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from workbook import limits
from workbook.expr import Expr, Span
from workbook.notation.cursor import ParseError
from workbook.notation.parser import parse_tokens
from workbook.notation.tokens import Kind, Token, tokenize
from workbook.proofread.cues import cue
from workbook.proofread.decoration import undecorated
from workbook.proofread.digits import with_whole_numbers
from workbook.proofread.quantities import Unit, without_units
from workbook.proofread.readers.reading import Reading, Region
from workbook.proofread.shorthand import respelled

EQUALITIES = frozenset({"=", "≈"})
_RELATIONS = EQUALITIES | {"≠", "<", "≤", ">", "≥", "←", "→", ":=", r"\in", r"\equiv", r"\sim", r"\propto", "∈", "≡"}
_RELATIONS |= {r"\coloneqq", r"\triangleq", r"\simeq", r"\cong", r"\doteq", r"\ll", r"\gg", r"\mapsto", r"\subset"}
_SEPARATORS = {",", ";", "；", "。", r"\implies", r"\iff", r"\therefore", r"\because", "⇒", "⟹", "⇔", "∴"}
_SEPARATORS |= {
    rf"\{length}{way}arrow" for length in ("", "Long") for way in ("Right", "right", "Leftright", "leftright")
}
_GAPS = {r"\quad", r"\qquad"}
_OPERATORS = {"+", "-", "·", "×", "/"}
_LAYOUT = re.compile(r"\\(?:begin|end)\{(?:align(?:ed|at|edat)?|gather(?:ed)?|split|eqnarray|equation|multline)\*?\}")
_OPENERS, _CLOSERS = {"(", "[", "{", r"\{", r"\langle"}, {")", "]", "}", r"\}", r"\rangle"}
_ONLY_SPACE = re.compile(r"\s*")
_GROUPED_DIGITS = re.compile(r"\d,\d")


@dataclass
class Side:
    """The tokens between two relations. They are parsed only when a rule asks."""

    tokens: list[Token] = field(default_factory=list)

    @property
    def span(self) -> Span:
        return self.tokens[0].start, self.tokens[-1].end

    @cached_property
    def _bare(self) -> tuple[list[Token], dict[int, Unit]]:
        return without_units(self.tokens)

    @property
    def units(self) -> dict[int, Unit]:
        """Each unit, by the place where its number ends."""
        return self._bare[1]

    @property
    def bare_end(self) -> int:
        return self._bare[0][-1].end

    @cached_property
    def parsed(self) -> Expr | ParseError:
        if self.tokens and self.span[1] - self.span[0] > limits.FORMULA_CHARACTERS:
            return ParseError("it is too long", self.span[0])
        try:
            return parse_tokens(self._bare[0])
        except ParseError as error:
            return error
        except RecursionError:
            return ParseError("it is nested too deeply", self.span[0])

    @property
    def tree(self) -> Expr | None:
        return self.parsed if isinstance(self.parsed, Expr) else None


@dataclass
class Statement:
    """`relations[i]` stands between `sides[i]` and `sides[i + 1]`. A side may be empty."""

    region: Region
    sides: list[Side] = field(default_factory=lambda: [Side()])
    relations: list[Token] = field(default_factory=list)

    @property
    def span(self) -> Span:
        tokens = [*self.relations, *(token for side in self.sides for token in side.tokens[:1] + side.tokens[-1:])]
        return min(token.start for token in tokens), max(token.end for token in tokens)


def statements_of(reading: Reading, words: frozenset[str] = frozenset()) -> list[Statement]:
    """Returns every statement in order. A formula that opens with a relation goes on from the one just before."""
    statements: list[Statement] = []
    end = 0
    for region in reading.regions:
        found = statements_in(reading.text, region, words)
        adjoins = statements and found and _ONLY_SPACE.fullmatch(reading.text, end, region.opens)
        if adjoins and _goes_on(statements[-1].sides[-1].tokens, found[0].sides[0].tokens, region):
            last, first = statements[-1], found.pop(0)
            if last.relations and not last.sides[-1].tokens and not first.sides[0].tokens:
                del last.relations[-1], last.sides[-1]
            last.sides[-1:] = [Side(last.sides[-1].tokens + first.sides[0].tokens), *first.sides[1:]]
            last.relations += first.relations
        statements += found
        end = region.closes
    return statements


def statements_in(text: str, region: Region, words: frozenset[str] = frozenset()) -> list[Statement]:
    """Returns the statements of one formula. `words` are names not to split into letters."""
    statements: list[Statement] = []
    open_one: Statement | None = None
    tokens = region.tokens or tokenize(text, region.start, region.end, words)
    for row in _rows(undecorated(respelled(with_whole_numbers(tokens, text), text))):
        owners: list[Statement] = []
        for clause in _clauses(row, text):
            if not owners and open_one and _continues(open_one, clause):
                owners.append(open_one)
            else:
                owners.append(Statement(region))
                statements.append(owners[-1])
            _extend(owners[-1], clause)
        if owners:
            # Under several equations side by side, a row could be going on from any of them.
            stating = [owner for owner in owners if owner.relations] or owners[:1]
            open_one = stating[0] if len(stating) == 1 else None
    return statements


_Placed = tuple[Token, int]


def _rows(tokens: list[Token]) -> Iterator[list[_Placed]]:
    """Yields each row's tokens, with how deep in brackets each is."""
    row: list[_Placed] = []
    depth, skip_to = 0, ""
    for index, token in enumerate(tokens):
        text = token.text if token.kind is Kind.SYMBOL else ""
        if skip_to:
            skip_to = "" if text == skip_to else skip_to
        elif text == "\\\\" and not depth:
            yield row
            row = []
            following = tokens[index + 1 : index + 2]
            skip_to = "]" if following and following[0].text == "[" and following[0].start == token.end else ""
        elif text.startswith((r"\begin", r"\end")) and _LAYOUT.fullmatch(text):
            skip_to = "}" if text.startswith((r"\begin{alignat", r"\begin{alignedat")) else ""
        else:
            depth = max(0, depth - (text in _CLOSERS or text.startswith(r"\end")))
            row.append((token, depth))
            depth += text in _OPENERS or text.startswith(r"\begin")
    yield row


def _clauses(row: list[_Placed], text: str) -> Iterator[list[_Placed]]:
    """Splits a row at commas, gaps, words and columns, and drops the remarks among them."""
    clause: list[_Placed] = []
    has_relation = False
    for index, (token, depth) in enumerate(row):
        following = row[index + 1][0] if index + 1 < len(row) else None
        if depth and token.text not in _GAPS and token.text != "\\\\":
            ends = False
        elif token.kind is Kind.TEXT:
            is_remark = not clause and (following is None or not _is_relation(following, 0)) and index > 0
            ends = is_remark or _is_connective(token) or (following is None and token.text.lstrip()[:1] in "(.,（")
        elif token.kind is not Kind.SYMBOL:
            ends = False
        elif token.text == "&" or token.text in _GAPS:
            joins = following is not None and (following.text in _OPERATORS or following.text in _RELATIONS)
            if depth or joins or _dangles(clause) or (token.text == "&" and not has_relation):
                continue
            ends = True
        else:
            in_number = token.text == "," and _GROUPED_DIGITS.match(text, token.start - 1) and _is_grouping(row, index)
            ends = (token.text in _SEPARATORS and not in_number) or (token.text == "." and _ends_sentence(following))
        if not ends:
            clause.append((token, depth))
            has_relation = has_relation or _is_relation(token, depth)
        elif clause:
            yield clause
            clause, has_relation = [], False
    if clause:
        yield clause


def _is_grouping(row: list[_Placed], index: int) -> bool:
    """Whether a comma between digits may be part of a number. It is not in `x=1,2y=4`."""
    after = [token for token, _ in row[index + 1 : index + 3]]
    return len(after) < 2 or after[1].kind is not Kind.NAME or len(after[0].text) == 3


def _ends_sentence(following: Token | None) -> bool:
    return following is None or following.kind is Kind.TEXT or following.text in _GAPS or following.text == "&"


def _is_connective(token: Token) -> bool:
    return bool(cue("connective").match(token.text.strip(" ,.;:，")) or not token.text.strip(" ,.;:，。"))


def _is_relation(token: Token, depth: int) -> bool:
    return not depth and token.kind is Kind.SYMBOL and token.text in _RELATIONS


def _has_relation(clause: list[_Placed]) -> bool:
    return any(_is_relation(*placed) for placed in clause)


def _dangles(clause: list[_Placed]) -> bool:
    return bool(clause) and (clause[-1][0].text in _OPERATORS or _is_relation(*clause[-1]))


def _runs_on(before: list[Token], after: list[Token]) -> bool:
    return bool(before and after) and (before[-1].text in _OPERATORS or after[0].text in _OPERATORS - {"-"})


def _goes_on(before: list[Token], after: list[Token], region: Region) -> bool:
    return not before or not after or (region.display and _runs_on(before, after))


def _continues(statement: Statement, clause: list[_Placed]) -> bool:
    before, first = statement.sides[-1].tokens, clause[0][0]
    if _is_relation(*clause[0]) or not before or _runs_on(before, [first]):
        return True
    # A row that opens with a minus goes on from the last, unless it is an equation of its own.
    return first.text == "-" and not (_has_relation(clause) and statement.relations)


def _extend(statement: Statement, clause: list[_Placed]) -> None:
    for position, (token, depth) in enumerate(clause):
        side = statement.sides[-1]
        if not _is_relation(token, depth):
            # Some authors repeat the sign at the end of a row and the start of the next.
            if position or not side.tokens or token.text != side.tokens[-1].text:
                side.tokens.append(token)
        elif side.tokens and side.tokens[-1].text == r"\not":
            statement.relations.append(token._replace(text="≠", start=side.tokens.pop().start))
            statement.sides.append(Side())
        elif side.tokens or position or not statement.relations:
            statement.relations.append(token)
            statement.sides.append(Side())
