"""Translates LaTeX to Typst maths, by way of MathML Core, so that one LaTeX printer serves every format."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from workbook.errors import InputError
from workbook.render.html.mathml import to_mathml

_BOLD_NUMERAL = re.compile("[𝟎-𝟗]+(?:\\.[𝟎-𝟗]+)?")
_INVISIBLE = "\u2061\u2062\u2063\u2064"
_FENCES = set("()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧⟮⟯\u2063")
_LIMITS_MOVE = set("∑∏∐⋃⋂⋁⋀⨁⨂")
_WORDS_WITH_LIMITS = {"lim", "lim inf", "lim sup", "min", "max", "arg min", "arg max", "inf", "sup", "gcd", "Pr"}
_ACCENTS = {"ˆ": "hat", "^": "hat", "¯": "macron", "˜": "tilde", "~": "tilde", "\u20d7": "arrow", "→": "arrow"}
_ACCENTS |= {"˙": "dot", "¨": "dot.double", "ˇ": "caron", "˘": "breve", "´": "acute", "`": "grave", "˚": "circle"}
_ACCENTS |= {"\u0302": "hat", "←": "arrow.l", "↔": "arrow.l.r", "\u20db": "dot.triple", "\u20dc": "dot.quad"}
_SPANS = {"⏞": "overbrace", "⏟": "underbrace", "⎴": "overbracket", "⎵": "underbracket"}
_SPANS |= {"⏜": "overparen", "⏝": "underparen"}
_RULES = set("\u0332\u0305‾_")
_CORNERS = {"msub": ["br"], "msup": ["tr"], "msubsup": ["br", "tr"]}
_STACKS = {"munder": ["b"], "mover": ["t"], "munderover": ["b", "t"]}
_TYPEFACES = {"b": "bold", "i": "italic", "em": "italic", "code": "mono", "u": "underline"}
# math-core pads `\mathbin` and `\mathrel` by these amounts.
_CLASSES = {"0.2222em": "binary", "0.2778em": "relation"}
_LENGTH = re.compile(r"(-?[\d.]+)(r?em|ex)")
_EMS_IN_AN_EX = 0.43
_CHARACTER = re.compile(".[\u0300-\u036f\u20d0-\u20ff\ufe00-\ufe0f]*")
# Our printer puts no spaces around a relation within a side.
_SIDE = re.compile(r" (?=(?:=|\\approx) )")
_EMPTY = '""'


def chain_to_typst(latex: str) -> str:
    """Converts our printer's LaTeX side by side, since variants share a side more often than a whole chain."""
    return " ".join(map(to_typst, _SIDE.split(latex)))


@lru_cache(maxsize=4096)
def to_typst(latex: str) -> str:
    return _walk(fromstring(to_mathml(latex)))


