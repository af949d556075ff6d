"""Decides whether two numeric sides agree to the precision that is printed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import islice, takewhile
from math import ceil
from typing import NamedTuple

from workbook.maths.expr import Expr, Name, Number, Power, Quotient, Sum, ungrouped
from workbook.maths.failures import Misfit, Undecidable
from workbook.maths.judge import arrays
from workbook.maths.judge.comparison import paired, same
from workbook.maths.judge.evaluator import Evaluator, evaluate
from workbook.maths.rounding import round_to, write_fraction
from workbook.maths.scope import Scope
from workbook.maths.values import Array, Scalar, Value, as_fraction, entries_of
from workbook.proofread.blame.edits import swapped
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.names.ledger import Entry, Ledger
from workbook.proofread.numerals import Numeral, entries_written, numeral

_ROUNDED_LOOKING_PLACES = 3
_MOST_WIDENED = 40
_GROWTH = lazy(r"1\.0\d5?")
# Between two calculations, ≈ promises no digits. Within this share they surely agree.
_ROUGH_SHARE = Fraction(1, 100)


class Mismatch(NamedTuple):
    """One entry that differs, with the tree that wrote it on each side when that side is written out."""

    left: Scalar
    right: Scalar
    left_tree: Expr | None
    right_tree: Expr | None


class Comparison(NamedTuple):
    left: Value
    right: Value
    exact: bool
    mismatches: tuple[Mismatch, ...] = ()


class Precision(NamedTuple):
    """`entries` are the names in play, and `rough` is whether the sign is ≈."""

    scope: Scope
    entries: dict[Name, Entry]
    ledger: Ledger
    rough: bool
    # Whether the text says that it works with more digits than it prints.
    has_hidden_digits: Callable[[], bool] = bool
    # The sides of the chain so far, whose parts may stand rounded in a later one.
    earlier: Sequence[Expr] = ()

    def compare(self, left: Expr, right: Expr, *, widen: bool = True) -> Comparison:
        """Raises Undecidable when a side has no value, or the two differ in shape."""
        a, b = evaluate(left, self.scope), evaluate(right, self.scope)
        if isinstance(a, arrays.Identity) or isinstance(b, arrays.Identity):
            a, b = _sized(a, b)
        pairs = paired(a, b)
        if all(same(x, y) for x, y in pairs):
            return Comparison(a, b, exact=True)
        trees = zip(_entry_trees(left, len(pairs)), _entry_trees(right, len(pairs)), strict=True)
        entries = [Mismatch(*pair, *written) for pair, written in zip(pairs, trees, strict=True)]
        failing = [place for place, entry in enumerate(entries) if not self._agrees(entry, Fraction(0))]
        if failing and widen:
            printed = [found[0] for entry in entries for found in _printed(entry)[:1]]
            places = max((found.places for found in printed), default=0)
            slacks = zip(
                self._slack(left, a, places, len(pairs)), self._slack(right, b, places, len(pairs)), strict=True
            )
            totals = [first + second + _slack_of_terms(left, printed) for first, second in slacks]
            failing = [place for place in failing if not self._agrees(entries[place], totals[place])]
        return Comparison(a, b, False, tuple(entries[place] for place in failing))

    def _agrees(self, entry: Mismatch, slack: Fraction) -> bool:
        if same(entry.left, entry.right):
            return True
        printed = _printed(entry)
        if any(found.stands_for(other, slack, roughly=self.rough) for found, other in printed) or _is_whole_part(entry):
            return True
        a, b = as_fraction(entry.left), as_fraction(entry.right)
        return not printed and abs(a - b) <= slack + self.rough * _ROUGH_SHARE * abs(a)

    def _slack(self, side: Expr, value: Value, result_places: int, size: int) -> list[Fraction]:
        """Adds up how far each entry moves when each rounded operand moves by its last digit."""
        trials = [
            (swapped(side, node, write_fraction(node.value + Fraction(10) ** -node.places)), self.scope)
            for node in self._rounded_operands(side, result_places)[:_MOST_WIDENED]
        ]
        for name, entry in self.entries.items():
            if entry.slack and name in self.scope.meanings:
                moved = _each_entry_moved(self.scope.meanings[name], entry.slack)
                trials += [(side, self.scope.extended({name: other})) for other in moved[:_MOST_WIDENED]]
        totals = [Fraction(0)] * size
        for tree, scope in trials:
            try:
                gaps = [abs(as_fraction(x) - as_fraction(y)) for x, y in paired(evaluate(tree, scope), value)]
            except Undecidable:
                continue
            totals = [sum(pair, Fraction(0)) for pair in zip(totals, gaps * (size // len(gaps)), strict=False)]
        return totals

    def _rounded_operands(self, side: Expr, result_places: int) -> list[Number]:
        """Returns the operands that the text showed to be rounded, or that are long enough to be."""
        least = _ROUNDED_LOOKING_PLACES - 1 if self.rough else max(_ROUNDED_LOOKING_PLACES, result_places)
        nodes = (node for entry in entries_written(side) if not numeral(entry) for node in entry.walk())
        decimals = [node for node in nodes if isinstance(node, Number) and node.places > 0]
        if decimals and self.has_hidden_digits():
            return decimals
        # A rate of growth, such as the 1.045 of 1.045¹⁰, is given and not worked out.
        bases = (ungrouped(node.base) for node in side.walk() if isinstance(node, Power))
        rates = [base for base in bases if isinstance(base, Number) and _GROWTH.fullmatch(base.digits)]
        long = [node for node in decimals if node.places >= least and node not in rates]
        parts = self._earlier_values(side) if len(long) < len(decimals) else []
        return [
            node
            for node in decimals
            if node in long or node.value in self.ledger.rounded or _is_rounded_from(node, parts)
        ]

    def _earlier_values(self, side: Expr) -> list[Fraction]:
        """Returns the size of each calculation and name in the sides before this one."""
        before = takewhile(lambda tree: tree.span != side.span, self.earlier)
        parts = (node for tree in before for node in tree.walk() if not numeral(node))
        sizes, evaluator = [], Evaluator(self.scope)
        for part in islice(parts, _MOST_WIDENED):
            with suppress(Undecidable):
                if arrays.is_scalar(value := evaluator.run(part)):
                    sizes.append(abs(as_fraction(value)))
        return sizes


def _sized(a: Value, b: Value) -> tuple[Value, Value]:
    """Gives a multiple of I the entries that a failure is explained by."""
    if isinstance(a, Array) or isinstance(b, Array):
        return arrays.aligned(a, b)
    if not all(same(x, y) for x, y in paired(a, b)):
        raise Misfit("it may be a condition on the matrices")
    return a, b


def _is_rounded_from(operand: Number, values: Sequence[Fraction]) -> bool:
    """Whether it stands where one of the values stood, as 4.67 does for 14/3. With one figure that may be chance."""
    is_telling = operand.places > 1 or operand.value > 1
    is_rounding = any(round_to(value, operand.places) == operand.value for value in values)
    return is_telling and is_rounding and operand.value not in values


def _is_whole_part(entry: Mismatch) -> bool:
    """Whether a whole number is a quotient rounded either way, or a large value rounded."""
    printed = numeral(entry.right_tree) if entry.right_tree else None
    value = as_fraction(entry.left)
    # A count is rounded up as often as down: 125/40 = 4 buses, or 96.04 = 97 people.
    is_count = entry.left_tree and (isinstance(entry.left_tree, Quotient) or numeral(entry.left_tree))
    if printed is None or printed.is_decimal or abs(value) < (1 if is_count else 10):
        return False
    rounds_up = is_count and entry.left_tree and entry.left_tree.span[1] and printed.value == ceil(value)
    return bool(rounds_up) or printed.value in (int(value), round_to(value, 0))


def _slack_of_terms(side: Expr, printed: list[Numeral]) -> Fraction:
    """Returns the error that a sum may have if each product was rounded before it was added."""
    if len(printed) != 1 or not isinstance(side, Sum) or (result := printed[0]).places < _ROUNDED_LOOKING_PLACES:
        return Fraction(0)
    worked = sum(not numeral(term) for term in side.terms)
    return worked * result.unit / 2 if worked > 1 else Fraction(0)


def _printed(entry: Mismatch) -> list[tuple[Numeral, Scalar]]:
    """Returns each side of the entry that is a numeral, with the other side's value. The right side comes first."""
    sides = (entry.right_tree, entry.left), (entry.left_tree, entry.right)
    return [(printed, other) for tree, other in sides if tree and (printed := numeral(tree))]


def _entry_trees(side: Expr, size: int) -> list[Expr | None]:
    written = entries_written(side)
    return list(written) if len(written) == size else [None] * size


def _each_entry_moved(value: Value, by: Fraction) -> list[Value]:
    if not isinstance(value, Array):
        return [arrays.add(value, by)]
    width = value.shape[1]
    flat = entries_of(value)
    moved = ([arrays.add(x, by) if i == place else x for i, x in enumerate(flat)] for place in range(len(flat)))
    return [Array(tuple(tuple(row[i : i + width]) for i in range(0, len(row), width)), value.flat) for row in moved]
