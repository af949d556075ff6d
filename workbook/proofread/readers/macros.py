"""Expands an author's macros as TeX would, within a budget."""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from workbook import limits
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.conditionals import CONDITIONALS, TRUE
from workbook.proofread.readers.definitions import DEFINERS, ENVIRONMENT_DEFINERS, UNREADABLE, Macro, Macros, Parameter
from workbook.proofread.readers.latex import SECTION
from workbook.proofread.readers.purposes import STARTS_EXAMPLE, edges_to_expand, to_expand
from workbook.proofread.readers.tex_input import Inert, TexInput, text_of
from workbook.proofread.readers.tracing import Piece, Traced

# Is given a command such as \input, the name after it and the macros so far. Returns what that file defines.
Load = Callable[[str, str, Macros], Macros]
STYLE_SUFFIXES = {
    **dict.fromkeys([r"\usepackage", r"\RequirePackage", r"\require"], ".sty"),
    **dict.fromkeys([r"\documentclass", r"\LoadClass"], ".cls"),
}
_IMPORTERS = {r"\import", r"\subimport"}
_LOADERS = {r"\input", r"\include", r"\subfile", r"\InputIfFileExists", *_IMPORTERS, *STYLE_SUFFIXES}
_COMMAND = lazy(r"\\[A-Za-z@]+")
_ENDS_IN_COMMAND = lazy(r"(?<!\\)(?:\\\\)*\\[A-Za-z@]+\Z")
_FILE_NAME = lazy(r"[^\s,]+(?: [^\s,]+)*")
# However a style sets these, they keep their place in the document's structure.
_STRUCTURE = {r"\begin", r"\end", r"\item", r"\par", r"\label", r"\tag", r"\text", r"\left", r"\right"}
_STRUCTURE |= _LOADERS - {r"\require", *_IMPORTERS}
_BUILT_IN_ARGUMENTS = {rf"\{size}{name}": 2 for size in ("", "d", "t") for name in ("frac", "binom")} | {r"\sqrt": 1}
_DEPTHS = {"{": 1, r"\begin": 1, r"\begingroup": 1, "}": -1, r"\end": -1, r"\endgroup": -1}
_DEFINING = {*DEFINERS, *ENVIRONMENT_DEFINERS, *_LOADERS}
# Other conditionals are decided only in a macro's body.
_ACTIVE = {*_DEFINING, r"\mathchoice", r"\AtBeginDocument"}
_NAME = lazy(r"\\(?:begin|end)(?=(\{[^{}\\]{1,40}\}))|\\(?:[A-Za-z@]+|.)|[{}]")
_USED = lazy(r"\\(?:begin\{[^{}\\]{1,40}\}|[A-Za-z@]+)")


class Surroundings(NamedTuple):
    """What other files tell a document: the macros at its start, those of each file that it loads, and its examples."""

    macros: Macros
    loaded: Mapping[tuple[str, str], Macros]
    examples: tuple[str, ...] = ()

    def load(self, command: str, name: str, _: Macros) -> Macros:
        return self.loaded.get((command, name), {})


def expanded(document: Traced, macros: Macros, load: Load, *, scoped: bool) -> Traced:
    """Returns the text with no macros in it. When `scoped`, a group's own are local."""
    commands = set(_USED.findall(document.text))
    if commands.isdisjoint(_ACTIVE) and macros.keys().isdisjoint(commands):
        return document
    return document.replaced_by(_Expander(document.text, macros, load, scoped).run())


def macros_after(text: str, macros: Macros, load: Load = lambda *_: {}) -> Macros:
    """Returns the macros at the end of a text."""
    expander = _Definer(text, macros, load, scoped=True)
    expander.run()
    return expander.macros


