"""The report as SARIF 2.1.0, for code scanning services and editors."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from condorlint.files.rule_catalogue import rule
from condorlint.model.hostnames import fold
from condorlint.model.lint_report import LintReport
from condorlint.model.report import Finding, Location, Report, Severity
from condorlint.render.check.json import dumps
from condorlint.render.terminal import Style
from condorlint.version import __version__

_LEVELS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "note"}
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

Data = dict[str, Any]


def render(report: Report, style: Style) -> str:
    # The most severe finding of each rule gives its level.
    rules = {finding.rule: _rule(finding) for finding in sorted(report.findings, key=lambda f: f.severity)}
    # Waived findings are left out, because GitHub shows a suppressed result as an open alert.
    results = [_result(finding) for finding in report.findings]
    failures = [f"{entry.host}: {entry.reason}" for entry in report.incomplete]
    failures += (f"{entry.rule}: {entry.reason}" for entry in report.crashes)
    notices = [{"level": "error", "message": _message(text)} for text in failures]
    if isinstance(report, LintReport):
        notices += ({"level": "note", "message": _message(f"not followed: {n}")} for n in report.not_followed)
    run = {
        "tool": {"driver": {"name": "condorlint", "version": __version__, "rules": list(rules.values())}},
        "invocations": [{"executionSuccessful": not failures, "toolExecutionNotifications": notices}],
        "columnKind": "unicodeCodePoints",
        "results": results,
    }
    return dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})


def _message(text: str) -> Data:
    return {"text": text}


def _rule(finding: Finding) -> Data:
    described = rule(finding.rule)
    return {
        "id": described.id,
        "shortDescription": _message(described.summary),
        "fullDescription": _message(described.why),
        "help": _message(f"{described.fix} Run `condorlint explain {described.id}` for examples."),
        "defaultConfiguration": {"level": _LEVELS[finding.severity]},
    }


def _result(finding: Finding) -> Data:
    places = {(at.file, at.line, at.column): at for at in finding.locations if not at.file.endswith("|")}
    first, *related = [_location(at) for at in places.values()] or [{}]
    hosts = [{"name": name, "kind": "resource"} for name in finding.affected]
    return {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.message} Fix: {finding.fix}"),
        "locations": [first | {"logicalLocations": hosts}],
        "relatedLocations": [location | {"id": number} for number, location in enumerate(related, 1)],
        "properties": {"id": finding.identity, "hosts": fold(finding.affected), "knobs": list(finding.knobs)},
        **({"fixes": [_fix(finding)]} if finding.edits else {}),
    }


def _fix(finding: Finding) -> Data:
    by_file: dict[str, list[Data]] = {}
    for edit in finding.edits:
        region = {
            "startLine": edit.line,
            "startColumn": edit.column,
            "endColumn": edit.column + len(edit.old),
        }
        by_file.setdefault(edit.file, []).append(
            {"deletedRegion": region, "insertedContent": _message(edit.new)}
        )
    return {
        "description": _message(finding.fix),
        "artifactChanges": [
            {"artifactLocation": {"uri": _uri(file)}, "replacements": each} for file, each in by_file.items()
        ],
        "properties": {"safe": all(edit.is_safe for edit in finding.edits)},
    }


def _location(at: Location) -> Data:
    physical: Data = {"artifactLocation": {"uri": _uri(at.file)}}
    if at.line:
        physical["region"] = {"startLine": at.line}
        if at.column:
            physical["region"] |= {"startColumn": at.column, "endColumn": at.column + max(at.length, 1)}
        if at.text:
            physical["contextRegion"] = {"startLine": at.line, "snippet": _message(at.text)}
    return {"physicalLocation": physical}


def _uri(file: str) -> str:
    """Return the file's URI, relative to the current folder where possible, as code scanning expects."""
    if Path(file).is_relative_to(here := Path.cwd()) and here != here.parent:
        file = Path(file).relative_to(here).as_posix()
    if re.match(r"[A-Za-z]:[/\\]", file):
        return "file:///" + quote(file.replace("\\", "/"), safe="/:", errors="replace")
    return ("file://" if file.startswith("/") else "") + quote(file, errors="replace")
