"""Sources that HTCondor or its users cannot open, or that it skips."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.reading import base_name, location_of, reading_of
from condorlint.checks import Evidence, Location, Observed, Problem, check, config_check
from condorlint.checks.sources.folders import config_folders
from condorlint.checks.sources.loading import FATAL, SAVE_AS_PLAIN_TEXT, UNOPENED
from condorlint.condor.source import Include, parse
from condorlint.condor.source.parser import starts_with_nul
from condorlint.condor.source.reader import Setting as Assigned
from condorlint.condor.source.reader import Step
from condorlint.condor.values import as_flag
from condorlint.model.facts import ConfigError, FileKind
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, split_list

_NOT_RUN = re.compile("not a valid command|command terminated")
_TRAIL = re.compile(r'Error "([^"]*)", Line (\d{1,9})|Line (\d{1,9}) while reading [a-z ]*config source (.*)')
_MIXED = re.compile(r"[^\s|,]+,.*\||.*\|\s*[^\s|]")
_MIXING = (
    "LOCAL_CONFIG_FILE mixes files and a command, and one bar makes the whole value a single command line"
)
_UNMIXING = "List only files here, and run the program with `include command : PROGRAM`."
# Packages name these, for sites that want them.
_OPTIONAL_BY_CUSTOM = re.compile(r".*/condor_config\.local|/usr/share/condor[^/]*/config\.d/?")


@config_check("config-source-broken", needs=Evidence.SOURCES, lint=True)
def source_cannot_be_opened(host: Host) -> Iterator[Problem]:
    error = host.config_error
    local = host.config["LOCAL_CONFIG_FILE"]
    if error is not None and UNOPENED.search(error.message):
        step = _line_that_names(host, error)
        mixed = isinstance(step, Assigned) and _MIXED.match(step.raw)
        cause = "HTCondor cannot open a file that is required"
        if _NOT_RUN.search(error.message):
            cause = "A program that supplies settings fails"
        yield Problem(
            f"{_MIXING if mixed else cause}, so the configuration does not load. {FATAL}",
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
        text = source.text or ""
        if "\0" not in text or (document := parse(text, host.version)).errors:
            continue
        if starts_with_nul(text):
            line = 1
            effect = "is saved as UTF-16, so HTCondor takes it for empty and none of its settings apply"
        elif "\0" in text.rstrip("\0\r\n"):
            line = document.nul_lines[0]
            effect = "has a NUL byte on this line, so HTCondor drops the rest of the line and joins the next one to it"
        else:
            continue  # Padding at the end hides nothing.
        yield Problem(
            f"{base_name(source.name)} {effect}.",
            blame=[Location(source.name, line)],
            fix=SAVE_AS_PLAIN_TEXT,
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
    folders = config_folders(host)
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
