"""Run the script on the controller itself."""

from __future__ import annotations

import os
import shlex

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt, Transport
from condorlint.transport.base import Output, ScriptFor, TransportError
from condorlint.transport.conversation import run_posix, run_powershell
from condorlint.transport.process import Process


class LocalTransport(Transport):
    def _run(self, target: Target, script: ScriptFor, attempt: Attempt) -> Output:
        def start(command_line: str) -> Process:
            argv = shlex.split(command_line)
            try:
                return Process(argv, attempt)
            except FileNotFoundError:
                raise TransportError(f"{argv[0]} is not on the controller's PATH") from None

        if target.os == "windows" or os.name == "nt":
            return run_powershell(start, script, attempt)
        return run_posix(start, target, script, attempt)
