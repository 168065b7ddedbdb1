"""The ad that a configuration gives a free slot on a machine that nobody is using."""

from __future__ import annotations

import re
from collections.abc import Callable

from condorlint.analysis.rehearsal.ads import DaemonConfig, TracedAd, Written, quoted, version_string
from condorlint.analysis.rehearsal.slot_sizes import sizes, totals
from condorlint.analysis.slots import slot_ads
from condorlint.condor import classad
from condorlint.condor.knobs import attributes_of, is_attribute
from condorlint.condor.knobs.attributes import WHILE_CLAIMED
from condorlint.condor.slots import SlotType
from condorlint.condor.traced import Piece, Span, Traced
from condorlint.model.host import Basis

# By attribute, with the value that the startd assumes.
POLICIES = {
    **dict.fromkeys(("START", "CONTINUE"), "true"),
    **dict.fromkeys(("SUSPEND", "PREEMPT", "WANT_SUSPEND", "WANT_HOLD"), "false"),
    **dict.fromkeys(("MaxJobRetirementTime", "MachineMaxVacateTime", "Rank"), "0"),
    **dict.fromkeys(("KILL", "WANT_VACATE", "CpuBusy"), None),
    **dict.fromkeys(("SUSPEND_VANILLA", "CONTINUE_VANILLA", "PREEMPT_VANILLA", "WANT_SUSPEND_VANILLA"), None),
}
_OF_SOME_SLOTS = frozenset(
    "partitionableslot dynamicslot backfillslot dslotid parentslotid numdynamicslots offline absent draining".split()
)
_A_MONTH = str(30 * 86_400)
_QUIET = {
    "mytype": '"Machine"',
    "targettype": '"Job"',
    "state": '"Unclaimed"',
    "activity": '"Idle"',
    "hasfiletransfer": "true",
    "mycurrenttime": "time()",
    "currentrank": "0.0",
    **dict.fromkeys(("keyboardidle", "consoleidle"), _A_MONTH),
    **dict.fromkeys(("loadavg", "condorloadavg", "totalloadavg", "totalcondorloadavg"), "0.0"),
    **dict.fromkeys(("enteredcurrentstate", "enteredcurrentactivity", "totalslots"), classad.ANY_NUMBER),
    # The collector adds these.
    **dict.fromkeys(("lastheardfrom", "authenticatedidentity", "authenticationmethod"), classad.ANYTHING),
    **{f"updates{word}": classad.ANYTHING for word in ("total", "lost", "sequenced", "history")},
    **dict.fromkeys(
        ("updatesequencenumber", "daemonstarttime", "daemonlastreconfigtime"), classad.ANY_NUMBER
    ),
}
_PLATFORM = "Arch OpSys OpSysAndVer OpSysLegacy OpSysLongName OpSysName OpSysShortName".split()
# Attributes that a slot may gain through a knob, or only some time after its start.
_FEATURES = {
    re.compile(r".*docker.*|hascontainer"): "DOCKER",
    re.compile(r".*singularity.*|has(container|sif|sandboximage|dockerurl)"): "SINGULARITY",
    re.compile(r"hasjava|java.*"): "JAVA",
    re.compile(r"hasvm|vm_.*"): "VM_",
    re.compile(r".*gpu.*|cuda.*|ocl.*"): "GPU",
    re.compile(r"slot\d+_.*"): "STARTD_SLOT_",
    re.compile(r".*(value|time)"): "_LATCH_",
}
_NAMING = ("_NAME_PREFIX", "STARTD_NAME", "RESOURCE_PREFIX")
_ON_OWN_HARDWARE = (Basis.LIVE, Basis.ADVERTISED)
_ALWAYS_HIDDEN = ("localcredd", "haswindowsrunasowner", "hasencryptexecutedirectory")


