"""A pool's slots, in kinds that treat any job alike."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

from condorlint.analysis.equal_hosts import templates_of
from condorlint.analysis.rehearsal.ads import DaemonConfig, TracedAd
from condorlint.analysis.rehearsal.slot_ads import POLICIES, slot_ad
from condorlint.analysis.rehearsal.week import CLOCK
from condorlint.analysis.slots import host_layout, slot_ads, usable_disk_mb
from condorlint.condor import classad
from condorlint.condor.own_names import OwnNames
from condorlint.condor.slots import SlotType
from condorlint.model.grouping import group_by
from condorlint.model.host import Host
from condorlint.model.pool import Pool
from condorlint.model.remembering import remembered

_HOST_NAMES = frozenset({"machine", "name"})
_SLOT_NAMES = frozenset({"slotid", "name"})
_HARDWARE = ("DETECTED_CPUS", "ARCH", "OPSYSANDVER", "OPSYSVER")
_POLICY_NAMES = frozenset({"requirements", "isowner", *map(str.lower, POLICIES)})
_MOST_SLOTS_APART = 256


@dataclass(frozen=True, eq=False)
class SlotKind:
    """Slots of one type, on hosts of equal configuration and hardware."""

    startd: DaemonConfig
    type: SlotType
    # Their SlotIDs, if the counts are known.
    ids: range | None

    @property
    def hosts(self) -> tuple[Host, ...]:
        return self.startd.hosts

    @property
    def title(self) -> str:
        """Words such as "static slots of type 2"."""
        form = {True: "partitionable ", False: "static ", None: ""}[self.type.partitionable]
        if self.ids and len(self.ids) == 1 and self.type.count != 1:
            return f"{form}slot {self.ids[0]}"
        return f"{form}slots" + (f" of type {self.type.number}" if self.type.number else "")

    @property
    def count(self) -> int | None:
        """The number of these slots on each host."""
        return len(self.ids) if self.ids else self.type.count

    @cached_property
    def ad(self) -> TracedAd:
        return slot_ad(self.startd, self.type, self.ids)

    @cached_property
    def at_any_time(self) -> TracedAd:
        return self.ad.changed(dict.fromkeys(CLOCK, classad.ANY_NUMBER))

    @cached_property
    def has_consumption_policy(self) -> bool:
        knobs = (f"SLOT_TYPE_{self.type.number}_CONSUMPTION_POLICY", "CONSUMPTION_POLICY")
        return bool(self.type.partitionable and self.startd.flag(*knobs))

    def told_apart(self, names: frozenset[str]) -> Iterator[SlotKind]:
        """The kind, or its single hosts and slots where they differ in these attributes or in their own policy."""
        read = self.read_by_policy | names
        by_host = len(self.hosts) > 1 and not read.isdisjoint(self._own_attributes)
        by_slot = self.has_settings_by_slot or not read.isdisjoint(_SLOT_NAMES)
        for kind in self._hosts_apart if by_host else [self]:
            yield from kind._slots_apart if by_slot else [kind]

    @cached_property
    def read_by_policy(self) -> frozenset[str]:
        return self.ad.reach(_POLICY_NAMES)

    @cached_property
    def _own_attributes(self) -> frozenset[str]:
        """The attributes that hold the host's own name, and those that refer to one."""
        names = OwnNames(self.startd.host.config)
        own = {key for key, text in self.ad.items() if isinstance(text, str) and names.occur_in(text.lower())}
        # Nearly every job reads this one, which matters only on a host that shares it with a submit host.
        own = (own | _HOST_NAMES) - {"filesystemdomain"}
        return frozenset(own | {key for key in self.ad if not self.ad.reach([key]).isdisjoint(own)})

    @cached_property
    def has_settings_by_slot(self) -> bool:
        return any(
            key[:4] == "SLOT" and key[4:5].isdigit() and not key.endswith("_USER")
            for key in self.startd.view.configured
        )

    @cached_property
    def _hosts_apart(self) -> list[SlotKind]:
        return [
            SlotKind(DaemonConfig((host,), self.startd.daemon), self.type, self.ids) for host in self.hosts
        ]

    @cached_property
    def _slots_apart(self) -> list[SlotKind]:
        if self.ids is None or not 1 < len(self.ids) <= _MOST_SLOTS_APART:
            return [self]
        return [SlotKind(self.startd, self.type, range(each, each + 1)) for each in self.ids]


@remembered
def slot_kinds(pool: Pool, only: frozenset[str] | None = None, /) -> list[SlotKind]:
    """The kinds of slot on all hosts or on those named, the one with the most hosts first."""
    kinds: list[SlotKind] = []
    for groups in templates_of(pool):
        if not groups[0][0].runs("STARTD"):
            continue
        chosen = (host for hosts in groups for host in hosts if only is None or host.name in only)
        for hosts in group_by(chosen, _machine).values():
            # The largest stands for all, so that no job is called too large which one of them could take.
            hosts.sort(key=lambda host: -_memory(host))
            for daemon in hosts[0].daemons_of("STARTD"):
                kinds += _kinds_of(DaemonConfig(tuple(hosts), daemon.name))
    return sorted(kinds, key=lambda kind: -len(kind.hosts))


def _machine(host: Host) -> Hashable:
    """What hosts of equal configuration must also share."""
    return (
        tuple(host.config[name].expanded for name in _HARDWARE),
        # Machines of one make differ by a few megabytes of memory, and by more in free disk.
        round(math.log(_memory(host) + 1, 1.01)),
        (usable_disk_mb(host) or 0).bit_length(),
        tuple((daemon.attribute_names, not daemon.ads) for daemon in host.daemons_of("STARTD")),
        tuple(source.name for source in host.sources),
        host.name if host.runs("SCHEDD") else None,
        _advertised_slots(host) if host.is_advertised else None,
    )


def _advertised_slots(host: Host) -> Hashable:
    """What sets the slots apart where no configuration does."""
    ads = slot_ads(host)
    return (
        tuple((kind.number, kind.count, kind.partitionable) for kind in host_layout(host).types),
        tuple(int(ad.number("TotalSlotDisk") or 0).bit_length() for ad in ads),
        tuple((ad.text("LocalCredd"), ad.number("TotalSlotCpus")) for ad in ads),
        tuple(round(math.log(max(ad.number("TotalSlotMemory") or 1, 1), 1.01)) for ad in ads),
    )


def _memory(host: Host) -> int:
    text = host.config["DETECTED_MEMORY"].expanded or ""
    return int(text) if text.isdecimal() and len(text) < 20 else 0


def _kinds_of(startd: DaemonConfig) -> Iterator[SlotKind]:
    # The ads of a host without a login leave out some slots, so their numbers cannot be counted.
    first: int | None = None if startd.host.is_advertised else 1
    for kind in startd.layout.types:
        ids = None if first is None or kind.count is None else range(first, first + kind.count)
        first = None if ids is None else ids.stop
        if kind.count is None or kind.count > 0:
            yield SlotKind(startd, kind, ids)
