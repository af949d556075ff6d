"""Reads one of our own formulas from its LaTeX and from its Typst into one spelling, so that the two can be compared.

The spelling has each character that is printed, and what stands over, under or beside what. It leaves out spacing,
sizes and typefaces. Neither reader shares anything with the translation from the one to the other.
"""

import re
import unicodedata
from collections.abc import Iterator

from workbook.maths.notation.vocabulary import GREEK

# A run of plain characters is one token, but a script with no braces is only its first.
_LATEX_TOKEN = re.compile(r"(?<![\^_])[^\\{}^_\]]+|\\(?:begin|end)\{\w+\}|\\sqrt\[|\\[A-Za-z]+|\\.|\S")
_SIGNS = "times× cdot⋅ approx≈ neq≠ leq≤ geq≥ leftarrow← to→ infty∞ partial∂ nabla∇ sum∑ prod∏ dots…"
_FENCES = "lvert| rvert| lVert‖ rVert‖ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉"
_UNPRINTED = "left right Bigl Bigr quad mathrm mathbf mathcal boldsymbol begin{aligned} end{aligned}"
_LATEX_PRINTS = {
    **{f"\\{entry[:-1]}": entry[-1] for entry in f"{_SIGNS} {_FENCES}".split()},
    **{f"\\{name}": letter for name, letter in GREEK.items()},
    **{f"\\{name}": "" for name in _UNPRINTED.split()},
    **{r"\begin{pmatrix}": "(", r"\end{pmatrix}": ")", r"\\": ";"},
}
# Each `%s` is an argument.
_LATEX_FORMS = {
    **{"^": "^{%s}", "_": "_{%s}", r"\sqrt": "sqrt{%s}", r"\binom": "(vec{%s&%s})"},
    **{r"\frac": "frac{%s&%s}", r"\dfrac": "frac{%s&%s}"},
    **{r"\hat": "accent{%s&hat}", r"\bar": "accent{%s&macron}"},
    **{r"\tilde": "accent{%s&tilde}", r"\vec": "accent{%s&arrow}"},
}

# Settings are matched only to be passed over.
_TYPST_TOKEN = re.compile(
    r'#h\([^)]*\)|, (?:size|limits): #[\w.]+|delim: #none, |(?<=class\()"\w+", '
    r'|("(?:[^"\\]|\\.)*"|, \w+: |#?[a-z]+\(|\\.|\d+|\S)'
)
_TYPST_SCRIPTS = {", br: ": "_", ", b: ": "_", ", tr: ": "^", ", t: ": "^"}
_ONLY_A_LOOK = {"attach", "limits", "lr", "cells", "class", "op", "upright", "bold", "display", "stretch", "#symbol"}
_RAISED_PRIMES = re.compile(r"\^\{(′+)\}")
_LOOKS_ALIKE = {"-": "−", "'": "′", "⋯": "…", " ": "", "\N{VARIATION SELECTOR-1}": ""}


def shape_of_latex(latex: str) -> str:
    return _plain(_latex_until("", iter(_LATEX_TOKEN.findall(latex))))


def shape_of_typst(source: str) -> str:
    return _RAISED_PRIMES.sub(r"\1", _plain(_typst_arguments(filter(None, _TYPST_TOKEN.findall(source)))))


def _plain(shape: str) -> str:
    for sign, alike in _LOOKS_ALIKE.items():
        shape = shape.replace(sign, alike)
    return unicodedata.normalize("NFKC", shape)


def _latex_until(closer: str, tokens: Iterator[str]) -> str:
    return "".join([_latex_piece(token, tokens) for token in iter(lambda: next(tokens, closer), closer)])


def _latex_piece(token: str, tokens: Iterator[str]) -> str:
    if token == "{":
        return _latex_until("}", tokens)
    if token == r"\sqrt[":
        return f"root{{{_latex_until(']', tokens)}&{_latex_piece(next(tokens), tokens)}}}"
    if form := _LATEX_FORMS.get(token):
        return form % tuple([_latex_piece(next(tokens), tokens) for _ in range(form.count("%s"))])
    # Any other command is a function, and prints its name.
    return _LATEX_PRINTS.get(token, token.removeprefix("\\"))


def _typst_arguments(tokens: Iterator[str]) -> str:
    """Reads to the end of a call."""
    shape, script_end = "", ""
    for token in tokens:
        if token == ")":
            break
        if token in _TYPST_SCRIPTS:
            shape, script_end = f"{shape}{script_end}{_TYPST_SCRIPTS[token]}{{", "}"
        elif token[0] in '\\"':
            shape += token[1] if token[0] == "\\" else token[1:-1]
        elif token.endswith("("):
            name, inner = token[:-1], _typst_arguments(tokens)
            shape += inner if name in _ONLY_A_LOOK else f"{name}{{{inner}}}"
        else:
            shape += "&" if token == "," else token
    return shape + script_end
