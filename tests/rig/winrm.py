"""A WinRM server on loopback, with real NTLM and real PowerShell 7. It emulates the protocol, not Windows.

    with WinRmServer(env={"CONDOR_CONFIG": ...}, tls=True) as server:
        WinRmTransport().run(server.target("win01"), script, limits)

It keeps the strictest limits that Windows documents: five shells, 150 KB envelopes, 8191 characters on a
command line, and no unencrypted message over HTTP. Output gets CRLF line ends.
"""

import base64
import contextlib
import datetime
import functools
import hashlib
import ipaddress
import os
import shlex
import socket
import ssl
import struct
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from xml.etree import ElementTree

import spnego
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from spnego.channel_bindings import GssChannelBindings

from condorlint.model.inventory import Target
from tests.rig import tools
from tests.rig.winrm_shells import BUSY, MAX_ENVELOPE, Fault, Shells, action_of, envelope

USER = "EXAMPLE\\audit"
PASSWORD = "winrm-test-Pa55word"

_SOAP = "application/soap+xml;charset=UTF-8"
_SEALED = "application/HTTP-SPNEGO-session-encrypted"
_BOUNDARY = b"--Encrypted Boundary"
_PAYLOAD_HEADER = b"\tContent-Type: application/octet-stream\r\n"
_CLOSING = _BOUNDARY + b"--\r\n"


class WinRmServer:
    """`env` is added to PowerShell's environment. `max_shells=0` makes a host whose quota is used up.

    For tests to read: `open_shells`, `verbs`, `command_lines`, `rejected_logins`, and `wire`, the headers and
    body of each request as it arrived. Set `accepts_login` to False for a host with another password.
    """

    def __init__(self, env=None, tls=False, max_shells=5, max_wait=60):
        self.tls = tls
        self.accepts_login = True
        self.rejected_logins = 0
        self.verbs, self.wire = [], []
        self.closing = threading.Event()
        self.connections = []
        self.channel_bindings = self.tls_context = self.ca_file = None
        self._faults = {}
        self.shells = Shells(tools.pwsh(), dict(env or {}), max_shells, max_wait)

    def __enter__(self):
        os.environ["NTLM_USER_FILE"] = str(Path(_shared_folder().name, "accounts"))
        self._folder = tempfile.TemporaryDirectory(prefix="winrm-")
        folder = Path(self._folder.name)
        self.password_file = folder / "password"
        self.password_file.write_text(PASSWORD + "\n", encoding="utf-8")
        self.shells.env = powershell_environment() | {k: str(v) for k, v in self.shells.env.items()}
        if self.tls:
            self._make_certificate(folder)
        self._http = _Listener(("127.0.0.1", 0), _Handler)
        self._http.rig = self
        self.port = self._http.server_port
        threading.Thread(target=self._http.serve_forever, args=(0.05,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()
        self.drop_connections()
        self.shells.close_all()
        self._folder.cleanup()

    @property
    def open_shells(self):
        return len(self.shells.open)

    @property
    def command_lines(self):
        return self.shells.command_lines

    def inventory_entry(self):
        """The host's settings in a condorlint inventory, ready for JSON or YAML."""
        entry = {"connection": "winrm", "address": "127.0.0.1", "port": self.port, "user": USER}
        entry |= {"password_file": str(self.password_file), "tls": self.tls}
        return entry | ({"ca_file": str(self.ca_file)} if self.tls else {})

    def target(self, name="win01.example.org", **overrides):
        paths = {"password_file": self.password_file, "ca_file": self.ca_file}
        return Target(name, **self.inventory_entry() | paths | {"os": "windows"} | overrides)

    def ansible_variables(self):
        return {
            "ansible_connection": "winrm",
            "ansible_host": "127.0.0.1",
            "ansible_port": self.port,
            "ansible_user": USER,
            "ansible_password": PASSWORD,
            "ansible_winrm_transport": "ntlm",
            "ansible_winrm_scheme": "https" if self.tls else "http",
        } | ({"ansible_winrm_ca_trust_path": str(self.ca_file)} if self.tls else {})

    def fail(self, verb, how):
        """Spoil the next Create, Command, Send, Receive, Signal or Delete, once.

        `how` is drop, silence, drip, truncate, flood, garbage, redirect or busy; or a function, which runs
        after the request has been carried out and before the reply is sent.
        """
        self._faults[verb] = how

    def take_fault(self, verb):
        return self._faults.pop(verb, None)

    def drop_connections(self):
        for connection in list(self.connections):
            with contextlib.suppress(OSError):
                socket.socket.shutdown(connection, socket.SHUT_RDWR)

    def _make_certificate(self, folder):
        key = ec.generate_private_key(ec.SECP256R1())
        name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, folder.name)])
        now, day = datetime.datetime.now(datetime.timezone.utc), datetime.timedelta(days=1)
        addresses = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
        builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
        certificate = builder.add_extension(addresses, critical=False).sign(key, hashes.SHA256())
        pem = serialization.Encoding.PEM
        self.ca_file, key_file = folder / "certificate.pem", folder / "key.pem"
        self.ca_file.write_bytes(certificate.public_bytes(pem))
        key_file.write_bytes(
            key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        )
        self.tls_context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls_context.load_cert_chain(self.ca_file, key_file)
        digest = hashlib.sha256(certificate.public_bytes(serialization.Encoding.DER)).digest()
        self.channel_bindings = GssChannelBindings(application_data=b"tls-server-end-point:" + digest)


