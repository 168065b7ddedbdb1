"""Synthetic daemons, ads and system facts on top of a really evaluated config tree.

They stand in for what the lab cannot stage, above all Windows. docs/adding-a-rule.md describes `live`.
"""

import json
import re
from dataclasses import replace

from condorlint.collect.live.signatures import tokens_of
from condorlint.condor.queries import daemon_knobs
from condorlint.condor.values import as_number
from condorlint.condor.versions import dotted, parse_version
from condorlint.model.ads import Ad
from condorlint.model.facts import DaemonState, FileFact, FileKind, System, Token
from condorlint.model.host import Basis
from condorlint.model.secrets import DigestKey
from condorlint.model.settings import DETECTED, Config, Setting

NOW = 1_800_000_000
KEY = DigestKey(b"synthetic hosts")
_STARTED = NOW - 86_400
_AD_KINDS = {
    "MASTER": "DaemonMaster",
    "STARTD": "Machine",
    "SCHEDD": "Scheduler",
    "NEGOTIATOR": "Negotiator",
    "COLLECTOR": "Collector",
    "CREDD": "CredD",
}


def bring_to_life(hosts_and_specs):
    """Each host with a spec becomes a healthy live host, changed as the spec says. None leaves it a config tree."""
    hosts, pool_ads = [], []
    for number, (host, spec) in enumerate(hosts_and_specs):
        if spec is not None:
            address = spec.get("address", f"192.0.2.{number % 250 + 1}")
            host = _machine(host, spec, address)
            daemons = {}
            for name, daemon in host.daemons.items():
                daemons[name], copies = _daemon(host, daemon, spec.get(name, {}), address)
                pool_ads += copies
            host = replace(host, daemons=daemons)
        hosts.append((host, (spec or {}).get("COLLECTOR", {}).get("other_ads", ())))
    tokens = tokens_of(host for host, _ in hosts)
    hosts = [(_with_signatures(host, tokens) if tokens else host, others) for host, others in hosts]
    return [_with_pool_ads(host, (*pool_ads, *(_ad({}, ad) for ad in others))) for host, others in hosts]


def with_settings(host, settings):
    """The host with some settings replaced in every view."""
    own = {**host.config.own, **{setting.name.upper(): setting for setting in settings}}
    views = {
        name: Config(view.defaults, own, view.overrides, view.subsystem, view.local_name)
        for name, view in host.views.items()
    }
    return replace(host, views=views)


def _machine(host, spec, address):
    detected = {"IP_ADDRESS": address, "IPV4_ADDRESS": address, **spec.get("detected", {})}
    host = with_settings(host, (Setting(k, str(v), str(v), None, DETECTED) for k, v in detected.items()))
    facts = dict(spec.get("system", {}))
    for name in ("accounts", "missing_accounts"):
        facts[name] = frozenset(facts.get(name, ()))
    if "tokens" in facts:
        facts["tokens"] = tuple(_token(**token) for token in facts["tokens"])
    facts["interfaces"] = tuple(map(tuple, facts.get("interfaces", (("lo", "127.0.0.1"), ("eth0", address)))))
    system = System(**{"clock": NOW, "clock_error": 0.5, "utc_offset": 0, "user": "root", "uid": 0, **facts})

    # The example's own files are real; the rest of this machine says nothing about the host.
    root = host.config["CONFIG_ROOT"].expanded or "\0"
    files = {
        path: fact
        if fact.mode is None
        else replace(fact, uid=0, owner="root", mode=fact.mode & ~0o22, modified=_STARTED - 60)
        for path, fact in host.files.items()
        if path.startswith(root)
    }
    for path, changes in spec.get("files", {}).items():
        path = path if path.startswith("/") or ":" in path else f"{root}/{path}"
        files[path] = _file(files.get(path), dict(changes))
    return replace(host, basis=Basis.LIVE, synthetic=True, collected_at=NOW, system=system, files=files)


def _token(signed_with=None, **claims):
    """`signed_with` is the `digest` of the key file that signed it."""
    token = Token(**{"file": "token", "key_id": "POOL", "public_part": repr(claims), **claims})
    return replace(token, signature=signed_with and _signature(KEY.mark(signed_with), token))


