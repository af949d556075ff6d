"""Translates LaTeX to Typst maths, by way of MathML Core, so that one LaTeX printer serves every format."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from math_core import LatexError

from workbook.errors import InputError
from workbook.notation.stencil import as_pattern, cut, filled, numbered
from workbook.render.html_maths import converted

_BOLD_NUMERAL = re.compile("[𝟎-𝟗]+(?:\\.[𝟎-𝟗]+)?")
_INVISIBLE = "\u2061\u2062\u2063\u2064"
_FENCES = set("()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧\u2063")
_LIMITS_MOVE = set("∑∏∐⋃⋂⋁⋀⨁⨂")
_WORDS_WITH_LIMITS = {"lim", "min", "max", "inf", "sup"}
_ACCENTS = {"ˆ": "hat", "^": "hat", "¯": "macron", "˜": "tilde", "~": "tilde", "\u20d7": "arrow", "→": "arrow"}
_ACCENTS |= {"˙": "dot", "¨": "dot.double", "ˇ": "caron", "˘": "breve", "´": "acute", "`": "grave", "˚": "circle"}
_SPANS = {"⏞": "overbrace", "⏟": "underbrace", "⎴": "overbracket", "⎵": "underbracket"}
_SPANS |= {"⏜": "overparen", "⏝": "underparen"}
_RULES = set("\u0332\u0305‾_")
_CORNERS = {"msub": ["br"], "msup": ["tr"], "msubsup": ["br", "tr"]}
_STACKS = {"munder": ["b"], "mover": ["t"], "munderover": ["b", "t"]}
_EMPTY = '""'


@lru_cache(maxsize=8192)
def to_typst(latex: str) -> str:
    stencil, numerals = cut(latex)
    try:
        return filled(_translated(stencil), numerals)
    except LatexError as error:
        raise InputError(f"The formula `{latex}` cannot be set in a PDF: {error}. Correct its LaTeX.") from None


@lru_cache(maxsize=8192)
def _translated(stencil: str) -> str:
    return as_pattern(as_written(numbered(stencil)))


@lru_cache(maxsize=1024)
def as_written(latex: str) -> str:
    """Translates LaTeX that is known to be valid. Its digits need not be whole numerals, as in `\\frac12`."""
    return _walk(fromstring(converted(latex)))


def string(text: str) -> str:
    """Returns a Typst string literal, in which nothing is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _walk(node: Element) -> str:
    if not node.attrib and not len(node):
        return _leaf(node.tag, node.text)
    body = _body(node)
    if (display := node.get("displaystyle")) and node.tag != "mtable":
        return f"{'display' if display == 'true' else 'inline'}({body or _EMPTY})"
    return body


@lru_cache(maxsize=8192)
def _leaf(tag: str, text: str | None) -> str:
    node = Element(tag)
    node.text = text
    return _body(node)


def _argument(node: Element) -> str:
    return _walk(node) or _EMPTY


def _body(node: Element) -> str:
    text = node.text or ""
    match node.tag:
        case "mi" | "mn" if _BOLD_NUMERAL.fullmatch(text):
            # Typst would space bold digits as separate symbols.
            return f"bold({unicodedata.normalize('NFKC', text)})"
        case "mi":
            return _identifier(text, upright=node.get("mathvariant") == "normal")
        case "mn":
            return text if re.fullmatch(r"\d+(\.\d+)?", text, re.ASCII) else _ordinary(text)
        case "mo":
            return _operator(node)
        case "mtext" | "ms":
            words = _ordinary("".join(node.itertext()))
            return f"bold({words})" if node.find(".//b") is not None else words
        case "mspace":
            width = node.get("width", "")
            return f"#h({width})" if re.fullmatch(r"-?[\d.]+(em|pt|cm|mm|in)", width) else ""
        case "mfrac" if re.fullmatch(r"0[a-z]*", node.get("linethickness", "")):
            return f"vec(delim: #none, {_argument(node[0])}, {_argument(node[1])})"
        case "mfrac":
            return f"frac({_argument(node[0])}, {_argument(node[1])})"
        case "msqrt":
            return f"sqrt({_row(list(node)) or _EMPTY})"
        case "mroot":
            return f"root({_argument(node[1])}, {_argument(node[0])})"
        case "msub" if "".join(node[0].itertext()) in _WORDS_WITH_LIMITS:
            return _attached(f"op({string(''.join(node[0].itertext()))}, limits: #true)", ["b"], node[1:])
        case "msub" | "msup" | "msubsup":
            return _attached(_argument(node[0]), _CORNERS[node.tag], node[1:])
        case "munder" | "mover" | "munderover":
            return _stacked(node)
        case "mmultiscripts":
            return _multiscripts(node)
        case "mtable":
            return _table(node)
        case "mphantom":
            return f"std.hide({_row(list(node)) or _EMPTY})"
        case "semantics":
            return _walk(node[0])
        case "math" | "mrow" | "mstyle" | "mpadded" | "mtd" | "none":
            return _row(list(node))
    raise InputError(f"A formula needs MathML's <{node.tag}>, which cannot be set in a PDF. Write it another way.")


