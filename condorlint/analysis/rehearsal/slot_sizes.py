"""How much of a host's resources each of its slots gets."""

from __future__ import annotations

import math
from typing import NamedTuple

from condorlint.analysis.rehearsal.ads import DaemonConfig
from condorlint.analysis.slots import slot_ads, usable_disk_mb
from condorlint.condor.slots import Layout, Share, SlotType
from condorlint.model.host import Basis
from condorlint.model.settings import Setting

_SIGNS_OF_A_GPU = ("assignedgpus", "availablegpus", "gpus_", "cuda", "ocl")
_KNOBS = {"cpus": ("NUM_CPUS",), "memory": ("RESERVED_MEMORY", "MEMORY"), "disk": ("DISK", "RESERVED_DISK")}


class Size(NamedTuple):
    """An amount of a resource, and the settings that decide it."""

    amount: float | None
    settings: tuple[Setting, ...]


def totals(startd: DaemonConfig) -> dict[str, float | None]:
    """Cores, memory in MB, disk in KB and custom resources."""
    layout = startd.layout
    found = {"cpus": layout.cpus, "memory": layout.memory, "disk": _disk(startd), **layout.custom}
    if "gpus" in found and found["gpus"] is None and _has_no_gpu(startd):
        found["gpus"] = 0
    return found


def hardware(startd: DaemonConfig) -> dict[str, float | None]:
    """The most that any configuration could sensibly give one slot of the host."""
    found = totals(startd)
    for resource in ("cpus", "memory"):
        detected = startd.number(startd.view[f"DETECTED_{resource}"])
        found[resource] = detected and max(detected, found[resource] or 0)
    return found | {"disk": _volume(startd)}


def sizes(startd: DaemonConfig, kind: SlotType) -> dict[str, Size]:
    dividing = [startd.view[f"SLOT_TYPE_{kind.number}"], startd.view[kind.count_knob]]
    found = {}
    for resource, total in totals(startd).items():
        amount = _amount(startd.layout, kind, resource, total)
        if resource == "disk" and startd.host.is_advertised:
            amount = _advertised_disk(startd, kind)
        knobs = _KNOBS.get(resource, (f"MACHINE_RESOURCE_{resource}",))
        settings = [*(dividing if amount != total else ()), *(startd.view[name] for name in knobs)]
        found[resource] = Size(amount, tuple(each for each in settings if each.is_configured))
    return found


def _amount(layout: Layout, kind: SlotType, resource: str, total: float | None) -> float | None:
    if kind.shares is None or kind.shares.refused:
        return None
    share = kind.shares.of(resource)
    amount = _what_is_left(layout, kind, resource, total) if share.auto else _stated(share, total)
    if amount is None:
        return None
    return max(math.floor(amount), 1) if resource == "cpus" else max(math.floor(amount), 0)


def _advertised_disk(startd: DaemonConfig, kind: SlotType) -> float | None:
    """The largest of the hosts' slots of this type."""
    ads = (ad for host in startd.hosts for ad in slot_ads(host))
    own = (ad for ad in ads if (ad.number("SlotTypeID") or 0) == kind.number)
    return max(filter(None, (ad.number("TotalSlotDisk") for ad in own)), default=None)


def _stated(share: Share, total: float | None) -> float | None:
    if share.fraction is None:
        return share.amount
    return None if total is None else share.fraction * total


def _what_is_left(layout: Layout, kind: SlotType, resource: str, total: float | None) -> float | None:
    """An equal part of what the slots with a stated share leave over."""
    takers = 0
    for each in layout.types:
        if each.backfill != kind.backfill:
            continue
        if total is None or each.shares is None or each.count is None:
            return None
        share = each.shares.of(resource)
        if share.auto:
            takers += each.count
        elif (taken := _stated(share, total)) is None:
            return None
        else:
            total -= taken * each.count
    return total / takers if total is not None and takers else None


def _volume(startd: DaemonConfig) -> float | None:
    """The largest of the hosts' execute volumes, in KB."""
    megabytes = max(usable_disk_mb(host) or 0 for host in startd.hosts)
    has_several = any(key.startswith("SLOT") and key.endswith("_EXECUTE") for key in startd.view.configured)
    return megabytes * 1024 if megabytes and not has_several else None


def _disk(startd: DaemonConfig) -> float | None:
    if (stated := startd.setting("DISK")) is not None:
        return startd.number(stated)
    if startd.setting("LVM_VOLUME_GROUP_NAME", "THINPOOL_VOLUME_GROUP_NAME"):
        return None
    volume, reserved = _volume(startd), startd.setting("RESERVED_DISK")
    megabytes = 0 if reserved is None else startd.number(reserved)
    return None if volume is None or megabytes is None else max(volume - megabytes * 1024, 0)


def _has_no_gpu(startd: DaemonConfig) -> bool:
    """Whether the running startd found none, and no setting could make it find one."""
    names = startd.facts.attribute_names
    has_signs = any(name.startswith(_SIGNS_OF_A_GPU) for name in names)
    if startd.host.basis is not Basis.LIVE or not names or has_signs:
        return False
    return not any("GPU" in f"{key} {each.raw}".upper() for key, each in startd.view.configured.items())
