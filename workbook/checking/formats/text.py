"""The report for a terminal: each slip with its source line and a caret."""

from collections.abc import Iterator
from unicodedata import category, east_asian_width

from workbook.checking.formats.wording import by_reason, partly_read, place_of, summary, visible
from workbook.checking.report import Checked
from workbook.proofread.findings import Finding

# In terminal columns: the most of a source line that is shown, and how much of that may follow the place.
_EXCERPT = 100
_AFTER = 20
_GUTTER = "    │ "


def render(report: Checked, show_unchecked: bool) -> str:
    lines = []
    for file in report.files:
        for finding in file.findings:
            lines += [visible(f"{place_of(file, finding)}: {finding.rule}: {finding.message}"), *_excerpt(finding)]
    for reason, items in by_reason(report) if show_unchecked else ():
        lines.append(visible(f"Not checked, as {reason} ({len(items):,}):"))
        lines += (visible(f"  {place_of(file, item)}: {item.text}") for file, item in items)
    return "\n".join([*lines, *partly_read(report), summary(report, show_unchecked)])


def _excerpt(finding: Finding) -> Iterator[str]:
    start = finding.column - 1
    end = start + len(finding.written)
    before = visible(finding.source[max(0, start - 2 * _EXCERPT) : start].lstrip())
    fault = _fitted(visible(finding.source[start:end]), _EXCERPT - 2 * _AFTER)
    after = _fitted(
        visible(finding.source[end : end + 2 * _EXCERPT].rstrip()), max(_AFTER, _EXCERPT - _width(before + fault))
    )
    before = _fitted(before[::-1], _EXCERPT - _width(fault + after))[::-1]
    yield f"{_GUTTER}{before}{fault}{after}"
    yield f"{_GUTTER}{' ' * _width(before)}{'^' * max(1, _width(fault))} {finding.cause or ''}".rstrip()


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
