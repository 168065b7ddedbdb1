"""What becomes of a job in a pool, by the configuration of each host that it meets.

    ordinary_jobs(pool)              a small job that asks for nothing, from each group of equal submit hosts
    declared_jobs(pool, declared)    a job of `Policy.jobs`, from each such group
    real_jobs(pool)                  the shapes in the queues and in recent history
    real_job(host, daemon, [ad])     one job of a schedd's `job_shapes` or `past_jobs`
    rehearse(pool, job)              -> Rehearsal

A `Rehearsal` works out only what is asked of it:

    .may_run       False only if the job certainly runs nowhere. This is the cheap question
    .verdict       the one that sums it up: where the job runs, else what is not known, else the obstacle
    .steps         a Verdict for the submit stage and one for the schedd, up to the first that stops the job
    .trials        for each kind of slot a `Trial`, with `.slot.hosts`, `.slot.title`, `.steps` and `.verdict`

A `Verdict` has a `stage`, an `outcome`, a `reason` in plain words, the job's age `after` which a policy acts, and a
`cause`. A `Cause` has the smallest `clause` to blame, the `inputs` that it read, and the `sources` in the site's
configuration. `source.written_at()` gives the file, line and column. A cause with no source is the job's own doing.
A policy that acts only after the first minutes is aimed at long jobs: its verdict has that outcome, but not `stops`.
"""

from condorlint.analysis.rehearsal.jobs import (
    Job,
    JobKind,
    declared_jobs,
    ordinary_jobs,
    real_job,
    real_jobs,
)
from condorlint.analysis.rehearsal.rehearsing import Rehearsal, Trial, rehearse
from condorlint.analysis.rehearsal.verdicts import Cause, Input, Outcome, Source, Stage, Verdict
