"""A check that is interrupted while a config program hangs on each host."""

import json
import signal
import subprocess
import sys
import time
from pathlib import Path


def hanging_config(folder):
    """Config text. Each run of its program leaves a file named after its process id in `folder`/started."""
    (folder / "started").mkdir()
    program = folder / "hang"
    program.write_text(f"#!/bin/sh\n: >{folder}/started/$$\nexec sleep 600\n")
    program.chmod(0o755)
    return f"include command : {program}\n"


def interrupted_check(folder, hosts, number=signal.SIGINT):
    """The finished process, the seconds that it took to stop, and the ids of the hanging programs."""
    (folder / "inventory.yml").write_text(json.dumps({"hosts": hosts}))
    command = [sys.executable, "-m", "condorlint", "check", folder / "inventory.yml"]
    # A background job inherits an ignored SIGINT.
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while len(started := list((folder / "started").iterdir())) < len(hosts):
            assert process.poll() is None, process.communicate()
            time.sleep(0.05)
        sent = time.perf_counter()
        process.send_signal(number)
        stdout, stderr = process.communicate()
        seconds = time.perf_counter() - sent
    return (
        subprocess.CompletedProcess(command, process.returncode, stdout, stderr),
        seconds,
        [p.name for p in started],
    )


def is_alive(pid):
    try:
        return ") Z " not in Path(f"/proc/{pid}/stat").read_text()
    except OSError:
        return False
