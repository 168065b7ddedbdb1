"""What the logs of a host's daemons say, and whether it still goes on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta, timezone
from itertools import pairwise
from typing import NamedTuple

from condorlint.analysis.collectors import address_written_at
from condorlint.condor.log_times import written_at
from condorlint.condor.symptoms import CHILDREN, symptoms, symptoms_in_log_of
from condorlint.model.host import Host
from condorlint.model.remembering import remembered

_RECENT = 3 * 3600
_SHORTEST_PAUSE = 60
# The master notes an exit within so many seconds of the daemon's fatal error.
_TIME_TO_EXIT = 30


class LogLine(NamedTuple):
    symptom: str
    # What the named groups of the symptom's pattern have matched.
    parts: Mapping[str, str]
    # By the host's clock, or 0 if it cannot be read.
    time: int
    text: str
    file: str


@remembered
def log_of(host: Host, name: str) -> list[LogLine]:
    """The lines of a daemon's log, oldest first."""
    daemon = host.daemons.get(name)
    return list(_lines(host, name, daemon.subsystem, daemon.log)) if daemon and daemon.log else []


def last_job_error(host: Host, subsystem: str, since: float) -> list[LogLine]:
    """The newest line, if any, of the shadows of a SCHEDD or the starters of a STARTD."""
    child = CHILDREN[subsystem]
    texts = (text for daemon in host.daemons_of(subsystem) for text in daemon.child_log)
    return [line for line in _lines(host, child, child, texts) if line.time > since][-1:]


def _lines(host: Host, view: str, subsystem: str, texts: Iterable[str]) -> Iterator[LogLine]:
    config = host.seen_by(view)
    file, time_format = (config[knob].expanded or "" for knob in (f"{subsystem}_LOG", "DEBUG_TIME_FORMAT"))
    zone = timezone(timedelta(seconds=(host.system and host.system.utc_offset) or 0))
    now = datetime.fromtimestamp(host.now, zone)
    for text in texts:
        for symptom in symptoms_in_log_of(subsystem):
            if match := symptom.in_line(text):
                yield LogLine(
                    symptom.name, match.groupdict(), written_at(text, time_format, now) or 0, text, file
                )
                break


def last_time(host: Host, symptom: str) -> int:
    """When any of the host's logs last had a line of this row."""
    lines = (line for name in host.daemons for line in log_of(host, name))
    return max((line.time for line in lines if line.symptom == symptom), default=0)


def configured_at(host: Host, *names: str) -> float:
    """When the master, or one of these daemons, last started or was reconfigured."""
    daemons = [host.daemons[name] for name in ("MASTER", *names) if name in host.daemons]
    written = (address_written_at(host, each.name) for each in daemons)
    advertised = (ad.number("DaemonLastReconfigTime") for each in daemons for ad in each.ads or ())
    return max((time or 0 for time in (*written, *advertised)), default=0)


def ongoing(host: Host, lines: Iterable[LogLine], since: float) -> list[LogLine]:
    """One symptom's recent lines after `since`, if they came often enough and the next is not overdue."""
    now = host.now
    recent = [line for line in lines if max(since, now - _RECENT) < line.time < now + _RECENT / 10]
    times = sorted({line.time for line in recent})
    if not recent or len(times) < symptoms()[recent[0].symptom].times:
        return []
    longest_pause = max(later - earlier for earlier, later in pairwise(times))
    return recent if now - times[-1] <= max(2 * longest_pause, _SHORTEST_PAUSE) else []


def exits_of(host: Host, name: str) -> list[LogLine]:
    """The master's notes that this daemon has failed."""
    log = log_of(host, "MASTER")
    return [line for line in log if line.symptom == "daemon-exited" and line.parts["daemon"] == name]


def last_words(host: Host, name: str) -> LogLine | None:
    """Why a dead daemon's last run ended: its fatal error, or else what the master saw."""
    own = [line for line in log_of(host, name) if line.symptom in ("fatal-error", "daemon-starting")]
    exits = [line for line in exits_of(host, name) if not own or line.time >= own[-1].time]
    # A later run may have ended before it could write to its log.
    if own and own[-1].symptom == "fatal-error" and (not exits or fatal_errors_at(host, name, exits[-1:])):
        return own[-1]
    return exits[-1] if exits else None


def fatal_errors_at(host: Host, name: str, exits: Sequence[LogLine]) -> list[LogLine]:
    """The daemon's fatal errors that led to one of these exits."""
    return [
        line
        for line in log_of(host, name)
        if line.symptom == "fatal-error"
        and any(0 <= each.time - line.time <= _TIME_TO_EXIT for each in exits)
    ]


def may_be_turned_off(host: Host) -> bool:
    """Whether only MasterLog could tell a plain condor_off from crashes, and does not."""
    others = [each for each in host.daemons.values() if each.subsystem not in ("MASTER", "SHARED_PORT")]
    # A daemon that is told to stop removes its address file.
    has_left = all(each.is_down and not address_written_at(host, each.name) for each in others)
    return has_left and not any(line.symptom == "daemon-launched" for line in log_of(host, "MASTER"))
