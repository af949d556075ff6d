"""wrong-derivative: a derivative or gradient, of a formula or of a function defined earlier, is not what is written."""

from collections.abc import Iterable, Iterator

from workbook.maths.expr import (
    CONSTANTS,
    TRANSPOSE,
    Apply,
    Call,
    Derivative,
    Expr,
    Gradient,
    Matrix,
    Name,
    Number,
    Power,
    Series,
    Tuple,
    call,
    point,
    ungrouped,
    variables_of,
)
from workbook.maths.judge.comparison import Judge, same
from workbook.maths.scope import Function, Meaning, Scope, Shaped
from workbook.maths.values import Scalar
from workbook.proofread.claims import Claim, Holds, Outcome, Undecided
from workbook.proofread.context import Context
from workbook.proofread.glance import plainly_differ
from workbook.proofread.names.ledger import Entry, names_in, readings
from workbook.proofread.names.roles import defined_by, is_linear
from workbook.proofread.numerals import entries_written, is_result
from workbook.proofread.rules.doubts import DIFFERENTIAL_EQUATION, EQUATION, STALE
from workbook.proofread.rules.symbolic import Refuted, failure, judged
from workbook.proofread.shapes import shaped_readings, uses_matrices

_X, _Y, _ZERO = Name("x"), Name("y"), Number("0")
_DIFFERENTIATING = {Derivative, Gradient, Apply}
_WAVES = {"sin", "cos", "tan", "cot", "sec", "csc"}
_GROWTHS = {"exp", "sinh", "cosh", "tanh", "sech", "coth", "csch"}
_USUAL_VARIABLES = frozenset({_X, Name("t")})


def derivative(claim: Claim) -> Outcome | None:
    """Takes each link that has a derivative in it."""
    context, sides = claim.context, claim.sides
    lead = context.trees[0]
    taken = [node for side in sides for node in side.walk() if type(node) in _DIFFERENTIATING and differentiates(node)]
    if not taken:
        return None
    entries = context.ledger.reached_by(sides)
    letters = [name for side in sides for name in _free_letters(side)]
    is_update = not claim.stands_alone and is_result(claim.right) and not _is_one_derivative(claim.left)
    has_values = is_update and all(name in entries and not _is_formula(entries[name]) for name in letters)
    if (has_values or not letters) and all(isinstance(node, Apply | Gradient) for node in taken):
        # f′(2) is a number like any other, and so is w − η f′(w) where w has a value.
        return None
    unknown = [name for node in taken if (name := subject_of(node)) and not _is_formula(entries.get(name))]
    stand_ins = _stand_ins(sides, unknown)
    if unknown and (subject_of(claim.left) in unknown or not differentiates(claim.left)):
        return Undecided("the function is not defined in this example")
    wrong: list[Scope] = []
    outcome = judged(claim, _promising(claim, _readings(claim, taken, stand_ins), wrong))
    if isinstance(outcome, Holds) or not (wrong or isinstance(outcome, Refuted)):
        return outcome
    # In v(t) = s′(t) = …, the derivative is given a name and then worked out.
    is_named = (
        claim.first == 1 and isinstance(lead, Apply) and defined_by(lead, context.ledger) and differentiates(claim.left)
    )
    is_worked = is_named or (lead and any(map(differentiates, lead.walk())))
    if wrong:
        outcome = Refuted(claim, wrong[0], Judge(wrong[0], positive=True))
    assert isinstance(outcome, Refuted)
    doubt = _doubt(claim, outcome, entries, unknown) if is_worked else "it may be a condition"
    # Between two sides that agree, a third is at fault only if its names are surely what they were.
    formulas = {name: entry for name, entry in entries.items() if _is_formula(entry)}
    is_stale = doubt in (STALE, DIFFERENTIAL_EQUATION) or not context.ledger.is_sure(formulas, context.position)
    if doubt and (claim.stands_alone or is_stale or (formulas and not is_worked)):
        return Undecided(doubt)
    if wrong and not isinstance(outcome := judged(claim, wrong[:1]), Refuted):
        return outcome
    return failure(outcome, "wrong-derivative", lambda: doubt, lambda tree: _worked_out(claim, tree, entries))


def _promising(claim: Claim, scopes: Iterable[Scope], wrong: list[Scope]) -> Iterator[Scope]:
    """Yields each reading once, but puts in `wrong` those that fail at a glance."""
    seen = []
    for scope in scopes:
        if (key := (scope.variable, scope.meanings)) not in seen:
            seen.append(key)
            if plainly_differ(claim.left, claim.right, scope):
                wrong.append(scope)
            else:
                yield scope


