"""Tells the equalities that claim something from those that define, assign or update."""

from workbook.frozen import replace
from workbook.maths.expr import (
    CONSTANTS,
    TRANSPOSE,
    Apply,
    Call,
    Derivative,
    Expr,
    Group,
    Matrix,
    Name,
    Number,
    Place,
    Power,
    Product,
    Quotient,
    Sum,
    Tuple,
    as_expr,
    ungrouped,
    variables_of,
)
from workbook.maths.notation.formula import as_products
from workbook.maths.notation.tokens import NAME
from workbook.maths.scope import Function
from workbook.maths.values import is_exact
from workbook.proofread.ellipses import with_ellipses_filled
from workbook.proofread.names.ledger import Ledger
from workbook.proofread.numerals import with_mixed_numbers
from workbook.proofread.statements import Side, Statement

_USUAL_FUNCTIONS = frozenset("fghFGHPEOJL")
_PROBABILITY = Name("P")
_ACCENTS = (r"\vec", r"\hat", r"\mathbf")
_SHORTHAND = {r"\frac", "P", "…", "[", *_ACCENTS}
_AXES = {
    name: tuple(as_expr(int(place == axis)) for place in range(3))
    for axis, letter in enumerate("ijk")
    for name in (Name(letter), Name("e").at(axis + 1))
}


def read_sides(statement: Statement, ledger: Ledger) -> list[Expr | None]:
    """Returns each side's tree, having decided which names before brackets are functions."""
    trees = [(tree := _tree(side)) and _in_full(tree, side, ledger) for side in statement.sides]
    applied = [node for tree in trees if tree for node in tree.walk() if type(node) is Apply]
    if not applied:
        return trees
    heads_seen = {node.function for node in applied}
    trees = [_with_powers_of_functions(tree, heads_seen) if tree and tree.has(Group) else tree for tree in trees]
    nodes = [node for tree in trees if tree for node in tree.walk()]
    bare = {node for node in nodes if isinstance(node, Name)} - {
        node.body for node in nodes if isinstance(node, Derivative)
    }
    heads = {trees[0].function} if isinstance(trees[0], Apply) and _are_parameters(trees[0].arguments) else set()

    def is_function(name: Name) -> bool:
        uses = [node for node in applied if node.function == name]
        if ledger.is_function(name) or name in heads - bare:
            return True
        # After x = 10 or x = 3t, a side that is only x(0) is no product.
        if name not in CONSTANTS and any(use in trees and _is_one_number(use.arguments[0]) for use in uses):
            return True
        has_value = name in ledger.entries and not isinstance(ledger.entries[name].meaning, Expr)
        if has_value or name in CONSTANTS or (name in bare and not any(use.primes for use in uses)):
            return False
        is_usual = name.text in _USUAL_FUNCTIONS or any(use.primes for use in uses)
        return is_usual or not all(len(use.arguments) == 1 and isinstance(use.arguments[0], Sum) for use in uses)

    factors = {name for name in heads_seen if not is_function(name)}
    if not factors:
        return trees
    return [tree and as_products(tree, lambda name: name not in factors) for tree in trees]


def _is_one_number(tree: Expr) -> bool:
    return not isinstance(tree, Sum) and not variables_of(tree)


def defined_by(lead: Expr | None, ledger: Ledger) -> list[Name]:
    """Returns the names that a chain gives a meaning when it starts with `lead`: w, xᵀ, (θ₁, θ₂) or f(x)."""
    match lead:
        case Name():
            return [lead]
        case Power(Name() as name, exponent) if exponent == TRANSPOSE:
            known = ledger.entries.get(name)
            return [name] if known is None or known.transposed else []
        case Tuple() if _are_parameters(lead.children):
            return lead.names()
        case Matrix(rows) if len(rows[0]) == 1 and _are_parameters(lead.children):
            return lead.names()
        case Apply(function, arguments, 0) if _are_parameters(arguments) and not _is_a_value(lead, ledger):
            return [function]
    return []


def _is_a_value(tree: Apply, ledger: Ledger) -> bool:
    """Whether a call is a number, as f(w₂) is after f(w) = … and w₂ = 1.08."""
    known = [ledger.entries.get(name) for name in (tree.function, *tree.names())]
    function, *arguments = (entry.meaning if entry else None for entry in known)
    is_known = isinstance(function, Function) and set(function.parameters).isdisjoint(tree.arguments)
    return is_known and all(map(is_exact, arguments)) and all(name.sub or name.upper for name in tree.names())


