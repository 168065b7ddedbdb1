"""Configuration that HTCondor refuses to load."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.checks import Need, Observed, Place, Problem, config_check
from condorlint.condor.source import ParseError, parse
from condorlint.model.facts import ConfigError
from condorlint.model.host import Host


@config_check("config-parse-error", needs=Need.SOURCES)
def config_parse_error(host: Host) -> Iterator[Problem]:
    error = host.config_error
    if error is None:
        return
    cause = _cause(host, error)
    blame = (
        [Place(error.file, cause.line, cause.column) if cause else Place(error.file, error.line)]
        if error.file
        else []
    )
    yield Problem(
        "HTCondor cannot load this configuration"
        + (f": {cause.message.rstrip('.')}" if cause else "")
        + ". Every tool fails now, and running daemons exit at their next reconfig.",
        blame=blame,
        context=[Observed("HTCondor's message", error.message)],
        subject=error.file or "",
    )


def _cause(host: Host, error: ConfigError) -> ParseError | None:
    """HTCondor often gives only a line number, and our own parser can say what is wrong there."""
    document = parse(host.source_text(error.file or "") or "", host.version)
    there = (each for each in (*document.errors, *document.conditional_errors) if each.line == error.line)
    return next(there, None) or next(iter(document.errors), None)