def _signature(key_digest, token):
    return KEY.mark(key_digest + token.public_part)


def _with_signatures(host, tokens):
    files = {
        path: replace(
            fact, signatures=tuple((each.fingerprint, _signature(fact.digest, each)) for each in tokens)
        )
        for path, fact in host.files.items()
        if fact.digest
    }
    return replace(host, files={**host.files, **files})


def _file(known, changes):
    converters = {
        "kind": FileKind,
        "mode": lambda text: int(str(text), 8),
        "digest": KEY.mark,
        "entries": tuple,
        "certificates": lambda pairs: tuple(map(tuple, pairs)),
    }
    changes = {name: converters.get(name, lambda value: value)(value) for name, value in changes.items()}
    if changes.get("kind") in (FileKind.MISSING, FileKind.HIDDEN):
        return FileFact(changes["kind"])
    if known is None or known.kind is FileKind.MISSING:
        mode = 0o755 if changes.get("kind") is FileKind.DIRECTORY else 0o644
        known = FileFact(FileKind.FILE, True, mode, 0, "root", "root", _STARTED - 60, 100)
    return replace(known, **changes)


def _daemon(host, daemon, spec, address):
    """The daemon, and the collector's copies of its ads."""
    asked = daemon_knobs(host.is_windows).get(daemon.subsystem)
    state = DaemonState(spec.get("state", "answering" if asked else "running"))
    daemon = replace(daemon, log=tuple(spec.get("log", ())), child_log=tuple(spec.get("child_log", ())))
    if state is not DaemonState.ANSWERING:
        return replace(daemon, state=state), []
    view = host.seen_by(daemon.name)
    members = view[f"{daemon.subsystem}_ATTRS"].items
    settings = {name.upper(): view[name] for name in (*asked, f"{daemon.subsystem}_ATTRS", *members)}
    settings["REAL_UID"] = Setting("REAL_UID", "0", "0", None, DETECTED)
    for name, value in spec.get("running", {}).items():
        changes = value if isinstance(value, dict) else {"raw": value}
        raw, origin = str(changes["raw"]), view[name].origin
        origin = origin._replace(source=changes["from"], line=None) if "from" in changes else origin
        settings[name.upper()] = Setting(name, raw, str(changes.get("expanded", raw)), None, origin)

    version = parse_version(str(spec["version"])) if "version" in spec else host.version
    address = f"<{address}:9618?sock={daemon.name.lower()}>"
    base = _common_attributes(host, daemon, view, version, address) | {
        name: view[name].value for name in members
    }
    if daemon.subsystem == "STARTD":
        base |= _slot_attributes(host, view)
    slots = spec.get("slots") or (_static_slots(host) if spec.get("static") else [{}])
    ads = [_ad(base, spec.get("ad", {}) | slot) for slot in slots]
    copies = (
        [] if spec.get("collector_ad") == "absent" else [_ad(ads[0].attributes, spec.get("collector_ad", {}))]
    )
    jobs = [_ad({"ClusterId": 1, "ProcId": n, **_JOB}, job) for n, job in enumerate(spec.get("jobs", ()))]
    shapes = tuple(Ad(_ad(_REQUESTS, {}).attributes | job.attributes) for job in jobs)
    return replace(
        daemon,
        state=state,
        address=address,
        version=version,
        settings=settings,
        ads=tuple(ads) if daemon.subsystem in ("STARTD", "SCHEDD") else None,
        attribute_names=frozenset(ads[0].attributes if daemon.subsystem == "STARTD" else ()),
        plain_values=_plain_values(ads[0]) if daemon.subsystem == "STARTD" else None,
        jobs=tuple(jobs) if daemon.subsystem == "SCHEDD" else None,
        job_shapes=shapes if daemon.subsystem == "SCHEDD" else None,
        job_outcomes=(*jobs, *(_ad({"ClusterId": 1, **_JOB}, job) for job in spec.get("history", ())))
        if daemon.subsystem == "SCHEDD"
        else None,
        shape_attributes=frozenset(name for ad in shapes for name in ad.attributes)
        | frozenset(spec.get("fetched", ())),
    ), copies


