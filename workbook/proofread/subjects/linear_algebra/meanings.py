"""What the usual signs of linear algebra stand for in one statement."""

from workbook.maths.expr import (
    TRANSPOSE,
    Apply,
    Call,
    Derivative,
    Expr,
    Gradient,
    Group,
    Matrix,
    Name,
    Number,
    Power,
    Product,
    Sum,
    Tuple,
    as_expr,
)
from workbook.maths.values import Array
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.statements import Statement

_MARKS = frozenset({"I", "E", "O", "r", "R", "id", "k", "'", r"\langle", "⟨"})
_AXES = tuple(Tuple(tuple(as_expr(int(place == axis)) for place in range(3))) for axis in range(3))


def with_meanings(trees: list[Expr | None], statement: Statement, ledger: Ledger) -> list[Expr | None]:
    if not statement.relations or not any(token.text in _MARKS for side in statement.sides for token in side.tokens):
        return trees
    nodes = [node for tree in trees if tree for node in tree.walk()]
    if not any(map(_may_mean_more, nodes)):
        return trees
    has_matrix = any(isinstance(node, Matrix) or _is_array(node, ledger) for node in nodes)
    has_vectors = any(map(_shows_vectors, nodes)) or isinstance(trees[0], Apply) or is_vector_name(trees[0])

    def is_identity(name: Name) -> bool:
        is_sized = name.sub is None or name.sub in (Name("n"), Name("m"))
        if name.text == "I":
            looks_it = name.accent == "bold" or (name.sub is not None and any(map(_is_inverse_or_transpose, nodes)))
            return (looks_it and is_sized) or (has_matrix and name.accent in ("", "bold"))
        # An E that is a factor may be an elementary matrix.
        is_term = name == trees[-1] or any(isinstance(node, Sum) and node.depends_on(name) for node in nodes)
        return has_matrix and is_sized and is_term

    def meant(tree: Expr) -> Expr:
        place = tree.place
        match tree := tree.map(meant):
            case Name("I" | "E") if tree not in ledger.entries and is_identity(tree):
                return Name("I", place=place)
            case Name("𝕀") if has_matrix:
                return Name("I", place=place)
            case Name("id", None):
                return Number("1", place=place)
            case Call("inner", items) if has_vectors and not any(_holds_vector(item, ledger) for item in items):
                return Tuple(items, place=place)
            case Call("det" | "abs", (Matrix((axes, (_, _, _) as first, second)),)) if axes == _AXES:
                return Group(Product((Tuple(first), Tuple(second)), "×"), place=place)
            case Apply(Name("r" | "R", None), (inner,), 0) if _is_array(inner, ledger) and not _is_column(
                inner, ledger
            ):
                return Call("rank", (inner,), place=place)
            case Derivative(Matrix() as body, None, 1) if not body.names():
                return Power(body, TRANSPOSE, place=place)
        return tree

    # A name that leads a statement is being defined.
    sides = [
        tree if tree is None or (not place and isinstance(tree, Name)) else meant(tree)
        for place, tree in enumerate(trees)
    ]
    last = sides[-1]
    if has_matrix and isinstance(last, Name) and last.text == "O" and last not in ledger.entries:
        sides[-1] = Number("0", place=last.place)
    return sides


def _may_mean_more(node: Expr) -> bool:
    if type(node) is Name:
        return node.text in ("I", "E", "O", "𝕀", "id")
    if type(node) is Apply:
        return node.function.text in ("r", "R")
    return type(node) is Matrix or (type(node) is Call and node.function == "inner")


def _is_inverse_or_transpose(tree: Expr) -> bool:
    match tree:
        case Power(Name("I"), _):
            return False
        case Power(Name(letter), exponent) if letter.isupper():
            return exponent in (TRANSPOSE, as_expr(-1))
    return False


def is_vector_name(tree: Expr | None) -> bool:
    return isinstance(tree, Name) and tree.accent in ("vec", "bold")


def _shows_vectors(node: Expr) -> bool:
    """Whether a pair in angle brackets nearby must be a vector: it has a length, a dot product, or a vector's value."""
    is_operation = (isinstance(node, Call) and node.function == "norm") or (
        isinstance(node, Product) and node.mark == "·"
    )
    pairs = [child for child in node.children if isinstance(child, Call) and child.function == "inner"]
    return isinstance(node, Tuple | Gradient) or (is_operation and len(pairs) == len(node.children))


def _holds_vector(tree: Expr, ledger: Ledger) -> bool:
    return any(isinstance(x, Matrix | Tuple) or is_vector_name(x) or _is_array(x, ledger) for x in tree.walk())


def _is_array(node: Expr, ledger: Ledger) -> bool:
    entry = ledger.entries.get(node) if isinstance(node, Name) else None
    return entry is not None and isinstance(entry.meaning, Array | Matrix)


def _is_column(node: Expr, ledger: Ledger) -> bool:
    value = ledger.entries[node].meaning if isinstance(node, Name) else None
    return not isinstance(value, Array) or value.is_vector
