"""The report as the workflow commands by which GitHub Actions annotates lines."""

from collections.abc import Iterator

from workbook.checking.formats.wording import from_repository_top, has_line, not_read, place_of, summary, with_cause
from workbook.checking.report import Checked, CheckedFile
from workbook.proofread.findings import Finding, Unchecked


def render(report: Checked, show_unchecked: bool) -> str:
    lines = [line for file in report.files for line in _annotations(file, show_unchecked)]
    return "\n".join([*lines, summary(report, show_unchecked)])


def _annotations(file: CheckedFile, show_unchecked: bool) -> Iterator[str]:
    if file.error:
        yield _annotation("error", str(file.error), file=from_repository_top(file.path))
    if file.unread:
        yield _annotation("warning", not_read(file), file=from_repository_top(file.path))
    for finding in file.findings:
        yield _placed("error", file, finding, finding.rule, with_cause(finding))
    for item in file.unchecked if show_unchecked else ():
        yield _placed("notice", file, item, "not checked", f"{item.text} ({item.reason})")


def _placed(level: str, file: CheckedFile, item: Finding | Unchecked, title: str, message: str) -> str:
    # A translation's columns are not the file's.
    column = {} if item.spot else {"col": item.column}
    place = {"line": item.line, **column} if has_line(item) else {}
    return _annotation(
        level, f"{place_of(file, item)}: {message}", file=from_repository_top(file.path), **place, title=title
    )


def _annotation(level: str, message: str, **properties: object) -> str:
    values = (_escaped(str(value)).replace(":", "%3A").replace(",", "%2C") for value in properties.values())
    listed = ",".join(f"{name}={value}" for name, value in zip(properties, values, strict=True))
    return f"::{level} {listed}::{_escaped(message)}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
