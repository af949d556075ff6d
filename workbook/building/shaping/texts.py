"""Fills the placeholders of a story, a hint and follow-on parts, without putting an answer on the sheet."""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import Any

from workbook.building.shaping.keys import Shape
from workbook.building.shaping.outline import Outline, naming
from workbook.building.shaping.quantities import as_typed, given_values, name_of
from workbook.errors import InputError
from workbook.exercise.calculation import Result
from workbook.exercise.lines import Given, Line, part_name
from workbook.exercise.placeholders import Filled, fill_in
from workbook.maths.expr import Expr, Name, Neg, variables_of
from workbook.maths.names import names_behind
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_exact
from workbook.topics.own.filling import Texts
from workbook.topics.own.texts import Address


class ShapedTexts(Texts):
    """`results` are the kind's own, and `later` are those of the follow-on parts."""

    def __init__(
        self,
        shape: Shape,
        outline: Outline,
        given: Any,
        results: Sequence[Result],
        later: Sequence[Result],
        places: int,
    ) -> None:
        known = {name: source.value for name, source in outline.sources.items()}
        known |= {one.line.name: one.value for one in later if isinstance(one.line, Line)}
        super().__init__(dict(shape.texts()), known, places)
        self._outline = outline
        first = min(outline.asked.values())
        # Whatever is worked out from an answer, or after one, may give it away.
        self._secret = {name for name, source in outline.sources.items() if source.place >= first}
        self._secret |= {step.name for step in outline.plan.steps}
        self._secret |= set(filter(None, map(name_of, getattr(given, "hidden", None) or ())))
        self._secret |= _copied(results, outline.asked.values())
        self._worked = {step.name for step in outline.plan.steps} | {
            name for name, one in outline.sources.items() if one.line and not isinstance(results[one.place].line, Given)
        }
        # A formula in letters can be printed, though nothing can be worked from it.
        formulas = {text: (raw, False) for text, raw in given_values(given).items()}
        formulas |= {name: (one.answer, at >= first) for at, one in enumerate(results) if (name := part_name(one.line))}
        self._formulas: Mapping[str, tuple[Expr, bool]] = {
            text: pair for text, pair in formulas.items() if isinstance(pair[0], Expr) and variables_of(pair[0])
        }

    def _place(self, address: Address) -> str:
        return f"`then`: part {int(address[1]) + 1}: `{address[2]}`" if address[1:] else super()._place(address)

    def _fill(self, words: str, address: Address) -> Filled:
        return fill_in(words, partial(self._write, on_sheet=not {"answer", "rubric"}.intersection(address)))

    def _write(self, text: str, *, on_sheet: bool) -> Expr:
        if (text := text.strip()) in self._formulas:
            formula, is_secret = self._formulas[text]
            if is_secret and on_sheet:
                raise _given_away(text)
            return formula
        with naming([*map(as_typed, self._known), *self._formulas]):
            tree = self._outline.plan.vocabulary.formula(text)
        self._outline.used_by(tree)
        names = names_behind(tree)
        if on_sheet and (secret := self._secret & names):
            raise _given_away(max(map(to_plain, secret)))
        return self._value(tree, None if names & self._worked else write_exact)


def _copied(results: Sequence[Result], asked: Collection[int]) -> set[Name]:
    """Returns the names that are themselves an answer, but for the sign, as p is in x = p."""
    copied = set[Name]()
    for place in range(max(asked), -1, -1):
        if isinstance(line := results[place].line, Line) and (place in asked or line.name in copied):
            tree = line.formula.inner if isinstance(line.formula, Neg) else line.formula
            copied |= names_behind(tree) if isinstance(tree, Name) else set()
    return copied


def _given_away(name: str) -> InputError:
    return InputError(
        f"`{name}` on the sheet could give an answer away. Show only what is given, or is worked out before the "
        "first part in `ask`."
    )
