"""Slot types that the startd refuses, or that need more than the host has."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from condorlint.analysis.slots import host_layout
from condorlint.checks import Evidence, Marked, Problem, Result, Unknown, check
from condorlint.condor.slots import (
    STANDARD_RESOURCES,
    Layout,
    SlotType,
)
from condorlint.condor.values import as_flag
from condorlint.model.host import Basis, Host
from condorlint.model.settings import Config, Setting

_CARRIES_ON_SINCE = (24, 2, 1)
_UNITS = {"cpus": "CPUs", "memory": "MB of memory"}
_TOTALS = {"cpus": "NUM_CPUS", "memory": "MEMORY"}
_ROUNDING = 1e-4


@check("slots-overcommitted", role="STARTD", uses=Evidence.SYSTEM)
def slots_overcommitted(host: Host) -> Iterator[Result]:
    view = host.seen_by("STARTD")
    if "NUM_SLOTS" not in " ".join(view.configured):
        return
    layout = host_layout(host)
    effect = (
        "When the startd next starts, it leaves slots out or marks them broken."
        if (host.version or ()) >= _CARRIES_ON_SINCE
        and view["SLOT_CONFIG_FAILURE_MODE"].value.upper() != "ABORT"
        else "The startd aborts when it next starts, and the host runs no jobs."
    )
    for each in layout.types:
        if each.shares and each.shares.refused:
            item, why = each.shares.refused
            setting = view[f"SLOT_TYPE_{each.number}"]
            yield Problem(
                f"In {setting.name}, `{item}` {why}. {effect}",
                blame=[Marked(setting, item)],
                fix="Write it like `cpus=2, memory=4096, disk=25%`, with no spaces around the equals signs.",
                subject="syntax",
            )
    for backfill in (False, True):
        types = [each for each in layout.types if each.backfill is backfill]
        if not types or _is_one_share(types):
            continue
        short = [name for name in (*STANDARD_RESOURCES, *layout.custom) if _exceeds(layout, types, name)]
        # Each volume has its own 100%.
        one_volume = not any(key.endswith("_EXECUTE") and "SLOT" in key for key in view.configured)
        if short := [name for name in short if name != "disk" or one_volume]:
            yield _shortage(view, layout, types, short[0], effect)
        elif one_volume and (lack := _disk_lack(host, layout, types)):
            yield Problem(f"{lack}. {effect}", blame=_written(view, types), subject="disk")
    if layout.cpus is None or layout.memory is None or any(None in (t.count, t.shares) for t in layout.types):
        yield Unknown("the slots depend on hardware or values that are not known", lacks=Evidence.SYSTEM)


def _is_one_share(types: Sequence[SlotType]) -> bool:
    """Whether this is the usual single slot with at most all of each resource, which fits any host."""
    shares = types[0].shares
    if len(types) > 1 or types[0].count != 1 or shares is None:
        return False
    return all(not each.amount and (each.fraction or 0) <= 1 for each in shares.named.values())


def _disk_lack(host: Host, layout: Layout, types: Sequence[SlotType]) -> str | None:
    asked = [(each.count, each.shares.of("disk")) for each in types if each.count and each.shares]
    sized = sum(count * (share.amount or 0) for count, share in asked) / 1024
    if _demand(layout, types, "disk") > 1 - _ROUNDING and (sized or any(share.auto for _, share in asked)):
        return "Some slots take 100% of the disk, which leaves none for the others"
    view = host.seen_by("STARTD")
    volume = host.system.execute_disk_mb if host.system and host.basis is Basis.LIVE else None
    if not volume or sized <= volume:
        return None
    # Either of these knobs puts another size in the place of the volume's.
    if not view["DISK"] and as_flag(view["STARTD_ENFORCE_DISK_LIMITS"]) is False:
        return f"The slots need {sized:,.0f} MB of disk, which is more than the execute volume"
    return None


def _written(view: Config, types: Sequence[SlotType]) -> list[Setting]:
    knobs = (name for each in types for name in (f"SLOT_TYPE_{each.number}", each.count_knob))
    return [view[name] for name in knobs if view[name].raw]


def _demand(layout: Layout, types: Sequence[SlotType], resource: str) -> float:
    """The least that the types need: an amount, or where the total is unknown a fraction of it."""
    total, demand, spare = layout.total(resource), 0.0, 0
    for each in types:
        if each.shares is None or not each.count:
            continue
        share = each.shares.of(resource)
        if total is None:
            demand += each.count * (share.fraction or 0)
        elif resource != "cpus" or not each.shares.fractional_cpus:
            amount = share.amount or (share.fraction or 0) * total
            # No slot gets less than one CPU and 1 MB, not even with `auto`.
            amount = max(amount, 1) if resource in _TOTALS else amount
            if resource == "cpus":
                # What is left is rounded down after each slot, so only the last one's fraction is free.
                whole = math.ceil(amount - _ROUNDING)
                amount, spare = whole, whole - int(amount + _ROUNDING)
            demand += each.count * (int(amount) if resource == "memory" else amount)
        else:
            demand += each.count * int(share.amount or 0)
    return demand - spare


def _exceeds(layout: Layout, types: Sequence[SlotType], resource: str) -> bool:
    total = layout.total(resource)
    if resource == "memory" and total == 0:
        return False  # The reserve is at fault, and `resources-exceed-hardware` says so.
    return _demand(layout, types, resource) > (1 if total is None else total) + _ROUNDING


def _shortage(view: Config, layout: Layout, types: Sequence[SlotType], resource: str, effect: str) -> Problem:
    demand, total = _demand(layout, types, resource), layout.total(resource)
    need = (
        f"{demand:.0%} of the host's {resource}"
        if total is None
        else f"at least {demand:,.0f} {_UNITS.get(resource, resource)}, and the startd has {total:,.0f}"
    )
    limit = view[_TOTALS.get(resource, f"MACHINE_RESOURCE_{resource}")]
    return Problem(
        f"The slots need {need}. {effect}",
        blame=_written(view, types),
        context=[limit] if limit.is_configured else [],
        subject=resource,
    )
