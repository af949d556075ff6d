"""Blanks the code and comments of Markdown and its dialects, and turns their fenced maths into dollars."""

import re
from functools import cache
from typing import TYPE_CHECKING

from workbook.proofread.lazy_regex import lazy
from workbook.proofread.readers.reading import Lookahead, blanked

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_MAY_HAVE_CODE = lazy(r"```|~~~|\n[ \t>]*+\n[ >]{0,40}(?: {4}|\t)")
_QUOTED_MATHS = lazy(r"\$`([^`\n]+)`\$|\{math\}`([^`]{1,2000})`")
_COLON_MATHS = lazy(r"^:{3,}+ ?\{math\}[^\n]*\n(?:(?!:::)[^\n]*\n){0,200}:{3,}", re.MULTILINE)
_OPENER = lazy(r"`(?<![`\\]`)`{0,2}(?!`)|<!--|<(pre|code|script|style)\b")
_COMPUTED = lazy(r"`(?:r |\{\w+\})|(?<=\})`")
_OPERATORS = frozenset("+-*/×=^")
# In MkDocs an indented block under one of these is prose.
_ADMONITION = lazy(r"(?m)^(?:!!!|\?\?\?\+?|===) +[\w\"][^\n]*\n((?:[ \t]*\n|(?: {4}|\t)[^\n]*(?:\n|\Z))+)")
_OPTIONS = lazy(r"(?m)^[ \t]*:[\w-]+:.*|\A---\n(?:.*\n){0,20}?---$")
# A MyST directive, a knitr engine with its options, or a raw block.
_DIRECTIVE = lazy(r"\{\s*(?:prf:)?(=?[A-Za-z]\w*)[^\n]*?\}(?=\s|$)")
# In each of these, names start afresh.
_EXAMPLES = lazy(r"example|exercise|theorem|lemma|corollary|proposition|conjecture|definition|hypothesis|problem")
_PROSE_DIRECTIVES = lazy(
    r"proof|remark|solution|block2?|asis|markdown|md|=(?:latex|tex|markdown)"
    r"|admonition|attention|caution|danger|error|hint|important|note|seealso|tip|warning|callout"
    r"|algorithm|assumption|axiom|criterion|observation|property"
    r"|aside|card|container|div|dropdown|epigraph|figure|glossary|grid|list|margin|only|sidebar|tab|table|toggle|topic"
)
_CODE_DIRECTIVES = lazy(
    r"r|rscript|python|julia|ojs|js|bash|sh|zsh|perl|php|ruby|sql|tikz|dot|mermaid|latex|tex"
    r"|code|sourcecode|literalinclude|raw|eval|verbatim|embed|cat|comment|=\w+"
)
_TEX_EQUATION = lazy(r"(?m)(?:^|(?<=[^\w)\]$\"'])|(?<=[一-鿿]))\$[^$\n=]{1,200}=[^$\n]{1,200}(?<!\s)\$|^\$\$|^\\\[")
_DEEPEST_DIRECTIVE = 6


def without_code(text: str, *, indented: bool) -> str:
    if ":::" in text:
        text = _COLON_MATHS.sub(lambda found: "\n".join(_as_display(found[0].split("\n"))), text)
    text = _without_blocks(text, indented, _DEEPEST_DIRECTIVE)
    if "`" not in text and "<" not in text:
        return text
    text = _QUOTED_MATHS.sub(_as_inline, text)
    pieces: list[str] = []
    ahead, end = Lookahead(text), 0
    for opener in _OPENER.finditer(text):
        if opener.start() >= end and (closes := _end_of(opener, ahead)):
            hidden = blanked(text[opener.start() : closes])
            pieces += text[end : opener.start()], f"@{hidden[1:]}" if _is_operand(opener, closes) else hidden
            end = closes
    return "".join([*pieces, text[end:]])


def _end_of(opener: re.Match[str], ahead: Lookahead) -> int | None:
    if opener[0][0] == "`":
        closer, limit = opener[0], ahead.find(r"\n[ \t]*\n", opener.end())
        found = ahead.find(f"(?<!`){closer}(?!`)", opener.end())
    else:
        closer, limit = f"</{opener[1]}>" if opener[1] else "-->", len(ahead.text)
        found = ahead.find(closer, opener.end())
    return found + len(closer) if found < limit else None


def _is_operand(opener: re.Match[str], closes: int) -> bool:
    """Whether code stands for a value, so that the sum round it must not be read without it."""
    text, start = opener.string, opener.start()
    neighbours = text[max(0, start - 2) : start].strip(" ")[-1:], text[closes : closes + 2].strip(" ")[:1]
    return opener[0][0] == "`" and (bool(_COMPUTED.match(text, start)) or not _OPERATORS.isdisjoint(neighbours))


def _as_inline(found: re.Match[str]) -> str:
    return f" ${found[1]}$ " if found[1] else f"${found[2]}$".rjust(len(found[0]))


def _as_display(lines: list[str]) -> list[str]:
    opener, closer = ("$$".ljust(len(edge))[: len(edge)] for edge in (lines[0], lines[-1]))
    inner = _OPTIONS.sub(lambda found: blanked(found[0]), "\n".join(lines[1:-1]))
    return [opener, *(inner.split("\n") if lines[2:] else ()), closer]


def _without_blocks(text: str, indented: bool, depth: int) -> str:
    if not _MAY_HAVE_CODE.search(f"\n\n{text}"):
        return text
    lines = text.split("\n")
    for token in _blocks().parse(_ADMONITION.sub(_unindented, text)):
        if token.map and (token.type == "fence" or (indented and token.type == "code_block")):
            block, info = lines[slice(*token.map)], token.info.strip()
            if len(block) > 2 and info in ("math", "{math}"):
                block = _as_display(block)
            elif depth and (directive := _DIRECTIVE.match(info)) and _holds_prose(directive[1].lower(), token.content):
                # A block that is never closed runs to the end of the text.
                end = len(block) - (len(block) > 1 and block[-1].strip(" \t>").startswith(token.markup))
                inner = _without_blocks("\n".join(block[1:end]), False, depth - 1).split("\n") if end > 1 else []
                block = [_opening(block[0], directive), *inner, *map(blanked, block[end:])]
            else:
                block = [blanked(line) for line in block]
            lines[slice(*token.map)] = block
    return "\n".join(lines)


def _unindented(admonition: re.Match[str]) -> str:
    return "\n" + re.sub(r"(?m)^(?: {4}|\t)", "", admonition[1])


def _holds_prose(name: str, content: str) -> bool:
    """Whether a directive holds prose. One that an author has added does so if it has formulas."""
    if _EXAMPLES.fullmatch(name) or _PROSE_DIRECTIVES.fullmatch(name):
        return True
    return not _CODE_DIRECTIVES.fullmatch(name) and bool(_TEX_EQUATION.search(content))


def _opening(line: str, directive: re.Match[str]) -> str:
    """Keeps the text after the braces, and makes a heading of an example's first line."""
    title = directive.string[directive.end() :]
    mark = "# " if _EXAMPLES.fullmatch(directive[1].lower()) else ""
    return (mark.ljust(len(line.rstrip()) - len(title)) + title).ljust(len(line))


@cache
def _blocks() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Only code blocks are wanted, and a run of unclosed brackets makes the rule for references slow.
    return MarkdownIt("commonmark").disable(["inline", "text_join", "reference"])
