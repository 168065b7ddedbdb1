"""Tells a site's mistake from its design, and from a user's own."""

from __future__ import annotations

from condorlint.analysis.rehearsal.ads import TracedAd
from condorlint.analysis.rehearsal.clauses import Match
from condorlint.analysis.rehearsal.jobs import declared_jobs, real_jobs
from condorlint.analysis.rehearsal.rehearsing import Rehearsal, Trial, rehearse
from condorlint.analysis.rehearsal.slot_sizes import hardware
from condorlint.analysis.rehearsal.verdicts import Outcome, Stage
from condorlint.condor import classad
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered


@remembered
def most_real_jobs_run(pool: Pool) -> bool:
    jobs = real_jobs(pool)
    return 2 * sum(job.count for job in jobs if rehearse(pool, job).may_run) > sum(job.count for job in jobs)


def is_by_design(pool: Pool, ordinary: Rehearsal) -> bool:
    """Whether what stops an ordinary job is a demand on every job, which the site's own jobs meet."""
    cause = ordinary.verdict.cause
    if cause is None or not cause.is_policy:
        return False
    if cause.value and not cause.missing and cause.reads.isdisjoint(ordinary.job.ad):
        return False  # The clause asks nothing of the job.
    if real_jobs(pool):
        is_a_submit_requirement = ordinary.verdict.outcome is Outcome.REFUSED and bool(cause.value)
        return most_real_jobs_run(pool) and not (is_a_submit_requirement and _all_refused_now(pool))
    declared = (job for each in pool.policy.jobs for job in declared_jobs(pool, each))
    return bool(cause.missing) and any(rehearse(pool, job).may_run for job in declared)


def _all_refused_now(pool: Pool) -> bool:
    """Whether the real jobs got into the queue only because they came before a submit requirement."""
    again = (job.again and rehearse(pool, job.again) for job in real_jobs(pool))
    return all(each and each.steps[-1].outcome is Outcome.REFUSED for each in again)


def is_kept_for_a_resource(ordinary: Rehearsal) -> bool:
    """Whether each slot that turns the job away has a resource, such as GPUs, and wants jobs that ask for it."""

    def is_kept(trial: Trial) -> bool:
        missing = [name.lower() for name in trial.verdict.cause.missing] if trial.verdict.cause else []
        custom = trial.slot.startd.layout.custom
        return any(f"request{each}" in missing and trial.slot.ad[each] != "0" for each in custom)

    return bool(ordinary.trials) and all(map(is_kept, ordinary.trials))


def asks_the_impossible(rehearsal: Rehearsal) -> bool:
    """Whether the job's own demands fit no host, even one with all its hardware in a slot and no policy."""
    trials = rehearsal.trials
    return bool(trials) and all(_is_too_much(rehearsal.job.ad, trial.slot.ad) for trial in trials)


def _is_too_much(job: TracedAd, slot: TracedAd) -> bool:
    amounts = hardware(slot.author).items()
    whole = slot.changed({name: classad.ANY_NUMBER if most is None else str(most) for name, most in amounts})
    verdicts = (
        Match(job, whole).demand(job.written("Requirements"), Stage.SLOT) if "requirements" in job else None,
        Match(whole, job).demand(whole.written("WithinResourceLimits"), Stage.SLOT),
    )
    for verdict in verdicts:
        if verdict and verdict.stops and verdict.cause:
            is_site_written = any(source.daemon == job.author.daemon for source in verdict.sources)
            # The slot has what the job asks for, but in a form that no job can use.
            is_misadvertised = verdict.sources and verdict.cause.value != "false"
            if not is_site_written and not is_misadvertised:
                return True
    return False
