"""`files` hosts: a config tree that the controller's own condor_config_val evaluates under the host's name."""

from __future__ import annotations

import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from condorlint.collect.host_reader import unread_host
from condorlint.collect.options import CollectOptions
from condorlint.collect.script import Probe
from condorlint.model.host import Basis, Host
from condorlint.model.inventory import Target
from condorlint.model.settings import DETECTED, Config, Layer

_AS_WINDOWS = "IsWindows = true\nIsLinux = false\nOPSYS = WINDOWS\nREQUIRE_LOCAL_CONFIG_FILE = false\n"


def read_tree(target: Target, options: CollectOptions, run: Callable[[Target, Probe], Host]) -> Host:
    root = Path(target.root_config or "")
    if not root.is_file():
        return unread_host(target, f"root_config {root} is not a file")
    with tempfile.TemporaryDirectory(prefix="condorlint-") as folder:
        wrapper = Path(folder) / "condor_config"
        wrapper.write_text(_wrapper(target, root), encoding="utf-8", errors="surrogateescape")
        probe = Probe(options, target.condor_bin, str(wrapper), str(root.parent), live=False)
        host = run(replace(target, os=None, become=False), probe)
    return _without(str(wrapper), replace(host, os=target.os or "linux", basis=Basis.FILES))


def _wrapper(target: Target, root: Path) -> str:
    return (
        f"NETWORK_HOSTNAME = {target.name}\nFULL_HOSTNAME = {target.name}\n"
        f"HOSTNAME = {target.name.partition('.')[0]}\nCONFIG_ROOT = {root.parent}\nUSER_CONFIG_FILE =\n"
        f"{_AS_WINDOWS if target.os == 'windows' else ''}include : {root}\n"
    )


def _without(wrapper: str, host: Host) -> Host:
    """The wrapper's settings stand for what the host would detect, and the wrapper is no source of its."""

    def relabelled(layer: Layer) -> Layer:
        return {
            key: setting._replace(origin=DETECTED)
            if setting is not None and setting.origin.source == wrapper
            else setting
            for key, setting in layer.items()
        }

    own = relabelled(host.config.own)
    return replace(
        host,
        sources=tuple(source for source in host.sources if source.name != wrapper),
        files={
            path: fact for path, fact in host.files.items() if not path.startswith(str(Path(wrapper).parent))
        },
        views={
            name: Config(view.defaults, own, relabelled(view.overrides), view.subsystem, view.local_name)
            for name, view in host.views.items()
        },
    )
