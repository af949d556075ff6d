"""Reads the commands that define a macro."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from workbook.proofread.readers.tex_input import Inert, TexInput, pieces_of, text_of
from workbook.proofread.readers.tracing import Piece


class Macro(NamedTuple):
    """With a `default`, the first argument is optional. A `starred` macro may be followed by a star."""

    body: tuple[Piece, ...]
    arguments: int = 0
    default: tuple[Piece, ...] | None = None
    starred: bool = False


Macros = Mapping[str, Macro]
# What cannot be expanded becomes a command that the parser does not know, even if its name is a built-in one.
UNREADABLE = Macro((Inert(r"\unreadable", 0, 0),))
_ARGUMENT_COUNTS = tuple("0123456789")


def _argument(source: TexInput) -> list[Piece]:
    return found[0] if (found := source.argument()) else [*UNREADABLE.body]


def _new_command(source: TexInput, _: Macros) -> Macro:
    count, default = text_of(source.optional()) or "0", source.optional()
    body = tuple(_argument(source))
    if count not in _ARGUMENT_COUNTS:
        return UNREADABLE
    return Macro(body, int(count), None if default is None else tuple(default))


def _def(source: TexInput, _: Macros) -> Macro:
    parameters = source.until("{")
    if not parameters or not (body := source.until("}")):
        return UNREADABLE
    written = text_of(parameters[0])
    count = written.count("#")
    is_delimited = written != "".join(f"#{number + 1}" for number in range(count))
    return UNREADABLE if is_delimited else Macro(tuple(body[0]), count)


def _expanded_def(source: TexInput, macros: Macros) -> Macro:
    macro = _def(source, macros)
    return UNREADABLE if any(piece.text in macros for piece in macro.body) else macro


def _let(source: TexInput, macros: Macros) -> Macro:
    source.accept("=")
    meaning = text_of(_argument(source))
    return macros.get(meaning) or Macro((Inert(meaning, 0, 0),))


def _operator(source: TexInput, _: Macros) -> Macro:
    return Macro((*pieces_of(r"\operatorname{"), *_argument(source), *pieces_of("}")))


def _paired_delimiter(source: TexInput, _: Macros) -> Macro:
    return Macro((*_argument(source), *pieces_of("#2"), *_argument(source)), 2, default=(), starred=True)


def _document_command(source: TexInput, _: Macros) -> Macro:
    kinds, body = text_of(_argument(source)).replace(" ", ""), _argument(source)
    return UNREADABLE if kinds.strip("m") else Macro(tuple(body), len(kinds))


def _computed(source: TexInput, _: Macros) -> Macro:
    source.argument()
    return UNREADABLE


# Each reads what follows the name that is defined.
DEFINERS: dict[str, Callable[[TexInput, Macros], Macro]] = {
    **dict.fromkeys([r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"], _new_command),
    **dict.fromkeys([r"\def", r"\gdef"], _def),
    **dict.fromkeys([r"\edef", r"\xdef"], _expanded_def),
    **dict.fromkeys([r"\let", r"\NewCommandCopy", r"\LetLtxMacro"], _let),
    **dict.fromkeys([rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Declare")], _document_command),
    **dict.fromkeys([r"\pgfmathsetmacro", r"\pgfmathtruncatemacro", r"\FPeval"], _computed),
    r"\DeclareMathOperator": _operator,
    r"\DeclarePairedDelimiter": _paired_delimiter,
}
