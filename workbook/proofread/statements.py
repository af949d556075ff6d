"""Splits formulas into statements: sides joined by relations, across rows and displays."""

import re
from functools import cached_property
from typing import NamedTuple

from workbook import limits
from workbook.maths.expr import Expr, Span
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.parser import parse_tokens
from workbook.maths.notation.tokens import NAME, NUMBER, SYMBOL, TEXT, Token, tokenize
from workbook.proofread.cues import cue
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.notation import BookParser, in_subjects_spelling
from workbook.proofread.readers.prose import NAMED_BEFORE
from workbook.proofread.readers.reading import Region
from workbook.proofread.splitting.clauses import OPERATORS, Clause, rows_of
from workbook.proofread.splitting.decoration import undecorated
from workbook.proofread.splitting.quantities import Unit, without_units
from workbook.proofread.splitting.separators import with_whole_numbers
from workbook.proofread.splitting.shorthand import respelled
from workbook.proofread.splitting.typesetting import plainly_set
from workbook.proofread.splitting.words import as_read

EQUALITIES = frozenset({"=", "≈"})
_ACRONYMS = frozenset({"SSE", "SST", "SSR", "RSS", "TSS", "ESS", "MSE", "MAE"})
_LONGEST_NAME = 4
_OPERATOR_BEFORE = lazy(r"(?:[\w)$] ?[+×−÷] ?|= ?[\d.]+ ?[-–/*]? ?(?<![\d.] )|[-+−–] ?[\d.]+\))\Z")
_FUNCTION_BEFORE = lazy(rf"{NAMED_BEFORE}\Z")
_OPERATOR_AFTER = lazy(r" ?[+×−÷] ?[\w($]|\(\d*\.\d")
_WORD_AND_NUMBER = lazy(r" ?([^\W\d]{1,8}) ?\d")
_INDENT = lazy(r"(?:&\s*\\q?quad|\{\})\s*\Z")
_NAMED_IN_WORDS = lazy(r"\s*\\text\{[\w ]+\}\s*=")
_ONLY_SPACE = lazy(r"\s*")
_NO_WORDS = lazy(r"(?:[\s.。>]|\\(?:\\|(?:small|med|big)skip|newline|par|noindent|q?quad)|<br ?/?>)*")
_COLUMN_COUNT = lazy(r"\\begin\s*\{alignat\*?\}\s*\{\s*\d+\s*\}")


class Parsed(NamedTuple):
    """`problem` says why there is no `tree`. `bare_end` is where the side ends without its unit."""

    tree: Expr | None
    problem: str
    units: dict[int, Unit]
    bare_end: int


class Side:
    """The tokens between two relations. They are parsed only when a rule asks."""

    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens

    @property
    def span(self) -> Span:
        return self.tokens[0].start, self.tokens[-1].end

    @property
    def tree(self) -> Expr | None:
        return self.parsed.tree

    @property
    def units(self) -> dict[int, Unit]:
        """Each unit, by the place where its number ends."""
        return self.parsed.units

    @cached_property
    def parsed(self) -> Parsed:
        tree, problem = None, ""
        bare, units = without_units(self.tokens)
        if not self.tokens:
            problem = "a side is missing"
        elif any(token.text == "?" for token in bare):
            problem = "part of it is not maths, or stands outside the formula"
        elif self.tokens[-1].end - self.tokens[0].start > limits.FORMULA_CHARACTERS:
            problem = "it is too long"
        else:
            try:
                tree = parse_tokens(bare, BookParser)
            except ParseError as error:
                problem = error.reason
            except RecursionError:
                problem = "it is nested too deeply"
        return Parsed(tree, problem, units, bare[-1].end if bare else 0)


class Statement:
    """`relations[i]` stands between `sides[i]` and `sides[i + 1]`. A side may be empty."""

    __slots__ = ("region", "relations", "sides")

    def __init__(self, region: Region, sides: list[Side], relations: list[Token]) -> None:
        self.region, self.sides, self.relations = region, sides, relations

    @property
    def span(self) -> Span:
        first, last = self.sides[0].tokens or self.relations, self.sides[-1].tokens or self.relations
        return first[0].start, last[-1].end


def statements_of(text: str, regions: list[Region]) -> list[Statement]:
    """Returns every statement in order. A formula that opens with a relation goes on from the one just before."""
    statements: list[Statement] = []
    end = 0
    for region in regions:
        found = statements_in(text, region)
        if found and not region.tokens:
            _mark_loose_ends(found, text, region)
        adjoins = end and statements and found and _between(statements[-1], found[0]).fullmatch(text, end, region.opens)
        # A display goes on from the display before it, and not from a remark in between.
        if adjoins and region.display and statements[-1].region.tokens:
            adjoins = None
        if adjoins and _NAMED_IN_WORDS.match(text, region.start):
            adjoins = None
        if adjoins and region.display and not found[0].relations and (tokens := found[0].sides[0].tokens):
            # After a minus it may be the rest of the last display, or stand by itself.
            tokens[:0] = [Token(SYMBOL, "?", tokens[0].start, tokens[0].start)] if tokens[0].text == "-" else []
        if adjoins and _goes_on(statements[-1].sides[-1].tokens, found[0].sides[0].tokens, region):
            last, first = statements[-1], found.pop(0)
            if last.relations and not last.sides[-1].tokens and not first.sides[0].tokens:
                del last.relations[-1], last.sides[-1]
            last.sides[-1].tokens += first.sides[0].tokens
            last.sides += first.sides[1:]
            last.relations += first.relations
        statements += found
        # What follows prose between rows would go on from a formula in that prose.
        end = 0 if found and found[-1].region is not region else region.closes
    return statements


