"""What the forms of report say alike: the summary, a place, and the undecided equalities by reason."""

import os
from collections import Counter
from pathlib import Path
from unicodedata import category

from workbook.checking.books.settings import absolute
from workbook.checking.report import Checked, CheckedFile
from workbook.errors import count_of
from workbook.proofread.findings import DEFINITION, Finding, Origin, Unchecked

_SUFFIXES_SHOWN = 4


def summary(report: Checked, show_unchecked: bool) -> str:
    read = [file for file in report.files if not file.error]
    checked, definitions = sum(file.checked for file in read), sum(file.definitions for file in read)
    unchecked = sum(len(file.unchecked) for file in read) - definitions
    known = sum(file.known for file in read)
    new = "new " if known else ""
    if report.findings:
        faulty = sum(bool(file.findings) for file in read)
        files = count_of(faulty, "file") if faulty == len(read) else f"{faulty:,} of {len(read):,} files"
        verdict = f"{count_of(len(report.findings), new + 'slip')} in {files}."
    else:
        verdict = f"No {new}slips found in {count_of(len(read), 'file')}." if read else "Nothing was checked."
    verdict += f" {count_of(known, 'known slip')} in the baseline." if known else ""
    verdict += f" {count_of(len(report.excluded), 'file')} excluded by the settings." if report.excluded else ""
    verdict += f" {_passed_over(report.passed_over)}." if report.passed_over else ""
    hint = " (--show-unchecked lists them)" if unchecked and not show_unchecked else ""
    if read:
        verdict += f" {count_of(checked, 'equality', 'equalities')} checked, {unchecked:,} not checked{hint}."
        verdict += f" {count_of(definitions, 'definition')} needed no check." if definitions else ""
    verdict += f" {not_read(*read)}" if any(file.unread for file in read) else ""
    failed = len(report.files) - len(read)
    return f"{verdict} {count_of(failed, 'file')} could not be checked." if failed else verdict


def not_read(*files: CheckedFile) -> str:
    unread = sum((Counter(dict(file.unread)) for file in files), Counter[str]())
    return f"Not read: {'; '.join(f'{count:,} × {what}' for what, count in unread.items())}."


def partly_read(report: Checked) -> list[str]:
    """Says which files hold what was not read. Of a lone file, the summary says it."""
    return [visible(f"{file.path}: {not_read(file)}") for file in report.files if file.unread and report.files[1:]]


def _passed_over(paths: tuple[str, ...]) -> str:
    suffixes = Counter(Path(path).suffix.lower() or "with no suffix" for path in paths)
    shown = [f"{count:,} {suffix}" for suffix, count in suffixes.most_common(_SUFFIXES_SHOWN)]
    more = ", …" if len(suffixes) > _SUFFIXES_SHOWN else ""
    return visible(f"{count_of(len(paths), 'file')} passed over ({', '.join(shown)}{more})")


def by_reason(report: Checked) -> list[tuple[str, list[tuple[CheckedFile, Unchecked]]]]:
    """Groups what was not decided, with the commonest reason first and the definitions last."""
    groups: dict[str, list[tuple[CheckedFile, Unchecked]]] = {}
    for file in report.files:
        for item in file.unchecked:
            groups.setdefault(item.reason, []).append((file, item))
    return sorted(groups.items(), key=lambda group: (group[0] == DEFINITION, -len(group[1])))


def with_cause(finding: Finding) -> str:
    return f"{finding.message} ({finding.cause})" if finding.cause else finding.message


def place_of(file: CheckedFile, item: Finding | Unchecked) -> str:
    if item.spot:
        return f"{file.path}:{item.spot.place or item.line}"
    cell = "" if item.cell is None else f":cell {item.cell}"
    return f"{file.path}{cell}:{item.line}:{item.column}"


def place_in_words(item: Finding | Unchecked) -> str:
    if item.spot and item.spot.place:
        return item.spot.place[0].upper() + item.spot.place[1:]
    return f"Line {item.line}" if item.cell is None else f"Cell {item.cell}, line {item.line}"


def has_line(item: Finding | Unchecked | Origin) -> bool:
    """Whether its line is one of the file's. A cell's is not, and a page or a slide has none."""
    return item.cell is None and item.line > 0


def visible(text: str) -> str:
    """Turns control characters into spaces, since they would move the caret or drive the terminal."""
    return "".join(" " if category(character) in ("Cc", "Zl", "Zp") else character for character in text)


def from_repository_top(name: str) -> str:
    """Returns a file's path as GitHub knows it. A checkout with no .git has its top at the workflow's workspace."""
    path = absolute(Path(name))
    tops = [folder for folder in path.parents if os.path.lexists(folder / ".git")]
    if (workspace := os.environ.get("GITHUB_WORKSPACE")) and Path(workspace).resolve() in path.parents:
        tops.append(Path(workspace).resolve())
    # A file in a submodule is named from the repository that the command runs in.
    top = next((top for top in tops if Path.cwd().is_relative_to(top)), tops[0] if tops else None)
    return (path.relative_to(top) if top else Path(name)).as_posix()
