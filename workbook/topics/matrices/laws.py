"""Proves a law of matrix algebra by multiplying both sides out, with the factors kept in order."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from workbook.maths.expr import Expr, Name
from workbook.maths.values import Exact
from workbook.topics.matrices.operations import SINGLE, Node

# A factor is a matrix, whether it is transposed, and whether it is inverted. A word is their product, and () is I.
_Word = tuple[tuple[Any, bool, bool], ...]
_Terms = dict[_Word, Exact]
_MOST_TERMS = 200


def is_law(left: Node, right: Node) -> bool:
    """Whether the sides are equal for all matrices for which both are defined. False proves nothing."""
    return _expanded(left) == _expanded(right)


def lone_matrix(side: Node) -> Name | None:
    """Returns A for a side that always comes to it, such as AI."""
    match list(_expanded(side).items()):
        case [(((Name() as name, False, False),), 1)]:
            return name
    return None


def _expanded(side: Node) -> _Terms:
    found: dict[tuple[Expr, tuple[int, int]], _Terms] = {}
    for node in side.innermost_first():
        found[node.key] = _combined(node, [found[operand.key] for operand in node.operands])
    return found[side.key]


def _combined(node: Node, operands: list[_Terms]) -> _Terms:
    match node.operation, operands:
        case "identity", _:
            return {(): 1}
        case "number", _:
            return _collected([((), node.number)])
        case "sum" | "difference", [a, b]:
            sign = 1 if node.operation == "sum" else -1
            return _collected([*a.items(), *((word, sign * count) for word, count in b.items())])
        case "product" | "scale", [a, b] if len(a) * len(b) <= _MOST_TERMS and not _has_a_number(node):
            return _collected((_joined(u, v), m * n) for u, m in a.items() for v, n in b.items())
        case "transpose", [a]:
            return {tuple((m, not t, i) for m, t, i in reversed(word)): count for word, count in a.items()}
        case "inverse", [a] if list(a.values()) == [1] and _is_all_square(node):
            return {tuple((m, t, not i) for m, t, i in reversed(word)): 1 for word in a}
    # Anything else stands for itself.
    return {((node.tree, False, False),): 1}


def _has_a_number(node: Node) -> bool:
    """Whether it scales by a number such as uᵀv, whose factors must not run into their neighbours."""
    factor = node.operands[0]
    return node.operation == "scale" and factor.shape == SINGLE and factor.operation != "number"


def _is_all_square(node: Node) -> bool:
    """XᵀX may have an inverse where X has none."""
    return all(step.shape[0] == step.shape[1] for step in node.innermost_first())


def _joined(first: _Word, second: _Word) -> _Word:
    while first and second and first[-1] == (*second[0][:2], not second[0][2]):
        first, second = first[:-1], second[1:]
    return first + second


def _collected(terms: Iterable[tuple[_Word, Exact]]) -> _Terms:
    counts: _Terms = defaultdict(int)
    for word, count in terms:
        counts[word] += count
    return {word: count for word, count in counts.items() if count}
