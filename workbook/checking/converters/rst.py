"""Reads reStructuredText, with Sphinx's directives. No other file is ever opened."""

import re

from docutils import nodes
from docutils.frontend import get_default_settings
from docutils.parsers.rst import Parser
from docutils.utils import new_document

from workbook.checking.converters.flow import GAP, Flow
from workbook.checking.converters.translation import Translation
from workbook.checking.converters.tree import by_name

_DIRECTIVE = re.compile(r"(?m)^( *(?:[-*+] +|#?\d*\. +)?)\.\. +([\w:-]+?) ?::(?= |$)(.*)((?:\n +:[\w-]+:(?: .*)?$)*)")
# Notebooks and Markdown that were converted keep their displays so.
_RAW_LATEX = re.compile(r":raw-latex:`(\\begin[^`]*)`")
_KEPT = re.compile(r"math|list-table|csv-table|default-role")
_CODE = re.compile(
    r".*(?:code|test|include|plot|ipython|jupyter|literal|auto|graph).*|raw|image|toctree|highlight|index|meta|tikz|role"
)
_EXAMPLE = re.compile(r"(?:prf:)?(?:example|exercise|problem|theorem|lemma|proposition|definition)")
_ROLES = by_name(
    section="section",
    block="paragraph title term caption line field_name",
    numbered="enumerated_list",
    list="bullet_list",
    item="list_item",
    table="tgroup",
    row="row",
    cell="entry",
    sup="superscript",
    sub="subscript",
)
_OPAQUE = (nodes.literal, nodes.literal_block, nodes.doctest_block, nodes.problematic, nodes.title_reference)
_OPAQUE += (nodes.substitution_reference, nodes.image)  # type: ignore[assignment]
# docutils may give a block the line of its directive, its underline or its table's rule.
_LINES_ROUND = (0, -1, 1, 2, 3, 4, 5, 6, -2)


def translate(text: str) -> Translation:
    settings = get_default_settings(Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5
    settings.line_length_limit = len(text) * 8 + 1
    # docutils would also end a line at these.
    text = _DIRECTIVE.sub(_plain_directive, re.sub("[\x1c-\x1e\x85\u2028\u2029]", " ", text).expandtabs())
    text = _RAW_LATEX.sub(lambda raw: rf"\ :math:`{raw[1]}`\ ", text)
    Parser().parse(text, document := new_document("", settings))
    flow = Flow(made := Translation(), has_tex=":math:" not in text, has_dollars=":math:" not in text)
    _walk(document, flow, text.split("\n"))
    return made


def _plain_directive(found: re.Match[str]) -> str:
    """Rewrites a directive, on the same lines, as one that docutils knows without Sphinx."""
    indent, name, argument, options = found.groups()
    if _KEPT.fullmatch(name):
        return f"{indent}.. {name}::{argument}" + "\n" * options.count("\n")
    opener = ".. code" if _CODE.fullmatch(name) else f".. compound::{' # ' * bool(_EXAMPLE.fullmatch(name))}{argument}"
    return indent + opener + "\n" * options.count("\n")


def _walk(node: nodes.Node, flow: Flow, lines: list[str]) -> None:
    if isinstance(node, nodes.Text):
        # A backslash before a letter escapes nothing, and so is TeX's.
        flow.text(nodes.unescape(re.sub("\0(?=[A-Za-z])", r"\\", str(node))))
        return
    assert isinstance(node, nodes.Element)
    if isinstance(node, nodes.TextElement) and not isinstance(node, nodes.Inline):
        first = (node.astext() if isinstance(node, nodes.math_block) else node.rawsource).strip().partition("\n")[0]
        start = node.line or flow.line
        near = (start + step for step in _LINES_ROUND if 0 < start + step <= len(lines))
        flow.line = next((line for line in near if first in lines[line - 1]), start)
    if isinstance(node, nodes.math | nodes.math_block):
        latex, is_block = node.astext(), isinstance(node, nodes.math_block)
        # Sphinx lines up the rows of a display by itself.
        has_rows = is_block and "\\\\" in latex and r"\begin" not in latex
        flow.maths(rf"\begin{{aligned}}{latex}\end{{aligned}}" if has_rows else latex, displayed=is_block)
    elif isinstance(node, nodes.comment):
        flow.comment(node.astext())
    elif isinstance(node, _OPAQUE):
        with flow.within(None if isinstance(node, nodes.Inline) else "block"):
            flow.text(GAP)
    elif isinstance(node, nodes.system_message):
        # What docutils cannot parse, it quotes.
        quoted = "".join(block.astext() for block in node.findall(nodes.literal_block))
        flow.made.unread.update(["malformed block"] if node["level"] > 2 and "math" in quoted else [])
    elif not isinstance(node, nodes.Invisible | nodes.footnote_reference | nodes.label):
        with flow.within(_ROLES.get(node.tagname)):
            for child in node.children:
                _walk(child, flow, lines)
        return
    flow.line += node.astext().count("\n")
