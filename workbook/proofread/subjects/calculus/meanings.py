"""Says which variable a bar is about, and reads f_xy and f⁽⁴⁾ as derivatives of a function that was defined."""

from workbook.frozen import replace
from workbook.maths import expr
from workbook.maths.expr import Apply, Derivative, Evaluated, Expr, Integral, Limit, Name, variables_of
from workbook.maths.scope import Function
from workbook.proofread.names.ledger import Ledger

_USUAL_VARIABLES = [Name(letter) for letter in ("x", "t", "y", "z", "u", "v", "r", "s", "theta")]
# A lower order may number a layer or a stage.
_LEAST_ORDER = 3


def with_variables(tree: Expr, integrated: list[Name], outer: tuple[Name, ...] = ()) -> Expr:
    """Gives each bar its variable: its one letter, or that of an integral earlier in the chain."""
    if isinstance(tree, Evaluated) and not tree.variable:
        taken = {*outer, *(name for end in tree.ends for name in end.names())}
        letters = [name for name in variables_of(tree.body) if name not in taken]
        known = [name for name in integrated if name not in taken] + _USUAL_VARIABLES
        chosen = [name for name in known if name in letters] or letters[: len(letters) == 1]
        tree = replace(tree, variable=chosen[0]) if chosen and len(tree.ends) == 2 else tree
    inner = (*outer, tree.variable) if isinstance(tree, Integral | Limit) else outer
    return tree.map(lambda child: with_variables(child, integrated, inner))


def with_derivatives(tree: Expr, ledger: Ledger) -> Expr:
    is_primed = isinstance(tree, Derivative) and not tree.variable
    name = tree.function if isinstance(tree, Apply) else tree.children[0] if is_primed else tree
    if not isinstance(name, Name) or not (name.sub or name.upper):
        return tree.map(lambda child: with_derivatives(child, ledger))
    plain = Name(name.text, accent=name.accent, place=name.place)
    meaning = entry.meaning if (entry := ledger.entries.get(plain)) else None
    if isinstance(meaning, Expr) and name.text in "fzw":
        meaning = Function(tuple(variables_of(meaning)), meaning)
    if not isinstance(meaning, Function) or meaning.body.has(Integral, expr.Tuple):
        return tree
    if isinstance(tree, Apply) and isinstance(name.upper, expr.Number) and not name.sub and not tree.primes:
        is_order = name.upper.digits.isdigit() and name.upper.value >= _LEAST_ORDER and len(meaning.parameters) == 1
        return Apply(plain, tree.arguments, int(name.upper.value), place=tree.place) if is_order else tree
    letters = name.sub.factors if isinstance(name.sub, expr.Product) else (name.sub,)
    variables = [letter for letter in letters if letter in meaning.parameters and letter in _USUAL_VARIABLES]
    if name.upper or len(meaning.parameters) < 2 or len(variables) < len(letters):
        return tree
    if isinstance(tree, Derivative) and tree.order != len(letters):
        return tree
    result: Expr = plain
    if isinstance(tree, Apply):
        is_clear = tree.arguments == meaning.parameters or set(tree.names()).isdisjoint(meaning.parameters)
        if not is_clear or tree.primes not in (0, len(letters)) or not ledger.is_function(plain):
            return tree
        result = Apply(plain, tree.arguments, place=tree.place)
    for variable in variables:
        assert isinstance(variable, Name)
        result = Derivative(result, variable, partial=True, place=tree.place)
    return result
