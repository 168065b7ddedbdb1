"""The facts about a host's files and tokens, as the edits would leave them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from condorlint.collect.options import CollectOptions
from condorlint.collect.proposal.disk import Disk
from condorlint.collect.proposal.maps import maps_after
from condorlint.condor.file_contents import first_line, with_certificates, with_interpreter
from condorlint.condor.security.credentials import key_paths, token_folder
from condorlint.condor.security.tokens import read_token
from condorlint.model.facts import FileFact, FileKind, Token
from condorlint.model.host import Host
from condorlint.model.plan import Edit

_TOKEN = re.compile(rb"^\s*(eyJ[\w-]*\.[\w-]*)\.([\w-]*)", re.M)
_CERTIFICATE = re.compile(rb"-----BEGIN CERTIFICATE-----([^-]*)")


def after_edits(live: Host, future: Host, disk: Disk, options: CollectOptions) -> Host:
    """The future host, on which the probe still saw the files as they are."""
    files = {**live.files, **future.files}
    now = int(future.system.clock if future.system else future.collected_at)
    named_folders = _listed_folders(future)
    for path, fact in list(files.items()):
        if fact.kind is FileKind.MISSING and disk.holds_edits(path):
            fact = files[path] = FileFact(FileKind.DIRECTORY, readable=True)
        is_listed = fact.kind is FileKind.DIRECTORY and fact.readable and path in named_folders
        if is_listed or fact.entries is not None:
            entries = disk.with_edits(path, fact.entries or ())
            files[path] = replace(fact, entries=tuple(entries))
            for name in set(entries).difference(fact.entries or ()):
                files.setdefault(disk.member(path, name), FileFact(FileKind.MISSING))
    secrets = {*(key_paths(replace(future, files=files)) or {}).values()}
    secrets.add((future.seen_by("MASTER")["SEC_PASSWORD_FILE"].expanded or "").strip())
    config = {*(each.name for each in future.sources), *future.config["LOCAL_CONFIG_DIR"].known_items}
    for path, fact in files.items():
        edit = disk.edit_of(path) or next((each for each in disk.given if disk.is_at(each, path)), None)
        if edit is None:
            continue
        if edit.deletes:
            files[path] = FileFact(FileKind.MISSING)
            continue
        if not future.is_windows:
            fact = _with_rights(fact, edit, is_config=path in config)
        if edit.content is not None and disk.changes(edit):
            digest = options.digest(edit.content) if path in secrets else None
            fact = replace(_written(fact, edit.content), modified=now, digest=digest)
        files[path] = replace(fact, kind=FileKind.DIRECTORY, readable=True) if edit.is_folder else fact
    system = future.system
    if system is not None and system.tokens is not None:
        system = replace(system, tokens=tuple(_tokens(future, system.tokens, disk, options)))
    future = replace(future, files=files, system=system)
    return replace(future, maps=maps_after(future, disk, options.key))


def _listed_folders(host: Host) -> set[str]:
    view = host.seen_by("MASTER")
    settings = (view["LOCAL_CONFIG_DIR"], view["SEC_PASSWORD_DIRECTORY"], token_folder(host))
    return {folder for setting in settings for folder in setting.known_items}


def _with_rights(fact: FileFact, edit: Edit, is_config: bool) -> FileFact:
    mode = edit.mode if edit.mode is not None or is_config else edit.source_mode
    if mode is not None:
        fact = replace(fact, mode=mode)
    elif fact.mode is None and fact.kind is not FileKind.HIDDEN and fact.modified is None:
        fact = replace(fact, mode=0o755 if edit.is_folder else 0o644)
    if edit.owner is not None and edit.owner not in (fact.owner, str(fact.uid)):
        uid = 0 if edit.owner == "root" else int(edit.owner) if edit.owner.isdecimal() else None
        fact = replace(fact, uid=uid, owner="root" if uid == 0 else edit.owner if uid is None else None)
    return replace(fact, group=edit.group or fact.group)


def _written(fact: FileFact, content: bytes) -> FileFact:
    fact = replace(
        fact,
        kind=FileKind.FILE,
        readable=True,
        size=len(content),
        interpreter=None,
        has_carriage_return=False,
    )
    fact = with_certificates(fact, [each.decode("latin-1") for each in _CERTIFICATE.findall(content)])
    line = first_line(content)
    return fact if line is None else with_interpreter(fact, line)


def _tokens(host: Host, present: tuple[Token, ...], disk: Disk, options: CollectOptions) -> Iterator[Token]:
    yield from (token for token in present if disk.edit_of(token.file) is None)
    folder = (token_folder(host).expanded or "").strip()
    for path in (disk.member(folder, name) for name in disk.with_edits(folder, ())):
        edit = disk.edit_of(path)
        for public_part, signature in _TOKEN.findall(edit.content or b"") if edit else ():
            token = read_token(path, public_part.decode(), options.digest(signature))
            yield from [token] if token else []
