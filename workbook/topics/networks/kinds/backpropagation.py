"""Takes one sample forward through a network and its error back, and then one step of gradient descent."""

from workbook.exercise.kind import Kind
from workbook.exercise.lines import Line, part_name
from workbook.exercise.steps import Link, listing
from workbook.exercise.worked_lines import WorkedLines
from workbook.exercise.working import Working
from workbook.maths.expr import Name, call
from workbook.maths.failures import Undecidable
from workbook.maths.values import as_fraction
from workbook.topics.networks.draws import draw
from workbook.topics.networks.network import CROSS_ENTROPY, Keys, settle
from workbook.topics.networks.passes import DELTA, ETA, MISTAKES, A, B, L, W, X, Y, Z, calculate, new, slope_of
from workbook.topics.networks.picture import network_figure

_LAYER = Name("l")
_STAGES = {"sum": "forward", "error": "backward", "cancelled": "backward", "new-weights": "update"}


def write(given: Keys, working: Working, lines: WorkedLines) -> None:
    _ask(given, working, lines)
    _work(given, working, lines)


def _ask(given: Keys, working: Working, lines: WorkedLines) -> None:
    question, depth = working.question, len(given.weights)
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
    question.say("sample", x=X, y=Y)
    question.show(stated[X], stated[Y])
    question.table(
        [working.phrase(name) for name in ("layer", "weights", "biases")],
        ([n, stated[W.numbered(n)], stated[B.numbered(n)]] for n in range(1, depth + 1)),
    )
    working.figure(question, lambda: network_figure(given))
    question.say("step", rate=stated[ETA], W=new(w), b=new(b))
    question.say("question", output=A.numbered(depth), L=L)
    if any(lines.quantity(one).rounded for one in lines.results):
        question.say("rounding.carried", names=working.phrase("carried"), count=working.settings.decimals)
    else:
        lines.ask_rounding()


def _work(given: Keys, working: Working, lines: WorkedLines) -> None:
    steps, stage, z, b = working.steps, "", Z.numbered(_LAYER), B.numbered(_LAYER)
    for result in lines.results:
        if not isinstance(line := result.line, Line) or not line.about:
            continue
        what, n = line.about.key.partition(".about-")[2], line.about.arguments["layer"]
        assert isinstance(n, int)
        if (opens := _STAGES.get(what, stage) if line.numbered else "again") != stage:
            if opens == "update":
                working.figure(steps, lambda: network_figure(given, lines))
            steps.heading(stage := opens)
            steps.say(f"{stage}-how", delta=DELTA.numbered(_LAYER), by_z=slope_of(L, z), by_b=slope_of(L, b))
            steps.close()
        if stage in ("forward", "backward"):
            a, z_n = A.numbered(n), Z.numbered(n)
            pairs = {"La": (L, a), "az": (a, z_n), "Lz": (L, z_n), "LW": (L, W.numbered(n))}
            factors = {name: slope_of(*pair) for name, pair in pairs.items()}
            if line.name.text == DELTA.text and what in ("error", "upstream"):
                steps.say("slope-identity", layer=n, **factors)
            steps.say(what if stage == "backward" else f"find-{what}", layer=n, later=n + 1, **factors)
        if line.prompt and (part := part_name(line)):
            lines.state(part, working.phrase("answer", gradient=line.prompt, value=lines.stated(result)))
        steps.show(lines.chain(result, in_stages=stage == "forward"))
    before, after = as_fraction(lines[L].value), as_fraction(lines[new(L)].value)
    change = "same" if abs(after - before) <= before / 10**30 else "fell" if after < before else "rose"
    losses = {"before": lines.stated(lines[L]), "after": lines.stated(lines[new(L)])}
    if change != "same":
        losses["comparison"] = working.claim(new(L), Link("<" if change == "fell" else ">", L))
    steps.say(change, **losses)


def _no_value(given: Keys, error: Undecidable) -> str:
    is_certain = given.loss == CROSS_ENTROPY and str(error).startswith("ln")
    cause = "a probability rounds to 0 or 1, so the cross-entropy has no value" if is_certain else error
    return f"the network cannot be worked: {cause}. Give smaller `x`, `weights` or `rate`."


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
    no_value=_no_value,
)
