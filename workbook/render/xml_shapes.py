"""Reads one of our own formulas from its MathML or its OMML into the spelling of typst_shapes.py."""

import re
import unicodedata
from xml.etree.ElementTree import Element, fromstring

# Each `%s` is a child.
_SCRIPTS = {"sub": "%s_{%s}", "sup": "%s^{%s}", "subsup": "%s_{%s}^{%s}"}
_MATHML_FORMS = {
    **{f"m{name}": form for name, form in _SCRIPTS.items()},
    **{"munder": _SCRIPTS["sub"], "mover": _SCRIPTS["sup"], "munderover": _SCRIPTS["subsup"], "mfrac": "frac{%s&%s}"},
}
_OMML_FORMS = {
    **{"sSub": _SCRIPTS["sub"], "sSup": _SCRIPTS["sup"], "sSubSup": _SCRIPTS["subsup"], "limLow": _SCRIPTS["sub"]},
    **{"f": "frac{%s&%s}", "rad": "root{%s&%s}"},
}
_BETWEEN = {"mtable": ";", "mtr": "&", "m": ";", "mr": "&"}
# Word's accents are combining characters.
_ACCENTS = {"ˆ": "hat", "¯": "macron", "˜": "tilde", "→": "arrow"}
_ACCENTS |= {"\u0302": "hat", "\u0305": "macron", "\u0303": "tilde", "\u20d7": "arrow"}
_UNSEEN = dict.fromkeys(map(ord, " \xa0\u2003\u2009\u200b\u2061\u2062\u2063\ufe00"))
_RUN = re.compile(r"<m:r>.*?<m:t\b[^>]*>|</m:t></m:r>")
_RAISED_PRIMES = re.compile(r"\^\{(′+)")


def shape_of_mathml(source: str) -> str:
    return _plain(_mathml(fromstring(source)))


def shape_of_omml(source: str) -> str:
    # A run holds only text and its looks.
    return _plain(_omml(fromstring(_RUN.sub("", source).replace("m:", ""))))


def _plain(shape: str) -> str:
    shape = unicodedata.normalize("NFKC", shape.translate(_UNSEEN).replace("⋯", "…").replace("···", "…"))
    return _RAISED_PRIMES.sub(r"\1^{", shape).replace("^{}", "").replace("_{}", "")


def _mathml(node: Element) -> str:
    if not len(node):
        return node.text or ""
    inner = tuple(map(_mathml, node))
    match node.tag:
        case "mover" if node.get("accent"):
            return f"accent{{{inner[0]}&{_ACCENTS.get(inner[1])}}}"
        case "mfrac" if node.get("linethickness"):
            return f"vec{{{'&'.join(inner)}}}"
        case "msqrt":
            return f"sqrt{{{''.join(inner)}}}"
        case "mroot":
            return f"root{{{inner[1]}&{inner[0]}}}"
        case tag if tag in _MATHML_FORMS:
            return _MATHML_FORMS[tag] % inner
    return _BETWEEN.get(node.tag, "").join(inner)


def _omml(node: Element) -> str:
    if not len(node):
        return node.text or ""
    settings = {setting.tag: setting.get("val", "") for setting in node[0]} if node[0].tag.endswith("Pr") else {}
    inner = tuple([_omml(child) + (child.tail or "") for child in node[bool(settings) :]])
    match node.tag:
        case "d":
            return settings["begChr"] + "".join(inner) + settings["endChr"]
        case "acc":
            return f"accent{{{inner[0]}&{_ACCENTS.get(settings['chr'])}}}"
        case "f" if settings.get("type") == "noBar":
            return f"vec{{{'&'.join(inner)}}}"
        case "rad" if "degHide" in settings:
            return f"sqrt{{{inner[1]}}}"
        case "nary":
            return _SCRIPTS["subsup"] % (settings["chr"], *inner[:2]) + inner[2]
        case tag if tag in _OMML_FORMS:
            return _OMML_FORMS[tag] % inner
    return (node.text or "") + _BETWEEN.get(node.tag, "").join(inner)
