"""Fuzz the probe-reply or the snapshot reader, and the rules behind it. From the project's root, as root:

python -m tests.fuzz.fuzz_readers reply -max_total_time=180 -timeout=20
python -m tests.fuzz.fuzz_readers snapshot -max_total_time=180 -timeout=20
"""

import gzip
import random
import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(
    include=["condorlint.collect", "condorlint.condor.dump", "condorlint.storage"]
):
    from tests.fuzz import readers

from tests.fuzz.test_readers import DEMO, lab_replies
from tests.rig.pool import Pool


def mutate(data, max_size, seed):
    rng = random.Random(seed)
    return (readers.damaged(data, rng) if rng.random() < 0.7 else atheris.Mutate(data, max_size))[:max_size]


def main(kind, *arguments):
    if kind == "reply":
        with Pool() as pool:
            seeds, read = lab_replies(pool), readers.read_reply
    else:
        seeds, read = [gzip.decompress(DEMO.read_bytes())], readers.read_stored
    with tempfile.TemporaryDirectory() as corpus, tempfile.TemporaryDirectory() as scratch:
        for number, seed in enumerate(seeds):
            Path(corpus, str(number)).write_bytes(seed)
        argv = [sys.argv[0], corpus, f"-artifact_prefix={tempfile.gettempdir()}/", *arguments]
        atheris.Setup(argv, lambda data: read(data, Path(scratch)), custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
