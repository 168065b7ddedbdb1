"""Run a PowerShell script on a Windows host through WinRM."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from condorlint.model.inventory import Target
from condorlint.transport.base import Deadline, Dialect, Limits, Output, ScriptFor, TransportError
from condorlint.transport.passwords import login_password
from condorlint.transport.powershell import encode_script
from condorlint.transport.winrm.logins import Account

if TYPE_CHECKING:
    import ssl

    from condorlint.transport.winrm.call import Call

# How long a call that has been stopped may take to delete its shell.
_CLEANUP_SECONDS = 3.0
_ABORT_SECONDS = 1.5
_POLL_SECONDS = 0.1
_ABORTED = "interrupted"


class WinRmTransport:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._accounts: dict[tuple[str, str], Account] = {}
        self._contexts: dict[tuple[bool, Path | None], ssl.SSLContext] = {}
        self._calls: set[Call] = set()
        self._abort_deadline: Deadline | None = None

    def run(self, target: Target, script: ScriptFor, limits: Limits) -> Output:
        deadline = Deadline(limits.seconds)
        call = self._prepare(target, script, limits)
        with self._lock:
            if self._abort_deadline:
                raise TransportError(_ABORTED)
            self._calls.add(call)
        try:
            # Name look-ups and connects cannot be interrupted, so the waiting is done apart from the talking.
            threading.Thread(target=call.converse, name=f"winrm {target.name}", daemon=True).start()
            while not (deadline.passed or self._abort_deadline or call.finished.wait(_POLL_SECONDS)):
                pass
        finally:
            if not call.finished.is_set():
                self._end(call, f"timed out after {limits.seconds:g} s: {call.progress}")
            with self._lock:
                self._calls.discard(call)
        if call.output is None:
            raise TransportError(call.failure)
        return call.output

    def abort(self) -> None:
        """Returns when the shells are deleted, or after a moment, so that the caller may then exit."""
        with self._lock:
            deadline = self._abort_deadline = self._abort_deadline or Deadline(_ABORT_SECONDS)
            calls = list(self._calls)
        for call in calls:
            call.stop(_ABORTED)
        for call in calls:
            if call.may_have_shell:
                call.finished.wait(deadline.remaining)

    def _end(self, call: Call, timed_out: str) -> None:
        aborted = self._abort_deadline
        call.stop(_ABORTED if aborted else timed_out)
        if call.may_have_shell:
            call.finished.wait(aborted.remaining if aborted else _CLEANUP_SECONDS)
        if not call.finished.is_set():
            # A slow clean-up may still succeed in the background, but not hold its thread for ever.
            timer = threading.Timer(10 * _CLEANUP_SECONDS, call.hang_up)
            timer.daemon = True
            timer.start()

    def _prepare(self, target: Target, script: ScriptFor, limits: Limits) -> Call:
        # pywinrm and requests are slow to import, and most runs need neither.
        from condorlint.transport.winrm.call import Call
        from condorlint.transport.winrm.endpoint import Endpoint
        from condorlint.transport.winrm.http import tls_context

        password = None if target.auth == "kerberos" else login_password(target)
        trust = (target.verify_tls, target.ca_file)
        account = None
        with self._lock:
            if target.tls and trust not in self._contexts:
                self._contexts[trust] = tls_context(*trust)
            if target.user and password:
                account = self._accounts.setdefault((target.user.lower(), password), Account(target.user))
        endpoint = Endpoint(target, password, self._contexts[trust] if target.tls else None)
        return Call(endpoint, account, encode_script(script(Dialect.POWERSHELL)), limits)
