"""The facts about a host's files, as the edits would leave them."""

from __future__ import annotations

from dataclasses import replace

from condorlint.collect.proposal.disk import Disk
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host


def files_after(live: Host, future: Host, disk: Disk) -> dict[str, FileFact]:
    """A replaced file keeps its owner and mode; those of a new one are unknown."""
    files = {**live.files, **future.files}
    now = int(future.system.clock if future.system else future.collected_at)
    for path, fact in list(files.items()):
        edit = disk.edit_of(path)
        if edit is not None and disk.changes(edit):
            if edit.content is None:
                files[path] = FileFact(FileKind.MISSING)
            else:
                size = len(edit.content)
                files[path] = replace(fact, kind=FileKind.FILE, readable=True, modified=now, size=size)
        elif fact.entries is not None or fact.kind is FileKind.MISSING:
            before, after = disk.live(path).members, set(disk.members(path))
            if before != after:
                is_listed = fact.entries is not None or path in future.config["LOCAL_CONFIG_DIR"].known_items
                entries = tuple(sorted(set(fact.entries or ()) - before | after)) if is_listed else None
                files[path] = replace(fact, kind=FileKind.DIRECTORY, readable=True, entries=entries)
    return files
