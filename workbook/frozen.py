"""The base of the package's records. A build makes millions, and a dataclass is slow to define, make and hash."""

from typing import TYPE_CHECKING, dataclass_transform

from msgspec import Struct, field, structs

__all__ = ["Frozen", "replace"]


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Frozen(Struct, frozen=True):
    """Named fields that never change. Records are equal when their types and fields are."""


if TYPE_CHECKING:
    # mypy checks the changes against the fields for this function alone.
    from dataclasses import replace  # noqa: TID251
else:

    def replace(record, /, **changes):
        """Returns a changed copy of a record or a dataclass, as `copy.replace` does from Python 3.13."""
        if isinstance(record, Struct):
            return structs.replace(record, **changes)
        import dataclasses

        return dataclasses.replace(record, **changes)  # noqa: TID251
