"""Equalities that the general rules would take too literally, such as those with an inner product."""

from workbook.maths.expr import Call, Derivative, Expr, Gradient, Matrix, Name, Neg, Number, Product, Sum, Tuple
from workbook.maths.values import Array
from workbook.proofread.claims import Claim, Fails, Holds, Outcome, Undecided
from workbook.proofread.excuses.search import find_excuse
from workbook.proofread.lazy_regex import lazy
from workbook.proofread.rules import decide
from workbook.proofread.subjects.linear_algebra.meanings import is_vector_name

LAMBDA, _IDENTITY = Name("lambda"), Name("I")
_SPECIAL = {"E": (Number("1"), "the identity"), "Z": (Number("0"), "zero"), "O": (Number("0"), "zero")}
_CHINESE_MATRIX, _INNER_PRODUCT = lazy("矩阵|方阵|行列式"), lazy(r"(?i)inner[ -]product|内积")
_NEARBY, _LETTERS_OF_A_LAW = 2500, 4
_SPECIAL_VECTORS = lazy("orthonormal|perpendicular|unit vector|垂直|单位向量")
_ADDITION = "sum of vectors"


def special_reading(claim: Claim, nodes: list[Expr]) -> Outcome | None:
    calls = {node.function for node in nodes if isinstance(node, Call)}
    if "inner" in calls:
        return _inner_product(claim)
    if _is_characteristic(claim.left) and claim.right.names():
        return _up_to_sign(claim)
    if "det" in calls and any(isinstance(x, Name) and x.text.isupper() and isinstance(x.sub, Tuple) for x in nodes):
        return _unless_it_holds(claim, "its indexed capitals may be cofactors")
    if "det" in calls and _is_law_of_determinants(claim) and isinstance(outcome := decide(claim), Fails):
        return find_excuse(claim, decide) or Fails(outcome.explain, str)
    if calls & {"det", "trace", "adj"} and not any(isinstance(node, Matrix) for node in nodes):
        known = claim.context.ledger.reached_by(claim.sides).values()
        if not any(isinstance(entry.meaning, Array | Matrix) for entry in known):
            return _unless_it_holds(claim, "it may depend on the size of its matrices, or be a condition on them")
    if _may_rest_on_prose(claim, nodes):
        return _unless_it_holds(claim, "it may be a condition on its vectors, or rest on one")
    if isinstance(claim.left, Sum | Product) and any(isinstance(node, Matrix | Tuple) for node in nodes):
        return _vector_operations(claim, nodes)
    return _special_matrices(claim, nodes)


def text_before(claim: Claim) -> str:
    return claim.context.text[max(0, claim.context.position - _NEARBY) : claim.context.statement.span[1]]


def _inner_product(claim: Claim) -> Outcome | None:
    """Faults ⟨u, v⟩ only for known vectors, in a text that has no inner product but the dot product."""
    ledger, outcome = claim.context.ledger, decide(claim)
    if isinstance(outcome, Holds):
        return outcome
    known = ledger.reached_by(claim.sides)
    has_values = all(isinstance(entry.meaning, Array) for entry in known.values())
    is_general = isinstance(claim.left, Call) and all(
        isinstance(x, Name) and x not in known for x in claim.left.children
    )
    if is_general and isinstance(claim.right, Sum | Product) and claim.right.names():
        ledger.redefined |= {"inner", "norm"}
    is_plain = has_values and set(claim.left.names()) <= set(known) and not _INNER_PRODUCT.search(text_before(claim))
    if isinstance(outcome, Fails) and not is_plain:
        return Undecided("its inner product may not be the dot product")
    return None


def _unless_it_holds(claim: Claim, reason: str) -> Outcome | None:
    return Undecided(reason) if isinstance(decide(claim), Fails) else None