def assigned_by(statement: Statement) -> list[Name]:
    lead = _tree(statement.sides[0])
    return [lead] if isinstance(lead, Name) and statement.relations else []


def is_linear(tree: Expr) -> bool:
    return not any(isinstance(node, Power | Call | Apply) and variables_of(node) for node in tree.walk()) and not any(
        isinstance(node, Quotient) and variables_of(node.bottom) for node in tree.walk()
    )


def operation_of(tree: Expr) -> str | None:
    """Returns the sign or function at the top of a tree, which a text may define anew."""
    return tree.function if isinstance(tree, Call) else (tree.mark or None) if isinstance(tree, Product) else None


def as_function(lead: Apply, body: Expr) -> Function | None:
    """Returns the function that `f(x) = body` defines. J(θ) may be written in θ₁ and θ₂."""
    names = body.names()
    parameters = [argument for argument in lead.arguments if isinstance(argument, Name)]
    if any(isinstance(node, Apply) and node.function == lead.function for node in body.walk()):
        return None
    if any(parameter in names for parameter in parameters):
        return Function(tuple(parameters), ungrouped(body))
    parts = sorted((name for name in names if name.sub and name.text == parameters[0].text), key=repr)
    return Function(tuple(parts), ungrouped(body)) if parts and len(parameters) == 1 else None


def _in_full(tree: Expr, side: Side, ledger: Ledger) -> Expr:
    """Spells out shorthand: mixed numbers, ellipses, and the basis vectors e₁ or i, j, k with an accent."""
    if not (marks := _SHORTHAND.intersection([token.text for token in side.tokens])):
        return tree
    tree = with_mixed_numbers(tree) if r"\frac" in marks else tree
    tree = _with_events_named(tree) if "P" in marks and not ledger.is_function(_PROBABILITY) else tree
    tree = with_ellipses_filled(tree, ledger.is_function) if "…" in marks else tree
    tree = _with_compositions(tree) if "[" in marks else tree
    if marks.isdisjoint(_ACCENTS) or isinstance(tree, Name):
        return tree
    axes = {
        name: _AXES.get(replace(name, accent="")) for name in tree.names() if name.accent and name not in ledger.entries
    }
    vectors = {name: Tuple(axis, place=name.place) for name, axis in axes.items() if axis}
    return tree.substitute(vectors) if vectors else tree


def _with_powers_of_functions(tree: Expr, functions: set[Name]) -> Expr:
    """Reads v²(x) as the square of v(x), where v(x) is written too."""
    match tree:
        case Product((Power(Name() as name, Number() as power), Group(Name() as argument)), "") if name in functions:
            return Power(Apply(name, (argument,), place=tree.place), power, place=tree.place)
    return tree.map(lambda child: _with_powers_of_functions(child, functions))


def _with_compositions(tree: Expr) -> Expr:
    """Reads f[g(x)] and f′[g(x)] as calls."""
    tree = tree.map(_with_compositions)
    if not isinstance(tree, Product) or tree.mark:
        return tree
    factors: list[Expr] = []
    for factor in tree.factors:
        match (factors[-1] if factors else None), factor:
            case (Name(text) as name, Group(Apply() as inner)) if text in "fg":
                factors[-1] = Apply(name, (inner,), place=Place((name.span[0], factor.span[1])))
            case (Derivative(Name(text) as name, None, primes), Group(Apply() as inner)) if text in "fg":
                factors[-1] = Apply(name, (inner,), primes, place=Place((name.span[0], factor.span[1])))
            case _:
                factors.append(factor)
    return factors[0] if len(factors) == 1 else Product(tuple(factors), place=tree.place)


def _with_events_named(tree: Expr) -> Expr:
    """Makes a name of P(A), so that it can be given a value."""
    match tree:
        case Apply(function, (Name(event) as argument,), 0) if function == _PROBABILITY and event.isupper():
            return Name(function.text, Group(argument), place=tree.place)
    return tree.map(_with_events_named)


def _tree(side: Side) -> Expr | None:
    """Reads a run of capitals that is a whole side, such as MSE, as one name."""
    tokens = side.tokens
    is_acronym = len(tokens) == 3 and tokens[2].end - tokens[0].start == 3
    if is_acronym and all(token.kind is NAME and token.text.isupper() for token in tokens):
        word = "".join(token.text for token in tokens)
        if word[0] not in "ABP":
            return Name(word, place=Place(side.span))
    return side.tree


def _are_parameters(arguments: tuple[Expr, ...]) -> bool:
    return len(set(arguments)) == len(arguments) and all(isinstance(a, Name) and a not in CONSTANTS for a in arguments)
