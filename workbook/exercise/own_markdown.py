"""Reads an instructor's Markdown: paragraphs, emphasis, inline code, lists, tables, pictures and maths."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from typing import cast

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.dollarmath import dollarmath_plugin

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.markup import BULLET, Alignment, Image, Latex, Markup, Passage, Stretch, Style, Tabular, Words
from workbook.exercise.own_latex import read_latex
from workbook.exercise.own_pictures import COPY_NAME
from workbook.exercise.placeholders import Filled
from workbook.proofread.document import proofread
from workbook.proofread.findings import Finding

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
# CommonMark wants a space on the outer side of `**注意：**`, and Chinese has none. This stands in for a letter inside.
_FILLER = "\N{WORD JOINER}"
_CLOSES_AFTER_A_SIGN = re.compile(rf"(?<=[^\w\s*\\])(?=\*+[{_WIDE}])")
_OPENS_BEFORE_A_SIGN = re.compile(rf"(?<=[{_WIDE}])\*++(?=[^\w\s])")
_BREAK_IN_CHINESE = re.compile(rf"(?<=[{_WIDE}])\n(?=[{_WIDE}])")
_STYLES: dict[tuple[bool, bool], Style] = {
    (False, False): "plain",
    (True, False): "bold",
    (False, True): "italic",
    (True, True): "bold-italic",
}
_DISPLAY = re.compile(r"(?<![\\`])\$\$[^$]+\$\$")
_DISPLAYED = "math_inline_double"
# A comment that has a line to itself takes the line with it, so that it splits no paragraph or table.
_COMMENT = re.compile(r"(`[^`\n]*`)|^[ \t]*<!--(?:(?!<!--|-->).)*+-->[ \t]*\n|<!--(?:(?!<!--|-->).)*+-->", re.M | re.S)


def read_markdown(raw: object) -> Markup:
    """A reader for any key that holds Markdown. It refuses a slip. A kind may add the result to a passage."""
    markup = parse_markdown(readers.text(raw))
    if slip := _first_slip(markup.source):
        raise _refusal(slip, slip.column)
    return markup


def read_filled(template: str, filled: Filled) -> Markup:
    """Reads a text with its placeholders filled. It refuses a slip, and places it in the template."""
    markup = parse_markdown(filled.text)
    if slip := _first_slip(filled.text):
        start = filled.origin(sum(map(len, filled.text.split("\n")[: slip.line - 1])) + slip.line + slip.column - 2)
        raise _refusal(slip, start - template.rfind("\n", 0, start))
    return markup


def _refusal(slip: Finding, column: int) -> InputError:
    return InputError(
        f"line {slip.line}, column {column} of the text has a slip: {slip.message}. Correct it or, if it is false "
        f"on purpose, put <!-- workbook: ignore --> on that line, inside the quotes.\n    {slip.source.strip()[:200]}"
    )


@lru_cache(maxsize=1024)
def _first_slip(source: str) -> Finding | None:
    return next(iter(proofread(source, ".md").findings), None)


@lru_cache(maxsize=1024)
def parse_markdown(source: str) -> Markup:
    """Reads Markdown without proofreading it, as a wrong option needs."""
    if len(source) > limits.MARKDOWN_CHARACTERS:
        raise InputError(f"at most {limits.MARKDOWN_CHARACTERS:,} characters are allowed. Shorten the text.")
    text = _COMMENT.sub(lambda found: found[1] or "", source)
    text = _OPENS_BEFORE_A_SIGN.sub(rf"\g<0>{_FILLER}", _CLOSES_AFTER_A_SIGN.sub(_FILLER, text))
    # A display's line that starts with a sign must not open a list.
    tokens = _parser().parse(_DISPLAY.sub(lambda display: display[0].replace("\n", " "), text))
    if any(child.level > limits.NESTING for token in tokens for child in token.children or ()):
        raise InputError("emphasis is nested too deeply. Check the asterisks.")
    return Markup(source, tuple(_blocks(SyntaxTreeNode(tokens).children, 0)))


@cache
def _parser() -> MarkdownIt:
    rules = ["list", "table", "emphasis", "backticks", "escape", "entity", "newline", "image"]
    parser = MarkdownIt("zero").enable(rules)
    # Any other link stays as text.
    parser.validateLink = lambda url: bool(COPY_NAME.fullmatch(url))  # type: ignore[method-assign]
    # Prices such as "$5 and $6" are not maths.
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    # The block rule would drop the words after a closing `$$`. Displays are found within paragraphs instead.
    return parser.disable("math_block")


def _blocks(nodes: Iterable[SyntaxTreeNode], depth: int) -> Iterator[Passage | Latex | Tabular | Image]:
    for node in nodes:
        if node.type == "paragraph":
            yield from _paragraph(node.children[0], depth)
        elif node.type == "table":
            yield _table(node)
        else:
            yield from _list(node, depth + 1)


def _list(node: SyntaxTreeNode, depth: int) -> Iterator[Passage | Latex | Tabular | Image]:
    if depth > limits.LIST_DEPTH:
        raise InputError(f"lists are nested more than {limits.LIST_DEPTH} deep. Flatten them.")
    for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
        blocks = list(_blocks(item.children, depth))
        opens = blocks and isinstance(first := blocks[0], Passage) and first.depth == depth
        runs = cast(Passage, blocks.pop(0)).runs if opens else ()
        yield Passage(runs, depth, f"{number}." if node.type == "ordered_list" else BULLET)
        yield from blocks


def _paragraph(inline: SyntaxTreeNode, depth: int) -> Iterator[Passage | Latex | Image]:
    nodes: list[SyntaxTreeNode] = []
    for node in [*inline.children, None]:
        if node and node.type not in (_DISPLAYED, "image"):
            nodes.append(node)
            continue
        if runs := _stretch(nodes):
            yield Passage(runs, depth)
        nodes = []
        if node and node.type == "image":
            alt = " ".join(node.content.replace(_FILLER, "").split())
            yield Image(str(node.attrs["src"]), alt, str(node.attrs.get("title", "")))
        elif node:
            yield read_latex(node.content.replace(_FILLER, ""), displayed=True)


def _table(node: SyntaxTreeNode) -> Tabular:
    rows = [row.children for part in node.children for row in part.children]
    sides = (str(cell.attrs.get("style", "left")).removeprefix("text-align:") for cell in rows[0])
    cells = tuple(tuple(_stretch(cell.children[0].children) for cell in row) for row in rows)
    return Tabular(cast(tuple[Alignment, ...], tuple(sides)), cells)


def _stretch(nodes: Iterable[SyntaxTreeNode]) -> Stretch:
    runs: list[Words | Latex] = []
    for run in _runs(nodes, bold=False, italic=False):
        if runs and isinstance(run, Words) and isinstance(last := runs[-1], Words) and last.style == run.style:
            runs[-1] = Words(last.text + run.text, run.style)
        else:
            runs.append(run)
    for index, run in enumerate(runs):
        if isinstance(run, Words):
            text = _BREAK_IN_CHINESE.sub("", run.text).replace("\n", " ")
            text = text.lstrip() if index == 0 else text
            runs[index] = Words(text.rstrip() if index == len(runs) - 1 else text, run.style)
    return tuple(run for run in runs if isinstance(run, Latex) or run.text)


def _runs(nodes: Iterable[SyntaxTreeNode], *, bold: bool, italic: bool) -> Iterator[Words | Latex]:
    for node in nodes:
        if node.type in ("strong", "em"):
            yield from _runs(node.children, bold=bold or node.type == "strong", italic=italic or node.type == "em")
        elif node.type in ("softbreak", "hardbreak"):
            yield Words("\n", _STYLES[bold, italic])
        elif node.type == "image":
            raise InputError("a picture cannot stand in a table or in emphasis. Give it a line of its own.")
        elif node.type.startswith("math"):
            yield read_latex(node.content.replace(_FILLER, ""), displayed=False)
        else:
            yield Words(
                node.content.replace(_FILLER, ""), "code" if node.type == "code_inline" else _STYLES[bold, italic]
            )
