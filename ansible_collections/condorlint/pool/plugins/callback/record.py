"""Hands the results of a playbook's dry run to `condorlint plan --playbook`, and prints nothing."""

from __future__ import annotations

import base64
import json
import os
import re
import sys
from collections import defaultdict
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
_PATHS = ("dest", "path", "destfile", "name")
# The modules that fail on a missing file, and whose work condorlint can redo.
_NEED_THE_FILE = ("lineinfile", "blockinfile", "replace", "file")
# condorlint refuses a template, but only in a variable that it needs.
_UNRESOLVED = "{{ unresolved }}"


class CallbackModule(CallbackBase):
    CALLBACK_VERSION = 2.0
    CALLBACK_TYPE = "stdout"
    CALLBACK_NAME = "record"

    def __init__(self):
        super().__init__()
        # At higher verbosity Ansible prints what each module returns, which holds the files' text.
        Display().verbosity = 0
        self._descriptor = int(os.environ["CONDORLINT_RECORD_FD"])
        self._prefixes = tuple(os.environ["CONDORLINT_RECORD_VARIABLES"].split())
        self._play = None
        # By host: itself, the play and the task's keywords with which it was changed, or else first reached.
        self._reached, self._changed = {}, {}
        # By host: the paths that tasks would write, and the variables that differ in the real run.
        self._written = defaultdict(set)
        self._unreal = defaultdict(lambda: {"ansible_check_mode"})
        # By host, the first task whose failure cut a play or a block short.
        self._failed = {}
        self._excused = None
        self._is_whole = True

    def v2_playbook_on_play_start(self, play):
        self._play = play

    def v2_runner_on_start(self, host, task):
        """Let the play go on where a task will miss a file that only --check has kept from being written."""
        if self._excused:
            # All hosts share the task, and the worker of the last one has its copy by now.
            earlier, own_setting = self._excused
            earlier.ignore_errors = own_setting
            self._excused = None
        written = self._written[host.name]
        may_miss = written and _module(task) in _NEED_THE_FILE and not task.delegate_to
        if may_miss and written.intersection(self._paths(host, task, {}).values()):
            self._excused = task, task.ignore_errors
            task.ignore_errors = True

    def v2_runner_on_ok(self, result):
        self._record(result, "ok")

    def v2_runner_on_failed(self, result, ignore_errors=False):
        if not ignore_errors:
            self._failed.setdefault(_part(result, "host").name, _part(result, "task").get_name())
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
        inventory = self._play.get_variable_manager().get_vars()
        # Ansible has no hostvars until a play has found a host.
        names = inventory["groups"]["all"] if "hostvars" in inventory else []
        ending = {
            "failed": dict.fromkeys(stats.failures, "") | self._failed,
            "python": sys.executable,
            "options": dict(context.CLIARGS),
            "groups": list(inventory["groups"]),
            "hosts": {name: self._described(name, inventory["hostvars"]) for name in names},
        }
        self._write({"ending": ending})

    def _record(self, result, status, is_item=False):
        # Ansible only warns of an error in a callback. A lost result must not pass for no change.
        was_whole, self._is_whole = self._is_whole, False
        host, task, values = (_part(result, name) for name in ("host", "task", "result"))
        module, changed = _module(task), bool(values.get("changed"))
        # A loop's own result sums up its items, and its arguments are not rendered.
        sums_up = bool(task.loop or task.loop_with) and not is_item
        arguments = {} if sums_up else task.args
        if status == "skipped":
            status = "passed over" if sums_up else self._why_skipped(host, task, values)
        if status in ("skipped", "undecided") and task.register:
            self._unreal[host.name].update(
                [task.register] if isinstance(task.register, str) else task.register
            )
        if status in ("failed", "undecided") and not sums_up:
            arguments = arguments | self._paths(host, task, values)
        if not task.delegate_to:
            reached = host, self._play, {name: getattr(task, name) for name in _KEYWORDS}
            self._reached.setdefault(host.name, reached)
            if changed:
                self._changed.setdefault(host.name, reached)
                self._written[host.name].update(_paths_in(arguments).values())
        self._write(
            {
                "host": host.name,
                "delegate": task.delegate_to,
                "task": task.get_name(),
                "module": module,
                "status": status,
                "changed": changed,
                "really_ran": task.check_mode is False,
                "arguments": arguments,
                "diff": values.get("diff"),
                "files": self._copied(values) if module == "copy" and not task.args.get("remote_src") else {},
            }
        )
        self._is_whole = was_whole

    def _why_skipped(self, host, task, values):
        """Return the status of a skipped task, as `TaskResult` defines it."""
        # Under `no_log`, the result does not say which condition was false.
        condition = values.get("false_condition", task.when if "censored" in values else "")
        if self._unreal[host.name].intersection(re.findall(r"\w+", str(condition))):
            return "undecided"
        return "passed over" if "skip_reason" in values or "skipped_reason" in values else "skipped"

    def _paths(self, host, task, values):
        """Return the task's paths, which Ansible renders only once the task runs."""
        paths = _paths_in(task.args)
        if not any("{" in path for path in paths.values()):
            return paths
        raw = self._play.get_variable_manager().get_vars(play=self._play, host=host, task=task)
        if (item := values.get("ansible_loop_var")) in values:
            raw[item] = values[item]
        return self._rendered(paths, raw)

    def _rendered(self, values, raw):
        templar = Templar(loader=self._play.get_loader(), variables=raw)
        rendered = {}
        for name, value in values.items():
            try:
                # A vault value is decrypted only when it is turned into text.
                rendered[name] = json.loads(json.dumps(templar.template(value), default=_plain))
            except AnsibleError:
                rendered[name] = _UNRESOLVED
        return rendered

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

    def _described(self, name, hostvars):
        """Return the host's groups, its rendered connection variables and the play's keywords."""
        if reached := self._changed.get(name) or self._reached.get(name):
            host, play, keywords = reached
            raw = play.get_variable_manager().get_vars(play=play, host=host)
        else:
            raw, keywords = {"hostvars": hostvars, **hostvars.raw_get(name)}, {}
        facts = {"facts", *raw.get("ansible_facts", ())}
        wanted = {
            key: value
            for key, value in raw.items()
            if key.startswith(self._prefixes)
            and not key.startswith("ansible_play")
            and key.removeprefix("ansible_") not in facts
        }
        return {"groups": raw["group_names"], "variables": self._rendered(wanted, raw), "keywords": keywords}

    def _write(self, message):
        with open(self._descriptor, "a", encoding="ascii", closefd=False) as file:
            file.write(json.dumps(message, default=_plain) + "\n")


def _module(task):
    return (task.resolved_action or task.action).rpartition(".")[2]


def _paths_in(arguments):
    return {name: arguments[name] for name in _PATHS if isinstance(arguments.get(name), str)}


def _part(result, name):
    """Before ansible-core 2.19, a result has only the names with an underscore."""
    return getattr(result, name if hasattr(result, name) else f"_{name}")


def _plain(value):
    if isinstance(value, bytes):
        return value.decode("utf-8", "surrogateescape")
    return dict(value) if isinstance(value, Mapping) else str(value)
