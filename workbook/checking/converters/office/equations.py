"""Turns Word's equations (OMML) into the MathML that looks the same, and so into LaTeX."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, takewhile

from lxml import etree

from workbook.checking.converters import mathml
from workbook.checking.converters.office.package import is_on, setting
from workbook.files.xml import Element, tag_of
from workbook.maths.notation.vocabulary import FUNCTIONS, WORD_FUNCTIONS

# Each structure's MathML, and its parts in MathML's order.
_SHAPES = {"f": "mfrac num den", "sSub": "msub e sub", "sSup": "msup e sup", "sSubSup": "msubsup e sub sup"}
_SHAPES |= {"limLow": "munder e lim", "limUpp": "mover e lim", "func": "mrow fName e", "box": "mrow e"}
_FONTS = ("double-struck", "script", "fraktur", "bold")
_NAMES = {*FUNCTIONS, *WORD_FUNCTIONS, "lim", "mod"}


def to_latex(equation: Element) -> str:
    return mathml.to_latex(_row(equation)).strip()


def _node(tag: str, *content: Element | str, **attributes: str) -> Element:
    node = etree.Element(tag, attributes)
    node.text = "".join(text for text in content if isinstance(text, str))
    node.extend(child for child in content if not isinstance(child, str))
    return node


def _row(element: Element | None) -> Element:
    nodes: list[Element] = []
    # Word cuts a run wherever it was edited, even within a word.
    for style, group in groupby(_contents(element), _style):
        if style is None:
            nodes += map(_structure, group)
        else:
            nodes += _tokens("".join(text.text or "" for run in group for text in run.iter("{*}t")), style)
    return _node("mrow", *nodes)


def _contents(element: Element | None) -> Iterator[Element]:
    for child in () if element is None else element:
        if (tag := tag_of(child)) in ("ins", "moveTo", "sdt", "sdtContent", "hyperlink"):
            yield from _contents(child)
        elif len(child) and not tag.endswith("Pr"):
            yield child


def _style(run: Element) -> str | None:
    if tag_of(run) != "r" or is_on(setting(run, "rPr/strike")) or len(list(run.iter("{*}sym", "{*}object", "{*}br"))):
        return None
    if is_on(setting(run, "rPr/nor")) or run.tag.endswith("main}r"):
        return "text"
    font, shape = setting(run, "rPr/scr"), setting(run, "rPr/sty") or ""
    return font if font in _FONTS else {"p": "normal", "b": "bold", "bi": "bold"}.get(shape, "")


def _tokens(text: str, style: str) -> Iterator[Element]:
    text = re.sub("[\u200b〖〗]", "", text)
    if style == "text" and text.strip() not in _NAMES and len(text) > 1 and any(map(str.isalpha, text)):
        yield _node("mtext", text)
        return
    for token in re.findall("[A-Za-z]+|." if style in ("normal", "text") else ".", text):
        # PowerPoint has a character of its own for each letter in each font.
        if "\U0001d400" <= token <= "\U0001d7ff":
            font = next((font for font in _FONTS if font.upper() in unicodedata.name(token, "")), "")
            yield _node("mi", unicodedata.normalize("NFKC", token), mathvariant=font)
        else:
            yield _node("mi", token, mathvariant="" if style == "normal" else style)


def _structure(node: Element) -> Element:
    tag = tag_of(node)

    def parts(*names: str) -> list[Element]:
        return [_row(node.find(f"{{*}}{name}")) for name in names]

    def sign(name: str, usual: str) -> Element:
        return _node("mo", usual if (given := setting(node, f"{tag}Pr/{name}")) is None else given)

    match tag:
        case "f" if setting(node, "fPr/type") == "noBar":
            return _node("mfrac", *parts("num", "den"), linethickness="0")
        case _ if tag in _SHAPES:
            name, *names = _SHAPES[tag].split()
            return _node(name, *parts(*names))
        case "rad":
            base, degree = parts("e", "deg")
            return _node("mroot", base, degree) if len(degree) else _node("msqrt", base)
        case "nary":
            sides = {side: row for side, row in zip(("sub", "sup"), parts("sub", "sup"), strict=True) if len(row)}
            large = _node(f"m{''.join(sides)}", sign("chr", "∫"), *sides.values()) if sides else sign("chr", "∫")
            return _node("mrow", large, *parts("e"))
        case "d":
            inside = [one for part in node.iterfind("{*}e") for one in (sign("sepChr", "|"), _row(part))]
            return _node("mrow", sign("begChr", "("), *inside[1:], sign("endChr", ")"))
        case "m":
            return _node("mtable", *(_node("mtr", *map(_row, row.iterfind("{*}e"))) for row in node.iterfind("{*}mr")))
        case "eqArr":
            return _node("mtable", *(_node("mtr", _without_marks(_row(row))) for row in node.iterfind("{*}e")))
        case "acc":
            return _node("mover", *parts("e"), sign("chr", "^"))
        case "bar" | "groupChr":
            side = "mover" if setting(node, f"{tag}Pr/pos") == "top" else "munder"
            base, mark = *parts("e"), sign("chr", "¯" if tag == "bar" else "⏟")
            # A label on an arrow is stored as the arrow on the label.
            return _node("mover", mark, base) if mark.text in ("→", "⇒", "⇔", "=") else _node(side, base, mark)
        case "borderBox":
            is_struck = any(tag_of(mark).startswith("strike") for mark in node.iterfind("{*}borderBoxPr/*"))
            return _node("menclose", *parts("e"), notation="strike" if is_struck else "box")
        case "phant":
            return _node("mrow" if is_on(setting(node, "phantPr/show") or "1") else "mphantom", *parts("e"))
        case "r" if node.find("{*}br") is not None:
            return _node("mrow", _node("mspace", linebreak="newline"), *_tokens(node.findtext("{*}t") or "", ""))
    return _node("merror")


def _without_marks(row: Element) -> Element:
    """In an array of equations, & aligns and # leads to the row's number."""
    kept = takewhile(lambda node: node.text != "#", row)
    return _node("mrow", *[node for node in kept if node.text != "&"])
