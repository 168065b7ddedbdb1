"""Which knobs an `expect` entry names, and whether it has misspelt one."""

from __future__ import annotations

import fnmatch
from collections.abc import Sequence

from condorlint.condor.knobs import knob, knob_names, suggest
from condorlint.condor.source.macros import scan
from condorlint.model.host import Host
from condorlint.model.inventory import Expectation
from condorlint.model.pool import Pool
from condorlint.model.settings import plain_name
from condorlint.model.spelling import closest, near_words, within

_DAEMONS = "MASTER COLLECTOR NEGOTIATOR SCHEDD SHADOW STARTD STARTER CREDD SUBMIT TOOL".split()


def knobs_named(expected: Expectation) -> list[str]:
    """Return the entry's knob or glob, or the knobs in its expression."""
    if expected.test != "holds":
        return [expected.knob]
    return list(dict.fromkeys(name for reference in scan(expected.values[0]) for name in reference.names))


def misspelling(entry: Expectation, pool: Pool) -> tuple[str, str] | None:
    """Return a name in the entry that neither HTCondor nor a host knows, and the name that it is close to."""
    daemon = entry.daemon
    if daemon and not any(daemon in host.views or host.runs(daemon) for host in pool.hosts):
        meant = closest(daemon, _DAEMONS, 0.8)
        if meant not in (None, daemon):
            return daemon, meant
    for name in knobs_named(entry):
        if meant := _knob_meant(name, pool.hosts):
            return name, meant
    return None


def _knob_meant(name: str, hosts: Sequence[Host]) -> str | None:
    if is_glob(name):
        if knobs_matching(name, hosts) or fnmatch.filter(map(str.upper, knob_names()), plain_name(name)):
            return None
        return next(
            filter(None, (suggest(name.replace("*", word)) for word in ("DEFAULT", "READ", ""))), None
        )
    if knob(name) and not suggest(name):
        return None
    if any(name in view for host in hosts for view in host.views.values()):
        return None
    site_macros = {key for host in hosts for key in host.config.configured}
    meant = suggest(name) or next(iter(near_words(name.upper(), site_macros, 1)), None)
    # Another file may define a macro of this name, so in a fragment only a plain slip of the hand counts.
    if meant and hosts[0].is_fragment and not (knob(meant) and within(name.upper(), meant.upper(), 1)):
        return None
    return meant


def is_glob(name: str) -> bool:
    return "*" in name or "?" in name


def knobs_matching(glob: str, hosts: Sequence[Host]) -> list[str]:
    """Return the knobs that fit the glob and are set on any of the hosts."""
    names = {setting.name.upper() for host in hosts for _, setting in host.configured()}
    return sorted(fnmatch.filter(names if "." in glob else set(map(plain_name, names)), glob.upper()))
