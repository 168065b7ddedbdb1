"""Slot types that are ignored, or that do not fit."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator, Sequence

from condorlint.analysis.slots import host_layout
from condorlint.checks import Evidence, Marked, Problem, Result, Unknown, check, config_check
from condorlint.condor.slots import (
    PARTITIONABLE_BY_DEFAULT_SINCE,
    STANDARD_RESOURCES,
    Layout,
    SlotType,
    slot_layout,
)
from condorlint.condor.values import as_flag, as_number
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting

_TYPE_KNOB = re.compile(r"(?:STARTD\.)?(NUM_SLOTS_TYPE|SLOT_TYPE)_([0-9]{1,9})(_\w+)?")
_CARRIES_ON_SINCE = (24, 2, 1)
_UNITS = {"cpus": "CPUs", "memory": "MB of memory"}
_TOTALS = {"cpus": "NUM_CPUS", "memory": "MEMORY"}
_ROUNDING = 1e-4


@config_check("slot-type-ignored", role="STARTD")
def slot_type_ignored(host: Host) -> Iterator[Problem]:
    view = host.seen_by("STARTD")
    by_type: dict[int, list[Setting]] = {}
    for key, setting in view.configured.items():
        if setting.raw and (match := _TYPE_KNOB.fullmatch(key)):
            if int(match[2]):
                by_type.setdefault(int(match[2]), []).append(setting)
            elif not match[3]:
                yield Problem(
                    f"Slot types are numbered from 1, and the startd refuses {setting.name}.",
                    blame=[setting],
                    severity=Severity.ERROR,
                    fix="Give the type a number from 1 to 10.",
                )
    for number, settings in sorted(by_type.items()):
        yield from _ignored_type(view, number, settings)
    if view["NUM_SLOTS"].is_configured and view["NUM_SLOTS"]:
        yield from _plain_count(host, view)


def _ignored_type(view: Config, number: int, settings: list[Setting]) -> Iterator[Problem]:
    count, limit = view[f"NUM_SLOTS_TYPE_{number}"], as_number(view["MAX_SLOT_TYPES"], 10)
    if not count:
        yield Problem(
            f"Slot type {number} has no count, so the startd makes no such slot and ignores its settings.",
            blame=settings,
            context=[count],
            fix=f"Set {count.name}, and restart the startd.",
            subject=f"type {number}",
        )
    elif limit is not None and number > limit and as_number(count) != 0:
        yield Problem(
            f"Slot type {number} is beyond MAX_SLOT_TYPES ({limit:g}), so the startd makes no such slot.",
            blame=settings,
            fix="Renumber the type or raise MAX_SLOT_TYPES, and restart the startd.",
            subject=f"type {number}",
        )


def _plain_count(host: Host, view: Config) -> Iterator[Problem]:
    layout = slot_layout(view, host.version)
    first = layout.types[0]
    # A widely copied recipe sets NUM_SLOTS = 1 beside its one slot, which misleads nobody.
    if first.number and first.count and as_number(view["NUM_SLOTS"]) not in (1, layout.slot_count):
        yield Problem(
            "NUM_SLOTS has no effect, because slot types decide the layout.",
            blame=[view["NUM_SLOTS"]],
            context=[view[first.count_knob]],
            fix="Remove NUM_SLOTS, or the slot types.",
        )
    if not first.number and first.partitionable and not view["SLOT_TYPE_0_PARTITIONABLE"]:
        several = (first.count or 0) > 1
        if several and (host.version or ()) >= PARTITIONABLE_BY_DEFAULT_SINCE:
            yield Problem(
                "From HTCondor 23.0, NUM_SLOTS makes partitionable slots, and no job can span two of them.",
                blame=[view["NUM_SLOTS"]],
                severity=Severity.INFO,
                fix="For static slots write `use FEATURE : StaticSlots`; for one large slot remove NUM_SLOTS.",
            )


@config_check("invalid-value", lint=True)
def slot_type_misread(host: Host) -> Iterator[Problem]:
    view = host.seen_by("STARTD")
    if host.basis is not Basis.LINT and not host.runs("STARTD"):
        return
    for each in slot_layout(view, host.version, own_hardware=host.basis is Basis.LIVE).types:
        if each.shares and each.shares.misread:
            item, reading = each.shares.misread
            setting = view[f"SLOT_TYPE_{each.number}"]
            yield Problem(
                f"In {setting.name}, `{item}` is read as {reading}, so the slots get another size than written.",
                blame=[Marked(setting, item)],
                fix="Put a comma between all resources, give memory in MB, and write $INT(...) for arithmetic.",
            )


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
    # Either of these knobs puts another size in the place of the volume's.
    if (
        volume
        and sized > volume
        and not view["DISK"]
        and as_flag(view["STARTD_ENFORCE_DISK_LIMITS"]) is False
    ):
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
