"""What a command costs, and how a result is printed."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

PROGRAMS = Path(sys.executable).parent
# Linux starts a child's peak memory at its parent's, so a small process stands between.
_MEASURER = """
import os, sys
pid = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ)
_, status, usage = os.wait4(pid, 0)
with open(sys.argv[1], "w") as result:
    print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status), file=result)
"""


class Cost(NamedTuple):
    """CPU covers the command and the children that it waits for."""

    cpu: float
    wall: float
    megabytes: float
    status: int


class Row(NamedTuple):
    what: str
    measured: str
    value: float
    target: float

    @property
    def holds(self):
        return self.value <= self.target


def cost(*command, env=None, cwd=None):
    with tempfile.NamedTemporaryFile("r") as result:
        start = time.perf_counter()
        subprocess.run(
            [sys.executable, "-IS", "-c", _MEASURER, result.name, *map(str, command)],
            env=os.environ | (env or {}),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            cwd=cwd,
            check=True,
        )
        cpu, megabytes, status = result.read().split()
        return Cost(float(cpu), time.perf_counter() - start, float(megabytes), int(status))


def median(costs):
    """Of each figure on its own."""
    return Cost(*(sorted(figures)[len(costs) // 2] for figures in zip(*costs, strict=True)))
