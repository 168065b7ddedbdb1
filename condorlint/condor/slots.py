"""The slots that a startd makes of its configuration when it starts, with None for what cannot be told."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

from condorlint.condor.macro_chain import rests_on_built_in
from condorlint.condor.values import as_flag, as_number
from condorlint.model.host import Version
from condorlint.model.secrets import is_redacted
from condorlint.model.settings import Config, Setting
from condorlint.model.spelling import closest

PARTITIONABLE_BY_DEFAULT_SINCE = (23, 0, 0)
STANDARD_RESOURCES = ("cpus", "memory", "disk", "swap")
# From here on a size can have a unit, and in a slot type with a comma only commas separate.
_UNITS_SINCE = (25, 4, 0)
_SPELLINGS = {"ram": "memory", "virtualmemory": "swap"} | {name: name for name in STANDARD_RESOURCES}
_LEADING_NUMBER = re.compile(r"\s*([-+]?(?:[0-9]{1,18}\.?[0-9]*|\.[0-9]+))\s*([kmgtp]?)", re.IGNORECASE)
_WHOLE_SIZE = re.compile(r"auto(?:matic)?|min(?:imal)?|[-+]?[0-9.]+\s*(?:%|/\s*[0-9.]+|[kmgtp]i?b?)?")
_DEVICE_ID = re.compile(r"(?:\w|/[a-z])[\w./:-]*")
_COUNT_KNOB = re.compile(r"(?:.*\.)?NUM_SLOTS_TYPE_([1-9][0-9]{0,8})")
_RESOURCE_KNOB = re.compile(r"(?:.*\.)?(MACHINE_RESOURCE_(INVENTORY_)?(?!NAMES$)(\w+))")


@dataclass(frozen=True)
class Share:
    """One slot's part of a resource: an amount, a fraction, `auto`, or with none of them an unknown size."""

    amount: float | None = None
    fraction: float | None = None
    auto: bool = False


@dataclass(frozen=True)
class Shares:
    """What `SLOT_TYPE_<N>` says."""

    named: Mapping[str, Share]
    default: Share = Share(auto=True)
    fractional_cpus: bool = False
    # The item that the startd refuses, and why.
    refused: tuple[str, str] | None = None
    # An item that the startd takes and reads only in part, and what it makes of it.
    misread: tuple[str, str] | None = None

    def of(self, resource: str) -> Share:
        return self.named.get(resource, self.default)


@dataclass(frozen=True)
class SlotType:
    """Equal slots of one numbered type, or of type 0 on a startd that has no numbered types."""

    number: int
    count: int | None
    partitionable: bool | None
    backfill: bool
    shares: Shares | None

    @property
    def count_knob(self) -> str:
        return f"NUM_SLOTS_TYPE_{self.number}" if self.number else "NUM_SLOTS"


@dataclass(frozen=True)
class Layout:
    """A startd's TotalCpus, TotalMemory (MB), custom resources by lower-case name, and slot types."""

    cpus: int | None
    memory: int | None
    custom: Mapping[str, float | None]
    types: tuple[SlotType, ...]

    @property
    def slot_count(self) -> int | None:
        """The number of slots that are not dynamic, provided that all types fit."""
        counts = [each.count for each in self.types]
        return None if None in counts else sum(count or 0 for count in counts)

    def total(self, resource: str) -> float | None:
        return {"cpus": self.cpus, "memory": self.memory}.get(resource, self.custom.get(resource))


def slot_layout(view: Config, version: Version | None, *, own_hardware: bool = True) -> Layout:
    """The layout in a startd's view; without `own_hardware`, as for a config tree, detected values are unknown."""
    reader = _Reader(view, version or _UNITS_SINCE, own_hardware)
    cpus, custom = reader.cpus(), reader.custom_resources()
    return Layout(cpus, reader.memory(), custom, reader.types(cpus, frozenset(custom)))


