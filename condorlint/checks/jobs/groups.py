"""Accounting groups whose share of this pool never comes to a slot."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.rehearsal.negotiator import negotiators
from condorlint.checks import Evidence, Problem, pool_check
from condorlint.checks.jobs.obstacles import cited
from condorlint.model.pool import Pool
from condorlint.model.report import Severity


@pool_check("group-quota-invalid", role="NEGOTIATOR", uses=Evidence.ADS | Evidence.COLLECTOR_ADS)
def share_is_less_than_a_slot(pool: Pool) -> Iterator[Problem]:
    for negotiator in negotiators(pool):
        for verdict in negotiator.starved_groups():
            if verdict.sources:
                yield Problem(
                    f"A group's jobs would never start, even in an idle pool: {verdict.reason}.",
                    blame=[cited(source) for source in verdict.sources],
                    hosts=verdict.sources[0].hosts,
                    # Nobody may use the group. Jobs that do are found stranded.
                    severity=Severity.INFO,
                    fix="Raise its quota to one slot or more, or let it accept surplus.",
                )
