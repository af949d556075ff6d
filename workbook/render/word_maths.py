"""Turns LaTeX into Word's own equations (OMML), by way of MathML.

The converter guesses which brackets pair up, and drops scripts when it does. So they are paired here first. Word and
LibreOffice also need a few things spelled out that the converter leaves unsaid.
"""

import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring, tostring

import mathml2omml

from workbook.errors import InputError
from workbook.render.html_maths import to_mathml

_PAIRS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_NO_FENCE = "\N{INVISIBLE SEPARATOR}"
_FENCES = {*_PAIRS, *_PAIRS.values(), _NO_FENCE}
_ROWS = ("math", "mrow", "mtd", "msqrt", "mstyle", "mpadded", "mphantom")
_SCRIPTS = ("msub", "msup", "msubsup")
_PRIMES = ("′", "″", "‴", "⁗")
_LARGE = set("∑∏∐⋃⋂⋁⋀⨁⨂∫∬∭∮")
_ACCENTS = {"ˆ": "\u0302", "^": "\u0302", "¯": "\u0305", "˜": "\u0303", "~": "\u0303", "˙": "\u0307", "¨": "\u0308"}
_ACCENTS |= {"ˇ": "\u030c", "˘": "\u0306", "\u0332": "\u0305", "‾": "\u0305", "→": "\u20d7", "\u20d7": "\u20d7"}
# The converter knows few accents. Each is passed to it as a tilde that carries the real one along.
_CARRIED_ACCENT = re.compile('\u0303"/></m:accPr><m:e><m:r><m:rPr><m:nor/></m:rPr><m:t>\ue000(.)</m:t></m:r>')
_EMPTY_LIMIT = re.compile(r"</m:naryPr>(?:<m:sub></m:sub>|<m:sub>(?:(?!</m:sub>).)*</m:sub><m:sup></m:sup>)")
FONT = '<w:rFonts w:ascii="Cambria Math" w:hAnsi="Cambria Math"/>'
_MENDS = {
    "<m:box><m:e>": "",
    "</m:e></m:box>": "",
    "<m:rad><m:e>": '<m:rad><m:radPr><m:degHide m:val="1"/></m:radPr><m:deg/><m:e>',
    "<m:e></m:e>": "<m:e><m:r><m:t>\N{ZERO WIDTH SPACE}</m:t></m:r></m:e>",
}


@lru_cache(maxsize=8192)
def to_omml(latex: str) -> str:
    maths = fromstring(to_mathml(latex, large=True))
    _prepare(maths)
    try:
        omml: str = mathml2omml.convert(tostring(maths, encoding="unicode"))
    except RuntimeError as error:
        raise InputError(f"The formula `{latex}` cannot be set in Word: {error}. Write it another way.") from None
    for wrong, right in _MENDS.items():
        omml = omml.replace(wrong, right)
    omml = _EMPTY_LIMIT.sub(_hidden_limit, _CARRIED_ACCENT.sub(r'\1"/></m:accPr><m:e>', omml))
    return omml.replace("<m:t>", f'<w:rPr>{FONT}</w:rPr><m:t xml:space="preserve">')


def _hidden_limit(limits: re.Match[str]) -> str:
    """Word shows an empty limit as a dotted box."""
    side = "sup" if limits[0].endswith("<m:sup></m:sup>") else "sub"
    return f'<m:{side}Hide m:val="1"/>{limits[0]}'


def _node(tag: str, *children: Element, **attributes: str) -> Element:
    node = Element(tag, attributes)
    node.extend(children)
    return node


def _words(text: str) -> Element:
    node = Element("mtext")
    node.text = text
    return node