@cache
def _package(name: str) -> Macros:
    """Returns the macros of a well-known package, as far as they bear on what a formula says."""
    file = next((file for file in Path(__file__).with_name("packages").iterdir() if file.stem == name), None)
    return macros_after(file.read_text(encoding="utf-8"), {}) if file else {}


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
            if piece.start > reached:
                reached, stalled = piece.start, 0
            if piece.text in (r"\begin", r"\end") and self._may_go_on():
                piece = self._with_name(piece)
            name = piece.text
            if name in self.macros and not isinstance(piece, Inert):
                stalled += 1
                if stalled > limits.MACRO_STEPS:
                    self.macros[name] = UNREADABLE
                self._expand(piece, self.macros[name] if self._may_go_on() else UNREADABLE)
            elif name in DEFINERS or name in ENVIRONMENT_DEFINERS:
                self._define(piece)
            elif name in CONDITIONALS and (name in _ACTIVE or not piece.copied) and self._may_go_on():
                self.source.put_back(CONDITIONALS[name](self.source))
            else:
                # MathJax's \require stands inside a formula.
                self._write(piece._replace(text=" ", copied=False) if name == r"\require" else piece)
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
            for found in _NAME.finditer(source.text, source.position):
                if (name := found[0]) in _DEPTHS and not (found[1] and self._needs_work(name + found[1])):
                    self._nest(_DEPTHS[name])
                elif found[1] or self._needs_work(name):
                    end = found.start()
                    break
            self._write(source.take_to(end))
        return source.take()

    def _needs_work(self, name: str) -> bool:
        return name in self.macros or name in _ACTIVE or name in _BUILT_IN_ARGUMENTS

    def _with_name(self, edge: Piece) -> Piece:
        """Joins \\begin or \\end to its name, if that is one of the book's environments for maths."""
        ahead = [piece for _ in range(3) if (piece := self.source.take())]
        macro = self.macros.get(name := edge.text + text_of(ahead))
        if macro == STARTS_EXAMPLE:
            self._write(_at(STARTS_EXAMPLE.body[0], edge.start, edge.start))
        elif macro:
            return Piece(name, edge.start, max(edge.end, ahead[-1].end))
        self.source.pending += reversed(ahead)
        return edge

    def _may_go_on(self) -> bool:
        return self.source.spent < self.budget

    def _write(self, piece: Piece) -> None:
        if self.output and piece.text[:1].isalpha() and _ENDS_IN_COMMAND.search(self.output[-1].text[-40:]):
            self.output.append(Piece(" ", piece.start, piece.start))
        if piece.text:
            self.output.append(piece)

    def _expand(self, use: Piece, macro: Macro) -> None:
        given: dict[str, list[Piece]] = {}
        end = use.end
        for number, parameter in enumerate(macro.parameters, 1):
            if not (found := self._argument(use, parameter)):
                return self._write(_at(UNREADABLE.body[0], use.start, end))
            given[f"#{number}"], end = found[0], max(end, found[1])
        for piece in reversed(macro.body):
            if not self._may_go_on():
                return self._write(_at(UNREADABLE.body[0], use.start, end))
            inner = piece._replace(text=piece.text[1:]) if piece.text.startswith("##") else piece
            self.source.put_back(given[piece.text] if piece.text in given else [_at(inner, use.start, end)])
        return None

    def _argument(self, use: Piece, parameter: Parameter) -> tuple[list[Piece], int] | None:
        if not parameter.opener:
            return self.source.argument()
        if not self.source.accept(parameter.opener):
            return [_at(piece, use.start, use.end) for piece in parameter.default], use.end
        return self.source.until(parameter.closer) if parameter.closer else ([Piece(TRUE, *use[1:3])], use.end)

    def _define(self, definer: Piece) -> None:
        # The space keeps the dollars round a definition apart.
        self._write(Piece(" ", definer.start, definer.end))
        if not self._may_go_on():
            return
        self.source.accept("*")
        name = text_of(found[0]) if (found := self.source.argument()) else ""
        if name == r"\csname":
            return
        if definer.text in ENVIRONMENT_DEFINERS:
            self._adopt(edges_to_expand(name, *ENVIRONMENT_DEFINERS[definer.text](self.source), self.macros))
            return
        macro = DEFINERS[definer.text](self.source, self.macros)
        meaning = to_expand(name, macro, {piece.text for piece in macro.body} & _DEFINING)
        is_provided = "provide" in definer.text.lower() and name in self.macros
        if meaning and _COMMAND.fullmatch(name) and not (name in _STRUCTURE or SECTION.match(name) or is_provided):
            is_global = definer.text in (r"\gdef", r"\xdef") or text_of(self.output[-2:]).endswith(r"\global")
            if self.scoped and self.depth and not is_global:
                self.groups.setdefault(self.depth, {}).setdefault(name, self.macros.get(name))
            self._adopt({name: meaning._replace(fixed=False)})

    def _adopt(self, macros: Macros) -> None:
        self.macros.update({name: new for name, new in macros.items() if not self.macros.get(name, UNREADABLE).fixed})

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
        folder = self.source.argument() if command in _IMPORTERS else None
        if self.source.accept("{"):
            pieces = found[0] if (found := self.source.until("}")) else []
            names = "".join(text_of([*self.macros[p.text].body]) if p.text in self.macros else p.text for p in pieces)
        elif bare := self.source.take():
            self.source.put_back([bare])
            names = "".join(bare.text.split()[:1])
        else:
            return
        for name in _FILE_NAME.findall(names):
            own = self.load(command, str(Path(text_of(folder[0]), name)) if folder else name, self.macros)
            self._adopt(own or (_package(name) if command in STYLE_SUFFIXES else {}))

    def _brace_arguments(self, count: int) -> None:
        """Puts braces round each macro that is a whole argument of a command such as a fraction."""
        arguments: list[Piece] = []
        for _ in range(count):
            if not (first := self.source.character()):
                break
            if first.text in self.macros and not self.macros[first.text].parameters:
                arguments += Piece("{", first.start, first.end), first, Piece("}", first.start, first.end)
                continue
            arguments.append(first)
            if first.text == "{" and count > 1 and (found := self.source.until("}")):
                arguments += *found[0], Piece("}", found[1] - 1, found[1])
        self.source.put_back(arguments)


class _Definer(_Expander):
    """Expands only the macros that may define or load something, or hide an argument that does."""

    def __init__(self, text: str, macros: Macros, load: Load, scoped: bool) -> None:
        super().__init__(text, macros, load, scoped)
        self._known: dict[str, bool] = {}

    def _needs_work(self, name: str) -> bool:
        if name not in self.macros:
            return name in _ACTIVE
        if name not in self._known and self._may_go_on():
            reached = new = {name}
            while (
                new := {piece.text for used in new & self.macros.keys() for piece in self.macros[used].body} - reached
            ):
                reached |= new
                self.source.spent += len(new)
            given = {f"#{n}" for n, kind in enumerate(self.macros[name].parameters, 1) if not kind.opener}
            self._known[name] = not reached.isdisjoint(_DEFINING) or not given <= reached
        return self._known.get(name, False)

    def _adopt(self, macros: Macros) -> None:
        super()._adopt(macros)
        if self._may_go_on():
            self._known.clear()


def _at(piece: Piece, start: int, end: int) -> Piece:
    return type(piece)(piece.text, start, end)
