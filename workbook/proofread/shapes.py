"""Guesses which letters are matrices and vectors, when the text does not say."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, islice

from workbook.frozen import replace
from workbook.maths.expr import CONSTANTS, TRANSPOSE, Apply, Call, Dots, Expr, Matrix, Name, Number, Power, transpose
from workbook.maths.scope import Meaning, Scope, Shaped, Whole
from workbook.proofread.names.ledger import with_bodies

_SIZE, _IDENTITY, _CONSTANT = Name("size"), Name("I"), Name("K")
_MOST_GUESSES = 32
_OF_ARRAYS = ("inner", "trace", "adj", "det")


def uses_matrices(trees: Iterable[Expr], scope: Scope) -> bool:
    is_declared = any(isinstance(meaning, Shaped) for meaning in scope.meanings.values())
    nodes = (node for tree in with_bodies(trees, scope) for node in tree.walk())
    return is_declared or any(_is_transpose(x) or _needs_arrays(x) for x in nodes)


def shaped_readings(trees: Sequence[Expr], scope: Scope, *, symmetric: bool) -> Iterator[Scope]:
    """Yields scopes in which capitals are square matrices, and as few small letters as will fit are vectors."""
    nodes = [node for tree in with_bodies(trees, scope) for node in tree.walk()]
    taken = {*scope.meanings, *CONSTANTS, TRANSPOSE, _IDENTITY}
    free = list(dict.fromkeys(node for node in nodes if isinstance(node, Name) and node not in taken))
    sizes = {
        name for meaning in scope.meanings.values() if isinstance(meaning, Shaped) for name in _size_names(meaning)
    }
    square, upright = Shaped(_SIZE, _SIZE), Shaped(_SIZE, Number("1"))
    capitals = [name for name in free if name.text[0].isupper() and name not in sizes and name != _CONSTANT]
    transposed = {node.base for node in nodes if isinstance(node, Power) and _is_transpose(node)}
    vectors = [name for name in free if name not in capitals and (name in transposed or name.accent in ("bold", "vec"))]
    rest = [name for name in free if name not in {*capitals, *vectors, *sizes}]
    known: dict[Name, Meaning] = {
        **dict.fromkeys(sizes - set(scope.meanings), Whole(2, 4)),
        _SIZE: Whole(2, 3),
        **dict.fromkeys(capitals, square),
        **dict.fromkeys(vectors, upright),
    }
    subsets = (subset for count in range(len(rest) + 1) for subset in combinations(rest, count))
    if any(_has_no_value(node, scope) for tree in trees for node in tree.walk()):
        # No guess can help, and one is enough to find the reason.
        yield scope.extended(known)
        return
    for subset in islice(subsets, _MOST_GUESSES):
        reading = scope.extended(known | dict.fromkeys(subset, upright))
        yield reading
        halves = {name: replace(name, text=f"half{name.text}") for name in capitals if symmetric}
        for chosen in [[name] for name in halves] + [list(halves)] * (len(halves) > 1):
            doubled = {name: halves[name] + transpose(halves[name]) for name in chosen}
            yield reading.extended({**dict.fromkeys(halves.values(), square), **doubled})


def all_square(trees: Iterable[Expr], scope: Scope) -> Scope:
    """Makes a square matrix of each letter that is transposed."""
    bases = (node.base for tree in trees for node in tree.walk() if isinstance(node, Power) and _is_transpose(node))
    return scope.extended({base: Shaped(_SIZE, _SIZE) for base in bases if isinstance(base, Name)})


def _has_no_value(node: Expr, scope: Scope) -> bool:
    return type(node) is Dots or (type(node) is Apply and not scope.is_function(node.function))


def _size_names(shaped: Shaped) -> list[Name]:
    return shaped.rows.names() + shaped.columns.names()


def _needs_arrays(node: Expr) -> bool:
    """Whether it is a function of matrices or vectors, none of which is written out."""
    return type(node) is Call and node.function in _OF_ARRAYS and not node.has(Matrix)


def _is_transpose(node: Expr) -> bool:
    return isinstance(node, Power) and node.exponent == TRANSPOSE
