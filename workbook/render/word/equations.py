"""Turns LaTeX into Word's own equations (OMML), by way of MathML Core.

LibreOffice turns an equation into its own formula language, and several choices here are for its sake.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from html import escape
from xml.etree.ElementTree import Element, SubElement, fromstring

from workbook.errors import InputError
from workbook.render.html.mathml import to_mathml
from workbook.render.word.brackets import FENCES, SCRIPTS, pair_brackets

_FONT = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>'
_ROWS = ("math", "mrow", "mtd", "mstyle", "mpadded", "none")
_PRIMES = ("′", "″", "‴", "⁗")
_ACCENTS = {"ˆ": "\u0302", "^": "\u0302", "¯": "\u0305", "˜": "\u0303", "~": "\u0303", "˙": "\u0307", "¨": "\u0308"}
_ACCENTS |= {"←": "\u20d6", "↔": "\u20e1"}
_ACCENTS |= {"ˇ": "\u030c", "˘": "\u0306", "´": "\u0301", "`": "\u0300", "˚": "\u030a", "→": "\u20d7"}
_RULES, _SPANS = set("\u0332\u0305‾_"), set("⏞⏟⎴⎵⏜⏝")
# LibreOffice drops any other sign that is set as a large operator.
_SUMS, _INTEGRALS = set("∑∏∐"), set("∫∬∭∮")
_ENDS_A_TERM = set("=≈≠<>≤≥←→+−,;")
_LIMITS = {"msub": ["sub"], "msup": ["sup"], "msubsup": ["sub", "sup"]}
_LIMITS |= {"munder": ["sub"], "mover": ["sup"], "munderover": ["sub", "sup"]}
_SCRIPTED = {"msub": "sSub", "msup": "sSup", "msubsup": "sSubSup"}
# These mean something else to LibreOffice, unless they are set as text.
_AS_TEXT = {*FENCES, *'%#&∣_^~`"'}


def _run(text: str) -> str:
    return f"<m:r><w:rPr>{_FONT}</w:rPr><m:t>{escape(text, quote=False)}</m:t></m:r>"


def _words(text: str, style: str = "") -> str:
    """Returns a run of upright text. In a run of maths, LibreOffice slants names or takes them for its commands."""
    letters = f'<m:t xml:space="preserve">{escape(text, quote=False)}</m:t>'
    return text and f"<m:r><m:rPr><m:nor/></m:rPr><w:rPr>{_FONT}{style}</w:rPr>{letters}</m:r>"


# Word shows an empty place as a dotted box, and LibreOffice marks a sign with nothing on one side as an error.
_BLANK = _words("\N{ZERO WIDTH SPACE}")
# Word keeps a stretch of arithmetic in one run, which is far shorter. LibreOffice would take `1,2` for one number.
_SEAM = f"</m:t></m:r><m:r><w:rPr>{_FONT}</w:rPr><m:t>"
_NEEDLESS_SEAM = re.compile(rf"{_SEAM}(?:(?<=[(),+−=≈×⋅]{_SEAM})(?=[(),+−=≈×⋅0-9])|(?<=[0-9]{_SEAM})(?=[()+−=≈×⋅]))")


@lru_cache(maxsize=8192)
def to_omml(latex: str) -> str:
    return f"<m:oMath>{_NEEDLESS_SEAM.sub('', _walk(fromstring(to_mathml(latex, large=True))))}</m:oMath>"


def resized(omml: str, half_points: int) -> str:
    return omml.replace("</w:rPr><m:t", f'<w:sz w:val="{half_points}"/></w:rPr><m:t')


def _walk(node: Element) -> str:
    match tag := node.tag:
        case "mi" | "mn" | "mo":
            return _token(tag, node.text or "", node.get("mathvariant") == "normal", "lspace" in node.attrib)
        case _ if tag in _ROWS:
            return _row(pair_brackets(node))
        case "mfenced" if node.get("short"):
            # LibreOffice draws a short pair that may grow as thin as bars.
            return _run("(") + _row(pair_brackets(node)) + _run(")")
        case "mfenced":
            ends = _setting("begChr", node.get("open", "")) + _setting("endChr", node.get("close", ""))
            return _element("d", ends, _contents(node))
        case "msup" if node[1].text in _PRIMES:
            # A prime is raised already, and as a script LibreOffice shrinks it to a speck.
            return _walk(node[0]) + _run(node[1].text or "")
        case _ if tag in SCRIPTS:
            return _element(_SCRIPTED[tag], "", "".join(map(_place, ["e", *_LIMITS[tag]], node)))
        case "mfrac":
            bar = _setting("type", "noBar") if re.fullmatch(r"0[a-z]*", node.get("linethickness", "")) else ""
            return _element("f", bar, _place("num", node[0]) + _place("den", node[1]))
        case "mtext" | "ms":
            return _words("".join(node.itertext()), "<w:b/>" * (node.find(".//b") is not None))
        case "mspace":
            ems = float(size[0]) if (size := re.match(r"[\d.]+(?=em)", node.get("width", ""))) else 0
            return _words("\N{EM SPACE}" * round(ems) or "\N{THIN SPACE}" * (ems > 0))
        case "msqrt":
            return _element("rad", _setting("degHide"), "<m:deg/>" + _contents(node))
        case "mroot":
            return _element("rad", "", _place("deg", node[1]) + _place("e", node[0]))
        case "munder" | "mover" | "munderover":
            return _stacked(node)
        case "mtable":
            return _table(node)
        case "mphantom":
            return _element("phant", _setting("show", "0"), _contents(node))
        case "mmultiscripts" if len(node) == 4 and node[1].tag == "mprescripts":
            return _element("sPre", "", _place("sub", node[2]) + _place("sup", node[3]) + _place("e", node[0]))
    raise InputError(f"A formula needs MathML's <{tag}>, which cannot be set in Word. Write it another way.")


@lru_cache(maxsize=4096)
def _token(tag: str, text: str, is_upright: bool, is_spaced: bool) -> str:
    if text == "\N{FUNCTION APPLICATION}":
        return _words("\N{THIN SPACE}" * is_spaced)
    text = text.strip("\u2062\u2063\u2064")
    # A bold digit comes as a name, and must be as upright as a longer numeral.
    is_word = len(text) > 1 or text.isdigit() if tag == "mi" else tag == "mo" and text.isalpha()
    return _words(text) if is_word or is_upright or text in _AS_TEXT or not text else _run(text)


def _row(nodes: Sequence[Element]) -> str:
    shown = [(node, omml) for node, omml in _pieces(nodes) if omml]
    if not shown:
        return ""
    first, last = shown[0][0], shown[-1][0]
    before = _BLANK if _is_sign(first) and first.text not in ("−", "+") else ""
    return before + "".join([omml for _, omml in shown]) + (_BLANK if _is_sign(last) else "")


def _pieces(nodes: Sequence[Element]) -> Iterator[tuple[Element, str]]:
    """Yields each node with its OMML. A sum or an integral takes in the term that follows it."""
    index = 0
    while index < len(nodes):
        node, index = nodes[index], index + 1
        sign = (node[0] if node.tag in _LIMITS else node).text or ""
        if node.tag == "mtext" or (sign not in _SUMS and sign not in _INTEGRALS):
            yield node, _walk(node)
            continue
        ends = (place for place in range(index + 1, len(nodes)) if nodes[place].text in _ENDS_A_TERM)
        end = next(ends, len(nodes))
        yield Element("mrow"), _large(node, sign, nodes[index:end])
        index = end


def _large(node: Element, sign: str, term: Sequence[Element]) -> str:
    limits = dict(zip(_LIMITS.get(node.tag, ()), node[1:], strict=True))
    settings = _setting("chr", sign) + _setting("limLoc", "undOvr" if sign in _SUMS else "subSup")
    settings += "".join(_setting(f"{side}Hide") for side in ("sub", "sup") if side not in limits)
    places = "".join(_place(side, limits[side]) if side in limits else f"<m:{side}/>" for side in ("sub", "sup"))
    return _element("nary", settings, f"{places}<m:e>{_row(term) or _BLANK}</m:e>")


def _is_sign(node: Element) -> bool:
    text = node.text or ""
    return node.tag == "mo" and text not in _AS_TEXT and text.isprintable() and not text.isalpha()


def _stacked(node: Element) -> str:
    base, side = _place("e", node[0]), "top" if node.tag == "mover" else "bot"
    mark = node[1].text or "" if node[1].tag == "mo" and len(node) == 2 else ""
    if mark in _RULES:
        return _element("bar", _setting("pos", side), base)
    if mark in _SPANS:
        upright = _setting("vertJc", "bot") if side == "top" else ""
        return _element("groupChr", _setting("chr", mark) + _setting("pos", side) + upright, base)
    if len(mark) == 1 and node.get("accent") == "true":
        return _element("acc", _setting("chr", _ACCENTS.get(mark, mark)), base)
    for limit, script in zip(_LIMITS[node.tag], node[1:], strict=True):
        omml = _element("limLow" if limit == "sub" else "limUpp", "", base + _place("lim", script))
        base = f"<m:e>{omml}</m:e>"
    return omml


def _table(node: Element) -> str:
    table = [[one for cell in row for one in _with_rule(cell)] for row in node]
    widest = max(table, key=len)
    sides = [re.search(r"text-align: (left|right)", cell.get("style", "")) for cell in widest]
    columns = "".join(
        _element("mc", _setting("count") + _setting("mcJc", side[1] if side else "center"), "") for side in sides
    )
    # Word needs every row to be full.
    rows = ("".join(map(_contents, row)) + f"<m:e>{_BLANK}</m:e>" * (len(widest) - len(row)) for row in table)
    return _element("m", f"<m:mcs>{columns}</m:mcs>" * any(sides), "".join(f"<m:mr>{row}</m:mr>" for row in rows))


def _with_rule(cell: Element) -> list[Element]:
    """Word's matrices have no rules, so one between columns is set as a column of bars."""
    rule = Element("mtd")
    SubElement(rule, "mtext").text = "|"
    return [cell, rule] if "border-right" in cell.get("style", "") else [cell]


def _place(name: str, node: Element) -> str:
    """Writes one argument of an element, such as a numerator. A lone sign has no operands, so it is set as text."""
    omml = _words(node.text or "") if node.tag == "mo" else _row([node])
    return f"<m:{name}>{omml or _BLANK}</m:{name}>"


def _contents(node: Element) -> str:
    return f"<m:e>{_row(pair_brackets(node)) or _BLANK}</m:e>"


def _element(name: str, settings: str, places: str) -> str:
    return f"<m:{name}>{settings and f'<m:{name}Pr>{settings}</m:{name}Pr>'}{places}</m:{name}>"


def _setting(name: str, value: str = "1") -> str:
    return f'<m:{name} m:val="{escape(value)}"/>'
