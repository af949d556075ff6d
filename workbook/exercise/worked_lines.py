"""Writes a calculation's results into a key: their lines of working, their tables, and the parts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import groupby, takewhile

from workbook import limits
from workbook.exercise.answer_types import AnswerType, OpenAnswer
from workbook.exercise.calculation import Result, is_numeric
from workbook.exercise.lines import Found, Given, Line, part_name
from workbook.exercise.quantity import Quantity
from workbook.exercise.stages import stages_of
from workbook.exercise.steps import Chain, Inline, Link, Phrase, Relation, listing
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.compute import compute
from workbook.maths.expr import Expr, Name, as_expr, point, variables_of
from workbook.maths.names import names_needed
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_exact
from workbook.maths.scope import Scope
from workbook.maths.spot_check import holds
from workbook.maths.values import Array, entries_of

# In a longer calculation, a line that is neither shown nor asked is not judged.
_MOST_JUDGED = 500
_RESULT = Name("result", accent="cal")


class WorkedLines:
    """The results in order. The values that a calculation starts by giving are in the working's scope at once."""

    def __init__(self, working: Working, results: Sequence[Result]) -> None:
        self._working, self.results = working, results
        self._places = {id(result): place for place, result in enumerate(results)}
        self._latest = {result.line.name: result for result in results}
        self._before: dict[Name, Result] = {}
        self._reached = 0
        self._shown: set[int] = set()
        self._statements: dict[str, Inline] = {}
        self._types: dict[str, AnswerType | None] = {}
        for result in takewhile(lambda one: isinstance(one.line, Given), results):
            working.adopt(_shown_name(result), self.quantity(result))

    def __getitem__(self, name: Name) -> Result:
        """Returns the last result of that name."""
        return self._latest[name]

    def named(self, name: Name) -> list[Result]:
        return [result for result in self.results if result.line.name == name]

    def quantity(self, result: Result) -> Quantity:
        """Returns a result's value with the way in which it is written."""
        line, places = result.line, self._working.settings.decimals
        if isinstance(line, Given):
            return Quantity(result.value, places, write_exact)
        quantity = Quantity(result.computed, places, line.spell, keeps_small=line.keeps_small)
        return quantity if result.value is result.computed else quantity.carried()

    def chain(
        self, result: Result, *, named: bool = True, in_stages: bool = False, written: Expr | None = None
    ) -> Chain:
        """Returns `lead = formula = its numbers = result`. Without `named`, the formula in letters is left out.

        With `in_stages`, the terms of its sums are worked out before they are added. `written` is another way to
        write the formula, which the judge holds to the same result.
        """
        assert result.formula
        self._shown.add(id(result))
        [formula] = self._with_operands(result, written or result.formula)
        chain = self._working.let(_shown_name(result), formula, result.computed, self.quantity(result), named=named)
        links = list(chain.links)
        place = next((place for place, link in enumerate(links) if not variables_of(link.side)), 0)
        if links[place].relation == "=":
            between = stages_of(links[place].side, chain.places, self.quantity(result).write) if in_stages else []
            between += [root] if isinstance(root := result.answer, Expr) else []
            sides = {to_plain(side): side for side in between if to_plain(side) not in map(to_plain, chain.sides)}
            links[place + 1 : place + 1] = (Link("=", side) for side in sides.values())
        return replace(chain, lead=result.lead, links=tuple(links))

    def before(self, result: Result, formula: Expr) -> Expr:
        """Returns a formula in the names that the key prints, with the values that they had just before a result."""
        [shown] = self._with_operands(result, formula)
        return shown

    def stated(self, result: Result) -> Chain:
        """Returns `lead = 14/3 ≈ 4.6667`, or `lead = a formula`."""
        working = self._working
        if not is_numeric(result.value):
            return working.claim(result.lead, point(result.value) if isinstance(result.value, list) else result.value)
        working.adopt(name := _shown_name(result), self.quantity(result))
        root = [Link("=", answer)] if isinstance(answer := result.answer, Expr) else []
        return working.claim(result.lead, *root, *working.exactly(name).links)

    def show(self, *results: Result) -> None:
        """Adds these results to the key, or all of them. Neighbouring columns of one length make a table."""
        worked = [result for result in results or self.results if not isinstance(result.line, Given)]
        for rows, group in groupby(worked, _rows_of):
            if rows:
                self._tabulate(list(group), rows)
                continue
            for result in group:
                self._introduce(result)
                chains = (
                    self._comparisons(result)
                    if isinstance(result.line, Found)
                    else [self.chain(result, in_stages=True)]
                )
                chains += [self.stated(result)] * (isinstance(result.line, Found) and is_numeric(result.value))
                if chains:
                    self._working.steps.show(*chains)

    def written_up(self, *results: Result) -> None:
        """Says that the key has claims of its own for these results, so that the judge need not confirm them twice."""
        self._shown.update(map(id, results))

    def state(self, part: str, statement: Inline, type: AnswerType | None = None) -> None:
        """Sets what the key prints as the answer to the part of that name, and its type if not that of its line."""
        self._statements[part], self._types[part] = statement, type

    def ask_rounding(self) -> None:
        """Ends the question with how to round, if anything is rounded."""
        lines = [result for result in self.results if isinstance(result.line, Line)]
        question, count = self._working.question, self._working.settings.decimals
        if any(self.quantity(result).rounded for result in lines):
            carried = dict.fromkeys(result.lead for result in lines if result.value is not result.computed)
            question.say("rounding.carried", names=listing(carried), count=count)
        elif not all(self.quantity(result).fits_places for result in lines):
            question.say("rounding.exact", count=count)

    def finish(self) -> list[Chain]:
        """Adds the parts, and returns what the judge must confirm of the lines that were not shown."""
        working, checks = self._working, []
        for result in self.results:
            if isinstance(line := result.line, Given):
                continue
            if (name := part_name(line)) and not isinstance(line.type, OpenAnswer):
                statement = self._statements.get(name) or _as_a_word(result.value)
                working.keeps_small = line.keeps_small
                form = self._types.get(name) or line.type
                working.part(name, line.prompt or result.lead, statement or self.stated(result), result.answer, form)
            if id(result) not in self._shown and (name or len(self.results) <= _MOST_JUDGED):
                checks += self._checks(result)
        return checks

    def _checks(self, result: Result) -> list[Chain]:
        claims = result.line.because if isinstance(result.line, Found) else ()
        claims += ((result.formula, "=", _RESULT),) if result.formula else ()
        if not claims:
            return []
        operands = self._operands(result, [side for left, _, right in claims for side in (left, right)])
        scope = Scope({name: earlier.value for name, earlier in operands.items()} | {_RESULT: result.computed})
        return [Chain(left, (Link(relation, right),), scope) for left, relation, right in claims]

    def _introduce(self, result: Result) -> None:
        if not isinstance(result.line, Given) and result.line.say:
            self._working.steps.say(result.line.say)

    def _comparisons(self, result: Result) -> list[Chain]:
        assert isinstance(result.line, Found)
        self._shown.add(id(result))
        sides = ((relation, self._with_operands(result, a, b)) for a, relation, b in result.line.because)
        return [self._compared(left, relation, right) for relation, (left, right) in sides]

    def _compared(self, left: Expr, relation: Relation, right: Expr) -> Chain:
        """Returns `|z₄| ≈ 1.5004 > 1.5`, with as many places as it takes to decide."""
        working = self._working
        values = [compute(side, working.scope.meanings) for side in (left, right)]
        for places in range(working.settings.decimals, limits.DECIMALS):
            a, b = (Quantity(value, places) for value in values)
            if holds(a.carried_value(), relation, b.carried_value()):
                before = [a.link()] * (a.result() != left)
                if b.fits_places and right.names():
                    return working.claim(left, *before, Link(relation, b.result()), right)
                if holds(a.carried_value(), relation, b.value):
                    return working.claim(left, *before, Link(relation, right))
        return working.claim(left, Link(relation, right))

    def _tabulate(self, columns: Sequence[Result], rows: int) -> None:
        """Each cell has its arithmetic, and the heading has the formula in letters."""
        working, header, cells = self._working, list[Inline](), []
        for result in columns:
            assert isinstance(result.line, Line) and result.line.cell and result.formula
            self._introduce(result)
            self._shown.add(id(result))
            (entry, index), name, whole = result.line.cell, _shown_name(result), self.quantity(result)
            entry, formula = self._with_operands(result, entry, result.formula)
            header.append(working.notation(name.at(index), "=", entry) if name == result.lead else entry)
            column = []
            for row, value, kept in zip(
                formula.children, *map(entries_of, (result.computed, whole.value)), strict=True
            ):
                chain = working.let(_RESULT, row, value, replace(whole, value=kept), named=False)
                column.append(_in_a_cell(chain))
            cells.append(column)
            working.adopt(name, whole)
        working.steps.table([index, *header], zip(map(as_expr, range(1, rows + 1)), *cells, strict=True))

    def _with_operands(self, result: Result, *formulas: Expr) -> list[Expr]:
        """Puts the values that these formulas use into the working, and returns them with the names to print."""
        shown: dict[Name, Expr] = {}
        for name, earlier in self._operands(result, formulas).items():
            if is_numeric(earlier.value):
                self._working.adopt(_shown_name(earlier), self.quantity(earlier))
                shown[name] = _shown_name(earlier)
        for entry in (name for formula in formulas for name in formula.names() if name.sub and name not in shown):
            if isinstance(whole := shown.get(replace(entry, sub=None)), Name):
                assert not whole.sub, "a vector whose entries are used needs a lead with no subscript"
                shown[entry] = replace(whole, sub=entry.sub)
        return [formula.substitute(shown) for formula in formulas]

    def _operands(self, result: Result, formulas: Iterable[Expr]) -> dict[Name, Result]:
        # Lines are mostly written in order, so a long calculation is gone through once.
        if (place := self._places[id(result)]) < self._reached:
            self._before, self._reached = {}, 0
        for earlier in self.results[self._reached : place]:
            self._before.update((one.line.name, one) for one in (earlier, *_entries(earlier)))
        self._reached = place
        needed = (name for formula in formulas for name in names_needed(formula))
        return {name: self._before[name] for name in needed if name in self._before}


def _as_a_word(value: object) -> Phrase | None:
    word = ("no", "yes")[value] if isinstance(value, bool) else value
    return Phrase(f"words.{word}") if isinstance(word, str) else None


def _shown_name(result: Result) -> Name:
    return result.lead if isinstance(result.lead, Name) else result.line.name


def _entries(result: Result) -> list[Result]:
    """Returns a result for each entry that has a name of its own."""
    if not (names := result.line.entries):
        return []
    values = zip(names.items(), entries_of(result.computed), entries_of(result.value), strict=True)
    return [Result(replace(result.line, name=name, lead=lead), *pair) for (name, lead), *pair in values]


def _rows_of(result: Result) -> int:
    is_column = isinstance(result.line, Line) and result.line.cell and isinstance(result.value, Array)
    return len(result.value.rows) if is_column else 0


def _in_a_cell(chain: Chain) -> Chain:
    """Starts at the numbers. Where those are the result already, the cell has only that."""
    numbers, *results = chain.links
    return replace(chain, lead=numbers.side, links=tuple(results)) if results else replace(chain, bare=True)