@functools.cache
def _shared_folder():
    """pyspnego finds accounts through the environment, so all servers of a process share one."""
    folder = tempfile.TemporaryDirectory(prefix="winrm-shared-")
    Path(folder.name, "accounts").write_text(USER.replace("\\", ":") + f":{PASSWORD}\n", encoding="utf-8")
    for name in ("powershell", "powershell.exe", "PowerShell"):
        launcher = Path(folder.name, name)
        launcher.write_text(f'#!/bin/sh\nexec {shlex.quote(str(tools.pwsh()))} "$@"\n', encoding="utf-8")
        launcher.chmod(0o755)
    return folder


def powershell_environment():
    """A fixed environment with `powershell` on PATH."""
    home = _shared_folder().name
    quiet = {
        "POWERSHELL_TELEMETRY_OPTOUT": "1",
        "POWERSHELL_UPDATECHECK": "Off",
        "DOTNET_EnableDiagnostics": "0",
    }
    return {"HOME": home, "PATH": f"{home}:/usr/bin:/bin", "LANG": "C.UTF-8", **quiet}


class _Listener(ThreadingHTTPServer):
    request_queue_size = 256

    def handle_error(self, request, client_address):
        if not isinstance(sys.exc_info()[1], OSError):
            super().handle_error(request, client_address)