def string(text: str) -> str:
    """Returns a Typst string literal, in which nothing is markup."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _walk(node: Element) -> str:
    return _styled(node) if len(node) else _leaf(node.tag, node.text, *node.items())


@lru_cache(maxsize=4096)
def _leaf(tag: str, text: str | None, *attributes: tuple[str, str]) -> str:
    node = Element(tag, dict(attributes))
    node.text = text
    return _styled(node)


def _styled(node: Element) -> str:
    body = _body(node)
    if (display := node.get("displaystyle")) and node.tag != "mtable":
        return f"{'display' if display == 'true' else 'inline'}({body or _EMPTY})"
    return body


def _argument(node: Element) -> str:
    return _walk(node) or _EMPTY


def _body(node: Element) -> str:
    text = node.text or ""
    match node.tag:
        case "mi" | "mn" if numeral := _BOLD_NUMERAL.search(text):
            # Typst would space bold digits as separate symbols.
            before, after = (_leaf("mi", part) for part in (text[: numeral.start()], text[numeral.end() :]))
            return f"{before} bold({unicodedata.normalize('NFKC', numeral[0])}) {after}".strip()
        case "mi":
            return _identifier(text, upright=node.get("mathvariant") == "normal")
        case "mn":
            return text if re.fullmatch(r"\d+(\.\d+)?", text, re.ASCII) else string(text)
        case "mo":
            return _operator(node)
        case "mtext":
            return _words(node)
        case "mspace":
            # A negative space is a margin.
            length = _LENGTH.search(node.get("width") or node.get("style", ""))
            return f"#h({float(length[1]) * (_EMS_IN_AN_EX if length[2] == 'ex' else 1):g}em)" if length else ""
        case "mpadded":
            return _padded(node)
        case "mfrac" if re.fullmatch(r"0[a-z]*", node.get("linethickness", "")):
            return f"vec(delim: #none, {_argument(node[0])}, {_argument(node[1])})"
        case "mfrac":
            return f"frac({_argument(node[0])}, {_argument(node[1])})"
        case "msqrt":
            return f"sqrt({_row(list(node)) or _EMPTY})"
        case "mroot":
            return f"root({_argument(node[1])}, {_argument(node[0])})"
        case "msub" if (name := _name(node[0])) in _WORDS_WITH_LIMITS:
            return _attached(f"op({string(name)}, limits: #true)", ["b"], node[1:])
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
        case "math" | "mrow" | "mtd":
            return _row(list(node))
    raise InputError(f"A formula needs MathML's <{node.tag}>, which cannot be set in a PDF. Write it another way.")


def _row(nodes: Sequence[Element]) -> str:
    parts = [_walk(node) for node in nodes]
    # A row that opens with an indent and a sign continues a sum, so the sign is not a unary one.
    if len(nodes) > 1 and nodes[0].get("width") and nodes[1].text in ("+", "−"):
        parts[1] = f'class("binary", {parts[1]})'
    is_fenced = len(nodes) > 2 and _stretches(nodes[0]) and _stretches(nodes[-1])
    for index in range(1, len(nodes) - 1) if is_fenced else ():
        if nodes[index].get("stretchy") == "true" and not nodes[index].get("minsize"):
            parts[index] = f"mid({parts[index]})"
    text = ""
    for part in filter(None, parts):
        # Beside a string, Typst prints the space.
        text += part if not text or text[-1] == '"' or part[0] == '"' else f" {part}"
    # An ellipsis arrives as three dots.
    text = text.replace(r"\· \· \·", "⋯").replace(r"\. \. \.", "…")
    return f"lr({text})" if is_fenced else text


def _name(operator: Element) -> str:
    return " ".join("".join(operator.itertext()).replace("\N{FUNCTION APPLICATION}", " ").split())


def _padded(node: Element) -> str:
    if node.get("width") == "0" and node.find("mphantom") is not None:
        return ""
    padding = _LENGTH.search(node.get("style", ""))
    body, role = _row(list(node)), _CLASSES.get(padding[0]) if padding else None
    return f'class("{role}", {body})' if role and body else body


def _words(node: Element) -> str:
    words = string("".join(node.itertext()))
    for tag in (part.tag for part in node.iter() if part.tag in _TYPEFACES):
        words = f"{_TYPEFACES[tag]}({words})"
    return words


def _stretches(node: Element) -> bool:
    return node.tag == "mo" and node.text in _FENCES and node.get("stretchy") != "false" and not node.get("minsize")


def _identifier(text: str, *, upright: bool) -> str:
    if len(text) == 1:
        return f"upright({_symbol(text)})" if upright else _symbol(text)
    if len(names := text.split()) > 1 and "".join(names).isascii():
        return f"op({string(' '.join(names))}, limits: #true)"
    if text.isascii() and text.isalpha():
        return f"op({string(text)})"
    return string(text) if text and (text.isascii() or any(map(str.isnumeric, text))) else _symbols(text)


def _symbols(text: str) -> str:
    return " ".join(map(_symbol, _CHARACTER.findall(text)))


def _symbol(character: str) -> str:
    """Escapes all but letters and signs, since Typst pairs every kind of bracket and reads √ as a function."""
    if len(character) > 1:
        return f"#symbol({string(character)})"
    return character if character.isalnum() or character in "−×⋅≈′∑∂∇" else f"\\{character}"


def _operator(node: Element) -> str:
    text = (node.text or "").strip(_INVISIBLE)
    if len(text) != 1:
        return f"op({string(text)})" if text.isalpha() else _symbols(text)
    sign = _symbol(text)
    if size := node.get("minsize"):
        return f"stretch({sign}, size: #{size})"
    if text in "|‖" and (form := node.get("form")) in ("prefix", "postfix"):
        return f'class("{"opening" if form == "prefix" else "closing"}", {sign})'
    if node.get("rspace") == "0" and (text == "," or (text in "|‖" and node.get("stretchy") == "false")):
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
    if node[0].tag == "mo" and node[1].find("mspace[@width='3.5em']") is not None:
        # This is how math-core writes `\xrightarrow`, which is as long as its label.
        base = f"stretch({base})"
    return _attached(base if node[0].text in _LIMITS_MOVE else f"limits({base})", _STACKS[node.tag], node[1:])


def _multiscripts(node: Element) -> str:
    split = next((index for index, child in enumerate(node) if child.tag == "mprescripts"), len(node))
    after, before = node[1:split], node[split + 1 :]
    return _attached(_argument(node[0]), [*("br", "tr")[: len(after)], "bl", "tl"], [*after, *before])


def _table(node: Element) -> str:
    rows = list(node)
    # A `\\` at the end leaves an empty row.
    if len(rows) > 1 and not any(len(cell) for cell in rows[-1]):
        rows.pop()
    wrapper = "display({})" if node.get("displaystyle") == "true" else "{}"
    # Straight after a `#` and its expression, a semicolon would only end that.
    return f"cells({_rules(rows)}{' ; '.join(_table_row(row, wrapper) for row in rows)})"


def _table_row(row: Element, wrapper: str) -> str:
    """Within a column, what comes before `&` is set flush right, and what comes after it flush left."""
    columns: list[str] = []
    for cell in row:
        body, style = wrapper.format(_argument(cell)), cell.get("style", "")
        if columns and "padding-left: 0;" in style:
            # The two sides of an aligned equation make one column.
            columns[-1] += f" {body}"
        else:
            columns.append(f"{body} &" if "align: right" in style else f"& {body}" if "align: left" in style else body)
    return ", ".join(columns) or _EMPTY


def _rules(rows: Sequence[Element]) -> str:
    """Keeps the rules between cells. With a frame around them, Typst would draw these through the entries."""
    styles = [[cell.get("style", "") for cell in row] for row in rows]
    columns = max(map(len, styles), default=0)
    across = {index for index, row in enumerate(styles) if index and "border-top" in "".join(row)}
    down = {index for row in styles for index, style in enumerate(row[: columns - 1], 1) if "border-right" in style}
    hline, vline = ("".join(f"{place}, " for place in sorted(places)) for places in (across, down))
    return f"augment: #(hline: ({hline}), vline: ({vline})), " if hline or vline else ""
