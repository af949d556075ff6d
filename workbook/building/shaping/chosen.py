"""Cuts a solution down to the parts that are asked: its question, its tables to fill in and its working."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from workbook.building.shaping.outline import Outline, answer_name
from workbook.exercise.calculation import Result
from workbook.exercise.lines import Found, Line, part_name
from workbook.exercise.markup import Markup
from workbook.exercise.steps import (
    Block,
    Chain,
    Display,
    Inline,
    Paragraph,
    Part,
    Phrase,
    Role,
    Solution,
    Subheading,
    Table,
    Unasked,
    listing,
    phrase,
)
from workbook.frozen import replace
from workbook.maths.expr import Expr, Name
from workbook.maths.names import names_needed
from workbook.render.phrasebook import phrasebook


def with_chosen_parts(
    solution: Solution, results: Sequence[Result], outline: Outline, kind: str, decimals: int
) -> Solution:
    """What is no longer printed is still judged, since a follow-on part or a placeholder may rely on it."""
    parts = {part.name: part for part in solution.parts}
    if list(outline.asked) == list(parts):
        return solution
    chosen = {place: parts[name] for name, place in outline.asked.items()}
    unasked = {answer_name(one) for one in results if part_name(one.line)} - {answer_name(results[p]) for p in chosen}
    shaped = replace(solution, parts=tuple(chosen.values()), unasked=Unasked())
    if len(chosen) == len(parts):
        return shaped
    wanted = {part.name: (f"{kind}.wanted-{answer_name(results[place])}", part) for place, part in chosen.items()}
    targets = {*chosen, *(source.place for source in outline.used.values() if source.line)}
    steps = _steps(solution.steps, results, targets, chosen)
    # The kind's remarks are about the whole of its working.
    remarks = solution.remarks if steps == solution.steps else tuple(_general(solution.remarks))
    # The exercise that find-the-slip quotes was set in full.
    quoted = solution.question[: -1 if kind == "find-the-slip" else 0]
    question = _question(solution.question[len(quoted) :], list(wanted.values()), unasked, decimals)
    return replace(
        shaped,
        question=quoted + question,
        aids=tuple(block for block in solution.aids if not isinstance(block, Table)),
        steps=steps,
        remarks=remarks,
        checks=(*solution.checks, *solution.chains()),
    )


def _has(key: str) -> bool:
    return key in (wordings := phrasebook("en").wordings) or f"{key}.other" in wordings


def _twin(sentence: Phrase, unasked: Collection[str | None]) -> str | None:
    twins = (*(f"{sentence.key}-without-{name}" for name in sorted(map(str, unasked))), f"{sentence.key}-chosen")
    return next(filter(_has, twins), None)


def _worded(twin: str, arguments: Mapping[str, Inline]) -> list[Phrase]:
    return [] if phrasebook("en").wordings.get(twin) == "" else [Phrase(twin, arguments)]


def _question(
    blocks: Sequence[Block], wanted: Sequence[tuple[str, Part]], unasked: Collection[str | None], decimals: int
) -> tuple[Block, ...]:
    """Puts each sentence's twin in its place. A question with no twins ends by naming the parts."""
    sentences = [sentence for block in blocks if isinstance(block, Paragraph) for sentence in block.sentences]
    arguments = {name: value for sentence in sentences for name, value in sentence.arguments.items()}
    parts = listing(_wanted(key, part.prompt, arguments) for key, part in wanted)
    if not any(_twin(sentence, unasked) for sentence in sentences):
        return *blocks, Paragraph((phrase("shaping.only", parts=parts),))
    more: dict[str, Inline] = {"parts": parts, "rounding": phrase("rounding.exact", count=decimals)}

    def reworded(paragraph: Paragraph) -> Iterator[Phrase]:
        for sentence in paragraph.sentences:
            twin = _twin(sentence, unasked)
            yield from _worded(twin, {**arguments, **sentence.arguments, **more}) if twin else [sentence]

    changed = (Paragraph(tuple(reworded(block))) if isinstance(block, Paragraph) else block for block in blocks)
    return tuple(block for block in changed if block != Paragraph(()))


