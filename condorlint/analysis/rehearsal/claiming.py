"""Whether a job and a slot match, and still do when the slot is claimed for the job."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from condorlint.analysis.rehearsal.ads import TracedAd, Written
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.shutdown import shutting_down
from condorlint.analysis.rehearsal.slot_ads import slot_policy
from condorlint.analysis.rehearsal.slot_kinds import SlotKind
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage, Verdict
from condorlint.condor import classad
from condorlint.condor.classad.values import TRUTHS
from condorlint.model.host import Version

_STANDARD = ("cpus", "memory", "disk")
_CLAIMED = {
    "state": '"Claimed"',
    "currentrank": "MY.Rank",
    **dict.fromkeys(("enteredcurrentstate", "enteredcurrentactivity"), "time()"),
    **dict.fromkeys(("remoteowner", "remoteuser"), "TARGET.User"),
    **dict.fromkeys(("clientmachine", "remotescheddname"), classad.UNKNOWN),
    **dict.fromkeys(("remotegroup", "remotenegotiatinggroup", "remoteautoregroup"), classad.ANYTHING),
}
_DYNAMIC = {
    "slottype": '"Dynamic"',
    "dynamicslot": "true",
    "name": classad.UNKNOWN,
    "parentslotid": "MY.SlotID",
    **dict.fromkeys(("dslotid", "slottypeid"), classad.ANY_NUMBER),
}
_ONLY_PARTITIONABLE = ("partitionableslot", "numdynamicslots")
# In some releases a new dynamic slot has these until the startd next looks at the machine (HTCONDOR-2689).
_NOT_YET_MEASURED = {"keyboardidle": "-1", "loadavg": "-1.0", "consoleidle": "undefined"}


def _measures_late(version: Version | None) -> bool:
    is_in_range = version is not None and (23, 7, 2) <= version < (23, 10, 19)
    return is_in_range or version in ((24, 0, 1), (24, 1, 1))


class Claim:
    """A job's claim on a slot, given the slot's ad while it is free."""

    def __init__(self, job: TracedAd, kind: SlotKind, free: TracedAd, now: int) -> None:
        self._submitted = job
        self._kind = kind
        self._free = free
        self._now = now

    def verdicts(self) -> Iterator[Verdict | None]:
        job, free = self._job, self._free
        yield self._exits()
        yield shutting_down(free, Stage.SLOT, self._now)
        if "requirements" in job:
            yield Match(job, free, self._now).demand(job.written("Requirements"), Stage.SLOT)
        yield self._offer(free, job)
        # The slot is asked again when the job is about to start, and the schedd already calls it running.
        job = job.changed({"jobstatus": "2"})
        if not self._kind.type.partitionable:
            yield self._offer(self.slot, job, " once the slot is claimed")
            return
        yield from self._sizing()
        yield self._offer(self.slot, job, " on the dynamic slot")
        if _measures_late(self._kind.startd.version) and self._kind.read_by_policy & _NOT_YET_MEASURED.keys():
            fault = " on a new dynamic slot, which in this release has no idle time or load yet (24.0.2 mends that)"
            yield self._offer(self.slot.changed(_NOT_YET_MEASURED), job, fault)

    @cached_property
    def slot(self) -> TracedAd:
        """The slot that the job runs in, just before it starts."""
        claimed = self._free.changed(_CLAIMED)
        if "accountinggroup" in self._job:
            claimed["accountinggroup"] = classad.UNKNOWN
        if not self._kind.type.partitionable:
            return claimed
        dynamic = claimed.changed(_DYNAMIC, without=_ONLY_PARTITIONABLE)
        for resource in self._resources:
            request, amount = f"request{resource}", self._amount(resource)
            size = None if amount is None else str(max(int(amount), resource in _STANDARD))
            dynamic[resource] = size or classad.ANY_NUMBER
            if size and request in self._request:
                dynamic.write(resource, self._request.written(request).becomes(size))
            dynamic[f"totalslot{resource}"] = dynamic[resource]
        return dynamic

    def _exits(self) -> Verdict | None:
        """The verdict on a startd that ends because IS_OWNER, with no job, is neither true nor false."""
        alone = Match(self._free, None, self._now)
        policy = self._free.written("IsOwner") if "isowner" in self._free else None
        if policy is None or not policy.sources or alone.truths(policy) & TRUTHS:
            return None
        verdict = alone.verdict(policy, Stage.SLOT, Outcome.NEVER_MATCHES)
        return verdict.noted(" with no job, which ends the startd")

    def _offer(self, slot: TracedAd, job: TracedAd, when: str = "") -> Verdict | None:
        verdict = Match(slot, job, self._now).demand(slot.written("Requirements"), Stage.SLOT)
        return verdict and verdict.noted(when)

    def _sizing(self) -> Iterator[Verdict | None]:
        """What keeps the startd from cutting a dynamic slot."""
        if self._kind.startd.flag("MUST_MODIFY_REQUEST_EXPRS"):
            yield self._offer(self._free, self._modified, " once the request is modified")
        cores = self._amount("cpus")
        if cores is not None and cores < 1 and not self._consumption:
            cause = Match(self._request, self._free).cause(self._request.written("RequestCpus"))
            reason = f"{cause.name} gives the dynamic slot no core"
            yield Verdict(Stage.SLOT, Outcome.NEVER_MATCHES, reason, cause)

    def _amount(self, resource: str) -> float | None:
        """How much of the resource the dynamic slot gets, if that is known."""
        request = f"request{resource}"
        if request in self._request:
            return Match(self._request, self._free, self._now).number(request)
        return None if self._job.hides(request) or resource in _STANDARD else 0

    @property
    def _resources(self) -> tuple[str, ...]:
        return (*_STANDARD, *self._kind.startd.layout.custom)

    def _policy(self, name: str) -> Written | None:
        return slot_policy(self._kind.startd, self._kind.type, name)

    @cached_property
    def _consumption(self) -> dict[str, Written]:
        """By request, the policies that say what a job takes in the place of what it asks for."""
        if not self._kind.has_consumption_policy:
            return {}
        policies = {f"request{each}": self._policy(f"CONSUMPTION_{each}") for each in self._resources}
        return {request: policy for request, policy in policies.items() if policy}

    @cached_property
    def _job(self) -> TracedAd:
        """The job as it is matched."""
        if not self._consumption:
            return self._submitted
        unasked = {request: "0" for request in self._consumption if request not in self._submitted}
        match = Match(self._free, self._submitted.changed(unasked), self._now)
        job = self._submitted.changed({})
        for request, policy in self._consumption.items():
            _write_value(job, request, policy, match.value(policy))
        return job

    @cached_property
    def _modified(self) -> TracedAd:
        job = self._job.changed({})
        for resource in _STANDARD:
            if policy := self._policy(f"MODIFY_REQUEST_EXPR_REQUEST{resource}"):
                value = Match(job, self._free, self._now).value(policy)
                if isinstance(value, int | float) or value is classad.UNKNOWN:
                    _write_value(job, f"request{resource}", policy, value)
        return job

    @cached_property
    def _request(self) -> TracedAd:
        """The job with the startd's changes to its request, unless it then no longer fits."""
        if self._consumption:
            return self._job
        fits = Match(self._free, self._modified, self._now).holds(self._free.written("Requirements"))
        return self._job if fits is False else self._modified


def _write_value(job: TracedAd, request: str, policy: Written, value: classad.Value) -> None:
    if value is classad.UNKNOWN:
        job[request] = classad.ANY_NUMBER
    else:
        text = str(int(value)) if isinstance(value, int | float) else "undefined"
        job.write(request, policy.becomes(text))
