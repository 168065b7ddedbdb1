"""The attributes that a site adds to its ads."""

from __future__ import annotations

import re
from dataclasses import dataclass

from condorlint.analysis.assignments import WORD, all_lines, is_deferred
from condorlint.analysis.equal_hosts import equal_hosts
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered
from condorlint.model.settings import plain_name

_NAMES_ATTRIBUTES = re.compile(r".*(?:_ATTRS|_EXPRS|_ATTRIBUTES)|SETTABLE_ATTRS_\w+")
_RESOURCE = re.compile(r"MACHINE_RESOURCE_(?:INVENTORY_)?(\w+)")
_RESOURCE_PREFIXES = ("", "TOTAL", "TOTALSLOT", "DETECTED", "ASSIGNED", "AVAILABLE", "REQUEST", "OFFLINE")
_SETS = re.compile(
    r"\b(?:SET|DEFAULT|EVALSET|(?:COPY|RENAME)[ \t]+\S+)[ \t]+(\w+)|\b(?:eval_)?set_(\w+)|(?:\+|\bMY\.)(\w+)[ \t]*=",
    re.IGNORECASE,
)
_DEFAULT_LISTS = ("STARTD_ATTRS", "SYSTEM_STARTD_ATTRS", "STARTD_JOB_ATTRS", "SYSTEM_STARTD_JOB_ATTRS")
_PUBLISHING = ("MACHINE_RESOURCE_INVENTORY_", "ENABLE_PERSISTENT_", "ENABLE_RUNTIME_")


@dataclass(frozen=True)
class Provided:
    """The attributes that a site adds, by upper-case name or prefix."""

    names: frozenset[str]
    # Cron jobs start their attributes with these.
    prefixes: tuple[str, ...]

    def __contains__(self, name: str) -> bool:
        return name.upper() in self.names or name.upper().startswith(self.prefixes)


@remembered
def advertised_names(host: Host) -> frozenset[str]:
    """The members of every list of attributes, in any branch."""
    texts = [(line.name, line.value) for line in all_lines(host)]
    texts += [(setting.name, setting.expanded or setting.raw) for _, setting in host.configured()]
    texts += [(name, host.config[name].raw) for name in _DEFAULT_LISTS]
    lists = (text for name, text in texts if _NAMES_ATTRIBUTES.fullmatch(plain_name(name)))
    return frozenset(word for text in lists for word in WORD.findall(re.sub(r"\$\(\w+\)", " ", text).upper()))


@remembered
def provided_by(host: Host) -> Provided:
    names, prefixes = set(advertised_names(host)), []
    for _, setting in host.configured():
        name = plain_name(setting.name)
        if resource := _RESOURCE.fullmatch(name):
            tags = setting.known_items if resource[1] == "NAMES" else [resource[1]]
            names.update(prefix + tag.upper() for prefix in _RESOURCE_PREFIXES for tag in tags)
            prefixes += [f"{tag.upper()}_" for tag in tags]
        elif name == "EXTENDED_SUBMIT_COMMANDS":
            names.update(WORD.findall(setting.raw.upper()))
        elif is_deferred(name):
            text = setting.expanded or setting.raw
            names.update("".join(groups).upper() for groups in _SETS.findall(text))
        elif "_CRON_" in name and name.endswith("_PREFIX"):
            prefixes += [member.upper() for member in setting.known_items]
    return Provided(frozenset(names), tuple(prefixes))


@remembered
def provided_in(pool: Pool) -> Provided:
    """What any host's configuration adds, and what the running startds show."""
    each = [provided_by(hosts[0]) for hosts in equal_hosts(pool)]
    live = {daemon.attribute_names for host in pool.hosts for daemon in host.daemons.values()}
    names = frozenset(name.upper() for name in frozenset[str]().union(*live))
    prefixes = {prefix for one in each for prefix in one.prefixes}
    return Provided(names.union(*(one.names for one in each)), tuple(sorted(prefixes)))


def runs_programs_for_its_ad(host: Host) -> bool:
    """Whether a cron job, resource inventory or remote setting may publish any attribute at all."""
    has_cron_jobs = bool(host.seen_by("STARTD")["STARTD_CRON_JOBLIST"].raw.strip())
    return has_cron_jobs or any(
        plain_name(each.name).startswith(_PUBLISHING) for _, each in host.configured()
    )
