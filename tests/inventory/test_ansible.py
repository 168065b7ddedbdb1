"""Whole inventories go through the real ansible-inventory; single variables are tested without it."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from condorlint.inventory import load_inventory
from condorlint.inventory.ansible_variables import host_settings
from condorlint.inventory.targets import SettingError
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from tests.rig.components import uses


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("ANSIBLE_")]:
        monkeypatch.delenv(name)
    write("ansible.cfg", "")


def write(name, text, encoding="utf-8"):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding=encoding)
    return path


@uses("ansible")
def hosts_of(path):
    return {target.name: target for target in load_inventory(Path(path)).targets}


@uses("ansible")
def refusal(path):
    with pytest.raises(InputError) as caught:
        load_inventory(Path(path))
    assert "hunter2" not in str(caught.value)
    return str(caught.value)


def test_ini_with_parents_group_vars_and_ansible_cfg(tmp_path):
    write(
        "ansible.cfg",
        "[defaults]\nremote_user = deploy\nprivate_key_file = keys/id\nhost_key_checking = False\n"
        "log_path = ansible.log\n[privilege_escalation]\nbecome = True\n"
        "[ssh_connection]\nssh_args = -C -o ControlMaster=auto -o ControlPersist=60s -4\n",
    )
    write("group_vars/workers.yml", "condorlint_pool: 24\nunrelated: '{{ anything }}'\n")
    write(
        "hosts",
        "cm ansible_connection=local ansible_become=no\n"
        "[workers]\nep[01:02]:2222\nEP03 ansible_ssh_user=old ansible_become_password=hunter2\n"
        "[condor:children]\nworkers\n[condor:vars]\nansible_ssh_common_args='-J bastion'\n",
    )
    hosts = hosts_of("hosts")
    assert list(hosts) == ["cm", "ep01", "ep02", "ep03"]
    assert hosts["cm"] == Target("cm", connection="local", groups=("ungrouped",))
    assert hosts["ep01"] == Target(
        "ep01",
        port=2222,
        user="deploy",
        groups=("condor", "workers"),
        pool="24",
        key_file=tmp_path / "keys/id",
        ssh_args=("-4", "-J", "bastion"),
        verify_host_key=False,
        become=True,
    )
    assert (hosts["ep03"].user, hosts["ep03"].become_password) == ("old", "hunter2")
    assert not Path("ansible.log").exists()


def test_a_folder_of_yaml_a_script_and_a_plugin():
    write(
        "inv/1.yml", "windows:\n  hosts:\n    w1: {ansible_connection: psrp, ansible_user: !unsafe '{{u'}\n"
    )
    write("inv/2.sh", """#!/bin/sh\necho '{"cloud": ["c1"], "_meta": {"hostvars": {}}}'\n""").chmod(0o755)
    write("inv/3.yml", "plugin: constructed\ngroups: {firsts: inventory_hostname.endswith('1')}\n")
    hosts = hosts_of("inv")
    assert hosts["w1"] == Target("w1", "winrm", user="{{u", os="windows", groups=("firsts", "windows"))
    assert hosts["c1"].groups == ("cloud", "firsts")


def test_a_script():
    script = write("list", """#!/bin/sh\necho '{"cloud": ["c1"], "_meta": {"hostvars": {}}}'\n""")
    assert "must be executable" in refusal(script)
    script.chmod(0o755)
    assert hosts_of(script) == {"c1": Target("c1", groups=("cloud",))}


def test_a_plugin_config():
    text = "plugin: generator\nhosts:\n  name: '{{ site }}-cm'\n  parents: [{name: managers}]\n"
    assert list(hosts_of(write("g.yml", text + "layers: {site: [east, west]}\n"))) == ["east-cm", "west-cm"]


@uses("ansible")
def vault(*arguments):
    program = Path(sys.executable).with_name("ansible-vault")
    command = [program, *arguments, "--vault-password-file", write("key", "open sesame")]
    return subprocess.run(command, input="", capture_output=True, text=True, check=True, timeout=120).stdout


def test_an_inline_vault_value_in_the_policy_is_decrypted_or_refused(monkeypatch):
    value = vault("encrypt_string", "info", "--name", "peer-drift")
    path = write("hosts.ini", "a\n")
    write("group_vars/all.yml", "condorlint_rules:\n" + "".join(f"  {line}\n" for line in value.splitlines()))
    assert "set ANSIBLE_VAULT_PASSWORD_FILE" in refusal(path)
    monkeypatch.setenv("ANSIBLE_VAULT_PASSWORD_FILE", "key")
    assert load_inventory(path).policy.severities == {"peer-drift": "info"}


def test_a_login_from_templates_and_an_inline_vault_value(monkeypatch):
    value = vault("encrypt_string", "hunter2", "--name", "ansible_password")
    path = write("hosts.yml", f"all:\n  hosts:\n    a:\n      {value}\n")
    write(
        "group_vars/all.yml",
        "admin: audit\nansible_user: '{{ admin }}'\nansible_host: '{{ inventory_hostname }}.lan'\n",
    )
    assert refusal(path).startswith("hosts.yml: a: ansible_password: holds a template or a vault value")
    monkeypatch.setenv("ANSIBLE_VAULT_PASSWORD_FILE", "key")
    host = hosts_of(path)["a"]
    assert (host.address, host.user, host.password) == ("a.lan", "audit", "hunter2")


