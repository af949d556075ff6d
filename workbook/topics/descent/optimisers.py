"""The optimisers, as PyTorch defines them: their keys, their rules, and the lines that those add to a step."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import Any, ClassVar, Protocol, TypeVar

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import grid
from workbook.exercise.keys import is_drawn, key
from workbook.exercise.lines import Found, Line, LinesTo
from workbook.frozen import Frozen, replace
from workbook.maths.expr import Expr, Matrix, Name, as_expr, call, point
from workbook.maths.failures import Undefined
from workbook.maths.rounding import write_exact
from workbook.maths.values import entries_of, vector
from workbook.topics.descent.step import (
    COUNTED,
    FACTOR_ADDED,
    FACTOR_LOST,
    IN_TURN,
    MEAN_LOST,
    Descent,
    Memory,
    Optimiser,
    Page,
)

VELOCITY, SQUARES, DIRECTION = Name("the velocities"), Name("the squares"), Name("the direction")
FAIR_VELOCITY, FAIR_SQUARES = Name("the corrected velocity"), Name("the corrected squares")
HESSIAN, INVERSE, SLOPE = Name("the hessian"), Name("the inverse"), Name("the slope")
BETA1, BETA2, EPSILON = Name("beta1"), Name("beta2"), Name("epsilon")

_RESET, _DAMPED, _NOT_AHEAD = "optimiser-state-reset", "momentum-damped", "nesterov-not-ahead"
_NO_ROOT, _NOT_DECAYED, _BIASED = "optimiser-root-lost", "squares-not-decayed", "adam-uncorrected"
_NOT_INVERTED, _UNMIXED = "hessian-not-inverted", "hessian-unmixed"
MISTAKES = (_RESET, _DAMPED, _NOT_AHEAD, _NO_ROOT, _NOT_DECAYED, _BIASED)
NEWTON_MISTAKES = (_NOT_INVERTED, _UNMIXED)

_DEFAULTS = {"beta1": Fraction("0.9"), "beta2": Fraction("0.999"), "epsilon": Fraction("1e-8")}
_USES = {
    "momentum": ("beta1",),
    "nesterov": ("beta1",),
    "adagrad": ("epsilon",),
    "rmsprop": ("beta2", "epsilon"),
    "adam": ("beta1", "beta2", "epsilon"),
}
# Their steps are as long whatever the scale of the function.
ADAPTIVE = ("adagrad", "rmsprop", "adam")


class Choice(Protocol):
    """The keys that choose an optimiser. Plain descent has None in each, so that its `given` lacks them."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    @property
    def optimizer(self) -> str | None: ...
    @property
    def beta2(self) -> Fraction | None: ...
    @property
    def rate(self) -> Fraction: ...
    @property
    def steps(self) -> int: ...


Keys = TypeVar("Keys", bound=Choice)


@readers.reads("a number from 0 to below 1")
def _decay(raw: object) -> Fraction:
    if not 0 <= (value := readers.number(raw)) < 1:
        raise InputError(f"it must be at least 0 and below 1, not {raw}.")
    return value


def optimizer_key(*more: str) -> Any:
    return key(readers.one_of("plain", *_USES, *more), "The update rule, as in PyTorch. By default plain.", None)


def constant_key(name: str) -> Any:
    about = {
        "beta1": "The share of the velocity that momentum, nesterov and adam keep. By default 0.9.",
        "beta2": "The share of the mean square that rmsprop and adam keep. By default 0.999.",
        "epsilon": "What adagrad, rmsprop and adam add to the root that they divide by. By default 1e-8.",
    }
    return key(readers.Number(least=0) if name == "epsilon" else _decay, about[name], None)


