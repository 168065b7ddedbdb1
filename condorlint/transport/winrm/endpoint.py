"""Where a host's WinRM service is, and how to set pywinrm up safely for it."""

from __future__ import annotations

import ssl
from dataclasses import dataclass, field
from typing import Any

from winrm import transport
from winrm.protocol import Protocol

from condorlint.model.inventory import Target
from condorlint.transport.base import TransportError
from condorlint.transport.winrm.http import HostAdapter

# How long the host may hold one request, and how long we wait for any byte.
OPERATION_SECONDS = 20
SILENCE_SECONDS = 30

_HTTP_PORT, _HTTPS_PORT = 5985, 5986
_EXTRAS = {"kerberos": "HAVE_KERBEROS", "credssp": "HAVE_CREDSSP"}


@dataclass(frozen=True)
class Endpoint:
    target: Target
    password: str | None = field(repr=False)
    context: ssl.SSLContext | None

    def __post_init__(self) -> None:
        auth = self.target.auth
        if auth in _EXTRAS and not getattr(transport, _EXTRAS[auth]):
            raise TransportError(f"auth: {auth} needs an extra package; install condorlint[{auth}]")
        if auth not in ("ntlm", *_EXTRAS) and not self.target.tls:
            raise TransportError(f"auth: {auth} without TLS would send the password in clear")
        if auth != "kerberos" and not self.target.user:
            raise TransportError(f"auth: {auth} needs a user")
        if auth != "kerberos" and not self.password:
            raise TransportError(f"auth: {auth} needs a password; set password_env or password_file")

    @property
    def port(self) -> int:
        return self.target.port or (_HTTPS_PORT if self.target.tls else _HTTP_PORT)

    @property
    def port_advice(self) -> str:
        """What to add to the reason when the port refuses the connection or gives no answer."""
        if self.port != _HTTPS_PORT:
            return ""
        if not self.target.tls:
            return f"; that is the port for HTTPS, and `tls: false` uses {_HTTP_PORT}"
        return (
            f"; Enable-PSRemoting opens only port {_HTTP_PORT}, so set `tls: false` in the inventory"
            " (messages are still encrypted) or add an HTTPS listener"
        )

    @property
    def url(self) -> str:
        host = self.target.address or self.target.name
        if ":" in host:
            host = f"[{host.replace('%', '%25')}]"
        return f"{'https' if self.target.tls else 'http'}://{host}:{self.port}/wsman"

    def connect(self, adapter: HostAdapter) -> Any:
        """Return a new pywinrm Protocol on this adapter, which must not be used again after an error."""
        protocol = Protocol(
            self.url,
            transport=self.target.auth,  # type: ignore[arg-type]
            username=self.target.user,
            password=self.password,
            server_cert_validation="validate" if self.target.verify_tls else "ignore",
            ca_trust_path=None,  # type: ignore[arg-type]
            operation_timeout_sec=OPERATION_SECONDS,
            read_timeout_sec=SILENCE_SECONDS,
            proxy=None,
            # Encryption is set up below: pywinrm would log in before our adapter is in place.
            message_encryption="never",
        )
        session = protocol.transport.build_session()
        session.trust_env = False
        session.proxies = {}
        session.max_redirects = 0
        session.mount("http://", adapter)
        session.mount("https://", adapter)
        if not self.target.tls:
            if not getattr(session.auth, "winrm_encryption_available", True):
                raise TransportError("this Kerberos library cannot encrypt messages; use TLS")
            protocol.transport.setup_encryption(session)
            adapter.may_reconnect = False
        return protocol
