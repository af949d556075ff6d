"""Writes a formula as one line of plain text, for a screen reader."""

import unicodedata
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from workbook.errors import printable
from workbook.render.html.mathml import to_mathml
from workbook.render.layout.view import Aligned, Formula, Line, Maths
from workbook.render.text.plain_line import plain_line

# A PDF/A string holds 32,767 bytes.
_LONGEST = 8000
_SPACED = set("=≈≠<>≤≥+−×⋅→←∈")
_SCRIPTS = {"msub": "_", "msup": "^", "msubsup": "_^", "munder": "_", "mover": "^", "munderover": "_^"}
_ACCENTS = {"^": "hat", "ˆ": "hat", "\u0302": "hat", "¯": "bar", "‾": "bar", "~": "tilde", "˜": "tilde", "˙": "dot"}
_ACCENTS |= {"→": "vector", "\u20d7": "vector"}


def alt_text(formula: Maths | Formula | Aligned) -> str:
    if isinstance(formula, Aligned):
        text = "; ".join(
            plain_line(Line((Maths("", item.chain),)))
            + "".join(f" ({plain_line(reason)})" for reason in item.reasons if reason)
            for item in formula.content
        )
    elif isinstance(formula, Maths) and formula.meaning is not None:
        text = plain_line(Line((formula,)))
    else:
        text = _from_latex(formula.latex)
    # PDF/UA allows no formula without a text, even one that is all space.
    return (text if len(text) <= _LONGEST else text[:_LONGEST] + "…") or " "


@lru_cache(maxsize=1024)
def _from_latex(latex: str) -> str:
    """An instructor's own formula has no tree, so it is read from its MathML."""
    text = unicodedata.normalize("NFKC", _read(fromstring(to_mathml(latex))))
    return " ".join(printable(text).split())


def _read(node: Element) -> str:
    parts = [_read(child) for child in node]
    match node.tag:
        case "mo" if node.text in _SPACED:
            return f" {node.text} "
        case "mspace" | "mphantom":
            return " "
        case "mtext":
            return f" {''.join(node.itertext())} "
        case "mfrac" if node.get("linethickness", "").startswith("0"):
            return " over ".join(parts)
        case "mfrac":
            return f" {'/'.join(map(_grouped, parts))} "
        case "msqrt":
            return f"√({''.join(parts)})"
        case "mroot":
            return f"{_grouped(parts[0])}^(1/{_grouped(parts[1])})"
        case "mover" if node[1].text in _ACCENTS:
            return f"{parts[0]}-{_ACCENTS[node[1].text]} "
        case tag if tag in _SCRIPTS:
            scripts = zip(_SCRIPTS[tag], parts[1:], strict=False)
            return parts[0].rstrip() + "".join(mark + _grouped(script) for mark, script in scripts) + " "
        case "mtr":
            return ", ".join(filter(None, map(str.strip, parts)))
        case "mtable":
            return "; ".join(parts)
    return (node.text or "") + "".join(parts)


def _grouped(text: str) -> str:
    text = text.strip()
    return text if len(text) == 1 or text.isdigit() else f"({text})"