def settle_optimiser(asked: Keys) -> Keys:
    if asked.optimizer in (None, "plain"):
        return replace(asked, optimizer=None)
    if not is_drawn(asked.steps) and asked.steps > limits.OPTIMISER_STEPS:
        raise InputError(
            f"`steps` is {asked.steps:,}, and the most for {asked.optimizer} is {limits.OPTIMISER_STEPS:,}."
        )
    if asked.optimizer == "newton":
        return replace(asked, rate=Fraction(1)) if is_drawn(asked.rate) else asked
    return replace(asked, **{name: _DEFAULTS[name] for name in _USES[asked.optimizer] if getattr(asked, name) is None})


def unused_constant(given: Choice) -> str | None:
    used = _USES.get(given.optimizer or "", ())
    name = next((name for name in _DEFAULTS if name not in used and getattr(given, name) is not None), None)
    return name and f'`{name}` has no effect with `optimizer = "{given.optimizer or "plain"}"`.'


def adaptive_rate(asked: Choice, random: Random) -> Fraction:
    """Returns the given rate, or one whose first step moves each coordinate by about 0.2 to 0.6."""
    # RMSprop's first step is the rate over the root of 1 − β₂.
    is_long = asked.optimizer == "rmsprop" and (asked.beta2 or 0) > Fraction("0.9")
    tenths = random.choice((1, 2) if asked.optimizer == "rmsprop" else (2, 4, 5))
    return Fraction(tenths, 100 if is_long else 10) if is_drawn(asked.rate) else asked.rate


class _Rule(Frozen):
    """What becomes of one entry."""

    name: Name
    formula: Expr
    wrong: Mapping[str, Expr] = {}


def _rules(name: str, constant: Callable[[Name], Expr], rest: Callable[[Name], Expr]) -> list[_Rule]:
    """`rest` gives 1 minus a constant. The point moves against the last rule's result."""
    v, s, g = VELOCITY, SQUARES, SLOPE

    def scaled(top: Name, squares: Name, **wrong: Expr) -> _Rule:
        wrong[_NO_ROOT] = top / (squares + constant(EPSILON))
        return _Rule(DIRECTION, top / (call("sqrt", squares) + constant(EPSILON)), wrong)

    if name in ("momentum", "nesterov"):
        kept = constant(BETA1) * v
        velocity = _Rule(v, kept + g, {_RESET: constant(BETA1) * 0 + g, _DAMPED: kept + rest(BETA1) * g})
        return [velocity] if name == "momentum" else [velocity, _Rule(DIRECTION, g + kept, {_NOT_AHEAD: v})]
    if name == "adagrad":
        return [_Rule(s, s + g**2, {_RESET: 0 + g**2}), scaled(g, s)]

    def averaged(state: Name, beta: Name, fresh: Expr) -> Expr:
        return constant(beta) * state + rest(beta) * fresh

    def reset(formula: Expr, state: Name) -> dict[str, Expr]:
        return {_RESET: formula.substitute({state: as_expr(0)})}

    squares = averaged(s, BETA2, g**2)
    if name == "rmsprop":
        return [_Rule(s, squares, {**reset(squares, s), _NOT_DECAYED: s + g**2}), scaled(g, s)]
    velocity = _Rule(v, mean := averaged(v, BETA1, g), reset(mean, v))
    return [
        velocity,
        _Rule(s, squares, reset(squares, s)),
        _Rule(FAIR_VELOCITY, v / (1 - constant(BETA1) ** COUNTED), {_BIASED: v}),
        _Rule(FAIR_SQUARES, s / (1 - constant(BETA2) ** COUNTED), {_BIASED: s}),
        scaled(FAIR_VELOCITY, FAIR_SQUARES),
    ]


