"""A quick, seeded sample of what fuzz_readers.py does at length."""

import gzip
import random
from dataclasses import replace
from pathlib import Path

from condorlint.transport.base import Dialect
from tests.fuzz import readers

DEMO = Path(__file__).parents[2] / "inventories" / "demo.snapshot"


def lab_replies(pool):
    script = replace(readers.PROBE, watch_stdin=False).script(Dialect.POSIX).decode()
    return [
        readers.short_reply(pool.run(host, "sh -s", input=script).stdout.encode())
        for host in ("cm", "ap", "ep1")
    ]


def test_a_damaged_reply_never_crashes_and_a_cut_one_is_never_whole(pool, tmp_path):
    rng = random.Random(1)
    for reply in lab_replies(pool):
        assert readers.read_reply(reply, tmp_path).failure is None
        outcomes = {
            readers.read_reply(readers.damaged(reply, rng), tmp_path).failure is None for _ in range(40)
        }
        assert True in outcomes
        for end in (*rng.sample(range(len(reply) - 6), 10), reply.rindex(b"\nNONCE end")):
            assert readers.read_reply(reply[:end], tmp_path).failure


def test_a_damaged_snapshot_is_refused_or_judged(tmp_path):
    rng, text = random.Random(1), gzip.decompress(DEMO.read_bytes())
    assert {readers.read_stored(readers.damaged(text, rng), tmp_path) is None for _ in range(80)} == {
        True,
        False,
    }
