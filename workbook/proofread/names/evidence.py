"""Weighs names that have left their scope. They may confirm a line, and fault only one that they very nearly fit."""

from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from workbook.frozen import replace
from workbook.maths.expr import Apply, Evaluated, Expr, Integral, Limit, Name, Number, variables_of
from workbook.maths.judge.comparison import Judge
from workbook.maths.notation.calculator import to_calculator
from workbook.maths.notation.plain import to_plain
from workbook.proofread.chains import Decided, decide_chain
from workbook.proofread.claims import Fails, Holds, Outcome, Slip, Undecided
from workbook.proofread.context import Context
from workbook.proofread.findings import DEFINITION
from workbook.proofread.names.givens import follows_from_earlier
from workbook.proofread.names.ledger import Entry, Ledger, names_behind, names_in
from workbook.proofread.names.roles import read_sides
from workbook.proofread.numerals import numeral
from workbook.proofread.rules.doubts import STALE
from workbook.proofread.subjects import with_meanings

# A name from further back than this, in characters, faults nothing once it has left its scope.
_NEAR = 1500
_SAME_SENTENCE, _SAME_PARAGRAPH = 80, 600
# With less than this in common, two numbers or two formulas may be alike by chance.
_TELLING_DIGITS, _TELLING_CHARACTERS = 3, 7
_NO_BRACKETS = str.maketrans("", "", "[], ")
_TRIVIAL = {Number("0"), Number("1")}


class Weighed(NamedTuple):
    """`names` are the remembered ones that a slip rests on, each with the place where it was set."""

    context: Context
    decided: Decided
    names: list[tuple[str, int]]


def weighed(context: Context) -> Weighed:
    """Decides a statement with the names in scope, and then what is left of it with those of the past."""
    ledger = known = context.ledger
    decided = decide_chain(context)
    if ledger.past and _reaches_the_past(context, decided):
        view = ledger.with_past(context.position)
        trees = with_meanings(read_sides(context.statement, view), context.statement, view)
        recalled = context.with_names(view, trees)
        if merged := _merged(decided, decide_chain(recalled), recalled):
            context, decided, known = context.with_names(ledger, trees), merged, view
    if decided.slips and _may_be_stale(context, decided, known):
        decided = decided.doubted(STALE)
    blamed: dict[Name, Entry] = {}
    for sides, outcome in _links(context, decided):
        if isinstance(outcome, Fails):
            blamed |= _entries_used(sides, known)
        elif isinstance(outcome, Holds) and known.entries and not outcome.assuming and _TRIVIAL.isdisjoint(sides):
            # A rule with f on both sides may hold for any f, so it bears none out.
            general = set(names_in(sides[0])) & set(names_in(sides[1]))
            reached = known.reached_by(sides, general)
            # A name from an earlier example may fit a single digit, or its own formula, by chance.
            if any(_is_digit(side) or isinstance(side, Name) for side in sides):
                reached = {name: entry for name, entry in reached.items() if entry.position >= ledger.began}
            ledger.note_agreement(reached, context.position)
    outcomes = [
        Holds() if isinstance(outcome, Undecided) and follows_from_earlier(context, place, outcome) else outcome
        for place, outcome in enumerate(decided.outcomes)
    ]
    names = [(to_plain(name), entry.stated or entry.position) for name, entry in blamed.items()]
    return Weighed(context, decided._replace(outcomes=outcomes), names)


def _is_digit(tree: Expr) -> bool:
    return bool((number := numeral(tree)) and number.figures == 1)


def _may_be_stale(context: Context, decided: Decided, ledger: Ledger) -> bool:
    """Whether the slips rest on names from some way back, and no small edit shows that those are still meant."""
    failing = [sides for sides, outcome in _links(context, decided) if isinstance(outcome, Fails)]
    used = [_entries_used(sides, ledger).values() for sides in failing]
    if not used or not all(used):
        return False
    since = min(max(entry.position, entry.agreed) for entries in used for entry in entries)
    # A Chinese character takes three bytes, and says about as much as three letters.
    distance = len(context.text[since : context.statement.span[0]].encode(errors="replace"))
    return not any(
        is_near_miss(slip, context.with_names(ledger, context.trees))
        or (slip.rule not in ("wrong-result", "wrong-operand") and not slip.blames_nothing)
        or distance < (_SAME_SENTENCE if slip.blames_nothing else _SAME_PARAGRAPH)
        for slip in decided.slips
    )


