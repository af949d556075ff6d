"""Seeded values for the names that stand for any number or matrix."""

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from zlib import crc32

from workbook.maths.expr import Name
from workbook.maths.scope import Near, Whole

# Small and positive first, since most formulas are defined there. A sign of 0 gives each name its own.
_REGIONS: list[tuple[int, int | Fraction, int]] = [
    (0, 1, 1),
    (1, 2, 1),
    (0, 2, -1),
    (0, 3, 0),
    (2, 5, 1),
    (0, 1, 0),
    (1, 2, 0),
    (5, 20, 1),
]
_REGIONS += [(5, 20, -1), (0, Fraction(1, 8), 1), (20, 200, 1), (0, 8, 0), (200, 5000, 0), (0, Fraction(1, 200), 0)]
TRIALS = 2 * len(_REGIONS)
_GRAIN = 1009


class Sampler:
    """Gives one name one value throughout one trial. `pinned` has the values that are chosen, not drawn."""

    def __init__(self, trial: int, *, positive: bool = False, pinned: Mapping[Name, Fraction] | None = None) -> None:
        self._pinned = pinned
        self.trial = trial
        self.positive = positive
        self.used = False

    def number(self, name: Name) -> Fraction:
        if self._pinned and name in self._pinned:
            return self._pinned[name]
        return _number(self._noise(name), self.trial % len(_REGIONS), self.positive)

    def near(self, name: Name, place: Near) -> Fraction:
        return place.centre + place.radius * Fraction(2 * (self._noise(name) % _GRAIN) + 1 - _GRAIN, _GRAIN + 1)

    def whole(self, name: Name, span: Whole) -> int:
        # Stepping by the trial makes sure that sizes differ from one trial to the next.
        self.used = True
        return span.least + (_noise(name, 0, 0) + self.trial) % (span.most - span.least + 1)

    def entry(self, name: Name, row: int, column: int) -> int:
        return self._noise(name, 1 + row * 1000 + column) % 41 - 20 or 21

    def _noise(self, name: Name, salt: int = 0) -> int:
        self.used = True
        return _noise(name, self.trial, salt)


@lru_cache(maxsize=1 << 12)
def _number(noise: int, region: int, positive: bool) -> Fraction:
    least, width, sign = _REGIONS[region]
    size = Fraction(least * _GRAIN + width * (_GRAIN // 16 + noise % (_GRAIN - _GRAIN // 8)), _GRAIN)
    return size if positive or sign > 0 or (sign == 0 and noise // _GRAIN % 2) else -size


@lru_cache(maxsize=1 << 14)
def _noise(name: Name, trial: int, salt: int) -> int:
    # A checksum is linear, so it is stirred to leave no relation between the values of similar names.
    seed = crc32(f"{name!r}{trial},{salt}".encode())
    return (seed * seed * 0x9E3779B1 + seed) >> 29 & 0xFFFFFFFF
