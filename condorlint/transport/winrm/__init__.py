"""Run a PowerShell script on a Windows host through WinRM."""

from __future__ import annotations

import ssl
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from condorlint.model.inventory import Target
from condorlint.transport.base import Deadline, Dialect, Limits, Output, ScriptFor, TransportError
from condorlint.transport.passwords import login_password
from condorlint.transport.powershell import encode_script
from condorlint.transport.winrm.logins import Account

if TYPE_CHECKING:
    from condorlint.transport.winrm.shell import RemoteShell

# How long a stopped script may take to delete its shell.
_CLEANUP_SECONDS = 3.0
_ABORT_SECONDS = 1.5
_POLL_SECONDS = 0.1
_ABORTED = "interrupted"


class WinRmTransport:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._accounts: dict[tuple[str, str], Account] = {}
        self._contexts: dict[tuple[bool, Path | None], ssl.SSLContext] = {}
        self._shells: set[RemoteShell] = set()
        self._abort_deadline: Deadline | None = None

    def run(self, target: Target, script: ScriptFor, limits: Limits) -> Output:
        deadline = Deadline(limits.seconds)
        shell = self._prepare(target, script, limits)
        with self._lock:
            if self._abort_deadline:
                raise TransportError(_ABORTED)
            self._shells.add(shell)
        try:
            # Name look-ups and connects cannot be interrupted, so the waiting is done apart from the talking.
            threading.Thread(target=shell.converse, name=f"winrm {target.name}", daemon=True).start()
            while not (deadline.passed or self._abort_deadline or shell.finished.wait(_POLL_SECONDS)):
                pass
        finally:
            if not shell.finished.is_set():
                self._end(shell, f"timed out after {limits.seconds:g} s: {shell.progress}")
            with self._lock:
                self._shells.discard(shell)
        if shell.output is None:
            raise TransportError(shell.failure)
        return shell.output

    def abort(self) -> None:
        """Stop every script, and wait a moment for the shells to be deleted."""
        with self._lock:
            deadline = self._abort_deadline = self._abort_deadline or Deadline(_ABORT_SECONDS)
            shells = list(self._shells)
        for shell in shells:
            shell.stop(_ABORTED)
        for shell in shells:
            if shell.may_exist:
                shell.finished.wait(deadline.remaining)

    def _end(self, shell: RemoteShell, timed_out: str) -> None:
        aborted = self._abort_deadline
        shell.stop(_ABORTED if aborted else timed_out)
        if shell.may_exist:
            shell.finished.wait(aborted.remaining if aborted else _CLEANUP_SECONDS)
        if not shell.finished.is_set():
            # A slow clean-up may still succeed in the background, but not hold its thread for ever.
            timer = threading.Timer(10 * _CLEANUP_SECONDS, shell.hang_up)
            timer.daemon = True
            timer.start()

    def _prepare(self, target: Target, script: ScriptFor, limits: Limits) -> RemoteShell:
        # pywinrm and requests are slow to import, and most runs need neither.
        from condorlint.transport.winrm.endpoint import Endpoint
        from condorlint.transport.winrm.http import tls_context
        from condorlint.transport.winrm.shell import RemoteShell

        password = None if target.auth == "kerberos" else login_password(target)
        trust = (target.verify_tls, target.ca_file)
        account = None
        with self._lock:
            if target.tls and trust not in self._contexts:
                self._contexts[trust] = tls_context(*trust)
            if target.user and password:
                account = self._accounts.setdefault((target.user.lower(), password), Account(target.user))
        endpoint = Endpoint(target, password, self._contexts[trust] if target.tls else None)
        return RemoteShell(endpoint, account, encode_script(script(Dialect.POWERSHELL)), limits)
