"""Edits that HTCondor would not read as configuration: scripts, map files and folders, or mistakes."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from condorlint.collect.proposal.disk import Disk
from condorlint.collect.proposal.edited_text import has_statements
from condorlint.collect.proposal.overlay import Overlay, is_excluded
from condorlint.condor.file_contents import first_line, interpreter_paths, with_interpreter
from condorlint.model.facts import FileFact, FileKind
from condorlint.model.host import Host
from condorlint.model.plan import Edit

_NOT_A_SOURCE = "it is not the root file, in a LOCAL_CONFIG_DIR, a LOCAL_CONFIG_FILE or included"


def interpreters(edits: Iterable[Edit]) -> Iterator[str]:
    """Where the interpreters of the edits' scripts would be, for the probe to look."""
    for edit in edits:
        script = with_interpreter(FileFact(FileKind.FILE), first_line(edit.content or b"") or "")
        yield from interpreter_paths(script.interpreter) if script.interpreter else ()


def doubt_about(edit: Edit, disk: Disk, overlay: Overlay, live: Host, future: Host) -> str | None:
    """Why such an edit leaves the change unproved, if it does."""
    name = disk.paths.basename(edit.dest)
    folders = [folder for folder in overlay.folders if disk.edit_of(disk.member(folder, name)) == edit]
    skipped = any(is_excluded(name, overlay.folders[folder]) for folder in folders)
    prints_config = any(disk.edit_of(word) == edit for word in overlay.program_words)
    # The probe also looks at what the overlay only might include.
    is_config = prints_config or edit in overlay.copied_edits.values()
    is_named = not is_config and is_named_by(live if edit.deletes else future, edit, disk)
    if edit.deletes:
        if disk.changes(edit) and live.views and not skipped and not is_named:
            return f"HTCondor does not read {edit.dest} as configuration, so its loss cannot be judged"
    elif prints_config and disk.changes(edit):
        return f"{edit.dest} prints configuration, and a plan never runs a program that the change brings"
    elif edit.content is not None and (skipped or not is_named) and _is_config(edit.content, name):
        why = "its name matches LOCAL_CONFIG_DIR_EXCLUDE_REGEXP" if skipped else _NOT_A_SOURCE
        return f"HTCondor would not read {edit.dest}: {why}"
    return None


def is_for_htcondor(edit: Edit, disk: Disk, overlay: Overlay, hosts: Sequence[Host]) -> bool:
    """Whether HTCondor reads, runs or names the edit's path, or the path lies among its configuration."""
    sources = {source.name for host in hosts for source in host.sources if not source.is_program}
    named = {path for host in hosts for path in host.files}
    if any(disk.is_at(edit, path) for path in (*sources, *overlay.program_words, *named)):
        return True
    folders = {path for host in hosts for path, fact in host.files.items() if fact.entries is not None}
    # The root file may lie among other programs' files.
    home = {disk.paths.dirname(disk.root)} - {"/etc", "/usr/local/etc"}
    is_inside = any(disk.is_within(edit.dest, folder) for folder in (*home, *overlay.folders, *folders))
    return is_inside or any(disk.is_within(source, edit.dest) for source in sources)


def is_named_by(host: Host, edit: Edit, disk: Disk) -> bool:
    """Whether a setting leads the probe to the edit's path, or to the folder of keys or tokens that holds it."""
    config_folders = host.config["LOCAL_CONFIG_DIR"].known_items
    listed = {path for path, fact in host.files.items() if fact.entries is not None} - {*config_folders}
    members = (disk.member(folder, disk.paths.basename(edit.dest)) for folder in listed)
    return any(disk.edit_of(path) == edit for path in (*host.files, *members))


def _is_config(content: bytes, name: str) -> bool:
    return not content.startswith(b"#!") and (name.endswith((".conf", ".config")) or has_statements(content))
