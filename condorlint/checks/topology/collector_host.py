"""Hosts that report to no collector, the wrong one, or only some."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from condorlint.analysis.collectors import (
    address_written_at,
    collector_addresses,
    collector_ports,
    collectors_in_use,
    collectors_of,
    default_port,
    means_own_machine,
    target_of,
)
from condorlint.checks import Evidence, On, Problem, Result, Unknown, pool_check
from condorlint.condor.macro_chain import macro_chain, rests_on_built_in
from condorlint.model.addresses import Address, ip_of, parse_addresses
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.spelling import differ_in_digits_only, within

_MISSING = "so these hosts are missing from the pool and none of their jobs or slots are matched."
_OWN_NAMES = ("FULL_HOSTNAME", "HOSTNAME", "IP_ADD")


@pool_check(
    "collector-host-mismatch", uses=Evidence.FILE_FACTS | Evidence.RUNNING_VALUES | Evidence.COLLECTOR_ADS
)
def collector_host_mismatch(pool: Pool) -> Iterator[Result]:
    judge = _Judge(pool)
    for view in ("STARTD", "SCHEDD", "MASTER"):
        hosts = pool.running(view)
        if view == "MASTER":
            hosts = tuple(host for host in hosts if not host.roles & {"STARTD", "SCHEDD"})
        for group in _groups(pool, hosts, view):
            yield from judge.results(group, view)


def _groups(pool: Pool, hosts: Sequence[Host], view: str) -> list[list[Host]]:
    def key(host: Host) -> object:
        config = host.seen_by(view)
        setting = config["COLLECTOR_HOST"]
        alone = host if host.runs("COLLECTOR") else None
        return setting.value, setting.raw, config["COLLECTOR_PORT"].expanded, alone

    return list(pool.group(hosts, key).values())


class _Judge:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._collectors = pool.running("COLLECTOR")
        self._in_use = collectors_in_use(pool)
        self._omitted = {name for full in pool.omitted for name in (full, full.partition(".")[0])}
        # A name that a central manager itself reports to is taken as an alias of a collector.
        used = {each.host for host in self._collectors for each in collector_addresses(host)}
        self._known = sorted(host.full_hostname for host in self._collectors)
        self._aliases = {name for name in used if not _is_slip(name, self._known)}
        self._own_slips = used - self._aliases
        self._redundant = {host for host in self._collectors if host.runs("HAD")}
        for host in self._collectors:
            named = self._named_collectors(host, "MASTER")
            if len(named) > 1 and host in named and all(each.runs("NEGOTIATOR") for each in named):
                self._redundant |= named

    def results(self, hosts: list[Host], view: str) -> Iterator[Result]:
        first = hosts[0]
        setting = first.seen_by(view)["COLLECTOR_HOST"]
        if setting.is_redacted:
            return
        addresses = parse_addresses(setting.value)
        if not addresses:
            only_flocks = view == "SCHEDD" and first.seen_by(view)["FLOCK_TO"]
            needy = [host for host in hosts if host.roles & {"STARTD", "SCHEDD", "NEGOTIATOR"}]
            if needy and not only_flocks:
                yield self._problem(needy, view, "", f"is empty, {_MISSING}", "empty")
            return
        faults = [fault for address in addresses if (fault := self._fault(hosts, view, address))]
        yield from faults
        if not faults:
            yield from self._incomplete(hosts, view, addresses)

    def _fault(self, hosts: list[Host], view: str, address: Address) -> Result | None:
        pool, first = self._pool, hosts[0]
        if means_own_machine(address):
            if first.runs("COLLECTOR"):
                astray = bool(self._in_use) and first not in self._in_use and view != "MASTER"
            else:
                astray = len(pool.hosts) + len(pool.unread) + len(pool.omitted) > 1
            text = f"is the loopback address {address.host}, {_MISSING}"
            return self._problem(hosts, view, address.host, text, "loopback") if astray else None
        target = target_of(pool, first, address)
        if target is None or target in pool.unread:
            return None
        if not target.runs("COLLECTOR"):
            named = "the host itself" if hosts == [target] else target.name
            text = f"names {named}, which runs no collector: ads that are sent there are lost."
            return self._problem(hosts, view, address.host, text, "no collector")
        if target is first and view == "STARTD" and self._keeps_to_itself(first):
            text = f"names the host itself, which runs a pool of its own, {_MISSING}"
            return self._problem(hosts, view, address.host, text, "own pool")
        port = default_port(first.seen_by(view)) if address.port is None else address.port
        ports = collector_ports(pool, target)
        if target is first or port is None or port in ports or None in ports:
            return None
        if target.seen_by("COLLECTOR")["TCP_FORWARDING_HOST"]:
            return None
        listens = ", ".join(f"{each:g}" for each in sorted(each or 0 for each in ports))
        text = f"leads to port {port:g} of {target.name}, whose collector listens on {listens}, {_MISSING}"
        return self._problem(hosts, view, f":{address.port}" if address.port else address.host, text, "port")

    def _keeps_to_itself(self, host: Host) -> bool:
        """Whether the host has a collector that is joined in no way to the one that the other hosts use."""
        if not self._in_use or host in self._in_use or len(collector_addresses(host, "STARTD")) > 1:
            return False
        view = host.seen_by("COLLECTOR")
        return not any(view[knob] for knob in ("CONDOR_VIEW_HOST", "FLOCK_TO", "FLOCK_FROM", "HAD_LIST"))

    def _incomplete(self, hosts: list[Host], view: str, addresses: Sequence[Address]) -> Iterator[Result]:
        first = hosts[0]
        named = self._named_collectors(first, view)
        strangers = [each.host for each in addresses if target_of(self._pool, first, each) is None]
        if any(name in self._aliases or name in self._omitted for name in strangers):
            return
        if len(strangers) == len(addresses):
            if self._collectors and not any(_heard_from(self._pool, host) for host in hosts):
                yield self._stranger(hosts, view, strangers[0])
        elif named & self._redundant and not first.runs("HAD"):
            left_out = self._redundant - named
            if strangers:
                left_out -= {collector for host in hosts for collector in _heard_from(self._pool, host)}
            if left_out:
                names = ", ".join(sorted(each.name for each in left_out))
                text = f"leaves out the redundant collector {names}, so these hosts vanish at a failover."
                yield self._problem(hosts, view, addresses[0].host, text, "redundant")

    def _stranger(self, hosts: list[Host], view: str, name: str) -> Result:
        known = self._known
        views = (host.config for host in self._collectors)
        spelt_out = any(not rests_on_built_in(view, view["COLLECTOR_HOST"], *_OWN_NAMES) for view in views)
        could_be_theirs = ip_of(name) and any(host.basis is not Basis.LIVE for host in self._collectors)
        is_typo = _is_slip(name, known)
        if could_be_theirs or not (self._in_use or spelt_out or is_typo):
            return Unknown(f"{name} is no name of an inventory host, but may be an alias of one", hosts)
        text = (
            f"names {name}, which is not a known name of the pool's collector ({', '.join(known)}). "
            "Unless it is an alias, these hosts are missing from the pool and nothing on them is matched."
        )
        problem = self._problem(hosts, view, name, text, "unknown host")
        if self._pool.collectors or (is_typo and name not in self._own_slips):
            return problem
        # No collector can confirm it, and a name that most hosts use is probably an alias.
        is_doubtful = is_typo or self._is_outnumbered(name)
        return replace(problem, severity=Severity.WARNING if is_doubtful else Severity.INFO)

    def _is_outnumbered(self, name: str) -> bool:
        return 2 * self._users[name] < len(self._pool.hosts) - len(self._collectors)

    @cached_property
    def _users(self) -> Counter[str]:
        members = (host for host in self._pool.hosts if not host.runs("COLLECTOR"))
        return Counter(each.host for host in members for each in collector_addresses(host))

    def _named_collectors(self, host: Host, view: str) -> set[Host]:
        return {each for each in collectors_of(self._pool, host, view) if each and each.runs("COLLECTOR")}

    def _problem(self, hosts: Sequence[Host], view: str, culprit: str, text: str, subject: str) -> Problem:
        config = hosts[0].seen_by(view)
        chain = macro_chain(config, config["COLLECTOR_HOST"], culprit)
        if not culprit and "$(CONDOR_HOST)" in chain[-1].raw.upper():
            chain.append(config["CONDOR_HOST"])
        root = chain[-1].name.rpartition(".")[2]
        via = f", which comes from {root}," if len(chain) > 1 else ""
        others = [host for host in self._collectors if host not in hosts]
        return Problem(
            f"COLLECTOR_HOST{via} {text}",
            blame=[On(hosts, root, view)],
            context=[On(others, root, "MASTER")],
            knobs=[root, "COLLECTOR_HOST"],
            subject=subject,
        )


def _is_slip(name: str, known: Sequence[str]) -> bool:
    """Whether the name is one typing slip from a known one, and not an alias such as cm for cm1."""
    for real in known:
        shorter, longer = sorted(each.partition(".")[0] for each in (name, real))
        is_alias = differ_in_digits_only(name, real) or (shorter != longer and longer.startswith(shorter))
        if within(name, real, 1) and not is_alias:
            return True
    return False


def _heard_from(pool: Pool, host: Host) -> set[Host]:
    """The collectors with an ad that the master sent under its present COLLECTOR_HOST."""
    master, view = host.daemons.get("MASTER"), host.seen_by("MASTER")
    running = master.settings.get("COLLECTOR_HOST") if master else None
    setting = view["COLLECTOR_HOST"]
    if running is None or running.expanded != setting.expanded:
        return set()
    # An ad outlives the reconfig that sent its host astray, so it has to be newer than that, or than the edit.
    source = host.files.get(macro_chain(view, setting, setting.value)[-1].origin.source)
    reconfigured, edited = address_written_at(host, "MASTER"), source.modified if source else None
    return {
        collector
        for collector, ad in pool.ads_of(host, "daemonmaster")
        if reconfigured is None
        or (ad.number("MyCurrentTime") or 0) > reconfigured
        or (edited is not None and (ad.number("DaemonLastReconfigTime") or 0) > edited)
    }
