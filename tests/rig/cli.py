"""The condorlint command, run as a user runs it."""

import json
import os
import subprocess
import sys


def condorlint(*arguments, env=None, cwd=None, input=None, timeout=300):
    """A value of None in `env` removes that variable."""
    environment = {name: value for name, value in (os.environ | (env or {})).items() if value is not None}
    result = subprocess.run(
        [sys.executable, "-m", "condorlint", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        env=environment,
        cwd=cwd,
        input=input or "",
        timeout=timeout,
    )
    assert "Traceback" not in result.stderr, result.stderr
    return result


def report_of(*arguments, **options):
    """The exit code and the JSON report."""
    result = condorlint(*arguments, "--format", "json", **options)
    assert result.returncode in (0, 1, 3), result.stderr
    return result.returncode, json.loads(result.stdout)


def findings(report, rule):
    return [finding for finding in report["findings"] if finding["rule"] == rule]


def alarms(report):
    """The warnings and errors, in a form that reads well when an assertion fails."""
    return [
        (finding["rule"], finding["affected"], finding["message"])
        for finding in report["findings"]
        if finding["severity"] != "info"
    ]
