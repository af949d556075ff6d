"""The keys of a fully connected network with one sample, and whether they fit together."""

from dataclasses import dataclass
from fractions import Fraction

from workbook import limits
from workbook.errors import InputError
from workbook.exercise import readers
from workbook.exercise.grids import Rows
from workbook.exercise.keys import is_drawn, key

CROSS_ENTROPY = "cross-entropy"
_UNITS, _LAYERS = limits.NETWORK_UNITS, limits.NETWORK_LAYERS
_read_vector = readers.list_of(readers.number, _UNITS)
_read_activation = readers.one_of("identity", "sigmoid", "tanh", "relu", "softmax")


@dataclass(frozen=True, kw_only=True)
class Keys:
    x: tuple[Fraction, ...] = key(_read_vector, "The input.")
    target: tuple[Fraction, ...] = key(_read_vector, "What the output should be.")
    weights: tuple[Rows, ...] = key(
        readers.list_of(readers.rows(_UNITS, _UNITS), _LAYERS), "A matrix for each layer, with a row for each unit."
    )
    biases: Rows = key(readers.list_of(_read_vector, _LAYERS), "A list for each layer.")
    activations: tuple[str, ...] = key(
        readers.list_of(_read_activation, _LAYERS), "One for each layer, else ReLU and then what suits the loss."
    )
    loss: str = key(readers.one_of("half-sum", CROSS_ENTROPY), "Half the sum of squares, or cross-entropy.", "half-sum")
    rate: Fraction = key(readers.positive, "The learning rate.")
    units: tuple[int, ...] | None = key(
        readers.list_of(readers.whole(1, _UNITS), _LAYERS + 1, 2),
        "How many inputs, and then how many units in each layer, else 2, 2 and 1.",
        None,
        steers=True,
    )


def sizes_of(keys: Keys) -> list[int]:
    """Returns the number of inputs and of each layer's units, and refuses keys that disagree on them."""
    lists = {"weights": keys.weights, "biases": keys.biases, "activations": keys.activations}
    depths = [(len(value), f"`{name}`") for name, value in lists.items() if not is_drawn(value)]
    depth = _agreed("layers", depths + ([(len(keys.units) - 1, "`units`")] if keys.units else []), 2)
    claims: list[list[tuple[int, str]]] = [[] for _ in range(depth + 1)]
    for place, name, value in ((0, "`x`", keys.x), (depth, "`target`", keys.target)):
        claims[place] += [] if is_drawn(value) else [(len(value), name)]
    for layer, rows in enumerate(() if is_drawn(keys.weights) else keys.weights, 1):
        claims[layer - 1].append((len(rows[0]), f"the columns of matrix {layer} of `weights`"))
        claims[layer].append((len(rows), f"the rows of matrix {layer} of `weights`"))
    for layer, biases in enumerate(() if is_drawn(keys.biases) else keys.biases, 1):
        claims[layer].append((len(biases), f"list {layer} of `biases`"))
    for layer, count in enumerate(keys.units or ()):
        claims[layer].append((count, "`units`"))
    usual = [2] * depth + [2 if not is_drawn(keys.activations) and keys.activations[-1] == "softmax" else 1]
    return [_agreed(f"units in layer {n}" if n else "inputs", claims[n], usual[n]) for n in range(depth + 1)]


def _agreed(what: str, claims: list[tuple[int, str]], usual: int) -> int:
    for count, source in claims:
        if count != claims[0][0]:
            first = "{} by {}".format(*claims[0])
            raise InputError(f"the shapes do not fit: the number of {what} is {first}, but {count} by {source}.")
    return claims[0][0] if claims else usual


def settle(asked: Keys) -> Keys:
    sizes, activations = sizes_of(asked), () if is_drawn(asked.activations) else asked.activations
    if ("softmax", 1) in zip(activations, sizes[1:], strict=False):
        raise InputError("a softmax of one unit is always 1. Use sigmoid, or give the layer more units.")
    if asked.loss != CROSS_ENTROPY:
        return asked
    if activations and activations[-1] not in ("sigmoid", "softmax"):
        raise InputError("cross-entropy needs probabilities, so the last of `activations` must be sigmoid or softmax.")
    if not is_drawn(asked.target):
        if not all(0 <= y <= 1 for y in asked.target):
            raise InputError("cross-entropy needs each entry of `target` to be from 0 to 1.")
        if activations[-1:] == ("softmax",) and sum(asked.target) != 1:
            raise InputError("cross-entropy after softmax needs a `target` that adds up to 1, such as [0, 1].")
    return asked
