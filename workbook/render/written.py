"""A document's source, with a record of its formulas for the gate."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from workbook.exercise.steps import Chain
from workbook.frozen import Frozen
from workbook.maths.expr import Expr
from workbook.render.layout.view import Meaning

# Text cannot hold control characters, so these can enclose an instructor's own formulas and code.
OWN_OPENS, OWN_CLOSES = "\x0e", "\x0f"
_OWN = re.compile(f"{OWN_OPENS}[^{OWN_CLOSES}]*{OWN_CLOSES}")


class Span(Frozen):
    """A formula as it was printed, delimiters and all, the LaTeX that it was made from, and what it is meant to say.

    `in_reasons` is the meaning of each formula within a display's reasons.
    """

    source: str
    latex: str
    meaning: Meaning
    in_reasons: tuple[Chain | Expr, ...] = ()


@dataclass(frozen=True)
class Written:
    """A document's source, its formulas in order, and its figures' files by their relative paths.

    In `marked`, the instructor's own formulas and code are between OWN_OPENS and OWN_CLOSES. `own_templates` are the
    instructor's templates that were used.
    """

    marked: str
    spans: tuple[Span, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
    own_templates: tuple[Path, ...] = ()

    @cached_property
    def text(self) -> str:
        return self.marked.replace(OWN_OPENS, "").replace(OWN_CLOSES, "")

    @cached_property
    def generated(self) -> str:
        """The text without the instructor's own formulas, which are not the gate's to judge."""
        return _OWN.sub(" ", self.marked)