def test_an_encrypted_inventory(monkeypatch):
    path = write("hosts.yml", "all:\n  hosts:\n    a: {ansible_password: hunter2}\n")
    vault("encrypt", path)
    assert "set ANSIBLE_VAULT_PASSWORD_FILE" in refusal(path)
    monkeypatch.setenv("ANSIBLE_VAULT_PASSWORD_FILE", "key")
    assert hosts_of(path)["a"].password == "hunter2"


@pytest.mark.parametrize(
    ("name", "text", "encoding", "message"),
    [
        ("hosts.ini", "[a]\nh ansible_password=hunter2 oops\n", "utf-8", "Ansible cannot parse it"),
        ("hosts.ini", "[a]\nh\n", "utf-8-sig", "without a byte order mark"),
        ("hosts.ini", "[a]\nh\n", "utf-16", "without a byte order mark"),
        ("hosts.ini", "[a]\nh\nH\n", "utf-8", "duplicate host"),
        ("hosts.ini", "[a]\n", "utf-8", "the inventory has no hosts"),
        ("cloud.yml", "plugin: absent.cloud.machines\n", "utf-8", "plugin that is not installed"),
    ],
)
def test_refusals(name, text, encoding, message):
    assert message in refusal(write(name, text, encoding))


def test_one_bad_file_in_a_folder_is_not_passed_over():
    write("inv/good", "a\n")
    write("inv/bad", "[b\nc d\n")
    assert "Ansible cannot parse it" in refusal("inv")


def test_no_file_and_no_ansible(monkeypatch, tmp_path):
    assert refusal("hosts.ini") == "hosts.ini: no such file"
    monkeypatch.setenv("PATH", str(tmp_path))
    assert list(hosts_of(write("hosts.ini", "a\n"))) == ["a"]
    monkeypatch.setattr(sys, "executable", str(tmp_path / "python"))
    assert "install ansible-core" in refusal("hosts.ini")


WINRM = {"ansible_connection": "ansible.builtin.winrm"}
PSRP = {"ansible_connection": "psrp"}


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"ansible_host": "new", "ansible_ssh_host": "old"}, {"address": "old"}),
        ({"ansible_connection": "paramiko", "ansible_ssh_pass": 1234}, {"connection": "ssh", "password": "1234"}),
        ({"ansible_shell_type": "cmd", "ansible_become": True}, {"os": "windows", "become": None}),
        ({"ansible_become_password": "{{ unused }}"}, {"become_password": None}),
        ({"ansible_password": "{{ x }}", "condorlint_password_env": "P"}, {"password_env": "P", "password": None}),
        ({"ansible_connection": "docker", "condorlint_connection": "ssh"}, {"connection": "ssh"}),
        ({"condorlint_condor_bin": "/opt/bin", "condorlint_changes": "{{ x }}"}, {"condor_bin": "/opt/bin"}),
        (WINRM, {"tls": True, "verify_tls": True, "auth": "ntlm"}),
        (WINRM | {"ansible_port": "5985", "ansible_winrm_transport": "basic,ntlm"}, {"tls": False, "auth": "ntlm"}),
        (WINRM | {"ansible_winrm_server_cert_validation": "ignore"}, {"verify_tls": False}),
        (WINRM | {"ansible_winrm_transport": ["kerberos"]}, {"auth": "kerberos"}),
        (PSRP | {"ansible_psrp_protocol": "http", "ansible_psrp_auth": "credssp"}, {"tls": False, "auth": "credssp"}),
    ],
)  # fmt: skip
def test_variables(variables, expected):
    settings = host_settings(variables, {})
    assert {key: settings.get(key) for key in expected} == expected


def test_a_host_can_be_left_out():
    assert host_settings({"ansible_connection": "network_cli", "condorlint_skip": True}, {}) is None


@pytest.mark.parametrize(
    ("variables", "key", "cause"),
    [
        ({"ansible_user": "{{ admin }}"}, "ansible_user", "holds a template.*condorlint_user"),
        ({"ansible_connection": "docker"}, "ansible_connection", "'docker' is not supported"),
        ({"ansible_port": "ssh"}, "ansible_port", "whole number"),
        ({"ansible_become": True, "ansible_become_method": "su"}, "ansible_become", "only sudo"),
        ({"condorlint_condor_bn": "/x"}, "condorlint_condor_bn", "did you mean 'condorlint_condor_bin'"),
        (WINRM | {"ansible_winrm_transport": "certificate"}, "ansible_winrm_transport", "only ntlm"),
    ],
)
def test_unusable_variables(variables, key, cause):
    with pytest.raises(SettingError, match=cause) as caught:
        host_settings(variables, {})
    assert caught.value.key == key
