import dataclasses
import json
import re
from datetime import date
from pathlib import Path

import jsonschema
import pytest

from condorlint.files.packaged import schema_file
from condorlint.inventory import load_inventory
from condorlint.model.errors import InputError
from condorlint.model.inventory import Expectation, Target, Waiver

ROOT = Path(__file__).parents[2]


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(text, encoding="utf-8", name="i.yml"):
        Path(name).write_bytes(text.encode(encoding))
        return load_inventory(Path(name))

    return load


def test_a_host_outranks_its_groups_which_outrank_the_defaults(load):
    inventory = load("""
defaults: {user: audit, port: '22', password_env: SECRET}
groups:
  Site: {user: site, pool: east, port: 1}
  windows: {groups: site, connection: WinRM, user: 'EXAMPLE\\audit', tls: no, password_file: /p}
hosts:
  CM.Example.org: ~
  win[1:2]: {groups: [Windows, rack1], port: 0080}
  2001:db8::1: {address: '[2001:db8::2]', ssh_args: -o 'ProxyCommand=nc %h %p'}
""")
    plain = Target("cm.example.org", user="audit", port=22, password_env="SECRET")
    windows = Target(
        "win1",
        connection="winrm",
        port=80,
        user="EXAMPLE\\audit",
        os="windows",
        groups=("site", "windows", "rack1"),
        pool="east",
        tls=False,
        password_file=Path("/p"),
    )
    assert inventory.targets == (
        plain,
        windows,
        dataclasses.replace(windows, name="win2"),
        dataclasses.replace(
            plain, name="2001:db8::1", address="2001:db8::2", ssh_args=("-o", "ProxyCommand=nc %h %p")
        ),
    )


