"""Proofreads one document. A long one is cut at its headings into passages, which may be judged side by side."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from workbook.maths.expr import Span
from workbook.proofread.claims import Tally
from workbook.proofread.context import Differentiate
from workbook.proofread.excuses.habits import excuse_habits
from workbook.proofread.findings import Finding, Proofread, Spot, Unchecked
from workbook.proofread.ignores import ignored_spans, overlaps
from workbook.proofread.passages import Passage, judge_passage
from workbook.proofread.places import Places
from workbook.proofread.readers import NOTEBOOK_SUFFIX
from workbook.proofread.readers.expansion import read_expanded
from workbook.proofread.readers.macros import Surroundings
from workbook.proofread.readers.notebook import markdown_cells
from workbook.proofread.readers.reading import Reading

# Applies a judge to each passage, and gives the results in order.
Share = Callable[[Callable[[Passage], Tally], list[Passage]], Iterable[Tally]]
PASSAGE_CHARACTERS = 100_000


def proofread(
    text: str,
    suffix: str,
    differentiate: Differentiate | None = None,
    surroundings: Surroundings | None = None,
    share: Share = map,
    spots: Sequence[Spot] = (),
) -> Proofread:
    """Checks a document whose lines end in newlines. `suffix`, such as ".tex", says how it is read."""
    cells: dict[int | None, str] = dict(markdown_cells(text).items()) if suffix == NOTEBOOK_SUFFIX else {None: text}
    reading, traced = read_expanded(cells.values(), suffix, surroundings or Surroundings({}, {}))
    places = Places(cells, traced, spots)
    passages = list(_passages(reading, traced.from_source(ignored_spans(places.source))))
    tallies: list[Tally] = []
    redefined = frozenset[str]()
    for passage, judged in zip(
        passages, share(partial(judge_passage, differentiate=differentiate), passages), strict=True
    ):
        # An operation that was defined anew is all that a heading does not make the checker forget.
        if judged.faulted & redefined:
            judged = judge_passage(passage._replace(redefined=redefined), differentiate)
        redefined |= judged.redefined
        tallies.append(judged)
    excuse_habits([passage.reading for passage in passages], tallies)
    findings: list[Finding] = []
    unchecked: list[Unchecked] = []
    for passage, judged in zip(passages, tallies, strict=True):
        findings += places.findings(judged, passage.offset)
        unchecked += (places.unchecked(doubt, passage.offset) for doubt in judged.doubts)
    return Proofread(tuple(findings), sum(judged.checked for judged in tallies), tuple(unchecked))


def _passages(reading: Reading, ignored: list[Span]) -> Iterator[Passage]:
    cuts = [0]
    formulas = [(region.opens, region.closes) for region in reading.regions]
    for section in reading.sections:
        if section - cuts[-1] >= PASSAGE_CHARACTERS and not overlaps(formulas, (section, section)):
            cuts.append(section)
    for start, end in pairwise([*cuts, len(reading.text)]):
        marked = [(first - start, last - start) for first, last in ignored if first <= end and start <= last]
        yield Passage(reading.between(start, end) if cuts[1:] else reading, start, marked)
