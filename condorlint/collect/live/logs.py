"""From a reply to the lines of known symptoms in each daemon's log."""

from __future__ import annotations

from dataclasses import replace

from condorlint.collect.live.reply import Reply
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.symptoms import CHILDREN, symptoms
from condorlint.model.facts import Daemon

_MOST_LINES = 200
_LONGEST_LINE = 400


def with_logs(daemon: Daemon, reply: Reply, redactor: Redactor) -> Daemon:
    """The daemon with the lines of its own log, and of its shadows or starters."""

    def redacted(view: str, subsystem: str) -> tuple[str, ...] | None:
        lines = _lines(reply, view, subsystem)
        # Only a whole secret is recognised, so the cut comes last.
        return None if lines is None else tuple(redactor.text(line)[:_LONGEST_LINE] for line in lines)

    child = CHILDREN.get(daemon.subsystem, "")
    return replace(
        daemon, log=redacted(daemon.name, daemon.subsystem), child_log=redacted(child, child) or ()
    )


def were_all_turned_off(reply: Reply) -> bool:
    """Whether the master's log ends in a plain condor_off, which condor_who does not tell from a crash."""
    off, on = symptoms()["all-daemons-gone"], symptoms()["daemon-launched"]
    switches = [
        line for line in _lines(reply, "MASTER", "MASTER") or () if off.in_line(line) or on.in_line(line)
    ]
    return bool(switches and off.in_line(switches[-1]))


def _lines(reply: Reply, view: str, subsystem: str) -> list[str] | None:
    frame = reply.first("log", f"{view} {subsystem}")
    return None if frame is None else [line.rstrip("\r") for line in frame.lines[-_MOST_LINES:] if line]
