"""Say in an administrator's words why a script failed over WinRM."""

from __future__ import annotations

import http.client
import socket
import ssl
from collections.abc import Iterator

import requests
from urllib3.exceptions import ProtocolError
from winrm.exceptions import (
    InvalidCredentialsError,
    WinRMOperationTimeoutError,
    WinRMTransportError,
    WSManFaultError,
)

from condorlint.transport.attempts import is_shortage
from condorlint.transport.base import ControllerBusy, TransportError
from condorlint.transport.winrm.endpoint import SILENCE_SECONDS, Endpoint

_ACCESS_DENIED = "access denied: the account may not open a remote shell (see `winrm configSDDL default`)"
_FAULTS = {
    2150859173: "the account's WinRM shell quota is used up (MaxShellsPerUser)",
    2150859174: "the account's WinRM operation quota is used up (MaxConcurrentOperationsPerUser)",
    5: _ACCESS_DENIED,
    2147942405: _ACCESS_DENIED,
}


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    """Yield the error and those that requests and urllib3 wrapped in it."""
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def failure_of(error: Exception, endpoint: Endpoint, login_began: bool) -> TransportError:
    if isinstance(error, TransportError):
        return error
    if not login_began and any(isinstance(cause, OSError) and is_shortage(cause) for cause in _causes(error)):
        return ControllerBusy("the controller has too many open files; lower --jobs or raise ulimit")
    return TransportError(_reason(error, endpoint, login_began))


def _reason(error: BaseException, endpoint: Endpoint, login_began: bool) -> str:
    target = endpoint.target
    if isinstance(error, InvalidCredentialsError):
        if not login_began:
            return f"the WinRM service does not offer {target.auth} authentication"
        secret = "Kerberos ticket" if target.auth == "kerberos" else "password"
        return f"login rejected: wrong user or {secret} for {target.user}, or no right to use WinRM"
    if isinstance(error, WSManFaultError):
        known = _FAULTS.get(error.wsman_fault_code or 0) or _FAULTS.get(error.wmierror_code or 0)
        return known or f"WinRM fault {error.wsman_fault_code}: {_one_line(error.reason)}"
    if isinstance(error, WinRMOperationTimeoutError):
        return "the WinRM service timed out on a request"
    if isinstance(error, WinRMTransportError):
        return f"port {endpoint.port} answered with HTTP status {error.code}, not with a WinRM reply"
    if isinstance(error, requests.TooManyRedirects):
        return f"port {endpoint.port} answered with a redirect, not with a WinRM reply"
    if isinstance(error, requests.RequestException | OSError):
        return _network_reason(list(_causes(error)), endpoint, login_began)
    if type(error).__module__.startswith(("winrm.vendor", "requests_credssp", "spnego")):
        return f"{target.auth} authentication failed: {_one_line(error)}"
    return f"the reply on port {endpoint.port} is not valid WinRM ({type(error).__name__})"


def _network_reason(chain: list[BaseException], endpoint: Endpoint, login_began: bool) -> str:
    port = endpoint.port
    for cause in chain:
        if isinstance(cause, ssl.SSLCertVerificationError):
            why = cause.verify_message.rstrip(".")
            return f"the TLS certificate is not trusted: {why}; check ca_file and address"
        if isinstance(cause, socket.gaierror):
            return f"the name cannot be resolved: {cause.strerror}"
        if isinstance(cause, ConnectionRefusedError):
            return f"connection refused on port {port}{endpoint.port_advice}"
        if isinstance(cause, TimeoutError):
            advice = "" if login_began else endpoint.port_advice
            return f"no answer on port {port} for {SILENCE_SECONDS} s{advice}"
        if isinstance(cause, ConnectionError | ssl.SSLEOFError | http.client.IncompleteRead):
            return "the host dropped the WinRM connection"
        if isinstance(cause, ssl.SSLError):
            return f"TLS failed on port {port} ({cause.reason}); a plain HTTP listener needs tls: false"
    if any(isinstance(cause, ProtocolError) for cause in chain):
        return f"port {port} does not speak HTTP"
    return f"WinRM on port {port} failed: {_one_line(getattr(chain[-1], 'strerror', None) or chain[-1])}"


def _one_line(text: object) -> str:
    return "".join(filter(str.isprintable, " ".join(str(text).split())))[:300]