class _Reader:
    def __init__(self, view: Config, version: Version, own_hardware: bool) -> None:
        self._view = view
        self._version = version
        self._own_hardware = own_hardware

    def cpus(self) -> int | None:
        cpus = self._integer("NUM_CPUS", 0)
        cpus = self._integer("DETECTED_CPUS", None) if cpus == 0 else cpus
        # Only old releases obey this cap.
        cap = self._integer("MAX_NUM_CPUS", 0)
        return None if cpus is None or cap is None or 0 < cap < cpus else cpus

    def memory(self) -> int | None:
        memory = self._integer("MEMORY", 0)
        memory = self._integer("DETECTED_MEMORY", None) if memory == 0 else memory
        reserved = self._integer("RESERVED_MEMORY", 0)
        return None if memory is None or reserved is None else max(memory - reserved, 0)

    def custom_resources(self) -> dict[str, float | None]:
        totals: dict[str, float | None] = {}
        for key in [key for key in self._view.configured if "MACHINE_RESOURCE_" in key]:
            match = _RESOURCE_KNOB.fullmatch(key)
            if match and self._view[match[1]].raw:
                tag = match[3].lower()
                totals[tag] = None if match[2] or tag in totals else self._quantity(match[1])
        if self._view["STARTD_DETECT_GPUS"].raw:
            totals.setdefault("gpus", None)
        return totals

    def _quantity(self, name: str) -> int | None:
        """A custom resource's number, or the number of ids in its list."""
        setting = self._view[name]
        number = self._integer(name, None)
        if number is not None or not self._known(setting) or self._view[f"OFFLINE_{name}"].raw:
            return number
        ids = setting.items
        is_a_list = all(map(_DEVICE_ID.fullmatch, ids)) and (len(ids) > 1 or setting.value[:1].isalpha())
        return len(ids) if is_a_list else None

    def types(self, cpus: int | None, custom: frozenset[str]) -> tuple[SlotType, ...]:
        matches = [_COUNT_KNOB.fullmatch(key) for key in self._view.configured if "NUM_SLOTS_TYPE_" in key]
        limit = self._integer("MAX_SLOT_TYPES", 10) or 10
        types = tuple(
            self._numbered(number, count, custom)
            for number in sorted({int(match[1]) for match in matches if match})
            if number <= limit and (count := self._integer(f"NUM_SLOTS_TYPE_{number}", 0)) != 0
        )
        if types:
            return types
        modern = self._version >= PARTITIONABLE_BY_DEFAULT_SINCE
        partitionable = self._flag("SLOT_TYPE_0_PARTITIONABLE", modern)
        default = None if partitionable is None else 1 if partitionable and modern else cpus
        return (SlotType(0, self._integer("NUM_SLOTS", default), partitionable, False, Shares({})),)

    def _numbered(self, number: int, count: int | None, custom: frozenset[str]) -> SlotType:
        name = f"SLOT_TYPE_{number}"
        setting = self._view[name]
        shares = parse_shares(setting.value, self._version, custom) if self._known(setting) else None
        backfill = bool(self._flag(f"{name}_BACKFILL", False))
        return SlotType(number, count, self._flag(f"{name}_PARTITIONABLE", False), backfill, shares)

    def _known(self, setting: Setting) -> bool:
        if setting.expanded is None or is_redacted(setting.expanded):
            return False
        return self._own_hardware or not rests_on_built_in(self._view, setting, "DETECTED_")

    def _integer(self, name: str, default: int | None) -> int | None:
        setting = self._view[name]
        if setting.expanded == "":
            return default
        number = as_number(setting, default) if self._known(setting) else None
        return int(number) if number is not None and abs(number) < 2**31 else None

    def _flag(self, name: str, default: bool) -> bool | None:
        setting = self._view[name]
        return as_flag(setting, default) if self._known(setting) else None


@lru_cache(maxsize=512)
def parse_shares(text: str, version: Version, custom: frozenset[str] = frozenset()) -> Shares:
    plain = version < _UNITS_SINCE
    separator = "\n" if "\n" in text else "," if "," in text and not plain else r"[,\s]"
    named: dict[str, Share] = {}
    default, fractional, misread = Share(auto=True), False, None
    for item in filter(None, map(str.strip, re.split(separator, text))):
        name, equals, value = (part.strip().lower() for part in item.partition("="))
        resource = name if name in custom else _standard_resource(name, version)
        size = value.partition(":")[0].strip() if equals else name
        share = _share(size, resource, version)
        if share is None or (equals and not value):
            return Shares({}, refused=(item, "has no valid size"))
        if not equals:
            if share.amount or (share.fraction or 0) > 1:
                return Shares({}, refused=(item, "is neither resource=size nor a share of at most 100%"))
            default, fractional = share, fractional or name in ("min", "minimal")
        elif resource is None:
            if share.amount:
                return Shares({}, refused=(item, "names a resource that this startd does not have"))
        elif resource in ("disk", "swap") and share.amount and plain:
            return Shares({}, refused=(item, "must be a percentage or a fraction in this version"))
        else:
            named[resource] = share
        if equals and (reading := _misreading(name, resource, size, share, version)):
            misread = misread or (item, reading)
    return Shares(named, default, fractional, misread=misread)


def _misreading(name: str, resource: str | None, size: str, share: Share, version: Version) -> str | None:
    """What the startd makes of an item that it does not use whole."""
    if resource is None:
        return (
            "no resource, and skipped" if closest(name, STANDARD_RESOURCES, 0.8) and name != "gpus" else None
        )
    lacks_units = version < _UNITS_SINCE and _leading_number(size)[1] in ("k", "g", "t", "p")
    if _WHOLE_SIZE.fullmatch(size) and not (lacks_units and resource == "memory"):
        return None
    if share.fraction is not None:
        return f"{share.fraction:.0%} of the {resource}"
    return None if share.amount is None else f"{resource}={share.amount:g}"


def _standard_resource(name: str, version: Version) -> str | None:
    """The resource whose name starts so, of which old releases compare only the first letter."""
    start = name if version >= (23, 0, 0) else name[:1]
    return next((resource for word, resource in _SPELLINGS.items() if start and word.startswith(start)), None)


def _share(text: str, resource: str | None, version: Version) -> Share | None:
    if text in ("auto", "automatic"):
        return Share(auto=True)
    if text in ("min", "minimal"):
        return Share(fraction=1 / 128)
    number, unit = _leading_number(text)
    if "%" in text:
        return Share(fraction=number / 100)
    if "/" in text:
        denominator = _leading_number(text.partition("/")[2])[0]
        return Share(fraction=number / denominator) if denominator > 0 else None
    if resource == "memory" and unit in ("g", "t", "p") and version >= _UNITS_SINCE:
        return Share(amount=int(number) * 1024 ** ("gtp".index(unit) + 1))
    if resource == "disk" and unit and version >= _UNITS_SINCE:
        return Share(amount=int(number) * 1024 ** "kmgtp".index(unit))
    return Share(amount=number)


def _leading_number(text: str) -> tuple[float, str]:
    """The number and unit at the start of the text, read as C's atof does: `8*1024` is 8, and a word is 0."""
    match = _LEADING_NUMBER.match(text)
    return (float(match[1]), match[2]) if match else (0.0, "")
