"""Gradient descent on a function of one or several variables."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from itertools import islice, pairwise
from random import Random

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.answer_types import VectorAnswer, names_of, type_of
from workbook.exercise.conventions import state_angles, state_meanings
from workbook.exercise.keys import DRAWN, fill, is_drawn, key
from workbook.exercise.kind import Kind
from workbook.exercise.letters import free_name
from workbook.exercise.lines import Lines
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, listing
from workbook.exercise.variables import require_one_each, usual_variables, variables_key
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.frozen import replace
from workbook.maths.domain import sorted_variables
from workbook.maths.expr import Derivative, Expr, Gradient, Matrix, Name, point, size_of
from workbook.maths.failures import Undecidable, Undefined
from workbook.maths.matrix_arithmetic import dot
from workbook.maths.notation.formula import refuse_transposes
from workbook.maths.notation.plain import to_plain
from workbook.maths.polynomials import combination
from workbook.maths.rounding import round_to
from workbook.maths.scope import Near
from workbook.maths.values import Exact, as_fraction
from workbook.topics.calculus.derivative_rules import needs_only_the_table, require_rules
from workbook.topics.calculus.derivative_steps import DerivativeSteps
from workbook.topics.calculus.differentiation import differentiate
from workbook.topics.descent import optimisers
from workbook.topics.descent.calculation import descend, last_steps
from workbook.topics.descent.conventions import mistaken_conventions
from workbook.topics.descent.divergence import gradient_grows
from workbook.topics.descent.draws import draw_rate, hides_a_mistake, round_numbers_below, shows_each_step
from workbook.topics.descent.figures import descent_figure, paths_figure
from workbook.topics.descent.notation import Notation, rate_name
from workbook.topics.descent.remarks import add_remarks
from workbook.topics.descent.step import FACTOR_LOST, IN_TURN, Descent, Vector
from workbook.topics.descent.surface import Surface, surface
from workbook.topics.descent.walk import Ending, Walk, outside_domain, require_affordable, walk
from workbook.topics.descent.write_up import WorkedStep, WriteUp

_DRAWN_STEPS = 3
_STEPS_TRIED = 12
_STEPS_AHEAD = 40
_LET_THROUGH, _IN_TENTHS = 0.02, 0.25
# The symbols of a function times its variables.
_LARGEST_WORKED = 100
_UNITS = tuple(map(Fraction, ("1", "0.1", "20", "0.001", "1000")))
_NONZERO = (-5, -4, -3, -2, -1, 1, 2, 3, 4, 5)


@dataclass(frozen=True, kw_only=True)
class Keys:
    f: Expr = key(readers.formula, "The function to minimise.")
    variables: tuple[Name, ...] | None = variables_key()
    start: tuple[Fraction, ...] = key(
        readers.list_of(readers.number, limits.VARIABLES), "The starting point: a number for each variable."
    )
    rate: Fraction = key(readers.positive, "The learning rate. For newton it is 1 by default.")
    steps: int = key(readers.whole(1, limits.STEPS), "How many steps to take.")
    optimizer: str | None = optimisers.optimizer_key("newton")
    beta1: Fraction | None = optimisers.constant_key("beta1")
    beta2: Fraction | None = optimisers.constant_key("beta2")
    epsilon: Fraction | None = optimisers.constant_key("epsilon")


def settle(asked: Keys) -> Keys:
    if not is_drawn(asked.f):
        refuse_transposes(asked.f, asked.variables or ())
    variables = asked.variables
    if not is_drawn(asked.f):
        used = tuple(sorted_variables(asked.f))
        if not used:
            raise InputError("`f` has no variable, so there is nothing to descend. Give a function such as x^2.")
        variables = variables or used
        if missing := [name for name in used if name not in variables]:
            raise InputError(f"`f` uses {to_plain(missing[0])}, which is not in `variables`. Add it there.")
        if len(variables) > limits.VARIABLES:
            raise InputError(f"`f` has {len(variables)} variables, and the most is {limits.VARIABLES}.")
    if variables and not is_drawn(asked.start):
        require_one_each("start", asked.start, variables)
    if variables and not is_drawn(asked.steps):
        require_affordable(asked.steps, len(variables))
    size = len(variables or (() if is_drawn(asked.start) else asked.start))
    if asked.optimizer == "newton" and size > limits.NEWTON_VARIABLES:
        raise InputError(f"there are {size} variables, and the most for newton is {limits.NEWTON_VARIABLES}.")
    return optimisers.settle_optimiser(replace(asked, variables=variables))


def draw(asked: Keys, random: Random) -> Keys | None:
    variables = asked.variables or usual_variables(2 if is_drawn(asked.start) else len(asked.start))
    if asked.optimizer:
        return _draw_for_optimiser(replace(asked, variables=variables), variables, random)
    keys = replace(fill(asked, steps=_DRAWN_STEPS), variables=variables)
    if is_drawn(asked.f):
        return _draw_bowl(keys, variables, random)
    if not is_drawn(asked.start) and not is_drawn(asked.rate):
        return keys
    shape = surface(asked.f, variables)
    if is_drawn(asked.start):
        keys = replace(keys, start=_draw_start(shape, random))
    for rate in [asked.rate] if not is_drawn(asked.rate) else islice(round_numbers_below(1), random.randrange(3), 30):
        moves, goes_downhill = _tried(asked.f, variables, rate, keys.start, min(keys.steps, _STEPS_TRIED))
        if not moves:
            return None if is_drawn(asked.start) else fill(keys, rate=rate)
        # On a quadratic the given rate decides whether the run diverges, wherever it starts.
        if goes_downhill or (shape.is_quadratic and not is_drawn(asked.rate)):
            keys = fill(keys, rate=rate)
            # Some functions hide a mistake from every start, so now and then one is let through.
            hides = is_drawn(asked.start) and hides_a_mistake(_descent(keys))
            return None if hides and random.random() > _LET_THROUGH else keys
    return None


def _draw_for_optimiser(asked: Keys, variables: tuple[Name, ...], random: Random) -> Keys | None:
    """Momentum takes what suits plain descent. The others' rates do not depend on the function's scale."""
    keys: Keys | None = fill(asked, steps=2 if asked.optimizer in ("adam", "newton") else _DRAWN_STEPS)
    assert keys
    if asked.optimizer in ("momentum", "nesterov"):
        keys = draw(replace(keys, optimizer=None), random)
    elif not is_drawn(asked.f):
        keys = fill(keys, start=_draw_start(surface(asked.f, variables), random))
    elif asked.optimizer == "newton":
        start = tuple(Fraction(random.choice((-2, -1, 1, 2))) for _ in variables)
        keys = fill(keys, f=_draw_quartic(variables, random), start=start)
    else:
        keys = _draw_bowl(replace(keys, rate=DRAWN), variables, random)
    if not keys:
        return None
    rate = keys.rate if asked.optimizer in ("momentum", "nesterov") else optimisers.adaptive_rate(asked, random)
    keys = replace(keys, optimizer=asked.optimizer, rate=rate)
    if not is_drawn(asked.f) and not is_drawn(asked.start):
        return keys
    trial = walk(descent := _descent(keys), descent.batches[:_STEPS_TRIED])
    if trial.ending is not Ending.FINISHED or not all(trial.steps[0].gradient):
        return keys if trial.ending is Ending.FINISHED and random.random() < _LET_THROUGH else None
    # Newton's method reaches the minimum of a quadratic at once, and momentum may overshoot later on.
    opening = replace(trial, steps=trial.steps[:1])
    return keys if _goes_downhill(surface(keys.f, variables), opening) or random.random() < _LET_THROUGH else None


def _draw_quartic(variables: tuple[Name, ...], random: Random) -> Expr:
    """Draws a convex function that is not a quadratic, so that the Hessian changes from step to step."""
    first, *others = variables
    crossed = [first * x for x in others[:1]]
    sizes = [random.randint(1, 2), *(random.randint(2, 5) for _ in variables)]
    sizes += [random.choice((-3, -2, -1, 1, 2, 3)) for _ in crossed]
    sizes += [random.choice((-1, 1)) * random.randint(1, 9), random.randint(1, 9)]
    return combination(sizes, [first**4, *(x**2 for x in variables), *crossed, first, None])


@lru_cache(maxsize=4096)
def _tried(f: Expr, variables: tuple[Name, ...], rate: Exact, start: Vector, steps: int) -> tuple[bool, bool]:
    """Whether a run moves at all, and whether it goes downhill. Draws try the same few starts many times."""
    shape = surface(f, variables)
    trial = _trial(shape, rate, start, steps)
    moves = bool(trial.steps) and any(trial.steps[0].gradient)
    return moves, moves and _goes_downhill(shape, trial)


def _trial(shape: Surface, rate: Exact, start: Vector, steps: int) -> Walk:
    return walk(descent := shape.descent(rate, start, steps), descent.batches)


def _draw_start(shape: Surface, random: Random) -> tuple[Fraction, ...]:
    """Draws small whole numbers where the domain has any, and now and then tenths, which widen the pool."""
    centres = [
        round_to(near.centre, 3) if isinstance(near := shape.domain.get(x), Near) else 0 for x in shape.variables
    ]

    def fits(unit: Fraction) -> bool:
        starts = (tuple(centre + count * unit for centre in centres) for count in _NONZERO)
        return any(_trial(shape, 0, start, 1).steps for start in starts)

    unit = next(filter(fits, _UNITS), _UNITS[0])
    if random.random() < _IN_TENTHS:
        return tuple(centre + random.choice((-1, 1)) * random.randint(1, 49) * unit / 10 for centre in centres)
    return tuple(centre + random.choice(_NONZERO) * unit for centre in centres)


def _draw_bowl(keys: Keys, variables: tuple[Name, ...], random: Random) -> Keys | None:
    """Draws a sum of ax² + bx, whose lowest point has whole coordinates."""
    unit = 1 if is_drawn(keys.rate) or keys.rate < Fraction(1, 2) else next(round_numbers_below(1 / (2 * keys.rate)))
    squares = [unit * random.randint(1, 4) for _ in variables]
    lowest = [random.choice(_NONZERO) for _ in variables]
    start = tuple(Fraction(random.choice(_NONZERO)) for _ in variables)
    keys = fill(keys, start=start, rate=draw_rate(random, 2 * max(squares)))
    if any(a * keys.rate >= 1 or 2 * a * keys.rate == 1 for a in squares):
        return None
    if any(first == last for first, last in zip(keys.start, lowest, strict=True)):
        return None
    sizes = [*squares, *(-2 * a * centre for a, centre in zip(squares, lowest, strict=True)), random.randint(1, 20)]
    return fill(keys, f=combination(sizes, [*(x**2 for x in variables), *variables, None]))


def _goes_downhill(shape: Surface, trial: Walk) -> bool:
    if trial.ending is not Ending.FINISHED or not all(any(step.gradient) for step in trial.steps):
        return False
    points = [trial.steps[0].before.point, *(step.after.point for step in trial.steps)]
    try:
        heights = [as_fraction(shape.height(place)) for place in points]
    except Undecidable:
        return False
    return all(after < before for before, after in pairwise(heights))


def prefers(asked: Keys, given: Keys, decimals: int) -> bool:
    """Each step shows in the answers, a quadratic has a whole start, and on other functions no step overshoots."""
    assert given.variables
    if decimals < Settings().decimals and not shows_each_step(_descent(given), decimals):
        return False
    if is_drawn(asked.f) or given.optimizer:
        return True
    if (shape := surface(given.f, given.variables)).is_quadratic:
        return not is_drawn(asked.start) or all(entry.denominator == 1 for entry in given.start)
    trial = _trial(shape, given.rate, given.start, _DRAWN_STEPS + 1)
    return all(dot(first.gradient, second.gradient) > 0 for first, second in pairwise(trial.steps))


def calculate(given: Keys, settings: Settings) -> Lines:
    return descend(_descent(given), _notation(given, settings), settings)


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    notation = _notation(given, working.settings)
    variables, f = notation.coordinates, notation.function
    shape, page = surface(given.f, variables), WriteUp(_descent(given), notation, working, lines)
    _require_defined_at_the_end(shape, page.walk)

    for name, meaning in shape.domain.items():
        working.mean(name, meaning)
    function = working.define_function(f, variables, given.f)
    working.question.say("optimisers.question" if given.optimizer else "question", function=function, count=given.steps)
    page.start()
    page.state_optimiser(notation.gradient)
    state_meanings(working, [given.f])
    state_angles(working, [given.f])
    page.ask()

    def slope_at(*place: Expr) -> Expr:
        return f(*place, primes=1) if len(variables) == 1 else Gradient(f(*place))

    def write_gradient(step: WorkedStep) -> None:
        line, slope = lines.chain(step.gradient), slope_at(notation.point(step.number - 1))
        working.steps.heading("step", step=step.number)
        working.steps.show(replace(line, links=(Link("=", slope), *line.links)))

    taken = frozenset([*variables, notation.symbol, notation.rate, f, notation.gradient])
    _write_gradient(working, shape, f, slope_at(*variables), taken)
    if given.optimizer == "newton":
        _write_hessian(working, shape)
    page.explain_rule("rule", slope_at(notation.symbol))
    page.write_steps(write_gradient, VectorAnswer(variables=names_of(variables)))
    page.tables([working.phrase("gradient-column")], lambda _: (), known=1)
    add_remarks(page, lambda: _diverges(shape, page))
    if given.optimizer:
        working.title = working.phrase(f"optimisers.{given.optimizer}")
        working.figure(working.remarks, lambda: paths_figure(shape, f, page.descent, page.walk))
    else:
        working.figure(working.remarks, lambda: descent_figure(shape, f, page.walk))


@lru_cache(maxsize=32)
def _descent(given: Keys) -> Descent:
    assert given.variables
    shape = surface(given.f, given.variables)
    return optimisers.optimised(shape.descent(given.rate, given.start, given.steps), given, shape.hessian)


@lru_cache(maxsize=32)
def _notation(given: Keys, settings: Settings) -> Notation:
    variables = given.variables
    assert variables
    symbol = _point_name(variables, settings.weight_symbol)
    rate = rate_name(settings, [*variables, symbol])
    f = free_name(None, "fJ", [*variables, symbol, rate])
    g = free_name(None, "g", [*variables, symbol, rate, f])
    line_type = type_of(given.start if len(variables) > 1 else given.start[0], variables, given.f)
    return Notation(symbol, variables, rate, f, g, line_type=line_type)


def _point_name(variables: tuple[Name, ...], wanted: Name | None) -> Name:
    """Returns the one variable, θ for (θ₁, θ₂), or else a letter of the point's own."""
    if any(name.upper for name in variables):
        return free_name(wanted, "wp", variables)
    if len(variables) == 1:
        return variables[0]
    if len({name.text for name in variables}) == 1 and all(name.sub for name in variables):
        return Name(variables[0].text)
    return free_name(wanted, "wp", variables)


