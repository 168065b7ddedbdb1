"""What a change does to jobs that can still run, as sentences and as data."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from condorlint.model.job_effects import LostCapacity, PolicyHit
from condorlint.model.plan import Plan
from condorlint.render.terminal import counted


def sentences(plan: Plan) -> list[tuple[str, tuple[str, ...]]]:
    """Return each sentence with the hosts that it is about."""
    return [
        *((_loss(each), each.hosts) for each in plan.lost_capacity),
        *((_hit(each), each.hosts) for each in plan.policy_hits),
    ]


def data(plan: Plan) -> dict[str, Any]:
    return {
        "lost_capacity": [asdict(each) | {"hosts": list(each.hosts)} for each in plan.lost_capacity],
        "policy_hits": [
            asdict(each) | {"hosts": list(each.hosts), "jobs": list(each.jobs)} for each in plan.policy_hits
        ],
    }


def _loss(loss: LostCapacity) -> str:
    before, after = loss.before, loss.after
    amounts = (
        (after.hosts, before.hosts, "hosts"),
        (after.cores, before.cores, "cores"),
        (after.memory_mb, before.memory_mb, "MB of memory"),
    )
    parts = [
        f"{kept:,} of {had:,} {unit}"
        for kept, had, unit in amounts
        if kept is not None and had and kept < had
    ]
    return f"jobs get less here; the pool keeps {', '.join(parts) or 'its size'}"


def _hit(hit: PolicyHit) -> str:
    if hit.count is None:
        return f"{hit.knob} changes; the jobs that it would hit are not known without the whole queue"
    if not hit.count:
        return f"the new {hit.knob} would hit none of the present jobs"
    more = " and others" if hit.count > len(hit.jobs) else ""
    return f"the new {hit.knob} would hit {counted(hit.count, 'present job')} at once: {', '.join(hit.jobs)}{more}"
