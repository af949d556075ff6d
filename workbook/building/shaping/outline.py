"""Holds an instructor's `ask` and `then` against what one worked exercise has."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from workbook.building.shaping.keys import FollowOn, Shape
from workbook.building.shaping.quantities import Source, name_of, quantities_of
from workbook.errors import InputError, errors_in, first_few, suggestion
from workbook.exercise.calculation import Result
from workbook.exercise.lines import Given, address_of, part_name
from workbook.exercise.steps import Solution
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, Name
from workbook.maths.names import free_names
from workbook.maths.notation.plain import to_plain
from workbook.topics.own.formulas import Plan, Step, plan_of
from workbook.topics.own.notation import vocabulary_of

_NAMES_SHOWN = 30


class Outline(Frozen):
    """`asked` has the kind's parts in order, each with its line's place. `follow_ons` are by their parts' names."""

    asked: Mapping[str, int]
    follow_ons: Mapping[str, tuple[FollowOn, Step | None]]
    plan: Plan
    sources: Mapping[Name, Source]

    def used_by(self, tree: Expr) -> dict[Name, Source]:
        """Returns the named quantities in a formula. An entry such as x₂ brings its whole vector."""
        used = {}
        for name in free_names(tree):
            if name in self.sources:
                used[name] = self.sources[name]
            elif (whole := replace(name, sub=None)) in self.sources:
                if whole.at(0) in self.sources:
                    raise InputError(
                        f"there is no `{to_plain(name)}`. Its entries are counted from 0, and named singly."
                    )
                used[whole] = self.sources[whole]
        return used

    @property
    def used(self) -> dict[Name, Source]:
        """The named quantities that the follow-on formulas use."""
        steps = self.plan.steps
        return {n: one for step in steps for n, one in self.used_by(step.worked).items() if n not in step.parameters}


def outline_of(shape: Shape, given: Any, results: Sequence[Result], solution: Solution) -> Outline:
    with errors_in("`ask`"):
        asked = _asked(shape.ask, results, solution)
    parts, found = shape.then or (), quantities_of(given, results, solution) if any(shape.texts()) else {}
    with errors_in("`then`"), naming(list(found)):
        heads = [part.head for part in parts if part.formula and "=" in part.formula]
        vocabulary = vocabulary_of(heads)
        # A follow-on part may reuse a letter, as in y = θ₀ + 2θ₁, and so may a function's parameter.
        taken = {name for own, parameters in map(vocabulary.head, heads) for name in (own, *parameters)}
        sources = {text: source for text, source in found.items() if name_of(text) not in taken}
        plan = plan_of(tuple(sources), tuple(part.formula for part in parts if part.formula))
        steps, follow_ons = iter(plan.steps), dict[str, tuple[FollowOn, Step | None]]()
        for number, part in enumerate(parts, 1):
            step = next(steps) if part.formula else None
            name = f"then_{number}" if step is None else part.head.partition("(")[0] if step.parameters else part.head
            if name in {*solution.answers, *(other.name for other in solution.parts), *follow_ons}:
                raise InputError(f"`{name}` is already an answer here. Give the formula a name of its own.")
            follow_ons[name] = part, step
        outline = Outline(asked, follow_ons, plan, dict(zip(plan.names, sources.values(), strict=True)))
        for step in plan.steps:
            outline.used_by(step.worked)
    return outline


@contextmanager
def naming(quantities: Sequence[str]) -> Iterator[None]:
    """Rewords the error for an unknown name, which is written for a `custom` question."""
    try:
        yield
    except InputError as error:
        opening, found, _ = str(error).partition("is not in `values`")
        if not found:
            raise
        known = f"Choose from {first_few(quantities, _NAMES_SHOWN)}." if quantities else "This exercise has none."
        raise InputError(f"{opening}is not a named quantity. {known}") from None


def _asked(names: Sequence[str] | None, results: Sequence[Result], solution: Solution) -> dict[str, int]:
    """An answer's name, such as `path`, stands for all of its parts."""
    places = {name: place for place, result in enumerate(results) if (name := part_name(result.line))}
    asked: dict[str, int] = {}
    for name in names or ():
        group = [part for part, place in places.items() if name in (part, answer_name(results[place]))]
        if not group:
            raise InputError(f"there is no part `{name[:80]}`. {suggestion(name, [p.name for p in solution.parts])}")
        if twice := next((part for part in group if part in asked), None):
            raise InputError(f"`{twice}` is asked twice.")
        asked |= {part: places[part] for part in group}
    return asked or places


def answer_name(result: Result) -> str | None:
    """Returns a part's name without its index."""
    if isinstance(line := result.line, Given):
        return None
    if isinstance(line.asked, str):
        return line.asked.rstrip("0123456789").removesuffix("_")
    return address[0] if (address := address_of(line)) else None
