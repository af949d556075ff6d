"""Tells the values that a prompt forgot to state from those that would give its answer away."""

from collections.abc import Iterable

from workbook.exercise.placeholders import placeholders_in
from workbook.maths.expr import Name, Neg
from workbook.maths.names import names_behind
from workbook.topics.own.formulas import Plan, Step
from workbook.topics.own.texts import Text, versions_of
from workbook.topics.own.values import Recipe


def stated_in(prompt: Text, plan: Plan) -> set[Name]:
    """Returns the names that the prompt uses in every language."""
    used = (
        {name for text in placeholders_in(words) for name in names_behind(plan.vocabulary.formula(text))}
        for words in versions_of(prompt).values()
    )
    return set.intersection(*used)


def drawn_first(recipe: Recipe, plan: Plan, prompt: Text) -> tuple[str, ...]:
    """Returns the values that the prompt's own were made from, as roots are, if it states enough to find them."""
    stated, sources = stated_in(prompt, plan), dict[Name, set[Name]]()
    for name, item in zip(plan.names, recipe.values(), strict=True):
        used = names_behind(plan.vocabulary.formula(item)) if isinstance(item, str) else set()
        sources[name] = {source for one in used - stated if one in sources for source in sources[one] or {one}}
    clues = [sources[name] for name in plan.names if name in stated and sources[name]]
    findable = {
        name
        for clue in clues
        if len(linked := [other for other in clues if other & clue]) >= len(set().union(*linked))
        for name in clue
    }
    hidden = (name in findable or bool(sources[name] & findable) for name in plan.names)
    return tuple(
        text
        for text, name, is_hidden in zip(recipe, plan.names, hidden, strict=True)
        if is_hidden and name not in stated
    )


def copied_by(asked: Iterable[Step], plan: Plan) -> set[Name]:
    """Returns the values that are themselves an answer, but for the sign, as p is in x = p."""
    formulas, copied = {step.name: step.worked for step in plan.steps}, set()
    for step in asked:
        tree = step.worked
        while isinstance(tree, Neg) or (isinstance(tree, Name) and tree in formulas):
            tree = tree.inner if isinstance(tree, Neg) else formulas[tree]
        if isinstance(tree, Name):
            copied |= names_behind(tree)
    return copied
