"""`why` on config trees with the real condor_config_val. The queues are synthetic."""

import json

import pytest

from condorlint import api
from tests.report.site import in_process
from tests.rig.example_pool import example_snapshot

POLICY = (
    "MEMORY = 4000\nWALL = TARGET.MaxWallTime <= 72 * 3600\nSTART = TARGET.RequestMemory < 900 || $(WALL)\n"
)
WITH_DISK = {"STARTD": {"ad": dict.fromkeys(("Disk", "TotalDisk", "TotalSlotDisk"), 10**8)}}
BIG = {"RequestMemory": 1000, "Requirements": "TARGET.Memory >= RequestMemory"}


@pytest.fixture(scope="module")
def snapshot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("why")
    hosts = {
        "cm": "",
        "ap1": {"live": {"SCHEDD": {"jobs": [BIG, {"Requirements": "true"}], "fetched": ["maxwalltime"]}}},
        "ap2": {"live": {"SCHEDD": {"jobs": [{"Requirements": "true"}], "fetched": ["requestgpus"]}}},
        "ep1": {"config": POLICY, "live": WITH_DISK},
        "ep2": {"config": POLICY, "live": WITH_DISK},
        "ep3": {"config": "MEMORY = 500\n", "live": WITH_DISK},
    }
    jobs = [{"name": "small", "submit": "request_memory = 800"}]
    api.write_snapshot(folder / "s", example_snapshot({"hosts": hosts, "inventory": {"jobs": jobs}}, folder))
    return folder / "s"


def test_each_kind_of_host_gives_its_clause_and_line(snapshot):
    result = in_process("why", snapshot, "--job", "1.0", "--schedd", "ap1", "--format", "json")
    (job,) = json.loads(result.out)["jobs"]
    assert (result.code, job["status"], job["verdict"]["outcome"]) == (1, "idle", "never matches")
    by_policy, _, by_size = job["on_slots"]
    assert (by_policy["hosts"], by_size["hosts"]) == (["ep1.example.org"], ["ep3.example.org"])
    assert by_policy["verdict"]["clause"]["name"] == "START"
    assert "MEMORY = 500" in [at["text"] for at in by_size["verdict"]["clause"]["locations"]]
    text = in_process("why", snapshot, "--job", "1.0", "--schedd", "ap1").out
    assert text.startswith("Job 1.0 never matches.\n")
    assert "50-site.conf:2:8 on ep1.example.org" in text


def test_an_id_on_two_schedds_gets_two_answers(snapshot):
    jobs = api.why(snapshot, job="1").jobs
    assert [(job.name, job.submit_hosts, job.verdict.stops) for job in jobs] == [
        ("1.0", ("ap1.example.org",), True),
        ("1.0", ("ap2.example.org",), False),
    ]


def test_a_declared_job_runs_where_it_fits_and_is_unknown_beyond_the_limit(snapshot, tmp_path):
    (job,) = api.why(snapshot, job="SMALL").jobs
    assert [(len(each.hosts), each.verdict.outcome) for each in job.on_slots] == [
        (2, "runs"),
        (1, "never matches"),
    ]
    assert in_process("why", snapshot, "--job", "small", "--limit", "!ep[1:2]").code == 3
    (tmp_path / "policy.yml").write_text("jobs: [{name: huge, submit: request_memory = 1 TB}]\n")
    assert in_process("why", snapshot, "--job", "huge", "--policy", tmp_path / "policy.yml").code == 1
    ordinary = in_process("why", snapshot)
    assert (ordinary.code, ordinary.out.partition("\n")[0]) == (0, "An ordinary job can run.")


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ("--job 7.0", "job 7.0 was not found in the queue or recent history of ap[1-2].example.org"),
        ("--job 1.1 --schedd ap2", "Queued jobs: 1.0."),
        ("--job smal", "did you mean 'small'?"),
        ("--job 1.0.0", "neither an id, such as 1187.0, nor a declared job"),
        ("--schedd ep1", "The submit hosts are ap[1-2].example.org"),
        ("--limit ep*", "no host that was read runs a schedd"),
    ],
)
def test_a_job_that_is_not_there_is_an_error(snapshot, arguments, error):
    result = in_process("why", snapshot, *arguments.split())
    assert result.code == 2 and error in result.err
