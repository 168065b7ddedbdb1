"""The Ansible collection without the lab: local and WinRM connections, its pages and its lint."""

import json
import shutil
import sys

import pytest
from ruamel.yaml import YAML

from condorlint.inventory.ansible_policy import policy_variables
from condorlint.inventory.ansible_variables import _ROLE_VARIABLES
from condorlint.version import __version__
from tests.rig.ansible import CHECKOUT, ansible, gated_play, playbook
from tests.rig.cli import condorlint
from tests.rig.planning import tree_pool, write_files
from tests.rig.tools import condor_bin
from tests.rig.winrm import WinRmServer

COLLECTION = CHECKOUT / "ansible_collections/condorlint/pool"
LOCAL = {"ansible_connection": "local", "ansible_python_interpreter": sys.executable}


@pytest.fixture
def tree(tmp_path):
    tree_pool(tmp_path, ep1={"config.d/00": "LOCAL_DIR = $(CONFIG_ROOT)\n"})
    return tmp_path / "ep1"


def one_host(tree, connection):
    own = {"condorlint_condor_bin": str(condor_bin()), "condorlint_root_config": str(tree / "condor_config")}
    return {"all": {"hosts": {"ep1": connection | own}}}


def test_through_winrm(tree, tmp_path):
    changes = [{"dest": str(tree / "config.d/50"), "content": "START = (\r\n"}]
    with WinRmServer() as server:
        result = playbook(tmp_path, one_host(tree, server.ansible_variables()), [gated_play(changes)])
    assert "condorlint stops this change: invalid-expression on ep1" in result.stdout, result.stdout


def test_vaulted_files_waivers_and_fail_on_with_condorlint_as_a_command(tree, tmp_path):
    write_files(
        tmp_path, {"files/site.conf": "START = (\nDB_PASSWORD = correct-horse-battery\n", "pw": "pw\n"}
    )
    ansible("ansible-vault", "encrypt", "--vault-password-file", "pw", "files/site.conf", folder=tmp_path)
    changes = [{"dest": str(tree / "config.d/50"), "src": "site.conf"}]
    common = {"select": ["invalid-expression"], "executable": "condorlint"}
    plays = [
        gated_play(changes, waivers=[{"rule": "invalid-expression", "reason": "a test"}], **common),
        gated_play(changes, fail_on="never", **common),
        gated_play(changes, waivers=[{"rule": "invalid-expresion", "reason": "a test"}], **common),
    ]
    path = {"ANSIBLE_COLLECTIONS_PATH": condorlint("ansible-path").stdout.strip(), "ANSIBLE_DEBUG": "1"}
    result = playbook(tmp_path, one_host(tree, LOCAL), plays, "--vault-password-file", "pw", env=path)
    assert "1 finding waived" in result.stdout
    assert "no central manager or submit host was read" in result.stdout
    assert "error  invalid-expression  ep1" in result.stdout
    assert "condorlint_waivers: rule: there is no rule 'invalid-expresion'" in result.stdout
    assert "correct-horse" not in result.stdout


def test_a_file_that_turns_out_otherwise_in_its_own_batch_is_judged_again(tree, tmp_path):
    hosts = {name: one_host(tmp_path / name, LOCAL)["all"]["hosts"]["ep1"] for name in ("ep1", "ep2")}
    changes = [
        {"dest": f"{tmp_path}/{{{{ inventory_hostname }}}}/config.d/50", "content": "START = {{ start }}\n"}
    ]
    fact = {"set_fact": {"start": "("}, "when": "inventory_hostname == 'ep2'"}
    play = {"serial": 1, "vars": {"start": "Cpus > 0"}, "pre_tasks": [fact]}
    plays = [gated_play(changes, play=play, select=["invalid-expression"])]
    result = playbook(tmp_path, {"all": {"hosts": hosts}}, plays)
    assert "condorlint stops this change: invalid-expression on ep2" in result.stdout, result.stdout


