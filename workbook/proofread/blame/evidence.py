"""What the rest of the text says about an edit: the numbers that it prints, and the lines that use a definition."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import NamedTuple

from workbook.maths.expr import Apply, Expr, Name, Neg, Number, Sum
from workbook.maths.failures import Undecidable
from workbook.maths.judge.evaluator import evaluate
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Function, Meaning, Scope
from workbook.maths.values import Exact, is_exact
from workbook.proofread.blame.digits import figures
from workbook.proofread.blame.edits import Edit
from workbook.proofread.claims import Claim
from workbook.proofread.context import Context
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.roles import read_sides
from workbook.proofread.numerals import is_result, numeral, written_like

_NUMBER = lazy(r"(?<![\d.])(?:\d{1,3}(?:,\d{3}){1,5}|\d{0,15}\.\d{1,15}|\d{1,15})(?!\d)")
_BEFORE, _AFTER = 1500, 600
_MOST_PARTS, _MOST_NAMES = 40, 4
# What another link is worth that an edit mends too. A second derivative may only be following a wrong first one.
_BORNE_OUT, _FOLLOWED = 9, 2
# What it is worth that a number is printed elsewhere too, by its figures.
_WORTH = (0.5, 1, 2, 6)
TELLING_FIGURES = 3


class Numbers:
    """The numbers round a claim. Each one `before` it comes with the place where it was last printed."""

    def __init__(self, claim: Claim, scope: Scope) -> None:
        context, sides = claim.context, claim.context.statement.sides
        start, end = sides[claim.first].span[0], sides[claim.second].span[1]
        self._scope, self._results, self._entries = scope, context.ledger.results, context.ledger.entries
        self.before = _printed(context.text, max(context.ledger.began, start - _BEFORE), start)
        self.after = _printed(context.text, end, end + _AFTER)

    def weighed(self, edits: list[Edit], side: Expr, goal: Expr, *, is_given: bool) -> Iterator[Edit]:
        """Adds the stale numbers to the edits, and makes an edit cheaper or dearer as its numbers are borne out.

        A side that `is_given` is not fixed by the goal, so each further digit in it is a further guess.
        """
        parts = self._parts(goal)
        numbers = [node for node in side.walk() if isinstance(node, Number)]
        repeats = {id(node) for place, node in enumerate(numbers) if node in numbers[:place]}
        repeated = {node for node in numbers if id(node) in repeats and figures(node.digits) >= TELLING_FIGURES}
        for edit in (*edits, *self._miscopied(side, parts)):
            old, new = _size(edit.old), _size(edit.new)
            if old is None or new is None or old == new:
                yield edit
                continue
            cost = edit.cost + self._worth(old, parts) - (worth := self._worth(new, parts))
            if id(old) in repeats:
                # A number that the text gave is rightly used twice. Any other may be a copy of its neighbour.
                cost += 2 if old.value in self.before else -2
            if is_given and not worth:
                cost += 3.3 * (figures(new.digits) - figures(old.digits))
            yield edit._replace(cost=cost, copies=edit.old in repeated)

    def _worth(self, number: Number, parts: dict[Exact, Expr]) -> float:
        length = min(figures(number.digits), TELLING_FIGURES)
        is_printed = number.value in self.before or (number.value in self.after and length == TELLING_FIGURES)
        return max(_WORTH[length] * is_printed, 2 * (number.value in parts or -number.value in parts))

    def _parts(self, goal: Expr) -> dict[Exact, Expr]:
        """Returns the values of the other side's parts. A name comes last, so that it is the one that is kept."""
        parts: dict[Exact, Expr] = {}
        for node in sorted(islice(goal.walk(), 1, _MOST_PARTS), key=lambda node: isinstance(node, Name)):
            with suppress(Undecidable):
                if isinstance(value := evaluate(node, self._scope), int | Fraction):
                    parts[value] = node
        return parts

    def _miscopied(self, side: Expr, parts: dict[Exact, Expr]) -> Iterator[Edit]:
        results = [value for value in self._results if value.denominator > 1 or not -100 < value < 100]
        for operand in islice(_operands(side), _MOST_PARTS):
            size = _size(operand)
            for value, part in parts.items():
                new = write_exact(value) if value.denominator < 10**6 else written_like(value, operand)
                if not isinstance(part, Name):
                    yield Edit(operand, new, 7, "")
                    continue
                entry, printed = self._entries.get(part), numeral(operand)
                is_stale = entry and printed and is_exact(entry.earlier) and printed.stands_for(entry.earlier)
                cause = f"{to_plain(part)} is {to_plain(new)} here"
                yield Edit(operand, new, 3, f"a stale operand: {cause}" if is_stale else cause)
            # A 0 is seldom stale, and any number may be added in its place.
            if size and size.value:
                for value in dict.fromkeys(results):
                    is_older = self.before.get(max(value, -value), 0) < self.before.get(size.value, 0)
                    yield Edit(operand, write_exact(value), 7 + 4 * is_older, "a stale operand")


def _printed(text: str, start: int, end: int) -> dict[Exact, int]:
    return {Fraction(found[0].replace(",", "")): found.start() for found in _NUMBER.finditer(text, start, end)}


def _size(tree: Expr) -> Number | None:
    size = tree.inner if isinstance(tree, Neg) else tree
    return size if isinstance(size, Number) else None


def _operands(tree: Expr) -> Iterator[Expr]:
    """Yields each number with its sign, unless that subtracts it."""
    if _size(tree):
        yield tree
        return
    for place, child in enumerate(tree.children):
        yield from _operands(child.inner if place and isinstance(tree, Sum) and isinstance(child, Neg) else child)


class Definition(NamedTuple):
    """Where a name got its meaning. `witnesses` are the other links that use it, each with what it is worth."""

    name: Name
    lead: Expr
    tree: Expr
    meaning: Meaning
    witnesses: list[tuple[Expr, Expr, int]]

    def meaning_with(self, mended: Expr) -> Meaning:
        if isinstance(self.meaning, Function):
            return Function(self.meaning.parameters, mended)
        with suppress(Undecidable):
            return mended if isinstance(self.meaning, Expr) else evaluate(mended)
        return mended


def definitions(claim: Claim, scope: Scope) -> Iterator[Definition]:
    """Yields the definitions that the claim rests on, but for those that a line since has borne out."""
    context, ledger = claim.context, claim.context.ledger
    for name, meaning in islice(scope.meanings.items(), _MOST_NAMES):
        is_formula = isinstance(meaning, Expr | Function)
        if not (source := _source_of(name, context)):
            continue
        lead, tree, *others = source.trees
        if not (lead and tree and (is_formula or (is_result(tree) and not others))):
            continue
        witnesses = [(lead, other, _BORNE_OUT) for other in others[:1] if other and not numeral(other)]
        for later in context.upcoming:
            if later.relations and later.relations[0].text == "=":
                left, right, *_ = read_sides(later, ledger)
                if left and right and name in ledger.reached_by([left]):
                    witnesses.append((left, right, _FOLLOWED if is_formula else _BORNE_OUT))
        yield Definition(name, lead, tree, meaning, witnesses)


def _source_of(name: Name, context: Context) -> Context | None:
    for earlier in reversed(context.earlier):
        lead = earlier.trees[0]
        if any(earlier.held) and name in context.ledger.reached_by(filter(None, earlier.trees)):
            return None
        if earlier.trees[1:] and name == (lead.function if isinstance(lead, Apply) and not lead.primes else lead):
            return earlier
    return None
