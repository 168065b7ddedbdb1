"""A host's map files, as the edits would leave them."""

from __future__ import annotations

import re

from condorlint.collect.live.maps import map_source
from condorlint.collect.proposal.disk import Disk
from condorlint.condor.map_files import MAP_KNOBS, parse_map
from condorlint.condor.secrets.redaction import Redactor
from condorlint.model.facts import Source
from condorlint.model.host import Host
from condorlint.model.secrets import DigestKey


def maps_after(host: Host, disk: Disk, key: DigestKey) -> tuple[Source, ...]:
    """The maps of a future host, whose file facts already list the edits."""
    maps = {each.name: each for each in host.maps}

    def apply_edit(path: str) -> None:
        edit = disk.edit_of(path)
        if edit is not None and edit.content is not None:
            text = edit.content.decode("utf-8", "surrogateescape")
            maps[path] = map_source(path, text, Redactor(key, [host.config.configured], {}))
        elif edit is not None:
            maps.pop(path, None)

    for _, setting in host.configured():
        if setting.expanded and re.search(MAP_KNOBS, setting.name.upper()):
            apply_edit(setting.value)
            lines = parse_map(maps.get(setting.value, Source("")).text or "", False)
            for path in (line.included_path(setting.value) for line in lines if line.is_include):
                apply_edit(path)
                for name in (host.files[path].entries if path in host.files else None) or ():
                    apply_edit(disk.member(path, name))
    return tuple(maps.values())
