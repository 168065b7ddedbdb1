"""A config tree on this machine, collected as a live host."""

from condorlint.collect.fanout import Collector
from condorlint.collect.options import CollectOptions
from condorlint.model.inventory import Target
from tests.rig.tools import CONDOR_VERSIONS, condor_bin


def write_config(folder, text, **files):
    """The root file, with its own log folder so that no daemon of this machine is found."""
    root = folder / "condor_config"
    root.write_bytes(
        f"LOCAL_DIR = {folder}\n".encode() + (text if isinstance(text, bytes) else text.encode())
    )
    for name, content in files.items():
        (folder / name).write_text(content)
        (folder / name).chmod(0o755 if content.startswith("#!") else 0o644)
    return root


def local_entry(root, version=CONDOR_VERSIONS[-1]):
    return {"connection": "local", "root_config": str(root), "condor_bin": str(condor_bin(version))}


def collect_one(target, **options):
    (host,) = Collector(CollectOptions(**options)).collect([target])
    return host


def collect_local(root, version=CONDOR_VERSIONS[-1], **options):
    return collect_one(Target("here", **local_entry(root, version)), **options)
