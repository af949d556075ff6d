"""The values of an instructor's own question: fixed, drawn or worked out from others, and the conditions on them."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import prod
from random import Random
from typing import TypeAlias

from workbook import limits
from workbook.errors import InputError, errors_in, suggestion
from workbook.exercise import readers
from workbook.exercise.grids import as_rows
from workbook.frozen import Frozen
from workbook.maths.expr import Expr, Name, size_of
from workbook.maths.failures import OutOfRange, Undecidable, Undefined
from workbook.maths.names import names_behind
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each
from workbook.maths.spot_check import holds
from workbook.maths.values import Array, Value, entries_of, is_exact, matrix, plain, vector
from workbook.topics.own.calculation import results_of, value_of
from workbook.topics.own.formulas import Plan
from workbook.topics.own.notation import Vocabulary
from workbook.topics.own.texts import listed
from workbook.topics.own.written_out import Values

Fixed: TypeAlias = "Fraction | tuple[Fixed, ...]"
_RANGE_KEYS = ("from", "to", "step", "one_of", "size")


class Drawn(Frozen):
    """One of `options` or, with none, of `count` numbers from `start`. With a `size`, each entry is drawn so."""

    size: tuple[int, ...]
    count: int
    options: tuple[Fixed, ...] = ()
    start: Fraction = Fraction(0)
    step: Fraction = Fraction(1)

    def draw(self, random: Random, depth: int = 0) -> Fixed:
        if depth < len(self.size):
            return tuple(self.draw(random, depth + 1) for _ in range(self.size[depth]))
        place = random.randrange(self.count)
        return self.options[place] if self.options else self.start + place * self.step


# Text is a formula of the values before it.
Recipe: TypeAlias = Mapping[str, "Fixed | Drawn | str"]


@readers.reads(f"a table of up to {limits.OWN_NAMES} names")
def read_values(raw: object) -> Recipe:
    if not isinstance(raw, Mapping) or len(raw) > limits.OWN_NAMES:
        raise InputError(f"a table of up to {limits.OWN_NAMES} names is needed, as in values.a = {{from = 1, to = 9}}.")
    recipe: dict[str, Fixed | Drawn | str] = {}
    for name, item in raw.items():
        with errors_in(f"`{name}`"):
            is_formula = isinstance(item, str) and any(map(str.isalpha, item))
            recipe[str(name)] = _drawn(item) if isinstance(item, Mapping) else item if is_formula else _fixed(item)
    return recipe


@readers.reads("a number, vector or matrix")
def _fixed(raw: object) -> Fixed:
    raw = raw.tolist() if hasattr(raw, "tolist") else raw
    if not isinstance(raw, list | tuple):
        return readers.number(raw)
    if any(isinstance(row, list | tuple) for row in raw):
        return readers.rows(limits.MATRIX_SIDE, limits.MATRIX_SIDE)(raw)
    return readers.list_of(readers.number, limits.VECTOR_ENTRIES)(raw)


def _drawn(table: Mapping[str, object]) -> Drawn:
    for name in table:
        if name not in _RANGE_KEYS:
            raise InputError(f"there is no key `{name}`. {suggestion(name, _RANGE_KEYS)}")
    is_matrix = len(listed(table.get("size"), 2)) == 2
    side = readers.whole(1, limits.MATRIX_SIDE if is_matrix else limits.VECTOR_ENTRIES)
    size = readers.list_of(side, 2)(table["size"]) if "size" in table else ()
    if table.keys() - {"size"} == {"one_of"}:
        options = readers.list_of(readers.number if size else _fixed, limits.VARIANTS)(table["one_of"])
        return Drawn(size, len(options), options)
    if "one_of" in table or not {"from", "to"} <= table.keys():
        raise InputError("give either `from` and `to`, as in {from = 1, to = 9}, or a list, as in {one_of = [2, 5]}.")
    start, end = readers.number(table["from"]), readers.number(table["to"])
    if end < start:
        raise InputError("`from` is above `to`. Swap them.")
    if "step" not in table and (start.denominator, end.denominator) != (1, 1):
        raise InputError("a range whose ends are not whole needs a `step`, as in step = 0.1.")
    with errors_in("`step`"):
        step = readers.positive(table.get("step", 1))
    return Drawn(size, (end - start) // step + 1, (), start, step)


def as_value(fixed: Fixed) -> Value:
    if not isinstance(fixed, tuple):
        return plain(fixed)
    if isinstance(fixed[0], tuple):
        return matrix(map(as_value, row) for row in fixed if isinstance(row, tuple))
    return vector(map(as_value, fixed))


def named_values(plan: Plan, values: Mapping[str, Fixed] | None) -> Values:
    return dict(zip(plan.names, map(as_value, (values or {}).values()), strict=True))


def _as_fixed(value: Value) -> Fixed:
    if not isinstance(value, Array):
        return Fraction(value)
    return tuple(map(Fraction, value.entries)) if value.flat else as_rows(value.rows)


class Condition(Frozen):
    """It holds when all the comparisons of one alternative do. One that is `early` needs no formula's result."""

    text: str
    alternatives: tuple[tuple[tuple[Expr, str, Expr], ...], ...]
    early: bool

    def holds(self, known: Values) -> bool:
        def is_true(left: Expr, relation: str, right: Expr) -> bool:
            try:
                return holds(value_of(left, known), relation, value_of(right, known))
            except (Undefined, OutOfRange):
                return False
            except Undecidable as error:
                raise InputError(f"the condition `{self.text}` cannot be decided: {error}.") from None

        return any(all(is_true(*comparison) for comparison in together) for together in self.alternatives)


