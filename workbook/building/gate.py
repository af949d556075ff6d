"""Reads a finished document back as the checker would, and checks that each formula says what was meant.

The chains have been judged already. So a side that reads back as the same formula is true, and only a claim that
reads differently goes to the judge again. So does a slip that is set on purpose, which must still be false.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache

from workbook.building.read_back import ReadChain, read_back, read_side
from workbook.errors import InputError, VerificationError
from workbook.exercise.steps import Chain, Role
from workbook.exercise.verify import verify_sides
from workbook.frozen import Frozen
from workbook.maths.expr import Apply, Call, Expr, Name
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.formula import as_calls, as_products
from workbook.maths.notation.outline import outline
from workbook.maths.scope import EMPTY, Scope
from workbook.proofread.readers import read
from workbook.proofread.statements import EQUALITIES
from workbook.render.html.shape import count_mathml, shape_of_html
from workbook.render.layout.formulas import shown
from workbook.render.layout.view import Meaning
from workbook.render.pdf.shape import count_dollars, shape_of_typst
from workbook.render.shape import shape_of_latex
from workbook.render.word.shape import count_omml, shape_of_word
from workbook.render.written import Span, Written

_SHOWN = 300
_OUR_FAULT = "This is a fault in workbook: please report it with your spec."


class _Converted(Frozen):
    """A format whose maths is converted from LaTeX. `shape` reads one formula, and `count` counts a source's."""

    name: str
    shape: Callable[[str], str]
    count: Callable[[str], int]


_CONVERTED = {
    "pdf": _Converted("PDF", shape_of_typst, count_dollars),
    "html": _Converted("web page", shape_of_html, count_mathml),
    "form": _Converted("form", shape_of_html, count_mathml),
    "docx": _Converted("Word file", shape_of_word, count_omml),
}


def gate(written: Written, form: str) -> int:
    """Returns how many equalities a document states, or raises VerificationError.

    Where the instructor's own templates had a part in the document, the fault is taken for theirs: an InputError.
    """
    formulas = _converted_in(written, _CONVERTED[form]) if form in _CONVERTED else _found_in(written, f".{form}")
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
    """Checks a document's formulas, as LaTeX with no delimiters, against their spans, and counts the equalities."""
    claims: set[Chain] = set()
    for latex, span in zip(formulas, spans, strict=False):
        claims.update(_held_claims(latex, span.meaning, span.in_reasons))
    if len(formulas) < len(spans):
        raise _fault(spans[len(formulas)].source, "is missing from the document")
    if len(formulas) > len(spans):
        raise _fault(formulas[len(spans)], "comes from no step of the working")
    return sum(link.relation in EQUALITIES for chain in claims for link in chain.links)


# A sheet and its key share formulas, and so do formats and variants.
@lru_cache(maxsize=1024)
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
        if all(map(_reads_as, found.sides, visible.sides)):
            return
        trees = [_in_scope(side, tree, meant.scope) for side, tree in zip(found.sides, visible.sides, strict=True)]
    except ParseError as error:
        raise _fault(latex, f"cannot be read ({error.reason})") from None
    if list(map(outline, trees)) == list(map(outline, visible.sides)):
        return
    if meant.role is Role.DEFINITION or not visible.links:
        raise _fault(latex, "does not read as the formula that was meant")
    verify_sides(meant, trees)


# Variants share sides.
@lru_cache(maxsize=2048)
def _reads_as(latex: str, meant: Expr) -> bool:
    tree, spelled = read_side(latex), outline(meant)
    return outline(tree) == spelled or outline(_in_scope(latex, meant, EMPTY)) == spelled


def _in_scope(latex: str, meant: Expr, scope: Scope) -> Expr:
    """Reads a name before a bracket as a factor, unless it is a function in the scope or in the tree that was meant."""
    applied = {node.function for node in meant.walk() if type(node) is Apply}
    called = {Name(node.function) for node in meant.walk() if type(node) is Call}
    tree = as_calls(read_side(latex), lambda name: name not in called)
    return as_products(tree, lambda name: name in applied or scope.is_function(name))


def _found_in(written: Written, suffix: str) -> Iterator[str]:
    reading = read(written.generated, suffix)
    return (reading.text[region.start : region.end] for region in reading.regions)


def _converted_in(written: Written, converted: _Converted) -> Iterator[str]:
    """Yields each formula's LaTeX, once the document is seen to hold that formula with the same shape."""
    position = 0
    for span in written.spans:
        if (start := written.generated.find(span.source, position)) < 0:
            raise _fault(span.latex, f"was lost or changed by the {converted.name}'s template")
        if converted.shape(span.source) != shape_of_latex(span.latex):
            raise _fault(span.latex, f"was changed on its way to the {converted.name}")
        position = start + len(span.source)
        yield span.latex
    if converted.count(written.generated) != converted.count("".join([span.source for span in written.spans])):
        raise _fault("$…$", f"in the {converted.name}'s template comes from no step of the working")


def _fault(latex: str, fault: str) -> VerificationError:
    return VerificationError(
        f"the printed formula `{' '.join(latex.split())[:_SHOWN]}` {fault}, so nothing was written. {_OUR_FAULT}"
    )
