import json

import pytest

from tests.rig.tools import condor_bin


@pytest.fixture
def make_pool(tmp_path):
    """Writes config trees and their inventory. A text of None makes a host that cannot be read."""

    def write(hosts, **policy):
        entries = {}
        for name, text in hosts.items():
            root = tmp_path / f"{name}.conf"
            root.unlink(missing_ok=True)
            if text is not None:
                root.write_text(text)
            entries[name] = {"connection": "files", "root_config": root.name, "condor_bin": str(condor_bin())}
        inventory = tmp_path / "inventory.yml"
        inventory.write_text(json.dumps({"hosts": entries, **policy}))
        return inventory

    return write
