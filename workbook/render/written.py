"""A document's source, with a record of its formulas for the gate."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from workbook.expr import Expr
from workbook.render.view import Meaning
from workbook.steps import Chain


@dataclass(frozen=True, slots=True)
class Span:
    """A formula as it was printed, delimiters and all, the LaTeX that it was made from, and what it is meant to say.

    `in_reasons` is the meaning of each formula within a display's reasons.
    """

    source: str
    latex: str
    meaning: Meaning
    in_reasons: tuple[Chain | Expr, ...] = ()


@dataclass(frozen=True, slots=True)
class Written:
    """A document, and its formulas in order, and the files that it shows, by their paths from its own folder."""

    text: str
    spans: tuple[Span, ...]
    files: Mapping[str, bytes] = field(default_factory=dict)
