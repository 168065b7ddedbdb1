"""Rehearse each pool's jobs before and after the change."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from condorlint.analysis.rehearsal.comparison import Comparison
from condorlint.analysis.rehearsal.hits import policy_hits
from condorlint.collect.fanout import Collector
from condorlint.collect.live.job_shapes import with_job_shapes
from condorlint.model.inventory import Target
from condorlint.model.plan import Forecast, Plan
from condorlint.model.pool import Snapshot, pools_of


def with_jobs(
    collector: Collector, targets: Sequence[Target], forecasts: Sequence[Forecast]
) -> list[Forecast]:
    """Return the forecasts with the real jobs, as far as the present and the proposed policies read them."""
    live, proposed = [each.live for each in forecasts], [each.future or each.live for each in forecasts]
    hosts = with_job_shapes(collector, targets, live, proposed)
    return [replace(each, live=host) for each, host in zip(forecasts, hosts, strict=True)]


def comparisons(before: Snapshot, after: Snapshot) -> dict[str, Comparison]:
    return {
        old.name: Comparison(old, new) for old, new in zip(pools_of(before), pools_of(after), strict=True)
    }


def with_effects(plan: Plan, compared: Sequence[Comparison]) -> Plan:
    """Return the plan with what the change does to jobs that can still run."""
    return replace(
        plan,
        lost_capacity=tuple(filter(None, (each.lost_capacity() for each in compared))),
        policy_hits=tuple(hit for each in compared for hit in policy_hits(each)),
    )