def slot_ad(startd: DaemonConfig, kind: SlotType, ids: range | None) -> TracedAd:
    """The ad of the slots of one type that have these numbers, on each of the startd's hosts."""
    ad = TracedAd("slot", startd, _hidden_attributes(startd))
    ad.update(_QUIET)
    slot_id = ids[0] if ids and len(ids) == 1 else None
    _describe_host(ad, slot_id)
    _describe_type(ad, kind)
    for name, default in POLICIES.items():
        if policy := slot_policy(startd, kind, name):
            ad.write(name, policy)
        elif default:
            ad[name.lower()] = default
    for name, knobs in (("IsOwner", ("IsOwner", "IS_OWNER")), ("SlotWeight", ("SLOT_WEIGHT", "SlotWeight"))):
        if policy := slot_policy(startd, kind, *knobs):
            ad.write(name, policy)
    _add_site_attributes(ad, kind, slot_id)
    _add_resources(ad, kind)
    return ad


def slot_policy(startd: DaemonConfig, kind: SlotType, *names: str) -> Written | None:
    """A knob that a slot type may override."""
    return startd.policy(*(f"SLOT_TYPE_{kind.number}_{name}" for name in names), *names)


def _describe_host(ad: TracedAd, slot_id: int | None) -> None:
    startd, host = ad.author, ad.author.host
    is_one = len(startd.hosts) == 1
    ad["machine"] = quoted(host.full_hostname) if is_one else classad.UNKNOWN
    is_renamed = any(key.endswith(_NAMING) for key in startd.view.configured)
    has_plain_name = is_one and slot_id and not is_renamed
    ad["name"] = quoted(f"slot{slot_id}@{host.full_hostname}") if has_plain_name else classad.UNKNOWN
    ad["slotid"] = str(slot_id) if slot_id else classad.ANY_NUMBER
    ad["condorversion"] = version_string(startd)
    ad["condorplatform"] = classad.UNKNOWN
    for name, knob in (("UidDomain", "UID_DOMAIN"), ("FileSystemDomain", "FILESYSTEM_DOMAIN")):
        if domain := startd.policy(knob):
            ad.write(name, domain.becomes(str(quoted(domain.text.text))))
    if host.is_advertised and (credd := slot_ads(host)[0].expression("LocalCredd")):
        ad["localcredd"] = credd
    for name in _PLATFORM:
        value = startd.view[name].expanded if host.basis in _ON_OWN_HARDWARE else None
        ad[name.lower()] = quoted(value) if value else classad.UNKNOWN
        if value and (own := startd.policy(name)) and own.sources:
            ad.write(name, own.becomes(str(quoted(value))))
    for name in ("opsysver", "opsysmajorver", "detectedcpus", "detectedmemory"):
        number = startd.number(startd.view[name.replace("detected", "detected_")])
        ad[name] = _number(number if host.basis in _ON_OWN_HARDWARE else None)


def _describe_type(ad: TracedAd, kind: SlotType) -> None:
    ad["slottypeid"] = str(kind.number)
    if kind.partitionable is None:
        ad.update(slottype=classad.UNKNOWN, partitionableslot=classad.ANYTHING)
    elif kind.partitionable:
        ad.update(slottype='"Partitionable"', partitionableslot="true", numdynamicslots=classad.ANY_NUMBER)
    else:
        ad["slottype"] = '"Static"'
    if kind.backfill:
        ad["backfillslot"] = "true"


def _add_site_attributes(ad: TracedAd, kind: SlotType, slot_id: int | None) -> None:
    startd = ad.author
    prefixes = [*([f"SLOT{slot_id}_"] if slot_id else []), f"SLOT_TYPE_{kind.number}_", ""]
    lists = [f"{prefix}STARTD_{word}" for prefix in prefixes for word in ("ATTRS", "EXPRS")]
    for list_name in (*lists, "SYSTEM_STARTD_ATTRS", "STARTD_LATCH_EXPRS"):
        for name in startd.items(list_name):
            written = startd.policy(*(prefix + name for prefix in prefixes))
            # The startd leaves out what does not parse.
            if written and (not written.is_known or written.tree):
                ad.write(name, written)
    for name in startd.items("STARTD_LATCH_EXPRS"):
        ad[f"{name.lower()}value"] = f"int({name})"


