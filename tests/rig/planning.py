"""Plans on config trees of this machine, and a way to hold a forecast against the real change."""

import json
from pathlib import Path

from condorlint.collect.fanout import Collector
from condorlint.collect.options import CollectOptions
from condorlint.collect.proposal import Forecaster
from condorlint.model.facts import FileKind
from condorlint.model.plan import Edit
from tests.rig.synthetic import KEY
from tests.rig.tools import condor_bin

POOL_SETTINGS = """\
CONDOR_HOST = cm.example.org
UID_DOMAIN = example.org
TRUST_DOMAIN = example.org
SEC_DEFAULT_AUTHENTICATION = REQUIRED
SEC_DEFAULT_AUTHENTICATION_METHODS = FS, IDTOKENS
ALLOW_WRITE = *@example.org
ALLOW_DAEMON = condor@example.org
ALLOW_NEGOTIATOR = condor@example.org
"""


def write_files(folder, files):
    """Text, bytes, or None to delete. A text that starts with `#!` is a program."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        if isinstance(content, Path):
            path.symlink_to(content)
        elif content is not None:
            path.write_bytes(as_bytes(content))
            path.chmod(0o755 if path.read_bytes().startswith(b"#!") else 0o644)


def as_bytes(content):
    return content.encode() if isinstance(content, str) else content


def forecast(target, folder, files, **options):
    edits = [Edit(str(folder / name), as_bytes(content)) for name, content in files.items()]
    collector = Collector(CollectOptions(key=KEY, **options))
    return Forecaster(collector).forecasts([target], {target.name: edits})[0]


def essence(host):
    """All that a forecast promises about a host."""
    settings = {
        (name, setting.name): (
            setting.raw,
            "" if "$RANDOM" in setting.raw else setting.expanded,
            setting.origin,
        )
        for name, view in host.views.items()
        for setting in view
    }
    error = host.config_error and (host.config_error.file, host.config_error.line)
    files = {
        path: (fact.kind, fact.entries, fact.size if fact.kind is FileKind.FILE else None)
        for path, fact in host.files.items()
        if any(path == source.name for source in host.sources) or path.endswith(".d")
    }
    # Files that do not exist have no place in the order.
    sources = [each for each in host.sources if each.text or each.is_program], set(host.sources)
    return (settings, sources, list(host.daemons), files) if host.views else error


def tree_pool(folder, **extra_files):
    """An inventory of four config trees. Each keyword adds files to that host's tree."""
    hosts = {}
    for name, role in {"cm": "CentralManager", "ap": "Submit", "ep1": "Execute", "ep2": "Execute"}.items():
        files = {
            "condor_config": "LOCAL_CONFIG_DIR = $(CONFIG_ROOT)/config.d\n",
            "config.d/10-pool.conf": POOL_SETTINGS,
            "config.d/20-role.conf": f"use ROLE : {role}\n",
        }
        write_files(folder / name, files | extra_files.get(name, {}))
        hosts[f"{name}.example.org"] = {"root_config": f"{name}/condor_config"}
    inventory = folder / "inventory.yml"
    defaults = {"connection": "files", "condor_bin": str(condor_bin())}
    inventory.write_text(json.dumps({"defaults": defaults, "hosts": hosts}))
    return inventory