@lru_cache(maxsize=64)
def _first_order(name: str, constants: tuple[tuple[Name, Fraction], ...], size: int) -> Optimiser:
    values = dict(constants)
    rules = _rules(name, lambda one: write_exact(values[one]), lambda one: write_exact(1 - values[one]))
    vectors = [SLOPE, *(rule.name for rule in rules)]
    kept = [one for one in vectors if one in (VELOCITY, SQUARES)]

    def entries(formula: Expr) -> Expr:
        each = (formula.substitute({one: one.at(index + 1) for one in vectors}) for index in range(size))
        return formula if size == 1 else point(list(each))

    lines = [(r.name, entries(r.formula), {mistake: entries(f) for mistake, f in r.wrong.items()}) for r in rules]

    def update(memory: Memory, gradient: Expr, page: Page) -> LinesTo[tuple[Memory, Expr]]:
        state: dict[Name, Any] = dict(memory)
        state[COUNTED] = yield Found(COUNTED, state[COUNTED] + 1)
        yield Line(SLOPE, gradient, exact=True, numbered=False, digits=page.digits)
        for one, formula, wrong in lines:
            try:
                # Never rounded, since a mean square that was rounded to 0 would be divided by.
                state[one] = yield Line(one, formula, wrong=wrong, exact=True, digits=page.digits, **page.state(one))
            except Undefined:
                raise Undefined("with `epsilon` 0, a slope that has always been 0 gives 0/0") from None
        return tuple((one, state[one]) for one, _ in memory), rules[-1].name

    start = (*((one, vector([0] * size)) for one in kept), (COUNTED, 0))
    stated = tuple((rule.name, rule.formula) for rule in _rules(name, lambda one: one, lambda one: 1 - one))
    mistakes = tuple(dict.fromkeys(mistake for rule in rules for mistake in rule.wrong))
    return Optimiser(lambda _: start, update, name, stated, constants, mistakes)


def _newton(rows: tuple[tuple[Expr, ...], ...]) -> Optimiser:
    is_matrix = len(rows) > 1
    diagonal = grid(len(rows), len(rows), lambda i, j: rows[i][j] if i == j else as_expr(0))
    hessian, unmixed = (Matrix(rows), {_UNMIXED: diagonal}) if is_matrix else (rows[0][0], {})

    def update(memory: Memory, gradient: Expr, page: Page) -> LinesTo[tuple[Memory, Expr]]:
        def line(name: Name, formula: Expr, **options: Any) -> Line:
            return Line(name, formula, exact=True, digits=page.digits, **options, **page.state(name))

        yield Line(SLOPE, gradient, exact=True, numbered=False, digits=page.digits)
        yield line(HESSIAN, hessian, wrong=unmixed)
        try:
            if is_matrix:
                yield line(INVERSE, HESSIAN**-1)
            formula, wrong = (
                INVERSE * SLOPE if is_matrix else SLOPE / HESSIAN,
                {_NOT_INVERTED: HESSIAN * SLOPE},
            )
            yield line(DIRECTION, formula, wrong=wrong, accept=lambda value: vector(entries_of(value)))
        except Undefined:
            cause = "the Hessian is singular" if is_matrix else "the second derivative is 0"
            raise Undefined(f"{cause} there, so Newton's method has no step") from None
        return memory, DIRECTION

    rule = (DIRECTION, HESSIAN**-1 * SLOPE if is_matrix else SLOPE / HESSIAN)
    return Optimiser(lambda _: (), update, "newton", (rule,), (), (_NOT_INVERTED, *unmixed))


def optimised(descent: Descent, given: Choice, hessian: Callable[[], tuple[tuple[Expr, ...], ...]] = tuple) -> Descent:
    """Returns a plain descent with the optimiser that the keys choose."""
    if not (name := given.optimizer):
        return descent
    if name == "newton":
        optimiser = _newton(hessian())
    else:
        constants = tuple((Name(one), getattr(given, one)) for one in _USES[name])
        optimiser = _first_order(name, constants, len(descent.start))
    unseen = (IN_TURN, FACTOR_LOST, FACTOR_ADDED, MEAN_LOST) if name in ADAPTIVE else (IN_TURN,)
    mistakes = (*(mistake for mistake in descent.mistakes if mistake not in unseen), *optimiser.mistakes)
    return replace(descent, optimiser=optimiser, mistakes=mistakes)
