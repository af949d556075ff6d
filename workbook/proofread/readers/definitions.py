"""Reads the commands that define a macro."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

from workbook.errors import InputError
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.conditionals import FALSE, NO_VALUE
from workbook.proofread.readers.tex_input import Inert, TexInput, pieces_of, text_of
from workbook.proofread.readers.tracing import Piece


class Parameter(NamedTuple):
    """One with an `opener` may be left out, and then has its `default`. A star has no `closer`."""

    opener: str = ""
    closer: str = ""
    default: tuple[Piece, ...] = ()


class Macro(NamedTuple):
    """A `fixed` macro comes from the settings, and the book cannot define it again."""

    body: tuple[Piece, ...]
    parameters: tuple[Parameter, ...] = ()
    fixed: bool = False


Macros = Mapping[str, Macro]
# What cannot be expanded becomes a command that the parser does not know, even if its name is a built-in one.
UNREADABLE = Macro((Inert(r"\unreadable", 0, 0),))
_ARGUMENT_COUNTS = tuple("0123456789")
_XPARSE = lazy(r"[\s+!]*(?:m|(s|t[^\s\\])|([oOg]|[dDrR](?:\(\)|\[\]))(?:\s*\{((?:[^{}]|\{[^{}]*\})*)\})?)")
_NAME = lazy(r"\\?[A-Za-z@]+")
_ESCAPED = lazy(r"[\b\f]|[\t\r][a-z]|\n(?:abla|eq?|u)\b")
_QUOTES = r"Write it in single quotes, as in '\frac{#1}{2}'."
_VERBS = ("New", "Renew", "Declare", "Provide")
_ENCLOSERS = {"o": "[]", "O": "[]", "g": "{}"}


def parameters(count: int, default: Iterable[Piece] | None = None) -> tuple[Parameter, ...]:
    """With a default, the first is optional."""
    first = Parameter() if default is None else Parameter("[", "]", tuple(default))
    return (first, *[Parameter()] * count)[:count]


def from_table(name: str, meaning: object) -> Macros:
    """Reads a macro as MathJax's settings give it: a body, or a list of that, a count of arguments and a default."""
    if not _NAME.fullmatch(name):
        raise InputError(f"the macro {name!r} is not a command's name. Use letters alone, as in half or '\\half'.")
    given: list[Any] = meaning if isinstance(meaning, list) else [meaning]
    if [type(item) for item in given] not in ([str], [str, int], [str, int, str]):
        raise InputError(f"the macro `{name}` is neither text nor a list such as ['#1/#2', 2]. {_QUOTES}")
    body = pieces_of(given[0])
    texts = [piece.text for piece in body]
    if _ESCAPED.search(given[0]):
        raise InputError(f"the macro `{name}` has lost a backslash to its double quotes. {_QUOTES}")
    if any(depth < 0 for depth in accumulate((text == "{") - (text == "}") for text in texts)) or texts.count(
        "{"
    ) != texts.count("}"):
        raise InputError(f"the braces of the macro `{name}` do not pair.")
    used = max((number for number in range(10) if f"#{number}" in texts), default=0)
    count = given[1] if given[1:] else used
    if not used <= count <= 9:
        raise InputError(f"the macro `{name}` cannot have {count} arguments. Give a count from {used} to 9.")
    return {"\\" + name.lstrip("\\"): Macro(body, parameters(count, pieces_of(given[2]) if given[2:] else None))}


def _argument(source: TexInput) -> list[Piece]:
    return found[0] if (found := source.argument()) else [*UNREADABLE.body]


def _new_command(source: TexInput, _: Macros) -> Macro:
    count, default = text_of(source.optional()) or "0", source.optional()
    body = tuple(_argument(source))
    if count not in _ARGUMENT_COUNTS:
        return UNREADABLE
    return Macro(body, parameters(int(count), default))


def _def(source: TexInput, _: Macros) -> Macro:
    head = source.until("{")
    if not head or not (body := source.until("}")):
        return UNREADABLE
    written = text_of(head[0])
    count = written.count("#")
    is_delimited = written != "".join(f"#{number + 1}" for number in range(count))
    return UNREADABLE if is_delimited else Macro(tuple(body[0]), parameters(count))


