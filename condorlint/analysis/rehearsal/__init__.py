"""What becomes of a job in a pool, by the configuration of each host that it meets."""

# `rehearse(pool, job)` works out only what is asked of its result, and `may_run` is the cheap question.

from condorlint.analysis.rehearsal.jobs import Job, JobKind, declared_jobs, ordinary_jobs, real_job, real_jobs
from condorlint.analysis.rehearsal.rehearsing import Rehearsal, Trial, rehearse
from condorlint.analysis.rehearsal.verdicts import Cause, Outcome, Source, Verdict
