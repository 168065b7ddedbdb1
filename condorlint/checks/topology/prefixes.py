"""Settings whose prefix keeps them from the daemon that reads them."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.assignments import used_names
from condorlint.analysis.site_attributes import advertised_names
from condorlint.checks import Problem, config_check
from condorlint.condor.knobs import knob
from condorlint.condor.knobs.meanings import readers_of
from condorlint.model.host import Host
from condorlint.model.report import Severity
from condorlint.model.settings import Setting, plain_name

_SUBSYSTEMS = ("MASTER", "COLLECTOR", "NEGOTIATOR", "SCHEDD", "SHADOW", "STARTD", "STARTER", "SUBMIT")
_OWN_STATE = {"SPOOL", "EXECUTE", "JOB_QUEUE_LOG", "SCHEDD_NAME", "STARTD_NAME", "NEGOTIATOR_NAME"}


def _prefixed(host: Host, prefix: str) -> list[Setting]:
    settings = (each for key, each in host.config.configured.items() if key.startswith(f"{prefix}."))
    return [each for each in settings if each.is_site_written and each.raw.strip() and knob(each.name)]


def _is_same(one: Setting, other: Setting) -> bool:
    return one.raw.lower() == other.raw.lower()


@config_check("setting-on-wrong-host", lint=True)
def prefix_of_another_daemon(host: Host) -> Iterator[Problem]:
    for prefix in _SUBSYSTEMS:
        for setting in _prefixed(host, prefix):
            name, readers = plain_name(setting.name), sorted(readers_of(setting.name))
            # A daemon may build the names that start with its own.
            if not readers or prefix in readers or name.startswith(f"{prefix}_"):
                continue
            if name in used_names(host) or name in advertised_names(host):
                continue
            if any(_is_same(setting, host.seen_by(reader)[name]) for reader in readers):
                continue
            nearest = next(filter(host.runs, readers), readers[0])
            reader = "condor_submit" if nearest == "SUBMIT" else f"the {nearest.lower()}"
            yield Problem(
                f"{setting.name} has no effect: {reader} reads {name}, and does not see this prefix.",
                blame=[setting],
                severity=Severity.WARNING,
                fix=f"Write {name} without the prefix.",
            )


@config_check("setting-on-wrong-host")
def prefix_is_not_the_local_name(host: Host) -> Iterator[Problem]:
    taken = {
        (name or "").upper() for each in host.daemons.values() for name in (each.local_name, each.subsystem)
    }
    for daemon in host.daemons.values():
        if not daemon.local_name or daemon.name.upper() in taken:
            continue
        view = host.seen_by(daemon.name)
        seen = {each: view[plain_name(each.name)] for each in _prefixed(host, daemon.name.upper())}
        if lost := [own for own, got in seen.items() if "." not in got.name and not _is_same(own, got)]:
            shares_state = any(plain_name(each.name) in _OWN_STATE for each in lost)
            yield Problem(
                f"{daemon.name} runs with the local name {daemon.local_name}, so it ignores the settings that "
                f"start with `{daemon.name}.` and takes the common ones.",
                blame=[host.seen_by("MASTER")[f"{daemon.name}_ARGS"], *lost],
                severity=Severity.ERROR if shares_state else Severity.WARNING,
                fix=f"Write `-local-name {daemon.name}`, or give the settings the prefix `{daemon.local_name}.`.",
            )
