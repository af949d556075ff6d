"""Reads a formula's shape from its Word equation (OMML). render/shape.py says what a shape is."""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from workbook.render import shape

_FORMS = {
    **{"sSub": shape.SUBSCRIPT, "sSup": shape.SUPERSCRIPT, "sSubSup": shape.BOTH_SCRIPTS, "limLow": shape.SUBSCRIPT},
    **{"f": shape.FRACTION, "rad": shape.ROOT},
}
_BETWEEN = {"m": ";", "mr": "&"}
_ACCENTS = {"\u0302": "hat", "\u0305": "macron", "\u0303": "tilde", "\u20d7": "arrow"}
# A run holds only text and its looks, which would be most of the XML to parse.
_AROUND_TEXT = re.compile(r"<m:r>.*?<m:t\b[^>]*>|</m:t></m:r>")
_OPENING = re.compile(r"<m:oMath\b")


@lru_cache(maxsize=2048)
def shape_of_word(source: str) -> str:
    return shape.normalised(_read(fromstring(f'<all xmlns:m="m" xmlns:w="w">{_AROUND_TEXT.sub("", source)}</all>')))


def count_omml(source: str) -> int:
    return len(_OPENING.findall(source))


def _read(node: Element) -> str:
    if not len(node):
        return node.text or ""
    has_settings = node[0].tag.endswith("Pr")
    settings = {_name(setting): setting.get("{m}val", "") for setting in node[0]} if has_settings else {}
    inner = tuple([_read(child) + (child.tail or "") for child in node[has_settings:]])
    match name := _name(node):
        case "d":
            return settings["begChr"] + "".join(inner) + settings["endChr"]
        case "acc":
            return shape.ACCENT % (inner[0], _ACCENTS.get(settings["chr"]))
        case "f" if settings.get("type") == "noBar":
            return shape.STACK % inner
        case "rad" if "degHide" in settings:
            return shape.SQUARE_ROOT % inner[1]
        case "nary":
            return shape.BOTH_SCRIPTS % (settings["chr"], *inner[:2]) + inner[2]
        case _ if name in _FORMS:
            return _FORMS[name] % inner
    return (node.text or "") + _BETWEEN.get(name, "").join(inner)


def _name(node: Element) -> str:
    return node.tag.removeprefix("{m}")
