"""What each finished host adds to the peak memory of a collection, when hosts print much."""

import json

from condorlint.collect.live.script import Probe
from condorlint.collect.options import MAX_REPLY_BYTES, CollectOptions
from condorlint.model.inventory import Target
from condorlint.storage import read_snapshot
from condorlint.transport.base import Limits
from condorlint.transport.local import LocalTransport
from tests.benchmark import site
from tests.benchmark.measure import PROGRAMS, Row, cost
from tests.rig.ssh_pool import host_entries
from tests.rig.sshd import Sshd

FEW, MANY = 50, 200
# Few hosts at a time, so that the replies under way do not drown the difference.
JOBS = 5


def measure(folder):
    shared = folder / "shared.conf"
    shared.write_text("".join(f"SITE_LIST_{number} = {f'member{number} ' * 100}\n" for number in range(500)))
    with Sshd(hosts=MANY) as sshd:
        entries = host_entries(
            sshd,
            folder,
            MANY,
            lambda n: f"{site.COMMON}{site.execute_host(n % site.KINDS)}include : {shared}\n",
        )
        few, many = (_peak(folder, dict(list(entries.items())[:count])) for count in (FEW, MANY))
    growth = max(0, many - few) * 1024 / (MANY - FEW)
    reply = _reply_size(next(iter(entries.values()))) / 1024
    yield Row("memory kept a host / its raw reply", f"{growth:.0f} kB / {reply:.0f} kB", growth / reply, 0.2)


def _peak(folder, hosts):
    (folder / "inventory.yml").write_text(json.dumps({"hosts": hosts}))
    snapshot = folder / "snapshot"
    result = cost(PROGRAMS / "condorlint", "collect", folder / "inventory.yml", "-j", JOBS, "-o", snapshot)
    assert (result.status, len(read_snapshot(snapshot).hosts)) == (0, len(hosts))
    return result.megabytes


def _reply_size(entry):
    probe = Probe(CollectOptions(), entry["condor_bin"], entry["root_config"])
    return len(
        LocalTransport().run(Target("here", "local"), probe.script, Limits(120, MAX_REPLY_BYTES)).stdout
    )
