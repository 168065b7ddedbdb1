"""SSH, through paramiko where it can serve and through the system's ssh elsewhere."""

from __future__ import annotations

import shutil
import threading
from typing import TYPE_CHECKING

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt, Transport
from condorlint.transport.base import Limits, Output, ScriptFor, TransportError
from condorlint.transport.conversation import NoShell, Start, is_windows, run_posix, run_powershell
from condorlint.transport.passwords import login_password
from condorlint.transport.ssh.config import SshConfig, check_names
from condorlint.transport.ssh.openssh import OpenSsh
from condorlint.transport.ssh.reasons import BeyondParamiko

if TYPE_CHECKING:
    from condorlint.transport.ssh.client import ParamikoClient


class SshTransport(Transport):
    def __init__(self) -> None:
        super().__init__()
        self._program = shutil.which("ssh")
        self._config = SshConfig(self._program)
        self._client: ParamikoClient | None = None
        self._lock = threading.Lock()

    def _run(self, target: Target, script: ScriptFor, attempt: Attempt) -> Output:
        check_names(target)
        password = login_password(target)
        if target.ssh_backend != "openssh":
            can_fall_back = target.ssh_backend == "auto" and self._program is not None
            try:
                return self._with_paramiko(target, password, script, attempt, can_fall_back)
            except BeyondParamiko:
                if not can_fall_back:
                    raise
        if self._program is None:
            raise TransportError("ssh is not on the controller's PATH; install OpenSSH's client")
        openssh = OpenSsh(self._program, self._config, target, password, attempt)
        return _converse(openssh.start, "", target, script, attempt)

    def _with_paramiko(
        self, target: Target, password: str | None, script: ScriptFor, attempt: Attempt, can_fall_back: bool
    ) -> Output:
        if target.ssh_args:
            raise BeyondParamiko("ssh_args needs the system's ssh; set ssh_backend to openssh")
        settings = self._config.settings(target, attempt)
        if keywords := settings.unsupported if can_fall_back else settings.essential:
            raise BeyondParamiko(
                f"{keywords[0]} in ssh_config needs the system's ssh; set ssh_backend to openssh"
            )
        with self._lock:
            if self._client is None:
                from condorlint.transport.ssh.client import ParamikoClient

                self._client = ParamikoClient()
        with self._client.connect(target, settings, password, attempt, can_fall_back) as connection:
            # paramiko blocks for good on a write to a host that has stopped reading.
            return connection.within_deadline(
                lambda: _converse(connection.start, connection.banner, target, script, attempt)
            )


def _converse(start: Start, banner: str, target: Target, script: ScriptFor, attempt: Attempt) -> Output:
    if target.os == "windows" or (target.os is None and "OpenSSH_for_Windows" in banner):
        return run_powershell(start, script, attempt)
    try:
        return run_posix(start, target, script, attempt)
    except NoShell:
        if target.os is None and is_windows(start, attempt):
            return run_powershell(start, script, attempt)
        raise
