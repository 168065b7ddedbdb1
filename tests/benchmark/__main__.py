import compileall
import os
import sys
import tempfile
from pathlib import Path

import condorlint
from tests.benchmark import (
    collection,
    config_folder,
    daemon_load,
    host_load,
    interrupt,
    job_shapes,
    memory,
    repository,
    rules,
    waivers,
)

PARTS = {
    "collection": collection,
    "config_folder": config_folder,
    "job_shapes": job_shapes,
    "memory": memory,
    "repository": repository,
    "rules": rules,
    "waivers": waivers,
    "daemon_load": daemon_load,
    "interrupt": interrupt,
}
if host_load.BEFORE in os.environ:
    PARTS["host_load"] = host_load


def main(names):
    if not set(names) <= set(PARTS):
        return f"the parts are: {', '.join(PARTS)}; host_load needs {host_load.BEFORE}"
    # An installed package has its bytecode, as Ansible does here.
    compileall.compile_dir(condorlint.__path__[0], quiet=1)
    missed = 0
    for name in names or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            for row in PARTS[name].measure(Path(folder)):
                verdict = "ok" if row.holds else "MISSED"
                print(
                    f"{row.what:42}{row.measured:24}{row.value:6.2f}  at most {row.target:<5} {verdict}",
                    flush=True,
                )
                missed += not row.holds
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
