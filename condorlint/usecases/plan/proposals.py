"""Turn the changes that the user gave into each host's edits."""

from __future__ import annotations

import ntpath
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from condorlint.collect.options import MAX_SOURCE_BYTES
from condorlint.files.yaml_document import load_document
from condorlint.model.errors import InputError
from condorlint.model.inventory import Target
from condorlint.model.plan import Edit, Proposal
from condorlint.usecases.collect import no_match, within_limit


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


def read_changes(path: Path) -> Iterator[Proposal]:
    document = load_document(path)
    for index, entry in enumerate(document.validated("changes")["changes"]):
        keys = ("changes", index)
        if ("src" in entry) + ("content" in entry) + (entry.get("state") == "absent") != 1:
            raise document.error(keys, "an entry needs exactly one of src, content and `state: absent`")
        content = entry["content"].encode("utf-8", "surrogatepass") if "content" in entry else None
        if "src" in entry:
            try:
                content = read_content(path.parent / os.path.expanduser(entry["src"]))
            except InputError as error:
                raise document.error((*keys, "src"), str(error)) from None
        hosts = entry.get("hosts", "all")
        pattern = hosts if isinstance(hosts, str) else ",".join(hosts)
        yield Proposal(pattern, Edit(entry["dest"], content), document.place(*keys))


def edits_by_host(proposals: Sequence[Proposal], targets: Sequence[Target]) -> dict[str, list[Edit]]:
    """Return each host's edits, with only the last one for each file."""
    edits: dict[str, dict[str, Edit]] = {}
    for proposal in proposals:
        try:
            for target in _selected(proposal.hosts, targets):
                edit = replace(proposal.edit, dest=checked_destination(proposal.edit.dest, target))
                edits.setdefault(target.name, {})[edit.dest] = edit
        except InputError as error:
            raise InputError(f"{proposal.place}: {error}" if proposal.place else str(error)) from None
    return {name: list(by_destination.values()) for name, by_destination in edits.items()}


def checked_destination(dest: str, target: Target) -> str:
    if not dest.isprintable():
        raise InputError(f"the destination {dest!r} has a control character")
    if not dest or dest.endswith(("/", "\\")):
        raise InputError(f"the destination {dest!r} must name a file, not a folder")
    if target.connection in ("local", "files"):
        return os.path.abspath(dest)
    if not dest.startswith("/") and not (ntpath.splitdrive(dest)[0] and ntpath.isabs(dest)):
        raise InputError(f"the destination {dest!r} must be a full path on {target.name}")
    return dest


def _selected(pattern: str, targets: Sequence[Target]) -> list[Target]:
    chosen = within_limit(targets, pattern)
    if not chosen:
        raise InputError(no_match(pattern, targets))
    return chosen
