"""The keys that shape an exercise of any kind. None of them changes its numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from workbook import limits
from workbook.errors import InputError, errors_in
from workbook.exercise import readers
from workbook.exercise.keys import key, read_keys
from workbook.topics.own.texts import Address, Text, listed, read_text, read_words


@readers.reads(f"a list of up to {limits.OWN_NAMES} texts")
def _rubric(raw: object) -> tuple[Text, ...]:
    return tuple(map(read_text, listed(raw, limits.OWN_NAMES)))


@dataclass(frozen=True, kw_only=True)
class FollowOn:
    prompt: Text | None = key(read_text, "Required. The question, in Markdown.", None)
    formula: str | None = key(read_words, "A name, `=` and a formula in the named quantities.", None)
    answer: Text | None = key(read_text, "In place of `formula`: a model answer, for a person to mark by.", None)
    rubric: tuple[Text, ...] | None = key(_rubric, "With `answer`: what earns each point.", None)

    @property
    def head(self) -> str:
        return (self.formula or "").partition("=")[0].strip()


@readers.reads(f"a list of up to {limits.OWN_NAMES} tables")
def _follow_ons(raw: object) -> tuple[FollowOn, ...]:
    return tuple(_follow_on(table, number) for number, table in enumerate(listed(raw, limits.OWN_NAMES), 1))


def _follow_on(table: object, number: int) -> FollowOn:
    with errors_in(f"part {number}"):
        if not isinstance(table, Mapping):
            raise InputError("a table is needed. Put its keys under [[exercise.then]].")
        part = read_keys(FollowOn, table)
        if not part.prompt:
            raise InputError("`prompt` is needed.")
        if bool(part.formula) == bool(part.answer) or (part.formula and part.rubric):
            raise InputError("give either a `formula`, or an `answer` and a `rubric` for a person to mark.")
    return part


@readers.reads("a list of names")
def _names(raw: object) -> tuple[str, ...]:
    if not (names := tuple(read_words(name).strip() for name in listed(raw, limits.OWN_NAMES))):
        raise InputError("the list is empty. Name a part, or leave `ask` out.")
    return names


@dataclass(frozen=True, kw_only=True)
class Shape:
    story: Text | None = key(read_text, "Markdown before the question. `<<y>>` is a named quantity's value.", None)
    ask: tuple[str, ...] | None = key(_names, "The parts to ask, in order. Default: all.", None)
    hint: Text | None = key(read_text, "Markdown after the question.", None)
    then: tuple[FollowOn, ...] | None = key(
        _follow_ons, "Follow-on parts. Each has a `prompt`, and a `formula` or else an `answer` and a `rubric`.", None
    )

    def texts(self) -> Iterator[tuple[Address, Text]]:
        found: dict[Address, Text | None] = {("story",): self.story, ("hint",): self.hint}
        for place, part in enumerate(self.then or ()):
            found |= {("then", place, "prompt"): part.prompt, ("then", place, "answer"): part.answer}
            found |= {("then", place, "rubric", row): line for row, line in enumerate(part.rubric or ())}
        return ((address, text) for address, text in found.items() if text)
