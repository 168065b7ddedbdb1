"""Port ranges that are invalid or too small."""

from __future__ import annotations

from collections.abc import Iterator

from condorlint.analysis.slots import host_layout
from condorlint.checks import On, Problem, config_check, pool_check
from condorlint.condor.values import as_flag, as_number
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting

_FIRST_UNPRIVILEGED_PORT = 1024
_PORTS_A_JOB = 5
_FEWEST_PORTS = 5
_IGNORED = "HTCondor ignores the range and uses any port, which a firewall may drop."


def _views(host: Host) -> list[Config]:
    return [host.config, *(host.seen_by(name) for name in host.daemons)]


@config_check("port-range-invalid", lint=True)
def port_range_invalid(host: Host) -> Iterator[Problem]:
    prefixes = ("", "IN_", "OUT_")
    pairs = ((view[f"{each}LOWPORT"], view[f"{each}HIGHPORT"]) for view in _views(host) for each in prefixes)
    for low, high in dict.fromkeys(pairs):
        if (low.raw or high.raw) and not (low.is_redacted or high.is_redacted):
            yield from _range_faults(host, low, high)


def _range_faults(host: Host, low: Setting, high: Setting) -> Iterator[Problem]:
    first, last = as_number(low), as_number(high)
    if (low and first is None) or (high and last is None) or not (first or last):
        return  # invalid-number reports what is no number.
    if first is None or last is None:
        if not host.is_fragment:
            given, absent = (low, high) if low else (high, low)
            yield Problem(f"{given.name} is set without {absent.name}. {_IGNORED}", blame=[given, absent])
    elif outside := [end for end, number in ((low, first), (high, last)) if not 1 <= number <= 65535]:
        yield Problem(
            f"{outside[0].name} is outside 1 to 65535, so daemons do not keep to the intended ports.",
            blame=outside,
        )
    elif first > last:
        yield Problem(f"{low.name} is above {high.name}. {_IGNORED}", blame=[low, high])
    elif first < _FIRST_UNPRIVILEGED_PORT <= last and not host.is_windows:
        yield Problem(
            "The range has ports on both sides of 1024, and only root can bind the lower ones: "
            "tools and daemons that run as a user fail on those.",
            blame=[low, high],
            severity=Severity.WARNING,
        )


@pool_check("port-range-too-small")
def port_range_too_small(pool: Pool) -> Iterator[Problem]:
    limited = [
        (host, role)
        for role in ("STARTD", "SCHEDD")
        for host in pool.running(role)
        if any(host.seen_by(role)[knob].raw for knob in ("LOWPORT", "IN_LOWPORT", "OUT_LOWPORT"))
    ]
    if not limited:
        return
    sizes = {host: _size_of(host) for host in pool.running("STARTD")}
    cores = sum(cpus for cpus, _ in sizes.values())
    for host, role in limited:
        view = host.seen_by(role)
        limit = view["MAX_JOBS_RUNNING"]
        most = int(as_number(limit) or 0)
        jobs, each_takes = sizes[host][1] if role == "STARTD" else min(most, cores), _PORTS_A_JOB
        if role == "SCHEDD" and limit.is_site_written and not cores:
            # The pool's size is unknown and the limit may be generous, so count only each shadow's first port.
            jobs, each_takes = most, 1
        shared = as_flag(view["USE_SHARED_PORT"], True)
        needed = each_takes * (jobs + 1)
        for knobs in _ranges_in_use(host, view):
            low, high = (as_number(view[knob]) for knob in knobs)
            if low and high and _FEWEST_PORTS <= high - low + 1 < needed:
                yield Problem(
                    f"The range has {high - low + 1:g} ports, and {jobs:,} jobs at once can need {needed:,}. "
                    "Under load, connections fail for want of a port.",
                    blame=[On([host], knob, role) for knob in knobs],
                    severity=Severity.INFO if shared else Severity.WARNING,
                    subject=role,
                )


@config_check("port-range-too-small")
def too_few_ports_for_the_daemons(host: Host) -> Iterator[Problem]:
    ranges = ((view[low], view[high]) for view in _views(host) for low, high in _ranges_in_use(host, view))
    for low, high in dict.fromkeys(ranges):
        first, last = as_number(low), as_number(high)
        if first and last and 0 < last - first + 1 < _FEWEST_PORTS:
            yield Problem(
                f"The range has fewer than {_FEWEST_PORTS} ports, and each connection of a daemon or tool "
                "takes one. They fail to connect even before a job runs.",
                blame=[low, high],
                severity=Severity.ERROR if first == last else Severity.WARNING,
                fix="Remove the range. With a shared port, the firewall need only open that one port.",
            )


def _ranges_in_use(host: Host, view: Config) -> list[tuple[str, str]]:
    """The knobs that bound outgoing ports, and without a shared port those for incoming ones."""
    prefixes = ["OUT_" if view["OUT_LOWPORT"] or host.is_windows else ""]
    if not as_flag(view["USE_SHARED_PORT"], True):
        prefixes.append("IN_" if view["IN_LOWPORT"] else "")
    return [(f"{prefix}LOWPORT", f"{prefix}HIGHPORT") for prefix in prefixes]


def _size_of(host: Host) -> tuple[int, int]:
    """The number of cores and of jobs that can run at once, with 0 for what is unknown."""
    layout = host_layout(host)
    divisible = any(each.partitionable for each in layout.types)
    return layout.cpus or 0, (layout.cpus if divisible else layout.slot_count) or 0
