"""What really differs between two configurations, and which macro is at the root of it."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from enum import Enum, auto
from functools import lru_cache
from math import inf
from typing import NamedTuple

from condorlint.condor.comparison_values import meaning, values_differ
from condorlint.condor.knobs import Trait, traits
from condorlint.condor.macro_chain import macros_of, with_its_macros
from condorlint.condor.own_names import OwnNames
from condorlint.condor.source.macros import referenced_names
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.settings import DETECTED, DRAINING, Config, Layer, Setting

_MAX_DEPTH = 50
_Pair = tuple[Setting, Setting]
# A view, an upper-case knob, and the meaning of its raw value.
Entry = tuple[str, str, str]


def is_significant(name: str) -> bool:
    """Whether hosts must agree on the knob, or it decides who may do what and which jobs run."""
    return not traits(name).isdisjoint((Trait.AGREEMENT, Trait.POLICY))


@lru_cache(maxsize=16384)
def is_noisy_name(name: str, across_hosts: bool = False) -> bool:
    noise = (Trait.VOLATILE, Trait.PER_HOST, Trait.HARDWARE) if across_hosts else (Trait.VOLATILE,)
    return not traits(name).isdisjoint(noise)


def is_noise(setting: Setting, across_hosts: bool = False) -> bool:
    """Whether the setting is detected or varies by process, or, across hosts, is identity or hardware."""
    return setting.origin == DETECTED or is_noisy_name(setting.name, across_hosts)


def profile(host: Host) -> frozenset[Entry]:
    """What the site set, by the meaning of raw values, without noise, origins, defaults and the host's names."""
    written = [(TOOL_VIEW, key, setting.raw) for key, setting in host.config.configured.items()]
    written += (
        (name, key, setting.raw)
        for name, view in host.views.items()
        if name != TOOL_VIEW
        for key, setting in view.overrides.items()
        if setting is not None
        and setting.is_configured
        and ((below := view.own.get(key)) is None or below.raw != setting.raw)
    )
    entries, text = _by_meaning(tuple(written))
    names = OwnNames(host.config)
    if not names.occur_in(text):
        return entries
    return _by_meaning(tuple((view, key, names.mask(raw)) for view, key, raw in written))[0]


@lru_cache(maxsize=256)
def _by_meaning(written: tuple[Entry, ...]) -> tuple[frozenset[Entry], str]:
    """The entries, and all of their raw values in lower case."""
    kept = [entry for entry in written if not is_noisy_name(entry[1], True)]
    entries = frozenset([(view, key, meaning(key, raw)) for view, key, raw in kept])
    return entries, "\n".join([raw for _, _, raw in kept]).lower()


class Delta(NamedTuple):
    """One knob that differs in one view, with an unset Setting for a missing side."""

    knob: str
    view: str
    old: Setting
    new: Setting
    # The macro at the root, when this knob differs only through `$(...)`.
    via: str | None
    # The root is HTCondor's default on both sides, so the version or platform made the difference.
    by_default: bool


class Differ:
    """Compares pairs of hosts, and works out only once the pairs that differ alike."""

    def __init__(self, across_hosts: bool = False, with_hardware: bool = False) -> None:
        """`across_hosts` is for two machines, and `with_hardware` then still reports a NUM_CPUS that the site set."""
        self._across_hosts = across_hosts
        self._with_hardware = with_hardware
        # The layers are kept, so that their ids stay theirs.
        self._defaults: dict[tuple[int, int], tuple[frozenset[str], Layer, Layer]] = {}
        self._known: dict[Hashable, tuple[Delta, ...]] = {}

    def compare(self, old: Host, new: Host) -> tuple[Delta, ...]:
        """The differences in order of knob, with a daemon's view only where it differs otherwise than TOOL's."""
        before, after = old.config, new.config
        defaults = self._default_keys(before.defaults, after.defaults)
        own = _differing(before.own, after.own, defaults)
        keys = defaults.union(own)
        views = {
            name: _differing(old.views[name].overrides, new.views[name].overrides, keys)
            for name in sorted(old.views.keys() & new.views.keys() - {TOOL_VIEW})
        }
        if not keys and not any(views.values()):
            return ()
        if self._across_hosts:
            return self._deltas(old, new, keys, views)
        alike = (defaults and (id(before.defaults), id(after.defaults)), frozenset(own.items()))
        signature = (alike, *((name, frozenset(pairs.items())) for name, pairs in views.items()))
        if signature not in self._known:
            self._known[signature] = self._deltas(old, new, keys, views)
        return self._known[signature]

    def _default_keys(self, old: Layer, new: Layer) -> frozenset[str]:
        ids = id(old), id(new)
        if ids not in self._defaults:
            self._defaults[ids] = frozenset(_differing(old, new, frozenset())), old, new
        return self._defaults[ids][0]

    def _deltas(
        self, old: Host, new: Host, keys: frozenset[str], views: dict[str, dict[str, Hashable]]
    ) -> tuple[Delta, ...]:
        common = _Views(old.config, new.config, self._across_hosts, self._with_hardware).deltas(
            TOOL_VIEW, keys
        )
        found = list(common)
        told = {_gist(delta) for delta in found}
        for name, overridden in views.items():
            pair = _Views(old.views[name], new.views[name], self._across_hosts, self._with_hardware)
            found += (delta for delta in pair.deltas(name, overridden) if _gist(delta) not in told)
        return tuple(sorted(found, key=lambda delta: (delta.knob.upper(), delta.view != TOOL_VIEW)))


