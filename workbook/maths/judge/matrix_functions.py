"""The functions of linear algebra that only books use."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from workbook.maths.expr import Call
from workbook.maths.values import Value

if TYPE_CHECKING:
    from workbook.maths.judge.evaluator import Evaluator

CALLS: dict[str, Callable[[Evaluator, Call], Value]] = {}