def _readings(claim: Claim, taken: list[Expr], stand_ins: dict[Name, Meaning]) -> Iterator[Scope]:
    """Frees the letters of the answer first, then only the variable, then none, for a value at a known point."""
    ledger, sides = claim.context.ledger, claim.sides
    subjects = {subject_of(node) for node in taken}
    variables = {node.variable for node in taken if isinstance(node, Derivative | Gradient) and node.variable}
    variables |= {name for node in taken if isinstance(node, Apply) for name in node.names()}
    shown = {name for side in sides for name in side.names()} - subjects
    primed = [node.body for node in taken if isinstance(node, Derivative) and not node.variable]
    behind = [_body(entry.meaning) for entry in ledger.reached_by(primed).values() if isinstance(entry.meaning, Expr)]
    letters = dict.fromkeys(name for body in primed + behind for name in variables_of(body) if name not in subjects)
    # A prime does not name its variable. It is x or that of a function defined here, and with no x may be any letter.
    functions = (entry.meaning for entry in ledger.entries.values() if isinstance(entry.meaning, Function))
    own = [name for function in functions for name in function.parameters[:1] if name in letters and name != _X]
    candidates = [_X, *own] if _X in letters else [None, *letters, _X] if primed else [None]
    # In F(x) = 1/x − a, the letter a is held fixed, even after a line such as a = 1/x.
    reached = ledger.reached_by(sides)
    bodies = (entry.meaning.body for entry in reached.values() if isinstance(entry.meaning, Function))
    constants = {name for body in bodies for name in body.names() if name in reached}
    constants = {name for name in constants if isinstance(reached[name].meaning, Expr)}
    at_a_point = not set(claim.right.names()) & (variables | set(letters))
    for free in (
        shown | variables,
        variables | (shown.intersection(candidates) if primed else set()),
        *([set()] if at_a_point else []),
        *([shown | variables | constants] if constants else []),
    ):
        keep_shapes = {name for name in free if not isinstance(getattr(ledger.entries.get(name), "meaning", 0), Shaped)}
        for scope in readings(ledger.reached_by(sides, keep_shapes)):
            for variable in candidates:
                reading = Scope({**scope.meanings, **stand_ins}, variable or (_X if stand_ins else None))
                if uses_matrices(sides, reading):
                    # Authors take the matrix of a quadratic form to be symmetric, often without saying so.
                    yield from shaped_readings(sides, reading, symmetric=True)
                else:
                    yield reading