def _row(nodes: Sequence[Element]) -> str:
    parts = [_walk(node) for node in nodes]
    # A row that opens with an indent and a sign continues a sum, so the sign is not a unary one.
    if len(nodes) > 1 and nodes[0].get("width") and nodes[1].text in ("+", "−"):
        parts[1] = f'class("binary", {parts[1]})'
    # An ellipsis arrives as three dots.
    text = " ".join(filter(None, parts)).replace("· · ·", "⋯").replace(r"\. \. \.", "…")
    return f"lr({text})" if len(nodes) > 2 and _stretches(nodes[0]) and _stretches(nodes[-1]) else text


def _stretches(node: Element) -> bool:
    return node.tag == "mo" and node.text in _FENCES and node.get("stretchy") != "false" and not node.get("minsize")


def _identifier(text: str, *, upright: bool) -> str:
    if len(text) == 1:
        return f"upright({_symbol(text)})" if upright else _symbol(text)
    if len(names := text.split()) > 1 and "".join(names).isascii():
        return f"op({string(' '.join(names))}, limits: #true)"
    if text.isascii():
        return f"op({string(text)})" if text.isalpha() else _ordinary(text)
    return " ".join(map(_symbol, text))


def _ordinary(text: str) -> str:
    return f'class("normal", {string(text)})'


def _symbol(character: str) -> str:
    return character if character.isalnum() or not character.isascii() else f"\\{character}"


def _operator(node: Element) -> str:
    text = (node.text or "").strip(_INVISIBLE)
    if len(text) != 1:
        return f"op({string(text)})" if text.isalpha() else " ".join(map(_symbol, text))
    sign = _symbol(text)
    if size := node.get("minsize"):
        return f"stretch({sign}, size: #{size})"
    if text in "|‖" and (form := node.get("form")) in ("prefix", "postfix"):
        return f'class("{"opening" if form == "prefix" else "closing"}", {sign})'
    if text in "|‖" and node.get("lspace") == "0" and node.get("stretchy") == "false":
        return f'class("normal", {sign})'
    return sign


def _attached(base: str, places: Sequence[str], scripts: Sequence[Element]) -> str:
    filled = ((place, _walk(script)) for place, script in zip(places, scripts, strict=False))
    return f"attach({base}{''.join(f', {place}: {script}' for place, script in filled if script)})"


def _stacked(node: Element) -> str:
    base, mark = _argument(node[0]), node[1].text if node[1].tag == "mo" and len(node) == 2 else None
    if mark in _SPANS:
        return f"{_SPANS[mark]}({base})"
    if mark in _RULES or (mark == "¯" and node[1].get("stretchy") == "true"):
        return f"{'overline' if node.tag == 'mover' else 'underline'}({base})"
    if mark in _ACCENTS and node.get("accent") == "true":
        return f"accent({base}, {_ACCENTS[mark]})"
    return _attached(base if node[0].text in _LIMITS_MOVE else f"limits({base})", _STACKS[node.tag], node[1:])


def _multiscripts(node: Element) -> str:
    split = next((index for index, child in enumerate(node) if child.tag == "mprescripts"), len(node))
    after, before = node[1:split], node[split + 1 :]
    return _attached(_argument(node[0]), [*("br", "tr")[: len(after)], "bl", "tl"], [*after, *before])


def _table(node: Element) -> str:
    wrapper = "display({})" if node.get("displaystyle") == "true" else "{}"
    rows = [[wrapper.format(_argument(cell)) for cell in row] for row in node]
    styles = [cell.get("style", "") for cell in node[0]] if rows else []
    if any("text-align: right" in style for style in styles[:1]):
        return f"cells({'; '.join(' & '.join(row) for row in rows)})"
    align = "align: #left, " if any("text-align: left" in style for style in styles) else ""
    return f"cells({align}{'; '.join(', '.join(row) for row in rows)})"
