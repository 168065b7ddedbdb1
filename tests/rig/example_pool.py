"""A pool from a rule's example: real condor_config_val on real files. docs/adding-a-rule.md has the format."""

import json
from dataclasses import replace

from condorlint.collect.fanout import Collector
from condorlint.collect.options import CollectOptions
from condorlint.condor.versions import parse_version
from condorlint.inventory import load_inventory
from condorlint.model.hostnames import in_natural_order
from condorlint.model.pool import Snapshot
from tests.rig.synthetic import KEY, bring_to_life
from tests.rig.tools import CONDOR_VERSIONS, condor_bin
from tests.rig.tree_cache import TreeCache

DOMAIN = "example.org"
_DAEMONS = {"cm": "COLLECTOR, NEGOTIATOR", "ap": "SCHEDD"}
_HEALTHY = """\
DAEMON_LIST = MASTER, {daemons}
CONDOR_HOST = cm.example.org
UID_DOMAIN = example.org
TRUST_DOMAIN = example.org
SEC_DEFAULT_AUTHENTICATION = REQUIRED
SEC_DEFAULT_ENCRYPTION = REQUIRED
SEC_DEFAULT_INTEGRITY = REQUIRED
SEC_DEFAULT_AUTHENTICATION_METHODS = {local_method}, IDTOKENS
ALLOW_READ = *
ALLOW_WRITE = {users}
ALLOW_DAEMON = condor@example.org
ALLOW_NEGOTIATOR = condor@example.org
ALLOW_ADMINISTRATOR = condor@example.org
"""


def full_name(name):
    return name if "." in name else f"{name}.{DOMAIN}"


def example_snapshot(example, folder):
    specs = {
        full_name(name): spec if isinstance(spec, dict) else {"config": spec}
        for name, spec in example["hosts"].items()
    }
    inventory = folder / "inventory.yml"
    entries = {name: _write_tree(folder / name, name, spec) for name, spec in specs.items()}
    inventory.write_text(json.dumps({"hosts": entries, **example.get("inventory", {})}, default=str))
    trees = {
        name: (name, entries[name], _files(name, spec), spec.get("encoding")) for name, spec in specs.items()
    }
    snapshot = _evaluated(load_inventory(inventory), trees, TreeCache(folder))
    anything_live = example.get("live") or any("live" in spec for spec in specs.values())
    hosts = []
    for host in snapshot.hosts:
        spec = specs[host.name]
        assert host.failure is None, host.failure
        if "version" in spec:
            host = replace(host, version=parse_version(str(spec["version"])))
        if spec.get("unread"):
            host = replace(host, failure="synthetic: unreachable", views={}, daemons={}, sources=())
        hosts.append((host, spec.get("live") or {} if anything_live and not host.failure else None))
    return replace(snapshot, hosts=tuple(bring_to_life(hosts)))


def earlier_snapshot(example, folder):
    """The pool with each host's `earlier` in the place of its `config`, if any host has one."""
    specs = example["hosts"]
    before = {
        name: spec | {"config": spec["earlier"]}
        for name, spec in specs.items()
        if isinstance(spec, dict) and "earlier" in spec
    }
    return example_snapshot(example | {"hosts": specs | before}, folder) if before else None


def _evaluated(inventory, trees, cache):
    """`trees` has, for each host, all that decides its evaluation."""
    hosts = {name: cache.get(tree) for name, tree in trees.items()}
    if missing := [target for target in inventory.targets if hosts[target.name] is None]:
        for host in Collector(CollectOptions(jobs=3, run_programs=True, key=KEY)).collect(missing, None):
            hosts[host.name] = host
            cache.put(trees[host.name], host)
    return Snapshot(tuple(hosts[name] for name in in_natural_order(hosts)), inventory.policy)


def _files(name, spec):
    windows = spec.get("os") == "windows"
    # NTSSPI names a user by the short domain, and FS by the submit host's UID_DOMAIN.
    domain = "EXAMPLE" if windows else "$(UID_DOMAIN)"
    healthy = _HEALTHY.format(
        daemons=_DAEMONS.get(name[:2], "STARTD"),
        local_method="NTSSPI" if windows else "FS",
        users=f"*@{domain}" if name.startswith("ap") else "*@example.org",
    )
    return {
        "condor_config": ("" if spec.get("bare") else healthy)
        + "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/config.d\n",
        "config.d/50-site.conf": spec.get("config") or "",
        **spec.get("files", {}),
    }


def _write_tree(folder, name, spec):
    for path, text in _files(name, spec).items():
        file = folder / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode(spec.get("encoding", "utf-8") if "50-site" in path else "utf-8"))
        file.chmod(0o755 if text.startswith("#!") else 0o644)
    return {
        "connection": "files",
        "root_config": str(folder / "condor_config"),
        "condor_bin": str(condor_bin(_nearest_real_version(spec))),
        **{key: spec[key] for key in ("os", "groups", "pool") if key in spec},
    }


def _nearest_real_version(spec):
    wanted = parse_version(str(spec.get("version", CONDOR_VERSIONS[-1])))
    return next(
        (real for real in reversed(CONDOR_VERSIONS) if parse_version(real)[0] <= wanted[0]),
        CONDOR_VERSIONS[0],
    )
