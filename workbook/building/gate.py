"""Reads a finished document back as the checker would, and holds each formula to what it was meant to say.

The chains have been judged already. So a side that reads back as the same formula is true, and only a claim that
reads differently goes to the judge again. So does a slip that is set on purpose, which must still be false.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import starmap

from workbook.building.read_back import ReadChain, ReadSide, read_back, read_side
from workbook.errors import InputError, VerificationError
from workbook.exercise.steps import Chain, Role
from workbook.exercise.verify import verify_sides
from workbook.frozen import Frozen
from workbook.maths.expr import Apply, Expr, Name
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.outline import outline
from workbook.proofread.readers import read
from workbook.proofread.statements import EQUALITIES
from workbook.render.html.marks import count_mathml, marks_of_html
from workbook.render.layout.formulas import shown
from workbook.render.layout.view import Meaning
from workbook.render.pdf.typst_marks import count_delimiters, marks_of_latex, marks_of_typst
from workbook.render.word.marks import count_omml, marks_of_word
from workbook.render.written import Span, Written

_SHOWN = 300
_OUR_FAULT = "This is a fault in workbook: please report it with your spec."


class _Setting(Frozen):
    """A format whose maths is made from LaTeX: what one of its formulas prints, and how much maths a source holds."""

    name: str
    marks: Callable[[str], str]
    count: Callable[[str], int]


_SETTINGS = {
    "pdf": _Setting("PDF", marks_of_typst, count_delimiters),
    "html": _Setting("web page", marks_of_html, count_mathml),
    "docx": _Setting("Word file", marks_of_word, count_omml),
}


def gate(written: Written, form: str) -> int:
    """Returns how many equalities a document states, or raises VerificationError.

    Where the instructor's own templates had a part in the document, the fault is taken for theirs: an InputError.
    """
    formulas = _fed_to(written, _SETTINGS[form]) if form in _SETTINGS else _found_in(written, f".{form}")
    try:
        return hold(list(formulas), written.spans)
    except VerificationError as error:
        if not written.own_templates:
            raise
        raise InputError(
            f"{', '.join(map(str, written.own_templates))}: with these templates, {str(error).removesuffix(_OUR_FAULT)}"
            "A template may not add, drop or change a formula. Put your own maths in an `intro` or a `custom` exercise."
        ) from None


def hold(formulas: Sequence[str], spans: Sequence[Span]) -> int:
    """Holds each formula, as LaTeX with no delimiters, to its span. Any format that can recover those may call it."""
    claims: set[Chain] = set()
    for latex, span in zip(formulas, spans, strict=False):
        claims.update(_held_claims(latex, span.meaning, span.in_reasons))
    if len(formulas) < len(spans):
        raise _fault(spans[len(formulas)].source, "is missing from the document")
    if len(formulas) > len(spans):
        raise _fault(formulas[len(spans)], "comes from no step of the working")
    return sum(link.relation in EQUALITIES for chain in claims for link in chain.links)


# A sheet and its key share formulas, and so do formats and variants.
@lru_cache(maxsize=2048)
def _held_claims(latex: str, meaning: Meaning, in_reasons: tuple[Chain | Expr, ...]) -> list[Chain]:
    chains, meanings = read_back(latex), (*(meaning if isinstance(meaning, tuple) else (meaning,)), *in_reasons)
    if len(chains) != len(meanings):
        raise _fault(latex, f"reads as {len(chains)} statements where {len(meanings)} were meant")
    claims = []
    for found, one in zip(chains, meanings, strict=True):
        meant = one if isinstance(one, Chain) else Chain(one, (), role=Role.DEFINITION)
        _hold_chain(latex, found, meant)
        if meant.role is Role.CLAIM:
            claims.append(meant)
    return claims


def _hold_chain(latex: str, found: ReadChain, meant: Chain) -> None:
    visible = shown(meant)
    if found.relations != [link.relation for link in visible.links]:
        raise _fault(latex, "does not have the sides and relations that were meant")
    try:
        sides = [
            (side, tree, side.heads and frozenset(filter(meant.scope.is_function, side.heads)))
            for side, tree in zip(map(read_side, found.sides), visible.sides, strict=True)
        ]
        if all(starmap(_reads_as, sides)):
            return
        trees = [side.tree(_functions(side, tree, known)) for side, tree, known in sides]
    except ParseError as error:
        raise _fault(latex, f"cannot be read ({error.reason})") from None
    if list(map(outline, trees)) == list(map(outline, visible.sides)):
        return
    if meant.role is Role.DEFINITION or not visible.links:
        raise _fault(latex, "does not read as the formula that was meant")
    verify_sides(meant, trees)


@lru_cache(maxsize=8192)
def _reads_as(side: ReadSide, tree: Expr, known: frozenset[Name]) -> bool:
    return side.outline(_functions(side, tree, known)) == outline(tree)


def _functions(side: ReadSide, tree: Expr, known: frozenset[Name]) -> frozenset[Name]:
    """Returns the names before a bracket that are functions. Those not `known` to be must be so in the tree."""
    return known if known == side.heads else known | {node.function for node in tree.walk() if type(node) is Apply}


def _found_in(written: Written, suffix: str) -> Iterator[str]:
    reading = read(written.generated, suffix)
    return (reading.text[region.start : region.end] for region in reading.regions)


def _fed_to(written: Written, setting: _Setting) -> Iterator[str]:
    """Yields each formula's LaTeX, once it is set in the document with the same digits, brackets and signs."""
    position = 0
    for span in written.spans:
        if (start := written.generated.find(span.source, position)) < 0:
            raise _fault(span.latex, f"was lost or changed by the {setting.name}'s template")
        if setting.marks(span.source) != marks_of_latex(span.latex):
            raise _fault(span.latex, f"was changed on its way to the {setting.name}")
        position = start + len(span.source)
        yield span.latex
    if setting.count(written.generated) != setting.count("".join([span.source for span in written.spans])):
        raise _fault("$…$", f"in the {setting.name}'s template comes from no step of the working")


def _fault(latex: str, fault: str) -> VerificationError:
    return VerificationError(
        f"the printed formula `{' '.join(latex.split())[:_SHOWN]}` {fault}, so nothing was written. {_OUR_FAULT}"
    )
