"""Reads a formula's shape from its MathML. render/shape.py says what a shape is."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from workbook.render import shape

_FORMS = {
    **{"msub": shape.SUBSCRIPT, "msup": shape.SUPERSCRIPT, "msubsup": shape.BOTH_SCRIPTS},
    **{"munder": shape.SUBSCRIPT, "mover": shape.SUPERSCRIPT, "munderover": shape.BOTH_SCRIPTS},
    "mfrac": shape.FRACTION,
}
_BETWEEN = {"mtable": ";", "mtr": "&"}
_ACCENTS = {"ˆ": "hat", "¯": "macron", "˜": "tilde", "→": "arrow", "\u20d7": "arrow"}
_OPENING = re.compile(r"<math\b")


@lru_cache(maxsize=2048)
def shape_of_html(source: str) -> str:
    return shape.normalised(_read(fromstring(source)))


def count_mathml(source: str) -> int:
    return len(_OPENING.findall(source))


def _read(node: Element) -> str:
    if not len(node):
        return node.text or ""
    inner = tuple([_read(child) + (child.tail or "") for child in node])
    match node.tag:
        case "mover" if node.get("accent"):
            return shape.ACCENT % (inner[0], _ACCENTS.get(inner[1]))
        case "mfrac" if node.get("linethickness"):
            return shape.STACK % inner
        case "msqrt":
            return shape.SQUARE_ROOT % "".join(inner)
        case "mroot":
            return shape.ROOT % inner[::-1]
        case "mtd" if "border-right" in node.get("style", ""):
            return "".join(inner) + "&|"
        case tag if tag in _FORMS:
            return _FORMS[tag] % inner
    return (node.text or "") + _BETWEEN.get(node.tag, "").join(inner)
