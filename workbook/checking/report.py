"""What `check` found, as text for people, JSON for programs, and annotations for GitHub."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from unicodedata import category, east_asian_width

from workbook.checking.books.settings import absolute
from workbook.errors import InputError, WorkbookError, count_of
from workbook.proofread.findings import Finding, Unchecked

_SLIPS_FOUND = 1
# In terminal columns: the most of a source line that is shown, and how much of that may follow the place.
_EXCERPT = 100
_AFTER = 20
_SUFFIXES_SHOWN = 4
_GUTTER = "    │ "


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
        return (InputError("there is nothing to check. No Markdown, LaTeX, notebook, text file or spec was found."),)

    @property
    def status(self) -> int:
        """The command's exit status."""
        return max((error.status for error in self.errors), default=_SLIPS_FOUND if self.findings else 0)

    def render(self, form: str = "text", *, show_unchecked: bool = False) -> str:
        """Returns the report as text, json or github."""
        if form == "json":
            import json

            records = [_record(file, show_unchecked) for file in self.files]
            report = {"files": records, "passed_over": self.passed_over, "excluded": self.excluded}
            error = {"error": str(self.errors[0])} if self.errors and not self.files else {}
            return json.dumps(report | error, ensure_ascii=False, indent=2)
        if form not in ("text", "github"):
            raise InputError(f"there is no format `{form}`. Choose from text, json, github.")
        write = _text if form == "text" else _annotations
        lines = [line for file in self.files for line in write(file, show_unchecked)]
        return "\n".join([*lines, self._summary(show_unchecked)])

    def __str__(self) -> str:
        return self.render()

    def _summary(self, show_unchecked: bool) -> str:
        read = [file for file in self.files if not file.error]
        checked, unchecked = sum(file.checked for file in read), sum(len(file.unchecked) for file in read)
        known = sum(file.known for file in read)
        new = "new " if known else ""
        if self.findings:
            faulty = sum(bool(file.findings) for file in read)
            files = count_of(faulty, "file") if faulty == len(read) else f"{faulty:,} of {len(read):,} files"
            verdict = f"{count_of(len(self.findings), new + 'slip')} in {files}."
        else:
            verdict = f"No {new}slips found in {count_of(len(read), 'file')}." if read else "Nothing was checked."
        verdict += f" {count_of(known, 'known slip')} in the baseline." if known else ""
        verdict += f" {count_of(len(self.excluded), 'file')} excluded by the settings." if self.excluded else ""
        verdict += f" {_passed_over(self.passed_over)}." if self.passed_over else ""
        hint = " (--show-unchecked lists them)" if unchecked and not show_unchecked else ""
        if read:
            verdict += f" {count_of(checked, 'equality', 'equalities')} checked, {unchecked:,} not checked{hint}."
        failed = len(self.files) - len(read)
        return f"{verdict} {count_of(failed, 'file')} could not be checked." if failed else verdict


def _passed_over(paths: tuple[str, ...]) -> str:
    suffixes = Counter(Path(path).suffix.lower() or "with no suffix" for path in paths)
    shown = [f"{count:,} {suffix}" for suffix, count in suffixes.most_common(_SUFFIXES_SHOWN)]
    more = ", …" if len(suffixes) > _SUFFIXES_SHOWN else ""
    return _visible(f"{count_of(len(paths), 'file')} passed over ({', '.join(shown)}{more})")


def _record(file: CheckedFile, show_unchecked: bool) -> dict[str, object]:
    findings = [_fields(finding, "rule", "written", "expected", "message", "cause") for finding in file.findings]
    record = {"path": file.path, "checked": file.checked, "unchecked": len(file.unchecked), "findings": findings}
    if file.known:
        record["known"] = file.known
    if show_unchecked:
        record["unchecked_equalities"] = [_fields(item, "text", "reason") for item in file.unchecked]
    return record | ({"error": str(file.error)} if file.error else {})


