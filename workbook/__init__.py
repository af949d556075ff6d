"""Exercise sheets with verified, worked answer keys."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbook.building.build import Built, build
    from workbook.building.solve import Solved, solve
    from workbook.checking.check import check
    from workbook.checking.report import Checked, CheckedFile
    from workbook.errors import InputError, VerificationError, WorkbookError
    from workbook.marking.grade import grade
    from workbook.marking.marks import MarkedPart, MarkedStudent
    from workbook.marking.reports import Graded
    from workbook.proofread.findings import Finding, Unchecked

__all__ = [
    "Built",
    "Checked",
    "CheckedFile",
    "Finding",
    "Graded",
    "InputError",
    "MarkedPart",
    "MarkedStudent",
    "Solved",
    "Unchecked",
    "VerificationError",
    "WorkbookError",
    "build",
    "check",
    "grade",
    "solve",
]

# Each name loads on first use, so that a command pays only for the job that it does.
_MODULES = {
    "Built": "building.build",
    "build": "building.build",
    "Solved": "building.solve",
    "solve": "building.solve",
    "check": "checking.check",
    "Checked": "checking.report",
    "CheckedFile": "checking.report",
    "Finding": "proofread.findings",
    "Unchecked": "proofread.findings",
    "grade": "marking.grade",
    "Graded": "marking.reports",
    "MarkedPart": "marking.marks",
    "MarkedStudent": "marking.marks",
    "InputError": "errors",
    "VerificationError": "errors",
    "WorkbookError": "errors",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
