"""Whether a daemon's own policy ends it before a job can reach it."""

from __future__ import annotations

from condorlint.analysis.rehearsal.ads import TracedAd
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage, Verdict

SHUTDOWN_KNOBS = ("DAEMON_SHUTDOWN_FAST", "DAEMON_SHUTDOWN")
_SINCE_THE_START = ("daemonstarttime", "enteredcurrentstate", "enteredcurrentactivity")


def shutting_down(idle: TracedAd, stage: Stage, now: int) -> Verdict | None:
    """The verdict on a daemon whose DAEMON_SHUTDOWN is true when it has just started."""
    # One that ends after some idle time, as a pilot does, can take jobs.
    for name in SHUTDOWN_KNOBS:
        if policy := idle.author.policy(name):
            fresh = idle.changed({"monitorselfage": "1", **dict.fromkeys(_SINCE_THE_START, str(now - 1))})
            match = Match(fresh, None, now)
            if match.holds(policy):
                verdict = match.verdict(policy, stage, Outcome.NEVER_MATCHES)
                return verdict.noted(f", which ends the {idle.author.daemon.lower()} as it starts")
    return None
