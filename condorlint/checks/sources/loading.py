"""Configuration that HTCondor refuses to load."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.reading import base_name, location_of, reading_of
from condorlint.checks import Evidence, Location, Observed, Problem, config_check
from condorlint.condor.knobs import knob, suggest_template
from condorlint.condor.source import ParseError, Use, parse
from condorlint.model.facts import ConfigError
from condorlint.model.grouping import group_by
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import plain_name

FATAL = "Every tool fails, and running daemons exit at their next reconfig."
UNOPENED = re.compile(
    r"Can't read config source|can't open file|not a valid command|command terminated", re.I
)
_REFUSED_VALUE = re.compile(r"([\w.]{1,200}) in the condor configuration|(\w{1,200}) is '[^']*', must be")
SAVE_AS_PLAIN_TEXT = "Save the file as ASCII, or as UTF-8 without a byte-order mark."
_MOST_ERRORS = 10


@config_check("config-parse-error", needs=Evidence.SOURCES, lint=True)
def config_parse_error(host: Host) -> Iterator[Problem]:
    yield from _not_configuration(host)
    if host.basis is Basis.LINT:
        yield from _found_by_reading(host)
    error = host.config_error
    if error is None or UNOPENED.search(error.message):
        return
    if any(source.looks_like and source.name == error.file for source in host.sources):
        return
    if refused := _refused_value(host, error):
        yield refused
        return
    cause = _cause(host, error)
    line, column = (cause.line, cause.column) if cause else (error.line, None)
    why = f": {cause.message.rstrip('.')}" if cause else ""
    yield Problem(
        f"HTCondor cannot load this configuration{why}. {FATAL}",
        blame=[Location(error.file, line, column)] if error.file else [],
        context=[Observed("HTCondor's message", error.message)],
        knobs=_knobs_at(host, error.file or "", cause) if cause else (),
        fix=_advice(host, error.file or "", cause) if cause else None,
        subject=error.file or "",
    )


def _not_configuration(host: Host) -> Iterator[Problem]:
    for source in (each for each in host.sources if each.looks_like):
        if host.config_error and host.config_error.file == source.name:
            effect, severity = f"HTCondor reads it as such, and cannot load it. {FATAL}", None
        elif host.basis is Basis.LINT:
            effect, severity = "Where HTCondor reads it, it fails or takes its lines for settings.", None
        elif host.views:
            effect = "HTCondor reads it as such, and takes its lines for settings."
            severity = Severity.WARNING
        else:
            continue
        yield Problem(
            f"{base_name(source.name)} is not configuration: it looks like {source.looks_like}. {effect}",
            blame=[Location(source.name, 1)],
            severity=severity,
            fix="Move it to where HTCondor does not read it. `include command : PROGRAM` runs a script.",
            subject=source.name,
        )


def _refused_value(host: Host, error: ConfigError) -> Problem | None:
    """The problem of a knob that is read during loading, for which HTCondor names no line."""
    match = _REFUSED_VALUE.search(error.message)
    if match is None:
        return None
    name = match[1] or match[2]
    steps = (s for s in reading_of(host).settings if plain_name(s.name) == name.upper())
    written = [step for step in steps if step.state != "skipped"][-1:]
    return Problem(
        f"HTCondor cannot load this configuration: it does not accept the value of {name}. {FATAL}",
        blame=[*map(location_of, written)],
        context=[Observed("HTCondor's message", error.message)],
        knobs=[name],
        fix="Write True or False." if re.search("boolean|'true'", error.message) else None,
    )


def _cause(host: Host, error: ConfigError) -> ParseError | None:
    """What our own parser finds at the error's line, since HTCondor often gives only the number."""
    document = parse(host.source_text(error.file or "") or "", host.version)
    read = (failure.error for failure in reading_of(host).failures if failure.path == error.file)
    there = (
        each for each in (*document.errors, *document.conditional_errors, *read) if each.line == error.line
    )
    return next(there, None) or next(iter(document.errors), None)


def _knobs_at(host: Host, path: str, error: ParseError) -> list[str]:
    """The knob that the faulty line was meant to set, or to continue."""
    if error.kind not in ("unclosed-block", "missing-operator", "illegal-name") or not (
        text := host.source_text(path)
    ):
        return []
    word = re.match(r"[ \t]*([\w.]+)[ \t@]", text.split("\n")[error.line - 1])
    if word and (error.kind == "unclosed-block" or (word[1].isupper() and knob(word[1]))):
        return [word[1]]
    above = (each for each in parse(text, host.version).assignments if each.last_line == error.line - 1)
    return [each.name for each in above if each.value.endswith(("&&", "||", ",", "("))]


def _found_by_reading(host: Host) -> Iterator[Problem]:
    # The limit of size is ours, so the run is incomplete instead. A guarded `error` is the author's own check.
    faults = (
        each
        for each in reading_of(host).failures
        if each.error.kind != "too-large" and (each.certain or each.error.kind != "error-directive")
    )
    for path, failures in group_by(faults, lambda each: each.path).items():
        for failure in failures[:_MOST_ERRORS]:
            error = failure.error
            when = "" if failure.certain else " where it takes this branch"
            yield Problem(
                f"HTCondor cannot load this configuration{when}: {error.message.rstrip('.')}. {FATAL}",
                blame=[Location(path, error.line, error.column)],
                fix=_advice(host, path, error),
                subject=f"{path} {error.kind}",
            )


def _advice(host: Host, path: str, error: ParseError) -> str | None:
    if error.kind in ("bom", "utf-16"):
        return SAVE_AS_PLAIN_TEXT
    if error.kind == "comment-after-use":
        return "Put the comment on a line of its own."
    return _template_advice(host, path, error) if error.kind == "unknown-template" else None


def _template_advice(host: Host, path: str, error: ParseError) -> str:
    for use in parse(host.source_text(path) or "", host.version).statements:
        if isinstance(use, Use) and use.line == error.line:
            for near in filter(None, (suggest_template(use.category, each.name) for each in use.templates)):
                return f"Did you mean `use {near.category} : {near.name}`?"
    return "Use a template that this release has; `condor_config_val use CATEGORY` lists them."
