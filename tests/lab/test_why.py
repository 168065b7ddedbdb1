"""`why` against a real schedd."""

from condorlint import api
from tests.rig.jobs import submitted

WANTS_A_COLOUR = 'executable = /bin/true\n+Colour = "red"\nrequirements = Colour == "blue"\n'


def test_a_job_in_the_middle_of_a_large_queue_is_fetched_with_what_it_reads(pool):
    with submitted(pool, WANTS_A_COLOUR, count=2100) as cluster:
        (job,) = api.why(pool.inventory(), job=f"{cluster}.1000").jobs
    assert (job.name, job.status, job.verdict.outcome) == (f"{cluster}.1000", "idle", "never matches")
    assert '"red"' in [each.value for each in job.verdict.clause.attributes]
    (removed,) = api.why(pool.inventory(), job=f"{cluster}.1000").jobs
    assert removed.status == "removed"
