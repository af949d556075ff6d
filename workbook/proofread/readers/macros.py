"""Expands an author's macros as TeX would, within a budget."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from workbook import limits
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.conditionals import CONDITIONALS
from workbook.proofread.readers.definitions import DEFINERS, UNREADABLE, Macro, Macros
from workbook.proofread.readers.latex import SECTION
from workbook.proofread.readers.tex_input import Inert, TexInput, pieces_of, text_of
from workbook.proofread.readers.tracing import Piece, Traced

# Is given a command such as \input, the name after it and the macros so far. Returns what that file defines.
Load = Callable[[str, str, Macros], Macros]
_LOADERS = {r"\input", r"\include", r"\subfile", r"\usepackage", r"\RequirePackage", r"\documentclass"}
_COMMAND = lazy(r"\\[A-Za-z@]+")
_ENDS_IN_COMMAND = lazy(r"(?<!\\)(?:\\\\)*\\[A-Za-z@]+\Z")
_FILE_NAME = lazy(r"[^\s,]+(?: [^\s,]+)*")
# However a style sets these, they keep their place in the document's structure.
_STRUCTURE = {r"\begin", r"\end", r"\item", r"\par", r"\label", r"\tag", r"\text", r"\left", r"\right", *_LOADERS}
_BUILT_IN_ARGUMENTS = {rf"\{size}{name}": 2 for size in ("", "d", "t") for name in ("frac", "binom")} | {r"\sqrt": 1}
_DEPTHS = {"{": 1, r"\begin": 1, r"\begingroup": 1, "}": -1, r"\end": -1, r"\endgroup": -1}
_ACTIVE = {*DEFINERS, *_LOADERS, r"\mathchoice"}
_MARK = lazy(r"\\(?:[A-Za-z@]+|.)|[{}]")
_LAYOUT = lazy(r"\\(?:parbox|noindent|vskip|vspace|marginpar|put|draw|begin\{(?:tikzpicture|minipage|picture|figure))")
_MATHS = lazy(r"\$|(?<!\\)\\[(\[]|\\ensuremath|\\(?:begin|end)\{(?:equation|align|gather|multline|eqnarray|array)")
_TITLE = lazy(r"\b(?:Example|Exercise|Problem|Question|Theorem|Definition)\b|例")
_LONG_BODY = 200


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
        self.depth = 0
        # For the open group at each depth, the meanings that its definitions hide.
        self.groups: dict[int, dict[str, Macro | None]] = {}

    def run(self) -> list[Piece]:
        reached, stalled = 0, 0
        while piece := self._next():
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
            elif name in CONDITIONALS and (name in _ACTIVE or not piece.copied) and self._may_go_on():
                branch = CONDITIONALS[name](self.source)
                self.source.put_back([_at(UNREADABLE.body[0], piece.start, piece.end)] if branch is None else branch)
            else:
                self._write(piece)
                if name in _DEPTHS:
                    self._nest(_DEPTHS[name])
                elif name in _LOADERS and self._may_go_on():
                    self._load(name)
                elif name in _BUILT_IN_ARGUMENTS and self._may_go_on():
                    self._brace_arguments(_BUILT_IN_ARGUMENTS[name])
        return self.output

    def _next(self) -> Piece | None:
        """Takes the next piece that may need work. Most of a book needs none, and is copied in long stretches."""
        source = self.source
        if not source.pending:
            end = len(source.text)
            for found in _MARK.finditer(source.text, source.position):
                if (name := found[0]) in _DEPTHS:
                    self._nest(_DEPTHS[name])
                elif name in self.macros or name in _ACTIVE or name in _BUILT_IN_ARGUMENTS:
                    end = found.start()
                    break
            self._write(source.take_to(end))
        return source.take()

    def _may_go_on(self) -> bool:
        return self.source.spent < self.budget

    def _write(self, piece: Piece) -> None:
        if self.output and piece.text[:1].isalpha() and _ENDS_IN_COMMAND.search(self.output[-1].text[-40:]):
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
            if self.scoped and self.depth and not is_global:
                self.groups.setdefault(self.depth, {}).setdefault(name, self.macros.get(name))
            self.macros[name] = _without_layout(macro)

    def _nest(self, step: int) -> None:
        closed = self.groups.pop(self.depth, None) if step < 0 else None
        self.depth = max(0, self.depth + step)
        for name, hidden in closed.items() if closed else ():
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


def _without_layout(macro: Macro) -> Macro:
    """Drops the body of a macro that only lays out a page. Its arguments are then read once, where they stand."""
    body = text_of([*macro.body])
    if len(body) < _LONG_BODY or not _LAYOUT.search(body) or _MATHS.search(body):
        return macro
    if any(piece.text in _ACTIVE for piece in macro.body):
        return macro
    return Macro(pieces_of(r"\paragraph")) if SECTION.search(body) or _TITLE.search(body) else UNREADABLE


def _at(piece: Piece, start: int, end: int) -> Piece:
    return type(piece)(piece.text, start, end)
