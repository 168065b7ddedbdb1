"""From a probe's output to a Host, or to the reason why there is none."""

from __future__ import annotations

import re
import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from condorlint.collect.live import rights
from condorlint.collect.live.daemons import (
    AddressFile,
    DaemonReader,
    address_file,
    listed_daemons,
    running_values,
)
from condorlint.collect.live.maps import map_source
from condorlint.collect.live.master import with_told_master
from condorlint.collect.live.reply import OUTGREW, TIMED_OUT, BadReply, Frame, Reply
from condorlint.collect.live.script import Probe
from condorlint.collect.live.system import detected_os, read_files, read_system
from condorlint.collect.live.views import Layering, read_dumps
from condorlint.collect.options import MAX_SOURCE_BYTES
from condorlint.condor.dump import BadDump, parse_config_error, parse_sources
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.versions import platform_in, version_in
from condorlint.model.facts import ConfigError, FileFact, FileKind, System
from condorlint.model.gaps import Gap, GapKind
from condorlint.model.host import Basis, Host
from condorlint.model.inventory import Target
from condorlint.model.settings import Config
from condorlint.transport.base import Dialect, Output
from condorlint.transport.powershell import error_text

_NO_ROOT_CONFIG = re.compile(
    r"Neither the environment variable CONDOR_CONFIG|File specified in CONDOR_CONFIG"
)
_OUT_OF_MEMORY = re.compile(r"bad_alloc|out of memory|memory exhausted", re.I)
_CANNOT_OPEN = re.compile(r"can't open file(?!.*No such file)", re.I)
_PARTIAL = (GapKind.UNREADABLE_SOURCE, GapKind.PROGRAM_NEEDS_RIGHTS)


def unread_host(target: Target, reason: str) -> Host:
    return Host(
        target.name, target.pool, target.groups, collected_at=time.time(), failure=reason, os=target.os
    )


class SubmitHost(NamedTuple):
    """What a second visit needs of the first, and a Host must not hold."""

    redactor: Redactor
    schedds: Mapping[str, AddressFile]


class HostReader:
    """One instance serves a run, so that its hosts share what they have in common."""

    def __init__(self) -> None:
        self._layering = Layering()
        self.submit_hosts: dict[str, SubmitHost] = {}

    def read(self, target: Target, probe: Probe, output: Output, reply: Reply | None = None) -> Host:
        """Return the host that the output describes, or that `reply` does if it is given."""
        try:
            reply = reply or Reply(output.stdout, probe.nonce, output.dialect)
            return self._read(target, probe, output, reply)
        except _NotInstalled as error:
            return replace(unread_host(target, str(error)), lacks_htcondor=True)
        except (BadReply, BadDump) as error:
            said = "" if isinstance(error, _Refusal) else _last_words(output)
            return unread_host(target, Redactor(probe.options.key, (), {}).text(f"{error}{said}"))
        except MemoryError:
            return unread_host(target, "the controller has too little memory to read the probe's reply")

    def _read(self, target: Target, probe: Probe, output: Output, reply: Reply) -> Host:
        banner, listing = _basics(reply, probe)
        version, os = version_in(banner), target.os or detected_os(reply)
        system = read_system(reply, output, probe.options.key)
        dumps = read_dumps(reply)
        texts = {frame.argument: frame.text for frame in reply.every("text")}
        files = read_files(reply, probe.options.key)
        daemons = listed_daemons(reply)
        running = {name: running_values(reply, name) for name in daemons}
        redactor = Redactor(probe.options.key, (*dumps.tables.values(), *running.values()), texts)

        names = list(dict.fromkeys((*parse_sources(listing.text), *dumps.sources, *texts)))
        tables = with_told_master(dumps.tables, reply, running.get("MASTER", {}), set(names))
        views = self._layering.views((version, os), tables, daemons, redactor.table)
        gaps = [*_closed_paths(names, views, files, system), *dumps.gaps]
        lacks_rights = probe.live and not rights.has_the_daemons_rights(system, running)
        error = dumps.error
        if not views:
            failed = listing if listing.status else reply.first("raw") or listing
            error, reason = _load_failure(failed, files, system)
            gaps.append(Gap(GapKind.CONFIG_DOES_NOT_LOAD, reason))
        if error and lacks_rights and (gap := rights.failed_program(error, system)):
            error = None
            gaps = [*(each for each in gaps if each.kind is not GapKind.CONFIG_DOES_NOT_LOAD), gap]
        gaps += (
            Gap(GapKind.OVERSIZED_SOURCE, f"{name} is too large to read", name)
            for name, text in texts.items()
            if len(text) > MAX_SOURCE_BYTES
        )
        gaps += (
            Gap(GapKind.FILE_FACTS, f"the owners and modes of files are unknown: {frame.complaint}")
            for frame in reply.every("stat")
            if frame.status == TIMED_OUT
        )
        if probe.live:
            reader = DaemonReader(reply, files, redactor, probe.options.queue)
            daemons = {name: reader.read(daemon, running[name]) for name, daemon in daemons.items()}
            gaps += (gap for daemon in daemons.values() for gap in reader.gaps(daemon))
            answering = (
                each for each in daemons.values() if each.subsystem == "SCHEDD" and running[each.name]
            )
            if schedds := {each.name: address_file(reply, each.name) for each in answering}:
                self.submit_hosts[target.name] = SubmitHost(redactor, schedds)
        if lacks_rights:
            gaps += rights.withheld_values(names, views, daemons, system)

        kept = {name: text for name, text in texts.items() if len(text) <= MAX_SOURCE_BYTES}
        return Host(
            name=target.name,
            pool=target.pool,
            groups=target.groups,
            basis=Basis.LIVE if probe.live else Basis.FILES,
            collected_at=output.answered_at,
            gaps=tuple(Gap(gap.kind, redactor.text(gap.reason), redactor.text(gap.subject)) for gap in gaps),
            os=os,
            version=version,
            platform=platform_in(banner),
            sources=tuple(redactor.source(name, kept.get(name)) for name in names),
            config_error=error and redactor.error(error),
            views=views,
            partial_config=any(gap.kind in _PARTIAL for gap in gaps),
            aborts={
                frame.argument: redactor.text(_abort_message(frame.text)) for frame in reply.every("abort")
            },
            unstable=dumps.unstable,
            daemons=daemons,
            files={redactor.text(path): fact for path, fact in files.items()},
            maps=tuple(map_source(frame.argument, frame.text, redactor) for frame in reply.every("map")),
            system=system if probe.live else None,
        )


