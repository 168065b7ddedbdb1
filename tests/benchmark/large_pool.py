"""A synthetic pool of any size. Each kind of host is really evaluated once, then copied under other names."""

import random
import re
from dataclasses import replace

from condorlint.model.hostnames import natural_key
from condorlint.model.pool import Snapshot
from condorlint.model.settings import Config
from tests.benchmark import site
from tests.rig.example_pool import example_snapshot
from tests.rig.synthetic import NOW, bring_to_life

ACCESS_POINTS = 20
_VERSIONS = ("25.7.2", "24.0.10")
# As many files as the probe describes on a packaged host.
_PACKAGED = {f"/usr/share/packaged/file{number}": {} for number in range(15)} | {
    "/var/lib/condor/execute": {"kind": "directory", "mode": "755", "owner": "condor", "uid": 64},
    "/etc/condor/passwords.d": {"kind": "directory", "mode": "700", "entries": ["POOL"]},
    "/etc/condor/passwords.d/POOL": {"mode": "600", "digest": "the pool's key"},
    "/etc/condor/tokens.d": {"kind": "directory", "mode": "700", "entries": ["pool"]},
    "/etc/condor/tokens.d/pool": {"mode": "600"},
}
_SYSTEM = {
    "accounts": ("root", "condor", "nobody"),
    "execute_disk_mb": 900_000,
    "tokens": [{"issuer": "example.org", "subject": "condor@example.org"}],
}


def large_pool(size, folder):
    """The snapshot, and the knob that was made to drift on each of 1% of its hosts."""
    rng = random.Random(size)
    execute = [f"ep{number:05}.example.org" for number in range(size - ACCESS_POINTS - 1)]
    drifts = {name: rng.choice(site.DRIFTS) for name in rng.sample(execute, size // 100)}
    plans = {"cm.example.org": ("cm", "", None)}
    plans |= {
        f"ap{number:02}.example.org": ("ap", site.ACCESS_POINT, None) for number in range(ACCESS_POINTS)
    }
    for number, name in enumerate(execute):
        kind = number % site.KINDS
        plans[name] = ("ep", site.execute_host(kind) + drifts.get(name, ("", ""))[1], kind)

    originals = _evaluate(set(plans.values()), folder)
    hosts = []
    for number, (name, plan) in enumerate(plans.items()):
        kind = plan[2] or 0
        address = f"10.{number >> 16}.{number >> 8 & 255}.{number & 255}"
        started = NOW - rng.randrange(10**5, 10**6)
        ad = {
            "DaemonStartTime": started,
            "DaemonLastReconfigTime": started,
            "LastHeardFrom": NOW - rng.randrange(200),
        }
        live = {
            "address": address,
            "detected": {
                "DETECTED_MEMORY": 64000 * (1 + kind % 4) - rng.randrange(40),
                "DETECTED_CORES": 16 + kind,
            },
            "system": {"clock": NOW + rng.randrange(60), **_SYSTEM},
            "files": {
                path: {"modified": started - rng.randrange(99), **facts} for path, facts in _PACKAGED.items()
            },
            **{daemon: {"ad": ad} for daemon in originals[plan].daemons},
        }
        hosts.append((copy_of(originals[plan], name, address, rng), live))
    alive = sorted(map(_aged, bring_to_life(hosts)), key=lambda host: natural_key(host.name))
    return Snapshot(tuple(alive)), {name: knob for name, (knob, _) in drifts.items()}


def _evaluate(plans, folder):
    names = {
        plan: f"{plan[0]}-original{number}.example.org" for number, plan in enumerate(sorted(plans, key=str))
    }
    hosts = {
        name: {
            "config": text,
            "files": {"config.d/10-common.conf": site.COMMON},
            "version": _VERSIONS[(kind or 0) % 2],
            "groups": [] if kind is None else [f"kind{kind}"],
        }
        for (_, text, kind), name in names.items()
    }
    by_name = {host.name: host for host in example_snapshot({"hosts": hosts}, folder).hosts}
    return {plan: installed(by_name[name], str(folder / name)) for plan, name in names.items()}


def installed(host, folder):
    def moved(text):
        return text.replace(folder, "/etc/condor")

    host = _rewritten(host, moved)
    sources = tuple(replace(source, name=moved(source.name)) for source in host.sources)
    return replace(host, sources=sources, files={moved(path): fact for path, fact in host.files.items()})


def copy_of(original, name, address, rng):
    """With its own name and address, and a new draw of the default that is random."""
    short, own_address = original.name.partition(".")[0], original.config["IP_ADDRESS"].value

    def renamed(text):
        text = text.replace(short, name.partition(".")[0]).replace(own_address, address)
        return (
            re.sub(r"(?<=180\.0 \+ )-?\d+", lambda _: str(rng.randint(-30, 30)), text)
            if "180.0" in text
            else text
        )

    return replace(_rewritten(original, renamed), name=name)


def _rewritten(host, change):
    def layer(settings):
        return {
            key: setting if setting is None else _changed(setting, change)
            for key, setting in settings.items()
        }

    own = layer(host.config.own)
    for key in _personal_defaults(host):
        own.setdefault(key, _changed(host.config.defaults[key], change))
    views = {
        name: Config(view.defaults, own, layer(view.overrides), view.subsystem, view.local_name)
        for name, view in host.views.items()
    }
    return replace(host, views=views)


_PERSONAL = {}


def _personal_defaults(host):
    """The shared layer holds the first evaluated host's expansions of its own name."""
    defaults = host.config.defaults
    if id(defaults) not in _PERSONAL:
        own = re.compile(r"-original\d|180\.0 \+")
        _PERSONAL[id(defaults)] = [
            key for key, setting in defaults.items() if own.search(setting.expanded or "")
        ]
    return _PERSONAL[id(defaults)]


def _changed(setting, change):
    raw, expanded, source = change(setting.raw), change(setting.expanded), change(setting.origin.source)
    if (raw, expanded, source) == (setting.raw, setting.expanded, setting.origin.source):
        return setting
    origin = setting.origin if source == setting.origin.source else setting.origin._replace(source=source)
    return setting._replace(raw=raw, expanded=expanded, origin=origin)


def _aged(host):
    """Config files from before the daemons started."""
    files = {
        path: replace(fact, modified=NOW - 10**7) if path.startswith("/etc/condor") else fact
        for path, fact in host.files.items()
    }
    return replace(host, files=files)
