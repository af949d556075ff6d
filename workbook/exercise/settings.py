"""The keys that every kind shares. A spec sets them for all its exercises, and an exercise may set its own."""

from dataclasses import dataclass

from workbook import limits
from workbook.exercise import readers
from workbook.exercise.keys import key
from workbook.maths.expr import Name
from workbook.maths.rounding import Mode


@dataclass(frozen=True, kw_only=True)
class Settings:
    decimals: int = key(readers.whole(0, limits.DECIMALS), "Decimal places of a rounded value.", 4)
    rounding: Mode = key(
        readers.one_of("exact", "carried"),
        "`exact` rounds only to print. `carried` goes on with each rounded value, as a calculator's user does.",
        "exact",
    )
    figures: bool = key(readers.flag, "Whether to draw figures.", True)
    weight_symbol: Name | None = key(readers.name, "The letter for weights, such as `w` or `theta`.", None)
    rate_symbol: Name | None = key(readers.name, "The letter for the learning rate, such as `eta` or `alpha`.", None)

    @property
    def carried_places(self) -> int | None:
        """The places to which a value is rounded before it is used, or None if it is not."""
        return self.decimals if self.rounding == "carried" else None
