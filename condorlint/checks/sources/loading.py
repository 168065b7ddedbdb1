"""Configuration that HTCondor refuses to load, or loads without some of its sources."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.reading import base_name, location_of, reading_of
from condorlint.checks import Evidence, Location, Observed, Problem, check, config_check
from condorlint.condor.knobs import suggest_template
from condorlint.condor.source import Include, ParseError, Use, parse
from condorlint.condor.source.parser import starts_with_nul
from condorlint.condor.source.reader import Failure, Step
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.condor.values import as_flag
from condorlint.model.facts import ConfigError, FileKind
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, plain_name, split_list

_FATAL = "Every tool fails, and running daemons exit at their next reconfig."
_UNOPENED = re.compile(
    r"Can't read config source|can't open file|not a valid command|command terminated", re.I
)
_NOT_RUN = re.compile("not a valid command|command terminated")
_TRAIL = re.compile(r'Error "([^"]*)", Line (\d{1,9})|Line (\d{1,9}) while reading [a-z ]*config source (.*)')
_REFUSED_VALUE = re.compile(r"([\w.]{1,200}) in the condor configuration|(\w{1,200}) is '[^']*', must be")
_MIXED = re.compile(r"[^\s|,]+,.*\||.*\|\s*[^\s|]")
_MIXING = (
    "LOCAL_CONFIG_FILE mixes files and a command, and one bar makes the whole value a single command line"
)
_UNMIXING = "List only files here, and run the program with `include command : PROGRAM`."
_SAVE_AS_PLAIN_TEXT = "Save the file as ASCII, or as UTF-8 without a byte-order mark."
_MOST_ERRORS = 10
# Packages name these, for sites that want them.
_OPTIONAL_BY_CUSTOM = re.compile(r".*/condor_config\.local|/usr/share/condor[^/]*/config\.d/?")


@config_check("config-parse-error", needs=Evidence.SOURCES, lint=True)
def config_parse_error(host: Host) -> Iterator[Problem]:
    yield from _not_configuration(host)
    if host.basis is Basis.LINT:
        yield from _found_by_reading(host)
    error = host.config_error
    if error is None or _UNOPENED.search(error.message):
        return
    if any(source.looks_like and source.name == error.file for source in host.sources):
        return
    if refused := _refused_value(host, error):
        yield refused
        return
    cause = _cause(host, error)
    blame = (
        [Location(error.file, cause.line, cause.column) if cause else Location(error.file, error.line)]
        if error.file
        else []
    )
    yield Problem(
        "HTCondor cannot load this configuration"
        + (f": {cause.message.rstrip('.')}" if cause else "")
        + f". {_FATAL}",
        blame=blame,
        context=[Observed("HTCondor's message", error.message)],
        fix=_advice(host, error.file or "", cause) if cause else None,
        subject=error.file or "",
    )


def _not_configuration(host: Host) -> Iterator[Problem]:
    for source in (each for each in host.sources if each.looks_like):
        if host.config_error and host.config_error.file == source.name:
            effect, severity = f"HTCondor reads it as such, and cannot load it. {_FATAL}", None
        elif host.basis is Basis.LINT:
            effect, severity = "Where HTCondor reads it, it fails or takes its lines for settings.", None
        elif host.views:
            effect, severity = (
                "HTCondor reads it as such, and takes its lines for settings.",
                Severity.WARNING,
            )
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
        f"HTCondor cannot load this configuration: it does not accept the value of {name}. {_FATAL}",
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


def _found_by_reading(host: Host) -> Iterator[Problem]:
    by_file: dict[str, list[Failure]] = {}
    for failure in reading_of(host).failures:
        if failure.error.kind == "too-large":
            continue  # The limit is ours, so the run is incomplete instead.
        # A guarded `error` line is the author's own check.
        if failure.certain or failure.error.kind != "error-directive":
            by_file.setdefault(failure.path, []).append(failure)
    for path, failures in by_file.items():
        for failure in failures[:_MOST_ERRORS]:
            error = failure.error
            when = "" if failure.certain else " where it takes this branch"
            yield Problem(
                f"HTCondor cannot load this configuration{when}: {error.message.rstrip('.')}. {_FATAL}",
                blame=[Location(path, error.line, error.column)],
                fix=_advice(host, path, error),
                subject=f"{path} {error.kind}",
            )


def _advice(host: Host, path: str, error: ParseError) -> str | None:
    if error.kind in ("bom", "utf-16"):
        return _SAVE_AS_PLAIN_TEXT
    if error.kind == "comment-after-use":
        return "Put the comment on a line of its own."
    return _template_advice(host, path, error) if error.kind == "unknown-template" else None


def _template_advice(host: Host, path: str, error: ParseError) -> str:
    for use in parse(host.source_text(path) or "", host.version).statements:
        if isinstance(use, Use) and use.line == error.line:
            for near in filter(None, (suggest_template(use.category, each.name) for each in use.templates)):
                return f"Did you mean `use {near.category} : {near.name}`?"
    return "Use a template that this release has; `condor_config_val use CATEGORY` lists them."


@config_check("config-source-broken", needs=Evidence.SOURCES, lint=True)
def source_cannot_be_opened(host: Host) -> Iterator[Problem]:
    error = host.config_error
    local = host.config["LOCAL_CONFIG_FILE"]
    if error is not None and _UNOPENED.search(error.message):
        step = _line_that_names(host, error)
        mixed = isinstance(step, Assigned) and _MIXED.match(step.raw)
        cause = (
            "A program that supplies settings fails"
            if _NOT_RUN.search(error.message)
            else "HTCondor cannot open a file that is required"
        )
        yield Problem(
            f"{_MIXING if mixed else cause}, so the configuration does not load. {_FATAL}",
            blame=[location_of(step)] if step else [Location(error.file, error.line)] if error.file else [],
            context=[Observed("HTCondor's message", error.message)],
            knobs=[step.name] if isinstance(step, Assigned) else [],
            fix=_UNMIXING if mixed else None,
        )
    elif _MIXED.match(local.raw):
        yield Problem(f"{_MIXING}, so the files are not read.", blame=[local], fix=_UNMIXING)


@config_check("config-source-broken", needs=Evidence.SOURCES, lint=True)
def source_has_nul_bytes(host: Host) -> Iterator[Problem]:
    """A file that does not load because of them is a `config-parse-error`."""
    for source in host.sources:
        text = host.source_text(source.name) or ""
        if "\0" not in text or (document := parse(text, host.version)).errors:
            continue
        if starts_with_nul(text):
            line, effect = (
                1,
                "is saved as UTF-16, so HTCondor takes it for empty and none of its settings apply",
            )
        elif "\0" in text.rstrip("\0\r\n"):
            line = document.nul_lines[0]
            effect = "has a NUL byte on this line, so HTCondor drops the rest of the line and joins the next one to it"
        else:
            continue  # Padding at the end hides nothing.
        yield Problem(
            f"{base_name(source.name)} {effect}.",
            blame=[Location(source.name, line)],
            fix=_SAVE_AS_PLAIN_TEXT,
            subject=source.name,
        )


def _line_that_names(host: Host, error: ConfigError) -> Step | None:
    """The line that brought in the source that failed, from the chain in HTCondor's message."""
    reading = reading_of(host)
    includes = {(s.path, s.line): s for s in reading.steps if isinstance(s.statement, Include)}
    for match in _TRAIL.finditer(error.message):
        if step := includes.get((match[1] or match[4], int(match[2] or match[3]))):
            return step
    naming = [s for s in reading.settings if s.name.upper() == "LOCAL_CONFIG_FILE" and s.state != "skipped"]
    return naming[-1] if naming and "Include Depth" not in error.message else None


