"""Parts that a person marks, against a model answer and a rubric."""

from collections.abc import Sequence

from workbook.exercise.answer_types import OpenAnswer
from workbook.exercise.lines import Found
from workbook.exercise.markup import BULLET, LANGUAGES, Markup, Passage
from workbook.exercise.steps import Block, Inline, Paragraph, Part, phrase
from workbook.frozen import replace
from workbook.maths.expr import Name

_PROMPT = phrase("open.blank")


def open_part(name: str, answer: Markup, rubric: Sequence[Markup], prompt: Inline = _PROMPT) -> Part:
    """Returns a part for `Working.add_part`. The sheet leaves it room, and the key prints the answer and rubric."""
    stored = OpenAnswer(_sources(answer), tuple(map(_sources, rubric)))
    listed: tuple[Block, ...] = (Paragraph((phrase("open.rubric"),)), *map(_bulleted, rubric)) if rubric else ()
    return Part(name, stored, prompt, phrase("open.by-hand"), answer.source.strip(), model=(answer, *listed))


def open_line(name: str) -> Found:
    """Returns the line that holds an open part's place in a calculation."""
    return Found(Name(name), name, asked=name, type=OpenAnswer((), ()))


def _sources(text: Markup) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.in_language(language).source.strip() for language in LANGUAGES))


def _bulleted(line: Markup) -> Markup:
    blocks = [replace(block, depth=block.depth + 1) if isinstance(block, Passage) else block for block in line.blocks]
    if blocks and isinstance(first := blocks[0], Passage) and first.depth == 1:
        blocks[0] = replace(first, marker=BULLET)
    else:
        blocks.insert(0, Passage((), 1, BULLET))
    versions = tuple((language, _bulleted(version)) for language, version in line.versions)
    return Markup(line.source, tuple(blocks), versions)
