"""Takes the branch of a TeX conditional that would be typeset, where the text alone decides it."""

from collections.abc import Callable
from functools import partial

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.tex_input import TexInput, text_of
from workbook.proofread.readers.tracing import Piece

# What xparse gives for a star that is there, for one that is not, and for an argument that is left out.
TRUE, FALSE, NO_VALUE = r"\BooleanTrue", r"\BooleanFalse", r"\NoValue"
_COMPARISON = lazy(
    r"\\equal\s*\{([^{}\\]*)\}\s*\{([^{}\\]*)\}|\\isempty\s*\{([^{}]*)\}()|(0|[1-9]\d*) *= *(0|[1-9]\d*)"
)
_Branch = list[Piece]


def _arguments(source: TexInput, count: int) -> list[list[Piece]]:
    return [found[0] if (found := source.argument()) else [] for _ in range(count)]


def _if_star(source: TexInput) -> _Branch:
    starred, plain = _arguments(source, 2)
    return starred if source.accept("*") else plain


def _if_next(source: TexInput) -> _Branch:
    character, found, other = _arguments(source, 3)
    return found if source.is_next(text_of(character)) else other


def _if_then_else(source: TexInput) -> _Branch:
    test, holds, fails = _arguments(source, 3)
    if not (found := _COMPARISON.fullmatch(text_of(test))):
        # Both branches are read, but not an argument that each of them has. No formula is checked across them.
        rest = [] if {piece for piece in fails if piece.copied} <= set(holds) else fails
        at = test[0].start if test else source.position
        unknown, opens, closes = (Piece(text, at, at) for text in (r"\unreadable", *"{}"))
        return [unknown, opens, *holds, closes, opens, *rest, closes]
    left, right = (side for side in found.groups() if side is not None)
    return holds if left == right else fails


def _if_maths(source: TexInput) -> _Branch:
    inside = found[0] if (found := source.until(r"\fi")) else []
    names = [piece.text for piece in inside]
    return inside[: names.index(r"\else")] if r"\else" in names else inside


def _if_given(value: str, is_wanted: bool, branches: str, source: TexInput) -> _Branch:
    test, *given = _arguments(source, 1 + len(branches))
    return dict(zip(branches, given, strict=True)).get("T" if (text_of(test) == value) == is_wanted else "F", [])


# Each reads what follows its name.
CONDITIONALS: dict[str, Callable[[TexInput], _Branch]] = {
    r"\@ifstar": _if_star,
    r"\@ifnextchar": _if_next,
    r"\ifthenelse": _if_then_else,
    r"\ifmmode": _if_maths,
    r"\AtBeginDocument": lambda source: _arguments(source, 1)[0],
    r"\mathchoice": lambda source: _arguments(source, 4)[0],
    **dict.fromkeys([r"\ifstrempty", r"\ifblank", r"\@ifempty", r"\@ifmtarg"], partial(_if_given, "", True, "TF")),
    **{
        rf"\If{name}{branches}": partial(_if_given, value, name != "Value", branches)
        for name, value in (("Boolean", TRUE), ("NoValue", NO_VALUE), ("Value", NO_VALUE), ("Blank", ""))
        for branches in ("TF", "T", "F")
    },
}
