"""The `show` command: list the values of some knobs, on disk and running."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fnmatch import translate

from condorlint.condor.comparison_values import values_differ
from condorlint.condor.knobs import knob, knob_names, suggest
from condorlint.engine.locating import locate, shown_origin, shown_text
from condorlint.engine.rows import Rows
from condorlint.model.errors import InputError
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.hostnames import natural_key
from condorlint.model.listing import Holding, KnobListing, Listing, Period
from condorlint.model.pool import Snapshot
from condorlint.model.report import Incomplete
from condorlint.model.secrets import without_digests
from condorlint.model.settings import Layer, Setting
from condorlint.model.spelling import did_you_mean
from condorlint.usecases.diff import why_unread
from condorlint.usecases.sightings import Sightings


def show(snapshot: Snapshot, patterns: Sequence[str], sightings: Sightings | None = None) -> Listing:
    """Return the values of knobs given as names or globs, or raise InputError if one fits nothing."""
    incomplete = tuple(
        Incomplete(host.name, reason)
        for host in snapshot.hosts
        if (reason := why_unread(host) or without_digests("; ".join(host.why_incomplete)))
    )
    hosts = [host for host in snapshot.hosts if host.has_values]
    if not hosts:
        return Listing((), incomplete)
    known = _names(hosts)
    keys = dict.fromkeys(key for pattern in patterns for key in _matching(pattern, known))
    listed = (KnobListing(known.get(key, key), _holdings(hosts, key, sightings)) for key in keys)
    return Listing(tuple(listed), incomplete)


def _names(hosts: Sequence[Host]) -> dict[str, str]:
    """Return the spelling of every knob that some host has, by its upper-case name."""
    layers: dict[int, Layer] = {}
    for host in hosts:
        for view in host.views.values():
            layers.update({id(layer): layer for layer in (view.defaults, view.own, view.overrides)})
        layers.update({id(daemon.settings): daemon.settings for daemon in host.daemons.values()})
    names: dict[str, str] = {}
    for layer in layers.values():
        for key in layer.keys() - names.keys():
            if (setting := layer[key]) is not None:
                names[key] = setting.name if setting.name.upper() == key else key
    return names


def _matching(pattern: str, known: dict[str, str]) -> list[str]:
    wanted = pattern.strip().upper()
    if any(sign in wanted for sign in "*?["):
        fits = re.compile(translate(wanted)).match
        if found := sorted(filter(fits, known), key=natural_key):
            return found
        raise InputError(f"no host has a knob that matches {pattern!r}")
    if wanted in known or any(key.endswith(f".{wanted}") for key in known):
        return [wanted]
    meant = suggest(wanted)
    if meant is None and knob(wanted) is not None:
        return [wanted]
    hint = f"; did you mean {meant!r}?" if meant else did_you_mean(wanted, [*known, *knob_names()])
    raise InputError(f"no host sets {pattern!r}, and HTCondor has no such knob{hint}")


def _holdings(hosts: Sequence[Host], key: str, sightings: Sightings | None) -> tuple[Holding, ...]:
    rows: Rows[Holding, str | None] = Rows()
    by_name = {host.name: host for host in hosts}
    for host in hosts:
        for setting, running, views, differs in _settings(host, key):
            raw, value = shown_text(setting, setting.raw), shown_text(setting, setting.expanded)
            # The files may have changed since the daemon read them, so their lines say nothing.
            origin = shown_origin(host, setting, None if running else locate(host, setting))
            holding = Holding((), raw, raw, "", running, views, differs, advertised=host.is_advertised)
            rows.add(holding, (host.name,), raw, value, origin)
    holdings = (
        _dated(replace(each, hosts=names, value=value, origin=origin), by_name, key, sightings)
        for each, names, value, (origin,) in rows
    )
    return tuple(
        sorted(holdings, key=lambda each: (each.running, each.advertised, bool(each.views), -len(each.hosts)))
    )


def _dated(holding: Holding, hosts: Mapping[str, Host], key: str, sightings: Sightings | None) -> Holding:
    """Return the holding with its times, of which a running or unknown value has none."""
    if holding.running or (holding.advertised and holding.value is None):
        return holding
    view = holding.views[0] if holding.views else TOOL_VIEW
    settings = {
        name: hosts[name].seen_by(view)[key] if holding.views else _common(hosts[name], key)
        for name in holding.hosts
    }
    files = (hosts[name].files.get(setting.origin.source) for name, setting in settings.items())
    prefix, _, bare = key.rpartition(".")
    return replace(
        holding,
        file_changed=Period.of([file.modified for file in files if file and file.modified]),
        sighting=sightings.of(bare, prefix or view, settings) if sightings else None,
    )


def _common(host: Host, key: str) -> Setting:
    """Return the setting that the files give every process, or the daemon that the key's prefix names."""
    prefix, _, bare = key.rpartition(".")
    return host.seen_by(prefix)[bare] if prefix and key not in host.config else host.config[key]


def _settings(host: Host, key: str) -> Iterator[tuple[Setting, bool, tuple[str, ...], bool]]:
    """Yield each setting, whether it is running, who has it, and whether it differs from the files."""
    prefix, _, bare = key.rpartition(".")
    common = _common(host, key)
    yield common, False, (), False
    on_disk: dict[Setting, list[str]] = {}
    for name, view in host.views.items():
        setting = view[key]
        is_chance = "$RANDOM_" in setting.raw and setting.raw == common.raw
        if name != TOOL_VIEW and not prefix and setting != common and not is_chance:
            on_disk.setdefault(setting, []).append(name)
    yield from ((setting, False, tuple(views), False) for setting, views in on_disk.items())
    running: dict[tuple[Setting, bool], list[str]] = {}
    for name, daemon in host.daemons.items():
        if prefix in ("", name) and (loaded := daemon.settings.get(bare)) is not None:
            disk = host.seen_by(name)[bare]
            differs = values_differ(bare, loaded.expanded or "", disk.expanded or disk.raw)
            differs &= "$RANDOM_" not in disk.raw or disk.raw != loaded.raw
            running.setdefault((loaded._replace(default=None), differs), []).append(name)
    yield from ((setting, True, tuple(views), differs) for (setting, differs), views in running.items())