def _write_gradient(working: Working, shape: Surface, f: Name, gradient: Expr, taken: frozenset[Name]) -> None:
    """States the gradient. Where that takes more than the table, the rules are shown first."""
    is_several = len(shape.variables) > 1
    leads: list[Expr] = [Derivative(f, x, partial=True) for x in shape.variables] if is_several else [gradient]
    is_worked = _is_worth_working(shape)
    if is_worked:
        steps = DerivativeSteps(working, taken, is_partial=is_several)
        for x, lead, worked in zip(shape.variables, leads, differentiate(shape.f, shape.variables), strict=True):
            if is_several:
                working.steps.heading("gradient.holding", x=x, others=listing(y for y in shape.variables if y != x))
            steps.show(lead, worked)
    if is_several:
        working.steps.say("gradient")
        working.steps.show(working.claim(gradient, point(leads), point(shape.partials)))
    elif not is_worked or worked.result != shape.partials[0]:
        working.steps.say("derivative", derivative=working.claim(gradient, shape.partials[0]))


def _write_hessian(working: Working, shape: Surface) -> None:
    rows, is_several = shape.hessian(), len(shape.variables) > 1
    leads = tuple(tuple(Derivative(slope, x, partial=is_several) for x in shape.variables) for slope in shape.partials)
    working.steps.say("optimisers.hessian", count=len(rows))
    working.steps.show(working.claim(*(Matrix(one) if is_several else one[0][0] for one in (leads, rows))))