_REQUESTS = {
    "RequestCpus": 1,
    "RequestMemory": 128,
    "RequestDisk": 1024,
    "Requirements": "(TARGET.Disk >= RequestDisk) && (TARGET.Memory >= RequestMemory)",
}
_JOB = {
    "Owner": '"alice"',
    "JobStatus": 1,
    "JobUniverse": 5,
    "EnteredCurrentStatus": NOW - 3600,
    "ServerTime": NOW,
}


def _common_attributes(host, daemon, view, version, address):
    name = view["CREDD_HOST"].value if daemon.subsystem == "CREDD" else ""
    return {
        "MyType": json.dumps(_AD_KINDS[daemon.subsystem]),
        "Name": json.dumps(name or host.full_hostname),
        "Machine": json.dumps(host.full_hostname),
        "MyAddress": json.dumps(address),
        "CondorVersion": f'"$CondorVersion: {dotted(version)} $"',
        "DaemonStartTime": _STARTED,
        "DaemonLastReconfigTime": _STARTED,
        "LastHeardFrom": NOW - 30,
        "MyCurrentTime": NOW - 30,
    }


def _slot_attributes(host, view):
    cpus = as_number(view["NUM_CPUS"]) or as_number(view["DETECTED_CPUS"])
    memory = as_number(view["MEMORY"]) or as_number(view["DETECTED_MEMORY"])
    memory -= as_number(view["RESERVED_MEMORY"]) or 0
    attributes = {
        "Name": json.dumps(f"slot1@{host.full_hostname}"),
        "OpSys": '"WINDOWS"' if host.is_windows else '"LINUX"',
        "UidDomain": json.dumps(view["UID_DOMAIN"].value),
        "FileSystemDomain": json.dumps(view["FILESYSTEM_DOMAIN"].value),
        "Start": view["START"].value,
        "SlotID": 1,
        "SlotType": '"Partitionable"',
        "PartitionableSlot": True,
        "TotalSlots": 1,
        "NumDynamicSlots": 0,
        "DetectedCpus": view["DETECTED_CPUS"].value,
        "DetectedMemory": view["DETECTED_MEMORY"].value,
        **dict.fromkeys(("TotalCpus", "TotalSlotCpus"), int(cpus)),
        **dict.fromkeys(("TotalMemory", "TotalSlotMemory"), int(memory)),
    }
    if host.is_windows:
        attributes["HasWindowsRunAsOwner"] = True
        attributes["LocalCredd"] = json.dumps(view["CREDD_HOST"].value) if view["CREDD_HOST"] else None
    return attributes


def _static_slots(host):
    """One slot for each CPU, in the place of the one partitionable slot."""
    static = {
        "SlotType": '"Static"',
        **dict.fromkeys(("PartitionableSlot", "TotalSlotCpus", "TotalSlotMemory")),
    }
    count = int(as_number(host.config["DETECTED_CPUS"]))
    return [{"SlotID": number, "TotalSlots": count, **static} for number in range(1, count + 1)]


def _plain_values(ad):
    plain = re.compile(r'(?i)true|"true"|"[0-9]+"')
    return Ad({name: value for name, value in ad.attributes.items() if plain.fullmatch(value)})


def _ad(base, changes):
    """A value is expression text, a number or a flag; None removes the attribute."""
    merged = {name.lower(): value for name, value in (*base.items(), *changes.items())}
    texts = {
        name: json.dumps(value) if isinstance(value, bool) else str(value)
        for name, value in merged.items()
        if value not in (None, "")
    }
    if "start" in texts:
        texts["startdigest"] = KEY.mark(texts["start"])
    return Ad(texts)


def _with_pool_ads(host, ads):
    collector = host.daemons.get("COLLECTOR")
    if collector is None or collector.state is not DaemonState.ANSWERING:
        return host
    return replace(host, daemons={**host.daemons, "COLLECTOR": replace(collector, pool_ads=ads)})
