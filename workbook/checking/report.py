"""What `check` found."""

from dataclasses import dataclass
from importlib import import_module

from workbook.errors import InputError, WorkbookError
from workbook.proofread.findings import Finding, Unchecked

FORMS = ("text", "json", "github", "sarif", "html")
_SLIPS_FOUND = 1


@dataclass(frozen=True, slots=True)
class CheckedFile:
    """`checked` counts the equalities that were decided. `error` says why the file could not be checked."""

    path: str
    findings: tuple[Finding, ...] = ()
    checked: int = 0
    unchecked: tuple[Unchecked, ...] = ()
    error: WorkbookError | None = None
    # How many more slips it has, which its baseline lists.
    known: int = 0
    # What could not be read, such as ("page with no text", 3).
    unread: tuple[tuple[str, int], ...] = ()

    @property
    def definitions(self) -> int:
        """How many of the `unchecked` equalities claim nothing."""
        return sum(item.is_definition for item in self.unchecked)


@dataclass(frozen=True, slots=True)
class Checked:
    """The result of a check. It prints as the command's text."""

    files: tuple[CheckedFile, ...]
    # The files that the settings leave out.
    excluded: tuple[str, ...] = ()
    # The files that were met and not read: those in another format, and those that LaTeX includes from elsewhere.
    passed_over: tuple[str, ...] = ()

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(finding for file in self.files for finding in file.findings)

    @property
    def errors(self) -> tuple[WorkbookError, ...]:
        if self.files or (self.excluded and not self.passed_over):
            return tuple(file.error for file in self.files if file.error)
        return (InputError("there is nothing to check. No document or spec was found."),)

    @property
    def status(self) -> int:
        """The command's exit status."""
        return max((error.status for error in self.errors), default=_SLIPS_FOUND if self.findings else 0)

    def render(self, form: str = "text", *, show_unchecked: bool = False) -> str:
        """Returns the report in one of the `FORMS`."""
        if form not in FORMS:
            raise InputError(f"there is no format `{form}`. Choose from {', '.join(FORMS)}.")
        return str(import_module(f"workbook.checking.formats.{form}").render(self, show_unchecked))

    def __str__(self) -> str:
        return self.render()
