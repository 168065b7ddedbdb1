"""What the collector's ads show of a host that has no login."""

from __future__ import annotations

from dataclasses import replace

from condorlint.analysis.collectors import ADVERTISERS
from condorlint.model.addresses import parse_address
from condorlint.model.ads import Ad
from condorlint.model.host import TOOL_VIEW, Host
from condorlint.model.pool import Pool
from condorlint.model.settings import Config

# Knobs, and the attributes in which a slot advertises them.
DOMAINS = {"UID_DOMAIN": "UidDomain", "FILESYSTEM_DOMAIN": "FileSystemDomain"}
# A slot advertises these under their own names, and keeps PREEMPT, SUSPEND and the like to itself.
POLICIES = ("START", "RANK", "MaxJobRetirementTime")
# Of more hosts than this that the inventory lacks, the policies are not read.
MOST_STRANGERS = 300
_COMPARABLE = (*DOMAINS, "CREDD_HOST", *map(str.upper, POLICIES))
_MEMBER_KINDS = frozenset(kind for kind, _ in ADVERTISERS.values())


def name_forms(name: str) -> set[str]:
    """The name with and without its domain, or only whole if it starts with a digit, as an address does."""
    return {name} if name[:1].isdigit() else {name, name.partition(".")[0]}


def names_in(ad: Ad) -> set[str]:
    """The names that an inventory may have for the ad's host: with and without the domain, and its address."""
    address = parse_address(ad.text("MyAddress") or "")
    return {*name_forms(ad.machine), address.host if address else ""} - {""}


def strangers(pool: Pool) -> dict[str, list[Ad]]:
    """The collectors' ads of each host that the inventory lacks."""
    known = {name for host in (*pool.hosts, *pool.unread) for name in (host.name, host.full_hostname)}
    known = {name.lower() for name in known | pool.omitted}
    found: dict[str, list[Ad]] = {}
    for ad in pool.collector_ads(*_MEMBER_KINDS):
        if ad.machine and known.isdisjoint(names_in(ad)):
            found.setdefault(ad.machine, []).append(ad)
    return found


def shows(host: Host, knob: str) -> bool:
    """Whether the host's value of the knob is known, which without a login few are."""
    return not host.is_advertised or (knob.upper() in _COMPARABLE and knob in host.config)


def comparable(old: Host, new: Host) -> tuple[Host, Host]:
    """The two hosts, with only the values that both show if just one of them was read from its ads."""
    if old.is_advertised == new.is_advertised:
        return old, new
    knobs = [
        knob
        for knob in _COMPARABLE
        if all(shows(host, knob) and not host.seen_by("STARTD")[knob].is_redacted for host in (old, new))
    ]
    return _narrowed(old, knobs), _narrowed(new, knobs)


def _narrowed(host: Host, knobs: list[str]) -> Host:
    settings = {knob: host.seen_by("STARTD")[knob]._replace(name=knob) for knob in knobs}
    names = {knob: host.config[knob] for knob in ("FULL_HOSTNAME", "HOSTNAME")}
    return replace(host, views={TOOL_VIEW: Config({}, settings | names, {})})
