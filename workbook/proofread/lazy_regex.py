"""Regular expressions that are compiled when first used. The checker has a hundred, and a run may need a few."""

import re
from typing import cast


class _Uncompiled:
    def __init__(self, source: str, flags: int) -> None:
        self.pattern, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        member = getattr(re.compile(self.pattern, self._flags), name)
        setattr(self, name, member)
        return member


def lazy(source: str, flags: int = 0) -> re.Pattern[str]:
    """Takes the place of `re.compile` at the top of a module."""
    return cast("re.Pattern[str]", _Uncompiled(source, flags))
