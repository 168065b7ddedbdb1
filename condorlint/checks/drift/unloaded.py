"""The values that a running daemon has not loaded, each traced to the macro that changed on disk."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from math import inf
from typing import NamedTuple

from condorlint.checks import Observed, Unknown
from condorlint.condor.comparison import is_noise
from condorlint.condor.comparison_values import values_differ
from condorlint.condor.macro_chain import with_its_macros
from condorlint.condor.source.macros import referenced_names, scan
from condorlint.model.facts import Daemon, DaemonState
from condorlint.model.host import Host
from condorlint.model.settings import Config, Setting, plain_name

# Persistent settings, and the collecting account's own file: `hidden-override` reports these.
_OVERRIDING_FILE = re.compile(r"[/\\](\.config\.[^/\\]+|\.condor[/\\]user_config)$")
_VARIES_BY_PROCESS = ("$ENV(", "$RANDOM_")
_MAX_DEPTH = 20


class Unloaded(NamedTuple):
    daemon: Daemon
    running: Setting
    disk: Setting
    root: Setting

    @property
    def observed(self) -> Observed:
        return Observed(self.disk.name, self.running.expanded or None, f"running {self.daemon.name.lower()}")


def silent_daemons(host: Host) -> Iterator[Unknown]:
    if any(daemon.state is DaemonState.UNKNOWN for daemon in host.daemons.values()):
        yield Unknown("a daemon did not answer")


def unloaded(host: Host, only: Iterable[str] | None = None) -> Iterator[Unloaded]:
    """The values that daemons have not loaded, among the knobs that they were asked for or `only` some."""
    for daemon in host.daemons.values():
        if not daemon.settings:
            continue
        view = host.seen_by(daemon.name)
        for key in _suspects(daemon, view) if only is None else filter(daemon.settings.__contains__, only):
            running, disk = daemon.settings[key], view[key]
            if not _differs(running, disk):
                continue
            same_text = not values_differ(key, running.raw, disk.raw)
            root = _root(view, disk, running.value, 0) if same_text else disk
            if root is None or is_noise(root) or _overrides(root) or root.name in host.unstable:
                continue
            upgraded = daemon.version not in (None, host.version)
            if not upgraded or root.is_configured or (running.is_configured and not same_text):
                yield Unloaded(daemon, running, disk, root)


def _suspects(daemon: Daemon, view: Config) -> list[str]:
    """The knobs that may be unloaded, found quickly because a full look-up of each is slow."""
    special = {plain_name(key) for key in view.own if "." in key}.union(map(plain_name, view.overrides))
    own, defaults = view.own.get, view.defaults.get
    return [
        key
        for key, running in daemon.settings.items()
        if key in special
        or running.expanded != ("" if (disk := own(key, defaults(key))) is None else disk.expanded)
    ]


def _differs(running: Setting, disk: Setting) -> bool:
    if running.expanded == disk.expanded or running.expanded is None or _overrides(running):
        return False
    if disk.expanded is None:
        return values_differ(disk.name, running.raw, disk.raw)
    return values_differ(disk.name, running.expanded, disk.expanded)


def _overrides(setting: Setting) -> bool:
    origin = setting.origin
    return bool(_OVERRIDING_FILE.search(origin.source)) if origin.is_file else setting.is_configured


def _root(view: Config, disk: Setting, running: str, depth: int) -> Setting | None:
    """The macro that changed on disk, found as the part of the running value that no longer fits."""
    if depth > _MAX_DEPTH:
        return disk
    for macro, was in _explanations(view, disk.raw.strip(), running):
        return _root(view, macro, was, depth + 1)
    _, *inner = with_its_macros(view, disk, deepest=inf)
    if any(call in setting.raw for setting in (disk, *inner) for call in _VARIES_BY_PROCESS):
        return None
    missing = [each for each in inner if each.expanded is not None and each.value not in running]
    written = [each for each in missing if each.is_configured and not referenced_names(each.raw)]
    if written:
        return written[0]
    return None if any(map(is_noise, missing)) else disk


def _explanations(view: Config, raw: str, running: str) -> Iterator[tuple[Setting, str]]:
    """Each macro that explains the running value on its own, with what it must have been."""
    found = list(scan(raw))
    if any(each.kind != "macro" or each.depth or each.default is not None for each in found):
        return
    pieces, start = [], 0
    for each in found:
        pieces += [raw[start : each.start], view[each.name].expanded or ""]
        start = each.end
    pieces.append(raw[start:])
    fitting = []
    for index, each in enumerate(found):
        head, tail = "".join(pieces[: 2 * index + 1]).lstrip(), "".join(pieces[2 * index + 2 :]).rstrip()
        if running.startswith(head) and running[len(head) :].endswith(tail):
            fitting.append((view[each.name], running[len(head) : len(running) - len(tail)].strip()))
    yield from sorted(fitting, key=lambda pair: not pair[0].is_configured)
