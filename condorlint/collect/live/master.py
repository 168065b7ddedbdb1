"""The master's view, on a host where the probe may not pose as the master."""

from __future__ import annotations

from collections.abc import Collection, Mapping

from condorlint.collect.live.reply import Reply
from condorlint.collect.live.views import Settings
from condorlint.model.host import TOOL_VIEW


def with_told_master(
    tables: Mapping[str, Settings], reply: Reply, running: Settings, sources: Collection[str]
) -> Mapping[str, Settings]:
    """The tool's view stands in, with the running master's values where its own sources may explain them."""
    unposed, tool = reply.first("unposed"), tables.get(TOOL_VIEW)
    if unposed is None or tool is None:
        return tables
    may_differ = set(unposed.lines)
    told = {}
    for name, setting in running.items():
        on_disk = tool.get(name)
        if not setting.is_configured or (on_disk is not None and on_disk.expanded == setting.expanded):
            continue
        has_other_source = setting.origin.is_file and setting.origin.source not in sources
        has_other_macros = on_disk is not None and on_disk.raw == setting.raw
        if name in may_differ or has_other_source or has_other_macros:
            told[setting.name.upper()] = setting
    return {**tables, "MASTER": tool | told} if told else tables
