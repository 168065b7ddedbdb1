"""condor_q -better-analyze judges the jobs that the real condor_submit makes against the modelled slots."""

import re

import pytest

from condorlint.analysis.rehearsal import declared_jobs, rehearse
from condorlint.analysis.rehearsal.verdicts import Stage
from condorlint.model.inventory import DeclaredJob
from condorlint.model.pool import pools_of
from tests.condor.jobs.oracle import SubmitHost
from tests.rig.example_pool import example_snapshot
from tests.rig.tools import CONDOR_VERSIONS

AP = 'APPEND_REQUIREMENTS = TARGET.Rack =!= "r3"\nJOB_DEFAULT_REQUESTMEMORY = 600\n'
EP = """
NUM_CPUS = 8
MEMORY = 8000
MACHINE_RESOURCE_Tapes = 2
STARTD_ATTRS = Rack
Rack = "r1"
SLOT3_Rack = "r3"
SLOT_TYPE_1 = cpus=1, memory=500, tapes=0
NUM_SLOTS_TYPE_1 = 1
SLOT_TYPE_2 = cpus=1, memory=25%, tapes=0
NUM_SLOTS_TYPE_2 = 2
SLOT_TYPE_2_START = TARGET.Wall <= 3600
SLOT_TYPE_3 = cpus=4, memory=auto, tapes=2
NUM_SLOTS_TYPE_3 = 1
SLOT_TYPE_3_PARTITIONABLE = True
START = Project =!= "banned" && (RequestCpus > 1 || SlotID < 4 || RequestTapes > 0)
"""
JOBS = (
    *(
        "",
        "+Wall = 60",
        '+Wall = "60"',
        "request_memory = 500\n+Wall = 1",
        "request_memory = 2000\n+Wall = 1",
    ),
    *("request_memory = 2001\n+Wall = 1", "request_cpus = 4\nrequest_memory = 3500", "request_cpus = 5"),
    *("request_cpus = 2\nrequest_memory = 3501", "request_tapes = 2", "request_tapes = 3"),
    *('request_cpus = 2\n+Project = "banned"', "request_memory = 1\nshould_transfer_files = NO"),
    *("request_memory = 1\n+Wall = 1\nrequirements = SlotID != 2", "request_memory = 1\nrequest_disk = 90G"),
)


def as_text(ads):
    return "\n".join(
        "".join(f"{name} = {text}\n" for name, text in ad.items() if isinstance(text, str)) for ad in ads
    )


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_the_same_number_of_slots_match(version, tmp_path):
    live = {"system": {"execute_disk_mb": 90_000}}
    hosts = {
        name: {"config": text, "live": live, "version": version} for name, text in (("ap", AP), ("ep", EP))
    }
    (pool,) = pools_of(example_snapshot({"hosts": hosts}, tmp_path))
    real = SubmitHost(tmp_path, AP, version)
    matches, ads = [], []
    for number, commands in enumerate(JOBS, 1):
        (job,) = declared_jobs(pool, DeclaredJob("any", commands))
        trials = rehearse(pool, job).trials
        matches.append(sum(trial.steps[-1].stage is Stage.RUNNING for trial in trials))
        ads.append(
            real.dry_run(commands) | {"clusterid": str(number), "owner": '"alice"', "user": '"alice@x"'}
        )
    (tmp_path / "jobs").write_text(as_text(ads))
    (tmp_path / "slots").write_text(
        as_text(trial.slot.ad | {"name": f'"slot{n}@ep"'} for n, trial in enumerate(trials))
    )
    said = real.run("condor_q", "-better-analyze", "-allusers", "-jobads", "jobs", "-slotads", "slots")
    able = re.findall(r"(\d+) (?:slots )?(?:are able to run|match and are willing to run)", said.stdout)
    assert list(map(int, able)) == matches, said.stdout + said.stderr
    assert set(matches) == {0, 1, 2}
