"""The `why` command: take one job through the stages, and say which clause decides each."""

from __future__ import annotations

from condorlint.collect.fanout import Progress
from condorlint.collect.options import CollectOptions
from condorlint.condor.schedd_queries import JobId
from condorlint.model.explanation import Explanation
from condorlint.model.host import oldest_reading
from condorlint.model.inventory import Policy
from condorlint.model.pool import pools_of
from condorlint.model.report import Incomplete
from condorlint.model.secrets import without_digests
from condorlint.usecases.check import JudgeOptions
from condorlint.usecases.collect import StrPath, collect
from condorlint.usecases.verdict import Exit
from condorlint.usecases.why.choosing import ORDINARY, chosen_jobs
from condorlint.usecases.why.explaining import explained_jobs


def why(
    *sources: StrPath,
    job: str = ORDINARY,
    schedd: str | None = None,
    limit: str | None = None,
    collecting: CollectOptions | None = None,
    policy: Policy | None = None,
    progress: Progress | None = None,
) -> Explanation:
    """Return what becomes of the job with this id or declared name, from each submit host that `schedd` selects."""
    snapshot = collect(*sources, limit=limit, options=collecting, progress=progress, job=JobId.parse(job))
    snapshot = JudgeOptions(policy=policy or Policy()).applied_to(snapshot)
    jobs = explained_jobs(chosen_jobs(pools_of(snapshot), job, schedd))
    hosts = [host for host in snapshot.hosts if host.pool in {each.pool for each in jobs}]
    return Explanation(
        jobs,
        time=oldest_reading(hosts),
        incomplete=tuple(
            Incomplete(host.name, without_digests(reason)) for host in hosts for reason in host.why_incomplete
        ),
        synthetic_hosts=tuple(host.name for host in hosts if host.synthetic),
    )


def why_exit_code(explanation: Explanation) -> Exit:
    stops = {job.verdict.stops for job in explanation.jobs}
    if True in stops:
        return Exit.FINDINGS
    return Exit.INCOMPLETE if None in stops or explanation.incomplete else Exit.CLEAN
