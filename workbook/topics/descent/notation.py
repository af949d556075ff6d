"""What a descent's page calls the point, the rate and the gradients, and which steps it shows and asks for."""

from collections.abc import Collection, Mapping
from functools import lru_cache

from workbook.errors import InputError
from workbook.exercise.answer_types import AnswerType
from workbook.exercise.letters import free_name
from workbook.exercise.settings import Settings
from workbook.frozen import Frozen
from workbook.maths.expr import Name
from workbook.topics.descent import optimisers
from workbook.topics.descent.step import COUNTED

MOST_ASKED, FIRST_SHOWN, LAST_SHOWN = 100, 3, 2
_MOST_SHOWN = 12
_RATE_LETTERS = ("eta", "alpha", "gamma", "rho")


def shown_steps(count: int) -> list[int]:
    """Returns the numbers of the steps that are written out."""
    return list(range(1, count + 1)) if count <= _MOST_SHOWN else _ends(count)


def asked_steps(count: int) -> list[int]:
    """Returns the numbers of the steps that have a blank. Nobody fills one in for each step of a very long run."""
    return list(range(1, count + 1)) if count <= MOST_ASKED else _ends(count)


def _ends(count: int) -> list[int]:
    return [*range(1, FIRST_SHOWN + 1), *range(count - LAST_SHOWN + 1, count + 1)]


def rate_name(settings: Settings, taken: Collection[Name]) -> Name:
    wanted = settings.rate_symbol
    if wanted and wanted == settings.weight_symbol:
        raise InputError("`rate_symbol` and `weight_symbol` are the same letter. Change one of them.")
    return free_name(wanted, _RATE_LETTERS, taken)


class Notation(Frozen):
    """`symbol` names the moving point, whose entries are `coordinates`. `function` is what is minimised.

    A `gradient` is numbered by its sample or, for a plain function, by its point. `line_type` is the answer type
    of a line in which a slip is hidden. `reserved` are the other letters of the page.
    """

    symbol: Name
    coordinates: tuple[Name, ...]
    rate: Name
    function: Name
    gradient: Name
    by_sample: bool = False
    line_type: AnswerType | None = None
    reserved: tuple[Name, ...] = ()

    def point(self, number: int) -> Name:
        return self.in_step(self.symbol, number)

    def in_step(self, letter: Name, number: int) -> Name:
        """Returns w₃, or w⁽³⁾ where a subscript would be taken for that of a coordinate, a weight or a sample."""
        plain = len(self.coordinates) == 1 and self.symbol.sub is None and not self.by_sample
        return letter.at(number) if plain else letter.numbered(number)

    def entries(self, number: int) -> list[Name]:
        if len(self.coordinates) == 1:
            return [self.point(number)]
        # The step's number would take the place of a coordinate's own upper index.
        is_taken = any(name.upper for name in self.coordinates)
        names = map(self.symbol.at, range(1, len(self.coordinates) + 1)) if is_taken else self.coordinates
        return [name.numbered(number) for name in names]

    @property
    def letters(self) -> Mapping[Name, Name]:
        """What the page calls each of an optimiser's quantities."""
        return _letters((*self.coordinates, *self.reserved, self.symbol, self.rate, self.function, self.gradient))

    def combined(self, averaged: bool) -> Name:
        return Name(self.gradient.text, accent="bar") if averaged else self.gradient


@lru_cache(maxsize=32)
def _letters(taken: tuple[Name, ...]) -> Mapping[Name, Name]:
    free: list[Name] = []
    for choices in ("vu", "sr", "dq", "H", "tk", ("beta", "mu"), ("epsilon", "delta")):
        free.append(free_name(None, choices, [*taken, *free]))
    v, s, d, hessian, t, beta, epsilon = free
    return {
        optimisers.VELOCITY: v,
        optimisers.SQUARES: s,
        optimisers.FAIR_VELOCITY: Name(v.text, accent="hat"),
        optimisers.FAIR_SQUARES: Name(s.text, accent="hat"),
        optimisers.DIRECTION: d,
        optimisers.HESSIAN: hessian,
        COUNTED: t,
        optimisers.BETA1: beta.at(1),
        optimisers.BETA2: beta.at(2),
        optimisers.EPSILON: epsilon,
    }
