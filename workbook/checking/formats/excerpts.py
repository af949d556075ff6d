"""Typesets the text round a slip for a web page. What cannot be typeset is shown as it was typed."""

import re
from contextlib import suppress

from markupsafe import Markup, escape

from workbook.errors import InputError
from workbook.maths.expr import Span, Sum
from workbook.maths.notation.cursor import ParseError
from workbook.maths.notation.latex import to_latex
from workbook.maths.notation.parser import parse
from workbook.proofread.findings import Excerpt, Finding
from workbook.proofread.readers.delimiters import find_maths
from workbook.proofread.readers.reading import Region
from workbook.render.html.mathml import to_mathml

_WRONG, _RIGHT = "179,38,30", "20,108,46"
_MARKUP = re.compile(r"\\(?:begin|end|label|ref|eqref|index|cite)\*?\{[^{}]*\}|\\[A-Za-z]+\*?|\\\\|[{}]|\*\*|^#+", re.M)
# Numbers, spacing and alignment points that only a printed page has a use for.
_LAYOUT = re.compile(
    r"\\(?:label|tag\*?|[hv]space\*?)\{[^{}]*\}|(?<=\\\\)\[[^][]*\]|\\(?:begin|end)\{(?:split|equation)\*?\}"
    r"|\\(?:short)?intertext\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}|\\textcolor\{\w+\}"
    r"|\\(?:nonumber|notag|qedhere|hfill?|allowbreak|ensuremath)(?![A-Za-z])"
)
# Plain TeX's commands and those of packages, in the LaTeX that can be typeset.
_SPELLINGS = {r"\mbox": r"\text", r"\nicefrac": r"\frac", r"\sfrac": r"\frac", r"\cr": "\\\\"}
_COMMAND = re.compile(r"\\[A-Za-z]+")
_SIZE = re.compile(r"\\(?:left|[bB]igg?l?)\s*$")
_MATHS_IN_TEXT = re.compile(r"\$([^$]*)\$")
_UNALIGNED_START = re.compile(r"\A((?:[^&=\\]|\\(?!\\|begin))*+)(?==(?:[^&\\]|\\(?!\\|begin))*+\\\\\s*&)")
_ROWS = re.compile(r"&|\\\\")


def as_printed(finding: Finding) -> Markup:
    return _typeset(_with_its_size(finding.excerpt), _WRONG) if finding.excerpt else Markup()


def as_cured(finding: Finding) -> Markup:
    """Returns the slip's own formula or line, with what belongs in the place of the fault."""
    if not finding.excerpt or not finding.has_cure:
        return Markup()
    text, (first, last) = _with_its_size(finding.excerpt)
    region = next((found for found in find_maths(text) if found.start <= first and last <= found.end), None)
    if region:
        start, end, cure = region.opens, region.closes, _in_latex(finding.expected, text[:first], text[last:])
    else:
        start, end, cure = text.rfind("\n", 0, first) + 1, f"{text}\n".find("\n", last), finding.expected
    cured = text[start:first] + cure + text[last:end]
    return _typeset(Excerpt(cured, (first - start, first - start + len(cure))), _RIGHT)


def _with_its_size(excerpt: Excerpt) -> Excerpt:
    r"""Takes in the \left of a fault that opens with a bracket."""
    text, (first, last) = excerpt
    size = _SIZE.search(text, 0, first)
    return Excerpt(text, (size.start(), last)) if size else excerpt


def _in_latex(expected: str, before: str, after: str) -> str:
    """Writes the cure, with brackets where a sum or a minus sign would otherwise bind to its neighbours."""
    try:
        tree = parse(expected)
    except ParseError:
        return expected
    before, after = before.rstrip(), after.lstrip()
    opens_freely = before.endswith((*"=&$([{,<>", r"\approx", "\\\\", "matrix}"))
    is_bound = after.startswith((r"\times", r"\cdot", *"^/*("))
    needs_brackets = (isinstance(tree, Sum) or expected.startswith("-")) and (is_bound or not opens_freely)
    return rf"\left({to_latex(tree)}\right)" if needs_brackets else to_latex(tree)


def _typeset(excerpt: Excerpt, colour: str) -> Markup:
    text, fault = excerpt
    pieces: list[Markup] = []
    reached = 0
    for region in find_maths(text):
        pieces += _prose(text, (reached, region.opens), fault), _formula(text, region, fault, colour)
        reached = region.closes
    return Markup().join([*pieces, _prose(text, (reached, len(text)), fault)])


def _split(text: str, span: Span, fault: Span) -> tuple[str, str, str]:
    """Returns what a span has before the fault, within it and after it."""
    start, end = span
    first, last = (min(max(edge, start), end) for edge in fault)
    return text[start:first], text[first:last], text[last:end]


def _prose(text: str, span: Span, fault: Span) -> Markup:
    before, within, after = _split(text, span, fault)
    # A table's rows keep their lines.
    before, after = (re.sub(r"\n(?!\s*\|)", " ", _MARKUP.sub("", part).replace("~", " ")) for part in (before, after))
    return _marked(before, within, after)


def _marked(before: str, within: str, after: str) -> Markup:
    return Markup("{}<mark>{}</mark>{}").format(before, within, after) if within else escape(before + after)


def _formula(text: str, region: Region, fault: Span, colour: str) -> Markup:
    before, within, after = _split(text, (region.start, region.end), fault)
    holder = Markup('<span class="display">{}</span>' if region.display else "{}")
    # A colour cannot reach across the cells of an alignment, and a fault need not be a whole group.
    for marked in (rf"{{\color[RGB]{{{colour}}}\underline{{{within}}}}}", within) if within else ("",):
        latex = _LAYOUT.sub(" ", before + marked + after)
        latex = _COMMAND.sub(lambda command: _SPELLINGS.get(command[0], command[0]), latex)
        latex = _MATHS_IN_TEXT.sub(r"}\1\\text{", latex)
        # Later rows would otherwise start where the first one ends, out of sight.
        latex = _UNALIGNED_START.sub(r"\1&", latex) if region.display else latex
        rows = rf"\begin{{aligned}}{latex}\end{{aligned}}" if region.display and _ROWS.search(latex) else latex
        with suppress(InputError):
            return holder.format(Markup(to_mathml(rows, large=region.display)))
    return holder.format(Markup("<code>{}</code>").format(_marked(before, within, after)))
