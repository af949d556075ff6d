"""Confirms a line from an earlier formula, a given value, or a differential equation."""

from workbook.maths.expr import Apply, Derivative, Expr, Name, variables_of
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.scope import Function, Scope
from workbook.proofread.claims import Undecided
from workbook.proofread.context import Context
from workbook.proofread.findings import DEFINITION
from workbook.proofread.glance import surely_agree
from workbook.proofread.names.ledger import Ledger, names_behind, names_in
from workbook.proofread.names.roles import as_function
from workbook.proofread.rules.derivative import subject_of

_VARIABLES = (Name("x"), Name("t"))


def follows_from_earlier(context: Context, place: int, outcome: Undecided) -> bool:
    left, right = context.trees[place : place + 2]
    if not left or not right or context.statement.relations[place].text != "=":
        return False
    if outcome.reason == DEFINITION:
        return place == 0 and (_is_another_form(left, right, context) or _solves(left, right, context.ledger))
    return bool(context.ledger.givens) and _holds_with_givens(left, right, context.ledger)


def contradicts(name: Name, function: Function, ledger: Ledger) -> bool:
    """Whether a formula is at odds with a value that was given for its function."""
    judge = Judge(Scope({name: function}))
    values = (given for given in ledger.givens if isinstance(given[0], Apply) and given[0].function == name)
    judgements = (judge.compare(left, right) for left, right in values if not variables_of(left))
    return any(found.verdict is Verdict.WRONG and not found.sampled for found in judgements)


def _is_another_form(lead: Expr, right: Expr, context: Context) -> bool:
    """Whether `y = …` or `f(x) = …` is the formula that the name has had, rewritten or with its inputs put in."""
    name, ledger = lead.function if isinstance(lead, Apply) else lead, context.ledger
    if not isinstance(name, Name) or not (known := ledger.entries.get(name, ledger.past.get(name))):
        return False
    if known.position < ledger.began or name in names_in(right) or (known.is_number and name not in ledger.entries):
        return False
    scope = ledger.scope_of(right, *names_behind(known.meaning))
    return any(surely_agree(lead, right, scope.extended({name: meaning})) for meaning in (known.meaning, *known.others))


def _solves(lead: Expr, right: Expr, ledger: Ledger) -> bool:
    """Whether a formula satisfies a differential equation that was posed for its name."""
    name = lead.function if isinstance(lead, Apply) else lead
    if not isinstance(name, Name) or name in names_in(right):
        return False
    equations = [given for given in ledger.givens if name in map(subject_of, given[0].walk()) and given[0].names()]
    if not equations:
        return False
    variable = next((letter for letter in _VARIABLES if letter != name and letter in right.names()), None)
    function = as_function(lead, right) if isinstance(lead, Apply) else variable and Function((variable,), right)
    if not function:
        return False
    scope = Scope({name: function}, function.parameters[0])
    return any(surely_agree(*equation, scope) for equation in reversed(equations))


def _holds_with_givens(left: Expr, right: Expr, ledger: Ledger) -> bool:
    """Whether the sides agree once what was given, such as f(0) = 1 or f′(x) = 2x, is put in."""
    sides = _with_givens(left, ledger), _with_givens(right, ledger)
    if sides == (left, right) or (left, right) in ledger.givens:
        return False
    # An unknown function that is left would be taken for a constant, whose derivative is 0.
    if any(subject_of(node) for side in sides for node in side.walk()):
        return False
    return surely_agree(*sides, ledger.scope_of(*sides))


def _with_givens(tree: Expr, ledger: Ledger) -> Expr:
    if isinstance(tree, Apply | Derivative):
        return next(filter(None, (_from_given(tree, *given) for given in reversed(ledger.givens))), tree)
    return tree.map(lambda child: _with_givens(child, ledger)) if tree.has(Apply, Derivative) else tree


def _from_given(tree: Expr, lead: Expr, value: Expr) -> Expr | None:
    """Works a value or a derivative out from `lead = value`: as it stands, at another point, or to a higher order."""
    if tree == lead:
        return value
    letters = variables_of(value)
    if not letters or subject_of(tree) != subject_of(lead) or subject_of(lead) in (None, *names_in(value)):
        return None
    match tree, lead:
        case Apply(_, (at,), order), Apply(_, (Name() as variable,), known) if order == known:
            return value.substitute({variable: at})
        case Apply(_, at, order), Apply(_, (Name() as variable,), known) if order > known and at == (variable,):
            return Derivative(value, variable, order - known)
        case Derivative(Name(), by, order), Derivative(Name(), other, known) if order > known and by == other:
            return Derivative(value, by or letters[0], order - known) if len(letters) == 1 else None
    return None
