"""One finding on every host, and one waiver a host."""

from condorlint.model.inventory import Policy, Waiver
from condorlint.model.pool import Snapshot
from condorlint.storage import write_snapshot
from tests.benchmark.measure import PROGRAMS, Row, cost, median
from tests.report.site import synthetic_host

RULE = "invalid-expression"


def measure(folder):
    cpu = {}
    for size in (1000, 4000):
        hosts = tuple(synthetic_host(f"ep{number}.example.org", START="(1") for number in range(size))
        waivers = tuple(Waiver(RULE, f"ticket {number}", host.name) for number, host in enumerate(hosts))
        write_snapshot(folder / "snapshot", Snapshot(hosts, Policy(waivers=waivers)))
        check = (PROGRAMS / "condorlint", "check", folder / "snapshot", "--select", f"{RULE},waiver-stale")
        spent = median([cost(*check) for _ in range(3)])
        assert spent.status == 0, "not every finding was waived"
        cpu[size] = spent.cpu
    measured = f"{cpu[4000]:.1f} s / {cpu[1000]:.1f} s"
    yield Row("a waiver a host: 4,000 hosts / 1,000", measured, cpu[4000] / cpu[1000], 5)
