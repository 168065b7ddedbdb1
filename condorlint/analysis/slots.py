"""The slots of a host: those that its configuration gives on its hardware, and those that it advertises."""

from __future__ import annotations

from collections.abc import Callable

from condorlint.condor.slots import Layout, Share, Shares, SlotType, slot_layout
from condorlint.condor.values import as_number
from condorlint.model.ads import Ad
from condorlint.model.grouping import group_by
from condorlint.model.host import Basis, Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

_MOST_SLOTS = 1024


@remembered
def host_layout(host: Host, daemon: str = "STARTD", /) -> Layout:
    """The slot types, counts and resources that the startd would make of the host's files."""
    if host.is_advertised:
        return _advertised_layout(slot_ads(host))
    return slot_layout(host.seen_by(daemon), host.version, own_hardware=host.basis is Basis.LIVE)


def _advertised_layout(ads: list[Ad]) -> Layout:
    """The types of which the collector gave a slot."""
    types = []
    for number, own in group_by(ads, lambda ad: _amount(ad, "SlotTypeID") or 0).items():
        first, is_partitionable = own[0], own[0].is_true("PartitionableSlot")
        count = len(own) if is_partitionable else None if number else _amount(first, "TotalSlots")
        shares = Shares(
            {name: Share(_amount(first, f"TotalSlot{name}")) for name in ("cpus", "memory")}, Share()
        )
        types.append(SlotType(number, count, is_partitionable, first.is_true("BackfillSlot"), shares))
    cpus, memory = (_amount(ads[0], name) if ads else None for name in ("TotalCpus", "TotalMemory"))
    return Layout(cpus, memory, {}, tuple(types))


def _amount(ad: Ad, name: str) -> int | None:
    return None if (number := ad.number(name)) is None else int(number)


@remembered
def hosts_with_unseen_slots(pool: Pool) -> frozenset[str]:
    """The hosts without a login that may have a type of static slot of which the collector was not asked."""

    def has_more(ads: list[Ad]) -> bool:
        seen = sum(1 + (ad.number("NumDynamicSlots") or 0) for ad in ads)
        return bool(ads[0].number("SlotTypeID")) and seen != ads[0].number("TotalSlots")

    advertised = (host for host in pool.running("STARTD") if host.is_advertised)
    return frozenset(host.name for host in advertised if has_more(slot_ads(host)))


def slot_names(host: Host) -> list[str]:
    """The slots that run jobs, from the startd's ads or else as far as its configuration tells."""
    names: list[str] = []
    for ad in slot_ads(host):
        slot = f"slot{ad.expression('SlotID')}"
        cores = min(int(ad.number("TotalSlotCpus") or 1), _MOST_SLOTS)
        names += [f"{slot}_{n + 1}" for n in range(cores)] if ad.is_true("PartitionableSlot") else [slot]
    if names:
        return names
    for kind in host_layout(host).types:
        count = 1 if kind.count is None else min(kind.count, _MOST_SLOTS)
        names += [f"slot{len(names) + n + 1}{'_1' if kind.partitionable else ''}" for n in range(count)]
        if kind.count is None:
            break  # The numbers of all later slots depend on this count.
    return names


def slot_ads(host: Host) -> list[Ad]:
    return [ad for startd in host.daemons_of("STARTD") for ad in startd.ads or ()]


def other_slot_ads(pool: Pool) -> list[Ad]:
    """The collectors' slot ads of startds that did not give their own, in the inventory or not."""
    asked = {host.full_hostname for host in pool.running("STARTD") if slot_ads(host)}
    return [ad for ad in pool.collector_ads("machine") if ad.machine not in asked]


def on_offer(pool: Pool, read: Callable[[Ad], str | None]) -> set[str | None]:
    """The values that known slots have for one attribute, which cover the pool only if a collector answered."""
    own = (ad for host in pool.running("STARTD") for ad in slot_ads(host))
    return {*map(read, own), *map(read, other_slot_ads(pool))}


@remembered
def has_other_slots(pool: Pool) -> bool:
    """Whether a collector knows slots of hosts that are not in the inventory, such as pilots."""
    known = {host.full_hostname for host in pool.hosts}
    return any(ad.machine not in known and not ad.is_true("Absent") for ad in pool.collector_ads("machine"))


@remembered
def usable_disk_mb(host: Host) -> int | None:
    """What the startd found free, with its reserve, or else the size of the whole execute volume."""
    found = next((ad.number("TotalDisk") for ad in slot_ads(host)), None)
    reserved = host.seen_by("STARTD")["RESERVED_DISK"]
    megabytes = None if reserved.expanded is None else as_number(reserved, 0)
    if found is not None and megabytes is not None:
        return int(found // 1024 + megabytes)
    return host.system.execute_disk_mb if host.system else None
