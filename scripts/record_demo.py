"""Record inventories/demo.snapshot. Run it as root, as `python -m scripts.record_demo`.

The four Linux hosts are the test lab, with real daemons and staged faults. The Windows hosts are synthetic.
"""

import gzip
import re
import tempfile
from dataclasses import replace
from pathlib import Path

from condorlint.collect.options import CollectOptions
from condorlint.model.pool import Snapshot
from condorlint.storage import merge
from condorlint.storage.snapshot_file import encode_snapshot
from condorlint.usecases.collect import collect
from tests.rig.example_pool import example_snapshot
from tests.rig.jobs import submitted
from tests.rig.pool import CONFIG_DIR, Pool
from tests.rig.synthetic import KEY

DESTINATION = Path(__file__).resolve().parent.parent / "inventories" / "demo.snapshot"
PROGRAM = "/usr/local/bin/pick-credd"
LOCAL_CREDD = (
    f'include command : {PROGRAM}\nLocalCredd = "$(CREDD_HOST)"\nSTARTD_ATTRS = $(STARTD_ATTRS) LocalCredd\n'
)
# The physics group's jobs have no MaxWallTime, so they match nowhere.
WALL_TIME = """\
# The physics group may run for three days.
SHORT_ENOUGH = TARGET.MaxWallTime <= 72 * 3600
START = TARGET.AcctGroup =!= "physics" || $(SHORT_ENOUGH)
"""
STRANDED_JOB = "executable = /bin/true\nshould_transfer_files = YES\naccounting_group = physics"
KEY_FILES = "SEC_PASSWORD_DIRECTORY = C:/condor/keys\nSEC_TOKEN_POOL_SIGNING_KEY_FILE = C:/condor/keys/POOL\n"
CREDENTIALS = {
    "system": {"tokens": [{"issuer": "example.org", "subject": "condor@example.org", "signed_with": "key"}]},
    "files": {
        "C:/condor/keys": {"kind": "directory", "mode": "700", "entries": ["POOL"]},
        "C:/condor/keys/POOL": {"mode": "600", "digest": "key"},
    },
}


def lab_hosts():
    with Pool() as pool:
        pool.write("ap", f"{CONFIG_DIR}/50-site.conf", "SCHEDD_CLUSTER_INITIAL_VALUE = 1187\n")
        pool.run("ap", 'rm -f "$(condor_config_val JOB_QUEUE_LOG)"')
        pool.restart("ap")
        pool.write("ep1", PROGRAM, "#!/bin/sh\necho CREDD_HOST = cm.pool.test\n", mode=0o755)
        pool.write("ep1", f"{CONFIG_DIR}/40-credd.conf", LOCAL_CREDD)
        pool.write("ep2", f"{CONFIG_DIR}/50-site.conf", "# Site settings\nUID_DOMAIN = pool.tset\n")
        for host in ("ep1", "ep2"):
            pool.write(host, f"{CONFIG_DIR}/60-policy.conf", WALL_TIME)
            pool.reconfig(host)
        pool.write("ep1", PROGRAM, "#!/bin/sh\necho CREDD_HOST = cm2.pool.test\n", mode=0o755)
        with submitted(pool, STRANDED_JOB):
            hosts = collect(pool.inventory(), options=CollectOptions(key=KEY)).hosts
    return Snapshot(
        tuple(replace(host, sources=tuple(map(without_packaged_comments, host.sources))) for host in hosts)
    )


def without_packaged_comments(source):
    if source.text is None or re.search(r"/[1-9]\d-", source.name):
        return source
    return replace(source, text=re.sub(r"(?m)^#.*$", "", source.text))


def windows_hosts(folder):
    encrypted = "ENCRYPT_EXECUTE_DIRECTORY = True\n"
    drifted = encrypted + "JOB_RENICE_INCREMENT = 19\n"
    configs = {"cm": "", "ap": "", "win01": encrypted, "win02": encrypted, "win03": drifted}
    hosts = {
        name: {"os": "windows", "pool": "windows", "config": text + KEY_FILES, "live": CREDENTIALS}
        for name, text in configs.items()
    }
    return example_snapshot({"hosts": hosts}, folder)


def main():
    with tempfile.TemporaryDirectory() as folder:
        text = gzip.decompress(encode_snapshot(merge([lab_hosts(), windows_hosts(Path(folder))]))).decode()
    in_tree = re.compile(re.escape(folder) + r'/[\w.]+([^"\s\\]*)')
    text = in_tree.sub(lambda path: ("C:/condor" + path[1]).replace("/", "\\\\"), text)
    DESTINATION.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main()
