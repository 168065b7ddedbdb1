"""Run a playbook under `--check --diff`, and return what its tasks reported and the inventory as it saw it."""

from __future__ import annotations

import getpass
import os
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from condorlint.inventory.ansible import inventory_of
from condorlint.inventory.ansible_tools import changed_settings, find_program, recorded
from condorlint.model.errors import InputError
from condorlint.model.inventory import Inventory

# The variables that stand for the command line's options, and for a play's keywords.
_OPTIONS = {
    "remote_user": "ansible_user",
    "connection": "ansible_connection",
    "port": "ansible_port",
    "private_key_file": "ansible_private_key_file",
    "ssh_common_args": "ansible_ssh_common_args",
    "ssh_extra_args": "ansible_ssh_extra_args",
}
_PASSWORDS = (
    ("ask_pass", "connection_password_file", "ansible_password", "SSH"),
    ("become_ask_pass", "become_password_file", "ansible_become_password", "BECOME"),
)


@dataclass(frozen=True)
class TaskResult:
    """What one task, or one item of its loop, reported for one host."""

    host: str
    delegate: str | None
    task: str
    module: str
    # ok, failed, unreachable, "skipped" for lack of a check mode, "passed over" by a condition,
    # or "undecided" if that condition may hold in the real run.
    status: str
    changed: bool
    # It has `check_mode: false`.
    really_ran: bool
    arguments: Mapping[str, Any] = field(repr=False)
    diff: Any = field(repr=False)
    # For a copied folder: each file's content in base64, by its path below `dest`.
    files: Mapping[str, str] = field(repr=False)


@dataclass(frozen=True)
class DryRun:
    inventory: Inventory
    results: Sequence[TaskResult]
    # By host, the task whose failure cut a play or a block short.
    failed: Mapping[str, str]
    # The interpreter that has Ansible's modules.
    python: str


def dry_run(inventory: Path, playbook: Path, arguments: Sequence[str]) -> DryRun:
    command = [find_program(playbook, "ansible-playbook"), "-i", os.path.abspath(inventory)]
    command += [*arguments, "--check", "--diff", os.path.abspath(playbook)]
    with ThreadPoolExecutor(max_workers=1) as pool:
        config = pool.submit(changed_settings, inventory)
        # Ansible's prompts and errors reach the user, and stdout stays free for the plan.
        status, records = recorded(command, ("ansible_", "condorlint_"), stdout=sys.stderr)
    if not records or "ending" not in records[-1]:
        raise InputError(f"{playbook}: ansible-playbook did not run it to its end (exit status {status})")
    ending, results = records[-1]["ending"], [TaskResult(**each) for each in records[:-1]]
    if not results:
        raise InputError(f"{playbook}: no task ran on any host; check the inventory, --limit and --tags")
    groups = {
        name: tuple(group.lower() for group in host["groups"]) for name, host in ending["hosts"].items()
    }
    variables, defined = _variables(ending), [group.lower() for group in ending["groups"]]
    loaded = inventory_of(inventory, groups, defined, variables, config.result(), playbook.parent)
    return DryRun(loaded, results, ending["failed"], ending["python"])


def _variables(ending: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """Return each host's variables, over the play's keywords and those over the command line's options."""
    options, hosts = ending["options"], ending["hosts"]
    common = _as_variables(options) | _passwords(options)
    # A host outside the plays is logged in to as the others are.
    usual: dict[str, Any] = next((host["keywords"] for host in hosts.values() if host["keywords"]), {})
    login = {name: value for name, value in usual.items() if name not in ("connection", "port")}
    return {
        name: common | _as_variables(host["keywords"] or login) | host["variables"]
        for name, host in hosts.items()
    }


def _as_variables(keywords: Mapping[str, Any]) -> dict[str, Any]:
    variables = {name: keywords[key] for key, name in _OPTIONS.items() if keywords.get(key)}
    method = (keywords.get("become_method") or "sudo").rpartition(".")[2]
    if keywords.get("become") and method == "sudo" and keywords.get("become_user") in (None, "root"):
        variables["ansible_become"] = True
    return variables


def _passwords(options: Mapping[str, Any]) -> dict[str, str]:
    """Return the passwords that the options ask for, which Ansible does not tell a callback."""
    passwords = {}
    for asks, file, variable, what in _PASSWORDS:
        if options.get(asks):
            passwords[variable] = getpass.getpass(f"{what} password again, for condorlint: ")
        elif options.get(file) and os.path.isfile(options[file]) and not os.access(options[file], os.X_OK):
            passwords[variable] = Path(options[file]).read_text(encoding="utf-8").strip()
    return passwords
