"""Where a startd's ads contradict the slots that its files describe."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from condorlint.analysis.slots import host_layout
from condorlint.checks import Observed
from condorlint.condor.macro_chain import rests_on_built_in
from condorlint.condor.slots import Layout, SlotType
from condorlint.condor.values import as_number
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon
from condorlint.model.host import Host
from condorlint.model.settings import ENVIRONMENT, Config, Setting

_ORIGIN = "running startd"


class Contradiction(NamedTuple):
    what: str
    settings: Sequence[Setting]
    observed: Sequence[Observed]


class _Resource(NamedTuple):
    name: str
    title: str
    knobs: tuple[str, ...]


_RESOURCES = (
    _Resource("Cpus", "number of CPUs", ("NUM_CPUS",)),
    _Resource("Memory", "amount of memory", ("MEMORY", "RESERVED_MEMORY")),
)


def slot_contradictions(host: Host, startd: Daemon) -> Iterator[Contradiction]:
    """Where the ads differ from the files: in the totals, or else in the slots that follow from them."""
    ads = [ad for ad in startd.ads or () if ad.kind == "machine"]
    if not ads:
        return
    view = host.seen_by(startd.name)
    layout = host_layout(host, startd.name)
    wrong = [each for each in _RESOURCES if _other_total(each, layout, ads[0])]
    for each in wrong:
        settings = [view[knob] for knob in each.knobs if view[knob].is_configured] or [view[each.knobs[0]]]
        if not _has_other_source(each, view, startd, ads[0]):
            total = Observed(f"Total{each.name}", _whole(ads[0].number(f"Total{each.name}")), _ORIGIN)
            yield Contradiction(
                f"The startd offers another {each.title} than its files give.", settings, [total]
            )
    if not wrong and not any(each.shares and each.shares.refused for each in layout.types):
        yield from _other_slots(view, layout, ads) or _other_sizes(view, layout, ads)


def _other_total(resource: _Resource, layout: Layout, ad: Ad) -> bool:
    wanted, offered = layout.total(resource.name.lower()), ad.number(f"Total{resource.name}")
    return wanted is not None and offered is not None and wanted != offered


def _has_other_source(resource: _Resource, view: Config, startd: Daemon, ad: Ad) -> bool:
    """Whether the daemon's environment sets the total, or the daemon detects other hardware than a login."""
    running = (startd.settings.get(knob) for knob in resource.knobs)
    if any(setting is not None and setting.origin == ENVIRONMENT for setting in running):
        return True
    setting = view[resource.knobs[0]]
    follows_hardware = not as_number(setting) or rests_on_built_in(view, setting, "DETECTED_")
    detected = as_number(view[f"DETECTED_{resource.name}"])
    return follows_hardware and detected != ad.number(f"Detected{resource.name}")


def _other_slots(view: Config, layout: Layout, ads: list[Ad]) -> list[Contradiction]:
    if layout.slot_count is None:
        return []
    if layout.slot_count != len(ads):
        what = "The startd has another number of slots than its files give."
        counts = [view[each.count_knob] for each in layout.types]
        return [Contradiction(what, counts, [Observed("slots", str(len(ads)), _ORIGIN)])]
    partitionable = sum(ad.is_true("PartitionableSlot") for ad in ads)
    if any(each.partitionable is None for each in layout.types):
        return []
    if partitionable == sum(each.count or 0 for each in layout.types if each.partitionable):
        return []
    what = "The startd has other kinds of slots, static or partitionable, than its files give."
    kinds = [view[f"SLOT_TYPE_{each.number}_PARTITIONABLE"] for each in layout.types]
    counts = [view[each.count_knob] for each in layout.types]
    settings = [setting for setting in (*kinds, *counts) if setting.is_configured] or kinds
    return [Contradiction(what, settings, [Observed("partitionable slots", str(partitionable), _ORIGIN)])]


def _other_sizes(view: Config, layout: Layout, ads: list[Ad]) -> Iterator[Contradiction]:
    for slot_type in (each for each in layout.types if each.number):
        ad = next((ad for ad in ads if ad.number("SlotTypeID") == slot_type.number), None)
        observed = [
            Observed(f"TotalSlot{each.name}", _whole(size), _ORIGIN)
            for each in _RESOURCES
            if ad is not None
            and (size := ad.number(f"TotalSlot{each.name}")) is not None
            and (wanted := _size(slot_type, layout, each.name.lower())) is not None
            # HTCondor rounds shares, and gives each slot at least one.
            and abs(size - wanted) >= 1
        ]
        if observed:
            what = "The startd's slots have another size than its files give."
            yield Contradiction(what, [view[f"SLOT_TYPE_{slot_type.number}"]], observed)


def _size(slot_type: SlotType, layout: Layout, resource: str) -> float | None:
    if slot_type.shares is None:
        return None
    share, total = slot_type.shares.of(resource), layout.total(resource)
    return share.amount or (share.fraction * total if share.fraction and total else None)


def _whole(number: float | None) -> str:
    return str(number).removesuffix(".0")