def _doubt(claim: Claim, refuted: Refuted, entries: dict[Name, Entry], unknown: list[Name]) -> str:
    left, right, context = claim.left, claim.right, claim.context
    if claim.is_rough:
        return "≈ between two formulas promises no digits"
    formulas = {name: entry for name, entry in entries.items() if _is_formula(entry)}
    if not context.ledger.is_sure(formulas, context.position):
        return STALE
    if _is_differential_equation(claim, refuted, formulas):
        return DIFFERENTIAL_EQUATION
    bodies = [_body(entry.meaning) for entry in formulas.values()]
    if subject_of(left) and _is_of_another_function(claim, formulas) and not refuted.repair:
        return STALE
    if subject_of(left) and claim.stands_alone and _is_posed(context):
        return EQUATION
    if context.nearby_says("loose-derivative", sentences=1):
        return "its sentence may be about another function"
    if unknown and not all(_is_used_one_way(name, (left, right)) for name in unknown):
        return "the function is not defined in this example"
    functions = [name for name, entry in formulas.items() if isinstance(entry.meaning, Function)]
    if not all(_is_used_one_way(name, (left, left)) for name in functions if name in names_in(left)):
        return "a letter in it may be part of a longer name"
    if subject_of(left) is None and any(name in left.names() for name in functions):
        return "a function in it has no argument"
    restates = subject_of(left) is not None and any(subject_of(node) == subject_of(left) for node in right.walk())
    by = [{node.variable for node in side.walk() if isinstance(node, Derivative)} for side in (left, right)]
    if (
        restates
        or (not unknown and by[1] - by[0] and not subject_of(left))
        or _is_one_derivative(right)
        or not (_is_one_derivative(left) or claim.first)
    ):
        return "it may be an equation whose sides are being differentiated"
    is_total = isinstance(left, Derivative) and not left.partial and left.variable not in (None, _Y)
    if is_total and subject_of(left) is None and left.depends_on(_Y):
        return "y may depend on the variable"
    if any(isinstance(node, Gradient) and node.variable and node.variable.text.isupper() for node in left.walk()):
        return "its variable may be a matrix"
    if _is_primed_name(left, formulas):
        return "a prime may only make a new name"
    behind = [node for body in bodies for node in body.walk()]
    if any(isinstance(node, Apply) and node.function not in formulas for node in behind):
        return "the function is not defined in this example"
    if any(isinstance(node, Series) for node in behind) and _is_one_term(right):
        return "it may be about one term of the sum"
    known = {*entries, *(name for tree in (left, *bodies) for name in names_in(tree))}
    variables = [node.variable for node in left.walk() if isinstance(node, Derivative) and node.variable]
    unfolded = [_body(entry.meaning) for name, entry in formulas.items() if name in names_in(right)]
    if any(name not in known for name in _free_letters(right)):
        return "it has a letter that is not explained"
    if any(variable.sub and variable.sub.names() for variable in variables):
        return "its variable has a general index"
    if any(not any(tree.depends_on(variable) for tree in (left, *bodies)) for variable in variables):
        return "a letter in it may depend on the variable"
    if _free_letters(right):
        lost = (variable for variable in variables if not any(tree.depends_on(variable) for tree in (right, *unfolded)))
        is_at_a_point = any(not refuted.judge.holds(Derivative(left, variable), _ZERO) for variable in lost)
        return "it may be the value at one point" if is_at_a_point and not refuted.repair else ""
    is_zero = all(entry == _ZERO for entry in entries_written(right))
    of_a_name = subject_of(left) is not None
    scope = Scope({name: entry.meaning for name, entry in formulas.items()})
    if (is_zero and of_a_name) or not _is_constant(left, scope):
        return "it may be a condition, or the value at one point"
    return ""


def _is_differential_equation(claim: Claim, refuted: Refuted, formulas: dict[Name, Entry]) -> bool:
    """Whether the line constrains an unknown function. A wrong derivative is written in the variable alone."""
    left, right, subject = claim.left, claim.right, subject_of(claim.left)
    bodies = [_body(entry.meaning) for entry in formulas.values()]
    letters = {name for tree in (left, *bodies) for name in variables_of(tree)} - formulas.keys()
    is_total = not any(isinstance(node, Gradient) or getattr(node, "partial", False) for node in left.walk())
    # After x′ = 3y, the x in u = x − 2 is a function of something else.
    moving = {subject_of(node) for given, _ in claim.context.ledger.givens for node in given.walk()}
    if is_total and not letters.isdisjoint(moving):
        return True
    if subject in formulas and isinstance(formulas[subject].meaning, Expr):
        return isinstance(left, Derivative) and not left.variable and not formulas.keys().isdisjoint(right.names())
    if subject:
        # Only a rule such as σ′ = σ(1 − σ) gives a derivative in terms of its own function.
        uses = sum(subject in (node, getattr(node, "function", None)) for node in right.walk())
        return uses == 1 or (uses > 1 and not refuted.repair)
    if not isinstance(left, Derivative) or not is_total:
        return False
    if isinstance(vector := ungrouped(left.body), Matrix | Tuple) and set(vector.children) <= set(vector.names()):
        return True
    # In d/dt (t²x) = 3t², the x is gone from the right because it is the unknown.
    lost = letters - {left.variable, *right.names()} if left.variable else ()
    return any(not refuted.judge.holds(Derivative(left, name), _ZERO) for name in lost)


def _is_of_another_function(claim: Claim, formulas: dict[Name, Entry]) -> bool:
    """A wrong derivative resembles the right one. That of another function, such as a tangent's curve, does not."""
    if not _free_letters(claim.right) or not formulas.keys().isdisjoint(names_in(claim.right)):
        return False
    bodies = [_body(entry.meaning) for entry in formulas.values()]
    is_a_line = isinstance(claim.left, Derivative) and all(
        len(body.names()) == 1 and is_linear(body) for body in bodies
    )
    return is_a_line or _families([claim.right]) != _families(bodies)


def _families(trees: list[Expr]) -> tuple[bool, bool]:
    """Returns whether the formulas have a wave, and whether an exponential. Differentiating changes neither."""
    nodes = [node for tree in trees for node in tree.walk()]
    calls = {node.function for node in nodes if isinstance(node, Call) and variables_of(node)}
    grows = any(isinstance(node, Power) and variables_of(node.exponent) for node in nodes)
    return bool(calls & _WAVES), grows or bool(calls & _GROWTHS)


