"""Whether a negotiator sees a job and a slot, and gives the job a share of the pool."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from condorlint.analysis.rehearsal.ads import DaemonConfig, TracedAd, daemons_in, quoted
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.quotas import Quotas
from condorlint.analysis.rehearsal.schedd import schedd_ad
from condorlint.analysis.rehearsal.slot_kinds import slot_kinds
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage, Verdict
from condorlint.analysis.slots import has_other_slots
from condorlint.condor import classad
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.settings import split_list

_STAGE = Stage.NEGOTIATOR


class Negotiator:
    def __init__(self, pool: Pool, author: DaemonConfig) -> None:
        self._pool = pool
        self._author = author
        self._slot_constraint = author.policy("NEGOTIATOR_SLOT_CONSTRAINT")
        size_knobs = ("NEGOTIATOR_SLOT_POOLSIZE_CONSTRAINT", "GROUP_DYNAMIC_MACH_CONSTRAINT")
        self._size_constraint = author.policy(*size_knobs)
        admission = DaemonConfig(author.hosts, "COLLECTOR").policy("COLLECTOR_REQUIREMENTS")
        self._admission = admission if author.host.runs("COLLECTOR") else None

    @property
    def reads(self) -> frozenset[str]:
        """What it reads of a slot."""
        policies = (self._slot_constraint, self._admission)
        return frozenset(name for policy in policies if policy for name in policy.reads)

    def on_job(self, job: TracedAd, now: int) -> Iterator[Verdict | None]:
        constraint = self._author.policy("NEGOTIATOR_SUBMITTER_CONSTRAINT")
        if constraint or self._admission:
            submitter = _submitter_ad(job)
            yield self._admits(schedd_ad(job.author), now)
            yield self._admits(submitter, now)
            yield Match(submitter, None, now).demand(constraint, _STAGE)
        yield Match(job, None, now).demand(self._author.policy("NEGOTIATOR_JOB_CONSTRAINT"), _STAGE)
        yield self._share(job)

    def on_slot(self, job: TracedAd, slot: TracedAd, now: int) -> Iterator[Verdict | None]:
        yield self._admits(slot, now)
        yield Match(slot, None, now).demand(self._slot_constraint, _STAGE)
        if "concurrencylimits" in job:
            yield from self._concurrency_limits(job, Match(job, slot, now).value("ConcurrencyLimits"))

    def starved_groups(self) -> Iterator[Verdict]:
        """A verdict on each starved group that was meant to get slots, in a pool whose size is known."""
        return self._quotas.too_small() if self._author.items("GROUP_NAMES") and self._size else iter(())

    def _admits(self, ad: TracedAd, now: int) -> Verdict | None:
        if self._admission is None:
            return None
        return Match(TracedAd("", self._admission.author), ad, now).demand(self._admission, _STAGE)

    def _concurrency_limits(self, job: TracedAd, limits: classad.Value) -> Iterator[Verdict]:
        for item in split_list(limits) if isinstance(limits, str) else ():
            name, _, amount = item.partition(":")
            wanted = classad.read_number(amount, real=True)
            wanted = wanted if isinstance(wanted, int | float) and wanted > 0 else 1
            of_set = [f"CONCURRENCY_LIMIT_DEFAULT_{name.rpartition('.')[0]}"] if "." in name else []
            setting = self._author.setting(f"{name}_LIMIT", *of_set, "CONCURRENCY_LIMIT_DEFAULT")
            limit = self._author.number(setting)
            if setting is not None and limit is not None and wanted > limit:
                taken = f"a job takes {wanted:g} of the concurrency limit {name}"
                reason = f"{taken}, and {setting.name} is {limit:g}"
                yield Verdict(_STAGE, Outcome.NEVER_MATCHES, reason, self._author.blame(setting))

    def _share(self, job: TracedAd) -> Verdict | None:
        if self._size == 0:
            return self._empty_pool()
        if not self._quotas.groups:
            return None
        submitter = Match(job).value("AccountingGroup ?: Owner")
        if isinstance(submitter, str):
            return self._quotas.starves(submitter.rpartition(".")[0])
        group = Match(job).value("AcctGroup")
        return self._quotas.starves(group) if isinstance(group, str) and "accountinggroup" in job else None

    @cached_property
    def _quotas(self) -> Quotas:
        return Quotas(self._author, self._size)

    @cached_property
    def _size(self) -> float | None:
        """The weight of the slots that it shares out."""
        if not self._pool.is_whole or has_other_slots(self._pool) or not slot_kinds(self._pool):
            return None
        uses_weights = self._author.flag("NEGOTIATOR_USE_SLOT_WEIGHTS", default=True)
        size = 0.0
        for kind in slot_kinds(self._pool):
            match = Match(kind.ad)
            counts = match.holds(self._size_constraint) if self._size_constraint else True
            value = match.value("SlotWeight" if uses_weights else "Cpus")
            if counts is None or kind.count is None or value is classad.UNKNOWN:
                return None
            weight = value if isinstance(value, int | float) and value >= 0 else 1
            size += weight * kind.count * len(kind.hosts) if counts else 0
        return size

    def _empty_pool(self) -> Verdict:
        slot = slot_kinds(self._pool)[0].ad
        if verdict := Match(slot).demand(self._size_constraint, _STAGE):
            return verdict
        weight = slot.written("SlotWeight")
        reason = f"{weight.name} is 0 on every slot, so there is nothing to share out"
        return Verdict(_STAGE, Outcome.NEVER_MATCHES, reason, Match(slot).cause(weight))


@remembered
def negotiators(pool: Pool) -> list[Negotiator]:
    return [Negotiator(pool, each) for each in daemons_in(pool, "NEGOTIATOR")]


def _submitter_ad(job: TracedAd) -> TracedAd:
    """The ad that a schedd sends for each user or group member, which has none of the job's attributes."""
    schedd = schedd_ad(job.author)
    ad = schedd.changed({"mytype": '"Submitter"', "scheddname": schedd["name"], "name": classad.UNKNOWN})
    ad.title = "submitter"
    name = Match(job).value("AccountingGroup ?: Owner")
    domain = job.author.policy("ACCOUNTING_DOMAIN", "UID_DOMAIN")
    if isinstance(name, str) and domain and domain.is_known:
        ad["name"] = quoted(f"{name}@{domain.text.text}")
    return ad
