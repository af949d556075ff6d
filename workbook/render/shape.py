"""A formula's shape: each character that it prints, and what stands over, under or beside what.

A shape leaves out spacing, sizes, typefaces and the rows of a display. This module reads it from the LaTeX that our
printer writes, and the `shape.py` of each format reads it from what that LaTeX was converted to. The gate compares the
two, so the readers share no code with the converters.
"""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from workbook.maths.notation.vocabulary import GREEK

# Each `%s` is a part of the formula.
SUBSCRIPT, SUPERSCRIPT, BOTH_SCRIPTS = "%s_{%s}", "%s^{%s}", "%s_{%s}^{%s}"
FRACTION, STACK, ROOT, SQUARE_ROOT, ACCENT = "frac{%s&%s}", "vec{%s&%s}", "root{%s&%s}", "sqrt{%s}", "accent{%s&%s}"

# A run of plain characters is one token, but a script with no braces is only its first.
_TOKEN = re.compile(
    r"(?<![\^_])[^\\{}^_\]&]+|\\text\{(?:\\.|\$[^$]*\$|[^\\$}])*\}|\\(?:begin|end)\{\w+\}|\\sqrt\[|\\[A-Za-z]+|\\.|\S"
)
_IN_WORDS = re.compile(r"\\(.)|\$([^$]*)\$")
_SIGNS = "times× cdot⋅ odot⊙ approx≈ neq≠ leq≤ geq≥ leftarrow← to→ infty∞ partial∂ nabla∇ sum∑ prod∏ dots…"
_FENCES = "lvert| rvert| lVert‖ rVert‖ lfloor⌊ rfloor⌋ lceil⌈ rceil⌉"
_UNPRINTED = "left right Bigl Bigr quad qquad mathrm mathbf mathcal boldsymbol"
_PRINTS = {
    **{f"\\{entry[:-1]}": entry[-1] for entry in f"{_SIGNS} {_FENCES}".split()},
    **{f"\\{name}": letter for name, letter in GREEK.items()},
    **{f"\\{name}": "" for name in _UNPRINTED.split()},
    r"\\": ";",
}
_GROUPS = {
    "{": ("}", "%s"),
    r"\begin{aligned}": (r"\end{aligned}", "%s"),
    r"\begin{matrix}": (r"\end{matrix}", "%s"),
    r"\begin{pmatrix}": (r"\end{pmatrix}", "(%s)"),
}
_ACCENTS = {r"\hat": "hat", r"\bar": "macron", r"\tilde": "tilde", r"\vec": "arrow"}
_FORMS = {
    **{"^": "^{%s}", "_": "_{%s}", r"\sqrt": SQUARE_ROOT},
    **{r"\frac": FRACTION, r"\dfrac": FRACTION, r"\binom": f"({STACK})"},
    **{command: ACCENT % ("%s", name) for command, name in _ACCENTS.items()},
}

_UNSEEN = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u2061-\u2063\ud800-\udfff\ufe00\ufffe\uffff]")
_LOOKS_ALIKE = {"-": "−", "'": "′", "⋯": "…", "···": "…", "\\": "∖"}
_RAISED_PRIMES = re.compile(r"\^\{(′+)")


def normalised(shape: str) -> str:
    """Removes the differences that a reader would not see, such as which character stands for a minus sign."""
    shape = _UNSEEN.sub("", "".join(shape.split()))
    for sign, alike in _LOOKS_ALIKE.items():
        shape = shape.replace(sign, alike)
    return _RAISED_PRIMES.sub(r"\1^{", unicodedata.normalize("NFKC", shape)).replace("^{}", "").replace("_{}", "")


def with_bar(cells: str, column: int) -> str:
    """Puts an augmented matrix's dividing line in each row of its shape, as a cell after that column."""
    shape, depth, place = "", 0, 0
    for sign in cells:
        depth += (sign in "{(") - (sign in "})")
        if not depth and sign in "&;":
            place = place + 1 if sign == "&" else 0
            shape += "&|" * (place == column)
        shape += sign
    return shape


@lru_cache(maxsize=2048)
def shape_of_latex(latex: str) -> str:
    return normalised(_formula(latex))


def _formula(latex: str) -> str:
    tokens = iter(_TOKEN.findall(latex))
    # Outside a matrix, these only lay a display out.
    return "".join([_piece(token, tokens) for token in tokens if token not in ("&", r"\\")])


def _until(closer: str, tokens: Iterator[str]) -> str:
    return "".join([_piece(token, tokens) for token in iter(tokens.__next__, closer)])


def _piece(token: str, tokens: Iterator[str]) -> str:
    if token in _PRINTS:
        return _PRINTS[token]
    if token == r"\begin{array}":
        column = _piece(next(tokens), tokens).index("|")
        return with_bar(_until(r"\end{array}", tokens), column)
    if token in _GROUPS:
        closer, form = _GROUPS[token]
        return form % _until(closer, tokens)
    if form := _FORMS.get(token, ""):
        return form % tuple([_piece(next(tokens, ""), tokens) for _ in range(form.count("%s"))])
    if not token.startswith("\\"):
        return token
    if token == r"\sqrt[":
        return ROOT % (_until("]", tokens), _piece(next(tokens, ""), tokens))
    if token.startswith(r"\text{"):
        return _IN_WORDS.sub(lambda found: found[1] or _formula(found[2]), token.removeprefix(r"\text{")[:-1])
    # Any other command is a function, and prints its name.
    return token[1:]