def _is_worth_working(shape: Surface) -> bool:
    """Whether a partial needs the product, quotient or chain rule, and is neither linear nor too long to work."""
    if shape.is_quadratic or len(shape.variables) * size_of(shape.f) > _LARGEST_WORKED:
        return False
    try:
        require_rules(shape.f, shape.variables)
    except InputError:
        return False
    return not all(needs_only_the_table(shape.f, x) for x in shape.variables)


def _require_defined_at_the_end(shape: Surface, run: Walk) -> None:
    end = run.steps[-1].after.point
    try:
        shape.height(end)
    except Undecidable as error:
        if isinstance(error, Undefined):
            raise outside_domain(len(run.steps), end, str(error)) from None


def _diverges(shape: Surface, page: WriteUp) -> bool:
    if shape.is_quadratic:
        return gradient_grows(page.descent, page.walk, page.working.settings.carried_places)
    last, places = page.walk.steps[-1], page.working.settings.carried_places
    return walk(page.descent, [last.batch] * _STEPS_AHEAD, start=last.after, places=places).ending is Ending.OVERFLOW


KIND = Kind(
    name="descent",
    summary="Gradient descent on a function of one or several variables, plain or with an optimiser.",
    example='f = "theta_1^2 + theta_2^2"\nstart = [1, 3]\nrate = 0.1\nsteps = 2',
    keys=Keys,
    settle=settle,
    draw=draw,
    prefers=prefers,
    calculate=calculate,
    write=write,
    shortcut=lambda given, settings, part: last_steps(_descent(given), _notation(given, settings), settings, part),
    mistakes=(GRADIENT_ADDED, FACTOR_LOST, IN_TURN, *optimisers.MISTAKES, *optimisers.NEWTON_MISTAKES),
    caution=optimisers.unused_constant,
    conventions=lambda given, settings: mistaken_conventions(_descent(given), settings.carried_places),
    start_rows=lambda given: {"path": given.start},
    carries=True,
)
