"""The command in a fork of a process that has loaded condorlint, since loading is most of a short run."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from condorlint import cli

_SERVER = multiprocessing.get_context("forkserver")
_SERVER.set_forkserver_preload([__name__, "tests.rig.preloaded"])


def run_forked(arguments, *, env, cwd, input, timeout):
    """The result as subprocess.run gives it, with bytes for input and output."""
    with tempfile.TemporaryDirectory() as folder:
        streams = [Path(folder, name) for name in ("stdin", "stdout", "stderr")]
        for stream, content in zip(streams, (input, b"", b""), strict=True):
            stream.write_bytes(content)
        process = _SERVER.Process(target=_run, args=(arguments, env, cwd or Path.cwd(), streams))
        process.start()
        try:
            process.join(timeout)
            if process.exitcode is None:
                raise subprocess.TimeoutExpired(arguments, timeout)
        finally:
            process.kill()
        outputs = (stream.read_bytes() for stream in streams[1:])
        return subprocess.CompletedProcess(arguments, process.exitcode, *outputs)


def _run(arguments, env, cwd, streams):
    for number, path in enumerate(streams):
        with path.open("r+b") as file:
            os.dup2(file.fileno(), number)
    sys.stdin = os.fdopen(0, encoding="utf-8")
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.exit(cli.main(arguments))