def _links(context: Context, decided: Decided) -> list[tuple[list[Expr], Outcome | None]]:
    links = zip(pairwise(context.trees), decided.outcomes, strict=True)
    return [([left, right], outcome) for (left, right), outcome in links if left and right]


def _entries_used(sides: list[Expr], ledger: Ledger) -> dict[Name, Entry]:
    """Returns the entries that the sides reach. Between formulas in x, a value that x once had plays no part."""
    entries = ledger.reached_by(sides)
    free = set.intersection(*(set(variables_of(side)) for side in sides))
    bound = {node.variable for side in sides for node in side.walk() if isinstance(node, Integral | Evaluated | Limit)}
    return {name: e for name, e in entries.items() if name not in bound and not (e.is_number and name in free)}


def _reaches_the_past(context: Context, decided: Decided) -> bool:
    """Whether an open link has a past formula or matrix in it, or only letters that have had values."""
    ledger = context.ledger
    for sides, outcome in _links(context, decided):
        if outcome is None or isinstance(outcome, Holds) or outcome == Undecided(DEFINITION):
            continue
        behind = (name for entry in ledger.reached_by(sides).values() for name in names_behind(entry.meaning))
        missing = {*names_in(sides[0]), *names_in(sides[1]), *behind} - ledger.entries.keys()
        # A general rule is not settled by one f for which it happens to hold.
        left, right = ({node.function for node in side.walk() if isinstance(node, Apply)} for side in sides)
        missing -= left & right
        recalled = [ledger.past[name] for name in missing if name in ledger.past]
        letters = {name for side in sides for name in variables_of(side)} & missing
        if recalled and (letters <= ledger.past.keys() or not all(entry.is_number for entry in recalled)):
            return True
    return False


def _merged(first: Decided, second: Decided, recalled: Context) -> Decided | None:
    """Returns what the past names add to the first verdict, if anything."""
    pairs = list(zip(first.outcomes, second.outcomes, strict=True))
    gained = [old for old, new in pairs if isinstance(new, Holds) and not isinstance(old, Holds)]
    if not first.slips and second.slips and all(is_near_miss(slip, recalled) for slip in second.slips):
        return second
    if not gained:
        return None
    is_cleared = any(isinstance(old, Fails) for old in gained)
    outcomes = [
        new if isinstance(new, Holds) else Undecided(STALE) if is_cleared and isinstance(old, Fails) else old
        for old, new in pairs
    ]
    return first._replace(outcomes=outcomes, slips=[] if is_cleared else first.slips)


def is_near_miss(slip: Slip, context: Context) -> bool:
    """Whether what is written is one small edit from the truth. A stale name gives something unrelated."""
    trees = [tree for tree in context.trees if tree]
    written = next((node for tree in trees for node in tree.walk() if node.span == slip.span), None)
    ages = [entry.age(context.position) for entry in context.ledger.reached_by(trees).values()]
    if not written or not slip.expected or max(ages, default=0) > _NEAR:
        return False
    old, new = (text.translate(_NO_BRACKETS) for text in (to_calculator(written), slip.expected))
    number = numeral(written)
    kept = sum(block.size for block in SequenceMatcher(None, old, new).get_matching_blocks())
    changed = max(len(old), len(new)) - kept
    if not number:
        # With a free choice of names to put for a number, something will often fit.
        has_new_name = sum(map(str.isalpha, new)) > sum(map(str.isalpha, old)) and len(new) == len(old)
        return not has_new_name and changed <= 2 and kept >= _TELLING_CHARACTERS
    if number.figures >= _TELLING_DIGITS and changed <= 1:
        return True
    if not isinstance(lead := trees[0], Apply) or not lead.primes or written in _TRIVIAL:
        return False
    # The value of the derivative before was copied.
    return Judge(context.ledger.scope_of(lead)).holds(replace(lead, primes=lead.primes - 1), written)
