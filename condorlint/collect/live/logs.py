"""From a reply to the lines of known symptoms in each daemon's log."""

from __future__ import annotations

from condorlint.collect.live.reply import Reply
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.symptoms import symptoms
from condorlint.model.facts import Daemon

_MOST_LINES = 200
_LONGEST_LINE = 400


def read_log(reply: Reply, daemon: Daemon, redactor: Redactor) -> tuple[str, ...] | None:
    """A schedd's lines are followed by those of its shadows."""
    lines = _lines(reply, daemon.name, daemon.subsystem)
    if lines is None:
        return None
    if daemon.subsystem == "SCHEDD":
        lines += _lines(reply, "SHADOW", "SHADOW") or ()
    # Only a whole secret is recognised, so the cut comes last.
    return tuple(redactor.text(line)[:_LONGEST_LINE] for line in lines)


def were_all_turned_off(reply: Reply) -> bool:
    """Whether the master's log ends in a plain condor_off, which condor_who does not tell from a crash."""
    off, on = symptoms()["all-daemons-gone"], symptoms()["daemon-launched"]
    switches = [
        line for line in _lines(reply, "MASTER", "MASTER") or () if off.in_line(line) or on.in_line(line)
    ]
    return bool(switches and off.in_line(switches[-1]))


def _lines(reply: Reply, view: str, subsystem: str) -> list[str] | None:
    frame = reply.first("log", f"{view} {subsystem}")
    return None if frame is None else [line.rstrip() for line in frame.lines[-_MOST_LINES:] if line]
