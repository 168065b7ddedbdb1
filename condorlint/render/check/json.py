"""The report for programs, as `schemas/report.schema.json` describes it."""

from __future__ import annotations

import json
import re
from typing import Any

from condorlint.model.lint_report import LintReport
from condorlint.model.report import Finding, Location, Report, Severity, Waived
from condorlint.model.text_edits import TextEdit
from condorlint.render.terminal import Style

SCHEMA = 1
# Many JSON readers refuse the lone surrogates that stand for bytes which were not UTF-8.
_STRAY_BYTE = re.compile("[\ud800-\udfff]")
# These can steer a terminal, and JSON does not escape them.
_OTHER_CONTROL = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def render(report: Report, style: Style) -> str:
    of_lint = {"not_followed": list(report.not_followed)} if isinstance(report, LintReport) else {}
    return dumps(report_data(report) | of_lint)


def dumps(data: Any) -> str:
    text = _STRAY_BYTE.sub("\ufffd", json.dumps(data, indent=1, ensure_ascii=False))
    return _OTHER_CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text) + "\n"


def report_data(report: Report) -> dict[str, Any]:
    return {
        "schema": SCHEMA,
        "summary": {
            "hosts": len(report.hosts),
            "incomplete_hosts": len(report.incomplete_hosts),
            **{str(severity): report.count(severity) for severity in reversed(Severity)},
            "synthetic_hosts": list(report.synthetic_hosts),
        },
        "findings": [finding_data(finding) for finding in report.findings],
        "incomplete": [{"host": entry.host, "reason": entry.reason} for entry in report.incomplete],
        "not_evaluated": [
            {
                "rule": entry.rule,
                "hosts": list(entry.hosts),
                "reason": entry.reason,
                "obstacle": entry.obstacle.value,
            }
            for entry in report.not_evaluated
        ],
        "waived": [_waived_data(waived) for waived in report.waived],
    }


def finding_data(finding: Finding) -> dict[str, Any]:
    return {
        "id": finding.identity,
        "rule": finding.rule,
        "severity": str(finding.severity),
        "pool": finding.pool,
        "hosts": list(finding.hosts),
        "affected": list(finding.affected),
        "knobs": list(finding.knobs),
        "message": finding.message,
        "fix": finding.fix,
        "drift": finding.drift,
        "facts": [
            {"hosts": list(fact.hosts), "name": fact.name, "value": fact.value, "origin": fact.origin}
            for fact in finding.facts
        ],
        "locations": [_location_data(location) for location in finding.locations],
        "edits": [_edit_data(edit) for edit in finding.edits],
    }


def _location_data(at: Location) -> dict[str, Any]:
    data = {"host": at.host, "file": at.file, "line": at.line, "column": at.column, "text": at.text}
    return data | {"skipped": at.skipped} if at.skipped else data


def _edit_data(edit: TextEdit) -> dict[str, Any]:
    place = {"file": edit.file, "line": edit.line, "column": edit.column}
    return place | {"old": edit.old, "new": edit.new, "safe": edit.is_safe}


def _waived_data(waived: Waived) -> dict[str, Any]:
    expires = waived.waiver.expires
    return finding_data(waived.finding) | {
        "reason": waived.waiver.reason,
        "expires": expires and expires.isoformat(),
    }
