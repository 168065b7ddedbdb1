"""Slot types that the startd ignores or misreads."""

from __future__ import annotations

import re
from collections.abc import Iterator

from condorlint.checks import Marked, Problem, config_check
from condorlint.condor.slots import (
    PARTITIONABLE_BY_DEFAULT_SINCE,
    slot_layout,
)
from condorlint.condor.values import as_number
from condorlint.model.host import Basis, Host
from condorlint.model.report import Severity
from condorlint.model.settings import Config, Setting

_TYPE_KNOB = re.compile(r"(?:STARTD\.)?(NUM_SLOTS_TYPE|SLOT_TYPE)_([0-9]{1,9})(_\w+)?")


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
            severity=Severity.INFO if _is_on_offer(view, settings[0]) else None,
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


def _is_on_offer(view: Config, setting: Setting) -> bool:
    """Whether the setting's file defines types to choose from, and another file gives one of them a count."""
    counts = ((key, count) for key, count in view.configured.items() if key.startswith("NUM_SLOTS_TYPE_"))
    return any(
        view[key.replace("NUM_SLOTS", "SLOT")].origin.source == setting.origin.source != count.origin.source
        for key, count in counts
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
