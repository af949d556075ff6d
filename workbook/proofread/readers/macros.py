"""Expands an author's macros as TeX would, within a budget."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from workbook import limits
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.definitions import DEFINERS, UNREADABLE, Macro, Macros
from workbook.proofread.readers.latex import SECTION
from workbook.proofread.readers.tex_input import Inert, TexInput, text_of
from workbook.proofread.readers.tracing import Piece, Traced

# Is given a command such as \input, the name after it and the macros so far. Returns what that file defines.
Load = Callable[[str, str, Macros], Macros]
_LOADERS = {r"\input", r"\include", r"\subfile", r"\usepackage", r"\RequirePackage", r"\documentclass"}
_COMMAND = lazy(r"\\[A-Za-z@]+")
_FILE_NAME = lazy(r"[^\s,]+(?: [^\s,]+)*")
# However a style sets these, they keep their place in the document's structure.
_STRUCTURE = {r"\begin", r"\end", r"\item", r"\par", r"\label", r"\tag", r"\text", r"\left", r"\right", *_LOADERS}
_BUILT_IN_ARGUMENTS = {rf"\{size}{name}": 2 for size in ("", "d", "t") for name in ("frac", "binom")} | {r"\sqrt": 1}
_OPENS, _CLOSES = {"{", r"\begin", r"\begingroup"}, {"}", r"\end", r"\endgroup"}


class Surroundings(NamedTuple):
    """What other files tell a document: the macros at its start, and those of each file that it loads."""

    macros: Macros
    loaded: Mapping[tuple[str, str], Macros]

    def load(self, command: str, name: str, _: Macros) -> Macros:
        return self.loaded.get((command, name), {})


def expanded(
    document: Traced, macros: Macros, load: Load, *, scoped: bool, only_to_define: bool = False
) -> tuple[Traced, Macros]:
    """Returns the text with no macros in it, and the macros at its end. When `scoped`, a group's own are local."""
    commands = set(_COMMAND.findall(document.text))
    used = commands & macros.keys()
    commands.update(piece.text for name in used for piece in macros[name].body)
    if (only_to_define or not used) and commands.isdisjoint(DEFINERS) and commands.isdisjoint(_LOADERS):
        return document, macros
    expander = _Expander(document.text, macros, load, scoped)
    return document.replaced_by(expander.run()), expander.macros


class _Expander:
    def __init__(self, text: str, macros: Macros, load: Load, scoped: bool) -> None:
        self.source, self.macros, self.load, self.scoped = TexInput(text), dict(macros), load, scoped
        self.budget = limits.MACRO_CHARACTERS + limits.MACRO_GROWTH * len(text)
        self.output: list[Piece] = []
        # For each open group, the meanings that its definitions hide.
        self.groups: list[dict[str, Macro | None]] = []

    def run(self) -> list[Piece]:
        reached, stalled = 0, 0
        while piece := self.source.take():
            name = piece.text
            if piece.start > reached:
                reached, stalled = piece.start, 0
            if name in self.macros and not isinstance(piece, Inert):
                stalled += 1
                if stalled > limits.MACRO_STEPS:
                    self.macros[name] = UNREADABLE
                self._expand(piece, self.macros[name] if self._may_go_on() else UNREADABLE)
            elif name in DEFINERS:
                self._define(piece)
            else:
                self._write(piece)
                if name in _OPENS:
                    self.groups.append({})
                elif name in _CLOSES:
                    self._close_group()
                elif name in _LOADERS and self._may_go_on():
                    self._load(name)
                elif name in _BUILT_IN_ARGUMENTS and self._may_go_on():
                    self._brace_arguments(_BUILT_IN_ARGUMENTS[name])
        return self.output

    def _may_go_on(self) -> bool:
        return self.source.spent < self.budget

    def _write(self, piece: Piece) -> None:
        if self.output and piece.text[:1].isalpha() and _COMMAND.fullmatch(self.output[-1].text):
            self.output.append(Piece(" ", piece.start, piece.start))
        if piece.text:
            self.output.append(piece)

    def _expand(self, use: Piece, macro: Macro) -> None:
        if macro.starred:
            self.source.accept("*")
        given: list[list[Piece]] = []
        end = use.end
        if macro.default is not None and macro.arguments:
            chosen = self.source.optional()
            given.append([_at(piece, use.start, end) for piece in macro.default] if chosen is None else chosen)
            end = max(end, chosen[-1].end + chosen[-1].copied) if chosen else end
        while len(given) < macro.arguments:
            if not (found := self.source.argument()):
                return self._write(_at(UNREADABLE.body[0], use.start, end))
            given.append(found[0])
            end = max(end, found[1])
        parameters = {f"#{number}": argument for number, argument in enumerate(given, 1)}
        for piece in reversed(macro.body):
            if not self._may_go_on():
                return self._write(_at(UNREADABLE.body[0], use.start, end))
            inner = piece._replace(text=piece.text[1:]) if piece.text.startswith("##") else piece
            self.source.put_back(parameters.get(piece.text, [_at(inner, use.start, end)]))
        return None

    def _define(self, definer: Piece) -> None:
        # The space keeps the dollars round a definition apart.
        self._write(Piece(" ", definer.start, definer.end))
        if not self._may_go_on():
            return
        self.source.accept("*")
        name = text_of(found[0]) if (found := self.source.argument()) else ""
        if name == r"\csname":
            return
        macro = DEFINERS[definer.text](self.source, self.macros)
        is_kept = (
            name in _STRUCTURE or SECTION.match(name) or (definer.text == r"\providecommand" and name in self.macros)
        )
        if _COMMAND.fullmatch(name) and not is_kept:
            is_global = definer.text in (r"\gdef", r"\xdef") or [p.text for p in self.output[-2:-1]] == [r"\global"]
            if self.scoped and self.groups and not is_global:
                self.groups[-1].setdefault(name, self.macros.get(name))
            self.macros[name] = macro

    def _close_group(self) -> None:
        for name, hidden in self.groups.pop().items() if self.groups else ():
            if hidden:
                self.macros[name] = hidden
            else:
                self.macros.pop(name, None)

    def _load(self, command: str) -> None:
        self.source.optional()
        if self.source.accept("{"):
            pieces = found[0] if (found := self.source.until("}")) else []
            names = "".join(text_of([*self.macros[p.text].body]) if p.text in self.macros else p.text for p in pieces)
        elif bare := self.source.take():
            self.source.put_back([bare])
            names = "".join(bare.text.split()[:1])
        else:
            return
        for name in _FILE_NAME.findall(names):
            self.macros.update(self.load(command, name, self.macros))

    def _brace_arguments(self, count: int) -> None:
        """Puts braces round each macro that is a whole argument of a command such as a fraction."""
        arguments: list[Piece] = []
        for _ in range(count):
            if not (first := self.source.character()):
                break
            if first.text in self.macros and not self.macros[first.text].arguments:
                arguments += Piece("{", first.start, first.end), first, Piece("}", first.start, first.end)
                continue
            arguments.append(first)
            if first.text == "{" and count > 1 and (found := self.source.until("}")):
                arguments += *found[0], Piece("}", found[1] - 1, found[1])
        self.source.put_back(arguments)


def _at(piece: Piece, start: int, end: int) -> Piece:
    return type(piece)(piece.text, start, end)
