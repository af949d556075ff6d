"""The report for programs."""

import json

from workbook.checking.report import Checked, CheckedFile
from workbook.proofread.findings import Finding, Unchecked


def render(report: Checked, show_unchecked: bool) -> str:
    records = [_record(file, show_unchecked) for file in report.files]
    whole = {"files": records, "passed_over": report.passed_over, "excluded": report.excluded}
    error = {"error": str(report.errors[0])} if report.errors and not report.files else {}
    return json.dumps(whole | error, ensure_ascii=False, indent=2)


def _record(file: CheckedFile, show_unchecked: bool) -> dict[str, object]:
    findings = [_finding(finding) for finding in file.findings]
    record = {"path": file.path, "checked": file.checked, "unchecked": len(file.unchecked), "findings": findings}
    record["definitions"] = file.definitions
    if file.known:
        record["known"] = file.known
    if file.unread:
        record["unread"] = dict(file.unread)
    if show_unchecked:
        record["unchecked_equalities"] = [_fields(item, "text", "reason") for item in file.unchecked]
    return record | ({"error": str(file.error)} if file.error else {})


def _fields(item: Finding | Unchecked, *names: str) -> dict[str, object]:
    if item.spot:
        spot = {name: value for name, value in item.spot._asdict().items() if value and name != "start"}
        return spot | {name: getattr(item, name) for name in names}
    place = ("line", "column") if item.cell is None else ("cell", "line", "column")
    return {name: getattr(item, name) for name in (*place, *names)}


def _finding(finding: Finding) -> dict[str, object]:
    origins = [{key: value for key, value in origin._asdict().items() if value} for origin in finding.rests_on]
    fields = _fields(finding, "rule", "written", "expected", "message", "cause")
    return fields | ({"rests_on": origins} if origins else {})
