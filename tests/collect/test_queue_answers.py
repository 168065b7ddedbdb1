"""A queue that can be read only in part. The replies are synthetic; tests/lab has real schedds."""

from condorlint.collect.live.queue import read_jobs
from condorlint.collect.live.reply import Reply
from condorlint.condor.schedd_queries import LARGE_QUEUE
from condorlint.transport.base import Dialect

GROUP = 'Owner = "alice"\nJobCount = 7\nJobIds = "1.0 ... 3.2"\n\n'


def jobs_from(nodes, status=0):
    answers = {"dag-nodes": f"{nodes}\nN status {status}"}
    frames = (f"\nN queue S {query.name}\n{answers.get(query.name, '')}\n" for query in LARGE_QUEUE)
    return read_jobs(Reply(f"{''.join(frames)}\nN end \n".encode(), "N", Dialect.POSIX), "S", LARGE_QUEUE)


def test_two_jobs_stand_for_a_group():
    answer = jobs_from(GROUP)
    assert [(job["clusterid"], job["procid"], job["jobcount"]) for job in answer.ads] == [
        ("1", "0", "6"),
        ("3", "2", "1"),
    ]
    assert answer.lack is None


def test_what_is_past_the_limit_is_said_and_the_rest_is_kept():
    answer = jobs_from(GROUP * 20_001)
    assert (len(answer.ads), answer.lack) == (
        40_000,
        "it has more than the limit of 20,000 kinds of dag nodes",
    )


def test_one_call_that_fails_leaves_no_answer_that_could_pass_for_the_whole():
    answer = jobs_from(GROUP, status=124)
    assert (answer.ads, answer.lack) == (None, "it did not finish in time")
