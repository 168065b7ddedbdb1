"""One run of 200 hosts, among them every kind of bad one."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest

from tests.rig import bad_hosts
from tests.rig.bad_hosts import BadHost, relay
from tests.rig.cli import findings, report_of
from tests.rig.keys import make_key, public_key
from tests.rig.ssh_pool import host_entries, login
from tests.rig.sshd import Sshd
from tests.rig.tools import path_with_quick_awk
from tests.rig.winrm import WinRmServer

HOSTS = 200
# Past the login, and inside the probe's reply.
HALF_WAY = 40_000


def bad_entries(stack, sshd, pool, good, folder):
    """Each bad host's inventory entry, and words of its true reason."""
    paths = {key: good[key] for key in ("root_config", "condor_bin")}

    def behind(behaviour):
        host = stack.enter_context(BadHost(behaviour))
        return good | {"address": host.address, "port": host.port, "verify_host_key": False}

    def with_login(noise):
        return login(stack.enter_context(Sshd(noise=noise))) | paths

    def winrm(drops=False, **options):
        server = stack.enter_context(WinRmServer(**options))
        if drops:
            server.fail("Receive", "drop")
        return server.inventory_entry() | paths

    changed = folder / "changed_known_hosts"
    changed.write_text(f"[{good['address']}]:{sshd.port} {public_key(make_key(folder / 'old_key'))}\n")
    in_lab = {"address": pool.address("ep1"), "port": pool.port, "key_file": str(pool.key_file)}
    return {
        "bad-refuses": (behind(None), "refused"),
        "bad-silent": (behind(bad_hosts.silent), "no ssh banner"),
        "bad-drips": (behind(bad_hosts.drips), "login"),
        "bad-closes": (behind(bad_hosts.closes_after_banner), "closed"),
        "bad-stalls": (
            behind(relay(good["address"], sshd.port, HALF_WAY, bad_hosts.silent)),
            "did not finish",
        ),
        "bad-cut-off": (behind(relay(good["address"], sshd.port, HALF_WAY)), "closed"),
        "bad-truncates": (
            with_login(f'sh -c "$SSH_ORIGINAL_COMMAND" | dd bs=1 count={HALF_WAY} status=none; exit 0'),
            "cut off",
        ),
        "bad-endless": (with_login(bad_hosts.PRINTS_ENDLESSLY), "printed more than"),
        "bad-key": (good | {"known_hosts": str(changed)}, "changed"),
        "bad-sudo": (
            in_lab | {"known_hosts": str(pool.known_hosts), "user": "carol", "become": True},
            "wants a password",
        ),
        "bad-winrm-drops": (winrm(drops=True), "drop"),
        "bad-winrm-quota": (winrm(max_shells=0), "quota"),
    }


@pytest.mark.alone
def test_each_bad_host_has_its_own_reason_and_the_good_hosts_findings_stand(pool, tmp_path):
    with ExitStack() as stack:
        sshd = stack.enter_context(Sshd(hosts=16, env={"PATH": path_with_quick_awk()}))
        good = host_entries(sshd, tmp_path, HOSTS, lambda number: "START = (1 +\n" if number < 5 else "")
        bad = bad_entries(stack, sshd, pool, good["ep100.example.org"], tmp_path)
        good = dict(list(good.items())[: HOSTS - len(bad)])
        (tmp_path / "banner").write_text("Authorised use only\n")
        odd_logins = (
            {"shell": "csh"},
            {"shell": "fish"},
            {"noise": bad_hosts.SHELL_NOISE},
            {"config": f"Banner {tmp_path}/banner"},
        )
        for entry, options in zip(good.values(), odd_logins, strict=False):
            entry.update(login(stack.enter_context(Sshd(**options))))

        inventory = tmp_path / "inventory.yml"
        # The bad hosts come first, so that their time runs out while the good ones are read.
        inventory.write_text(json.dumps({"hosts": {name: entry for name, (entry, _) in bad.items()} | good}))
        _, mixed = report_of("check", inventory, "--timeout", 45, "--jobs", 20, timeout=600)

        # The run for comparison has too few file descriptors for its 50 connections.
        inventory.write_text(json.dumps({"hosts": good}))
        short = subprocess.run(
            [
                "sh",
                "-c",
                'ulimit -n 24; exec "$@"',
                "sh",
                sys.executable,
                "-m",
                "condorlint",
                "check",
                inventory,
                "--format",
                "json",
            ],
            capture_output=True,
            text=True,
            timeout=600,
        )
    assert (short.returncode, short.stderr) == (1, "")
    alone = json.loads(short.stdout)
    assert alone["incomplete"] == []

    reasons = {entry["host"]: entry["reason"] for entry in mixed["incomplete"]}
    assert set(reasons) == set(bad), reasons
    assert {
        name: reasons[name] for name, (_, words) in bad.items() if words not in reasons[name].lower()
    } == {}
    assert len(set(reasons.values())) == len(bad), reasons
    assert findings(mixed, "invalid-expression")[0]["affected"] == list(good)[:5]
    assert mixed["findings"] == alone["findings"]
