"""The system's ssh as a backend."""

from __future__ import annotations

import os
import re
import tempfile
from pathlib import Path

from condorlint.model.inventory import Target
from condorlint.transport.attempts import Attempt
from condorlint.transport.base import TransportError
from condorlint.transport.conversation import last_words
from condorlint.transport.process import Process
from condorlint.transport.ssh import reasons
from condorlint.transport.ssh.config import SshConfig, destination_args

_SSH_FAILED = 255

# It answers once, and only the target's own prompt, never a jump host's. When it declines, ssh sends an empty
# password, which would count as a failed login: so it ends ssh instead.
_ASKPASS = """\
#!/bin/sh
case $1 in
  "Enter passphrase"*) exit 1 ;;
  *"@$CONDORLINT_HOST's password:"* | "("*"@$CONDORLINT_HOST) "*assword* | Password*)
    if mkdir "$0.asked" 2>/dev/null; then printf '%s\\n' "$CONDORLINT_PASSWORD"; exit; fi ;;
esac
kill -KILL $PPID
exit 1
"""

# ssh's own messages, first match first.
_REASONS = (
    (r"REVOKED HOST KEY|revoked by file", reasons.REVOKED_HOST_KEY),
    (r"REMOTE HOST IDENTIFICATION HAS CHANGED", reasons.CHANGED_HOST_KEY),
    (r"Bad server host key: Invalid key length", reasons.SHORT_HOST_KEY),
    (r"Host key verification failed", reasons.UNKNOWN_HOST_KEY),
    (r"Could not resolve hostname", reasons.NO_SUCH_NAME),
    (r"connect to host .*: Connection refused", reasons.REFUSED),
    (r"connect to host .*: (No route to host|Network is unreachable)", reasons.UNREACHABLE),
    (r"Unable to negotiate", reasons.NO_COMMON_ALGORITHM),
    (r"banner line|No SSH version received|invalid format|invalid protocol id", reasons.NOT_SSH),
)
_STALLS = (
    (r"timed out during banner exchange", reasons.NO_BANNER),
    (r"connect to host .* timed out", reasons.NO_CONNECTION),
    (r"Connection to .* timed out", reasons.NO_LOGIN),
)
_DENIED = re.compile(r"Permission denied \(|Too many authentication failures")
_PROXY_FAILED = re.compile(r"UNKNOWN port 65535|stdio forwarding failed")
_CLOSED_BEFORE_LOGIN = re.compile(r"exchange_identification|Connection (closed|reset) by \S+ port")


class OpenSsh:
    def __init__(
        self, program: str, config: SshConfig, target: Target, password: str | None, attempt: Attempt
    ) -> None:
        self._program = program
        self._config = config
        self._target = target
        self._password = password
        self._attempt = attempt

    def start(self, command_line: str) -> Process:
        target = self._target
        # The first value of an option wins, so ssh_args can override ours.
        args = [*target.ssh_args, *self._options(), *destination_args(target)]
        env = dict(os.environ, SSH_ASKPASS_REQUIRE="never")
        env.pop("DISPLAY", None)
        if self._password:
            if os.name == "nt":
                raise TransportError("on Windows, a password needs paramiko; set ssh_backend to paramiko")
            options = self._config.ask(args, self._attempt)
            env["CONDORLINT_HOST"] = (options.get("hostkeyalias") or options["hostname"])[0]
            # Before OpenSSH 8.4, only DISPLAY makes ssh use SSH_ASKPASS.
            env.update(CONDORLINT_PASSWORD=self._password, SSH_ASKPASS_REQUIRE="force", DISPLAY="none")
        self._attempt.waiting_for = reasons.NO_LOGIN_OR_SHELL
        return _SshProcess([self._program, *args, command_line], self._attempt, env, target)

    def _options(self) -> list[str]:
        target = self._target
        options = {
            "BatchMode": "no" if self._password else "yes",
            "NumberOfPasswordPrompts": "2",
            "StrictHostKeyChecking": "yes" if target.verify_host_key else "no",
            "UpdateHostKeys": "no",
            "LogLevel": "ERROR",
            # An existing master is used, but none is left behind.
            "ControlMaster": "no",
            "ClearAllForwardings": "yes",
            "RemoteCommand": "none",
            "PermitLocalCommand": "no",
            # Just short of the deadline, so that ssh can say where it was stuck.
            "ConnectTimeout": str(max(1, int(self._attempt.seconds_left - 0.5))),
        }
        if not target.verify_host_key:
            options.update(UserKnownHostsFile=os.devnull, GlobalKnownHostsFile=os.devnull)
        elif target.known_hosts:
            options["UserKnownHostsFile"] = _quoted(target.known_hosts)
        if target.key_file:
            options.update(IdentityFile=_quoted(target.key_file), IdentitiesOnly="yes")
        return ["-T", "-a", "-x", *(f"-o{name}={value}" for name, value in options.items())]