@check("config-source-broken", uses=Evidence.FILE_FACTS)
def source_is_skipped(host: Host) -> Iterator[Problem]:
    folders, files = host.config["LOCAL_CONFIG_DIR"], host.config["LOCAL_CONFIG_FILE"]
    for path in _missing(host, folders):
        yield Problem(
            f"The LOCAL_CONFIG_DIR {path} does not exist. HTCondor skips it in silence, so whatever was meant to"
            " be in it is not in force.",
            blame=[folders],
            # A tree may name a folder that only the real host has.
            severity=Severity.WARNING if _is_own(host, path) else Severity.INFO,
            subject=path,
        )
    if as_flag(host.config["REQUIRE_LOCAL_CONFIG_FILE"]) is not True and _missing(host, files):
        yield Problem(
            "A LOCAL_CONFIG_FILE entry does not exist. REQUIRE_LOCAL_CONFIG_FILE is off, so HTCondor carries on"
            " without it.",
            blame=[files],
            context=[Observed("missing", path) for path in _missing(host, files)],
            severity=Severity.INFO,
            fix="Correct the path, unless the file is meant to be optional.",
        )


def _is_own(host: Host, path: str) -> bool:
    root = host.config["CONFIG_ROOT"].expanded or "\0"
    return host.basis is Basis.LIVE or path.startswith(root) or not re.match(r"[/\\]|[A-Za-z]:", path)


def _missing(host: Host, setting: Setting) -> list[str]:
    if not setting.is_configured or "|" in setting.raw:
        return []
    return [
        path
        for path in split_list(setting.expanded or "")
        if (fact := host.files.get(path)) and fact.kind is FileKind.MISSING
        if not _OPTIONAL_BY_CUSTOM.fullmatch(path.replace("\\", "/"))
    ]


@check("config-source-broken", role="SCHEDD", needs=Evidence.FILE_FACTS)
def source_is_closed_to_users(host: Host) -> Iterator[Problem]:
    if not host.runs_as_root:
        return
    folders = split_list(host.config["LOCAL_CONFIG_DIR"].expanded or "")
    for path in (*folders, *(source.name for source in host.sources)):
        fact = host.files.get(path)
        # A group of the site's own may hold all of its users.
        if fact and fact.mode is not None and not fact.mode & 0o4 and base_name(path) != "user_config":
            for_group = fact.mode & 0o40 and fact.group not in ("root", "condor", "wheel")
            if for_group or "/.config." in path:
                continue
            fatal = path not in folders and as_flag(host.config["REQUIRE_LOCAL_CONFIG_FILE"]) is True
            effect = "fail" if fatal else "run without its settings"
            yield Problem(
                f"Ordinary users cannot read {path}, so their condor_submit and other tools {effect}.",
                blame=[Location(path), Observed("mode", f"{fact.mode:04o}", path)],
                severity=Severity.ERROR if fatal else Severity.WARNING,
                fix="Make it readable by all (0644, or 0755 for a folder), and keep secrets in other files.",
                subject=path,
            )
