"""How soon Ctrl-C ends a run with 50 hosts under way."""

from tests.benchmark.measure import Row
from tests.rig.interrupting import hanging_config, interrupted_check
from tests.rig.ssh_pool import host_entries
from tests.rig.sshd import Sshd


def measure(folder):
    config = hanging_config(folder)
    with Sshd(hosts=50) as sshd:
        _, seconds, _ = interrupted_check(folder, host_entries(sshd, folder, 50, lambda _: config))
    yield Row("Ctrl-C with 50 hosts under way, seconds", "", seconds, 2)