@lru_cache(maxsize=1024)
def read_condition(text: str, vocabulary: Vocabulary, results: frozenset[Expr]) -> Condition:
    alternatives, used = [], set[Expr]()
    with errors_in(f"the condition `{text[:80]}`"):
        for alternative in re.split(r"\bor\b", text):
            alternatives.append(together := vocabulary.comparisons(alternative))
            used.update(*(names_behind(side) for left, _, right in together for side in (left, right)))
    return Condition(text, tuple(alternatives), not used & results)


def choose_values(recipe: Recipe, plan: Plan, conditions: Sequence[str], random: Random) -> dict[str, Fixed]:
    """Returns values that meet every condition and give every formula a value, or says what stands in the way."""
    results = frozenset[Expr](step.name for step in plan.steps)
    tests = [read_condition(text, plan.vocabulary, results) for text in conditions]
    drawn = [item for item in recipe.values() if isinstance(item, Drawn)]
    trees = [step.worked for step in plan.steps]
    trees += [side for test in tests for group in test.alternatives for a, _, b in group for side in (a, b)]
    entries = sum(prod(item.size) for item in drawn)
    cost = sum(map(size_of, trees)) * max([1, *(prod(item.size) for item in drawn)]) + entries
    attempts = min(limits.OWN_DRAWS, max(limits.OWN_DRAW_NODES // cost, 200)) if drawn else 1
    failures, undefined = Counter[str](), ""
    tried = {True: 0, False: 0}
    for _ in range(attempts):
        try:
            chosen, known = _attempt(recipe, plan, random)
            for early in (True, False):
                known = known if early else results_of(plan, known)
                tried[early] += 1
                if failed := [test.text for test in tests if test.early == early and not test.holds(known)]:
                    failures.update(failed)
                    break
            else:
                return chosen
        except (Undefined, OutOfRange) as error:
            undefined = str(error)
        except Undecidable as error:
            raise InputError(f"{error}.") from None
    never = [test.text for test in tests if 0 < failures[test.text] == tried[test.early]]
    if not never and undefined and not tried[False]:
        raise InputError(f"{undefined}. Change `values` or the formula.")
    named = ", ".join(f"`{text}`" for text in never or failures)
    what = f"the condition{'s' * (len(never) > 1)} {named}" if never else f"the conditions {named} together"
    if not drawn:
        raise InputError(f"the values {describe(known, plan)} do not meet {what}. Change one or the other.")
    raise InputError(f"none of {attempts:,} draws meets {what}. Widen the ranges in `values`, or ask for less.")


def describe(known: Values, plan: Plan) -> str:
    return ", ".join(f"{to_plain(name)} = {to_plain(write_each(known[name]))}" for name in plan.names)[:200]


def _attempt(recipe: Recipe, plan: Plan, random: Random) -> tuple[dict[str, Fixed], Values]:
    chosen, known = dict[str, Fixed](), dict[Name, Value]()
    for place, (name, (text, item)) in enumerate(zip(plan.names, recipe.items(), strict=True)):
        if isinstance(item, str):
            try:
                value = value_of(_formula(item, Vocabulary(plan.vocabulary.words, plan.names[:place])), known)
            except InputError as error:
                raise error.within(f"`values`: `{text}`") from None
            except Undecidable as error:
                raise type(error)(f"`values`: `{text}` has no value: {error}") from None
            if not all(map(is_exact, entries_of(value))):
                raise InputError(f"`values`: `{text}` is not a decimal or a fraction. Work it out in `formulas`.")
            item = _fixed(_as_fixed(value))
        chosen[text] = item.draw(random) if isinstance(item, Drawn) else item
        known[name] = as_value(chosen[text])
    return chosen, known


@lru_cache(maxsize=1024)
def _formula(text: str, vocabulary: Vocabulary) -> Expr:
    return vocabulary.formula(text)
