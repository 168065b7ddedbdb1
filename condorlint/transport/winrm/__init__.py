"""Run a PowerShell script on a Windows host through WinRM."""

from __future__ import annotations

import ssl
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt, Attempts
from condorlint.transport.base import Dialect, Limits, Output, ScriptFor
from condorlint.transport.passwords import login_password
from condorlint.transport.powershell import encode_script
from condorlint.transport.winrm.logins import Account

if TYPE_CHECKING:
    from condorlint.transport.winrm.shell import RemoteShell


class WinRmTransport:
    def __init__(self) -> None:
        self._attempts = Attempts()
        self._lock = threading.Lock()
        self._accounts: dict[tuple[str, str], Account] = {}
        self._contexts: dict[tuple[bool, Path | None], ssl.SSLContext] = {}

    def run(self, target: Target, script: ScriptFor, limits: Limits) -> Output:
        with self._attempts.begin(limits) as attempt:
            return self._prepare(target, script, attempt).run()

    def abort(self) -> None:
        self._attempts.abort()

    def _prepare(self, target: Target, script: ScriptFor, attempt: Attempt) -> RemoteShell:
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
        return RemoteShell(endpoint, account, encode_script(script(Dialect.POWERSHELL)), attempt)
