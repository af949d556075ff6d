"""Puts one variant's numbers into the texts of an instructor's question, story or follow-on part."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping

from workbook.errors import InputError, errors_in
from workbook.exercise.markup import Markup
from workbook.exercise.own_markdown import read_filled
from workbook.exercise.placeholders import Filled
from workbook.exercise.quantity import Quantity
from workbook.maths.expr import Expr, Name
from workbook.maths.failures import Undecidable
from workbook.maths.rounding import write_each
from workbook.maths.values import Exact, Value, entries_of, is_exact
from workbook.topics.own.calculation import value_of
from workbook.topics.own.texts import Address, Text, marked_up, versions_of


class Texts(ABC):
    """Texts by their addresses. A subclass says what a placeholder may show, from the `known` values."""

    def __init__(self, texts: Mapping[Address, Text | None], known: Mapping[Name, Value], places: int) -> None:
        self._texts = {address: text for address, text in texts.items() if text}
        self._known, self._places = known, places

    def blocks(self, *address: str | int) -> list[Markup]:
        """Returns the texts at or under that address, once they have been proofread."""
        return [self._block(one) for one in self._texts if one[: len(address)] == address]

    def filled(self) -> Iterator[tuple[Address, Filled]]:
        """Yields each version of each text, with the keys that lead to it in the exercise's table."""
        for address, text in self._texts.items():
            with errors_in(self._place(address)):
                versions = [(code, self._fill(words, address)) for code, words in versions_of(text).items()]
            yield from (((*address, code) if code else address, filled) for code, filled in versions)

    def _block(self, address: Address) -> Markup:
        with errors_in(self._place(address)):
            return marked_up(self._texts[address], lambda words: read_filled(words, self._fill(words, address)))

    @abstractmethod
    def _fill(self, words: str, address: Address) -> Filled: ...

    def _place(self, address: Address) -> str:
        """Returns what an error calls a text."""
        return f"`{address[0]}`"

    def _value(self, tree: Expr, write: Callable[[Exact], Expr] | None, advice: str = "") -> Expr:
        """`write` spells a value that is given. One that is worked out has none, and is rounded."""
        try:
            value = value_of(tree, self._known)
        except Undecidable as error:
            raise InputError(f"it has no value: {error}.{advice}") from None
        if write and all(map(is_exact, entries_of(value))):
            return write_each(value, write)
        return Quantity(value, self._places).result()
