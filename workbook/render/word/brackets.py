"""Pairs the brackets in a row of MathML, since Word holds a pair and what is between them as one thing."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element

_PAIRS = {"(": ")", "[": "]", "{": "}", "|": "|", "‖": "‖", "⟨": "⟩", "⌊": "⌋", "⌈": "⌉"}
_NO_FENCE = "\N{INVISIBLE SEPARATOR}"
FENCES = {*_PAIRS, *_PAIRS.values(), _NO_FENCE}
SCRIPTS = ("msub", "msup", "msubsup")


def pair_brackets(row: Element) -> list[Element]:
    """Returns a row's children, with each pair of brackets and what it holds as one `mfenced`.

    A script on the closing bracket moves to the pair. A pair that is `short` need not grow.
    """
    children = list(row)
    if len(children) > 1 and row.tag == "mrow" and _stretches(children[0]) and _stretches(children[-1]):
        return [_fenced(children[0], children[1:-1], children[-1])]
    done: list[Element] = []
    opened: list[int] = []
    for child in children:
        sign = child[0] if child.tag in SCRIPTS else child
        if sign.tag == "mo" and opened and _closes(sign, done[opened[-1]]):
            start = opened.pop()
            group = _fenced(done[start], done[start + 1 :], sign)
            done[start:] = [group if sign is child else _node(child.tag, [group, *child[1:]])]
            continue
        if child.tag == "mo" and child.text in _PAIRS:
            opened.append(len(done))
        done.append(child)
    return list(map(_half_pair, done))


def _half_pair(node: Element) -> Element:
    """Makes a lone large bracket into a pair with one side empty, since LibreOffice cannot set it alone."""
    if node.tag != "mo" or node.text not in ("(", ")") or not node.get("minsize"):
        return node
    return _node("mfenced", [], open="(" * (node.text == "("), close=")" * (node.text == ")"), short="")


def _fenced(opening: Element, inside: list[Element], closing: Element) -> Element:
    first, last = ((sign.text or "").replace(_NO_FENCE, "") for sign in (opening, closing))
    is_short = first == "(" and (opening.get("stretchy") == "false" or (last == ")" and _is_flat_row(inside)))
    return _node("mfenced", inside, open=first, close=last, short="true" * is_short)


def _is_flat_row(inside: list[Element]) -> bool:
    """Whether it is a matrix of one row that is no taller than a line."""
    tags = [node.tag for part in inside for node in part.iter()]
    return tags.count("mtr") == 1 and {"mtable", "mtr", "mtd", "mrow", "mn", "mo", "mi"}.issuperset(tags)


def _node(tag: str, children: Iterable[Element], **attributes: str) -> Element:
    node = Element(tag, attributes)
    node.extend(children)
    return node


def _closes(sign: Element, opening: Element) -> bool:
    return _PAIRS[opening.text or ""] == sign.text and sign.get("form") != "prefix"


def _stretches(node: Element) -> bool:
    return node.tag == "mo" and node.text in FENCES and node.get("stretchy") != "false" and not node.get("minsize")
