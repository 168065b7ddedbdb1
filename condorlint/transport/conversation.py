"""Hand a script to a shell and gather its reply, whatever carries the bytes."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import closing
from typing import Protocol

from condorlint.model.inventory import Target
from condorlint.transport import posix, powershell
from condorlint.transport.attempts import Attempt
from condorlint.transport.base import Dialect, Output, ScriptFor, TransportError
from condorlint.transport.memory import REPLIES
from condorlint.transport.passwords import become_password

_UNFINISHED = "the host began to answer but did not finish; it may be overloaded, so try a longer --timeout"
_UNANSWERED = "the script started but printed nothing; the host may be overloaded, so try a longer --timeout"
_MAX_QUOTE = 200


class Command(Protocol):
    """A running command."""

    def send(self, data: bytes) -> None:
        """Queue input, without waiting."""

    def end_input(self) -> None: ...

    def read(self) -> tuple[bytes, bytes] | None:
        """Return what stdout and stderr bring within a short wait, or None after their end."""

    def status(self, stderr: bytes) -> int | None:
        """Return the exit status once `read` has ended, or raise TransportError if it was cut off."""

    def close(self) -> None: ...


Start = Callable[[str], Command]


class NoShell(TransportError):
    """The login worked, but `sh` did not start."""


class _Reply:
    """What a command has printed so far, within the limits of time and memory."""

    def __init__(self, command: Command, attempt: Attempt) -> None:
        self._command = command
        self._attempt = attempt
        self._received = 0
        self.stdout = bytearray()
        self.stderr = bytearray()

    def grow(self) -> bool:
        """Read more output, and return False at its end."""
        self._attempt.check()
        REPLIES.hold(self._attempt, self._received, self._attempt.check)
        chunks = self._command.read()
        if chunks is None:
            return False
        self.stdout += chunks[0]
        self.stderr += chunks[1]
        self._received += len(chunks[0]) + len(chunks[1])
        if self._received > self._attempt.limits.max_bytes:
            # The error's traceback would keep these alive.
            self.stdout.clear()
            self.stderr.clear()
            raise TransportError(
                f"the host printed more than the limit of {self._attempt.limits.max_bytes:,} bytes; "
                "look for a login script or config program that prints without end"
            )
        return True

    def status(self) -> int | None:
        return self._command.status(bytes(self.stderr))

    def finish(self, dialect: Dialect) -> Output:
        sent_at = time.time()
        while not self.stdout and self.grow():
            pass
        answered_at = time.time()
        self._attempt.waiting_for = _UNFINISHED
        while self.grow():
            pass
        stderr = bytes(self.stderr)
        if dialect is Dialect.POWERSHELL:
            stderr = powershell.error_text(stderr).encode("utf-8")
        return Output(bytes(self.stdout), stderr, self.status(), dialect, sent_at, answered_at)


def run_posix(start: Start, target: Target, script: ScriptFor, attempt: Attempt) -> Output:
    password = become_password(target) if target.become else None
    if password and ("\n" in password or "\r" in password):
        raise TransportError("the become password has a line break, which sudo cannot take")
    with closing(start(posix.command_line(target.become, bool(password)))) as command:
        reply = _Reply(command, attempt)
        _await_shell(command, reply, target, password)
        command.send(script(Dialect.POSIX))
        attempt.waiting_for = _UNANSWERED
        return reply.finish(Dialect.POSIX)


def _await_shell(command: Command, reply: _Reply, target: Target, password: str | None) -> None:
    """Wait until the shell is ready, and send the password only when sudo asks for it."""
    answered = False
    searched = 0
    while (ready := reply.stdout.find(posix.READY, searched)) < 0:
        searched = max(0, len(reply.stdout) - len(posix.READY))
        if password and posix.SUDO_PROMPT in reply.stderr:
            if answered:
                raise TransportError(posix.WRONG_SUDO_PASSWORD)
            command.send(password.encode("utf-8", "surrogateescape") + b"\n")
            answered = True
            reply.stderr.clear()
        if not reply.grow():
            status = reply.status()
            if target.become and (reason := posix.sudo_refusal(bytes(reply.stderr), status)):
                raise TransportError(reason)
            said = last_words(bytes(reply.stderr.strip() or reply.stdout)) or f"exit status {status}"
            shell = "sh through sudo" if target.become else "sh"
            raise NoShell(f"could not start {shell} ({said}); the account must be allowed to run commands")
    # Whatever came first is the noise of login scripts.
    del reply.stdout[: ready + len(posix.READY)]


def run_powershell(start: Start, script: ScriptFor, attempt: Attempt) -> Output:
    with closing(start(powershell.COMMAND)) as command:
        command.send(powershell.encode_script(script(Dialect.POWERSHELL)))
        command.end_input()
        return _Reply(command, attempt).finish(Dialect.POWERSHELL)


def is_windows(start: Start, attempt: Attempt) -> bool:
    # cmd.exe expands the first word, and PowerShell the second.
    with closing(start("echo %OS% $env:OS")) as command:
        command.end_input()
        reply = _Reply(command, attempt)
        while reply.grow():
            pass
        return b"Windows_NT" in reply.stdout


def last_words(output: bytes, lines: int = 2) -> str:
    """Return the end of a host's output as one short line that is safe to print."""
    text = output[-4096:].decode("utf-8", errors="replace")
    said = " ".join([line.strip() for line in text.splitlines() if line.strip()][-lines:])
    return "".join(letter if letter.isprintable() else "?" for letter in said[-_MAX_QUOTE:])
