"""The model of condor_submit, held against its dry run."""

import getpass

import pytest

from condorlint.condor.submit import parse_request
from condorlint.condor.submit.submission import condor_submit
from tests.condor.jobs.oracle import SubmitHost
from tests.rig.tools import CONDOR_VERSIONS

JOBS = [
    "",
    "request_memory = 1.5 GB\nrequest_disk = 10m\nrequest_cpus = 4\npriority = 5",
    "request_memory = 1\nrequest_disk = 0\nrequest_cpus = undefined",
    "request_memory = 100k\nrequest_disk = undefined\nrequest_cpus = 1 + 1",
    "request_memory = lots of it",
    'request_gpus = 1\nrequest_fpga = 2\nrequest_none = 0\nrequest_kind = "a.*"\n+RequestedTime = 5',
    "request_gpus = 2\nrequire_gpus = Capability > 7 || Big\ngpus_minimum_capability = 8\ngpus_minimum_memory = 4G",
    'requirements = OpSysAndVer == "x" || TARGET.Arch == "y" || Disk > 5 || Cpus > 2\nrequest_cpus = 2',
    'requirements = FileSystemDomain == "x" && MY.Arch',
    "requirements = HasFileTransfer\nrank = Memory",
    "requirements = Requirements && true",
    "requirements = (a",
    '+Requirements = TARGET.Mine\nMY.Project = "p"\n+RequestMemory = 77\n+Empty =',
    "should_transfer_files = no",
    "should_transfer_files = yes\nwhen_to_transfer_output = on_success",
    "when_to_transfer_output = ON_EXIT_OR_EVICT",
    "should_transfer_files = if_needed\nwhen_to_transfer_output = ON_EXIT_OR_EVICT",
    "should_transfer_files = maybe",
    "transfer_input_files = osdf://a/b, https://c/d",
    "accounting_group = physics\nconcurrency_limits = Matlab:2, db.x\nrun_as_owner = true",
    "accounting_group = physics\naccounting_group_user = bob\nconcurrency_limits_expr = Limit",
    "nice_user = true",
    "concurrency_limits = a-b",
    "universe = docker\ndocker_image = debian",
    "universe = docker",
    "universe = container\ncontainer_image = docker://debian",
    "container_image = /cvmfs/a.sif",
    "docker_image = debian",
    "universe = local",
    "universe = scheduler",
    "universe = parallel\nmachine_count = 3",
    "universe = parallel",
]
SITES = [
    'APPEND_REQUIREMENTS = TARGET.Healthy || OpSys == "x"\nAPPEND_RANK = Mips\nDEFAULT_RANK = 3',
    "APPEND_REQUIREMENTS = A\nAPPEND_REQ_VANILLA = B\nAPPEND_RANK = 1\nAPPEND_RANK_VANILLA = 2",
    "APPEND_REQUIREMENTS = && A",
    "JOB_DEFAULT_REQUESTMEMORY = 2G\nJOB_DEFAULT_REQUESTCPUS = 2\n"
    "JOB_DEFAULT_REQUESTGPUS = 1\nJOB_DEFAULT_REQUESTDISK =",
    "SUBMIT_ATTRS = Site, Bad, Unset, RequestMemory, Rank, RequestTime\n"
    'Site = "x"\nBad = a b\nRequestMemory = 9\nRank = 4\nRequestTime = 1',
    "SUBMIT_ATTRS = +RequestMemory MY.Rank\nRequestMemory = 9\nRank = 4",
    "SUBMIT_ATTRS = +Bad\nBad = a b",
    "DEFAULT_UNIVERSE = local",
    "DEFAULT_UNIVERSE = standard",
    "DEFAULT_UNIVERSE = docker",
    "SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES = YES",
    "SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES = NO",
    "SUBMIT_REQUEST_MISSING_UNITS = error",
    "SUBMIT_GENERATE_CUSTOM_RESOURCE_REQUIREMENTS = false",
]
ON_EACH_SITE = ["", "request_memory = 500\nrequest_fpga = 1\nrank = KFlops\nrequirements = Mine"]
# These depend on the executable.
SIZES = {"imagesize", "executablesize", "diskusage", "transferinputsizemb"}
SET_BY_THE_SCHEDD = {"totalsubmitprocs"}
# No policy on matching reads these.
LEFT_OUT = {
    *("owner", "transferin", "transferout", "transfererr", "transferexecutable", "rootdir", "coresize"),
    *("completiondate", "encryptexecutedirectory", "wantioproxy", "jobrequiressandbox", "killsig"),
    *("containerimagesource", "periodicvacate"),
}


def differences(host, commands):
    ours = condor_submit(parse_request(commands, getpass.getuser()), host.point)
    real = host.dry_run(commands)
    assert not ours.doubts
    if real is None or ours.refusal:
        return {} if real is None and ours.refusal else {"refusal": (ours.refusal, real is None)}
    known = host.canonical({name: text for name, text in ours.ad.items() if isinstance(text, str)})
    real = host.canonical(real)
    names = (known.keys() | (real.keys() - ours.ad.keys() - LEFT_OUT)) - SIZES - SET_BY_THE_SCHEDD
    return {name: (known.get(name), real.get(name)) for name in names if known.get(name) != real.get(name)}


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_jobs_get_the_ad_of_the_real_tool(tmp_path, version):
    host = SubmitHost(tmp_path, "", version)
    assert {job: found for job in JOBS if (found := differences(host, job))} == {}


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_configuration_acts_as_on_the_real_tool(tmp_path, version):
    hosts = ((site, SubmitHost(tmp_path, site, version)) for site in SITES)
    cases = ((site, job, differences(host, job)) for site, host in hosts for job in ON_EACH_SITE)
    assert [case for case in cases if case[2]] == []