def test_paths(load, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", "/home/audit")
    (tmp_path / "my pool").mkdir()
    text = """
defaults: {root_config: etc/root config, key_file: ~/.ssh/my key}
hosts:
  - far
  - near: {connection: files}
  - past: {connection: recorded, snapshot: ../old.snap}
"""
    far, near, past = load(text, name="my pool/i.yml").targets
    assert (far.root_config, far.key_file) == ("etc/root config", Path("/home/audit/.ssh/my key"))
    assert near.root_config == str(tmp_path / "my pool/etc/root config")
    assert past.snapshot == tmp_path / "old.snap"


def test_policy(load):
    policy = load("""hosts: [a, b]
expect:
  - {knob: VERSION, equals: 24.10, hosts: [a, b], daemon: startd}
  - {knob: UMASK, one_of: [0022, TRUE, '']}
  - {knob: X, unset: yes}
rules: {peer-drift: off, config-from-program: {severity: Info}}
waivers:
  - {rule: peer-drift, reason: known, knob: X, expires: 2027-06-30}
""").policy
    assert policy.expectations == (
        Expectation("VERSION", "equals", ("24.10",), "a,b", "STARTD", "i.yml:3"),
        Expectation("UMASK", "one_of", ("0022", "TRUE", ""), place="i.yml:4"),
        Expectation("X", "unset", place="i.yml:5"),
    )
    assert policy.severities == {"peer-drift": "off", "config-from-program": "info"}
    assert policy.waivers == (Waiver("peer-drift", "known", "all", "X", date(2027, 6, 30), "i.yml:8"),)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files_and_anchors_give_the_same_hosts(load, encoding):
    saved = "x-base: &base {port: 22}\r\nhosts:\r\n  A: {<<: *base, user: u}\r\nexpect:\r\n"
    assert load(saved, encoding) == load('{"hosts": {"a": {"port": 22, "user": "u"}}}', name="i.json")


def test_a_series_of_groups_is_no_typo(load):
    (host,) = load("groups: {rack-10: , site-a: }\nhosts: {a: {groups: [rack-11, site-b]}}").targets
    assert host.groups == ("rack-11", "site-b")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "i.yml:1: hosts: the inventory has no hosts"),
        ("defaults: {}\nhosts: []", "i.yml:2: hosts: the inventory has no hosts"),
        ("host:\n  a:\n", "i.yml:1: host: unknown key; did you mean 'hosts'?"),
        ("Hosts: [a]\ndefualts: {user: u}", "i.yml:2: defualts: unknown key; did you mean 'defaults'?"),
        ("hosts: [a]\nexpcet: {hosts: a}", "i.yml:2: expcet: unknown key; did you mean 'expect'?"),
        ("- a\n- b", "i.yml:1: must be a mapping"),
        ("[workers]\na", "this is an INI inventory"),
        ("hosts:\n  a:\n    prot: 22", "i.yml:3: prot: unknown key; did you mean 'port'?"),
        ("hosts:\n  a: {port: 0}", "i.yml:2: port: must be at least 1"),
        ("hosts:\n  a: {port: ssh}", "i.yml:2: port: must be a whole number"),
        ("hosts:\n  a: {user: }", "i.yml:2: user: has no value"),
        ("hosts:\n  a: {tls: maybe}", "i.yml:2: tls: must be true or false"),
        ("hosts:\n  a: {connection: winmr}", "did you mean 'winrm'?"),
        ("hosts:\n  a: {password: hunter2}", "i.yml:2: password: an inventory holds no passwords; use password_env"),
        ("hosts:\n  a: {password:hunter2}", "a colon needs a space"),
        ("hosts:\n  a: {password_env: hunter2!}", "must be the name of an environment variable"),
        ("hosts:\n  a: {password_env: A, password_file: b}", "not both"),
        ('hosts:\n  a: {user: "EXAMPLE\\audit"}', "i.yml:2: user: holds a control character"),
        ("hosts:\n  a: {user: -oProxyCommand=x}", "cannot start with a hyphen"),
        ("hosts:\n  a: {address: 'x/../y'}", "i.yml:2: address: not a host name"),
        ("hosts:\n  - -oProxyCommand=x", "not a host name"),
        ("hosts:\n  - a:2222", "give the port as 'port'"),
        ("hosts:\n  - root@a", "give the account as 'user'"),
        ("hosts:\n  a:\n  A:", "i.yml:3: a: duplicate host; the first is on line 2"),
        ("hosts:\n  - ep[1:5]\n  - ep[5:9]", "i.yml:3: ep5: duplicate host; the first is on line 2"),
        ("hosts:\n  - ep[1:9999999]", "i.yml:2: 'ep[1:9999999]' stands for more than the limit"),
        ("hosts:\n  - a\n  - b[1:100000]", "i.yml:3: b[1:100000]: more than the limit of 100,000 hosts"),
        ("hosts:\n  a[1:2]: {address: x}", "this one machine"),
        ("groups: {windows: }\nhosts:\n  a: {groups: [widnows]}", "i.yml:3: groups: 'widnows' is not defined; did"),
        ("groups: {a: {groups: b}, b: {groups: a}}\nhosts: {h: {groups: a}}", "part of itself"),
        ("groups:\n  g:\n  G:\nhosts: [a]", "i.yml:3: G: duplicate group"),
        ("defaults: {connection: recorded}\nhosts: [a]", "i.yml:1: connection: a recorded host needs 'snapshot'"),
        ("hosts:\n  a: {connection: files}", "needs 'root_config'"),
        ("hosts:\n  a: {connection: winrm, auth: basic, tls: false}", "password in clear"),
        ("hosts: [a]\nexpect:\n  - {knob: X, matches: '('}", "i.yml:3: matches: not a valid regular expression"),
        ("hosts: [a]\nexpect:\n  - {knob: X}", "i.yml:3: expect: an entry needs one of"),
        ("hosts: [a]\nexpect: [{knob: X, at_most: 1h}]", "at_most: must be a number"),
        ("hosts: [a]\nexpect: [{holds: MEMORY > 1}]", "holds: write a knob as $(MEMORY)"),
        ("hosts: [a]\nexpect: [{holds: $(MEMORY) >}]", "holds: not a ClassAd expression"),
        ("hosts: [a]\nexpect: [{holds: $(DB_PASSWORD) == 1}]", "DB_PASSWORD is a secret"),
        ("hosts: [a]\nexpect:\n  - {knob: X, same: false}", "i.yml:3: same: can only be true"),
        ("hosts: {a: {groups: gpus}}\nexpect: [{knob: X, same: true, hosts: gpu}]", "did you mean 'gpus'?"),
        ("hosts: [a]\nrules:\n  peer-drfit: off", "i.yml:3: peer-drfit: there is no rule 'peer-drfit'; did you"),
        ("hosts: [a]\nrules:\n  peer-drift: {severity: warn}", "i.yml:3: severity: 'warn' is not one of"),
        ("hosts: [a]\nrules:\n  peer-drift: of", "did you mean 'off'?"),
        ("hosts: [a]\nwaivers:\n  - {rule: peer-drift}", "i.yml:3: waivers: 'reason' is missing"),
        ("hosts: [a]\nwaivers:\n  - {rule: peerdrift, reason: r}", "did you mean 'peer-drift'?"),
        ("hosts: [a]\nwaivers:\n  - {rule: peer-drift, reason: r, hosts: 'a[1'}", "i.yml:3: hosts: 'a[1' has an"),
        ("hosts: [a]\nwaivers:\n  - {rule: x, reason: r, expires: 2027-02-30}", "expires: '2027-02-30' is not a"),
    ],
)  # fmt: skip
def test_refusals(load, text, message):
    with pytest.raises(InputError) as caught:
        load(text)
    assert message in str(caught.value)
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(("name", "hosts"), [("ssh", 206), ("winrm", 50), ("mixed", 228)])
def test_the_examples_load(name, hosts):
    assert len(load_inventory(ROOT / "inventories" / f"{name}.yml").targets) == hosts


def test_the_schema_and_the_manual_cover_every_host_key(load):
    schema = json.loads(schema_file("inventory").read_text(encoding="utf-8"))
    jsonschema.Draft202012Validator.check_schema(schema)
    keys = {field.name for field in dataclasses.fields(Target)} - {"name"}
    assert set(schema["$defs"]["host"]["properties"]) == keys
    manual = (ROOT / "docs" / "inventory.md").read_text(encoding="utf-8")
    assert {key for key in keys if f"`{key}`" not in manual} == {"password", "become_password"}
    assert len(load(re.search(r"```yaml\n(.*?)```", manual, re.DOTALL)[1]).targets) == 203