class _Refusal(BadReply):
    """The probe ran, and says why it cannot go on."""


class _NotInstalled(_Refusal):
    """The host has no condor_config_val."""


def _basics(reply: Reply, probe: Probe) -> tuple[str, Frame]:
    if missing := reply.first("missing"):
        where = f"in {missing.argument}" if missing.argument else "on the PATH or in the usual places"
        advice = "" if probe.live else ". A config tree needs it on this machine; `condorlint lint` does not."
        raise _NotInstalled(
            f"HTCondor is not installed: no condor_config_val {where}; set condor_bin if it is{advice}"
        )
    banner, listing = reply.first("version"), reply.first("config")
    if banner is None or listing is None:
        raise BadReply("the probe's reply is damaged")
    if version_in(banner.text) is None:
        raise _Refusal(f"condor_config_val does not run: {banner.complaint}")
    return banner.text, listing


def _last_words(output: Output) -> str:
    if output.dialect is Dialect.POWERSHELL:
        said = error_text(output.stderr)
    else:
        said = output.stderr[-4000:].decode("utf-8", "replace")
    if not said.strip() and len(output.stdout) < 1000:
        said = output.stdout.decode("utf-8", "replace")
    said = " ".join(said.split())[-300:]
    return f"; the host said: {said}" if said else ""


def _closed_paths(
    sources: list[str], views: Mapping[str, Config], files: Mapping[str, FileFact], system: System
) -> Iterator[Gap]:
    """The paths that this account cannot read, which HTCondor skips in silence."""
    folders = [name for view in views.values() for name in view["LOCAL_CONFIG_DIR"].known_items]
    for path in dict.fromkeys((*sources, *folders)):
        fact = files.get(path)
        if fact is not None and not fact.readable and fact.kind is not FileKind.MISSING:
            reason = f"{path} is not readable by {system.user or 'this account'}, so its settings are unknown"
            yield Gap(GapKind.UNREADABLE_SOURCE, reason, path)


def _load_failure(
    frame: Frame, files: Mapping[str, FileFact], system: System
) -> tuple[ConfigError | None, str]:
    """A fault of the configuration, unless it may be only this account that cannot load it."""
    if frame.status == TIMED_OUT:
        return (
            None,
            "the configuration did not load in time: a program that it runs hangs, or macros form a cycle",
        )
    if frame.status == OUTGREW or _OUT_OF_MEMORY.search(frame.errors):
        return None, "the configuration did not load: a program that it runs, or a macro, grows without end"
    error = parse_config_error(frame.errors)
    if _NO_ROOT_CONFIG.search(frame.errors):
        return None, "the root config file is missing or not readable; set root_config if it is elsewhere"
    blamed = files.get(error.file or "")
    closed = blamed is not None and not blamed.readable and blamed.kind is not FileKind.MISSING
    if closed or (system.uid != 0 and _CANNOT_OPEN.search(error.message)):
        return None, f"{system.user or 'this account'} cannot load the configuration: {error.message}"
    if not frame.errors.strip():
        error = ConfigError(f"condor_config_val crashes on it ({frame.complaint})")
    return error, "the configuration does not load, so its values are unknown"


def _abort_message(stderr: str) -> str:
    match = re.search(r'ERROR "(.*)" at line \d+ in file', stderr[-8192:], re.S)
    return " ".join((match[1] if match else stderr).split())[:300]
