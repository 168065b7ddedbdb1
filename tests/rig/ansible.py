"""Real ansible-playbook, with nothing of this machine's own Ansible settings."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.rig.components import uses

CHECKOUT = Path(__file__).parents[2]


@uses("ansible")
def ansible(program, *arguments, folder, env=None):
    (folder / "ansible.cfg").write_text("[defaults]\n")
    ours = {
        "ANSIBLE_CONFIG": str(folder / "ansible.cfg"),
        "ANSIBLE_HOME": str(folder / "home"),
        "ANSIBLE_COLLECTIONS_PATH": str(CHECKOUT),
        "ANSIBLE_NOCOLOR": "1",
        "ANSIBLE_PIPELINING": "1",
        "LC_ALL": "C.UTF-8",
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
    }
    return subprocess.run(
        [Path(sys.executable).with_name(program), *map(str, arguments)],
        env=os.environ | ours | (env or {}),
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=800,
    )


def playbook(folder, inventory, plays, *arguments, env=None):
    """`inventory` is the data of a YAML inventory, and `plays` a playbook's data or path."""
    (folder / "hosts.yml").write_text(json.dumps(inventory))
    if not isinstance(plays, Path):
        (folder / "play.yml").write_text(json.dumps(plays))
        plays = folder / "play.yml"
    return ansible("ansible-playbook", "-i", "hosts.yml", plays, *arguments, folder=folder, env=env)


def gated_play(changes, tasks=(), play=None, **variables):
    role = {f"condorlint_{name}": value for name, value in {"changes": changes, **variables}.items()}
    roles = [{"role": "condorlint.pool.gate", **role}]
    return {"hosts": "all", "gather_facts": False, "roles": roles, "tasks": list(tasks), **(play or {})}


def lab_inventory(pool, user="root"):
    """The groups are condor and execute."""
    variables = {
        "ansible_user": user,
        "ansible_port": pool.port,
        "ansible_ssh_private_key_file": str(pool.key_file),
        "ansible_ssh_args": f"-F none -o UserKnownHostsFile={pool.known_hosts}",
        "ansible_python_interpreter": "/usr/bin/python3",
    }
    hosts = {name: {"ansible_host": pool.address(name)} for name in pool.hosts}
    execute = {"hosts": {name: {} for name in pool.hosts if name.startswith("ep")}}
    return {"condor": {"vars": variables, "hosts": hosts, "children": {"execute": execute}}}
