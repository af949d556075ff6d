"""The report as SARIF 2.1.0, for code scanning."""

import json
from importlib.metadata import version
from pathlib import Path
from urllib.parse import quote

from workbook.checking.formats.wording import from_repository_top, has_line, not_read, place_in_words, with_cause
from workbook.checking.report import Checked, CheckedFile
from workbook.proofread.findings import RULES, Finding, Origin, Unchecked

Json = dict[str, object]
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_NOT_CHECKED = "not-checked"


def render(report: Checked, show_unchecked: bool) -> str:
    results = [_slip(file, finding) for file in report.files for finding in file.findings]
    results += (_undecided(file, item) for file in report.files for item in file.unchecked if show_unchecked)
    rules = [
        {"id": name, **{key: {"text": about} for key in ("shortDescription", "fullDescription", "help")}}
        for name, about in (RULES | {_NOT_CHECKED: "An equality was not decided."}).items()
    ]
    errors = [{"level": "error", "message": _message(str(error))} for error in report.errors]
    warnings = [
        {"level": "warning", "message": _message(f"{file.path}: {not_read(file)}")}
        for file in report.files
        if file.unread
    ]
    run = {
        "tool": {"driver": {"name": "workbook", "version": version("math-workbook"), "rules": rules}},
        "invocations": [{"executionSuccessful": not errors, "toolExecutionNotifications": errors + warnings}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2)


def _slip(file: CheckedFile, finding: Finding) -> Json:
    *earlier, last = finding.written.split("\n")
    region: Json = {
        "startColumn": finding.column,
        "endLine": finding.line + len(earlier),
        "endColumn": (1 if earlier else finding.column) + len(last),
        "snippet": {"text": finding.written},
    }
    origins = [
        _location(file, origin, {})
        | {
            "id": number,
            "message": _message(f"{origin.name} is set {f'at {origin.place}' if origin.place else 'here'}"),
        }
        for number, origin in enumerate(finding.rests_on, 1)
    ]
    return {
        "ruleId": finding.rule,
        "level": "error",
        "message": _message(_off_the_lines(finding) + with_cause(finding)),
        "locations": [_location(file, finding, {} if finding.spot else region)],
        "relatedLocations": origins,
    }


def _undecided(file: CheckedFile, item: Unchecked) -> Json:
    return {
        "ruleId": _NOT_CHECKED,
        "level": "note",
        "message": _message(f"{_off_the_lines(item)}{item.text} ({item.reason})"),
        "locations": [_location(file, item, {} if item.spot else {"startColumn": item.column})],
    }


def _off_the_lines(item: Finding | Unchecked) -> str:
    return "" if has_line(item) else f"{place_in_words(item)}: "


def _location(file: CheckedFile, item: Finding | Unchecked | Origin, extent: Json) -> Json:
    path = Path(from_repository_top(file.path))
    uri = path.as_uri() if path.is_absolute() else quote(path.as_posix(), errors="surrogateescape")
    # GitHub needs some line.
    lines = {"startLine": item.line, **extent} if has_line(item) else {"startLine": 1}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": lines}}


def _message(text: str) -> Json:
    """Escapes what SARIF would take for a link or a placeholder."""
    return {"text": text.translate({ord("["): r"\[", ord("]"): r"\]", ord("{"): "{{", ord("}"): "}}"})}
