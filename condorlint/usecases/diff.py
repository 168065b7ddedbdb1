"""The `diff` command: find the effective differences of two snapshots or two hosts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from condorlint.analysis.advertised import comparable
from condorlint.analysis.hidden_changes import uncompared_secrets
from condorlint.collect.fanout import Progress
from condorlint.collect.options import CollectOptions
from condorlint.condor.comparison import Delta, Differ
from condorlint.engine.locating import locate, shown_origin, shown_text
from condorlint.engine.rows import Rows
from condorlint.model.changes import Change, Difference, VersionChange
from condorlint.model.errors import InputError
from condorlint.model.host import TOOL_VIEW, Host, Version, oldest_reading
from condorlint.model.hostnames import in_natural_order, natural_key, short_names
from condorlint.model.inventory import Target
from condorlint.model.pool import Snapshot
from condorlint.model.report import Incomplete
from condorlint.model.secrets import without_digests
from condorlint.usecases.collect import collect, hosts_in, load_source, no_match

# Each row has the old and the new value.
_ChangeRows = Rows[Change, tuple[str | None, str | None]]


def diff_snapshots(old: Snapshot, new: Snapshot) -> Difference:
    """Return how each host changed, without calling one removed that `--limit` left out."""
    before, after = ({host.name: host for host in side.hosts} for side in (old, new))
    pairs = [(before[name], host) for name, host in after.items() if name in before]
    return replace(
        _compared(pairs, Differ()),
        times=(oldest_reading(old.hosts), oldest_reading(new.hosts)),
        added=in_natural_order(after.keys() - before.keys() - old.omitted.keys()),
        removed=in_natural_order(before.keys() - after.keys() - new.omitted.keys()),
        unread_old=_unread(host for host in old.hosts if host.name not in new.omitted),
        unread_new=_unread(host for host in new.hosts if host.name not in old.omitted),
    )


def diff_hosts(old: Host, new: Host) -> Difference:
    """Return how two hosts differ, apart from their names, addresses and detected hardware."""
    return replace(
        _compared([(old, new)], Differ(across_hosts=True, with_hardware=True)),
        unread_old=_unread([old]),
        unread_new=_unread([new]),
        sides=(old.name, new.name),
        times=(old.collected_at, new.collected_at),
    )


def diff_named_hosts(
    sources: Sequence[Path], first: str, second: str, options: CollectOptions, progress: Progress | None
) -> Difference:
    """Return the difference of two hosts of these sources, and contact no others."""
    known = [host.name for path in sources for host in hosts_in(load_source(path))]
    names = _host_named(first, known), _host_named(second, known)
    snapshot = collect(*sources, limit=",".join(names), options=options, progress=progress)
    hosts = {host.name: host for host in snapshot.hosts}
    return diff_hosts(hosts[names[0]], hosts[names[1]])


def _host_named(name: str, names: Sequence[str]) -> str:
    """Return the host that a name means, in any case and without its domain if that is unambiguous."""
    known = short_names(names) | {each.lower(): each for each in names}
    if name.lower() in known:
        return known[name.lower()]
    raise InputError(no_match(name, [Target(each) for each in names]))


def why_unread(host: Host) -> str | None:
    """Return why the host's configuration is not wholly known, or None if it is."""
    if host.has_values:
        return None
    return without_digests("; ".join(host.why_incomplete) or "the configuration could not be read")


def _unread(hosts: Iterable[Host]) -> tuple[Incomplete, ...]:
    return tuple(Incomplete(host.name, reason) for host in hosts if (reason := why_unread(host)))


def _compared(pairs: list[tuple[Host, Host]], differ: Differ) -> Difference:
    pairs = [comparable(old, new) for old, new in pairs if old.has_values and new.has_values]
    versions: dict[tuple[Version | None, Version | None], list[str]] = {}
    # The differ gives the same object to pairs that differ alike.
    alike: dict[int, tuple[tuple[Delta, ...], list[tuple[Host, Host]]]] = {}
    for old, new in pairs:
        if old.version != new.version:
            versions.setdefault((old.version, new.version), []).append(new.name)
        deltas = differ.compare(old, new)
        alike.setdefault(id(deltas), (deltas, []))[1].append((old, new))
    configured: _ChangeRows = Rows()
    defaults: _ChangeRows = Rows()
    for deltas, members in alike.values():
        names = [new.name for _, new in members]
        for delta in deltas:
            _add(defaults if delta.by_default else configured, delta, *members[0], names)
    return Difference(
        changes=_changes(configured),
        defaults=_changes(defaults),
        versions=tuple(VersionChange(in_natural_order(hosts), *sides) for sides, hosts in versions.items()),
        compared=in_natural_order(new.name for _, new in pairs),
        uncompared=tuple(sorted({name for old, new in pairs for name in uncompared_secrets(old, new)})),
    )


def _add(rows: _ChangeRows, delta: Delta, old: Host, new: Host, names: list[str]) -> None:
    raw = shown_text(delta.old, delta.old.raw), shown_text(delta.new, delta.new.raw)
    expanded = shown_text(delta.old, delta.old.expanded), shown_text(delta.new, delta.new.expanded)
    origins = (
        shown_origin(host, each, locate(host, each)) for host, each in ((old, delta.old), (new, delta.new))
    )
    rows.add(
        Change(delta.knob, (), *raw, "", "", delta.view, delta.via, *raw), names, raw, expanded, *origins
    )


def _changes(rows: _ChangeRows) -> tuple[Change, ...]:
    def order(change: Change) -> tuple[object, ...]:
        root = (change.via or change.knob).upper()
        view = "" if change.view == TOOL_VIEW else change.view
        return root, bool(change.via), change.knob.upper(), view, natural_key(change.hosts[0])

    changes = (
        replace(change, hosts=hosts, old=old, new=new, old_origin=old_origin, new_origin=new_origin)
        for change, hosts, (old, new), (old_origin, new_origin) in rows
    )
    return tuple(sorted(changes, key=order))
