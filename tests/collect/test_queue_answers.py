"""A queue that can be read only in part. The replies are synthetic; tests/lab has real schedds."""

import pytest

from condorlint.collect.live.queue import read_jobs
from condorlint.collect.live.reply import Reply
from condorlint.condor.schedd_queries import SCHEDD_QUERIES, SMALL_QUEUE
from condorlint.transport.base import Dialect

GROUP = 'Owner = "alice"\nJobCount = 7\nJobIds = "1.0 ... 3.2"\n\n'


def jobs_from(plain, status=0):
    texts = {"jobs": "ProcId = 0\n\n" * (SMALL_QUEUE.most + 1), "plain-jobs": plain}
    frames = (
        f"\nN queue S {query.name}\n{texts.get(query.name, '')}\nN status {status * (query.name == 'plain-jobs')}\n"
        for query in SCHEDD_QUERIES
    )
    return read_jobs(Reply(f"{''.join(frames)}\nN end \n".encode(), "N", Dialect.POSIX), "S")


def test_two_jobs_stand_for_a_group():
    answer = jobs_from(GROUP)
    assert [(job["clusterid"], job["procid"], job["jobcount"]) for job in answer.ads] == [
        ("1", "0", "6"),
        ("3", "2", "1"),
    ]
    assert answer.lack is None


@pytest.mark.parametrize(("groups", "status", "lack"), [(20_001, 0, "limit of 20,000"), (0, 124, "in time")])
def test_what_is_lacking_is_said_and_the_rest_is_kept(groups, status, lack):
    answer = jobs_from(GROUP * groups, status)
    assert answer.ads
    assert lack in answer.lack