def _wanted(key: str, prompt: Inline, arguments: Mapping[str, Inline]) -> Inline:
    own = prompt.arguments if isinstance(prompt, Phrase) else {}
    return Phrase(key, {**arguments, **own, "part": prompt}) if _has(key) else prompt


def _general(remarks: Sequence[Block]) -> Iterator[Block]:
    for block in remarks:
        if isinstance(block, Markup):
            yield block
        elif isinstance(block, Paragraph):
            yield from (Paragraph((one,)) for one in block.sentences if one.key.startswith("rounding."))


def _steps(
    blocks: tuple[Block, ...], results: Sequence[Result], targets: set[int], chosen: Mapping[int, Part]
) -> tuple[Block, ...]:
    """Drops what follows the last result that is needed, and the lines before it that only other parts need."""
    needed = _needed(results, targets)
    others = {place for place, one in enumerate(results) if part_name(one.line)} - needed
    if not others:
        return blocks
    if max(others) > (last := max(targets)):
        later = {answer_name(results[place]) for place in others} - set(map(answer_name, results[: last + 1]))
        blocks = _up_to(blocks, results[last], chosen.get(last), later)
    spare = {results[place].lead for place in _needed(results, others) - needed if place < last}
    return tuple(_without(blocks, spare - {results[place].lead for place in needed}))


def _needed(results: Sequence[Result], targets: Collection[int]) -> set[int]:
    """Returns the lines that these rely on. One with no formula may rely on any line before, and steer any after."""
    needed, wanted = set(targets), set[Name]()
    for place in range(max(targets), -1, -1):
        line = results[place].line
        if place in needed or isinstance(line, Found) or wanted.intersection((line.name, *(line.entries or ()))):
            if not isinstance(line, Line):
                return needed.union(range(place + 1))
            needed.add(place)
            wanted = wanted - {line.name} | names_needed(line.formula)
    return needed


def _up_to(
    blocks: tuple[Block, ...], result: Result, part: Part | None, later: Collection[str | None]
) -> tuple[Block, ...]:
    """Ends at a sentence whose twin says that it opens a `later` part, or else at the chain that concludes a result."""
    statement = part.statement if part and isinstance(part.statement, Chain) else None
    leads = (result.lead, statement.lead if statement else None)
    ends = [
        (bool(statement and chain.sides[-1] == statement.sides[-1]), place, row, block)
        for place, block in enumerate(blocks)
        if isinstance(block, Display)
        for row, chain in enumerate(block.chains)
        if chain.lead in leads and chain.role is Role.CLAIM
    ]
    for place, block in enumerate(blocks):
        sentences = (
            block.sentences if isinstance(block, Paragraph) else (block.text,) if type(block) is Subheading else ()
        )
        for row, sentence in enumerate(sentences):
            if twin := _twin(sentence, later):
                last = (*sentences[:row], *_worded(twin, sentence.arguments))
                return *blocks[:place], *[Paragraph(last)] * bool(last)
    if not ends:
        return blocks
    _, place, row, display = max(ends, key=lambda end: end[:3])
    return *blocks[:place], Display(display.chains[: row + 1])


def _without(blocks: Sequence[Block], leads: Collection[Expr]) -> list[Block]:
    kept: list[Block] = []
    for block in blocks:
        # A table that leads up to lines would be left with nothing to explain it.
        if not isinstance(block, Display) or (kept and isinstance(kept[-1], Table)):
            kept.append(block)
        elif chains := tuple(chain for chain in block.chains if chain.lead not in leads):
            kept.append(Display(chains))
        elif kept and isinstance(opening := kept[-1], Paragraph | Subheading):
            # The sentence that led up to it goes too.
            kept[-1:] = [Paragraph(rest)] if isinstance(opening, Paragraph) and (rest := opening.sentences[:-1]) else []
    return kept
