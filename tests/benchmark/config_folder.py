"""A live host whose config.d has very many files."""

import json

from tests.benchmark.measure import PROGRAMS, Row, cost
from tests.rig.local_host import local_entry, write_config

FEW, SIZES = 200, (800, 2000)


def measure(folder):
    base = _cpu(folder, FEW)
    for files in SIZES:
        cpu = _cpu(folder, files)
        yield Row(
            f"{files:,} config files: CPU a file / at {FEW}",
            f"{cpu:.1f} s / {base:.1f} s",
            (cpu / files) / (base / FEW),
            1,
        )


def _cpu(folder, files):
    """Of the controller and the probe together."""
    host = folder / str(files)
    (host / "config.d").mkdir(parents=True)
    for number in range(files):
        (host / f"config.d/{number:04}.conf").write_text(f"SITE_VALUE_{number} = {number}\n")
    root = write_config(
        host, "DAEMON_LIST = MASTER STARTD SCHEDD\nLOCAL_CONFIG_DIR = $(LOCAL_DIR)/config.d\n"
    )
    (host / "inventory.yml").write_text(json.dumps({"hosts": {"here": local_entry(root)}}))
    result = cost(PROGRAMS / "condorlint", "check", host / "inventory.yml")
    assert result.status in (0, 1)
    return result.cpu
