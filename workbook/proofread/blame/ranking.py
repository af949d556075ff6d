"""Ranks the edits that would mend a failure, and says which of them, if any, stands out."""

from collections.abc import Iterator
from itertools import chain, islice
from math import inf, log2
from typing import NamedTuple

from workbook.maths.expr import Expr, Name, Number, Power, Product, Quotient, Sum, variables_of
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.proofread.blame.edits import Edit, plain_edits, rarer_edits, tidied
from workbook.proofread.blame.evidence import Definition, Numbers, definitions
from workbook.proofread.blame.search import Search, Trial
from workbook.proofread.claims import Claim
from workbook.proofread.numerals import is_result, numeral
from workbook.proofread.statements import EQUALITIES

# What it costs that the slip is in this place at all.
_ANSWER, _QUESTION, _DEFINITION = 0.8, 2.5, 4
# What a slip of the pen costs more when the author went on from it.
_CARRIED_ON = 2
# What the chain, an earlier line, a formula in letters and a part too many are worth, for or against the question.
_BORNE_OUT, _ASKED_BEFORE, _GENERAL, _RUBBED_OUT = 9, 5, 4, 4
# How much cheaper an edit must be than its rival, and than a wrong answer, in order to stand out.
_AHEAD, _AHEAD_OF_THE_ANSWER = 1, 2.5
_MOST_EDITS, _MOST_IN_A_DEFINITION = 6000, 250


class Suspect(NamedTuple):
    """An edit in `side`, which is the tree of the `definition` if there is one."""

    cost: float
    side: Expr
    edit: Edit
    definition: Definition | None = None

    @property
    def mended(self) -> Expr:
        return tidied(self.edit.applied(self.side), self.side)


class Case(NamedTuple):
    """`answer` is the side that was worked out from `question`. `wrong_answer` mends it as a whole, at any cost."""

    claim: Claim
    trial: Trial
    question: Expr
    answer: Expr
    wrong_answer: Edit | None
    # Whether the question, as in d/dx (x²), is itself what the author set.
    is_set: bool = False


def culprit(case: Case) -> Suspect | None:
    """Returns None when no edit stands out."""
    claim, trial, question, answer, wrong_answer, _ = case
    numbers, printed = Numbers(claim, trial.scope), numeral(answer)
    # What stands before the sign was there before the calculation.
    base = _QUESTION if answer is claim.left else _ANSWER
    found = [Suspect(base + wrong_answer.cost, answer, wrong_answer)] if wrong_answer else []
    if not (printed and wrong_answer):
        found += _suspects(case, numbers, answer, question, _ANSWER, found[0].cost if found else inf)
    own = min(found, key=_cost, default=None)
    if own and not wrong_answer and not variables_of(answer) and not _is_alone(found):
        # Any of its numbers could be changed to make a sum come out.
        own = Suspect(own.cost, answer, Edit(answer, question, 0, ""))
    if _bears_out(case, claim.second, question):
        return own or Suspect(0, answer, Edit(answer, question, 0, ""))
    is_carried = bool(printed and printed.figures > 1 and printed.size in numbers.after)
    limit = own.cost + _CARRIED_ON * is_carried if own else inf
    rivals = list(_in_definitions(case, numbers, limit))
    if not case.is_set:
        rivals += _suspects(case, numbers, question, answer, _cost_of_question(case), limit)
    if not rivals:
        return own
    best = min(rivals, key=_cost)
    if best.cost <= limit - _AHEAD_OF_THE_ANSWER:
        return best if _is_alone(rivals) else None
    return None if own and best.cost <= own.cost - _AHEAD and (is_carried or not wrong_answer) else own


def _is_alone(suspects: list[Suspect]) -> bool:
    best = min(suspects, key=_cost)
    return all(other.cost >= best.cost + _AHEAD or other.mended == best.mended for other in suspects)


def _cost(suspect: Suspect) -> float:
    return suspect.cost


def _cost_of_question(case: Case) -> float:
    claim, question = case.claim, case.question
    if _held(claim, claim.first - 1):
        return _QUESTION + _BORNE_OUT
    if _bears_out(case, claim.first - 1, case.answer):
        return _QUESTION - _BORNE_OUT
    # Nobody asks again what has had its answer, so this may be a copy that was to be changed.
    if any(earlier.trees[0] == question and any(earlier.held[:1]) for earlier in claim.context.earlier):
        return _QUESTION - _ASKED_BEFORE
    return _QUESTION + _GENERAL * bool(variables_of(question) and not variables_of(case.answer))