class _SshProcess(Process):
    # The end of the connection is end-of-file for the script.
    grace_seconds = 0.0

    def __init__(self, argv: list[str], attempt: Attempt, env: dict[str, str], target: Target) -> None:
        self._attempt = attempt
        self._target = target
        self._logged_in = False
        self._askpass: Path | None = None
        if "CONDORLINT_PASSWORD" in env:
            self._folder = tempfile.TemporaryDirectory(prefix="condorlint-", ignore_cleanup_errors=True)
            self._askpass = Path(self._folder.name, "askpass")
            self._askpass.write_text(_ASKPASS, encoding="ascii")
            self._askpass.chmod(0o700)
            env["SSH_ASKPASS"] = str(self._askpass)
        super().__init__(argv, attempt, env)

    def read(self) -> tuple[bytes, bytes] | None:
        chunks = super().read()
        self._logged_in |= bool(chunks and chunks[0])
        return chunks

    def status(self, stderr: bytes) -> int | None:
        status = self._process.returncode
        if 0 <= status != _SSH_FAILED:
            return status
        raise TransportError(reasons.CLOSED_EARLY if self._logged_in else self._reason(stderr, status))

    def close(self) -> None:
        super().close()
        if self._askpass:
            self._folder.cleanup()

    def _reason(self, stderr: bytes, status: int) -> str:
        said = stderr[-16384:].decode("utf-8", errors="replace")
        if _PROXY_FAILED.search(said):
            return f"the jump host or proxy did not get through: {last_words(stderr, lines=4)}"
        denied = _DENIED.search(said)
        if self._askpass and (denied or status < 0):
            if self._askpass.with_suffix(".asked").exists():
                return reasons.WRONG_PASSWORD
            return reasons.NO_PASSWORDS if denied else "the host asks for more than a password; use a key"
        if denied:
            return self._key_problem(said) or reasons.KEY_REJECTED
        for sign, reason in _REASONS:
            if re.search(sign, said):
                return reason
        for sign, stall in _STALLS:
            if re.search(sign, said):
                self._attempt.waiting_for = stall
                return str(self._attempt.timed_out())
        # At this log level, ssh does not say why a key exchange failed.
        if not said.strip():
            return reasons.KEY_EXCHANGE_FAILED
        if _CLOSED_BEFORE_LOGIN.search(said):
            return reasons.CLOSED_BEFORE_LOGIN
        if "closed by remote host" in said:
            return reasons.CLOSED_EARLY
        return f"ssh failed: {last_words(stderr)}"

    def _key_problem(self, said: str) -> str | None:
        """Return why ssh could not use the key, which it often does not say."""
        from condorlint.transport.ssh.keys import load_key

        if "UNPROTECTED PRIVATE KEY FILE" in said:
            return "ssh ignores a private key that others can read; chmod 600 it"
        return load_key(self._target.key_file).problem if self._target.key_file else None


def _quoted(path: Path) -> str:
    escaped = path.as_posix().replace("\\", "\\\\").replace('"', '\\"').replace("%", "%%")
    return f'"{escaped}"'
