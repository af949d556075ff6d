"""A network's forward pass, backward pass and step, as lines. Vectors are columns, and a lone unit's is a number."""

from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any

from workbook import limits
from workbook.exercise.grids import grid
from workbook.exercise.lines import Given, Line, Lines, LinesTo
from workbook.exercise.mistakes import GRADIENT_ADDED
from workbook.exercise.settings import Settings
from workbook.exercise.steps import Phrase, phrase
from workbook.frozen import replace
from workbook.maths.expr import Derivative, Expr, Name, Neg, by_entry, call, total, transpose
from workbook.maths.failures import Undecidable
from workbook.maths.values import Value, as_fraction, bare, column, entries_of, matrix
from workbook.topics.networks.network import CROSS_ENTROPY, Keys, sizes_of

X, Y, W, B, Z, A, L, G, DELTA, ETA = map(Name, ("x", "y", "W", "b", "z", "a", "L", "G", "delta", "eta"))
# ∂L/∂a and ∂a/∂z, the two factors of δ.
UPSTREAM, SLOPE = Name("g"), Name("s")
_NO_BIAS, _NO_HALF, _REVERSED, _NO_SLOPE, _UNTRANSPOSED, _UPHILL = MISTAKES = (
    "unit-bias-forgotten",
    "loss-half-forgotten",
    "output-error-reversed",
    "activation-slope-forgotten",
    "weights-not-transposed",
    GRADIENT_ADDED,
)


def new(name: Name) -> Name:
    return replace(name, accent="tilde")


def slope_of(top: Name, bottom: Name) -> Expr:
    return Derivative(top, bottom, partial=True)


def calculate(given: Keys, settings: Settings) -> Lines:
    sizes = sizes_of(given)
    yield Given(X, bare(column(given.x)))
    yield Given(Y, bare(column(given.target)))
    yield Given(ETA, given.rate)
    for n, (weights, biases) in enumerate(zip(given.weights, given.biases, strict=True), 1):
        yield Given(W.numbered(n), bare(matrix(weights)))
        yield Given(B.numbered(n), bare(column(biases)))
    yield from _forward(given, sizes, is_again=False)
    for n in range(len(given.weights), 0, -1):
        yield from _backward(given, sizes, n)
    for n in range(1, len(sizes)):
        for letter, gradient, answer in ((W, G, "new_weights"), (B, DELTA, "new_biases")):
            old, step = letter.numbered(n), ETA * gradient.numbered(n)
            line = _line(new(old), old - step, _said(answer, n), wrong={_UPHILL: old + step}, answer=(answer, n - 1))
            yield replace(line, listed=letter == B)
    yield from _forward(given, sizes, is_again=True)


def _forward(given: Keys, sizes: list[int], *, is_again: bool) -> LinesTo[None]:
    named: Callable[[Name], Name] = new if is_again else lambda name: name
    a, line = X, partial(_line, numbered=not is_again)
    for n, activation in enumerate(given.activations, 1):
        weighted = named(W.numbered(n)) * a
        z, a, b = (named(letter.numbered(n)) for letter in (Z, A, B))
        is_output = n == len(given.activations) and not is_again
        last = line(a if activation == "identity" else z, weighted + b, _said("sum", n), wrong={_NO_BIAS: weighted})
        if activation != "identity":
            yield replace(last, accept=partial(_unsaturated, activation, n))
            last = line(a, call(activation, z), _said("activation", n))
        yield replace(last, answer="output", listed=True) if is_output else last
    outputs = list(zip(_entries(a, sizes[-1]), _entries(Y, sizes[-1]), given.target, strict=True))
    wrong = {}
    if given.loss == CROSS_ENTROPY:
        loss: Expr = Neg(total([term for one in outputs for term in _log_terms(*one, given.activations[-1])]))
    else:
        wrong[_NO_HALF] = total([(a - y) ** 2 for a, y, _ in outputs])
        loss = wrong[_NO_HALF] / 2
    yield line(
        named(L), loss, _said("loss", 0), wrong=wrong, answer="new_loss" if is_again else "loss", asked=not is_again
    )


def _log_terms(a: Name, y: Name, target: Fraction, activation: str) -> list[Expr]:
    """Leaves out the terms that a target of 0 or 1 removes."""
    terms = [(target, y, call("ln", a)), (0 if activation == "softmax" else 1 - target, 1 - y, call("ln", 1 - a))]
    return [log if share == 1 else factor * log for share, factor, log in terms if share]


def _backward(given: Keys, sizes: list[int], n: int) -> LinesTo[None]:
    activation, count, is_last = given.activations[n - 1], sizes[n], n == len(sizes) - 1
    a, g, s, delta = (letter.numbered(n) for letter in (A, UPSTREAM, SLOPE, DELTA))
    if is_last:
        say = "cancelled" if given.loss == CROSS_ENTROPY else "error"
        line = _line(g, a - Y, _said(say, n), wrong={_REVERSED: Y - a})
    else:
        weights, later = W.numbered(n + 1), DELTA.numbered(n + 1)
        wrong = {_UNTRANSPOSED: weights * later} if count == sizes[n + 1] > 1 else {}
        turned = transpose(weights) if count * sizes[n + 1] > 1 else weights
        line = _line(g, turned * later, _said("upstream", n), wrong=wrong)
    if activation != "identity" and not (is_last and given.loss == CROSS_ENTROPY):
        yield line
        yield _line(s, _slopes(activation, _entries(a, count)), _said(f"slope-{activation}", n))
        product = s * g if activation == "softmax" or count == 1 else by_entry(g, s)
        line = _line(delta, product, _said("delta", n), wrong={_NO_SLOPE: g})
    yield replace(line, name=delta, answer=("bias_gradients", n - 1), listed=True, prompt=slope_of(L, B.numbered(n)))
    before = A.numbered(n - 1) if n > 1 else X
    gradient, prompt = delta * (transpose(before) if sizes[n - 1] > 1 else before), slope_of(L, W.numbered(n))
    yield _line(G.numbered(n), gradient, _said("gradient", n), answer=("weight_gradients", n - 1), prompt=prompt)


def _slopes(activation: str, a: list[Name]) -> Expr:
    """Returns ∂a/∂z from the outputs: a slope for each unit, or a matrix where each output depends on every sum."""
    if activation == "softmax":
        return grid(len(a), len(a), lambda i, j: a[i] * (1 - a[i]) if i == j else -(a[i] * a[j]))
    slopes = [{"sigmoid": one * (1 - one), "tanh": 1 - one**2, "relu": call("sign", one)}[activation] for one in a]
    return grid(len(a), 1, lambda i, _: slopes[i]) if len(a) > 1 else slopes[0]


def _unsaturated(activation: str, layer: int, z: Value) -> Value:
    """Refuses sums so large that 1 − a would lose its digits."""
    sums = list(map(as_fraction, entries_of(z)))
    size = max(sums) - min(sums) if activation == "softmax" else max(map(abs, sums))
    if activation != "relu" and size > limits.NETWORK_SUM:
        how = "differ by" if activation == "softmax" else "reach a size of"
        raise Undecidable(
            f"layer {layer}'s sums {how} more than {limits.NETWORK_SUM}, which saturates its {activation}"
        )
    return bare(z)


def _line(name: Name, formula: Expr, about: Phrase, **options: Any) -> Line:
    return Line(name, formula, accept=bare, about=about, **options)


def _said(what: str, layer: int) -> Phrase:
    return phrase(f"backpropagation.about-{what.replace('_', '-')}", layer=layer)


def _entries(name: Name, count: int) -> list[Name]:
    return [name.at(i + 1) for i in range(count)] if count > 1 else [name]
