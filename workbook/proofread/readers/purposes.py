"""Tells from its body what a macro or an environment is for, so that only what writes maths is expanded."""

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.definitions import UNREADABLE, Macro, Macros
from workbook.proofread.readers.latex import SECTION
from workbook.proofread.readers.tex_input import pieces_of, text_of

STARTS_EXAMPLE = Macro(pieces_of(r"\paragraph"))
_STANDARD = (
    r"(?:[pbBvV]?(?:small)?matrix|array|d?cases"
    r"|equation|displaymath|eqnarray|multline|split|gather(?:ed)?|align(?:ed|at)?)"
)
_IS_STANDARD = lazy(rf"{_STANDARD}\*?")
_BARE_EDGE = lazy(rf"\\(?:csname *)?(end)?({_STANDARD}\*?)(?:\\endcsname|(?![A-Za-z]))")
_CLOSES_MATHS = lazy(rf"\\end\{{{_STANDARD}|(?<!\\)\\\]|\A\$\$?[^$]*\Z")
_ENDS = lazy(r"\\end\{[^{}]*\}")
_MATHS = lazy(rf"\$|(?<!\\)\\[(\[]|\\ensuremath|\\(?:begin|end)\{{{_STANDARD}")
_LAYOUT = lazy(
    r"\\(?:parbox|noindent|vskip|vspace|marginpar|put|draw|item)(?![A-Za-z])"
    r"|\\begin\{(?:tikzpicture|minipage|picture|figure|tcolorbox)"
)
_INPUT = lazy(r"\\input\s*(?:\{[^{}]*\}|[^\s{}]+)")
_DRAWN = lazy(r"\\(?:usebox|scalebox|mathpalette)")
_BOXED_MATHS = lazy(r"\\[mh]box\{\s*(?:\$|\\\()((?:(?!\\\))[^$])*)(?:\$|\\\))\s*\}")
# The first of these words tells, since an example has a solution and a solution names its exercise.
_TITLE = lazy(
    r"(?i)(?<![\\a-z])(?:(example|exercise|problem|question|theorem|definition|例|习题)|solution|answer|hint|proof|解)"
)
_LONG_BODY = 200


def is_example(title: str) -> bool:
    return bool((found := _TITLE.search(title)) and found[1])


def to_expand(name: str, macro: Macro, defining: set[str]) -> Macro | None:
    """Returns what to put for a macro, whose body has the `defining` commands, which define or load something.

    One that lays out a page leaves its arguments to be read where they stand.
    """
    body = text_of([*macro.body])
    if boxed := _BOXED_MATHS.fullmatch(body):
        return macro._replace(body=pieces_of(rf"\ensuremath{{{boxed[1]}}}"))
    if not macro.parameters and not defining and _DRAWN.search(body):
        # The name of a symbol says more than the way that it is drawn.
        return None
    if len(body) < _LONG_BODY or not _LAYOUT.search(body) or _MATHS.search(body) or defining - {r"\input"}:
        return macro
    if defining:
        files = " ".join(dict.fromkeys(_INPUT.findall(body)))
        rest = (f"{{#{number}}}" for number in range(1, len(macro.parameters) + 1) if f"#{number}" not in files)
        return macro._replace(body=pieces_of(" ".join([files, *rest])))
    return STARTS_EXAMPLE if SECTION.search(body) or is_example(f"{name[1:]} {body}") else UNREADABLE


def edges_to_expand(name: str, opening: Macro, closing: Macro, macros: Macros) -> Macros:
    """Returns the macros for an environment's two edges if it holds maths. One that holds text stays in the text."""
    begin, end = rf"\begin{{{name}}}", rf"\end{{{name}}}"
    first, last = (
        _BARE_EDGE.sub(lambda found: rf"\{found[1] or 'begin'}{{{found[2]}}}", text_of([*edge.body]))
        for edge in (opening, closing)
    )
    if _IS_STANDARD.fullmatch(name):
        return {}
    if _CLOSES_MATHS.search(last) or any(inner in macros for inner in _ENDS.findall(last)):
        return {begin: opening._replace(body=pieces_of(f"{first} ")), end: Macro(pieces_of(last))}
    return {begin: STARTS_EXAMPLE} if is_example(f"{name} {first}") and not SECTION.match(begin) else {}
