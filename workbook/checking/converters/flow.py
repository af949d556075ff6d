"""Writes a marked-up text as Markdown: a paragraph to a line, with the source's line for each stretch of it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from workbook.checking.converters.translation import Translation

# What an element is for. One with no role is part of the running text.
Role = Literal["block", "heading", "section", "break", "numbered", "list", "item", "table", "row", "cell", "sup", "sub"]
# Stands for code or a picture, so that the sum round it is not read without it.
GAP = "@"
PICTURE = "equation that is a picture"
_LINE_MARK = re.compile("\0([0-9]+);")
# A single plain space is as it should be.
_SPACES = re.compile(r"[ \t\r\f\xa0](?:[ \t\r\f\xa0]+|(?<! ))")
_MARKDOWN = re.compile(r"<(?=[A-Za-z/!])|~(?=~)|&(?=#?\w+;)")
_TEX_COMMENT = re.compile(r"(?<![\\\d])%.*")
_ENVIRONMENT = re.compile(r"\s*\\begin\{(?:equation|align|alignat|flalign|gather|multline|eqnarray)\*?\}")


def line_mark(line: int) -> str:
    """In a formula, says which line the rest comes from."""
    return f"\0{line};"


class Flow:
    """With `has_tex`, the text may hold formulas between TeX's delimiters, and with `has_dollars` between dollars."""

    def __init__(self, made: Translation, *, has_tex: bool = False, has_dollars: bool = False) -> None:
        self.made, self.line, self.place = made, 1, ""
        self._plain = {"`": "ˋ"} | ({} if has_tex else {"\\": "⧵"}) | ({} if has_dollars else {"$": r"\$"})
        # A break waits for the next words, so that those of nested blocks count once.
        self._break, self._is_fresh, self._last_line = "", True, 0
        self._items: list[int | None] = []
        self._rows = self._cells = 0
        self._in_cell = False

    def text(self, text: str | None) -> None:
        if not text:
            return
        for sign, harmless in self._plain.items():
            text = text.replace(sign, harmless)
        text = _MARKDOWN.sub(lambda sign: f"{sign[0]} ", _SPACES.sub(" ", text.replace("\n", "\n ")))
        for number, words in enumerate(text.split("\n")):
            self.line += bool(number)
            if words.strip():
                self._write(words.lstrip() if self._is_fresh or self._break else words)
            elif words and not self._is_fresh and not self._break:
                self.made.add(" ")

    def maths(self, latex: str, *, displayed: bool = False) -> None:
        """Leaves `line` where the formula starts."""
        start, lines = self.line, _TEX_COMMENT.sub("", latex).replace("`", "'").split("\n")
        marked = " ".join(line_mark(start + n) + text.strip() for n, text in enumerate(lines) if text.strip())
        if not marked:
            return
        opener, closer = ("", "") if _ENVIRONMENT.match(latex) else ("$$", "$$") if displayed else (r"\(", r"\)")
        self._part("\n" * displayed)
        self._write(opener)
        pieces = _LINE_MARK.split(marked)
        for line, piece in zip(pieces[1::2], pieces[2::2], strict=True):
            self.line = int(line)
            self._write(piece)
        self.made.add(closer)
        self._part("\n" * displayed)
        self.line = start

    def picture(self) -> None:
        self.made.unread[PICTURE] += 1
        self.text(GAP)

    def empty_cells(self, count: int) -> None:
        for _ in range(count):
            with self.within("cell"):
                pass

    def comment(self, text: str) -> None:
        """Keeps a mark for the checker, with what it follows on its line or else with what comes next."""
        if mark := re.search(r"(?i)workbook:\s*ignore(?:-file)?", text):
            is_trailing = self._in_cell or self.line == self._last_line
            self.made.add(f" <!-- {mark[0]} -->" if is_trailing else f"\n\n<!-- {mark[0]} -->\n")

    @contextmanager
    def within(self, role: Role | None) -> Iterator[None]:
        """Writes what stands before and after an element's content."""
        if role in ("sup", "sub"):
            self._write(f"<{role}>")
            yield
            self.made.add(f"</{role}>")
        elif role is None or self._in_cell:
            self._part(" " * bool(role))
            yield
        elif role == "cell":
            self._break, self._is_fresh, self._in_cell = "", True, True
            yield
            self.made.add(" | ")
            self._break, self._in_cell = "", False
            self._cells += 1
        elif role == "row":
            self._part("\n")
            self._open("| ")
            self._cells = 0
            yield
            self.made.add("" if self._rows else "\n|" + "-|" * self._cells)
            self._rows += 1
        else:
            yield from self._block(role)

    def _block(self, role: Role) -> Iterator[None]:
        self._rows = 0 if role == "table" else self._rows
        gap = "\n" if role == "break" else "\n\n"
        self._part(gap)
        if role in ("heading", "section"):
            self._open("# ")
        elif role == "item":
            number = self._items[-1] if self._items else None
            # Four spaces would make code of it.
            self._open(" " * min(3, len(self._items[1:])) + ("- " if number is None else f"{number % 99 + 1}. "))
            self._items[-1:] = [] if not self._items else [None if number is None else number + 1]
        elif role in ("list", "numbered"):
            self._items.append(0 if role == "numbered" else None)
        yield
        if role in ("list", "numbered"):
            self._items.pop()
        self._is_fresh = self._is_fresh and role == "block"
        self._part(gap)

    def _part(self, gap: str) -> None:
        if gap and not self._is_fresh:
            self._break = " ; " if self._in_cell else max(self._break, gap)

    def _open(self, mark: str) -> None:
        self.made.add((self._break or "\n\n") + mark)
        self._break, self._is_fresh = "", True

    def _write(self, text: str) -> None:
        self.made.add(self._break)
        self.made.at(line=0 if self.place else self.line, place=self.place)
        self.made.add(text)
        self._break, self._is_fresh, self._last_line = "", False, self.line