def statements_in(text: str, region: Region) -> list[Statement]:
    """Returns the statements of one formula."""
    statements: list[Statement] = []
    open_one: Statement | None = None
    columns = _COLUMN_COUNT.match(text, region.opens)
    start = max(region.start, columns.end()) if columns else region.start
    tokens, asides = plainly_set(region.tokens or tokenize(text, start, region.end, _ACRONYMS), text)
    tokens = in_subjects_spelling(
        respelled(with_whole_numbers(tokens if region.tokens else as_read(tokens, text), text), text), text
    )
    for row in rows_of(undecorated(tokens, text), text):
        owners: list[Statement] = []
        for clause in row:
            if statements and not open_one and _goes_on_in_columns(clause, text):
                continue
            if not owners and open_one and _continues(open_one, clause, text):
                owners.append(open_one)
            else:
                owners.append(Statement(region, [Side([])], []))
                statements.append(owners[-1])
            _extend(owners[-1], clause)
        if owners:
            # Under several equations side by side, a row could be going on from any of them.
            stating = [owner for owner in owners if owner.relations] or owners[:1]
            open_one = stating[0] if len(stating) == 1 else None
    for lead in (statement.sides[0].tokens for statement in statements):
        if _is_named_by_a_percentage(lead):
            lead[:] = [Token(TEXT, text[lead[0].start : lead[-1].end], lead[0].start, lead[-1].end)]
    if asides:
        statements += (found for aside in asides for found in statements_in(text, Region(*aside, display=False)))
        statements.sort(key=lambda statement: statement.span)
    return statements


def _is_named_by_a_percentage(lead: list[Token]) -> bool:
    """Whether a first side is a name such as `95% CI`."""
    is_percentage = len(lead) > 2 and lead[0].kind is NUMBER and lead[1].text[-1:] in ("%", "％")
    return is_percentage and all(token.kind in (TEXT, NAME) for token in lead[2:]) and lead[-1].kind is TEXT


def _goes_on_in_columns(clause: Clause, text: str) -> bool:
    """Whether it is `&= a && = b`, which under two equations goes on from each."""
    signs = clause.relations
    return not clause.pieces[0] and len(signs) > 1 and "&" in text[signs[0].end : signs[-1].start]


def _mark_loose_ends(found: list[Statement], text: str, region: Region) -> None:
    """Makes a side unreadable if it goes on outside the delimiters, as in `n/2 + $1 = 23$`."""
    first, last = found[0].sides[0].tokens, found[-1].sides[-1].tokens
    before = text, max(0, region.opens - 12), region.opens
    if first and (_OPERATOR_BEFORE.search(*before) or (first[0].text == "(" and _FUNCTION_BEFORE.search(*before))):
        first.insert(0, Token(SYMBOL, "?", first[0].start, first[0].start))
    unit = _WORD_AND_NUMBER.match(text, region.closes)
    if last and (_OPERATOR_AFTER.match(text, region.closes) or (unit and cue("measure").fullmatch(unit[1]))):
        last.append(Token(SYMBOL, "?", last[-1].end, last[-1].end))


def _between(last: Statement, first: Statement) -> re.Pattern[str]:
    """Returns what may stand between two parts of a chain. After a full stop, `u = 2x` is an aside and no part."""
    lead = last.sides[0].tokens
    is_aside = len(last.relations) == 1 and 0 < len(lead) <= _LONGEST_NAME and lead[0].kind is NAME
    return _ONLY_SPACE if is_aside or first.sides[0].tokens else _NO_WORDS


def _runs_on(before: list[Token], after: list[Token]) -> bool:
    return bool(before and after) and (before[-1].text in OPERATORS or after[0].text in ("+", "·", "×", "/"))


def _goes_on(before: list[Token], after: list[Token], region: Region) -> bool:
    return not before or not after or (region.display and _runs_on(before, after))


def _continues(statement: Statement, clause: Clause, text: str) -> bool:
    before, first = statement.sides[-1].tokens, clause.pieces[0]
    if not first or not before or _runs_on(before, first):
        return True
    # A row that opens with a minus goes on from the last, unless it is an equation of its own.
    is_indented = _INDENT.search(text, max(0, first[0].start - 20), first[0].start)
    return first[0].text == "-" and (bool(is_indented) or not (clause.relations and statement.relations))


def _extend(statement: Statement, clause: Clause) -> None:
    tokens, first = statement.sides[-1].tokens, clause.pieces[0]
    # Some authors repeat the sign at the end of a row and the start of the next.
    tokens += first[1:] if tokens and first and first[0].text == tokens[-1].text else first
    is_repeated = not tokens and bool(statement.relations)
    for relation, piece in zip(clause.relations, clause.pieces[1:], strict=True):
        if is_repeated:
            tokens += piece
            is_repeated = False
            continue
        is_negated = tokens and tokens[-1].text == r"\not"
        statement.relations.append(Token(SYMBOL, "≠", tokens.pop().start, relation.end) if is_negated else relation)
        statement.sides.append(Side(tokens := piece))
