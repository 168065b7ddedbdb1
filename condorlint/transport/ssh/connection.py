"""One paramiko connection, under one deadline."""

from __future__ import annotations

import errno
import logging
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import paramiko
from paramiko.ssh_exception import IncompatiblePeer

from condorlint.transport.attempts import (
    NO_THREAD,
    TICK,
    Attempt,
    in_thread,
    raise_if_shortage,
    require_descriptor,
)
from condorlint.transport.base import ControllerBusy, TransportError
from condorlint.transport.conversation import last_words
from condorlint.transport.ssh import reasons
from condorlint.transport.ssh.algorithms import Algorithms, key_type_of
from condorlint.transport.ssh.reasons import BeyondParamiko

T = TypeVar("T")

_CHUNK = 1 << 20
_MAX_GREETING = 65536
_SEND_TICK = 0.01
_IDLE_WAKE_SECONDS = 5
_RSA_SIGNATURES = frozenset({"rsa-sha2-512", "rsa-sha2-256", "ssh-rsa"})
_SAID_OF_A_CLOSED_CONNECTION = ("No existing session", "Negotiation failed.")
_CONNECT_FAILURES = {
    errno.ECONNREFUSED: reasons.REFUSED,
    errno.EHOSTUNREACH: reasons.UNREACHABLE,
    errno.ENETUNREACH: reasons.UNREACHABLE,
}

# paramiko logs a traceback for every broken host. The reason in the report says what matters.
_LOG = logging.getLogger("condorlint.paramiko")
_LOG.setLevel(logging.CRITICAL + 1)


class _Socket(socket.socket):
    """A socket that keeps, up to a limit, what a server says before its SSH banner."""

    greeting = b""
    has_banner = False

    def recv(self, size: int, flags: int = 0, /) -> bytes:
        data = super().recv(size, flags)
        if not self.has_banner:
            self.greeting += data
            self.has_banner = self.greeting.startswith(b"SSH-") or b"\nSSH-" in self.greeting
            if len(self.greeting) > _MAX_GREETING:
                raise EOFError
        return data


