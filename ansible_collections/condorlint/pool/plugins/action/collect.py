"""Runs condorlint's scripts on one host, through the task's own connection and become."""

from __future__ import annotations

import base64
import contextlib
import hashlib
import json
import re
from collections.abc import Mapping
from pathlib import Path

from ansible.errors import AnsibleActionFail, AnsibleConnectionFailure, AnsibleError
from ansible.module_utils.parsing.convert_bool import boolean
from ansible.utils.display import Display

from ansible_collections.condorlint.pool.plugins.plugin_utils.bridge import GateAction, described

_SOURCES = ("template", "src", "content")
_KEYS = ("dest", "state", "newline_sequence", "mode", "owner", "group", *_SOURCES)
# The winrm plugin knows this form, and does not wrap it in a second PowerShell.
_POWERSHELL = "PowerShell -NoProfile -NonInteractive -ExecutionPolicy Unrestricted -EncodedCommand"
_NO_PSRP = (
    "the gate cannot use psrp, which loses a script's output; set ansible_connection to winrm or ssh for it"
)
_LINE_ENDS = {"\\n": "\n", "\\r": "\r", "\\r\\n": "\r\n"}


class ActionModule(GateAction):
    _VALID_ARGS = frozenset(("host", "folder", "sign", "jobs"))
    _requires_connection = True

    def run(self, tmp=None, task_vars=None):
        super().run(tmp, task_vars)
        _, arguments = self.validate_argument_spec(
            {
                "host": {"required": True},
                "folder": {"required": True},
                "sign": {"type": "bool"},
                "jobs": {"type": "bool"},
            }
        )
        name = arguments["host"]
        variables = self.variables_of(name, task_vars)
        self._is_windows = self._connection.transport in ("winrm", "psrp") or variables.get(
            "ansible_shell_type"
        ) in ("cmd", "powershell")
        self._is_unreachable = False
        edits, obstacle = [], None
        try:
            # The play will not change a host that is outside it.
            if name in task_vars["ansible_play_hosts_all"]:
                edits = self._all_edits(name, variables)
        except AnsibleError as error:
            # The template of a host that is down may lack only its facts, so the error waits until it is reached.
            obstacle = error
        request = {
            "job": "collect",
            "folder": arguments["folder"],
            "host": described(name, variables) | {"local": self._connection.transport == "local"},
            "windows": self._is_windows,
            "timeout": variables.get("condorlint_timeout", 120),
            "run_programs": boolean(variables.get("condorlint_run_programs", False)),
            "changes": edits if name in task_vars["ansible_play_hosts"] else [],
            "has_changes": bool(edits or obstacle),
        }
        for job in ("sign", "jobs"):
            if arguments[job]:
                return {"changed": False, **self.ask(variables, request | {"job": job}, self._carry_out)}
        # With `serial`, the first batch rendered this host's files without what its own tasks have set since.
        folder = Path(arguments["folder"])
        judged = folder / f"judged-{_digest(name)}-{_digest(request['changes'])}"
        if judged.exists() and not obstacle:
            return json.loads(judged.read_bytes())
        (folder / "verdict").unlink(missing_ok=True)
        result = {"changed": False, **self.ask(variables, request, self._carry_out)}
        mark = folder / f"unreachable-{_digest(name)}"
        mark.unlink(missing_ok=True)
        if self._is_unreachable:
            mark.write_text(name, encoding="utf-8")
        elif obstacle and name in task_vars["ansible_play_hosts"]:
            raise obstacle
        judged.write_text(json.dumps(result), encoding="utf-8")
        return result

    def _all_edits(self, name, variables):
        changes = variables.get("condorlint_changes", [])
        if isinstance(changes, str | Mapping):
            raise AnsibleActionFail(f"condorlint_changes of {name} must be a list")
        return [edit for change in changes for edit in self._edits(change, name, variables)]

    def _found(self, kind, name):
        """The path of a template or file: where the gate's own task finds it, or in another role of the play."""
        try:
            return self._find_needle(kind, name)
        except AnsibleError:
            roles = [
                each
                for role in self._task.get_play().get_roles()
                for each in (role, *role.get_all_dependencies())
            ]
            paths = {Path(role.get_role_path(), kind, name) for role in roles}
            found = sorted(str(path) for path in paths if path.exists())
            if not found:
                raise
        if len(found) > 1:
            raise AnsibleActionFail(f"several roles have {name}; give the path of one: {', '.join(found)}")
        return found[0]

    def _edits(self, change, name, variables):
        if not isinstance(change, Mapping) or not change.get("dest") or not set(change) <= set(_KEYS):
            raise AnsibleActionFail(
                f"each of {name}'s condorlint_changes needs dest, and takes {', '.join(_KEYS)}"
            )
        given = [key for key in _SOURCES if change.get(key) is not None]
        state = change.get("state", "present")
        if (state, len(given)) not in (("present", 1), ("absent", 0), ("directory", 0)):
            raise AnsibleActionFail(
                f"{change['dest']} on {name} needs exactly one of template, src, content, "
                "`state: directory` and `state: absent`"
            )
        edit = {key: change.get(key) for key in ("mode", "owner", "group")}
        edit |= {"dest": str(change["dest"]), "content": None, "is_folder": state == "directory"}
        if given == ["src"]:
            return list(self._copied(change["src"], edit))
        if given == ["template"] and edit["mode"] == "preserve":
            edit["mode"] = _mode_of(Path(self._found("templates", change["template"])))
        return [edit | {"content": _encoded(self._content(given[0], change, variables))} if given else edit]

    def _copied(self, src, edit):
        """As by ansible.builtin.copy: a folder goes into dest, or with a closing slash only what it holds."""
        source = Path(self._found("files", src))
        top = source if str(src).endswith("/") else source.parent
        separator = "\\" if "\\" in edit["dest"] else "/"
        for path in [source, *sorted(source.rglob("*"))]:
            dest = edit["dest"]
            if source.is_dir():
                dest = separator.join((dest.rstrip(separator), *path.relative_to(top).parts))
            if path.is_dir():
                yield edit | {"dest": dest, "is_folder": True, "mode": None}
                continue
            plain = self._loader.get_real_file(str(path))
            try:
                content = _encoded(Path(plain).read_bytes())
            finally:
                self._loader.cleanup_tmp_file(plain)
            mode = _mode_of(path) if edit["mode"] == "preserve" else edit["mode"]
            yield edit | {"dest": dest, "content": content, "mode": mode}

    def _content(self, kind, change, variables):
        text = change[kind]
        if kind == "template":
            lookup = self._shared_loader_obj.lookup_loader.get(
                "ansible.builtin.template", loader=self._loader, templar=variables.templar
            )
            found = self._found("templates", text)
            (text,) = lookup.run([found], variables=dict(variables.raw))
            end = change.get("newline_sequence", "\n")
            text = re.sub(r"\r\n|\n", _LINE_ENDS.get(end, end), "" if text is None else str(text))
        return (json.dumps(text) if isinstance(text, Mapping | list) else str(text)).encode(
            "utf-8", "surrogateescape"
        )

    def _carry_out(self, order):
        if self._connection.transport == "psrp":
            return {"error": _NO_PSRP}
        command = f"{_POWERSHELL} {order['script']}" if self._is_windows else "sh -s"
        try:
            with _unlogged():
                done = self._low_level_execute_command(
                    command,
                    sudoable=not self._is_windows,
                    in_data=base64.b64decode(order["input"]),
                    encoding_errors="surrogateescape",
                )
        except AnsibleError as error:
            self._is_unreachable = isinstance(error, AnsibleConnectionFailure)
            # After a lost connection, Ansible may quote what the host had printed.
            return {"error": re.split(r"cl[0-9a-f]{24} ", str(error))[0]}
        streams = {
            name: _encoded(done[name].encode("utf-8", "surrogateescape")) for name in ("stdout", "stderr")
        }
        return {"status": done["rc"], **streams}


@contextlib.contextmanager
def _unlogged():
    """At higher verbosity Ansible logs what a command reads and prints, and that is not redacted yet."""
    display = Display()
    display.verbose = display.debug = lambda *arguments, **options: None
    try:
        yield
    finally:
        del display.verbose, display.debug


def _mode_of(path):
    return path.stat().st_mode & 0o7777


def _digest(data):
    return hashlib.sha256(json.dumps(data).encode("ascii")).hexdigest()


def _encoded(data):
    return base64.b64encode(data).decode("ascii")
