"""Has the judge confirm every relation of a solution. In our own work, "unknown" is a failure."""

from collections import deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any

from workbook.errors import VerificationError
from workbook.exercise.steps import Chain, Role, Solution
from workbook.maths.expr import Expr, Name
from workbook.maths.judge.comparison import Judge, Verdict
from workbook.maths.notation.plain import to_plain
from workbook.maths.scope import Meaning, Scope

_PROOFS_KEPT = 8


def verify(solution: Solution) -> None:
    for chain in dict.fromkeys(solution.chains()):
        verify_sides(chain, chain.sides)


def verify_sides(chain: Chain, sides: Sequence[Expr]) -> None:
    """Judges a chain's relations between `sides`: its own, or those read back from its printed text."""
    if chain.role is Role.DEFINITION:
        return
    relations = tuple([link.relation for link in chain.links])
    if chain.role is Role.SLIP:
        _confirm(sides[:-1], relations[:-1], chain.places, chain.scope)
        _refute(sides[-2], relations[-1], sides[-1], chain)
        return
    if not sides[-1].names():
        _confirm(sides, relations, chain.places, chain.scope)
        return
    # A line of algebra recurs in every variant, and costs several trials.
    meanings, proofs = chain.scope.meanings, _proofs(tuple(sides), relations, chain.places, chain.scope.variable)
    if not any(all(meanings.get(name) == meaning for name, meaning in used.items()) for used in proofs):
        watched = _Watched(meanings)
        _confirm(sides, relations, chain.places, Scope(watched, chain.scope.variable))
        if not watched.was_listed:
            proofs.appendleft(watched.used)


@lru_cache(maxsize=2048)
def _proofs(*line: Hashable) -> deque[dict[Name, Meaning | None]]:
    """Returns what the judge looked up each time it confirmed a line. With the same answers it would do so again."""
    return deque(maxlen=_PROOFS_KEPT)


class _Watched(Mapping[Name, Meaning]):
    """Notes each name that is asked for, with None for one that has no meaning."""

    def __init__(self, meanings: Mapping[Name, Meaning]) -> None:
        self._meanings = meanings
        self.used: dict[Name, Meaning | None] = {}
        self.was_listed = False

    def get(self, name: Name, default: Any = None) -> Any:
        meaning = self.used[name] = self._meanings.get(name)
        return default if meaning is None else meaning

    def __getitem__(self, name: Name) -> Meaning:
        self.get(name)
        return self._meanings[name]

    def __iter__(self) -> Iterator[Name]:
        self.was_listed = True
        return iter(self._meanings)

    def __len__(self) -> int:
        self.was_listed = True
        return len(self._meanings)


def _confirm(sides: Sequence[Expr], relations: Sequence[str], places: int, scope: Scope) -> None:
    judge = Judge(scope)
    for relation, left, right in zip(relations, sides[:-1], sides[1:], strict=True):
        judgement = judge.decide(left, relation, right, places)
        if judgement.verdict is not Verdict.HOLDS:
            fault = "is false" if judgement.verdict is Verdict.WRONG else f"cannot be confirmed ({judgement.reason})"
            raise VerificationError(
                f"the line {to_plain(left)[:300]} {relation} {to_plain(right)[:300]} {fault}, so nothing was "
                "written. This is a fault in workbook: please report it with your spec."
            )


def _refute(left: Expr, relation: str, right: Expr, chain: Chain) -> None:
    if Judge(chain.scope).decide(left, relation, right, chain.places).verdict is not Verdict.WRONG:
        raise VerificationError(
            f"the line {to_plain(left)[:300]} {relation} {to_plain(right)[:300]} is set as a slip but cannot be shown "
            "to be false, so nothing was written. This is a fault in workbook: please report it with your spec."
        )
