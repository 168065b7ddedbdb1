"""All rules on a snapshot of 10,000 hosts."""

import json

from condorlint.storage import write_snapshot
from tests.benchmark import site
from tests.benchmark.large_pool import large_pool
from tests.benchmark.measure import PROGRAMS, Row, cost, median
from tests.rig.tools import condor_bin

HOSTS = 10_000


def missed_drifts(report, planted):
    found = {
        (host, knob.upper())
        for each in report["findings"]
        if each["rule"] != "shadowed-setting"
        for host in each["affected"]
        for knob in each["knobs"]
    }
    return [(host, knob) for host, knob in planted.items() if (host, knob) not in found]


def false_alarms(report, planted):
    alarms = (each for each in report["findings"] if each["severity"] != "info")
    return [(each["rule"], host) for each in alarms for host in each["affected"] if host not in planted]


def measure(folder):
    (folder / "config").write_text(site.COMMON + site.execute_host(0))
    dump = (condor_bin() / "condor_config_val", "-dump", "-verbose")
    one_dump = median([cost(*dump, env={"CONDOR_CONFIG": str(folder / "config")}) for _ in range(31)]).cpu
    costs = {}
    for size in (HOSTS // 10, HOSTS):
        (folder / str(size)).mkdir()
        snapshot, planted = large_pool(size, folder / str(size))
        write_snapshot(folder / "snapshot", snapshot)
        check = (
            PROGRAMS / "condorlint",
            "check",
            folder / "snapshot",
            "--format",
            "json",
            "-o",
            folder / "report",
        )
        costs[size] = median([cost(*check) for _ in range(3)])
    report = json.loads((folder / "report").read_text())
    large, small = costs[HOSTS], costs[HOSTS // 10]
    each, size = large.cpu / HOSTS, (folder / "snapshot").stat().st_size / HOSTS / 1000
    yield Row(
        "10,000 hosts: CPU a host / one dump",
        f"{each * 1000:.2f} ms / {one_dump * 1000:.1f} ms",
        each / one_dump,
        0.25,
    )
    yield Row("10,000 hosts: memory, GB", f"{large.megabytes:.0f} MB", large.megabytes / 1000, 1)
    yield Row(
        "10,000 hosts: CPU / that of 1,000",
        f"{large.cpu:.1f} s / {small.cpu:.1f} s",
        large.cpu / small.cpu,
        12,
    )
    yield Row(
        "10,000 hosts: planted drifts missed", f"of {len(planted)}", len(missed_drifts(report, planted)), 0
    )
    yield Row("10,000 hosts: alarms on other hosts", "", len(false_alarms(report, planted)), 0)
    yield Row("10,000 hosts: snapshot, kB a host", f"{size * HOSTS / 1000:.1f} MB in all", size, 5)
