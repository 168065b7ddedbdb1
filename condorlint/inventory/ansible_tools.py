"""Ask Ansible's programs about an inventory, and never quote their output, which can hold passwords."""

from __future__ import annotations

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from condorlint.files.packaged import collections_folder
from condorlint.model.errors import InputError

TIME_LIMIT_SECONDS = 300

# Without these, a source that does not parse gives exit 0 and is left out.
STRICT_AND_UNLOGGED = {
    "ANSIBLE_INVENTORY_UNPARSED_FAILED": "true",
    "ANSIBLE_INVENTORY_ANY_UNPARSED_IS_FAILED": "true",
    "ANSIBLE_INVENTORY_EXPORT": "false",
    "ANSIBLE_VERBOSITY": "0",
    "ANSIBLE_DEBUG": "false",
    "ANSIBLE_NOCOLOR": "true",
    "ANSIBLE_FORCE_COLOR": "false",
    "ANSIBLE_LOG_PATH": os.devnull,
}
_UNATTENDED: dict[str, Any] = {"stdin": subprocess.DEVNULL, "capture_output": True}
_CAUSES = {
    r"no vault secrets|Decryption failed|vault password": (
        "it needs a vault password that is missing or wrong; set ANSIBLE_VAULT_PASSWORD_FILE"
    ),
    r"unknown plugin": "it names an inventory plugin that is not installed",
    r"Inventory script|inventory script": "its script failed or printed no valid JSON",
    r"locale": "Ansible needs a UTF-8 locale; set LC_ALL=C.UTF-8",
}


def list_inventory(path: Path) -> Any:
    """Return the output of `ansible-inventory --list`."""
    return _ask(path, "ansible-inventory", "-i", os.path.abspath(path), "--list")


def changed_settings(path: Path) -> dict[str, Any]:
    """Return the settings of Ansible and its ssh plugin that ansible.cfg or the environment changes."""
    dump = ("dump", "--only-changed", "--format", "json")
    entries = _ask(path, "ansible-config", *dump)
    for plugin in _ask(path, "ansible-config", *dump, "--type", "connection", "ssh"):
        entries += plugin.get("ssh", [])
    return {entry["name"]: entry["value"] for entry in entries if "name" in entry}


def resolved_variables(path: Path, names: Sequence[str]) -> dict[str, dict[str, Any]]:
    """Return these variables of each host, rendered and decrypted where Ansible can, and reach no host."""
    command = [find_program(path, "ansible"), "-i", os.path.abspath(path), "localhost", "-m", "meta"]
    with _explained(path, "ansible"):
        _, records = recorded([*command, "-a", "noop"], names, timeout=TIME_LIMIT_SECONDS, **_UNATTENDED)
    hosts = records[-1].get("ending", {}).get("hosts", {}) if records else {}
    return {name: host["variables"] for name, host in hosts.items()}


def recorded(command: list[str], prefixes: Sequence[str], **options: Any) -> tuple[int, list[dict[str, Any]]]:
    """Return Ansible's exit status and our callback's records, which end with the variables of these prefixes."""
    # The records hold secrets, so their file has no name.
    with tempfile.TemporaryFile() as record:
        ours = {
            "CONDORLINT_RECORD_FD": str(record.fileno()),
            "CONDORLINT_RECORD_VARIABLES": " ".join(prefixes),
            # The site's own callbacks may log or mail each diff.
            "ANSIBLE_CALLBACK_PLUGINS": str(collections_folder() / "condorlint/pool/plugins/callback"),
            "ANSIBLE_STDOUT_CALLBACK": "record",
            "ANSIBLE_CALLBACKS_ENABLED": "record",
            "ANSIBLE_LOAD_CALLBACK_PLUGINS": "true",
            "ANSIBLE_NO_TARGET_SYSLOG": "true",
            "ANSIBLE_MAX_DIFF_SIZE": str(8 * 1024 * 1024),
        }
        environment = os.environ | STRICT_AND_UNLOGGED | ours
        done = subprocess.run(command, env=environment, pass_fds=[record.fileno()], **options)
        record.seek(0)
        return done.returncode, [json.loads(line) for line in record if line.endswith(b"\n")]


def find_program(path: Path, program: str) -> str:
    """Return where one of Ansible's programs is, which reading `path` takes."""
    # A virtual environment's programs are not on PATH unless it has been activated.
    found = shutil.which(program) or shutil.which(program, path=os.path.dirname(sys.executable))
    if found is None:
        raise InputError(
            f"{path}: not condorlint's own inventory, and reading it as Ansible's takes {program}, "
            "which is not on PATH; install ansible-core"
        )
    return found


@contextmanager
def _explained(path: Path, program: str) -> Iterator[None]:
    try:
        yield
    except subprocess.TimeoutExpired:
        raise InputError(f"{path}: {program} did not finish in {TIME_LIMIT_SECONDS} s") from None
    except OSError as error:
        raise InputError(f"{path}: cannot run {program}: {error.strerror}") from None


def _ask(path: Path, program: str, *arguments: str) -> Any:
    with _explained(path, program):
        command = [find_program(path, program), *arguments]
        done = subprocess.run(
            command, env=os.environ | STRICT_AND_UNLOGGED, timeout=TIME_LIMIT_SECONDS, **_UNATTENDED
        )
    advice = f"For Ansible's own words, run: {shlex.join([program, *arguments])}"
    if done.returncode != 0:
        cause = _cause(done.stderr.decode("utf-8", errors="replace"))
        raise InputError(f"{path}: {program} failed: {cause or f'exit status {done.returncode}'}. {advice}")
    try:
        return json.loads(done.stdout)
    except ValueError:
        raise InputError(f"{path}: {program} printed no valid JSON. {advice}") from None


def _cause(stderr: str) -> str | None:
    message = " ".join(stderr.split())
    for sign, cause in _CAUSES.items():
        if re.search(sign, message):
            return cause
    if not re.search(r"(?i)pars(e|ing)", message):
        return None
    return "Ansible cannot parse it; check its syntax, and that it is UTF-8 without a byte order mark"
