"""A whole check of 200 hosts over real sshd, against Ansible and plain ssh."""

import json
import shlex

from condorlint.collect.live.script import Probe
from condorlint.collect.options import CollectOptions
from condorlint.transport.base import Dialect
from tests.benchmark import site
from tests.benchmark.measure import PROGRAMS, Row, cost, median
from tests.rig.ssh_pool import host_entries
from tests.rig.sshd import Sshd

HOSTS = 200
ROUNDS = 3
_OWN_KEYS = ("address", "root_config")
# paramiko knows the exchange only under its older name.
KEY_EXCHANGE = "KexAlgorithms curve25519-sha256@libssh.org,curve25519-sha256"


def measure(folder):
    with Sshd(hosts=HOSTS, config=KEY_EXCHANGE) as sshd:
        hosts = host_entries(sshd, folder, HOSTS, lambda n: site.COMMON + site.execute_host(n % site.KINDS))
        client = folder / "ssh_config"
        client.write_text(
            f"{KEY_EXCHANGE}\nPort {sshd.port}\nIdentityFile {sshd.key_file}\n"
            f"UserKnownHostsFile {sshd.known_hosts}\nBatchMode yes\n"
        )
        # In turns, since a machine's speed drifts.
        rounds = [
            (_check(folder, hosts), _plain_ssh(folder, hosts, client), _ansible(folder, hosts, client))
            for _ in range(ROUNDS)
        ]
    ours, plain, ansible = map(median, zip(*rounds, strict=True))
    yield Row(
        "200 hosts: controller CPU / ansible raw",
        f"{ours.cpu:.1f} s / {ansible.cpu:.1f} s",
        ours.cpu / ansible.cpu,
        0.15,
    )
    yield Row(
        "200 hosts: wall time / xargs ssh",
        f"{ours.wall:.1f} s / {plain.wall:.1f} s",
        ours.wall / plain.wall,
        1.25,
    )


def _check(folder, hosts):
    # What all hosts share stands once, as it does for the others in ssh_config.
    shared = {key: value for key, value in next(iter(hosts.values())).items() if key not in _OWN_KEYS}
    own = {name: {key: entry[key] for key in _OWN_KEYS} for name, entry in hosts.items()}
    (folder / "inventory.yml").write_text(json.dumps({"defaults": shared, "hosts": own}))
    result = cost(
        PROGRAMS / "condorlint",
        "check",
        folder / "inventory.yml",
        "--format",
        "json",
        "-o",
        folder / "report",
    )
    report = json.loads((folder / "report").read_text())
    assert (report["summary"]["hosts"], report["incomplete"]) == (len(hosts), []), report["incomplete"][:3]
    return result


def _plain_ssh(folder, hosts, client):
    for entry in hosts.values():
        probe = Probe(CollectOptions(), entry["condor_bin"], entry["root_config"], watch_stdin=False)
        (folder / entry["address"]).write_bytes(probe.script(Dialect.POSIX))
    (folder / "addresses").write_text("\n".join(entry["address"] for entry in hosts.values()))
    one = f"exec ssh -F {shlex.quote(str(client))} $0 sh -s <$0"
    result = cost("xargs", "-a", "addresses", "-P50", "-n1", "sh", "-c", one, cwd=folder)
    assert result.status == 0
    return result


def _ansible(folder, hosts, client):
    lines = (
        f"{name} ansible_host={e['address']} root={e['root_config']} bin={e['condor_bin']}"
        for name, e in hosts.items()
    )
    (folder / "hosts.ini").write_text("\n".join(lines))
    dump = "CONDOR_CONFIG={{ root }} {{ bin }}/condor_config_val -dump -verbose"
    # With a shared connection the ssh process outlives Ansible, and its CPU would go uncounted.
    env = {
        "ANSIBLE_SSH_ARGS": f"-F {client} -o ControlMaster=no",
        "ANSIBLE_HOME": str(folder),
        "ANSIBLE_TIMEOUT": "120",
    }
    result = cost(
        PROGRAMS / "ansible", "all", "-i", folder / "hosts.ini", "-m", "raw", "-f", 50, "-a", dump, env=env
    )
    assert result.status == 0
    return result
