"""What the three actions share: the way to condorlint, and to another host's variables."""

from __future__ import annotations

import importlib.util
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from ansible.errors import AnsibleActionFail
from ansible.plugins.action import ActionBase

VERSION = "0.1.0"
# The folder that holds ansible_collections, and so the condorlint package too.
_SITE = Path(__file__).resolve().parents[5]


class Variables:
    """One host's variables, rendered when they are read."""

    def __init__(self, raw, templar):
        self.raw = raw
        self.templar = templar.copy_with_new_env(available_variables=raw)

    def get(self, name, default=None):
        value = self.templar.template(self.raw[name]) if name in self.raw else None
        return default if value is None else value

    def those_set(self, names):
        return {name: self.get(name) for name in names if name in self.raw}

    def words(self, name):
        value = self.get(name, [])
        return [value] if isinstance(value, str) else [str(word) for word in value]


class GateAction(ActionBase):
    _supports_check_mode = True
    _requires_connection = False

    def variables_of(self, name, task_vars):
        """Unlike hostvars, these include the play's variables and the role's parameters."""
        if name == task_vars["inventory_hostname"]:
            return Variables(task_vars, self._templar)
        task = self._task.copy()
        task.delegate_to = name
        delegated, _ = task.get_variable_manager().get_delegated_vars_and_hostname(
            self._templar, task, {"inventory_hostname": name}
        )
        raw = delegated["ansible_delegated_vars"][name]
        # Ansible adds these only for the host that runs the task.
        for key in (
            "ansible_search_path",
            "ansible_play_hosts",
            "ansible_play_hosts_all",
            "ansible_play_batch",
        ):
            raw[key] = task_vars.get(key, [])
        return Variables(raw, self._templar)

    def ask(self, variables, request, run=None):
        """Gives condorlint's result. On the way, `run` carries out its orders."""
        command = [*_command(variables.get("condorlint_executable")), "ansible-bridge"]
        with tempfile.TemporaryFile() as errors:
            try:
                process = subprocess.Popen(
                    command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
                )
            except OSError as error:
                raise AnsibleActionFail(f"cannot run {command[0]}: {error.strerror}") from None
            try:
                with process:
                    message = _exchange(process, {"version": VERSION, **request})
                    while "run" in message:
                        message = _exchange(process, run(message["run"]))
            except BrokenPipeError:
                message = {}
            if "result" not in message:
                errors.seek(0)
                said = errors.read().decode("utf-8", "replace").strip()
                raise AnsibleActionFail(said or f"{command[0]} ended with status {process.returncode}")
        return message["result"]


def described(name, variables):
    """A host as condorlint knows it."""
    keys = ("os", "pool", "condor_bin", "root_config")
    groups = [*variables.words("group_names"), *variables.words("condorlint_groups")]
    given = {key: str(value) for key in keys if (value := variables.get(f"condorlint_{key}"))}
    if variables.get("condorlint_connection") == "collector":
        address = variables.get("condorlint_address") or variables.get("ansible_host") or name
        given |= {"connection": "collector", "address": str(address).lower()}
    return {"name": name, "groups": [group for group in groups if group != "ungrouped"], **given}


def shared_out(batch, names):
    """For each host of the batch, the hosts that it reads: itself first."""
    own = set(batch).intersection(names)
    others = [name for name in names if name not in own]
    return {name: [name] * (name in own) + others[index :: len(batch)] for index, name in enumerate(batch)}


def _exchange(process, message):
    process.stdin.write(json.dumps(message, default=str).encode("ascii") + b"\n")
    process.stdin.flush()
    line = process.stdout.readline()
    return json.loads(line) if line.startswith(b"{") else {}


def _command(chosen):
    if chosen:
        return [str(chosen)]
    spec = importlib.util.find_spec("condorlint")
    if spec is not None and spec.origin is not None:
        return [sys.executable, "-m", "condorlint"]
    # PREFIX/lib/pythonX.Y/site-packages has its programs in PREFIX/bin.
    beside = str(_SITE.parent.parent.parent / "bin")
    found = shutil.which("condorlint", path=beside) or shutil.which("condorlint")
    if found is None:
        raise AnsibleActionFail("condorlint is not on the controller's PATH; set condorlint_executable")
    return [found]
