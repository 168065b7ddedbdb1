"""Takes a job through the stages, on each kind of slot."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from condorlint.analysis.jobs import flocks
from condorlint.analysis.rehearsal import running, schedd
from condorlint.analysis.rehearsal.ads import TIME, TracedAd
from condorlint.analysis.rehearsal.claiming import Claim
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.jobs import Job, JobKind, from_known_users
from condorlint.analysis.rehearsal.negotiator import negotiators
from condorlint.analysis.rehearsal.slot_kinds import SlotKind, slot_kinds
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage, Verdict, decisive
from condorlint.analysis.rehearsal.week import CLOCK, MINUTES, clock, minutes_that_differ
from condorlint.analysis.slots import has_other_slots, hosts_with_unseen_slots
from condorlint.condor import classad
from condorlint.condor.submit.request import UNIVERSES
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

_FOLLOWED = (UNIVERSES["vanilla"], UNIVERSES["java"], UNIVERSES["local"], UNIVERSES["scheduler"])
# A policy that names a date may let jobs in later, and one that does sums on the time may do so at other hours.
_DELAYS = tuple(hours * 3600 for hours in (6, 12, 18, 60, 108, 365 * 24))
_OF_THE_USER = frozenset({"owner", "user", "iwd"})
_SOME_DISK_KB = 2 * 1024 * 1024


@dataclass(frozen=True)
class Trial:
    """A job on one kind of slot, with a verdict for each stage up to the first that stops it."""

    slot: SlotKind
    steps: tuple[Verdict, ...]

    @cached_property
    def verdict(self) -> Verdict:
        return decisive(Stage.RUNNING, self.steps[::-1])


class Rehearsal:
    """One job's way through a pool."""

    def __init__(self, pool: Pool, job: Job) -> None:
        self.job = job
        self._pool = pool
        self._now = present_time(pool)
        self._trials: dict[SlotKind, Trial] = {}

    @cached_property
    def steps(self) -> tuple[Verdict, ...]:
        """The stages on the submit host."""
        submitted = decisive(Stage.SUBMIT, schedd.submitting(self.job))
        if submitted.outcome is not Outcome.RUNS:
            return (submitted,)
        job, ad, now = self.job, self._ad, self._now
        if Match(ad).value("JobUniverse") not in _FOLLOWED:
            doubt = Verdict(Stage.SCHEDD, Outcome.UNKNOWN, "jobs of this universe are not rehearsed")
            return submitted, doubt
        admitting = schedd.admitting(job, ad, now) if job.request else ()
        verdicts = chain(admitting, running.waiting(ad, now), schedd.starting(job, ad, now))
        queued = decisive(Stage.SCHEDD, verdicts)
        if queued.stops or schedd.needs_a_slot(ad):
            return submitted, queued
        return submitted, queued, self._under_the_schedd

    @property
    def trials(self) -> list[Trial]:
        """A trial on each kind of slot, or none if the job does not come as far as a slot or needs none."""
        return list(self._each_trial())

    def trials_on(self, hosts: Collection[str]) -> list[Trial]:
        """The trials on the hosts with these names, or else all."""
        trials = self.trials
        return [trial for trial in trials if any(host.name in hosts for host in trial.slot.hosts)] or trials

    @cached_property
    def may_run(self) -> bool:
        """False only if the job certainly runs nowhere."""
        if not self._reaches_slots:
            return not self.steps[-1].stops
        trials = (self._tried(kind) for kind in self._kinds() if self._may_want(kind))
        return any(not trial.verdict.stops for trial in trials) or self.elsewhere is not None

    @cached_property
    def verdict(self) -> Verdict:
        """Where the job runs, else what is not known, else the obstacle."""
        if not self._reaches_slots:
            return decisive(Stage.RUNNING, self.steps[::-1])
        if not self.may_run:
            return self.obstacle()
        best = None
        for verdict in (trial.verdict for trial in self._each_trial() if not trial.verdict.stops):
            if best is None or best.outcome is Outcome.UNKNOWN or verdict.outcome is Outcome.RUNS:
                best = verdict
            if best.outcome is Outcome.RUNS:
                break
        return decisive(Stage.RUNNING, (best or self.elsewhere, *self.steps))

    @cached_property
    def elsewhere(self) -> Verdict | None:
        """Why the job may run on slots that are not known."""
        pool, job = self._pool, self.job
        unseen = {host.name for host in pool.unread} | pool.omitted | hosts_with_unseen_slots(pool)
        if job.runs_on is not None:
            reason = "some of its hosts were not read" if pool.omitted or unseen & job.runs_on else ""
        elif flocks(job.schedd.host) or job.schedd.host.runs("JOB_ROUTER"):
            reason = "the job may flock or be routed to another pool"
        elif unseen or has_other_slots(pool):
            reason = "the pool may have slots on hosts that were not read"
        else:
            reason = "" if pool.running("STARTD") else "the pool has no slots of its own now"
        # A policy of the schedd follows the job to any slot, and a negotiator's to any slot of its pool.
        if not reason or self._under_the_schedd.stops:
            return None
        return Verdict(Stage.SLOT, Outcome.UNKNOWN, reason)

    def obstacle(self, hosts: Collection[str] = ()) -> Verdict:
        """The verdict that stops the job, on some hosts or on any, and is the likeliest to be a mistake."""
        if not self._reaches_slots:
            return self.steps[-1]
        trials = self.trials_on(hosts)
        counts: Counter[str] = Counter()
        for trial in trials:
            counts[trial.verdict.reason] += len(trial.slot.hosts)

        def likelihood(verdict: Verdict) -> tuple[int, ...]:
            has_no_value = verdict.cause is not None and verdict.cause.value not in ("true", "false")
            return verdict.stage, bool(verdict.sources), has_no_value, counts[verdict.reason]

        none = Verdict(Stage.SLOT, Outcome.NEVER_MATCHES, "none of its hosts has a slot")
        fallback = self._under_the_schedd if self._under_the_schedd.stops else none
        return max((trial.verdict for trial in trials), key=likelihood, default=fallback)

    @cached_property
    def _ad(self) -> TracedAd:
        return running.queued_at(self.job.ad, self._now)

    @cached_property
    def _reaches_slots(self) -> bool:
        if self.steps[0].outcome is not Outcome.RUNS or self.steps[-1].stops:
            return False
        return Match(self._ad).value("JobUniverse") in _FOLLOWED and schedd.needs_a_slot(self._ad)

    @cached_property
    def _under_the_schedd(self) -> Verdict:
        return decisive(Stage.RUNNING, running.under_the_schedd(self._ad, self._now))

    @cached_property
    def _with_each_negotiator(self) -> list[Verdict]:
        verdicts = (each.on_job(self._ad, self._now) for each in negotiators(self._pool))
        return [decisive(Stage.NEGOTIATOR, each) for each in verdicts]

    @cached_property
    def _read_of_slots(self) -> frozenset[str]:
        """What the job, its schedd and the negotiators read of a slot."""
        start = self.job.schedd.policy("START_VANILLA_UNIVERSE")
        others = (each.reads for each in negotiators(self._pool))
        own = self._ad.reach(("requirements", "concurrencylimits"))
        return own.union(start.reads if start else (), *others)

    def _kinds(self) -> Iterator[SlotKind]:
        for whole in slot_kinds(self._pool, self.job.runs_on) if self._reaches_slots else ():
            yield from whole.told_apart(self._read_of_slots)

    def _may_want(self, kind: SlotKind) -> bool:
        """A quick test of both sides' Requirements, which spares the search for a clause to blame."""
        sides = (Match(kind.at_any_time, self._ad), Match(self._ad, kind.at_any_time))
        return kind.has_consumption_policy or all(
            side.holds(side.my.written("Requirements")) is not False
            for side in sides
            if "requirements" in side.my
        )

    def _each_trial(self) -> Iterator[Trial]:
        return (self._with_some_disk(self._tried(kind)) for kind in self._kinds())

    def _with_some_disk(self, trial: Trial) -> Trial:
        """The trial without the doubt that a disk of unknown size casts on a job which needs little of it."""
        kind, verdict = trial.slot, trial.verdict
        if verdict.outcome is not Outcome.UNKNOWN or "disk" not in verdict.reads:
            return trial
        if kind.ad["disk"] is not classad.ANY_NUMBER or kind.startd.view["RESERVED_DISK"].is_configured:
            return trial
        again = self._trial(kind, self._now, MINUTES[0], disk=str(_SOME_DISK_KB))
        return trial if again.verdict.stops else again

    def _tried(self, kind: SlotKind) -> Trial:
        if kind not in self._trials:
            self._trials[kind] = self._at_the_best_time(kind)
        return self._trials[kind]

    def _at_the_best_time(self, kind: SlotKind) -> Trial:
        first = self._trial(kind, self._now, MINUTES[0])
        times: Iterable[tuple[int, int]] = ()
        if first.verdict.stops and first.verdict.reads & CLOCK:
            minutes = minutes_that_differ(kind.read_by_policy | self._read_of_slots)
            times = ((self._now, minute) for minute in minutes)
        elif first.verdict.stops and TIME in first.verdict.reads:
            times = ((self._now + delay, MINUTES[0]) for delay in _DELAYS)
        for now, minute in times:
            trial = self._trial(kind, now, minute)
            if not trial.verdict.stops or trial.verdict.reads.isdisjoint({*CLOCK, TIME}):
                return trial
        return first

    def _trial(self, kind: SlotKind, now: int, minute: int, **assumed: str) -> Trial:
        job = self._ad if now == self._now else running.queued_at(self.job.ad, now)
        slot = kind.ad.changed(clock(minute) | assumed)
        steps = [self._negotiation(job, slot, now)]
        claim = Claim(job, kind, slot, now)
        if not steps[-1].stops:
            verdicts = chain([schedd.accepting_slot(job, slot, now)], claim.verdicts())
            steps.append(decisive(Stage.SLOT, verdicts))
        if not steps[-1].stops:
            policies = chain(
                running.starting(job, now),
                running.in_a_container(job, slot),
                running.transferring(job, slot),
                [running.outside_the_folders(self.job), self._under_the_schedd],
                running.under_the_startd(job, claim.slot, now, minute),
            )
            steps.append(decisive(Stage.RUNNING, policies))
        return Trial(kind, tuple(steps))

    def _negotiation(self, job: TracedAd, slot: TracedAd, now: int) -> Verdict:
        """The best of the negotiators' verdicts, since one that makes the match is enough."""
        verdicts = (
            decisive(Stage.NEGOTIATOR, chain([on_job], each.on_slot(job, slot, now)))
            for each, on_job in zip(negotiators(self._pool), self._with_each_negotiator, strict=True)
        )
        return min(
            verdicts,
            key=lambda verdict: (verdict.stops, verdict.outcome is Outcome.UNKNOWN),
            default=Verdict(Stage.NEGOTIATOR),
        )


@remembered
def rehearse(pool: Pool, job: Job) -> Rehearsal:
    rehearsal = Rehearsal(pool, job)
    if job.request is None and not rehearsal.may_run and not rehearsal.verdict.sources and job.again:
        # A queued ad does not say which of its parts the site wrote. Submitting it again does.
        again = Rehearsal(pool, job.again)
        if not again.may_run and again.verdict.outcome is rehearsal.verdict.outcome:
            return again
    if job.kind is JobKind.ORDINARY and rehearsal.may_run and rehearsal.verdict.reads & _OF_THE_USER:
        # An ordinary job is nobody's, so only the users who were seen can settle a policy on who submits from where.
        by_user = [Rehearsal(pool, each) for each in from_known_users(pool, job)]
        if by_user and not any(each.may_run for each in by_user):
            return by_user[0]
    return rehearsal


@remembered
def present_time(pool: Pool) -> int:
    return int(max(host.collected_at for host in pool.hosts))
