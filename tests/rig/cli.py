"""The condorlint command, run as a user runs it."""

import json
import os
import subprocess
import sys

from tests.rig import components
from tests.rig.forked import run_forked

_TEXT = ("utf-8", "surrogateescape")


def condorlint(*arguments, env=None, cwd=None, input="", timeout=300):
    """With `env`, even an empty one, a new interpreter runs it. A value of None there removes that variable."""
    words = list(map(str, arguments))
    environment = {name: value for name, value in (os.environ | (env or {})).items() if value is not None}
    options = {"env": environment, "cwd": cwd, "input": input.encode(*_TEXT), "timeout": timeout}
    if env is None and components.running_test:
        result = run_forked(words, **options)
    else:
        result = subprocess.run([sys.executable, "-m", "condorlint", *words], capture_output=True, **options)
    result.stdout, result.stderr = result.stdout.decode(*_TEXT), result.stderr.decode(*_TEXT)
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
