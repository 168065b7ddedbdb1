"""Run a PowerShell script on a Windows host through WinRM."""

from __future__ import annotations

import ssl
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt, Transport
from condorlint.transport.base import Dialect, Limits, Output, ScriptFor
from condorlint.transport.passwords import login_password
from condorlint.transport.powershell import encode_script
from condorlint.transport.winrm.logins import Account


class WinRmTransport(Transport):
    def __init__(self) -> None:
        super().__init__()
        self._lock = threading.Lock()
        self._accounts: dict[tuple[str, str], Account] = {}
        self._contexts: dict[tuple[bool, Path | None], ssl.SSLContext] = {}

    def _run(self, target: Target, script: ScriptFor, attempt: Attempt) -> Output:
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
        return RemoteShell(endpoint, account, attempt).run(script(Dialect.POWERSHELL))
