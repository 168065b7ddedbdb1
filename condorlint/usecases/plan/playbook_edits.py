"""Turn the results of a playbook's dry run into what each host would get."""

from __future__ import annotations

import base64
import json
import posixpath
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from condorlint.inventory.dry_run import DryRun, TaskResult
from condorlint.model.errors import InputError
from condorlint.model.grouping import group_by
from condorlint.model.plan import Edit
from condorlint.usecases.plan.proposals import with_rights

_WRITERS = ("copy", "template", "win_copy", "win_template")
_EDITORS = ("lineinfile", "blockinfile", "replace")
_FILE = ("file", "win_file")
_KNOWN = (*_WRITERS, *_EDITORS, *_FILE)
# They change nothing on the host, though some name a path.
_READERS = "assert debug fail fetch find slurp stat wait_for win_find win_stat win_wait_for".split()
_PATHS = ("dest", "path", "destfile")
CONTROLLER = ("localhost", "127.0.0.1", "::1")
# An editor's arguments that have no part in the text.
_NOT_TEXT = "name mode owner group attributes attr validate backup seuser serole setype selevel".split()


@dataclass
class HostChange:
    """What a playbook would do to one host."""

    edits: dict[str, Edit] = field(default_factory=dict)
    # The paths that change in a way that Ansible does not show, each with its task.
    unseen: dict[str, str] = field(default_factory=dict)
    doubts: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def changes_by_host(run: DryRun) -> dict[str, HostChange]:
    """Return the change of each host that a task ran for or was delegated to."""
    changes: dict[str, HostChange] = {}
    controller = _controller(run)
    for result in run.results:
        own = changes.setdefault(result.host.lower(), HostChange())
        own.notes += _notes(result)
        if result.status == "unreachable":
            own.doubts.append(f"Ansible could not reach it in the task {result.task!r}")
        elif result.status != "passed over" and (dest := _destination(result)):
            written_on = (result.delegate or result.host).lower()
            written_on = controller if written_on in CONTROLLER and controller else written_on
            _apply(result, dest, changes.setdefault(written_on, HostChange()), run.python)
    return changes


def _controller(run: DryRun) -> str | None:
    """Return the host of the inventory that is this machine, if there is just one."""
    local = [target.name for target in run.inventory.targets if target.connection == "local"]
    return local[0] if len(local) == 1 else None


def failures(run: DryRun) -> list[str]:
    """Return a doubt for each task that cut a play or a block short, and so may have hidden changes."""
    return [
        f"the task {task!r} failed under --check, first on {hosts[0]}, so what follows it was not seen"
        for task, hosts in group_by(run.failed, lambda host: run.failed[host]).items()
    ]


def _notes(result: TaskResult) -> Iterator[str]:
    if result.really_ran and result.status in ("ok", "failed"):
        yield f"the task {result.task!r} has `check_mode: false`, so Ansible really ran it"
    elif result.status == "failed" and "{{" in (_destination(result) or ""):
        yield f"the task {result.task!r} failed under --check before its path was known, so it was not judged"
    elif _was_not_run(result):
        yield f"the {result.module} task {result.task!r} does not run under --check, so its effect was not judged"


def _was_not_run(result: TaskResult) -> bool:
    if result.module in _READERS:
        return False
    if result.status == "undecided":
        return True
    # Under `no_log`, a task that a condition passes over also counts as skipped.
    if result.status == "skipped":
        return result.module not in _KNOWN
    return result.module in ("command", "shell", "script") and result.changed


def _destination(result: TaskResult) -> str | None:
    if result.module in _READERS:
        return None
    names = (*_PATHS, "name") if result.module in (*_EDITORS, *_FILE) else _PATHS
    return next((path for name in names if isinstance(path := result.arguments.get(name), str)), None)


def _apply(result: TaskResult, dest: str, change: HostChange, python: str) -> None:
    if result.status == "skipped" and not _was_not_run(result):
        return
    # It missed a file that an earlier task would have written.
    has_text = dest in change.edits and change.edits[dest].content is not None
    is_redone = result.status == "failed" and result.module in (*_EDITORS, *_FILE) and has_text
    if is_redone or (result.status == "ok" and not (result.really_ran and result.changed)):
        edits = _edits(result, dest, change.edits, python)
    else:
        # A module that may only read can fail without harm.
        edits = None if result.module in _KNOWN or result.changed or result.status != "failed" else []
    try:
        if edits is not None:
            for edit in edits:
                change.edits[edit.dest] = _with_rights(edit, result, change.edits.get(edit.dest))
            return
    except InputError:
        pass  # The mode cannot be told, as with `u+x`, which depends on the present one.
    change.unseen.setdefault(_trimmed(dest), result.task)


def _edits(result: TaskResult, dest: str, pending: dict[str, Edit], python: str) -> list[Edit] | None:
    """Return the task's edits, given those of the tasks before it, or None if they cannot be seen."""
    if result.module in _WRITERS:
        return _written(result, dest, pending)
    if result.module in _FILE:
        return _by_state(result, _trimmed(dest), pending)
    earlier, text = pending.get(dest), _text(result)
    if earlier and not earlier.keeps_content and result.module in _EDITORS:
        # Ansible edited the file as it is now, and not as the earlier tasks leave it.
        left_out = (*_PATHS, *_NOT_TEXT)
        arguments = {name: value for name, value in result.arguments.items() if name not in left_out}
        text = _edited(python, result.module, json.dumps(arguments), earlier.content)
        return None if text is None else [replace(earlier, content=text)]
    if not result.changed:
        return []
    if text is None or (earlier and not earlier.keeps_content):
        return None
    return [replace(earlier or Edit(dest), content=text, keeps_content=False)]


