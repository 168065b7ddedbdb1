"""What a check costs each kind of host, and a schedd with 100,000 jobs, against an earlier condorlint."""

import os
import time
from statistics import mean

from tests.benchmark.measure import PROGRAMS, Row, cost
from tests.rig.pool import CONFIG_DIR, Pool

# Names the earlier program.
BEFORE = "CONDORLINT_BEFORE"
ROUNDS = 2
CLUSTERS, JOBS_EACH = 20, 5000
_ROLES = {"cm": "central manager", "ap": "access point", "ep1": "execute host"}
# The lab's short intervals would keep the schedd busy with its queue.
_AT_REST = "SCHEDD_INTERVAL = 3600\nNEGOTIATOR_INTERVAL = 3600\nPERIODIC_EXPR_INTERVAL = 3600\n"
# Ticks of each process and of its ended children. Process 1 inherits the orphans.
_TICKS = "cat /proc/[0-9]*/stat | awk '{ print $2, $14 + $15 + $16 + $17 }'"


def measure(folder):
    programs = (PROGRAMS / "condorlint", os.environ[BEFORE])
    with Pool() as pool:
        for host in ("cm", "ap"):
            pool.write(host, f"{CONFIG_DIR}/50-rest.conf", _AT_REST)
            pool.reconfig(host)
        now, before = _in_turns(pool, programs)
        for host, role in _ROLES.items():
            yield _row(f"{role}: probe", now, before, (host, "probe"))
        _fill_queue(pool)
        pool.wait_until(lambda: _schedd_rests(pool), what="the schedd to rest")
        now, before = _in_turns(pool, programs)
        yield _row("100,000 jobs: probe", now, before, ("ap", "probe"))
        yield _row("100,000 jobs: schedd", now, before, ("ap", "daemons"))


def _row(what, now, before, key):
    ours, theirs = (mean(spent[key] for spent in rounds) for rounds in (now, before))
    return Row(f"{what} CPU / before", f"{ours:.2f} s / {theirs:.2f} s", ours / theirs, 1.5)


def _in_turns(pool, programs):
    """For each program, what each of its checks cost."""
    rounds = [[_check(pool, program) for program in programs] for _ in range(ROUNDS)]
    return zip(*rounds, strict=True)


def _check(pool, program):
    start = _cpu(pool)
    assert cost(program, "check", pool.inventory()).status in (0, 1)
    return {key: seconds - start[key] for key, seconds in _cpu(pool).items()}


def _cpu(pool):
    """The seconds so far on each host, of HTCondor's daemons and of all else, which is sshd and the probe."""
    seconds = {(host, part): 0 for host in _ROLES for part in ("daemons", "probe")}
    for host in _ROLES:
        for line in pool.run(host, _TICKS).stdout.splitlines():
            name, ticks = line.split()
            part = "daemons" if name.startswith("(condor_") else "probe"
            seconds[host, part] += int(ticks) / os.sysconf("SC_CLK_TCK")
    return seconds


def _schedd_rests(pool):
    """A schedd goes through its queue some seconds after a submit, which is no cost of a check."""
    start = _cpu(pool)["ap", "daemons"]
    time.sleep(10)
    return _cpu(pool)["ap", "daemons"] - start < 0.05


def _fill_queue(pool):
    """A fifth of the jobs are held, and the others ask for more memory than any slot has."""
    for cluster in range(CLUSTERS):
        description = (
            f"executable = /bin/sleep\narguments = $(Process)\nrequest_memory = {1_000_000 + cluster}\n"
            f"hold = {cluster % 5 == 0}\nqueue {JOBS_EACH}\n"
        )
        pool.run("ap", "condor_submit -", user=("alice", "bob")[cluster % 2], input=description)
