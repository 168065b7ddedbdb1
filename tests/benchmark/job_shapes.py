"""The rehearsal of 100 shapes of job on 10,000 slots of 30 kinds."""

import time
from dataclasses import replace

from condorlint.analysis.equal_hosts import templates_of
from condorlint.analysis.rehearsal import real_jobs, rehearse
from condorlint.collect.live.job_shapes import wanted_attributes
from condorlint.model.ads import Ad
from condorlint.model.pool import pools_of
from tests.benchmark.large_pool import large_pool
from tests.benchmark.measure import Row

SHAPES = 100
_REQUIREMENTS = (
    '(TARGET.OpSys == "LINUX") && (TARGET.Disk >= RequestDisk) && (TARGET.Memory >= RequestMemory)'
    " && (TARGET.Cpus >= RequestCpus) && (TARGET.HasFileTransfer)"
)


def job(number):
    """The larger ones fit ever fewer kinds of host, and the last fifteen fit none."""
    numbers = {
        "clusterid": number + 1,
        "procid": 0,
        "jobstatus": 1,
        "jobuniverse": 5,
        "requestcpus": 1 + number % 2,
        "requestmemory": 3000 * (number + 1),
        "requestdisk": 1_000_000,
    }
    return Ad({"owner": '"alice"', "requirements": _REQUIREMENTS} | {k: str(v) for k, v in numbers.items()})


def measure(folder):
    snapshot, _ = large_pool(10_000, folder)
    ap, *others = snapshot.hosts
    (attributes,) = wanted_attributes(snapshot.hosts).values()
    schedd = replace(
        ap.daemons["SCHEDD"], job_shapes=tuple(map(job, range(SHAPES))), shape_attributes=attributes
    )
    (pool,) = pools_of(
        replace(snapshot, hosts=(replace(ap, daemons={**ap.daemons, "SCHEDD": schedd}), *others))
    )
    templates_of(pool)  # All rules share these groups.
    start = time.process_time()
    running = sum(rehearse(pool, each).may_run for each in real_jobs(pool))
    seconds = time.process_time() - start
    yield Row("100 job shapes on 10,000 slots: CPU, s", f"{running} can run", seconds, 3)
