"""Hands the results of a playbook's dry run to `condorlint plan --playbook`, and prints nothing."""

from __future__ import annotations

import base64
import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path

from ansible import context
from ansible.errors import AnsibleError
from ansible.plugins.callback import CallbackBase
from ansible.template import Templar
from ansible.utils.display import Display

DOCUMENTATION = """
name: record
type: stdout
short_description: Tell condorlint what a playbook would install
description:
  - C(condorlint plan --playbook) turns it on. It writes JSON lines to a file that condorlint holds open.
author: The condorlint project
"""

_KEYWORDS = ("connection", "port", "remote_user", "become", "become_user", "become_method")


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "record"

    def __init__(self):
        super().__init__()
        # At higher verbosity Ansible prints what each module returns, which holds the files' text.
        Display().verbosity = 0
        self._descriptor = int(os.environ["CONDORLINT_RECORD_FD"])
        self._play = None
        # By host, the play and the task's keywords with which it was changed, or else first reached.
        self._reached, self._changed = {}, {}
        self._is_whole = True

    def v2_playbook_on_play_start(self, play):
        self._play = play

    def v2_runner_on_ok(self, result):
        self._record(result, "ok")

    def v2_runner_on_failed(self, result, ignore_errors=False):
        self._record(result, "failed")

    def v2_runner_on_skipped(self, result):
        self._record(result, "skipped")

    def v2_runner_on_unreachable(self, result):
        self._record(result, "unreachable")

    def v2_runner_item_on_ok(self, result):
        self._record(result, "ok", is_item=True)

    def v2_runner_item_on_failed(self, result):
        self._record(result, "failed", is_item=True)

    def v2_runner_item_on_skipped(self, result):
        self._record(result, "skipped", is_item=True)

    def v2_playbook_on_stats(self, stats):
        if self._play is None or not self._is_whole:
            return
        manager = self._play.get_variable_manager()
        hosts = manager._inventory.get_hosts("all", ignore_limits=True, ignore_restrictions=True)
        ending = {
            "failed": list(stats.failures),
            "python": sys.executable,
            "options": dict(context.CLIARGS),
            "groups": list(manager.get_vars()["groups"]),
            "hosts": {host.name: self._described(host, manager) for host in hosts},
        }
        self._write({"ending": ending})

    def _record(self, result, status, is_item=False):
        # Ansible only warns of an error in a callback. A lost result must not pass for no change.
        was_whole, self._is_whole = self._is_whole, False
        host, task, values = (_part(result, name) for name in ("host", "task", "result"))
        if not task.delegate_to:
            reached = self._play, {name: getattr(task, name) for name in _KEYWORDS}
            self._reached.setdefault(host.name, reached)
            if values.get("changed"):
                self._changed.setdefault(host.name, reached)
        module = (task.resolved_action or task.action).rpartition(".")[2]
        # A loop's own result sums up its items, and its arguments are not rendered.
        sums_up = bool(task.loop or task.loop_with) and not is_item
        is_by_condition = "skip_reason" in values or "skipped_reason" in values
        self._write(
            {
                "host": host.name,
                "delegate": task.delegate_to,
                "task": task.get_name(),
                "module": module,
                "status": "passed over" if status == "skipped" and (is_by_condition or sums_up) else status,
                "changed": bool(values.get("changed")),
                "really_ran": task.check_mode is False,
                "arguments": {} if sums_up else task.args,
                "diff": values.get("diff"),
                "files": self._copied(values) if module == "copy" and not task.args.get("remote_src") else {},
            }
        )
        self._is_whole = was_whole

    def _copied(self, values):
        """Return the files of a folder that `copy` installs, of which Ansible gives no diff."""
        source = values.get("src") or ""
        if not values.get("changed") or not os.path.isdir(source):
            return {}
        top = Path(source) if source.endswith("/") else Path(source).parent
        files = (Path(at, name) for at, _, names in os.walk(source, followlinks=True) for name in names)
        return {path.relative_to(top).as_posix(): self._content(path) for path in files}

    def _content(self, path):
        loader = self._play.get_loader()
        plain = loader.get_real_file(str(path))
        try:
            return base64.b64encode(Path(plain).read_bytes()).decode("ascii")
        finally:
            loader.cleanup_tmp_file(plain)

    def _described(self, host, manager):
        """Return the host's groups, its rendered connection variables and the play's keywords."""
        play, keywords = self._changed.get(host.name) or self._reached.get(host.name) or (None, {})
        raw = manager.get_vars(play=play, host=host)
        templar = Templar(loader=self._play.get_loader(), variables=raw)
        variables = {}
        for name in raw:
            is_fact = name.removeprefix("ansible_") in ("facts", *raw.get("ansible_facts", ()))
            if (
                name.startswith(("ansible_", "condorlint_"))
                and not name.startswith("ansible_play")
                and not is_fact
            ):
                try:
                    variables[name] = templar.template(raw[name])
                except AnsibleError:
                    # condorlint refuses the template if it needs this variable.
                    variables[name] = raw[name]
        return {"groups": raw["group_names"], "variables": variables, "keywords": keywords}

    def _write(self, message):
        with open(self._descriptor, "a", encoding="ascii", closefd=False) as file:
            file.write(json.dumps(message, default=_plain) + "\n")


def _part(result, name):
    """Before ansible-core 2.19, a result has only the names with an underscore."""
    return getattr(result, name if hasattr(result, name) else f"_{name}")


def _plain(value):
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    return dict(value) if isinstance(value, Mapping) else str(value)
