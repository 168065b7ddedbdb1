"""A host as its ads in the collector show it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from condorlint.analysis.advertised import DOMAINS, POLICIES
from condorlint.condor.knobs import is_attribute
from condorlint.condor.secrets.redaction import Redactor
from condorlint.condor.versions import version_in
from condorlint.model.ads import Ad
from condorlint.model.facts import Daemon, DaemonState
from condorlint.model.host import TOOL_VIEW, Basis, Host
from condorlint.model.inventory import Target
from condorlint.model.secrets import DigestKey
from condorlint.model.settings import ADVERTISED, DETECTED, DRAINING, Config, Layer, Setting

_PLATFORM = ("Arch", "OpSys", "OpSysAndVer")
_RESOURCES = {"NUM_CPUS": "Cpus", "MEMORY": "Memory"}
# All that is stored of an ad, beside the policies. The collector also sends what those refer to.
KEPT = (
    *"""
    MyType Machine MyAddress CondorVersion CondorPlatform Absent Draining LocalCredd SlotID SlotTypeID
    PartitionableSlot BackfillSlot TotalSlots NumDynamicSlots TotalCpus TotalMemory TotalSlotCpus TotalSlotMemory
    TotalSlotDisk DetectedCpus DetectedMemory DaemonLastReconfigTime
    """.split(),
    *_PLATFORM,
    *DOMAINS.values(),
)
_KEPT_KEYS = frozenset(map(str.lower, KEPT))
_TEXT = re.compile(r'(?:\b(\w+) (?:==|!=|=\?=|=!=|is|isnt) )?"((?:[^"\\]|\\.)*)"')
_NO_DEFAULTS: Layer = {}


def advertised_host(target: Target, ads: Sequence[Ad], key: DigestKey, collected_at: float) -> Host:
    """Only a startd's ads show values, so no other daemon is listed."""
    slots = sorted((ad for ad in ads if ad.kind == "machine"), key=lambda ad: ad.number("SlotID") or 0)
    kept = [_kept(ad, key) for ad in slots or ads[:1]]
    first = kept[0]
    machine = (first.text("Machine") or target.name).lower()
    is_windows = "windows" in (first.text("OpSys") or first.text("CondorPlatform") or "").lower()
    settings = [_setting("FULL_HOSTNAME", machine), _setting("HOSTNAME", machine.partition(".")[0])]
    settings = [each._replace(origin=DETECTED) for each in settings]
    daemons = {}
    version = version_in(first.text("CondorVersion") or "")
    if slots:
        settings += (*_identity(first, machine, is_windows), *_hardware(first), *_policies(slots, key))
        startd = Daemon("STARTD", "STARTD", state=DaemonState.RUNNING, version=version, ads=tuple(kept))
        daemons[startd.name] = startd
    return Host(
        target.name,
        target.pool,
        target.groups,
        Basis.ADVERTISED,
        collected_at=collected_at,
        os="windows" if is_windows else target.os or (first.text("OpSys") or "linux").lower(),
        version=version,
        views={TOOL_VIEW: Config(_NO_DEFAULTS, {each.name.upper(): each for each in settings}, {})},
        daemons=daemons,
    )


def storable(ad: Ad, key: DigestKey) -> Ad:
    """All of a slot's ad that `advertised_host` reads, without secrets."""
    policies = {
        knob.lower(): _without_secrets(text, key) for knob in POLICIES if (text := ad.expression(knob))
    }
    return Ad({**_kept(ad, key).attributes, **policies})


def _kept(ad: Ad, key: DigestKey) -> Ad:
    return _redactor(key).ad({name: text for name, text in ad.attributes.items() if name in _KEPT_KEYS})


@lru_cache(maxsize=4)
def _redactor(key: DigestKey) -> Redactor:
    return Redactor(key, (), {})


def _setting(knob: str, value: str) -> Setting:
    return Setting(knob, value, value, None, ADVERTISED)


def _identity(slot: Ad, machine: str, is_windows: bool) -> Iterator[Setting]:
    for knob, attribute in DOMAINS.items():
        if value := slot.text(attribute):
            # The host's own name is HTCondor's default, and hosts that keep it are alike.
            raw = "$(FULL_HOSTNAME)" if value.lower() == machine else value
            yield _setting(knob, value)._replace(raw=raw)
    if is_windows and (credd := slot.text("LocalCredd")):
        yield _setting("CREDD_HOST", credd)


def _hardware(slot: Ad) -> Iterator[Setting]:
    detected = {name.upper(): slot.text(name) for name in _PLATFORM}
    for knob, resource in _RESOURCES.items():
        found, total = slot.number(f"Detected{resource}"), slot.number(f"Total{resource}")
        detected[f"DETECTED_{resource.upper()}"] = f"{found:.0f}" if found else None
        if total:
            yield _setting(knob, f"{total:.0f}")._replace(origin=DETECTED if total == found else ADVERTISED)
    yield from (_setting(name, value)._replace(origin=DETECTED) for name, value in detected.items() if value)


def _policies(slots: Sequence[Ad], key: DigestKey) -> Iterator[Setting]:
    """Those of the first slot, and those in which another type of slot differs."""
    for knob in POLICIES:
        if knob == "START" and any(slot.is_true("Draining") for slot in slots):
            yield Setting(knob, "(hidden while it drains)", None, None, DRAINING)
            continue
        if knob != "START" and all(slot.number(knob) == 0 for slot in slots):
            # The ads do not tell a 0 in the files from a knob that is not set.
            continue
        usual = slots[0].expression(knob)
        for slot in slots:
            text = slot.expression(knob)
            if text and (slot is slots[0] or text != usual):
                prefix = "" if slot is slots[0] else f"SLOT_TYPE_{slot.number('SlotTypeID') or 0:.0f}_"
                yield _setting(prefix + knob, _without_secrets(text, key))


@lru_cache(maxsize=1024)
def _without_secrets(policy: str, key: DigestKey) -> str:
    """The policy without its quoted texts, but for those that one of HTCondor's attributes is compared with."""

    # Only the host's own files could tell which of them came from a secret.
    def hidden(match: re.Match[str]) -> str:
        attribute, text = match.groups()
        if not text or (attribute and is_attribute(attribute)):
            return match[0]
        return f'{match[0][: match.start(2) - match.start()]}{key.mark(text)}"'

    return _redactor(key).text(_TEXT.sub(hidden, policy))
