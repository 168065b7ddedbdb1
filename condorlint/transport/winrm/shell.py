"""Run one script in one remote shell, and delete the shell whatever happens."""

from __future__ import annotations

import contextlib
import threading
import time
from concurrent.futures import Future, wait
from typing import Any

from winrm.exceptions import InvalidCredentialsError, WinRMOperationTimeoutError, WSManFaultError

from condorlint.transport.attempts import Attempt, start_thread
from condorlint.transport.base import Dialect, Output, TransportError
from condorlint.transport.memory import REPLIES
from condorlint.transport.powershell import COMMAND
from condorlint.transport.winrm.endpoint import Endpoint
from condorlint.transport.winrm.http import HostAdapter
from condorlint.transport.winrm.logins import Account
from condorlint.transport.winrm.reasons import out_of_descriptors, reason_for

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

    def __init__(self, endpoint: Endpoint, account: Account | None, stdin: bytes, attempt: Attempt) -> None:
        self._endpoint = endpoint
        self._account = account
        self._stdin = stdin
        self._attempt = attempt
        self._adapter = HostAdapter(endpoint.context, self._begin_login)
        self._cleanup_adapter = HostAdapter(endpoint.context, lambda: None)
        self._protocol: Any = None
        self._shell_id: str | None = None
        self._command_id: str | None = None
        self._stopped = threading.Event()
        self._closing = False
        self._attempt.waiting_for = f"no answer on port {endpoint.port}{endpoint.port_advice}"
        self._output: Output | None = None
        self._failure: str | None = None
        self._finished: Future[None] = Future()

    def run(self) -> Output:
        start_thread(threading.Thread(target=self._converse))
        try:
            while not self._attempt.wait_for(self._finished):
                self._attempt.check()
        except TransportError as error:
            self._failure = self._failure or str(error)
        finally:
            if not self._finished.done():
                self._stop()
        if self._output is None:
            raise TransportError(self._failure)
        return self._output

    def _stop(self) -> None:
        self._stopped.set()
        # A shell that is being created must give its id first, or it could not be deleted.
        creating = self._adapter.login_began and self._shell_id is None
        if not creating and not self._closing:
            self._adapter.cut()
        if wait([self._finished], _CLEANUP_SECONDS if self._adapter.login_began else 0).not_done:
            # A slow clean-up may still succeed in the background, but not hold its thread for ever.
            timer = threading.Timer(10 * _CLEANUP_SECONDS, self._hang_up)
            timer.daemon = True
            timer.start()

    def _hang_up(self) -> None:
        self._adapter.cut()
        self._cleanup_adapter.cut()

    def _converse(self) -> None:
        connection_works = True
        try:
            self._open_shell()
            self._output = self._run_script()
        except Exception as error:  # odd replies raise all kinds of error in pywinrm and its libraries
            self._failure = self._failure or reason_for(error, self._endpoint, self._adapter.login_began)
            connection_works = False
        finally:
            REPLIES.release(self)
            self._closing = True
            self._close_shell(connection_works)
            self._adapter.close()
            self._cleanup_adapter.close()
            self._finished.set_result(None)

    def _check_stopped(self) -> None:
        if self._stopped.is_set():
            raise TransportError(self._failure)

    def _begin_login(self) -> None:
        # This comes after the host has answered, so a silent one never keeps the others waiting.
        if self._account:
            self._attempt.waiting_for = "still waiting to see whether other hosts accept the password"
            self._account.begin_login(self._check_stopped)
        self._attempt.waiting_for = "the host stalled before it gave a shell"

    def _open_shell(self) -> None:
        while True:
            try:
                return self._log_in_and_create()
            except OSError as error:
                if self._adapter.login_began or not out_of_descriptors(error) or self._stopped.wait(0.2):
                    raise
                self._attempt.waiting_for = "the controller has too many open files"

    def _log_in_and_create(self) -> None:
        try:
            self._protocol = self._endpoint.connect(self._adapter)
            # Over plain HTTP the login is complete here; with TLS it comes with the first request.
            self._end_login(True)
            self._check_stopped()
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

    def _run_script(self) -> Output:
        self._check_stopped()
        self._attempt.waiting_for = "the host stalled before the script started"
        self._command_id = self._protocol.run_command(self._shell_id, COMMAND, console_mode_stdin=False)
        sent_at, refusal = time.time(), None
        try:
            for start in range(0, len(self._stdin) or 1, _CHUNK_BYTES):
                sent_at = time.time()
                self._send(
                    self._stdin[start : start + _CHUNK_BYTES], start + _CHUNK_BYTES >= len(self._stdin)
                )
        except WSManFaultError as fault:
            # PowerShell may have ended without reading, and then its stderr says why.
            refusal = fault
        self._attempt.waiting_for = "the script gave no output"
        output = self._receive(sent_at, refusal)
        if refusal and not output.stderr:
            raise refusal
        return output

    def _send(self, chunk: bytes, last: bool) -> None:
        for retries_left in reversed(range(_BUSY_RETRIES + 1)):
            self._check_stopped()
            try:
                self._protocol.send_command_input(self._shell_id, self._command_id, chunk, end=last)
                return
            except WSManFaultError as fault:
                if _BUSY not in (fault.wsman_fault_code, fault.wmierror_code) or not retries_left:
                    raise
                self._stopped.wait(0.5)

    def _receive(self, sent_at: float, refusal: Exception | None) -> Output:
        stdout, stderr = bytearray(), bytearray()
        answered_at, done = None, False
        while not done:
            self._check_stopped()
            REPLIES.hold(self, len(stdout) + len(stderr), self._check_stopped)
            try:
                out, err, status, done = self._protocol.get_command_output_raw(
                    self._shell_id, self._command_id
                )
            except WinRMOperationTimeoutError:
                if refusal:
                    raise refusal from None
                continue
            if out and answered_at is None:
                answered_at = time.time()
                self._attempt.waiting_for = "the script did not finish"
            stdout += out
            stderr += err
            if len(stdout) + len(stderr) > self._attempt.limits.max_bytes:
                raise TransportError(
                    f"the output is larger than the limit of {self._attempt.limits.max_bytes:,} bytes"
                )
        answered_at = answered_at or time.time()
        return Output(bytes(stdout), bytes(stderr), status, Dialect.POWERSHELL, sent_at, answered_at)

    def _close_shell(self, connection_works: bool) -> None:
        if self._shell_id is None:
            return
        if connection_works:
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
