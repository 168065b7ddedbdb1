"""The HTTP layer under pywinrm, with chosen certificates and replies of bounded size."""

from __future__ import annotations

import contextlib
import re
import socket
import ssl
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

from requests import PreparedRequest, Response
from requests.adapters import HTTPAdapter
from urllib3 import HTTPConnectionPool, HTTPSConnectionPool
from urllib3.connection import HTTPConnection, HTTPSConnection

from condorlint.files.text import decode_text
from condorlint.model.errors import InputError
from condorlint.transport.base import TransportError

# Replies are asked to fit in 150 KB.
MAX_REPLY_BYTES = 4 * 1024 * 1024

_PEM = re.compile(r"-----BEGIN CERTIFICATE-----[A-Za-z0-9+/=\s]+-----END CERTIFICATE-----")
_DER_START = b"\x30\x82"


def tls_context(verify: bool, ca_file: Path | None) -> ssl.SSLContext:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    # A host's own certificate, or an intermediate one, may be the thing that is trusted.
    context.verify_flags |= ssl.VERIFY_X509_PARTIAL_CHAIN
    if not verify:
        context.check_hostname = False
        context.verify_mode = ssl.CERT_NONE
    elif ca_file is None:
        context.load_default_certs()
    else:
        _trust(context, ca_file)
    return context


def _trust(context: ssl.SSLContext, path: Path) -> None:
    try:
        if path.is_dir():
            context.load_verify_locations(capath=path)
        elif (data := path.read_bytes()).startswith(_DER_START):
            context.load_verify_locations(cadata=data)
        else:
            context.load_verify_locations(cadata="\n".join(_PEM.findall(decode_text(data, str(path)))))
    except (ssl.SSLError, ValueError, InputError):
        raise TransportError(f"ca_file {path}: holds no certificate in PEM or DER form") from None
    except OSError as error:
        raise TransportError(f"ca_file {path}: cannot be read: {error.strerror}") from None


class _Reporting(HTTPConnection):
    def __init__(self, *args: Any, connected: Callable[[socket.socket], None], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._report = connected

    def connect(self) -> None:
        super().connect()
        self._report(self.sock)


class _ReportingTls(_Reporting, HTTPSConnection):
    pass


class _Pool(HTTPConnectionPool):
    ConnectionCls = _Reporting


class _TlsPool(HTTPSConnectionPool):
    ConnectionCls = _ReportingTls


class HostAdapter(HTTPAdapter):
    """The connection to one host, which another thread can cut when the deadline passes."""

    def __init__(self, context: ssl.SSLContext | None, before_login: Callable[[], None]) -> None:
        self._context = context
        self._before_login = before_login
        self._socket: socket.socket | None = None
        self._is_cut = False
        self.login_began = False
        # Message encryption belongs to one TCP connection; on a new one the host could not read us.
        self.may_reconnect = True
        super().__init__()

    def cut(self) -> None:
        self._is_cut = True
        if self._socket is not None:
            with contextlib.suppress(OSError):
                # SSLSocket's own shutdown drops the TLS state under the thread that is using it.
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)

    def _connected(self, connection: socket.socket) -> None:
        self._socket = connection
        if self._is_cut or not self.may_reconnect:
            raise ConnectionResetError("the connection was closed")

    def init_poolmanager(self, *args: Any, **kwargs: Any) -> None:
        super().init_poolmanager(*args, ssl_context=self._context, **kwargs)
        self.poolmanager.pool_classes_by_scheme = {
            "http": partial(_Pool, connected=self._connected),
            "https": partial(_TlsPool, connected=self._connected),
        }

    def cert_verify(self, *args: Any, **kwargs: Any) -> None:
        """Leave trust to the TLS context, to which requests would add its own bundle."""

    def send(self, request: PreparedRequest, *args: Any, **kwargs: Any) -> Response:
        if "Authorization" in request.headers and not self.login_began:
            self._before_login()
            self.login_began = True
        response = super().send(request, *args, **kwargs)
        response.iter_content = partial(_bounded, response.iter_content)  # type: ignore[method-assign]
        return response


def _bounded(read: Callable[..., Iterator[bytes]], *args: Any) -> Iterator[bytes]:
    size = 0
    for chunk in read(*args):
        size += len(chunk)
        if size > MAX_REPLY_BYTES:
            raise TransportError(f"one WinRM reply was larger than the limit of {MAX_REPLY_BYTES:,} bytes")
        yield chunk