def _gist(delta: Delta) -> Hashable:
    """What makes a difference the same in two views, without a root's expansion, which may name the daemon."""
    sides = (side.expanded if delta.via else side.raw for side in (delta.old, delta.new))
    return delta.knob.upper(), *sides


def _differing(old: Layer, new: Layer, also: frozenset[str]) -> dict[str, Hashable]:
    """The entries of two layers that differ, or that cover a key of `also`."""
    found: dict[str, Hashable] = {}
    for key in old.keys() | new.keys():
        before, after = old.get(key, False), new.get(key, False)
        if (before != after or key in also) and not _varies_by_itself(key, before, after):
            found[key] = before, after
    return found


def _varies_by_itself(key: str, old: object, new: object) -> bool:
    if is_noisy_name(key):
        return True
    # HTCondor's own random default differs in every dump, and would defeat the cache.
    if isinstance(old, Setting) and isinstance(new, Setting):
        return "$RANDOM_" in old.raw and old.raw == new.raw and not referenced_names(old.raw)
    return False


class _NoRoot(Enum):
    SAME = auto()
    NOISE = auto()


class _Views:
    """Compares one view of the old host with the same view of the new."""

    def __init__(self, old: Config, new: Config, across_hosts: bool, with_hardware: bool) -> None:
        self._old, self._new, self._across_hosts = old, new, across_hosts
        self._with_hardware = with_hardware
        self._names = (OwnNames(old), OwnNames(new)) if across_hosts else None
        self._roots: dict[_Pair, _Pair | _NoRoot] = {}

    def deltas(self, view: str, keys: Iterable[str]) -> Iterator[Delta]:
        for key in sorted(keys):
            if view != TOOL_VIEW and any(side[key].name.upper() != key for side in (self._old, self._new)):
                continue  # A prefixed knob stands in for it, and is reported under its own name.
            old, new = (_exact(side, key) for side in (self._old, self._new))
            root = self._root((old, new), 0)
            if isinstance(root, tuple):
                via = None if root == (old, new) else _name(root)
                by_default = not root[0].is_configured and not root[1].is_configured
                yield Delta(_name((old, new)), view, old, new, via, by_default)

    def _root(self, pair: _Pair, depth: int) -> _Pair | _NoRoot:
        if pair not in self._roots:
            self._roots[pair] = _NoRoot.SAME  # Ends a cycle of macros.
            self._roots[pair] = self._find_root(pair, depth)
        return self._roots[pair]

    def _find_root(self, pair: _Pair, depth: int) -> _Pair | _NoRoot:
        old, new = pair
        if is_noisy_name(old.name):
            return _NoRoot.NOISE
        if old.expanded is not None and old.expanded == new.expanded:
            return _NoRoot.SAME
        if self._is_noise(old, new):
            return _NoRoot.NOISE
        if old.expanded is None or new.expanded is None:
            return pair if self._differ(old.name, old.raw, new.raw) else _NoRoot.SAME
        if not values_differ(old.name, old.expanded, new.expanded):
            return _NoRoot.SAME
        if not self._differ(old.name, old.expanded, new.expanded):
            return _NoRoot.NOISE
        if self._differ(old.name, old.raw, new.raw) or depth > _MAX_DEPTH:
            return pair
        causes = [
            self._root((self._old[name], self._new[name]), depth + 1) for name in macros_of(self._new, new)
        ]
        roots = [cause for cause in causes if isinstance(cause, tuple)]
        if roots:
            return max(roots, key=lambda root: root[0].is_configured or root[1].is_configured)
        return _NoRoot.NOISE if _NoRoot.NOISE in causes or _is_random(self._new, new) else pair

    def _is_noise(self, old: Setting, new: Setting) -> bool:
        if DRAINING in (old.origin, new.origin):
            return True
        if not old.is_configured and not new.is_configured:
            return is_noise(old, self._across_hosts) or is_noise(new, self._across_hosts)
        if self._with_hardware and Trait.PER_HOST not in traits(old.name):
            return False
        return is_noisy_name(old.name, self._across_hosts)

    def _differ(self, name: str, old: str, new: str) -> bool:
        if not values_differ(name, old, new):
            return False
        return not self._names or values_differ(name, self._names[0].mask(old), self._names[1].mask(new))


def _is_random(config: Config, setting: Setting) -> bool:
    """Whether the value draws on a random macro, which each expansion draws anew."""
    return any("$RANDOM_" in each.raw for each in with_its_macros(config, setting, deepest=inf))


def _exact(config: Config, key: str) -> Setting:
    setting = config.exact(key)
    return Setting.unset(key) if setting is None else setting


def _name(pair: _Pair) -> str:
    """The knob's name as the site wrote it, with any prefix."""
    old, new = pair
    return max((new, old), key=lambda setting: (len(setting.name), setting.is_configured)).name
