"""Writes text and maths as LaTeX."""

import re
import unicodedata

from workbook.maths.notation.latex import RELATIONS
from workbook.maths.notation.vocabulary import GREEK, SUBSCRIPTS, SUPERSCRIPTS
from workbook.render.dialect import Dialect
from workbook.render.layout.alignment import aligned_rows
from workbook.render.layout.chinese import WIDE
from workbook.render.layout.view import GAP, TIE, Aligned, Maths, Text
from workbook.render.written import Written

_SYMBOLS = {
    **{sign: command for sign, command in RELATIONS.items() if not sign.isascii()},
    **{letter: f"\\{name}" for name, letter in GREEK.items()},
    **{greek: rf"\mathrm{{{latin}}}" for greek, latin in zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧ", "ABEZHIKMNOPTX", strict=True)},
    **{mark: f"^{{{plain}}}" for mark, plain in SUPERSCRIPTS.items() if mark > "ÿ" and plain.isascii()},
    **{mark: f"_{{{plain}}}" for mark, plain in SUBSCRIPTS.items() if plain.isascii()},
    **{"ο": "o", "Υ": r"\Upsilon", "ς": r"\varsigma", "ϵ": r"\epsilon", "ϕ": r"\phi", "ϑ": r"\vartheta"},
    **{"−": "-", "′": "'", "∇": r"\nabla", "∂": r"\partial", "∞": r"\infty", "⋅": r"\cdot", "ℓ": r"\ell"},
    **{"∑": r"\sum", "∏": r"\prod", "∫": r"\int", "√": r"\surd", "∈": r"\in", "‖": r"\|", "⇒": r"\Rightarrow"},
}
_MARKS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328\u0331"
_ACCENTS = {mark: f"\\{command}{{%s}}" for mark, command in zip(_MARKS, "`'^~=u.\"rHvdckb", strict=True)}
# The fonts have no Vietnamese horn or hook, so an apostrophe is placed as each would be.
_ACCENTS["\u031b"] = r"%s\kern-0.15em\raisebox{-0.3ex}{'}"
_ACCENTS["\u0309"] = r"\mbox{\ooalign{%s\cr\hidewidth\raisebox{0.5ex}{'}\hidewidth}}"
# pdflatex knows the accented letters of Western and Central Europe, and must be shown how to build the rest.
_RARE_LETTER = re.compile("([\u01a0-\u024f\u0386-\u03ce\u1e00-\u1fff][\u0300-\u036f]*|\\w[\u0300-\u036f]+)")
_ESCAPES = str.maketrans(
    {
        **{sign: rf"\ensuremath{{{command}}}" for sign, command in _SYMBOLS.items()},
        **{sign: f"\\{sign}" for sign in "#$%&_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "[": "{[}", "]": "{]}"},
        **{"'": r"\textquotesingle{}", "`": r"\textasciigrave{}", "<": r"\textless{}", ">": r"\textgreater{}"},
        **{"’": "'", "*": "{*}", TIE: "~", GAP: r" \quad "},
        **{"\u2002": " ", "\u2009": r"\,", "\u202f": r"\,", "\u200b": "", "\u2011": "-", "ħ": r"\ensuremath{\hbar}"},
    }
)
# TeX would join each of these pairs into one sign.
_LIGATURES = re.compile(r"([-,])(?=\1)")
# What pdflatex sets from its T1 and TS1 encodings, and what ctex finds a font for.
_BEYOND_PDFLATEX = re.compile("[^\x00-\u017fȘșȚț–—‘’‚“”„†‡•…‰‹›€™←→]|[ĦĸĿŀŉŦŧſ]")
_CHINESE = re.compile(f"[{WIDE}]")
_STYLES = {"plain": "%s", "bold": r"\textbf{%s}", "italic": r"\emph{%s}", "code": r"\texttt{%s}"}
_STYLES["bold-italic"] = r"\textbf{\emph{%s}}"
_UNICODE_IN_MATHS = re.compile(rf"[{WIDE}]+|[^\x00-\x7f]")
_OPERATORS = _SYMBOLS | {"×": r"\times", "·": r"\cdot", "±": r"\pm", "÷": r"\div", "→": r"\to"}


class Tex(Dialect):
    folder = "tex"

    def fill(self, template: str, **values: object) -> Written:
        """Writes for pdflatex, or again for xelatex if the text turns out to need it."""
        written = super().fill(template, xelatex=False, **values)
        if written.text.isascii() or not (foreign := "".join(_BEYOND_PDFLATEX.findall(written.text))):
            return written
        others = _CHINESE.sub("", foreign)
        needs = {"chinese": others != foreign, "letters": sorted(set(map(ord, others)))}
        return Dialect.fill(Tex(), template, xelatex=True, **needs, **values)

    def text(self, run: Text) -> str:
        return _STYLES[run.style] % _escaped(run.text)

    def maths(self, run: Maths) -> str:
        return f"${run.latex}$"

    def own_maths(self, latex: str, *, displayed: bool) -> str:
        spelled = _UNICODE_IN_MATHS.sub(_in_maths, latex)
        return rf"\formula{{$\displaystyle {spelled}$}}" if displayed else f"${spelled}$"

    def code(self, text: str) -> str:
        # These words would end the environment. They can only be in a Python string, where the escape is a brace.
        return "\\begin{verbatim}\n" + text.replace(r"\end{verbatim}", r"\end\x7bverbatim}") + "\n\\end{verbatim}"

    def display(self, block: Aligned) -> str:
        rows = aligned_rows(block, _escaped)
        if block.oversized:
            return f"\\(\\begin{{aligned}}\n{rows}\n\\end{{aligned}}\\)"
        return f"\\begin{{align*}}\n{rows}\n\\end{{align*}}"


def _in_maths(found: re.Match[str]) -> str:
    """Writes non-ASCII characters so that they work both in maths and in its `\\text`."""
    if command := _OPERATORS.get(found[0]):
        return rf"\ensuremath{{{command}}}"
    return rf"\text{{{_escaped(found[0])}}}"


def _escaped(text: str) -> str:
    pieces = _RARE_LETTER.split(unicodedata.normalize("NFC", text))
    escaped = (_built(piece) if index % 2 else piece.translate(_ESCAPES) for index, piece in enumerate(pieces))
    return _LIGATURES.sub(r"\1\\kern0pt", "".join(escaped))


def _built(letter: str) -> str:
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if not _ACCENTS.keys() >= set(marks):
        return letter.translate(_ESCAPES)
    built = base.translate(_ESCAPES)
    for mark in marks:
        built = _ACCENTS[mark] % built
    return built