def _vector_operations(claim: Claim, nodes: list[Expr]) -> Outcome | None:
    """Notes (x, y) + (u, v) = (x + u − 1, y + v), which defines another vector space, and spares the lines in it."""
    ledger, terms = claim.context.ledger, claim.left.children
    letters = [entry for term in terms if isinstance(term, Matrix | Tuple) for entry in term.children]
    is_general = all(isinstance(x, Name) and x not in ledger.entries for x in letters) and len(set(letters)) > 3
    is_stated = claim.stands_alone and isinstance(claim.left, Sum) and set(letters) == set(claim.right.names())
    if is_general and is_stated and not isinstance(decide(claim), Holds):
        ledger.redefined.add(_ADDITION)
    is_in_letters = any(isinstance(node, Name) for node in nodes) or len(terms) == 2
    has_only_vectors = all(len(node.rows[0]) == 1 for node in nodes if isinstance(node, Matrix))
    if _ADDITION in ledger.redefined and is_in_letters and has_only_vectors:
        return _unless_it_holds(claim, "the text defines the sum of vectors anew")
    return None


def _may_rest_on_prose(claim: Claim, nodes: list[Expr]) -> bool:
    """Whether dot products may vanish for the vectors at hand, or the weights of a combination are being sought."""
    context, names = claim.context, [node for node in nodes if isinstance(node, Name)]
    if any(isinstance(node, Matrix) for node in nodes):
        are_weights = bool(names) and all(name.text.islower() and not name.accent for name in names)
        is_posed = claim.stands_alone and not any(isinstance(node, Derivative | Gradient) for node in nodes)
        return are_weights and is_posed and context.nearby_says("solving", sentences=1)
    has_vectors = any(is_vector_name(name) and name not in context.ledger.entries for name in names)
    has_dot = has_vectors and any(isinstance(node, Product) and node.mark == "·" for node in nodes)
    return has_dot and (context.example_says("special-matrix") or bool(_SPECIAL_VECTORS.search(text_before(claim))))


def _is_law_of_determinants(claim: Claim) -> bool:
    """Whether both sides write out determinants in the same four letters or more, which is no equation to solve."""
    left, right = (
        {name for node in side.walk() if isinstance(node, Matrix) for name in node.names()} for side in claim.sides
    )
    is_general = not claim.context.ledger.reached_by(claim.sides) and len(left & right) >= _LETTERS_OF_A_LAW
    return claim.stands_alone and is_general and set(claim.left.names()) == set(claim.right.names())


def _is_characteristic(tree: Expr) -> bool:
    is_determinant = isinstance(tree, Call) and tree.function in ("det", "abs") and isinstance(tree.children[0], Sum)
    return is_determinant and LAMBDA in tree.names() and _IDENTITY in tree.names()


def _up_to_sign(claim: Claim) -> Outcome | None:
    """Allows for det(A − λI) and det(λI − A), which both go by the name of characteristic polynomial."""
    is_opposite = isinstance(decide(claim), Fails) and isinstance(decide(claim._replace(right=Neg(claim.right))), Holds)
    return Holds(assuming="up to its sign") if is_opposite else None


def _special_matrices(claim: Claim, nodes: list[Expr]) -> Outcome | None:
    """Tries E as the identity, and Z or O as zero, in a line of matrix algebra."""
    capitals = {node for node in nodes if isinstance(node, Name) and node.text.isupper()}
    special = [name for name in capitals if name.text in _SPECIAL and name not in claim.context.ledger.entries]
    if len(special) != 1 or len(capitals) < 2 or isinstance(claim.left, Name):
        return None
    value, meaning = _SPECIAL[special[0].text]
    left, right = (side.substitute({special[0]: value}) for side in claim.sides)
    if not isinstance(decide(claim._replace(left=left, right=right)), Holds) or isinstance(decide(claim), Holds):
        return None
    is_usual = special[0].text != "Z" and _CHINESE_MATRIX.search(text_before(claim))
    return Holds(assuming="" if is_usual else f"if {special[0].text} is {meaning}")