def _held(claim: Claim, link: int) -> bool:
    context = claim.context
    return 0 <= link < len(context.held) and context.held[link] and context.statement.relations[link].text in EQUALITIES


def _bears_out(case: Case, link: int, tree: Expr) -> bool:
    """Whether the link beside the claim does not hold, but would with the tree for the side that they share."""
    claim, context = case.claim, case.claim.context
    if case.answer is not claim.right or not 0 <= link < len(context.held) or context.held[link]:
        return False
    left, right = (context.trees[link], tree) if link < claim.first else (tree, context.trees[link + 1])
    sign = context.statement.relations[link].text
    if left is None or right is None or (not link and isinstance(left, Name)):
        return False
    if sign in EQUALITIES:
        return case.trial.agree(left, right, case.trial.scope)
    was_left, was_right = context.trees[link : link + 2]
    if sign not in ("<", ">", "≤", "≥") or not was_left or not was_right or variables_of(was_left + was_right):
        return False
    verdicts = [Judge().decide(a, sign, b).verdict for a, b in ((was_left, was_right), (left, right))]
    return verdicts == [Verdict.WRONG, Verdict.HOLDS]


def _suspects(case: Case, numbers: Numbers, side: Expr, goal: Expr, base: float, limit: float) -> Iterator[Suspect]:
    """Yields the cheapest edit that mends the side, and any that come close to it."""
    search, is_given = Search(side, goal, case.trial), side is case.question
    base += _size(side)
    for edit in _ranked(side, goal, search, numbers, is_given=is_given):
        if base + edit.cost >= limit:
            return
        if not search.mends(edit):
            continue
        suspect = Suspect(base + edit.cost, side, edit)
        mended = suspect.mended
        # Nobody writes a step that changes nothing.
        if is_given and (mended == goal or (numeral(mended) and not numeral(side))):
            continue
        if not is_given and is_result(side) and not variables_of(goal) and not is_result(mended):
            continue
        # A result would agree with more values if it lost its places.
        if not is_given and is_result(side) and _places(edit.new) < _places(edit.old):
            continue
        limit = min(limit, suspect.cost + _AHEAD)
        yield suspect


def _places(tree: Expr) -> int:
    return max((node.places for node in tree.walk() if isinstance(node, Number)), default=0)


def _ranked(side: Expr, goal: Expr, search: Search, numbers: Numbers, *, is_given: bool) -> list[Edit]:
    """Leaves out the parts that nobody typed, such as the terms behind an ellipsis."""
    edits = islice(chain(plain_edits(side, search.solver), rarer_edits(side, goal, search.solver)), _MOST_EDITS)
    weighed = numbers.weighed(list(edits), side, goal, is_given=is_given)
    typed = (edit for edit in weighed if edit.old.span[1] or edit.old is side)
    # Any part of a question may be forgotten in the answer, but few are put into it by mistake.
    priced = (e._replace(cost=e.cost + _RUBBED_OUT) if is_given and _rubs_out(e) else e for e in typed)
    return sorted(priced, key=lambda edit: edit.cost)


def _rubs_out(edit: Edit) -> bool:
    is_compound = isinstance(edit.old, Sum | Product | Quotient | Power)
    return edit.new == Number("0") or (is_compound and len(edit.new.walk()) < len(edit.old.walk()))


def _size(side: Expr) -> float:
    """Returns the cost of picking one place in the side."""
    return log2(max(1, sum(isinstance(node, Number) for node in side.walk())))


def _in_definitions(case: Case, numbers: Numbers, limit: float) -> Iterator[Suspect]:
    """Yields the edits of a definition that mend this line and another."""
    scope, agree = case.trial.scope, case.trial.agree
    for found in definitions(case.claim, scope):
        if not found.witnesses or any(agree(left, right, scope) for left, right, _ in found.witnesses):
            continue
        tree, search = found.tree, Search(case.question, case.answer, case.trial)
        edits = _ranked(tree, case.answer, search, numbers, is_given=True)
        for edit in edits[: min(search.tries, _MOST_IN_A_DEFINITION)]:
            if _DEFINITION + edit.cost - sum(worth for _, _, worth in found.witnesses) >= limit:
                break
            other = scope.extended({found.name: found.meaning_with(edit.applied(tree))})
            if agree(case.question, case.answer, other):
                worth = sum(worth for left, right, worth in found.witnesses if agree(left, right, other))
                if worth and (cost := _DEFINITION + _size(tree) + edit.cost - worth) < limit:
                    yield Suspect(cost, tree, edit, found)
