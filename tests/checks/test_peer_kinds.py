"""peer-drift on synthetic pools of many kinds of machine, none of them declared as a group."""

import pytest

from condorlint.model.host import Host
from condorlint.model.pool import Snapshot
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Origin, Setting
from condorlint.usecases.check import JudgeOptions, judge

COMMON = {"UID_DOMAIN": "example.org", "PREEMPT": "False"}


def host(name, **knobs):
    own = {
        key: Setting(key, text, text, None, Origin("/etc/condor/condor_config", 1))
        for key, text in (COMMON | {"SERIAL": f"serial-of-{name}"} | knobs).items()
    }
    return Host(name, os="linux", views={"TOOL": Config({}, own, {})})


def warnings(hosts):
    report = judge(Snapshot(tuple(hosts)), JudgeOptions(["peer-drift"]))
    return {each.knobs: set(each.affected) for each in report.findings if each.severity is Severity.WARNING}


def kinds(sizes, knobs_of):
    return {f"k{kind}n{n}": knobs_of(kind) for kind, size in enumerate(sizes) for n in range(size)}


def own_start(kind):
    return {"START": f"Kind == {kind}"}


def some_with_gpus(kind):
    gpus = {"START": "RequestGpus > 0", "HAS_GPU": "true"} if kind % 5 == 4 else {}
    return {"RACK": f"r{kind}", **gpus}


@pytest.mark.parametrize("sizes", [[30] * 30, [40 + 7 * kind for kind in range(12)], [400, 20, 30, 9, 5]])
@pytest.mark.parametrize("knobs_of", [own_start, some_with_gpus])
def test_kinds_are_quiet_and_strays_among_them_are_found(sizes, knobs_of):
    if sizes[0] == 400 and knobs_of is own_start:
        # Beside one large kind, only their hardware sets the small ones apart from strays.
        pool = kinds(sizes, lambda kind: own_start(kind) | {"NUM_CPUS": str(8 << kind)})
    else:
        pool = kinds(sizes, knobs_of)
    assert warnings(host(name, **knobs) for name, knobs in pool.items()) == {}

    strays = set(list(pool)[7::100])
    drifted = (
        host(name, **knobs, **{"PREEMPT": "True"} if name in strays else {}) for name, knobs in pool.items()
    )
    assert warnings(drifted) == {("PREEMPT",): strays}


def test_a_stray_is_found_in_a_knob_that_each_kind_has_its_own_value_of():
    pool = kinds([30] * 5, lambda kind: own_start(kind) | {"RACK": f"r{kind}"})
    pool["k2n3"] = pool["k2n3"] | {"START": "False"}
    assert warnings(host(name, **knobs) for name, knobs in pool.items()) == {("START",): {"k2n3"}}


def small_kind(kind):
    return {"START": f"Kind == {kind}", "RANK": f"Rank{kind}", "KIND": str(kind)}


@pytest.mark.parametrize("sizes", [[11, 6, 3], [4, 4, 4], [5, 3]])
@pytest.mark.parametrize("start", ["False", "Kind == 0"])
def test_a_single_stray_is_found_in_a_small_kind(sizes, start):
    pool = kinds(sizes, small_kind)
    assert warnings(host(name, **knobs) for name, knobs in pool.items()) == {}
    pool["k1n2"] = pool["k1n2"] | {"START": start}
    assert warnings(host(name, **knobs) for name, knobs in pool.items()) == {("START",): {"k1n2"}}


@pytest.mark.parametrize(
    "pool",
    [
        # Each group owns some hosts, and one owns a single host.
        kinds([4, 3, 1], own_start),
        kinds([4, 4], small_kind) | {"big": small_kind(1) | {"START": "RequestCpus > 8", "NUM_CPUS": "96"}},
        # Two owners and two kinds of machine, of which one owner has a single host.
        kinds([4, 4, 4, 1], lambda kind: small_kind(kind // 2) | {"START": f"Group == {kind % 2}"}),
    ],
)
def test_a_single_host_that_may_be_meant_is_quiet(pool):
    assert warnings(host(name, **knobs) for name, knobs in pool.items()) == {}
