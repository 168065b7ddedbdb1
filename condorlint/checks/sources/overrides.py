"""Who else can change a daemon's configuration: other accounts, the environment and condor_config_val -set."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.analysis.programs import programs_of_live
from condorlint.analysis.reading import base_name, folder_of, reading_of
from condorlint.checks import Evidence, Location, Observed, Problem, Result, Unknown, check, config_check
from condorlint.checks.citing import listed
from condorlint.checks.problems import MISREAD
from condorlint.checks.sources.folders import config_folders
from condorlint.condor.values import as_flag
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.secrets import known_to_differ
from condorlint.model.settings import ENVIRONMENT, Setting

_USER_FILE = re.compile(r"[/\\]\.condor[/\\][^/\\]+$")
_ADMINISTRATORS = ("root", "wheel", "admin", "sudo", None)
_STICKY = 0o1000


def _is_persistent(path: str) -> bool:
    return ".config." in path and base_name(path).startswith(".config.")


def _daemon_uid(host: Host) -> str | None:
    uids = (daemon.settings.get("REAL_UID") for daemon in host.daemons.values())
    return next((uid.expanded for uid in uids if uid is not None and uid.expanded), None)


@check("config-source-writable", needs=Evidence.FILE_FACTS, uses=Evidence.RUNNING_VALUES)
def config_source_writable(host: Host) -> Iterator[Problem]:
    if host.is_windows or not host.runs_as_root:
        return
    files = [
        source.name for source in host.sources if not source.is_program and not _USER_FILE.search(source.name)
    ]
    root = host.files.get(files[0]) if files else None
    if root and root.uid and root.owner != "condor" and _daemon_uid(host) is None:
        return  # A personal pool that is not running.
    folders = config_folders(host)
    programs = (program.executable for program in programs_of_live(host))
    by_writer: dict[str, list[str]] = {}
    for path in dict.fromkeys((*files, *folders, *map(folder_of, files), *programs)):
        fact = host.files.get(path)
        # In a folder like /tmp, others can add files but not replace one.
        if fact and (writer := _writer(fact)) and not ((fact.mode or 0) & _STICKY and path not in folders):
            by_writer.setdefault(writer, []).append(path)
    for writer, paths in by_writer.items():
        rows = (Observed(path, _ownership(host.files[path])) for path in paths)
        yield Problem(
            f"The master runs as root, and {writer} can change its configuration, and so run any program as root.",
            blame=[*map(Location, paths), *rows],
            severity=Severity.WARNING if writer.endswith(" condor") else Severity.ERROR,
            subject=writer,
        )


def _writer(fact: FileFact) -> str | None:
    if fact.mode is None or fact.kind is FileKind.OTHER:
        return None
    if fact.mode & 0o002:
        return "every account"
    if fact.mode & 0o020 and fact.group not in _ADMINISTRATORS and fact.group != fact.owner:
        return f"the group {fact.group}"
    return f"the account {fact.owner or fact.uid}" if fact.uid else None


def _ownership(fact: FileFact) -> str:
    return f"{fact.owner}:{fact.group} {fact.mode or 0:04o}"


@check("hidden-override", needs=Evidence.RUNNING_VALUES)
def running_value_is_not_from_files(host: Host) -> Iterator[Problem]:
    for daemon in host.daemons.values():
        for name, running in daemon.settings.items():
            source = running.origin.source
            if source != ENVIRONMENT.source and source.lower() != "<runtime>" and not _is_persistent(source):
                continue
            on_disk = host.seen_by(daemon.name)[name]
            if _is_persistent(on_disk.origin.source) or not known_to_differ(running.raw, on_disk.raw):
                continue
            # Containers are configured by environment, in the place of files.
            if source != ENVIRONMENT.source or on_disk.is_site_written:
                origin = f"running {daemon.name.lower()}, from {running.origin}"
                yield _override(running, [on_disk, Observed(running.name, running.raw, origin)])


def _override(setting: Setting, blame: list[Setting | Observed]) -> Problem:
    name, fix = setting.name, None
    if setting.origin.source == ENVIRONMENT.source:
        how = f"the variable _CONDOR_{name} in the daemon's environment"
        fix = "Move the value to a config file, remove the variable from the service, and restart HTCondor."
    elif setting.origin.is_file:
        how = "a persistent setting (condor_config_val -set)"
    else:
        how = "a runtime setting (condor_config_val -rset), which the next restart will drop"
    return Problem(
        f"Edits to {name} in the files are ignored: its value comes from {how}.", blame, knobs=[name], fix=fix
    )


@config_check("hidden-override")
def override_on_disk(host: Host) -> Iterator[Problem]:
    personal = []
    for _, setting in host.configured():
        source = setting.origin.source
        if _USER_FILE.search(source) and source.endswith("user_config"):
            personal.append(setting)
        elif _is_persistent(source) and setting.name.upper() != "RUNTIME_CONFIG_ADMIN":
            steps = (step for step in reading_of(host).settings if step.name.upper() == setting.name.upper())
            written = [
                step.raw for step in steps if step.state != "skipped" and not _is_persistent(step.path)
            ]
            if known_to_differ(setting.raw, written[-1] if written else setting.default or ""):
                yield _override(setting, [setting])
    # The daemons of a personal pool read that file too.
    if personal and host.runs_as_root:
        yield Problem(
            f"The collecting account's own config file sets {listed([setting.name for setting in personal])}."
            " Daemons that run as root do not read it, so this report may not show what they see.",
            blame=personal,
            fix="Collect as another account or with `become`, or remove the settings from that file.",
            subject=MISREAD,
        )


@config_check("persistent-config-broken", lint=True)
def persistent_folder_unset(host: Host) -> Iterator[Result]:
    views = (host.seen_by(name) for name in host.daemons)
    for view in (view for view in views if as_flag(view["ENABLE_PERSISTENT_CONFIG"])):
        if view["PERSISTENT_CONFIG_DIR"].raw or view[f"{view.subsystem}_CONFIG"].raw:
            continue
        if host.is_fragment:
            yield Unknown("another file may set PERSISTENT_CONFIG_DIR")
        else:
            yield Problem(
                "ENABLE_PERSISTENT_CONFIG is on and PERSISTENT_CONFIG_DIR is not set, so daemons exit as they"
                " start, though tools still work.",
                blame=[view["ENABLE_PERSISTENT_CONFIG"], view["PERSISTENT_CONFIG_DIR"]],
            )


@check("persistent-config-broken", needs=Evidence.FILE_FACTS, uses=Evidence.RUNNING_VALUES)
def persistent_file_has_wrong_owner(host: Host) -> Iterator[Problem]:
    if host.is_windows or not host.config["PERSISTENT_CONFIG_DIR"].raw or (uid := _daemon_uid(host)) is None:
        return
    for name, daemon in host.daemons.items():
        view = host.seen_by(name)
        own = f"{view['PERSISTENT_CONFIG_DIR'].value}/.config.{daemon.subsystem}."
        for path, fact in host.files.items() if as_flag(view["ENABLE_PERSISTENT_CONFIG"]) else ():
            if f"{path}.".startswith(own) and fact.uid is not None and str(fact.uid) != uid:
                yield Problem(
                    f"{base_name(path)} does not belong to the account that starts HTCondor, so the"
                    f" {name.lower()} refuses it and exits at its next start or reconfig.",
                    blame=[Location(path), Observed(path, _ownership(fact))],
                    knobs=["PERSISTENT_CONFIG_DIR"],
                    fix="Give the file to root, or in a personal pool to the daemons' account.",
                    subject=base_name(path),
                )
