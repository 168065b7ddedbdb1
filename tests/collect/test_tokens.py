"""Tokens from the real condor_token_create, held against keys without either leaving its host."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from condorlint.cli import cli
from condorlint.collect.fanout import Collector
from condorlint.collect.live.script import Probe, extension
from condorlint.collect.options import CollectOptions
from condorlint.model.inventory import Target
from condorlint.transport.base import Dialect
from tests.rig.ansible import gated_play, playbook
from tests.rig.local_host import collect_one, local_entry, write_config
from tests.rig.planning import POOL_SETTINGS
from tests.rig.powershell51 import assert_powershell_51, program_in
from tests.rig.tools import CONDOR_VERSIONS, condor_bin
from tests.rig.winrm import WinRmServer

# The zero, and the byte that becomes one when the key is unscrambled, end a pool password.
KEY = b"a signing key\xad with\x00 more after it"


def write_secret(path, data):
    path.write_bytes(data)
    path.chmod(0o600)
    return path


def host_with(folder, daemons, more=""):
    for name in ("keys", "tokens", "log", "spool", "execute"):
        (folder / name).mkdir(0o700, parents=True)
    folders = f"SEC_PASSWORD_DIRECTORY = {folder}/keys\nSEC_TOKEN_SYSTEM_DIRECTORY = {folder}/tokens\n"
    return write_config(folder, f"{POOL_SETTINGS}{folders}DAEMON_LIST = MASTER {daemons}\n{more}")


def token_from(root, key="POOL", version=CONDOR_VERSIONS[-1]):
    command = [condor_bin(version) / "condor_token_create", "-identity", "condor@example.org", "-key", key]
    environment = os.environ | {"CONDOR_CONFIG": str(root)}
    return subprocess.run(command, env=environment, check=True, capture_output=True).stdout


def manager_with_tokens(folder, version=CONDOR_VERSIONS[-1], more=""):
    """Its tokens are one of the named key, one of the pool's key, and one of a former pool key."""
    root = host_with(folder, "COLLECTOR", more)
    for file, name, key in (("c", "POOL", KEY[::-1]), ("b", "POOL", KEY), ("a", "site", KEY)):
        write_secret(folder / "keys" / name, key)
        write_secret(folder / "tokens" / file, token_from(root, name, version))
    return root


def signed(host):
    expected = {pair for fact in host.files.values() for pair in fact.signatures}
    assert len(expected) == len(host.system.tokens)
    tokens = sorted(host.system.tokens, key=lambda token: token.file)
    return [(token.fingerprint, token.signature) in expected for token in tokens]


@pytest.mark.parametrize("version", CONDOR_VERSIONS)
def test_the_keys_host_signs_as_htcondor_does(tmp_path, version):
    root = manager_with_tokens(tmp_path, version)
    assert signed(collect_one(Target("cm", **local_entry(root, version)))) == [True, True, False]


@pytest.mark.parametrize("is_password", [False, True])
def test_both_probes_sign_alike_also_with_a_password(tmp_path, is_password):
    root = manager_with_tokens(tmp_path, more=f"SEC_TOKEN_POOL_SIGNING_KEY_IS_PASSWORD = {is_password}\n")
    with WinRmServer() as server:
        windows = server.target("cm", condor_bin=str(condor_bin()), root_config=str(root))
        for target in (windows, Target("cm", **local_entry(root))):
            assert signed(collect_one(target)) == [True, True, False]
    script = Probe(CollectOptions()).script(Dialect.POWERSHELL, extension("signing", Dialect.POWERSHELL))
    assert_powershell_51(program_in(script))


@pytest.fixture
def token_pool(tmp_path):
    """A central manager with the key, and a worker that has only a token."""
    roots = {"cm": host_with(tmp_path / "cm", "COLLECTOR"), "ep": host_with(tmp_path / "ep", "STARTD")}
    write_secret(tmp_path / "cm/keys/POOL", KEY)
    write_secret(tmp_path / "ep/tokens/pool", token_from(roots["cm"]))
    inventory = tmp_path / "inventory.yml"
    hosts = {f"{name}.example.org": local_entry(root) for name, root in roots.items()}
    inventory.write_text(json.dumps({"hosts": hosts}))
    return inventory


def refusals(*arguments):
    result = CliRunner().invoke(cli, [*map(str, arguments), "--select", "token-refused", "--format", "json"])
    report = json.loads(result.stdout)
    assert not report["not_evaluated"]
    return [each["affected"] for each in report["findings"]]


def test_a_plan_stops_a_new_key_unless_it_brings_new_tokens_and_no_secret_is_sent(
    token_pool, tmp_path, monkeypatch
):
    traffic, run = [], Collector.run

    def overheard(self, target, script):
        output = run(self, target, script)
        traffic.extend((script(output.dialect), output.stdout))
        return output

    monkeypatch.setattr(Collector, "run", overheard)
    other = host_with(tmp_path / "other", "COLLECTOR")
    key = write_secret(tmp_path / "other/keys/POOL", b"the next key")
    token = write_secret(tmp_path / "other/token", token_from(other))
    new_key = ("--on", "cm", "--put", key, tmp_path / "cm/keys/POOL")
    new_token = ("--on", "ep", "--put", token, tmp_path / "ep/tokens/pool")

    assert refusals("check", token_pool) == []
    assert refusals("plan", token_pool, *new_key) == [["cm.example.org"]]
    assert refusals("plan", token_pool, *new_key, *new_token) == []
    signatures = (path.read_bytes().strip().split(b".")[2] for path in (token, tmp_path / "ep/tokens/pool"))
    assert traffic
    for secret in (KEY[:13], key.read_bytes(), *signatures):
        assert not any(secret in each for each in traffic)


def test_the_role_stops_a_new_key_and_takes_a_folder_of_scripts(token_pool, tmp_path):
    (tmp_path / "files/site").mkdir(parents=True)
    (tmp_path / "files/site/wrap").write_text("#!/bin/sh\n")
    with (tmp_path / "ep/condor_config").open("a") as config:
        config.write(f"USER_JOB_WRAPPER = {tmp_path}/ep/site/wrap\n")
    changes = {
        "cm": {"dest": str(tmp_path / "cm/keys/POOL"), "content": "the next key", "mode": "0600"},
        "ep": {"dest": str(tmp_path / "ep"), "src": "site", "mode": "0755"},
    }
    hosts = {
        f"{name}.example.org": {
            "ansible_connection": "local",
            "ansible_python_interpreter": sys.executable,
            "condorlint_condor_bin": str(condor_bin()),
            "condorlint_root_config": str(tmp_path / name / "condor_config"),
            "changes": [change],
        }
        for name, change in changes.items()
    }
    play = gated_play(
        "{{ changes }}", select=["token-refused", "program-unusable"], save_report="report.json"
    )
    result = playbook(tmp_path, {"all": {"hosts": hosts}}, [play])
    assert "condorlint stops this change: token-refused on cm.example.org" in result.stdout, result.stdout
    report = json.loads((tmp_path / "report.json").read_text())
    assert [each["rule"] for each in report["resolved"]] == ["program-unusable"]
