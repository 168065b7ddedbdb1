"""Turn the changes that the user gave into each host's edits."""

from __future__ import annotations

import ntpath
import os
import re
import stat
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from condorlint.collect.options import MAX_SOURCE_BYTES
from condorlint.files.yaml_document import load_document
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit, Proposal
from condorlint.usecases.collect import no_match, within_limit

_MOST_FILES = 1000


def read_content(path: Path) -> bytes:
    """Return a proposed file undecoded, since an encoding that HTCondor refuses is a finding."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_SOURCE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(data) > MAX_SOURCE_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_SOURCE_BYTES:,} bytes")
    return data


def read_edits(source: Path, dest: str) -> list[Edit]:
    """Return the edits that put a file, or a folder with all that it holds, at the destination."""
    if not source.is_dir():
        return [Edit(dest, read_content(source), source_mode=_mode_of(source))]
    members = sorted(islice(source.rglob("*"), _MOST_FILES + 1))
    if len(members) > _MOST_FILES:
        raise InputError(f"{source} holds more than the limit of {_MOST_FILES:,} files")
    separator = "\\" if "\\" in dest else "/"
    edits = []
    for path in (source, *members):
        place = separator.join((dest.rstrip(separator), *path.relative_to(source).parts))
        content = None if path.is_dir() else read_content(path)
        edits.append(Edit(place, content, is_folder=content is None, source_mode=_mode_of(path)))
    return edits


def with_rights(edit: Edit, given: Mapping[str, Any]) -> Edit:
    """Return the edit with the mode, owner and group that are given as in an Ansible task."""
    mode = given.get("mode")
    if isinstance(mode, str) and re.fullmatch("0?[0-7]{3,4}", mode):
        mode = int(mode, 8)
    elif mode == "preserve":
        mode = edit.source_mode
    elif mode is not None and not (isinstance(mode, int) and 0 <= mode <= 0o7777):
        raise InputError(f'the mode of {edit.dest} must be octal digits, such as "0755", or preserve')
    owner, group = (None if given.get(key) is None else str(given[key]) for key in ("owner", "group"))
    return replace(edit, mode=mode, owner=owner, group=group)


def _mode_of(path: Path) -> int | None:
    return None if os.name == "nt" else stat.S_IMODE(path.stat().st_mode)


def read_changes(path: Path) -> Iterator[Proposal]:
    document = load_document(path)
    for index, entry in enumerate(document.validated("changes")["changes"]):
        keys = ("changes", index)
        state = entry.get("state", "present")
        if ("src" in entry) + ("content" in entry) + (state != "present") != 1:
            raise document.error(
                keys, "an entry needs exactly one of src, content, `state: directory` and `state: absent`"
            )
        content = entry["content"].encode("utf-8", "surrogatepass") if "content" in entry else None
        edits = [Edit(entry["dest"], content, is_folder=state == "directory")]
        if "src" in entry:
            try:
                edits = read_edits(path.parent / os.path.expanduser(entry["src"]), entry["dest"])
            except InputError as error:
                raise document.error((*keys, "src"), str(error)) from None
        hosts = entry.get("hosts", "all")
        pattern = hosts if isinstance(hosts, str) else ",".join(hosts)
        for edit in edits:
            # As in Ansible's copy, the mode beside a folder of files is that of the files.
            given = entry | {"mode": None} if edit.is_folder and "src" in entry else entry
            yield Proposal(pattern, with_rights(edit, given), document.place(*keys))


def edits_by_host(proposals: Sequence[Proposal], targets: Sequence[Target]) -> dict[str, list[Edit]]:
    """Return each host's edits, with only the last one for each file."""
    edits: dict[str, dict[str, Edit]] = {}
    for proposal in proposals:
        try:
            if not (chosen := within_limit(targets, proposal.hosts)):
                raise InputError(no_match(proposal.hosts, targets))
            for target in chosen:
                edit = replace(proposal.edit, dest=checked_destination(proposal.edit, target))
                edits.setdefault(target.name, {})[edit.dest] = edit
        except InputError as error:
            raise InputError(f"{proposal.place}: {error}" if proposal.place else str(error)) from None
    return {name: list(by_destination.values()) for name, by_destination in edits.items()}


def checked_destination(edit: Edit, target: Target) -> str:
    dest = edit.dest.rstrip("/\\") if edit.is_folder else edit.dest
    if not dest.isprintable():
        raise InputError(f"the destination {dest!r} has a control character")
    if not dest or dest.endswith(("/", "\\")):
        raise InputError(f"the destination {dest!r} must name a file, not a folder")
    if target.connection in ("local", "files"):
        return os.path.abspath(dest)
    if not dest.startswith("/") and not (ntpath.splitdrive(dest)[0] and ntpath.isabs(dest)):
        raise InputError(f"the destination {dest!r} must be a full path on {target.name}")
    return dest