def _prepare(node: Element) -> None:
    if node.tag == "mtext":
        node.text, node[:] = "".join(node.itertext()), []
    elif node.tag == "mi" and (len(node.text or "") > 1 or node.get("mathvariant") == "normal"):
        # LibreOffice slants all else, and takes some names for its own commands.
        node.tag = "mtext"
    elif node.tag == "mspace":
        width = float(size[0]) if (size := re.match(r"[\d.]+(?=em)", node.get("width", ""))) else 0
        node.tag, node.text = "mtext", "\N{EM SPACE}" * round(width) or "\N{THIN SPACE}" * (width > 0)
    elif node.tag == "mo":
        if node.text == "\N{FUNCTION APPLICATION}":
            node.tag, node.text = "mtext", "\N{THIN SPACE}" * ("lspace" in node.attrib)
        elif node.text in _FENCES or node.text in ("%", "#", "&", "∣") or (node.text or "").isalpha():
            node.tag = "mtext"
    elif node.tag == "mfrac" and node.get("linethickness") == "0":
        node.set("linethickness", "0pt")
    elif node.tag == "mover" and node.get("accent") == "true" and (accent := _ACCENTS.get(node[1].text or "")):
        node[0] = _node("mrow", _words("\ue000" + accent), node[0])
        node[1].text = "~"
    elif node.tag == "msup" and node[1].text in _PRIMES:
        # A prime is raised already, and as a script LibreOffice shrinks it to a speck.
        node.tag, node[1].tag = "mrow", "mn"
    elif node.tag in _ROWS:
        node[:] = _paired(node)
    for child in node:
        _prepare(child)
    if node.tag in (*_ROWS, "mfenced"):
        node[:] = _with_operands([child for child in node if child.tag != "mtext" or child.text])
    elif node.tag in _SCRIPTS:
        for child in node:
            if child.tag == "mo" and child.text not in _LARGE:
                child.tag = "mtext"


def _with_operands(row: list[Element]) -> list[Element]:
    """LibreOffice marks a sign with nothing on one side as an error, as in a row that opens with `=`."""
    blank = "\N{ZERO WIDTH SPACE}"
    if row and row[0].tag == "mo" and row[0].text not in ("−", "+"):
        row.insert(0, _words(blank))
    if row and row[-1].tag == "mo":
        row.append(_words(blank))
    return row


def _fenced(opening: str | None, inside: list[Element], closing: str | None) -> Element:
    ends = [(sign or "").replace(_NO_FENCE, "") for sign in (opening, closing)]
    return _node("mfenced", _node("mrow", *inside), open=ends[0], close=ends[1], separators="")


def _bracketed(opening: Element, inside: list[Element], closing: Element) -> Element:
    if opening.text != "(" or opening.get("minsize"):
        return _fenced(opening.text, inside, closing.text)
    # LibreOffice draws a short pair that may grow as thin as bars. The converter leaves a numeral as it is.
    opening.tag = closing.tag = "mn"
    return _node("mrow", opening, _node("mrow", *inside), closing)


def _paired(row: Element) -> list[Element]:
    """Returns a row's children, with each pair of brackets and what it holds as one."""
    children = list(row)
    if len(children) > 1 and row.tag == "mrow" and _stretches(children[0]) and _stretches(children[-1]):
        return [_fenced(children[0].text, children[1:-1], children[-1].text)]
    done: list[Element] = []
    opened: list[int] = []
    for child in children:
        sign = child[0] if child.tag in _SCRIPTS else child
        if sign.tag == "mo" and opened and _PAIRS[done[opened[-1]].text or ""] == sign.text and not _opens(sign):
            start = opened.pop()
            group = _bracketed(done[start], done[start + 1 :], sign)
            done[start:] = [group if sign is child else _node(child.tag, group, *child[1:])]
            continue
        if child.tag == "mo" and child.text in _PAIRS:
            opened.append(len(done))
        done.append(child)
    return done


def _opens(sign: Element) -> bool:
    return sign.get("form") == "prefix"


def _stretches(node: Element) -> bool:
    return node.tag == "mo" and node.text in _FENCES and node.get("stretchy") != "false" and not node.get("minsize")