def _written(result: TaskResult, dest: str, pending: dict[str, Edit]) -> list[Edit] | None:
    if str(result.arguments.get("force", True)).lower() in ("false", "no"):
        if dest in pending and not pending[dest].deletes:
            return []
        if result.files:
            return None
    if result.files:
        return [
            Edit(posixpath.join(dest, name), base64.b64decode(data)) for name, data in result.files.items()
        ]
    dest, name = _place(result, dest, pending)
    if (text := _text(result)) is not None:
        return [Edit(dest, text, name_in_folder=name)]
    # Only a change of mode or owner comes with states.
    if result.changed and not _states(result):
        return None
    # The task's text is in place already, so it would undo an earlier task's edit.
    for path in (dest, f"{dest}/{name}"):
        if path in pending and not pending[path].name_in_folder:
            del pending[path]
    return [Edit(dest, name_in_folder=name, keeps_content=True)] if result.changed else []


def _place(result: TaskResult, dest: str, pending: dict[str, Edit]) -> tuple[str, str]:
    """Return the file's path, and the name that it gets if that path may still prove to be a folder."""
    if isinstance(result.diff, list) and result.diff and (present := result.diff[0].get("before_header")):
        return present, ""
    name = posixpath.basename(str(result.arguments.get("src") or ""))
    earlier = pending.get(dest)
    # A new file and one of another name can share only a folder.
    is_shared = earlier is not None and earlier.name_in_folder not in ("", name)
    if name and (dest.endswith(("/", "\\")) or is_shared or (earlier and earlier.is_folder)):
        return f"{_trimmed(dest)}/{name}", ""
    return dest, name


def _by_state(result: TaskResult, dest: str, pending: dict[str, Edit]) -> list[Edit] | None:
    state, now = result.arguments.get("state", "file"), _states(result).get("before", {}).get("state")
    if state == "absent":
        for path in [path for path in pending if path == dest or path.startswith(f"{dest}/")]:
            del pending[path]
        return None if now == "directory" else [Edit(dest)] if result.changed else []
    if state == "directory":
        return [Edit(dest, is_folder=True)] if result.changed else []
    if state not in ("file", "touch"):
        return None if result.changed else []
    if dest in pending:
        return [Edit(dest, b"") if pending[dest].deletes else pending[dest]]
    return [Edit(dest, b"") if now == "absent" else Edit(dest, keeps_content=True)] if result.changed else []


def _with_rights(edit: Edit, result: TaskResult, earlier: Edit | None) -> Edit:
    """Return the edit with the task's mode, owner and group, and else with those of the earlier edit."""
    # Where Ansible has worked out the mode, that stands for a symbolic one.
    mode = _states(result).get("after", {}).get("mode") or result.arguments.get("mode")
    if mode == "preserve" and edit.content is not None:
        mode = _source_mode(result)
    given = {name: value for name, value in {**result.arguments, "mode": mode}.items() if value is not None}
    kept = {"mode": earlier.mode, "owner": earlier.owner, "group": earlier.group} if earlier else {}
    return with_rights(edit, kept | given)


def _source_mode(result: TaskResult) -> int:
    """Return the mode of the file that `copy` names in its diff; that of a template is not told."""
    source = Path(result.diff[0].get("after_header", "") if result.diff else "")
    if result.module != "copy" or not source.is_file():
        raise InputError("the mode of the source is unknown")
    return source.stat().st_mode & 0o7777


def _text(result: TaskResult) -> bytes | None:
    """Return the whole new text, if the task's diff has it."""
    diffs = result.diff if isinstance(result.diff, list) else [result.diff]
    text = next((each["after"] for each in diffs if isinstance(each, dict) and "after" in each), None)
    if not isinstance(text, str):
        return None
    # Under `diff: false`, an editor gives two empty texts.
    is_withheld = not text and result.module not in _WRITERS and not diffs[0].get("before")
    return None if is_withheld else text.encode("utf-8", "surrogateescape")


def _states(result: TaskResult) -> Mapping[str, Mapping[str, Any]]:
    """Return the state, mode and owner before and after, as the module `file` gives them."""
    diff = result.diff if isinstance(result.diff, dict) else {}
    return {side: values for side, values in diff.items() if isinstance(values, dict)}


def _trimmed(path: str) -> str:
    return path.rstrip("/\\") or path


@lru_cache(maxsize=256)
def _edited(python: str, module: str, arguments: str, content: bytes | None) -> bytes | None:
    """Return what Ansible's own module makes of this content, or None if it fails."""
    with tempfile.TemporaryDirectory(prefix="condorlint-") as folder:
        path = Path(folder, "file")
        if content is not None:
            path.write_bytes(content)
        given = {name: value for name, value in json.loads(arguments).items() if not name.startswith("_")}
        given |= {"path": str(path), "_ansible_no_log": True, "_ansible_tmpdir": folder}
        done = subprocess.run(
            [python, "-m", f"ansible.modules.{module}"],
            input=json.dumps({"ANSIBLE_MODULE_ARGS": given}).encode(),
            capture_output=True,
            cwd=folder,
        )
        return path.read_bytes() if done.returncode == 0 and path.exists() else None