def _expanded_def(source: TexInput, macros: Macros) -> Macro:
    macro = _def(source, macros)
    return UNREADABLE if any(piece.text in macros for piece in macro.body) else macro


def _let(source: TexInput, macros: Macros) -> Macro:
    source.accept("=")
    meaning = text_of(_argument(source))
    return macros.get(meaning) or Macro((Inert(meaning, 0, 0),))


def _operator(source: TexInput, _: Macros) -> Macro:
    return Macro((*pieces_of(r"\operatorname{"), *_argument(source), *pieces_of("}")))


def _paired_delimiter(source: TexInput, _: Macros, *, is_x: bool = False) -> Macro:
    """The form with an X gives a count of arguments, and what stands between the delimiters."""
    count = (text_of(source.optional()) or "0") if is_x else "1"
    left, right, inside = _argument(source), _argument(source), _argument(source) if is_x else pieces_of("#1")
    # The star and the size come first.
    shifted = {f"#{number}": Piece(f"#{number + 2}", 0, 0) for number in range(1, 8)}
    body = (*left, *(shifted.get(piece.text, piece) for piece in inside), *right)
    if count not in _ARGUMENT_COUNTS:
        return UNREADABLE
    return Macro(body, (Parameter("*"), *parameters(int(count) + 1, ())))


def _document_command(source: TexInput, _: Macros) -> Macro:
    kinds, body = text_of(_argument(source)), _argument(source)
    found: list[Parameter] = []
    position = 0
    while kind := _XPARSE.match(kinds, position):
        flag, enclosed, default = kind.groups()
        if enclosed:
            pair = _ENCLOSERS.get(enclosed, enclosed[1:])
            found.append(Parameter(pair[0], pair[1], pieces_of(NO_VALUE if default is None else default)))
        else:
            found.append(Parameter(flag[1:] or "*", "", pieces_of(FALSE)) if flag else Parameter())
        position = kind.end()
    return UNREADABLE if kinds[position:] else Macro(tuple(body), tuple(found))


def _environment(read: Callable[[TexInput, Macros], Macro], source: TexInput) -> tuple[Macro, Macro]:
    return read(source, {}), Macro(tuple(_argument(source)))


def _round_body(source: TexInput) -> tuple[Macro, Macro]:
    whole = _new_command(source, {})
    opening, _, closing = text_of([*whole.body]).partition(r"\BODY")
    return whole._replace(body=pieces_of(opening)), Macro(pieces_of(closing))


def _theorem(source: TexInput) -> tuple[Macro, Macro]:
    source.optional()
    return Macro(tuple(_argument(source))), Macro(())


def _computed(source: TexInput, _: Macros) -> Macro:
    source.argument()
    return UNREADABLE


# Each reads what follows the name that is defined.
DEFINERS: dict[str, Callable[[TexInput, Macros], Macro]] = {
    **dict.fromkeys([r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"], _new_command),
    **dict.fromkeys([r"\def", r"\gdef"], _def),
    **dict.fromkeys([r"\edef", r"\xdef"], _expanded_def),
    **dict.fromkeys([r"\let", r"\NewCommandCopy", r"\LetLtxMacro"], _let),
    **dict.fromkeys([rf"\{verb}DocumentCommand" for verb in _VERBS], _document_command),
    **dict.fromkeys([r"\pgfmathsetmacro", r"\pgfmathtruncatemacro", r"\FPeval"], _computed),
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
    r"\DeclarePairedDelimiterX": partial(_paired_delimiter, is_x=True),
}
# Each reads what follows the name of an environment, and returns what opens and what closes it.
ENVIRONMENT_DEFINERS: dict[str, Callable[[TexInput], tuple[Macro, Macro]]] = {
    **dict.fromkeys([r"\newenvironment", r"\renewenvironment"], partial(_environment, _new_command)),
    **dict.fromkeys([rf"\{verb}DocumentEnvironment" for verb in _VERBS], partial(_environment, _document_command)),
    r"\NewEnviron": _round_body,
    r"\newtheorem": _theorem,
}
