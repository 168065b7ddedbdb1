"""Run one script in one remote shell, and delete the shell whatever happens."""

from __future__ import annotations

import contextlib
import threading
import time
from concurrent.futures import Future, wait
from typing import Any

from winrm.exceptions import InvalidCredentialsError, WinRMOperationTimeoutError, WSManFaultError

from condorlint.transport.attempts import Attempt, in_thread
from condorlint.transport.base import Output, TransportError
from condorlint.transport.conversation import run_powershell
from condorlint.transport.winrm.endpoint import Endpoint
from condorlint.transport.winrm.http import HostAdapter
from condorlint.transport.winrm.logins import Account
from condorlint.transport.winrm.reasons import failure_of

_CHUNK_BYTES = 64_000  # fits the smallest envelope, 150 KB, after base64
_UTF8_CODE_PAGE = 65001
_BUSY = 170
_BUSY_RETRIES = 5
# How long a stopped script may take to delete its shell.
_CLEANUP_SECONDS = 3.0
# The host itself deletes a shell that we cannot reach any more after this long.
_IDLE_TIMEOUT = "PT180S"


class RemoteShell:
    """A shell that talks to its host in a thread, since look-ups and connects cannot be interrupted."""

    def __init__(self, endpoint: Endpoint, account: Account | None, attempt: Attempt) -> None:
        self._endpoint = endpoint
        self._account = account
        self._attempt = attempt
        self._adapter = HostAdapter(endpoint.context, self._begin_login)
        self._cleanup_adapter = HostAdapter(endpoint.context, lambda: None)
        self._protocol: Any = None
        self._shell_id: str | None = None
        self._command_id: str | None = None
        self._closing = False
        self._attempt.waiting_for = f"no answer on port {endpoint.port}{endpoint.port_advice}"
        self._output: Output | None = None
        self._failure: TransportError | None = None

    def run(self, script: bytes) -> Output:
        finished = in_thread(lambda: self._converse(script))
        try:
            while not self._attempt.wait_for(finished):
                self._attempt.check()
            return finished.result()
        except TransportError as error:
            # What the script came to stands, even if the time ends during the clean-up.
            if self._output is None:
                raise self._failure or error from None
            return self._output
        finally:
            if not finished.done():
                self._stop(finished)

    def _stop(self, finished: Future[Output]) -> None:
        # A shell that is being created must give its id first, or it could not be deleted.
        creating = self._adapter.login_began and self._shell_id is None
        if not creating and not self._closing:
            self._adapter.cut()
        if wait([finished], _CLEANUP_SECONDS if self._adapter.login_began else 0).not_done:
            # A slow clean-up may still succeed in the background, but not hold its thread for ever.
            timer = threading.Timer(10 * _CLEANUP_SECONDS, self._hang_up)
            timer.daemon = True
            timer.start()

    def _hang_up(self) -> None:
        self._adapter.cut()
        self._cleanup_adapter.cut()

    def _converse(self, script: bytes) -> Output:
        try:
            self._open_shell()
            self._output = run_powershell(self._start, lambda _: script, self._attempt)
            return self._output
        except Exception as error:  # odd replies raise all kinds of error in pywinrm and its libraries
            self._failure = failure_of(error, self._endpoint, self._adapter.login_began)
            raise self._failure from None
        finally:
            self._closing = True
            self._close_shell()
            self._adapter.close()
            self._cleanup_adapter.close()

    def _begin_login(self) -> None:
        # This comes after the host has answered, so a silent one never keeps the others waiting.
        if self._account:
            self._attempt.waiting_for = "still waiting to see whether other hosts accept the password"
            self._account.begin_login(self._attempt.check)
        self._attempt.waiting_for = "the host stalled before it gave a shell"

    def _open_shell(self) -> None:
        try:
            self._protocol = self._endpoint.connect(self._adapter)
            # Over plain HTTP the login is complete here; with TLS it comes with the first request.
            self._end_login(True)
            self._attempt.check()
            self._shell_id = self._protocol.open_shell(codepage=_UTF8_CODE_PAGE, idle_timeout=_IDLE_TIMEOUT)
            self._end_login(True)
        except (InvalidCredentialsError, WSManFaultError) as error:
            self._end_login(isinstance(error, WSManFaultError))
            raise
        except Exception as error:
            # CredSSP reports a wrong password with an error of its own.
            self._end_login(False if type(error).__name__ == "AuthenticationException" else None)
            raise

    def _end_login(self, accepted: bool | None) -> None:
        if self._account and self._adapter.login_began:
            self._account.end_login(accepted)
            self._account = None

    def _start(self, command_line: str) -> _RemoteCommand:
        self._attempt.check()
        self._attempt.waiting_for = "the host stalled before the script started"
        self._command_id = self._protocol.run_command(self._shell_id, command_line, console_mode_stdin=False)
        return _RemoteCommand(self._protocol, (self._shell_id, self._command_id), self._attempt)

    def _close_shell(self) -> None:
        if self._shell_id is None:
            return
        # After an error, the connection must not be used again.
        if self._output is not None:
            with contextlib.suppress(Exception):
                self._delete(self._protocol)
                return
        self._adapter.close()
        with contextlib.suppress(Exception):
            self._delete(self._endpoint.connect(self._cleanup_adapter))

    def _delete(self, protocol: Any) -> None:
        if self._command_id is not None:
            with contextlib.suppress(WSManFaultError, WinRMOperationTimeoutError):
                protocol.cleanup_command(self._shell_id, self._command_id)
        protocol.close_shell(self._shell_id)


class _RemoteCommand:
    """A command in a remote shell, by the ids of both, which gets all of its input before the first read."""

    def __init__(self, protocol: Any, ids: tuple[str | None, str | None], attempt: Attempt) -> None:
        self._protocol, self._ids, self._attempt = protocol, ids, attempt
        self._pending = b""
        # PowerShell may end without reading its input, and then its stderr says why.
        self._refusal: WSManFaultError | None = None
        self._status: int | None = None

    def send(self, data: bytes) -> None:
        self._pending += data

    def end_input(self) -> None:
        """Do nothing, since the last chunk of the input ends it."""

    def read(self) -> tuple[bytes, bytes] | None:
        if self._status is not None:
            return None
        while self._pending and not self._refusal:
            self._send_chunk()
            self._attempt.waiting_for = "the script gave no output"
        try:
            stdout, stderr, status, done = self._protocol.get_command_output_raw(*self._ids)
        except WinRMOperationTimeoutError:
            if self._refusal:
                raise self._refusal from None
            return b"", b""
        self._status = status if done else None
        return stdout, stderr

    def status(self, stderr: bytes) -> int | None:
        if self._refusal and not stderr:
            raise self._refusal
        return self._status

    def close(self) -> None:
        """Do nothing, since deleting the shell ends the command."""

    def _send_chunk(self) -> None:
        chunk, self._pending = self._pending[:_CHUNK_BYTES], self._pending[_CHUNK_BYTES:]
        for retries_left in reversed(range(_BUSY_RETRIES + 1)):
            self._attempt.check()
            try:
                self._protocol.send_command_input(*self._ids, chunk, end=not self._pending)
                return
            except WSManFaultError as fault:
                if _BUSY not in (fault.wsman_fault_code, fault.wmierror_code) or not retries_left:
                    self._refusal = fault
                    return
                time.sleep(0.5)