class Connection:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._socket: _Socket | None = None
        self._transport: paramiko.Transport | None = None
        self._closed = False
        self.banner = ""

    def within_deadline(self, step: Callable[[], T]) -> T:
        """Run the step in a thread, because name look-up, the agent and paramiko can wait for ever."""
        logged_in = self._transport is not None
        outcome = in_thread(step)
        # A step that outlives the deadline may open what `close` has not seen.
        outcome.add_done_callback(lambda _: self.close() if self._closed else None)
        while not self._attempt.wait_for(outcome):
            self._check()
        try:
            return outcome.result()
        except TransportError:
            self._check()
            raise
        except Exception as error:  # A broken server can make paramiko fail in any way.
            self._check()
            if logged_in:
                raise
            raise self._explain(error) from None

    def open(
        self, address: str, port: int, known_types: set[str], algorithms: Algorithms
    ) -> paramiko.Transport:
        sock = self._connect(address, port)
        self._attempt.waiting_for = reasons.NO_LOGIN
        forbidden = _RSA_SIGNATURES.difference(
            algorithms.allowed("pubkeyacceptedalgorithms", _RSA_SIGNATURES)
        )
        transport = self._transport = paramiko.Transport(sock, disabled_algorithms={"pubkeys": [*forbidden]})
        # paramiko would wake ten times a second to see whether it was closed, which `close` tells it anyway.
        sock.settimeout(_IDLE_WAKE_SECONDS)
        transport.set_log_channel(_LOG.name)
        patience = self._attempt.limits.seconds + 1
        transport.banner_timeout = transport.handshake_timeout = transport.auth_timeout = patience
        transport.clear_to_send_timeout = patience
        options = transport.get_security_options()
        options.kex = algorithms.allowed("kexalgorithms", options.kex)
        options.digests = algorithms.allowed("macs", options.digests)
        signatures = algorithms.allowed("hostkeyalgorithms", options.key_types)
        options.key_types = sorted(signatures, key=lambda each: key_type_of(each) not in known_types)
        ciphers = algorithms.allowed("ciphers", options.ciphers)
        # With GCM, paramiko need not compare each packet's MAC in Python.
        options.ciphers = sorted(ciphers, key=lambda cipher: "gcm" not in cipher)
        transport.start_client()
        self.banner = transport.remote_version
        return transport

    def start(self, command_line: str) -> _Channel:
        assert self._transport is not None
        self._attempt.waiting_for = reasons.NO_SHELL
        channel = None
        try:
            channel = self._transport.open_session()
            channel.exec_command(command_line)
        except paramiko.ChannelException:
            raise TransportError(reasons.NO_SESSION) from None
        except (paramiko.SSHException, EOFError, OSError):
            # A command that ends at once can close the channel before the reply is seen.
            if channel is None or not channel.eof_received:
                raise TransportError(reasons.CLOSED_EARLY) from None
        return _Channel(channel)

    def close(self) -> None:
        self._closed = True
        if self._socket:
            # This wakes paramiko's thread, so that closing does not wait for it.
            with suppress(OSError):
                self._socket.shutdown(socket.SHUT_RDWR)
        if self._transport:
            self._transport.close()
            # After a failed handshake, paramiko leaves its timer thread running.
            self._transport.packetizer.complete_handshake()
        if self._socket:
            self._socket.close()

    def _check(self) -> None:
        if (
            self._transport
            and self._socket
            and not self._socket.has_banner
            and not self._attempt.seconds_left
        ):
            self._attempt.waiting_for = reasons.NO_BANNER
        self._attempt.check()

    def _connect(self, address: str, port: int) -> _Socket:
        self._attempt.waiting_for = reasons.NO_NAME_SERVICE
        try:
            candidates = socket.getaddrinfo(address, port, type=socket.SOCK_STREAM)
        except (socket.gaierror, UnicodeError):
            require_descriptor()
            raise TransportError(reasons.NO_SUCH_NAME) from None
        self._attempt.waiting_for = reasons.NO_CONNECTION
        reason = reasons.NO_CONNECTION
        for tried, (family, kind, protocol, _, endpoint) in enumerate(candidates):
            self._attempt.check()
            try:
                sock = self._socket = _Socket(family, kind, protocol)
                # A dead first address must leave time for the others.
                sock.settimeout(self._attempt.seconds_left / (len(candidates) - tried) + _SEND_TICK)
                sock.connect(endpoint)
                sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                return sock
            except OSError as error:
                raise_if_shortage(error)
                if self._socket:
                    self._socket.close()
                if not isinstance(error, TimeoutError):
                    reason = _CONNECT_FAILURES.get(error.errno or 0, f"cannot connect: {error.strerror}")
        raise TransportError(reason)

    def _explain(self, error: Exception) -> TransportError:
        raise_if_shortage(error)
        if isinstance(error, RuntimeError) and "new thread" in str(error):
            return ControllerBusy(NO_THREAD)
        if isinstance(error, IncompatiblePeer):
            return BeyondParamiko(reasons.NO_COMMON_ALGORITHM)
        if self._socket and not self._socket.has_banner:
            greeting = self._socket.greeting
            is_other = greeting and not greeting.startswith((b"Exceeded MaxStartups", b"Not allowed"))
            return TransportError(reasons.NOT_SSH if is_other else reasons.CLOSED_BEFORE_LOGIN)
        if isinstance(error, EOFError | OSError) or str(error) in _SAID_OF_A_CLOSED_CONNECTION:
            return TransportError(reasons.CLOSED_BEFORE_LOGIN)
        failure = TransportError if self.banner else BeyondParamiko
        return failure(f"the SSH handshake failed: {last_words(str(error).encode('utf-8', 'replace'))}")


class _Channel:
    """A command's channel that sends and reads in one loop, since its streams could otherwise deadlock."""

    def __init__(self, channel: paramiko.Channel) -> None:
        self._channel = channel
        self._pending = b""
        self._ends_input = False
        self._arrival = threading.Event()
        channel.in_buffer.set_event(self._arrival)
        channel.in_stderr_buffer.set_event(self._arrival)

    def send(self, data: bytes) -> None:
        self._pending += data

    def end_input(self) -> None:
        self._ends_input = True

    def read(self) -> tuple[bytes, bytes] | None:
        channel = self._channel
        self._flush()
        self._arrival.clear()
        # Read before the buffers, since all data comes before the end.
        ended = channel.eof_received or channel.closed
        try:
            stdout = channel.recv(_CHUNK) if channel.recv_ready() else b""
            stderr = channel.recv_stderr(_CHUNK) if channel.recv_stderr_ready() else b""
        except (OSError, EOFError, paramiko.SSHException):
            raise TransportError(reasons.CLOSED_EARLY) from None
        if stdout or stderr:
            return stdout, stderr
        if not ended:
            # Closing the connection, at the deadline or an abort, ends this wait too.
            self._arrival.wait(_SEND_TICK if self._pending else _IDLE_WAKE_SECONDS)
        elif channel.status_event.wait(TICK):
            return None
        return b"", b""

    def status(self, stderr: bytes) -> int | None:
        if self._channel.exit_status < 0:
            raise TransportError(reasons.CLOSED_EARLY)
        return self._channel.exit_status

    def close(self) -> None:
        """Do nothing, since ending the connection closes the channel without a write that could block."""

    def _flush(self) -> None:
        try:
            while self._pending and self._channel.send_ready():
                sent = self._channel.send(self._pending)
                self._pending = self._pending[sent:] if sent else b""
            if self._ends_input and not self._pending:
                self._ends_input = False
                self._channel.shutdown_write()
        except (OSError, EOFError, paramiko.SSHException):
            # The command has gone. Its output and status say why.
            self._pending = b""