def _fields(item: Finding | Unchecked, *names: str) -> dict[str, object]:
    place = ("line", "column") if item.cell is None else ("cell", "line", "column")
    return {name: getattr(item, name) for name in (*place, *names)}


def _text(file: CheckedFile, show_unchecked: bool) -> Iterator[str]:
    for finding in file.findings:
        yield _visible(f"{_place(file, finding)}: {finding.rule}: {finding.message}")
        yield from _excerpt(finding)
    for item in file.unchecked if show_unchecked else ():
        yield _visible(f"{_place(file, item)}: not checked: {item.text} ({item.reason})")


def _place(file: CheckedFile, item: Finding | Unchecked) -> str:
    cell = "" if item.cell is None else f":cell {item.cell}"
    return f"{file.path}{cell}:{item.line}:{item.column}"


def _excerpt(finding: Finding) -> Iterator[str]:
    start = finding.column - 1
    end = start + len(finding.written)
    before = _visible(finding.source[max(0, start - 2 * _EXCERPT) : start].lstrip())
    fault = _fitted(_visible(finding.source[start:end]), _EXCERPT - 2 * _AFTER)
    after = _fitted(
        _visible(finding.source[end : end + 2 * _EXCERPT].rstrip()), max(_AFTER, _EXCERPT - _width(before + fault))
    )
    before = _fitted(before[::-1], _EXCERPT - _width(fault + after))[::-1]
    yield f"{_GUTTER}{before}{fault}{after}"
    yield f"{_GUTTER}{' ' * _width(before)}{'^' * max(1, _width(fault))} {finding.cause or ''}".rstrip()


def _visible(text: str) -> str:
    """Turns control characters into spaces, since they would move the caret or drive the terminal."""
    return "".join(" " if category(character) in ("Cc", "Zl", "Zp") else character for character in text)


def _width(text: str) -> int:
    spacing = (character for character in text if category(character) not in ("Mn", "Me", "Cf"))
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in spacing)


def _fitted(text: str, columns: int) -> str:
    if _width(text) <= columns:
        return text
    text = text[:columns]
    while _width(text) >= columns:
        text = text[:-1]
    return f"{text}…"


def _annotations(file: CheckedFile, show_unchecked: bool) -> Iterator[str]:
    if file.error:
        yield _annotation("error", str(file.error), file=_from_repository_top(file.path))
    for finding in file.findings:
        message = f"{finding.message} ({finding.cause})" if finding.cause else finding.message
        yield _placed("error", file, finding, finding.rule, message)
    for item in file.unchecked if show_unchecked else ():
        yield _placed("notice", file, item, "not checked", f"{item.text} ({item.reason})")


def _placed(level: str, file: CheckedFile, item: Finding | Unchecked, title: str, message: str) -> str:
    # A cell's lines are not the file's, so there the place goes in the message alone.
    place = {"line": item.line, "col": item.column} if item.cell is None else {}
    return _annotation(
        level, f"{_place(file, item)}: {message}", file=_from_repository_top(file.path), **place, title=title
    )


def _from_repository_top(name: str) -> str:
    """Returns a file's path as GitHub knows it. A checkout with no .git has its top at the workflow's workspace."""
    path = absolute(Path(name))
    tops = [folder for folder in path.parents if os.path.lexists(folder / ".git")]
    if (workspace := os.environ.get("GITHUB_WORKSPACE")) and Path(workspace).resolve() in path.parents:
        tops.append(Path(workspace).resolve())
    # A file in a submodule is named from the repository that the command runs in.
    top = next((top for top in tops if Path.cwd().is_relative_to(top)), tops[0] if tops else None)
    return (path.relative_to(top) if top else Path(name)).as_posix()


def _annotation(level: str, message: str, **properties: object) -> str:
    values = (_escaped(str(value)).replace(":", "%3A").replace(",", "%2C") for value in properties.values())
    listed = ",".join(f"{name}={value}" for name, value in zip(properties, values, strict=True))
    return f"::{level} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
