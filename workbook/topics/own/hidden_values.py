"""Tells the values that a prompt forgot to state from those that would give its answer away.

A value that has no tie to the prompt's numbers was forgotten. One that they were made from is secret if a student can
work it out from them. Of any other that they were made from, only the author can say.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache
from random import Random

from workbook.errors import InputError
from workbook.exercise.placeholders import placeholders_in
from workbook.maths.expr import Expr, Name, Neg
from workbook.maths.failures import Undecidable
from workbook.maths.names import names_behind, names_needed
from workbook.maths.values import Array, Value, entries_of
from workbook.topics.own.calculation import value_of
from workbook.topics.own.formulas import Plan, Step
from workbook.topics.own.texts import Text, versions_of
from workbook.topics.own.values import Drawn, Fixed, Recipe, as_value
from workbook.topics.own.written_out import Values

# One draw may be a special case, such as a double root.
_TRIAL_DRAWS = 6
_NUDGE, _NEGLIGIBLE = Fraction(1, 10**15), 1e-10


def stated_in(prompt: Text, plan: Plan) -> set[Name]:
    """Returns the names that the prompt uses in every language."""
    used = (
        {name for text in placeholders_in(words) for name in names_behind(plan.vocabulary.formula(text))}
        for words in versions_of(prompt).values()
    )
    return set.intersection(*used)


def used_by(plan: Plan) -> set[Name]:
    return {name for step in plan.steps for name in names_needed(step.worked) if name not in step.parameters}


def copied_by(asked: Iterable[Step], plan: Plan) -> set[Name]:
    """Returns the values that are themselves an answer, but for the sign, as p is in x = p."""
    formulas, copied = {step.name: step.worked for step in plan.steps}, set()
    for step in asked:
        tree = step.worked
        while isinstance(tree, Neg) or (isinstance(tree, Name) and tree in formulas):
            tree = tree.inner if isinstance(tree, Neg) else formulas[tree]
        # An entry that has to be picked out, as in x_k after k = argmin(x), cannot be found without x.
        if isinstance(tree, Name) and not (tree.sub and formulas.keys() & tree.sub.names()):
            copied |= names_behind(tree)
    return copied


def hidden_values(
    recipe: Recipe, plan: Plan, prompt: Text, asked: Iterable[Step], listed: tuple[str, ...] | None
) -> tuple[str, ...] | None:
    """Returns the author's `listed` values, or else those that can be worked out. Raises InputError on a doubt."""
    if listed == () or not any(isinstance(item, str) for item in recipe.values()):
        return listed
    stated = frozenset(stated_in(prompt, plan))
    tied, findable = _behind_the_prompt(tuple(recipe.values()), plan, stated)
    texts = dict(zip(plan.names, recipe, strict=True))
    hidden = listed or tuple(texts[name] for name in tied if name in findable)
    at_stake = used_by(plan) - copied_by(asked, plan)
    if doubtful := [texts[name] for name in tied if name in at_stake and texts[name] not in hidden]:
        name, wanted = doubtful[0], ", ".join(f'"{text}"' for text in (*hidden, *doubtful))
        raise InputError(
            f"the formulas use `{name}`, which the prompt does not show, and stating it may give away how the prompt's "
            f"numbers were made. Show it there as <<{name}>>, or keep it off the sheet with hidden = [{wanted}]."
        )
    return hidden or None


@lru_cache(maxsize=256)
def _behind_the_prompt(
    items: tuple[Fixed | Drawn | str, ...], plan: Plan, stated: frozenset[Name]
) -> tuple[list[Name], set[Name]]:
    """Returns the unstated values that share a source with a stated one, and those that the stated ones fix."""
    recipe = dict(zip(plan.names, items, strict=True))
    formulas = {name: plan.vocabulary.formula(item) for name, item in recipe.items() if isinstance(item, str)}
    sources: dict[Name, set[Name]] = {}
    for name in plan.names:
        used = names_behind(formulas[name]) - stated if name in formulas else set()
        sources[name] = {source for one in used if one in sources for source in sources[one] or {one}}
    clues = [name for name in plan.names if name in stated and sources[name]]
    unknowns = [name for name in plan.names if any(name in sources[clue] for clue in clues)]
    tied = [name for name in plan.names if name not in stated and (sources[name] or {name}).intersection(unknowns)]
    trials, random = [(0, set[Name]())], Random(0)
    for _ in range(_TRIAL_DRAWS if tied else 0):
        drawn = {name: item.draw(random) if isinstance(item, Drawn) else item for name, item in recipe.items()}
        with suppress(Undecidable, OverflowError):
            start = {name: as_value(item) for name, item in drawn.items() if not isinstance(item, str)}
            trials.append(_fixed_by(clues, tied, unknowns, formulas, start))
    return tied, max(trials, key=lambda trial: trial[0])[1]


def _fixed_by(
    clues: Sequence[Name], tied: Sequence[Name], unknowns: Sequence[Name], formulas: dict[Name, Expr], start: Values
) -> tuple[int, set[Name]]:
    """Returns the rank of the clues' Jacobian by the unknowns, and the values that cannot move unless a clue does."""
    import numpy as np

    def worked(changed: Values) -> Values:
        known = {**start, **changed}
        for name, formula in formulas.items():
            known[name] = changed[name] if name in changed else value_of(formula, known)
        return known

    def rank(*names: Name) -> int:
        rows = np.array(
            [
                [float((entries_of(after[name])[place] - entry) / _NUDGE) for after in moved]
                for name in names
                for place, entry in enumerate(entries_of(before[name]))
            ]
        )
        sizes = np.abs(rows).max(axis=1, keepdims=True)
        return int(np.linalg.matrix_rank(rows / np.where(sizes, sizes, 1), tol=_NEGLIGIBLE))

    before = worked({})
    moved = [
        worked({name: _nudged(before[name], place)})
        for name in unknowns
        for place in range(len(entries_of(before[name])))
    ]
    known = rank(*clues)
    return known, {name for name in tied if rank(*clues, name) == known}


def _nudged(value: Value, place: int) -> Value:
    entries = (entry + _NUDGE * (index == place) for index, entry in enumerate(entries_of(value)))
    return value.map(lambda _: next(entries)) if isinstance(value, Array) else next(entries)
