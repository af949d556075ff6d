"""Takes one sample forward through a network and its error back, and then one step of gradient descent."""

from fractions import Fraction
from random import Random

from workbook.exercise.calculation import Run
from workbook.exercise.keys import fill, is_drawn
from workbook.exercise.kind import Kind
from workbook.exercise.lines import Line
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Link, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, call
from workbook.maths.failures import Undecidable
from workbook.maths.values import entries_of
from workbook.topics.networks.grids import drawn_rows
from workbook.topics.networks.network import CROSS_ENTROPY, Keys, settle, sizes_of
from workbook.topics.networks.passes import DELTA, ETA, MISTAKES, A, B, G, L, W, X, Y, Z, calculate, new, slope_of

_HALF, _LAYER = Fraction(1, 2), Name("l")


def draw(asked: Keys, random: Random) -> Keys | None:
    sizes = sizes_of(asked)
    is_one_of_many = sizes[-1] > 1 and (is_drawn(asked.target) or sum(asked.target) == 1)
    last = "identity" if asked.loss != CROSS_ENTROPY else "softmax" if is_one_of_many else "sigmoid"
    given = fill(asked, activations=("relu",) * (len(sizes) - 2) + (last,))
    is_linear = given.activations[-1] in ("identity", "relu")
    [target], hot = drawn_rows(random, range(1, 7) if is_linear else (0, 1), 1, sizes[-1]), random.randrange(sizes[-1])
    choices = (-2, -1, 1, 2, 3) if {*given.activations} <= {"identity", "relu"} else (-1, -_HALF, _HALF, 1)
    given = fill(
        given,
        x=drawn_rows(random, (-2, -1, 1, 2, 3), 1, sizes[0])[0],
        target=tuple(Fraction(i == hot) for i in range(sizes[-1])) if given.activations[-1] == "softmax" else target,
        weights=tuple(drawn_rows(random, choices, *shape) for shape in zip(sizes[1:], sizes, strict=False)),
        biases=tuple(drawn_rows(random, (-1, 0, 1), 1, count)[0] for count in sizes[1:]),
        rate=Fraction(1, random.choice((10, 20, 50, 100) if is_linear else (2, 5, 10))),
    )
    # A large network seldom meets every wish, and given numbers may rule one out.
    wishes = _wishes(given)
    return given if all(wishes) or (len(wishes) > 1 and random.random() < 0.01 and not _is_usual(asked, sizes)) else None


def _is_usual(asked: Keys, sizes: list[int]) -> bool:
    return sum(sizes) <= 7 and all(map(is_drawn, (asked.x, asked.target, asked.weights, asked.biases, asked.rate)))


def _wishes(given: Keys) -> list[bool]:
    """The step helps, every layer learns, the numbers stay small, and a ReLU layer has units on and off, none at 0."""
    try:
        values = {one.line.name: entries_of(one.value) for one in Run(calculate(given, Settings()))}
    except Undecidable:
        return [False]
    wishes = [values[new(L)][0] < values[L][0] <= 8 * len(given.target), any(values[G.numbered(1)])]
    for n, activation in enumerate(given.activations, 1):
        z = values.get(Z.numbered(n), [0])
        wishes.append(max(map(abs, z)) < 10 and all(z) and (len(z) == 1 or min(z) < 0) if activation == "relu" else max(map(abs, z)) <= 3)
    return wishes


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    question, steps, depth = working.question, working.steps, len(given.weights)
    z, a, w, b = (letter.numbered(_LAYER) for letter in (Z, A, W, B))
    rule = working.notation(z, "=", w * A.numbered(_LAYER - 1) + b)
    stated = {one.line.name: working.given(one.line.name, one.value) for one in lines.results[: 3 + 2 * depth]}
    layers = [working.phrase(f"uses-{name}", layer=n) for n, name in enumerate(given.activations, 1)]
    question.say("setting", l=_LAYER, rule=rule, a=a, first=A.numbered(0), x=X, layers=listing(layers))
    if "relu" in given.activations:
        question.say("relu")
    loss = f"loss-{given.activations[-1]}" if given.loss == CROSS_ENTROPY else "loss-half-sum"
    output, target = A.at(Name("i")), Y.at(Name("i"))
    logs = target * call("ln", output)
    terms = {"square": (output - target) ** 2, "log": -logs, "logs": -logs - (1 - target) * call("ln", 1 - output)}
    question.say(loss, L=L, a=output, y=target, **terms)
    question.say("sample", x=stated[X], y=stated[Y])
    question.table(
        [working.phrase(name) for name in ("layer", "weights", "biases")],
        ([n, stated[W.numbered(n)], stated[B.numbered(n)]] for n in range(1, depth + 1)),
    )
    question.say("step", rate=stated[ETA], W=new(w), b=new(b))
    question.say("question", output=A.numbered(depth), L=L)
    if any(one.value != one.computed for one in lines.results):
        question.say("rounding.carried", names=working.phrase("carried"), count=working.settings.decimals)
    else:
        lines.ask_rounding()

    stage = ""
    for result in lines.results[len(stated) :]:
        assert isinstance(line := result.line, Line) and line.about
        what, n = line.about.key.partition(".about-")[2], line.about.arguments["layer"]
        assert isinstance(n, int)
        if (opens := _STAGES.get(what, stage) if line.numbered else "again") != stage:
            steps.heading(stage := opens)
            steps.say(f"{stage}-how", delta=DELTA.numbered(_LAYER), by_z=slope_of(L, z), by_b=slope_of(L, b))
        if stage in ("forward", "backward"):
            a, z_n = A.numbered(n), Z.numbered(n)
            pairs = {"La": (L, a), "az": (a, z_n), "Lz": (L, z_n), "LW": (L, W.numbered(n))}
            factors = {name: slope_of(*pair) for name, pair in pairs.items()}
            steps.say(what if stage == "backward" else f"find-{what}", layer=n, later=n + 1, **factors)
            if line.name.text == DELTA.text and what in ("error", "upstream"):
                steps.say("slope-identity", **factors)
        steps.show(lines.chain(result, in_stages=stage == "forward"))
    before, after = lines[L].value, lines[new(L)].value
    change = "same" if abs(after - before) <= before / 10**30 else "fell" if after < before else "rose"
    losses = {"before": lines.stated(lines[L]), "after": lines.stated(lines[new(L)])}
    if change != "same":
        losses["comparison"] = working.claim(new(L), Link("<" if change == "fell" else ">", L))
    steps.say(change, **losses)


_STAGES = {"sum": "forward", "error": "backward", "cancelled": "backward", "new-weights": "update"}

KIND = Kind(
    name="backpropagation",
    summary="Take a sample through a small network and its error back, and update the weights once.",
    example="x = [1, 2]\ntarget = [3]\nweights = [[[1, 1], [1, -2]], [[2, -1]]]\nbiases = [[-1, 1], [1]]\n"
    'activations = ["relu", "identity"]\nrate = 0.02',
    keys=Keys,
    settle=settle,
    draw=draw,
    calculate=calculate,
    write=write,
    mistakes=MISTAKES,
    carries=True,
    no_value=lambda _, error: f"the network cannot be worked: {error}. Give smaller `x`, `weights` or `rate`.",
)