def _is_one_term(tree: Expr) -> bool:
    is_summed = tree.has(Series)
    return not is_summed and any(index and index.names() for name in tree.names() for index in (name.sub, name.upper))


def _is_posed(context: Context) -> bool:
    return context.follows("condition") or context.nearby_says("equating", sentences=1)


def _is_primed_name(tree: Expr, formulas: dict[Name, Entry]) -> bool:
    """Whether a prime only makes a new name, as in n′ after n = pq, but not in y′ after y = x²."""
    match tree:
        case Derivative(Name() as name, None) if name in formulas and isinstance(formulas[name].meaning, Expr):
            return _USUAL_VARIABLES.isdisjoint(_body(formulas[name].meaning).names())
    return False


def _is_constant(tree: Expr, scope: Scope) -> bool:
    seen: list[Scalar] = []

    def as_before(value: Scalar, _: Scalar) -> bool:
        seen.append(value)
        return same(value, seen[0])

    return Judge(scope, positive=True).holds(tree, tree, as_before)


def _is_one_derivative(tree: Expr) -> bool:
    return differentiates(ungrouped(tree))


def differentiates(node: Expr) -> bool:
    return isinstance(node, Derivative | Gradient) or (isinstance(node, Apply) and node.primes > 0)


def subject_of(node: Expr) -> Name | None:
    """Returns the f of f′, f′(x), df/dx or ∇f(θ). It is None for the derivative of a formula."""
    if not differentiates(node):
        return None
    inner: Expr = node
    while isinstance(inner, Derivative | Gradient):
        if inner.body == inner.variable:
            return None
        inner = inner.body
    return inner.function if isinstance(inner, Apply) else inner if isinstance(inner, Name) else None


def _free_letters(tree: Expr) -> list[Name]:
    indices = {node.index for node in tree.walk() if isinstance(node, Series)}
    return [name for name in tree.names() if name not in CONSTANTS | indices | {TRANSPOSE}]


def _is_formula(entry: Entry | None) -> bool:
    meaning = entry.meaning if entry else None
    return isinstance(meaning, Function) or (isinstance(meaning, Expr) and bool(variables_of(meaning)))


def _body(meaning: Meaning) -> Expr:
    body = meaning.body if isinstance(meaning, Function) else meaning
    assert isinstance(body, Expr)
    return body


def _stand_ins(sides: tuple[Expr, Expr], unknown: list[Name]) -> dict[Name, Meaning]:
    """Gives each function of a general rule, such as u in (uv)′, a formula with no special property."""
    variable = next((node.variable for node in sides[0].walk() if isinstance(node, Derivative) and node.variable), _X)
    return {
        name: Function((variable,), variable ** (place + 2) + call("sin", variable * (place + 1)) + place + 2)
        for place, name in enumerate(dict.fromkeys(unknown))
    }


def _is_used_one_way(name: Name, sides: tuple[Expr, Expr]) -> bool:
    nodes = [node for side in sides for node in side.walk()]
    is_applied = any(isinstance(node, Apply) and node.function == name for node in nodes)
    return name in names_in(sides[0]) and not (is_applied and name in nodes)


def _worked_out(claim: Claim, tree: Expr, entries: dict[Name, Entry]) -> Expr | None:
    """Returns the derivative that `tree` asks for, when it is one of a plain formula."""
    differentiate, subject = claim.context.differentiate, subject_of(tree)
    if not differentiate or not isinstance(tree, Derivative | Gradient | Apply):
        return None
    meaning = entries[subject].meaning if subject in entries else None
    body = _body(meaning) if meaning is not None else tree.children[0]
    parameters = list(meaning.parameters) if isinstance(meaning, Function) else variables_of(body)
    if isinstance(tree, Gradient):
        partials = [differentiate(body, variable) for variable in parameters]
        return point([partial for partial in partials if partial]) if partials and all(partials) else None
    variable = (tree.variable if isinstance(tree, Derivative) else None) or (
        _X if _X in parameters else [*parameters, _X][0]
    )
    result: Expr | None = body
    for _ in range(tree.order if isinstance(tree, Derivative) else tree.primes):
        result = result and differentiate(result, variable)
    if result and isinstance(tree, Apply) and len(tree.arguments) == 1:
        return result.substitute({variable: tree.arguments[0]})
    return result