class _Handler(BaseHTTPRequestHandler):
    """One TCP connection, which is what NTLM authenticates."""

    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    ntlm = None

    def setup(self):
        self.rig = self.server.rig
        if self.rig.tls:
            self.request = self.rig.tls_context.wrap_socket(self.request, server_side=True)
        super().setup()
        self.rig.connections.append(self.connection)

    def finish(self):
        self.rig.connections.remove(self.connection)
        super().finish()
        self.connection.close()

    def log_message(self, *_):
        pass

    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.rig.wire.append(bytes(self.headers) + body)
        if not self._logged_in():
            return
        sealed = _SEALED in self.headers.get("Content-Type", "")
        if not body:
            self._reply(200)
        elif not sealed and not self.rig.tls:
            self._challenge()
        elif sealed and (body := self._unseal(body)) is None:
            self._reply(400, headers={"Connection": "close"})
        elif len(body) > MAX_ENVELOPE:
            self._reply(413)
        else:
            self._serve(ElementTree.fromstring(body), sealed)

    def _logged_in(self):
        scheme, _, token = self.headers.get("Authorization", "").partition(" ")
        if scheme == "Negotiate":
            if self.ntlm is None or self.ntlm.complete:
                options, bindings = spnego.NegotiateOptions.use_ntlm, self.rig.channel_bindings
                self.ntlm = spnego.server(protocol="ntlm", options=options, channel_bindings=bindings)
            try:
                answer = self.ntlm.step(base64.b64decode(token))
            except (spnego.exceptions.SpnegoError, ValueError):
                self.ntlm = None
            if self.ntlm and not self.ntlm.complete:
                self._reply(
                    401, headers={"WWW-Authenticate": f"Negotiate {base64.b64encode(answer).decode()}"}
                )
                return False
            if self.ntlm is None or not self.rig.accepts_login:
                self.ntlm = None
                self.rig.rejected_logins += 1
        if self.ntlm is None or not self.ntlm.complete:
            self._challenge()
            return False
        return True

    def _challenge(self):
        self._reply(401, headers={"WWW-Authenticate": "Negotiate", "Connection": "close"})

    def _serve(self, request, sealed):
        action = action_of(request)
        verb = action.rpartition("/")[2]
        self.rig.verbs.append(verb)
        fault = self.rig.take_fault(verb)
        if isinstance(fault, str) and fault != "busy":
            self.close_connection = True
            getattr(self, f"_fault_{fault}")()
            return
        try:
            if fault == "busy":
                raise Fault(BUSY, "The requested resource is in use.")
            status, body = (
                200,
                envelope(request, f"{action}Response", getattr(self.rig.shells, verb.lower())(request)),
            )
        except Fault as error:
            status, body = (
                500,
                envelope(request, "http://schemas.dmtf.org/wbem/wsman/1/wsman/fault", error.xml()),
            )
        if callable(fault):
            fault()
        if sealed:
            kind = f'multipart/encrypted;protocol="{_SEALED}";boundary="Encrypted Boundary"'
            self._reply(status, self._seal(body), {"Content-Type": kind})
        else:
            self._reply(status, body, {"Content-Type": _SOAP})

    def _unseal(self, body):
        payload = body.partition(_PAYLOAD_HEADER)[2].removesuffix(_CLOSING)
        end_of_signature = 4 + struct.unpack("<i", payload[:4])[0]
        try:
            return self.ntlm.unwrap_winrm(payload[4:end_of_signature], payload[end_of_signature:])
        except spnego.exceptions.SpnegoError:
            return None

    def _seal(self, body):
        wrapped = self.ntlm.wrap_winrm(body)
        length = len(body) + wrapped.padding_length
        about = f"\tContent-Type: {_SEALED}\r\n\tOriginalContent: type={_SOAP};Length={length}\r\n".encode()
        payload = _PAYLOAD_HEADER + struct.pack("<i", len(wrapped.header)) + wrapped.header + wrapped.data
        return b"".join(_BOUNDARY + b"\r\n" + part for part in (about, payload)) + _CLOSING

    def _reply(self, status, body=b"", headers=None):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | (headers or {})).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def _fault_drop(self):
        pass

    def _fault_silence(self):
        self.rig.closing.wait()

    def _fault_truncate(self):
        self._reply(200, b"<s:Envelope", {"Content-Type": _SOAP, "Content-Length": 1000})

    def _fault_drip(self):
        self._reply(200, headers={"Content-Type": _SOAP, "Content-Length": 100_000})
        while not self.rig.closing.wait(0.2):
            self.wfile.write(b" ")

    def _fault_flood(self):
        self._reply(200, headers={"Content-Type": _SOAP, "Content-Length": 2**40})
        while not self.rig.closing.is_set():
            self.wfile.write(b" " * 65536)

    def _fault_garbage(self):
        self._reply(200, b"<html>It works!", {"Content-Type": "text/html"})

    def _fault_redirect(self):
        self._reply(307, headers={"Location": "/elsewhere"})