def _add_resources(ad: TracedAd, kind: SlotType) -> None:
    startd = ad.author
    for resource, total in totals(startd).items():
        ad[f"total{resource}"] = _number(total)
    limits = []
    for resource, size in sizes(startd, kind).items():
        ad[resource] = ad[f"totalslot{resource}"] = _number(size.amount)
        if size.amount is not None:
            spans = (Traced.expanded(each).span for each in size.settings)
            ad.write(resource, Written(startd, resource, _traced_to(ad[resource], *spans)))
        name = resource.capitalize()
        if resource in ("cpus", "memory", "disk"):
            limits.append(f"MY.{name} > 0 && TARGET.Request{name} <= MY.{name}")
        else:
            limits.append(f"(TARGET.Request{name} is undefined || MY.{name} >= TARGET.Request{name})")
    within = Written(startd, "WithinResourceLimits", Traced.of(" && ".join(limits)))
    ad.write(within.name, slot_policy(startd, kind, within.name) or within)
    clauses = []
    for name in startd.items("SLOT_REQUIREMENTS_CLAUSES"):
        if policy := slot_policy(startd, kind, name):
            ad.write(name, policy)
            clauses.append(name)
    ad["requirements"] = " && ".join((*clauses, "START", within.name))


def _traced_to(text: str, *spans: Span | None) -> Traced:
    """A text that several settings decide together."""
    return Traced((Piece(text), *(Piece("", span) for span in spans)))


def _number(amount: float | None) -> str | classad.Partial:
    return classad.ANY_NUMBER if amount is None else str(int(amount))


def _hidden_attributes(startd: DaemonConfig) -> Callable[[str], bool]:
    """A test of whether a real slot may have an attribute that its configuration does not give it."""
    seen = startd.facts.attribute_names
    # The names are those of the first slot, and a change of configuration may add to them.
    is_all_seen = bool(seen and startd.facts.ads) and len(startd.layout.types) == 1
    prefixes = _prefixes_of_programs(startd)
    configured = " ".join(startd.view.configured)
    features = [pattern for pattern, word in _FEATURES.items() if word in configured]
    may_benchmark = (startd.view["RUNBENCHMARKS"].expanded or "").strip().lower() != "false"

    def hides(name: str) -> bool:
        if name in ("mips", "kflops"):
            return may_benchmark
        # A free slot lacks these, whatever the one that was seen had.
        if name in attributes_of(WHILE_CLAIMED) or name in _OF_SOME_SLOTS:
            return False
        if name in seen or name in _ALWAYS_HIDDEN or any(each.fullmatch(name) for each in features):
            return True
        if name in attributes_of("job") and name not in attributes_of("machine"):
            return False
        if not seen and (is_attribute(name) or name.startswith(("has_", "gpus_", "cuda"))):
            return True
        return name.startswith(prefixes) and not is_all_seen

    return hides


def _prefixes_of_programs(startd: DaemonConfig) -> tuple[str, ...]:
    """How the attributes start that cron jobs, inventories and remote settings may add."""
    if startd.host.is_advertised:
        return ("",)
    prefixes = [
        (startd.view[f"STARTD_CRON_{job}_PREFIX"].expanded or "").strip().lower()
        for job in startd.items("STARTD_CRON_JOBLIST")
    ]
    if any("MACHINE_RESOURCE_INVENTORY_" in key or "SETTABLE_ATTRS" in key for key in startd.view.configured):
        prefixes.append("")
    lists = (startd.view[name] for name in ("STARTD_ATTRS", "STARTD_CRON_JOBLIST"))
    return tuple(prefixes) if all(map(startd.knows, lists)) else ("",)
