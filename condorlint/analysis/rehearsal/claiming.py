"""Whether a job and a slot match, and still do when the slot is claimed for it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from condorlint.analysis.rehearsal.ads import TracedAd, Written
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.slot_ads import slot_policy
from condorlint.analysis.rehearsal.slot_kinds import SlotKind
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage, Verdict
from condorlint.analysis.slots import host_layout
from condorlint.condor import classad

_STANDARD = ("cpus", "memory", "disk")
_OF_A_PARTITIONABLE_SLOT = ("partitionableslot", "numdynamicslots")
_CLAIMED = {
    "state": '"Claimed"',
    **dict.fromkeys(("remoteowner", "remoteuser"), "TARGET.User"),
    **dict.fromkeys(("clientmachine", "remotescheddname"), classad.UNKNOWN),
    **dict.fromkeys(("remotegroup", "remotenegotiatinggroup", "remoteautoregroup"), classad.ANYTHING),
    "currentrank": "MY.Rank",
}


class Claim:
    def __init__(self, job: TracedAd, kind: SlotKind, free: TracedAd, now: int) -> None:
        self._job = job
        self._kind = kind
        self._free = free
        self._now = now

    def verdicts(self) -> Iterator[Verdict | None]:
        job, free = self._job, self._free
        if "requirements" in job:
            yield Match(job, free, self._now).demand(job.written("Requirements"), Stage.SLOT)
        yield self._offer(free, job)
        if self._kind.type.partitionable:
            yield from self._splitting()
        again = self._offer(self.slot, job)
        where = "the dynamic slot" if self._kind.type.partitionable else "the slot is claimed"
        yield again and replace(
            again, reason=f"{again.reason} on {where}".replace(" on the slot is", " once the slot is")
        )

    def _offer(self, slot: TracedAd, job: TracedAd) -> Verdict | None:
        return Match(slot, job, self._now).demand(slot.written("Requirements"), Stage.SLOT)

    def _splitting(self) -> Iterator[Verdict | None]:
        if self._has_consumption_policy:
            yield from self._consuming()
        elif self._kind.startd.flag("MUST_MODIFY_REQUEST_EXPRS"):
            yield self._offer(self._free, self._modified)

    @cached_property
    def slot(self) -> TracedAd:
        """The slot that the job runs in, just before it starts."""
        claimed = self._free.changed(_CLAIMED)
        if "accountinggroup" in self._job:
            claimed["accountinggroup"] = classad.UNKNOWN
        if not self._kind.type.partitionable:
            return claimed
        own = {"slottype": '"Dynamic"', "dynamicslot": "true", "name": classad.UNKNOWN}
        numbers = {
            "dslotid": classad.ANY_NUMBER,
            "parentslotid": "MY.SlotID",
            "slottypeid": classad.ANY_NUMBER,
        }
        dynamic = claimed.changed(own | numbers, without=_OF_A_PARTITIONABLE_SLOT)
        for resource in self._resources:
            written, amount = self._granted(resource)
            dynamic[resource] = classad.ANY_NUMBER
            if amount is not None:
                text = str(max(int(amount), 1) if resource in _STANDARD else int(amount))
                dynamic[resource] = text
                if written:
                    dynamic.write(resource, written._replace(text=written.text.becomes(text)))
            dynamic[f"totalslot{resource}"] = dynamic[resource]
        return dynamic

    @property
    def _resources(self) -> tuple[str, ...]:
        return (*_STANDARD, *host_layout(self._kind.startd.host, self._kind.startd.daemon).custom)

    def _policy(self, name: str) -> Written | None:
        return slot_policy(self._kind.startd, self._kind.type, name)

    def _granted(self, resource: str) -> tuple[Written | None, float | None]:
        """What decides the dynamic slot's amount of a resource, and that amount."""
        if self._has_consumption_policy and (policy := self._policy(f"CONSUMPTION_{resource}")):
            return policy, Match(self._free, self._asking, self._now).number(policy)
        request = f"request{resource}"
        if request not in self._job:
            return None, None if self._job.hides(request) else 0
        return self._request.written(request), Match(self._request, self._free, self._now).number(request)

    @cached_property
    def _modified(self) -> TracedAd:
        job = self._job.changed({})
        for resource in _STANDARD:
            if policy := self._policy(f"MODIFY_REQUEST_EXPR_REQUEST{resource}"):
                value = Match(job, self._free, self._now).value(policy)
                if isinstance(value, int | float):
                    job.write(
                        f"request{resource}", policy._replace(text=policy.text.becomes(str(int(value))))
                    )
                elif value is classad.UNKNOWN:
                    job[f"request{resource}"] = classad.ANY_NUMBER
        return job

    @cached_property
    def _request(self) -> TracedAd:
        """The startd drops its changes to a request if the job then no longer fits."""
        slot = self._free
        fits = Match(slot, self._modified, self._now).holds(slot.written("Requirements"))
        return self._job if fits is False else self._modified

    @cached_property
    def _has_consumption_policy(self) -> bool:
        return bool(
            self._kind.startd.flag(
                f"SLOT_TYPE_{self._kind.type.number}_CONSUMPTION_POLICY", "CONSUMPTION_POLICY"
            )
        )

    @cached_property
    def _asking(self) -> TracedAd:
        """A consumption policy sees 0 for a request that the job does not make."""
        requests = (f"request{resource}" for resource in self._resources)
        return self._job.changed({name: "0" for name in requests if name not in self._job})

    def _consuming(self) -> Iterator[Verdict]:
        match = Match(self._free, self._asking, self._now)
        for resource in self._resources:
            if policy := self._policy(f"CONSUMPTION_{resource}"):
                value, supply = match.value(policy), match.number(f"MY.{resource}")
                if isinstance(value, int | float):
                    fault = (
                        f"takes {value:g} of the slot's {supply:g}"
                        if supply is not None and not 0 <= value <= supply
                        else ""
                    )
                else:
                    fault = "" if value is classad.UNKNOWN else "is not a number"
                if fault:
                    cause = self._kind.startd.blame(self._kind.startd.view[policy.name])
                    yield Verdict(Stage.SLOT, Outcome.NEVER_MATCHES, f"{policy.name} {fault}", cause)