def test_a_host_that_is_down_is_no_veto_unless_it_may_be_the_only_submit_host(tree, tmp_path):
    def host(name):
        return one_host(tmp_path / name, LOCAL)["all"]["hosts"]["ep1"]

    down = {"ansible_host": "127.0.0.1", "ansible_port": 1}
    inventory = {
        "workers": {"hosts": {"ep1": host("ep1"), "down": down}},
        "managers": {"hosts": {"cm": host("cm"), "web": LOCAL | {"condorlint_condor_bin": str(tmp_path)}}},
        "submit": {"hosts": {"ap": host("ap") | {"ansible_connection": "{{ via }}"} | down}},
    }
    write_files(tmp_path, {"roles/site/templates/a.j2": "A = {{ ansible_facts.system }}\n"})
    changes = [{"dest": str(tree / "config.d/50"), "template": "a.j2"}]
    plays = []
    for via in ("local", "ssh"):
        play = {"hosts": "workers", "gather_facts": True, "gather_subset": ["!all"], "vars": {"via": via}}
        plays.append(
            gated_play(changes, [{"debug": {"msg": f"deployed via {via}"}}], play, select=["syntax"])
        )
        plays[-1]["roles"].append("site")
    result = playbook(tmp_path, inventory, plays)
    for expected in ("The change passes.", "deployed via local", "it may be the only submit host"):
        assert expected in result.stdout, result.stdout
    assert "deployed via ssh" not in result.stdout
    assert "incomplete  web" not in result.stdout


def test_the_one_file_form(tree, tmp_path):
    dest = tree / "config.d/50"
    check = f"condorlint validate %s {dest} --condor-bin {condor_bin()} --root-config {tree}/condor_config"
    texts = ["START = Cpus > 0\n", "START = (\n"]
    task = {"copy": {"dest": str(dest), "content": "{{ item }}", "validate": check}, "loop": texts}
    result = playbook(
        tmp_path, one_host(tree, LOCAL), [{"hosts": "all", "gather_facts": False, "tasks": [task]}]
    )
    assert "invalid-expression" in result.stdout
    assert dest.read_text() == texts[0], result.stdout


def test_the_pages(tmp_path):
    names = [f"condorlint.pool.{path.stem}" for path in (COLLECTION / "plugins/action").glob("*.py")]
    pages = json.loads(
        ansible("ansible-doc", "--json", *names, folder=tmp_path, env={"PYTHONWARNINGS": "ignore"}).stdout
    )
    assert sorted(pages) == sorted(names)
    role = ansible("ansible-doc", "-t", "role", "condorlint.pool.gate", folder=tmp_path)
    assert "condorlint_changes" in role.stdout


def test_the_roles_variables_and_version_are_known_everywhere():
    options = YAML().load(COLLECTION / "roles/gate/meta/argument_specs.yml")["argument_specs"]["main"][
        "options"
    ]
    assert set(options) == {f"condorlint_{name}" for name in _ROLE_VARIABLES} | set(policy_variables())
    manual = (CHECKOUT / "docs/ansible.md").read_text()
    assert [name for name in _ROLE_VARIABLES if f"`{name}`" not in manual] == []
    assert YAML().load(COLLECTION / "galaxy.yml")["version"] == __version__
    assert f'VERSION = "{__version__}"' in (COLLECTION / "plugins/plugin_utils/bridge.py").read_text()


def test_it_passes_ansible_lint(tmp_path):
    copy = shutil.copytree(COLLECTION, tmp_path / "ansible_collections/condorlint/pool")
    shutil.copytree(CHECKOUT / "docs/templates", copy / "playbooks/templates")
    shutil.copy(CHECKOUT / "docs/deploy.yml", copy / "playbooks")
    result = ansible(
        "ansible-lint", "--offline", folder=copy, env={"ANSIBLE_COLLECTIONS_PATH": str(tmp_path)}
    )
    assert result.returncode == 0, result.stdout
