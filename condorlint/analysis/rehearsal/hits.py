"""The jobs in the queue on which a changed policy would act at once, by their real age and use."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.jobs import HELD, RUNNING, job_id
from condorlint.analysis.rehearsal import running
from condorlint.analysis.rehearsal.ads import TracedAd
from condorlint.analysis.rehearsal.claiming import Claim
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.comparison import Comparison
from condorlint.analysis.rehearsal.jobs import Job, JobKind, ordinary_jobs, real_jobs
from condorlint.analysis.rehearsal.rehearsing import present_time
from condorlint.analysis.rehearsal.slot_kinds import SlotKind, slot_kinds
from condorlint.analysis.rehearsal.verdicts import Outcome
from condorlint.analysis.rehearsal.week import CLOCK
from condorlint.condor import classad
from condorlint.model.ads import Ad
from condorlint.model.host import Host
from condorlint.model.hostnames import in_natural_order
from condorlint.model.job_effects import PolicyHit
from condorlint.model.pool import Pool

_OF_THE_STARTD = ("PREEMPT", "SUSPEND")
_MOST_NAMED = 5


def policy_hits(comparison: Comparison) -> list[PolicyHit]:
    """A hit for each policy on waiting or running jobs that the change adds or rewrites."""
    today, then = _policies(comparison.before), _policies(comparison.after)
    hosts: dict[str, list[str]] = {}
    for (host, knob), text in then.items():
        if today.get((host, knob)) != text:
            hosts.setdefault(knob, []).append(host)
    if not hosts:
        return []
    hit: dict[str, list[Ad]] = {}
    for knob, ad in _newly_hit(comparison):
        hit.setdefault(knob, []).append(ad)
    schedds = [daemon for host in comparison.before.hosts for daemon in host.daemons_of("SCHEDD")]
    is_known = bool(schedds) and all(daemon.job_shapes is not None for daemon in schedds)
    # That no job of a sample is hit proves nothing.
    no_hit = None if any(daemon.shapes_are_a_sample for daemon in schedds) else 0
    return [
        PolicyHit(
            comparison.after.name,
            knob,
            in_natural_order(names),
            (sum(int(ad.number("JobCount") or 1) for ad in hit.get(knob, ())) or no_hit)
            if is_known
            else None,
            in_natural_order(map(job_id, hit.get(knob, ())))[:_MOST_NAMED],
        )
        for knob, names in hosts.items()
    ]


def _policies(pool: Pool) -> dict[tuple[str, str], str]:
    """The text of each policy that may act, by host and knob."""
    found = [
        policy
        for job in ordinary_jobs(pool)
        for action in running.PERIODIC_ACTIONS
        for policy in running.system_policies(job.schedd, action)
    ]
    texts = {(host.name, each.name): each.text.text for each in found for host in each.author.hosts}
    for kind in slot_kinds(pool):
        for name in _OF_THE_STARTD:
            texts.update({(host.name, name): kind.ad.written(name).text.text for host in kind.hosts})
    return {key: text for key, text in texts.items() if text.lower() != "false"}


def _newly_hit(comparison: Comparison) -> Iterator[tuple[str, Ad]]:
    today, then = _Policies(comparison.before), _Policies(comparison.after)
    for job in real_jobs(comparison.before):
        moved = comparison.moved(job)
        if moved is None or job.kind is not JobKind.QUEUED:
            continue
        for ad in job.ads:
            if (knob := then.acting_on(moved, ad)) and not today.acting_on(job, ad):
                yield knob, ad


class _Policies:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._now = present_time(pool)
        self._kinds: dict[Host | None, list[SlotKind]] = {}
        for kind in slot_kinds(pool):
            for host in kind.hosts:
                self._kinds.setdefault(host, []).append(kind)
        self._slots: dict[tuple[Job, SlotKind], TracedAd] = {}

    def acting_on(self, job: Job, queued: Ad) -> str | None:
        """The knob of the policy that acts on the job as it is now."""
        ad, status = job.ad.changed(queued.attributes), queued.number("JobStatus")
        for policy, outcome in running.periodic_policies(ad):
            if not (status == HELD and outcome is Outcome.HELD) and Match(ad, None, self._now).holds(policy):
                return policy.name
        return self._of_the_startd(job, ad, queued) if status == RUNNING else None

    def _of_the_startd(self, job: Job, ad: TracedAd, queued: Ad) -> str | None:
        slot_name, _, machine = (queued.text("RemoteHost") or "").rpartition("@")
        number = slot_name.removeprefix("slot").partition("_")[0]
        kinds = self._kinds.get(self._pool.find(machine), [])
        kind = next((each for each in kinds if number.isdecimal() and int(number) in (each.ids or ())), None)
        since = queued.number("JobCurrentStartDate")
        if kind is None or since is None:
            return None
        if (job, kind) not in self._slots:
            self._slots[job, kind] = Claim(job.ad, kind, kind.ad, self._now).slot
        age, ad = self._now - int(since), ad.changed({"jobstate": '"Running"'})
        slot = running.busy_slot(self._slots[job, kind], ad, int(since), age)
        slot.update(dict.fromkeys(CLOCK, classad.ANY_NUMBER))
        verdict = running.startd_policy(Match(slot, ad, self._now), age)
        if verdict is None or verdict.outcome in (Outcome.RUNS, Outcome.UNKNOWN):
            return None
        return "SUSPEND" if verdict.outcome is Outcome.SUSPENDED else "PREEMPT"
