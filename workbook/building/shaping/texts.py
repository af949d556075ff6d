"""Fills the placeholders of a story, a hint and follow-on parts, without putting an answer on the sheet."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

from workbook.building.shaping.keys import Address, Shape
from workbook.building.shaping.outline import Outline, naming
from workbook.building.shaping.quantities import as_typed, given_values, name_of
from workbook.errors import InputError, errors_in
from workbook.exercise.calculation import Result
from workbook.exercise.lines import Given, Line, part_name
from workbook.exercise.markup import Markup
from workbook.exercise.own_markdown import read_filled
from workbook.exercise.placeholders import Filled, fill_in
from workbook.exercise.quantity import Quantity
from workbook.maths.expr import Expr, Name, Neg, variables_of
from workbook.maths.failures import Undecidable
from workbook.maths.names import names_behind
from workbook.maths.notation.plain import to_plain
from workbook.maths.rounding import write_each, write_exact
from workbook.maths.values import entries_of, is_exact
from workbook.topics.own.calculation import value_of
from workbook.topics.own.texts import marked_up, versions_of


class Texts:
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
        self._texts, self._outline, self._places = dict(shape.texts()), outline, places
        self._known = {name: source.value for name, source in outline.sources.items()}
        self._known |= {one.line.name: one.value for one in later if isinstance(one.line, Line)}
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

    def blocks(self, *address: str | int) -> list[Markup]:
        """Returns the text that is there, if any, once it has been proofread."""
        if address not in self._texts:
            return []
        with errors_in(_place(address)):
            return [marked_up(self._texts[address], lambda words: read_filled(words, self._fill(words, address)))]

    def filled(self) -> Iterator[tuple[Address, Filled]]:
        """Yields each version of each text, with the keys that lead to it."""
        for address, text in self._texts.items():
            with errors_in(_place(address)):
                versions = [(code, self._fill(words, address)) for code, words in versions_of(text).items()]
            yield from (((*address, code) if code else address, filled) for code, filled in versions)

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
        return self._value(tree, is_given=not names & self._worked)

    def _value(self, tree: Expr, *, is_given: bool) -> Expr:
        known: Mapping[Name, Any] = self._known
        try:
            value = value_of(tree, known)
        except Undecidable as error:
            raise InputError(f"it has no value: {error}.") from None
        if is_given and all(map(is_exact, entries_of(value))):
            return write_each(value, write_exact)
        return Quantity(value, self._places).result()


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


def _place(address: Address) -> str:
    return f"`{address[0]}`" if len(address) == 1 else f"`then`: part {int(address[1]) + 1}: `{address[2]}`"
