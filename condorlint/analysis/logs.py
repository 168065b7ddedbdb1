"""What the logs of a host's daemons say, and whether it still goes on."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from condorlint.analysis.collectors import address_written_at
from condorlint.condor.symptoms import symptom_in, written_at
from condorlint.model.host import Host
from condorlint.model.remembering import remembered

_RECENT = 3 * 3600
_SHORTEST_PAUSE = 60
# The master notes an exit within so many seconds of the daemon's fatal error.
_TIME_TO_EXIT = 30


class LogLine(NamedTuple):
    symptom: str
    # What the groups of the symptom's pattern have matched.
    parts: tuple[str, ...]
    # By the host's clock, or 0 if the line's time is in a format of the site's own.
    time: int
    text: str
    file: str


@remembered
def log_of(host: Host, name: str) -> list[LogLine]:
    """The lines of a daemon's log, oldest first."""
    daemon = host.daemons.get(name)
    if daemon is None:
        return []
    offset = (host.system and host.system.utc_offset) or 0
    lines = []
    for text in daemon.log or ():
        if found := symptom_in(text):
            symptom, match = found
            view, subsystem = ("SHADOW",) * 2 if symptom.subsystems == "SHADOW" else (name, daemon.subsystem)
            file = host.seen_by(view)[f"{subsystem}_LOG"].expanded or ""
            lines.append(LogLine(symptom.name, match.groups(), written_at(text, offset) or 0, text, file))
    return lines


def configured_at(host: Host, *names: str) -> float:
    """When the master, or one of these daemons, last started or was reconfigured."""
    daemons = [host.daemons[name] for name in ("MASTER", *names) if name in host.daemons]
    written = (address_written_at(host, each.name) for each in daemons)
    advertised = (ad.number("DaemonLastReconfigTime") for each in daemons for ad in each.ads or ())
    return max((time or 0 for time in (*written, *advertised)), default=0)


def ongoing(host: Host, lines: Iterable[LogLine], since: float, least: int) -> list[LogLine]:
    """The recent lines after `since`, if they came at `least` so many times and the next is not overdue."""
    now = host.now
    recent = [line for line in lines if max(since, now - _RECENT) < line.time < now + _RECENT / 10]
    times = sorted({line.time for line in recent})
    if len(times) < least:
        return []
    longest_pause = max(later - earlier for earlier, later in pairwise(times))
    return recent if now - times[-1] <= max(2 * longest_pause, _SHORTEST_PAUSE) else []


def exits_of(host: Host, name: str) -> list[LogLine]:
    """The master's notes that this daemon has failed."""
    return [
        line for line in log_of(host, "MASTER") if line.symptom == "daemon-exited" and line.parts[0] == name
    ]


def last_words(host: Host, name: str) -> LogLine | None:
    """Why a dead daemon's last run ended: its fatal error, or else what the master saw."""
    own = [line for line in log_of(host, name) if line.symptom in ("fatal-error", "daemon-starting")]
    if own and own[-1].symptom == "fatal-error":
        return own[-1]
    started = own[-1].time if own else 0
    return next((line for line in reversed(exits_of(host, name)) if line.time >= started), None)


def fatal_errors_at(host: Host, name: str, exits: Sequence[LogLine]) -> list[LogLine]:
    """The daemon's fatal errors that led to one of these exits."""
    return [
        line
        for line in log_of(host, name)
        if line.symptom == "fatal-error"
        and any(0 <= each.time - line.time <= _TIME_TO_EXIT for each in exits)
    ]
